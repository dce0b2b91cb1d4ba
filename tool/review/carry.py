"""`review carry`: letting quiet symbols keep their last scores."""

from collections.abc import Sequence
from pathlib import Path

from tool.book import runs
from tool.book.reader import Book
from tool.book.writes import changing, exclusive
from tool.core import actions
from tool.core.errors import ToolError
from tool.core.names import did_you_mean
from tool.report.markdown import render
from tool.scoring.progress import Progress, ToDo


def carry(root: Path, symbols: Sequence[str]) -> list[ToDo]:
    """With no symbols, every quiet one. A file that has any answer is never replaced."""
    with exclusive(root), changing(root) as change:
        run = runs.open_run(Book(root))
        progress = Progress(run)
        quiet = {each.symbol: each for each in progress.quiet}
        for symbol in symbols:
            if symbol not in quiet:
                raise ToolError("not_quiet", _why_not(progress, symbol), actions.STATUS)
        carried = [quiet[symbol] for symbol in symbols or quiet]
        for each in carried:
            change.write(each.scores, render("carried.yaml", run=each.scored_in))
    return carried


def _why_not(progress: Progress, symbol: str) -> str:
    watched = progress.run.watchlist.symbols
    if symbol not in watched:
        return f"{symbol} is not in {progress.run.name}{did_you_mean(symbol, watched) or '.'}"
    reasons = next((each.reasons for each in progress.queue if each.symbol == symbol), None)
    return (
        f"{symbol} needs fresh scores: {'; '.join(reasons)}."
        if reasons
        else f"{symbol} has no blank score file."
    )
