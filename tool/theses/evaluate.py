"""What a hypothesis's own test says of it: true, false, or unknown (None).

Prices, and what is computed from them, are read at `due` from the price files. A reported figure is that of a period
first reported after `created`, in a release or a report. Anything else comes from the first review on or after `due`.
"""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from tool.book import layout, runs
from tool.book.models.thesis import Hypothesis
from tool.book.reader import Book
from tool.core import calendar
from tool.core.doubts import Doubt
from tool.core.sectors import respelt_id
from tool.facts import catalog
from tool.facts.catalog.entry import is_earlier_quarter, of_latest_quarter
from tool.facts.conditions import Condition, Figure
from tool.facts.model import Fact, by_id, show
from tool.portfolio.companies import companies
from tool.portfolio.price_facts import benchmark_facts, price_facts
from tool.portfolio.prices import Prices

# How long after `due` a company may take to report the period.
WAIT_FOR_REPORT = timedelta(45)

Figures = dict[str, Figure]


class Evaluation(NamedTuple):
    holds: bool
    # The figures that decided it, in the shares of the day the hypothesis was made, and where they are from.
    figures: Figures
    priced_on: date | None
    run: str | None
    # False while a report nearer to `due` may still come.
    is_settled: bool = True

    @property
    def evidence(self) -> str:
        figures = (
            f"{id} was {show(value, unit) if unit else value}" for id, (value, unit) in self.figures.items()
        )
        places = [f"{word} {at}" for word, at in (("on", self.priced_on), ("in", self.run)) if at is not None]
        return f"{' and '.join(figures)} {' and '.join(places)}"


def doubt_of_move(prices: Prices, symbol: str, first: date, last: date) -> Doubt | None:
    """Why the close of `last` cannot be set against a price of `first`. A bad tick between them does not matter."""
    doubts = (
        each.doubt
        for each in reversed(prices.doubted(symbol, first, last))
        if each.kind != "tick" or each.touches(first, first) or each.touches(last, last)
    )
    return next(doubts, None)


def _decisive(fact: Fact, hypothesis: Hypothesis) -> Decimal | Doubt:
    """A superseded figure decides only a hypothesis that is about its own period."""
    released, due = fact.superseded, hypothesis.due
    if released is None or fact.doubt:
        return fact.decisive()
    is_reported = catalog.is_reported(fact.id)
    if due and due < released:
        is_early = is_reported and (fact.known or due) < due - WAIT_FOR_REPORT
        if not (is_early and released <= due + WAIT_FOR_REPORT and hypothesis.when == "due"):
            return fact.decisive()
    elif is_reported and hypothesis.when == "any":
        return fact.decisive()
    return Doubt(f"{fact.id} is {fact.note}")


def _was_released(fact: Fact, released: date | None, created: date) -> bool:
    """Whether a figure that was filed after `created` is of a period whose results were out by then."""
    return bool(released and fact.as_of and fact.known and fact.as_of < released and created < fact.known)


