"""Daily prices from Yahoo's chart endpoint, which needs no key."""

import re
import threading
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import parse_qs, quote, urlencode, urlsplit

from tool.core import calendar, clock, config
from tool.core.names import SHARE_CLASS
from tool.net.cache import Recording, ReplyCache
from tool.sources.quotes import NoQuotes, Quotes
from tool.sources.yahoo_chart import Chart

if TYPE_CHECKING:
    from tool.net.service import Service

_URL = "https://query1.finance.yahoo.com"
# Long enough to resume an interrupted gather, short enough to catch a fund's late close.
_REUSE_FOR = timedelta(minutes=30)


def yahoo_symbol(symbol: str) -> str:
    return re.sub(rf"^([A-Z]+)\.({SHARE_CLASS})$", r"\1-\2", symbol)


def _stamp(day: date) -> int:
    return int(datetime.combine(day, time(), UTC).timestamp())


class Yahoo:
    name = "Yahoo"

    def __init__(self, root: Path, *, offline: bool) -> None:
        self._cache = ReplyCache(root, "yahoo")
        self._offline = offline
        self._lock = threading.Lock()
        self._service: Service | None = None

    def fetch(self, symbol: str, start: date) -> Quotes:
        cached = self._cache.get(symbol)
        if self._offline:
            if cached is None:
                raise NoQuotes("the gather ran offline")
            return _quotes(cached)
        # Yahoo adjusts for splits up to the real today, so the window reaches it even when the clock is set.
        end = max(clock.today(), clock.real_now().date()) + timedelta(2)
        query = {
            "period1": _stamp(start - timedelta(1)),
            "period2": _stamp(end),
            "interval": "1d",
            "events": "div|split",
        }
        url = f"{config.service_url('YAHOO', _URL)}/v8/finance/chart/{quote(yahoo_symbol(symbol))}?{urlencode(query)}"
        if cached and cached.url == config.public_url(url) and _is_fresh(cached):
            return _quotes(cached)
        recording = Recording(config.public_url(url), clock.now(), self._download(url))
        quotes = _quotes(recording)
        self._cache.put(symbol, recording)
        return quotes

    def stop(self) -> None:
        if self._service:
            self._service.stop()

    def _download(self, url: str) -> bytes:
        # Imported here so that a gather with nothing to fetch does not load httpx.
        from tool.net.service import Service, Unavailable

        with self._lock:
            self._service = self._service or Service("YAHOO", self.name, per_second=1)
        try:
            reply = self._service.get(url)
        except Unavailable as failure:
            raise NoQuotes(str(failure)) from None
        if reply.status in (400, 404):
            raise NoQuotes("Yahoo has no prices under that ticker; check its spelling")
        if reply.status != 200:
            raise NoQuotes(f"Yahoo refused the request (HTTP {reply.status})")
        return reply.body


def _is_fresh(recording: Recording) -> bool:
    now = clock.now()
    same_close = calendar.last_close(recording.fetched) == calendar.last_close(now)
    return same_close and timedelta(0) <= now - recording.fetched < _REUSE_FOR


def _quotes(recording: Recording) -> Quotes:
    chart = Chart(recording.body, calendar.last_close(min(recording.fetched, clock.now())))
    first_stamp = int(parse_qs(urlsplit(recording.url).query)["period1"][0])
    asked_from = datetime.fromtimestamp(first_stamp, UTC).date() + timedelta(1)
    return Quotes(chart.bars, chart.currency, chart.name, chart.type, asked_from, recording.batch("yahoo"))
