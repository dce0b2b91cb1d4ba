"""What `inputs/charts.json` keeps, so that a run's charts need no file outside it."""

from datetime import timedelta
from typing import Any

from tool.portfolio.prices import Prices
from tool.scoring.memory import Memory

STEPS = 40
_SPAN = timedelta(weeks=13)
_DAYS_A_WEEK = 5


def price_row(symbol: str, prices: Prices, memory: Memory) -> dict[str, Any] | None:
    """Weekly closes in today's shares, and the composites given meanwhile."""
    series = prices.series(symbol, prices.day - _SPAN)
    weekly = list(zip(series.days, series.closes, strict=True))[::-_DAYS_A_WEEK][::-1]
    if len(weekly) < 2 or prices.doubt(symbol, prices.day - _SPAN):
        return None
    scored = [each for each in reversed(memory.scores(symbol)) if each.run.date >= weekly[0][0]]
    return {
        "symbol": symbol,
        "currency": prices.filed(symbol).currency,
        "closes": {str(on): float(f"{close:.6g}") for on, close in weekly},
        "composites": {str(run.date): decision.composite for run, decision in scored},
    }
