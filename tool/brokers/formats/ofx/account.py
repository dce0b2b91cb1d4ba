"""One account's OFX records as a statement."""

from datetime import datetime, time

from tool.brokers.formats.ofx.cash import bank_transaction, income_key, payment_activities
from tool.brokers.formats.ofx.positions import snapshot_of
from tool.brokers.formats.ofx.records import (
    TRADES,
    currency_of,
    day_of,
    flattened,
    memo_of,
    moment,
    stated_day,
)
from tool.brokers.formats.ofx.securities import IS_CASH, Securities
from tool.brokers.formats.ofx.shares import settle_legs, split_activities, transfer_activity
from tool.brokers.formats.ofx.trades import reinvestment, trade_activities
from tool.brokers.markup import Element, without_account_numbers
from tool.brokers.statement import Action, Activity, Statement, last_whole_day
from tool.ledger.lots import ZERO


class OfxAccount:
    def __init__(self, account: Element, listed: dict[str, Element]) -> None:
        self.account = account
        identity = account.child("INVACCTFROM") or account
        self.statement = Statement("", "OFX investment statement", number=identity.text("ACCTID"))
        self.records = [flattened(record) for each in account.find("INVTRANLIST") for record in each.children]
        self.paid_in_cash = {income_key(record) for record in self.records if record.tag == "INCOME"}
        self.securities = Securities(listed, self.records, identity.text("BROKERID"))

    def read(self, sign_on: Element) -> Statement:
        with self.statement.keeping_refusal():
            self._read(sign_on)
        return self.statement

    def _read(self, sign_on: Element) -> None:
        statement, period = self.statement, self.account.child("INVTRANLIST")
        has_sources = any(record.text("INV401KSOURCE") for record in self.records)
        if has_sources or self.account.child("INV401K") or self.account.child("INV401KBAL"):
            statement.kind = "401k"
        statement.first_day, statement.last_day = stated_day(period, "DTSTART"), stated_day(period, "DTEND")
        if statement.last_day and sign_on.text("DTSERVER"):
            day, downloaded = moment(sign_on, "DTSERVER")
            covered = last_whole_day(downloaded or datetime.combine(day, time()))
            statement.last_day = min(statement.last_day, covered)
        days = [day_of(record) for record in self.records]
        is_newest_first = days == sorted(days, reverse=True) and days[:1] != days[-1:]
        for record in sorted(reversed(self.records) if is_newest_first else self.records, key=day_of):
            if record.tag in ("JRNLFUND", "JRNLSEC"):
                statement.skip(record.source, "a move between the cash and margin sides of the account")
            elif activities := self._activities(record):
                statement.activities += activities
            else:
                statement.skip(record.source, IS_CASH)
        settle_legs(statement.activities)
        statement.shows_no_cash = not (
            any(each.number("AVAILCASH") for each in self.account.find("INVBAL"))
            or any(
                record.tag == "INVBANKTRAN" or self.securities.of(record).is_sweep for record in self.records
            )
        )
        if positions := self.account.child("INVPOSLIST"):
            statement.snapshot = snapshot_of(self.account, positions, self.securities, statement)
        elif balances := self.account.child("INVBAL"):
            statement.skip(balances.source, "a balance without positions may leave out the sweep fund")
        for orders in self.account.find("INVOOLIST"):
            statement.skipped += [(flattened(order).source, "an open order") for order in orders.children]

    def _activities(self, record: Element) -> list[Activity]:
        """Empty for a move between cash and the sweep fund."""
        security = self.securities.of(record)
        # What is known so far. As it stands, it is a record that is not analysed and moves no cash.
        listing = Activity(
            record.source,
            day_of(record),
            security.not_analysed_as or Action.OTHER_ASSET,
            amount=ZERO,
            description=security.name or without_account_numbers(memo_of(record)),
            cusip=security.cusip,
            word=record.text("INCOMETYPE", "TRNTYPE") or record.tag,
            security="" if security.symbol else security.name,
            matures=security.matures,
        )
        if (currency := currency_of(record, self.account)) != "USD":
            return [listing._replace(description=f"{listing.description} (in {currency})")]
        if record.tag in TRADES:
            return trade_activities(record, security, listing)
        if record.text("REVERSALFITID"):
            raise record.unknown("the reversal of anything but a trade")
        if record.tag == "CLOSUREOPT":
            word, units = record.text("OPTACTION"), record.number("UNITS")
            return [listing._replace(word=word, security=security.contract, shares=units)]
        if record.tag == "TRANSFER":
            return [transfer_activity(record, security, listing)]
        if record.tag == "SPLIT":
            return split_activities(record, security, listing)
        if record.tag == "INVBANKTRAN":
            return bank_transaction(record, listing)
        if record.tag == "REINVEST":
            return reinvestment(record, security, listing, self.paid_in_cash)
        return payment_activities(record, security, listing)
