"""One account's Flex records as a statement."""

import re
from collections.abc import Iterator
from datetime import date

from tool.book.models.account import AccountKind
from tool.brokers.formats.ibkr.closed_lots import closed_lot, is_sold_lot
from tool.brokers.formats.ibkr.corporate import action_id, corporate_action
from tool.brokers.formats.ibkr.positions import Positions
from tool.brokers.formats.ibkr.records import (
    CASH_TYPES,
    REPEATED,
    TRADES,
    Days,
    day_and_time,
    description_of,
    figure,
    records_in,
    share_ticker,
    stated,
)
from tool.brokers.formats.ibkr.trades import accrued_interest, dollar_leg, trade_activity, transfer_activity
from tool.brokers.history_rows import described
from tool.brokers.markup import Element
from tool.brokers.statement import Action, Activity, Statement
from tool.ledger.lots import ZERO

_NOT_SHARES = {
    **dict.fromkeys(("OPT", "FOP", "FSFOP", "FSOPT"), Action.OPTION),
    **dict.fromkeys(("BOND", "BILL"), Action.BOND),
}
_DIVIDEND_KINDS = {
    r"\(RETURN OF CAPITAL\)": Action.RETURN_OF_CAPITAL,
    r"\(LONG.TERM CAP[^()]*\)": Action.LONG_TERM_GAIN,
    r"\(SHORT.TERM CAP[^()]*\)": Action.SHORT_TERM_GAIN,
    r"\((TAX.)?EXEMPT[^()]*\)": Action.EXEMPT_INTEREST,
}
_EVENTS = frozenset((*TRADES, "CashTransaction", "CorporateAction", "Transfer"))
_BALANCES = frozenset(("OpenPosition", "CashReportCurrency"))
_REPEATS_TRADES = frozenset(("Order", "SymbolSummary", "AssetSummary", "Lot", "WashSale", "OptionEAE"))


def _is_detail(record: Element) -> bool:
    level = record.text("levelOfDetail").upper()
    return level in ("DETAIL", "EXECUTION") if level else record.fields.get("accountId") != "-"


def _kind(information: Element) -> AccountKind | None:
    """An IRA is also called Individual, and a bare IRA may be of either kind."""
    words = set(
        re.findall("[A-Z]+", f"{information.text('customerType')} {information.text('accountType')}".upper())
    )
    if "ROTH" in words:
        return "roth"
    return "ira" if "IRA" in words and words & {"TRADITIONAL", "ROLLOVER", "SEP", "SIMPLE"} else None


