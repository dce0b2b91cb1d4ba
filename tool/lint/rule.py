"""What a rule is."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from tool.book import layout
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
    # It reads the accounts, and nothing of any run, so its findings can be kept while a review is scored.
    of_ledger: bool = False

    def bears_on(self, path: str) -> bool:
        """Whether it may find a fault in that file."""
        return not (self.of_ledger and layout.run_of(path))

    @property
    def manual(self) -> str:
        from inspect import cleandoc

        return cleandoc(self.check.__doc__ or "")

    @property
    def summary(self) -> str:
        return self.manual.partition("\n")[0]


def rule(severity: Severity, *, locked: bool = False, of_ledger: bool = False) -> Callable[[Check], Rule]:
    """Makes a rule of a function: `unknown_key` is the rule `unknown-key`, and its docstring is the manual."""
    return lambda check: Rule(check.__name__.replace("_", "-"), severity, check, locked, of_ledger)
