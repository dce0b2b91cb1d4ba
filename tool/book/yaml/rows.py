"""A quick way through the bulk of a ledger: runs of lines such as `- {date: 2025-01-02, amount: 5}`.

Such a run becomes JSON by replacing punctuation, which reads six times as fast as YAML events do. In the text it
leaves one placeholder, so that the YAML parser still decides where, and whether, it belongs.
"""

import json
import re

_WORD = r"(?!null[,}])-?[A-Za-z0-9][A-Za-z0-9._+-]*+"
_ROW = rf"- \{{[a-z_]++: {_WORD}(?:, [a-z_]++: {_WORD})*+\}}\n"
_RUN = re.compile(rf"^( *+){_ROW}(?:\1{_ROW}){{3,}}+", re.MULTILINE)
_PLACEHOLDER = "\ue000"

Rows = list[dict[str, str]]


def set_rows_aside(text: str) -> tuple[str, dict[str, Rows]]:
    """The rest of the text, and the rows that each placeholder in it stands for."""
    aside: dict[str, Rows] = {}

    def replace(run: re.Match[str]) -> str:
        indent, lines = run[1], run[0]
        inner = lines[len(indent) + 3 : -2].replace(", ", '","').replace(": ", '":"')
        rows: Rows = json.loads('[{"' + inner.replace(f"}}\n{indent}- {{", '"},{"') + '"}]')
        # JSON would drop a repeated key in silence.
        if sum(map(len, rows)) != lines.count(": "):
            return lines
        name = f"{_PLACEHOLDER}{len(aside)}"
        aside[name] = rows
        return f"{indent}- {name}\n"

    return (text if _PLACEHOLDER in text or "- {" not in text else _RUN.sub(replace, text)), aside
