"""Total returns over the benchmark, from one close to another."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from functools import cache

from tool.book.prices import PriceHistory
from tool.calibration.call_scores import SPANS
from tool.core import calendar
from tool.portfolio.companies import companies
from tool.portfolio.prices import Prices
from tool.portfolio.series import Series
from tool.theses.evaluate import doubt_of_move


def excess_returns(
    prices: Prices, tickers: Sequence[str], starts: Iterable[date]
) -> dict[tuple[date, int], dict[str, float]]:
    """By first day and span in weeks, and then by the ticker of that day, for the windows that have ended.

    Both closes must be there, to the day, and the move between them in no doubt.
    """
    last_close = calendar.trading_day_through(prices.day)
    ends = {
        (start, span): calendar.trading_day_through(start + timedelta(weeks=span))
        for start in starts
        for span in SPANS
    }
    ends = {window: end for window, end in ends.items() if end <= last_close}
    found: dict[tuple[date, int], dict[str, float]] = {window: {} for window in ends}
    if not ends:
        return found
    days = {each.isoformat() for (start, _), end in ends.items() for each in (start, end)}
    first, benchmark = min(start for start, _ in ends), prices.book.policy.benchmark

    @cache
    def returns(symbol: str) -> dict[tuple[date, int], float]:
        history = prices.history(symbol)
        if history.currency != prices.history(benchmark).currency:
            return {}
        # Other rows cancel out of a return, unless they hold a dividend or a split.
        rows = [row for row in history.rows if row[-2:] != ",," or row[:10] in days]
        growth = Series(PriceHistory(rows), date.min, prices.day).growth
        is_doubted = prices.doubt(symbol, first)
        return {
            window: growth[end] / growth[window[0]]
            for window, end in ends.items()
            if end in growth and window[0] in growth
            if not (is_doubted and doubt_of_move(prices, symbol, window[0], end))
        }

    known = companies(prices.book, prices.day)
    for window, market in returns(benchmark).items():
        # A call is judged from the first close after it, by when its ticker may have changed.
        called = calendar.trading_day_before(window[0])
        for ticker in tickers:
            if (symbol := known.named(ticker, called)) and window in (own := returns(symbol)):
                found[window][ticker] = own[window] - market
    return found
