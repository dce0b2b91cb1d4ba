"""Nasdaq's earnings calendar, which needs no key. One request gives one day, for every company."""

import re
import threading
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path

import msgspec
from dateutil.parser import parse as parse_day

from tool.core.names import parse_symbol
from tool.net.cache import Recording
from tool.net.feed import Feed, same_day
from tool.net.terms import Refused, Terms, Unavailable
from tool.sources.records import Report, attempt
from tool.sources.source import Source

_HOST = "https://api.nasdaq.com"
_TERMS = Terms(
    "NASDAQ",
    "Nasdaq",
    # Nasdaq publishes no limit, and OpenBB asks for all its days at once.
    per_second=2,
    headers={
        "Accept": "application/json, text/plain, */*",
        "Accept-Language": "en-US,en;q=0.9",
        "Origin": "https://www.nasdaq.com",
        "Referer": "https://www.nasdaq.com/",
    },
    timeout=5,
    patience=0,
    refuses_by_silence=True,
    remedy="it turns most programs away, so set TOOL_FINNHUB_KEY to a free key, or try another TOOL_NASDAQ_AGENT",
    fatal={403: "Nasdaq refused the request"},
)
_HOURS = {"time-pre-market": "before the open", "time-after-hours": "after the close"}
# By then a day's results have been filled in.
_SETTLED = timedelta(3)


class _OtherDay(Unavailable):
    """The service works, but did not answer for this day."""


class _Row(msgspec.Struct, rename="camel"):
    symbol: str
    time: str | None = None
    fiscal_quarter_ending: str | None = None
    eps_forecast: str | None = None
    eps: str | None = None


class _Day(msgspec.Struct, rename="camel"):
    as_of: str | None = None
    rows: list[_Row] | None = None


class _Status(msgspec.Struct, rename="camel"):
    r_code: int = 200


class _Reply(msgspec.Struct):
    data: _Day | None
    status: _Status | None = None


class Nasdaq:
    def __init__(self, root: Path, *, offline: bool) -> None:
        self.feed = Feed(root, _TERMS, offline=offline)
        self._lock = threading.Lock()
        self._days: dict[date, dict[str, Report] | Unavailable] = {}

    def first_report(self, symbol: str, days: Iterable[date], *, made: bool) -> Report | None:
        """The first among the days that has been `made`, or has not. None only if each day was seen."""
        failure = None
        for day in days:
            reports = self._on(day)
            if isinstance(reports, Unavailable):
                failure = failure or reports
            elif (report := reports.get(symbol)) and (report.actual is not None) == made:
                return report
        if failure:
            raise Unavailable.of(failure.doubt)
        return None

    def _on(self, day: date) -> dict[str, Report] | Unavailable:
        def fresh(recording: Recording) -> bool:
            return same_day(recording) or (
                recording.fetched.date() >= day + _SETTLED and b'"symbol"' in recording.body
            )

        with self._lock:
            if day not in self._days:
                found = self._days[day] = attempt(
                    self.feed.read, str(day), _url(day), partial(_parse, day), fresh
                )
                # Days are asked for one at a time, so waiting out a hang for each would take minutes.
                if isinstance(found, Unavailable) and not isinstance(found, Refused | _OtherDay):
                    self.feed.stop(found)
            return self._days[day]


def _url(day: date) -> str:
    return _TERMS.url(_HOST, "/api/calendar/earnings", date=day)


def _parse(day: date, recording: Recording) -> dict[str, Report]:
    reply = msgspec.json.decode(recording.body, type=_Reply)
    if reply.status and reply.status.r_code != 200:
        raise Refused(_TERMS.name, reply.status.r_code, remedy=_TERMS.remedy)
    listed = reply.data
    if listed is None or not listed.rows:
        return {}
    if parse_day(listed.as_of or "").date() != day:
        raise _OtherDay("Nasdaq answered for another day", _TERMS.remedy)
    reports, batch = {}, recording.batch("nasdaq")
    for row in listed.rows:
        month = re.fullmatch(r"([A-Z][a-z]{2})/(\d{4})", row.fiscal_quarter_ending or "")
        quarter = f"quarter to {month[1]} {month[2]}" if month else ""
        with suppress(ValueError):
            reports[parse_symbol(row.symbol)] = Report(
                day,
                batch,
                quarter,
                _HOURS.get(row.time or "", ""),
                _dollars(row.eps_forecast),
                _dollars(row.eps),
            )
    return reports


def _dollars(text: str | None) -> Decimal | None:
    """`$1.33`; a loss is `($0.24)`."""
    parts = re.fullmatch(r"([(-]?)\$?(-?)([0-9][0-9,]{0,12}(?:\.[0-9]{1,6})?)\)?", text or "")
    return Decimal(parts[3].replace(",", "")) * (-1 if parts[1] or parts[2] else 1) if parts else None


SOURCE = Source("Nasdaq", "earnings dates and surprises", Nasdaq, is_dispensable=True)
