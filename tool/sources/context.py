"""All that a gather asks of the outside besides prices. Every service is at work at once, within its own limit."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from tool.book.funds import Fund
from tool.core import clock
from tool.core.doubts import Doubt
from tool.core.sectors import sector_holding
from tool.net.terms import Unavailable
from tool.sources import fred, registry, yahoo_search
from tool.sources.earnings import Earnings
from tool.sources.exchange_rates import dollars_for_one
from tool.sources.lanes import Lanes, Pending
from tool.sources.nasdaq import Nasdaq
from tool.sources.quotes import PriceSource
from tool.sources.records import NEWS_WINDOW, News, Release, Report, Series, first_answer
from tool.sources.sec.company import Company
from tool.sources.sec.edgar import Edgar
from tool.sources.sec.fund_reports import FundReports, FundsFound
from tool.sources.sec.release import EarningsRelease, fetch_release, release_filing
from tool.sources.sec.risk_factors import RiskChanges, new_annual, risk_changes
from tool.sources.source import EarningsSource, IndustrySource, MacroSource, NewsSource, ReleaseSource
from tool.sources.yahoo import Yahoo

T = TypeVar("T")


class Ask(NamedTuple):
    """How much a run wants."""

    days_ahead: int
    # The symbols whose reported figures and insiders are wanted too.
    in_depth: frozenset[str]
    macro: bool
    # An annual report filed on or after this day is new, and its risk factors are compared.
    new_since: date | None = None


class NotAsked(Unavailable):
    """Left out on purpose, so nothing needs mending."""


@dataclass
class Context:
    """By symbol, or by FRED's id. What was not asked for has no entry."""

    companies: dict[str, Company | Unavailable] = field(default_factory=dict)
    # The companies that are only compared with.
    peers: dict[str, Company | Unavailable] = field(default_factory=dict)
    news: dict[str, News | Unavailable] = field(default_factory=dict)
    next_reports: dict[str, Report | Unavailable | None] = field(default_factory=dict)
    past_reports: dict[str, list[Report] | Unavailable] = field(default_factory=dict)
    earnings_releases: dict[str, EarningsRelease | Unavailable | None] = field(default_factory=dict)
    risks: dict[str, RiskChanges | Unavailable | None] = field(default_factory=dict)
    sectors: dict[str, str] = field(default_factory=dict)
    series: dict[str, Series | Unavailable] = field(default_factory=dict)
    # By currency.
    rates: dict[str, Series | Unavailable] = field(default_factory=dict)
    releases: list[Release] = field(default_factory=list)
    funds: FundsFound = field(default_factory=FundsFound)
    # By service, the failures that another service made up for.
    covered: dict[str, set[Doubt]] = field(default_factory=dict)


