"""Read-only questions to git. They go to it directly, since importing GitPython would slow `validate`."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from subprocess import PIPE, Popen

from tool.core.errors import ToolError

# Settings of the user's that would change an answer.
_DEFAULTS = (
    "color.ui=false",
    "grep.patternType=basic",
    "i18n.logOutputEncoding=UTF-8",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
)
_PLAIN = [word for setting in _DEFAULTS for word in ("-c", setting)]


class Question:
    """Git starts on it at once, and works while the caller does."""

    def __init__(self, root: Path, *words: str) -> None:
        # Inside a hook, GIT_DIR would make git take a book in a subfolder for the top of the repository.
        env = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
        self._name = words[0]
        try:
            self._git = Popen(
                ["git", "--no-optional-locks", *_PLAIN, *words],
                cwd=root,
                env=env,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
            )
        except FileNotFoundError:
            raise ToolError("git_missing", "git is not installed, or is not on the PATH.") from None

    def answer(self, stdin: bytes = b"") -> bytes:
        out, err = self._git.communicate(stdin)
        if self._git.returncode:
            raise ToolError("git_failed", f"git {self._name} failed: {err.decode(errors='replace').strip()}")
        return out


def ask_paths(root: Path, command: str, *words: str) -> list[str]:
    return os.fsdecode(Question(root, command, "-z", *words).answer()).split("\0")[:-1]


def at(commit: str, path: str) -> str:
    """Git's name for a path of the book in a commit."""
    return f"{commit}:./{path}"


def objects(root: Path, names: Iterable[str]) -> Iterator[tuple[str, str, bytes]]:
    """Each name that git knows, with its object id and its content."""
    wanted = [name for name in dict.fromkeys(names) if "\n" not in name]
    request = os.fsencode("".join(f"{name}\n" for name in wanted))
    reply, start = Question(root, "cat-file", "--batch").answer(request) if wanted else b"", 0
    for name in wanted:
        end = reply.index(b"\n", start)
        header, start = os.fsdecode(reply[start:end]).split(), end + 1
        if header[-1].isdigit():
            end = start + int(header[-1])
            yield name, header[0], reply[start:end]
            start = end + 1


def read_objects(root: Path, names: Iterable[str]) -> dict[str, bytes]:
    """The content of each object that exists, by its id or by a name from `at`."""
    return {name: content for name, _, content in objects(root, names)}


def blobs(root: Path, commit: str, paths: list[str]) -> dict[str, bytes | None]:
    """Each file's content in the commit, or with no commit in the index. None where it is not there."""
    found = read_objects(root, (at(commit, path) for path in paths))
    return {path: found.get(at(commit, path)) for path in paths}


def repository_top(root: Path) -> Path | None:
    return next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), None)


def prefix_of(root: Path) -> str:
    """What git puts before the paths of a book that lies in a subfolder of its repository."""
    return "".join(f"{part}/" for part in root.relative_to(repository_top(root) or root).parts)


def ignored_files(root: Path, folder: str) -> set[str]:
    if repository_top(root) is None:
        return set()
    return set(ask_paths(root, "ls-files", "--others", "--ignored", "--exclude-standard", "--", folder))


def rival_runs(run: str) -> str:
    """What to say when both sides of a merge added a run of this name."""
    return (
        f"two clones each gathered {run}, and one name cannot hold two records. Abort the merge or rebase, keep "
        "this clone's work with `git branch spare`, go back with `git reset --keep` to the commit before its "
        "gather, and pull again. Edits to your own files since then are on that branch."
    )
