"""Checking a book: from the faults that the rules find to the findings that are shown."""

from typing import NamedTuple

from tool.book import layout
from tool.book.faults import Fault
from tool.book.reader import Book
from tool.core import actions
from tool.core.errors import ToolError
from tool.core.names import counted
from tool.lint.finding import Finding, Severity
from tool.lint.memory import Memory
from tool.lint.rules import MODULES, OF_PROSE, OF_RECORDS, OTHERS, all_rules
from tool.lint.running import faults_of
from tool.lint.scope import Scope
from tool.lint.waivers import Waiver, waiver_for, waivers_in


class Checked(NamedTuple):
    """Findings are errors first, then by file and position."""

    findings: list[Finding]
    waived: list[tuple[Finding, Waiver]]
    repairable: list[Fault]
    causes: dict[Finding, Fault]


def check(
    book: Book,
    *,
    everything: bool = False,
    errors_only: bool = False,
    cached: bool = False,
    only: str | None = None,
    may_fork: bool = False,
) -> Checked:
    """With `only`, the findings in that one file, for much less work."""
    scope = Scope(book, everything=everything, only=None if only is None else {only})
    if cached:
        faults = _with_memory(scope, errors_only=errors_only, may_fork=may_fork)
    else:
        modules = (*OTHERS, *OF_PROSE) if only and layout.run_of(only) else MODULES
        faults = faults_of(modules, scope, errors_only=errors_only)
    checked = Checked([], [], [], {})
    waivers: dict[str, list[Waiver]] = {}
    for fault in book.placed(each for each in faults if not (errors_only and each.only_warns)):
        severity: Severity = "warning" if fault.only_warns else "error"
        finding = Finding(fault.path, *(fault.position or (1, 1)), severity, fault.rule, fault.message)
        if fault.path not in waivers:
            waivers[fault.path] = list(waivers_in(book, fault.path))
        if (waiver := waiver_for(fault, waivers[fault.path])) and not all_rules()[fault.rule].locked:
            checked.waived.append((finding, waiver))
        else:
            checked.findings.append(finding)
            checked.causes[finding] = fault
            if fault.fix is not None:
                checked.repairable.append(fault)
    checked.findings.sort(key=lambda finding: finding.severity)
    return checked


def _with_memory(scope: Scope, *, errors_only: bool, may_fork: bool) -> list[Fault]:
    memory = Memory(scope)
    of_prose = memory.start_on_prose(may_fork=may_fork)
    of_records = memory.faults_of_records()
    scope.are_accounts_sound = of_records is not None
    if of_records is None:
        of_records = faults_of(OF_RECORDS, scope, errors_only=errors_only)
    return [*of_records, *faults_of(OTHERS, scope, errors_only=errors_only), *of_prose()]


def validate(book: Book, *, everything: bool = False, errors_only: bool = False) -> list[Finding]:
    return check(book, everything=everything, errors_only=errors_only).findings


def refuse_on(errors: list[Finding], step: str) -> None:
    if errors:
        listed = "\n".join(map(str, errors[:5]))
        message = f"The book has {counted(len(errors), 'error')} to mend before {step}:\n{listed}"
        raise ToolError("invalid_book", message, actions.VALIDATE)
