"""Earnings dates and surprises, from Nasdaq's calendar and from Finnhub."""

import json
from datetime import date, timedelta
from decimal import Decimal

import pytest
from support import account, facts_of, gaps, needs_shared, watch, write
from support.loopback import FAILURES, recorded, status
from support.world import nasdaq_day

from tool.sources.earnings import Earnings
from tool.sources.finnhub import Finnhub
from tool.sources.nasdaq import Nasdaq


@pytest.fixture
def nasdaq(serve):
    """`days` holds a body for each day that has one. The others are empty."""
    server = serve("NASDAQ")
    server.days = {}
    server.otherwise = lambda handler: status(200, server.days.get(handler.query["date"], b'{"data": null}'))(
        handler
    )
    return server


@needs_shared
def test_nasdaqs_recorded_calendar_on_its_own_day(book, tool, nasdaq, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2024-07-01")
    watch(book, "MSM", "MANU", "WDS", "AAPL")
    write(book, {"holdings/accounts/a.yaml": account("date: 2024-06-03, type: deposit, amount: 1000")})
    nasdaq.days["2024-07-02"] = recorded("nasdaq/calendar_earnings_2024-07-02.json")
    tool("review gather").ok()
    facts = facts_of(book)
    assert facts["MSM/next_earnings"]["text"] == "2024-07-02, before the open"
    assert [tool.fact(id) for id in ("MSM/days_to_earnings", "MSM/eps_estimate", "MANU/eps_estimate")] == [
        1,
        Decimal("1.33"),
        Decimal("-0.24"),
    ]
    assert "WDS/eps_estimate" not in facts
    assert facts["AAPL/days_to_earnings"]["missing"] == "no report is listed for the next 45 days"
    days = [request["date"] for request in nasdaq.requests]
    assert (len(days), "2024-07-04" in days) == (len(set(days)), False)
    assert nasdaq.requests[0]["headers"]["Origin"] == "https://www.nasdaq.com"
    assert tool("trade check buy MSM 1 --account a --price 80").data["earnings"] == "2024-07-02"


def test_a_report_just_made_is_a_surprise_and_not_the_next_one(book, tool, nasdaq, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-13")
    watch(book, "BRK.B")
    row = {"symbol": "BRK/B", "epsForecast": "($0.40)", "eps": "($0.30)", "fiscalQuarterEnding": "Dec/2025"}
    nasdaq.days["2026-03-13"] = nasdaq_day("2026-03-13", row)
    tool("review gather").ok()
    surprise = tool("fact show BRK.B/eps_surprise").data
    # A smaller loss than expected is a beat.
    assert (surprise["value"], surprise["known"], tool.fact("BRK.B/days_to_earnings")) == (
        Decimal("0.25"),
        "2026-03-13",
        None,
    )


def test_a_reply_for_another_day_gives_no_date(book, tool, nasdaq):
    watch(book, "ACME")
    nasdaq.days["2026-03-17"] = nasdaq_day("2026-03-20", {"symbol": "ACME"})
    tool("review gather").ok()
    assert facts_of(book)["ACME/days_to_earnings"]["missing"] == "Nasdaq answered for another day"


def test_a_typed_date_wins_and_a_backdated_review_has_none(book, tool, nasdaq):
    watch(book, "ACME")
    write(book, {"holdings/symbols/ACME.yaml": "next_earnings: 2026-03-25"})
    nasdaq.days["2026-03-17"] = nasdaq_day("2026-03-17", {"symbol": "ACME"})
    tool("review gather").ok()
    assert (tool.fact("ACME/days_to_earnings"), tool("fact show ACME/next_earnings").data["source"]) == (
        10,
        "book",
    )
    tool("review gather --date 2026-03-10").ok()
    assert tool.fact("ACME/days_to_earnings") is None


@needs_shared
def test_finnhubs_recordings_on_their_own_day(book, tool, nasdaq, serve, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-05-23")
    monkeypatch.setenv("TOOL_FINNHUB_KEY", "k")
    watch(book, "AAPL")
    serve("FINNHUB").replies = {
        "/api/v1/calendar/earnings": recorded("finnhub/calendar_earnings_AAPL.json"),
        "/api/v1/stock/earnings": recorded("finnhub/stock_earnings_AAPL.json"),
    }
    tool("review gather").ok()
    facts = facts_of(book)
    assert (facts["AAPL/next_earnings"]["text"], facts["AAPL/days_to_earnings"]["value"]) == (
        "2026-07-29, after the close",
        67,
    )
    # Finnhub's own figure for the March quarter is 1.0863%. The June quarter in the recording was still to come.
    assert facts["AAPL/eps_surprise"]["value"] == pytest.approx(0.010863, abs=1e-6)
    assert (facts["AAPL/eps_actual"]["value"], "known" in facts["AAPL/eps_actual"], nasdaq.requests) == (
        2.01,
        False,
        [],
    )


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failing_calendar_is_soon_left_alone(book, tool, nasdaq, monkeypatch, failure):
    monkeypatch.setenv("TOOL_NASDAQ_TIMEOUT", "0.2" if failure == "hang" else "10")
    watch(book, "ACME", "BOLT")
    nasdaq.otherwise, words = FAILURES[failure]
    assert words in gaps(tool("review gather"))
    assert words in facts_of(book)["ACME/days_to_earnings"]["missing"]
    assert len(nasdaq.requests) <= 3


def test_nasdaq_is_given_the_pause_it_asks_for(book, tool, nasdaq):
    watch(book, "ACME")
    nasdaq.replies["/api/calendar/earnings"] = [status(429, Retry_After=1), nasdaq.otherwise]
    nasdaq.days["2026-03-16"] = nasdaq_day("2026-03-16", {"symbol": "ACME"})
    tool("review gather").ok()
    assert (
        tool.fact("ACME/days_to_earnings"),
        nasdaq.requests[1]["time"] - nasdaq.requests[0]["time"] >= 1,
    ) == (1, True)


def test_an_error_sent_with_status_200_is_not_an_empty_day(book, tool, nasdaq):
    watch(book, "ACME")
    nasdaq.otherwise = b'{"data": null, "status": {"rCode": 400}}'
    assert "Nasdaq refused the request (HTTP 400)" in gaps(tool("review gather"))


def test_a_quarter_reported_before_its_calendar_quarter_ends_is_the_last(
    book, tool, nasdaq, serve, monkeypatch
):
    monkeypatch.setenv("TOOL_FINNHUB_KEY", "k")
    watch(book, "ACME")
    made_up = [("2026-03-31", 4, 1.05), ("2025-12-31", 3, 0.81)]
    rows = [
        {"symbol": "ACME", "period": end, "year": 2026, "quarter": quarter, "actual": eps}
        for end, quarter, eps in made_up
    ]
    serve("FINNHUB").replies["/api/v1/stock/earnings"] = json.dumps(rows).encode()
    tool("review gather").ok()
    assert (
        "fiscal 2026 Q4: $1.05 [ACME/eps_actual]"
        in (book / "reviews/2026-03-15-weekly/holdings/ACME.md").read_text()
    )


@pytest.mark.parametrize(
    ("filed", "listed", "requests"),
    [
        ("2026-02-02", "2026-05-04", 1),
        ("2026-03-18", "2026-05-04", 2),
        ("2026-02-02", "2026-03-20", 2),
        ("2026-03-12", "2026-05-04", 2),
        ("2026-02-02", None, 2),
        (None, "2026-05-04", 2),
    ],
    ids=["quiet", "filed since", "listed since", "just before", "not in the calendar", "not at SEC"],
)
def test_past_results_are_asked_for_again_only_if_a_report_may_have_come(
    tmp_path, nasdaq, serve, monkeypatch, filed, listed, requests
):
    finnhub, quarter = serve("FINNHUB"), {"symbol": "ACME", "year": 2026, "quarter": 1}
    replies = {
        "/api/v1/calendar/earnings": {"earningsCalendar": [quarter | {"date": listed}] if listed else []},
        "/api/v1/stock/earnings": [quarter | {"year": 2025, "period": "2025-03-31", "actual": 2}],
    }
    finnhub.replies = {path: json.dumps(reply).encode() for path, reply in replies.items()}
    for day in (date(2026, 3, 15), date(2026, 3, 22)):
        monkeypatch.setenv("TOOL_NOW", str(day))
        earnings = Earnings(Nasdaq(tmp_path, offline=False), [Finnhub(tmp_path, "k", offline=False)], day, 45)
        reports = earnings.past_reports("ACME", filed and date.fromisoformat(filed), with_undated=True)
        assert [each.actual for each in reports] == [2]
    assert len(finnhub.asked_for("/api/v1/stock/earnings")) == requests


def test_results_that_were_late_are_had_before_the_calendar_forgets_them(
    tmp_path, nasdaq, serve, monkeypatch
):
    finnhub, reported = serve("FINNHUB"), date(2026, 3, 2)
    last = {"symbol": "ACME", "year": 2025, "quarter": 4, "period": "2025-12-31", "actual": 3}
    before = last | {"quarter": 3, "period": "2025-09-30", "actual": 2}
    coming = {"symbol": "ACME", "year": 2026, "quarter": 1, "date": "2026-06-01"}
    for days in (7, 14, 21, 28, 35):
        listed = [coming, last | {"date": str(reported), "epsActual": 3}] if days < 30 else [coming]
        finnhub.replies = {
            "/api/v1/calendar/earnings": json.dumps({"earningsCalendar": listed}).encode(),
            "/api/v1/stock/earnings": json.dumps([last, before] if days > 7 else [before]).encode(),
        }
        day = reported + timedelta(days)
        monkeypatch.setenv("TOOL_NOW", str(day))
        earnings = Earnings(Nasdaq(tmp_path, offline=False), [Finnhub(tmp_path, "k", offline=False)], day, 45)
        assert [each.actual for each in earnings.past_reports("ACME", reported, with_undated=True)] == [3, 2]
