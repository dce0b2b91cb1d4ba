"""Every hypothesis that was ever committed, on the terms of its first commit."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from fractions import Fraction
from typing import NamedTuple

from pydantic import ValidationError

from tool.book import layout, runs
from tool.book.models.thesis import Hypothesis
from tool.book.past import Past
from tool.book.reader import Book
from tool.calibration.forecast_scores import Forecast
from tool.calibration.timing import first_close_after, moment_of, week_of
from tool.core import calendar, clock
from tool.portfolio.prices import Prices
from tool.theses import revisions
from tool.theses.status import ThesisStatus

_ENDING = ("status", "resolved", "resolved_in")


class Committed(NamedTuple):
    """`fate` is active, overdue, confirmed, invalidated or withdrawn. `days` runs from its first commit."""

    thesis: str
    terms: Hypothesis
    fate: str
    days: int

    @property
    def is_resolved(self) -> bool:
        return self.fate in ("confirmed", "invalidated")

    @property
    def forecast(self) -> Forecast | None:
        probability, resolved = self.terms.probability, self.terms.resolved
        if probability is None or resolved is None or not self.is_resolved:
            return None
        cluster = self.thesis, week_of(resolved)
        return Forecast(Fraction(probability), self.fate == "confirmed", self.terms.is_bear, cluster)


def committed_hypotheses(book: Book, prices: Prices, day: date) -> tuple[list[Committed], Counter[str]]:
    """With how many were left out for each reason."""
    status, found, left_out = ThesisStatus(book, day, prices), [], Counter[str]()
    run_of = {each.commit: each.run for each in book.history.every if layout.is_run_name(each.run)}
    for history in revisions.hypotheses(Past(book, layout.THESES)):
        known = [each for each in history if moment_of(each.commit).date() <= day]
        versions = list(_readable(known))
        if not versions:
            continue
        (first, terms), latest, path = versions[0], versions[-1][1], known[-1].path
        # Only the forecast has to be committed in time. Its ending may be waiting for the next commit.
        if day >= clock.today() and book.files.read(path):
            latest = book.document(path, Hypothesis).value or latest
        committed, run = moment_of(first.commit), run_of.get(first.commit.id)
        ending = {key: getattr(latest, key) for key in _ENDING if (latest.resolved or day) <= day}
        hypothesis = terms.model_copy(update={"created": terms.created or committed.date(), **ending})
        if run and not book.policy.sample and runs.Run(book, run).says("simulated") == "true":
            left_out["simulated"] += 1
        elif (
            terms.status != "active"
            or _came_late(hypothesis, committed, book, prices)
            or status.why_no_forecast(hypothesis)
        ):
            left_out["late"] += 1
        elif hypothesis.status == "active" and known[-1].after is None:
            left_out["deleted"] += 1
        else:
            days = ((hypothesis.resolved or day) - committed.date()).days
            found.append(Committed(known[-1].slug, hypothesis, _fate(hypothesis, status), days))
    return found, left_out


def _readable(history: list[revisions.Revision]) -> Iterator[tuple[revisions.Revision, Hypothesis]]:
    for each in history:
        with suppress(ValidationError):
            yield each, Hypothesis.model_validate(each.after)


def _came_late(hypothesis: Hypothesis, committed: datetime, book: Book, prices: Prices) -> bool:
    due, resolved = hypothesis.due, hypothesis.resolved
    said = max(committed.date(), hypothesis.created or date.min)
    if (resolved and resolved <= said) or (due and due <= committed.date()):
        return True
    # One that is due on a Sunday was decided on the Friday.
    if due and "/close" in hypothesis.test and due < first_close_after(committed):
        return True
    then = ThesisStatus(book, calendar.last_close(committed), prices) if hypothesis.when == "any" else None
    return then is not None and then.may_be_met(hypothesis)


def _fate(hypothesis: Hypothesis, status: ThesisStatus) -> str:
    if hypothesis.status == "active":
        return "overdue" if hypothesis.due and hypothesis.due < status.day else "active"
    return status.ended_as(hypothesis) or "withdrawn"
