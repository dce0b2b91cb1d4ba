"""Daily prices from Tiingo, for a user with a free key. They come as traded."""

from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated
from urllib.parse import parse_qs, urlsplit

import msgspec

from tool.book.prices import Bar
from tool.core import calendar, clock
from tool.core.figures import rounded
from tool.core.names import is_us_listing
from tool.net.cache import Recording
from tool.net.feed import Feed
from tool.net.terms import Refused, Terms
from tool.sources.quotes import NoQuotes, Quotes, UnknownSymbol, has_latest_close
from tool.sources.source import Source
from tool.sources.yahoo import yahoo_symbol

_HOST = "https://api.tiingo.com"
_BAD_KEY = "Tiingo did not accept TOOL_TIINGO_KEY"
_Figure = Annotated[float, msgspec.Meta(ge=0, lt=1e14)] | None


class _Row(msgspec.Struct, rename="camel"):
    date: str
    close: _Figure
    open: _Figure = None
    high: _Figure = None
    low: _Figure = None
    volume: _Figure = None
    div_cash: _Figure = None
    split_factor: _Figure = None


class Tiingo:
    name = "Tiingo"
    # One at a time, so that its allowance goes to the symbols that come first.
    workers = 1

    def __init__(self, root: Path, key: str, *, offline: bool) -> None:
        terms = Terms(
            "TIINGO",
            self.name,
            per_second=4,
            headers={"Authorization": f"Token {key}"},
            patience=0,
            remedy="copy the key again from your account there",
            fatal={401: _BAD_KEY, 403: _BAD_KEY},
            quotas=((50, 3600), (1000, 86400)),
        )
        self.feed = Feed(root, terms, offline=offline)

    def fetch(self, symbol: str, start: date) -> Quotes:
        # Its replies name no currency, so only US listings are asked for.
        if not is_us_listing(symbol):
            raise UnknownSymbol("Tiingo has only US listings")
        url = self.feed.terms.url(
            _HOST, f"/tiingo/daily/{yahoo_symbol(symbol)}/prices", startDate=start, endDate=clock.today()
        )
        try:
            return self.feed.read(symbol, url, _quotes, has_latest_close)
        except Refused as refusal:
            raise (
                UnknownSymbol("Tiingo has no prices under that ticker") if refusal.status == 404 else refusal
            ) from None


def _quotes(recording: Recording) -> Quotes:
    through = calendar.last_close(min(recording.fetched, clock.now()))
    bars = {
        day: _bar(day, row, close)
        for row in msgspec.json.decode(recording.body, type=list[_Row])
        # The stamp is a trading date, whatever zone it claims.
        if (day := date.fromisoformat(row.date[:10])) <= through and (close := _price(row.close))
    }
    if not bars:
        raise NoQuotes("Tiingo has no prices for it")
    asked_from = date.fromisoformat(parse_qs(urlsplit(recording.url).query)["startDate"][0])
    return Quotes(sorted(bars.values()), "USD", "", "", asked_from, recording.batch("tiingo"))


def _bar(day: date, row: _Row, close: Decimal) -> Bar:
    split = _number(row.split_factor, 9) if row.split_factor != 1 else None
    prices = _price(row.open), _price(row.high), _price(row.low)
    return Bar(day, *prices, close, _number(row.volume, 0), _number(row.div_cash, 6), split)


def _number(figure: float | None, places: int) -> Decimal | None:
    return rounded(Decimal(str(figure or 0)), places) or None


def _price(figure: float | None) -> Decimal | None:
    fine = _number(figure, 4)
    return rounded(fine, 2) if fine and fine == rounded(fine, 2) else fine


SOURCE = Source(
    "Tiingo", "prices when Yahoo refuses", Tiingo, ("TIINGO", "KEY"), "a free key from tiingo.com"
)
