"""YAML to dicts, lists and text.

Every scalar stays text, so that `ON`, `0700` and `19.90` reach the models as they were typed. A key with no
value is left out, so that it takes its default.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import yaml
from yaml import MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent, SequenceStartEvent

from tool.book.faults import Fault, Position, Unreadable, position_at
from tool.core.names import quoted

MAX_DEPTH = 20
_NULLS = frozenset(("", "~", "null"))
_PROSE_KEYS = {
    *("why", "title", "claim", "invalidated_if", "resolution", "narrative", "notes", "note", "guidance"),
    *("risks", "core_thesis", "name", "who", "goals", "philosophy", "temperament", "asks", "quote"),
}
_MARK_IN_TEXT = re.compile(r"[ \t]+#(?!waive)\S")
_BLOCK_TEXT = "put the text in double quotes, or under `key: |` on indented lines"
_SYNTAX_HINTS = (
    (r"^(<{7}|={7}|>{7})", "this is a merge-conflict marker; keep one side and delete the markers"),
    (r"^ *\t", "indent with spaces, not tabs"),
    ("^```", "this is a Markdown code fence; delete it and the one that closes it"),
    (r"^\s*-?\s*\w+: [^\"'{\[].*: ", f"a colon and a space start a new key; {_BLOCK_TEXT}"),
    (
        r"^\s*\w+: ([\[\"'].*[\]\"'] *\S|[*&!%@`>|]\S)",
        f"YAML reads this first character as syntax; {_BLOCK_TEXT}",
    ),
    (r"\{[^}]*$", "a `}` is missing"),
)


def parse(path: str, text: str) -> tuple[Any, list[Fault]]:
    """The file's value (None if it is empty), and the faults that do not stop the reading."""
    reader = _Reader(path, text)
    try:
        return reader.document(), reader.faults
    except yaml.MarkedYAMLError as error:
        raise _syntax_fault(error, text) from None
    except yaml.reader.ReaderError as error:
        before = text.encode()[: error.position].decode(errors="ignore")
        message = "the file holds a control character, which YAML does not allow"
        raise Unreadable("yaml-syntax", message, position_at(text, len(before))) from None


def top_values(content: bytes) -> Iterator[tuple[str, str]]:
    """The file's own keys that have a text, in order, as far as it can be read. It is parsed only as far as asked."""
    reader = _Reader("", content.decode(errors="replace"))
    with suppress(yaml.YAMLError, Unreadable):
        yield from reader.top_values()


def start_of(event: Any) -> Position:
    return event.start_mark.line + 1, event.start_mark.column + 1


