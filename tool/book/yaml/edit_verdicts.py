"""Putting one verdict into `verdicts.yaml`, so that the investor's other entries and comments stay."""

import re
from typing import Any

import yaml

from tool.book.files import split_mark
from tool.book.models.verdict import Verdict
from tool.book.yaml.spans import end_of, end_of_line, flow, newline_of
from tool.core.names import parse_symbol


def with_verdict(content: bytes, symbol: str, verdict: Verdict) -> bytes:
    """`content` is a file with no fault."""
    mark, encoding, text = split_mark(content)
    newline = newline_of(text)
    keys = {"verdict": verdict.verdict, "date": str(verdict.date)}
    if verdict.trade:
        keys["trade"] = verdict.trade
    if verdict.harvest:
        keys["harvest"] = "true"
    why = f", why: {flow(verdict.why, 'note')}" if verdict.why else ""
    entry = f"{flow(symbol, 'symbol')}: {flow(keys)[:-1]}{why}}}"

    documents = yaml.compose_all(text, yaml.CBaseLoader)
    root: Any = next((node for node in documents if isinstance(node, yaml.MappingNode)), None)
    if root is None:
        text += ("" if text[-1:] in ("", "\n") else newline) + entry + newline
    else:
        indent = newline + " " * root.start_mark.column
        # Of two spellings of the symbol, the later is the one that is read.
        earlier = [(key, value) for key, value in root.value if parse_symbol(key.value) == symbol]
        if earlier:
            start, end = earlier[-1][0].start_mark.index, end_of(earlier[-1][1])
            end = start + len(text[start:end].rstrip())
            entry = indent.join([*_comments(text, start, end), entry])
        elif root.flow_style:
            start = end = root.start_mark.index + 1
            entry += ", " if root.value else ""
        else:
            start = end = end_of_line(text, len(text[: end_of(root)].rstrip()))
            entry = indent + entry
        text = text[:start] + entry + text[end:]
    return mark + text.encode(encoding)


def _comments(text: str, start: int, end: int) -> list[str]:
    """A `#` within a scalar is part of it."""
    letters = list(text)
    tokens: Any = yaml.scan(text, yaml.CBaseLoader)
    for token in tokens:
        if token.id == "<scalar>":
            first, last = token.start_mark.index, token.end_mark.index
            letters[first:last] = " " * (last - first)
    return re.findall(r"#[^\r\n]*", "".join(letters[start:end]))
