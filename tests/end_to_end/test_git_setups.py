"""Git as people have it, through the real commands and the real hook."""

import shutil
import subprocess

import pytest
from support import INSTALLED, Tool, findings, git, score, snapshot, spots, write
from support.yahoo_server import chart

CLOSES = {
    "2026-01-06": 80.0,
    "2026-03-13": 100.0,
    "2026-03-16": 101.0,
    "2026-03-17": 102.0,
    "2026-03-18": 103.0,
}
OPINIONS = {
    "grep.patternType": "fixed",
    "log.showSignature": "true",
    "log.showRoot": "false",
    "log.follow": "true",
    "log.decorate": "full",
    "color.ui": "always",
    "status.showUntrackedFiles": "no",
    "status.relativePaths": "true",
    "diff.relative": "true",
    "diff.renames": "copies",
    "format.pretty": "oneline",
    "commit.verbose": "true",
    "commit.cleanup": "strip",
    "core.commentChar": "T",
    "i18n.logOutputEncoding": "UTF-16",
}


@pytest.fixture
def origin(holder):
    git(holder, "add", ".")
    git(holder, "commit", "--message", "Hold ACME")
    return holder


def clone(origin, name, *options):
    git(origin.parent, "clone", *options, origin.as_uri(), name)
    return origin.parent / name


def review(book, mark=5, gather="review gather --offline"):
    run = book / "reviews" / Tool(book)(gather).data["run"]
    score(run, "ACME", mark, mark, mark, mark)
    Tool(book)("review finalize").ok()
    return run


def assert_sound(book, reviews):
    assert spots(book) == spots(book, everything=True) == []
    reply = Tool(book)("audit verify").ok()
    assert git(book, "status", "--porcelain", ".") == ""
    assert len(list(book.glob("reviews/*/decisions.yaml"))) == reviews
    return list(reply.json["meta"]["cannot_show"])[2:]


def assert_works(book, reviews=1):
    """A review is made and found again, and the hook guards it."""
    Tool(book)("init .").ok()
    report = review(book) / "report.md"
    blind_spots = assert_sound(book, reviews)
    write(report.parent, {"report.md": "Another story."})
    assert "sealed-review" in git(book, "commit", "--all", "--message", "Edit", check=False).stderr
    return blind_spots


def test_no_identity(origin, monkeypatch):
    for name in ("AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"):
        monkeypatch.delenv(f"GIT_{name}")
    write(origin.parent, {"gitconfig": "[user]\nuseConfigOnly = true\n"})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(origin.parent / "gitconfig"))
    Tool(origin.parent)("init other").ok()
    review(origin)
    assert assert_sound(origin, 1) == []
    assert git(origin, "log", "-2", "--format=%an %cn").split() == ["Thesisbook"] * 4


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="signing needs ssh-keygen")
def test_signing_that_fails_and_then_works(origin, tool, tmp_path):
    settings = {"commit.gpgsign": "true", "gpg.format": "ssh", "user.signingKey": str(tmp_path / "key")}
    for setting in (settings | {"log.showSignature": "true"}).items():
        git(origin, "config", *setting)
    before = snapshot(origin)
    tool("review gather --offline").refused("commit_refused")
    assert snapshot(origin) == before
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "key"], check=True)
    assert assert_works(origin) == []
    assert all("SSH SIGNATURE" in git(origin, "cat-file", "commit", each) for each in ("HEAD", "HEAD~"))


def test_hooks_kept_elsewhere_are_run_and_the_line_that_init_suggests_works(origin, tmp_path):
    outer = tmp_path / "outer"
    book = shutil.copytree(origin, outer / "my money", ignore=shutil.ignore_patterns(".git"))
    for words in (
        ["init"],
        ["add", "."],
        ["commit", "-m", "Start"],
        ["config", "core.hooksPath", "../hooks"],
    ):
        git(outer, *words)
    line = Tool(book)("init .").data["notes"][0].split("`")[1]
    assert line == "tool validate --staged -C 'my money/'"
    write(tmp_path, {"hooks/pre-commit": f"#!/bin/sh\n{INSTALLED.parent}/{line}\n"})
    (tmp_path / "hooks/pre-commit").chmod(0o755)
    assert assert_works(book) == []


