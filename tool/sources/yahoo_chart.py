"""Yahoo's chart reply, turned into bars as they were traded.

Yahoo divides every past price and dividend by each later split, and multiplies the volume. A reply that runs
through today lists all those splits, so they can be undone.
"""

from bisect import bisect_left
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import zip_longest
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field, ValidationError

from tool.book.prices import Bar, split_ratio
from tool.core.figures import rounded
from tool.core.text import one_line
from tool.net.terms import NOT_THE_SERVICE
from tool.sources.quotes import NoQuotes

_MINOR_UNITS = {"GBp": "GBP", "GBX": "GBP", "ZAc": "ZAR", "ILA": "ILS"}

_A_WEEK = timedelta(7)
# A fund's price of the day before is stamped in the morning, and no exchange closes that early.
_EARLIEST_CLOSING_HOUR = 12

_Row = tuple[float | None, ...]
_Figure = Annotated[float, Field(allow_inf_nan=False, lt=1e14)]
_Part = Annotated[float, Field(gt=0, lt=1e9)]


class _Period(BaseModel):
    end: int


class _Meta(BaseModel):
    currency: Annotated[str, Field(pattern="^[A-Za-z]{3}$")] | None = None
    instrumentType: str | None = None
    longName: str | None = None
    shortName: str | None = None
    exchangeTimezoneName: str | None = None
    dataGranularity: str = "1d"
    priceHint: Annotated[int, Field(ge=0, le=10)] = 2
    regularMarketPrice: _Figure | None = None
    regularMarketTime: int | None = None
    currentTradingPeriod: dict[str, _Period] = {}


class _Dividend(BaseModel):
    date: int
    amount: _Figure


class _Split(BaseModel):
    date: int
    numerator: _Part
    denominator: _Part


class _Events(BaseModel):
    dividends: dict[str, _Dividend] = {}
    splits: dict[str, _Split] = {}


class _Indicators(BaseModel):
    quote: list[dict[str, list[_Figure | None]]]


class _Result(BaseModel):
    meta: _Meta
    timestamp: list[int] = []
    indicators: _Indicators
    events: _Events = _Events()


class _Results(BaseModel):
    result: Annotated[list[_Result], Field(min_length=1)]


class _Envelope(BaseModel):
    chart: _Results


class _Error(BaseModel):
    description: str


class _Failure(BaseModel):
    error: _Error


class _FailureEnvelope(BaseModel):
    chart: _Failure


def says_unknown_ticker(body: bytes) -> bool:
    """Yahoo answers 400 and 404 for other reasons too, such as a window in which nothing traded."""
    try:
        return _FailureEnvelope.model_validate_json(body).chart.error.description.startswith("No data found")
    except ValidationError:
        return False


