"""A gather or finalize that is stopped leaves the book as it was, or complete."""

import errno
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import INSTALLED, Tool, git, score, set_hook, snapshot, spots, write
from support.loopback import hang
from support.yahoo_server import chart

from tool.book.writes import exclusive

STEPS = ["review gather", "review finalize", "review abandon"]


@pytest.fixture
def ready_for(holder, tool, yahoo):
    def prepare(step):
        tool("review gather --offline").ok()
        yahoo.otherwise = chart({"2026-01-06": 80.0, "2026-03-12": 99.0, "2026-03-13": 100.0})
        write(holder, {"theses/new.yaml": "title: New", "mine.txt": "staged"})
        git(holder, "add", "mine.txt")
        if step != "review gather":
            score(holder / "reviews/2026-03-15-weekly", "ACME", 5, 5, 5, 5)
        return snapshot(holder)

    return prepare


def assert_finishes(book, step):
    Tool(book)(step).ok()
    assert git(book, "status", "--porcelain", "--", "reviews", "holdings") == ""
    assert spots(book, everything=True) == []


def start(book, step):
    return subprocess.Popen(
        [INSTALLED, *step.split()], cwd=book, stdout=subprocess.PIPE, text=True, start_new_session=True
    )


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("step", STEPS)
def test_a_refusing_hook_undoes_the_step_and_the_same_command_retries(holder, tool, ready_for, step):
    before = ready_for(step)
    hook = set_hook(holder, "echo not today >&2; exit 1")
    assert "not today" in tool(step).refused("commit_refused")
    assert snapshot(holder) == before
    hook.unlink()
    assert_finishes(holder, step)


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_during_the_commit(holder, ready_for, step, number):
    before = ready_for(step)
    stop_in_hook(holder, step, number)
    if number == signal.SIGKILL:
        assert spots(holder) == []
    else:
        assert snapshot(holder) == before
    assert_finishes(holder, step)


def stop_in_hook(book, step, number, hook_name="pre-commit"):
    hook = set_hook(book, "touch .git/in-hook; sleep 30").rename(book / ".git/hooks" / hook_name)
    process = start(book, step)
    wait_until((book / ".git/in-hook").exists)
    os.killpg(process.pid, number)
    process.communicate()
    hook.unlink()
    (book / ".git/index.lock").unlink(missing_ok=True)
    return process.returncode


@pytest.mark.parametrize("step", STEPS)
def test_ctrl_c_after_the_commit_leaves_it_complete(holder, ready_for, step):
    ready_for(step)
    assert stop_in_hook(holder, step, signal.SIGINT, "post-commit") == 0
    assert (git(holder, "status", "--porcelain", "--", "reviews", "holdings"), spots(holder)) == ("", [])


def test_scores_can_still_be_mended_after_a_killed_finalize(holder, tool, ready_for):
    ready_for("review finalize")
    stop_in_hook(holder, "review finalize", signal.SIGKILL)
    tool("review status").refused("run_open")
    score(holder / "reviews/2026-03-15-weekly", "ACME", 1, 1, 1, 1)
    assert_finishes(holder, "review finalize")
    assert tool("review show").data["decisions"][0]["action"] == "EXIT"


def test_finalize_first_commits_a_gather_that_was_killed(holder):
    stop_in_hook(holder, "review gather --offline", signal.SIGKILL)
    assert_finishes(holder, "review finalize --allow-unscored")
    assert [line.split()[0] for line in git(holder, "log", "--format=%s").splitlines()] == [
        "Finalize",
        "Gather",
        "Start",
    ]


def test_a_hook_that_tidies_a_file_cannot_commit_a_broken_seal(holder, tool, open_run):
    write(open_run, {"summary.md": "Untidy. ", "research/annual-report.html": "Kept."})
    summary = open_run / "summary.md"
    set_hook(holder, f"echo Tidy. > '{summary}'; git add '{summary}'")
    assert "taken back" in tool("review finalize --allow-unscored").refused("commit_refused")
    assert_finishes(holder, "review finalize --allow-unscored")


def test_ctrl_c_while_fetching_changes_nothing(holder, ready_for, yahoo):
    before = ready_for("review gather")
    yahoo.replies["SPY"] = hang
    process = start(holder, "review gather")
    wait_until(lambda: yahoo.asked_for("SPY"))
    process.send_signal(signal.SIGINT)
    assert '"error": "interrupted"' in process.communicate()[0]
    assert (process.returncode, snapshot(holder)) == (130, before)


@pytest.mark.parametrize("step", STEPS[:2])
def test_a_disk_that_fills_at_any_write_changes_nothing(holder, tool, ready_for, monkeypatch, step):
    before, write_bytes = ready_for(step), Path.write_bytes
    for room in range(100):
        writes = iter(range(room))

        def fill_up(path, content, writes=writes):
            if "tmp" in path.relative_to(holder).parts and next(writes, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")
            return write_bytes(path, content)

        monkeypatch.setattr(Path, "write_bytes", fill_up)
        reply = tool(step)
        if reply.code == 0:
            break
        assert reply.refused("file_error") == "No space left on device."
        assert snapshot(holder) == before
    assert 3 < room < 99


def test_two_commands_cannot_change_a_book_at_once(holder):
    with exclusive(holder):
        Tool(holder, installed=True)("review gather --offline").refused("book_locked")


def test_a_merge_in_progress_is_left_alone(holder, tool):
    write(holder, {".git/MERGE_HEAD": git(holder, "rev-parse", "HEAD")})
    tool("review gather --offline").refused("git_busy")


def test_a_book_in_a_subfolder_commits_only_itself(holder, tmp_path):
    outer = tmp_path / "outer"
    shutil.copytree(holder, outer / "money/book", ignore=shutil.ignore_patterns(".git"))
    git(outer, "init")
    git(outer, "add", "money/book/policy")
    git(outer, "commit", "--message", "Start")
    write(outer, {"diary.txt": "private"})
    tool = Tool(outer / "money/book")
    for command in ("init .", "review gather --offline", "review finalize --allow-unscored", "validate"):
        tool(command).ok()
    assert git(outer, "status", "--porcelain") == "?? diary.txt"
    git(outer, "rm", "money/book/reviews/2026-03-15-weekly/report.md")
    assert "sealed-review" in git(outer, "commit", "--message", "Forget", check=False).stderr


def test_a_review_is_kept_though_git_does_not_know_the_user(holder, tool, monkeypatch):
    for name in ("AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"):
        monkeypatch.delenv(f"GIT_{name}")
    git(holder, "config", "user.useConfigOnly", "true")
    tool("review gather --offline").ok()
    assert git(holder, "log", "-1", "--format=%an") == "Thesisbook"


def test_a_run_that_git_would_not_keep_whole_is_refused(holder, tool):
    write(holder, {".git/info/exclude": "*.md\n"})
    before = snapshot(holder)
    tool("review gather --offline").refused("ignored_by_git")
    assert snapshot(holder) == before


def test_a_run_too_large_to_read_back_is_refused(holder, tool, monkeypatch):
    monkeypatch.setattr("tool.book.files.MAX_FILE_BYTES", 12_000)
    before = snapshot(holder)
    message = tool("review gather --offline").refused("too_large")
    assert "inputs/facts.json" in message
    assert snapshot(holder) == before
