"""After a kill, a full disk or a race, nothing is lost, the book validates, and the same command finishes.

KILL_POINTS sets at how many seeded points each command is killed and runs out of room, and KILL_SEED picks others.
SMALL_DISK names an empty file system of a few megabytes to fill.
"""

import os
import random
import re
import shutil
import signal
import time
from contextlib import suppress
from pathlib import Path

import click
import pytest
from support import Tool, git, set_hook, snapshot, spots, write
from support.faults import IN_GIT, changes_made, fill_up_at, kill_at, kill_in_git, start, wait
from support.jobs import JOBS

from tool.book.layout import is_litter
from tool.book.runs import UNSCORED
from tool.cli.main import cli

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")

POINTS = int(os.environ.get("KILL_POINTS", "1"))
SEED = os.environ.get("KILL_SEED", "")
SMALL_DISK = os.environ.get("SMALL_DISK")
STATE = ".state"
each_job = pytest.mark.parametrize("job", JOBS, indirect=True)
each_commit = pytest.mark.parametrize("job", ["gather", "finalize"], indirect=True)
# They write, but nothing that is a book's or cannot be had again.
NOT_TRIED = {
    "demo": "a sample, in an empty folder",
    "telegram listen": "test_bot.py stops and restarts it",
    **dict.fromkeys(("auth login", "auth logout", "auth refresh"), "the system's keyring does the writing"),
}
# No example of theirs ends by itself or without a service. None is given a way to write.
SERVERS = {"lsp", "telegram test"}


def files_of(book):
    """Without the drafts that a kill leaves, which nothing reads, and the state's locks."""
    return {
        path: content
        for path, content in snapshot(book)[0].items()
        if not (path.endswith("~") and is_litter(Path(path).name)) and not path.endswith(".lock")
    }


class Job:
    """A command, the book before it, and what it left when it ran undisturbed."""

    def __init__(self, name, book, spare):
        self.name, self.command, self.book = name, JOBS[name][0], book
        self._spare = shutil.copytree(book, spare)
        self.before, self.findings = files_of(book), spots(book, everything=True)
        self.points = changes_made(book, self.command)
        self.after, self.findings_after = files_of(book), spots(book, everything=True)
        self.status, self.commits = self._status(), git(book, "rev-list", "--count", "HEAD")
        assert self.after != self.before
        # A gather that got as far as its folder is abandoned by the next, which takes another name.
        self._new_runs = tuple(
            path.removesuffix("run.yaml")
            for path in self.after.keys() - self.before.keys()
            if path.endswith("run.yaml")
        )
        # An unscored review's report is written twice: as gathered, and then with the reason.
        self._gathered = {
            f"{run}report.md": f"{git(book, 'show', f'HEAD:{run}report.md')}\n".encode()
            for run in self._new_runs
            if f"{run}{UNSCORED}" in self.after
        }

    def _status(self):
        return [
            line.replace("-weekly-2/", "-weekly/")
            for line in git(self.book, "status", "--porcelain").splitlines()
            if STATE not in line and "~" not in line
        ]

    def copy(self):
        """The book as it was before."""
        shutil.rmtree(self.book)
        return shutil.copytree(self._spare, self.book)

    def assert_nothing_lost(self, book):
        files = files_of(book)
        for path in self.before.keys() | files.keys():
            if not (self._new_runs and path.startswith(STATE)):
                after = self.after.get(path)
                assert files.get(path) in (self.before.get(path), self._gathered.get(path, after), after), (
                    path
                )
        assert set(spots(book, everything=True)) <= {*self.findings, *self.findings_after}

    def assert_finishes(self, book):
        if files_of(book) == self.after and self._status() == self.status:
            # It had finished, and to run it again would be to ask for a second hypothesis or file.
            assert git(book, "rev-list", "--count", "HEAD") == self.commits
            if not any("pathspec" in each for each in self.points):
                return
        was_written = files_of(book) == self.after
        reply = Tool(book)(self.command)
        assert reply.code == 0 or (was_written and reply.json["error"] != "internal_error"), reply.out
        self.assert_done(book)

    def assert_done(self, book):
        files = files_of(book)
        for path in self.before.keys() | self.after.keys():
            if not (self._new_runs and path.startswith((*self._new_runs, STATE))):
                assert files.get(path) == self.after.get(path), path
        assert spots(book, everything=True) == self.findings_after
        # A repair that was killed before its commit has nothing left to repair. The next gather commits it.
        assert self._status() == self.status or self.name == "repair"
        assert not [path for path in book.rglob(".git/**/*.lock") if path.name != "thesisbook.lock"]
        if any("pathspec" in each for each in self.points):
            assert count_open(files) == count_open(self.after)
            Tool(book)("audit verify").ok()
            git(book, "fsck")
        if self.name == "init":
            assert os.access(book / "inner/.git/hooks/pre-commit", os.X_OK)
            assert all(
                "~" in line for line in git(book / "inner", "status", "--porcelain", "-uall").splitlines()
            )


