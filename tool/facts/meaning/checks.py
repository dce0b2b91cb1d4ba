"""Running every check over a passage."""

from collections.abc import Callable, Iterable, Iterator

from tool.facts.citable import Citable
from tool.facts.meaning.amounts import amounts, beats
from tool.facts.meaning.companies import wrong_companies
from tool.facts.meaning.comparison import comparisons, idioms
from tool.facts.meaning.direction import signs
from tool.facts.meaning.insiders import insiders
from tool.facts.meaning.labels import wrong_labels
from tool.facts.meaning.numbers import wrong_dates, wrong_numbers
from tool.facts.meaning.order import reversed_changes, swapped_figures
from tool.facts.meaning.quotations import altered_quotations
from tool.facts.meaning.sentence import Contradiction, Sentence, citing_sentences
from tool.facts.meaning.stale import stale_figures
from tool.facts.meaning.superlative import extremes, superlatives
from tool.facts.meaning.trends import trends

Check = Callable[[Sentence], Iterable[Contradiction]]
# A check reads the whole sentence for each claim in it, so its time grows with the square of this.
LONGEST = 2000

# Of two that fault the same words, the earlier is reported.
CHECKS: list[Check] = [
    wrong_companies,
    wrong_labels,
    swapped_figures,
    reversed_changes,
    stale_figures,
    wrong_numbers,
    wrong_dates,
    altered_quotations,
    comparisons,
    idioms,
    signs,
    insiders,
    trends,
    amounts,
    beats,
    superlatives,
    extremes,
]


def contradictions(text: str, citable: Citable, symbol: str | None = None) -> Iterator[Contradiction]:
    """`symbol` is that of the score file that the text is in."""
    for sentence in citing_sentences(text, citable, symbol):
        if sentence.end - sentence.start > LONGEST:
            truth = f"a sentence of more than {LONGEST:,} characters cannot be checked"
            yield Contradiction(sentence.start, sentence.start + 30, truth, "split it into several")
            continue
        found: list[Contradiction] = []
        for each in (each for check in CHECKS for each in check(sentence)):
            if not any(each.start < other.end and other.start < each.end for other in found):
                found.append(each)
        yield from found
