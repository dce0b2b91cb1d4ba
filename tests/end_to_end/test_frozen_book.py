"""A book of each release, as it wrote it. Never rebuild a released bundle: tests/frozen/freeze.py makes the next.

The data is invented. In both, $10,000 came in; 15 ACME were bought at $80 and 20 BOLT at $50; 5 ACME were sold at $90
with a $1 fee; $11 of income was paid. That leaves 10,000 - 1,200 - 1,000 + 449 + 11 = $8,260 of cash. ACME last closed
at $100 and BOLT at $40. The second also spent $1,000 on 10 FUND, last at $102, and has 2 ACME in a stock plan.
"""

from decimal import Decimal
from pathlib import Path

import pytest
from support import PROJECT, git, replace, score

FIRST, SECOND = "format-1", "release-0.2.0"
RUNS = {
    FIRST: {
        "2026-03-15-weekly": "$10,060.00",
        "2026-03-10-card": "$97",
        "2026-03-10-daily": "2026-03-10",
        "2026-03-08-weekly": "$10,110.00",
    },
    # 7,260 + 12 x 100 + 20 x 40 + 10 x 102, and a week before 7,260 + 12 x 90 + 20 x 45 + 10 x 101.
    SECOND: {
        "2026-03-15-weekly": "$10,280.00",
        "2026-03-10-daily": "2026-03-10",
        "2026-03-08-weekly": "$10,250.00",
    },
}
CASH = {FIRST: 8260, SECOND: 7260}
VALUE = {FIRST: 10_060, SECOND: 10_280}


def only(release):
    return pytest.mark.parametrize("release", [release])


@pytest.fixture(params=RUNS)
def release(request):
    return request.param


@pytest.fixture
def book(release, tmp_path, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-16T09:00")
    git(tmp_path, "clone", PROJECT / f"tests/frozen/{release}.bundle", "frozen")
    return tmp_path / "frozen"


def test_every_bundle_is_tried():
    assert {path.stem for path in PROJECT.glob("tests/frozen/*.bundle")} == set(RUNS)


def assert_verifies(tool, runs, recomputed):
    tool("validate --all").ok()
    reply = tool("audit verify")
    meta = reply.json["meta"]
    assert (reply.data, meta["runs"], meta["recomputed"]) == ([], runs, recomputed)
    assert meta["not_recomputed"] == meta["without_sealing_commit"] == []


def test_it_opens_and_verifies(book, tool, release):
    assert_verifies(tool, runs=len(RUNS[release]), recomputed=2)
    assert [(each["run"], each["status"]) for each in tool("review list").data] == [
        (run, "final") for run in RUNS[release]
    ]
    assert not git(book, "status", "--porcelain")


def test_a_changed_score_is_still_caught(book, tool):
    replace(book / "reviews/2026-03-08-weekly/scores/BOLT.yaml", "score: 4", "score: 9")
    reply = tool("audit verify")
    assert (reply.code, "scores/BOLT.yaml" in reply.out) == (1, True)


def test_its_figures(tool, release):
    totals = tool("position list").ok().json["meta"]
    assert (totals["cash"], totals["value"]) == (CASH[release], VALUE[release])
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


@only(FIRST)
def test_its_history(tool):
    (verdict,) = tool("verdicts").data["verdicts"]
    assert (verdict["symbol"], verdict["verdict"], verdict["date"]) == ("BOLT", "refused", "2026-03-09")
    assert "confirmed" in tool("thesis status anvils").ok().out
    assert tool("audit why BOLT --run 2026-03-08").data["matches_seal"]
    assert "holding it in hope" in tool("review lookup anvils").ok().out
    tool("calibration").ok()


@only(SECOND)
def test_its_plan_quotation_fund_and_imports(book, tool):
    # Half of 20 BOLT at $45, which buys 5 ACME at $90.
    assert "Sell 10 BOLT in main" in tool("report 2026-03-08 --limit 0").data["report"].replace("**", "")
    assert {(each["symbol"], each["verdict"]) for each in tool("verdicts").data["verdicts"]} == {
        ("ACME", "followed"),
        ("BOLT", "followed"),
    }
    quoted = tool("fact show research/outlook --run 2026-03-08").data
    assert (quoted["text"], quoted["note"]) == ("We expect revenue of $5 billion.", "verified")
    # $800 of it, and 60% of a fund worth $1,020.
    assert float(tool.fact("BOLT/exposure")) == pytest.approx((800 + 612) / 10_280, abs=1e-4)
    assert tool("tax income --year 2026").data["interest"] == 11
    assert "holding it in hope" in tool("review lookup anvils").ok().out
    for path in ("holdings/sectors.yaml", "policy/approvals.yaml", "reviews/2026-03-15-weekly/report.json"):
        assert (book / path).is_file()
    tool("calibration").ok()


def test_each_report_becomes_a_page(tool, release):
    for run, says in RUNS[release].items():
        assert says in Path(tool("report", run).data["page"]).read_text(), run


def test_it_takes_one_more_review(book, tool, monkeypatch, release):
    monkeypatch.setenv("TOOL_NOW", "2026-03-22T18:00")
    for symbol, close in (("ACME", 110), ("BOLT", 42), ("FUND", 102)):
        if (path := book / f"holdings/prices/{symbol}.csv").exists():
            columns = path.read_text().partition("date,")[2].partition("\n")[0].split(",")
            with path.open("a") as file:
                file.write(
                    f"2026-03-20,{','.join(str(close) if each == 'close' else '' for each in columns)}\n"
                )
    run = book / "reviews" / tool("review gather --offline").data["run"]
    score(run, "ACME", 6, 6, 6, 6, why="It closed at $110 [ACME/close].")
    score(run, "BOLT", 5, 5, 5, 5, why="It closed at $42 [BOLT/close].")
    decisions = tool("review finalize").data["decisions"]
    assert {each["symbol"]: each["composite"] for each in decisions} == {
        "ACME": Decimal("0.6"),
        "BOLT": Decimal("0.5"),
    }
    report = (run / "report.md").read_text()
    # 8,260 + 1,100 + 840, or 7,260 + 1,320 + 840 + 1,020; and the value of the week before.
    assert {FIRST: "$10,200.00", SECOND: "$10,440.00"}[release] in report
    assert f"${VALUE[release]:,}.00" in report
    assert_verifies(tool, runs=len(RUNS[release]) + 1, recomputed=3)
