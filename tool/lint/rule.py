"""What a rule is."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from tool.book.faults import Fault
from tool.lint.finding import Severity
from tool.lint.scope import Scope

Check = Callable[[Scope], Iterable[Fault]]


class Rule(NamedTuple):
    name: str
    severity: Severity
    check: Check
    # Neither the policy nor a waiver can soften it.
    locked: bool = False

    @property
    def manual(self) -> str:
        from inspect import cleandoc

        return cleandoc(self.check.__doc__ or "")

    @property
    def summary(self) -> str:
        return self.manual.partition("\n")[0]


def rule(severity: Severity, *, locked: bool = False) -> Callable[[Check], Rule]:
    """Makes a rule of a function: `unknown_key` is the rule `unknown-key`, and its docstring is the manual."""
    return lambda check: Rule(check.__name__.replace("_", "-"), severity, check, locked)
