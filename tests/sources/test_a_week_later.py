"""A weekly gather asks only for what can have changed, and misses nothing that did."""

import shutil
from collections import Counter

import pytest
from support import facts_of, needs_shared
from support.two_weeks import (
    MOVED_TO,
    RESTATED_IPHONE,
    RESTATED_REVENUE,
    SPLIT_DAY,
    WEEK_LATER,
    closes_of,
    two_weeks,
)
from support.world import DAY, fill_book, symbols
from support.yahoo_server import stamp

pytestmark = needs_shared


@pytest.mark.parametrize("data_lags", [False, True])
def test_the_cache_hides_nothing_that_happened_in_the_week(book, tool, monkeypatch, data_lags):
    names = symbols(4)
    fill_book(book, names)
    with two_weeks(names) as (weeks, servers, settings):
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        tool("review gather").ok()
        before = facts_of(book)
        for server in servers.values():
            server.requests.clear()
        weeks.today, weeks.data_lags = WEEK_LATER, data_lags
        monkeypatch.setenv("TOOL_NOW", WEEK_LATER)
        tool("review gather").ok()
        after, asked = facts_of(book), {name: list(server.requests) for name, server in servers.items()}
        shutil.rmtree(book / ".cache")
        tool("review gather").ok()
    assert facts_of(book) == after

    def change(id, key="value"):
        return before[id][key], after[id][key]

    # Apple's revenue in the quarters to June and to September.
    if data_lags:
        # The 10-K that stands in for the new one is a year old.
        assert "could not be had yet" in after[f"{weeks.reporting[0]}/revenue_ttm"]["missing"]
    else:
        assert change(f"{weeks.reporting[0]}/revenue_q") == (94_036_000_000, 102_466_000_000)
    assert change(f"{weeks.restating}/revenue_q") == (94_036_000_000, RESTATED_REVENUE)
    assert change(f"{weeks.restating}/segment_iphone_q") == (44_582_000_000, RESTATED_IPHONE)
    assert change(f"{weeks.moving}/days_to_earnings") == (22, 7)
    assert after[f"{weeks.moving}/next_earnings"]["text"].startswith(MOVED_TO)
    # Each form is one sale, of 1,234 shares at $255.50. The third company filed two more.
    was, now = change(f"{names[2]}/insider_sales")
    assert now - was == 2 * 1234 * 255.5
    closes = (book / f"holdings/prices/{weeks.splitting}.csv").read_text().splitlines()
    assert [row[:10] for row in closes if row.endswith(",2")] == [SPLIT_DAY]
    assert after[f"{weeks.splitting}/close"]["value"] == pytest.approx(
        closes_of(weeks.splitting)[WEEK_LATER] / 2, abs=0.01
    )

    kinds = Counter(each["key"].split("/")[1] for each in asked["SEC"])
    # Three Form 4s, the amendment, the new results, and the new 10-K and the one before. Figures for two companies.
    assert kinds == {"files": 1, "submissions": 4, "Archives": 3 + 1 + 3, "api": 2}
    assert max(Counter(each["key"] for each in asked["YAHOO"]).values()) == 1
    assert min(int(each["period1"]) for each in asked["YAHOO"] if "period1" in each) > stamp("2025-10-15")
    assert min(each["date"] for each in asked["NASDAQ"]) == DAY
