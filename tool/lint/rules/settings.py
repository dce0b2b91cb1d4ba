"""The settings that soften other rules."""

from collections.abc import Iterator

from tool.book import layout
from tool.book.faults import Fault
from tool.book.models.policy import Policy
from tool.core.names import did_you_mean, quoted
from tool.lint.rule import rule
from tool.lint.rules import all_rules
from tool.lint.scope import Scope
from tool.lint.waivers import waivers_in


def _why_not(name: str) -> str | None:
    rules = all_rules()
    if name not in rules:
        return f"there is no rule {quoted(name)}{did_you_mean(name, rules)}"
    return f"{name} cannot be softened or waived" if rules[name].locked else None


@rule("error", locked=True)
def bad_severity(scope: Scope) -> Iterator[Fault]:
    """The policy sets the severity of a rule that does not exist, or of one that is locked.

    severity: {sealed-review: off}              # before
    severity: {uncited-figure: error}           # after
    """
    policy = scope.book.document(layout.POLICY, Policy).value
    for name in policy.severity if policy else ():
        if reason := _why_not(name):
            yield Fault(layout.POLICY, reason, ("severity", name), on_key=True)


@rule("warning", locked=True)
def bad_waiver(scope: Scope) -> Iterator[Fault]:
    """A waiver has no effect: it gives no reason, or names a rule that does not exist or is locked.

    why: "Up 5% since Friday."  # waive uncited-figure                                  # before
    why: "Up 5% since Friday."  # waive uncited-figure: an intraday price of mine       # after
    """
    for path in scope.paths_with("waive"):
        for waiver in waivers_in(scope.book, path):
            if reason := _why_not(waiver.rule) or (
                None if waiver.reason else "give a reason after the rule's name"
            ):
                yield Fault(path, reason, position=(waiver.line, waiver.column))
