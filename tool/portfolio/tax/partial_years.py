"""Taxable accounts whose rows cover only part of a year, so that its totals may lack sales and dividends."""

from collections.abc import Iterator
from datetime import date

from tool.book.models.account import Account, Count
from tool.core.calendar import trading_day_after, trading_day_through
from tool.core.doubts import Doubt
from tool.ledger.completeness import completeness_in
from tool.ledger.household import Household


def late_starts(household: Household, year: int, *, of_income: bool = False) -> Iterator[Doubt]:
    for name, ledger in household.ledgers.items():
        if ledger.is_taxable and (start := _late_start(ledger.account, year, of_income)):
            yield Doubt(
                f"{name} starts from its holdings of {start}, and has no history of {year} before that",
                f"import that history, or if nothing happened, date its `opening` rows {year - 1}-12-31",
            )


def early_ends(household: Household, year: int) -> Iterator[str]:
    """Warnings, for a year that is over. They are no doubts, since most exports are known only to their last row."""
    last_day = trading_day_through(date(year, 12, 31))
    for name, ledger in household.ledgers.items() if year < household.through.year else ():
        through = completeness_in(household, name).through
        if ledger.is_taxable and through and through < last_day:
            yield (
                f"{name} is known only through {through}. Import the rest of {year}, "
                f"or if nothing is missing, run `tool account confirm {name}`."
            )


def _late_start(account: Account, year: int, of_income: bool) -> date | None:
    """The day of its first rows, if they give shares that it may have held earlier in that year."""
    # A report of realized gains has the sales, but no dividends.
    rows = [row for row in account.transactions if not (of_income and row.type == "realized")]
    first = min((row.date for row in rows), default=date.min)
    if first <= trading_day_after(date(year - 1, 12, 31)):
        return None
    held = (row for row in rows if type(row) is Count and row.type == "opening" and row.date == first)
    return first if any(row.shares and (row.acquired or date.min).year <= year for row in held) else None
