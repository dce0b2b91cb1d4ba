"""Read-only questions to git. They go to it directly, since importing GitPython would slow `validate`."""

import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from tool.core.errors import ToolError

_TRAILER = re.compile(r"^Thesisbook-(\w+): (\S+)$", re.MULTILINE)


class RunCommit(NamedTuple):
    """A commit that gathered, finalized or abandoned a run, as its trailers tell."""

    commit: str
    step: str
    run: str
    digest: str
    sample: bool


def ask(root: Path, *words: str, stdin: bytes = b"") -> bytes:
    # Inside a hook, GIT_DIR would make git take a book in a subfolder for the top of the repository.
    env = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
    command = ["git", "--no-optional-locks", *words]
    try:
        done = subprocess.run(command, cwd=root, env=env, input=stdin, capture_output=True, check=False)
    except FileNotFoundError:
        raise ToolError("git_missing", "git is not installed, or is not on the PATH.") from None
    if done.returncode:
        raise ToolError(
            "git_failed", f"git {words[0]} failed: {done.stderr.decode(errors='replace').strip()}"
        )
    return done.stdout


def ask_paths(root: Path, command: str, *words: str) -> list[str]:
    return os.fsdecode(ask(root, command, "-z", *words)).split("\0")[:-1]


def repository_top(root: Path) -> Path | None:
    return next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), None)


def run_commits(root: Path, last: int | None = None) -> list[RunCommit]:
    """The tool's own commits, newest first."""
    top = repository_top(root)
    if top is None:
        return []
    words = ["log", "-z", "--no-show-signature", "--format=%H%n%b", "--grep=^Thesisbook-Step: "]
    words += [f"--max-count={last}"] if last else []
    # --ignore-missing lets a repository have no commit yet; the path keeps other books in it apart.
    words += ["--ignore-missing", "HEAD", "--"] + (["."] if top != root else [])
    commits = []
    for entry in ask(root, *words).decode(errors="replace").split("\0")[:-1]:
        trailers = dict(_TRAILER.findall(entry))
        digest = trailers.get("Seal") or trailers.get("Inputs", "")
        step, run = trailers.get("Step", ""), trailers.get("Run", "")
        commits.append(RunCommit(entry.partition("\n")[0], step, run, digest, "Sample" in trailers))
    return commits


def ignored_files(root: Path, folder: str) -> set[str]:
    if repository_top(root) is None:
        return set()
    return set(ask_paths(root, "ls-files", "--others", "--ignored", "--exclude-standard", "--", folder))


def first_commit_dates(root: Path, folder: str) -> dict[str, str]:
    """The author date, in ISO form, of the commit that added each file under the folder."""
    if repository_top(root) is None:
        return {}
    words = ["--no-show-signature", "--format=%x01%aI", "--name-only", "--diff-filter=A", "--no-renames"]
    log = os.fsdecode(ask(root, "log", "-z", *words, "--relative", "--ignore-missing", "HEAD", "--", folder))
    dates = {}
    for entry in log.split("\x01")[1:]:
        when, *paths = entry.split("\0")
        dates.update({path.lstrip("\n"): when for path in paths})
    return dates
