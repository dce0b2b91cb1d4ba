"""Laying a subject's facts out on a page, so that each is shown once and none is left out."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from tool.book.models.run import Notice
from tool.core.doubts import Doubt
from tool.core.names import some_of
from tool.facts import catalog
from tool.facts.catalog.entry import Place
from tool.facts.model import Fact
from tool.facts.segments import Shown, largest_segments
from tool.report.sealed import tells


class Topics:
    def __init__(self, facts: list[Fact]) -> None:
        self._facts = facts
        self.lacking = [fact for fact in facts if fact.missing and not catalog.entry(fact.id).is_optional]

    def __add__(self, other: "Topics") -> "Topics":
        return Topics(self._facts + other._facts)

    def at(self, *places: str) -> list[Fact]:
        """Those that the catalogue gives one of these places, which are named as in `Place`."""
        numbers = {number for place in places for number in self._numbers_at.get(Place[place], ())}
        return [self._facts[number] for number in sorted(numbers)]

    @cached_property
    def _numbers_at(self) -> dict[Place, list[int]]:
        found: dict[Place, list[int]] = {}
        for number, fact in enumerate(self._facts):
            entry = catalog.entry(fact.id)
            if not fact.missing and (fact.value or not entry.hidden_at_zero):
                for place in entry.places:
                    found.setdefault(place, []).append(number)
        return found

    def named(self, place: str, names: Iterable[str]) -> list[Fact]:
        return [fact for fact in self.at(place) if fact.id.partition("/")[2] in names]

    def unmarked(self) -> "Topics":
        """For a page that says once which figures are superseded."""
        return Topics([fact._replace(superseded=None) if fact.superseded else fact for fact in self._facts])

    def segments(self) -> list[Shown]:
        return largest_segments(self._facts)

    def title(self, place: str) -> str:
        return Place[place].value

    def doubts(self, notices: Sequence[Notice]) -> list[Doubt]:
        """Each doubt of a figure that a packet shows, once, unless a notice on the page gives its cause."""
        shown = (fact for fact in self._facts if not fact.estimated and catalog.entry(fact.id).places)
        return [
            doubt
            for doubt in dict.fromkeys(fact.doubt for fact in shown if fact.doubt)
            if not all(
                any(tells(notice, each.cause) for notice in notices) for each in doubt.singles or [doubt]
            )
        ]

    def missing(self, most: int = 6, above: Iterable[Doubt] = ()) -> dict[str, str]:
        """By reason, the names. A doubt that the page gives `above` is not repeated."""
        names: dict[str, list[str]] = {}
        told = [str(doubt) for doubt in above]
        for fact in self.lacking:
            reason = fact.missing or ""
            for words in told:
                reason = "of the doubt above" if reason == words else reason.replace(words, "see above")
            names.setdefault(reason, []).append(fact.id.partition("/")[2])
        return {reason: some_of(listed, most) for reason, listed in names.items()}
