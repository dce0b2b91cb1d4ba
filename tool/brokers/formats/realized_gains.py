"""The reports of realized gains of Schwab, Fidelity, Vanguard and E*TRADE: one row for each lot that was sold."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tool.book.models.account import is_mutual_fund
from tool.brokers.export import Export, Row, Sheet, as_symbol
from tool.brokers.holding_rows import lot_date, stated_cost, stated_method
from tool.brokers.securities import Asset, asset_of, fidelity_ticker
from tool.brokers.statement import ClosedLot, Statement
from tool.brokers.titles import Accounts, name_and_number

_SCHWAB_TITLE = re.compile(r"Realized Gain/Loss.*? for (.*?) (?:as of|for|from) ", re.IGNORECASE)
_SYMBOL = ("Symbol", "Symbol(CUSIP)", "Symbol/CUSIP")
_NAME = ("Name", "Description", "Security Description", "Investment Name")
_SOLD = ("Closed Date", "Date Sold")
_ACQUIRED = ("Opened Date", "Date Acquired", "Acquired Date")
_BASIS = ("Cost Basis (CB)", "Cost Basis", "Total Cost")
_DISALLOWED = ("Disallowed Loss", "Deferred Loss", "Wash Sale Loss Disallowed", "Wash Sale Disallowed")
_GAINS: dict[Literal["short", "long"], tuple[str, ...]] = {
    "short": ("Short Term Gain/Loss", "Short-Term Gain/Loss", "Short Term Gain Loss"),
    "long": ("Long Term Gain/Loss", "Long-Term Gain/Loss", "Long Term Gain Loss"),
}


class _Layout(NamedTuple):
    broker: str
    title: str
    header: tuple[str, ...]


_LAYOUTS = (
    _Layout("schwab", "Schwab", ("Symbol", "Closed Date", "Quantity", "Proceeds", "Cost Basis (CB)")),
    _Layout("fidelity", "Fidelity", ("Symbol(CUSIP)", "Quantity", "Date Sold", "Proceeds", "Cost Basis")),
    _Layout("vanguard", "Vanguard", ("Date Sold", "Cost Basis Method", "Quantity", "Total Cost", "Proceeds")),
    _Layout(
        "etrade", "E*TRADE", ("Symbol", "Quantity", "Cost/Share", "Total Cost", "Proceeds", "Deferred Loss")
    ),
)


def read(export: Export) -> list[Statement] | None:
    for layout in _LAYOUTS:
        if sheet := export.sheet(*layout.header):
            return _statements(sheet, layout)
    return None


def _statements(sheet: Sheet, layout: _Layout) -> list[Statement]:
    accounts = Accounts(layout.broker, f"{layout.title} realized gains")
    name, number = name_and_number(_account_label(sheet))
    rows = sheet.under(*layout.header)
    for row, security in _under_symbols(rows) if layout.broker == "etrade" else _with_symbols(rows):
        if row.is_note:
            continue
        statement = accounts.get(
            row.text("Account Name") or name, row.text("Account Number", "Account") or number
        )
        ticker = fidelity_ticker(security) if layout.broker == "fidelity" else security
        with statement.keeping_refusal():
            if row.is_total or (layout.broker == "etrade" and not row.text("Date Sold")):
                statement.skip(row.source, "a total")
            elif security.lower().startswith("wash sale"):
                _add_wash(statement, row)
            elif asset_of(ticker, row.text(*_NAME)) is not Asset.SHARES:
                statement.skip(row.source, "not shares with a ticker")
            else:
                _add_lot(statement, row, ticker)
    return accounts.statements


def _account_label(sheet: Sheet) -> str:
    if found := sheet.find(_SCHWAB_TITLE):
        return found[1][1]
    criteria = next(sheet.under("Account", "Start Date"), None)
    return criteria.text("Account") if criteria else ""


def _with_symbols(rows: Iterator[Row]) -> Iterator[tuple[Row, str]]:
    """Fidelity writes `ABNB(009066101)`."""
    return ((row, row.security(*_SYMBOL).partition("(")[0].strip()) for row in rows)


def _under_symbols(rows: Iterator[Row]) -> Iterator[tuple[Row, str]]:
    """E*TRADE lists a symbol's total, then its lots. Both of its dates are headed `Date`, each before its price."""
    security = ""
    for row in rows:
        names = row.names | {
            "date acquired": row.names["cost/share"] - 1,
            "date sold": row.names["total cost"] + 1,
        }
        named = row.named(names)
        if not named.text("Date Sold") or not row.text("Symbol").lower().startswith(("sell", "buy")):
            security = row.security("Symbol")
        yield named, security


def _add_lot(statement: Statement, row: Row, ticker: str) -> None:
    row.check_width()
    sold, shares = row.date(*filter(row.has, _SOLD)), row.number("Quantity")
    symbol = as_symbol(ticker, row.source)
    acquired = next((lot_date(row, column) for column in _ACQUIRED if row.has(column)), None)
    basis = stated_cost(row, *_BASIS)
    if shares is None:
        raise row.refusal("this lot has no quantity; fill it in, or delete the row from the file")
    if basis and basis < 0:
        raise row.refusal(f"a cost of {basis} cannot be right; correct it, or empty the cell")
    if (acquired and acquired > sold) or (
        re.search("short|cover", row.cells[0], re.IGNORECASE) and " " in row.cells[0]
    ):
        statement.skip(row.source, "a short sale, whose gain its trades give")
    elif not symbol or not shares:
        statement.skip(row.source, "not shares with a ticker")
    else:
        if (method := stated_method(row)) and is_mutual_fund(symbol):
            statement.lot_methods[symbol] = method
        amounts = row.number("Proceeds"), basis, row.number(*_DISALLOWED)
        statement.realized.append(
            ClosedLot(row.source, sold, symbol, shares, acquired, *amounts, _term(row), _is_covered(row))
        )


def _add_wash(statement: Statement, row: Row) -> None:
    """A loss that is disallowed on a line of its own, below its lot."""
    amounts = [amount for columns in _GAINS.values() if (amount := row.number(*columns))]
    if not statement.realized or len(amounts) != 1:
        raise row.refusal("this wash sale follows no lot, or gives no one amount")
    statement.realized[-1] = statement.realized[-1]._replace(disallowed=amounts[0])
    statement.skip(row.source, "a wash sale, kept with its lot")


def _term(row: Row) -> Literal["short", "long"] | None:
    stated = row.text("Term").lower()
    terms = [term for term, columns in _GAINS.items() if (term in stated if stated else row.number(*columns))]
    return terms[0] if len(terms) == 1 else None


def _is_covered(row: Row) -> bool | None:
    stated = row.text("Covered/Non-covered", "Covered/Noncovered", "Covered").lower()
    return stated in ("covered", "yes", "y") if stated else None