class _Reader:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.next_event: Any = yaml.CBaseLoader(text).get_event
        self.may_cut_text = "#" in text
        self.faults: list[Fault] = []

    def document(self) -> Any:
        found = None
        while type(event := self.next_event()) is not yaml.StreamEndEvent:
            if isinstance(event, yaml.NodeEvent) and (value := self.node(event, "", 0)) is not None:
                if found is not None:
                    message = "a second document starts here; remove the `---` above it"
                    raise Unreadable("yaml-syntax", message, start_of(event))
                found = value
        return found

    def top_values(self) -> Iterator[tuple[str, str]]:
        while not isinstance(start := self.next_event(), yaml.NodeEvent | None):
            pass
        while type(start) is MappingStartEvent and type(key := self.next_event()) is ScalarEvent:
            if isinstance(value := self.node(self.next_event(), key.value, 1), str):
                yield key.value, value

    def node(self, event: Any, key: str, depth: int) -> Any:
        kind = type(event)
        if event.anchor or event.tag:
            message = f"aliases, anchors and tags (*, &, !) are not allowed; if this is text, {_BLOCK_TEXT}"
            raise Unreadable("yaml-syntax", message, start_of(event))
        if kind is ScalarEvent:
            if event.style:
                return event.value
            if self.may_cut_text and key in _PROSE_KEYS:
                self.check_for_cut(event)
            return None if event.value in _NULLS else event.value
        if depth >= MAX_DEPTH:
            raise Unreadable(
                "yaml-syntax", f"this is nested more than {MAX_DEPTH} levels deep", start_of(event)
            )
        return self.mapping(event, depth + 1) if kind is MappingStartEvent else self.sequence(key, depth + 1)

    def sequence(self, key: str, depth: int) -> list[Any]:
        items: list[Any] = []
        while type(event := self.next_event()) is not SequenceEndEvent:
            items.append(self.node(event, key, depth))
        return items

    def mapping(self, start: Any, depth: int) -> dict[str, Any]:
        next_event, node = self.next_event, self.node
        entries: dict[str, Any] = {}
        has_blanks = False
        while type(key_event := next_event()) is not MappingEndEvent:
            if type(key_event) is not ScalarEvent:
                hint = "; a key must be plain text" if type(key_event) is SequenceStartEvent else ""
                raise Unreadable("yaml-syntax", f"a key was expected here{hint}", start_of(key_event))
            key = key_event.value
            event = next_event()
            # Most values are plain words, which need no closer look.
            is_word = type(event) is ScalarEvent and not (event.anchor or event.tag or key in _PROSE_KEYS)
            value = event.value if is_word and event.value not in _NULLS else node(event, key, depth)
            if value is None:
                has_blanks = True
                if start.flow_style and self.lacks_colon(key_event, entries):
                    continue
            if key in entries:
                self.report("duplicate-key", f"{quoted(key)} is given twice; keep one", start_of(key_event))
            entries[key] = value
        return {key: value for key, value in entries.items() if value is not None} if has_blanks else entries

    def lacks_colon(self, key_event: Any, entries: dict[str, Any]) -> bool:
        """Between braces a comma ends a value, and what follows it is read as a key with no value."""
        end = key_event.end_mark.index
        if self.text[end : end + 80].lstrip().startswith(":"):
            return False
        rest, repair = key_event.value, None
        before = next(reversed(entries.values()), None)
        if rest[:1].isdigit() and isinstance(before, str) and before[-1:].isdigit():
            grouped = re.fullmatch(r"\d{3}(\.\d*)?", rest)
            message = f"the comma in {before},{rest} splits the number; write {before}{'' if grouped else '.'}{rest}"
            # Only 1,234.50 is beyond doubt: 1,234 might be one and a bit.
            repair = (f"{before},{rest}", before + rest) if grouped and grouped[1] else None
        elif ":" in rest:
            message = f"{quoted(rest)} needs a space after its colon"
        else:
            message = (
                f"{quoted(rest)} has no value; if it belongs to the text before the comma, quote that text"
            )
        self.report("split-value", message, start_of(key_event), repair)
        return True

    def check_for_cut(self, event: Any) -> None:
        if mark := _MARK_IN_TEXT.match(self.text, event.end_mark.index):
            message = (
                f"YAML drops everything from this # on; {_BLOCK_TEXT} (a comment needs a space after its #)"
            )
            whole = self.text[event.start_mark.index :].partition("\n")[0].rstrip()
            # "#1" is prose for certain, while "#note" may have been meant as a comment.
            is_prose = self.text[mark.end() - 1].isdigit() and event.start_mark.line == event.end_mark.line
            repair = (whole, json.dumps(whole, ensure_ascii=False)) if is_prose else None
            self.report("cut-text", message, position_at(self.text, mark.end() - 2), repair)

    def report(
        self, rule: str, message: str, position: Position, repair: tuple[str, str] | None = None
    ) -> None:
        words, fix = ((repair[0], 0), repair[1]) if repair else (None, None)
        self.faults.append(Fault(self.path, message, rule=rule, position=position, words=words, fix=fix))


def _syntax_fault(error: yaml.MarkedYAMLError, text: str) -> Unreadable:
    lines = text.splitlines() or [""]
    if no_break := re.search("(?m)^[ -]*(\\w+:)?\xa0", text):
        message = "this is a no-break space, as pasted from a web page; use a plain one"
        return Unreadable("yaml-syntax", message, position_at(text, no_break.end() - 1))
    marks = [mark for mark in (error.problem_mark, error.context_mark) if mark]
    for mark in marks:
        line = lines[mark.line][:2000] if mark.line < len(lines) else ""
        for pattern, hint in _SYNTAX_HINTS:
            if re.search(pattern, line):
                return Unreadable("yaml-syntax", hint, (mark.line + 1, mark.column + 1))
    if error.context == "while scanning a simple key":
        message = (
            "this line is not `key: value`; if it goes on with the text above, indent it by two more spaces"
        )
        return Unreadable("yaml-syntax", message, (marks[-1].line + 1, marks[-1].column + 1))
    began = f" ({error.context} that starts on line {marks[-1].line + 1})" if error.context else ""
    position = min(marks[0].line + 1, len(lines)), marks[0].column + 1
    return Unreadable(
        "yaml-syntax", f"{error.problem}{began}; check the indentation, quotes and brackets", position
    )
