"""A thesis with its hypotheses, as its packet and `thesis status` show it."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

from tool.book.models.thesis import Hypothesis
from tool.book.reader import Book
from tool.core.records import as_data
from tool.facts.citations import dated
from tool.portfolio.watchlist import hypotheses_as_of
from tool.scoring.memory import citable_name
from tool.theses.observations import Observation
from tool.theses.status import Reading, ThesisStatus

# How long an ended hypothesis stays in view.
RECENT = timedelta(weeks=4)


class Evidence(NamedTuple):
    run: str
    bearing: str
    text: str


class HypothesisState(NamedTuple):
    """An active one has a `reading`. An ended one may count as confirmed or invalidated."""

    thesis: str
    name: str
    terms: Hypothesis
    evidence: list[Evidence]
    reading: Reading | None
    counts_as: str | None

    @property
    def id(self) -> str:
        return f"{self.thesis}/{self.name}"

    def as_written(self) -> "HypothesisState":
        """With each citation in its prose naming the review that it was written in."""
        resolution = _as_written(self.terms.resolution, self.terms.resolved_in)
        return self._replace(
            terms=self.terms.model_copy(update={"resolution": resolution}),
            evidence=[each._replace(text=_as_written(each.text, each.run)) for each in self.evidence],
        )

    def flat(self) -> dict[str, object]:
        """As the JSON of `thesis status` and the packet have it."""
        written = self.as_written()
        state = self.reading._asdict() if self.reading else {"counts_as": self.counts_as}
        named = {"id": self.id, "name": self.name, "bear": self.terms.is_bear}
        return {**named, **dict(written.terms), "evidence": as_data(written.evidence), **state}


def _as_written(text: str, run: str) -> str:
    return dated(text, citable_name(run)) if run else text


class ToEnd(NamedTuple):
    id: str
    thesis: str
    claim: str
    due: date | None
    result: str | None
    detail: str


def hypothesis_states(
    book: Book, status: ThesisStatus, slug: str, observations: Iterable[Observation] = ()
) -> list[HypothesisState]:
    """The active ones by their dates, then the ended ones, newest first."""
    evidence: dict[str, list[Evidence]] = {}
    for each in observations:
        if each.evidence:
            id, bearing = each.evidence
            evidence.setdefault(id, []).append(
                Evidence(each.run, bearing, each.text.partition("|")[2].strip())
            )
    active, ended = [], []
    for name, terms in hypotheses_as_of(book, slug, status.day).items():
        noted = evidence.get(f"{slug}/{name}", [])
        if terms.status == "active":
            active.append(HypothesisState(slug, name, terms, noted, status.reading(terms), None))
        else:
            ended.append(HypothesisState(slug, name, terms, noted, None, status.ended_as(terms)))
    active.sort(key=lambda each: each.terms.due or date.max)
    return active + sorted(ended, key=lambda each: each.terms.resolved or date.max, reverse=True)


def in_view(states: list[HypothesisState], day: date) -> list[HypothesisState]:
    return [each for each in states if each.reading or (each.terms.resolved or day) >= day - RECENT]


def to_end(book: Book, status: ThesisStatus, slugs: Iterable[str]) -> list[ToEnd]:
    """The active hypotheses whose test is decided, or that are due with no test to wait for."""
    return [
        ToEnd(f"{slug}/{name}", slug, each.claim, each.due, reading.result, reading.detail)
        for slug in slugs
        for name, each in hypotheses_as_of(book, slug, status.day).items()
        if each.status == "active" and (reading := status.reading(each)).needs_ending
    ]
