"""Everything a run will know, put together in memory."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property

from tool.analysis.portfolio_facts import LEDGER_BATCH, POLICY_BATCH, PortfolioFacts, policy_facts
from tool.analysis.price_facts import benchmark_facts, price_facts
from tool.book import layout
from tool.book.models.run import Notice, Watchlist
from tool.book.models.security import Batch
from tool.book.prices import PriceHistory
from tool.book.reader import Book
from tool.core import calendar, clock
from tool.core.names import counted
from tool.facts.model import Facts
from tool.ledger.household import Household
from tool.portfolio.harvest import Harvest
from tool.portfolio.holdings import not_analysed, readable_household
from tool.portfolio.slips import slip_summaries
from tool.portfolio.splits import unmarked_splits
from tool.portfolio.valuation import value_portfolio
from tool.portfolio.watchlist import active_theses, watched_symbols
from tool.review.tax_inputs import tax_facts
from tool.sources.price_update import PriceUpdate


def last_close_by(day: date) -> date:
    return min(calendar.trading_day_through(day), calendar.last_close(clock.now()))


class Collection:
    def __init__(self, book: Book, prices: PriceUpdate, day: date) -> None:
        self.book = book
        self.prices = prices
        household = readable_household(book, day)
        # Played again only if the fetch brought a split that the stored prices lacked.
        if any(history.splits != book.prices(symbol).splits for symbol, history in prices.histories.items()):
            household = Household(book.accounts, day, book.tax.identical, self._prices_of)
        self.household = household
        self.day = household.through
        self.ledgers = household.ledgers
        self.portfolio = value_portfolio(household, self._prices_of)
        self.watched = watched_symbols(book, self.portfolio.positions, prices.securities)

    @cached_property
    def harvest(self) -> Harvest:
        return Harvest(self.household, self.portfolio, self.book.tax, self._prices_of)

    @cached_property
    def watchlist(self) -> Watchlist:
        titles = {slug: thesis.title for slug, thesis in active_theses(self.book).items()}
        return Watchlist(symbols=self.watched, theses=titles, notices=list(self._notices()))

    @cached_property
    def facts(self) -> Facts:
        policy = self.book.policy
        facts = {fact.id: fact for fact in PortfolioFacts(self.portfolio, self.watched, policy, self.day)}
        facts |= {fact.id: fact for fact in policy_facts(policy, self.day)}
        for symbol, history in self.prices.histories.items():
            unmarked = unmarked_splits(self.ledgers.values(), symbol, history)
            found = price_facts(
                symbol, history, self.day, max(unmarked, default=None), self._why_no_price(symbol)
            )
            facts |= {fact.id: fact for fact in found}
        facts |= {fact.id: fact for fact in tax_facts(self.harvest)}
        for symbol in self.watched.keys() - {policy.benchmark}:
            facts |= {fact.id: fact for fact in benchmark_facts(symbol, policy.benchmark, facts)}
        return dict(sorted(facts.items(), key=lambda entry: (entry[1].subject.isupper(), entry[1].subject)))

    @property
    def batches(self) -> dict[str, Batch]:
        return {
            POLICY_BATCH: self.book.batch_of(layout.POLICY),
            LEDGER_BATCH: self.book.accounts_batch,
            **{f"prices:{symbol}": batch for symbol, batch in sorted(self.prices.batches.items())},
        }

    def _prices_of(self, symbol: str) -> PriceHistory:
        return self.prices.histories.get(symbol) or self.book.prices(symbol)

    def _why_no_price(self, symbol: str) -> str:
        return self.prices.failures.get(symbol, f"there is no close on or before {self.day}")

    def _notices(self) -> Iterator[Notice]:
        for symbol in sorted(self.prices.histories):
            if text := self._price_notice(symbol):
                yield Notice(subject=symbol, text=text)
        for symbol, position in self.portfolio.positions.items():
            if position.unvalued:
                text = (
                    f"held but not valued, because {position.unvalued}; totals cover the priced holdings only"
                )
                yield Notice(subject=symbol, text=text)
            for doubt in position.doubts:
                yield Notice(subject=symbol, text=f"its value is provisional: {doubt}")
        for name, text in (*slip_summaries(self.ledgers, self._prices_of), *not_analysed(self.household)):
            yield Notice(subject=name, text=text)
        for text in self.portfolio.overdrafts():
            yield Notice(subject="portfolio", text=text)

    def _price_notice(self, symbol: str) -> str | None:
        last = self.prices.histories[symbol].latest(self.day)
        failure = self.prices.failures.get(symbol)
        if last is None:
            return f"no price: {self._why_no_price(symbol)}"
        if last.date < last_close_by(self.day):
            age = counted((self.day - last.date).days, "day")
            return f"the stored price is {age} old, from {last.date}: {failure or 'the source has no later close'}"
        if symbol in self.prices.mismatched:
            return f"the stored prices were used unconfirmed: {failure}"
        return None