def count_open(files):
    return sum(b"status: open" in text for path, text in files.items() if path.endswith("run.yaml"))


@pytest.fixture
def book(book, request):
    if "real_disk" not in request.node.name:
        return book
    shutil.rmtree(place := Path(SMALL_DISK, "book"), ignore_errors=True)
    return shutil.copytree(book, place)


@pytest.fixture
def job(request, holder, tmp_path, monkeypatch):
    monkeypatch.setenv("TOOL_STATE", str(holder / STATE))
    for step in JOBS[request.param][1]:
        step(request.getfixturevalue)
    write(holder, {"theses/new.yaml": "title: New", "mine.txt": "staged"})
    git(holder, "add", "mine.txt")
    return Job(request.param, holder, tmp_path / "spare")


def assert_synced(job):
    """Outside the cache, only a draft is opened for writing. It is synced before its rename, and its folder after."""
    events = [each.split("\t") for each in job.points]
    for number, (event, *paths) in enumerate(events):
        target = Path(paths[-1])
        if not target.is_relative_to(job.book) or ".cache" in target.parts:
            continue
        if event == "open":
            assert target.name.endswith(("~", ".lock")) or target.is_dir() or target.parent.name == ".git", (
                target
            )
        if event == "os.rename":
            later = {Path(each[-1]) for each in events[number:] if each[0] == "os.rename"}
            inside = [f"{paths[0]}/{path.relative_to(target)}" for path in {*target.rglob("*")} - later]
            assert all(["sync", path] in events[:number] for path in (paths[0], *inside)), target
            assert ["sync", str(target.parent)] in events[number:], target
    assert all("core.fsync=all" in each for each in job.points if "'commit'" in each)


@each_job
def test_it_syncs_and_outlasts_a_kill_and_a_full_disk(job):
    assert_synced(job)
    assert (b"bonds" in job.after.get("holdings/funds.json", b"")) == (job.name == "gather of a fund")
    dice, killed = random.Random(job.name + SEED), 0
    # Points in git are few, and the ones that matter most.
    in_git = [number for number, what in enumerate(job.points) if "pathspec" in what or "fast-import" in what]
    order = dice.sample(range(len(job.points)), len(job.points))
    for trial in range(POINTS * 3):
        if in_git and dice.random() < 1 / 3:
            point, delay = dice.choice(in_git), dice.uniform(0.002, 0.03)
        else:
            point, delay = order[trial % len(order)], dice.uniform(0, 0.002) * (trial >= len(order))
        book = job.copy()
        killed += kill_at(book, job.command, point, delay) == -signal.SIGKILL
        print(f"killed at {point} after {delay:.4f} s: {job.points[point]}")
        job.assert_nothing_lost(book)
        job.assert_finishes(book)
        if killed == POINTS:
            break
    # A command of few steps may end before a delayed kill, but never before one at a step.
    assert killed >= min(POINTS, len(job.points))

    writes = [number for number in order if job.points[number].startswith(("open", "sync"))][:POINTS]
    for point in writes:
        book = job.copy()
        print(f"full at {point}: {job.points[point]}")
        assert fill_up_at(book, job.command, point) in (0, 1)
        job.assert_nothing_lost(book)
        job.assert_finishes(book)
    print(f"{job.name}: {killed} kills and {len(writes)} full disks among {len(job.points)} points")


