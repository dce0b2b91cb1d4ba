"""Gather, status, finalize and abandon."""

import json
from decimal import Decimal

import pytest
import yaml
from support import account, findings, git, replace, score, snapshot, spots, write

RUN = "2026-03-15-weekly"


def statuses(tool):
    return [(row["run"], row["status"]) for row in tool("review list -n 0").data]


def committed(book):
    return set(git(book, "show", "--name-only", "--format=").splitlines())


def test_gather_commits_the_run_and_the_files_it_read_and_nothing_else(holder, tool):
    strays = {
        "notes.txt": "x",
        "staged.txt": "x",
        "holdings/export.csv": "account 12345678",
        "theses/a.pdf": "x",
    }
    write(holder, strays)
    git(holder, "add", "staged.txt")
    tool("review gather --offline").ok()
    run_files = "run.yaml overview.md report.md theses/anvils.md holdings/ACME.md scores/ACME.yaml"
    inputs = [f"inputs/{name}.yaml" for name in ("soul", "policy", "rubric", "watchlist")]
    inputs += ["inputs/facts.json", "inputs/tax.json", "inputs/charts.json", "oversight.yaml"]
    assert committed(holder) == {
        *(f"reviews/{RUN}/{name}" for name in (*run_files.split(), *inputs)),
        *("holdings/accounts/main.yaml", "holdings/prices/ACME.csv", "theses/anvils.yaml"),
    }
    assert git(holder, "diff", "--cached", "--name-only") == "staged.txt"
    assert (
        git(holder, "log", "-1", "--format=%aI %cI") == "2026-03-15T18:00:00-04:00 2026-03-15T18:00:00-04:00"
    )


def test_the_overview_starts_with_soul_and_policy(holder, tool):
    write(holder, {"policy/soul.yaml": "who: A patient saver."})
    tool("review gather --offline").ok()
    overview = (holder / f"reviews/{RUN}/overview.md").read_text()
    places = [
        overview.index(text)
        for text in ("A patient saver.", "I hold for years.", "$10,000.00 [portfolio/value]")
    ]
    assert places == sorted(places)


def test_a_gather_alone_gives_a_complete_report(open_run):
    report = (open_run / "report.md").read_text()
    assert "| ACME | not scored |  | 10.00% |" in report
    assert "| 10.00% | $1,000.00 | 25.00% |" in report and "10 shares at $100.00" in report
    lines = (open_run / "inputs/facts.json").read_text().splitlines()
    assert [json.loads(line.rstrip(",")) for line in lines[1:-1]] == json.loads("\n".join(lines))


def test_the_watchlist_is_active_theses_and_holdings(holder, tool):
    tool("thesis new live --symbols BOLT").ok()
    tool("thesis new later --symbols CRUX --draft").ok()
    assert [(row["symbol"], row["held"], row["theses"]) for row in tool("watchlist").data] == [
        ("ACME", True, ["anvils"]),
        ("BOLT", False, ["live"]),
    ]
    assert [row["slug"] for row in tool("thesis list --symbol crux").data] == ["later"]
    tool("thesis new live").refused("already_exists")
    tool("thesis new ../out").refused("usage", 2)


def test_a_dry_run_changes_nothing(holder, tool, yahoo):
    before = snapshot(holder)
    assert [each["symbol"] for each in tool("review gather --dry-run").data["fetch"]][:3] == [
        "ACME",
        "SPY",
        "QQQ",
    ]
    assert (snapshot(holder), yahoo.requests) == (before, [])


def test_gather_refuses_a_broken_book_or_a_future_date(holder, tool):
    tool("review gather --offline --date 2026-03-16").refused("future_date", 2)
    write(holder, {"theses/bad.yaml": "titel: x"})
    assert "theses/bad.yaml:1:1" in tool("review gather --offline").refused("invalid_book")
    assert statuses(tool) == []


def test_a_new_gather_abandons_an_unscored_run_but_not_a_scored_one(holder, tool, open_run):
    assert tool("review gather --offline").data["abandoned"] == [RUN]
    score(holder / f"reviews/{RUN}-2", "ACME", 5, None, None, None)
    tool("review gather --offline").refused("run_open")
    tool("review abandon").ok()
    assert "score: 5" in git(holder, "show", f"HEAD:reviews/{RUN}-2/scores/ACME.yaml")
    assert statuses(tool) == [(f"{RUN}-2", "abandoned"), (RUN, "abandoned")]
    assert (git(holder, "status", "--porcelain"), spots(holder, everything=True)) == ("", [])
    tool("review finalize").refused("no_open_run")


