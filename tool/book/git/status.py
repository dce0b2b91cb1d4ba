"""What git knows of a book: the tool's own commits, and what has changed since."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from tool.book.git.log import Log, RunCommit, run_commits
from tool.book.git.query import Question, ask_paths, prefix_of, repository_top
from tool.book.layout import FOLDERS

_RECENT = 8


class History:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._top = repository_top(root)

    def start_asking(self) -> None:
        """Set git to work now, so that it answers while Python is still loading the rest."""
        if self._top:
            _ = self._status_question, self._recent_log

    def finish_asking(self) -> None:
        if self._top:
            _ = self._status, self.recent

    @cached_property
    def _status_question(self) -> Question:
        options = ("--porcelain=v2", "--branch", "--no-ahead-behind", "-z", "--no-renames")
        return Question(
            self.root, "status", *options, "--untracked-files=all", "--ignored=matching", "--", *FOLDERS
        )

    @cached_property
    def _recent_log(self) -> Log:
        return run_commits(self.root, _RECENT)

    @cached_property
    def recent(self) -> list[RunCommit]:
        """The last few, newest first."""
        return [step for commit in self._recent_log.commits() for step in commit.steps]

    @cached_property
    def every(self) -> list[RunCommit]:
        if len(self.recent) < _RECENT:
            return self.recent
        return [step for commit in run_commits(self.root).commits() for step in commit.steps]

    def find(self, step: str, run: str) -> RunCommit | None:
        def among(commits: list[RunCommit]) -> RunCommit | None:
            return next((commit for commit in commits if (commit.step, commit.run) == (step, run)), None)

        return among(self.recent) or among(self.every)

    @cached_property
    def _status(self) -> tuple[str, dict[str, str]]:
        head, states = "", {}
        prefix = len(prefix_of(self.root))
        for entry in os.fsdecode(self._status_question.answer()).split("\0")[:-1]:
            if entry.startswith("# branch.oid "):
                head = entry.rpartition(" ")[2]
            elif entry[0] in "?!":
                states[entry[2 + prefix :]] = entry[0] * 2
            elif entry[0] != "#":
                states[entry.split(" ", 10 if entry[0] == "u" else 8)[-1][prefix:]] = entry[2:4]
        return head, states

    @property
    def head(self) -> str:
        return self._status[0]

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
