"""The three ways that findings are printed as text."""

import re
from typing import TYPE_CHECKING, Any

from tool.book.faults import Unreadable
from tool.cli.terminal import Terminal
from tool.core.names import counted
from tool.core.text import printable
from tool.lint.finding import Finding

if TYPE_CHECKING:
    from tool.book.reader import Book

Rows = list[dict[str, Any]]
_EXCERPT_WIDTH = 100
_COLOURS = {"error": "red", "warning": "yellow"}


def concise(terminal: Terminal, rows: Rows) -> None:
    for row in rows:
        terminal.line(str(Finding(**row)), _COLOURS[row["severity"]])
    _tally(terminal)


def with_excerpts(book: "Book", findings: list[Finding], terminal: Terminal, rows: Rows) -> None:
    secret_lines = {(each.path, each.line) for each in findings if each.rule == "leaked-secret"}
    for row in rows:
        terminal.line(str(Finding(**row)), _COLOURS[row["severity"]])
        # Showing a line that holds a secret would show the secret.
        if (row["path"], row["line"]) not in secret_lines and (row["line"], row["column"]) != (1, 1):
            _excerpt(book, terminal, Finding(**row))
        terminal.line()
    _tally(terminal)


def _excerpt(book: "Book", terminal: Terminal, finding: Finding) -> None:
    try:
        line = book.text(finding.path).split("\n")[finding.line - 1].replace("\t", " ")
    except (Unreadable, IndexError):
        return
    start = max(0, finding.column - _EXCERPT_WIDTH * 2 // 3) if len(line) > _EXCERPT_WIDTH else 0
    before = ("…" if start else "") + printable(line[start : finding.column - 1])
    rest = line[finding.column - 1 : start + _EXCERPT_WIDTH]
    word = re.match(r"[^\s\]}]*[^\s\]},.:;\"]", rest)
    terminal.line(f"{finding.line:>5} | {before}{rest}{'…' if line[start + _EXCERPT_WIDTH :] else ''}")
    terminal.line(
        f"{'':>5} | {' ' * len(before)}{'^' * (len(word[0]) if word else 1)}",
        _COLOURS[finding.severity],
        bold=True,
    )


def github(prefix: str, terminal: Terminal, rows: Rows) -> None:
    """Workflow commands, which GitHub Actions shows on the lines of a pull request. `prefix` leads to the book."""

    def escaped(text: str, special: str) -> str:
        return re.sub(f"[%\r\n{special}]", lambda found: f"%{ord(found[0]):02X}", text)

    for row in rows:
        place = f"file={escaped(prefix + row['path'], ':,')},line={row['line']},col={row['column']}"
        terminal.line(f"::{row['severity']} {place},title={row['rule']}::{escaped(row['message'], '')}")


def _tally(terminal: Terminal) -> None:
    meta = terminal.meta
    extras = {"fixed": "fixed", "waived": "waived", "fixable": "can be fixed with --fix"}
    more = "".join(f" {meta[key]} {words}." for key, words in extras.items() if meta.get(key))
    if meta["errors"] or meta["warnings"]:
        terminal.line(
            f"{counted(meta['errors'], 'error')}, {counted(meta['warnings'], 'warning')}.{more}", bold=True
        )
    else:
        terminal.line(f"No findings.{more}", "green")
