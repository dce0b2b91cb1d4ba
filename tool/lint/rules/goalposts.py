"""A forecast, and the standard that a score is judged by, are not rewritten to fit the result."""

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import BaseModel

from tool.book import layout, runs
from tool.book.faults import Fault, Keys
from tool.book.git.log import commits_by_path
from tool.book.git.query import at, read_objects, repository_top
from tool.book.models.policy import Policy, Rubric, Soul
from tool.book.models.run import ScoreSheet
from tool.book.models.security import Profile
from tool.book.models.thesis import Hypothesis
from tool.book.reader import Book
from tool.core.names import quoted
from tool.lint.rule import rule
from tool.lint.scope import Scope
from tool.theses.terms import GOALPOSTS, as_model, meaning, restore_command

_STANDARDS: dict[str, type[BaseModel]] = {layout.SOUL: Soul, layout.POLICY: Policy, layout.RUBRIC: Rubric}


class _Original(NamedTuple):
    commit: str
    hypothesis: Hypothesis


@rule("error", locked=True)
def moved_goalposts(scope: Scope) -> Iterator[Fault]:
    """A committed hypothesis has another claim, test, `when`, probability, `created` or `due`, or was deleted.

    A forecast that can be edited is never wrong. Values are compared with those of the last gather or finalize,
    or for a newer hypothesis with those of its first commit. Adding one that was absent counts too. Layout may
    change, and a whole thesis may move to a new slug. To change your mind, end it and write a new one.

        {due: 2026-09-01}                                       # before: it was 2026-06-01
        {due: 2026-06-01, status: revised, replaced_by: H2}     # after
    """
    book = scope.book
    originals, old_theses = _originals(scope)
    present = {path for slug in {_slug(path) for path in originals} for path in book.paths_in(_folder(slug))}
    moves = _moves(book, {path: originals[path] for path in originals.keys() - present}, old_theses)
    faults: set[Fault] = set()
    for path, original in originals.items():
        now = moves.get(path, path)
        if path in present or path in moves:
            faults.update(_edits(now, original, book.document(now, Hypothesis).value))
        else:
            message = "this committed hypothesis was deleted; make it void instead, and undo that with"
            faults.add(Fault(path, f"{message}: {restore_command(original.commit, path)}"))
    # A thesis that moved twice has two originals, which would each report one edit.
    yield from {(fault.path, fault.keys): fault for fault in sorted(faults)}.values()


def _slug(path: str) -> str:
    return path.split("/")[1]


def _folder(slug: str) -> str:
    return f"{layout.THESES}/{slug}"


def _originals(scope: Scope) -> tuple[dict[str, _Original], set[str]]:
    """The first sound version of each hypothesis that may have changed, and the slugs that are not new."""
    book, changed = scope.book, scope.changed
    if (changed is not None and not any(map(layout.is_hypothesis, changed))) or not repository_top(book.root):
        return {}, set()
    base = scope.base.commit if scope.base else None
    commits = commits_by_path(book.root, layout.THESES, base)
    if changed is None:
        changed = set(commits) | (book.history.changed_since(base, staged=book.staged) if base else set())
    first = [base] if base else []
    versions = {path: first + commits.get(path, []) for path in sorted(filter(layout.is_hypothesis, changed))}
    theses = {slug: at(commit, f"{_folder(slug)}.yaml") for commit in first for slug in book.thesis_documents}
    wanted = [at(commit, path) for path, each in versions.items() for commit in each]
    contents = read_objects(book.root, [*wanted, *theses.values()]) if wanted else {}
    originals = {}
    for path, each in versions.items():
        for commit in each:
            if hypothesis := as_model(contents.get(at(commit, path), b""), Hypothesis):
                originals[path] = _Original(commit, hypothesis)
                break
    return originals, {slug for slug, name in theses.items() if name in contents}


