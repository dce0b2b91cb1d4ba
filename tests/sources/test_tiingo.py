"""Prices from Tiingo, when Yahoo refuses."""

import json
from decimal import Decimal

import pytest
from support import account, facts_of, gaps, needs_shared, watch, write
from support.loopback import FAILURES, recorded, status
from support.yahoo_server import chart

from tool.core import config

KEY = "0123456789abcdef0123456789abcdef01234567"
BAR = json.dumps([{"date": "2026-03-13T00:00:00.000Z", "close": 10.0}]).encode()


def path(symbol):
    return f"/tiingo/daily/{symbol}/prices"


@pytest.fixture
def tiingo(serve, yahoo, monkeypatch, tmp_path):
    monkeypatch.setenv("TOOL_TIINGO_KEY", KEY)
    monkeypatch.setenv("TOOL_STATE", str(tmp_path / "state"))
    yahoo.otherwise = status(429, b"Too Many Requests")
    return serve("TIINGO")


@needs_shared
def test_the_recording_on_its_own_day(book, tool, tiingo, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2018-01-19")
    watch(book, "GOOGL")
    tiingo.replies[path("GOOGL")] = recorded("tiingo/prices_GOOGL_2018-01.json")
    tool("review gather").ok()
    # The same bars, as Tiingo gave them in CSV.
    header, *rows = (line.split(",") for line in recorded("tiingo/prices_GOOGL_2018-01.csv").decode().split())
    wanted = [
        [row[0], *(Decimal(row[header.index(name)]) for name in ("open", "high", "low", "close", "volume"))]
        for row in rows
    ]
    stored = [line.split(",") for line in (book / "holdings/prices/GOOGL.csv").read_text().split()[1:]]
    assert [[row[0], *map(Decimal, row[1:6])] for row in stored] == wanted
    shown = tool("fact show GOOGL/close").data
    assert (shown["source"], KEY in shown["url"]) == ("tiingo", False)
    assert tiingo.requests[0]["headers"]["Authorization"] == f"Token {KEY}"


def test_its_prices_join_yahoos_with_their_split_and_dividend(book, tool, tiingo, yahoo, monkeypatch):
    watch(book, "BRK.B")
    yahoo.replies["BRK-B"] = [
        chart({"2026-03-12": 400.0, "2026-03-13": 400.0}, longName="Berkshire"),
        status(429),
    ]
    yahoo.otherwise = status(404)
    tool("review gather").ok()
    monkeypatch.setenv("TOOL_NOW", "2026-03-17")
    made_up = [("13", 400, 0, 1), ("16", 101.5, 0, 4), ("17", 102, 0.25, 1), ("18", 1, 0, 1)]
    rows = [
        {"date": f"2026-03-{day}T00:00:00+00:00", "close": close, "divCash": paid, "splitFactor": split}
        for day, close, paid, split in made_up
    ]
    tiingo.replies[path("BRK-B")] = [status(429, Retry_After=1), json.dumps(rows).encode()]
    tool("review gather").ok()
    assert (book / "holdings/prices/BRK.B.csv").read_text().split()[-2:] == [
        "2026-03-16,,,,101.50,,,4",
        "2026-03-17,,,,102.00,,0.25,",
    ]
    assert (tool.fact("BRK.B/return_1d"), tool("watchlist").data[0]["name"]) == (
        Decimal("0.00492611"),
        "Berkshire",
    )


def test_its_allowance_goes_to_the_largest_holdings_and_is_counted_across_gathers(book, tool, tiingo):
    rows = [
        f"date: 2026-03-13, type: buy, symbol: S{size}, shares: {size}, price: 10" for size in range(1, 56)
    ]
    write(
        book, {"holdings/accounts/a.yaml": account("date: 2026-03-13, type: deposit, amount: 20000", *rows)}
    )
    tiingo.otherwise = BAR
    tool("review gather").ok()
    assert [each["key"] for each in tiingo.requests] == [path(f"S{size}") for size in range(55, 5, -1)]
    assert "free allowance is used up" in facts_of(book)["S5/close"]["missing"]
    tool("review gather").ok()
    assert len(tiingo.requests) == 50


def test_a_damaged_count_of_its_allowance_is_a_gap_with_a_remedy(book, tool, tiingo):
    tool("thesis new anvils --symbols ACME").ok()
    tiingo.otherwise = BAR
    write(config.state_folder(), {"quotas.sqlite": "Torn by a full disk. " * 50})
    assert "delete quotas.sqlite" in tool("review gather").ok().out
    assert not tiingo.requests


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        *FAILURES.values(),
        (b"[]", "Tiingo has no prices for it"),
        (b'{"detail": "You have run over your hourly request allocation"}', "reply was not"),
        (status(403), "Tiingo did not accept TOOL_TIINGO_KEY"),
    ],
)
def test_when_both_fail_both_reasons_are_given(book, tool, tiingo, monkeypatch, reply, words):
    monkeypatch.setenv("TOOL_TIINGO_TIMEOUT", "0.2" if "did not answer" in words else "10")
    watch(book, "ACME")
    tiingo.replies[path("ACME")] = reply
    tool("review gather").ok()
    yahoos, _, tiingos = facts_of(book)["ACME/close"]["missing"].partition(", and ")
    assert (yahoos, words in tiingos) == ("Yahoo is refusing requests (HTTP 429)", True)


def test_without_a_key_the_gather_says_that_one_would_help(book, tool, tiingo, monkeypatch):
    monkeypatch.delenv("TOOL_TIINGO_KEY")
    watch(book, "ACME")
    assert ("TOOL_TIINGO_KEY" in gaps(tool("review gather")), tiingo.requests) == (True, [])
