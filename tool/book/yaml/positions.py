"""Lines and columns of YAML values. Only a file with a fault pays for finding them."""

import re
from collections.abc import Iterable
from typing import Any

import yaml

from tool.book.faults import Fault, Keys, Position, position_at
from tool.book.yaml.reader import start_of


def place(text: str, faults: Iterable[Fault]) -> list[Fault]:
    """Give each fault its position. One on a missing key points at the nearest thing that is there."""
    faults = list(faults)
    wanted = {fault.keys[:length] for fault in faults for length in range(1, len(fault.keys) + 1)}
    found = _positions(text, wanted) if wanted else {}

    def position(fault: Fault) -> Position:
        for length in range(len(fault.keys), 0, -1):
            if pair := found.get(fault.keys[:length]):
                return pair[0] if fault.on_key or length < len(fault.keys) else pair[1]
        return 1, 1

    return [
        fault if fault.position else _narrowed(text, fault._replace(position=position(fault)))
        for fault in faults
    ]


def as_written(words: str) -> re.Pattern[str]:
    """Finds a value's words in the file, where they may be folded over lines or have their quotes escaped."""
    spellings = {" ": r"(?: *\n *+| )", "'": "''?", '"': r'\\?"'}
    return re.compile("".join(spellings.get(letter) or re.escape(letter) for letter in words))


def _narrowed(text: str, fault: Fault) -> Fault:
    """From the start of a value to the words at fault, unless escapes have changed their spelling."""
    line, column = fault.position or (1, 1)
    if not fault.words:
        return fault._replace(anchor=line)
    at = sum(len(each) + 1 for each in text.split("\n", line - 1)[: line - 1]) + column - 2
    pattern = as_written(fault.words[0])
    for _ in range(fault.words[1] + 1):
        if not (found := pattern.search(text, at + 1)):
            return fault._replace(anchor=line, fix=None)
        at = found.start()
    if not fault.keys:
        paragraph = text.rfind("\n\n", 0, at) + 1
        comments = re.compile(r"(?:\s*<!--.*-->[ \t]*\n)*\s*").match(text, paragraph)
        line = position_at(text, comments.end() if comments else paragraph)[0]
    return fault._replace(position=position_at(text, at), anchor=line)


def _positions(text: str, wanted: set[Keys]) -> dict[Keys, tuple[Position, Position]]:
    """Where the key and the value of each wanted path start."""
    next_event: Any = yaml.CBaseLoader(text).get_event
    found: dict[Keys, tuple[Position, Position]] = {}

    def skip(event: Any) -> None:
        depth = int(isinstance(event, yaml.CollectionStartEvent))
        while depth:
            event = next_event()
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)

    def visit(start: Any, keys: Keys) -> None:
        index = 0
        while len(found) < len(wanted) and not isinstance(first := next_event(), yaml.CollectionEndEvent):
            in_mapping = isinstance(start, yaml.MappingStartEvent)
            value = next_event() if in_mapping else first
            path = (*keys, first.value if in_mapping else index)
            index += 1
            if path in wanted:
                found[path] = start_of(first), start_of(value)
            if path in wanted and isinstance(value, yaml.CollectionStartEvent):
                visit(value, path)
            else:
                skip(value)

    while (event := next_event()) and not isinstance(event, yaml.CollectionStartEvent):
        pass
    if event:
        visit(event, ())
    return found
