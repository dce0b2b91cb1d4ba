"""Putting the kit's part into a file that also holds the user's. A ValueError says why it cannot be done."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

BEGIN, END = "<!-- thesisbook:begin -->", "<!-- thesisbook:end -->"
_NOTICE = "<!-- `tool kit update` rewrites this block. Write your own text above or below it. -->"
# Loose, so that a mangled marker is reported instead of being taken for the user's text. A code span is theirs.
_MARKER = re.compile(r"^[^`\n]*thesisbook\W{1,3}(?:begin|end)\b.*", re.IGNORECASE | re.MULTILINE)


def has_markers(text: str) -> bool:
    return bool(_marker_lines(text))


def with_block(text: str, body: str) -> str:
    """The text with `body` between its markers, or if it has none, in a new block at its end."""
    newline = _newline_of(text)
    inside = f"\n{_NOTICE}\n\n{body.strip()}\n\n"
    markers = _marker_lines(text)
    if not markers:
        gap = "" if not text else newline if text.endswith("\n") else newline * 2
        return text + gap + f"{BEGIN}{inside}{END}\n".replace("\n", newline)
    if [marker[0].strip() for marker in markers] != [BEGIN, END]:
        lines = ", ".join(str(text.count("\n", 0, marker.start()) + 1) for marker in markers)
        raise ValueError(
            f"its markers (line {lines}) are damaged or doubled; it needs one line `{BEGIN}`, then one `{END}`"
        )
    start, end = markers[0].end(), markers[1].start()
    if text[start:end].replace("\r\n", "\n") == inside:
        return text
    return text[: start + 1] + inside[1:].replace("\n", newline) + text[end:]


def _marker_lines(text: str) -> list[re.Match[str]]:
    # Outside a comment, "Thesisbook: end of the year" is only prose.
    return [line for line in _MARKER.finditer(text) if re.search("<!|--", line[0])]


def with_settings(
    text: str, wanted: Mapping[str, Any], dropped: Mapping[str, Mapping[str, list[str]]]
) -> str:
    """Claude Code's settings with what they lack, and without the rules that only an earlier kit had.

    A value that the user set stays, as does a rule moved to `ask`.
    """
    try:
        settings = json.loads(text if text.strip() else "{}", object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not valid JSON at line {error.lineno}, column {error.colno}") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    before = deepcopy(settings)
    _fill(settings, wanted, "it")
    for section, lists in dropped.items():
        for key, rules in lists.items():
            settings[section][key] = [each for each in settings[section][key] if each not in rules]
    if settings == before:
        return text
    indent = re.search(r'^[ \t]+(?=")', text, re.MULTILINE)
    merged = json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False)
    return f"{merged}\n".replace("\n", _newline_of(text))


def _fill(section: Any, wanted: Mapping[str, Any], name: str) -> None:
    if not isinstance(section, dict):
        raise ValueError(f"{name} must have the shape {{...}}")
    for key, value in wanted.items():
        if isinstance(value, list) and not isinstance(section.setdefault(key, []), list):
            raise ValueError(f'its "{key}" must have the shape [...]')
    for key, value in wanted.items():
        if isinstance(value, dict):
            _fill(section.setdefault(key, {}), value, f'its "{key}"')
        elif isinstance(value, list):
            present = section[key] + (section["ask"] if "ask" in wanted else [])
            section[key] += [each for each in value if each not in present]
        else:
            section.setdefault(key, value)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"it gives the key {json.dumps(key)} twice, and one would be lost")
    return dict(pairs)


def _newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