def test_status_lists_blank_dimensions_until_each_has_a_score_or_a_reason(tool, open_run):
    sheet = (
        "scorer: me\nscores:\n  thesis_alignment: {score: 8, why: Good.}\n  news_sentiment: {why: No news.}\n"
    )
    write(open_run, {"scores/ACME.yaml": sheet})
    status = tool("review status").data
    assert (status["ready"], status["to_do"][0]["dimensions"]) == (
        False,
        ["valuation_signal", "price_structure"],
    )
    tool("review finalize").refused("unscored")
    score(open_run, "ACME", 8, None, None, 6)
    assert tool("review status").data["ready"] is True


def test_faults_in_scores_are_all_found_and_block_finalize(holder, tool, open_run):
    sheet = "scores:\n  thesis_alignment: {score: 11}\n  valuation: {score: 5, why: x}\n"
    write(open_run, {"scores/ACME.yaml": sheet, "scores/ACNE.yaml": "scores: {price_structure: {score: 5}}"})
    assert spots(holder) == [
        "ACME.yaml:2:29 invalid-value",
        "ACME.yaml:3:3 unknown-dimension",
        "ACNE.yaml:1:1 unknown-symbol",
        "ACNE.yaml:1:1 unnamed-scorer",
    ]
    tool("review finalize --allow-unscored").refused("invalid_book")


def test_finalize_commits_the_judgement_and_shows_it_again(holder, tool, open_run):
    score(open_run, "ACME", 8, 7, None, 6, why="It is 10% [ACME/weight] of the book.")
    notes = "# Notes\n\nREFLECTION: Too early\nlast time.\nPOLICY: Loosen it.\n\nNo prefix here.\n"
    write(open_run, {"observations/anvils.md": notes, "summary.md": "A quiet week."})
    write(holder, {"theses/anvils/H1.yaml": "claim: Sales double", "policy/soul.yaml": "who: Edited."})
    tool("review finalize").ok()

    files = (
        "run.yaml oversight.yaml report.md report.json decisions.yaml trade_plan.yaml summary.md"
        " observations/anvils.md scores/ACME.yaml"
    )
    assert committed(holder) == {
        "theses/anvils/H1.yaml",
        *(f"reviews/{RUN}/{name}" for name in files.split()),
    }
    recorded = yaml.safe_load((open_run / "decisions.yaml").read_text())
    assert recorded["decisions"] == json.loads((open_run / "decisions.json").read_text())["decisions"]
    assert (recorded["format"], recorded["method"], recorded["decisions"][0]["cites"]) == (
        1,
        2,
        ["ACME/weight"],
    )

    shown = tool("review show 2026-03-15").data
    (decision,) = shown["decisions"]
    # 5.85 / 0.8 is past 0.70, but with news counted as 5 it is 0.685.
    assert (decision["composite"], decision["action"], decision["held_back"]) == (
        Decimal("0.73125"),
        "HOLD",
        "BUY_MORE",
    )
    assert decision["scores"]["valuation_signal"]["score"] == 7
    assert [(each["prefix"], each["text"]) for each in shown["observations"]] == [
        ("REFLECTION", "Too early\nlast time."),
        ("POLICY", "Loosen it."),
        (None, "No prefix here."),
    ]
    report = (open_run / "report.md").read_text()
    assert "Weight [ACME/weight]: 10.00% on 2026-03-15" in report
    assert "the overall score is 0.685, under 0.7" in report


@pytest.mark.parametrize("edit", ["thresholds: {buy_more: 0.99}", "thresholds: [half typed"])
def test_a_run_keeps_the_policy_it_was_gathered_with(holder, tool, open_run, edit):
    write(holder, {"policy/rubric.yaml": edit})
    score(open_run, "ACME", 8, 8, 8, 8)
    assert tool("review finalize").data["decisions"][0]["action"] == "BUY_MORE"
    assert git(holder, "status", "--porcelain") == "M policy/rubric.yaml"


