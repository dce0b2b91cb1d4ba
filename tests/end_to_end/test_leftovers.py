"""What a switch, a reset or a copy leaves behind sorts itself out, or names the way forward."""

import json
import shutil

import pytest
from support import Tool, findings, git, score, write

FIRST, SECOND = "2026-03-15-weekly", "2026-03-16-weekly"


def review(book, mark):
    run = book / "reviews" / Tool(book)("review gather --offline").data["run"]
    score(run, "ACME", *[mark] * 4)
    Tool(book)("review finalize").ok()
    return run


def listed(tool):
    return [row["run"] for row in tool("review list").data]


def json_action(run):
    return json.loads((run / "decisions.json").read_text())["decisions"][0]["action"]


@pytest.fixture
def switched_back(holder, monkeypatch):
    """The folder of a review that is only on the branch `later`."""
    review(holder, 6)
    git(holder, "switch", "-qc", "later")
    monkeypatch.setenv("TOOL_NOW", "2026-03-16")
    run = review(holder, 1)
    git(holder, "switch", "-q", "-")
    assert (run / "decisions.json").exists()
    return run


@pytest.mark.parametrize("litter", [{}, {".DS_Store": "x"}])
def test_a_review_that_git_took_away_is_gone(holder, tool, switched_back, litter):
    write(switched_back, litter)
    assert (listed(tool), findings(holder), tool("audit verify").data) == ([FIRST], [], [])
    assert not (switched_back / "decisions.json").exists()
    assert tool("review gather --offline").data["run"].startswith(SECOND)


def test_its_json_comes_back_with_it(holder, tool, switched_back):
    assert listed(tool) == [FIRST]
    git(holder, "switch", "-q", "later")
    tool("report").ok()
    assert json_action(switched_back) == "EXIT"


def test_notes_left_in_its_folder_are_kept_and_the_way_forward_is_named(holder, tool, switched_back):
    write(switched_back, {"notes.md": "Mine."})
    assert "validate" in tool("review list").out
    [finding] = findings(holder, everything=True)
    assert (finding.rule, f"move reviews/{SECOND} out" in finding.message) == ("broken-run", True)
    assert (switched_back / "notes.md").read_text() == "Mine."


def test_the_json_follows_the_decisions_that_git_brought(holder, tool):
    git(holder, "add", "-A")
    git(holder, "commit", "-qm", "Start")
    git(holder, "switch", "-qc", "theirs")
    review(holder, 6)
    git(holder, "switch", "-q", "-")
    run = review(holder, 1)
    assert (run.name, json_action(run)) == (FIRST, "EXIT")
    git(holder, "reset", "-q", "--keep", "theirs")
    tool("review list").ok()
    assert json_action(run) == "HOLD"
    assert not (run / "report.html").exists()


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_book_copied_without_its_repository_continues(holder, tool, monkeypatch, by_hand):
    review(holder, 1)
    tool("decide ACME follow").ok()
    shutil.rmtree(holder / ".git")
    assert "tool init" in tool("review gather --offline").out
    if by_hand:
        git(holder, "init", "-q")
    else:
        assert "history was not copied" in tool("init .").ok().out
    monkeypatch.setenv("TOOL_NOW", "2026-03-16")
    tool("review gather --offline").ok()
    assert (listed(tool), findings(holder), tool("audit verify").data) == ([SECOND, FIRST], [], [])
    assert git(holder, "status", "--porcelain", "reviews") == ""
