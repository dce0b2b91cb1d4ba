"""The git hook that checks each commit of a book."""

import shlex
import sys
from pathlib import Path

from tool.book.git.commit import Repository
from tool.book.writes import create

CHECK = "tool validate --staged"
_FRAMEWORK_CONFIG = ".pre-commit-config.yaml"


def runs_check(hook: Path, root: Path) -> bool:
    script = hook.read_text(errors="replace")
    if _FRAMEWORK_CONFIG in script and (root / _FRAMEWORK_CONFIG).is_file():
        script += (root / _FRAMEWORK_CONFIG).read_text(errors="replace")
    return CHECK in script or "id: thesisbook" in script


def hook_of(repository: Repository) -> Path:
    return (repository.root / repository.run("rev-parse", "--git-path", "hooks")).resolve() / "pre-commit"


def install_hook(repository: Repository) -> list[str]:
    """Write it unless there is one. Return what is left for the user to do."""
    hook = hook_of(repository)
    common = (repository.root / repository.run("rev-parse", "--git-common-dir")).resolve()
    book = shlex.quote(repository.run("rev-parse", "--show-prefix") or ".")
    python = shlex.quote(sys.executable)
    # -P keeps a folder named tool/ in the book from being run in place of the program.
    script = (
        f"#!/bin/sh\n# Written by `tool init`: runs `{CHECK}` before each commit.\n"
        f"if [ -x {python} ]; then exec {python} -P -m tool -C {book} validate --staged; fi\n"
        f"exec tool -C {book} validate --staged\n"
    )
    # A hook runs at the top of the repository, which may be above the book.
    line = CHECK if book == "." else f"{CHECK} -C {book}"
    if hook.is_file():
        has_check = runs_check(hook, repository.root)
        return [] if has_check else [f"{hook} was left as it is. Add `{line}` to it to check each commit."]
    if not hook.is_relative_to(common):
        return [
            f"core.hooksPath is set, so no hook was installed. Run `{line}` from {hook} to check each commit."
        ]
    create(hook.parent, hook.name, script, 0o755)
    return []
