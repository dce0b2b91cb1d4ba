"""Telling the locks that our own killed git left from those of a git that is still at work.

Each git command that locks the index reads its paths from a note in the git folder. The note is locked, and
git inherits that lock with its standard input. So a note that is there but not locked is that of a dead git.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tool.core import disk
from tool.core.errors import ToolError

_NOTE = "thesisbook-paths"
_INDEX_LOCK = "index.lock"
# Git writes the index's lock as it starts. One written more seconds than this after the note is someone else's.
_START_UP = 5
# An editor that shows git's status locks the index for a moment, every so often.
_PATIENCE = 1
_CAN_TELL = sys.platform != "win32"


@contextmanager
def new_note(git_dir: Path, listing: bytes, *, stays: bool = False) -> Iterator[BinaryIO]:
    """Leave a note of the paths for as long as the block runs. It stays if asked to, or if the block fails."""
    _wait_for_index(git_dir / _INDEX_LOCK)
    disk.put(git_dir / _NOTE, listing)
    with (git_dir / _NOTE).open("rb", buffering=0) as note:
        _lock(note)
        yield note
    if stays:
        disown_locks(note)
    else:
        drop_note(git_dir)


def disown_locks(note: BinaryIO) -> None:
    """A git that exits, even in failure, removes its locks. Backdating its note says that none is ours."""
    os.utime(note.name, (0, 0))


def drop_note(git_dir: Path) -> None:
    (git_dir / _NOTE).unlink(missing_ok=True)


def abandoned_note(git_dir: Path) -> bytes:
    """The paths that a git of ours was given, if it did not finish."""
    try:
        with (git_dir / _NOTE).open("rb") as note:
            _lock(note)
            return note.read()
    except FileNotFoundError:
        return b""


def remove_locks(git_dir: Path, common_dir: Path, branch: str) -> None:
    """Those that date from the abandoned note. `common_dir` is what the worktrees of a repository share."""
    index_lock = git_dir / _INDEX_LOCK
    lesser = [*git_dir.glob("next-index-*.lock"), common_dir / "objects/maintenance.lock"]
    locks = [lock for lock in lesser if _is_ours(lock, git_dir)]
    if _is_ours(index_lock, git_dir):
        # A commit locks the refs after its hooks, however long they take, but while it holds the index.
        locks += [git_dir / "HEAD.lock", common_dir / f"refs/heads/{branch}.lock", index_lock]
    for lock in locks:
        lock.unlink(missing_ok=True)


def _is_ours(lock: Path, git_dir: Path) -> bool:
    try:
        return _CAN_TELL and 0 <= lock.stat().st_mtime - (git_dir / _NOTE).stat().st_mtime <= _START_UP
    except FileNotFoundError:
        return False


def _lock(note: BinaryIO) -> None:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(note, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            message = "The git commit of another tool command is still running. Try again when it ends."
            raise ToolError("book_locked", message) from None


def _wait_for_index(lock: Path) -> None:
    deadline = time.monotonic() + _PATIENCE
    while lock.exists():
        if time.monotonic() > deadline:
            message = (
                f"Another git command is at work. Try again when it ends; if there is none, delete {lock}."
            )
            raise ToolError("git_busy", message)
        time.sleep(0.05)
