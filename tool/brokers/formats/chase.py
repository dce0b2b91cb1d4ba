"""Chase (J.P. Morgan Wealth Management): transactions, positions and tax lots."""

import re

from tool.brokers.export import Export, Row, Sheet
from tool.brokers.history_rows import SHORT_SALE, Entry, Meaning, vocabulary
from tool.brokers.history_table import Layout, Outcome
from tool.brokers.holding_rows import add_cash, add_holding, lot_date, stated_cost
from tool.brokers.securities import Asset
from tool.brokers.statement import Action, Activity, Snapshot, Statement
from tool.brokers.titles import Accounts

_HISTORY = ("Trade Date", "Type", "Ticker", "Security Type", "Quantity", "Amount USD")
_HOLDINGS = ("Asset Class", "Asset Strategy", "Ticker", "Quantity", "Value")
_TYPES = vocabulary(
    {
        Action.BUY: "Buy",
        Action.SELL: "Sell",
        Action.REINVESTED_BUY: "Reinvest",
        SHORT_SALE: "Sell Short, Short Sale, Buy to Cover",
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
_DISTRIBUTIONS = (
    (re.compile(r"\bL/?T CAP|LONG.TERM CAP"), Action.LONG_TERM_GAIN),
    (re.compile(r"\bS/?T CAP|SHORT.TERM CAP"), Action.SHORT_TERM_GAIN),
    (re.compile(r"\b(RETURN|RTN) OF CAP"), Action.RETURN_OF_CAPITAL),
)
_SWEEP = re.compile(r"QACDS|QDERQ|.*\bDEPOSIT SWEEP\b.*", re.IGNORECASE)
_CONTRACT = re.compile(r"(CALL|PUT) .*\d\d/\d\d/\d\d")


def read(export: Export) -> list[Statement] | None:
    if sheet := export.sheet(*_HOLDINGS):
        return _holdings(sheet)
    if not (sheet := export.sheet(*_HISTORY)):
        return None
    accounts = Accounts("chase", "Chase transactions")
    rows = list(sheet.under(*_HISTORY))
    _LAYOUT.read(rows, lambda row: _owner(accounts, row))
    taxed = {row.source: row for row in rows if row.text("Tax Withheld").strip("0.")}
    for statement in accounts.statements:
        with statement.keeping_refusal():
            listed = {
                (each.date, each.symbol) for each in statement.activities if each.action is Action.WITHHOLDING
            }
            statement.activities = [
                part
                for each in statement.activities
                for part in _before_tax(
                    each, None if (each.date, each.symbol) in listed else taxed.get(each.source)
                )
            ]
    return accounts.statements


def _owner(accounts: Accounts, row: Row) -> Statement:
    return accounts.get(row.text("Account Name"), row.text("Account Number"))


def _is_sweep(security: str, description: str) -> bool:
    return bool(_SWEEP.fullmatch(security) or _SWEEP.fullmatch(description))


def _interpret(entry: Entry) -> Outcome:
    kind = entry.row.text("Security Type").lower()
    if _is_sweep(entry.security, entry.description):
        entry.asset = Asset.SWEEP
    elif kind.startswith("option") or _CONTRACT.match(entry.description):
        entry.asset = Asset.OPTION
    if entry.word.upper() == "FWT":
        entry.word = "Foreign Tax"
    return entry.meaning(_meaning(entry))


def _meaning(entry: Entry) -> Meaning:
    if entry.asset is Asset.SWEEP and entry.word.upper() in ("DBS", "WDL"):
        return Action.BUY
    if entry.word.upper() in ("CAP", "DIVIDEND"):
        words = entry.description.upper()
        return next((kind for pattern, kind in _DISTRIBUTIONS if pattern.search(words)), entry.listed)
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


def _before_tax(paid: Activity, row: Row | None) -> list[Activity]:
    """The amount is the cash that arrived, so the tax withheld from a dividend is income as well."""
    tax = row.number("Tax Withheld") if row else None
    if not tax or paid.action is not Action.DIVIDEND or not paid.amount or paid.amount < 0:
        return [paid]
    gross = paid.amount + abs(tax)
    return [paid._replace(amount=gross), paid._replace(action=Action.WITHHOLDING, amount=paid.amount - gross)]


def _holdings(sheet: Sheet) -> list[Statement]:
    accounts = Accounts("chase", "Chase positions")
    for row in sheet.under(*_HOLDINGS):
        # The footnotes have a letter and a sentence.
        if not any(row.cells[2:]):
            continue
        statement = _owner(accounts, row)
        snapshot = statement.snapshot = statement.snapshot or Snapshot(None)
        snapshot.date = snapshot.date or lot_date(row, "As of")
        security, description = row.security("Ticker") or row.text("CUSIP"), row.text("Description")
        if _is_sweep(security, description) or description.upper() == "US DOLLAR":
            add_cash(snapshot, row, row.number("Value"))
        else:
            # Only the file of tax lots names the account. A position's date would be that of one of its lots.
            acquired = lot_date(row, "Acquisition Date") if row.has("Account number") else None
            shares, basis = row.number("Quantity"), stated_cost(row, "Cost")
            add_holding(snapshot, row, security, description, shares, basis, acquired)
    return accounts.statements
