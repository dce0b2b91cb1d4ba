"""Vanguard's OfxDownload.csv, with up to four tables of several accounts, and its file of lots."""

import re
from dataclasses import replace
from datetime import date

from tool.brokers.export import Export, Row, Sheet
from tool.brokers.history_rows import BY_HAND, SWEEP_MOVE, Entry, Refuse, Skip, plan_activity, vocabulary
from tool.brokers.history_table import Layout
from tool.brokers.holding_rows import add_cash, add_holding, lot_basis, lot_date, read_positions
from tool.brokers.securities import Asset
from tool.brokers.statement import Action, Activity, Snapshot, Statement
from tool.brokers.titles import Accounts, name_and_number

_TABLES = (
    ("Account Number", "Investment Name", "Shares", "Total Value"),
    ("Account Number", "Trade Date", "Transaction Type", "Investment Name"),
    ("Plan Number", "Fund Name", "Shares"),
    ("Account Number", "Trade Date", "Transaction Activity", "Investment Name"),
    ("Fund Account Number", "Shares"),
)
_LOTS = ("Account", "Symbol/CUSIP", "Acquired date", "Quantity")
_TYPES = vocabulary(
    {
        Action.BUY: "Buy, Buy (exchange)",
        Action.SELL: "Sell, Sell (exchange)",
        Action.SHORT_SALE: "Sell short, Buy to cover",
        Action.REINVESTED_BUY: "Reinvestment, Reinvestment (LT gain), Reinvestment (ST gain)",
        Action.DIVIDEND: "Dividend",
        Action.LONG_TERM_GAIN: "Capital gain (LT)",
        Action.SHORT_TERM_GAIN: "Capital gain (ST)",
        Action.INTEREST: "Interest",
        Action.FEE: "Fee",
        Action.WITHHOLDING: "Withholding",
        Action.RETURN_OF_CAPITAL: "Return of capital",
        Action.CASH_IN_LIEU: "Corp Action (Cash in Lieu)",
        Action.TRANSFER: """Funds Received, Withdrawal, Contribution, Distribution, Transfer, Transfer (incoming),
            Transfer (outgoing), Rollover, Rollover (incoming), Rollover (outgoing), Conversion (incoming),
            Conversion (outgoing), Conversion, Share Conversion (incoming), Share Conversion (outgoing),
            Recharacterization, Recharacterization (incoming), Recharacterization (outgoing)""",
        Skip(SWEEP_MOVE): "Sweep in, Sweep out",
        Action.SPLIT: "Stock split",
        Action.SPINOFF: "Corp Action (Spinoff)",
        Action.EXCHANGE: "Merger (incoming), Merger (outgoing), Corp Action (CUSIP change)",
        Action.CASH_MERGER: "Corp Action (Redemption)",
        Action.OPTION: "Buy to open, Sell to open, Buy to close, Sell to close, Expired",
    }
)
_BETWEEN_ACCOUNTS = re.compile(r"TRANSFER (FROM|TO) \d+", re.IGNORECASE)
_CASH_ONLY = (Action.FEE, Action.DIVIDEND, Action.LONG_TERM_GAIN, Action.SHORT_TERM_GAIN)


def read(export: Export) -> list[Statement] | None:
    if sheet := export.sheet(*_LOTS):
        return _lots(sheet)
    return next((_download(sheet) for header in _TABLES if (sheet := export.sheet(*header))), None)


def _download(sheet: Sheet) -> list[Statement]:
    rows = [row for table in sheet.tables(*_TABLES) for row in table.rows if row.is_data]
    accounts, class_changes = Accounts("vanguard", "Vanguard download"), _share_class_changes(rows)

    def owner(row: Row) -> Statement:
        number = row.text("Account Number", "Plan Number", "Fund Account Number")
        return accounts.get(row.text("Plan Name"), number)

    read_positions((row for row in rows if not row.has("Trade Date")), owner, _add_position)
    layout = replace(_LAYOUT, interpret=lambda entry: _interpret(entry, entry.row in class_changes))
    layout.read((row for row in rows if row.has("Trade Date")), owner)
    return accounts.statements


