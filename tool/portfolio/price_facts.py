"""Facts from a symbol's daily prices. Past closes are brought to today's shares, so a split is not a loss."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property, partial
from itertools import pairwise
from statistics import fmean

from dateutil.relativedelta import relativedelta

from tool.book.prices import Bar, PriceHistory
from tool.core import calendar
from tool.facts.model import DAYS, RATIO, SHARES, Fact, Facts, absent, measured
from tool.portfolio.series import TRADING_DAYS_A_YEAR, Returns, Series, changes, leap_reason

# A year's return and a 200-day average, with room for holidays.
HISTORY_NEEDED = timedelta(380)
_SPANS = {
    "1w": ("1 week", relativedelta(weeks=1)),
    "1m": ("1 month", relativedelta(months=1)),
    "3m": ("3 months", relativedelta(months=3)),
    "6m": ("6 months", relativedelta(months=6)),
    "1y": ("1 year", relativedelta(years=1)),
}
_GAPS = "the price file does not have every trading day"
_VOLATILITY_DAYS = 63


class _TooLittle(Exception):
    """The message says what the history lacks."""


def price_facts(
    symbol: str, history: PriceHistory, day: date, unmarked_split: date | None, why_none: str
) -> list[Fact]:
    """`unmarked_split` is one that the price file lacks: closes before it cannot be compared with later ones."""
    last = history.latest(day)
    if last is None:
        return [absent(f"{symbol}/close", "Close", why_none)]
    batch = f"prices:{symbol}"
    facts = [
        measured(f"{symbol}/close", "Close", last.close, history.currency, last.date, batch=batch),
        measured(
            f"{symbol}/price_age", "Age of the close", Decimal((day - last.date).days), DAYS, day, batch=batch
        ),
    ]
    if last.volume:
        facts.append(measured(f"{symbol}/volume", "Volume", last.volume, SHARES, last.date, batch=batch))
    for name, label, unit, compute in _Closes(history, last, unmarked_split).metrics():
        try:
            facts.append(measured(f"{symbol}/{name}", label, compute(), unit, last.date, batch=batch))
        except _TooLittle as reason:
            facts.append(absent(f"{symbol}/{name}", label, str(reason)))
    return facts


def benchmark_facts(symbol: str, benchmark: str, facts: Facts) -> Iterator[Fact]:
    for span in ("1m", "3m"):
        if f"{symbol}/return_{span}" in facts:
            yield return_less(f"{symbol}/excess_{span}", symbol, benchmark, span, facts)


def return_less(id: str, symbol: str, benchmark: str, span: str, facts: Facts) -> Fact:
    label = f"Price return less {benchmark}'s, {_SPANS[span][0]}"
    own, other = (facts.get(f"{subject}/return_{span}") for subject in (symbol, benchmark))
    if own is None or own.value is None or own.as_of is None:
        return absent(id, label, own.missing or "" if own else "there is no price")
    if other is None or other.value is None or other.as_of != own.as_of:
        return absent(id, label, f"{benchmark} has no return for the same days")
    return measured(id, label, own.value - other.value, RATIO, own.as_of, inputs=[own.id, other.id])


class _Closes(Series):
    def __init__(self, history: PriceHistory, last: Bar, unmarked_split: date | None) -> None:
        self.currency = history.currency
        self.end = last.date
        self.cut_at = unmarked_split if unmarked_split and unmarked_split <= last.date else None
        super().__init__(history, max(last.date - HISTORY_NEEDED, self.cut_at or date.min), last.date)
        self.doubt = f"an account lists a split on {self.cut_at} that the price file does not mark"
        if self.leap:
            self.cut_at, self.doubt = self.leap, leap_reason(self.leap)
            super().__init__(history, self.leap, last.date)
        self.last = float(last.close)

    def metrics(self) -> Iterator[tuple[str, str, str, Callable[[], float]]]:
        yield (
            "return_1d",
            "Price return, 1 day",
            RATIO,
            partial(self.change_since, self.end - timedelta(1), 0),
        )
        for name, (words, span) in _SPANS.items():
            yield (
                f"return_{name}",
                f"Price return, {words}",
                RATIO,
                partial(self.change_since, self.end - span),
            )
        year_end = date(self.end.year - 1, 12, 31)
        yield "return_ytd", "Price return, year to date", RATIO, partial(self.change_since, year_end)
        for count in (50, 200):
            yield f"sma_{count}", f"{count}-day average close", self.currency, partial(self.average, count)
        yield "high_52w", "Highest close, 52 weeks", self.currency, lambda: max(self.past_year)
        yield "low_52w", "Lowest close, 52 weeks", self.currency, lambda: min(self.past_year)
        yield (
            "from_high",
            "Close against the 52-week high",
            RATIO,
            lambda: self.last / max(self.past_year) - 1,
        )
        yield "volatility_3m", "Annualised volatility, 3 months", RATIO, self.volatility
        if any(self.dividends):
            yield "dividend_yield", "Dividend yield, past year", RATIO, self.dividend_yield

    def change_since(self, start: date, slack_days: int = 4) -> float:
        """From the last close on or before `start`. The slack allows for the holidays of other exchanges."""
        index = bisect_right(self.days, start) - 1
        if index < 0:
            raise self._too_short()
        wanted = calendar.trading_day_through(start)
        if (wanted - self.days[index]).days > slack_days:
            raise _TooLittle(_GAPS)
        if self.currency == "USD" and self.days[index] < wanted:
            raise _TooLittle(f"the price file has no close on {wanted}")
        return self.last / self.closes[index] - 1

    def average(self, count: int) -> float:
        return fmean(self._last_days(count))

    def volatility(self) -> float:
        returns = changes(self._last_days(_VOLATILITY_DAYS + 1))
        if self.currency != "USD":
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
        if self.days[0] > start:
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
        if self.cut_at and self.cut_at > self.end - HISTORY_NEEDED:
            return _TooLittle(self.doubt)
        return _TooLittle("there is too little price history")
