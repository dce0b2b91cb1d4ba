"""What the figures in a table's row stand for.

Under "(In millions, except per share data)", the row `Data Center | $41,096` means $41,096 million, and the row
`Diluted | $1.08` means $1.08. Where the scale is not plain, a figure is left as it is printed.
"""

import re
from collections.abc import Sequence

from tool.sources.sec.plain_text import CELL_BREAK

_SCALE = re.compile(
    r"(?:\bin |\()(thousand|million|billion)s\b|^(thousand|million|billion)s of", re.IGNORECASE
)
_SHARES_SCALE = re.compile(r"\bshares?\b[^()]*?\bin (thousand|million|billion)s", re.IGNORECASE)
_ONLY_CAPTION = re.compile(r"\W*(?:dollars |amounts |unaudited\W+)?(?:in )?\w+(?:ion|and)s\b", re.IGNORECASE)
_PER_SHARE = re.compile(r"\bper[ -](?:[\w-]+ ){0,3}?(?:share|unit|ads)\b|\beps\b", re.IGNORECASE)
_SHARES = re.compile(r"\b(?:shares|rsus|share count|dilutive)\b", re.IGNORECASE)
_MONEY_ABOUT_SHARES = re.compile(
    r"\$ ?\d|at cost|paid-in|^proceeds|^(?:re)?purchases? of|^issuance of|^net \w+ (?:for|used)",
    re.IGNORECASE,
)
_COUNT = re.compile(
    r"\b(?:number of|employees|headcount|ratio|quantities|per)\b|^(?:days|stores)\b", re.IGNORECASE
)
_CELL = re.compile(r"(?P<before>[-$€£( ]*)(?P<digits>\d[\d,]*(?:\.\d+)?)[)% ]*(?:\^.*)?")
_POINTS = ("pts", "bps", "bp", "pp", "x")
# In characters. A longer line among a table's rows is prose, and no heading.
_LONGEST_HEADING = 100


def cells_in_full(paragraphs: Sequence[str], index: int) -> list[str]:
    """The cells of that row, each figure with its sign, its currency and its scale."""
    cells = paragraphs[index].split(CELL_BREAK)
    caption, above = _table_above(paragraphs, index)
    label = cells[0]
    if _SCALE.search(label):
        caption = label
    heading = next((each for each in above if not _has_figures(each)), "")
    subject = (
        f"{heading} {label}" if re.match(r"(?i)basic|diluted|assuming|class |(dis)?continu", label) else label
    )
    marks = re.findall("[$€£]", " ".join([*cells[1:], *above, caption]))
    currency = marks[0] if marks else "$" if "dollars" in caption.lower() else ""
    money_scale, shares_scale = _scales(caption)
    has_currency = any(mark in cell for cell in cells[1:] for mark in "$€£")
    if _MONEY_ABOUT_SHARES.search(label):
        scale = money_scale
    elif _SHARES.search(subject) and not has_currency:
        currency, scale = "", shares_scale
    elif _PER_SHARE.search(subject):
        scale = ""
    elif _COUNT.search(label) and not _SCALE.search(label):
        currency, scale = "", ""
    else:
        scale = money_scale
    return [label, *(_in_full(cells, column, above, currency, scale) for column in range(1, len(cells)))]


def _in_full(cells: list[str], column: int, above: list[str], currency: str, scale: str) -> str:
    cell = _CELL.fullmatch(cells[column])
    if (
        not cell
        or re.fullmatch(r"(19|20)\d\d", cell[0])
        or "".join(cells[column + 1 : column + 2]) in _POINTS
    ):
        return cells[column]
    sign, digits = "-" if re.search("[-(]", cell["before"]) else "", cell["digits"]
    if _is_percentage(cells, column, above):
        return f"{sign}{digits}%"
    own = cell["before"].strip("-( ")
    # Beside a price, a bare number counts shares or years.
    if not own and scale != "billion" and any(re.fullmatch(r"\$?[\d,]+\.\d\d", each) for each in cells):
        return cells[column]
    # Cents are a price or an amount per share, whatever the row is called.
    if not scale or (re.search(r"\.\d\d", digits) and scale != "billion"):
        return f"{sign}{own}{digits}"
    return f"{sign}{own or currency}{digits} {scale}"


def _is_percentage(cells: list[str], column: int, above: list[str]) -> bool:
    """Often only a column's first row bears the sign. A row of nothing but percentages says nothing of the next."""
    for row in (cells, *(each.split(CELL_BREAK) for each in above)):
        if len(row) == len(cells) and re.search("[$€£%]", row[column]):
            is_ratio_row = row is not cells and all("%" in each for each in row[1:])
            if not is_ratio_row or "100" in row[column]:
                return "%" in row[column] and (row is cells or "," not in cells[column])
    return False


def _table_above(paragraphs: Sequence[str], index: int) -> tuple[str, list[str]]:
    """The words that give the table's scale, if any do, and the lines between them and the row, nearest first."""
    above: list[str] = []
    for line in reversed(paragraphs[:index]):
        cells = line.split(CELL_BREAK)
        scaled = [cell for cell in cells if _SCALE.search(cell)]
        if scaled and not _has_figures(line):
            # In the heading of one column, a scale is that column's alone.
            is_over_labels = scaled == cells[:1] and not _COUNT.search(cells[0])
            is_general = len(cells) == 1 or is_over_labels or _ONLY_CAPTION.match(scaled[0])
            return (re.split(r"(?<=[a-z])\. ", scaled[0])[-1] if is_general else ""), above
        # The foot of a page, such as "Acme Inc.", can stand in the middle of a table.
        is_sentence = line.endswith(".") and line.count(" ") > 3
        is_prose = len(line) > _LONGEST_HEADING or is_sentence or re.search(r"(?i)follow|\btable", line)
        is_group = line.endswith(":") and _PER_SHARE.search(line)
        if len(cells) == 1 and is_prose and not is_group:
            break
        above.append(line)
    return "", above


def _has_figures(line: str) -> bool:
    cells = line.split(CELL_BREAK)[1:]
    return any(_CELL.fullmatch(cell) and not re.fullmatch(r"(19|20)\d\d(\^.*)?", cell) for cell in cells)


def _scales(caption: str) -> tuple[str, str]:
    """Of money, and of numbers of shares."""
    if caption.count("(") == 1 and _SCALE.search(bracketed := caption[caption.index("(") :]):
        caption = bracketed
    caption = _PER_SHARE.sub("", caption.lower())
    shares = _SHARES_SCALE.search(caption)
    money = _SCALE.search(caption.replace(shares[0], "") if shares else caption) or _SCALE.search(caption)
    scale = (money[1] or money[2]) if money else ""
    if shares:
        return "" if re.fullmatch(r"\W*shares in \w+\W*", caption) else scale, shares[1]
    return scale, "" if re.search(r"except.*\bshares?\b|\$|dollars", caption) else scale
