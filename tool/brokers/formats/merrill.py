"""Merrill's activity, in the layout of the Activity page and that of Download Account Data, holdings and lots."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial

from tool.brokers.export import Export, Row, Sheet, read_money
from tool.brokers.history_rows import Entry, Meaning, Skip, vocabulary
from tool.brokers.history_table import Layout
from tool.brokers.holding_rows import add_cash, add_holding, lot_date, stated_cost
from tool.brokers.nearby_cash import NearbyCash
from tool.brokers.securities import Asset
from tool.brokers.statement import Action, Activity, NotUnderstood, Snapshot, Statement
from tool.brokers.titles import Accounts

_SYMBOL = ("Symbol/CUSIP", "Symbol/ CUSIP")
_HOLDINGS = ("COB Date", "Symbol", "Quantity", "Value")
_COST = Skip("the cost of reinvested shares, which counts with the shares")
_WORDS = vocabulary(
    {
        Action.BUY: "Purchase, Option Purchase",
        Action.SELL: "Sale, Fractional Share Sale, Option Sale",
        Action.CANCELLED_BUY: "Purchase Cancel, Cancel Purchase",
        Action.CANCELLED_SELL: "Sale Cancel, Cancel Sale",
        Action.REINVESTED_BUY: "Reinvestment Share",
        _COST: "Reinvestment Program",
        Action.SHORT_SALE: "Short Sale, Sale Short, Cover Short",
        Action.DIVIDEND: "Dividend, Foreign Dividend",
        Action.LONG_TERM_GAIN: "Long Term Capital Gain",
        Action.SHORT_TERM_GAIN: "Short Term Capital Gain",
        Action.RETURN_OF_CAPITAL: "Return of Capital",
        Action.INTEREST: "Interest, Bank Interest",
        Action.FEE: "Advisory Program Fee, Depository Bank (ADR) Fee, Margin Interest, Interest Charged",
        Action.WITHHOLDING: "Foreign Tax",
        Action.CASH_IN_LIEU: "Cash in Lieu",
        Action.ADJUSTMENT: "Other Income",
        Action.TRANSFER: "Funds Received, Funds Transfer, Deposit, Withdrawal, Wire Transfer, Direct Deposit, "
        "Transfer / Adjustment, Security Transfer, Current Year Contribution, Prior Year Contribution",
        Action.EXCHANGE: "Exchange",
        Action.CASH_MERGER: "Redemption",
        Action.OPTION: "Option Expired, Option Assigned, Option Exercised",
        Skip("a split's shares before they are delivered"): "Stock Dividend Due Bill",
        Skip("a total"): "Check Accumulation",
    }
)
# The action is in small letters, and the security's name after it in capitals.
_ACTION = re.compile(r"(?:(?:\S*[a-z]\S*|/|\(ADR\))(?: |$))+")
_SWEEP = re.compile(r"990[,. ]?\d{3}[,. ]?\d{3}([.,]0+)?|IIAXX")
_CONTRACT = re.compile(r"([A-Z]+\d?)#([A-X])(\d\d)(\d\d)([A-F])(\d{1,9})")
_STATED_COST = re.compile(r"REINV (?:AMT|AMOUNT) +\$?([0-9]{0,3}(?:,?[0-9]{3}){0,3}\.[0-9]{2})")
_STATED_SHARES = re.compile(r"(?:REINV SHRS|QTY SOLD) +([0-9]{0,9}\.[0-9]{1,8})")


def read(export: Export) -> list[Statement] | None:
    if sheet := export.sheet(*_HOLDINGS):
        return _holdings(sheet)
    for column in _SYMBOL:
        if sheet := export.sheet("Settlement Date", column, "Quantity", "Amount"):
            return _history(list(sheet.under("Settlement Date", column, "Quantity", "Amount")))
    return None


def _history(rows: list[Row]) -> list[Statement]:
    if rows and not rows[0].has("Trade Date"):
        raise NotUnderstood(
            None,
            "this Merrill file has no trade dates, which decide a sale's year and term; "
            "use Export All Activity, or Download Account Data",
        )
    rows = [row for row in rows if not row.sentence.lower().startswith("total")]
    accounts, costs = Accounts("merrill", "Merrill activity"), NearbyCash()
    for row in rows:
        if row.text(*_LAYOUT.word).lower().startswith("reinvestment program"):
            # A damaged row is refused when its turn comes.
            with suppress(NotUnderstood):
                costs.add(_holding(row), row.date("Trade Date"), row.number("Amount"))
    replace(_LAYOUT, interpret=partial(_interpret, costs)).read(rows, partial(_owner, accounts))
    return accounts.statements


def _owner(accounts: Accounts, row: Row) -> Statement:
    # `Account #` and `Account` are one column: the number, or the name and then the number.
    name, _, number = row.text("Account").rpartition(" ")
    return accounts.get(row.text("Account Registration") or name, number)


def _holding(row: Row) -> tuple[str, str]:
    return row.text("Account"), row.security(*_SYMBOL)


def _screen(row: Row, posted: date) -> Activity | Skip | None:
    if row.text("Pending/Settled").lower() == "pending" and not row.number("Quantity"):
        return Skip("cash that is still pending")
    return None


def _interpret(costs: NearbyCash, entry: Entry) -> Activity | Skip:
    if not entry.row.has("Description 1") and (action := _ACTION.match(entry.word)):
        entry.word, entry.description = action[0].strip(), entry.word[action.end() :]
    if _SWEEP.fullmatch(entry.security):
        entry.asset = Asset.SWEEP
    elif contract := _contract(entry.security):
        entry.asset, entry.security = Asset.OPTION, contract
    entry.shares = entry.shares or _in_text(_STATED_SHARES, entry)
    if entry.listed is Action.REINVESTED_BUY:
        paid, stated = costs.take(_holding(entry.row), entry.date), _in_text(_STATED_COST, entry)
        entry.amount = entry.amount or (-stated if stated else paid)
    return entry.read_as(_meaning(entry))


def _contract(symbol: str) -> str | None:
    """In `ACME#O2026D425000`, A to L are the months of calls and M to X those of puts; D is four decimals."""
    if not (found := _CONTRACT.fullmatch(symbol)):
        return None
    root, letter, day, year, places, digits = found.groups()
    is_put, month = divmod(ord(letter) - ord("A"), 12)
    strike = Decimal(digits).scaleb(ord("A") - ord(places) - 1)
    return f"{root} {month + 1:02}/{day}/20{year} {strike:f} {'P' if is_put else 'C'}"


def _in_text(pattern: re.Pattern[str], entry: Entry) -> Decimal | None:
    found = pattern.search(entry.description)
    return read_money(found[1]) if found else None


def _meaning(entry: Entry) -> Meaning:
    if entry.asset is Asset.SWEEP and entry.word.lower() in ("deposit", "withdrawal"):
        return Action.BUY
    if not entry.shares or entry.amount:
        return entry.listed
    if entry.asset is Asset.SWEEP and entry.listed in (Action.INTEREST, Action.DIVIDEND):
        # Whether these dollars are income beyond the Bank Interest row's, the file does not say.
        entry.word, entry.amount, entry.shares = "Interest in shares", entry.shares, None
        return Action.UNKNOWN
    return Action.SPLIT if entry.listed is Action.DIVIDEND else entry.listed


_LAYOUT = Layout(
    words=_WORDS,
    words_start_sentences=True,
    posted=("Trade Date",),
    word=("Description 1", "Description"),
    symbol=_SYMBOL,
    description=("Description 2", "Description"),
    screen=_screen,
)


def _holdings(sheet: Sheet) -> list[Statement]:
    """A bad row stops the whole file: its account comes after its description, so it may be another's."""
    accounts = Accounts("merrill", "Merrill holdings")
    for row in sheet.data_under(*_HOLDINGS):
        statement = _owner(accounts, row)
        statement.snapshot = statement.snapshot or Snapshot(row.date("COB Date"))
        _add_position(statement.snapshot, row)
    return accounts.statements


def _add_position(snapshot: Snapshot, row: Row) -> None:
    security, description = row.security("Symbol") or row.text("CUSIP"), row.text("Security Description")
    value, gain = row.number("Value"), row.number("Unrealized Gain/Loss")
    if _SWEEP.fullmatch(security):
        add_cash(snapshot, row, value)
    else:
        implied = None if value is None or gain is None else value - gain or None
        basis = stated_cost(row, "Cost Basis") if row.has("Cost Basis") else implied
        shares, acquired = row.number("Quantity"), lot_date(row, "Acquisition Date")
        add_holding(snapshot, row, _contract(security) or security, description, shares, basis, acquired)
