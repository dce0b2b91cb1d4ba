"""A book of format 1, as the first release wrote it. Never rebuild the bundle: a new format gets one of its own.

Its data is invented. $10,000 came in; 15 ACME were bought at $80 and 20 BOLT at $50; 5 ACME were sold at $90 with a
$1 fee; BOLT paid $11. That leaves 10,000 - 1,200 - 1,000 + 449 + 11 = $8,260 of cash. ACME last closed at $100 and
BOLT at $40.
"""

from decimal import Decimal
from pathlib import Path

import pytest
from support import PROJECT, git, replace, score

RUNS = ["2026-03-15-weekly", "2026-03-10-card", "2026-03-10-daily", "2026-03-08-weekly"]


@pytest.fixture
def book(tmp_path, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-16T09:00")
    git(tmp_path, "clone", PROJECT / "tests/frozen/format-1.bundle", "frozen")
    return tmp_path / "frozen"


def assert_verifies(tool, runs, recomputed):
    tool("validate --all").ok()
    reply = tool("audit verify")
    meta = reply.json["meta"]
    assert (reply.data, meta["runs"], meta["recomputed"]) == ([], runs, recomputed)
    assert meta["not_recomputed"] == meta["without_sealing_commit"] == []


def test_it_opens_and_verifies(book, tool):
    assert_verifies(tool, runs=4, recomputed=2)
    assert [(each["run"], each["status"]) for each in tool("review list").data] == [
        (run, "final") for run in RUNS
    ]
    assert not git(book, "status", "--porcelain")


def test_a_changed_score_is_still_caught(book, tool):
    replace(book / "reviews/2026-03-08-weekly/scores/BOLT.yaml", "score: 4", "score: 9")
    reply = tool("audit verify")
    assert (reply.code, "scores/BOLT.yaml" in reply.out) == (1, True)


def test_its_figures(tool):
    totals = tool("position list").ok().json["meta"]
    assert (totals["cash"], totals["value"]) == (8260, 8260 + 10 * 100 + 20 * 40)
    assert tool("tax gains --year 2026").data["short_term"] == 449 - 5 * 80
    assert tool("fact show BOLT/close --run 2026-03-08").data["value"] == 45
    # Scores of 3, 4, 2, 3 and 8, 6, 5, 7, with weights of 0.40, 0.25, 0.20, 0.15.
    assert [
        (each["symbol"], each["action"], each["composite"])
        for each in tool("review show 2026-03-08").data["decisions"]
    ] == [
        ("BOLT", "TRIM", Decimal("0.305")),
        ("ACME", "HOLD", Decimal("0.675")),
    ]


def test_its_history(tool):
    (verdict,) = tool("verdicts").data["verdicts"]
    assert (verdict["symbol"], verdict["verdict"], verdict["date"]) == ("BOLT", "refused", "2026-03-09")
    assert "confirmed" in tool("thesis status anvils").ok().out
    assert tool("audit why BOLT --run 2026-03-08").data["matches_seal"]
    assert "holding it in hope" in tool("review lookup anvils").ok().out
    tool("calibration").ok()


@pytest.mark.parametrize(
    ("run", "says"), list(zip(RUNS, ["$10,060.00", "$97", "2026-03-10", "$10,110.00"], strict=True))
)
def test_each_report_becomes_a_page(tool, run, says):
    assert says in Path(tool("report", run).data["page"]).read_text()


def test_it_takes_one_more_review(book, tool, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-22T18:00")
    for symbol, close in (("ACME", 110), ("BOLT", 42)):
        with (book / f"holdings/prices/{symbol}.csv").open("a") as file:
            file.write(f"2026-03-20,{close}\n")
    run = book / "reviews" / tool("review gather --offline").data["run"]
    score(run, "ACME", 6, 6, 6, 6, why="It closed at $110 [ACME/close].")
    score(run, "BOLT", 5, 5, 5, 5, why="It closed at $42 [BOLT/close].")
    decisions = tool("review finalize").data["decisions"]
    assert {each["symbol"]: each["composite"] for each in decisions} == {
        "ACME": Decimal("0.6"),
        "BOLT": Decimal("0.5"),
    }
    report = (run / "report.md").read_text()
    # 8,260 + 1,100 + 840, and the value of the week before.
    assert "$10,200.00" in report
    assert "$10,060.00" in report
    assert_verifies(tool, runs=5, recomputed=3)
