"""Cash rows that belong with another row of a few days apart, such as the cost of reinvested shares."""

from collections import defaultdict
from collections.abc import Hashable
from datetime import date, timedelta
from decimal import Decimal

_DAYS_APART = (0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5, -6, 6, -7, 7)


class NearbyCash:
    def __init__(self) -> None:
        self._amounts: dict[tuple[Hashable, date], list[Decimal]] = defaultdict(list)

    def add(self, holding: Hashable, day: date, amount: Decimal | None) -> None:
        if amount:
            self._amounts[holding, day].append(amount)

    def take(self, holding: Hashable, day: date) -> Decimal | None:
        """The amount nearest in time, and of one day's the first listed. Each is given once."""
        for apart in _DAYS_APART:
            if amounts := self._amounts.get((holding, day + timedelta(apart))):
                return amounts.pop(0)
        return None