class Chart:
    """`through` is the last day that had closed when the reply was fetched. `later` holds the bars after it."""

    def __init__(self, body: bytes, through: date) -> None:
        try:
            self._result = _Envelope.model_validate_json(body).chart.result[0]
        except ValidationError:
            raise NoQuotes("Yahoo's reply was not price data", NOT_THE_SERVICE) from None
        meta = self._result.meta
        if not self._result.timestamp or not meta.currency or not self._result.indicators.quote:
            raise NoQuotes("Yahoo has no prices for it")
        if meta.dataGranularity != "1d":
            raise NoQuotes("Yahoo sent prices that are not daily")
        self.currency = _MINOR_UNITS.get(meta.currency, meta.currency.upper())
        self.name = one_line(meta.longName or meta.shortName or "")[:80]
        self.type = one_line(meta.instrumentType or "").lower()[:20]
        try:
            self._zone = ZoneInfo(meta.exchangeTimezoneName or "")
            rows, unfinished = self._rows()
            bars = [bar for bar in self._bars(rows) if bar.close]
            finished = rows.keys() - {unfinished}
            self.bars = [bar for bar in bars if bar.date <= through and bar.date in finished]
            self.later = [bar for bar in bars if self.bars and bar.date > self.bars[-1].date]
        except (ValueError, KeyError, ArithmeticError, OSError):
            raise NoQuotes("Yahoo's reply has a date or a time zone that cannot be read") from None
        if not self.bars:
            raise NoQuotes("Yahoo has no finished trading day for it")

    def _day(self, stamp: int) -> date:
        return datetime.fromtimestamp(stamp, self._zone).date()

    def _live_day(self) -> date | None:
        meta = self._result.meta
        session = meta.currentTradingPeriod.get("regular")
        if session and meta.regularMarketTime and meta.regularMarketTime < session.end:
            day = self._day(meta.regularMarketTime)
            return day if day == self._day(session.end) else None
        return None

    def _rows(self) -> tuple[dict[date, _Row], date | None]:
        """Open, high, low, close and volume by day, and the day whose close is only a latest price."""
        result, meta = self._result, self._result.meta
        columns = [
            result.indicators.quote[0].get(name, []) for name in ("open", "high", "low", "close", "volume")
        ]
        stamped = zip(result.timestamp, zip_longest(*columns), strict=False)
        rows = [(self._day(stamp), row) for stamp, row in stamped]
        by_day = {day: row for day, row in rows if row[3] and row[3] > 0}
        unfinished = self._live_day()
        if by_day and meta.regularMarketTime and (meta.regularMarketPrice or 0) > 0:
            # For some minutes each night the last close is null, and only the quote has it.
            quoted = datetime.fromtimestamp(meta.regularMarketTime, self._zone)
            day = quoted.date()
            if max(by_day) < day <= max(by_day) + _A_WEEK:
                open_, high, low, _, volume = dict(rows).get(day, (None,) * 5)
                by_day[day] = open_, high, low, meta.regularMarketPrice, volume
                if quoted.hour < _EARLIEST_CLOSING_HOUR:
                    unfinished = day
        return by_day, unfinished

    def _bars(self, by_day: dict[date, _Row]) -> list[Bar]:
        result, days = self._result, sorted(by_day)
        splits = {
            self._day(split.date): Decimal(str(split.numerator)) / Decimal(str(split.denominator))
            for split in result.events.splits.values()
        }
        unit = Decimal("0.01" if result.meta.currency in _MINOR_UNITS else 1)

        bars = []
        for day in days:
            factor = split_ratio(splits, day)
            open_, high, low, close = (self._price(figure, factor, unit) for figure in by_day[day][:4])
            volume = by_day[day][4]
            traded = None if volume is None or volume < 0 else rounded(Decimal(volume) / factor, 0)
            bars.append(Bar(day, open_, high, low, close or Decimal(0), traded))

        # An event on a day with no bar goes to the next bar, so that no split is lost.
        for when, ratio in splits.items():
            if (index := bisect_left(days, when)) < len(days) and self._day(result.timestamp[0]) <= when:
                bars[index] = bars[index]._replace(split=rounded(ratio * (bars[index].split or 1), 12))
        for dividend in result.events.dividends.values():
            when = self._day(dividend.date)
            if (index := bisect_left(days, when)) < len(days) and days[0] <= when and dividend.amount > 0:
                paid = rounded(Decimal(str(dividend.amount)) * split_ratio(splits, days[index]) * unit, 6)
                bars[index] = bars[index]._replace(dividend=paid + (bars[index].dividend or 0))
        return bars + self._quote_before_a_split(bars, splits, unit)

    def _quote_before_a_split(self, bars: list[Bar], splits: dict[date, Decimal], unit: Decimal) -> list[Bar]:
        """A split listed before its first trade leaves no step to check. The quote is still in the old shares."""
        if not bars or not 0 < (max(splits, default=date.min) - bars[-1].date).days <= _A_WEEK.days:
            return []
        quote = self._price(self._result.meta.regularMarketPrice, Decimal(1), unit)
        ratio = split_ratio(splits, bars[-1].date)
        return [Bar(max(splits), None, None, None, quote / ratio, split=ratio)] if quote else []

    def _price(self, figure: float | None, factor: Decimal, unit: Decimal) -> Decimal | None:
        if not figure or figure < 0:
            return None
        price = Decimal(figure) * factor
        # Past the places that the exchange quotes, the digits are floating-point noise.
        places = self._result.meta.priceHint
        return rounded(price, max(places, 4) if price < 1 else places) * unit
