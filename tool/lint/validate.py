"""Running the rules."""

from tool.book.reader import Book
from tool.core import actions
from tool.core.errors import ToolError
from tool.core.names import counted
from tool.lint.finding import Finding
from tool.lint.rule import all_rules
from tool.lint.scope import Scope


def validate(book: Book, *, everything: bool = False, errors_only: bool = False) -> list[Finding]:
    """Errors first, then by file and position."""
    scope, rules = Scope(book, everything=everything), all_rules()
    faults = [
        fault._replace(rule=rule.name)
        for rule in rules.values()
        if rule.severity == "error" or not errors_only
        for fault in rule.check(scope)
    ]
    findings = [
        Finding(
            fault.path, *(fault.position or (1, 1)), rules[fault.rule].severity, fault.rule, fault.message
        )
        for fault in (book.placed(faults) if faults else [])
    ]
    return sorted(findings, key=lambda finding: finding.severity)


def refuse_on(errors: list[Finding], step: str) -> None:
    if errors:
        listed = "\n".join(map(str, errors[:5]))
        message = f"The book has {counted(len(errors), 'error')} to mend before {step}:\n{listed}"
        raise ToolError("invalid_book", message, actions.VALIDATE)
