"""What every source of daily prices gives."""

from datetime import date
from typing import NamedTuple, Protocol

from tool.book.models.security import Batch
from tool.book.prices import Bar


class Quotes(NamedTuple):
    """Finished days only, as traded, oldest first."""

    bars: list[Bar]
    currency: str
    name: str
    type: str
    asked_from: date
    batch: Batch


class NoQuotes(Exception):
    """The message says why."""


class PriceSource(Protocol):
    name: str

    def fetch(self, symbol: str, start: date) -> Quotes:
        """Every finished day from `start` on. Raises NoQuotes."""

    def stop(self) -> None:
        """Make no further request."""
