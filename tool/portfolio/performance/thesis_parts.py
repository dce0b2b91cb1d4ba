"""The companies' gains, gathered by thesis so that each dollar counts once."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from tool.book import runs
from tool.book.models.account import Exchange
from tool.book.models.run import Watchlist
from tool.book.reader import Book
from tool.core.doubts import all_of
from tool.core.errors import ToolError
from tool.core.figures import cents
from tool.ledger.lots import total
from tool.portfolio.companies import companies
from tool.portfolio.performance.parts import Part, Parts, largest_first
from tool.portfolio.performance.summary import Measured, benchmarks_of
from tool.portfolio.positions import Positions
from tool.portfolio.prices import Prices

NO_THESIS = "No thesis"
RULE = (
    "A symbol counts from its first purchase, even if it joined its thesis later, "
    "and one in several theses is shared equally among them. "
    "One that came of a spin-off or a merger stays with its parent's thesis, unless a thesis names it."
)


class ThesisRecord(NamedTuple):
    """`ahead` is of the same money in `benchmark`. Other theses have an equal share of the symbols in `shared`."""

    gain: Decimal | None = None
    ahead: Decimal | None = None
    benchmark: str | None = None
    held_since: date | None = None
    missing: str | None = None
    doubt: str | None = None
    too_short: str | None = None
    shared: tuple[str, ...] = ()


def thesis_record(book: Book, slug: str) -> ThesisRecord:
    """Its part of the whole record. A fault in an account or a price file leaves it missing."""
    try:
        positions, fund = Positions(book).as_last_priced(), benchmarks_of(book.policy)[0]
        parts = Parts(Measured(positions.prices, [fund]), positions.portfolio).by_symbol
        theses = by_thesis(parts, positions.prices)
    except ToolError:
        return ThesisRecord(missing="a file has a fault, which `tool validate` shows")
    part = next((each for each in theses if each.name == slug), None)
    if part is None:
        return ThesisRecord(missing="no holding counts toward it")
    doubt = str(part.doubt) if part.doubt else None
    others = {symbol for each in theses if each is not part for symbol in each.symbols}
    shared = tuple(symbol for symbol in part.symbols if symbol in others)
    return ThesisRecord(part.gain, part.ahead, fund, part.since, part.missing, doubt, part.too_short, shared)


def by_thesis(parts: Sequence[Part], prices: Prices) -> list[Part]:
    """By slug, the largest gain first. Then come the symbols of no thesis, and the rest."""
    shares: dict[str, list[Part]] = {}
    for part, slugs in _owners([each for each in parts if each.symbols], prices):
        for at, slug in enumerate(slugs):
            gain, ahead = (_share(figure, at, len(slugs)) for figure in (part.gain, part.ahead))
            shares.setdefault(slug, []).append(part._replace(gain=gain, ahead=ahead))
    others = [_summed(NO_THESIS, shares.pop(NO_THESIS))] if NO_THESIS in shares else []
    theses = largest_first(_summed(slug, own) for slug, own in shares.items())
    return [*theses, *others, *(each for each in parts if not each.symbols)]


def _owners(parts: Sequence[Part], prices: Prices) -> Iterator[tuple[Part, list[str]]]:
    book, day = prices.book, prices.day
    known = companies(book, day)
    theses = {slug: known.thesis(slug, each) for slug, each in book.values(book.thesis_documents).items()}

    def naming(symbols: Sequence[str], status: str) -> list[str]:
        named = (slug for slug, each in theses.items() if not set(each.symbols).isdisjoint(symbols))
        return [slug for slug in named if theses[slug].status == status]

    @cache
    def listed_in(run: str) -> Watchlist | None:
        return book.document(runs.Run(book, run).path(runs.WATCHLIST), Watchlist).value

    def when_last_held(symbols: Sequence[str], until: date) -> list[str]:
        """Else a thesis would shed a loss by dropping the symbol that it sold."""
        earlier = (run for run in runs.all_runs(book) if run.date <= until < day and run.is_weekly)
        run = next((each for each in earlier if each.status == "final"), None)
        if not (run and (listed := listed_in(run.name))):
            return []
        tickers = (each for symbol in symbols for each in known.tickers_in(symbol, run.date))
        own = (listed.symbols[each] for each in tickers if each in listed.symbols)
        return [slug for each in own for slug in each.theses if slug in theses]

    def owning(symbols: Sequence[str], until: date) -> list[str]:
        if own := naming(symbols, "active") or naming(symbols, "archived") or when_last_held(symbols, until):
            return own
        parents = (each for symbol in symbols for each in _parents(prices, symbol, until))
        return [slug for parent, eve in parents for slug in owning([parent], eve)]

    for part in parts:
        yield part, sorted(set(owning(part.symbols, part.until))) or [NO_THESIS]


def _parents(prices: Prices, symbol: str, through: date) -> Iterator[tuple[str, date]]:
    """The companies whose spin-off or merger gave the first shares of `symbol`, each with the day before."""
    firsts = [(changes[0], name) for name, changes in prices.changes(symbol).items()]
    began = min((change.date for change, _ in firsts), default=date.max)
    for change, name in firsts:
        rows = prices.household.ledgers[name].account.transactions
        if change.date == began <= through and rows and type(row := rows[change.row]) is Exchange:
            eve = began - timedelta(1)
            parent = row.symbol and row.date == began and prices.identity.today(row.symbol, eve)
            if parent and parent != symbol:
                yield parent, eve


def _share(figure: Decimal | None, at: int, count: int) -> Decimal | None:
    """In whole cents that add up."""
    return None if figure is None else cents(figure * (at + 1) / count) - cents(figure * at / count)


def _summed(name: str, parts: Sequence[Part]) -> Part:
    doubts = [part.doubt for part in parts if part.doubt]
    return Part(
        name,
        total(part.gain for part in parts),
        total(part.ahead for part in parts),
        tuple(symbol for part in parts for symbol in part.symbols),
        min(part.since for part in parts),
        max(part.until for part in parts),
        next((part.missing for part in parts if part.missing), None),
        all_of(doubts) if doubts else None,
    )
