"""A whole review through the installed command, on Yahoo's recorded replies.

Expected figures are worked out here from the recordings, with none of the tool's code.
"""

import hashlib
import json
import re
import statistics
from datetime import UTC, datetime
from itertools import pairwise

import pytest
import yaml
from support import SHARED, Tool, account, edgar_site, facts_of, git, needs_shared, score, watch, write
from support.fred_site import replay_csv
from support.loopback import recorded

pytestmark = needs_shared
RECORDINGS = {"AAPL": "chart_AAPL_6mo", "MSFT": "chart_MSFT_6mo", "SPY": "chart_SPY_5y_open_bar"}
DAY = "2025-10-29"


def recording(symbol):
    return (SHARED / f"samples/services/yahoo/{RECORDINGS[symbol]}.json").read_bytes()


def closes(symbol):
    result = json.loads(recording(symbol))["chart"]["result"][0]
    pairs = zip(result["timestamp"], result["indicators"]["quote"][0]["close"], strict=True)
    by_day = {datetime.fromtimestamp(stamp, UTC).date().isoformat(): close for stamp, close in pairs}
    return {day: round(close, 2) for day, close in by_day.items() if day <= DAY}


def test_from_init_to_a_committed_review(tmp_path, yahoo, monkeypatch):
    monkeypatch.delenv("TOOL_NOW")
    yahoo.replies = {symbol: recording(symbol) for symbol in RECORDINGS}
    Tool(tmp_path, installed=True)("init book").ok()
    book = tmp_path / "book"
    tool = Tool(book, installed=True)
    tool("thesis new big-tech --symbols aapl,MSFT --narrative 'Platforms keep their pricing power.'").ok()
    rows = (
        "date: 2025-05-01, type: deposit, amount: 100000",
        "date: 2025-05-02, type: buy, symbol: AAPL, shares: 50, price: 205.35, fees: 1",
        "date: 2025-05-02, type: buy, symbol: MSFT, shares: 40, price: 435.28",
        "date: 2025-05-02, type: buy, symbol: SPY, shares: 60, price: 566.76",
        "date: 2025-08-14, type: dividend, symbol: AAPL, amount: 13",
        "date: 2025-09-02, type: sell, symbol: AAPL, shares: 10, price: 229.72",
        "date: 2025-11-03, type: sell, symbol: MSFT, shares: 40, price: 517.03",
    )
    write(book, {"holdings/accounts/brokerage.yaml": account(*rows)})

    gathered = tool(f"review gather --date {DAY}").data
    run = book / "reviews" / f"{DAY}-weekly"
    assert (gathered["run"], gathered["path"], gathered["notices"]) == (run.name, str(run), [])
    facts = {fact["id"]: fact for fact in json.loads((run / "inputs/facts.json").read_text())}

    cash = 100000 - (50 * 205.35 + 1) - 40 * 435.28 - 60 * 566.76 + 13 + 10 * 229.72
    values = {"AAPL": 40 * 269.70, "MSFT": 40 * 541.55, "SPY": 60 * 687.39}
    total = cash + sum(values.values())
    expected = {"portfolio/cash": cash, "portfolio/value": total, "AAPL/cost_basis": (50 * 205.35 + 1) * 0.8}
    for symbol, value in values.items():
        by_day = closes(symbol)
        series = list(by_day.values())
        daily = [after / before - 1 for before, after in pairwise(series[-64:])]
        expected |= {
            f"{symbol}/close": by_day[DAY],
            f"{symbol}/value": value,
            f"{symbol}/weight": value / total,
            f"{symbol}/return_1d": by_day[DAY] / by_day["2025-10-28"] - 1,
            f"{symbol}/return_1w": by_day[DAY] / by_day["2025-10-22"] - 1,
            f"{symbol}/return_1m": by_day[DAY] / by_day["2025-09-29"] - 1,
            f"{symbol}/return_3m": by_day[DAY] / by_day["2025-07-29"] - 1,
            f"{symbol}/sma_50": sum(series[-50:]) / 50,
            f"{symbol}/volatility_3m": statistics.stdev(daily) * 252**0.5,
        }
    spy = closes("SPY")
    year = [close for day, close in spy.items() if day > "2024-10-30"]
    expected |= {
        "SPY/return_1y": spy[DAY] / spy["2024-10-29"] - 1,
        "SPY/return_ytd": spy[DAY] / spy["2024-12-31"] - 1,
        "SPY/sma_200": sum(list(spy.values())[-200:]) / 200,
        "SPY/high_52w": max(year),
        "SPY/low_52w": min(year),
        "AAPL/excess_1m": expected["AAPL/return_1m"] - expected["SPY/return_1m"],
    }
    assert {id: facts[id]["value"] for id in expected} == pytest.approx(expected, rel=6e-6)

    # Six months of prices cannot give these, and nothing is known after the review's date.
    for id in ("AAPL/return_6m", "AAPL/return_1y", "AAPL/sma_200", "MSFT/high_52w"):
        assert "value" not in facts[id]
        assert facts[id]["missing"] == "there is too little price history"
    assert max(fact.get("known", "") for fact in facts.values()) == DAY
    assert (book / "holdings/prices/SPY.csv").read_text().splitlines()[-1].startswith("2026-03-23,")

    shown = tool("fact show AAPL/close").data
    assert (shown["source"], shown["as_of"], shown["unit"]) == ("yahoo", DAY, "USD")
    assert shown["sha256"] == hashlib.sha256(recording("AAPL")).hexdigest()
    assert shown["url"].startswith(f"{yahoo.url}/v8/finance/chart/AAPL?")
    assert "$269.70 [AAPL/close]" in (run / "holdings/AAPL.md").read_text()
    assert f"${total:,.2f}" in (run / "report.md").read_text()
    assert yaml.safe_load((run / "run.yaml").read_text())["backdated"] is True

    assert [each["symbol"] for each in tool("review status").data["to_do"]] == ["MSFT", "AAPL"]
    tool("validate").ok()
    tool("review finalize").refused("unscored")
    score(run, "AAPL", 9, 6, 7, 8, why="It closed at $269.70 [AAPL/close].")
    score(run, "MSFT", 9, 8, None, 8)
    assert tool("validate --format json").json["meta"]["errors"] == 0

    commits = int(git(book, "rev-list", "--count", "HEAD"))
    tool("review finalize").ok()
    assert int(git(book, "rev-list", "--count", "HEAD")) == commits + 1
    assert git(book, "status", "--porcelain") == ""
    decided = {each["symbol"]: each for each in json.loads((run / "decisions.json").read_text())["decisions"]}
    # AAPL: 3.6 + 1.5 + 1.4 + 1.2. MSFT: (3.6 + 2 + 1.2) / 0.8, but it is 19% of a book limited to 15%.
    assert (decided["AAPL"]["composite"], decided["AAPL"]["action"]) == (0.77, "BUY_MORE")
    assert (decided["MSFT"]["composite"], decided["MSFT"]["action"]) == (0.85, "HOLD")
    assert [cause["cause"] for cause in decided["MSFT"]["causes"]] == ["max_position"]
    assert [each["symbol"] for each in tool("review show", run.name).data["decisions"]] == ["AAPL", "MSFT"]
    tool("validate --all").ok()

    assert tool(f"review gather --date {DAY}").data["run"] == f"{DAY}-weekly-2"
    assert [len(yahoo.asked_for(symbol)) for symbol in RECORDINGS] == [1, 1, 1]
    assert tool("fact show AAPL/close").data["sha256"] == shown["sha256"]


