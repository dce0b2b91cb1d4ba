"""E*TRADE's PortfolioDownload.csv, with or without its lots expanded."""

import re
from collections.abc import Iterable
from decimal import Decimal

from tool.brokers.export import Export, Row, Sheet
from tool.brokers.holding_rows import add_cash, add_holding, lot_basis, lot_date, stated_cost
from tool.brokers.securities import ETRADE_SWEEPS
from tool.brokers.statement import Snapshot, Statement
from tool.brokers.titles import name_and_number, statement_for, titled_snapshot

_QUANTITY = ("Quantity", "Qty")
_SUMMARY = ("Account", "Net Account Value")
_LOT_DATE = re.compile(
    r"\d{1,4}[-/.]\d\d?[-/.]\d|\d\d?[- ][a-z]{3,9}[- ]\d|[a-z]{3,9}[- ]\d\d?\b|various|$", re.I
)
_USUAL_COMMISSION = 10


def read(export: Export) -> list[Statement] | None:
    if export.sheet("Record Type", "Plan Type"):
        return None
    # The filters above the holdings have a header that starts with Symbol too, but no quantity.
    mark = () if export.sheet(*_SUMMARY) else ("Price Paid",)
    for quantity in _QUANTITY:
        if sheet := export.sheet("Symbol", quantity, *mark):
            return [_portfolio(sheet, ("Symbol", quantity))]
    return None


def _portfolio(sheet: Sheet, header: tuple[str, ...]) -> Statement:
    rows = (row for table in sheet.tables(_SUMMARY, header) for row in table.rows)
    accounts = [row for row in rows if row.has(*_SUMMARY) and row.has_figure]
    if len(accounts) > 1:
        raise accounts[1].refusal("this file adds up several accounts; download each account's portfolio")
    label = accounts[0].text("Account") if accounts else ""
    statement = statement_for("etrade", "E*TRADE portfolio", *name_and_number(label))
    footer, _ = sheet.find(re.compile("Generated at ")) or (None, None)
    statement.snapshot = titled_snapshot(footer)
    for position, *lots in _with_lots(sheet.under(*header)):
        security, shares = position.security("Symbol"), position.number(*_QUANTITY)
        if position.is_total or security == "TOTAL":
            statement.skip(position.source, "a total")
        # CASH is a ticker too.
        elif security in ETRADE_SWEEPS or (security == "CASH" and shares is None):
            add_cash(statement.snapshot, position, position.number("Value", "Market Value"))
            statement.skipped += [(lot.source, "a part of the cash") for lot in lots]
        elif lots:
            _add_lots(statement.snapshot, position, lots)
            statement.skip(position.source, "the total of its lots")
        else:
            add_holding(statement.snapshot, position, security, "", shares, _basis(position))
    return statement


def _with_lots(rows: Iterable[Row]) -> list[list[Row]]:
    """Each position, followed by its lots, which have their purchase date in place of a symbol."""
    positions: list[list[Row]] = []
    for row in rows:
        if row.is_note:
            continue
        if row.is_total or not _LOT_DATE.match(row.security("Symbol")):
            positions.append([row])
        elif positions:
            positions[-1].append(row)
        else:
            raise row.refusal("this lot is under no position; download the file again, and do not sort it")
    return positions


def _add_lots(snapshot: Snapshot, position: Row, lots: list[Row]) -> None:
    security, shares = position.security("Symbol"), position.number(*_QUANTITY)
    in_lots = sum(lot.number(*_QUANTITY) or 0 for lot in lots)
    if shares is None or abs(in_lots - shares) > Decimal("0.001"):
        raise position.refusal(
            f"the lots of {security} add up to {in_lots} shares, not {shares}; download the file again"
        )
    for lot in lots:
        add_holding(snapshot, lot, security, "", lot.number(*_QUANTITY), _basis(lot), lot_date(lot, "Symbol"))


def _basis(row: Row) -> Decimal | None:
    shares = row.number(*_QUANTITY) or Decimal(0)
    basis = lot_basis(row, "Total Cost", "Price Paid", shares)
    value, gain = row.number("Value"), row.number("Total Gain")
    if not basis or stated_cost(row, "Total Cost") or value is None or gain is None:
        return basis
    # The price paid is rounded and leaves out any commission. Value less gain is exact, if it bears that out.
    exact = round(value - gain, 2)
    return exact if abs(exact - basis) <= shares / 200 + _USUAL_COMMISSION else basis
