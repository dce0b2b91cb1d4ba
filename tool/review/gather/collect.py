"""Everything a run will know, put together in memory."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from tool.analysis.drift_facts import drift_facts
from tool.analysis.look_through import LookThrough
from tool.analysis.look_through_facts import fund_batches, look_through_facts
from tool.analysis.performance_facts import part_facts, performance_facts
from tool.analysis.portfolio_facts import LEDGER_BATCH, POLICY_BATCH, PortfolioFacts, policy_facts
from tool.analysis.risk_facts import RISK_FREE, risk_facts
from tool.analysis.rotation_facts import ROTATION_FUNDS, rotation_facts
from tool.book import layout, seal
from tool.book.funds import funds_json, stored_funds
from tool.book.models.run import Gap, Notice, Watchlist
from tool.book.models.security import Batch, Sectors
from tool.book.reader import Book
from tool.book.yaml.writer import to_yaml
from tool.calibration.findings import calibration_facts
from tool.calibration.record import Record
from tool.calibration.summary import reliability
from tool.core.memory import free_cycles
from tool.facts.model import RECORD_BATCH, USER_BATCH, Fact, Facts, by_id, by_subject, inherit_doubts
from tool.portfolio.drift import drifts
from tool.portfolio.performance.parts import Parts
from tool.portfolio.performance.rows import Performance
from tool.portfolio.performance.summary import Measured, benchmarks_of
from tool.portfolio.positions import Positions
from tool.portfolio.price_facts import benchmark_facts, price_facts
from tool.portfolio.prices import Prices
from tool.portfolio.watchlist import active_theses, watched_symbols
from tool.review.gather import chart_inputs, notices
from tool.review.gather.context_facts import ContextFacts
from tool.review.gather.gaps import price_gaps, second_source_gaps
from tool.review.gather.peers import compared_with_peers
from tool.review.gather.plan import Plan
from tool.review.gather.policy_fit import fitness_facts
from tool.review.gather.tax_inputs import tax_facts
from tool.scoring.memory import Memory
from tool.sources.context import Context
from tool.sources.price_update import PriceUpdate
from tool.swing.facts import Swing
from tool.theses.status import ThesisStatus


class Collection:
    def __init__(
        self,
        book: Book,
        plan: Plan,
        prices: PriceUpdate,
        context: Context,
        unsynced: list[Notice],
        *,
        offline: bool,
    ) -> None:
        self.book = book
        self.plan = plan
        self.offline = offline
        self.unsynced = unsynced
        self.prices = prices
        self.context = ContextFacts(book, context, plan)
        self.sectors = book.sectors | context.sectors
        day = plan.day
        self.market = Prices(book, day, fetched=prices.histories, securities=prices.securities)
        self.positions = Positions(book, day, self.market)
        self.household = self.market.household
        self.day = self.household.through
        self.portfolio = self.positions.portfolio
        self.watched = watched_symbols(
            book, self.portfolio.positions, prices.securities, self.sectors, self.day
        )
        self.memory = Memory(book, day, self.market)
        self.funds = stored_funds(book) | context.funds.funds
        self.look_through = LookThrough(
            book, day, self.portfolio, self.watched, prices.securities, self.funds
        )

    @cached_property
    def swing(self) -> Swing:
        return Swing(self.positions, self.watched, self.plan.request.supplied)

    @cached_property
    def thesis_status(self) -> ThesisStatus:
        return ThesisStatus(self.book, self.day, self.market, {self.plan.run: self.facts})

    @cached_property
    def record(self) -> Record:
        return Record(self.book, self.market, self.day)

    @cached_property
    def _measured(self) -> Measured:
        return Measured(self.market, benchmarks_of(self.book.policy))

    @cached_property
    def performance(self) -> Performance:
        return self._measured.summary(chart_inputs.STEPS)

    @property
    def charts(self) -> dict[str, list[Any]]:
        charted = [symbol for symbol, each in self.watched.items() if each.role != "cash"]
        return {
            "value": self.performance["path"] if self.portfolio.cash_by_account else [],
            "prices": [row for symbol in charted if (row := chart_inputs.price_row(symbol, self.market))],
            "renamed": chart_inputs.renamed_rows(self.market),
            "reliability": reliability(self.record.forecasts),
        }

    @property
    def book_files(self) -> dict[str, str]:
        """What the gather adds to the book outside its run, by path."""
        files = self.prices.files | ({layout.FUNDS: funds_json(self.funds)} if self.funds else {})
        if self.sectors == self.book.sectors:
            return files
        comment = "Written by gather. To overrule one, give the symbol's profile a `sector`."
        listing = to_yaml(Sectors(symbols=dict(sorted(self.sectors.items()))), comment, one_a_line=True)
        return files | {layout.SECTORS: listing}

    @cached_property
    def watchlist(self) -> Watchlist:
        theses, own = active_theses(self.book), self.by_subject
        symbols = self.watched
        if self.plan.depth == "full":
            symbols = {
                symbol: self.memory.recalled(symbol, each, own[symbol]) for symbol, each in symbols.items()
            }
        return Watchlist(
            symbols=symbols,
            theses={slug: thesis.title for slug, thesis in theses.items()},
            horizons={
                slug: span
                for slug, thesis in theses.items()
                if (span := self.thesis_status.span(slug, thesis))
            },
            notices=[
                *self.unsynced,
                *notices.of_prices(self.prices, self.market, self.plan.reviewed, offline=self.offline),
                *notices.of_accounts(self.portfolio, self.market),
            ],
            # Noted as the facts were made.
            gaps=list(self._gaps()),
        )

    @cached_property
    def facts(self) -> Facts:
        policy, is_full = self.book.policy, self.plan.depth == "full"
        weights = PortfolioFacts(self.portfolio, self.watched, self.day)
        facts = by_id(weights)
        facts |= by_id(drift_facts(drifts(self.market, self.portfolio, self.watched), weights))
        facts |= by_id(look_through_facts(self.look_through, weights))
        facts |= by_id(policy_facts(policy, self.day))
        for symbol in self.plan.reviewed:
            facts |= self._price_facts(symbol)
        for symbol in sorted(self.watched.keys() - {policy.benchmark}):
            facts |= by_id(benchmark_facts(symbol, policy.benchmark, facts))
        for symbol, watched in self.watched.items():
            facts |= by_id(self.context.of_symbol(symbol, watched, self.market))
        facts |= by_id(
            compared_with_peers(self.plan, self.watched, self.context, self.market, facts, self._price_facts)
        )
        facts |= by_id(self.context.of_market())
        if is_full:
            facts |= self._portfolio_measures(facts)
            free_cycles()
            facts |= by_id(fact for symbol in self.watched for fact in self.memory.facts(symbol, facts))
            facts |= by_id(fitness_facts(self.book, self.household, facts, self.day))
            facts |= by_id(calibration_facts(self.record))
        if ROTATION_FUNDS[-1] in self.prices.histories and not policy.sample:
            funds = {id: fact for fund in ROTATION_FUNDS for id, fact in self._price_facts(fund).items()}
            facts |= by_id(rotation_facts(funds, self.prices.failures))
        facts |= by_id(self.context.superseded(facts))
        grouped = by_subject(inherit_doubts(self.swing.facts(facts, self._price_facts)))
        subjects = sorted(grouped, key=lambda subject: (subject.isupper(), subject))
        return by_id(fact for subject in subjects for fact in grouped[subject])

    @cached_property
    def by_subject(self) -> dict[str, list[Fact]]:
        return by_subject(self.facts)

    @property
    def batches(self) -> dict[str, Batch]:
        used = {fact.batch for fact in self.facts.values()}
        return {
            POLICY_BATCH: self.book.batch_of(layout.POLICY),
            LEDGER_BATCH: self.book.accounts_batch,
            **{f"prices:{symbol}": batch for symbol, batch in sorted(self.prices.batches.items())},
            **{key: batch for key, batch in sorted(self.context.batches.items()) if key in used},
            **{key: batch for key, batch in fund_batches(self.look_through).items() if key in used},
            **({RECORD_BATCH: self._record_batch()} if RECORD_BATCH in used else {}),
            **({USER_BATCH: self._user_batch()} if USER_BATCH in used else {}),
        }

    def _user_batch(self) -> Batch:
        return Batch(
            source="you", url="command line", sha256=seal.file_hash(repr(self.plan.request.supplied).encode())
        )

    def _record_batch(self) -> Batch:
        """For facts drawn from the earlier reviews."""
        seals = {run.name: run.head.get("seal", "") for run in self.memory.runs}
        return Batch(source="book", url=layout.REVIEWS, sha256=seal.digest_of(seals))

    def _portfolio_measures(self, known: Facts) -> Facts:
        portfolio = self.portfolio
        facts = by_id(tax_facts(self.positions.harvest))
        facts |= by_id(risk_facts(portfolio, self.watched, self.market, known.get(RISK_FREE)))
        if portfolio.cash_by_account:
            facts |= by_id(performance_facts(self.performance, self._measured.doubts, portfolio, self.market))
            facts |= by_id(part_facts(Parts(self._measured, portfolio), self.watched))
        # They name the closes of the funds that they compare with as inputs.
        closes = {id for fact in facts.values() for id in fact.inputs if id.endswith("/close")} - known.keys()
        return facts | {id: self._price_facts(id.partition("/")[0])[id] for id in sorted(closes)}

    def _price_facts(self, symbol: str) -> Facts:
        return by_id(
            price_facts(symbol, self.market, why_none=notices.why_no_price(self.prices, symbol, self.day))
        )

    def _gaps(self) -> Iterator[Gap]:
        yield from self.context.gaps(price_gaps(self.prices, self.plan.reviewed, offline=self.offline))
        yield from second_source_gaps(self.prices, self.plan.reviewed, offline=self.offline)
