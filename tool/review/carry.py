"""`review carry`: letting quiet symbols keep their last scores."""

from collections.abc import Sequence
from pathlib import Path

from tool.book import runs
from tool.book.files import split_mark
from tool.book.models.run import ScoreSheet
from tool.book.reader import Book
from tool.book.writes import changing, exclusive
from tool.core import actions
from tool.core.errors import ToolError
from tool.core.names import did_you_mean
from tool.report.markdown import render
from tool.scoring.progress import Progress, ToDo
from tool.theses.terms import as_model


def carry(root: Path, symbols: Sequence[str]) -> list[ToDo]:
    """Carry the scores of these symbols, or of every quiet one. A file that has any answer is left alone."""
    with exclusive(root), changing((book := Book(root)).files) as change:
        book.refuse_copies()
        run = runs.open_run(book)
        progress = Progress(run)
        quiet = {each.symbol: each for each in progress.quiet}
        for symbol in symbols:
            if symbol not in quiet:
                raise ToolError("not_quiet", _why_not(progress, symbol), actions.STATUS)
        carried = [quiet[symbol] for symbol in symbols or quiet]
        change.write_all({each.scores: _carried(run, each) for each in carried})
    return carried


def _carried(run: runs.Run, quiet: ToDo) -> bytes:
    """The blank form is replaced. A file that was written in keeps every line, and gains one."""
    content = run.book.files.read(quiet.scores) or b""
    mark, encoding, text = split_mark(content)
    if text.split() in ([], render("scores.yaml", symbol=quiet.symbol, review=run).split()):
        return render("carried.yaml", run=quiet.scored_in).encode()
    newline, line = "\r\n" if "\r\n" in text else "\n", f"carried_from: {quiet.scored_in}"
    content = mark + f"{text.removesuffix(newline)}{newline}{line}{newline}".encode(encoding)
    sheet = as_model(content, ScoreSheet)
    if not sheet or sheet.carried_from != quiet.scored_in:
        raise ToolError("cannot_edit", f"{quiet.scores} could not be changed safely. Type `{line}` there.")
    return content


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
