"""The sales that the investor promised in a review. Its report names their lots, and a broker's history does not."""

from bisect import bisect_left, bisect_right
from datetime import date
from functools import cached_property

from tool.book import runs
from tool.book.reader import Book
from tool.book.verdicts import TIME_TO_TRADE, GivenVerdict, decisions_by_symbol, verdict_document
from tool.core.errors import ToolError


class SaleAdvice:
    """Reads a review only when a sale is near it."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._promised: dict[str, dict[str, GivenVerdict]] = {}

    @cached_property
    def _reviews(self) -> list[runs.Run]:
        return sorted((run for run in runs.all_runs(self._book) if run.is_weekly), key=_day)

    def __call__(self, symbol: str, day: date) -> bool:
        if not (reviews := self._reviews):
            return False
        # A verdict may be given weeks after its review.
        near = reviews[
            bisect_left(reviews, day - 2 * TIME_TO_TRADE, key=_day) : bisect_right(reviews, day, key=_day)
        ]
        return any((verdict := self._sales_of(run).get(symbol)) and verdict.covers(day) for run in near)

    def _sales_of(self, run: runs.Run) -> dict[str, GivenVerdict]:
        if run.name not in self._promised:
            self._promised[run.name] = {
                each.symbol: each for each in _verdicts(run) if each.promised == "sell"
            }
        return self._promised[run.name]


def _day(run: runs.Run) -> date:
    return run.date


def _verdicts(run: runs.Run) -> list[GivenVerdict]:
    """Empty for a review with a fault: `validate` reports that, and needs the ledger to do so."""
    document = verdict_document(run)
    if not document or not document.value:
        return []
    try:
        decisions = decisions_by_symbol(run) if run.manifest else {}
    except ToolError:
        return []
    return [
        GivenVerdict(run, symbol, given, decisions.get(symbol))
        for symbol, given in document.value.root.items()
    ]
