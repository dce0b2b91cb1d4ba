"""Commits of exactly the given paths, with the user's hooks and signing left on."""

import os
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from tool.book import layout
from tool.book.git import stale_locks
from tool.book.git.query import repository_top, rival_runs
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
# By default git syncs neither new objects nor the branch nor the index, and a power cut can empty any of them.
_GIT = ("git", "-c", "core.fsync=all")
# From this many files on, one pack is quicker than a sync for each.
_MANY = 32
# Compressed as lightly as single objects are. It moves no branch, so it is no business of a hook.
_PACKING = (
    "-c",
    "fastimport.unpackLimit=0",
    "-c",
    "pack.compression=1",
    "-c",
    f"core.hooksPath={os.devnull}",
)


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._git = Git(root)
        # Without optional locks, a `git status` that is killed leaves nothing behind.
        self._git.update_environment(GIT_LITERAL_PATHSPECS="1", GIT_OPTIONAL_LOCKS="0")

    @classmethod
    def holding(cls, root: Path) -> "Repository":
        if repository_top(root) is None:
            raise ToolError(
                "not_a_repository",
                f"{root} is not in a git repository, and git is what keeps a review's record.",
                actions.MAKE_REPOSITORY,
            )
        return cls(root)

    def run(self, *words: str, paths: BinaryIO | None = None, env: dict[str, str] | None = None) -> str:
        """`paths` lists them from the top of the repository: a large book has more than a command line holds."""
        command = [*_GIT, *words]
        if paths:
            paths.seek(0)
            top = str(repository_top(self.root))
            command = [*_GIT, "-C", top, *words, "--pathspec-from-file=-", "--pathspec-file-nul"]
        try:
            status, out, err = self._git.execute(
                command, istream=paths, env=env, with_extended_output=True, with_exceptions=False
            )
        except (GitCommandNotFound, GitCommandError):
            raise ToolError("git_missing", "git is not installed, or is not on the PATH.") from None
        if status > 0 and paths:
            stale_locks.disown_locks(paths)
        if status:
            raise ToolError(
                "git_failed", f"git {words[0]} failed: {(err or out).strip() or 'it gave no reason'}"
            )
        return str(out)

    @cached_property
    def git_dir(self) -> Path:
        return Path(self.run("rev-parse", "--absolute-git-dir"))

    @cached_property
    def _prefix(self) -> str:
        return self.run("rev-parse", "--show-prefix")

    def refuse_if_busy(self) -> None:
        for mark, operation in _UNFINISHED.items():
            if (self.git_dir / mark).exists():
                advice = "Finish or abort it, then try again."
                for path, state in self.uncommitted(layout.REVIEWS).items():
                    if state == "AA" and (run := layout.run_of(path)):
                        advice = f"It cannot be finished: {rival_runs(run)}"
                raise ToolError("git_busy", f"A git {operation} is under way. {advice}")

    def refuse_if_detached(self) -> None:
        if not self.run("branch", "--show-current"):
            raise ToolError(
                "git_detached",
                "git is on no branch (a detached HEAD), so a commit made here would be left behind at the next "
                "switch. Go back with `git switch -`, or start a branch here with `git switch -c NAME`.",
            )

    def recover(self) -> None:
        """Clear up after a commit of ours that was killed. The files in the book are not touched."""
        if listing := stale_locks.abandoned_note(self.git_dir):
            self._remove_locks()
            # Whether or not the commit was made, this makes the index agree with HEAD on its paths.
            with stale_locks.new_note(self.git_dir, listing) as note:
                self.run("reset", "--quiet", paths=note)

    def _remove_locks(self) -> None:
        common_dir = self.root / self.run("rev-parse", "--git-common-dir")
        stale_locks.remove_locks(self.git_dir, common_dir, self.run("branch", "--show-current"))

    def uncommitted(self, *folders: str) -> dict[str, str]:
        """Paths that differ from HEAD and are not ignored, each with git's two status letters."""
        listing = self.run(
            "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--", *folders
        )
        return {entry[3 + len(self._prefix) :]: entry[:2] for entry in listing.split("\0") if entry}

    def commit(
        self, changes: dict[str, str], message: str, is_intact: Callable[[], bool] = lambda: True
    ) -> None:
        """Whatever else the user has staged stays staged. If the commit fails, the index is as it was."""
        new = [path for path, state in changes.items() if state == "??"]
        before, signature = self._head(), self._signature()
        try:
            if len(changes) >= _MANY:
                self._pack(changes)
            if new:
                # If there is no room for the commit's note, this one lets the next command unstage them.
                self.run_on(new, "add", "--intent-to-add", keeps_note=True)
            options = ("--quiet", "--only", "--cleanup=whitespace", "--message", message)
            self.run_on(changes, "commit", *options, env=signature)
        except (ToolError, OSError) as error:
            # Git can be stopped after the commit is made, as during a post-commit hook.
            if self._head() == before:
                self._unstage(new)
                if isinstance(error, ToolError) and error.code == "git_failed":
                    raise ToolError("commit_refused", error.message) from None
                raise
            self._unstage(changes)
        if before and not is_intact():
            self.run("reset", "--quiet", "--soft", before)
            self._unstage(changes)
            raise ToolError(
                "commit_refused",
                "A git hook changed the review's files as they were committed, so the commit was taken back. "
                "Try again; if it happens again, keep that hook out of reviews/.",
            )

    def _pack(self, paths: Collection[str]) -> None:
        """Store the files' contents in one pack, where the commit finds them."""
        with TemporaryFile(dir=self.git_dir) as blobs:
            for path in paths:
                if (file := self.root / path).is_file() and not file.is_symlink():
                    content = file.read_bytes()
                    blobs.write(b"blob\ndata %d\n%b\n" % (len(content), content))
            blobs.seek(0)
            # With deltas, each file would be stored against its neighbor for good, and not against its own past.
            command = [*_GIT, *_PACKING, "fast-import", "--quiet", "--depth=0"]
            # If this fails, the commit stores them itself or says why it cannot.
            self._git.execute(command, istream=blobs, with_exceptions=False)

    def run_on(
        self, paths: Collection[str], *words: str, env: dict[str, str] | None = None, keeps_note: bool = False
    ) -> None:
        """Run a command that locks the index, leaving a note of it for as long as it runs."""
        listing = b"\0".join(os.fsencode(self._prefix + path) for path in paths)
        with stale_locks.new_note(self.git_dir, listing, stays=keeps_note) as note:
            self.run(*words, paths=note, env=env)

    def _unstage(self, paths: Collection[str]) -> None:
        # On a full disk this fails too. Its note then stays, and the next command clears up.
        with suppress(ToolError, OSError):
            self._remove_locks()
            if paths:
                self.run_on(paths, "reset", "--quiet")
            else:
                stale_locks.drop_note(self.git_dir)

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
