"""How the probabilities given have turned out."""

from collections.abc import Iterator

from tool.core.figures import percent
from tool.report.context import Context
from tool.report.model import Block, Chart, Cite, Column, Drawing, Section, Table, bullets, figures
from tool.report.run_inputs import ChartInputs

_COLUMNS = [Column("Probability given"), *figures("Hypotheses", "Came true"), Column("Reading")]


def blocks(context: Context) -> Iterator[Block]:
    found = bullets(
        [f"{fact.text or ''} ", Cite(fact.id)] for fact in context.about("calibration").at("RECORD")
    )
    if bands := ChartInputs.model_validate(context.review.charts).reliability:
        rows = [[percent(each.stated), str(each.n), percent(each.observed), each.reading] for each in bands]
        found.append(Table(_COLUMNS, rows))
    if found:
        yield Section("Calibration", [Drawing(Chart.RELIABILITY), *found])
