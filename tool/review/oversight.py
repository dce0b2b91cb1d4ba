"""What the investor must be shown whatever the scorer wrote: changes to their standing rules, and waivers.

This is a guard rail, not a lock. Whoever can write to the book can also run `tool approve`.
"""

import difflib
from contextlib import suppress
from pathlib import Path

from tool.book import layout, yaml_reader
from tool.book.faults import Unreadable
from tool.book.files import decode_lines
from tool.book.git_questions import blobs
from tool.book.history import History
from tool.book.models.run import Oversight, Waived
from tool.book.reader import Book
from tool.core import clock
from tool.core.names import some_of
from tool.lint.validate import Checked, refuse_on, validate

_POLICY_FILES = (layout.SOUL, layout.POLICY, layout.RUBRIC)


def oversight(book: Book, checked: Checked | None = None) -> Oversight:
    waived = checked.waived if checked else []
    return Oversight(
        unapproved=unapproved_changes(book),
        waivers=[
            Waived(path=each.path, line=each.line, rule=each.rule, message=each.message, reason=waiver.reason)
            for each, waiver in waived
        ],
    )


def unapproved_changes(book: Book) -> dict[str, str]:
    """By path, a diff from the last approval, or until there is one, from the first gather."""
    history = History(book.root)
    commits = history.every
    base = next((each for each in commits if each.step == "approve"), None) or next(
        (each for each in reversed(commits) if each.step == "gather"), None
    )
    if base is None:
        return {}
    changed = history.changed_since(base.commit, staged=False)
    paths = sorted(
        path
        for path in changed
        if path in _POLICY_FILES or (layout.within(path, layout.PROFILES) and path.endswith(".yaml"))
    )
    diffs = {}
    for path, old in blobs(book.root, base.commit, paths).items():
        before, after = (_guarded(path, content) for content in (old, book.files.read(path)))
        if lines := list(difflib.unified_diff(before, after, n=1, lineterm=""))[2:]:
            diffs[path] = "\n".join(line.rstrip() for line in lines) + "\n"
    return diffs


def _guarded(path: str, content: bytes | None) -> list[str]:
    """The whole of a policy file, and of a profile its core thesis."""
    with suppress(Unreadable):
        text = decode_lines(content or b"")
        if path in _POLICY_FILES:
            return text.splitlines()
        raw = yaml_reader.parse(path, text)[0]
        return str(raw.get("core_thesis", "")).splitlines() if isinstance(raw, dict) else []
    return ["(the file cannot be read)"]


def approve(root: Path) -> dict[str, str]:
    """Commit the changes with a line in the record of approvals. Returns them."""
    from tool.book.writes import changing, exclusive

    with exclusive(root) as repository:
        book = Book(root)
        changes = unapproved_changes(book)
        refuse_on(
            [each for each in validate(book, errors_only=True) if each.path in changes],
            "its changes are approved",
        )
        if changes:
            record = book.text(layout.APPROVALS).rstrip("\n") or "# Written by `tool approve`."
            line = f"- {{approved: '{clock.now().isoformat()}', files: [{', '.join(changes)}]}}"
            with changing(root) as change:
                change.write(layout.APPROVALS, f"{record}\n{line}\n")
                message = (
                    f"Approve changes to {some_of(map(layout.stem, changes), 3)}\n\nThesisbook-Step: approve"
                )
                repository.commit(repository.uncommitted(layout.APPROVALS, *changes), message)
    return changes
