"""Waiving a finding where it stands: `# waive uncited-figure: the reason`, or the same in an HTML comment."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tool.book.faults import Fault, Unreadable
from tool.book.reader import Book

_WAIVER = r"(?:(?<!\S)#|<!--) *waive:? +([\w-]+)[ :]*(.*?) *(?:-->.*)?$"
_COMMENT_ONLY = re.compile(r"\s*(#|<!--)")


class Waiver(NamedTuple):
    path: str
    line: int
    column: int
    rule: str
    reason: str
    # Its own line, or for a comment alone on its line, the next line that is not one.
    covers: int


def waivers_in(book: Book, path: str) -> Iterator[Waiver]:
    try:
        text = book.text(path) if path.endswith((".yaml", ".md")) else ""
    except Unreadable:
        return
    lines = text.split("\n") if "waive" in text else []
    for index, line in enumerate(lines):
        found = re.search(_WAIVER, line) if "waive" in line else None
        # In Markdown a # starts a heading.
        if found and (found[0][0] == "#") == path.endswith(".yaml"):
            later = (number for number in range(index, len(lines)) if not _COMMENT_ONLY.match(lines[number]))
            covers = (
                index
                if line[: found.start()].strip() or line.partition("-->")[2].strip()
                else next(later, index)
            )
            yield Waiver(path, index + 1, found.start() + 1, found[1], found[2], covers + 1)


def waiver_for(fault: Fault, waivers: list[Waiver]) -> Waiver | None:
    """It covers a line, the value or paragraph that starts there, and at the top of a file, the file as a whole."""
    line = (fault.position or (1, 1))[0]
    for waiver in waivers:
        is_for_file = line == 1 and waiver.line <= 3 and waiver.column == 1
        if (
            waiver.rule == fault.rule
            and waiver.reason
            and (waiver.covers in (line, fault.anchor) or is_for_file)
        ):
            return waiver
    return None
