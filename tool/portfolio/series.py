"""A stretch of daily closes and dividends, brought to the shares of its last day so that a split is not a loss."""

from datetime import date
from functools import cached_property
from itertools import accumulate, pairwise
from math import fsum, hypot, sqrt
from operator import mul
from typing import NamedTuple

from tool.book.prices import PriceHistory

TRADING_DAYS_A_YEAR = 252


class Series:
    """`later_splits` are those since the last close. For one that is free of doubt, ask `Prices.series`."""

    def __init__(self, history: PriceHistory, first: date, last: date, later_splits: float = 1.0) -> None:
        self.days: list[date] = []
        self.closes: list[float] = []
        self.dividends: list[float] = []
        for row in reversed(history.between(first, last)):
            day, _, _, _, close, _, dividend, split = row.split(",")
            self.days.append(date.fromisoformat(day))
            self.closes.append(float(close) / later_splits)
            self.dividends.append(float(dividend) / later_splits if dividend else 0.0)
            if split:
                later_splits *= float(split)
        for column in (self.days, self.closes, self.dividends):
            column.reverse()

    @cached_property
    def growth(self) -> dict[date, float]:
        """What a dollar at the first close had become, with each dividend reinvested at its ex-date's close."""
        steps = (
            (close + dividend) / before
            for (before, close), dividend in zip(pairwise(self.closes), self.dividends[1:], strict=True)
        )
        return dict(zip(self.days, accumulate(steps, mul, initial=1.0), strict=False))


def changes(levels: list[float]) -> list[float]:
    return [after / before - 1 for before, after in pairwise(levels)]


class Returns(NamedTuple):
    """From each close to the next, with the trading days that each spans: more than one where a close is lacking.

    Over n days a return has n times the mean and n times the variance of a day's, and is weighed accordingly.
    """

    values: list[float]
    spans: list[int]

    @property
    def daily_mean(self) -> float:
        return fsum(self.values) / sum(self.spans)

    @property
    def deviations(self) -> list[float]:
        """From the mean, each scaled to one day."""
        mean = self.daily_mean
        return [
            (value - mean * span) / sqrt(span) for value, span in zip(self.values, self.spans, strict=True)
        ]

    @property
    def volatility(self) -> float:
        return hypot(*self.deviations) * sqrt(TRADING_DAYS_A_YEAR / (len(self.values) - 1))
