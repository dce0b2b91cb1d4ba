"""When a company reports next, read from a run's facts or from its profile."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.security import Profile
from tool.facts.model import DAYS, ESTIMATED, TEXT, Fact, absent
from tool.facts.store import FactLines

_UNTIL = "Until the next report"


class NextReport(NamedTuple):
    day: date
    estimated: bool = False
    hour: str = ""

    def facts(self, symbol: str, today: date, batch: str | None = None) -> tuple[Fact, Fact]:
        """Its date, and the days until then."""
        mark, doubt = (", estimated", ESTIMATED) if self.estimated else ("", None)
        shared = Fact("", "", known=today, batch=batch, doubt=doubt)
        when = ", ".join(filter(None, (str(self.day), self.hour)))
        days = Decimal((self.day - today).days)
        return (
            shared._replace(id=f"{symbol}/next_earnings", label=f"Next report{mark}", unit=TEXT, text=when),
            shared._replace(
                id=f"{symbol}/days_to_earnings", label=_UNTIL + mark, value=days, unit=DAYS, as_of=today
            ),
        )


def no_next_report(symbol: str, reason: str) -> Fact:
    return absent(f"{symbol}/days_to_earnings", _UNTIL, reason)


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
