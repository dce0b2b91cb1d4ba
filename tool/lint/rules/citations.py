"""Citations, and the figures that rest on them."""

import re
from collections.abc import Iterator

from tool.book.faults import Fault
from tool.core.names import did_you_mean, parse_symbol
from tool.facts.catalog import SUBJECTS
from tool.facts.citable import Citable
from tool.facts.citations import OWN, citations, cited_ids, is_formula, mentions
from tool.facts.model import RESEARCH, Fact
from tool.facts.quoting import truth_in_words
from tool.lint.rule import rule
from tool.lint.scope import Scope


@rule("error")
def unknown_fact(scope: Scope) -> Iterator[Fault]:
    """Prose cites a fact that its run does not have.

    It may cite the run's facts, its research (`research/NAME`), a hypothesis (`ai-compute/H1`), or a fact of an
    earlier run (`NVDA/close@2026-03-08`). A slip of letter case is mended by `--fix`.

        why: "It rose 8.2% [NVDA/return_1mo]."      # before
        why: "It rose 8.2% [NVDA/return_1m]."       # after
    """
    for passage in scope.passages.every:
        citable = passage.citable
        for id, start in mentions(passage.text):
            if _is_unknown(id, citable):
                right = _respelt(id, citable)
                hint = f"; did you mean '{right}'?" if right else _hint(id, citable)
                yield passage.fault(f"this run has no fact {id}{hint}", start, start + len(id), right)


def _is_unknown(id: str, citable: Citable) -> bool:
    is_pending = id.startswith(f"{RESEARCH}/") and citable.research is None
    return not is_pending and citable(id) is None and _is_meant_as_one(id, citable)


def _is_meant_as_one(id: str, citable: Citable) -> bool:
    """Brackets around "and/or" or "buy/hold" are only brackets."""
    subject, _, name = id.partition("/")
    if subject.isupper() or subject in SUBJECTS or re.search(r"[_@\d]", name):
        return True
    return any(
        known.lower().startswith(f"{subject.lower()}/") or known.endswith(f"/{name}")
        for known in citable.ids()
    )


def _respelt(id: str, citable: Citable) -> str | None:
    subject, _, name = id.partition("/")
    try:
        spellings = [
            f"{parse_symbol(subject)}/{name.lower()}",
            id.lower(),
            f"{subject.lower()}/{name.upper()}",
        ]
    except ValueError:
        return None
    return next((each for each in spellings if citable(each)), None)


def _hint(id: str, citable: Citable) -> str:
    plain, _, when = id.partition("@")
    if when and citable(plain):
        return f"; {when} must be the date or name of an earlier review that has it"
    same_subject = [each for each in citable.ids() if each.partition("/")[0] == plain.partition("/")[0]]
    return did_you_mean(plain, same_subject or citable.ids())


@rule("error")
def faulty_formula(scope: Scope) -> Iterator[Fault]:
    """A formula cannot be worked out.

    It takes fact ids, numbers, brackets, and `+ - * / ^` with a space on each side. It needs a fact, each of its facts
    needs a value, and what it adds or subtracts must be in one unit.

        why: "My stop is $164 [= NVDA/close - 10%]."            # before
        why: "My stop is $164 [= NVDA/close * (1 - 10%)]."      # after
    """
    for passage in scope.passages.every:
        citable = passage.citable
        for id, start in citations(passage.text):
            result = citable(id) if is_formula(id) else None
            # An id that names no fact is reported as that.
            if (
                result
                and result.missing
                and not any(_is_unknown(each, citable) for each in cited_ids(f"[{id}]"))
            ):
                end = passage.text.index("]", start)
                yield passage.strict_fault(f"this formula cannot be worked out: {result.missing}", start, end)


@rule("error")
def misquoted_figure(scope: Scope) -> Iterator[Fault]:
    """A figure is not that of the fact cited for it.

    It must agree at the precision written, in its sign or direction, or be a true bound or range. Follow arithmetic
    with a formula, and your own target with `[own]`. `--fix` writes the formula where only one fits.

        why: "It rose 9.2% [NVDA/return_1m], so I expect $200."             # before
        why: "It rose 8.2% [NVDA/return_1m], so I expect $200 [own]."       # after
    """
    for passage, (start, end, facts, formulas) in scope.passages.misquotes:
        if facts and not any(_is_unproved(fact, passage.citable) for fact in facts):
            message = f"{passage.text[start:end]} does not match {truth_in_words(facts[0])}"
            if formulas:
                offers = " or ".join(f"[{each}]" for each in formulas[:3])
                message += f"; if it is worked out, follow it with {offers}"
            elif facts[1:]:
                message += f", or anything else cited for it; cite its source, or follow it with [{OWN}]"
            yield passage.fault(message, start, end, _with_formula(passage.text, start, end, formulas))


def _with_formula(text: str, start: int, end: int, formulas: tuple[str, ...]) -> str | None:
    """Not where it may fit by chance: with one digit, or given as a single fact, which is a plain misquote."""
    figure = text[start:end]
    is_given_as_a_fact = re.match(r"[\s*_)]*\[[^\s,;\]]+\]|[\s*_)]*\[ *=", text[end:])
    if len(formulas) != 1 or is_given_as_a_fact or len(re.sub(r"\D", "", figure).strip("0")) < 2:
        return None
    return f"{figure} [{formulas[0]}]"


def _is_unproved(fact: Fact, citable: Citable) -> bool:
    """Such a quotation is an error of its own, and its scale is not known."""
    return fact.subject == RESEARCH and fact.id.partition("/")[2] in citable.proofs and not fact.is_verified


@rule("warning")
def uncited_figure(scope: Scope) -> Iterator[Fault]:
    """A sentence gives money, a percentage or a multiple, and cites nothing.

    why: "It rose 8.2% in a month."                     # before
    why: "It rose 8.2% in a month [NVDA/return_1m]."    # after
    """
    for passage, (start, end, facts, _) in scope.passages.misquotes:
        if not facts:
            yield passage.fault(
                f"{passage.text[start:end]} has no source; cite a fact, or follow it with [{OWN}]", start, end
            )


@rule("warning")
def uncited_score(scope: Scope) -> Iterator[Fault]:
    """A score's `why` cites no fact, so no one can later tell bad data from bad reasoning.

    why: "Momentum is strong."                          # before
    why: "It rose 8.2% in a month [NVDA/return_1m]."    # after
    """
    for reason in scope.passages.reasons:
        if reason.answer.score is not None and not cited_ids(reason.answer.why):
            message = f"{reason.dimension} has a score but {'cites no fact' if reason.answer.why.strip() else 'no why'}"
            yield Fault(reason.passage.path, message, ("scores", reason.dimension, "score"))
