"""Daily prices from Yahoo's chart endpoint, which needs no key."""

import re
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from urllib.parse import parse_qs, quote, urlsplit

from tool.core import calendar, clock
from tool.core.names import SHARE_CLASS
from tool.net.cache import Recording, ReplyCache
from tool.net.feed import Feed, within
from tool.net.terms import COMPATIBLE_AGENT, Refused, Terms
from tool.sources.quotes import Quotes, UnknownSymbol, has_latest_close
from tool.sources.source import Source
from tool.sources.yahoo_chart import Chart, says_unknown_ticker

# Yahoo publishes no limit. yahoo-finance2 keeps four requests under way, and like yfinance it never pauses.
TERMS = Terms("YAHOO", "Yahoo", per_second=4, agent=COMPATIBLE_AGENT)
HOST = "https://query1.finance.yahoo.com"


def yahoo_symbol(symbol: str) -> str:
    return re.sub(rf"^([A-Z]+)\.({SHARE_CLASS})$", r"\1-\2", symbol)


def _stamp(day: date) -> int:
    return int(datetime.combine(day, time(), UTC).timestamp())


class Yahoo:
    name = TERMS.name
    workers = 4

    def __init__(self, root: Path, *, offline: bool) -> None:
        self.feed = Feed(root, TERMS, offline=offline)

    def fetch(self, symbol: str, start: date) -> Quotes:
        # Yahoo adjusts for splits up to the real today, so the window reaches it even when the clock is set.
        end = max(clock.today(), clock.real_now().date()) + timedelta(2)
        url = TERMS.url(
            HOST,
            f"/v8/finance/chart/{quote(yahoo_symbol(symbol))}",
            period1=_stamp(start - timedelta(1)),
            period2=_stamp(end),
            interval="1d",
            events="div|split",
        )
        try:
            return self.feed.read(symbol, url, _quotes, has_latest_close)
        except Refused as refusal:
            if says_unknown_ticker(refusal.body):
                self.feed.cache.put(f"unknown-{symbol}", Recording("", clock.now(), b""))
                raise UnknownSymbol("Yahoo has no prices under that ticker", "check its spelling") from None
            raise


def was_unknown(root: Path, symbol: str) -> bool:
    """Whether Yahoo said in the past month that it has no such ticker."""
    mark = ReplyCache(root, "yahoo").get(f"unknown-{symbol}")
    return mark is not None and within(timedelta(30))(mark)


def _quotes(recording: Recording) -> Quotes:
    chart = Chart(recording.body, calendar.last_close(min(recording.fetched, clock.now())))
    first_stamp = int(parse_qs(urlsplit(recording.url).query)["period1"][0])
    asked_from = datetime.fromtimestamp(first_stamp, UTC).date() + timedelta(1)
    batch = recording.batch("yahoo")
    return Quotes(chart.bars, chart.currency, chart.name, chart.type, asked_from, batch, chart.later)


SOURCE = Source("Yahoo", "prices, headlines and sectors", Yahoo)