def _share_class_changes(rows: list[Row]) -> set[Row]:
    """A conversion with both legs in one account changes a fund's share class. One leg alone goes to or from a Roth."""
    days: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        if "conversion" in row.text("Transaction Type").lower() and re.search("[1-9]", row.text("Shares")):
            days.setdefault((row.text("Account Number"), row.text("Trade Date")), []).append(row)
    return {
        leg
        for legs in days.values()
        if len({(leg.text("Transaction Type"), leg.text("Shares")[0] in "-(") for leg in legs}) > 1
        for leg in legs
    }


def _is_sweep(security: str, name: str) -> bool:
    return security == "VMFXX" or (not security and "FEDERAL MONEY MARKET" in name.upper())


def _plan_row(row: Row, day: date) -> Activity | None:
    if row.has("Symbol"):
        return None
    words, fund = row.text("Transaction Description", "Transaction Type"), row.text("Investment Name")
    units, value = row.number("Transaction Shares", "Shares"), row.number("Dollar Amount", "Net Amount")
    # Only a plan's amounts have the sign of its units.
    value = abs(value) if value and not row.has("Dollar Amount") else value
    return plan_activity(row, day, words, fund, units, value, row.number("Share Price"))


_LAYOUT = Layout(
    words=_TYPES,
    posted=("Trade Date",),
    word=("Transaction Type",),
    description=("Investment Name",),
    shares=("Shares",),
    price=("Share Price",),
    amount=("Net Amount",),
    fees=("Commissions and Fees", "Commission Fees"),
    is_usually_newest_first=False,
    amount_is_sure=True,
    screen=_plan_row,
)


def _interpret(entry: Entry, changes_class: bool) -> Activity | Skip:
    if _is_sweep(entry.security, entry.description):
        entry.asset = Asset.SWEEP
    elif entry.asset is Asset.NOTHING and entry.description.upper() not in ("", "CASH"):
        entry.asset = Asset.NO_TICKER
    meaning = Action.TRANSFER if _BETWEEN_ACCOUNTS.fullmatch(entry.word) else entry.listed
    if changes_class:
        # Both legs may show their value, but no cash moves.
        meaning, entry.amount = Action.EXCHANGE, None
    elif meaning in _CASH_ONLY and entry.shares and entry.asset is Asset.SHARES:
        meaning = Refuse(f"this row was paid in shares, not cash; {BY_HAND}")
    return entry.read_as(meaning)


def _add_position(snapshot: Snapshot, row: Row) -> None:
    security, name = row.security("Symbol"), row.text("Investment Name", "Fund Name")
    if row.has("Symbol") and _is_sweep(security, name):
        add_cash(snapshot, row, row.number("Total Value"))
    else:
        add_holding(snapshot, row, security, name, row.number("Shares"))


def _lots(sheet: Sheet) -> list[Statement]:
    accounts = Accounts("vanguard", "Vanguard lots")

    def owner(row: Row) -> Statement:
        return accounts.get(*name_and_number(row.text("Account")))

    def add_lot(snapshot: Snapshot, row: Row) -> None:
        security, name, shares = row.security("Symbol/CUSIP"), row.text("Description"), row.number("Quantity")
        if _is_sweep(security, name):
            owner(row).skip(row.source, "the sweep fund, which is cash")
        else:
            basis = lot_basis(row, "Total cost", "Cost per share", shares)
            add_holding(snapshot, row, security, name, shares, basis, lot_date(row, "Acquired date"))

    # The settlement fund has no lots, and the file may have been made for some holdings only.
    read_positions(sheet.data_under(*_LOTS), owner, add_lot, lambda: Snapshot(None, is_whole_account=False))
    return accounts.statements
