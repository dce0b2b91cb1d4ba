"""`validate` keeps what its slow rules found. It must never differ from a fresh look."""

import pytest
from support import git, replace, score, write

from tool.book import cache
from tool.book.reader import Book
from tool.facts.meaning import checks
from tool.lint.rules import OF_RECORDS
from tool.lint.running import faults_of
from tool.lint.scope import Scope
from tool.portfolio import holdings

ACCOUNT = "holdings/accounts/main.yaml"
SALE = "  - {date: 2026-02-02, type: sell, symbol: ACME, shares: 11, price: 90}\n"


def rules(tool, options=""):
    return sorted(
        (each["rule"], each["line"]) for each in tool(f"validate --format json {options}").json["data"]
    )


def append(path, text):
    path.write_text(path.read_text() + text)


CHANGES = {
    "oversold": lambda book: append(book / ACCOUNT, SALE),
    "yaml-syntax": lambda book: append(book / ACCOUNT, "  - {date: [\n"),
    "unlikely-price": lambda book: replace(book / "holdings/prices/ACME.csv", "06,80", "06,8"),
    "no-thesis": lambda book: replace(book / "theses/anvils.yaml", "[ACME]", "[OTHER]"),
    "limit-breached": lambda book: replace(book / "holdings/prices/ACME.csv", "13,100", "13,900"),
    "negative-cash": lambda book: write(
        book,
        {
            "holdings/accounts/b.yaml": "kind: ira\ntransactions:\n  - {date: 2026-01-05, type: withdrawal, amount: 1}"
        },
    ),
}


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize("rule", CHANGES)
def test_a_change_to_what_the_rules_read_is_seen(holder, tool, open_run, rule, is_committed):
    assert rule not in dict(rules(tool))
    CHANGES[rule](holder)
    if is_committed:
        git(holder, "add", "--all")
        git(holder, "commit", "--no-verify", "--message", "Edit")
    first = rules(tool)
    assert rule in dict(first)
    assert rules(tool) == first == rules(tool, "--all")


@pytest.mark.parametrize(
    ("path", "rule"),
    [
        (ACCOUNT, "oversold"),
        ("theses/anvils.yaml", "no-thesis"),
        ("holdings/prices/ACME.csv", "limit-breached"),
    ],
)
def test_a_file_that_git_was_told_to_overlook_is_still_read(holder, tool, open_run, path, rule):
    rules(tool)
    git(holder, "update-index", "--assume-unchanged", path)
    CHANGES[rule](holder)
    assert rule in dict(rules(tool))


def test_facts_that_git_was_told_to_overlook_are_still_read(holder, tool, open_run):
    write(open_run, {"observations/ACME.md": NOTE})
    rules(tool)
    git(holder, "update-index", "--assume-unchanged", open_run / "inputs/facts.json")
    PROSE_CHANGES["unknown-fact"](open_run)
    assert "unknown-fact" in dict(rules(tool))


def test_an_empty_folder_is_seen_though_git_lists_none(holder, tool, open_run):
    folder = holder / "reviews/2026-03-01-weekly"
    folder.mkdir()
    write(holder, {"theses/anvils/H1.yaml": "claim: Anvils sell\nresolved_in: 2026-03-01-weekly\n"})
    assert "dangling-reference" not in dict(rules(tool))
    folder.rmdir()
    assert "dangling-reference" in dict(rules(tool))


def test_a_file_that_git_lists_with_its_text_unchanged_is_checked(holder, tool):
    path = "theses/anvils/H1.yaml"
    terms = "claim: It holds\ncreated: 2026-01-07\ndue: 2026-03-13\ntest: ACME/close > $90\n"
    write(holder, {path: terms + "status: confirmed\nresolved: 2026-03-14\nresolution: It held.\n"})
    tool("review gather --offline").ok()
    replace(holder / "holdings/prices/ACME.csv", "13,100", "13,85")
    rules(tool)
    git(holder, "rm", "--cached", path)
    assert "contradicted-resolution" in dict(rules(tool))


def test_a_verdict_is_among_what_the_rules_read(holder, tool, open_run, monkeypatch):
    score(open_run, "ACME", 1, 1, 1, 1)
    tool("review finalize").ok()
    monkeypatch.setenv("TOOL_NOW", "2026-03-17")
    append(
        holder / ACCOUNT,
        "  - {date: 2026-01-07, type: buy, symbol: ACME, shares: 10, price: 95}\n"
        "  - {date: 2026-03-16, type: sell, symbol: ACME, shares: 5, price: 100}\n",
    )
    assert "ledger-doubt" not in dict(rules(tool))
    write(open_run, {"verdicts.yaml": "ACME: {verdict: follow, date: 2026-03-15}\n"})
    assert "ledger-doubt" in dict(rules(tool))


