"""Tables that fit the terminal without cutting a word, since half a figure would be a wrong figure."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Table
from rich.text import Text

_GAP = 2
# A column's title, and then its cells.
_Column = Sequence[Text]


@dataclass
class FittedTable:
    """A column is aligned as its title is. Where even single words are too wide, some go under their neighbours."""

    titles: Sequence[Text]
    rows: Sequence[Sequence[Text]]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        columns: list[_Column] = list(zip(self.titles, *self.rows, strict=True))
        while (widths := _widths(columns, options.max_width)) is None:
            columns = _with_one_stacked(columns)
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        wrapped = []
        for column, width in zip(columns, widths, strict=True):
            title, *cells = (_wrapped(cell, console, width) for cell in column)
            table.add_column(title, justify=column[0].justify or "left", overflow="fold", no_wrap=True)
            wrapped.append(cells)
        for row in zip(*wrapped, strict=True):
            table.add_row(*row)
        yield table


def _widths(columns: list[_Column], room: int) -> list[int] | None:
    """The widest columns give way first, each down to its longest word."""
    if len(columns) == 1:
        return [room]
    whole = [max(cell_len(line) for cell in column for line in cell.plain.split("\n")) for column in columns]
    least = list(map(_longest_word, columns))
    for most in range(room, -1, -1):
        widths = [max(word, min(text, most)) for word, text in zip(least, whole, strict=True)]
        if sum(widths) + _GAP * (len(widths) - 1) <= room:
            return widths
    return None


def _longest_word(column: _Column) -> int:
    return max((cell_len(word) for cell in column for word in cell.plain.split()), default=0)


def _with_one_stacked(columns: list[_Column]) -> list[_Column]:
    """The one that adds the fewest lines goes under the one before it, as on a broker's statement."""

    def lines(place: int) -> int:
        pairs = zip(columns[place - 1], columns[place], strict=True)
        return sum(2 + upper.plain.count("\n") + lower.plain.count("\n") for upper, lower in pairs if lower)

    place = min(range(1, len(columns)), key=lines)
    stacked = [
        Text.assemble(upper, "\n", lower, justify=upper.justify) if lower else upper
        for upper, lower in zip(columns[place - 1], columns[place], strict=True)
    ]
    return [*columns[: place - 1], stacked, *columns[place + 1 :]]


def _wrapped(cell: Text, console: Console, width: int) -> Text:
    # A copy with no alignment of its own, which would pad it.
    text = Text.assemble(cell)
    if text.cell_len <= width:
        return text
    lines = text.wrap(console, width)
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)
