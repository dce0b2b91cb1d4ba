"""An agent's answer to a question, with what is false in it corrected where it stands."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tool.analysis.citing import citable_in
from tool.automation.printed import Printed
from tool.book.runs import Run
from tool.core.names import counted
from tool.core.text import one_line
from tool.facts import prose
from tool.facts.citations import OWN, citations, is_formula
from tool.facts.qualifiers import qualifiers_of
from tool.facts.quoting import truth_in_words
from tool.facts.tally import CheckedFigure, Support, check_text, tally_words, with_marks

_COMMAND = re.compile(r"\[`?tool ([a-z][^\[\]`]{0,200})`?\]")


class _Verdict(NamedTuple):
    support: Support
    mark: str = ""


def checked_answer(said: str, run: Run | None, printed: Sequence[Printed] = ()) -> str:
    """The count comes first, where the agent's words cannot pass for it."""
    citable = citable_in(run) if run else lambda _: None
    # To the check of facts, a command is a source that it need not look into.
    text = _COMMAND.sub(lambda found: f"[{OWN.ljust(len(found[0]) - 2)}]", said)
    checked, outputs = check_text(text, citable), _Outputs(said, prose.masked(text), printed)
    verdicts = {each.end: outputs.verdict(each) or _by_its_fact(each) for each in checked.figures}
    marks = [(end, each.mark) for end, each in verdicts.items() if each.mark]
    marks += [(each.end, f"WRONG: {each.truth}") for each in checked.contradictions]
    for id, start in citations(text):
        fact = citable(id)
        if fact and fact.missing and is_formula(id):
            marks.append((start, f"cannot be worked out: {fact.missing}"))
        elif not fact and id != OWN:
            marks.append((start, f"no such fact: {id}"))
    count = tally_words(each.support for each in verdicts.values()) if verdicts else "No figure to check."
    if checked.beside_figures:
        count += f" The facts contradict {counted(len(checked.beside_figures), 'claim')}."
    source = f"The facts are those of {run.name}." if run else "This book has no review to check against."
    marked = with_marks(said, ((at, one_line(mark)) for at, mark in marks))
    return f"{count} {source}\n\nYour agent says:\n{marked}"


def _by_its_fact(figure: CheckedFigure) -> _Verdict:
    _, support, fact, is_misquoted = figure
    if fact and is_misquoted:
        return _Verdict(support, f"WRONG: it does not match {truth_in_words(fact)}")
    if support in (Support.UNCITED, Support.UNVERIFIED):
        return _Verdict(support, f"unverified: {support.value}")
    if fact and fact.caution and support == Support.CHECKED and not fact.is_verified:
        return _Verdict(support, fact.note or "")
    return _Verdict(support)


class _Outputs:
    """Judges the figures that came from a command, which knows of later prices and trades than a review's facts."""

    def __init__(self, said: str, masked: str, printed: Sequence[Printed]) -> None:
        self._masked, self._printed = masked, printed
        self._cited = {each.start(): each[1] for each in _COMMAND.finditer(said)}
        self._sentences = list(prose.sentences(masked))

    def verdict(self, checked: CheckedFigure) -> _Verdict | None:
        start, end = next(span for span in self._sentences if checked.end <= span[1])
        following = self._masked.find(prose.MARK, checked.end, end)
        if following < 0:
            following = max((at for at in self._cited if start <= at < end), default=-1)
        same = self._printing(checked.end, start, end)
        if (words := self._cited.get(following)) and checked.support != Support.CHECKED:
            ran = {each.command for each in self._printed if f"{words} ".startswith(f"{each.command} ")}
            if any(each.command in ran for each in same):
                return _Verdict(Support.PRINTED)
            if ran:
                return _Verdict(Support.FAILED, "NOT FOUND in what that command printed")
            return _Verdict(Support.UNVERIFIED, "unverified: that command was not seen to run")
        if (fact := checked.fact) and checked.is_misquoted and fact.value is not None:
            for each in same:
                if each.measures(fact):
                    return _Verdict(Support.PRINTED, f"from tool {each.command}; the review had {fact.shown}")
        return None

    def _printing(self, figure_end: int, start: int, end: int) -> Iterator[Printed]:
        for figure in prose.numbers(self._masked, start, end):
            if figure.end == figure_end:
                claim = qualifiers_of(figure, self._masked, start, end)
                yield from (each for each in self._printed if each.is_written_as(figure, claim))
