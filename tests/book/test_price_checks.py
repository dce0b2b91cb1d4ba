"""The checks on a series of bars: real faults are found, and real crashes are not."""

import csv
import json
from datetime import date
from decimal import Decimal
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest
from support import needs_shared
from support.loopback import recorded
from support.yahoo_server import weekdays

from tool.book.price_checks import flaws
from tool.book.prices import Bar
from tool.sources.yahoo_chart import Chart

DAYS = [date.fromisoformat(day) for day in weekdays("2026-01-05", "2026-03-13")]


def bars(closes, splits=None, volumes=None):
    """Splits and volumes are by position."""
    return [
        Bar(
            day,
            None,
            None,
            None,
            Decimal(str(close)),
            Decimal((volumes or {}).get(at, 1000)),
            None,
            (splits or {}).get(at),
        )
        for at, (day, close) in enumerate(zip(DAYS, closes, strict=False))
    ]


def refused(series):
    return sorted(DAYS.index(day) for flaw in flaws(series) for day in flaw.days)


@pytest.mark.parametrize(
    ("closes", "ratio", "wrong"),
    [
        ([100] * 10 + [50] * 5, "2", []),
        ([200] * 10 + [50] * 5, "2", range(10)),
        ([200] * 4 + [100] * 6 + [50] * 5, "2", range(4)),
        ([100, 100, 200, 200, 100, 100, 200, 100, 100, 100] + [50] * 5, "2", [2, 3, 6]),
        ([50] * 15, "2", range(10)),
        ([100] * 11 + [50] * 4, "2", [10]),
        ([200] * 10 + [50], "2", range(10)),
        ([0.1] * 10 + [10] * 5, "0.1", range(10)),
        ([125] * 10 + [80] * 5, "1.25", range(10)),
        ([100] * 10 + [98] * 5, "1.05", []),
    ],
    ids=[
        "sound",
        "unapplied",
        "partly",
        "here and there",
        "twice",
        "early",
        "last day",
        "reverse",
        "5:4",
        "spin-off",
    ],
)
def test_closes_must_fit_a_listed_split(closes, ratio, wrong):
    assert refused(bars(closes, {10: Decimal(ratio)})) == list(wrong)


def test_a_crash_the_size_of_a_later_split_is_told_by_its_volume():
    closes = [200] * 4 + [100] * 6 + [50] * 5
    assert refused(bars(closes, {10: Decimal(2)}, {4: 12_000})) == []


@pytest.mark.parametrize(
    ("closes", "volumes", "wrong"),
    [
        ([50] * 6 + [70] + [50] * 6, {}, [6]),
        ([50] * 6 + [5, 5] + [50] * 6, {}, [6, 7]),
        ([50] * 6 + [5000] + [50] * 6, {6: 90_000}, [6]),
        ([50] * 6 + [120] + [52] * 6, {6: 90_000}, []),
        ([50] * 6 + [20], {}, [6]),
        ([50] * 6 + [20], {6: 30_000}, []),
        ([50] * 6 + [20, 21], {}, []),
        ([5000] + [50] * 6, {}, [0]),
        ([50] * 5 + [5000] * 5, {}, range(10)),
        ([0.0001, 0.0001, 0.0002, 0.0001, 0.0001, 0.0002], {}, []),
        ([50] * 6 + [500] * 5 + [50] * 6, {}, range(6, 11)),
        ([50] * 6 + [31] * 20 + [51] * 6, {}, range(6, 26)),
        ([50] * 6 + [31] * 20 + [51] * 6, {6: 9000}, []),
        ([50] * 6 + [25.2] * 4, {}, range(6, 10)),
        ([50] * 6 + [25.2] * 4, {6: 2000}, range(6, 10)),
        ([50] * 6 + [25.2] * 4, {6: 30_000}, []),
        ([5] * 6 + [50] * 4, {}, range(6, 10)),
        ([50] * 6 + [80], {}, [6]),
        ([50] * 6 + [80], {6: 2500}, []),
    ],
    ids=[
        "tick",
        "two days",
        "absurd",
        "squeeze",
        "last",
        "crash",
        "borne out",
        "first",
        "pence",
        "sub-penny",
        "a week at ten times",
        "a month too low",
        "crash and recovery",
        "unlisted split",
        "unlisted split, twice the shares",
        "real halving",
        "unlisted reverse split",
        "quiet jump",
        "takeover",
    ],
)
def test_a_tick_is_told_from_a_market_move(closes, volumes, wrong):
    assert refused(bars(closes, volumes=volumes)) == list(wrong)


