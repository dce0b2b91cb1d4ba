"""Text that must not reach a commit."""

import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from tool.book import layout
from tool.book.faults import Fault, Unreadable, position_at
from tool.book.files import decode
from tool.book.git.query import repository_top
from tool.book.yaml import reader as yaml_reader
from tool.lint.rule import rule
from tool.lint.scope import Scope

# Weak, since a scope holds the book's prices.
_PATHS: WeakKeyDictionary[Scope, list[str]] = WeakKeyDictionary()


def _paths(scope: Scope) -> list[str]:
    if scope not in _PATHS:
        _PATHS[scope] = _find_paths(scope)
    return _PATHS[scope]


def _find_paths(scope: Scope) -> list[str]:
    """Files that are about to be committed, or that were since the book was last known to be valid."""
    book = scope.book
    in_git = repository_top(book.root) is not None
    states = book.history.states if in_git else {}
    open_runs = {run.name for run in scope.open_runs}
    changed = scope.changed
    if changed is None:
        folders = [
            *(each for each in layout.FOLDERS if each != layout.REVIEWS),
            *map(layout.run_folder, open_runs),
        ]
        changed = {path for folder in folders for path in book.files.walk(folder)}
    # A closed run cannot be mended, so of its files only a change that is not yet committed counts.
    paths = {path for path in changed if layout.run_of(path) in (None, *open_runs)}
    paths.update(path for path, state in states.items() if not book.staged or state[0] not in ".?!")
    ignored_folders = tuple(path for path in states if path.endswith("/"))

    def is_bound_for_git(path: str) -> bool:
        state = states.get(path, "" if in_git else "??")
        if state == "??":
            is_wanted = layout.run_of(path) in open_runs or layout.is_gathered(path)
            return bool(is_wanted) and not layout.passes_through_litter(path)
        return state != "!!" and not path.startswith(ignored_folders)

    return sorted(
        path for path in paths if (scope.only is None or path in scope.only) and is_bound_for_git(path)
    )


def _texts(scope: Scope) -> Iterator[tuple[str, str]]:
    for path in _paths(scope):
        content = b""
        try:
            content = scope.book.files.read(path) or b""
            text = decode(content)
        except Unreadable:
            # Brokers export in Windows encodings.
            text = content.decode("latin-1")
        yield path, text


@rule("error")
def leaked_secret(scope: Scope) -> Iterator[Fault]:
    """An API key, a token, a private key or an account number is about to be committed.

    Git keeps it for good, in every copy. Keys belong in the environment, and a broker's export outside the book.
    If a key was already committed, replace it with a new one. The last four digits of an account are fine.

        notes: Schwab account 1234-5678             # before
        notes: Schwab account ending 5678           # after
    """
    if not _paths(scope):
        return
    from tool.lint.secrets import find_secrets

    for path, text in _texts(scope):
        is_ours = path.endswith((".yaml", ".md")) or layout.run_of(path)
        remedy = "take it out" if is_ours else "keep this file out of git"
        for index, kind in find_secrets(text):
            message = f"this looks like {kind}, which git would keep for good; {remedy}"
            yield Fault(path, message, position=position_at(text, index))


@rule("error")
def conflict_marker(scope: Scope) -> Iterator[Fault]:
    """A merge conflict was left in Markdown, in CSV, or inside YAML text.

    Keep one side, and delete the lines of `<`, `=` and `>`. Where they break a YAML file, `yaml-syntax` says so.

        <<<<<<< HEAD Margins held. ======= Margins fell. >>>>>>> laptop     # before, on five lines
        Margins fell.                                                       # after
    """
    for path, text in _texts(scope):
        if not path.endswith((".md", ".csv", ".yaml")) or not ("<" * 7 in text or ">" * 7 in text):
            continue
        if path.endswith(".yaml") and not _is_yaml(path, text):
            continue
        previous = ""
        # A line of `=` alone is how Markdown underlines a heading.
        for marker in re.finditer(r"(?m)^[ \t]*(<{7}|>{7})(?= |\r?$)", text):
            if marker[1][0] == "<" or previous != "<":
                message = "this is a merge-conflict marker; keep one side and delete the markers"
                yield Fault(path, message, position=position_at(text, marker.start(1)))
            previous = marker[1][0]


def _is_yaml(path: str, text: str) -> bool:
    try:
        yaml_reader.parse(path, text)
    except Unreadable:
        return False
    return True
