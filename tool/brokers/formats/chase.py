"""Chase (J.P. Morgan Wealth Management): transactions, positions and tax lots."""

import re
from collections.abc import Iterator
from functools import partial

from tool.brokers.export import Export, Row, Sheet
from tool.brokers.history_rows import Entry, Meaning, Skip, described, vocabulary
from tool.brokers.history_table import Layout
from tool.brokers.holding_rows import add_cash, add_holding, lot_date, read_positions, stated_cost
from tool.brokers.securities import Asset
from tool.brokers.statement import Action, Activity, Snapshot, Source, Statement
from tool.brokers.titles import Accounts

_HISTORY = ("Trade Date", "Type", "Ticker", "Security Type", "Quantity", "Amount USD")
_HOLDINGS = ("Asset Class", "Asset Strategy", "Ticker", "Quantity", "Value")
_TYPES = vocabulary(
    {
        Action.BUY: "Buy",
        Action.SELL: "Sell",
        Action.REINVESTED_BUY: "Reinvest",
        Action.SHORT_SALE: "Sell Short, Short Sale, Buy to Cover",
        Action.DIVIDEND: "Dividend",
        Action.INTEREST: "Interest",
        Action.FEE: "ADR, Fee",
        Action.WITHHOLDING: "FWT, Foreign Tax",
        Action.CASH_MERGER: "Redemption",
        Action.CASH_IN_LIEU: "CIL",
        Action.TRANSFER: "BNK, ACH, Wire, DBS, WDL, JNL, Journal, Transfer",
        Action.SPLIT: "STK SPLT, Split, Stock Split",
    }
)
_DISTRIBUTIONS = {
    r"\bL/?T CAP|LONG.TERM CAP": Action.LONG_TERM_GAIN,
    r"\bS/?T CAP|SHORT.TERM CAP": Action.SHORT_TERM_GAIN,
    r"\b(RETURN|RTN) OF CAP": Action.RETURN_OF_CAPITAL,
}
_SWEEP = re.compile(r"QACDS|QDERQ|.*\bDEPOSIT SWEEP\b.*", re.IGNORECASE)
_CONTRACT = re.compile(r"(CALL|PUT) .*\d\d/\d\d/\d\d")


def read(export: Export) -> list[Statement] | None:
    if sheet := export.sheet(*_HOLDINGS):
        return _holdings(sheet)
    if not (sheet := export.sheet(*_HISTORY)):
        return None
    accounts = Accounts("chase", "Chase transactions")
    rows = list(sheet.under(*_HISTORY))
    _LAYOUT.read(rows, partial(_owner, accounts))
    taxed = {row.source: row for row in rows if row.text("Tax Withheld").strip("0.")}
    for statement in accounts.statements:
        with statement.keeping_refusal():
            statement.activities = list(_before_tax(statement.activities, taxed))
    return accounts.statements


def _owner(accounts: Accounts, row: Row) -> Statement:
    return accounts.get(row.text("Account Name"), row.text("Account Number"))


def _is_sweep(security: str, description: str) -> bool:
    return bool(_SWEEP.fullmatch(security) or _SWEEP.fullmatch(description))


def _interpret(entry: Entry) -> Activity | Skip:
    kind = entry.row.text("Security Type").lower()
    if _is_sweep(entry.security, entry.description):
        entry.asset = Asset.SWEEP
    elif kind.startswith("option") or _CONTRACT.match(entry.description):
        entry.asset = Asset.OPTION
    if entry.word.upper() == "FWT":
        entry.word = "Foreign Tax"
    return entry.read_as(_meaning(entry))


def _meaning(entry: Entry) -> Meaning:
    if entry.asset is Asset.SWEEP and entry.word.upper() in ("DBS", "WDL"):
        return Action.BUY
    if entry.word.upper() in ("CAP", "DIVIDEND"):
        return described(entry.description.upper(), _DISTRIBUTIONS) or entry.listed
    if entry.listed is Action.INTEREST and (entry.amount or 0) < 0 and "MARGIN" in entry.description.upper():
        return Action.FEE
    return entry.listed


_LAYOUT = Layout(
    words=_TYPES,
    posted=("Trade Date",),
    word=("Type",),
    symbol=("Ticker",),
    price=("Price USD",),
    amount=("Amount USD",),
    fees=("Commissions USD",),
    interpret=_interpret,
)


def _before_tax(activities: list[Activity], taxed: dict[Source, Row]) -> Iterator[Activity]:
    """The amount is the cash that arrived, so the tax withheld from a dividend is income as well."""
    listed = {(each.date, each.symbol) for each in activities if each.action is Action.WITHHOLDING}
    for paid in activities:
        row = None if (paid.date, paid.symbol) in listed else taxed.get(paid.source)
        tax = row.number("Tax Withheld") if row else None
        if tax and paid.action is Action.DIVIDEND and paid.amount and paid.amount > 0:
            gross = paid.amount + abs(tax)
            yield paid._replace(amount=gross)
            yield paid._replace(action=Action.WITHHOLDING, amount=paid.amount - gross)
        else:
            yield paid


def _holdings(sheet: Sheet) -> list[Statement]:
    accounts = Accounts("chase", "Chase positions")
    # The footnotes have a letter and a sentence.
    rows = (row for row in sheet.under(*_HOLDINGS) if any(row.cells[2:]) and not row.is_total)
    read_positions(rows, partial(_owner, accounts), _add_position)
    return accounts.statements


def _add_position(snapshot: Snapshot, row: Row) -> None:
    snapshot.date = snapshot.date or lot_date(row, "As of")
    security, description = row.security("Ticker") or row.text("CUSIP"), row.text("Description")
    if _is_sweep(security, description) or description.upper() == "US DOLLAR":
        add_cash(snapshot, row, row.number("Value"))
    else:
        # Only the file of tax lots names the account. A position's date would be that of one of its lots.
        acquired = lot_date(row, "Acquisition Date") if row.has("Account number") else None
        shares, basis = row.number("Quantity"), stated_cost(row, "Cost")
        add_holding(snapshot, row, security, description, shares, basis, acquired)
