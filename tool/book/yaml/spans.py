"""What an edit of a user's YAML needs: where a node ends, and a value written on one line."""

import json
import re
from functools import cache
from typing import Any

import yaml

_PLAIN = re.compile(r"-?[A-Za-z0-9][A-Za-z0-9._+-]*")
# Other YAML readers would take these tickers for a boolean, a null or a number.
_NOT_TEXT = re.compile(r"(?i)y|n|yes|no|on|off|true|false|null|[0-9].*")
_TEXT_KEYS = ("symbol", "to", "order", "note", "name", "fingerprint", "word")
_LINE_END = re.compile(r"\r?\n|\Z")


def flow(value: Any, key: str = "") -> str:
    if isinstance(value, str):
        is_plain = _PLAIN.fullmatch(value) and not (key in _TEXT_KEYS and _NOT_TEXT.fullmatch(value))
        return value if is_plain else json.dumps(value, ensure_ascii=False)
    if isinstance(value, list):
        return f"[{', '.join(map(flow, value))}]"
    return "{" + ", ".join(f"{_flow_key(name)}: {flow(each, name)}" for name, each in value.items()) + "}"


@cache
def _flow_key(name: str) -> str:
    return flow(name, "word")


def end_of(node: Any) -> int:
    """A block's own end mark lies past the comments and blank lines that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    if isinstance(node, yaml.ScalarNode) and node.style in ("|", ">"):
        return int(node.end_mark.index) - (node.end_mark.column == 0)
    return int(node.end_mark.index)


def end_of_line(text: str, index: int) -> int:
    return next(_LINE_END.finditer(text, index)).start()


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