class FlexAccount:
    def __init__(self, account: Element, days: Days) -> None:
        self.account = account
        self.days = days
        self.records = list(records_in(account))
        self.information = account.child("AccountInformation") or Element("", account.line)
        form = "Flex trade confirmations" if account.child("TradeConfirms") else "Flex activity"
        tags = {record.tag for record in self.records}
        has_cash = "CashTransaction" in tags or account.child("CashTransactions") is not None
        self.statement = Statement(
            "ibkr",
            f"Interactive Brokers {'activity statement' if account.tag == 'ActivityStatement' else form}",
            number=account.text("accountId"),
            name=self.information.text("acctAlias"),
            kind=_kind(self.information),
            has_only_trades=not tags.isdisjoint(TRADES) and not has_cash,
        )
        # A dollar dividend on a foreign listing comes under that listing's symbol, which may be another US stock's.
        self.foreign_listings = {
            record.text("symbol")
            for record in self.records
            if record.tag in (*TRADES, "OpenPosition") and record.text("currency") != "USD"
        }
        self.legs: dict[tuple[date, str], list[Element]] = {}

    def read(self) -> Statement:
        with self.statement.keeping_refusal():
            self._read()
        return self.statement

    def _read(self) -> None:
        statement = self.statement
        # Without its trades, a statement does not show that nothing was bought in these days.
        if self.account.child("Trades"):
            statement.first_day = self.days.stated(self.account, "fromDate")
            statement.last_day = self.days.stated(self.account, "toDate")
        events = sorted(((self._moment(event), event) for event in self._events()), key=lambda each: each[0])
        for (day, *_), event in events:
            if event.tag == "CorporateAction":
                self.legs.setdefault((day, action_id(event)), []).append(event)
        for (day, *_), event in events:
            statement.activities += self._activities(event, day)
        statement.snapshot = Positions(self.account, self.days, statement).snapshot()

    def _moment(self, event: Element) -> tuple[date, date, str]:
        """The day it counts for, then when it took place: an overnight trade counts for the next day."""
        # A trade's settlement or report date would move its holding period and its wash window.
        others = ("dateTime",) if event.tag in TRADES else ("date", "settleDate", "reportDate")
        day = self.days.of(event, "tradeDate" if event.tag in TRADES else "dateTime", *others)
        return day, self.days.stated(event, "dateTime") or day, day_and_time(event.text("dateTime"))[1]

    def _events(self) -> Iterator[Element]:
        """The records that move cash or shares, each once."""
        detailed = {record.tag for record in self.records if _is_detail(record)}
        has_washes = any(record.tag == "WashSale" for record in self.records)
        for record in self.records:
            is_trade = record.tag in TRADES
            if not (record.text("accountId") or self.statement.number).startswith(self.statement.number):
                raise record.refusal(
                    "the statement mixes accounts; run the Flex query for one account at a time"
                )
            if record.tag in _EVENTS and (_is_detail(record) or not (is_trade or record.tag in detailed)):
                yield record
            elif (is_trade or record.tag in _REPEATS_TRADES) and detailed.isdisjoint(TRADES):
                raise record.refusal("the trades themselves are missing; select Executions in the Flex query")
            elif is_sold_lot(record):
                self.statement.realized.append(closed_lot(record, self.days, has_washes=has_washes))
            elif record.tag in _EVENTS or record.tag in _REPEATS_TRADES:
                self.statement.skip(record.source, REPEATED)
            elif record.tag == "TradeTransfer":
                raise record.unknown("a trade handed to or from another broker")
            elif record.tag not in _BALANCES and record is not self.information:
                self.statement.skip(record.source, f"{record.tag} records are not read")

    def _activities(self, event: Element, day: date) -> list[Activity]:
        # What is known so far. As it stands, it is a record that is not analysed and moves no cash.
        listing = Activity(
            event.source,
            day,
            _NOT_SHARES.get(event.text("assetCategory"), Action.OTHER_ASSET),
            amount=ZERO,
            description=description_of(event),
            cusip=event.text("cusip"),
            order=event.text("ibOrderID", "orderID"),
        )
        if event.tag in TRADES and stated(event, "assetCategory") == "CASH":
            description = f"currency trade {event.text('symbol')}"
            return [listing._replace(amount=dollar_leg(event), description=description)]
        if (currency := stated(event, "currency")) != "USD":
            description = f"{listing.description} (in {currency})"
            return [listing._replace(action=Action.OTHER_ASSET, description=description)]
        if event.tag in TRADES:
            return [trade_activity(event, listing), *accrued_interest(event, listing)]
        if event.tag == "CashTransaction":
            return [self._cash_transaction(event, listing)]
        if event.tag == "Transfer":
            return [transfer_activity(event, listing)]
        return [corporate_action(event, listing, self.legs[day, action_id(event)])]

    def _cash_transaction(self, record: Element, listing: Activity) -> Activity:
        listing = listing._replace(word=stated(record, "type"))
        action, written = CASH_TYPES.get(listing.word, Action.UNKNOWN), record.text("symbol")
        is_share = (
            record.text("assetCategory") in ("STK", "FUND", "") and written not in self.foreign_listings
        )
        symbol = share_ticker(written) if is_share else None
        if action is Action.DIVIDEND:
            action = described(listing.description.upper(), _DIVIDEND_KINDS) or action
        if action is Action.RETURN_OF_CAPITAL and not symbol:
            action = listing.action
        return listing._replace(action=action, symbol=symbol, amount=figure(record, "amount"))
