"""The printed pages of a filing: their numbers, and the text without their footers and running heads."""

import re
from collections import Counter
from itertools import groupby
from operator import attrgetter

from tool.sources.sec.plain_text import CELL_BREAK, Paragraph

PAGE = r"(?:[A-Z]{1,2}-)?\d{1,3}"
_PAGE_RANGE = re.compile(rf"(?<![\w-])({PAGE})(?:(?: ?[-\u2013—] ?| through | to )({PAGE}))?(?!\w)")
_FOOTER = re.compile(rf"(?:^|.*[ |])-?({PAGE})[ .-]*|({PAGE})[ |].*")
_PERIOD = re.compile(r"\b(ended|as of)\b", re.IGNORECASE)
_CONTINUED = re.compile(r"\W(continued|cont.d)\W*$", re.IGNORECASE)
_LONGEST_HEAD = 150
_HEAD_LINES = 6


def page_ranges(text: str) -> list[tuple[str, str]]:
    """The first and last page of each, as in "4-6, 16". The last is empty for a lone page."""
    return _PAGE_RANGE.findall(text)


def without_furniture(paragraphs: list[Paragraph]) -> tuple[list[Paragraph], dict[str, range]]:
    """The text that runs on from page to page, and the part of it that is on each numbered page."""
    sheets = [list(sheet) for _, sheet in groupby(paragraphs, attrgetter("sheet"))]
    numbers = _take_numbers(sheets)
    tops = [[each.text for each in sheet[:_HEAD_LINES]] for sheet in sheets]
    repeats = Counter(text for top in tops for text in set(top))
    kept: list[Paragraph] = []
    pages: dict[str, range] = {}
    for at, sheet in enumerate(sheets):
        start, skipped = len(kept), 0
        for text in tops[at]:
            is_repeated = at > 0 and repeats[text] > 2 and text in tops[at - 1]
            if not (_could_be_head(text) and (is_repeated or _CONTINUED.search(text))):
                break
            skipped += 1
        kept += sheet[skipped:]
        if at in numbers:
            pages.setdefault(numbers[at], range(start, len(kept)))
    return kept, pages


def _could_be_head(text: str) -> bool:
    """A table at the top of a page keeps the headings of its columns."""
    return len(text) < _LONGEST_HEAD and CELL_BREAK not in text and not _PERIOD.search(text)


def _take_numbers(sheets: list[list[Paragraph]]) -> dict[int, str]:
    """Remove and return each sheet's page number: one at its edge that a neighbouring sheet counts on from."""
    numbers: dict[int, str] = {}
    for edge in (-1, -2, 0):
        found = {
            at: number
            for at, sheet in enumerate(sheets)
            if at not in numbers and len(sheet) >= max(1, -edge) and (number := _number(sheet[edge].text))
        }
        offsets = {at: int(number.rpartition("-")[2]) - at for at, number in found.items()}
        # Numbered headings, as of notes, can open two pages in a row, but not many.
        in_step = Counter(offsets.values())
        for at, offset in offsets.items():
            is_bare = sheets[at][edge].text.strip(" .-") == found[at]
            has_neighbour = offset in (offsets.get(at - 1), offsets.get(at + 1))
            if (is_bare and edge == -1) or (has_neighbour and in_step[offset] > (1 if is_bare else 5)):
                numbers[at] = found[at]
                del sheets[at][edge]
    return numbers


def _number(text: str) -> str:
    footer = _FOOTER.fullmatch(text) if len(text) < _LONGEST_HEAD else None
    return footer[1] or footer[2] if footer else ""