def test_every_source_at_once_holds_nothing_that_came_later(book, tool, yahoo, serve, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-06-01")
    yahoo.replies = {symbol: recording(symbol) for symbol in RECORDINGS}
    yahoo.replies["search AAPL"] = recorded("yahoo/search_AAPL.json")
    edgar_site.replay(edgar_site.start(serve, monkeypatch))
    replay_csv(serve("FRED"))
    rows = ("type: deposit, amount: 20000", "type: buy, symbol: AAPL, shares: 40, price: 205.35")
    write(book, {"holdings/accounts/a.yaml": account(*(f"date: 2025-05-02, {row}" for row in rows))})
    watch(book, "AAPL", "MSFT")
    tool(f"review gather --date {DAY}").ok()
    facts = facts_of(book)

    # In millions, from the 10-K for 2024 and the 10-Q to June 2025. The year's results came out the next day.
    revenue = (391_035 + 313_695 - 296_105) * 1e6
    earnings = 6.08 + 5.62 - 5.11
    expected = {
        "revenue_ttm": revenue,
        "revenue_yoy": 94_036 / 85_777 - 1,
        "eps_ttm": earnings,
        "market_cap": 269.70 * 14_840_390_000,
        "pe": round(269.70 / earnings, 2),
    }
    assert {name: facts[f"AAPL/{name}"]["value"] for name in expected} == pytest.approx(expected, rel=1e-5)
    assert facts["macro/yield_10y"]["as_of"] == DAY
    assert max(fact.get(key, "") for fact in facts.values() for key in ("as_of", "known")) == DAY
    run = book / "reviews" / f"{DAY}-weekly"
    # 52 weeks after Apple's 8-K of 2024-10-31, and Microsoft's of 2025-01-29.
    estimates = {"AAPL/next_earnings": "2025-10-30", "MSFT/next_earnings": "2026-01-28"}
    assert {
        id: each["text"] for id, each in facts.items() if each.get("estimated") and "text" in each
    } == estimates
    # The day of the gather, the deadline of the harvest, and that of a decision.
    ahead = {"2026-06-01", "2025-12-31", "2025-11-05", *estimates.values()}
    for page in run.rglob("*.md"):
        dates = set(re.findall(r"20\d\d-\d\d-\d\d", page.read_text()))
        assert {day for day in dates if day > DAY} <= ahead, page.name

    why = "Revenue grew 9.6% [AAPL/revenue_yoy], to $408.6B [AAPL/revenue_ttm] a year, at 41x [AAPL/pe] earnings."
    score(run, "AAPL", 8, 3, None, 8, why=why)
    tool("review finalize --allow-unscored").ok()
    assert tool("audit why AAPL").code == tool("audit verify").code == 0


def test_a_backdated_estimate_does_not_know_the_day_that_came(book, tool, yahoo, serve, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-06-01")
    edgar_site.replay(edgar_site.start(serve, monkeypatch))
    yahoo.flat("MSFT", "2023-06-01", "2024-10-01")
    watch(book, "MSFT")
    tool("review gather --date 2024-10-01").ok()
    # 52 weeks after its 8-K of 2023-10-24. SEC's list also holds the real day, 2024-10-30.
    assert facts_of(book)["MSFT/next_earnings"]["text"] == "2024-10-22"
