"""A quick look at stored rows, which spares most files the checks of `price_checks`."""

from bisect import bisect_left
from datetime import date
from math import exp, log
from operator import truediv

from tool.book.prices import PriceHistory

# Moves are natural logarithms, so that a fall and the rise that undoes it are of one size.
SMALLEST_SPLIT = log(1.15)
# Of 3:2, 4:3 and 5:4, which real falls resemble, so the fit must be closer.
SMALL_SPLITS = (log(3 / 2), log(4 / 3), log(5 / 4))
SMALL_SPLITS_OWN_MOVE = log(1.025)
# How many bars on each side show what is usual.
NEARBY = 20


def rows_around(history: PriceHistory, since: date) -> list[str]:
    return history.rows[max(0, bisect_left(history.rows, since.isoformat()) - NEARBY) :]


def may_have_flaws(history: PriceHistory, since: date) -> bool:
    """Whether it has a wide step or a split."""
    rows = rows_around(history, since)
    return any(row[-1] != "," for row in rows) or _steps_by(rows, SMALLEST_SPLIT)


def may_leap(history: PriceHistory, first: date, last: date) -> bool:
    start = history.latest(first)
    rows = history.between(start.date if start else first, last)
    return _steps_by(rows, SMALL_SPLITS[-1] - SMALL_SPLITS_OWN_MOVE)


def _steps_by(rows: list[str], size: float) -> bool:
    closes = [float(row.split(",", 5)[4]) for row in rows]
    steps = list(map(truediv, closes[1:], closes))
    return bool(steps) and (max(steps) > exp(size) or min(steps) < exp(-size))
