"""What stands above a row of a table and says how to read it: the column heads and the scale."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from tool.sources.sec.plain_text import CELL_BREAK

_FIGURE = re.compile(r"[-+$€£(\s]*(\d[\d,]*\.?\d*|\.\d+|[—–-])[\s)%]*(\^.*)?")  # noqa: RUF001
_YEAR = re.compile(r"(19|20)\d\d( ?(\^.*|\(\w\)))?")
_PERIOD = re.compile(r"\b((19|20)\d\d|FY ?\d\d|ended|ending|as of)\b", re.IGNORECASE)
_SCALE = re.compile(
    r"(?:\b(?:dollars|amounts|shares) |\$ ?)?\bin (?:thousands|millions|billions)\b[^()|:]{0,120}"
    r"|(?:(?<=\()|^)\$? ?(?:thousands|millions|billions)\b[^()|:]{0,120}",
    re.IGNORECASE,
)
# In characters. A longer line with no cells is prose, which ends a table.
_LONGEST_LABEL = 130
_CAPTION_LINES = 4


class TableHeads(NamedTuple):
    columns: tuple[str, ...] = ()
    # In the filing's words, such as "In millions, except per share data". Empty if the table states none.
    scale: str = ""
    # The nearest line above with no figures, such as "Inventories:", unless a total has closed it.
    group: str = ""


def is_row_of_figures(paragraph: str) -> bool:
    cells = paragraph.split(CELL_BREAK)[1:]
    return any(_FIGURE.fullmatch(cell) and not _YEAR.fullmatch(cell) for cell in cells)


def heads_of(paragraphs: Sequence[str], row: int) -> TableHeads:
    """Nothing is taken from beyond the table's caption, since the table before may have another scale."""
    columns: list[str] = []
    scale = group = ""
    captions, is_past_total = 0, False
    for at in range(row - 1, -1, -1):
        line = paragraphs[at]
        if is_row_of_figures(line):
            if columns or scale:
                break
            is_past_total |= line.lower().startswith("total")
            continue
        stated = _SCALE.search(line)
        is_prose = CELL_BREAK not in line and (len(line) > _LONGEST_LABEL or line.endswith("."))
        if stated and not scale and (not is_prose or line.endswith(":")):
            scale = stated[0].strip()
        if is_prose or captions == _CAPTION_LINES:
            break
        if _is_column_heads(line) and not captions:
            columns.insert(0, line)
        elif columns:
            captions += 1
        elif not (group or is_past_total):
            group = _SCALE.sub("", line.partition(CELL_BREAK)[0]).strip("() ")
    return TableHeads(tuple(columns), "" if _is_percentages(paragraphs, row) else scale, group)


def _is_percentages(paragraphs: Sequence[str], row: int) -> bool:
    """A run of percentages may have the sign on its first row only."""
    run = list(takewhile(is_row_of_figures, (paragraphs[at] for at in range(row, -1, -1))))
    return any(
        all("%" in cell for cell in line.split(CELL_BREAK)[1:] if re.search(r"\d", cell)) and "%" in line
        for line in run[:1] + run[-1:]
    )


def _is_column_heads(line: str) -> bool:
    if CELL_BREAK in line:
        return bool(_PERIOD.search(line)) or not _SCALE.search(line) or line.count(CELL_BREAK) > 1
    return bool(_PERIOD.search(line)) and len(line) < 60 and not line.endswith(":")
