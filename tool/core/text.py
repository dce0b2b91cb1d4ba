"""Making text that came from outside safe to show."""

import re

# Control characters could drive a terminal, and the direction marks could reorder what is read.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def outside_text(text: str, most: int) -> str:
    """A service's words, fit to quote: one short line, with nothing that a model would read and a person not see."""
    line = " ".join("".join(each for each in one_line(text) if each.isprintable()).replace('"', "'").split())
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def spreadsheet_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts with one of these as a formula."""
    return f"'{cell}" if cell.lstrip()[:1] in ("=", "+", "-", "@") else cell
