"""Morgan Stanley at Work: the Releases and Withdrawals reports. Neither names the symbol."""

import re
from datetime import date, datetime

from tool.brokers.export import Export, Row, Sheet
from tool.brokers.history_rows import BY_HAND
from tool.brokers.statement import PlanReport, PlanShares, Statement

_HEADER = ("Order Number", "Plan", "Type", "Price", "Quantity", "Net Share Proceeds")
_SPLIT_NOTE = re.compile(r"Please note.* prior to the (\w+ \d+, \d{4}) stock split")
_DONE = ("complete", "completed", "staged")


def read(export: Export) -> list[Statement] | None:
    if not (sheet := export.sheet(*_HEADER)):
        return None
    report, split = PlanReport(), _split_day(sheet)
    statement = Statement("", "Morgan Stanley stock plan", plan=report)
    plans: set[str] = set()
    for row in sheet.data_under(*_HEADER):
        # The report of net shares ends in two columns of one name.
        if row.text("Type").lower() != "released shares":
            row.check_width()
        if row.text("Plan").lower() == "cash":
            statement.skip(row.source, "the plan's cash")
            continue
        plans.add(row.text("Plan"))
        if len(plans) > 1:
            raise row.refusal(
                "this file has several plans, which may be of several symbols; save each by itself"
            )
        if (piece := _piece(row)).sold and split and piece.sold <= split:
            raise row.refusal(
                "this sale is in shares from before a split, and the releases are not; restate it, and delete the "
                "note at the end of the file"
            )
        if piece.shares:
            report.shares.append(piece)
        else:
            statement.skip(row.source, "every share went to tax")
    return [statement]


def _piece(row: Row) -> PlanShares:
    day, kind = row.date("Vest Date", "Execution Date", "Date"), row.text("Type").lower()
    price, quantity = row.number("Price"), row.number("Quantity")
    if row.text("Status", "Order Status").lower() in _DONE and quantity:
        if kind == "sale":
            return PlanShares(
                row.source, None, None, None, abs(quantity), sold=day, proceeds=row.number("Net Amount")
            )
        # The report of net shares has them as its quantity.
        net = quantity if kind == "released shares" else row.number("Net Share Proceeds")
        if kind in ("release", "released shares") and net is not None and not row.number("Net Cash Proceeds"):
            return PlanShares(row.source, None, "vest", day, net, price * net if price else None)
    raise row.refusal(f"only completed sales, and releases paid in shares, are read; {BY_HAND}")


def _split_day(sheet: Sheet) -> date | None:
    note = sheet.find(_SPLIT_NOTE)
    try:
        return datetime.strptime(note[1][1], "%B %d, %Y").date() if note else None
    except ValueError:
        return date.max
