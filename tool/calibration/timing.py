"""When git shows that something was said, and the first close at which it could be acted on."""

from datetime import date, datetime

from tool.book.git.log import Commit
from tool.core import calendar, clock


def moment_of(commit: Commit) -> datetime:
    return commit.time.astimezone(clock.NEW_YORK)


def first_close_after(moment: datetime) -> date:
    day = moment.date()
    return calendar.trading_day_after(day) if calendar.is_past_the_bell(moment) else calendar.sale_day(day)


def week_of(day: date) -> int:
    """Weeks start on Monday."""
    return (day.toordinal() - 1) // 7
