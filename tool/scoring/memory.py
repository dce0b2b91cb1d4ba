"""What a review is told of the ones before it: their scores, what prices did next, and what the scorer noted."""

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from tool.book import runs
from tool.book.models.decision import Decision, Decisions
from tool.book.models.run import Change, Watched
from tool.book.reader import Book
from tool.facts.declared import declared
from tool.facts.model import Fact, Facts
from tool.portfolio.companies import companies
from tool.portfolio.prices import Prices
from tool.scoring.changes import changed_facts, move_since, other_value_then
from tool.scoring.fresh_news import fresh_news
from tool.theses.observations import Observation, read_observations

RUNS_RECALLED = 6
_SCORES_SHOWN = 4
_NOTES_SHOWN = 6
_CHANGES_SHOWN = 4
# A composite that moved by less has not moved by one point of the lightest default dimension.
_STEADY = Decimal("0.015")
_WATCHED_FOR_CHANGE = (
    "close",
    "pe",
    "revenue_yoy",
    "eps_surprise",
    "operating_margin",
    "insider_buys",
    "insider_sales",
)


class Scored(NamedTuple):
    run: runs.Run
    decision: Decision


def recorded_in(reviews: Iterable[runs.Run]) -> Iterator[Scored]:
    """A run that cannot be read is passed over. It has lost its seal, which `validate` reports."""
    for run in reviews:
        if recorded := run.book.document(run.path(runs.DECISIONS), Decisions).value:
            yield from (Scored(run, decision) for decision in recorded.decisions)


class Memory:
    def __init__(self, book: Book, day: date, prices: Prices) -> None:
        self._book, self._day, self._prices = book, day, prices
        self._companies = companies(book, day)
        self.runs = list(islice((run for run in runs.final_reviews(book) if run.date <= day), RUNS_RECALLED))

    @cached_property
    def _decisions(self) -> dict[str, list[Scored]]:
        """By symbol, newest first."""
        found: dict[str, list[Scored]] = {}
        for each in recorded_in(self.runs):
            symbol = self._companies.named(each.decision.symbol, each.run.date)
            if symbol and each.decision.scores:
                found.setdefault(symbol, []).append(each)
        return found

    def scores(self, symbol: str) -> list[Scored]:
        """The fresh ones, newest first."""
        return [each for each in self._whole(symbol) if not each.decision.carried_from][:_SCORES_SHOWN]

    def last_written(self, symbol: str) -> Scored | None:
        """The latest fresh scores, even if they were too few for an action."""
        return next(
            (each for each in self._decisions.get(symbol, ()) if not each.decision.carried_from), None
        )

    def _whole(self, symbol: str) -> list[Scored]:
        return [each for each in self._decisions.get(symbol, ()) if each.decision.composite is not None]

    def trend(self, symbol: str) -> str:
        composites = [each.decision.composite or Decimal(0) for each in self.scores(symbol)]
        if len(composites) < 2:
            return ""
        change = composites[0] - composites[-1]
        return "steady" if abs(change) < _STEADY else "rising" if change > 0 else "falling"

    def facts(self, symbol: str, known: Facts) -> Iterator[Fact]:
        """What the price has done against the benchmark since each score."""
        benchmark = self._book.policy.benchmark
        closes = [f"{each}/close" for each in (symbol, benchmark)]
        for run, _ in self.scores(symbol):
            then = [self._companies.fact_in(run.name, id) for id in closes]
            now = [known.get(id) for id in closes]
            own, other = (move_since(*pair, self._prices) for pair in zip(then, now, strict=True))
            if own is not None and other is not None and _same_day(then) and (day := _same_day(now)):
                fact = declared(after_id(symbol, run), benchmark=benchmark, day=run.date)
                yield fact.measured(own - other, day, inputs=closes)

    def recalled(self, symbol: str, watched: Watched, own: list[Fact]) -> Watched:
        """With the review that last scored it, and what calls for fresh scores."""
        if not (scored := self._whole(symbol)):
            return watched
        run, decision = scored[0]
        if decision.symbol != symbol:
            # Scores are carried with their citations, which name the old ticker.
            return watched
        origin = runs.Run(self._book, decision.carried_from) if decision.carried_from else run
        book, age = self._book, (self._day - origin.date).days
        changes = list(changed_facts(symbol, origin, own, self._prices, book.policy))
        changes += fresh_news(symbol, watched.name, origin, own, self._companies)
        if age > book.rubric.carry_days:
            changes.append(Change(kind="age", text=f"its scores are {age} days old"))
        if set(decision.theses) != set(watched.theses):
            changes.append(Change(kind="standard", text="its theses have changed"))
        if origin.rubric.dimensions != book.rubric.dimensions:
            changes.append(Change(kind="standard", text="the rubric has changed"))
        return watched.model_copy(update={"scored_in": origin.name, "changes": changes})

    def earlier_values(self, symbol: str, watched: Watched, facts: Facts) -> list[Fact]:
        """Of the facts that differ from when it was last scored, as they were then."""
        if not watched.scored_in:
            return []
        run = watched.scored_in
        ids = (f"{symbol}/{name}" for name in _WATCHED_FOR_CHANGE)
        return [
            before._replace(id=f"{id}@{citable_name(run)}")
            for id in ids
            if id in facts and (before := other_value_then(self._prices, run, facts[id]))
        ][:_CHANGES_SHOWN]

    @cached_property
    def observations(self) -> list[Observation]:
        return [each.dated(citable_name(run.name)) for run in self.runs for each in read_observations(run)]

    def notes(self, subject: str) -> list[Observation]:
        """The reflections and catalyst states of the last review that wrote any on the thesis or symbol."""
        own = [
            each
            for each in self.observations
            if each.thesis == subject and each.prefix in ("REFLECTION", "CATALYST_STATE")
        ]
        return [each for each in own if each.run == own[0].run][:_NOTES_SHOWN]


def after_id(symbol: str, run: runs.Run) -> str:
    return f"{symbol}/after_{run.name.replace('-weekly', '').replace('-', '', 2).replace('-', '_')}"


def citable_name(run: str) -> str:
    return run.removesuffix("-weekly")


def _same_day(closes: list[Fact | None]) -> date | None:
    days = {each and each.as_of for each in closes}
    return days.pop() or None if len(days) == 1 else None
