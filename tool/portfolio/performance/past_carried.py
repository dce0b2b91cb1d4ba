"""What an option or a short sale added to the value on a past day, by the rule of `portfolio/carried.py`."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from tool.ledger.lots import ZERO
from tool.ledger.open_positions import OpenLot, OpenPosition
from tool.portfolio.carried import owed_shares, premium_of
from tool.portfolio.performance.past_values import CLOSE_LASTS, PastValues, Unpriced
from tool.portfolio.prices import Prices


class PastCarried:
    """It counts from the day `joined`, as its account does."""

    def __init__(self, position: OpenPosition, joined: date, prices: Prices) -> None:
        self.position = position
        self.symbol = position.underlying
        self._joined, self._prices = joined, prices

    def lots(self, day: date) -> tuple[OpenLot, ...]:
        return self.position.open_on(day) if day >= self._joined else ()

    def value(self, day: date) -> Decimal:
        return self._worth(self.lots(day), day)

    @property
    def arrivals(self) -> set[date]:
        """The days on which a snapshot brought it, and no trade."""
        days = {self._joined, *self.position.open_by_day}
        return {day for day in days if self._brought(day)}

    def brought(self, day: date) -> Decimal:
        return self._worth(self._brought(day), day)

    def priced_as(self, day: date) -> str:
        return PastValues(self.symbol, self._prices).priced_as(day) or self.symbol

    def _brought(self, day: date) -> list[OpenLot]:
        return [
            lot for lot in self.lots(day) if day == self._joined or (lot.seen == day and lot.paid is None)
        ]

    def _worth(self, lots: Sequence[OpenLot], day: date) -> Decimal:
        if not lots:
            return ZERO
        if self.position.contract:
            return premium_of(self.position, lots)
        company = self.priced_as(day)
        close = self._prices.close(company, day)
        if close is None or day - close.date > CLOSE_LASTS:
            raise Unpriced(self.symbol, day, "it was sold short, and no close is stored for that week")
        if close.unusable:
            raise Unpriced(self.symbol, day, str(close.unusable))
        return owed_shares(lots, company, close.price, day, self._prices)