def test_a_name_that_is_not_held_reads_as_buy_watch_or_avoid(book, tool):
    write(book, {f"holdings/prices/{symbol}.csv": "date,close\n2026-03-13,5\n" for symbol in "ABC"})
    tool("thesis new ideas --symbols A,B,C").ok()
    run = book / "reviews" / tool("review gather --offline").data["run"]
    for symbol, value in zip("ABC", (5, 1, 9), strict=True):
        score(run, symbol, *[value] * 4)
    tool("review finalize").ok()
    report = (run / "report.md").read_text()
    rows = [line.split(" | ")[:4] for line in report.splitlines() if "| not held |" in line]
    assert [row[1:3] for row in rows] == [["buy", "0.900"], ["watch", "0.500"], ["avoid", "0.100"]]


def test_core_holdings_need_no_scores_and_show_their_drift(holder, tool):
    (holder / "theses/anvils.yaml").unlink()
    write(
        holder,
        {"holdings/symbols/ACME.yaml": "role: core", "policy/policy.yaml": "targets: {ACME: 25%, BND: 5%}"},
    )
    tool("review gather --offline").ok()
    assert (tool.fact("ACME/drift"), tool.fact("BND/drift")) == (Decimal("-0.15"), Decimal("-0.05"))
    assert tool("review finalize").data["decisions"] == []


def test_a_backdated_review_holds_nothing_from_later(holder, tool):
    ended = "status: confirmed\nresolved: 2026-03-01\nresolution: It doubled."
    write(
        holder,
        {
            "theses/anvils/H1.yaml": f"claim: Early claim\ncreated: 2026-01-06\n{ended}",
            "theses/anvils/H2.yaml": "claim: Late claim\ncreated: 2026-03-02",
            "holdings/accounts/late.yaml": account("date: 2026-02-02, type: deposit, amount: 5"),
        },
    )
    tool("review gather --offline --date 2026-02-01").ok()
    assert (tool.fact("ACME/close"), tool.fact("portfolio/value")) == (80, 9800)
    packet = (holder / "reviews/2026-02-01-weekly/theses/anvils.md").read_text()
    assert "**H1** [anvils/H1] (active): Early claim" in packet
    assert "after this review's date" in packet
    assert not any(later in packet for later in ("Late claim", "It doubled"))


def test_a_thesis_with_no_date_is_dated_by_its_first_commit(holder, tool, open_run, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-22")
    replace(holder / "theses/anvils.yaml", "Coyotes", "Roadrunners")
    tool("review gather --offline").ok()
    assert "written on 2026-03-15" in (holder / "reviews/2026-03-22-weekly/theses/anvils.md").read_text()


def test_a_citation_must_name_a_fact_of_the_run(holder, open_run):
    score(
        open_run,
        "ACME",
        5,
        5,
        5,
        5,
        why="Fine [ACME/close, ACME/weight] [and/or] [a/b](https://x.y).",
    )
    assert spots(holder) == []
    write(
        open_run,
        {"summary.md": "Fine.\nUp [ACME/return_1mo] and [acme/close].", "observations/anvil.md": "x"},
    )
    assert spots(holder) == [
        "summary.md:2:5 unknown-fact",
        "summary.md:2:27 unknown-fact",
        "anvil.md:1:1 stray-observation",
    ]
    assert findings(holder)[0].message.endswith("did you mean 'ACME/return_1m'?")


def test_an_open_run_can_be_previewed_and_says_when_the_accounts_have_moved_on(holder, tool, open_run):
    score(open_run, "ACME", 8, 8, 8, 8)
    assert "| ACME | buy more | 0.800 |" in tool("report --limit 0").data["report"]
    assert tool("review status").data["warnings"] == []
    replace(holder / "holdings/accounts/main.yaml", "shares: 10", "shares: 20")
    assert "accounts have changed" in tool("review status").data["warnings"][0]


def test_a_scorers_words_cannot_become_markup(tool, open_run):
    score(
        open_run,
        "ACME",
        5,
        5,
        5,
        5,
        why="<script>x</script> ![i](http://a/b.png) [j](javascript:x)\n# Buy\x1b[2J",
    )
    write(open_run, {"summary.md": "# Heading\n```\n[k]: javascript:x\n[fine](https://example.com)"})
    tool("review finalize").ok()
    report = (open_run / "report.md").read_text()
    assert not any(
        live in report for live in ("<script", "![", "](javascript", "[k]:", "\n# Buy", "\n# Heading", "\x1b")
    )
    assert "> [fine](https://example.com)" in report
