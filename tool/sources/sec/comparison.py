"""What a section gained, lost and reworded between two filings, sentence by sentence."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from difflib import SequenceMatcher
from itertools import chain, pairwise
from typing import NamedTuple

from tool.sources.sec.sections import Section
from tool.sources.sec.sentences import Sentence, sentences_of

_WORD = re.compile(r"\(\d[\d.,]*\)|(?<!\w)-\d[\d.,]*\b|\d+(?:[.,]\d+)+|[^\W_]+")
# The share of their words that two sentences have in common, in order, if one is the other reworded.
_NEAR_EQUAL = 0.6
_CANDIDATES = 3
_Words = tuple[str, ...]


class Rewording(NamedTuple):
    before: Sentence
    after: Sentence


class Comparison(NamedTuple):
    """Each list is in the order of its filing."""

    added: list[Sentence]
    removed: list[Sentence]
    changed: list[Rewording]
    sentences: int
    sentences_before: int

    @property
    def share_changed(self) -> Decimal:
        """Of the later section's sentences, those that are new or reworded."""
        return Decimal(len(self.added) + len(self.changed)) / max(self.sentences, 1)


def compare(earlier: Section, later: Section) -> Comparison:
    """A sentence that only moved, or whose capitals or punctuation differ, is the same sentence."""
    before, after = _by_words(earlier), _by_words(later)
    gone = [words for words in before if words not in after]
    come = [words for words in after if words not in before]
    origins = dict(_near_equals(gone, come))
    kept = set(origins.values())
    return Comparison(
        [after[words] for words in come if words not in origins],
        [before[words] for words in gone if words not in kept],
        [Rewording(before[origins[words]], after[words]) for words in come if words in origins],
        len(after),
        len(before),
    )


def _by_words(section: Section) -> dict[_Words, Sentence]:
    found: dict[_Words, Sentence] = {}
    for sentence in sentences_of(section):
        if words := tuple(_WORD.findall(sentence.text.lower())):
            found.setdefault(words, sentence)
    return found


def _near_equals(gone: list[_Words], come: list[_Words]) -> Iterator[tuple[_Words, _Words]]:
    """Each new sentence with the old one that is nearest. Only those that share most pairs of words are measured."""
    holders = defaultdict(list)
    for at, words in enumerate(gone):
        for pair in dict.fromkeys(pairwise(("", *words))):
            holders[pair].append(at)
    for words in come:
        pairs = dict.fromkeys(pairwise(("", *words)))
        shared = Counter(chain.from_iterable(holders.get(pair, ()) for pair in pairs))
        matcher, best, nearest = SequenceMatcher(None, (), words, autojunk=False), _NEAR_EQUAL, None
        for at, _ in shared.most_common(_CANDIDATES):
            matcher.set_seq1(gone[at])
            if matcher.quick_ratio() >= best and (ratio := matcher.ratio()) >= best:
                best, nearest = ratio, gone[at]
        if nearest:
            yield words, nearest
