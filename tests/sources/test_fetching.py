"""Gather against a loopback Yahoo that works, fails, or disagrees with the stored prices."""

import shutil
import threading
import time
from decimal import Decimal

import pytest
from support import account, git, watch, write
from support.loopback import hang, status, trickle
from support.yahoo_server import NOT_FOUND, chart, stamp, weekdays

from tool.analysis.rotation_facts import ROTATION_FUNDS

YEAR = weekdays("2025-02-03", "2026-03-13")


def flat(price, days=YEAR, **options):
    return chart(dict.fromkeys(days, price), **options)


def notices(reply):
    return {each["subject"]: each["text"] for each in reply.data["notices"]}


@pytest.fixture
def market(book, yahoo):
    watch(book, "AAA", "BBB")
    yahoo.replies = {"AAA": flat(10.0), "BBB": flat(20.0)}
    yahoo.replies |= {fund: flat(50.0, instrumentType="ETF") for fund in ROTATION_FUNDS}
    yahoo.replies["SPY"] = flat(500.0, instrumentType="ETF")
    return yahoo


def test_a_later_gather_asks_only_for_new_days_and_appends_them(book, tool, market, monkeypatch):
    tool("review gather").ok()
    before = (book / "holdings/prices/AAA.csv").read_text()
    monkeypatch.setenv("TOOL_NOW", "2026-03-17")
    # A 2:1 split since then has halved every close that Yahoo gives.
    market.replies["AAA"] = flat(5.0, weekdays("2026-03-09", "2026-03-17"), splits={"2026-03-17": (2, 1)})
    tool("review gather").ok()

    first, second = market.asked_for("AAA")
    assert int(first["period1"]) < stamp("2025-03-13")
    assert stamp("2026-03-06") < int(second["period1"]) < stamp("2026-03-09")
    assert int(second["period2"]) > time.time()
    assert (book / "holdings/prices/AAA.csv").read_text() == before + (
        "2026-03-16,10.00,10.00,10.00,10.00,2000,,\n2026-03-17,5.00,5.00,5.00,5.00,4000,,2\n"
    )
    assert (tool.fact("AAA/return_1m"), tool.fact("AAA/sma_50"), tool.fact("AAA/high_52w")) == (0, 5, 5)


def test_nothing_is_fetched_twice_even_for_a_young_listing(book, tool, market):
    market.replies["BBB"] = flat(20.0, YEAR[-10:])
    tool("review gather").ok()
    shutil.rmtree(book / ".cache")
    assert tool("review gather --dry-run").data["fetch"] == []
    tool("review gather").ok()
    charts = [each["key"] for each in market.requests if "period1" in each]
    assert sorted(charts) == sorted(["AAA", "BBB", *ROTATION_FUNDS])


