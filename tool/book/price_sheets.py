"""Price files as people type them and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from itertools import pairwise

from tool.book.faults import Fault, Unreadable
from tool.book.files import why_too_long
from tool.book.models.fields import parse_not_negative, parse_positive, parse_ratio
from tool.book.prices import COLUMNS, SAMPLE_MARK, Bar, PriceHistory, is_plain_to_see, shows_split
from tool.book.spellings import (
    DateReader,
    has_decimal_commas,
    points_may_group,
    refuse_if_grouped,
    with_decimal_point,
)
from tool.core.figures import rounded
from tool.core.names import did_you_mean, quoted

RULE = "price-file"
MAX_FAULTS = 50
_OTHER_NAMES = {"close/last": "close", "dividends": "dividend", "stock splits": "split"}
_NO_VALUE = ("", "-", "--", "n/a", "#n/a", "na", "nan", "null", "none")

Line = tuple[int, list[str]]


def read_sheet(path: str, text: str) -> tuple[PriceHistory | None, list[Fault]]:
    if reason := why_too_long(text):
        raise Unreadable("unreadable-file", reason)
    sheet = _Sheet(path, text)
    history = sheet.history()
    return None if sheet.faults else history, sheet.faults


class _Sheet:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.faults: list[Fault] = []
        lines = io.StringIO(text, newline=None).readlines()
        header_index, self.delimiter, self.names = _find_header(lines)
        self.annotated = any(line.strip(f" \t\n{self.delimiter}") for line in lines[:header_index]) or any(
            name and name not in (*COLUMNS, "currency") for name in self.names
        )
        self.lines = list(self._data_lines(lines, header_index + 1))
        figures = [self._cell(line, name) for line in self.lines for name in COLUMNS[1:]]
        self.has_decimal_commas = has_decimal_commas(figures)
        self.points_may_group = points_may_group(self.delimiter, figures) and not self.has_decimal_commas

    def _data_lines(self, lines: list[str], start: int) -> Iterator[Line]:
        reader = csv.reader(lines[start:], delimiter=self.delimiter, skipinitialspace=True)
        try:
            for cells in reader:
                if cells and cells[0].startswith("#"):
                    self.annotated = True
                elif any(cell.strip() for cell in cells) and _column_names(cells) != self.names:
                    yield start + reader.line_num, cells
        except csv.Error as error:
            raise Unreadable(RULE, f"this is not CSV: {error}", (start + reader.line_num, 1)) from None

    def history(self) -> PriceHistory:
        read_date = DateReader(self._cell(line, "date") for line in self.lines)
        bars: dict[date, Bar] = {}
        lines: dict[date, Line] = {}
        for line in self.lines:
            bar = self._bar(line, read_date)
            if bar:
                lines[bar.date] = line
            if bar and bars.setdefault(bar.date, bar) != bar:
                self._report(line, "date", f"{bar.date} is given twice, with different figures; keep one row")
            if len(self.faults) >= MAX_FAULTS:
                break
        self._check_as_traded(bars, lines)
        history = PriceHistory.of(bars.values(), self._currency(), sample=SAMPLE_MARK in self.text)
        history.annotated = self.annotated
        history.names_currency = any(self._cell(line, "currency") for line in self.lines)
        return history

    def _check_as_traded(self, bars: dict[date, Bar], lines: dict[date, Line]) -> None:
        for before, bar in pairwise(bars[day] for day in sorted(bars)):
            is_near = (bar.date - before.date).days <= 7
            if (
                bar.split
                and is_near
                and is_plain_to_see(bar.split)
                and not shows_split(before.close, bar.close, bar.split)
            ):
                message = (
                    "the close does not move with this split, so the earlier closes are already adjusted; "
                    "prices must be as traded, so delete the earlier rows or multiply them back"
                )
                self._report(lines[bar.date], "split", message)

    def _bar(self, line: Line, read_date: Callable[[str], date]) -> Bar | None:
        if any(cell.strip() for cell in line[1][len(self.names) :]):
            self._report(
                line, "date", "this row has more cells than the header; is there a comma in a number?"
            )
            return None
        cells = {name: self._cell(line, name) for name in COLUMNS}
        if not any(cells[name] for name in ("close", "dividend", "split")) and cells["date"][:1].isdigit():
            return None
        values: list[object] = []
        for name, cell in cells.items():
            try:
                values.append(read_date(cell) if name == "date" else self._number(name, cell))
            except ValueError as error:
                self._report(line, name, f"{name}: {error}")
        return Bar._make(values) if len(values) == len(COLUMNS) else None

    def _number(self, name: str, cell: str) -> Decimal | None:
        if not cell and name != "close":
            return None
        if self.delimiter != ",":
            cell = with_decimal_point(cell, self.has_decimal_commas, is_count=name == "volume")
            if self.points_may_group:
                refuse_if_grouped(cell)
        if name == "split":
            # Downloads write 0 for a day with no split.
            return rounded(parse_ratio(cell), 12) if cell.strip("0.") else None
        return parse_positive(cell) if name == "close" else parse_not_negative(cell)

    def _cell(self, line: Line, name: str) -> str:
        index = self.names.index(name) if name in self.names else len(line[1])
        cell = line[1][index].strip() if index < len(line[1]) else ""
        return "" if cell.lower() in _NO_VALUE else cell

    def _currency(self) -> str:
        currency = None
        for line in self.lines if "currency" in self.names else []:
            code = self._cell(line, "currency")
            if code and not re.fullmatch("[A-Z]{3}|usd", code):
                self._report(line, "currency", f"{quoted(code)} is not a currency code such as USD or GBP")
                break
            if code and (currency := currency or code.upper()) != code.upper():
                self._report(line, "currency", f"this row is in {code}, but earlier ones are in {currency}")
                break
        return currency or "USD"

    def _report(self, line: Line, name: str, message: str) -> None:
        before = line[1][: self.names.index(name)]
        column = sum(len(cell) + 1 for cell in before) + 1
        self.faults.append(Fault(self.path, message, rule=RULE, position=(line[0], column)))


def _column_names(cells: list[str]) -> list[str]:
    names = [cell.strip().strip('"').lower() for cell in cells]
    return [_OTHER_NAMES.get(name, name) for name in names]


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    for index, line in enumerate(lines[:50]):
        for delimiter in ",;\t|":
            names = _column_names(line.split(delimiter))
            if "date" in names and "close" in names:
                _check_names(names, index + 1)
                return index, delimiter, names
    raise Unreadable(RULE, "a price file needs a header line with the columns date and close")


def _check_names(names: list[str], line: int) -> None:
    for name in names:
        if name in COLUMNS and names.count(name) > 1:
            raise Unreadable(RULE, f"the column '{name}' is given twice", (line, 1))
        # Passing over a misspelt one of these would change what the prices mean.
        absent = [column for column in ("split", "currency") if column not in names]
        if name not in COLUMNS and (hint := did_you_mean(name, absent)):
            raise Unreadable(RULE, f"the column {quoted(name)} is not known{hint}", (line, 1))
