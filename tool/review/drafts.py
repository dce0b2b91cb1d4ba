"""Filing a draft: its scores, observations and summary each go to their own file."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import yaml

from tool.book import runs
from tool.book.models.draft import Draft
from tool.book.models.run import Answer, ScoreSheet
from tool.book.reader import Book
from tool.book.writes import Change, changing, exclusive, refuse_if_saved
from tool.core import actions
from tool.core.errors import ToolError
from tool.core.names import did_you_mean, parse_symbol, quoted
from tool.report.markdown import render
from tool.theses.observations import read_prose

_COMMENT = re.compile(r"[ \t]+#")
_MARK_IN_TEXT = re.compile(r"[ \t]+#\S")


class Filed(NamedTuple):
    paths: list[str]
    # The folder with a copy of each file whose text the filing replaced.
    replaced: str | None = None


class _Part(NamedTuple):
    path: str
    text: str
    replaces_work: bool


def file_draft(root: Path) -> Filed:
    """File the open review's draft and remove it, or refuse and change nothing."""
    with exclusive(root), changing((book := Book(root)).files) as change:
        run = runs.open_run(book)
        path = run.path(runs.DRAFT)
        if misnamed := [each for each in run.drafts if each != path]:
            message = (
                f"{misnamed[0]} was not filed: only {runs.DRAFT} is. Rename it, or move it out of the review."
            )
            raise ToolError("invalid_book", message, actions.NEXT)
        try:
            parts = list(_parts(run, _read(run)))
        except ToolError as error:
            raise ToolError(
                "invalid_book", f"Nothing of {path} was filed: {error.message}", actions.NEXT
            ) from None
        to_keep = [part.path for part in parts if part.replaces_work]
        if "#" in book.text(path):
            # Its comments go to no file.
            to_keep.append(path)
        replaced = _keep_copies(run, change, to_keep) if to_keep else None
        change.write_all({part.path: part.text for part in parts})
        refuse_if_saved(book.files, path)
        (root / path).unlink(missing_ok=True)
    return Filed([part.path for part in parts], replaced)


def _keep_copies(run: runs.Run, change: Change, paths: list[str]) -> str:
    """Until finalize no commit holds a scorer's text, and nothing tells a person's from an agent's."""
    files, top = run.book.files, run.path(runs.REPLACED)
    last = max((int(name) for name in files.names(top) if name.isdecimal()), default=0)
    folder = f"{top}/{last + 1}"
    change.write(f"{top}/.gitignore", "*\n")
    for path in paths:
        change.write(folder + path.removeprefix(run.folder), files.read(path) or b"")
    return folder


def _read(run: runs.Run) -> Draft:
    path = run.path(runs.DRAFT)
    draft = run.book.load(path, Draft)
    if line := _cut_line(run.book.text(path)):
        raise _fault(f"YAML drops what follows a # in line {line}. Put that text in quotes, or take it out.")
    return draft


def _cut_line(text: str) -> int | None:
    """The first line whose # may be part of a sentence: it follows unquoted words, or starts a word, as in "#1"."""
    for token in yaml.scan(text, yaml.CSafeLoader):
        if isinstance(token, yaml.ScalarToken) and token.plain:
            mark = _COMMENT if " " in token.value else _MARK_IN_TEXT
        elif isinstance(token, yaml.ValueToken):
            mark = _MARK_IN_TEXT
        else:
            continue
        if (end := token.end_mark) and mark.match(text, end.index):
            return end.line + 1
    return None


def _parts(run: runs.Run, draft: Draft) -> Iterator[_Part]:
    """What the draft leaves blank or out stays as it is."""
    watchlist = run.watchlist
    for symbol, answers in draft.scores.items():
        if symbol not in watchlist.symbols:
            raise _unknown(symbol, watchlist.symbols, "symbol")
        for name in answers:
            if name not in run.rubric.dimensions:
                raise _unknown(name, run.rubric.dimensions, "dimension")
        if given := {name: each for name, each in answers.items() if not each.is_blank}:
            yield _scores(run, symbol, draft.scorer, given)
    notes: dict[str, list[str]] = {}
    for typed, text in draft.observations.items():
        subject = _subject(typed, [*watchlist.theses, *watchlist.symbols])
        if text.strip():
            notes.setdefault(subject, []).append(text.strip())
    for subject, texts in notes.items():
        yield _prose(run, f"{runs.OBSERVATIONS}/{subject}.md", "\n\n".join(texts))
    if draft.summary.strip():
        yield _prose(run, runs.SUMMARY, draft.summary.strip())


def _subject(typed: str, known: Collection[str]) -> str:
    """The review's own spelling of a thesis or symbol."""
    spellings = [typed, typed.lower()]
    with suppress(ValueError):
        spellings.append(parse_symbol(typed))
    for name in spellings:
        if name in known:
            return name
    raise _unknown(typed, known, "thesis or symbol")


def _unknown(typed: str, known: Collection[str], kind: str) -> ToolError:
    return _fault(f"{quoted(typed)} is no {kind} of this review{did_you_mean(typed, known) or '.'}")


def _prose(run: runs.Run, file: str, text: str) -> _Part:
    path = run.path(file)
    return _Part(path, f"{text}\n", read_prose(run, path) not in text)


def _scores(run: runs.Run, symbol: str, scorer: str, answers: dict[str, Answer]) -> _Part:
    path, before = run.path(f"{runs.SCORES}/{symbol}.yaml"), ScoreSheet()
    if document := run.score_documents.get(symbol):
        path, before = document.path, run.book.require(document)
        form = render("scores.yaml", symbol=symbol, review=run).splitlines()
        written = "".join(line for line in run.book.text(path).splitlines() if line not in form)
        if written.count("#") > before.model_dump_json().count("#"):
            raise _fault(
                f"{path} has comments that would be lost. Edit that file itself, and take {symbol} out of the draft."
            )
    earlier = {name: each for name, each in before.scores.items() if not each.is_blank}
    if scorer and earlier.keys() - answers.keys():
        # The answers that stay are still their own scorer's.
        scorer = ", ".join(dict.fromkeys(filter(None, f"{before.scorer}, {scorer}".split(", "))))
    merged = dict.fromkeys(run.rubric.dimensions, Answer()) | before.scores | answers
    text = render("scored.yaml", scorer=scorer or before.scorer, answers=merged)
    return _Part(path, text, any(merged[name] != each for name, each in earlier.items()))


def _fault(message: str) -> ToolError:
    return ToolError("invalid_book", message)
