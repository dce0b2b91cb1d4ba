"""Rates, inflation, jobs and the like. Each has its own date, since the series end on different days."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from tool.facts.declared import declared
from tool.facts.model import Fact
from tool.net.terms import Unavailable
from tool.sources.fred import PUBLISHED
from tool.sources.records import Series

Values = dict[date, Decimal]
_TOO_OLD = {False: timedelta(31), True: timedelta(150)}


def _last(values: Values) -> Decimal:
    return values[max(values)]


def _earlier(values: Values, months: int) -> Decimal:
    """By date, never by counting rows: a month can be blank. A daily series may fall back over a long weekend."""
    wanted = max(values) - relativedelta(months=months)
    for back in range(5):
        if (day := wanted - timedelta(back)) in values:
            return values[day]
    raise Unavailable(f"FRED has no value for {wanted} to compare with")


def _percent(values: Values) -> Decimal:
    return _last(values) / 100


def _points_over(months: int) -> Callable[[Values], Decimal]:
    return lambda values: (_last(values) - _earlier(values, months)) / 100


def _growth_over(months: int) -> Callable[[Values], Decimal]:
    def growth(values: Values) -> Decimal:
        if (base := _earlier(values, months)) <= 0:
            raise Unavailable("the earlier value is not above zero")
        return _last(values) / base - 1

    return growth


class _Measure(NamedTuple):
    name: str
    series: str
    compute: Callable[[Values], Decimal] = _percent
    less: str | None = None


_MEASURES = (
    _Measure("fed_funds", "DFF"),
    _Measure("yield_3m", "DGS3MO"),
    _Measure("yield_2y", "DGS2"),
    _Measure("yield_10y", "DGS10"),
    _Measure("yield_10y_change_1m", "DGS10", _points_over(1)),
    _Measure("curve_10y_2y", "T10Y2Y"),
    _Measure("curve_10y_3m", "T10Y3M"),
    _Measure("rate_path_3m", "DGS3MO", less="DFF"),
    _Measure("rate_path_2y", "DGS2", less="DFF"),
    _Measure("cpi_yoy", "CPIAUCSL", _growth_over(12)),
    _Measure("core_cpi_yoy", "CPILFESL", _growth_over(12)),
    _Measure("unemployment", "UNRATE"),
    _Measure("payrolls_change", "PAYEMS", lambda all: (_last(all) - _earlier(all, 1)) * 1000),
    _Measure("vix", "VIXCLS", _last),
    _Measure("credit_spread", "BAMLH0A0HYM2"),
    _Measure("credit_spread_change_1m", "BAMLH0A0HYM2", _points_over(1)),
    _Measure("dollar", "DTWEXBGS", _last),
    _Measure("dollar_change_1m", "DTWEXBGS", _growth_over(1)),
    _Measure("oil", "DCOILWTICO", _last),
    _Measure("oil_change_1m", "DCOILWTICO", _growth_over(1)),
)


def macro_facts(series: Mapping[str, Series | Unavailable], day: date) -> Iterator[Fact]:
    for measure in _MEASURES if series else ():
        try:
            yield _fact(measure, series, day)
        except Unavailable as reason:
            yield declared(f"macro/{measure.name}").absent(str(reason))


def _fact(measure: _Measure, every: Mapping[str, Series | Unavailable], day: date) -> Fact:
    def series(id: str) -> Series:
        if isinstance(found := every[id], Unavailable):
            raise found
        return found

    values, known, _ = series(measure.series)
    if measure.less:
        # Of one day: after a cut, last week's funds rate would turn the sign.
        other = series(measure.less).values
        values = {on: value - other[on] for on, value in values.items() if on in other}
    if day - max(values, default=date.min) > _TOO_OLD[PUBLISHED[measure.series] is None]:
        raise Unavailable("FRED's last value is too old to use")
    return declared(f"macro/{measure.name}").measured(
        measure.compute(values), max(values), known=known, batch=f"macro:{measure.series}"
    )
