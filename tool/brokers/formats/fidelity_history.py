"""Fidelity's history, of one account or all. The columns differ between years and between users."""

import re
from datetime import date
from decimal import Decimal
from functools import lru_cache

from tool.brokers.export import Export, Row
from tool.brokers.history_rows import (
    BY_HAND,
    INTERNAL_MOVE,
    SHORT_SALE,
    SWEEP_MOVE,
    Entry,
    History,
    Meaning,
    Refuse,
    Skip,
    plan_activity,
    unknown,
    vocabulary,
)
from tool.brokers.securities import Asset, asset_of, fidelity_ticker, is_fidelity_sweep
from tool.brokers.statement import Action, Activity, Statement
from tool.brokers.titles import Accounts, effective_date, name_and_number

_HEADER = ("Run Date", "Action", "Symbol", "Amount")
# An action is a sentence. The longest of these that starts it decides.
_STARTS = vocabulary(
    {
        Action.BUY: "YOU BOUGHT",
        Action.SELL: "YOU SOLD",
        SHORT_SALE: "YOU SOLD SHORT SALE, YOU BOUGHT SHORT COVER, SHORT SALE, SHORT COVER",
        Action.CANCELLED_BUY: "BUY CANCEL",
        Action.CANCELLED_SELL: "SELL CANCEL",
        Action.REINVESTED_BUY: "REINVESTMENT",
        Action.DIVIDEND: "DIVIDEND RECEIVED",
        Action.LONG_TERM_GAIN: "LONG-TERM CAP",
        Action.SHORT_TERM_GAIN: "SHORT-TERM CAP",
        Action.INTEREST: "INTEREST",
        Action.EXEMPT_INTEREST: "MUNI EXEMPT INT",
        Action.WITHHOLDING: "FOREIGN TAX PAID, ADJ FOREIGN, NON-RESIDENT TAX, FED TAX W/H, STATE TAX W/H",
        Action.FEE: "FEE CHARGED, ADVISOR FEE, MARGIN INTEREST, ADJUST FEE",
        Action.RETURN_OF_CAPITAL: "RETURN OF CAPITAL",
        Action.CASH_IN_LIEU: "IN LIEU",
        Action.ADJUSTMENT: "DIVIDEND ADJUSTMENT",
        Action.TRANSFER: """Electronic Funds Transfer, DIRECT DEPOSIT, DIRECT DEBIT, WIRE TRANSFER, CHECK RECEIVED,
            Check Paid, BILL PAYMENT, DEBIT CARD, CASH ADVANCE, CASH CONTRIBUTION, CO CONTR, PARTIC CONTR,
            ROLLOVER CASH, ROLLOVER SHARES, TRANSFERRED FROM, TRANSFERRED TO, TRANSFER OF, JOURNALED,
            NORMAL DISTR, EARLY DIST, CONV TO ROTH, ROTH CONVERSION""",
        Skip(INTERNAL_MOVE): "JOURNALED JNL VS A/C TYPES",
        Skip(SWEEP_MOVE): "PURCHASE INTO, REDEMPTION FROM",
        Action.SPLIT: "DISTRIBUTION",
        Action.SPINOFF: "DISTRIBUTION SPINOFF",
        Action.EXCHANGE: "REVERSE SPLIT, MERGER, NAME CHANGED",
        Action.CASH_MERGER: "REDEMPTION PAYOUT, MERGER MER PAYOUT",
        Action.OPTION: "EXPIRED, ASSIGNED, EXERCISED",
    }
)
_START = re.compile("|".join(map(re.escape, sorted(_STARTS, key=len, reverse=True))))
_PLAN_ACTION = re.compile(
    r"contributions?|dividends?|exchanges?( in| out)?|transfers?|withdrawals?|change (in|on) market value"
    r"|realized gain/loss|(recordkeeping|administrative) fees?|revenue credit",
    re.IGNORECASE,
)
_OPTION_TRADE = re.compile("(OPENING|CLOSING) TRANSACTION", re.IGNORECASE)
# The legs of one reorganisation have numbers that differ in their last four digits.
_REORGANISATION = re.compile(r"#REOR *(\w{10}(?=\d{4}\b)|\w+)")
_PARENT = re.compile(r"SPINOFF FROM:? *\( *([A-Z]{1,5}) *\)")
_MISLABELLED = "this file's columns are mislabelled; download the history of all accounts instead"


