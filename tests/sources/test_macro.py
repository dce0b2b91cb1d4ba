"""Macro facts from FRED, rotation from the sector funds, and the investor's calendar.

Expected figures are copied from the recordings' rows.
"""

import json
from decimal import Decimal

import pytest
from support import facts_of, gaps, git, needs_shared, spots, watch, write
from support.fred_site import replay_csv
from support.loopback import FAILURES, recorded, status

API = "/fred/series/observations"
KEY = "abcdef0123456789abcdef0123456789"


@pytest.fixture
def fred(book, serve):
    watch(book, "ACME")
    return serve("FRED")


def row(id, day):
    lines = recorded(f"fred/fredgraph_{id}.csv" + ".gz" * (id == "DFF")).decode().split()
    return float(dict(line.split(",") for line in lines)[day])


def dated(book, *names):
    facts = facts_of(book)
    return {
        name: (facts[f"macro/{name}"].get("value"), facts[f"macro/{name}"].get("as_of")) for name in names
    }


@needs_shared
@pytest.mark.parametrize(("now", "words"), [("2026-06-01", "--date 2025-10-29"), ("2025-10-29", "")])
def test_a_past_day_holds_only_what_had_been_published(book, tool, fred, monkeypatch, now, words):
    monkeypatch.setenv("TOOL_NOW", now)
    replay_csv(fred)
    tool(f"review gather {words}").ok()
    expected = {
        "yield_10y": (row("DGS10", "2025-10-29") / 100, "2025-10-29"),
        "yield_10y_change_1m": (
            (row("DGS10", "2025-10-29") - row("DGS10", "2025-09-29")) / 100,
            "2025-10-29",
        ),
        "curve_10y_2y": (row("T10Y2Y", "2025-10-29") / 100, "2025-10-29"),
        # These two recordings stop early, and the rate path uses the last day that both series have.
        "vix": (20.64, "2025-10-15"),
        "rate_path_2y": ((row("DGS2", "2025-10-09") - row("DFF", "2025-10-09")) / 100, "2025-10-09"),
        # Published the next day, and the next Monday.
        "credit_spread": (row("BAMLH0A0HYM2", "2025-10-28") / 100, "2025-10-28"),
        "dollar": (row("DTWEXBGS", "2025-10-24"), "2025-10-24"),
    }
    assert dated(book, *expected) == {
        name: (pytest.approx(value), day) for name, (value, day) in expected.items()
    }
    # September's unemployment came out on 20 November, and nothing in the CSV says so.
    assert all(
        "TOOL_FRED_KEY" in facts_of(book)[f"macro/{name}"]["missing"] for name in ("unemployment", "cpi_yoy")
    )


