"""What a run's prose may cite, with its quotations of filings checked."""

from datetime import date

from tool.book.models.research import Proof, Source
from tool.book.runs import Run
from tool.core.doubts import Doubt
from tool.core.errors import ToolError
from tool.facts.citable import Checks, Citable


def citable_in(run: Run) -> Citable:
    return Citable(run, Checks(_prove, _doubt_of_close))


def _prove(run: Run, sources: dict[str, Source]) -> dict[str, Proof | Doubt]:
    # Imported here so that a run that quotes no filing does not load SEC's readers.
    from tool.analysis.proofs import prove

    return prove(run, sources)


def _doubt_of_close(run: Run, symbol: str, day: date) -> Doubt | None:
    from tool.portfolio.prices import Prices

    try:
        return Prices(run.book, run.date).doubt(symbol, day, day)
    except ToolError:
        return Doubt("the book has errors, so this close was not checked", "run `tool validate`")
