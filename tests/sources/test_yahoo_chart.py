import json
from datetime import date
from decimal import Decimal

import pytest
from support import SHARED, needs_shared
from support.yahoo_server import chart, stamp

from tool.sources.quotes import NoQuotes
from tool.sources.yahoo import yahoo_symbol
from tool.sources.yahoo_chart import Chart


def recorded(name):
    return (SHARED / f"samples/services/yahoo/chart_{name}.json").read_bytes()


def bars(body, through=date.max):
    return {bar.date.isoformat(): bar for bar in Chart(body, through).bars}


def rows(body, through=date.max):
    return [bar.to_row() for bar in bars(body, through).values()]


def test_later_splits_are_undone_in_prices_volume_and_dividends():
    body = chart(
        {"2026-03-02": 25.0, "2026-03-03": 26.0, "2026-03-04": 27.0},
        splits={"2026-03-04": (4, 1)},
        dividends={"2026-03-03": 0.125, "2026-03-04": 0.1},
    )
    assert rows(body) == [
        "2026-03-02,100.00,100.00,100.00,100.00,1000,,",
        "2026-03-03,104.00,104.00,104.00,104.00,1000,0.5,",
        "2026-03-04,27.00,27.00,27.00,27.00,4000,0.1,4",
    ]


def test_a_reverse_split_after_the_last_finished_day_is_still_undone():
    body = chart({"2026-03-02": 5.123, "2026-03-03": 5.0}, splits={"2026-03-03": (1, 10)})
    assert rows(body, date(2026, 3, 2)) == ["2026-03-02,0.5123,0.5123,0.5123,0.5123,40000,,"]


def test_a_split_on_a_day_with_no_close_moves_to_the_next_bar():
    body = chart(
        {"2026-03-02": 50.0, "2026-03-03": None, "2026-03-04": 0, "2026-03-05": 51.0}, {"2026-03-03": (2, 1)}
    )
    assert [(day, bar.close, bar.split) for day, bar in bars(body).items()] == [
        ("2026-03-02", 100, None),
        ("2026-03-05", 51, 2),
    ]


def test_a_bar_is_live_until_its_session_ends():
    def last_day(traded_at):
        session = {"regular": {"end": stamp("2026-03-03", 15) + 1800}}
        closes = {"2026-03-02": 1.0, "2026-03-03": 2.0}
        return list(bars(chart(closes, regularMarketTime=traded_at, currentTradingPeriod=session)))[-1]

    assert last_day(stamp("2026-03-03", 12)) == "2026-03-02"
    assert last_day(stamp("2026-03-03", 15) + 1801) == "2026-03-03"


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"<html>Please sign in</html>",
        b'{"chart": {"result": null}}',
        b'{"chart": {"result": []}}',
        b"[" * 100_000,
        chart({"2026-03-02": 1.0})[:-30],
        chart({"2026-03-02": float("nan")}),
        chart({"2026-03-02": None}),
        chart({"2026-03-02": 1.0}, splits={"2026-03-02": (4, 0)}),
        chart({"2026-03-02": 1.0}, exchangeTimezoneName="../../etc/passwd"),
        chart({"2026-03-02": 1.0}, currency="U\nD"),
    ],
    ids=range(11),
)
def test_a_reply_that_is_not_sound_gives_a_reason_and_no_prices(body):
    with pytest.raises(NoQuotes, match="Yahoo"):
        Chart(body, date.max)


@pytest.mark.parametrize(
    ("stored", "asked"),
    [
        ("BRK.B", "BRK-B"),
        ("OCDO.L", "OCDO.L"),
        ("7203.T", "7203.T"),
        ("SHOP.TO", "SHOP.TO"),
        ("^VIX", "^VIX"),
    ],
)
def test_only_a_share_class_takes_a_dash(stored, asked):
    assert yahoo_symbol(stored) == asked


@needs_shared
class TestRecordings:
    def test_nvda_in_july_2021_is_restored_to_what_it_traded_at(self):
        reply = json.loads(recorded("NVDA_2021_split"))
        # The recording stops in 2022. A request through today also lists the 10:1 split of 2024.
        later = {"date": stamp("2024-06-10"), "numerator": 10, "denominator": 1}
        reply["chart"]["result"][0]["events"]["splits"]["later"] = later
        found = bars(json.dumps(reply).encode())
        assert (found["2021-07-19"].close, found["2021-07-19"].split) == (Decimal("751.19"), None)
        assert (found["2021-07-20"].close, found["2021-07-20"].split) == (Decimal("186.12"), 4)

    def test_a_split_on_the_first_bar_changes_nothing_after_it(self):
        found = bars(recorded("AAPL_2020_split_dividend"))
        assert (found["2020-08-31"].close, found["2020-08-31"].split) == (Decimal("129.04"), 4)
        assert found["2020-11-06"].dividend == Decimal("0.205")

    def test_the_open_bar_is_dropped(self):
        assert rows(recorded("SPY_5y_open_bar"))[-1] == "2026-03-23,658.07,662.62,653.94,655.38,134582300,,"

    def test_pence_become_pounds(self):
        parsed = Chart(recorded("OCDO.L_pence"), date.max)
        assert (parsed.currency, parsed.bars[0].close) == ("GBP", Decimal("12.595"))

    def test_dates_are_those_of_the_exchange(self):
        assert next(iter(bars(recorded("ALL.AX_sydney")))) == "2021-10-13"
        assert list(bars(recorded("INR=X_null_bar"))) == ["2017-07-10", "2017-07-12", "2017-07-13"]

    @pytest.mark.parametrize(
        ("name", "reason"),
        [
            ("CAPIO.ST_empty", "no prices"),
            ("VFINX_max_quarterly", "not daily"),
            ("AAPL_monthly_adjusted_dividends", "not daily"),
        ],
    )
    def test_what_is_not_daily_prices_is_refused(self, name, reason):
        with pytest.raises(NoQuotes, match=reason):
            Chart(recorded(name), date.max)
