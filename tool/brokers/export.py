"""A broker's file, and the tables in it, however a spreadsheet has saved them again."""

import csv
import io
import json
import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import cached_property

from tool.book.models.fields import parse_number
from tool.book.spellings import DateReader, has_decimal_commas, with_decimal_point
from tool.brokers.statement import NotUnderstood, Source
from tool.core.names import parse_symbol

_NO_VALUE = frozenset(("", "-", "--", "n/a"))
_CUSIP = re.compile(r"[0-9]{3}[0-9A-Z]{5}[0-9]|[A-Z][0-9]{2}[0-9A-Z]{5}[0-9]")


def is_cusip(text: str) -> bool:
    return bool(_CUSIP.fullmatch(text))


def column_key(title: str) -> str:
    """`Price ($)`, `Price $` and ` price` are one column, as are `Quantity #` and `Quantity`."""
    return " ".join(re.sub(r"\(\$\)|[$#]\s*$", "", title).lower().split())


def read_money(text: str) -> Decimal:
    """`-$1,234.56`, `($1,234.56)`, `$-1425.63`, `+0001089.30` and `.00`. Raises ValueError."""
    text = text.strip().replace("$-", "-$")
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    return parse_number(re.sub(r"^([-+]?)0+(?=\d)", r"\1", text))


class Export:
    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        # Only descriptions hold anything but ASCII, so a character in another encoding costs nothing.
        self.text = data.decode(json.detect_encoding(data), errors="replace")
        self._sheets: dict[str, Sheet] = {}

    def sheet(self, *columns: str) -> "Sheet | None":
        """The file as CSV, if some row of it is a header with all these columns."""
        lowered = self.text.lower()
        if all(column_key(column).split()[0] in lowered for column in columns):
            for delimiter in ",;\t":
                if delimiter not in self._sheets:
                    self._sheets[delimiter] = Sheet(self.text, delimiter)
                if self._sheets[delimiter].has_header(*columns):
                    return self._sheets[delimiter]
        return None


class Sheet:
    """`rows` are all that are not blank: titles, headers, data and footers."""

    def __init__(self, text: str, delimiter: str) -> None:
        self.delimiter = delimiter
        self.rows: list[Row] = []
        lines = io.StringIO(text, newline=None).readlines()
        reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
        try:
            for cells in reader:
                if any(cell.strip() for cell in cells):
                    source = Source(start + 1, "".join(lines[start : reader.line_num]).strip())
                    self.rows.append(Row(self, source, [cell.strip() for cell in cells]))
                start = reader.line_num
        except csv.Error:
            # Not CSV with this delimiter: with no rows it has no header, so no format takes it.
            self.rows = []

    def has_header(self, *columns: str) -> bool:
        return any(row.is_header(*columns) for row in self.rows)

    def under(self, *columns: str) -> Iterator["Row"]:
        """Each row after the first header with these columns, its cells named by the nearest such header above."""
        names: dict[str, int] = {}
        for row in self.rows:
            if row.is_header(*columns):
                names = {column_key(cell): index for index, cell in reversed(list(enumerate(row.cells)))}
            elif names:
                yield Row(self, row.source, row.cells, names)

    @cached_property
    def read_date(self) -> DateReader:
        # Brokers write the month first. Only a file saved with another region's delimiter leaves that in doubt.
        starts = (cell.partition(" ")[0] for row in self.rows for cell in row.cells if cell[:1].isdigit())
        ends = (cell.rpartition(" ")[2] for row in self.rows for cell in row.cells if " as of " in cell[:20])
        return DateReader([*starts, *ends], month_first=self.delimiter != ";")

    @cached_property
    def has_decimal_commas(self) -> bool:
        return has_decimal_commas(
            cell for row in self.rows for cell in row.cells if not re.search("[A-Za-z]", cell)
        )


class Row:
    """Cells are asked for by column; give several names where brokers have used several."""

    def __init__(
        self, sheet: Sheet, source: Source, cells: list[str], names: dict[str, int] | None = None
    ) -> None:
        self.sheet = sheet
        self.source = source
        self.cells = cells
        self.names = names or {}

    def is_header(self, *columns: str) -> bool:
        return not self.cells[0][:1].isdigit() and set(map(column_key, columns)) <= set(
            map(column_key, self.cells)
        )

    def text(self, *columns: str) -> str:
        """Empty if the column is absent, or the cell is one of the ways of saying "no value"."""
        for column in map(column_key, columns):
            if column in self.names:
                cell = self.cells[self.names[column]] if self.names[column] < len(self.cells) else ""
                return "" if cell.lower() in _NO_VALUE else cell
        return ""

    def number(self, *columns: str) -> Decimal | None:
        cell = self.text(*columns)
        return self.as_number(cell, columns[0]) if cell else None

    def as_number(self, cell: str, what: str) -> Decimal:
        try:
            if self.sheet.delimiter != ",":
                cell = with_decimal_point(cell, self.sheet.has_decimal_commas)
            return read_money(cell)
        except ValueError as error:
            raise self.refusal(f"{what}: {error}") from None

    def date(self, *columns: str) -> date:
        return self.as_date(self.text(*columns), columns[0])

    def as_date(self, cell: str, what: str) -> date:
        try:
            return self.sheet.read_date(cell)
        except ValueError as error:
            raise self.refusal(f"{what}: {error}") from None

    def symbol(self, *columns: str) -> str | None:
        """None for no symbol, and for a CUSIP in its place."""
        cell = self.text(*columns)
        return as_symbol(cell, self.source) if cell else None

    def is_prose(self, date_column: str, *figure_columns: str) -> bool:
        """A title or a legal footer: it has no date, and no figure where one belongs."""
        has_date = re.fullmatch(r"(\w{3,9}[ -])?\d.{4,30}", self.text(date_column))
        figures = (re.fullmatch(r"[-+($\d.,\s)]*\d[.\s)]*", self.text(column)) for column in figure_columns)
        return not has_date and not any(figures)

    def refusal(self, reason: str) -> NotUnderstood:
        return NotUnderstood(self.source, reason)


def as_symbol(text: str, source: Source) -> str | None:
    try:
        return None if is_cusip(text) else parse_symbol(text)
    except ValueError as error:
        raise NotUnderstood(source, str(error)) from None
