"""Where each hypothesis and thesis stands on a day, from the book's files."""

from collections.abc import Mapping
from datetime import date, datetime
from functools import cached_property
from typing import Literal, NamedTuple

from tool.book import layout
from tool.book.git.log import first_added
from tool.book.models.decision import Resolution, Standing
from tool.book.models.policy import HealthRules
from tool.book.models.run import Span
from tool.book.models.thesis import Hypothesis, Thesis
from tool.book.prices import PriceHistory
from tool.book.reader import Book
from tool.core import clock
from tool.facts import catalog
from tool.facts.conditions import usable_condition, why_unusable
from tool.facts.model import Fact
from tool.portfolio.prices import Prices
from tool.portfolio.watchlist import hypotheses_as_of
from tool.theses.evaluate import WAIT_FOR_REPORT, Evaluator
from tool.theses.health import standing
from tool.theses.horizons import parse_horizon


class Reading(NamedTuple):
    """What an active hypothesis's test says. `result` is None if it has no test."""

    result: Literal["met", "failed", "unknown"] | None
    is_due: bool
    detail: str
    # Whether the scorer should end it now.
    needs_ending: bool


class ThesisStatus:
    def __init__(
        self,
        book: Book,
        day: date,
        prices: Prices | None = None,
        unwritten: Mapping[str, Mapping[str, Fact]] = {},
    ) -> None:
        self._book, self.day = book, day
        # A price file with a fault leaves its tests unknown, and stops no other.
        prices = prices or Prices(
            book, day, read=lambda each: book.price_document(each).value or PriceHistory([])
        )
        self._evaluator = Evaluator(book, day, prices, unwritten)

    def reading(self, hypothesis: Hypothesis) -> Reading:
        due, test = hypothesis.due, usable_condition(hypothesis.test)
        is_due = bool(due and due <= self.day)
        if test is None and hypothesis.test.strip():
            detail = f"no gather can decide its test, so make it void or revise it: {why_unusable(hypothesis.test)}"
            return Reading(None, is_due, detail, is_due)
        if test is None:
            return Reading(None, is_due, "it has no test, so judge it yourself" if is_due else "", is_due)
        if reason := self.why_no_forecast(hypothesis):
            return Reading("unknown", is_due, reason, is_due)
        if evaluation := self._evaluator.of(hypothesis, test):
            caveat = "" if evaluation.is_settled else ", but a report nearer its date may still come"
            if test.fact.endswith("/close") and evaluation.priced_on:
                symbol = self._evaluator.symbol(test.fact, hypothesis.created)
                caveat += f"; cite it as {symbol}/close@{evaluation.priced_on}"
            return Reading(
                "met" if evaluation.holds else "failed",
                is_due,
                evaluation.evidence + caveat,
                evaluation.is_settled,
            )
        if doubt := self._evaluator.doubt(hypothesis, test):
            return Reading("unknown", is_due, str(doubt), False)
        if any(map(catalog.is_reported, test.facts)) and (not due or self.day <= due + WAIT_FOR_REPORT):
            return Reading(
                "unknown", is_due, f"it waits for a period first reported after {hypothesis.created}", False
            )
        if is_due:
            doubt = self._evaluator.doubted_fact(hypothesis, test)
            why = doubt.cause if doubt else "the figures for its due date are lacking"
            return Reading("unknown", True, f"{why}, so judge it yourself", True)
        now = self._evaluator.so_far(hypothesis, test, self.day)
        if now is None:
            return Reading("unknown", False, "there is no figure for it yet", False)
        detail = f"so far {'true' if now.holds else 'false'}: {now.evidence}"
        return Reading("unknown", False, detail, False)

    def why_no_forecast(self, hypothesis: Hypothesis) -> str | None:
        test = usable_condition(hypothesis.test)
        released = self._evaluator.foreknown(hypothesis, test) if test else None
        if released is None:
            return None
        return (
            f"the results of {released} were out when this was written, so it is no forecast of that quarter; "
            "revise it to fall due after the next results, or make it void"
        )

    def may_be_met(self, hypothesis: Hypothesis) -> bool:
        """Whether its test is met, or a doubt keeps that from being ruled out."""
        test = usable_condition(hypothesis.test)
        if test is None:
            return False
        evaluation = self._evaluator.of(hypothesis, test)
        return evaluation.holds if evaluation else self._evaluator.doubt(hypothesis, test) is not None

    def ended_as(self, hypothesis: Hypothesis) -> Literal["confirmed", "invalidated"] | None:
        """One that is withdrawn late, while its test is failing, was wrong."""
        created, due, resolved = hypothesis.created, hypothesis.due, hypothesis.resolved
        if hypothesis.status == "active" or resolved is None or (created and resolved <= created):
            return None
        if self.why_no_forecast(hypothesis):
            return None
        if hypothesis.status == "confirmed" or hypothesis.status == "invalidated":
            return hypothesis.status
        is_late = created and due and (resolved - created).days * 4 >= (due - created).days * 3
        if not (is_late and (test := usable_condition(hypothesis.test))):
            return None
        then = Evaluator(self._book, resolved, self._evaluator.prices)
        evaluation = then.of(hypothesis, test) or then.so_far(hypothesis, test, resolved)
        return "invalidated" if evaluation and not evaluation.holds else None

    def resolutions(self, slug: str, run: str = "") -> list[Resolution]:
        """Through the day, and any later ones that were made in `run`."""
        found = []
        for name, each in hypotheses_as_of(self._book, slug, clock.today()).items():
            is_in_time = each.resolved and (each.resolved <= self.day or (run and each.resolved_in == run))
            if each.resolved and is_in_time and (ending := self.ended_as(each)):
                counts = "for" if (ending == "confirmed") != each.is_bear else "against"
                found.append(
                    Resolution.model_construct(hypothesis=name, resolved=each.resolved, counts=counts)
                )
        return found

    def created(self, slug: str, thesis: Thesis) -> date:
        if thesis.created:
            return thesis.created
        first = self._first_commits.get(f"{layout.THESES}/{slug}.yaml")
        return first.astimezone(clock.NEW_YORK).date() if first else clock.today()

    def span(self, slug: str, thesis: Thesis) -> Span | None:
        created = self.created(slug, thesis)
        horizon = parse_horizon(thesis.time_horizon, created)
        return Span(created=created, ends=horizon.far) if horizon else None

    def standing(self, slug: str, thesis: Thesis, rules: HealthRules) -> Standing:
        return standing(self.resolutions(slug), self.span(slug, thesis), self.day, rules)

    @cached_property
    def _first_commits(self) -> dict[str, datetime]:
        return first_added(self._book.root, layout.THESES)
