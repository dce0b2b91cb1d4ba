"""Adding a quotation of a filing to the open run's research."""

import json
import re
from itertools import count

from tool.analysis.citing import citable_in
from tool.analysis.proofs import prove
from tool.book import runs
from tool.book.faults import Unreadable
from tool.book.models.research import Research, Source
from tool.book.reader import Book
from tool.book.writes import exclusive_if_in_git, write_file
from tool.book.yaml import reader
from tool.core.doubts import Doubt
from tool.core.errors import ToolError
from tool.facts.model import RESEARCH, Fact

_WORDS_IN_A_NAME = 4


def add_quotation(run: runs.Run, filing: str, quote: str, name: str | None) -> Fact:
    source = Source(filing=filing, quote=quote)
    if isinstance(doubt := prove(run, {"": source})[""], Doubt):
        raise ToolError("invalid_book", f"That passage cannot be quoted: {doubt}.")
    id = f"{RESEARCH}/{_append(run, source, name)}"
    fact = citable_in(runs.Run(Book(run.book.root), run.name))(id)
    assert fact
    return fact


def _append(run: runs.Run, source: Source, name: str | None) -> str:
    """Append the entry, unless the file has it. Return its name."""
    with exclusive_if_in_git(run.book.root):
        book = Book(run.book.root)
        path = run.path(runs.RESEARCH)
        if runs.Run(book, run.name).status != "open":
            raise ToolError("no_open_run", f"{run.name} was closed meanwhile.")
        entries = book.load(path, Research).root
        for known, each in entries.items():
            if each.digest == source.digest and name in (None, known):
                return known
        if name in entries:
            raise ToolError("already_exists", f"{path} has another entry named {name}. Choose a new --name.")
        name = name or _free_name(source, set(entries))
        before = book.text(path).replace("\r\n", "\n").rstrip("\n")
        entry = (
            f"{name}:\n  filing: {source.filing}\n  quote: {json.dumps(source.quote, ensure_ascii=False)}\n"
        )
        text = f"{before}\n{entry}" if before else entry
        if not _holds(path, text, [*entries, name]):
            message = f"{path} cannot be appended to. Start each entry on a line of its own, unindented."
            raise ToolError("invalid_book", message)
        ending = "\r\n" if b"\r\n" in (book.files.read(path) or b"") else "\n"
        write_file(book.files, path, text.replace("\n", ending).encode())
    return name


def _free_name(source: Source, taken: set[str]) -> str:
    symbol = (source.filing or "").partition("/")[0]
    words = re.findall("[a-z]{3,12}", source.quote.lower())[:_WORDS_IN_A_NAME]
    stem = "-".join([*re.findall("[a-z0-9]+", symbol.lower()), *words])[:56].rstrip("-")
    return next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}") not in taken)


def _holds(path: str, text: str, names: list[str]) -> bool:
    try:
        raw, faults = reader.parse(path, text)
    except Unreadable:
        return False
    return not faults and list(raw) == names
