"""Commits of exactly the given paths, with the user's hooks and signing left on."""

import os
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile

from tool.book.git_questions import repository_top
from tool.core import actions, clock
from tool.core.errors import ToolError

# Without this, importing GitPython runs git once just to look at it.
os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")
from git import Git, GitCommandError, GitCommandNotFound

_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
}
STAND_IN = ("Thesisbook", "thesisbook@localhost")


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._git = Git(root)
        self._git.update_environment(GIT_LITERAL_PATHSPECS="1")

    @classmethod
    def holding(cls, root: Path) -> "Repository":
        if repository_top(root) is None:
            raise ToolError(
                "not_a_repository",
                f"{root} is not in a git repository, and git is what keeps a review's record.",
                actions.MAKE_REPOSITORY,
            )
        return cls(root)

    def run(
        self, *words: str, paths: Collection[str] | None = None, env: dict[str, str] | None = None
    ) -> str:
        # Paths go through a file: a large book has more than a command line holds.
        with TemporaryFile() as listing:
            if paths is not None:
                listing.write(b"\0".join(map(os.fsencode, paths)))
                listing.seek(0)
                words += ("--pathspec-from-file=-", "--pathspec-file-nul")
            try:
                status, out, err = self._git.execute(
                    ["git", *words],
                    istream=listing,
                    env=env,
                    with_extended_output=True,
                    with_exceptions=False,
                )
            except (GitCommandNotFound, GitCommandError):
                raise ToolError("git_missing", "git is not installed, or is not on the PATH.") from None
        if status:
            raise ToolError(
                "git_failed", f"git {words[0]} failed: {(err or out).strip() or 'it gave no reason'}"
            )
        return str(out)

    @cached_property
    def git_dir(self) -> Path:
        return Path(self.run("rev-parse", "--absolute-git-dir"))

    def refuse_if_busy(self) -> None:
        for mark, operation in _UNFINISHED.items():
            if (self.git_dir / mark).exists():
                raise ToolError(
                    "git_busy", f"A git {operation} is under way. Finish or abort it, then try again."
                )

    def uncommitted(self, *folders: str) -> dict[str, str]:
        """Paths that differ from HEAD and are not ignored, each with git's two status letters."""
        listing = self.run(
            "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--", *folders
        )
        start = len(self.run("rev-parse", "--show-prefix"))
        return {entry[3 + start :]: entry[:2] for entry in listing.split("\0") if entry}

    def commit(
        self, changes: dict[str, str], message: str, is_intact: Callable[[], bool] = lambda: True
    ) -> None:
        """Whatever else the user has staged stays staged. If the commit fails, the index is as it was."""
        new = [path for path, state in changes.items() if state == "??"]
        before = self._head()
        if new:
            self.run("add", "--intent-to-add", paths=new)
        try:
            self.run(
                "commit", "--quiet", "--only", "--message", message, paths=changes, env=self._signature()
            )
        except ToolError as error:
            # Git can be stopped after the commit is made, as during a post-commit hook.
            if self._head() == before:
                if new:
                    with suppress(ToolError):
                        self.run("rm", "--cached", "--quiet", "--force", "--ignore-unmatch", paths=new)
                raise ToolError("commit_refused", error.message) from None
        if before and not is_intact():
            self.run("reset", "--quiet", "--soft", before)
            self.run("reset", "--quiet", paths=changes)
            raise ToolError(
                "commit_refused",
                "A git hook changed the review's files as they were committed, so the commit was taken back. "
                "Try again; if it happens again, keep that hook out of reviews/.",
            )

    def _head(self) -> str:
        return self.run("rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--")

    def _signature(self) -> dict[str, str]:
        env = {}
        if clock.is_simulated():
            env = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), clock.now().isoformat())
        try:
            self.run("var", "GIT_COMMITTER_IDENT")
        except ToolError:
            # git does not know the user yet, which is no reason to lose a review.
            for role in ("AUTHOR", "COMMITTER"):
                env[f"GIT_{role}_NAME"], env[f"GIT_{role}_EMAIL"] = STAND_IN
        return env
