"""Through which day an account is known.

An account is up to date when no transaction is missing through the previous trading day. Its `complete_through` says
so, and a closed account always is. Either is believed only if it can be true: today's date decides that, not the day
that a backdated command asks about.
"""

from datetime import date
from typing import NamedTuple

from tool.book.models.account import Account
from tool.core import clock
from tool.core.brokers import BROKERS, Broker
from tool.core.calendar import trading_day_before
from tool.core.doubts import Doubt
from tool.ledger.household import Household


class Completeness(NamedTuple):
    """What is known of the account `name`, for a question about `day`."""

    name: str
    account: Account
    day: date
    # No transaction is missing up to this day. None if nothing that can be believed says so.
    through: date | None
    # Why the file's own word is not believed.
    mistake: Doubt | None = None

    def covers(self, day: date) -> bool:
        return self.through is not None and day <= self.through

    @property
    def doubt(self) -> Doubt | None:
        """Why a recent transaction may be missing."""
        if self.through and self.covers(trading_day_before(self.day)):
            return None
        return self.mistake or Doubt(f"{self.name} is not up to date", f"import {self.export}")

    @property
    def export(self) -> str:
        """What to fetch from the broker to bring it up to date."""
        since = f", from {self.through} or earlier" if self.through else ""
        return BROKERS.get(self.account.broker, Broker("")).export + since

    @property
    def last_known(self) -> date | None:
        """Where nothing vouches for the account, the day of its latest transaction."""
        days = (row.date for row in self.account.transactions if row.date <= self.day)
        return self.through or max(days, default=None)

    def is_older_than(self, days: int) -> bool:
        return (self.day - (self.last_known or self.day)).days > days


def completeness(name: str, account: Account, day: date) -> Completeness:
    through, closed = account.complete_through, account.closed
    if mistake := future_date(name, account):
        return Completeness(name, account, day, None, mistake)
    if closed and closed <= clock.today():
        if any(row.date > closed for row in account.transactions):
            cause = f"{name} has transactions after it was closed on {closed}"
            return Completeness(name, account, day, through, Doubt(cause, "correct `closed`, or delete it"))
        through = max(closed, day, through or closed)
    return Completeness(name, account, day, through)


def future_date(name: str, account: Account) -> Doubt | None:
    today = clock.today()
    if account.complete_through is None or account.complete_through <= today:
        return None
    return Doubt(
        f"{name} has complete_through {account.complete_through}, which is after today, {today}, in New York",
        f"correct it, or run `tool account confirm {name}`",
    )


def completeness_in(household: Household, name: str) -> Completeness:
    return completeness(name, household.ledgers[name].account, household.through)


def stale_accounts(household: Household) -> list[Completeness]:
    """The accounts that may hold a transaction that the book does not know of. Each has a `doubt`."""
    return [known for name in household.ledgers if (known := completeness_in(household, name)).doubt]
