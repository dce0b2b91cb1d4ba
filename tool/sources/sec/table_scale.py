"""What the figures in a table's row stand for.

Under "(In millions, except per share data)", the row `Data Center | $41,096` means $41,096 million, and the row
`Diluted | $1.08` means $1.08. An amount whose scale is not found loses its currency, so that it proves no sum of money.
"""

import re
from collections.abc import Sequence

from tool.sources.sec.plain_text import CELL_BREAK
from tool.sources.sec.table_heads import COUNT, PER_SHARE, SCALE, caption_of, is_row_of_figures

_SHARES_SCALE = re.compile(r"\bshares?\b[^()]*?\bin (thousand|million|billion)s", re.IGNORECASE)
_SHARES = re.compile(r"\b(?:shares|rsus|share count|dilutive)\b", re.IGNORECASE)
_MONEY_ABOUT_SHARES = re.compile(
    r"\$ ?\d|at cost|paid-in|^proceeds|^(?:re)?purchases? of|^issuance of|^net \w+ (?:for|used)",
    re.IGNORECASE,
)
_CELL = re.compile(r"(?P<before>[-$€£( ]*)(?P<digits>\d[\d,]*(?:\.\d+)?)[)% ]*(?:\^.*|\*+|\(\w\))?")
_POINTS = ("pts", "bps", "bp", "pp", "x")
_NO_SCALE = "(scale not found)"


def cells_in_full(paragraphs: Sequence[str], index: int) -> list[str]:
    """The cells of that row, each figure with its sign, its currency and its scale."""
    cells = paragraphs[index].split(CELL_BREAK)
    caption, above = caption_of(paragraphs, index)
    label = cells[0]
    if SCALE.search(label):
        caption = label
    heading = next((each for each in above if not is_row_of_figures(each)), "")
    subject = (
        f"{heading} {label}" if re.match(r"(?i)basic|diluted|assuming|class |(dis)?continu", label) else label
    )
    marks = re.findall("[$€£]", " ".join([*cells[1:], *above, caption]))
    currency = marks[0] if marks else "$" if "dollars" in caption.lower() else ""
    money_scale, shares_scale = _scales(caption)
    has_currency = any(mark in cell for cell in cells[1:] for mark in "$€£")
    scale: str | None
    if _MONEY_ABOUT_SHARES.search(label):
        scale = money_scale or None
    elif _SHARES.search(subject) and not has_currency:
        currency, scale = "", shares_scale
    elif PER_SHARE.search(subject):
        scale = ""
    elif COUNT.search(label) and not SCALE.search(label):
        currency, scale = "", ""
    else:
        scale = money_scale or None
    # An amount in place of a label may be a total, or the name of a band.
    first = _in_full(cells, 0, [], "", None) if label.startswith(("$", "€", "£")) else label
    return [first, *(_in_full(cells, column, above, currency, scale) for column in range(1, len(cells)))]


def _in_full(cells: list[str], column: int, above: list[str], currency: str, scale: str | None) -> str:
    """`scale` is empty for a figure that takes none, and None for an amount whose scale is not known."""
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
    if scale == "" or (re.search(r"\.\d\d", digits) and scale != "billion"):
        return f"{sign}{own}{digits}"
    if scale is None:
        return f"{sign}{digits} {_NO_SCALE}" if own else f"{sign}{digits}"
    return f"{sign}{own or currency}{digits} {scale}"


def _is_percentage(cells: list[str], column: int, above: list[str]) -> bool:
    """Often only a column's first row bears the sign. A row of nothing but percentages says nothing of the next."""
    for row in (cells, *(each.split(CELL_BREAK) for each in above)):
        if len(row) == len(cells) and re.search("[$€£%]", row[column]):
            is_ratio_row = row is not cells and all("%" in each for each in row[1:])
            if not is_ratio_row or "100" in row[column]:
                return "%" in row[column] and (row is cells or "," not in cells[column])
    return False


def _scales(caption: str) -> tuple[str, str]:
    """Of money, and of numbers of shares."""
    if caption.count("(") == 1 and SCALE.search(bracketed := caption[caption.index("(") :]):
        caption = bracketed
    caption = PER_SHARE.sub("", caption.lower())
    shares = _SHARES_SCALE.search(caption)
    money = SCALE.search(caption.replace(shares[0], "") if shares else caption) or SCALE.search(caption)
    scale = (money[1] or money[2]) if money else ""
    if shares:
        return "" if re.fullmatch(r"\W*shares in \w+\W*", caption) else scale, shares[1]
    return scale, "" if re.search(r"except.*\bshares?\b|\$|dollars", caption) else scale
