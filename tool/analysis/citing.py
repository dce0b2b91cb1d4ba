"""What a run's prose may cite, with its quotations of filings checked."""

from tool.book.models.research import Proof, Source
from tool.book.runs import Run
from tool.core.doubts import Doubt
from tool.facts.citable import Citable


def citable_in(run: Run) -> Citable:
    return Citable(run, _prove)


def _prove(run: Run, sources: dict[str, Source]) -> dict[str, Proof | Doubt]:
    # Imported here so that a run that quotes no filing does not load SEC's readers.
    from tool.analysis.proofs import prove

    return prove(run, sources)