def read(export: Export) -> list[Statement] | None:
    if not (sheet := export.sheet(*_HEADER)):
        return None
    in_name = re.match(r"History_for_Account_([A-Z]?\d+)", export.file_name)
    accounts, history = Accounts("fidelity", "Fidelity history", in_name[1] if in_name else ""), History()
    for row in sheet.under(*_HEADER):
        if not row.is_note and not row.is_total:
            name, number = row.text("Account"), row.text("Account Number")
            statement = accounts.get(name, number) if number else accounts.get(*name_and_number(name))
            posted = row.date("Run Date")
            history.add(statement, row.source, posted, _translate(row, posted))
    history.finish()
    return accounts.statements


def _translate(row: Row, posted: date) -> Activity | Skip:
    words, security = " ".join(row.text("Action").split()), fidelity_ticker(row.security("Symbol"))
    description = row.text("Description", "Security Description").replace("No Description", "")
    if not security and _PLAN_ACTION.fullmatch(words):
        return plan_activity(row, posted, words, description)
    _check_columns(row)
    asset = Asset.SWEEP if is_fidelity_sweep(security, description) else asset_of(security, description)
    if _OPTION_TRADE.search(words):
        asset = Asset.OPTION
    entry = Entry(row, effective_date(words, row.source) or posted, asset, security, description or words)
    entry.shares, entry.price, entry.amount = (
        row.number("Quantity"),
        row.number("Price"),
        row.number("Amount"),
    )
    entry.fees = (row.number("Commission") or Decimal(0)) + (row.number("Fees") or 0)
    meaning = _meaning(words, entry)
    if _shows_a_value(words, meaning, entry):
        entry.amount = None
    if reorganisation := _REORGANISATION.search(words):
        entry.group = reorganisation[1]
    outcome = entry.meaning(meaning)
    if meaning is Action.SPINOFF and isinstance(outcome, Activity) and (parent := _PARENT.search(words)):
        return outcome._replace(parent=fidelity_ticker(parent[1]))
    return outcome


def _check_columns(row: Row) -> None:
    """Swapped price and quantity still multiply to the amount, so they are told by what each cell holds."""
    currency, quantity = row.text("Currency").upper(), row.text("Quantity")
    if (
        quantity.isalpha()
        or (currency and not currency.isalpha())
        or (not quantity and row.number("Price") == 0)
    ):
        raise row.refusal(_MISLABELLED)
    if currency not in ("", "USD"):
        raise row.refusal(f"this row is in {currency}, and only dollars are supported; {BY_HAND}")


@lru_cache(maxsize=4096)
def _starting_meaning(words: str) -> Meaning:
    start = _START.match(words.lower())
    return _STARTS[start[0]] if start else unknown(words)


def _meaning(words: str, entry: Entry) -> Meaning:
    meaning = _starting_meaning(words)
    if meaning in (Action.BUY, Action.SELL) and entry.row.text("Type", "Security Type") == "Short":
        return SHORT_SALE
    if meaning is Action.BUY and words.upper().startswith("YOU BOUGHT RSU") and not entry.amount:
        return Action.VEST
    if meaning is Action.SPLIT and not entry.shares:
        is_withdrawal = not entry.security and (entry.amount or 0) < 0
        return Action.TRANSFER if is_withdrawal else Refuse(f"this distribution adds no shares; {BY_HAND}")
    return meaning


def _shows_a_value(words: str, meaning: Meaning, entry: Entry) -> bool:
    """Where only shares move, Amount holds what they were worth."""
    if entry.row.text("Type", "Security Type") == "Shares" or meaning in (Action.SPLIT, Action.SPINOFF):
        return True
    return meaning is Action.EXCHANGE and bool(entry.shares and re.search(r" (FROM|TO) ", words.upper()))
