"""What a symbol's packet says of its latest earnings release."""

from datetime import date, timedelta
from typing import NamedTuple

from tool.core.text import shortened
from tool.facts.model import Fact, Facts

_FRESH = timedelta(28)
# The most characters of each that a packet quotes.
_QUOTED = {"release_opening": 210, "release_outlook": 220}


class ReleaseNote(NamedTuple):
    # The day of the results that superseded the reported figures.
    superseded: date | None
    quotes: list[Fact]
    # An older outlook, which is only pointed to.
    standing: Fact | None


def release_note(symbol: str, facts: Facts, day: date) -> ReleaseNote:
    """`facts` are the symbol's own."""
    superseded = next((each.superseded for each in facts.values() if each.superseded), None)
    quotes = [
        fact._replace(text=shortened(fact.text, most))
        for name, most in _QUOTED.items()
        if (fact := facts.get(f"{symbol}/{name}")) and fact.text and fact.as_of
        if superseded or day - fact.as_of <= _FRESH
    ]
    outlook = facts.get(f"{symbol}/release_outlook")
    return ReleaseNote(superseded, quotes, outlook if outlook and outlook.text and not quotes else None)
