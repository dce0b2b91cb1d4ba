"""Facts from a symbol's daily prices. Past closes are brought to today's shares, so a split is not a loss."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property, partial
from itertools import pairwise
from statistics import fmean

from dateutil.relativedelta import relativedelta

from tool.book.prices import WATCHED
from tool.core import calendar
from tool.facts.declared import declared
from tool.facts.model import Fact, Facts
from tool.portfolio.prices import NO_PRICE, Close, Prices
from tool.portfolio.series import TRADING_DAYS_A_YEAR, Returns, changes

_SPANS = {
    "1w": relativedelta(weeks=1),
    "1m": relativedelta(months=1),
    "3m": relativedelta(months=3),
    "6m": relativedelta(months=6),
    "1y": relativedelta(years=1),
}
_GAPS = "the price file does not have every trading day"
_VOLATILITY_DAYS = 63
# The days for which another exchange may be shut while New York trades, with a weekend.
_LONGEST_HOLIDAY = 4


class _TooLittle(Exception):
    """The message says what the history lacks."""


def price_facts(
    symbol: str, prices: Prices, day: date | None = None, why_none: str = NO_PRICE, *, only: str | None = None
) -> list[Fact]:
    """As of `day`, by default today. Each has the last close's doubt, and none reaches back across an earlier one.

    With `only`, no other metric is worked out.
    """
    day = day or prices.day
    close, last = prices.close(symbol, day), prices.filed(symbol).latest(day)
    if close is None or last is None:
        return [declared(f"{symbol}/close").absent(why_none)]
    batch, age = f"prices:{symbol}", Decimal((day - close.date).days)

    def fact(name: str, value: Decimal | float) -> Fact:
        return declared(f"{symbol}/{name}").measured(
            value, close.date, currency=close.currency, batch=batch, doubt=close.doubt
        )

    facts = [
        fact("close", close.price),
        declared(f"{symbol}/price_age").measured(age, day, batch=batch),
    ]
    if last.volume:
        facts.append(fact("volume", last.volume))
    closes = _Closes(symbol, prices, close, day)
    for name, compute in closes.metrics():
        if only not in (None, name):
            continue
        try:
            facts.append(fact(name, compute()))
        except _TooLittle as reason:
            facts.append(declared(f"{symbol}/{name}").absent(str(reason)))
    return facts


def benchmark_facts(symbol: str, benchmark: str, facts: Facts) -> Iterator[Fact]:
    for span in ("1m", "3m"):
        if f"{symbol}/return_{span}" in facts:
            yield return_less(f"{symbol}/excess_{span}", symbol, benchmark, span, facts)


def return_less(id: str, symbol: str, benchmark: str, span: str, facts: Facts) -> Fact:
    fact = declared(id, benchmark=benchmark)
    own, other = (facts.get(f"{subject}/return_{span}") for subject in (symbol, benchmark))
    if own is None or own.value is None or own.as_of is None:
        return fact.absent(own.missing or "" if own else NO_PRICE)
    if other is None or other.value is None or other.as_of != own.as_of:
        return fact.absent(f"{benchmark} has no return for the same days")
    inputs, doubt = [own.id, other.id], own.doubt or other.doubt
    return fact.measured(own.value - other.value, own.as_of, inputs=inputs, doubt=doubt)


class _Closes:
    def __init__(self, symbol: str, prices: Prices, close: Close, day: date) -> None:
        self.end, self.last = close.date, float(close.price)
        series = prices.series(symbol, close.date - WATCHED, day)
        self.days, self.closes, self.dividends = series.days, series.closes, series.dividends
        self.doubt = prices.doubt(symbol, close.date - WATCHED, day)
        self.keeps_new_york_days = prices.keeps_new_york_days(symbol)

    def metrics(self) -> Iterator[tuple[str, Callable[[], float]]]:
        yield "return_1d", partial(self.change_since, self.end - timedelta(1))
        for name, span in _SPANS.items():
            yield f"return_{name}", partial(self.change_since, self.end - span)
        yield "return_ytd", partial(self.change_since, date(self.end.year - 1, 12, 31))
        for count in (50, 200):
            yield f"sma_{count}", partial(self.average, count)
        yield "high_52w", lambda: max(self.past_year)
        yield "low_52w", lambda: min(self.past_year)
        yield "from_high", lambda: self.last / max(self.past_year) - 1
        yield "volatility_3m", self.volatility
        if any(self.dividends):
            yield "dividend_yield", self.dividend_yield

    def change_since(self, start: date) -> float:
        """From the last close on or before `start`."""
        index = bisect_right(self.days, start) - 1
        if index < 0:
            raise self._too_short()
        wanted = calendar.trading_day_through(start)
        if (wanted - self.days[index]).days > _LONGEST_HOLIDAY:
            raise _TooLittle(_GAPS)
        if self.keeps_new_york_days and self.days[index] < wanted:
            raise _TooLittle(f"the price file has no close on {wanted}")
        return self.last / self.closes[index] - 1

    def average(self, count: int) -> float:
        return fmean(self._last_days(count))

    def volatility(self) -> float:
        returns = changes(self._last_days(_VOLATILITY_DAYS + 1))
        if not self.keeps_new_york_days:
            return Returns(returns, [1] * len(returns)).volatility
        days = self.days[-_VOLATILITY_DAYS - 1 :]
        sessions = calendar.trading_days(days[0], days[-1])
        counts = [bisect_right(sessions, day) for day in days]
        return Returns(returns, [max(1, after - before) for before, after in pairwise(counts)]).volatility

    def dividend_yield(self) -> float:
        return sum(self.dividends[-len(self.past_year) :]) / self.last

    @cached_property
    def past_year(self) -> list[float]:
        start = self.end - timedelta(weeks=52)
        if not self.days or self.days[0] > start:
            raise self._too_short()
        count = len(self.days) - bisect_right(self.days, start)
        if count < 0.9 * TRADING_DAYS_A_YEAR:
            raise _TooLittle(_GAPS)
        return self.closes[-count:]

    def _last_days(self, count: int) -> list[float]:
        if len(self.days) < count:
            raise self._too_short()
        # Seven days for every five, and some holidays.
        if (self.end - self.days[-count]).days > count * 1.5 + 7:
            raise _TooLittle(_GAPS)
        return self.closes[-count:]

    def _too_short(self) -> _TooLittle:
        return _TooLittle(self.doubt or "there is too little price history")
