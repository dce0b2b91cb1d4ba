"""News, earnings and sectors from Finnhub, for a user with a free key."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import TypeVar

import msgspec

from tool.core import clock
from tool.net.cache import Recording
from tool.net.feed import Feed, Freshness, same_day, within
from tool.net.terms import Barred, Refused, Terms, Unavailable
from tool.sources.records import News, Report, Story
from tool.sources.source import Source
from tool.sources.yahoo_search import NEWS_KEEPS, Stamp

T = TypeVar("T")
_HOST = "https://finnhub.io"
_HOURS = {"bmo": "before the open", "amc": "after the close", "dmh": "during the day"}
_A_QUARTER = timedelta(100)
# A report's results are filled in within days. Should they be later, the calendar has them for a month, so the two
# spans together must be shorter than that.
_SETTLED, _RESULTS_KEEP = timedelta(7), timedelta(20)


class _Item(msgspec.Struct):
    datetime: Stamp = 0
    headline: str = ""
    source: str = ""
    summary: str = ""
    url: str = ""


class _Entry(msgspec.Struct, rename="camel"):
    symbol: str
    date: date
    year: int
    quarter: int
    hour: str | None = None
    eps_estimate: Decimal | None = None
    eps_actual: Decimal | None = None


class _Calendar(msgspec.Struct, rename="camel"):
    earnings_calendar: list[_Entry]


class _Result(msgspec.Struct):
    symbol: str
    # The end of a calendar quarter: neither the day of the report nor the end of the fiscal one.
    period: date
    year: int
    quarter: int
    estimate: Decimal | None = None
    actual: Decimal | None = None


class _Profile(msgspec.Struct, rename="camel"):
    finnhub_industry: str | None = None


def _quarter(row: _Entry | _Result) -> str:
    return f"fiscal {row.year} Q{row.quarter}"


def _explain(status: int, body: bytes) -> Unavailable | None:
    # What the free plan does not cover can be refused with 401 too, and the text says "access".
    if status in (401, 403) and b"access" in body:
        return Refused("Finnhub", status, body, "that takes a paid plan there")
    if status == 401:
        return Barred("Finnhub did not accept TOOL_FINNHUB_KEY", "copy the key again from your account there")
    return None


class Finnhub:
    def __init__(self, root: Path, key: str, *, offline: bool) -> None:
        terms = Terms("FINNHUB", "Finnhub", per_second=1, headers={"X-Finnhub-Token": key}, explain=_explain)
        self.feed = Feed(root, terms, offline=offline)

    def news(self, symbol: str, first: date, last: date) -> News:
        def parse(recording: Recording) -> News:
            stories = [
                Story(
                    item.headline,
                    item.source,
                    datetime.fromtimestamp(item.datetime, clock.NEW_YORK),
                    item.url,
                    item.summary,
                )
                for item in msgspec.json.decode(recording.body, type=list[_Item])
            ]
            return News(stories, recording.batch("finnhub"))

        return self._read("company-news", symbol, parse, within(NEWS_KEEPS), {"from": first, "to": last})

    def calendar(self, symbol: str, day: date) -> list[Report]:
        """Reports near the day, past and to come."""

        def parse(recording: Recording) -> list[Report]:
            batch = recording.batch("finnhub")
            return [
                Report(
                    row.date,
                    batch,
                    _quarter(row),
                    _HOURS.get(row.hour or "", ""),
                    row.eps_estimate,
                    row.eps_actual,
                )
                for row in msgspec.json.decode(recording.body, type=_Calendar).earnings_calendar
                if row.symbol == symbol
            ]

        return self._read(
            "calendar/earnings", symbol, parse, same_day, {"from": day - _A_QUARTER, "to": day + _A_QUARTER}
        )

    def results(self, symbol: str, day: date, last_reported: date | None = None) -> list[Report]:
        """The last few quarters, which come without the days on which they were reported."""

        def is_fresh(recording: Recording) -> bool:
            is_complete = last_reported is not None and recording.fetched.date() >= last_reported + _SETTLED
            return same_day(recording) or (is_complete and within(_RESULTS_KEEP)(recording))

        def parse(recording: Recording) -> list[Report]:
            batch = recording.batch("finnhub")
            return [
                Report(None, batch, _quarter(row), "", row.estimate, row.actual)
                for row in msgspec.json.decode(recording.body, type=list[_Result])
                if row.symbol == symbol and recording.fetched.date() <= day
            ]

        return self._read("stock/earnings", symbol, parse, is_fresh, {})

    def industry(self, symbol: str) -> str:
        def parse(recording: Recording) -> str:
            return msgspec.json.decode(recording.body, type=_Profile).finnhub_industry or ""

        return self._read("stock/profile2", symbol, parse, within(timedelta(30)), {})

    def _read(
        self,
        path: str,
        symbol: str,
        parse: Callable[[Recording], T],
        fresh: Freshness,
        query: dict[str, date],
    ) -> T:
        url = self.feed.terms.url(_HOST, f"/api/v1/{path}", symbol=symbol, **query)
        return self.feed.read(f"{path.replace('/', '-')}-{symbol}", url, parse, fresh)


SOURCE = Source(
    "Finnhub",
    "more news, earnings dates 100 days ahead, and four quarters of surprises",
    Finnhub,
    ("FINNHUB", "KEY"),
    "a free key from finnhub.io",
)
