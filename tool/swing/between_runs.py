"""The facts that conditions read between runs: worked out afresh, or a run's while they still hold."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from tool.analysis.drift_facts import drift_facts
from tool.analysis.portfolio_facts import PortfolioFacts, policy_facts
from tool.book import runs
from tool.core import calendar
from tool.facts import catalog, triggers
from tool.facts.model import DAYS, Fact, Facts, by_id, value_of
from tool.facts.next_report import no_next_report
from tool.portfolio.companies import companies
from tool.portfolio.performance.summary import benchmarks_of
from tool.portfolio.positions import Positions
from tool.portfolio.price_facts import benchmark_facts, price_facts
from tool.swing.card_levels import facts_read
from tool.swing.level_watch import held_stocks

# Older than this, a run's figure no longer decides a gate.
_RUN_LASTS = 8


class BetweenRuns:
    """`notes` says which of the `facts` are an earlier run's, and which are too old to use."""

    def __init__(self, positions: Positions) -> None:
        book, day = positions.book, positions.day
        self._positions, self._day = positions, day
        self._companies = companies(book, day)
        tests = (test for each in self._companies.profiles.values() for test in triggers.conditions_of(each))
        of_cards = facts_read(book, day, held_stocks(positions))
        named = list(dict.fromkeys([*(id for test in tests for id in test.facts), *of_cards]))
        self._runs = [
            (run.date, run.name)
            for run in runs.all_runs(book)[:_RUN_LASTS]
            if named and (day - run.date).days <= _RUN_LASTS
        ]
        self.facts: Facts = {}
        self.notes: dict[str, str] = {}
        weights = PortfolioFacts(positions.portfolio, positions.watched, day)
        self._add(weights)
        self._add(drift_facts(positions.drifts, weights))
        self._add(policy_facts(book.policy, day))
        priced = (id.partition("/")[0] for id in named if catalog.is_priced(id))
        for symbol in dict.fromkeys([*positions.watched, *benchmarks_of(book.policy), *priced]):
            self.facts |= self.price_facts(symbol)
        for symbol in positions.watched.keys() - {book.policy.benchmark}:
            self._add(benchmark_facts(symbol, book.policy.benchmark, self.facts))
        for id in named:
            if id.endswith("/days_to_earnings"):
                self._add([self._days_to_earnings(id)])
            elif not (id in self.facts or catalog.is_priced(id) or id.startswith("sleeve/")):
                self._add(self._from_a_run(id))

    def price_facts(self, symbol: str) -> Facts:
        return by_id(price_facts(symbol, self._positions.prices, why_none="no price is stored"))

    def _add(self, facts: Iterable[Fact]) -> None:
        self.facts |= by_id(facts)

    def _days_to_earnings(self, id: str) -> Fact:
        symbol = id.partition("/")[0]
        if report := self._companies.next_report(symbol, self._day - timedelta(_RUN_LASTS)):
            return report.facts(symbol, self._day)[1]
        return no_next_report(symbol, "no coming report is known")

    def _from_a_run(self, id: str) -> Iterator[Fact]:
        for day, run in self._runs:
            if (fact := self._companies.fact_in(run, id)) and not fact.missing:
                if self._still_holds(fact, day, run):
                    self.notes[id] = f"{id} is from the run of {day}."
                    yield fact
                else:
                    self.notes[id] = (
                        f"{id} may have moved since the run of {day}, so it is unknown. Gather again."
                    )
                    yield Fact(id, fact.label, missing=f"it may have moved since {day}")
                return

    def _still_holds(self, fact: Fact, day: date, run: str) -> bool:
        subject, _, name = fact.id.partition("/")
        if catalog.is_reported(fact.id) or name.startswith(("insider_", "eps_estimate")):
            return True
        if fact.unit == DAYS and day != self._day:
            return False
        if subject == "macro":
            return day >= calendar.trading_day_before(self._day)
        # The rest follow from prices and holdings, so they hold while those are as the run saw them.
        witnesses = (
            ("portfolio/value", "portfolio/priced_value", "portfolio/cash")
            if subject in catalog.SUBJECTS
            else (f"{subject}/close", f"{subject}/shares", f"{subject}/cost_basis")
        )
        return all(
            (then.value if (then := self._companies.fact_in(run, each)) else None)
            == value_of(self.facts, each)
            for each in witnesses
        )
