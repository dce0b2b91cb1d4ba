"""Writing hypothesis files. Whatever `validate` would call an error is refused, and nothing is written."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from tool.book import layout, runs
from tool.book.models.thesis import Hypothesis
from tool.book.reader import Book
from tool.book.writes import changing, exclusive_if_in_git
from tool.core import clock
from tool.core.actions import NextAction
from tool.core.errors import ToolError, WrongCall
from tool.core.figures import plain
from tool.core.names import did_you_mean, quoted
from tool.core.text import one_line
from tool.lint.validate import validate
from tool.portfolio.watchlist import require_thesis
from tool.setup.editors import with_schema_line

Terms = Mapping[str, Any]
_TERMS = ("claim", "invalidated_if", "due", "probability", "test", "when")


def new_hypothesis(book: Book, slug: str, terms: Terms) -> str:
    """Returns its id."""
    with _afresh(book) as book:
        require_thesis(book, slug)
        name, text = _new_file(book, slug, terms)
        _write(book, {_path(slug, name): text})
    return f"{slug}/{name}"


def resolve(book: Book, id: str, status: str, resolution: str) -> str:
    with _afresh(book) as book:
        slug, name, _ = _active(book, id)
        _write(book, {_path(slug, name): _ended(book, _path(slug, name), status, resolution)})
    return f"{slug}/{name}"


def revise(book: Book, id: str, resolution: str, changes: Terms) -> tuple[str, str]:
    """Returns its id, and its successor's."""
    with _afresh(book) as book:
        slug, name, old = _active(book, id)
        if not changes:
            raise WrongCall(
                "usage",
                "Give what changes, such as --due or --probability. To just end it, resolve it as void.",
            )
        terms = {key: getattr(old, key) for key in _TERMS} | {"bear": old.is_bear, **changes}
        successor, text = _new_file(book, slug, terms)
        # A revision that was killed between its two files has written this successor already.
        others = book.hypothesis_documents(slug).keys() - {name}
        successor = next((each for each in others if book.text(_path(slug, each)) == text), successor)
        ended = _ended(book, _path(slug, name), "revised", resolution, replaced_by=successor)
        _write(book, {_path(slug, successor): text, _path(slug, name): ended})
    return f"{slug}/{name}", f"{slug}/{successor}"


def path_of(id: str) -> str:
    return _path(*id.split("/"))


@contextmanager
def _afresh(book: Book) -> Iterator[Book]:
    """Lock the book and read it again: the caller's copy may lack a hypothesis that was written since."""
    with exclusive_if_in_git(book.root):
        yield Book(book.root)


def _path(slug: str, name: str) -> str:
    return f"{layout.THESES}/{slug}/{name}.yaml"


def _active(book: Book, id: str) -> tuple[str, str, Hypothesis]:
    slug, _, name = id.strip("[]").removeprefix(f"{layout.THESES}/").removesuffix(".yaml").partition("/")
    if not name:
        raise WrongCall(
            "usage", f"Name a hypothesis by its thesis and its file, as in ai-compute/H1, not {quoted(id)}."
        )
    require_thesis(book, slug)
    documents, status = (
        book.hypothesis_documents(slug),
        NextAction(("thesis", "status", slug), "List its hypotheses"),
    )
    if name not in documents:
        raise ToolError(
            "unknown_hypothesis",
            f"{slug} has no {quoted(name)}{did_you_mean(name, documents) or '.'}",
            status,
        )
    hypothesis = book.require(documents[name])
    if hypothesis.status != "active":
        raise ToolError("already_ended", f"{slug}/{name} is already {hypothesis.status}.", status)
    return slug, name, hypothesis


def _new_file(book: Book, slug: str, terms: Terms) -> tuple[str, str]:
    today, claim = clock.today(), one_line(terms["claim"])
    if not claim:
        raise WrongCall("usage", "The claim is empty.")
    if terms["due"] is None or terms["due"] <= today:
        raise WrongCall("usage", f"A forecast needs a --due after today, {today}.")
    if terms.get("bear") and not Hypothesis(claim=claim).is_bear:
        claim = f"BEAR: {claim}"
    fields = {**terms, "claim": claim, "created": today, "status": "active"}
    order = ("claim", "invalidated_if", "created", "due", "probability", "test", "when", "status")
    kept = {key: fields[key] for key in order if fields.get(key) not in (None, "", "due")}
    taken = [
        int(name[1:]) for name in book.hypothesis_documents(slug) if name[0] in "Hh" and name[1:].isdecimal()
    ]
    name = f"H{max(taken, default=0) + 1}"
    # The lock does not hold an editor off. A file that is saved there meanwhile stops the write.
    book.files.note(_path(slug, name), None)
    return name, with_schema_line(_path(slug, name), _updated("", kept))


def _ended(book: Book, path: str, status: str, resolution: str, **more: str) -> str:
    fields = {"status": status, "resolved": clock.today(), "resolution": resolution, **more}
    # Its citations are then checked against that run for good.
    if opened := runs.open_runs(book):
        fields["resolved_in"] = opened[0].name
    return _updated(book.text(path), fields)


def _updated(text: str, fields: Terms) -> str:
    """The file with these keys set, and its comments kept."""
    yaml = YAML()
    yaml.width, yaml.preserve_quotes = 2**20, True
    document = yaml.load(text) or {}
    for key, value in fields.items():
        if key in ("claim", "invalidated_if", "resolution"):
            value = DoubleQuotedScalarString(one_line(value))
        document[key] = yaml.load(plain(value)) if isinstance(value, Decimal) else value
    written = io.StringIO()
    yaml.dump(document, written)
    return written.getvalue()


def _write(book: Book, texts: Mapping[str, str]) -> None:
    with changing(book.files) as change:
        change.write_all(texts)
        if errors := [each for each in validate(Book(book.root), errors_only=True) if each.path in texts]:
            listed = "\n".join(f"{each.rule}: {each.message}" for each in errors)
            raise ToolError(
                "invalid_hypothesis",
                f"Nothing was written.\n{listed}",
                NextAction(("rule", errors[0].rule), "Read the rule"),
            )
