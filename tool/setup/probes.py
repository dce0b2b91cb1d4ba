"""What a gather asks of each source, tried once with the gather's own clients, about no symbol of the user's."""

from collections.abc import Callable, Mapping
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tool.core import calendar, clock
from tool.sources import fred, yahoo_search
from tool.sources.context import NEWS_WINDOW
from tool.sources.finnhub import Finnhub
from tool.sources.nasdaq import Nasdaq
from tool.sources.sec.edgar import Edgar
from tool.sources.tiingo import Tiingo
from tool.sources.yahoo import Yahoo

# By what it fetches, a call that raises Unavailable if that cannot be had.
Probes = Mapping[str, Callable[[], object]]
_FUND, _STOCK, _SERIES = "SPY", "AAPL", "DGS10"
_SOME_DAYS = timedelta(10)


class Source(NamedTuple):
    name: str
    gives: str
    # Of a folder for the cache, and the key.
    probes: Callable[[Path, str], Probes]
    needs: tuple[str, str] | None = None
    where: str = ""
    # It turns most programs away, and a review stands without it.
    is_dispensable: bool = False


def _yahoo(cache: Path, _: str) -> Probes:
    yahoo = Yahoo(cache, offline=False)
    yahoo.feed.lose_patience()
    return {
        "prices": partial(yahoo.fetch, _FUND, clock.today() - _SOME_DAYS),
        "headlines and sectors": partial(yahoo_search.search, yahoo.feed, _STOCK),
    }


def _nasdaq(cache: Path, _: str) -> Probes:
    return {
        "earnings calendar": partial(Nasdaq(cache, offline=False).probe, calendar.sale_day(clock.today()))
    }


def _fred_csv(cache: Path, _: str) -> Probes:
    csv = fred.FredCsv(cache, offline=False)
    csv.feed.lose_patience()
    return {"macro series": partial(csv.series, _SERIES, clock.today())}


def _sec(cache: Path, _: str) -> Probes:
    return Edgar(cache, offline=False).probes(_STOCK, clock.today())


def _tiingo(cache: Path, key: str) -> Probes:
    return {"prices": partial(Tiingo(cache, key, offline=False).fetch, _FUND, clock.today() - _SOME_DAYS)}


def _finnhub(cache: Path, key: str) -> Probes:
    finnhub, today = Finnhub(cache, key, offline=False), clock.today()
    finnhub.feed.lose_patience()
    return {
        "news": partial(finnhub.news, _STOCK, today - NEWS_WINDOW, today),
        "earnings dates": partial(finnhub.calendar, _STOCK, today),
        "surprises": partial(finnhub.results, _STOCK, today),
        "sectors": partial(finnhub.industry, _STOCK),
    }


def _fred_api(cache: Path, key: str) -> Probes:
    api, today = fred.FredApi(cache, key, offline=False), clock.today()
    api.feed.lose_patience()
    return {
        "macro series": partial(api.series, _SERIES, today),
        "release dates": partial(api.releases, min(fred.RELEASES), today, today + _SOME_DAYS),
    }


SOURCES = (
    Source("Yahoo", "prices, headlines and sectors", _yahoo),
    Source("Nasdaq", "earnings dates and surprises", _nasdaq, is_dispensable=True),
    Source("FRED", "rates, inflation, jobs and other macro data", _fred_csv),
    Source(
        "SEC",
        "filings, reported figures, valuation multiples and insiders' trades",
        _sec,
        ("SEC", "CONTACT"),
        "your e-mail address, which only SEC is sent",
    ),
    Source("Tiingo", "prices when Yahoo refuses", _tiingo, ("TIINGO", "KEY"), "a free key from tiingo.com"),
    Source(
        "Finnhub",
        "more news, earnings dates 100 days ahead, and four quarters of surprises",
        _finnhub,
        ("FINNHUB", "KEY"),
        "a free key from finnhub.io",
    ),
    Source(
        "FRED API",
        "release dates, and inflation and jobs as first published for a backdated review",
        _fred_api,
        ("FRED", "KEY"),
        "a free key from fred.stlouisfed.org",
    ),
)
