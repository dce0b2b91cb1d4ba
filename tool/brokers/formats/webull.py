"""Webull's order history. It has orders alone: no fees, deposits, dividends, splits or transfers."""

import re
from datetime import date

from tool.brokers.export import Export, Row
from tool.brokers.history_rows import SHORT_SALE, Entry, Skip, vocabulary
from tool.brokers.history_table import Layout, Outcome
from tool.brokers.securities import Asset
from tool.brokers.statement import Action, Statement
from tool.core import clock
from tool.core.calendar import trading_day_after
from tool.core.figures import cents

_HEADER = ("Symbol", "Side", "Status", "Filled", "Avg Price", "Filled Time")
_SIDES = vocabulary({Action.BUY: "Buy", Action.SELL: "Sell", SHORT_SALE: "Short, Sell Short, Cover"})
_TIME = re.compile(r" (\d\d?):(\d\d)(?::(\d\d))? ?([AP]M)?", re.IGNORECASE)
_OVERNIGHT_SESSION = 20
_SHARES_IN_A_CONTRACT = 100


def read(export: Export) -> list[Statement] | None:
    if not (sheet := export.sheet(*_HEADER)):
        return None
    statement, fills = Statement("webull", "Webull orders", has_only_trades=True), []
    for row in sheet.under(*_HEADER):
        if row.is_note or row.is_total:
            continue
        # An order that was cancelled or has expired may have filled in part.
        if row.number("Filled") or row.text("Status").lower() == "filled":
            fills.append(row)
        else:
            row.check_width()
            statement.skipped.append((row.source, "an order that did not fill"))
    # The file is in the order of placing, which a limit order does not keep.
    _LAYOUT.read(sorted(fills, key=_filled_at, reverse=True), statement)
    return [statement]


def _filled_at(row: Row) -> tuple[date, int, int, int]:
    found = _TIME.search(row.text("Filled Time"))
    hour, minute, second = (int(part or 0) for part in found.groups()[:3]) if found else (0, 0, 0)
    if found and found[4]:
        hour = hour % 12 + 12 * (found[4].upper() == "PM")
    return row.date("Filled Time"), hour, minute, second


def _interpret(entry: Entry) -> Outcome:
    row = entry.row
    is_open = row.text("Status").lower().startswith(("partial", "working", "pending"))
    if is_open and entry.date >= clock.today():
        return Skip("an order that is still filling")
    if _filled_at(row)[1] >= _OVERNIGHT_SESSION and row.text("Filled Time").endswith(("EST", "EDT")):
        entry.date = min(trading_day_after(entry.date), clock.today())
    if price := row.text("Avg Price").lstrip("@"):
        entry.price = row.as_number(price, "Avg Price")
    if not entry.price or not entry.shares:
        raise row.refusal("this order filled, but lacks its Filled or its Avg Price; fill it in")
    worth = cents(entry.shares * entry.price * (_SHARES_IN_A_CONTRACT if entry.asset is Asset.OPTION else 1))
    entry.amount = -worth if entry.word.lower() in ("buy", "cover") else worth
    return entry.meaning(entry.listed)


_LAYOUT = Layout(
    words=_SIDES,
    posted=("Filled Time",),
    word=("Side",),
    description=("Name",),
    shares=("Filled",),
    price=(),
    interpret=_interpret,
)
