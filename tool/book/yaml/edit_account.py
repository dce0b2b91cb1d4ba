"""Changing an account file by replacing spans of it, so that every other byte stays as the investor left it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import yaml

from tool.book.files import split_mark
from tool.book.yaml.spans import end_of, end_of_line, flow, newline_of

Fields = Mapping[str, Any]

_COMMENT = re.compile(r"(?<=\s)#[^\r\n]*")


class AccountText:
    """Edits refer to the file as it was read. `to_bytes` applies them all."""

    def __init__(self, content: bytes) -> None:
        self._mark, self._encoding, self._text = split_mark(content)
        self._newline = newline_of(self._text)
        self._root: Any = next(node for node in yaml.compose_all(self._text, yaml.CBaseLoader) if node.value)
        self._nodes = {key.value: (key, value) for key, value in self._root.value}
        listed = self._nodes.get("transactions", (None, None))[1]
        self._rows: list[Any] = listed.value if isinstance(listed, yaml.SequenceNode) else []
        self._edits: list[tuple[int, int, str]] = []

    def set(self, key: str, value: str | Mapping[str, str]) -> None:
        if key in self._nodes:
            node = self._nodes[key][1]
            space = "" if node.end_mark.index > node.start_mark.index else " "
            self._edits.append((node.start_mark.index, end_of(node), space + flow(value, key)))
        else:
            self._add_key(f"{key}: {flow(value, key)}", self._nodes["kind"][1])

    def replace_row(self, index: int, fields: Fields) -> None:
        row = self._rows[index]
        start, end = row.start_mark.index, end_of(row)
        self._edits.append((start, end, flow(fields)))
        # Comments inside a row of several lines go below it.
        between = re.sub(r'"(\\.|[^"\\])*"|(?<=\s)\'[^\']*\'', "", self._text[start:end])
        self._insert_lines(end, [" " * row.start_mark.column + each for each in _COMMENT.findall(between)])

    def insert_rows(self, after: int | None, rows: Sequence[Fields]) -> None:
        """After the row with that index, or before the first."""
        texts = [flow(fields) for fields in rows]
        key, listed = self._nodes.get("transactions", (None, None))
        if not self._rows:
            self._start_list(key, listed, texts)
        elif listed.flow_style:
            at = self._rows[0].start_mark.index if after is None else end_of(self._rows[after])
            gap = f",{self._newline}{' ' * self._rows[0].start_mark.column}"
            self._edits.append((at, at, gap.join([*texts, ""] if after is None else ["", *texts])))
        else:
            dash = self._text.rindex("-", 0, self._rows[0].start_mark.index)
            indent = self._text[self._text.rfind("\n", 0, dash) + 1 : dash]
            at = key.end_mark.index if after is None else end_of(self._rows[after])
            self._insert_lines(at, [f"{indent}- {text}" for text in texts])

    def _start_list(self, key: Any, listed: Any, texts: list[str]) -> None:
        indent = " " * self._root.value[0][0].start_mark.column
        if self._root.flow_style:
            whole = f"[{f',{self._newline}  '.join(texts)}]"
            if listed is None:
                self._add_key(f"transactions: {whole}", self._root.value[-1][1])
            else:
                self._edits.append((listed.start_mark.index, listed.end_mark.index, f" {whole}"))
            return
        lines = [f"{indent}  - {text}" for text in texts]
        if listed is None:
            self._insert_lines(end_of(self._root), [f"{indent}transactions:", *lines])
        else:
            start = len(self._text[: listed.start_mark.index].rstrip(" "))
            self._edits.append((start, max(start, listed.end_mark.index), ""))
            self._insert_lines(listed.end_mark.index, lines)

    def _add_key(self, entry: str, after: Any) -> None:
        if self._root.flow_style:
            self._edits.append((end_of(after), end_of(after), f", {entry}"))
        else:
            self._insert_lines(end_of(after), [" " * self._root.value[0][0].start_mark.column + entry])

    def _insert_lines(self, after: int, lines: list[str]) -> None:
        """Below the line that holds that index, and so after any comment on it."""
        end = end_of_line(self._text, after)
        self._edits.append((end, end, "".join(self._newline + line for line in lines)))

    def to_bytes(self) -> bytes:
        pieces, done = [], 0
        for start, end, text in sorted(self._edits, key=lambda edit: edit[0]):
            pieces += [self._text[done:start], text]
            done = max(done, end)
        return self._mark + "".join([*pieces, self._text[done:]]).encode(self._encoding)
