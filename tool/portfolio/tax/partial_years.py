"""Taxable accounts whose rows cover only part of a year, so that its totals may lack sales and dividends."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from tool.book.models.account import Account, Count
from tool.core.calendar import trading_day_after, trading_day_through
from tool.core.doubts import Doubt
from tool.ledger.completeness import Completeness, completeness_in
from tool.ledger.household import Household


class _Start(NamedTuple):
    """An account's first rows are its holdings of `day`, the oldest of which it has had since the year `held_in`."""

    day: date
    held_in: int


class PartialYears:
    def __init__(self, household: Household, *, of_income: bool = False) -> None:
        self._this_year = household.through.year
        self._known = [
            completeness_in(household, name) for name, each in household.ledgers.items() if each.is_taxable
        ]
        self._starts = {
            each.name: start for each in self._known if (start := _start(each.account, of_income))
        }

    def doubts(self, year: int) -> Iterator[Doubt]:
        for name, start in self._starts.items():
            if start.held_in <= year and start.day > trading_day_after(date(year - 1, 12, 31)):
                yield Doubt(
                    f"{name} starts from its holdings of {start.day}, and has no history of {year} before that",
                    f"import that history, or if nothing happened, date its `opening` rows {year - 1}-12-31",
                )
        for known in filter(_is_own_word, self._early_ends(year)):
            yield Doubt(
                f"{known.name} is known only through {known.through}",
                f"add the rest of {year}, or if nothing is missing, run `tool account confirm {known.name}`",
            )

    def warnings(self, year: int) -> Iterator[str]:
        """An import's early end is no doubt, since most exports are known only to their last row."""
        for known in self._early_ends(year):
            if not _is_own_word(known):
                yield (
                    f"{known.name} is known only through {known.through}. Import the rest of {year}, "
                    f"or if nothing is missing, run `tool account confirm {known.name}`."
                )

    def _early_ends(self, year: int) -> list[Completeness]:
        """Of a year that is over."""
        last_day = trading_day_through(date(year, 12, 31))
        return [
            each
            for each in self._known
            if year < self._this_year and each.through and each.through < last_day
        ]


def _is_own_word(known: Completeness) -> bool:
    """Whether the investor wrote its `complete_through`: no row is a broker's, and it is not the last row's day."""
    rows = known.account.transactions
    return not any(row.id for row in rows) and known.through != max((row.date for row in rows), default=None)


def _start(account: Account, of_income: bool) -> _Start | None:
    # A report of realized gains has the sales, but no dividends.
    rows = [row for row in account.transactions if not (of_income and row.type == "realized")]
    first = min((row.date for row in rows), default=date.min)
    held = (row for row in rows if type(row) is Count and row.type == "opening" and row.date == first)
    years = [(row.acquired or date.min).year for row in held if row.shares]
    return _Start(first, min(years)) if years else None