def test_a_detached_head_is_refused_only_where_a_commit_would_be_lost(origin, tool):
    git(origin, "switch", "--detach")
    before = snapshot(origin)
    assert "git switch" in tool("review gather --offline").refused("git_detached")
    for command in ("init .", "validate --fix", "audit verify"):
        tool(command).ok()
    assert snapshot(origin) == before
    git(origin, "switch", "-c", "side")
    assert assert_works(origin) == []


@pytest.mark.parametrize("folder", [".", "Épargne d'Zoë/my [book]"])
def test_a_linked_worktree(origin, tmp_path, folder):
    top = tmp_path / "dépôt à moi"
    shutil.copytree(origin, top / folder, ignore=shutil.ignore_patterns(".git"))
    for words in (["init"], ["add", "."], ["commit", "-m", "Start"], ["worktree", "add", "../côté"]):
        git(top, *words)
    assert assert_works(tmp_path / "côté" / folder) == []
    assert not list(top.rglob("run.yaml"))


def test_a_shallow_clone(origin):
    review(origin)
    assert assert_works(clone(origin, "shallow", "--depth=1"), 2)[0] == "shallow_clone"


@pytest.mark.parametrize("has_attributes", [True, False])
def test_autocrlf(origin, has_attributes):
    review(origin)
    if not has_attributes:
        write(origin, {".gitattributes": "# Mine\n"})
        git(origin, "commit", "--all", "--message", "Leave line ends to git")
    book = clone(origin, "windows", "--config=core.autocrlf=true")
    assert (b"\r\n" in (book / "reviews/2026-03-15-weekly/run.yaml").read_bytes()) != has_attributes
    assert assert_works(book, 2) == []


def test_settings_that_change_what_git_prints(origin):
    for setting in OPINIONS.items():
        git(origin, "config", *setting)
    assert assert_works(origin) == []


@pytest.fixture
def review_on(yahoo, monkeypatch):
    def run(book, day, mark=5, closes=CLOSES):
        monkeypatch.setenv("TOOL_NOW", f"{day}T20:00:00-04:00")
        yahoo.otherwise = chart({each: close for each, close in closes.items() if each <= day})
        review(book, mark, "review gather")

    return run


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_two_clones_that_reviewed_on_different_days_merge(origin, review_on, how):
    laptop = clone(origin, "laptop")
    Tool(laptop)("init .").ok()
    review_on(origin, "2026-03-16")
    review_on(laptop, "2026-03-17")
    git(laptop, "pull", how)
    assert assert_sound(laptop, 2) == []
    review_on(laptop, "2026-03-18")
    assert assert_sound(laptop, 3) == []
    rows = (laptop / "holdings/prices/ACME.csv").read_text().split()[1:]
    assert [row[:10] for row in rows] == list(CLOSES)


def test_two_clones_that_disagree_on_a_price_are_told_which(origin, review_on):
    laptop = clone(origin, "laptop")
    Tool(laptop)("init .").ok()
    review_on(origin, "2026-03-16")
    review_on(laptop, "2026-03-17", closes=CLOSES | {"2026-03-16": 101.5})
    git(laptop, "pull", "--no-rebase")
    assert {each.message for each in findings(laptop)} == {
        "2026-03-16 is given twice, with different figures; keep one row"
    }


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_two_clones_that_reviewed_on_one_day_are_told_why_they_cannot_merge(origin, review_on, how):
    laptop = clone(origin, "laptop")
    Tool(laptop)("init .").ok()
    review_on(origin, "2026-03-16")
    (laptop / "theses/new.yaml").write_text("title: New\n")
    review_on(laptop, "2026-03-16", mark=8)
    assert git(laptop, "pull", how, check=False).returncode
    why = "two clones each gathered 2026-03-16-weekly"
    assert why in Tool(laptop)("review gather").refused("git_busy")
    assert [why in each.message for each in findings(laptop) if each.rule == "sealed-review"] == [True]

    git(laptop, "rebase" if how == "--rebase" else "merge", "--abort")
    git(laptop, "branch", "spare")
    git(laptop, "reset", "--keep", "HEAD~2")
    git(laptop, "pull", how)
    git(laptop, "restore", "--source=spare", "theses/new.yaml")
    review_on(laptop, "2026-03-16", mark=8)
    assert assert_sound(laptop, 2) == []
    assert (laptop / "reviews/2026-03-16-weekly-2/theses/new.md").exists()
