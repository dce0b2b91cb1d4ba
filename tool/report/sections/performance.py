"""The accounts' returns, and their lead over the same deposits in index funds."""

from collections.abc import Iterator

from tool.report import parts
from tool.report.context import Context
from tool.report.model import Block, Chart, Drawing, Section


def blocks(context: Context) -> Iterator[Block]:
    if returns := parts.fact_table("Performance", context.about("portfolio").at("PERFORMANCE")):
        yield Section("Performance", [Drawing(Chart.VALUE), *returns])
