"""Order: a list of figures runs in another order than the words that say which is which."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tool.core.patterns import lazy_pattern
from tool.facts.meaning.mentions import Mention, is_stated, lists, mentions
from tool.facts.meaning.periods import own_and_rival
from tool.facts.meaning.sentence import Contradiction, Sentence, is_earlier_figure, truth_of
from tool.facts.meaning.terms import Kind, terms, words_of
from tool.facts.model import Period

# As in "one, three and six months".
_COUNTS = {
    Period.MONTH: {"one", "1"},
    Period.MONTHS_3: {"three", "3"},
    Period.MONTHS_6: {"six", "6"},
    Period.YEAR: {"twelve", "12"},
}
_NOT_A_LIST = lazy_pattern(r"\b(?:which|whose|than|between|from|range\w*|reverse\w*)\b", re.IGNORECASE)


def swapped_figures(sentence: Sentence) -> Iterator[Contradiction]:
    for run in (each for each in lists(sentence) if len(each) > 1 and each[0].figure):
        if _NOT_A_LIST.search(sentence.masked, sentence.start, sentence.end):
            return
        marks = [_marks(each) for each in run]
        places = []
        for index, own in enumerate(marks):
            telling = own.difference(*marks[:index], *marks[index + 1 :])
            # The last time that it is named before the figures, or else the first time after.
            named = [at for at, term in enumerate(terms(sentence)) if term.key in telling]
            places.append(max((at for at in named if at < run[0].at), default=min(named, default=None)))
        known = [each for each in places if each is not None]
        if len(known) == len(run) and known != sorted(known) and is_stated(sentence, run[0]):
            wrong = next(each for each, at, due in zip(run, known, sorted(known), strict=True) if at != due)
            term = terms(sentence)[wrong.at]
            remedy = "give the figures in the order of the words that name them"
            yield Contradiction(term.start, term.end, truth_of(wrong.cited.fact), remedy)


def reversed_changes(sentence: Sentence) -> Iterator[Contradiction]:
    """A change runs from the latest figure to an earlier one."""
    row = terms(sentence)
    for start, end in pairwise(mentions(sentence)):
        if (
            is_earlier_figure(end.cited.fact, of=start.cited.fact)
            and [term.key for term in row[start.at - 1 : end.at] if term.kind is Kind.WORD] == ["from", "to"]
            and not re.search(r"\b(?:back|would|could|return|if)\b", sentence.words)
            and is_stated(sentence, start)
        ):
            truth = f"{start.cited.fact.id} is the later figure"
            yield Contradiction(
                row[start.at].start, row[start.at].end, truth, "give the earlier figure first"
            )


def _marks(mention: Mention) -> set[str]:
    """Whatever could tell its fact from the others."""
    fact, entry = mention.cited.fact, mention.cited.entry
    marks = {fact.subject, *(said.name for said in own_and_rival(fact, entry)[0]), *words_of(entry)}
    marks |= {phrase.split()[0] for phrase in words_of(entry)} - {"the", "of", "on", "top", "bottom"}
    return marks | (_COUNTS.get(entry.period, set()) if entry.period else set())
