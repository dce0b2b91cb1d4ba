"""What the book's reviews, up to one run, made of each symbol, and what the investor made of that."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from tool.book import runs
from tool.book.verdicts import GivenVerdict, verdict_document
from tool.report.run_inputs import REVIEWS_CHARTED, Renamed
from tool.scoring.memory import Scored, recorded_in


class Earlier:
    """Newest first, and by the run's own tickers. A final run is among its own."""

    def __init__(self, run: runs.Run, renamed: list[Renamed]) -> None:
        self._run = run
        self._renamed = {(each.run, each.ticker): each.symbol for each in renamed}

    @cached_property
    def _runs(self) -> list[runs.Run]:
        before = runs.before(self._run.name, runs.final_reviews(self._run.book))
        return [*([self._run] if self._run.status == "final" else []), *islice(before, REVIEWS_CHARTED)]

    def _symbol(self, run: runs.Run, ticker: str) -> str | None:
        return self._renamed.get((run.name, ticker), ticker)

    @cached_property
    def _decisions(self) -> dict[str | None, list[Scored]]:
        found: dict[str | None, list[Scored]] = {}
        for each in recorded_in(self._runs):
            found.setdefault(self._symbol(each.run, each.decision.symbol), []).append(each)
        return found

    def decisions(self, symbol: str) -> list[Scored]:
        return self._decisions.get(symbol, [])

    def verdicts(self, symbol: str) -> Iterator[GivenVerdict]:
        decided = {run.name: decision for run, decision in self.decisions(symbol)}
        for each in self._verdicts.get(symbol, ()):
            yield each._replace(decision=decided.get(each.run.name))

    @cached_property
    def _verdicts(self) -> dict[str | None, list[GivenVerdict]]:
        found: dict[str | None, list[GivenVerdict]] = {}
        for run in self._runs:
            document = verdict_document(run)
            for ticker, given in document.value.root.items() if document and document.value else ():
                found.setdefault(self._symbol(run, ticker), []).append(GivenVerdict(run, ticker, given, None))
        return found

    @cached_property
    def faulty_verdicts(self) -> list[str]:
        """The paths of the files that cannot be read."""
        documents = filter(None, map(verdict_document, self._runs))
        return [each.path for each in documents if each.value is None]
