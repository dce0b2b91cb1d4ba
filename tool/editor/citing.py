"""Facts at the cursor: completing an id, explaining it, and finding where it is written."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from tool.analysis.citing import citable_in
from tool.book import layout, runs
from tool.book.models.thesis import Hypothesis
from tool.book.reader import Book
from tool.editor.lines import Lines
from tool.facts.citable import Citable
from tool.facts.citations import Citation, mentions
from tool.facts.model import RESEARCH, Fact

# The editor asks again as more is typed.
_MOST_OFFERED = 150
_ID_LETTERS = r"[\w/.^&~@=-]*"
_OPEN_BRACKET = re.compile(rf"\[(?P<before>[^\[\]]*?)(?P<typed>(?!=){_ID_LETTERS})$")
_ENDS_IN_FIGURE = re.compile(r"\d(?:%|[xKMBT]| [A-Z]{3}| shares?| days?| [mb]illion)? *$")


class Place(NamedTuple):
    path: str
    line: int
    start: int
    end: int


def citable_from(book: Book, path: str) -> Citable | None:
    """A run's files cite that run. A hypothesis cites the run that it names, or else the open review."""
    name = layout.run_of(path)
    if layout.is_hypothesis(path):
        raw = book.document(path, Hypothesis).raw
        named = str(raw.get("resolved_in")) if isinstance(raw, dict) else ""
        name = named if layout.is_run_name(named) else next((run.name for run in runs.open_runs(book)), None)
    return citable_in(runs.Run(book, name)) if name else None


def completions(citable: Citable, path: str, lines: Lines, at: types.Position) -> list[types.CompletionItem]:
    """Each fact's id, and where no figure comes before the bracket, the figure with the id."""
    line, column = lines[at.line], lines.column(at)
    opened = _OPEN_BRACKET.search(line, max(0, column - 500), column)
    if not opened:
        return []
    rest = re.compile(rf"(?P<id>{_ID_LETTERS}(?<!\.))?(?P<closed>[^\[\]]*\])?").match(line, column)
    is_closed = bool(rest and rest["closed"])
    end = column + len(rest["id"] or "") if rest and is_closed else column
    replaced = lines.range(at.line, opened.start("typed"), end)
    before = line[: opened.start()]
    wants_figure = not opened["before"].strip() and not _ENDS_IN_FIGURE.search(before)
    closing = "" if is_closed or opened["before"].startswith("=") else "]"
    gap = " " if before[-1:].isalnum() else ""

    items: list[types.CompletionItem] = []
    for fact in _matching(citable, opened["typed"], layout.stem(path)):
        offers: dict[str, list[types.TextEdit] | None] = {fact.id: None}
        if wants_figure and fact.value is not None and fact.text is None:
            bracket = lines.range(at.line, opened.start(), opened.start())
            offers[f"{fact.shown} [{fact.id}]"] = [types.TextEdit(bracket, f"{gap}{fact.shown} ")]
        for label, figure in offers.items():
            items.append(
                types.CompletionItem(
                    label,
                    kind=types.CompletionItemKind.Value,
                    detail=f"{fact.shown}{fact.caution}",
                    documentation=fact.label,
                    filter_text=fact.id,
                    sort_text=f"{len(items):04}",
                    text_edit=types.TextEdit(replaced, fact.id + closing),
                    additional_text_edits=figure,
                )
            )
    return items


def _matching(citable: Citable, typed: str, own: str) -> Iterator[Fact]:
    """Those of the file's own symbol or thesis first, then those of no symbol."""
    typed = typed.lower()
    ids = [id for id in citable.ids() if typed in id.lower()]
    ids.sort(key=lambda id: (not id.startswith(f"{own}/"), id.partition("/")[0].isupper()))
    return filter(None, map(citable, ids[:_MOST_OFFERED]))


def citation_at(lines: Lines, at: types.Position) -> Citation | None:
    """Its start is a column. The whole text is read, since brackets may be folded over lines."""
    above, column = sum(len(line) + 1 for line in lines.lines[: at.line]), lines.column(at)
    cited = (Citation(id, start - above) for id, start in mentions(" ".join(lines.lines)))
    return next((each for each in cited if each.start <= column <= each.start + len(each.id)), None)


def _origin(citable: Citable, id: str) -> tuple[runs.Run, str]:
    """The run that holds the fact, and its id there."""
    plain, _, when = id.partition("@")
    earlier = citable.of_earlier_run(when) if when else None
    return (earlier.run, plain) if earlier else (citable.run, id)


def explanation(citable: Citable, fact: Fact) -> str:
    manifest = _origin(citable, fact.id)[0].manifest_document.value
    batch = manifest.batches.get(fact.batch or "") if manifest else None
    if batch:
        source = ", ".join(filter(None, (batch.source, fact.link or batch.url)))
    else:
        source = f"computed from {', '.join(fact.inputs)}" if fact.inputs else fact.link or ""
    parts = [
        f"{fact.label}: {fact.shown}",
        fact.missing,
        fact.note,
        f"As of {fact.as_of}" if fact.as_of else None,
        f"Source: {source}" if source else None,
    ]
    return "\n".join(filter(None, parts))


def definition(citable: Citable, id: str) -> Place | None:
    """Its line in a packet. A fact that no packet shows is found in the run's facts."""
    run, id = _origin(citable, id)
    book, (subject, _, name) = run.book, id.partition("/")
    if subject == RESEARCH:
        return _search(book, run.path(runs.RESEARCH), rf"^[\"']?({re.escape(name)})[\"']?:")
    if id not in citable.facts.ids and subject in book.thesis_documents:
        document = book.hypothesis_documents(subject).get(name)
        if document or name == "thesis":
            return Place((document or book.thesis_documents[subject]).path, 0, 0, 0)
    packets = [*book.paths_in(run.path("holdings"), ".md"), *book.paths_in(run.path("theses"), ".md")]
    paths = sorted([run.path(runs.OVERVIEW), *packets], key=lambda path: layout.stem(path) != subject)
    found = (_search(book, path, rf"[\[ ]({re.escape(id)})[\],;]") for path in paths)
    return next(filter(None, found), None) or _search(
        book, run.path(runs.FACTS), rf'^{{"id": "({re.escape(id)})"'
    )


def _search(book: Book, path: str, pattern: str) -> Place | None:
    text = book.text(path)
    if not (found := re.search(pattern, text, re.MULTILINE)):
        return None
    start = found.start(1) - text.rfind("\n", 0, found.start(1)) - 1
    return Place(path, text.count("\n", 0, found.start(1)), start, start + len(found[1]))
