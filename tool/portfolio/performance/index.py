"""What a dollar in an index fund, or in one stock, grew to, with its dividends."""

from datetime import date

from tool.portfolio.performance.past_values import CLOSE_LASTS
from tool.portfolio.prices import Prices
from tool.portfolio.series import Series


class NoLevel(Exception):
    """The prices do not tell."""


class Index:
    def __init__(self, symbol: str, prices: Prices, start: date) -> None:
        self.symbol, self._prices, self._start = symbol, prices, start
        self._doubt = prices.doubt(symbol, start)
        self._history = prices.history(symbol)
        self._growth = {} if self._doubt else Series(self._history, start - CLOSE_LASTS, prices.day).growth

    def level(self, day: date) -> float:
        if day in self._growth and self._history.currency == "USD":
            return self._growth[day]
        if self._doubt:
            raise NoLevel(self._doubt)
        last = self._history.latest(day)
        if not last or day - last.date > CLOSE_LASTS or self._history.currency != "USD":
            raise NoLevel(f"no close of {self.symbol} in dollars is stored for the week to {day}")
        return self._growth[last.date]

    def return_of(self, first: date, last: date) -> float:
        """`first` may be before the start, as a dividend may come before the first deposit."""
        index = self if first >= self._start else Index(self.symbol, self._prices, first)
        return index.level(last) / index.level(first) - 1
