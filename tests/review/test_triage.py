"""`review gather --depth light`."""

from decimal import Decimal

import pytest
from support import git, score, set_hook, spots, watch, write
from support.loopback import status
from support.world import nasdaq_day
from support.yahoo_server import chart, search, stamp

DAILY = "2026-03-13-daily"


@pytest.fixture
def market(book, yahoo, serve, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-13")
    watch(book, "CALM", "JUMP", "SLID", "OLD")
    days = ("2026-03-06", "2026-03-12", "2026-03-13")
    paths = {"CALM": (100, 100, 102.9), "JUMP": (100, 100, 104), "SLID": (100, 92, 91), "OLD": (100, 100, 50)}
    yahoo.replies = {symbol: chart(dict(zip(days, closes, strict=True))) for symbol, closes in paths.items()}
    yahoo.replies["OLD"] = chart({"2026-03-09": 100, "2026-03-10": 50})
    yahoo.replies["search JUMP"] = search("JUMP", ("Jump wins a contract", stamp("2026-03-13")))
    reporting = {"2026-03-18": [{"symbol": "CALM"}], "2026-04-15": [{"symbol": "JUMP"}]}
    serve("NASDAQ").otherwise = lambda handler: status(
        200, nasdaq_day(day := handler.query["date"], *reporting.get(day, ()))
    )(handler)
    for name, due in (("H1", "2026-03-20"), ("H2", "2026-06-01"), ("H3", "2026-03-10")):
        write(book, {f"theses/t/{name}.yaml": f"claim: Claim {name}\ncreated: 2026-01-05\ndue: {due}\n"})
    return yahoo


def test_it_lists_what_moved_reports_soon_and_falls_due(book, tool, market):
    gathered = tool("review gather --depth light").data
    triage = gathered["triage"]
    assert [(row["symbol"], row["return_1w"]) for row in triage["moved"]] == [
        ("JUMP", Decimal("0.04")),
        ("SLID", Decimal("-0.09")),
    ]
    assert triage["reporting"] == [{"symbol": "CALM", "date": "2026-03-18", "days": 5, "estimated": False}]
    assert [(row["id"], row["days"]) for row in triage["hypotheses"]] == [("t/H3", -3), ("t/H1", 7)]
    assert '"Jump wins a contract"' in tool("report --limit 0").data["report"]
    # No sector funds, and news only of what moved.
    assert sorted(each["key"] for each in market.requests) == [
        "CALM",
        "JUMP",
        "OLD",
        "SLID",
        "SPY",
        "search JUMP",
        "search SLID",
    ]

    assert (gathered["run"], tool("review status").data["run"]) == (DAILY, None)
    assert not (book / "reviews" / DAILY / "scores").exists()
    assert [(row["run"], row["status"]) for row in tool("review list").data] == [(DAILY, "final")]
    assert tool("audit verify").data == []
    write(book, {f"reviews/{DAILY}/report.md": "All is well.\n"})
    assert "report.md:1:1 sealed-review" in spots(book)


def test_it_leaves_a_half_scored_weekly_review_alone(book, tool, market):
    weekly = book / "reviews" / tool("review gather").data["run"]
    score(weekly, "CALM", 11, 5, 5, 5)
    write(book, {"theses/t/H4.yaml": "claim: A draft\ncreated: 2026-03-13\ndue: 2026-09-01\n"})
    assert tool("review gather --depth light").data["abandoned"] == []
    assert git(book, "status", "--porcelain").split() == [
        "M",
        f"reviews/{weekly.name}/scores/CALM.yaml",
        "??",
        "theses/t/H4.yaml",
    ]
    score(weekly, "CALM", 5, 5, 5, 5)
    tool("review finalize --allow-unscored").ok()
    assert (tool("review show").data["run"], tool("audit why CALM").data["run"]) == (weekly.name, weekly.name)
    assert tool("audit verify").data == []
    assert tool("audit log CALM").code == 0


def test_a_refused_commit_leaves_no_daily_run(book, tool, market):
    set_hook(book, "exit 1")
    tool("review gather --depth light").refused("commit_refused")
    assert list((book / "reviews").iterdir()) == []
