"""Output for people. Everything is printed as plain text: nothing from a book or a service is read as markup."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

import click

from tool.core.text import printable

if TYPE_CHECKING:
    from rich.console import Console

_COLOURS = {
    "BUY_MORE": "green",
    "buy": "green",
    "TRIM": "yellow",
    "EXIT": "red",
    "avoid": "red",
    "missing": "yellow",
    "ok": "green",
    "warning": "yellow",
    "failed": "red",
    "clear": "green",
    "wash": "red",
    "unknown": "yellow",
}


class Column(NamedTuple):
    """`key` names the row's key or field, or is a function of the row. `show` formats a value that is not None."""

    title: str
    key: str | Callable[[Any], object]
    show: Callable[[Any], str] = str
    is_number: bool = False
    if_none: str = ""

    def cell(self, row: object) -> str:
        if callable(self.key):
            value = self.key(row)
        else:
            value = row[self.key] if isinstance(row, dict) else getattr(row, self.key)
        return self.if_none if value is None else printable(self.show(value))


class Terminal:
    def __init__(self, stream: TextIO, meta: Mapping[str, Any]) -> None:
        self.stream = stream
        self.meta = meta

    @cached_property
    def _console(self) -> "Console":
        from rich.console import Console

        width = None if self.stream.isatty() else 120
        return Console(file=self.stream, width=width, markup=False, emoji=False, highlight=False)

    def line(self, text: str = "", colour: str | None = None, *, bold: bool = False) -> None:
        click.secho(printable(text), self.stream, fg=colour, bold=bold or None)

    def paragraph(self, text: str, indent: int = 0, colour: str | None = None) -> None:
        import textwrap

        width = min(self._console.width, 120)
        # A date, an option or a symbol with a hyphen stays whole, so that it can be copied.
        wrapper = textwrap.TextWrapper(
            width, " " * indent, " " * (indent * 2), break_long_words=False, break_on_hyphens=False
        )
        self.line(wrapper.fill(" ".join(text.split())), colour)

    def warnings(self, texts: Iterable[str]) -> None:
        for text in texts:
            self.paragraph(text, colour="yellow")

    def heading(self, title: str, marks: Sequence[str]) -> None:
        self.line(with_marks(title, marks), bold=True)

    def table(self, rows: Sequence[object], *columns: Column) -> None:
        from rich.text import Text

        from tool.cli.tables import FittedTable

        cells = {column: [column.cell(row) for row in rows] for column in columns}
        cells = {column: texts for column, texts in cells.items() if any(texts)}
        titles = [Text(each.title, justify="right" if each.is_number else "left") for each in cells]
        lines = [
            [Text(text, _COLOURS.get(text, "")) for text in row] for row in zip(*cells.values(), strict=True)
        ]
        if lines:
            self._console.print(FittedTable(titles, lines))

    def titled_table(self, title: str, rows: Sequence[object], *columns: Column) -> None:
        if rows:
            self.line()
            self.line(title, bold=True)
            self.table(rows, *columns)

    def closing_warnings(self, texts: Sequence[str]) -> None:
        if texts:
            self.line()
        self.warnings(texts)

    def markdown(self, text: str) -> None:
        if not self.stream.isatty():
            self.line(text.rstrip())
            return
        from tool.cli.markdown import FittedMarkdown

        self._console.print(FittedMarkdown(printable(text), hyperlinks=False))

    def next_steps(self, actions: Sequence[Mapping[str, Any]]) -> None:
        if actions:
            self.line("\nNext:", bold=True)
        for action in actions:
            hints = [f"{{{name}}}: {_hint(param)}" for name, param in action.get("params", {}).items()]
            self.line(f"  {action['command']}", "cyan")
            self.line(f"      {action['description']}" + (f" ({'; '.join(hints)})" if hints else ""))


def with_marks(title: str, marks: Sequence[str]) -> str:
    return f"{title} ({', '.join(marks)})" if marks else title


def _hint(param: Mapping[str, Any]) -> str:
    if "enum" in param:
        return " | ".join(param["enum"])
    return f"such as {param['default']}" if "default" in param else str(param["description"]).lower()


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of the count done and the total. The bar is drawn only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (title, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=done < total)
