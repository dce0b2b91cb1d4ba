"""What stands above a row of a table and says how to read it: the column heads and the scale."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from tool.sources.sec.plain_text import CELL_BREAK

_FIGURE = re.compile(r"[-+$€£(\s]*(\d[\d,]*\.?\d*|\.\d+|[—–-])[\s)%]*(\^.*)?")  # noqa: RUF001
_CURRENCY = re.compile("[$€£]")
_YEAR = re.compile(r"(19|20)\d\d( ?(\^.*|\(\w\)))?")
_PERIOD = re.compile(r"\b((19|20)\d\d|FY ?\d\d|ended|ending|as of)\b", re.IGNORECASE)
_SCALE_WORDS = re.compile(
    r"(?:\b(?:dollars|amounts|shares) |\$ ?)?\bin (?:thousands|millions|billions)\b[^()|:]{0,120}"
    r"|(?:(?<=\()|^)\$? ?(?:thousands|millions|billions)\b[^()|:]{0,120}",
    re.IGNORECASE,
)
SCALE = re.compile(
    r"(?:\bin |\()(thousand|million|billion)s\b|^(thousand|million|billion)s of", re.IGNORECASE
)
_ONLY_CAPTION = re.compile(r"\W*(?:dollars |amounts |unaudited\W+)?(?:in )?\w+(?:ion|and)s\b", re.IGNORECASE)
PER_SHARE = re.compile(r"\bper[ -](?:[\w-]+ ){0,3}?(?:share|unit|ads)\b|\beps\b", re.IGNORECASE)
COUNT = re.compile(
    r"\b(?:number of|employees|headcount|ratio|quantities|per)\b|^(?:days|stores)\b", re.IGNORECASE
)
# In characters. A longer line with no cells is prose, which ends a table.
_LONGEST_LABEL = 130
_LONGEST_HEADING = 100
_CAPTION_LINES = 4


class Caption(NamedTuple):
    # The words that give the table's scale. Empty if none do.
    text: str
    # The lines between them and the row, nearest first.
    between: list[str]


class TableHeads(NamedTuple):
    columns: tuple[str, ...] = ()
    # In the filing's words, such as "In millions, except per share data". Empty if the table states none.
    scale: str = ""
    # The nearest line above with no figures, such as "Inventories:", unless a total has closed it.
    group: str = ""


def is_row_of_figures(paragraph: str) -> bool:
    cells = paragraph.split(CELL_BREAK)[1:]
    return any(_FIGURE.fullmatch(cell) and not _YEAR.fullmatch(cell) for cell in cells)


def caption_of(paragraphs: Sequence[str], row: int) -> Caption:
    """One caption can serve several tables of money, but not a table of counts that follows them."""
    between: list[str] = []
    is_past_heads, is_money = False, bool(_CURRENCY.search(paragraphs[row]))
    for at in range(row - 1, -1, -1):
        line = paragraphs[at]
        cells = line.split(CELL_BREAK)
        if is_row_of_figures(line):
            if is_past_heads and not is_money:
                break
            is_money |= bool(_CURRENCY.search(line))
        elif any(map(SCALE.search, cells)):
            return Caption(_scale_of_every_column(cells), between)
        elif len(cells) > 1:
            is_past_heads |= bool(_PERIOD.search(cells[-1]))
        elif _ends_a_table(line):
            break
        between.append(line)
    return Caption("", between)


def _scale_of_every_column(cells: list[str]) -> str:
    """In the heading of one column, a scale is that column's alone."""
    scaled = [cell for cell in cells if SCALE.search(cell)]
    is_over_labels = scaled == cells[:1] and not COUNT.search(cells[0])
    if len(cells) == 1 or is_over_labels or _ONLY_CAPTION.match(scaled[0]):
        return re.split(r"(?<=[a-z])\. ", scaled[0])[-1]
    return ""


def _ends_a_table(line: str) -> bool:
    if line.endswith(":") and PER_SHARE.search(line):
        return False
    # The foot of a page, such as "Acme Inc.", can stand in the middle of a table.
    is_sentence = line.endswith(".") and line.count(" ") > 3
    return len(line) > _LONGEST_HEADING or is_sentence or bool(re.search(r"(?i)follow|\btable", line))


def heads_of(paragraphs: Sequence[str], row: int) -> TableHeads:
    columns: list[str] = []
    group = ""
    captions, is_past_total, is_past_scale = 0, False, False
    for at in range(row - 1, -1, -1):
        line = paragraphs[at]
        if is_row_of_figures(line):
            if columns or is_past_scale:
                break
            is_past_total |= line.lower().startswith("total")
            continue
        is_past_scale |= bool(_SCALE_WORDS.search(line))
        is_prose = CELL_BREAK not in line and (len(line) > _LONGEST_LABEL or line.endswith("."))
        if is_prose or captions == _CAPTION_LINES:
            break
        if _is_column_heads(line) and not captions:
            columns.insert(0, line)
        elif columns:
            captions += 1
        elif not (group or is_past_total):
            group = re.sub(r"\s*\(\s*\)", "", _SCALE_WORDS.sub("", line.partition(CELL_BREAK)[0])).strip()
    stated = _SCALE_WORDS.search(caption_of(paragraphs, row).text)
    scale = stated[0].strip() if stated and not _is_percentages(paragraphs, row) else ""
    return TableHeads(tuple(columns), scale, group)


def _is_percentages(paragraphs: Sequence[str], row: int) -> bool:
    """A run of percentages may have the sign on its first row only."""
    run = list(takewhile(is_row_of_figures, (paragraphs[at] for at in range(row, -1, -1))))
    return any(
        all("%" in cell for cell in line.split(CELL_BREAK)[1:] if re.search(r"\d", cell)) and "%" in line
        for line in run[:1] + run[-1:]
    )


def _is_column_heads(line: str) -> bool:
    if CELL_BREAK in line:
        return bool(_PERIOD.search(line)) or not _SCALE_WORDS.search(line) or line.count(CELL_BREAK) > 1
    return bool(_PERIOD.search(line)) and len(line) < 60 and not line.endswith(":")
