"""Fidelity's history, of one account or all. The columns differ between years and between users."""

import re
from datetime import date

from tool.brokers.export import Export, Row
from tool.brokers.history_rows import (
    BY_HAND,
    INTERNAL_MOVE,
    SWEEP_MOVE,
    Entry,
    Meaning,
    Refuse,
    Skip,
    plan_activity,
    vocabulary,
)
from tool.brokers.history_table import Layout
from tool.brokers.securities import Asset, fidelity_ticker, is_fidelity_sweep
from tool.brokers.statement import Action, Activity, Statement
from tool.brokers.titles import Accounts, name_and_number

_HEADER = ("Run Date", "Action", "Symbol", "Amount")
_STARTS = vocabulary(
    {
        Action.BUY: "YOU BOUGHT",
        Action.SELL: "YOU SOLD",
        Action.VEST: "CONVERSION SHARES DEPOSITED",
        Action.SHORT_SALE: "YOU SOLD SHORT SALE, YOU BOUGHT SHORT COVER, SHORT SALE, SHORT COVER",
        Action.CANCELLED_BUY: "BUY CANCEL",
        Action.CANCELLED_SELL: "SELL CANCEL",
        Action.REINVESTED_BUY: "REINVESTMENT",
        Action.DIVIDEND: "DIVIDEND RECEIVED",
        Action.LONG_TERM_GAIN: "LONG-TERM CAP",
        Action.SHORT_TERM_GAIN: "SHORT-TERM CAP",
        Action.INTEREST: "INTEREST",
        Action.EXEMPT_INTEREST: "MUNI EXEMPT INT",
        Action.WITHHOLDING: "FOREIGN TAX PAID, ADJ FOREIGN, NON-RESIDENT TAX, FED TAX W/H, STATE TAX W/H",
        Action.FEE: "FEE CHARGED, ADVISOR FEE, ADVISORY FEE, MARGIN INTEREST, ADJUST FEE",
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
_PLAN_ACTION = re.compile(
    r"contributions?|dividends?|exchanges?( in| out)?|transfers?|withdrawals?|change (in|on) market value"
    r"|realized gain/loss|(recordkeeping|administrative) fees?|revenue credit|loan repayments?",
    re.IGNORECASE,
)
_OPTION_TRADE = re.compile("(OPENING|CLOSING) TRANSACTION", re.IGNORECASE)
# The legs of one reorganisation have numbers that differ in their last four digits.
_REORGANISATION = re.compile(r"#REOR *(\w{10}(?=\d{4}\b)|\w+)")
_PARENT = re.compile(r"SPINOFF FROM:? *\( *([A-Z]{1,5}) *\)")
_NEW_CORE = re.compile(r"EXCHANGED (?:TO|FROM) (\w+)")
_AFTER_THE_WORD = re.compile(r" (\(|as of |\S*\d).*", re.IGNORECASE)
_MISLABELLED = "this file's columns are mislabeled; download the history of all accounts instead"


def read(export: Export) -> list[Statement] | None:
    if not (sheet := export.sheet(*_HEADER)):
        return None
    in_name = re.match(r"History_for_Account_([A-Z]?\d+)", export.file_name)
    accounts = Accounts("fidelity", "Fidelity history", in_name[1] if in_name else "")

    def owner(row: Row) -> Statement:
        name, number = row.text("Account"), row.text("Account Number")
        return accounts.get(name, number) if number else accounts.get(*name_and_number(name))

    _LAYOUT.read(sheet.under(*_HEADER), owner)
    return accounts.statements


def _screen(row: Row, posted: date) -> Activity | None:
    words = " ".join(row.text("Action").split())
    if not row.text("Symbol") and _PLAN_ACTION.fullmatch(words):
        # These rows have a cell too many or too few, which can put the units under Price.
        units = row.number("Quantity") or row.number("Price")
        fund = row.text(*_LAYOUT.description).replace("No Description", "")
        return plan_activity(row, posted, words, fund, units, row.number("Amount"))
    _check_columns(row)
    return None


def _interpret(entry: Entry) -> Activity | Skip:
    words, description = entry.word, entry.description.replace("No Description", "")
    entry.security, entry.description = fidelity_ticker(entry.security), description or words
    if _OPTION_TRADE.search(words):
        entry.asset = Asset.OPTION
    elif is_fidelity_sweep(entry.security, description):
        entry.asset = Asset.SWEEP
    meaning = _meaning(words, entry)
    if meaning is Action.UNKNOWN:
        # The sentence goes on with the security's name, which is no part of the word.
        start = words.partition(f" {description}")[0] if description else words
        entry.word = _AFTER_THE_WORD.sub("", start)
    if _shows_a_value(words, meaning, entry):
        if meaning is Action.EXCHANGE and entry.amount and entry.shares:
            entry.price = round(abs(entry.amount / entry.shares), 6)
        entry.amount = None
    if reorganisation := _REORGANISATION.search(words):
        entry.group = reorganisation[1]
    outcome = entry.read_as(meaning)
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


def _meaning(words: str, entry: Entry) -> Meaning:
    meaning = entry.listed
    if meaning in (Action.BUY, Action.SELL) and entry.row.text("Type", "Security Type") == "Short":
        return Action.SHORT_SALE
    if meaning is Action.BUY and words.upper().startswith("YOU BOUGHT RSU") and not entry.amount:
        return Action.VEST
    if (core := _NEW_CORE.match(words)) and entry.asset is Asset.SWEEP and is_fidelity_sweep(core[1], ""):
        return Skip(SWEEP_MOVE)
    if meaning is Action.SPLIT and not entry.shares:
        is_withdrawal = not entry.security and (entry.amount or 0) < 0
        return Action.TRANSFER if is_withdrawal else Refuse(f"this distribution adds no shares; {BY_HAND}")
    return meaning


def _shows_a_value(words: str, meaning: Meaning, entry: Entry) -> bool:
    """Where only shares move, Amount holds what they were worth."""
    is_in_shares = entry.row.text("Type", "Security Type") == "Shares"
    if is_in_shares or meaning in (Action.SPLIT, Action.SPINOFF, Action.VEST):
        return True
    return meaning is Action.EXCHANGE and bool(entry.shares and re.search(r" (FROM|TO) ", words.upper()))


_LAYOUT = Layout(
    words=_STARTS,
    words_start_sentences=True,
    posted=("Run Date",),
    description=("Description", "Security Description"),
    fees=("Commission", "Fees"),
    as_of=("Action",),
    screen=_screen,
    interpret=_interpret,
)
