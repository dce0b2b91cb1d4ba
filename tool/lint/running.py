"""Running rules, at the severities that the policy gives them."""

from collections.abc import Iterable, Iterator

from tool.book import layout
from tool.book.faults import Fault
from tool.lint.rule import Rule
from tool.lint.rules import rules_in
from tool.lint.scope import Scope


def faults_of(modules: Iterable[str], scope: Scope, *, errors_only: bool = False) -> list[Fault]:
    """Each names its rule, and `only_warns` unless it is an error. `errors_only` spares rules that give none."""
    wanted = ("error",) if errors_only else ("error", "warning")
    return [
        fault
        for rule in rules_in(modules).values()
        if any(_severity(rule, scope, run) in wanted for run in scope.severities)
        for fault in _weighed(rule, scope)
    ]


def _weighed(rule: Rule, scope: Scope) -> Iterator[Fault]:
    for fault in rule.check(scope):
        severity = _severity(rule, scope, layout.run_of(fault.path))
        if severity != "off" and (scope.only is None or fault.path in scope.only):
            yield fault._replace(rule=rule.name, only_warns=fault.only_warns or severity == "warning")


def _severity(rule: Rule, scope: Scope, run: str | None) -> str:
    return rule.severity if rule.locked else scope.severities.get(run, {}).get(rule.name, rule.severity)
