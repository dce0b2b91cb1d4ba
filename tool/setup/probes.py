"""What a gather asks of each source, tried once with the gather's own clients, about no symbol of the user's."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import cache, partial

from tool.core import calendar, clock
from tool.net.terms import Unavailable
from tool.sources import fred, yahoo_search
from tool.sources.nasdaq import Nasdaq
from tool.sources.quotes import PriceSource
from tool.sources.records import NEWS_WINDOW, attempt
from tool.sources.sec.edgar import Edgar, Listed
from tool.sources.sec.figures import with_figures
from tool.sources.sec.insiders import fetch_form4
from tool.sources.source import Client, EarningsSource, IndustrySource, MacroSource, NewsSource, ReleaseSource
from tool.sources.yahoo import Yahoo

# What it fetches, and a call that raises Unavailable if that cannot be had.
Probe = tuple[str, Callable[[], object]]
_FUND, _STOCK, _SERIES = "SPY", "AAPL", "DGS10"
_SOME_DAYS = timedelta(10)


def probes(client: Client) -> Iterator[Probe]:
    today = clock.today()
    client.feed.lose_patience()
    if isinstance(client, PriceSource):
        yield "prices", partial(client.fetch, _FUND, today - _SOME_DAYS)
    if isinstance(client, NewsSource):
        yield "news", partial(client.news, _STOCK, today - NEWS_WINDOW, today)
    if isinstance(client, EarningsSource):
        yield "earnings dates", partial(client.calendar, _STOCK, today)
        yield "surprises", partial(client.results, _STOCK, today)
    if isinstance(client, IndustrySource):
        yield "sectors", partial(client.industry, _STOCK)
    if isinstance(client, MacroSource):
        yield "macro series", partial(client.series, _SERIES, today)
    if isinstance(client, ReleaseSource):
        yield "release dates", partial(client.releases, min(fred.RELEASES), today, today + _SOME_DAYS)
    if isinstance(client, Yahoo):
        yield "headlines and sectors", partial(yahoo_search.search, client.feed, _STOCK)
    if isinstance(client, Nasdaq):
        yield (
            "earnings calendar",
            partial(client.first_report, _STOCK, [calendar.sale_day(today)], made=False),
        )
    if isinstance(client, Edgar):
        yield from _of_sec(client, today)


def _of_sec(edgar: Edgar, day: date) -> Iterator[Probe]:
    """Each fails with those that it builds on, which are not asked twice."""

    def ciks() -> list[int]:
        return edgar.identify(_STOCK, None, day)[0]

    answer = cache(lambda: attempt(lambda: edgar.listed(_STOCK, ciks(), day)))

    def listed() -> Listed:
        if isinstance(found := answer(), Unavailable):
            raise found
        return found

    def figures() -> None:
        company, replies = listed()
        with_figures(edgar.site, company, _STOCK, replies)
        if company.gaps:
            raise Unavailable.of(company.gaps[0])

    def document() -> object:
        if form := next((each for each in listed()[0].filings if each.base_form == "4"), None):
            return fetch_form4(edgar.site, form)
        raise Unavailable(f"SEC lists no Form 4 of {_STOCK} to try")

    yield "tickers", ciks
    yield "lists of filings", listed
    yield "reported figures", figures
    yield "documents", document
