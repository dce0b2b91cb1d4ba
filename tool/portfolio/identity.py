"""Which company a ticker is on a day, from the accounts' `rename` rows.

A ticker names a company only together with a day. After `OLD` is renamed `NEW` on 2 March, the `OLD` of a thesis
written in January is today's `NEW`, and an `OLD` bought in April is another company.
"""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import NamedTuple

from tool.book.models.account import Account, Exchange
from tool.book.reader import Book

# Brokers date one rename days apart, and people use a new ticker from when it is announced.
_SAME_RENAME = timedelta(30)


class Rename(NamedTuple):
    """`day` is the first under the new ticker."""

    day: date
    old: str
    new: str


class Tenure(NamedTuple):
    """A company had `ticker` from `first` until the day before `end`."""

    ticker: str
    first: date
    end: date


class Identity:
    """Renames after `day`, which the methods call today, have not happened yet."""

    def __init__(self, accounts: Mapping[str, Account], day: date) -> None:
        self.day = day
        self._accounts = accounts
        # Oldest first, and each once, however many accounts list it.
        self.renames = _renames(accounts, day)

    @classmethod
    def of(cls, book: Book, day: date) -> "Identity":
        """From the accounts that can be read. Where there is a `Prices`, use its `identity`."""
        documents = book.account_documents.items()
        return cls({name: document.value for name, document in documents if document.value}, day)

    def today(self, ticker: str, named_on: date) -> str | None:
        """Today's ticker of the company that had `ticker` on `named_on`. None if another has since taken it."""
        if self.day < named_on:
            tenures = self.tenures(ticker, named_on)
            return next((each.ticker for each in tenures if each.first <= self.day), None)
        for rename in self.renames:
            if named_on < rename.day:
                if rename.old == ticker:
                    ticker = rename.new
                elif rename.new == ticker and rename.day - named_on > _SAME_RENAME:
                    return None
        return ticker

    def meant_by(self, ticker: str) -> str:
        """Today's ticker for a name with no date, such as a profile's or a target's.

        A ticker that was given up still means the company that left it, until the accounts use it for another.
        """
        left = self.given_up(ticker)
        if left is None or self.is_taken_again(ticker):
            return ticker
        for rename in self.renames[self.renames.index(left) :]:
            if rename.old == ticker:
                ticker = rename.new
        return ticker

    def former(self, ticker: str) -> list[str]:
        """The other tickers that today's `ticker` has had, latest first. Some may now be another company's."""
        return list(dict.fromkeys(each.ticker for each in self.tenures(ticker) if each.ticker != ticker))

    def tenures(self, ticker: str, named_on: date | None = None) -> list[Tenure]:
        """Each ticker of the company up to `named_on`, by default today, latest first."""
        found: list[Tenure] = []
        end = date.max
        for rename in reversed(self.renames):
            if rename.day > (named_on or self.day):
                continue
            if rename.old == ticker:
                return [*found, Tenure(ticker, rename.day, end)]
            if rename.new == ticker:
                found.append(Tenure(ticker, rename.day, end))
                ticker, end = rename.old, rename.day
        return [*found, Tenure(ticker, date.min, end)]

    def given_up(self, ticker: str) -> Rename | None:
        """The last rename away from a ticker, unless a later one led back to it."""
        last = next((each for each in reversed(self.renames) if ticker in (each.old, each.new)), None)
        return last if last and last.old == ticker else None

    def is_taken_again(self, ticker: str) -> bool:
        """Whether an account has acquired shares under a ticker since it was given up."""
        left = self.given_up(ticker)
        if left is None:
            return False
        for account in self._accounts.values():
            rows = [row for row in account.transactions if left.day <= row.date <= self.day]
            since = min((row.date for row in rows if _repeats(row, left)), default=left.day)
            if any(row.date >= since and _acquired(row) == ticker for row in rows):
                return True
        return False


def _acquired(row: object) -> str | None:
    if type(row) is Exchange:
        return row.to
    is_arrival = getattr(row, "type", "") in ("buy", "vest", "transfer_in", "opening")
    return getattr(row, "symbol", None) if is_arrival else None


def _repeats(row: object, rename: Rename) -> bool:
    return type(row) is Exchange and (row.type, row.symbol, row.to) == ("rename", rename.old, rename.new)


def _renames(accounts: Mapping[str, Account], through: date) -> list[Rename]:
    rows = [
        (Rename(row.date, row.symbol, row.to), name)
        for name, account in accounts.items()
        for row in account.transactions
        if type(row) is Exchange and row.type == "rename" and row.symbol and row.date <= through
    ]
    found: list[tuple[Rename, set[str]]] = []
    for rename, name in sorted(rows, key=lambda row: row[0].day):
        for earlier, listers in found:
            is_alike = (earlier.old, earlier.new) == (rename.old, rename.new)
            if is_alike and name not in listers and rename.day - earlier.day <= _SAME_RENAME:
                listers.add(name)
                break
        else:
            found.append((rename, {name}))
    return [rename for rename, _ in found]
