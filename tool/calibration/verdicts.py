"""The investor's verdicts, as git shows them before their outcomes."""

from datetime import date
from typing import NamedTuple

from tool.book import layout, runs
from tool.book.cache import remembered
from tool.book.models.verdict import Verdicts
from tool.book.past import Past
from tool.book.reader import Book
from tool.calibration.timing import first_close_after, moment_of
from tool.theses.terms import as_model


class Given(NamedTuple):
    verdict: str
    start: date


def ask_for_verdicts(book: Book) -> Past:
    past = Past(book, f":(glob){layout.REVIEWS}/*/{runs.VERDICTS}")
    past.start_asking()
    return past


def committed_verdicts(past: Past, day: date) -> dict[tuple[str, str], Given]:
    """By run and symbol. A change of mind counts until the first close after the verdict, and no later."""
    versions = [
        (run, change.after, moment_of(commit))
        for commit in past.commits.values()
        for change in commit.changes
        if change.after and (run := layout.run_of(change.path)) and moment_of(commit).date() <= day
    ]
    files = remembered(
        past.book.root,
        "verdicts",
        (blob for _, blob, _ in versions),
        lambda blobs: {blob: _words(content) for blob, content in past.read(blobs).items()},
    )
    given: dict[tuple[str, str], Given] = {}
    for run, blob, moment in versions:
        start = first_close_after(moment)
        for symbol, verdict in files[blob].items():
            earlier = given.get((run, symbol))
            # To defer is to decide later, so what comes next is judged from its own day.
            if earlier is None or earlier.start == start or earlier.verdict == "deferred" != verdict:
                given[run, symbol] = Given(verdict, start)
    return given


def _words(content: bytes) -> dict[str, str]:
    verdicts = as_model(content, Verdicts)
    return {symbol: each.verdict for symbol, each in verdicts.root.items()} if verdicts else {}