@needs_shared
def test_the_recordings_on_their_own_day(book, tool, fred, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-05-27")
    replay_csv(fred)
    tool("review gather").ok()
    # October 2025 is blank, so twelve values back would be the wrong month.
    inflation = pytest.approx(332.407 / row("CPIAUCSL", "2025-04-01") - 1, rel=1e-5)
    assert dated(book, "cpi_yoy", "unemployment", "oil", "credit_spread", "vix") == {
        "cpi_yoy": (inflation, "2026-04-01"),
        "unemployment": (0.043, "2026-04-01"),
        "oil": (112.25, "2026-05-18"),
        "credit_spread": (0.0274, "2026-05-25"),
        "vix": (None, None),
    }
    assert facts_of(book)["macro/vix"]["missing"] == "FRED's last value is too old to use"
    assert (
        "4.3% [macro/unemployment] (2026-04-01)"
        in (book / "reviews/2026-05-27-weekly/overview.md").read_text()
    )


@needs_shared
def test_with_a_key_the_vintage_of_the_day_is_read_page_by_page(book, tool, fred, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2025-01-20")
    monkeypatch.setenv("TOOL_FRED_KEY", KEY)
    whole = json.loads(recorded("fred/api_observations_CPILFESL.json"))

    def page(handler):
        offset = int(handler.query["offset"])
        rows = {"offset": offset, "observations": whole["observations"][offset : offset + 300]}
        status(200, json.dumps(whole | rows).encode())(handler)

    coming = {
        "release_dates": [
            {"release_id": 10, "date": day} for day in ("2025-01-15", "2025-02-12", "2025-03-12")
        ]
    }
    fred.replies = {API: page, "/fred/release/dates": json.dumps(coming).encode()}
    output = tool("review gather").ok().out
    index = {each["date"]: float(each["value"]) for each in whole["observations"]}
    expected = pytest.approx(index["2024-12-01"] / index["2023-12-01"] - 1, rel=1e-5)
    assert dated(book, "core_cpi_yoy") == {"core_cpi_yoy": (expected, "2024-12-01")}
    asked = [each for each in fred.asked_for(API) if each["series_id"] == "CPILFESL"]
    assert [(each["offset"], each["realtime_end"], each["api_key"]) for each in asked] == [
        (at, "2025-01-20", KEY) for at in ("0", "300", "600")
    ]
    events = [fact["text"] for id, fact in facts_of(book).items() if "/event_" in id]
    assert events == [
        "2025-02-12: Consumer prices (CPI) are published",
        "2025-02-12: The jobs report is published",
    ]
    assert KEY not in output + git(book, "log", "-p")
    assert not any(KEY.encode() in path.read_bytes() for path in book.rglob("*") if path.is_file())

    # December's index came out on 15 January.
    tool("review gather --date 2025-01-14").ok()
    assert tool.fact("macro/core_cpi_yoy") is None


def test_a_refused_key_is_named_and_the_csv_stands_in(book, tool, fred, monkeypatch):
    monkeypatch.setenv("TOOL_FRED_KEY", KEY)
    fred.replies[API] = status(400, b'{"error_message": "The value for variable api_key is not registered."}')

    def csv(handler):
        status(200, f"DATE,{handler.query['id']}\r\n2026-03-12,4.25\r\n2026-03-13,.\r\n".encode())(handler)

    fred.replies["/graph/fredgraph.csv"] = [status(429, Retry_After=1), csv]
    gathered = tool("review gather")
    assert ("FRED did not accept TOOL_FRED_KEY" in gaps(gathered), KEY in gathered.out) == (True, False)
    assert (tool.fact("macro/yield_3m"), tool.fact("macro/yield_10y_change_1m")) == (Decimal("0.0425"), None)


@pytest.mark.parametrize("key", ["", KEY])
@pytest.mark.parametrize("failure", [*FAILURES, "empty"])
def test_a_failing_fred_costs_only_the_macro_facts(book, tool, fred, monkeypatch, failure, key):
    # Only a server that hangs is waited for, and a busy machine must not pass for one.
    monkeypatch.setenv("TOOL_FRED_TIMEOUT", "0.1" if failure == "hang" else "5")
    monkeypatch.setenv("TOOL_FRED_KEY", key)

    def empty(handler):
        id = handler.query.get("id")
        status(
            200,
            f"observation_date,{id}\n".encode() if id else b'{"count": 0, "offset": 0, "observations": []}',
        )(handler)

    fred.otherwise, words = FAILURES.get(failure, (empty, "has no value"))
    gathered = tool("review gather")
    assert words in facts_of(book)["macro/vix"]["missing"]
    assert (words in gaps(gathered), KEY in gathered.out) == (True, False)


@needs_shared
def test_a_sectors_lead_over_the_market(book, tool, yahoo, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2025-10-29")
    watch(book, "ACME")
    yahoo.replies = {symbol: recorded(f"yahoo/chart_{symbol}_5y_open_bar.json") for symbol in ("SPY", "XLC")}
    tool("review gather").ok()

    def month(symbol):
        rows = dict(
            line.split(",")[:5:4] for line in (book / f"holdings/prices/{symbol}.csv").read_text().split()
        )
        return float(rows["2025-10-29"]) / float(rows["2025-09-29"]) - 1

    assert float(tool.fact("macro/sector_communication_services_1m")) == pytest.approx(
        month("XLC") - month("SPY"), abs=1e-6
    )
    assert tool.fact("macro/sector_energy_1m") is None


def test_the_calendar_shows_what_is_coming(book, tool):
    watch(book, "ACME")
    events = (
        ("2026-03-14", "Past"),
        ("2026-03-18", "Fed decision"),
        ("2026-04-01", "Launch, symbols: [acme]"),
        ("2026-06-17", "Far off"),
    )
    write(
        book,
        {
            "policy/calendar.yaml": "events:\n"
            + "".join(f"  - {{date: {day}, title: {title}}}\n" for day, title in events)
        },
    )
    tool("review gather --offline").ok()
    coming = [fact["text"] for id, fact in facts_of(book).items() if "/event_" in id]
    assert (coming, git(book, "status", "--porcelain")) == (
        ["2026-03-18: Fed decision", "2026-04-01: Launch (ACME)"],
        "",
    )
    write(book, {"policy/calendar.yaml": "events:\n  - {date: soon, title: X}\n"})
    assert [each[:18] for each in spots(book)] == ["calendar.yaml:2:12"]
