"""What `inputs/charts.json` keeps, so that a run's charts need no price file and no account."""

from datetime import timedelta
from itertools import islice
from typing import Any

from tool.book import runs
from tool.portfolio.companies import companies
from tool.portfolio.prices import Prices
from tool.report.run_inputs import REVIEWS_CHARTED

STEPS = 40
_SPAN = timedelta(weeks=13)
_DAYS_A_WEEK = 5


def price_row(symbol: str, prices: Prices) -> dict[str, Any] | None:
    """Weekly closes in today's shares."""
    series = prices.series(symbol, prices.day - _SPAN)
    weekly = list(zip(series.days, series.closes, strict=True))[::-_DAYS_A_WEEK][::-1]
    if len(weekly) < 2 or prices.doubt(symbol, prices.day - _SPAN):
        return None
    return {
        "symbol": symbol,
        "currency": prices.filed(symbol).currency,
        "closes": {str(on): float(f"{close:.6g}") for on, close in weekly},
    }


def renamed_rows(prices: Prices) -> list[dict[str, Any]]:
    """The tickers of the earlier reviews that mean something else today."""
    known = companies(prices.book, prices.day)
    tickers = sorted({ticker for each in known.identity.renames for ticker in (each.old, each.new)})
    earlier = (run for run in runs.final_reviews(prices.book) if run.date <= prices.day)
    return [
        {"run": run.name, "ticker": ticker, "symbol": symbol}
        for run in islice(earlier, REVIEWS_CHARTED)
        for ticker in tickers
        if (symbol := known.named(ticker, run.date)) != ticker
    ]
