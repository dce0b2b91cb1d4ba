"""A broker's file, and the tables in it, however a spreadsheet has saved them again."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import NamedTuple

from tool.book.files import why_too_long, why_too_many
from tool.book.models.fields import parse_number
from tool.book.spellings import (
    DateReader,
    has_decimal_commas,
    points_may_group,
    refuse_if_grouped,
    with_decimal_point,
)
from tool.brokers.statement import Day, NotUnderstood, Source
from tool.core.names import parse_symbol

_NO_VALUE = frozenset(("", "-", "--", "n/a"))
_CUSIP = re.compile(r"[0-9]{3}[0-9A-Z]{5}[0-9]|[A-Z][0-9]{2}[0-9A-Z]{5}[0-9]")
_FIGURE = re.compile(r"[-+($\d.,\s\N{MINUS SIGN}]*\d[.\s)$]*")
_DATE_START = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d|\d\d?[- ]\w{3,9}[- ]\d\d|\w{3,9}[- ]\d\d?,?[- ]\d{4}")
_WITH_CENTS = re.compile(r"[-+($]*[\d,]*\.\d\d\)?")
_TOTAL = re.compile(r"((transactions|account|positions|grand) )?totals?:?", re.IGNORECASE)


def is_cusip(text: str) -> bool:
    return bool(_CUSIP.fullmatch(text))


@lru_cache(maxsize=4096)
def column_key(title: str) -> str:
    """`Price ($)`, `Price $` and ` price` are one column, as are `Quantity #` and `Quantity`."""
    return " ".join(re.sub(r"\(\$\)|[$#]\s*$", "", title).lower().split())


@lru_cache(maxsize=2**16)
def read_money(text: str) -> Decimal:
    """`-$1,234.56`, `($1,234.56)`, `$-1425.63`, `+0001089.30` and `.00`. Raises ValueError."""
    text = text.strip().replace("$-", "-$")
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    return parse_number(re.sub(r"^([-+]?)0+(?=\d)", r"\1", text))


def _refuse_if(excess: str | None) -> None:
    if excess:
        raise NotUnderstood(None, f"{excess}; export a shorter range")


class Export:
    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        # Only descriptions hold anything but ASCII, so a character in another encoding costs nothing.
        self.text = data.decode(json.detect_encoding(data), errors="replace")
        _refuse_if(why_too_many(self.text, "<,{["))
        self._sheets: dict[str, Sheet] = {}

    @property
    def file_name(self) -> str:
        return PurePath(self.name).name

    @cached_property
    def _lowered(self) -> str:
        return self.text.lower()

    def mentions(self, words: str) -> bool:
        return words.lower() in self._lowered

    def sheet(self, *columns: str) -> "Sheet | None":
        """The file as CSV, if some row of it is a header with all these columns."""
        if all(self.mentions(word) for column in columns for word in column_key(column).split()):
            for delimiter in filter(self.mentions, ",;\t"):
                if delimiter not in self._sheets:
                    self._sheets[delimiter] = Sheet(self.text, delimiter)
                if self._sheets[delimiter].has_header(*columns):
                    return self._sheets[delimiter]
        return None


class Table(NamedTuple):
    """The rows under one header, and those between it and the header before."""

    above: list["Row"]
    rows: list["Row"]


class Sheet:
    """`rows` are all that are not blank: titles, headers, data and footers."""

    def __init__(self, text: str = "", delimiter: str = ",") -> None:
        _refuse_if(why_too_long(text))
        self.delimiter = delimiter
        self.rows: list[Row] = []
        lines = io.StringIO(text.replace("\N{NO-BREAK SPACE}", " "), newline=None).readlines()
        reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
        try:
            for cells in reader:
                if any(stripped := list(map(str.strip, cells))):
                    source = Source(start + 1, "".join(lines[start : reader.line_num]).strip())
                    self.rows.append(Row(self, source, stripped))
                start = reader.line_num
        except csv.Error:
            # Not CSV with this delimiter: with no rows it has no header, so no format takes it.
            self.rows = []

    def row_of(self, source: Source, record: Mapping[str, str]) -> "Row":
        """A record that is no line of CSV, so that the same rules read it."""
        names = {column_key(column): index for index, column in enumerate(record)}
        return Row(self, source, [cell.strip() for cell in record.values()], names)

    def has_header(self, *columns: str) -> bool:
        return any(row.is_header(*columns) for row in self._worded)

    @cached_property
    def _worded(self) -> list["Row"]:
        """The rows that can be a title, a header or a footer."""
        return [row for row in self.rows if not row.cells[0][:1].isdigit()]

    def find(self, start: re.Pattern[str]) -> tuple["Row", re.Match[str]] | None:
        """The first title or footer that starts so."""
        return next(((row, found) for row in self._worded if (found := start.match(row.sentence))), None)

    def tables(self, *headers: tuple[str, ...]) -> list[Table]:
        """One for each row that has all the columns of any of these headers."""
        starts = {row for row in self._worded if any(row.is_header(*columns) for columns in headers)}
        tables: list[Table] = []
        names: dict[str, int] = {}
        rows: list[Row] = []
        for row in self.rows:
            if row in starts:
                names = {
                    column_key(cell): index for index, cell in reversed(list(enumerate(row.cells))) if cell
                }
                above, rows = rows, []
                tables.append(Table(above, rows))
            else:
                rows.append(row.named(names))
        return tables

    def under(self, *columns: str) -> Iterator["Row"]:
        """Each row after the first header with these columns, its cells named by the nearest such header above."""
        return (row for table in self.tables(columns) for row in table.rows)

    def data_under(self, *columns: str) -> Iterator["Row"]:
        return (row for row in self.under(*columns) if row.is_data)

    @cached_property
    def read_date(self) -> Callable[[str], date]:
        # Brokers write the month first. Only a file saved with another region's delimiter leaves that in doubt.
        # A cell with two dates is text to a spreadsheet, so it says nothing of how the others were saved.
        cells = {cell for row in self.rows for cell in row.cells}
        days = {cell.partition(" ")[0] for cell in cells if _DATE_START.match(cell) and " as of " not in cell}
        return lru_cache(maxsize=None)(DateReader(days, month_first=self.delimiter != ";"))

    @cached_property
    def has_decimal_commas(self) -> bool:
        return has_decimal_commas(
            cell for row in self.rows for cell in row.cells if not re.search("[A-Za-z]", cell)
        )

    @cached_property
    def points_may_group(self) -> bool:
        cells = (cell for row in self.rows for cell in row.cells)
        return points_may_group(self.delimiter, cells) and not self.has_decimal_commas

    @cached_property
    def may_have_decimal_commas(self) -> bool:
        """A figure such as 1,259.59 settles that the comma in 500,135 only groups digits."""
        if self.delimiter == ",":
            return False
        cells = (cell for row in self.rows for cell in row.cells)
        return self.has_decimal_commas or not any(map(_WITH_CENTS.fullmatch, cells))


class Row:
    """Cells are asked for by column; give several names where brokers have used several."""

    __slots__ = ("cells", "names", "sheet", "source")

    def __init__(
        self, sheet: Sheet, source: Source, cells: list[str], names: dict[str, int] | None = None
    ) -> None:
        self.sheet = sheet
        self.source = source
        self.cells = cells
        self.names = names or {}

    def named(self, names: dict[str, int]) -> "Row":
        return Row(self.sheet, self.source, self.cells, names)

    def is_header(self, *columns: str) -> bool:
        return not self.cells[0][:1].isdigit() and set(map(column_key, columns)) <= set(
            map(column_key, self.cells)
        )

    def has(self, *columns: str) -> bool:
        return all(column_key(column) in self.names for column in columns)

    @property
    def sentence(self) -> str:
        """A title or footer whole again, though its commas may have split it into cells."""
        return ", ".join(filter(None, self.cells))

    @property
    def has_figure(self) -> bool:
        return any(map(_FIGURE.fullmatch, self.cells))

    @property
    def is_note(self) -> bool:
        """Legal text, or the title of the next table: a few cells, with neither a date nor a figure."""
        if _DATE_START.match(self.cells[0]) or self.has_figure:
            return False
        return sum(map(bool, self.cells)) < 3 or " " in self.cells[0]

    @property
    def is_total(self) -> bool:
        return bool(_TOTAL.fullmatch(self.cells[0]))

    @property
    def is_data(self) -> bool:
        return not self.is_total and not self.is_note

    def check_width(self) -> None:
        """A cell past the last column means that those before it are under the wrong names."""
        if any(self.cells[max(self.names.values()) + 1 :]):
            raise self.refusal(
                "this row has more cells than the header; put quotes around any that holds a comma"
            )

    def text(self, *columns: str) -> str:
        """Empty if the column is absent, or the cell is one of the ways of saying "no value"."""
        for column in columns:
            if (index := self.names.get(column_key(column))) is not None:
                cell = self.cells[index] if index < len(self.cells) else ""
                return "" if cell.lower() in _NO_VALUE else cell
        return ""

    def number(self, *columns: str) -> Decimal | None:
        cell = self.text(*columns)
        return self.as_number(cell, columns[0]) if cell else None

    def as_number(self, cell: str, what: str) -> Decimal:
        try:
            if self.sheet.may_have_decimal_commas:
                cell = with_decimal_point(cell, self.sheet.has_decimal_commas)
                if self.sheet.points_may_group:
                    refuse_if_grouped(cell)
            return read_money(cell)
        except ValueError as error:
            raise self.refusal(f"{what}: {error}") from None

    def check_points(self, shares: Decimal | None, price: Decimal | None, amount: Decimal | None) -> None:
        """Other figures may show that a point is the decimal mark, and yet this trade add up only if one groups."""
        if self.sheet.delimiter == ";" and shares and price and amount:
            worth, paid = abs(shares * price), abs(amount)
            try:
                for cell in self.cells if max(worth, paid) > 100 * min(worth, paid) else ():
                    refuse_if_grouped(cell)
            except ValueError as error:
                raise self.refusal(f"shares times price is far from the amount, and {error}") from None

    def as_date(self, cell: str, what: str) -> date:
        if not cell:
            raise self.refusal(f"this row has no {what}; fill it in, or delete the row from the file")
        try:
            return self.sheet.read_date(cell)
        except ValueError as error:
            raise self.refusal(f"{what}: {error}") from None

    def date(self, *columns: str) -> date:
        return self.as_date(self.text(*columns), columns[0])

    def date_or_none(self, column: str) -> Day | None:
        return self.date(column) if self.text(column) else None

    def security(self, *columns: str) -> str:
        """Whatever stands for the security: a ticker, a CUSIP or an option's contract."""
        cell = self.text(*columns)
        return cell if " " in cell else cell.upper()

    def symbol(self, *columns: str) -> str | None:
        """None for no symbol, and for a CUSIP in its place."""
        cell = self.text(*columns)
        return as_symbol(cell, self.source) if cell else None

    def refusal(self, reason: str) -> NotUnderstood:
        return NotUnderstood(self.source, reason)


def as_symbol(text: str, source: Source) -> str | None:
    try:
        return None if is_cusip(text) else parse_symbol(text)
    except ValueError as error:
        raise NotUnderstood(source, str(error)) from None