def commands_in(group, words=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands_in(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


def test_a_command_that_is_not_tried_here_writes_nothing(demo):
    tried, before = [f"{command} " for command, _ in JOBS.values()], snapshot(demo)
    for name, command in commands_in(cli):
        own = [each for each in tried if each.startswith(f"{name} ")]
        if any("--csv" in option.opts for option in command.params):
            assert any("--csv" in each for each in own), name
        if not own and name not in {*NOT_TRIED, *SERVERS}:
            example = command.help.rpartition("Example:")[2].strip().splitlines()[0]
            assert Tool(demo)(example.removeprefix("tool ")).code in (0, 1), name
            assert snapshot(demo) == before, name


@each_commit
def test_a_kill_while_git_holds_its_locks(job):
    for moment in IN_GIT:
        book = job.copy()
        assert kill_in_git(book, job.command, moment) == -signal.SIGKILL
        assert (book / ".git/index.lock").exists() == (moment != "after the commit")
        job.assert_nothing_lost(book)
        job.assert_finishes(book)


@pytest.mark.parametrize("job", ["finalize"], indirect=True)
def test_a_kill_of_git_alone(job):
    before = snapshot(book := job.copy())
    assert kill_in_git(book, job.command, "holding the branch's lock", "$PPID") == 1
    assert snapshot(book) == before
    assert kill_in_git(book, job.command, "between the branch and the index", "$PPID") == 0
    job.assert_done(book)


def test_a_git_that_outlives_the_command_is_left_to_finish(holder, tool):
    set_hook(holder, "touch .git/in-hook; for _ in $(seq 600); do [ -e .git/go ] && break; sleep 0.05; done")
    pid = start(holder, "review gather --offline")
    wait_until((holder / ".git/in-hook").exists)
    os.kill(pid, signal.SIGKILL)
    wait(pid)
    tool("review gather --offline").refused("book_locked")
    (holder / ".git/go").touch()
    wait_until(lambda: tool("review finalize --allow-unscored").code == 0)
    assert git(holder, "status", "--porcelain") == ""


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("after_a_kill", [False, True])
def test_the_lock_of_the_users_own_git_is_never_removed(holder, tool, after_a_kill):
    if after_a_kill:
        kill_in_git(holder, "review gather --offline", "before the commit")
    lock = holder / ".git/index.lock"
    lock.touch()
    os.utime(lock, (time.time() + 60,) * 2)
    assert "index.lock" in tool("review gather --offline").refused("git_busy")
    lock.unlink()
    tool("review gather --offline").ok()


@pytest.mark.parametrize("job", ["gather", "finalize", "import", "fix"], indirect=True)
def test_two_at_once(job):
    book = job.copy()
    codes = [wait(pid) for pid in [start(book, job.command) for _ in range(2)]]
    assert sorted(codes) in ([0, 0], [0, 1])
    job.assert_done(book)


@pytest.mark.parametrize("job", ["revise"], indirect=True)
def test_a_kill_between_a_revisions_two_files(job):
    renames = [number for number, what in enumerate(job.points) if what.startswith("os.rename")]
    book = job.copy()
    assert kill_at(book, job.command, renames[-1]) == -signal.SIGKILL
    job.assert_finishes(book)


@pytest.mark.parametrize("job", ["repair"], indirect=True)
def test_no_room_between_adding_a_file_and_committing_it(job):
    notes = [
        number for number, what in enumerate(job.points) if re.match(r"open\t.*thesisbook-paths.*~", what)
    ]
    book = job.copy()
    assert fill_up_at(book, job.command, notes[-1]) == 1
    job.assert_finishes(book)


def test_init_finishes_a_repository_that_git_left_half_made(book, tool):
    write(book, {"inner/.git/description": b""})
    tool("init inner").ok()
    assert git(book / "inner", "log", "--format=%s") == "Start the book"


@pytest.mark.skipif(not SMALL_DISK, reason="SMALL_DISK names no file system to fill")
@each_job
def test_a_real_disk_with_each_amount_of_room(job):
    disk = Path(SMALL_DISK)
    assert shutil.disk_usage(disk).total <= 64 * 2**20
    # The room doubles in POINTS steps.
    for pages in sorted({int(2 ** (step / POINTS)) - 1 for step in range(11 * POINTS)}):
        book = job.copy()
        with (disk / "filler").open("wb") as filler, suppress(OSError):
            filler.write(bytes(shutil.disk_usage(disk).free - pages * 4096))
        reply = Tool(book)(job.command)
        (disk / "filler").unlink()
        print(f"{job.name} with {pages} pages of room: {reply.out[:200]}")
        assert "internal_error" not in reply.out, reply.out
        job.assert_nothing_lost(book)
        if reply.code == 0 and files_of(book) == job.after:
            break
        job.assert_finishes(book)
    job.assert_done(book)
