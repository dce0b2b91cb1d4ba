"""The past stays as it was."""

import shlex
from collections.abc import Iterator

from tool.book import layout, seal
from tool.book.faults import Fault
from tool.book.git_questions import RunCommit, ignored_files
from tool.book.runs import Run
from tool.core.errors import ToolError
from tool.lint.rule import rule
from tool.lint.scope import Scope


@rule("error")
def frozen_inputs(scope: Scope) -> Iterator[Fault]:
    """A file in a run's `inputs/` has changed since gather.

    Scores are only worth something against the facts that were really fetched. Gather records each input's hash
    in `run.yaml`, and a hash of those in its commit. To correct an input, mend its source and gather again.
    """
    for run in scope.touched_runs:
        manifest = run.manifest_document.value if run.status in ("open", "abandoned") else None
        if manifest is None:
            continue
        commit = scope.gather_commit(run.name)
        if commit and commit.digest != seal.digest_of(manifest.hashes):
            path = run.path(seal.MANIFEST)
            yield Fault(
                path,
                f"the hashes are not those of the gather{_remedy(commit, run.folder + '/inputs', path)}",
                ("hashes",),
                on_key=True,
            )
            continue
        found = {name: seal.file_hash(content) for name, content in run.contents(seal.INPUTS).items()}
        for name in sorted(found.keys() | manifest.hashes.keys()):
            path = run.path(name)
            if name not in manifest.hashes:
                if path not in ignored_files(scope.book.root, run.folder):
                    yield Fault(path, "this file was added after the gather; move it out of inputs/")
            elif found.get(name) != manifest.hashes[name]:
                fate = "changed" if name in found else "deleted"
                yield Fault(path, f"this input was {fate} after the gather{_remedy(commit, path)}")


@rule("error")
def sealed_review(scope: Scope) -> Iterator[Fault]:
    """A file of a final run was changed, added or deleted.

    Finalize seals the run with a SHA-256 of its files, kept in `run.yaml` and in its commit. Only
    `verdicts.yaml` and files that git ignores are outside the seal. Record a change of mind in the next review.
    """
    for run in scope.touched_runs:
        commit = scope.sealing_commits.get(run.name)
        recorded = run.head.get("seal")
        if not (commit or recorded or run.status == "final"):
            continue
        expected = commit.digest if commit else recorded
        if recorded != expected or not run.has_seal(expected):
            yield from _broken(scope, run, commit)


def _broken(scope: Scope, run: Run, commit: RunCommit | None) -> Iterator[Fault]:
    if not run.contents():
        # A sample review has no place in a real book, so deleting it is the remedy, not a fault.
        if commit and not (commit.sample and scope.is_sample is False):
            yield Fault(run.folder, f"this final review was deleted{_remedy(commit, run.folder)}")
        return
    ignored = ignored_files(scope.book.root, run.folder)
    paths = [
        path
        for path in (scope.book.files.changed_since(commit.commit) if commit else [])
        if layout.within(path, run.folder)
        and path not in ignored
        and path[len(run.folder) + 1 :] not in seal.UNSEALED
        and not layout.is_litter(path.rpartition("/")[2])
    ]
    for path in paths:
        yield Fault(
            path, f"this review is final, and the file differs from what was sealed{_remedy(commit, path)}"
        )
    if not paths:
        yield Fault(run.path(seal.MANIFEST), "this review is final, and its files no longer match its seal")


def _remedy(commit: RunCommit | None, *paths: str) -> str:
    if commit is None:
        return ""
    return f"; undo that with: git restore --source={commit.commit[:12]} --staged --worktree -- {shlex.join(paths)}"


@rule("error")
def broken_run(scope: Scope) -> Iterator[Fault]:
    """A run's `run.yaml` is missing, is damaged, or is of a newer format than this version reads."""
    for run in scope.touched_runs:
        if run.status in ("open", "final") or run.name in scope.sealing_commits or not run.contents():
            continue
        try:
            _ = run.manifest
        except ToolError:
            yield Fault(
                run.path(seal.MANIFEST), "this is not the file that gather wrote; restore it from git"
            )
