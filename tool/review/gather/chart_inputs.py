"""What `inputs/charts.json` keeps, so that a run's charts need no file outside it."""

from datetime import date, timedelta
from typing import Any

from tool.book.prices import PriceHistory
from tool.portfolio.series import Series
from tool.scoring.memory import Memory

STEPS = 40
_SPAN = timedelta(weeks=13)
_DAYS_A_WEEK = 5


def price_row(symbol: str, history: PriceHistory, day: date, memory: Memory) -> dict[str, Any] | None:
    """Weekly closes in today's shares, and the composites given meanwhile."""
    series = Series(history, day - _SPAN, day)
    weekly = list(zip(series.days, series.closes, strict=True))[::-_DAYS_A_WEEK][::-1]
    if len(weekly) < 2 or series.leap:
        return None
    scored = [each for each in reversed(memory.scores(symbol)) if each.run.date >= weekly[0][0]]
    return {
        "symbol": symbol,
        "currency": history.currency,
        "closes": {str(on): float(f"{close:.6g}") for on, close in weekly},
        "composites": {str(run.date): decision.composite for run, decision in scored},
    }
