"""Finding a quotation in a filing.

The words, the figures and their signs must be the filing's, in its order. Case, spacing and punctuation are free.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple
from unicodedata import normalize

from tool.sources.sec.plain_text import CELL_BREAK
from tool.sources.sec.search import MOST_SENTENCES
from tool.sources.sec.sections import Section, wrapped
from tool.sources.sec.sentences import sentence_spans
from tool.sources.sec.table_scale import cells_in_full

_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+"
_WORD = re.compile(
    r"(?P<letters>[^\W\d_]+|[%<>])|(?P<footnote>\^(?:\(\w{1,2}\)|\d{1,2}\b))"
    rf"|[$€£]? ?\( ?[$€£]?(?P<bracketed>{_DIGITS}) ?(?:\)|(?=%\)))"
    rf"|(?P<minus>(?<![\w%)-])[-\N{{MINUS SIGN}}\N{{EN DASH}}])?[$€£]?(?P<digits>{_DIGITS})"
)
_ELLIPSIS = re.compile(r"…|\.(?: ?\.){2,}")
_PAGE_FOOT = re.compile(r"\d{1,3}|.{0,50}Form 10-[KQ] \| \d{1,3}")
_UNITS = ("%", "percent", "thousand", "million", "billion", "trillion")
_NEGATIONS = frozenset(("not", "no", "never", "cannot", "neither", "nor", "t"))
# In words.
_LONGEST_OMISSION = 600
_SHORT_OMISSION = 4
_NEARBY = 8


class _Word(NamedTuple):
    key: str
    paragraph: int
    start: int
    end: int
    currency: str
    # A footnote's mark or the foot of a page, which a quotation may leave out.
    is_optional: bool

    @property
    def is_figure(self) -> bool:
        return self.key[-1].isdigit()


class Found(NamedTuple):
    section: str
    # As the filing prints it.
    passage: str
    # The same, with each figure of a table written out with its scale.
    in_full: str


def _words(text: str, paragraph: int = 0) -> Iterator[_Word]:
    is_foot = bool(_PAGE_FOOT.fullmatch(text))
    for found in _WORD.finditer(text):
        currency = ""
        if letters := found["letters"]:
            key = normalize("NFKC", letters).casefold()
        elif mark := found["footnote"]:
            key = re.sub(r"\((\d+)\)", r"-\1", mark[1:]).strip("()").lower()
        else:
            sign = "-" if found["bracketed"] or found["minus"] else ""
            key = sign + (found["bracketed"] or found["digits"]).replace(",", "")
            currency = "".join(re.findall("[$€£]", found[0]))
        yield _Word(key, paragraph, *found.span(), currency, is_foot or bool(found["footnote"]))


class Quotable:
    """One section of a filing."""

    def __init__(self, section: Section) -> None:
        self._name = section.name
        self._paragraphs = section.paragraphs

    @cached_property
    def _words(self) -> list[_Word]:
        return [word for index, text in enumerate(self._paragraphs) for word in _words(text, index)]

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, word in enumerate(self._words):
            places.setdefault(word.key, []).append(place)
        return places

    def find(self, pieces: Sequence[list[_Word]]) -> Found | None:
        # For each place where the pieces so far can end, the stretches that lead there.
        paths = {each.stop: [each] for each in self._stretches(pieces[0])}
        for piece in pieces[1:]:
            longer = {}
            for each in self._stretches(piece):
                ends = range(each.start, each.start - _LONGEST_OMISSION, -1)
                end = next((end for end in ends if end in paths and self._may_omit(end, each.start)), None)
                if end is not None:
                    longer[each.stop] = [*paths[end], each]
            paths = longer
        if not paths:
            return None
        path = min(paths.values(), key=lambda each: each[-1].stop - each[0].start)
        passage, in_full = (
            " … ".join(self._text(each, in_full=in_full) for each in path) for in_full in (False, True)
        )
        return Found(self._name, passage, in_full)

    def nearest(self, quoted: list[_Word]) -> tuple[float, str]:
        """How much of the quotation one passage holds, rare words counting most, and that passage."""
        votes: Counter[int] = Counter()
        for offset, word in enumerate(quoted):
            places = self._places.get(word.key, [])
            for start in {place - offset + shift for place in places for shift in (-1, 0, 1)}:
                votes[start] += 100 + 20 // len(places)
        if not votes:
            return 0, ""
        # A figure that was altered still has a figure in its place.
        for offset in (offset for offset, word in enumerate(quoted) if word.is_figure):
            for start, _ in votes.most_common(500):
                if 0 <= start + offset < len(self._words) and self._words[start + offset].is_figure:
                    votes[start] += 30
        [(start, score)] = votes.most_common(1)
        keys = {word.key for word in quoted}
        held = [
            place
            for place in range(max(0, start - 1), min(start + len(quoted) + 2, len(self._words)))
            if self._words[place].key in keys
        ]
        around = range(max(0, held[0] - _NEARBY), min(held[-1] + _NEARBY + 1, len(self._words)))
        first, last = self._words[held[0]].paragraph, self._words[held[-1]].paragraph
        within = [place for place in around if first <= self._words[place].paragraph <= last]
        return score, self._text(range(within[0], within[-1] + 1), in_full=False)

    def _stretches(self, piece: list[_Word]) -> Iterator[range]:
        words = self._words
        for start in self._places.get(piece[0].key, ()):
            place = start
            for wanted in piece:
                while place < len(words) and words[place].is_optional and words[place].key != wanted.key:
                    place += 1
                if place < len(words) and self._is_same(wanted, words[place]):
                    place += 1
                elif not wanted.is_optional:
                    break
            else:
                # "$180" must not stand for "$180 million".
                if place < len(words) and words[place - 1].is_figure and words[place].key in _UNITS:
                    place += 1
                yield range(start, place)

    def _is_same(self, wanted: _Word, word: _Word) -> bool:
        if wanted.key != word.key:
            return False
        # A table prints the currency only in its first row.
        is_implied = not word.currency and CELL_BREAK in self._paragraphs[word.paragraph]
        return wanted.currency in ("", word.currency) or is_implied

    def _may_omit(self, start: int, stop: int) -> bool:
        """An ellipsis may not drop a bare "not", nor give one line the figure of another."""
        before, after = self._words[start - 1], self._words[stop]
        if before.paragraph != after.paragraph:
            return not after.is_figure or self._words[stop - 1].paragraph != after.paragraph
        omitted = [word.key for word in self._words[start:stop]]
        return _NEGATIONS.isdisjoint(omitted if len(omitted) <= _SHORT_OMISSION else omitted[-1:])

    def _text(self, stretch: range, *, in_full: bool) -> str:
        parts = []
        for index, group in groupby(self._words[stretch.start : stretch.stop], lambda word: word.paragraph):
            words, text = list(group), self._paragraphs[index]
            if _PAGE_FOOT.fullmatch(text) and index != self._words[stretch.start].paragraph:
                continue
            start, end = words[0].start, words[-1].end
            closing = re.match(r"[.)”]*(?!\w)", text[end:])
            cells = text[start : end + (closing.end() if closing else 0)].strip().split(CELL_BREAK)
            if in_full and CELL_BREAK in text:
                printed, full = text.split(CELL_BREAK), cells_in_full(self._paragraphs, index)
                cells = [
                    cell if full[column] == printed[column] else full[column]
                    for column, cell in enumerate(cells, text.count(CELL_BREAK, 0, start + 1))
                ]
            parts.append(CELL_BREAK.join(cells))
        return " ".join(parts)


def passage_at(section: Section, first: int, last: int | None) -> str:
    """The rows and sentences that start on those lines, or else the sentence that runs through the first.

    With no last line, it goes on as far as a hit of a search that starts on the first can.
    """
    number, chosen, running = 0, [], ""
    for paragraph in section.paragraphs:
        spans = [(0, len(paragraph))] if CELL_BREAK in paragraph else sentence_spans(paragraph)
        end = 0
        for line in wrapped(paragraph):
            number, start = number + 1, paragraph.index(line, end)
            end = start + len(line)
            if first <= number <= (last or first):
                starting = [at for at, span in enumerate(spans) if start <= span[0] < end]
                if starting:
                    stop = starting[-1] + (1 if last else MOST_SENTENCES)
                    chosen += [paragraph[slice(*span)] for span in spans[starting[0] : stop]]
            if number == first:
                running = next(paragraph[slice(*span)] for span in spans if start < span[1])
    return " ".join(chosen) or running


def find_quotation(sections: Sequence[Quotable], quote: str) -> Found:
    """Raises ValueError, with the nearest passage, if the filing does not say it."""
    line = " ".join(re.sub("[\xad\u200b\ufeff]", "", quote).replace("|", " ").split())
    # A table's signs have cells of their own.
    line = re.sub(r"(?<=[$€£]) (?=[\d(])|(?<=\d) (?=%\))", "", line)
    pieces = [words for piece in _ELLIPSIS.split(line) if (words := list(_words(piece)))]
    quoted = [word for piece in pieces for word in piece]
    if len(quoted) < 2:
        raise ValueError("a quotation needs two words or more")
    for section in sections:
        if found := section.find(pieces):
            return found
    _, passage = max((each.nearest(quoted) for each in sections), default=(0, ""))
    raise ValueError(
        "the filing does not say this" + (f'; the nearest passage is "{passage}"' if passage else "")
    )
