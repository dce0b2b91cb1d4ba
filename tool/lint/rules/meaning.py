"""What a sentence says of the facts that it cites."""

from collections.abc import Iterator

from tool.book.faults import Fault
from tool.core.names import quoted
from tool.facts import triggers
from tool.lint.rule import rule
from tool.lint.scope import Scope
from tool.lint.trigger_claims import claims


@rule("error")
def contradicted_claim(scope: Scope) -> Iterator[Fault]:
    """A sentence says something that the fact it cites contradicts.

    It names another measure, period or company, gives an earlier figure as today's, or alters a quotation. Or a
    comparison, a direction, an amount in words or a superlative is not so. Only words attached to the figure or
    the citation count. In a run gathered by 0.1.0 this is a warning.

        why: "Net margin is 77.2% [NVDA/gross_margin]."       # before
        why: "Gross margin is 77.2% [NVDA/gross_margin]."     # after
    """
    citing = [each for each in scope.passages.every if "[" in each.text and each.citable.run.status == "open"]
    if not citing:
        return
    from tool.facts.meaning.checks import contradictions

    for passage in citing:
        for start, end, truth, remedy in contradictions(passage.text, passage.citable, passage.symbol):
            words = quoted(" ".join(passage.text[start:end].split()), 60)
            yield passage.strict_fault(f"{words} does not fit: {truth}; {remedy}", start, end)


@rule("error", locked=True)
def unfired_trigger(scope: Scope) -> Iterator[Fault]:
    """Prose says that a trigger has fired, or a gate passed, and the run's fact says otherwise.

    It is checked where the clause cites the trigger, or anywhere on a card names its kind. A clause that denies,
    supposes or instructs is no claim.

        why: "The stop has fired [NVDA/emergency_1]."           # before: it has not
        why: "The stop has not fired [NVDA/emergency_1]."       # after
    """
    for passage in scope.passages.every:
        for span, groups in claims(passage):
            if untrue := next((group for group in groups if not any(map(triggers.holds, group))), None):
                truth = "; ".join(f"{each.id} is {each.shown if each.text else 'unknown'}" for each in untrue)
                yield passage.fault(truth, *span)
