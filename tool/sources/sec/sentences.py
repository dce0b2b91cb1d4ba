"""Where the sentences of a filing's prose begin and end."""

import re
from bisect import bisect_right
from typing import NamedTuple

from tool.sources.sec.plain_text import CELL_BREAK
from tool.sources.sec.sections import Section, wrapped

_END = re.compile(r"""[.?!]['”’)]* (?=['“‘(]?[A-Z•●])""")  # noqa: RUF001
_ABBREVIATION = re.compile(r"\b([A-Z]|Inc|Corp|Co|Ltd|Nos?|Mrs?|Ms|Dr|St|Jr|vs?|e\.g|i\.e|Item \d+[A-C]?)$")
_BULLET = re.compile(r"[•●▪◦·■–-]|\(?\w{1,3}\) ")  # noqa: RUF001
_LONGEST_HEADING = 200


class Sentence(NamedTuple):
    # Where it starts, as `filing read` counts lines.
    line: int
    text: str
    # It is a paragraph of its own, as the title of a risk factor is.
    stands_alone: bool = False


def sentence_spans(paragraph: str) -> list[tuple[int, int]]:
    spans, start = [], 0
    for end in _END.finditer(paragraph):
        if not _ABBREVIATION.search(paragraph, max(end.start() - 8, 0), end.start()):
            spans.append((start, end.end() - 1))
            start = end.end()
    return [*spans, (start, len(paragraph))]


def sentences_of(section: Section) -> list[Sentence]:
    """One that the end of a page or of a line has cut in two is joined again."""
    found: list[Sentence] = []
    line, previous = 1, ""
    for paragraph in section.paragraphs:
        spans, starts = sentence_spans(paragraph), line_starts(paragraph)
        for start, end in spans:
            text = paragraph[start:end]
            if not start and _goes_on(previous, paragraph):
                found[-1] = found[-1]._replace(text=f"{found[-1].text} {text}")
            else:
                found.append(Sentence(line + bisect_right(starts, start) - 1, text, len(spans) == 1))
        line, previous = line + len(starts), paragraph
    return found


def line_starts(paragraph: str) -> list[int]:
    """The offset of each line that `filing read` makes of it."""
    starts, end = [], 0
    for line in wrapped(paragraph):
        starts.append(paragraph.index(line, end))
        end = starts[-1] + len(line)
    return starts


def _goes_on(previous: str, paragraph: str) -> bool:
    if not previous or CELL_BREAK in previous + paragraph or _BULLET.match(paragraph):
        return False
    if paragraph[0].islower():
        return not previous.endswith((":", ";", "; and", "; or"))
    is_open = previous[-1].isalnum() or previous[-1] == ","
    return is_open and len(previous) > _LONGEST_HEADING and not _BULLET.match(previous)
