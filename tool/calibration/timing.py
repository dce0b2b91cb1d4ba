"""When git shows that something was said, and the first close at which it could be acted on."""

from datetime import date, datetime, time

from tool.book.git.log import Commit
from tool.core import calendar, clock

_EARLY_BELL = time(13)


def moment_of(commit: Commit) -> datetime:
    return commit.time.astimezone(clock.NEW_YORK)


def first_close_after(moment: datetime) -> date:
    day = moment.date()
    after_thanksgiving = day.month == 11 and day.weekday() == 4 and 23 <= day.day <= 29
    is_half_day = after_thanksgiving or (day.month, day.day) in ((7, 3), (12, 24))
    is_over = moment.time() >= (_EARLY_BELL if is_half_day else calendar.CLOSING_BELL)
    return calendar.trading_day_after(day) if is_over else calendar.sale_day(day)


def week_of(day: date) -> int:
    """Weeks start on Monday."""
    return (day.toordinal() - 1) // 7
