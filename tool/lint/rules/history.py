"""The past stays as it was."""

from collections.abc import Iterator

from tool.book import layout, seal
from tool.book.faults import Fault
from tool.book.git.log import RunCommit
from tool.book.git.query import ask_paths, blobs, ignored_files, rival_runs
from tool.book.runs import Run
from tool.core.errors import ToolError
from tool.lint.rule import rule
from tool.lint.scope import Scope
from tool.theses.terms import restore_command


@rule("error", locked=True)
def frozen_inputs(scope: Scope) -> Iterator[Fault]:
    """A file in a run's `inputs/` has changed since gather.

    Scores are only worth something against the facts that were really fetched. Gather records each input's hash
    in `run.yaml`, and a hash of those in its commit. To correct an input, mend its source and gather again.
    """
    for run in scope.touched_runs:
        manifest = run.manifest_document.value if run.status in ("open", "abandoned") else None
        if manifest is None:
            continue
        commit = scope.book.history.find("gather", run.name)
        if commit and commit.digest != seal.digest_of(manifest.hashes):
            path = run.path(seal.MANIFEST)
            yield Fault(
                path,
                f"the hashes are not those of the gather{_remedy(commit, run.folder + '/inputs', path)}",
                ("hashes",),
                on_key=True,
            )
            continue
        found = run.input_hashes()
        for name in sorted(found.keys() | manifest.hashes.keys()):
            path = run.path(name)
            if name not in manifest.hashes:
                if path not in ignored_files(scope.book.root, run.folder):
                    yield Fault(path, "this file was added after the gather; move it out of inputs/")
            elif found.get(name) != manifest.hashes[name]:
                fate = "changed" if name in found else "deleted"
                yield Fault(path, f"this input was {fate} after the gather{_remedy(commit, path)}")


@rule("error", locked=True)
def sealed_review(scope: Scope) -> Iterator[Fault]:
    """A file of a final run was changed, added or deleted.

    Finalize seals the run with a SHA-256 of its files, kept in `run.yaml` and in its commit. Only
    `verdicts.yaml` and files that git ignores are outside the seal. Record a change of mind in the next review.
    """
    for run in scope.touched_runs:
        commit = scope.sealing_commit(run.name)
        if not (commit or run.status == "final" or run.says("seal")):
            continue
        recorded = run.head.get("seal")
        expected = commit.digest if commit else recorded
        if recorded != expected or not run.has_seal(expected):
            yield from _broken(scope, run, commit)


def _broken(scope: Scope, run: Run, commit: RunCommit | None) -> Iterator[Fault]:
    if not run.contents():
        # A sample review has no place in a real book, so deleting it is the remedy, not a fault.
        if commit and not (commit.sample and scope.is_sample is False):
            yield Fault(run.folder, f"this final review was deleted{_remedy(commit, run.folder)}")
        return
    states = scope.book.history.states if commit else {}
    if any(state == "AA" and layout.run_of(path) == run.name for path, state in states.items()):
        yield Fault(run.path(seal.MANIFEST), rival_runs(run.name))
        return
    differences = list(_differences(scope, run, commit)) if commit else []
    yield from differences or [
        Fault(run.path(seal.MANIFEST), "this review is final, and its files no longer match its seal")
    ]


def _differences(scope: Scope, run: Run, commit: RunCommit) -> Iterator[Fault]:
    book = scope.book
    sealed = set(ask_paths(book.root, "ls-tree", "-r", "--name-only", commit.commit, "--", run.folder))
    present = set(map(run.path, run.without_ignored(run.contents())))
    for path in present - sealed:
        yield Fault(path, "this review is final, and the file was added after it was sealed; move it out")
    changed = book.history.changed_since(commit.commit, staged=book.staged, within=[run.folder])
    for path, was in blobs(book.root, commit.commit, sorted(changed & sealed)).items():
        content = run.read(path.removeprefix(f"{run.folder}/"))
        if not book.files.has(path) or seal.file_hash(content) != seal.file_hash(was or b""):
            yield Fault(
                path,
                f"this review is final, and the file differs from what was sealed{_remedy(commit, path)}",
            )


def _remedy(commit: RunCommit | None, *paths: str) -> str:
    if commit is None:
        return ""
    return f"; undo that with: {restore_command(commit.commit, *paths)}"


@rule("error", locked=True)
def broken_run(scope: Scope) -> Iterator[Fault]:
    """A run's `run.yaml` is missing, is damaged, or is of a newer format than this version reads."""
    for run in scope.touched_runs:
        if run.status in ("open", "final") or scope.sealing_commit(run.name) or run.is_leftover:
            continue
        if not scope.book.files.has(run.path(seal.MANIFEST)):
            message = (
                "this file is missing; restore it from git, or if a switch or a reset left the folder behind, "
                f"move {run.folder} out of reviews/"
            )
            yield Fault(run.path(seal.MANIFEST), message)
            continue
        try:
            _ = run.manifest
        except ToolError:
            yield Fault(
                run.path(seal.MANIFEST), "this is not the file that gather wrote; restore it from git"
            )
