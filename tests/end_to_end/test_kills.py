"""After a kill, a full disk or a race, nothing is lost, the book validates, and the same command finishes.

KILL_POINTS sets how many seeded kills to try. SMALL_DISK names an empty file system of a few megabytes to fill.
"""

import errno
import os
import random
import shutil
import signal
import time
from contextlib import suppress
from pathlib import Path

import pytest
from support import Tool, account, git, score, set_hook, snapshot, spots, write
from support.faults import IN_GIT, changes_made, kill_at, kill_in_git, start, wait
from support.yahoo_server import chart

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")

POINTS = int(os.environ.get("KILL_POINTS", "8"))
SMALL_DISK = os.environ.get("SMALL_DISK")
RUN = "reviews/2026-03-15-weekly"
COMMANDS = {
    "gather": "review gather",
    "finalize": "review finalize",
    "import": "import export.csv --account main",
    "fix": "validate --fix",
}
each_job = pytest.mark.parametrize("job", COMMANDS, indirect=True)
each_commit = pytest.mark.parametrize("job", ["gather", "finalize"], indirect=True)


class Job:
    """A command, the book before it, and a copy in which it ran undisturbed."""

    def __init__(self, name, book):
        self.name, self.command, self.book = name, COMMANDS[name], book
        self.before, self.findings = snapshot(book)[0], spots(book, everything=True)
        done = self.copy(book.with_name("done"))
        self.points = changes_made(done, self.command)
        self.after = snapshot(done)[0]
        assert self.after != self.before

    def copy(self, to=None):
        to = to or self.book.with_name("trial")
        shutil.rmtree(to, ignore_errors=True)
        return shutil.copytree(self.book, to)

    def assert_nothing_lost(self, book):
        files = snapshot(book)[0]
        for path in self.before.keys() | files.keys():
            assert files.get(path) in (self.before.get(path), self.after.get(path)), path
        assert set(spots(book, everything=True)) <= set(self.findings)

    def assert_finishes(self, book):
        was_sealed = "Finalize" in git(book, "log", "-1", "--format=%s")
        reply = Tool(book)(self.command)
        reply.refused("no_open_run") if was_sealed else reply.ok()
        self.assert_done(book)

    def assert_done(self, book):
        files = snapshot(book)[0]
        # A gather that got as far as its folder is abandoned by the next, which takes another name.
        for path in self.after:
            if not (self.name == "gather" and path.startswith(RUN)):
                assert files[path] == self.after[path], path
        assert spots(book, everything=True) == []
        assert git(book, "diff", "--cached", "--name-only") == "mine.txt"
        assert not [path for path in (book / ".git").rglob("*.lock") if path.name != "thesisbook.lock"]
        if self.name in ("gather", "finalize"):
            assert git(book, "status", "--porcelain", "--", "reviews", "holdings", "theses") == ""
            assert sum(b"status: open" in text for text in files.values()) == (self.name == "gather")
            Tool(book)("audit verify").ok()
            git(book, "fsck")


@pytest.fixture
def job(request, holder, tool, yahoo):
    yahoo.otherwise = chart({"2026-01-06": 80.0, "2026-03-12": 99.0, "2026-03-13": 100.0})
    if request.param == "finalize":
        tool("review gather --offline").ok()
        score(holder / RUN, "ACME", 5, 5, 5, 5)
    if request.param == "fix":
        for name in "abc":
            row = "date: 2026-01-05, type: deposit, amount: 1,234.50"
            write(holder, {f"holdings/accounts/{name}.yaml": account(row, kind="IRA", name=name)})
    export = "date,type,amount\n2026-02-02,deposit,5\n2026-02-03,deposit,6\n"
    write(holder, {"export.csv": export, "theses/new.yaml": "title: New", "mine.txt": "staged"})
    git(holder, "add", "mine.txt")
    return Job(request.param, holder)


@each_job
def test_a_kill_at_seeded_points(job):
    dice, killed, locked = random.Random(job.name), 0, 0
    # Points in git are few, and the ones that matter most.
    in_git = [number for number, what in enumerate(job.points) if "pathspec" in what]
    order = dice.sample(range(len(job.points)), len(job.points))
    for trial in range(POINTS * 3):
        if in_git and trial % 3 == 1:
            point, delay = dice.choice(in_git), dice.uniform(0.002, 0.03)
        else:
            point, delay = order[trial % len(order)], dice.uniform(0, 0.002) * (trial >= len(order))
        book = job.copy()
        killed += kill_at(book, job.command, point, delay) == -signal.SIGKILL
        locked += (book / ".git/index.lock").exists()
        print(f"at {point} after {delay:.4f} s: {job.points[point]}")
        job.assert_nothing_lost(book)
        job.assert_finishes(book)
        if killed == POINTS // len(COMMANDS):
            break
    print(f"{job.name}: {killed} kills, {locked} with the index locked, among {len(job.points)} points")
    assert killed == POINTS // len(COMMANDS)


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
    book = job.copy()
    assert kill_in_git(book, job.command, "holding the branch's lock", "$PPID") == 1
    assert snapshot(book) == snapshot(job.book)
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


@each_job
def test_two_at_once(job):
    book = job.copy()
    codes = [wait(pid) for pid in [start(book, job.command) for _ in range(2)]]
    assert sorted(codes) in ([0, 0], [0, 1])
    job.assert_done(book)


@pytest.mark.parametrize("job", ["import", "fix"], indirect=True)
def test_no_room_from_any_write_on(job):
    for point in [number for number, what in enumerate(job.points) if what.startswith("open")]:

        def fill_up(count, what, point=point):
            if count >= point and what.startswith(("open", "os.mkdir")):
                raise OSError(errno.ENOSPC, "No space left on device")

        book = job.copy()
        wait(start(book, job.command, fill_up))
        job.assert_nothing_lost(book)
        job.assert_finishes(book)


def test_an_init_that_runs_out_of_room_leaves_no_half_of_a_file(book, tmp_path, monkeypatch):
    write_bytes = Path.write_bytes

    def half(path, content):
        if "rubric" in path.name:
            write_bytes(path, content[:40])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", half)
        Tool(tmp_path)("init other").refused("file_error")
    Tool(tmp_path)("init other").ok()
    assert snapshot(tmp_path / "other")[::2] == snapshot(book)[::2]


@pytest.mark.skipif(not SMALL_DISK, reason="SMALL_DISK names no file system to fill")
@each_job
def test_a_real_disk_with_each_amount_of_room(job):
    disk = Path(SMALL_DISK)
    assert shutil.disk_usage(disk).total <= 64 * 2**20
    for pages in range(500):
        book = job.copy(disk / "book")
        with (disk / "filler").open("wb") as filler, suppress(OSError):
            filler.write(bytes(shutil.disk_usage(disk).free - pages * 4096))
        reply = Tool(book)(job.command)
        (disk / "filler").unlink()
        if reply.code == 0:
            break
        assert "internal_error" not in reply.out, reply.out
        assert snapshot(book)[0] == job.before
        job.assert_finishes(book)
    job.assert_done(book)
    print(f"{job.name}: refused with each of {pages} amounts of room")
