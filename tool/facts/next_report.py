"""When a company reports next, read from a run's facts or from its profile."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.security import Profile
from tool.facts.declared import declared
from tool.facts.model import ESTIMATED, Fact
from tool.facts.store import FactLines


class NextReport(NamedTuple):
    day: date
    estimated: bool = False
    hour: str = ""

    def facts(self, symbol: str, today: date, batch: str | None = None) -> tuple[Fact, Fact]:
        """Its date, and the days until then."""
        mark, doubt = (", estimated", ESTIMATED) if self.estimated else ("", None)
        when = ", ".join(filter(None, (str(self.day), self.hour)))
        days = Decimal((self.day - today).days)
        dated = declared(f"{symbol}/next_earnings", mark).worded(when, None, known=today, batch=batch)
        until = declared(f"{symbol}/days_to_earnings", mark).measured(days, today, batch=batch, doubt=doubt)
        return dated._replace(doubt=doubt), until


def no_next_report(symbol: str, reason: str) -> Fact:
    return declared(f"{symbol}/days_to_earnings").absent(reason)


def as_gathered(fact: Fact | None) -> NextReport | None:
    """What a `next_earnings` fact says."""
    if fact is None or fact.text is None:
        return None
    day, _, hour = fact.text.partition(", ")
    return NextReport(date.fromisoformat(day), fact.estimated, hour)


def coming_report(
    symbol: str, profile: Profile | None, runs: Iterable[FactLines], today: date
) -> NextReport | None:
    """As typed in the profile, or else as found by the first of the runs that had it."""
    if profile and profile.next_earnings and profile.next_earnings >= today:
        return NextReport(profile.next_earnings)
    found = next(filter(None, (as_gathered(run.get(f"{symbol}/next_earnings")) for run in runs)), None)
    return found if found and found.day >= today else None