def test_todays_bar_waits_for_the_close(book, tool, market, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-13T11:00")
    assert notices(tool("review gather")) == {}
    assert tool("fact show AAA/close").data["as_of"] == "2026-03-12"
    assert "2026-03-13" not in (book / "holdings/prices/AAA.csv").read_text()


def test_a_mismatch_is_reported_and_never_spliced(book, tool, market):
    write(book, {"holdings/prices/AAA.csv": "date,close\n2026-03-10,40.00\n"})
    text = notices(tool("review gather"))["AAA"]
    assert "a close of $40.00 on 2026-03-10, but the fetched one is $10.00" in text
    assert (book / "holdings/prices/AAA.csv").read_text() == "date,close\n2026-03-10,40.00\n"


def test_a_typed_file_that_agrees_is_filled_in(book, tool, market):
    write(book, {"holdings/prices/AAA.csv": "date,close\n2020-01-02,3.5\n2026-03-10,10\n"})
    assert notices(tool("review gather")) == {}
    lines = (book / "holdings/prices/AAA.csv").read_text().splitlines()
    assert (lines[1], len(lines)) == ("2020-01-02,,,,3.5,,,", len(YEAR) + 2)


@pytest.mark.parametrize(
    "files",
    [
        {"holdings/prices/AAA.csv": "date,close,why\n2026-03-10,10,the funding round\n"},
        {"holdings/prices/AAA.csv": "# from the funding round\ndate,close\n2026-03-10,10\n"},
        {
            "holdings/prices/AAA.csv": "date,close\n2026-03-10,10\n",
            "holdings/symbols/AAA.yaml": "prices: manual",
        },
    ],
)
def test_a_file_with_the_investors_own_notes_is_left_alone(book, tool, market, files):
    write(book, files)
    assert "kept by hand" in notices(tool("review gather"))["AAA"]
    assert (book / "holdings/prices/AAA.csv").read_text() == files["holdings/prices/AAA.csv"]
    assert (market.asked_for("AAA"), tool("fact show AAA/close").data["source"]) == ([], "book")


@pytest.mark.parametrize("profile", ["OLD", "AAA"])
def test_manual_prices_follow_a_rename(book, tool, market, profile):
    rows = (
        "kind: taxable\ntransactions:\n"
        "  - {date: 2026-01-05, type: deposit, amount: 100}\n"
        "  - {date: 2026-01-06, type: buy, symbol: OLD, shares: 10, price: 10}\n"
        "  - {date: 2026-03-02, type: rename, symbol: OLD, to: AAA}\n"
    )
    closes = {f"holdings/prices/{each}.csv": "date,close\n2026-02-27,10\n" for each in ("OLD", "AAA")}
    write(book, {"holdings/accounts/main.yaml": rows, f"holdings/symbols/{profile}.yaml": "prices: manual"})
    write(book, closes)
    repaired = tool("prices repair OLD AAA --typed").json["data"]["files"]
    assert [each["outcome"] for each in repaired] == ["skipped", "skipped"]
    tool("review gather").ok()
    assert market.asked_for("AAA") == market.asked_for("OLD") == []


def test_an_edited_price_file_no_longer_claims_to_be_from_yahoo(book, tool, market):
    tool("review gather").ok()
    path = book / "holdings/prices/AAA.csv"
    path.write_text(path.read_text().replace("2026-03-13,10.00,10.00,10.00,10.00", "2026-03-13,,,,11"))
    tool("review gather").ok()
    assert [tool(f"fact show {symbol}/close").data["source"] for symbol in ("AAA", "BBB")] == [
        "book",
        "yahoo",
    ]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (status(404, NOT_FOUND), "Yahoo has no prices under that ticker; check its spelling"),
        (status(403), "Yahoo refused the request (HTTP 403)"),
        (status(503), "Yahoo has a fault (HTTP 503)"),
        (status(200, b"<html>consent</html>"), "Yahoo's reply was not price data"),
        (status(200, b'{"chart"', Content_Length=500), "Yahoo broke off its reply"),
        (hang, "Yahoo did not answer within 0.5 seconds"),
        (trickle, "Yahoo did not answer within 0.5 seconds"),
    ],
    ids=["404", "403", "503", "html", "cut-off", "hang", "trickle"],
)
def test_a_failure_costs_only_its_own_symbol(book, tool, market, monkeypatch, reply, reason):
    monkeypatch.setenv("TOOL_YAHOO_TIMEOUT", "0.5" if "0.5 seconds" in reason else "10")
    market.replies["AAA"] = reply
    assert notices(tool("review gather")) == {"AAA": f"no price: {reason}"}
    assert (tool.fact("AAA/close"), tool.fact("BBB/close")) == (None, 20)
    for page in ("holdings/AAA.md", "theses/t.md", "overview.md", "report.md"):
        assert reason in (book / "reviews/2026-03-15-weekly" / page).read_text()


def test_a_passing_failure_is_retried_after_the_pause_asked_for(tool, market):
    market.replies["AAA"] = [status(500), status(429, b"Too Many Requests", Retry_After=1), flat(10.0)]
    assert notices(tool("review gather")) == {}
    _, refused, granted = market.asked_for("AAA")
    assert granted["time"] - refused["time"] >= 1


@pytest.mark.parametrize(
    ("reply", "most_requests"), [(status(429), 12), (status(429, Retry_After=3600), 4), (status(500), 20)]
)
def test_a_service_that_refuses_everything_is_soon_left_alone(
    book, tool, yahoo, monkeypatch, reply, most_requests
):
    monkeypatch.setenv("TOOL_YAHOO_RATE", "50")
    watch(book, *(f"S{number}" for number in range(30)))
    yahoo.otherwise = reply
    assert len(notices(tool("review gather"))) == 1
    assert len(yahoo.requests) <= most_requests


def test_when_yahoo_is_down_the_stored_price_is_used_and_its_age_given(book, tool, market, monkeypatch):
    tool("review gather").ok()
    monkeypatch.setenv("TOOL_NOW", "2026-03-22")
    monkeypatch.setenv("TOOL_YAHOO_URL", "http://127.0.0.1:1")
    said = "the stored price is 9 days old, from 2026-03-13: Yahoo could not be reached"
    assert notices(tool("review gather")) == {"AAA, BBB, SPY": said}
    assert (tool.fact("AAA/close"), tool.fact("AAA/price_age")) == (10, 9)
    assert said in (book / "reviews/2026-03-22-weekly/report.md").read_text()


def test_requests_overlap_but_keep_to_the_rate(book, tool, yahoo, monkeypatch):
    monkeypatch.setenv("TOOL_YAHOO_RATE", "5")
    watch(book, *"ABCDEFG")
    # No reply is sent until another request is waiting too, so fetching one at a time would time out.
    together = threading.Barrier(2, timeout=5)
    yahoo.otherwise = lambda handler: (together.wait(), status(200, flat(1.0))(handler))
    started = time.monotonic()
    assert notices(tool("review gather --depth light")) == {}
    assert len(yahoo.requests) == 8
    for turn, request in enumerate(yahoo.requests):
        assert request["time"] - started >= turn * 0.2


def test_offline_uses_the_cache_and_opens_no_connection(book, tool, market):
    tool("review gather").ok()
    market.requests.clear()
    (book / "holdings/prices/AAA.csv").unlink()
    watch(book, "AAA", "NEW")
    assert notices(tool("review gather --offline")) == {"NEW": "no price: the gather ran offline"}
    assert (len(market.requests), tool.fact("AAA/close")) == (0, 10)


