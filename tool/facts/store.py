"""`inputs/facts.json`: a JSON array with one fact a line, so that a diff reads well."""

import json
import re
from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from typing import Any, TypeVar

from tool.book import runs
from tool.book.faults import Fault, Unreadable
from tool.core.figures import json_value
from tool.facts.model import Fact, Facts

T = TypeVar("T")


def to_json(facts: Iterable[Fact]) -> str:
    encode = json.JSONEncoder(default=json_value, ensure_ascii=False).encode
    lines = (
        encode({key: value for key, value in fact._asdict().items() if value not in (None, ())})
        for fact in facts
    )
    return "[\n" + ",\n".join(lines) + "\n]\n"


def parse_figures(text: str) -> Any:
    return json.loads(text, parse_float=Decimal, parse_int=Decimal)


def load_input(run: runs.Run, file: str, convert: Callable[[Any], T]) -> T:
    path = run.path(file)
    try:
        return convert(parse_figures(run.book.text(path)))
    except (Unreadable, ValueError, TypeError, KeyError):
        raise run.book.refusal([Fault(path, "this is not the file that gather wrote")]) from None


def load_facts(run: runs.Run) -> Facts:
    return load_input(run, runs.FACTS, lambda entries: {entry["id"]: _fact(entry) for entry in entries})


def fact_ids(run: runs.Run) -> set[str]:
    """Without parsing the file, which would take `validate` several times as long."""
    content = run.read(runs.FACTS).decode(errors="replace")
    return set(re.findall(r'\n\{"id": "([^"]+)"', content))


def _fact(entry: dict[str, Any]) -> Fact:
    for key in ("as_of", "known"):
        if key in entry:
            entry[key] = date.fromisoformat(entry[key])
    return Fact(**{**entry, "inputs": tuple(entry.get("inputs", ()))})
