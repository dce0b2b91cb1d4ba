"""What every source of daily prices gives."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple, Protocol, runtime_checkable

from tool.book.models.security import Batch
from tool.book.prices import Bar
from tool.core import calendar, clock
from tool.net.cache import Recording
from tool.net.feed import within
from tool.net.terms import Unavailable

# Long enough to resume an interrupted gather, short enough to catch a fund's late close.
_REUSE_FOR = timedelta(minutes=30)


class Quotes(NamedTuple):
    """Finished days only, as traded, oldest first."""

    bars: list[Bar]
    currency: str
    name: str
    type: str
    asked_from: date
    batch: Batch
    # What has traded since. It is never stored, but the bars before it are checked against it.
    later: Sequence[Bar] = ()


class NoQuotes(Unavailable):
    """The message says why."""

    def __init__(self, cause: str, remedy: str = "if that lasts, keep its price file by hand") -> None:
        super().__init__(cause, remedy)


class UnknownSymbol(NoQuotes):
    """The source works, and has no such ticker."""


def has_latest_close(recording: Recording) -> bool:
    same_close = calendar.last_close(recording.fetched) == calendar.last_close(clock.now())
    return same_close and within(_REUSE_FOR)(recording)


@runtime_checkable
class PriceSource(Protocol):
    name: str
    workers: int

    def fetch(self, symbol: str, start: date) -> Quotes:
        """Every finished day from `start` on. Raises Unavailable."""
