"""tastytrade's transaction history: the desktop's layout, with or without Sub Type, and the older web layout."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import partial

from tool.brokers.export import Export, Row
from tool.brokers.history_rows import Entry, Meaning, Skip, described, look_up, vocabulary
from tool.brokers.history_table import Layout
from tool.brokers.nearby_cash import NearbyCash
from tool.brokers.securities import Asset
from tool.brokers.statement import Action, Activity, NotUnderstood, Statement
from tool.brokers.titles import Accounts, name_and_number
from tool.core.clock import NEW_YORK

_CURRENT = ("Date", "Type", "Action", "Symbol", "Instrument Type", "Value", "Quantity")
_OLDER = ("Date/Time", "Transaction Code", "Transaction Subcode", "Symbol", "Amount", "Quantity")
_WORDS = vocabulary(
    {
        Action.BUY: "Buy to Open, Buy",
        Action.SELL: "Sell to Close, Sell",
        Action.SHORT_SALE: "Sell to Open, Buy to Close",
        Action.DIVIDEND: "Dividend",
        Action.INTEREST: "Credit Interest, Fully Paid Stock Lending Income",
        Action.FEE: "Debit Interest, Fee, Balance Adjustment",
        Action.TRANSFER: "Deposit, Withdrawal, Transfer, ACAT",
        Action.EXCHANGE: "Forward Split, Reverse Split, Symbol Change, Stock Merger",
        Action.CASH_MERGER: "Cash Merger, Acquisition, Maturity",
        Action.OPTION: "Expiration, Assignment, Exercise, Cash Settled Assignment, Cash Settled Exercise",
        Action.OTHER_ASSET: "Mark to Market, Futures Settlement",
    }
)
# These outrank the Sub Type, which calls interest a deposit or a withdrawal.
_DESCRIBED = {
    "^interest on credit": "Credit Interest",
    r"^from \d\d/\d\d thru": "Debit Interest",
    "^wire funds": "Transfer",
}
_IN_PLACE_OF_SUB_TYPE = re.compile(
    r"(?:forward|reverse) split|symbol change|stock merger|mark to market|\bacat\b"
    r"|(?<=due to )(?:expiration|assignment|exercise)|(?<=via )dividend|\bfee\b|(?<=ach )deposit|(?<=ach )disbursement",
    re.IGNORECASE,
)
_REINVESTED = re.compile(r"dividend reinvested into (\S+)", re.IGNORECASE)
_WITH_ZONE = re.compile(r"20\d\d-\d\d-\d\dT[\d:]+[-+][\d:]+")


def read(export: Export) -> list[Statement] | None:
    header = _CURRENT if export.sheet(*_CURRENT) else _OLDER
    if not (sheet := export.sheet(*header)):
        return None
    rows = list(sheet.under(*header))
    costs, dividends = NearbyCash(), NearbyCash()
    for row in rows:
        # A damaged row is refused when its turn comes.
        with suppress(NotUnderstood):
            if into := _REINVESTED.search(row.text("Description")):
                costs.add(into[1].upper(), row.date(*_LAYOUT.posted), row.number(*_LAYOUT.amount))
            elif _word(row).lower() == "dividend" and (paid := row.number(*_LAYOUT.amount) or 0) > 0:
                dividends.add(row.security("Symbol"), row.date(*_LAYOUT.posted), Decimal(paid))
    accounts = Accounts("tastytrade", "tastytrade transactions")
    layout = replace(_LAYOUT, interpret=partial(_interpret, costs, dividends))
    layout.read(rows, lambda row: accounts.get(*name_and_number(row.text("Account Reference"))))
    return accounts.statements


def _word(row: Row) -> str:
    kind, description = row.text("Type", "Transaction Code").lower(), row.text("Description")
    if stated := described(description.lower(), _DESCRIBED) or row.text("Sub Type", "Transaction Subcode"):
        return stated
    if kind == "money movement" and row.text("Instrument Type") == "Equity":
        return "Dividend"
    if kind != "trade" and (found := _IN_PLACE_OF_SUB_TYPE.search(description)):
        return found[0].lower().replace("disbursement", "withdrawal")
    if kind == "trade" or row.number("Value"):
        return row.text("Action").replace("_", " ") or description
    return description


def _interpret(costs: NearbyCash, dividends: NearbyCash, entry: Entry) -> Activity | Skip:
    row, listed_on = entry.row, entry.date
    if _REINVESTED.search(entry.description):
        return entry.read_as(Skip("the cost of reinvested shares, which counts with the shares"))
    _read_columns(entry)
    meaning = look_up(entry.word, _WORDS)
    if entry.asset is Asset.NO_TICKER and meaning is Action.SHORT_SALE:
        meaning = Action.OTHER_ASSET
    elif meaning is Action.DIVIDEND and entry.shares:
        meaning, entry.amount = Action.REINVESTED_BUY, entry.amount or costs.take(entry.security, listed_on)
    elif meaning is Action.DIVIDEND and (entry.amount or 0) < 0:
        meaning = _charged(entry, dividends.take(entry.security, listed_on))
    elif meaning is Action.EXCHANGE:
        # Each leg shows the position's cost, and the two cancel out.
        entry.amount = None
    elif meaning is Action.TRANSFER and entry.shares and not row.text("Action", "Buy/Sell"):
        raise row.refusal("this transfer does not say whether the shares came or left; fill in its Action")
    return entry.read_as(meaning)


def _charged(entry: Entry, paid: Decimal | None) -> Meaning:
    """Tax is a negative dividend beside a larger one. Alone, it may be a reversal or the cost of being short."""
    if paid and paid > -(entry.amount or 0):
        return Action.WITHHOLDING
    if paid:
        return Action.DIVIDEND
    entry.word = "Dividend charged"
    return Action.UNKNOWN


def _read_columns(entry: Entry) -> None:
    row, kind = entry.row, entry.row.text("Instrument Type").lower()
    if (currency := row.text("Currency")) not in ("", "USD"):
        raise row.refusal(f"this row is in {currency}, and only dollars are read; delete it from the file")
    entry.word = _word(row)
    if _WITH_ZONE.fullmatch(moment := row.text("Date")):
        # The time is in the zone of whoever downloaded the file.
        with suppress(ValueError):
            entry.date = entry.posted = datetime.fromisoformat(moment).astimezone(NEW_YORK).date()
    if entry.security.startswith(("/", "./")) or kind.startswith(("future", "crypto")):
        entry.asset = Asset.NO_TICKER
    elif side := row.text("Call/Put"):
        entry.asset = Asset.OPTION
        expires = row.date("Expiration Date")
        entry.security = f"{entry.security} {expires:%m/%d/%Y} {row.number('Strike')} {side[0].upper()}"
    elif "option" in kind:
        entry.asset = Asset.OPTION
    if entry.shares and row.text("Action", "Buy/Sell").lower().startswith("sell"):
        entry.shares = -abs(entry.shares)
    # The value is before charges, which the older layout gives without their minus sign.
    if entry.amount is not None and entry.fees:
        entry.amount += -entry.fees if row.has("Amount") else entry.fees
    if entry.price:
        entry.price = abs(entry.price) / (row.number("Multiplier") or 1)


_LAYOUT = Layout(
    words=_WORDS,
    posted=("Date", "Date/Time"),
    price=("Average Price", "Price"),
    amount=("Value", "Amount"),
    fees=("Commissions", "Fees"),
)
