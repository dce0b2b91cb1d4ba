"""`validate --fix`: repairs that cannot change a meaning. Every other byte of a file stays."""

from collections.abc import Callable
from itertools import groupby
from pathlib import Path

from tool.book.faults import Fault
from tool.book.files import split_mark
from tool.book.reader import Book
from tool.book.writes import changing, exclusive_if_in_git
from tool.lint.validate import check

# A repair can let a file be read, and so uncover another.
_PASSES = 5


def repair(root: Path, is_wanted: Callable[[str], bool]) -> int:
    """Returns how many repairs were made."""
    count = 0
    with exclusive_if_in_git(root):
        for _ in range(_PASSES):
            book = Book(root)
            faults = [fault for fault in check(book).repairable if is_wanted(fault.path)]
            before = count
            with changing(book.files) as change:
                for path, in_file in groupby(faults, lambda fault: fault.path):
                    content, made = _repaired(book.files.read(path) or b"", list(in_file))
                    if made:
                        change.write(path, content)
                    count += made
            if count == before:
                break
    return count


def replaced_span(fault: Fault, line: str) -> tuple[int, int] | None:
    """What its fix takes the place of, in the fault's line. Those words lie across its column."""
    column, old = (fault.position or (1, 1))[1], fault.words[0] if fault.words else ""
    start = line.find(old, max(0, column - len(old)), column - 1 + len(old)) if old else -1
    return (start, start + len(old)) if start >= 0 else None


def _repaired(content: bytes, faults: list[Fault]) -> tuple[bytes, int]:
    mark, encoding, text = split_mark(content)
    lines, made = text.split("\n"), 0
    for fault in reversed(faults):
        index = (fault.position or (1, 1))[0] - 1
        if span := replaced_span(fault, lines[index]):
            lines[index] = lines[index][: span[0]] + (fault.fix or "") + lines[index][span[1] :]
            made += 1
    return mark + "\n".join(lines).encode(encoding), made
