"""What git knows of a book: the tool's own commits, and what has changed since."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tool.book.git.query import Question, ask_paths, repository_top
from tool.book.layout import FOLDERS

_TRAILER = re.compile(r"^Thesisbook-(\w+): (\S+)$", re.MULTILINE)
_RECENT = 8


class RunCommit(NamedTuple):
    """A commit that gathered, finalized or abandoned a run, as its trailers tell."""

    commit: str
    step: str
    run: str
    digest: str
    sample: bool


class History:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._top = repository_top(root)

    def start_asking(self) -> None:
        """Set git to work now, so that it answers while Python is still loading the rest."""
        if self._top:
            _ = self._status_question, self._recent_question

    @cached_property
    def _status_question(self) -> Question:
        options = ("--porcelain=v2", "--branch", "--no-ahead-behind", "-z", "--no-renames")
        return Question(
            self.root, "status", *options, "--untracked-files=all", "--ignored=matching", "--", *FOLDERS
        )

    @cached_property
    def _recent_question(self) -> Question:
        return self._log(f"--max-count={_RECENT}")

    def _log(self, *options: str) -> Question:
        # --ignore-missing lets a repository have no commit yet; the path keeps other books in it apart.
        where = ["--ignore-missing", "HEAD", "--", *(["."] if self._top != self.root else [])]
        what = ("-z", "--no-show-signature", "--format=%H%n%b", "--grep=^Thesisbook-Step: ")
        return Question(self.root, "log", *what, *options, *where)

    @cached_property
    def recent(self) -> list[RunCommit]:
        """The last few, newest first."""
        return _commits(self._recent_question.answer()) if self._top else []

    @cached_property
    def every(self) -> list[RunCommit]:
        return self.recent if len(self.recent) < _RECENT else _commits(self._log().answer())

    def find(self, step: str, run: str) -> RunCommit | None:
        def among(commits: list[RunCommit]) -> RunCommit | None:
            return next((commit for commit in commits if (commit.step, commit.run) == (step, run)), None)

        return among(self.recent) or among(self.every)

    @cached_property
    def _status(self) -> tuple[str, dict[str, str]]:
        head, states = "", {}
        prefix = (
            len(self.root.relative_to(self._top or self.root).as_posix() + "/")
            if self._top != self.root
            else 0
        )
        for entry in os.fsdecode(self._status_question.answer()).split("\0")[:-1]:
            if entry.startswith("# branch.oid "):
                head = entry.rpartition(" ")[2]
            elif entry[0] in "?!":
                states[entry[2 + prefix :]] = entry[0] * 2
            elif entry[0] != "#":
                states[entry.split(" ", 10 if entry[0] == "u" else 8)[-1][prefix:]] = entry[2:4]
        return head, states

    @property
    def states(self) -> dict[str, str]:
        """Each path that differs from HEAD, with git's letters for the index and the work tree.

        `.` is unchanged, `??` untracked and `!!` ignored. A whole ignored folder ends in `/`.
        """
        return self._status[1]

    def changed_since(self, commit: str, *, staged: bool, within: Sequence[str] = FOLDERS) -> set[str]:
        """Paths that may differ from the commit, whether the change is committed or not.

        Committed changes are looked for only `within` those paths.
        """
        head, states = self._status
        changed = {path for path, state in states.items() if not staged or state[0] not in ".?!"}
        if head != commit:
            options = ("--name-only", "--no-renames", "--relative")
            changed.update(ask_paths(self.root, "diff", *options, commit, head, "--", *within))
        return changed


def _commits(log: bytes) -> list[RunCommit]:
    commits = []
    for entry in log.decode(errors="replace").split("\0")[:-1]:
        # A squashed commit holds the trailers of several steps, oldest first.
        for block in reversed(re.split("(?m)^(?=Thesisbook-Step: )", entry)[1:]):
            trailers = dict(_TRAILER.findall(block))
            step, run = trailers.get("Step", ""), trailers.get("Run", "")
            digest = trailers.get("Seal") or trailers.get("Inputs", "")
            commits.append(RunCommit(entry.partition("\n")[0], step, run, digest, "Sample" in trailers))
    return commits