@pytest.mark.parametrize(
    ("last", "wrong"),
    [("38,39,23,24", []), ("50,51,24,24", [5]), ("25,25.2,24,24", [5]), ("50,51,49,36", [5])],
)
def test_the_days_own_range_speaks_for_its_close_or_against_it(last, wrong):
    assert refused([*bars([50] * 5), Bar.from_row(f"{DAYS[5]},{last},1000,,")]) == wrong


def test_no_close_of_twenty_stocks_over_33_years_is_refused():
    """With no volume to excuse Apple's fall of 52% in 2000, or Bank of America's 29% down and 31% up in 2009."""
    table = pd.read_csv(
        Path(find_spec("skfolio").origin).parent / "datasets/data/sp500_dataset.csv.gz", index_col=0
    )
    days = [date.fromisoformat(day) for day in table.index]
    for symbol, closes in table.items():
        series = [
            Bar(day, None, None, None, Decimal(str(close))) for day, close in zip(days, closes, strict=True)
        ]
        assert (symbol, flaws(series)) == (symbol, [])


@needs_shared
@pytest.mark.parametrize(
    "name",
    [
        "TSLA_2010_2023_no_events.json.gz",
        "SPY_5y_open_bar.json",
        "NVDA_2021_split.json",
        "ALL.AX_sydney.json",
    ],
)
def test_no_recorded_bar_is_refused(name):
    body = recorded(f"yahoo/chart_{name}")
    series = Chart(body, date.max).bars
    assert len(series) >= len(json.loads(body)["chart"]["result"][0]["timestamp"]) - 2
    assert flaws(series) == []
    # Each close was once the last, with no later one to bear it out.
    assert [end for end in range(2, len(series)) if flaws(series[max(0, end - 25) : end])] == []


def sample(name):
    """As traded, if the splits that it lists were applied."""
    series, later = [], Decimal(1)
    rows = csv.DictReader(recorded(f"yahoo/{name}.csv").decode().splitlines())
    for row in sorted(rows, key=lambda row: row["Date"], reverse=True):
        prices = (Decimal(row[column]) * later for column in ("Open", "High", "Low", "Close"))
        split = Decimal(row["Stock Splits"]) or None
        series.insert(
            0, Bar(date.fromisoformat(row["Date"][:10]), *prices, Decimal(row["Volume"]) / later, None, split)
        )
        later *= split or 1
    return series


@needs_shared
@pytest.mark.parametrize("name", ["4063-T", "ALPHA-PA"])
def test_exactly_the_days_that_yfinance_repaired_are_refused(name):
    bad, fixed = (sample(f"{name}-1d-bad-stock-split{end}") for end in ("", "-fixed"))
    repaired = [
        ours.date
        for ours, theirs in zip(bad, fixed, strict=True)
        if abs(ours.close / theirs.close - 1) > 0.01
    ]
    assert ([day for flaw in flaws(bad) for day in flaw.days], flaws(fixed)) == (repaired, [])


@pytest.mark.parametrize(
    ("before", "after", "volume", "wrong"),
    [
        (0.80, 0.40, 2000, [6, 7, 8]),
        (0.80, 0.40, 30_000, []),
        (0.05, 0.50, 100, [6, 7, 8]),
        (0.003, 0.06, 50, [6, 7, 8]),
        (0.40, 3.00, 100, [6, 7, 8]),
        (0.05, 0.50, 30_000, []),
        (0.02, 0.01, 1000, []),
    ],
    ids=["2:1", "crash", "1:10", "1:20", "1:10 and a fall", "squeeze", "one cent"],
)
def test_a_penny_stocks_unlisted_split_is_told_by_its_volume(before, after, volume, wrong):
    assert refused(bars([before] * 6 + [after] * 3, volumes={6: volume})) == wrong


def test_a_funds_unlisted_split_is_told_without_volume():
    navs = [50] * 6 + [25.1] * 3
    series = [
        Bar.from_row(f"{day},{nav},{nav},{nav},{nav},0,,") for day, nav in zip(DAYS, navs, strict=False)
    ]
    assert refused(series) == [6, 7, 8]


@pytest.mark.parametrize(("volume", "wrong"), [(1500, [6, 7, 8]), (5000, [])])
def test_a_small_split_is_told_from_a_fall_by_its_volume(volume, wrong):
    assert refused(bars([50] * 6 + [40.2] * 3, volumes={6: volume})) == wrong