def test_a_new_day_is_a_new_look(holder, tool, open_run, monkeypatch):
    append(holder / ACCOUNT, "complete_through: 2026-03-13\n")
    assert "stale-account" not in dict(rules(tool))
    monkeypatch.setenv("TOOL_NOW", "2026-06-01")
    assert "stale-account" in dict(rules(tool))


def test_scoring_replays_nothing_but_finalize_does(holder, tool, open_run, monkeypatch):
    before, replays, replay = rules(tool), [], holdings.readable_household
    assert "stale-account" in dict(before)
    monkeypatch.setattr(holdings, "readable_household", lambda *given: replays.append(1) or replay(*given))
    score(open_run, "ACME", 5, 5, 5, 5)
    write(open_run, {".replaced/.gitignore": "*\n", ".replaced/1/summary.md": "As a draft leaves it."})
    assert set(before) <= set(rules(tool))
    assert not replays
    tool("review finalize").ok()
    assert replays


def test_the_rules_on_records_read_no_prose(demo, tool):
    run = tool(f"-C {demo} review gather --offline").data["run"]
    write(
        demo / "reviews" / run, {"summary.md": "Hm.", "research.yaml": "{}", "observations/VOLTA.md": "Hm."}
    )
    book = Book(demo)
    faults_of(OF_RECORDS, Scope(book, everything=True))
    read = {path.split("/")[2] for path in book.files.read_in(f"reviews/{run}")}
    assert read <= {"inputs", "run.yaml", "verdicts.yaml"}


NOTE = "It closed at $100 [ACME/close], as forecast [anvils/thesis].\n"
PROSE_CHANGES = {
    "misquoted-figure": lambda run: replace(run / "observations/ACME.md", "$100", "$120"),
    "unknown-fact": lambda run: replace(run / "inputs/facts.json", '"ACME/close"', '"ACME/other"'),
    "contradicted-claim": lambda run: write(
        run, {"summary.md": "The position is worth $800 [ACME/cost_basis].\n"}
    ),
    "uncited-score": lambda run: score(run, "ACME", 5, 5, 5, 5),
}


@pytest.mark.parametrize("rule", PROSE_CHANGES)
def test_a_change_to_prose_or_to_its_facts_is_seen(tool, open_run, rule):
    write(open_run, {"observations/ACME.md": NOTE})
    assert rule not in dict(rules(tool))
    PROSE_CHANGES[rule](open_run)
    first = rules(tool)
    assert rule in dict(first)
    assert rules(tool) == first == rules(tool, "--all")


def test_prose_is_checked_again_when_what_it_cites_is_gone(holder, tool, open_run):
    write(open_run, {"observations/ACME.md": NOTE.replace("thesis", "H1")})
    write(holder, {"theses/anvils/H1.yaml": "claim: Anvils sell\n"})
    assert "unknown-fact" not in dict(rules(tool))
    (holder / "theses/anvils/H1.yaml").unlink()
    assert "unknown-fact" in dict(rules(tool))


def test_only_edited_prose_and_prose_that_cites_research_is_checked_again(tool, open_run, monkeypatch):
    edited, of_research = "It is at $100 [ACME/close].\n", "They say so [research/x].\n"
    write(open_run, {"observations/ACME.md": NOTE, "observations/anvils.md": of_research, "summary.md": NOTE})
    rules(tool)
    checked = []
    monkeypatch.setattr(checks, "contradictions", lambda text, *_: checked.append(text) or [])
    write(open_run, {"summary.md": edited})
    rules(tool)
    assert checked == [of_research, edited]


def test_a_forged_memory_passes_nothing_that_counts(holder, tool, open_run):
    score(open_run, "ACME", 5, 5, 5, 5, why="It closed at $120 [ACME/close].")
    git(holder, "add", "--all")
    assert "misquoted-figure" in dict(rules(tool))
    cache.keep(holder, "prose", {key: [] for key in cache.recall(holder, "prose")})
    assert "misquoted-figure" not in dict(rules(tool))
    for command in ("validate --all", "validate --staged", "review finalize"):
        assert "misquoted-figure" in tool(command).out


def test_a_forged_memory_puts_no_failed_agents_prose_in_the_report(holder, tool, open_run):
    score(open_run, "ACME", 5, 5, 5, 5, why="It closed at $120 [ACME/close].")
    write(open_run, {"unscored.txt": "The agent's files have 4 errors."})
    rules(tool)
    cache.keep(holder, "prose", {key: [] for key in cache.recall(holder, "prose")})
    assert "misquoted-figure" not in dict(rules(tool))
    assert "$120" not in tool("report --limit 0").ok().out
