"""Invented prices of fictional companies. Only a book marked `sample: true` is ever given this source."""

import hashlib
import random
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.security import Batch
from tool.book.prices import Bar
from tool.core import calendar, clock
from tool.core.figures import rounded
from tool.sources.quotes import NoQuotes, Quotes

FIRST_DAY = date(2025, 1, 2)
# The stocks go back further, for their five years of valuations.
_LISTED = date(2020, 1, 2)


class Company(NamedTuple):
    name: str
    type: str
    first_close: float
    daily_drift: float
    daily_swing: float
    quarterly_dividend: str | None = None
    two_for_one_on: date | None = None


COMPANIES = {
    "BRINE": Company("Brinewater Utilities (fictional)", "equity", 41, 0.0006, 0.012),
    "FERRO": Company("Ferrow Freight (fictional)", "equity", 88, -0.0011, 0.02, "0.35"),
    "QUILL": Company("Quillon Systems (fictional)", "equity", 180, 0.0013, 0.025, None, date(2025, 9, 15)),
    "VOLTA": Company("Voltaic Grid (fictional)", "equity", 62, 0.0009, 0.018, "0.20"),
    "WHOLE": Company("Whole Market Fund (fictional)", "etf", 300, 0.0004, 0.009, "1.10"),
}


def sample_bars(symbol: str, through: date) -> list[Bar]:
    """The same on every machine: the walk uses only seeded uniform numbers and plain arithmetic."""
    company, dice = COMPANIES[symbol], random.Random(symbol)
    bars, close, month = [], company.first_close, FIRST_DAY.month
    days = (FIRST_DAY + timedelta(offset) for offset in range((through - FIRST_DAY).days + 1))
    for day in filter(calendar.is_trading_day, days):
        split = Decimal(2) if day == company.two_for_one_on else None
        opening = close / float(split or 1)
        close = opening * (1 + company.daily_drift + company.daily_swing * (dice.random() - dice.random()))
        spread = 1 + company.daily_swing * dice.random() / 3
        prices = (opening, max(opening, close) * spread, min(opening, close) / spread, close)
        open_, high, low, last = (max(rounded(Decimal(price), 2), Decimal("0.01")) for price in prices)
        pays = day.month != month and day.month % 3 == 0 and company.quarterly_dividend
        month = day.month
        volume = Decimal(1000 * int(400 + 600 * dice.random()))
        bars.append(Bar(day, open_, high, low, last, volume, Decimal(pays) if pays else None, split))
    return bars


def _earlier_bars(symbol: str) -> list[Bar]:
    """Walks back from the first close. It has no drift while earnings do, so the winners have been dearer before."""
    company, dice = COMPANIES[symbol], random.Random(f"{symbol} earlier")
    bars, close = [], company.first_close
    days = (FIRST_DAY - timedelta(back + 1) for back in range((FIRST_DAY - _LISTED).days))
    for day in filter(calendar.is_trading_day, days):
        bars.append(Bar(day, None, None, None, rounded(Decimal(close), 2)))
        close /= 1 + company.daily_swing * (dice.random() - dice.random())
    return bars[::-1]


class SamplePrices:
    name = "The sample source"
    workers = 1

    def fetch(self, symbol: str, start: date) -> Quotes:
        known = sample_bars(symbol, calendar.last_close(clock.now())) if symbol in COMPANIES else []
        if known and start < FIRST_DAY and COMPANIES[symbol].type == "equity":
            known = _earlier_bars(symbol) + known
        bars = [bar for bar in known if bar.date >= start]
        if not bars:
            raise NoQuotes("a sample book has prices only for its fictional companies")
        digest = hashlib.sha256("\n".join(bar.to_row() for bar in bars).encode()).hexdigest()
        batch = Batch(source="sample", url=f"sample:{symbol}", fetched=clock.now().isoformat(), sha256=digest)
        return Quotes(bars, "USD", COMPANIES[symbol].name, COMPANIES[symbol].type, start, batch)
