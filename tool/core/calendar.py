"""Days on which the New York Stock Exchange trades, and on which trades settle."""

from collections.abc import Container
from datetime import date, datetime, time, timedelta
from functools import cache

CLOSING_BELL = time(16)
_EARLY_BELL = time(13)
# A trade in the extended session still has that day's date.
LAST_TRADE = time(20)
_T_PLUS_TWO_FROM = date(2017, 9, 5)
_T_PLUS_ONE_FROM = date(2024, 5, 28)
# A day of mourning on which payments ran.
_CLOSED_BUT_SETTLING = (date(2025, 1, 9),)


@cache
def _exchange_holidays() -> Container[date]:
    # Loaded on use: it takes a fifth as long as a whole `validate`.
    import holidays

    return holidays.financial_holidays("NYSE")


def is_trading_day(day: date) -> bool:
    return day.weekday() < 5 and day not in _exchange_holidays()


@cache
def trading_days(first: date, last: date) -> tuple[date, ...]:
    days = (first + timedelta(offset) for offset in range((last - first).days + 1))
    return tuple(filter(is_trading_day, days))


def trading_day_through(day: date) -> date:
    """The last trading day on or before `day`."""
    while not is_trading_day(day):
        day -= timedelta(1)
    return day


def trading_day_before(day: date) -> date:
    return trading_day_through(day - timedelta(1))


def sale_day(day: date) -> date:
    """The first day from `day` on that a trade could be made."""
    return day if is_trading_day(day) else sale_day(day + timedelta(1))


def trading_day_after(day: date) -> date:
    return sale_day(day + timedelta(1))


def settlement_day(trade: date) -> date:
    """When the cash of a trade in stocks or ETFs moves."""
    day = trade
    for _ in range(1 if trade >= _T_PLUS_ONE_FROM else 2 if trade >= _T_PLUS_TWO_FROM else 3):
        day += timedelta(1)
        while not _settles_on(day):
            day += timedelta(1)
    return day


def _settles_on(day: date) -> bool:
    # On Columbus Day and Veterans Day the exchange is open but the banks are shut. Banks do not move a
    # Saturday's holiday to the Friday, as the federal calendar does.
    is_monday = day.weekday() == 0
    columbus = day.month == 10 and is_monday and 8 <= day.day <= 14
    veterans = day.month == 11 and (day.day == 11 or (day.day == 12 and is_monday))
    return day in _CLOSED_BUT_SETTLING or (is_trading_day(day) and not columbus and not veterans)


def is_past_the_bell(moment: datetime) -> bool:
    """Whether that day's close, which is early on the eves of some holidays, had come by this New York time."""
    day = moment.date()
    after_thanksgiving = day.month == 11 and day.weekday() == 4 and 23 <= day.day <= 29
    is_half_day = after_thanksgiving or (day.month, day.day) in ((7, 3), (12, 24))
    return moment.time() >= (_EARLY_BELL if is_half_day else CLOSING_BELL)


def last_close(moment: datetime) -> date:
    """The last trading day that had ended at `moment`, a New York time."""
    day = moment.date()
    return trading_day_through(day) if is_past_the_bell(moment) else trading_day_before(day)