class Services:
    """`start` sets to work what needs no prices; `finish` asks for the rest and waits."""

    def __init__(self, root: Path, lanes: Lanes, day: date, ask: Ask, *, offline: bool) -> None:
        self._lanes, self._day, self._ask = lanes, day, ask
        self._backdated = day < clock.today()
        clients = registry.connect(root, offline=offline)
        self._feeds = [client.feed for client in clients.values()]
        self.prices = [each for each in clients.values() if isinstance(each, PriceSource)]
        keyed = [client for source, client in clients.items() if source.is_keyed]
        ranked = list(dict.fromkeys([*keyed, *clients.values()]))
        # A price source's failures are told with the prices.
        self._covered = [each.feed for each in keyed if not isinstance(each, PriceSource)]
        self._newswires = [each for each in ranked if isinstance(each, NewsSource)]
        self._classifiers = [each for each in ranked if isinstance(each, IndustrySource)]
        self._statistics = [each for each in ranked if isinstance(each, MacroSource)]
        self._schedules = [each for each in ranked if isinstance(each, ReleaseSource)]
        self._yahoo = next(each for each in ranked if isinstance(each, Yahoo))
        self._edgar = next(each for each in ranked if isinstance(each, Edgar))
        nasdaq = next(each for each in ranked if isinstance(each, Nasdaq))
        calendars = [each for each in ranked if isinstance(each, EarningsSource)]
        self._earnings = Earnings(nasdaq, calendars, day, ask.days_ahead)
        self._fund_reports = FundReports(self._edgar, day)
        self._companies: dict[str, Pending[Company]] = {}
        self._peers: dict[str, Pending[Company]] = {}
        self._risks: dict[str, Pending[RiskChanges | None]] = {}
        self._news: dict[str, Pending[News]] = {}
        self._industries: dict[str, Pending[str]] = {}
        self._next: dict[str, Pending[Report | None]] = {}
        self._past: dict[str, Pending[list[Report]]] = {}
        self._earnings_releases: dict[str, Pending[EarningsRelease | None]] = {}
        self._series: dict[str, Pending[Series]] = {}
        self._releases: list[Pending[list[Release]]] = []

    def start(self, stocks: list[str], unclassified: Iterable[str], ciks: Mapping[str, int]) -> None:
        """`ciks` are those that profiles give."""
        submit, day, in_depth = self._lanes.submit, self._day, self._ask.in_depth
        for symbol in stocks:
            self._companies[symbol] = self._of_sec(partial(self._company, symbol, ciks.get(symbol)))
            if not self._backdated:
                self._next[symbol] = submit("earnings", partial(self._earnings.next_report, symbol))
        self._risks = {each: self._of_sec(partial(self._new_risks, each, ciks.get(each))) for each in stocks}
        if self._ask.macro:
            self._series = {id: submit("fred", partial(self._macro, id)) for id in fred.PUBLISHED}
        self._ask_news((symbol for symbol in stocks if symbol in in_depth), unclassified)
        self._past = {symbol: submit("earnings", partial(self._past_reports, symbol)) for symbol in stocks}
        self._earnings_releases = {symbol: self._of_sec(partial(self._release, symbol)) for symbol in stocks}
        if self._schedules and not self._backdated:
            last = day + timedelta(self._ask.days_ahead)
            self._releases = [submit("fred", partial(self._coming, id, last)) for id in fred.RELEASES]

    def ask_of_peers(self, peers: list[str], ciks: Mapping[str, int]) -> None:
        for symbol in peers:
            fetch = partial(self._edgar.figures_of, symbol, self._day, ciks.get(symbol))
            self._peers[symbol] = self._of_sec(fetch)

    def finish(self, in_the_news: list[str], unclassified: list[str]) -> Context:
        self._ask_news(in_the_news, ())
        context = Context()
        searches = {}
        for symbol in dict.fromkeys([*in_the_news, *unclassified]):
            if symbol in self._news:
                context.news[symbol] = self._news[symbol].result()
            if symbol in self._industries and (
                sector := sector_holding(_or(self._industries[symbol].result(), ""))
            ):
                context.sectors[symbol] = sector
            lacks_news = symbol in in_the_news and not isinstance(context.news.get(symbol), News)
            if lacks_news or (symbol in unclassified and symbol not in context.sectors):
                searches[symbol] = self._lanes.submit(
                    "Yahoo", partial(yahoo_search.search, self._yahoo.feed, symbol)
                )
        for symbol, found in _results(searches).items():
            news, named = (found, "") if isinstance(found, Unavailable) else found
            if not isinstance(context.news.get(symbol), News):
                context.news[symbol] = news
            if symbol in unclassified and (sector := sector_holding(named)):
                context.sectors.setdefault(symbol, sector)
        context.companies, context.series = _results(self._companies), _results(self._series)
        context.peers = _results(self._peers)
        currencies = {
            each.currency
            for each in (context.companies | context.peers).values()
            if isinstance(each, Company)
        } - {"USD"}
        context.rates = _results(
            {
                each: self._lanes.submit("fred", partial(dollars_for_one, each, self._macro))
                for each in currencies
            }
        )
        context.risks = _results(self._risks)
        context.past_reports = _results(self._past)
        context.earnings_releases = _results(self._earnings_releases)
        undatable = NotAsked("what was scheduled on a past date is not on record")
        context.next_reports = {**dict.fromkeys(self._past, undatable), **_results(self._next)}
        context.releases = [each for pending in self._releases for each in _or(pending.result(), [])]
        context.covered = {feed.terms.name: set(feed.failures) for feed in self._covered if feed.failures}
        return context

    def funds(self, stored: Mapping[str, Fund]) -> FundsFound:
        return self._fund_reports.updated(stored)

    def close(self) -> None:
        for feed in self._feeds:
            feed.stop()

    def _of_sec(self, fetch: Callable[[], T]) -> Pending[T]:
        return self._lanes.submit("sec", fetch, workers=5)

    def _ask_news(self, in_the_news: Iterable[str], unclassified: Iterable[str]) -> None:
        for symbol in in_the_news if self._newswires else ():
            if symbol not in self._news:
                news = [
                    partial(each.news, symbol, self._day - NEWS_WINDOW, self._day) for each in self._newswires
                ]
                self._news[symbol] = self._lanes.submit("news", partial(first_answer, news))
        for symbol in unclassified if self._classifiers else ():
            industries = [partial(each.industry, symbol) for each in self._classifiers]
            self._industries[symbol] = self._lanes.submit("news", partial(first_answer, industries))

    def _company(self, symbol: str, cik: int | None) -> Company:
        filings_only = symbol not in self._ask.in_depth
        return self._edgar.company(
            symbol, self._day, cik=cik, filings_only=filings_only
        ).with_own_reports_only()

    def _past_reports(self, symbol: str) -> list[Report]:
        company, is_full = self._companies[symbol].result(), symbol in self._ask.in_depth
        filed = company.last_earnings if is_full and not isinstance(company, Unavailable) else None
        return self._earnings.past_reports(symbol, filed, with_undated=is_full and not self._backdated)

    def _release(self, symbol: str) -> EarningsRelease | None:
        company = self._companies[symbol].result()
        if isinstance(company, Unavailable):
            return None
        filing = release_filing(company, in_depth=symbol in self._ask.in_depth)
        return fetch_release(self._edgar.site, filing) if filing else None

    def _new_risks(self, symbol: str, cik: int | None) -> RiskChanges | None:
        company = self._companies[symbol].result()
        report = None if isinstance(company, Unavailable) else new_annual(company, self._ask.new_since)
        return report and risk_changes(self._edgar, symbol, cik, report)

    def _macro(self, id: str) -> Series:
        return first_answer(partial(each.series, id, self._day) for each in self._statistics)

    def _coming(self, id: int, last: date) -> list[Release]:
        return first_answer(partial(each.releases, id, self._day, last) for each in self._schedules)


def _results(pending: Mapping[str, Pending[T]]) -> dict[str, T | Unavailable]:
    return {key: future.result() for key, future in pending.items()}


def _or(found: T | Unavailable, nothing: T) -> T:
    return nothing if isinstance(found, Unavailable) else found
