"""Gates and triggers that can be decided."""

from collections.abc import Iterator

from tool.book.faults import Fault
from tool.book.models.security import Profile
from tool.facts import triggers
from tool.facts.conditions import waits_for_ever
from tool.lint.rule import rule
from tool.lint.scope import Scope


@rule("error")
def impossible_trigger(scope: Scope) -> Iterator[Fault]:
    """A gate or a trigger is no condition, compares unlike units, or names a fact that no gather produces.

    A price is for one share, so it is unlike a total such as `cost_basis`, `value` or `market_cap`.

        emergency: [breaks support, NVDA/close < NVDA/cost_basis]       # before
        emergency: [NVDA/close < NVDA/support, NVDA/gain_pct < 0%]      # after
    """
    return (fault for fault, is_committed in _unsound(scope) if not is_committed)


@rule("warning")
def undecidable_trigger(scope: Scope) -> Iterator[Fault]:
    """A gate or a trigger was committed with a condition that no gather can decide.

    Such a gate never passes, and such a trigger never fires. Rewrite it or delete it, in a commit without scores.

        emergency: [NVDA/backlog_yoy < 0%]          # before
        emergency: [NVDA/revenue_yoy < 0%]          # after
    """
    for fault, is_committed in _unsound(scope):
        if is_committed:
            yield fault._replace(
                message=f"{fault.message.rstrip('?')}. It is never decided, so rewrite or delete it"
            )


def _unsound(scope: Scope) -> Iterator[tuple[Fault, bool]]:
    """Each with whether it is a committed condition."""
    for document in scope.book.profile_documents.values():
        for kind, number, text in triggers.written(document.value) if document.value else ():
            if reason := triggers.why_unsound(text):
                was = scope.committed(document.path, Profile) if waits_for_ever(text) else None
                earlier = [(each, words.split()) for each, _, words in triggers.written(was)] if was else []
                keys = ("gates", number - 1) if kind == "gate" else ("triggers", kind, number - 1)
                yield Fault(document.path, reason, keys), (kind, text.split()) in earlier
