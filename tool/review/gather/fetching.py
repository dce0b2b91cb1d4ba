"""Asking every source for what a gather's plan needs."""

from collections.abc import Mapping
from contextlib import closing

from tool.analysis.look_through import funds_among
from tool.book.funds import Fund, stored_funds
from tool.book.models.security import Security
from tool.book.reader import Book
from tool.core.unquoted import unquoted
from tool.facts.model import by_id
from tool.portfolio.companies import companies
from tool.portfolio.price_facts import price_facts
from tool.portfolio.prices import Prices
from tool.portfolio.valuation import value_portfolio
from tool.portfolio.watchlist import watched_symbols
from tool.review.gather.plan import Plan, last_close_by
from tool.review.gather.triage import has_moved
from tool.sources.context import Context, Services
from tool.sources.lanes import Lanes, Progress
from tool.sources.price_update import PriceUpdate, update_prices


def fetch(book: Book, plan: Plan, progress: Progress, *, offline: bool) -> tuple[PriceUpdate, Context]:
    through, manual = last_close_by(plan.day), companies(book, plan.day).priced_by_hand
    with closing(Lanes(progress)) as lanes:
        if book.policy.sample:
            from tool.sources.sample import SamplePrices
            from tool.sources.sample_context import sample_context
            from tool.sources.sample_funds import sample_funds

            prices = update_prices(book, plan.needed_from, through, [SamplePrices()], lanes, manual)
            context = sample_context(_stocks(book, plan, prices.securities), plan.day, plan.ask)
            market = Prices(book, plan.day, fetched=prices.histories, securities=prices.securities)
            context.funds = sample_funds(_funds(plan, market, prices.securities), plan.day)
            return prices, context
        with closing(Services(book.root, lanes, plan.day, plan.ask, offline=offline)) as services:
            stocks = _stocks(book, plan, book.securities)
            ciks = {
                symbol: each.cik for symbol, each in companies(book, plan.day).profiles.items() if each.cik
            }
            services.start(stocks, _unclassified(book, plan, stocks), ciks)
            services.ask_of_peers([each for each in plan.outside_peers if each not in manual], ciks)
            prices = update_prices(book, plan.needed_from, through, services.prices, lanes, manual)
            # Only now is it known which of the new symbols are funds.
            stocks = _stocks(book, plan, prices.securities)
            market = Prices(book, plan.day, fetched=prices.histories, securities=prices.securities)
            in_the_news = [each for each in stocks if plan.depth != "light" or _moved(market, each)]
            context = services.finish(in_the_news, _unclassified(book, plan, stocks))
            # Last, so that a fund whose failures make SEC's client give up costs no company its figures.
            context.funds = services.funds(_funds(plan, market, prices.securities))
            return prices, context


def _stocks(book: Book, plan: Plan, securities: Mapping[str, Security]) -> list[str]:
    """One priced by hand may be private, or share its ticker with a stranger, so no service hears of it."""
    manual = companies(book, plan.day).priced_by_hand
    watched = watched_symbols(book, plan.in_context, securities, day=plan.day)
    return [symbol for symbol in plan.in_context if watched[symbol].role == "stock" and symbol not in manual]


def _funds(plan: Plan, market: Prices, securities: Mapping[str, Security]) -> dict[str, Fund]:
    """The held funds that SEC may be asked about, as they are stored. A lighter run uses what is stored."""
    book = market.book
    watched = watched_symbols(book, plan.in_context, securities, day=plan.day)
    if plan.depth != "full" or not (funds := funds_among(watched, watched, securities)):
        return {}
    held, manual = value_portfolio(market).positions, companies(book, plan.day).priced_by_hand
    stored = stored_funds(book)
    return {
        each: stored.get(each, Fund())
        for each in funds
        if each in held and not (each in manual or unquoted(each))
    }


def _unclassified(book: Book, plan: Plan, stocks: list[str]) -> list[str]:
    watched = watched_symbols(book, stocks, {}, day=plan.day)
    return [symbol for symbol in stocks if not watched[symbol].sector and plan.depth == "full"]


def _moved(prices: Prices, symbol: str) -> bool:
    return has_moved(symbol, by_id(price_facts(symbol, prices)), prices.book.policy, prices.day)
