"""What the investor must be shown whatever the scorer wrote: changes to their standing rules, and waivers.

This is a guard rail, not a lock. Whoever can write to the book can also run `tool approve`.
"""

from pathlib import Path

from tool.book import layout
from tool.book.git.query import blobs
from tool.book.models.run import Oversight, Waived
from tool.book.reader import Book
from tool.core import clock
from tool.core.names import some_of
from tool.lint.approvals import unapproved_changes
from tool.lint.validate import Checked, refuse_on, validate


def oversight(book: Book, checked: Checked | None = None) -> Oversight:
    waived = checked.waived if checked else []
    return Oversight(
        unapproved=unapproved_changes(book),
        waivers=[
            Waived(path=each.path, line=each.line, rule=each.rule, message=each.message, reason=waiver.reason)
            for each, waiver in waived
        ],
    )


def approve(root: Path) -> dict[str, str]:
    """Commit the changes with a line in the record of approvals. Returns them."""
    from tool.book.writes import changing, exclusive

    with exclusive(root) as repository:
        book = Book(root)
        book.refuse_copies()
        changes = unapproved_changes(book)
        refuse_on(
            [each for each in validate(book, errors_only=True) if each.path in changes],
            "its changes are approved",
        )
        if changes:
            line = f"- {{approved: '{clock.now().isoformat()}', files: [{', '.join(changes)}]}}"
            with changing(book.files) as change:
                change.write(layout.APPROVALS, f"{_record(book)}\n{line}\n")
                message = (
                    f"Approve changes to {some_of(map(layout.stem, changes), 3)}\n\nThesisbook-Step: approve"
                )
                repository.commit(repository.uncommitted(layout.APPROVALS, *changes), message)
    return changes


def _record(book: Book) -> str:
    """Without the line of an approval that was killed before its commit, and so never took effect."""
    committed = blobs(book.root, "HEAD", [layout.APPROVALS])[layout.APPROVALS] or b""
    lines = book.text(layout.APPROVALS).rstrip("\n").splitlines()
    if lines and lines[-1].startswith("- {approved:") and lines[-1].encode() not in committed:
        lines.pop()
    return "\n".join(lines) or "# Written by `tool approve`."
