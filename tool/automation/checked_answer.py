"""An agent's answer to a question, with what is false in it corrected where it stands."""

from collections.abc import Iterator

from tool.analysis.citing import citable_in
from tool.book.runs import Run
from tool.core.names import counted
from tool.core.text import one_line
from tool.facts.citations import OWN, citations, is_formula
from tool.facts.quoting import truth_in_words
from tool.facts.tally import CheckedText, Support, check_text, tally_words, with_marks


def checked_answer(said: str, run: Run | None) -> str:
    """The count comes first, where the agent's words cannot pass for it."""
    citable = citable_in(run) if run else lambda _: None
    checked = check_text(said, citable)
    marks = list(_marks(checked))
    for id, start in citations(said):
        fact = citable(id)
        if fact and fact.missing and is_formula(id):
            marks.append((start, one_line(f"cannot be worked out: {fact.missing}")))
        elif not fact and id != OWN:
            marks.append((start, f"no such fact: {id}"))
    count = (
        tally_words(each.support for each in checked.figures) if checked.figures else "No figure to check."
    )
    if checked.beside_figures:
        count += f" The facts contradict {counted(len(checked.beside_figures), 'claim')}."
    source = f"The facts are those of {run.name}." if run else "This book has no review to check against."
    return f"{count} {source}\n\nYour agent says:\n{with_marks(said, marks)}"


def _marks(checked: CheckedText) -> Iterator[tuple[int, str]]:
    for end, support, fact, is_misquoted in checked.figures:
        if fact and is_misquoted:
            yield end, one_line(f"WRONG: it does not match {truth_in_words(fact)}")
        elif support in (Support.UNCITED, Support.UNVERIFIED):
            yield end, f"unverified: {support.value}"
        elif fact and fact.caution and support == Support.CHECKED and not fact.is_verified:
            yield end, one_line(fact.note or "")
    for each in checked.contradictions:
        yield each.end, one_line(f"WRONG: {each.truth}")
