"""The accounts' returns, and their lead over the same deposits in index funds."""

from collections.abc import Iterator

from tool.report.context import Context
from tool.report.gains import is_of_a_thesis
from tool.report.markdown import shown
from tool.report.model import Block, Chart, Column, Drawing, Section, Table, figures


def blocks(context: Context) -> Iterator[Block]:
    facts = context.about("portfolio").at("PERFORMANCE")
    if rows := [[fact.label, shown(fact)] for fact in facts if not is_of_a_thesis(fact)]:
        columns = [Column(f"Through {context.review.manifest.date}"), *figures("Figure")]
        yield Section("Performance", [Drawing(Chart.VALUE), Table(columns, rows)])
