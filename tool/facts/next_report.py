"""When a company reports next, read from a run's facts or from its profile."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.security import Profile
from tool.facts.declared import declared
from tool.facts.model import ESTIMATED, Fact

AFTER_THE_CLOSE = "after the close"


class NextReport(NamedTuple):
    day: date
    estimated: bool = False
    hour: str = ""

    @property
    def is_after_the_close(self) -> bool:
        return self.hour == AFTER_THE_CLOSE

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


def as_typed(profile: Profile | None, today: date) -> NextReport | None:
    """The profile's date, which overrules any other until it has passed."""
    day = profile.next_earnings if profile else None
    return NextReport(day) if day and day >= today else None
