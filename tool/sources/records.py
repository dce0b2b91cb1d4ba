"""What the sources of news, earnings and macro data give, whichever service it came from."""

from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple, ParamSpec, TypeVar

from tool.book.models.security import Batch
from tool.net.terms import Unavailable

T = TypeVar("T")
NEWS_WINDOW = timedelta(14)
P = ParamSpec("P")


class Story(NamedTuple):
    headline: str
    publisher: str
    published: datetime
    link: str
    # None where the service itself vouches that the story is about the symbol.
    summary: str | None = None


class News(NamedTuple):
    stories: list[Story]
    batch: Batch


class Report(NamedTuple):
    """An earnings report. The EPS figures are those that analysts follow, which need not be GAAP."""

    day: date | None
    batch: Batch
    quarter: str = ""
    hour: str = ""
    estimate: Decimal | None = None
    actual: Decimal | None = None


class Series(NamedTuple):
    """Only what had been published by the review's day. `known` is the day by which the last value had been."""

    values: dict[date, Decimal]
    known: date
    batch: Batch


class Release(NamedTuple):
    day: date
    title: str
    batch: Batch


def attempt(fetch: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | Unavailable:
    """The answer, or the reason why there is none."""
    try:
        return fetch(*args, **kwargs)
    except Unavailable as failure:
        return failure


def first_answer(fetches: Iterable[Callable[[], T]]) -> T:
    """Each is tried in turn. If all fail, the last one's failure is raised."""
    *earlier, last = fetches
    for fetch in earlier:
        if not isinstance(found := attempt(fetch), Unavailable):
            return found
    return last()
