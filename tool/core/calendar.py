"""Days on which the New York Stock Exchange trades."""

from datetime import date, datetime, time, timedelta

import holidays

CLOSING_BELL = time(16)
_CLOSED = holidays.financial_holidays("NYSE")


def is_trading_day(day: date) -> bool:
    return day.weekday() < 5 and day not in _CLOSED


def trading_day_through(day: date) -> date:
    """The last trading day on or before `day`."""
    while not is_trading_day(day):
        day -= timedelta(1)
    return day


def trading_day_before(day: date) -> date:
    return trading_day_through(day - timedelta(1))


def last_close(moment: datetime) -> date:
    """The last trading day that had ended at `moment`, a New York time."""
    day = moment.date()
    return trading_day_through(day) if moment.time() >= CLOSING_BELL else trading_day_before(day)
