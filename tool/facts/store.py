"""`inputs/facts.json`: a JSON array with one fact a line, so that a diff reads well."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, KeysView
from contextlib import contextmanager, suppress
from datetime import date
from decimal import Decimal
from functools import cache, cached_property
from io import BytesIO
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from tool.book import runs
from tool.book.faults import Fault, Unreadable
from tool.book.files import decode_lines
from tool.book.reader import Book
from tool.core.doubts import Doubt, in_turn
from tool.core.errors import ToolError
from tool.core.figures import json_value
from tool.core.sectors import respelt_id
from tool.facts.model import ESTIMATED, Fact, Facts, Period, Scope

T = TypeVar("T")
_DECODER = json.JSONDecoder(parse_float=Decimal, parse_int=Decimal)
_encode = json.JSONEncoder(default=json_value, ensure_ascii=False).encode
_day = cache(date.fromisoformat)
# Where each fact's line starts, by run and then by id. The readers of a book share them: a command has several.
_OFFSETS: WeakKeyDictionary[Book, dict[str, dict[str, int]]] = WeakKeyDictionary()


def to_json(facts: Iterable[Fact]) -> bytes:
    """Line by line into one buffer, since a list of the lines is larger than the whole."""
    content = BytesIO()
    content.write(b"[\n")
    for number, fact in enumerate(facts):
        content.write(b",\n" if number else b"")
        content.write(_encode(_entry(fact)).encode())
    content.write(b"\n]\n")
    return content.getvalue()


def _entry(fact: Fact) -> dict[str, object]:
    entry = fact._asdict() | {
        "doubt": fact.doubt and _doubt_entry(fact.doubt),
        "scope": fact.scope and {key: value for key, value in fact.scope._asdict().items() if value},
        "note": fact.note,
        "estimated": fact.estimated or None,
        "is_verified": fact.is_verified or None,
        "is_hypothesis": fact.is_hypothesis or None,
    }
    return {key: value for key, value in entry.items() if value is not None and value != ()}


def _doubt_entry(doubt: Doubt) -> dict[str, object]:
    entry: dict[str, object] = {"cause": doubt.cause, "remedy": doubt.remedy}
    return entry if doubt.parts is None else entry | {"parts": list(map(_doubt_entry, doubt.parts))}


def sections_json(sections: dict[str, list[Any]]) -> str:
    """Named lists, likewise with one item a line."""
    parts = (
        f'"{name}": [' + ",".join(f"\n{_encode(item)}" for item in items) + "\n]"
        for name, items in sections.items()
    )
    return "{\n" + ",\n".join(parts) + "\n}\n"


def parse_figures(text: str) -> Any:
    return _DECODER.decode(text)


def load_input(run: runs.Run, file: str, convert: Callable[[Any], T]) -> T:
    with _as_gathered(run, file) as text:
        return convert(parse_figures(text))


@contextmanager
def _as_gathered(run: runs.Run, file: str) -> Iterator[str]:
    """The file's text, which the book does not keep: it may be many megabytes."""
    try:
        yield decode_lines(run.book.files.read(run.path(file)) or b"")
    except (Unreadable, ValueError, TypeError, KeyError, AttributeError):
        raise _not_as_gathered(run, file) from None


def _not_as_gathered(run: runs.Run, file: str) -> ToolError:
    return run.book.refusal([Fault(run.path(file), "this is not the file that gather wrote")])


def load_charts(run: runs.Run) -> dict[str, Any]:
    """Only a weekly review has any."""
    return load_input(run, runs.CHARTS, dict) if run.read(runs.CHARTS) else {}


def load_facts(run: runs.Run, only: Callable[[str], bool] = bool) -> Facts:
    """`only` picks among them by id."""

    def converted(entry: dict[str, Any]) -> object:
        """As each is parsed, since all the entries together are thrice the size of their facts."""
        if "id" not in entry:
            return entry
        return _fact(entry) if only(entry["id"]) else None

    with _as_gathered(run, runs.FACTS) as text:
        facts = json.loads(text, parse_float=Decimal, parse_int=Decimal, object_hook=converted)
        return {fact.id: fact for fact in facts if fact is not None}


class FactLines:
    """A run's facts, each parsed only when asked for: `validate` needs a few hundred of some thousands."""

    def __init__(self, run: runs.Run) -> None:
        self._run = run
        self._parsed: dict[str, Fact | None] = {}

    @cached_property
    def _offsets(self) -> dict[str, int]:
        by_run = _OFFSETS.setdefault(self._run.book, {})
        if self._run.name not in by_run:
            offsets, offset = {}, 0
            for line in BytesIO(self._run.read(runs.FACTS)):
                if id := _id_in(line):
                    offsets[sys.intern(id)] = offset
                offset += len(line)
            by_run[self._run.name] = offsets
        return by_run[self._run.name]

    @property
    def ids(self) -> KeysView[str]:
        return self._offsets.keys()

    def get(self, id: str) -> Fact | None:
        if id in self._parsed:
            return self._parsed[id]
        if (stored := respelt_id(id, self.ids)) != id:
            fact = self.get(stored)
            return fact._replace(id=id) if fact else None
        if id in self._offsets:
            line = self._run.book.files.line_at(self._run.path(runs.FACTS), self._offsets[id])
            if _id_in(line) != id:
                raise _not_as_gathered(self._run, runs.FACTS)
            with suppress(ValueError, TypeError):
                self._parsed[id] = _fact(parse_figures(line.decode(errors="replace").rstrip(",\r\n")))
        return self._parsed.get(id)


def _id_in(line: bytes) -> str:
    return line.split(b'"', 4)[3].decode(errors="replace") if line.startswith(b'{"id": "') else ""


def _fact(entry: dict[str, Any]) -> Fact:
    for key in ("as_of", "known", "superseded"):
        if key in entry:
            entry[key] = _day(entry[key])
    # Each company's facts repeat the same words.
    for key in ("id", "label", "unit", "batch", "missing"):
        if key in entry:
            entry[key] = sys.intern(entry[key])
    if "period" in entry:
        entry["period"] = Period(entry["period"])
    if "scope" in entry:
        since = entry["scope"].get("since")
        entry["scope"] = Scope(**entry["scope"] | {"since": since and _day(since)})
    note, is_estimate = entry.pop("note", None) or "", entry.pop("estimated", False)
    if "doubt" in entry:
        entry["doubt"] = _doubt(**entry["doubt"])
    elif is_estimate:
        entry["doubt"] = ESTIMATED
    elif note.startswith("provisional: "):
        # Runs of 0.1.0 hold a doubt only as its note.
        clauses = note.removeprefix("provisional: ").split("; ")
        entry["doubt"] = in_turn(
            [Doubt(each, parts=() if each.startswith("see ") else None) for each in clauses]
        )
    return Fact(**{**entry, "inputs": tuple(map(sys.intern, entry.get("inputs", ())))})


def _doubt(cause: str, remedy: str = "", parts: list[dict[str, Any]] | None = None) -> Doubt:
    return Doubt(cause, remedy, None if parts is None else tuple(_doubt(**each) for each in parts))
