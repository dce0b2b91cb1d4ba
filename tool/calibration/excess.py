"""Total returns over the benchmark, from one close to another."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta

from tool.book.prices import PriceHistory
from tool.book.reader import Book
from tool.calibration.call_scores import SPANS
from tool.core import calendar
from tool.portfolio.holdings import readable_household
from tool.portfolio.series import Series
from tool.portfolio.splits import unmarked_splits


def excess_returns(
    book: Book,
    prices: Callable[[str], PriceHistory],
    day: date,
    symbols: Iterable[str],
    starts: Iterable[date],
) -> dict[tuple[date, int], dict[str, float]]:
    """By first day and span in weeks, for the windows that have ended. Both closes must be there, to the day."""
    last_close = calendar.trading_day_through(day)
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
    ledgers = readable_household(book, day).ledgers.values()
    benchmark = prices(book.policy.benchmark)

    def returns(symbol: str, history: PriceHistory) -> dict[tuple[date, int], float]:
        # Other rows cancel out of a return, unless they hold a dividend or a split.
        rows = [row for row in history.rows if row[-2:] != ",," or row[:10] in days]
        growth = Series(PriceHistory(rows), date.min, day).growth
        # A split that the prices do not mark would pass for a crash.
        unmarked = [
            *unmarked_splits([c for each in ledgers for c in each.changes.get(symbol, ())], history),
            *_leaps(history, day, rows),
        ]
        return {
            window: growth[end] / growth[window[0]]
            for window, end in ends.items()
            if end in growth and window[0] in growth
            if not (unmarked and any(window[0] < each <= end for each in unmarked))
        }

    market = returns(book.policy.benchmark, benchmark)
    for symbol in symbols:
        if (history := prices(symbol)).currency == benchmark.currency:
            for window, own in returns(symbol, history).items():
                if window in market:
                    found[window][symbol] = own - market[window]
    return found


def _leaps(history: PriceHistory, through: date, used: list[str]) -> Iterator[date]:
    """Only typed closes can leap, and they have no open."""
    is_typed = any(row[11] == "," for row in used)
    while is_typed and (leap := Series(history, date.min, through).leap):
        yield leap
        through = leap - timedelta(1)
