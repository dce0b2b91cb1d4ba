"""Markdown for a terminal. Left to itself, rich ends a figure that does not fit its column with an ellipsis."""

from typing import ClassVar

from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown, MarkdownElement, TableElement

from tool.cli.tables import FittedTable


class _Table(TableElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if self.header and self.header.row:
            rows = [self.header.row, *(self.body.rows if self.body else ())]
            titles, *cells = ([cell.content for cell in row.cells] for row in rows)
            yield FittedTable(titles, cells)


class FittedMarkdown(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = {**Markdown.elements, "table_open": _Table}