def test_a_damaged_cache_is_ignored(book, tool, market):
    write(book, {".cache/yahoo/AAA.reply": b'{"url": 3}\n\xff'})
    assert notices(tool("review gather")) == {}


def test_funds_are_core_and_other_currencies_are_never_added_as_dollars(book, tool, market):
    rows = [
        f"date: 2026-03-02, type: buy, symbol: {symbol}, shares: 1, price: 100"
        for symbol in ("SPY", "OCDO.L")
    ]
    write(book, {"holdings/accounts/a.yaml": account("date: 2026-03-02, type: deposit, amount: 1000", *rows)})
    market.replies["OCDO.L"] = flat(1259.5, currency="GBp")
    assert "price is in GBP" in notices(tool("review gather"))["OCDO.L"]
    assert tool("fact show OCDO.L/close").data["shown"] == "12.60 GBP"
    assert (tool.fact("portfolio/value"), tool.fact("portfolio/priced_value")) == (None, 800 + 500)
    assert tool.fact("SPY/priced_weight") == Decimal("0.384615")
    assert [each["symbol"] for each in tool("review status").data["to_do"]] == ["AAA", "BBB", "OCDO.L"]


def test_a_name_from_yahoo_stays_text(book, tool, market):
    market.replies["AAA"] = flat(10.0, longName="A\x1b[2J\n# Buy [now](http://x) <b>")
    tool("review gather").ok()
    heading = (book / "reviews/2026-03-15-weekly/holdings/AAA.md").read_text().splitlines()[0]
    assert heading == r"# AAA: A\[2J # Buy \[now\](http://x) \<b\>"


def test_a_password_in_the_service_address_is_not_recorded(book, tool, market, monkeypatch):
    monkeypatch.setenv("TOOL_YAHOO_URL", market.url.replace("//", "//me:hunter2@"))
    assert notices(tool("review gather")) == {}
    assert "hunter2" not in git(book, "log", "-p")


def test_a_typed_file_that_is_current_still_gets_its_dividends(book, tool, market):
    write(book, {"holdings/prices/AAA.csv": "date,close\n" + "".join(f"{day},10\n" for day in YEAR)})
    market.replies["AAA"] = flat(10.0, dividends={"2026-01-05": 0.5})
    tool("review gather").ok()
    assert tool.fact("AAA/dividend_yield") == Decimal("0.05")


@pytest.mark.parametrize(
    ("mark", "change", "drawdown"), [("", None, None), ("10", 0, 0), ("1", Decimal("-0.9"), Decimal("-0.9"))]
)
def test_nothing_is_computed_across_a_leap_in_typed_closes(book, tool, mark, change, drawdown):
    rows = (f"{day},{100 if day < '2025-06-10' else 10},{mark * (day == '2025-06-10')}\n" for day in YEAR)
    trades = ("type: deposit, amount: 10", "type: buy, symbol: AAA, shares: 1, price: 10")
    files = {
        "prices/AAA.csv": "date,close,split\n" + "".join(rows),
        "accounts/a.yaml": account(*(f"date: 2025-07-01, {each}" for each in trades)),
    }
    write(book / "holdings", files)
    tool("review gather --offline").ok()
    assert [tool.fact(id) for id in ("AAA/return_1y", "portfolio/max_drawdown", "AAA/return_3m")] == [
        change,
        drawdown,
        0,
    ]


def test_a_sold_symbol_that_yahoo_lacks_is_asked_for_once(book, tool, market):
    rows = (
        "date: 2026-01-05, type: deposit, amount: 100",
        "date: 2026-01-05, type: buy, symbol: GONE, shares: 1, price: 10",
        "date: 2026-01-20, type: deposit, amount: 100",
        "date: 2026-02-02, type: sell, symbol: GONE, shares: 1, price: 10",
    )
    write(book, {"holdings/accounts/a.yaml": account(*rows)})
    tool("review gather").ok()
    tool("review gather").ok()
    assert len(market.asked_for("GONE")) == 1


def test_an_unpriced_holding_makes_no_false_breach(holder, tool):
    with (holder / "holdings/accounts/main.yaml").open("a") as file:
        file.write("  - {date: 2026-01-07, type: buy, symbol: PRIVATE, shares: 1, price: 8500}\n")
    # ACME is two thirds of what has a price, and a tenth of the whole at cost.
    assert "limit-breached" not in tool("validate").out


def test_a_name_that_was_scored_is_followed_for_a_quarter_after_it_leaves(book, tool, market, monkeypatch):
    tool("review gather").ok()
    tool("review finalize --allow-unscored").ok()
    watch(book, "AAA")
    for day, is_followed in (("2026-06-14", True), ("2026-07-05", False)):
        monkeypatch.setenv("TOOL_NOW", day)
        assert (
            "BBB" in [each["symbol"] for each in tool("review gather --dry-run --limit 0").data["fetch"]]
        ) == is_followed
