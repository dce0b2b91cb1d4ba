"""Changes to the investor's standing rules that they have not approved."""

import difflib
from contextlib import suppress

from tool.book import layout
from tool.book.faults import Unreadable
from tool.book.files import decode_lines
from tool.book.git.query import blobs
from tool.book.reader import Book
from tool.book.yaml import reader as yaml_reader

_POLICY_FILES = (layout.SOUL, layout.POLICY, layout.RUBRIC)


def unapproved_changes(book: Book) -> dict[str, str]:
    """By path, a diff from the last approval, or until there is one, from the first gather."""
    history = book.history
    commits = history.every
    base = next((each for each in commits if each.step == "approve"), None) or next(
        (each for each in reversed(commits) if each.step == "gather"), None
    )
    if base is None:
        return {}
    changed = history.changed_since(base.commit, staged=False, within=(*_POLICY_FILES, layout.PROFILES))
    paths = sorted(path for path in changed if path in _POLICY_FILES or layout.is_profile(path))
    diffs = {}
    for path, old in blobs(book.root, base.commit, paths).items():
        before, after = (_guarded(path, content) for content in (old, book.files.read(path)))
        if lines := list(difflib.unified_diff(before, after, n=1, lineterm=""))[2:]:
            diffs[path] = "\n".join(line.rstrip() for line in lines) + "\n"
    return diffs


def _guarded(path: str, content: bytes | None) -> list[str]:
    """The whole of a policy file, and of a profile its core thesis and its gates, in any order."""
    with suppress(Unreadable):
        text = decode_lines(content or b"")
        if path in _POLICY_FILES:
            return text.splitlines()
        raw = yaml_reader.parse(path, text)[0]
        if not isinstance(raw, dict):
            return []
        gates = raw.get("gates") or []
        tests = {" ".join(str(each).split()) for each in (gates if isinstance(gates, list) else [gates])}
        return [*str(raw.get("core_thesis", "")).splitlines(), *(f"gate: {each}" for each in sorted(tests))]
    return ["(the file cannot be read)"]
