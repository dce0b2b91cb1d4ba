"""What git's history says. Nothing else builds a log command, or reads the answer to one."""

import os
import re
from collections.abc import Collection, Iterable
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from tool.book.git.query import Question, prefix_of, repository_top
from tool.book.layout import is_unread

# Each of these overrules a default or a user's setting that would hide a change.
_WITH_CHANGES = ("--reverse", "--root", "--raw", "--no-abbrev", "--no-renames", "--no-relative")
_TRAILER = re.compile(r"^Thesisbook-(\w+): (\S+)$", re.MULTILINE)


class Change(NamedTuple):
    """`before` holds the file's blob in each parent that had it. `after` is None if it was deleted."""

    path: str
    before: tuple[str, ...]
    after: str | None

    @property
    def fate(self) -> str:
        return "deleted" if self.after is None else "changed" if self.before else "added"


class RunCommit(NamedTuple):
    """A commit that gathered, finalized or abandoned a run, as its trailers tell."""

    commit: str
    step: str
    run: str
    digest: str
    sample: bool


class Commit(NamedTuple):
    """`time` is the author's, and `committed` is later if it was amended or rebased.

    `position` is its place in the log. In `every_change` it is greater than any ancestor's, whatever the times claim.
    """

    id: str
    position: int
    time: datetime
    committed: datetime
    author: str
    parents: list[str]
    body: str
    changes: list[Change]

    @property
    def day(self) -> date:
        from tool.core.clock import NEW_YORK

        return self.time.astimezone(NEW_YORK).date()

    @property
    def described(self) -> dict[str, object]:
        return {"commit": self.id, "time": self.time, "author": self.author}

    @property
    def steps(self) -> list[RunCommit]:
        """Newest first: a squashed commit holds the trailers of several."""
        steps = []
        for block in reversed(re.split("(?m)^(?=Thesisbook-Step: )", self.body)[1:]):
            trailers = dict(_TRAILER.findall(block))
            step, run = trailers.get("Step", ""), trailers.get("Run", "")
            digest = trailers.get("Seal") or trailers.get("Inputs", "")
            steps.append(RunCommit(self.id, step, run, digest, "Sample" in trailers))
        return steps


class Log:
    """Git starts on it at once, and works while the caller does. With no repository or no commit, it is empty."""

    def __init__(self, root: Path, *words: str, paths: Iterable[str] = ()) -> None:
        self._question, self._prefix = None, prefix_of(root)
        if repository_top(root):
            form = ("-z", "--format=%H %aI %cI %P%n%an%n%b", "--ignore-missing")
            self._question = Question(root, "log", *form, *words, "--", *paths)

    def commits(self, stdin: str = "") -> list[Commit]:
        commits: list[Commit] = []
        fields = iter(
            os.fsdecode(self._question.answer(stdin.encode())).split("\0") if self._question else ()
        )
        for field in fields:
            field = field.lstrip("\n")
            if field.startswith(":"):
                change = _change(field, next(fields).removeprefix(self._prefix))
                # A change of mode alone leaves the content as it was.
                if change.after not in change.before and not is_unread(change.path):
                    commits[-1].changes.append(change)
            elif field:
                header, author, body = field.split("\n", 2)
                id, written, committed, *parents = header.split()
                times = datetime.fromisoformat(written), datetime.fromisoformat(committed)
                commits.append(Commit(id, len(commits), *times, author, parents, body, []))
        return commits


def _change(raw: str, path: str) -> Change:
    # A colon for each parent; then the modes and the blobs, of each parent and of the result.
    *before, after = (id if id.strip("0") else None for id in raw.split()[raw.count(":") + 1 : -1])
    return Change(path, tuple(filter(None, before)), after)


def every_change(root: Path, folders: Iterable[str]) -> Log:
    """Oldest first, on every branch that was merged. A merge lists what was edited in the merge itself."""
    return Log(
        root, *_WITH_CHANGES, "--full-history", "--parents", "--date-order", "-c", "HEAD", paths=folders
    )


def run_commits(root: Path, at_most: int = -1) -> Log:
    """Those with the tool's trailers, newest first."""
    # The path keeps other books in the repository apart.
    paths = [] if repository_top(root) == root else ["."]
    return Log(root, "--grep=^Thesisbook-Step: ", f"--max-count={at_most}", "HEAD", paths=paths)


def commits_by_path(root: Path, folder: str, since: str | None) -> dict[str, list[str]]:
    """The commits that wrote each file, oldest first. What a merge brought in counts as written by it."""
    which = ("--first-parent", "-m", "--diff-filter=AM", "HEAD", *([f"^{since}"] if since else []))
    found: dict[str, list[str]] = {}
    for commit in Log(root, *_WITH_CHANGES, *which, paths=[folder]).commits():
        for change in commit.changes:
            found.setdefault(change.path, []).append(commit.id)
    return found


def first_added(root: Path, folder: str) -> dict[str, datetime]:
    """When each file under the folder was first committed."""
    commits = Log(root, *_WITH_CHANGES, "--diff-filter=A", "HEAD", paths=[folder]).commits()
    return {change.path: commit.time for commit in reversed(commits) for change in commit.changes}


def commits_of(root: Path, path: str) -> list[Commit]:
    """Those that changed the file, oldest first."""
    return Log(root, "--reverse", "HEAD", paths=[path]).commits()


def commit_before(root: Path, id: str | None) -> Commit | None:
    """With no id, the last of all."""
    return next(iter(Log(root, "--max-count=1", *(("--skip=1", id) if id else ("HEAD",))).commits()), None)


def commits_named(root: Path, ids: Collection[str]) -> dict[str, Commit]:
    commits = Log(root, "--no-walk", "--stdin").commits("".join(f"{id}\n" for id in ids)) if ids else []
    return {commit.id: commit for commit in commits}
