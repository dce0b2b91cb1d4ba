"""Structure facts, gates and triggers. The real stretches are those whose story is common knowledge."""

import json
from datetime import UTC, datetime
from decimal import Decimal

import pandas as pd
import pytest
from support import account, edgar_site, facts_of, git, needs_shared, score, spots, watch, write
from support.loopback import recorded
from support.yahoo_server import weekdays

from tool.analysis.structure_facts import timeframe

RECORDINGS = {
    "SPY": "chart_SPY_5y_open_bar.json",
    "XLC": "chart_XLC_5y_open_bar.json",
    "NVDA": "chart_NVDA_2021_split.json",
    "TSLA": "chart_TSLA_2010_2023_no_events.json.gz",
    "MSFT": "chart_MSFT_2021_dividends.json",
}


def bars(symbol, through):
    result = json.loads(recorded(f"yahoo/{RECORDINGS[symbol]}"))["chart"]["result"][0]
    days = [str(datetime.fromtimestamp(stamp, UTC).date()) for stamp in result["timestamp"]]
    return pd.DataFrame(result["indicators"]["quote"][0], index=days).dropna().loc[:through]


@needs_shared
@pytest.mark.parametrize(
    ("symbol", "day", "label"),
    [
        ("NVDA", "2021-11-19", "uptrend"),  # the run to its 2021 peak
        ("TSLA", "2020-08-31", "uptrend"),  # into its first split
        ("SPY", "2024-03-21", "uptrend"),
        ("SPY", "2022-06-16", "bearish_continuation"),  # the June low of the bear market
        ("TSLA", "2022-12-27", "bearish_continuation"),
        ("XLC", "2022-09-30", "bearish_continuation"),
        ("SPY", "2025-04-08", "bearish_continuation"),  # the tariff crash
        ("SPY", "2022-03-22", "bounce"),  # a bear-market rally
        ("SPY", "2022-10-28", "bounce"),
        ("TSLA", "2023-01-27", "bounce"),
        ("TSLA", "2021-07-23", "chop"),  # a summer around $650
        ("SPY", "2023-04-25", "chop"),
        ("SPY", "2026-02-13", "chop"),
        ("SPY", "2023-05-16", "chop"),  # the eve of its breakout
        ("XLC", "2023-09-08", "chop"),
        ("SPY", "2024-08-05", "unclear"),  # a sudden fall out of an uptrend
    ],
)
def test_labels_on_real_stretches(symbol, day, label):
    assert timeframe(list(bars(symbol, day)["close"])) == label


def track(book, *symbols):
    write(book, {"policy/policy.yaml": f"tracklist: [{', '.join(symbols)}]\n"})


