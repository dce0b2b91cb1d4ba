"""When a company reports next, and how its last reports went: from a keyed source if one answers, otherwise Nasdaq."""

from datetime import date, timedelta
from functools import partial

from tool.core import calendar
from tool.net.terms import Unavailable
from tool.sources.nasdaq import Nasdaq
from tool.sources.records import Report, attempt, first_answer
from tool.sources.source import EarningsSource

_DAYS_BACK = 7


def _trading_days(first: date, offsets: range) -> list[date]:
    return [day for offset in offsets if calendar.is_trading_day(day := first + timedelta(offset))]


class Earnings:
    def __init__(self, nasdaq: Nasdaq, keyed: list[EarningsSource], day: date, days_ahead: int) -> None:
        self._nasdaq, self._keyed, self._day, self._days_ahead = nasdaq, keyed, day, days_ahead

    def next_report(self, symbol: str) -> Report | None:
        coming = [
            each
            for each in self._calendar(symbol)
            if each.actual is None and (each.day or date.min) >= self._day
        ]
        if coming:
            return min(coming, key=lambda each: each.day or date.max)
        return self._nasdaq.first_report(
            symbol, _trading_days(self._day, range(self._days_ahead + 1)), made=False
        )

    def past_reports(self, symbol: str, filed: date | None, *, with_undated: bool) -> list[Report]:
        """Newest first. `filed` is the day of the last results filed with the SEC, if that is known."""
        listed = self._calendar(symbol)
        reports = [each for each in listed if (each.day or date.max) <= self._day]
        to_come = {each.quarter for each in listed if each not in reports}
        if self._keyed and with_undated:
            # Either of SEC and the calendar can be the first to know of a report, so it takes both.
            last = max([filed, *(each.day for each in reports if each.day)]) if filed and listed else None
            results = attempt(
                first_answer, [partial(each.results, symbol, self._day, last) for each in self._keyed]
            )
            reports = reports if isinstance(results, Unavailable) else results + reports
        by_quarter = {
            each.quarter: each for each in reports if each.actual is not None and each.quarter not in to_come
        }
        if by_quarter:
            return [by_quarter[quarter] for quarter in sorted(by_quarter, reverse=True)]
        days = _trading_days(self._day, range(0, -_DAYS_BACK, -1))
        if filed:
            # Results that come after the close can be filed on the next day.
            days += [filed, calendar.trading_day_before(filed)]
        report = self._nasdaq.first_report(symbol, days, made=True)
        return [report] if report else []

    def _calendar(self, symbol: str) -> list[Report]:
        fetches = [partial(each.calendar, symbol, self._day) for each in self._keyed]
        found = attempt(first_answer, fetches) if fetches else []
        return [] if isinstance(found, Unavailable) else found
