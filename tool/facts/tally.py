"""How far each figure of a text was checked, for those who read it. The checks are those of `validate`."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from tool.core.names import counted
from tool.facts import prose
from tool.facts.citable import Citable
from tool.facts.citations import CITATION, OWN
from tool.facts.meaning.checks import contradictions
from tool.facts.meaning.sentence import Contradiction
from tool.facts.model import Fact, FactOf
from tool.facts.quoting import Reading, likeliest_first, readings

_MASKED_CITATION = re.compile(f"{prose.MARK}+")


class Support(Enum):
    """Each value follows a count, or stands in a mark."""

    CHECKED = "checked"
    PRINTED = "found in a command's output"
    OWN = "the writer's own"
    UNCITED = "with no source"
    UNVERIFIED = "from an unverified source"
    FAILED = "failed the check"


class CheckedFigure(NamedTuple):
    end: int
    support: Support
    # The likeliest of those that it answers to.
    fact: Fact | None
    is_misquoted: bool


class CheckedText(NamedTuple):
    figures: list[CheckedFigure]
    contradictions: list[Contradiction]
    # Those of them that fault no figure.
    beside_figures: list[Contradiction]


def check_text(
    text: str, look_up: FactOf, symbol: str | None = None, hypothesis: str | None = None
) -> CheckedText:
    """Meaning is checked against a whole run, so only if `look_up` is one."""
    wrong = list(contradictions(text, look_up, symbol)) if isinstance(look_up, Citable) else []
    masked = prose.masked(text)
    figures, of_figures = [], set()
    for reading in readings(text, look_up, hypothesis):
        start, end = _reach(masked, reading) if wrong else (0, 0)
        against = {each for each in wrong if each.start < end and start < each.end}
        of_figures |= against
        # A range is one figure.
        for figure in reading.figures[-1:] if reading.is_range else reading.figures:
            fact = next(iter(likeliest_first(figure, reading.facts)), None)
            is_misquoted = bool(fact and (reading.wrong if reading.is_range else figure in reading.wrong))
            support = Support.FAILED if is_misquoted or against else _support(reading, fact)
            figures.append(CheckedFigure(figure.end, support, fact, is_misquoted))
    return CheckedText(figures, wrong, [each for each in wrong if each not in of_figures])


def _reach(masked: str, reading: Reading) -> tuple[int, int]:
    """The words that speak of a figure: in its sentence, from the citation before it through the one after."""
    at = reading.figures[0].start
    start, end = next(span for span in prose.sentences(masked) if at < span[1])
    following = _MASKED_CITATION.search(masked, at, end)
    return max(start, masked.rfind(prose.MARK, start, at) + 1), following.end() if following else end


def _support(reading: Reading, fact: Fact | None) -> Support:
    if OWN in reading.ids:
        return Support.OWN
    if fact is None or len(reading.facts) < len(reading.ids):
        return Support.UNCITED
    return Support.UNVERIFIED if fact.is_unverified else Support.CHECKED


def tally_words(supports: Iterable[Support]) -> str:
    """How many were checked, and why the rest were not."""
    counts = Counter(supports)
    words = (
        f"{counts[Support.CHECKED]} of {counted(counts.total(), 'figure')} checked against the facts cited."
    )
    rest = [f"{counts[each]} {each.value}" for each in Support if counts[each] and each != Support.CHECKED]
    return f"{words} The rest: {', '.join(rest)}." if rest else words


def with_marks(text: str, marks: Iterable[tuple[int, str]]) -> str:
    """Each mark goes in brackets at its place, or after the citation that it would split."""
    spans = [each.span() for each in CITATION.finditer(text)]
    placed = {(next((end for start, end in spans if start < at < end), at), mark) for at, mark in marks}
    pieces, start = [], 0
    for place, mark in sorted(placed):
        pieces += [text[start:place], f" [{mark}]"]
        start = place
    return "".join([*pieces, text[start:]])
