"""Macro series from FRED: its CSV with no key, and its API with one, which also knows what was published when."""

from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path
from re import fullmatch, sub
from typing import TypeVar

import msgspec

from tool.core import calendar, clock
from tool.core.text import outside_text
from tool.net.cache import Recording
from tool.net.feed import Feed, same_day
from tool.net.terms import LIBRARY_AGENT, TRY_LATER, Barred, Terms, Unavailable
from tool.sources import exchange_rates
from tool.sources.records import Release, Series
from tool.sources.source import Source

T = TypeVar("T")
_CSV_HOST, _API_HOST = "https://fred.stlouisfed.org", "https://api.stlouisfed.org"
# The CSV's server is reported never to answer a User-Agent that it does not know.
_TERMS = Terms("FRED", "FRED", per_second=2, agent=LIBRARY_AGENT, refuses_by_silence=True)
_CSV_TERMS = _TERMS._replace(
    timeout=8, remedy="set TOOL_FRED_KEY to a free key, or TOOL_FRED_AGENT to another User-Agent"
)
# A year-on-year change, of a month that was published late.
_HISTORY = timedelta(520)
_MOST_PAGES = 20
RELEASES = {10: "Consumer prices (CPI) are published", 50: "The jobs report is published"}


def _next_monday(day: date) -> date:
    return calendar.sale_day(day + timedelta(7 - day.weekday()))


def _that_day(day: date) -> date:
    return day


# When a day's value is public. None for a monthly series, which comes out on no fixed day and is then revised.
PUBLISHED: dict[str, Callable[[date], date] | None] = {
    **dict.fromkeys(("DGS3MO", "DGS2", "DGS10", "T10Y2Y", "T10Y3M", "VIXCLS", "DCOILWTICO"), _that_day),
    **dict.fromkeys(("DFF", "BAMLH0A0HYM2"), calendar.trading_day_after),
    "DTWEXBGS": _next_monday,
    **dict.fromkeys(("CPIAUCSL", "CPILFESL", "UNRATE", "PAYEMS")),
}
_WHEN_PUBLIC = PUBLISHED | dict.fromkeys(exchange_rates.SERIES.values(), _next_monday)


class _Observation(msgspec.Struct):
    realtime_start: date
    date: date
    value: str


class _Page(msgspec.Struct):
    count: int
    offset: int
    observations: list[_Observation]


class _Day(msgspec.Struct):
    date: date


class _Days(msgspec.Struct):
    release_dates: list[_Day]


class _Error(msgspec.Struct):
    error_message: str


class FredCsv:
    def __init__(self, root: Path, *, offline: bool) -> None:
        self.feed = Feed(root, _CSV_TERMS, offline=offline)

    def series(self, id: str, day: date) -> Series:
        url = _TERMS.url(_CSV_HOST, "/graph/fredgraph.csv", id=id, cosd=day - _HISTORY)
        values, recording = self.feed.read(id, url, partial(_parse_csv, id), same_day)
        published, fetched = _WHEN_PUBLIC[id], recording.fetched.date()
        if fetched > day or max(values, default=day) > day:
            if published is None:
                raise Unavailable(
                    "what had been published by a past date is known only with TOOL_FRED_KEY",
                    "set it to a free key",
                )
            values = {
                on: value
                for on, value in values.items()
                if day - _HISTORY <= on <= day and published(on) <= day
            }
        return _series(id, values, min(day, fetched), recording)


class FredApi:
    def __init__(self, root: Path, key: str, *, offline: bool) -> None:
        terms = _TERMS._replace(secret_query={"api_key": key}, explain=partial(_explain, key))
        self.feed = Feed(root, terms, offline=offline)

    def series(self, id: str, day: date) -> Series:
        # FRED refuses a vintage later than its own today, which begins an hour after New York's.
        vintage = {"realtime_start": day, "realtime_end": day} if day < clock.real_now().date() else {}
        rows: list[_Observation] = []
        for _ in range(_MOST_PAGES):
            query = {"series_id": id, "observation_start": day - _HISTORY, **vintage, "offset": len(rows)}
            page, recording = self._read(f"api-{id}-{len(rows)}", "series/observations", _Page, query)
            if page.offset != len(rows):
                break
            rows += page.observations
            if len(rows) >= page.count:
                known = sorted(
                    (row for row in rows if row.realtime_start <= day), key=lambda row: row.realtime_start
                )
                values = _numbers({row.date: row.value for row in known if row.date <= day})
                return _series(id, values, min(day, recording.fetched.date()), recording)
        raise Unavailable("FRED did not send the whole series", TRY_LATER)

    def releases(self, id: int, first: date, last: date) -> list[Release]:
        query = {
            "release_id": id,
            "realtime_start": first - timedelta(1),
            "include_release_dates_with_no_data": "true",
        }
        days, recording = self._read(f"release-{id}", "release/dates", _Days, query)
        batch = recording.batch("fred")
        return [
            Release(each.date, RELEASES[id], batch)
            for each in days.release_dates
            if first <= each.date <= last
        ]

    def _read(self, key: str, path: str, shape: type[T], query: dict[str, object]) -> tuple[T, Recording]:
        url = _TERMS.url(_API_HOST, f"/fred/{path}", **query, file_type="json")
        return self.feed.read(
            key, url, lambda reply: (msgspec.json.decode(reply.body, type=shape), reply), same_day
        )


def _explain(key: str, status: int, body: bytes) -> Unavailable | None:
    """A 400 may be about the key, the series or the dates, and only its text says which."""
    try:
        said = msgspec.json.decode(body, type=_Error).error_message
    except ValueError:
        return None
    if "api_key" in sub(r"\S+://\S+", "", said):
        return Barred("FRED did not accept TOOL_FRED_KEY", "copy the key again from your account there")
    said = outside_text(sub(r"\S+://\S+", "…", said).replace(key, "…"), 160).rstrip(".")
    return Unavailable(
        f'FRED refused the request (HTTP {status}), saying "{said}"', "if it lasts, upgrade Thesisbook"
    )


def _parse_csv(id: str, recording: Recording) -> tuple[dict[date, Decimal], Recording]:
    header, *lines = recording.body.decode("utf-8-sig").split() or [""]
    if header.partition(",")[2] != id:
        raise ValueError(header)
    # Should `cosd` be ignored, decades of rows come.
    rows = (line.split(",") for line in lines[-2500:])
    return _numbers({date.fromisoformat(day): text for day, text in rows}), recording


def _numbers(texts: dict[date, str]) -> dict[date, Decimal]:
    """A missing value is blank, or a full stop."""
    return {
        day: Decimal(text)
        for day, text in sorted(texts.items())
        if fullmatch(r"-?[0-9]{1,12}(\.[0-9]{1,12})?", text)
    }


def _series(id: str, values: dict[date, Decimal], seen: date, recording: Recording) -> Series:
    if not values:
        raise Unavailable("FRED has no value for it by this date")
    published = _WHEN_PUBLIC[id]
    return Series(values, min(seen, published(max(values))) if published else seen, recording.batch("fred"))


CSV_SOURCE = Source("FRED", "rates, inflation, jobs and other macro data", FredCsv)
API_SOURCE = Source(
    "FRED API",
    "release dates, and inflation and jobs as first published for a backdated review",
    FredApi,
    ("FRED", "KEY"),
    "a free key from fred.stlouisfed.org",
)
