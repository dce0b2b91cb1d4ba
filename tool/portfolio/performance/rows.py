"""What the returns come to. The keys are those of the JSON, and a figure that is missing is None."""

from datetime import date
from decimal import Decimal
from typing import TypedDict


class Figures(TypedDict):
    value: Decimal | None
    gain: Decimal | None
    twr: Decimal | None
    twr_total: Decimal | None
    mwr: Decimal | None


class Benchmark(Figures):
    symbol: str
    ahead: Decimal | None
    missing: str | None
    price_only: bool


class Period(Figures):
    since: date | None
    date: date
    annualised: bool
    start_value: Decimal | None
    net_deposits: Decimal | None
    benchmarks: list[Benchmark]
    # The reason, by figure.
    missing: dict[str, str]


class PathPoint(TypedDict):
    date: date
    value: Decimal
    put_in: Decimal
    funds: dict[str, Decimal]


class Performance(Period):
    # For a chart, and empty unless asked for.
    path: list[PathPoint]
    recent: Period | None
    too_short: str | None
    doubts: list[str]
    caveats: list[str]
