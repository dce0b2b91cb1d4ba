"""A fault as it is reported."""

from itertools import groupby
from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]
_WARNINGS_OF_A_RULE = 3


class Finding(NamedTuple):
    path: str
    line: int
    column: int
    severity: Severity
    rule: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.severity} {self.rule} {self.message}"


def folded(findings: list[Finding]) -> list[Finding]:
    """Many warnings of one rule become one line, so that they do not bury the rest."""
    shown = [finding for finding in findings if finding.severity == "error"]
    for _, group in groupby(
        sorted(findings[len(shown) :], key=lambda each: each.rule), lambda each: each.rule
    ):
        first, *rest = group
        more = f"{first.message} (and {len(rest)} more like it; --limit 0 lists them)"
        shown += [first._replace(message=more)] if len(rest) >= _WARNINGS_OF_A_RULE else [first, *rest]
    return shown
