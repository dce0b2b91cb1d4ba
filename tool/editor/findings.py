"""The findings of `validate` as diagnostics, and the repairs of `--fix` as edits."""

import re
from typing import NamedTuple

from lsprotocol import types

from tool.book.faults import Fault
from tool.book.reader import Book
from tool.book.yaml.positions import as_written
from tool.editor.lines import Lines
from tool.lint.repairs import replaced_span
from tool.lint.validate import check

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_KEY = re.compile(r"[^:]*")
_VALUE = re.compile(r".*?(?=\s+#|\s*$)")


class Marked(NamedTuple):
    diagnostic: types.Diagnostic
    repair: types.TextEdit | None


def findings_in(book: Book, path: str, lines: Lines) -> list[Marked]:
    book.refuse_newer_format()
    checked, marked = check(book, only=path), []
    for finding in checked.findings:
        fault, line = checked.causes[finding], finding.line - 1
        span = replaced_span(fault, lines[line]) if fault.fix is not None else None
        place = lines.range(line, *span) if span else _extent(fault, lines, line, finding.column - 1)
        diagnostic = types.Diagnostic(
            place, finding.message, _SEVERITIES[finding.severity], code=finding.rule, source="thesisbook"
        )
        marked.append(Marked(diagnostic, types.TextEdit(place, fault.fix or "") if span else None))
    return marked


def _extent(fault: Fault, lines: Lines, line: int, column: int) -> types.Range:
    """The words at fault, or else the key, or as much of the value as is on its first line."""
    rest = "\n".join(lines.lines[line : line + 20])[column:]
    found = as_written(fault.words[0]).match(rest) if fault.words else None
    found = found or (_KEY if fault.on_key else _VALUE).match(lines[line][column:])
    *above, last = (found[0] if found else "").split("\n")
    end = lines.position(line + len(above), len(last) + (0 if above else column))
    return types.Range(lines.position(line, column), end)