class Evaluator:
    """As known on `today`. `unwritten` holds, by its name, the facts of a run that is being gathered."""

    def __init__(
        self, book: Book, today: date, prices: Prices, unwritten: Mapping[str, Mapping[str, Fact]] = {}
    ) -> None:
        self._book, self._today, self.prices = book, today, prices
        self._companies, self._unwritten = companies(book, prices.day), unwritten

    def of(self, hypothesis: Hypothesis, test: Condition) -> Evaluation | None:
        priced = [id for id in test.facts if catalog.is_priced(id)]
        run = hypothesis.resolved_in or self._deciding_run(hypothesis, test)
        known = list(self._from_run(hypothesis, test, run, as_at_due=hypothesis.when == "due"))
        from_run, due = {id: figure for id, figure, _ in known}, hypothesis.due
        if not priced:
            holds = test.evaluate(from_run)
            # One run shows one day, so it cannot show that something never happened.
            if holds is None or (hypothesis.when == "any" and not holds):
                return None
            is_waiting = due and self._today <= due + WAIT_FOR_REPORT
            is_early = due and is_waiting and any(day < due - WAIT_FOR_REPORT for *_, day in known)
            return Evaluation(holds, from_run, None, run, hypothesis.when == "any" or not is_early)
        if due is None:
            return None
        is_pure = len(priced) == len(test.facts)
        first = hypothesis.created if hypothesis.when == "any" and is_pure else None
        # With no first day, or with a run's figure for one day only, "never" cannot be shown either.
        can_fail = hypothesis.when == "due" or first is not None
        last = None
        for day in self._days(first, due):
            figures = from_run | dict(self._priced(priced, day, hypothesis.created))
            holds = test.evaluate(figures)
            # Until it is due only a day that meets it matters, and the holidays are slow to load.
            if (holds or due <= self._today) and not calendar.is_trading_day(day):
                continue
            last = Evaluation(bool(holds), figures, day, None if is_pure else run)
            if holds:
                return last
            can_fail = can_fail and holds is not None
        return last if can_fail and due <= self._today else None

    def so_far(self, hypothesis: Hypothesis, test: Condition, day: date) -> Evaluation | None:
        """What it would say if `day` were the due date."""
        run = hypothesis.resolved_in or self._last_run_by(day)
        figures = {id: figure for id, figure, _ in self._from_run(hypothesis, test, run, as_at_due=False)}
        priced = [id for id in test.facts if catalog.is_priced(id)]
        symbols = filter(None, (self.symbol(id, hypothesis.created) for id in priced))
        closes = filter(None, (self.prices.close(symbol, day) for symbol in symbols))
        last = min((each.date for each in closes), default=day)
        if (day - last).days <= 7:
            figures |= self._priced(priced, last, hypothesis.created)
        holds = test.evaluate(figures)
        if holds is None:
            return None
        return Evaluation(holds, figures, last if priced else None, None if priced else run, is_settled=False)

    def doubt(self, hypothesis: Hypothesis, test: Condition) -> Doubt | None:
        """What keeps the test from being judged, if it is a doubt that the investor can settle."""
        created, last = hypothesis.created, min(hypothesis.due or self._today, self._today)
        for id in test.facts:
            symbol = self.symbol(id, created)
            if symbol is None:
                cause = f"{id.partition('/')[0]} is another company's ticker since this was written"
                return Doubt(cause, "void the hypothesis")
            if catalog.is_priced(id):
                any_day = (
                    self.prices.doubt(symbol, created or last, last) if hypothesis.when == "any" else None
                )
                if doubt := any_day or self._price_doubt(symbol, created, last):
                    return doubt
        return None

    def doubted_fact(self, hypothesis: Hypothesis, test: Condition) -> Doubt | None:
        """That of a figure in the deciding run, which is sealed with it."""
        run = hypothesis.resolved_in or self._deciding_run(hypothesis, test)
        facts = (self._fact(run, id, hypothesis.created) for id in test.facts if not catalog.is_priced(id))
        doubts = (_decisive(fact, hypothesis) for fact in facts if fact and fact.value is not None)
        return next((each for each in doubts if isinstance(each, Doubt)), None)

    def foreknown(self, hypothesis: Hypothesis, test: Condition) -> date | None:
        """The day of the release, if it was written between that and the report, and is due too soon for the next."""
        created, due = hypothesis.created, hypothesis.due
        if not (created and due) or due >= created + WAIT_FOR_REPORT:
            return None
        around = self._runs_around(created, self._first_run_from(due) or self._last_run_by(due))
        for id in filter(catalog.is_reported, test.facts):
            released = self._last_release(id, created, around)
            if released is None or due >= released + WAIT_FOR_REPORT:
                continue
            for fact in filter(None, (self._dated_by_its_place(run, id, created) for run in around)):
                if fact.superseded == released or _was_released(fact, released, created):
                    return released
        return None

    def _runs_around(self, created: date, later: str) -> tuple[str, ...]:
        return self._last_run_by(created), self._first_run_from(created), later

    def _last_release(self, id: str, created: date, among: tuple[str, ...]) -> date | None:
        """The company's last earnings release by `created`, as far as those runs saw it."""
        subject, days = id.partition("/")[0], []
        for run in among:
            if opening := self._fact(run, f"{subject}/release_opening", created):
                days.append(opening.as_of)
            if figure := self._dated_by_its_place(run, id, created):
                days.append(figure.superseded)
        return max((day for day in days if day and day <= created), default=None)

    def symbol(self, id: str, created: date | None) -> str | None:
        """Today's ticker of the company that the test meant."""
        return self._companies.named(id.partition("/")[0], created or self._today)

    def _price_doubt(self, symbol: str, created: date | None, day: date) -> Doubt | None:
        close = self.prices.close(symbol, day)
        return (close.flaw if close else None) or doubt_of_move(
            self.prices, symbol, min(created or day, day), day
        )

    def _days(self, first: date | None, due: date) -> list[date]:
        if first is None:
            return [calendar.trading_day_through(due)] if due <= self._today else []
        count = (min(due, self._today) - first).days + 1
        return [day for step in range(count) if (day := first + timedelta(step)).weekday() < 5]

    def _priced(self, ids: list[str], day: date, created: date | None) -> Iterator[tuple[str, Figure]]:
        for id in ids:
            symbol, name = self.symbol(id, created), id.partition("/")[2]
            if symbol is None or self._price_doubt(symbol, created, day):
                continue
            history = self.prices.history(symbol)
            close = history.close_on(day)
            value, unit = close, history.currency
            if close is not None and name != "close":
                fact = self._computed(symbol, name, day)
                value, unit = (fact.value, fact.unit or "") if fact and not fact.doubt else (None, "")
            if value is not None and (factor := self._split_factor(id, created, day)):
                yield id, Figure(value * factor, unit)

    def _computed(self, symbol: str, name: str, day: date) -> Fact | None:
        benchmark, metric = self._book.policy.benchmark, name.replace("excess_", "return_")
        facts = by_id(
            fact for each in (symbol, benchmark) for fact in price_facts(each, self.prices, day, only=metric)
        )
        return (facts | by_id(benchmark_facts(symbol, benchmark, facts))).get(f"{symbol}/{name}")

    @cached_property
    def _runs(self) -> list[str]:
        """The weekly ones through today, oldest first."""
        every = [*(runs.Run(self._book, name) for name in self._unwritten), *runs.all_runs(self._book)]
        names = {run.name for run in every if run.is_weekly and run.date <= self._today}
        return sorted(names, key=layout.run_order)

    def _last_run_by(self, day: date) -> str:
        return next((name for name in reversed(self._runs) if name[:10] <= str(day)), "")

    def _first_run_from(self, day: date) -> str:
        first = next((name for name in self._runs if name[:10] >= str(day)), None)
        return self._last_run_by(date.fromisoformat(first[:10])) if first else ""

    def _deciding_run(self, hypothesis: Hypothesis, test: Condition) -> str:
        due = hypothesis.due or self._today
        if hypothesis.when == "any":
            return self._first_run_from(due) or self._last_run_by(due)
        if not any(map(catalog.is_reported, test.facts)):
            return self._first_run_from(due)
        # A report of the wait's last days is in the first run after it, unless a later report has replaced it there.
        after = self._first_run_from(due + WAIT_FOR_REPORT)
        is_there = any(self._from_run(hypothesis, test, after, as_at_due=True))
        return after if is_there else self._last_run_by(due + WAIT_FOR_REPORT)

    def _from_run(
        self, hypothesis: Hypothesis, test: Condition, run: str, *, as_at_due: bool
    ) -> Iterator[tuple[str, Figure, date]]:
        """Each with the day that it became known."""
        created, due = hypothesis.created, hypothesis.due
        wait = WAIT_FOR_REPORT if hypothesis.when == "due" else timedelta(0)
        for id in (id for id in test.facts if not catalog.is_priced(id)):
            fact = self._dated_by_its_place(run, id, created)
            if fact is None or fact.known is None:
                continue
            if not isinstance(value := _decisive(fact, hypothesis), Decimal):
                continue
            if (created and not self._came_after(fact, created)) or (due and fact.known > due + wait):
                continue
            if created and fact.as_of and fact.as_of < created and catalog.is_reported(id):
                released = self._last_release(id, created, self._runs_around(created, run))
                if _was_released(fact, released, created):
                    continue
            day = date.fromisoformat(run[:10])
            if as_at_due and due and day < due and not catalog.is_reported(id):
                continue
            if factor := self._split_factor(id, created, day):
                yield id, Figure(value * factor, fact.unit), fact.known

    def _dated_by_its_place(self, run: str, id: str, created: date | None) -> Fact | None:
        """An old figure becomes `revenue_q~1` on the day that the quarter after it is reported."""
        fact = self._fact(run, id, created)
        if fact is None or not is_earlier_quarter(id):
            return fact
        ids = (of_latest_quarter(id), f"{id.partition('/')[0]}/revenue_q")
        found = filter(None, (self._fact(run, each, created) for each in ids))
        latest = next((each for each in found if each.known), Fact(id, ""))
        return fact._replace(as_of=latest.as_of, known=latest.known, superseded=latest.superseded)

    def _came_after(self, fact: Fact, created: date) -> bool:
        if (fact.known or date.min) <= created:
            return False
        if fact.subject != "macro" or not catalog.is_reported(fact.id) or fact.as_of is None:
            return True
        # A month's figure is dated by when it was fetched, so it is new only if the month was not over, or not yet out.
        then = self._fact(self._first_run_from(created), fact.id, created)
        return fact.as_of + relativedelta(months=1) > created or bool(
            then and then.as_of and then.as_of < fact.as_of
        )

    def _fact(self, run: str, id: str, created: date | None) -> Fact | None:
        symbol = self.symbol(id, created)
        if symbol is None or not layout.is_run_name(run):
            return None
        id = f"{symbol}/{id.partition('/')[2]}"
        if (facts := self._unwritten.get(run)) is not None:
            return facts.get(respelt_id(id, facts))
        return self._companies.fact_in(run, id)

    def _split_factor(self, id: str, created: date | None, day: date) -> Decimal | None:
        """What turns a figure of `day` into one for a share of `created`. None if that cannot be told."""
        symbol = self.symbol(id, created)
        if symbol is None or not catalog.entry(id).per_share:
            return Decimal(1)
        ratio = self.prices.price_ratio if catalog.entry(id).is_a_price else self.prices.split_ratio
        factor = ratio(symbol, created or date.min, day)
        return None if created is None and factor != 1 else factor
