"""Dates and numbers as spreadsheets spell them. A spelling is decided for a whole file, never cell by cell."""

import re
from collections.abc import Iterable
from datetime import date, datetime

from tool.book.models.fields import parse_date

_MONTH_FIRST = ("%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y", "%m-%d-%y")
_DAY_FIRST = ("%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y", "%d-%m-%y")
_PLAIN = (
    *("%d.%m.%Y", "%d.%m.%y", "%Y%m%d", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%b-%d-%Y"),
    *("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y"),
)
_TIME_OF_DAY = re.compile(r"[T ]\d\d?:\d\d.*")
_ONLY_A_DECIMAL_COMMA = re.compile(r"\d,(\d\d?|\d{4,})\)?$|(?<![\d,.])0,\d|\.\d{3},\d")
_WITH_A_POINT = re.compile(r"[-+($]*[\d,]*\.\d+\)?")
_MAY_BE_GROUPED = re.compile(r"[-+($]*[1-9]\d{0,2}\.\d{3}\)?")
_GROUPED_BY_POINTS = re.compile("(?<![\\d.,])[1-9]\\d{0,2}([. \xa0\u202f]\\d{3})+(?![\\d.])")


class DateReader:
    """Reads the dates of one file. 03/04/2026 is refused unless another of them shows which part is the month."""

    def __init__(self, texts: Iterable[str], *, month_first: bool = False) -> None:
        days = {_TIME_OF_DAY.sub("", text) for text in texts}
        numeric = [text for text in days if re.fullmatch(r"\d\d?([/-])\d\d?\1\d{2,4}", text)]
        readings = [
            {text: _first_fit(text, forms) for text in numeric} for forms in (_MONTH_FIRST, _DAY_FIRST)
        ]
        fits = [sum(day is not None for day in reading.values()) for reading in readings]
        self._readings = [
            reading for reading, count in zip(readings, fits, strict=True) if count == max(fits)
        ]
        self._readings = self._readings[:1] if month_first else self._readings

    def __call__(self, text: str) -> date:
        text = _TIME_OF_DAY.sub("", text)
        days = sorted({day for reading in self._readings if (day := reading.get(text))})
        if len(days) > 1:
            raise ValueError(f"{text} could be {days[0]} or {days[1]}; write dates as YYYY-MM-DD")
        if days:
            return days[0]
        is_iso = text[4:5] == "-" and text[:4].isdigit()
        return (None if is_iso else _first_fit(text, _PLAIN)) or parse_date(text)


def _first_fit(text: str, forms: Iterable[str]) -> date | None:
    for form in forms:
        try:
            day = datetime.strptime(text, form).date()
        except ValueError:
            continue
        return day if 1900 <= day.year < 2200 else None
    return None


def has_decimal_commas(cells: Iterable[str]) -> bool:
    return any("," in cell and _ONLY_A_DECIMAL_COMMA.search(cell) for cell in cells)


def points_may_group(delimiter: str, cells: Iterable[str]) -> bool:
    """Where cells are separated by semicolons 1.350 is usually 1350, unless a figure shows the decimal mark."""
    figures = (cell for cell in cells if _WITH_A_POINT.fullmatch(cell))
    return delimiter == ";" and all(map(_MAY_BE_GROUPED.fullmatch, figures))


def refuse_if_grouped(cell: str) -> None:
    if _MAY_BE_GROUPED.fullmatch(cell):
        whole, decimal = cell.replace(".", ""), re.sub(r"\.\d{3}", r"\g<0>0", cell)
        raise ValueError(f"{cell} could be {whole} or {decimal}; write one of those")


def with_decimal_point(cell: str, decimal_commas: bool, *, is_count: bool = False) -> str:
    """For a file whose cells are not separated by commas, so that a comma may be the decimal mark."""
    if decimal_commas and re.search(r",\d+\.", cell):
        raise ValueError(f"{cell} has a decimal point, and other figures a decimal comma; write all one way")
    if decimal_commas or (is_count and "," not in cell):
        return _GROUPED_BY_POINTS.sub(lambda digits: re.sub(r"\D", "", digits[0]), cell).replace(",", ".")
    if re.fullmatch(r"\D*[1-9]\d{0,2},\d{3}\D*", cell) and not is_count:
        raise ValueError(
            f"{cell} could be {cell.replace(',', '')} or {cell.replace(',', '.')}; write one of those"
        )
    return cell