def _moves(book: Book, gone: dict[str, _Original], old_theses: set[str]) -> dict[str, str]:
    """The new paths of hypotheses whose whole thesis has taken a new slug. It is known by their claims."""
    moves: dict[str, str] = {}
    for slug in {_slug(path) for path in gone} - book.thesis_documents.keys():
        was = {layout.stem(path): each.hypothesis for path, each in gone.items() if _slug(path) == slug}
        likeness = {
            new: sum(
                len(GOALPOSTS) - len(_moved_keys(was[name], document.value)) if document.value else 1
                for name, document in book.hypothesis_documents(new).items()
                if name in was and not (document.value and "claim" in _moved_keys(was[name], document.value))
            )
            for new in sorted(book.thesis_documents.keys() - old_theses)
        }
        if any(likeness.values()):
            documents = book.hypothesis_documents(max(likeness, key=likeness.__getitem__))
            moves |= {f"{_folder(slug)}/{name}.yaml": documents[name].path for name in was.keys() & documents}
    return moves


def _moved_keys(was: Hypothesis, now: Hypothesis) -> list[str]:
    return [key for key in GOALPOSTS if meaning(was, key) != meaning(now, key)]


def _edits(path: str, original: _Original, now: Hypothesis | None) -> Iterator[Fault]:
    for key in _moved_keys(original.hypothesis, now) if now else ():
        was = getattr(original.hypothesis, key)
        shown = quoted(" ".join(was.split())) if isinstance(was, str) else was
        past, undo = ("absent", "take it out") if was in (None, "") else (shown, "put that back")
        message = (
            f"`{key}` was {past} in commit {original.commit[:12]}; {undo}, and to change the forecast "
            "set `status: revised` and write a new one"
        )
        yield Fault(path, message, (key,))


@rule("error", locked=True)
def policy_changed(scope: Scope) -> Iterator[Fault]:
    """One commit holds both filled-in scores and a change to the soul, the policy, the rubric, a core thesis or a gate.

    Whoever scores should not also set the standard. Only what is staged is judged; a book's first commit and a
    merge are exempt. This is a guard rail, not a lock: two commits pass.

        git commit --all                            # before
        git commit policy/ && git commit --all      # after
    """
    book = scope.book
    if not book.staged:
        return
    staged = [path for path, state in book.history.states.items() if state[0] not in ".?!"]
    standards = [path for path in staged if path in _STANDARDS or layout.is_profile(path)]
    scores = next((path for path in staged if _holds_scores(book, path)), None) if standards else None
    if scores is None:
        return
    folders = [at("HEAD", folder) for folder in layout.FOLDERS]
    before = read_objects(book.root, ["MERGE_HEAD", *folders, *(at("HEAD", path) for path in standards)])
    if "MERGE_HEAD" in before or not before.keys() & folders:
        return
    for path in standards:
        keys = _changed_standard(book, path, before.get(at("HEAD", path), b""))
        if keys is not None:
            message = (
                f"this change is staged together with the scores in {scores}; commit it separately, "
                f"after: git restore --staged -- {shlex.quote(path)}"
            )
            yield Fault(path, message, keys, on_key=True)


def _holds_scores(book: Book, path: str) -> bool:
    run = layout.run_of(path)
    if not (run and re.fullmatch(rf"[^/]+/[^/]+/{runs.SCORES}/[^/]+\.yaml", path)):
        return False
    sheet = book.document(path, ScoreSheet).value
    # A gather commits the investor's edits along with the run that it abandons, whose scores decide nothing.
    return bool(sheet and not sheet.is_blank and runs.Run(book, run).status != "abandoned")


def _changed_standard(book: Book, path: str, committed: bytes) -> Keys | None:
    model = _STANDARDS.get(path, Profile)
    was, now = as_model(committed, model), book.document(path, model).value
    if isinstance(now, Profile):
        return _first_difference(_thesis(was if isinstance(was, Profile) else Profile()), _thesis(now), ())
    return _first_difference(was, now, ()) if now else None


def _thesis(profile: Profile) -> dict[str, object]:
    return {"core_thesis": profile.core_thesis, "gates": {" ".join(each.split()) for each in profile.gates}}


def _first_difference(was: object, now: object, keys: Keys) -> Keys | None:
    was, now = (vars(each) if isinstance(each, BaseModel) else each for each in (was, now))
    if isinstance(was, dict) and isinstance(now, dict):
        found = (_first_difference(was.get(key), now.get(key), (*keys, str(key))) for key in now | was)
        return next(filter(None, found), None)
    if isinstance(was, str) and isinstance(now, str):
        was, now = was.split(), now.split()
    return None if was == now else keys
