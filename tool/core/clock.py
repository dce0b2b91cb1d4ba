"""The one clock. It runs on New York time, and `TOOL_NOW` sets it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from zoneinfo import ZoneInfo

from tool.core.errors import WrongCall

NEW_YORK = ZoneInfo("America/New_York")


def is_simulated() -> bool:
    return bool(os.environ.get("TOOL_NOW"))


def is_bare_date() -> bool:
    """`TOOL_NOW` gives a day and no time."""
    return is_simulated() and ":" not in os.environ["TOOL_NOW"]


def real_now() -> datetime:
    return datetime.now(NEW_YORK).replace(microsecond=0)


def now() -> datetime:
    setting = os.environ.get("TOOL_NOW")
    if not setting:
        return real_now()
    try:
        # A bare date means that evening, when the day's closes are known.
        moment = datetime.fromisoformat(f"{setting}T18:00" if is_bare_date() else setting)
    except ValueError:
        raise WrongCall(
            "bad_setting", f"TOOL_NOW is {setting!r}; write it as 2026-03-15 or 2026-03-15T18:00."
        ) from None
    return moment.astimezone(NEW_YORK) if moment.tzinfo else moment.replace(tzinfo=NEW_YORK)


def today() -> date:
    return now().date()


@contextmanager
def set_to(moment: str) -> Iterator[None]:
    """Set the clock for this process and for the git hooks that it starts."""
    before = os.environ.get("TOOL_NOW", "")
    os.environ["TOOL_NOW"] = moment
    try:
        yield
    finally:
        os.environ["TOOL_NOW"] = before


def refuse_future(day: date | None) -> None:
    if day and day > today():
        raise WrongCall("future_date", f"{day} is after today, {today()}, in New York.")
