"""Filing a draft: its scores, observations and summary each go to their own file."""

from collections.abc import Collection, Iterator
from pathlib import Path

from tool.book import runs
from tool.book.models.draft import Draft
from tool.book.models.run import Answer, ScoreSheet
from tool.book.reader import Book
from tool.book.writes import changing, exclusive, refuse_if_saved
from tool.core import actions
from tool.core.errors import ToolError
from tool.core.names import did_you_mean, quoted
from tool.report.markdown import render


def file_draft(root: Path) -> list[str]:
    """File the open review's draft and remove it, or refuse and change nothing. Return the paths written."""
    with exclusive(root), changing((book := Book(root)).files) as change:
        run = runs.open_run(book)
        path = run.path(runs.DRAFT)
        files = dict(_files(run, _read(run)))
        for target, text in files.items():
            change.write(target, text)
        refuse_if_saved(book.files, path)
        (root / path).unlink(missing_ok=True)
    return list(files)


def _read(run: runs.Run) -> Draft:
    path = run.path(runs.DRAFT)
    try:
        draft = run.book.load(path, Draft)
    except ToolError as error:
        raise _refusal(run, error.message) from None
    lines = run.book.text(path).splitlines()
    if _has_comment([line for line in lines if not line.lstrip().startswith("#")], draft):
        raise _refusal(
            run, "YAML drops what follows a # in its line. Put that text in quotes, or take it out."
        )
    return draft


def _has_comment(lines: list[str], read: Draft | ScoreSheet) -> bool:
    return "".join(lines).count("#") > read.model_dump_json().count("#")


def _files(run: runs.Run, draft: Draft) -> Iterator[tuple[str, str]]:
    watchlist = run.watchlist
    for symbol, answers in draft.scores.items():
        _require(run, symbol, watchlist.symbols, "symbol")
        for name in answers:
            _require(run, name, run.rubric.dimensions, "dimension")
        yield _score_file(run, symbol, draft.scorer, answers)
    for subject, text in draft.observations.items():
        _require(run, subject, [*watchlist.theses, *watchlist.symbols], "thesis or symbol")
        if text.strip():
            yield run.path(f"{runs.OBSERVATIONS}/{subject}.md"), f"{text.strip()}\n"
    if draft.summary.strip():
        yield run.path(runs.SUMMARY), f"{draft.summary.strip()}\n"


def _require(run: runs.Run, name: str, known: Collection[str], kind: str) -> None:
    if name not in known:
        raise _refusal(run, f"{quoted(name)} is no {kind} of this review{did_you_mean(name, known) or '.'}")


def _score_file(run: runs.Run, symbol: str, scorer: str, answers: dict[str, Answer]) -> tuple[str, str]:
    """The dimensions that the draft leaves out stay as they are."""
    form = render("scores.yaml", symbol=symbol, review=run).splitlines()
    path, before = run.path(f"{runs.SCORES}/{symbol}.yaml"), ScoreSheet()
    if document := run.score_documents.get(symbol):
        path, before = document.path, run.book.require(document)
        lines = [line for line in run.book.text(path).splitlines() if line not in form]
        if _has_comment(lines, before):
            raise _refusal(run, f"{path} has comments that would be lost. Edit that file itself.")
    merged = dict.fromkeys(run.rubric.dimensions, Answer()) | before.scores | answers
    return path, render("scored.yaml", scorer=scorer or before.scorer, answers=merged)


def _refusal(run: runs.Run, why: str) -> ToolError:
    return ToolError("invalid_book", f"Nothing of {run.path(runs.DRAFT)} was filed: {why}", actions.NEXT)
