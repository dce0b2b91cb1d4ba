"""Running the rules."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from tool.book import layout, runs
from tool.book.faults import Fault
from tool.book.models.policy import Policy
from tool.book.reader import Book
from tool.core import actions, second_core
from tool.core.errors import ToolError
from tool.core.names import counted
from tool.lint.finding import Finding
from tool.lint.ledger_memory import ledger_faults
from tool.lint.rule import Rule
from tool.lint.rules import OF_PROSE, all_rules, rules_in
from tool.lint.scope import Scope
from tool.lint.waivers import Waiver, waiver_for, waivers_in

# With fewer passages than this, a second process costs more than it saves.
_FEWEST_TO_SHARE = 40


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
    scope = Scope(book, everything=everything, only=only)
    # An open run is judged by the policy that it was gathered with, so it cannot be loosened from within.
    policies = {None: layout.POLICY} | {run.name: run.path(runs.POLICY) for run in scope.open_runs}
    settings = {
        run: policy.severity
        for run, path in policies.items()
        if (policy := book.document(path, Policy).value)
    }

    def severity(rule: Rule, run: str | None) -> str:
        return rule.severity if rule.locked else settings.get(run, {}).get(rule.name, rule.severity)

    wanted = ("error",) if errors_only else ("error", "warning")

    def is_wanted(rule: Rule) -> bool:
        return (only is None or rule.bears_on(only)) and any(
            severity(rule, run) in wanted for run in policies
        )

    found = _faults_by_rule(scope, is_wanted, cached=cached, may_fork=may_fork)
    rules = all_rules()
    faults = [
        fault._replace(rule=rule.name)
        for rule in filter(is_wanted, rules.values())
        for fault in found[rule.name]
        if only in (None, fault.path)
        and severity(rule, layout.run_of(fault.path)) in wanted
        and not (errors_only and fault.only_warns)
    ]
    checked = Checked([], [], [], {})
    waivers: dict[str, list[Waiver]] = {}
    for fault in book.placed(faults) if faults else []:
        rule = rules[fault.rule]
        is_error = severity(rule, layout.run_of(fault.path)) == "error" and not fault.only_warns
        finding = Finding(
            fault.path,
            *(fault.position or (1, 1)),
            "error" if is_error else "warning",
            rule.name,
            fault.message,
        )
        if not rule.locked and fault.path not in waivers:
            waivers[fault.path] = list(waivers_in(book, fault.path))
        if not rule.locked and (waiver := waiver_for(fault, waivers[fault.path])):
            checked.waived.append((finding, waiver))
        else:
            checked.findings.append(finding)
            checked.causes[finding] = fault
            checked.repairable.extend([fault] if fault.fix is not None else [])
    checked.findings.sort(key=lambda finding: finding.severity)
    return checked


def _faults_by_rule(
    scope: Scope, is_wanted: Callable[[Rule], bool], *, cached: bool, may_fork: bool
) -> dict[str, list[Fault]]:
    def run(rules: Iterable[Rule]) -> dict[str, list[Fault]]:
        return {rule.name: list(rule.check(scope)) for rule in rules if is_wanted(rule)}

    def of_prose() -> dict[str, list[Fault]]:
        return run(rules_in(OF_PROSE).values())

    prose_faults: Callable[[], dict[str, list[Fault]]] = of_prose
    if may_fork and second_core.has_second_core() and len(scope.passages.every) >= _FEWEST_TO_SHARE:
        # Two processes cannot share one answer from git.
        scope.book.history.finish_asking()
        prose_faults = second_core.start(of_prose)
    elsewhere = rules_in(OF_PROSE)
    rules = [rule for name, rule in all_rules().items() if name not in elsewhere]
    kept = ledger_faults(scope, rules) if cached else None
    scope.are_accounts_sound = kept is not None
    found = {
        rule.name: [fault for fault in kept if fault.rule == rule.name]
        for rule in rules
        if rule.of_ledger and kept is not None
    }
    return found | run(rule for rule in rules if rule.name not in found) | prose_faults()


def validate(book: Book, *, everything: bool = False, errors_only: bool = False) -> list[Finding]:
    return check(book, everything=everything, errors_only=errors_only).findings


def refuse_on(errors: list[Finding], step: str) -> None:
    if errors:
        listed = "\n".join(map(str, errors[:5]))
        message = f"The book has {counted(len(errors), 'error')} to mend before {step}:\n{listed}"
        raise ToolError("invalid_book", message, actions.VALIDATE)