@needs_shared
def test_the_figures_across_nvidias_split(book, tool, yahoo, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", day := "2021-07-30")
    track(book, "NVDA", "MSFT", "TSLA")
    yahoo.replies = {symbol: recorded(f"yahoo/{name}") for symbol, name in RECORDINGS.items()}
    tool("review gather --depth light").ok()
    # The recording is in the shares of a later day throughout, ten days after a 4:1 split.
    nvda, spy = bars("NVDA", day), bars("SPY", day)["close"]
    close = nvda["close"]
    ranges = pd.concat([nvda["high"], close.shift()], axis=1).max(axis=1) - pd.concat(
        [nvda["low"], close.shift()], axis=1
    ).min(axis=1)
    expected = {
        "sma_20": close.tail(20).mean(),
        "support": nvda["low"].iloc[-21:-1].min(),
        "resistance": nvda["high"].iloc[-21:-1].max(),
        "atr_14": ranges.ewm(alpha=1 / 14, adjust=False).mean().iloc[-1],
        "volume_ratio": nvda["volume"].iloc[-1] / nvda["volume"].iloc[-21:-1].mean(),
        "strength_spy_1m": close[day] / close["2021-06-30"] - spy[day] / spy["2021-06-30"],
    }
    facts = facts_of(book)
    assert {name: facts[f"NVDA/{name}"]["value"] for name in expected} == pytest.approx(expected, rel=2e-3)

    def momentum(symbol):
        closes = bars(symbol, day)["close"]
        return closes[day] / closes["2021-06-30"] + closes[day] / closes["2021-04-30"]

    ranked = sorted(("NVDA", "MSFT", "TSLA"), key=momentum, reverse=True)
    assert [facts[f"{symbol}/momentum_rank"]["value"] for symbol in ranked] == [1, 2, 3]


def line(first, step, last="2026-03-13", split_on=None):
    days = weekdays("2025-03-03", last)
    rows = (
        f"{day},{(first + step * at) / (2 if split_on and day >= split_on else 1):.2f},{'2' * (day == split_on)}\n"
        for at, day in enumerate(days)
    )
    return "date,close,split\n" + "".join(rows)


@pytest.mark.parametrize(
    ("spy", "qqq", "regime"), [(1, 1, "risk_on"), (1, -1, "mixed"), (-1, -1, "risk_off")]
)
def test_regime_and_breadth(book, tool, spy, qqq, regime):
    track(book, "UP", "DOWN")
    write(
        book / "holdings/prices",
        {
            f"{name}.csv": line(500, step)
            for name, step in (("SPY", spy), ("QQQ", qqq), ("UP", 1), ("DOWN", -1))
        },
    )
    tool("review gather --offline").ok()
    assert (facts_of(book)["macro/regime"]["text"], tool.fact("macro/tracklist_breadth")) == (
        regime,
        Decimal("0.5"),
    )


def states(book):
    return {
        id.partition("/")[2]: fact.get("text") or fact["missing"]
        for id, fact in facts_of(book).items()
        if fact["label"].endswith(("trigger", "gate"))
    }


@pytest.mark.parametrize("depth", ["light", "full"])
def test_every_gather_evaluates_them_and_an_emergency_heads_the_report(holder, tool, depth):
    profile = """
        gates: [ACME/weight < 5%]
        triggers:
          entry: [ACME/close > $150, macro/vix < 20]
          emergency: [ACME/close < $90, ACME/close >= $100]
    """
    write(holder, {"holdings/symbols/ACME.yaml": profile})
    gathered = tool(f"review gather --offline --depth {depth}").data
    assert states(holder) == {
        "gate_1": "failed: ACME/weight < 5%, at 10%",
        "entry_1": "not fired: ACME/close > $150, at $100.00",
        "entry_2": "macro/vix < 20 is unknown: macro/vix is missing",
        "emergency_1": "not fired: ACME/close < $90, at $100.00",
        "emergency_2": "fired: ACME/close >= $100, at $100.00",
    }
    assert [each["id"] for each in gathered["emergencies"]] == ["ACME/emergency_2"]
    report = (holder / "reviews" / gathered["run"] / "report.md").read_text()
    assert report.split("## ")[1].startswith(
        "Emergency\n\n- **ACME**: your emergency trigger fired. ACME closed at $100.00, at or over $100.00"
    )


@needs_shared
def test_a_triage_fetches_the_figures_that_a_gate_reads(book, tool, serve, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2025-10-29")
    edgar_site.replay(edgar_site.start(serve, monkeypatch))
    track(book, "AAPL")
    write(book, {"holdings/symbols/AAPL.yaml": "gates: [AAPL/revenue_yoy >= 10%]"})
    tool("review gather --depth light").ok()
    assert states(book) == {"gate_1": "failed: AAPL/revenue_yoy >= 10%, at 9.63%"}


def test_neither_a_split_nor_a_stale_price_fires_a_stop(book, tool, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-06")
    track(book, "ACME")
    write(
        book,
        {
            "holdings/symbols/ACME.yaml": "triggers: {emergency: [ACME/close < $80, ACME/close < ACME/sma_20]}",
            "holdings/prices/ACME.csv": line(100, 0, split_on="2026-03-10"),
        },
    )
    tool("review gather --offline --depth light").ok()
    monkeypatch.setenv("TOOL_NOW", "2026-03-13")
    assert tool("review gather --offline --depth light").data["emergencies"] == []
    assert "ACME split on 2026-03-10" in states(book)["emergency_1"] and states(book)[
        "emergency_2"
    ].startswith("not fired")
    monkeypatch.setenv("TOOL_NOW", "2026-03-23")
    tool("review gather --offline --depth light").ok()
    assert ("10 days old" in states(book)["emergency_2"], facts_of(book)["ACME/timeframe"]["text"]) == (
        True,
        "unclear",
    )


def test_a_trigger_that_newly_fires_calls_for_fresh_scores(book, tool, monkeypatch):
    watch(book, "ACME")
    write(
        book / "holdings",
        {
            "symbols/ACME.yaml": "triggers: {entry: [ACME/close > $126.60]}",
            "prices/ACME.csv": line(100, 0.1),
            "accounts/a.yaml": account("date: 2026-01-05, type: deposit, amount: 5"),
        },
    )
    monkeypatch.setenv("TOOL_NOW", "2026-03-08")
    score(book / "reviews" / tool("review gather --offline").data["run"], "ACME", 5, 5, 5, 5)
    tool("review finalize").ok()
    monkeypatch.setenv("TOOL_NOW", "2026-03-15")
    tool("review gather --offline").ok()
    assert (tool("review status").data["queue"][0]["reasons"], git(book, "status", "--porcelain")) == (
        ["its entry trigger fired"],
        "",
    )


@pytest.mark.parametrize(
    ("path", "text", "spot"),
    [
        ("holdings/symbols/A.yaml", "triggers:\n  entry: [breaks out]", "A.yaml:2:11 impossible-trigger"),
        ("holdings/symbols/A.yaml", "gates: [A/close > 5%]", "A.yaml:1:9 impossible-trigger"),
        ("holdings/symbols/A.yaml", f"gates: [{'A/close > 5, ' * 6}]", "A.yaml:1:8 invalid-value"),
        ("policy/policy.yaml", "sleeves: {main: 70%}", "policy.yaml:1:10 invalid-value"),
    ],
)
def test_what_cannot_be_is_an_error(book, path, text, spot):
    write(book, {path: text})
    assert spots(book) == [spot]
