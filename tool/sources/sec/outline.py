"""The headings of a document, and the stretches of text under them.

A filing has no heading tags. A heading is a short line, or the bold capitals that open a paragraph, and its rank
shows only in its type. A stretch is a range of paragraphs.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from tool.sources.sec.forms import SUBJECTS, TITLES, words_of
from tool.sources.sec.pages import PAGE, without_furniture
from tool.sources.sec.plain_text import CELL_BREAK, Paragraph

PROSE = 150
# What is less than this many characters cannot be a whole chapter of a report.
_SHORTEST_CHAPTER = 3000
_CHAPTERS = ("business", "risk-factors", "mda")
_RUN_IN = re.compile(r"((?:(?:NOTE|ITEM) \w+\. )?(?!NOTE |ITEM )[A-Z][^a-z.]{5,140})\. ")
_CONTENTS_ROW = re.compile(rf".*\| {PAGE}|{PAGE} \| [A-Z].*")
_MARKED = re.compile(r"(\(?\w{1,2}[.):]?|(note|item) \w{1,3}\W*) \| (?=[^|]+$)", re.IGNORECASE)
_ADJECTIVES = r"(?:(?:the|unaudited|condensed|consolidated|combined|interim) )*"
_NOTES = re.compile(rf"(\w+ )?notes to {_ADJECTIVES}financial statements.{{0,20}}|note (1|a) [a-z].*")
_STATEMENT = re.compile(
    rf"{_ADJECTIVES}(statements? of .*|balance sheets?.*|(income|cash flows?) statements?.*)"
    r"|reports? of independent registered.*"
)
_NOTE = re.compile(r"(note )?(\d\d?|[a-z]) [a-z].*")


class Rank(NamedTuple):
    size: float
    bold: bool
    capitals: bool

    @property
    def font(self) -> tuple[float, bool]:
        return self.size, self.bold


class Heading(NamedTuple):
    at: int
    words: str
    rank: Rank


class Outline:
    def __init__(self, paragraphs: list[Paragraph]) -> None:
        self.paragraphs, self.pages = without_furniture(paragraphs)
        self.texts = [each.text for each in self.paragraphs]
        self.whole = range(len(self.texts))

    def text(self, stretch: range) -> list[str]:
        return self.texts[stretch.start : stretch.stop]

    def length(self, stretch: range) -> int:
        return sum(map(len, self.text(stretch)))

    def headings(self, stretch: range) -> list[Heading]:
        first, stop = (
            bisect_left(self._headings, at, key=attrgetter("at")) for at in (stretch.start, stretch.stop)
        )
        return self._headings[first:stop]

    def best(self, headings: Sequence[Heading]) -> Heading | None:
        """The first of the highest rank that has text under it, which a line of a contents page has not."""
        return max((each for each in headings if self._has_prose(each)), key=attrgetter("rank"), default=None)

    def titled(self, name: str, within: range) -> Heading | None:
        return self.best([each for each in self.headings(within) if _is_title(name, each)])

    def under(self, heading: Heading, name: str, stop: int) -> range:
        """From a heading to the next that is not part of it. `name` is the section that it is read as."""
        later = [
            each
            for each in self.headings(range(heading.at + 1, stop))
            if not (heading.words.endswith(each.words) or _is_title(name, each))
        ]
        ends = [
            each.at for each in later if each.rank.font >= heading.rank.font and _is_any_title(each, name)
        ]
        if name != "financials" and self.statements and heading.at < self.statements.start:
            ends.append(self.statements.start)
        stop = min([stop, *ends])
        peers = [each for each in later if each.at < stop and self._is_peer(each, heading)]
        if self._are_subheadings(peers, heading, name):
            is_long = name in (*_CHAPTERS, "financials")
            peers = [each for each in peers if each.rank.size > heading.rank.size and not is_long]
        return range(heading.at, next((each.at for each in peers if not _is_on(name, each)), stop))

    def on_pages(self, first: str, last: str, name: str, caption: str = "") -> range | None:
        """Pages cut to the headings on them. With no last page, the text under the heading on the first."""
        if first not in self.pages or (last and last not in self.pages):
            return None
        page, end = self.pages[first], self.pages[last or first]
        found = self.headings(page)
        heading = (
            next((each for each in found if each.words == caption), None)
            or max((each for each in found if _is_on(name, each)), key=attrgetter("rank"), default=None)
            or next((each for each in found if each.words.split()[:3] == caption.split()[:3]), None)
            or self.best([each for each in found if self._stands_out(each) and not _is_any_title(each, name)])
        )
        if heading is None:
            return range(page.start, end.stop)
        if not last:
            return self.under(heading, name, self.whole.stop)
        stop = self.under(heading, name, end.stop).stop
        if stop <= end.start:
            # The pages hold several headings of that rank.
            stop = end.stop
        later = self.headings(range(max(heading.at + 1, end.start), stop))
        titles = (each.at for each in later if self._stands_out(each) and _is_any_title(each, name))
        return range(heading.at, next(titles, stop))

    @cached_property
    def statements(self) -> range | None:
        """From the auditor's report or the first statement, through the notes, to the next part of the report."""
        for notes in (each for each in self._headings if _NOTES.fullmatch(each.words)):
            start = notes.at
            for each in reversed(self.headings(range(notes.at))):
                is_far = self.paragraphs[start].sheet - self.paragraphs[each.at].sheet > 3
                if is_far or each.words.startswith("item "):
                    break
                if _STATEMENT.fullmatch(each.words) and not self._is_listed(each):
                    start = each.at
            if sum(CELL_BREAK in text for text in self.texts[start : notes.at]) > 10:
                ends = (
                    each.at for each in self.headings(range(notes.at, self.whole.stop)) if _ends_notes(each)
                )
                return range(start, next(ends, self.whole.stop))
        return None

    def note(self, number: str) -> range | None:
        """A note to the statements, by its number or letter."""
        within = self.statements or self.whole
        notes = [(each, found) for each in self.headings(within) if (found := _NOTE.fullmatch(each.words))]
        # The word "Note" tells one from an entry in a numbered list.
        named = [(each, found) for each, found in notes if found[1]]
        numbered = [(each, found[2]) for each, found in (named if len(named) > 2 else notes)]
        heading = self.best([each for each, its in numbered if its == number])
        if heading is None:
            return None
        following = str(int(number) + 1) if number.isdigit() else chr(ord(number) + 1)
        ends = (
            each.at
            for each, its in numbered
            if each.at > heading.at and its == following and each.rank.font == heading.rank.font
        )
        reports = (each.at for each in self.headings(range(heading.at, within.stop)) if _is_report(each))
        return range(heading.at, min(next(ends, within.stop), next(reports, within.stop)))

    @cached_property
    def _body_size(self) -> float:
        sizes = Counter(each.size for each in self.paragraphs if len(each.text) > PROSE)
        return max(sizes, key=sizes.__getitem__, default=0)

    @cached_property
    def _headings(self) -> list[Heading]:
        return [
            Heading(at, words, Rank(each.size, each.bold, text.isupper()))
            for at, each in enumerate(self.paragraphs)
            if (text := _heading_in(each)) and (words := words_of(text))
        ]

    def _is_peer(self, other: Heading, heading: Heading) -> bool:
        if other.rank.size != heading.rank.size:
            return other.rank.size > max(heading.rank.size, self._body_size)
        # Type so large is kept for chapters, in capitals or not.
        is_large = heading.rank.size >= self._body_size + 3
        return other.rank.font >= heading.rank.font if is_large else other.rank >= heading.rank

    def _are_subheadings(self, peers: list[Heading], heading: Heading, name: str) -> bool:
        """A title is often in the same type as the headings under it."""
        if name == "financials" or (_is_title(name, heading) and heading.rank.size <= self._body_size):
            return True
        if name not in _CHAPTERS or not peers or not _is_on(name, heading):
            return False
        return len(peers) > 1 or self.length(range(heading.at, peers[0].at)) < _SHORTEST_CHAPTER

    def _stands_out(self, heading: Heading) -> bool:
        return heading.rank.bold or heading.rank.size > self._body_size

    def _has_prose(self, heading: Heading) -> bool:
        following = self.texts[heading.at : heading.at + 25]
        return any(len(text) > PROSE for text in following) and not self._is_listed(heading)

    def _is_listed(self, heading: Heading) -> bool:
        """Whether it heads or is part of a list of contents."""
        following = self.texts[heading.at + 1 : heading.at + 4]
        rows = sum(text.count(CELL_BREAK) == 1 and bool(_CONTENTS_ROW.fullmatch(text)) for text in following)
        sheet = self.paragraphs[heading.at].sheet
        nearby = [each for each in self.paragraphs[heading.at : heading.at + 25] if each.sheet == sheet]
        prose = next((at for at, each in enumerate(nearby) if len(each.text) > PROSE), None)
        if prose is not None and prose < 2:
            return False
        is_before_page = any(text.isdigit() and len(text) < 4 for text in following[:1])
        return is_before_page or rows > (0 if prose is None else 1)


def _heading_in(paragraph: Paragraph) -> str:
    text = paragraph.text
    if text[0] in "•●*$^" or text[0].islower():
        return ""
    if CELL_BREAK in text:
        if _MARKED.match(text):
            return text
        # A table's title may share a row with the headings of its columns.
        first = text.partition(CELL_BREAK)[0]
        is_title = paragraph.bold and (
            _STATEMENT.fullmatch(words := words_of(first)) or "reference index" in words
        )
        return first if is_title and not _CONTENTS_ROW.fullmatch(text) else ""
    if paragraph.bold and (run_in := _RUN_IN.match(text)):
        return run_in[1]
    is_sentence = len(text) > PROSE or (text[-1] in ".,;" and not paragraph.bold)
    return "" if is_sentence or (text[0] == "(" and text[-1] == ")") else text


def _is_title(name: str, heading: Heading) -> bool:
    return bool(name and name in TITLES and TITLES[name].fullmatch(heading.words))


def _is_on(name: str, heading: Heading) -> bool:
    return _is_title(name, heading) or bool(name in SUBJECTS and SUBJECTS[name].search(heading.words))


def _is_any_title(heading: Heading, but: str) -> bool:
    if but == "financials":
        return _ends_notes(heading)
    # These are common subheadings of the discussion too.
    if heading.words == "other information" and but in _CHAPTERS:
        return False
    skipped = (but, "business") if but != "mda" else (but, "business", "legal", "cybersecurity")
    return heading.words.startswith("item ") or any(
        pattern.fullmatch(heading.words)
        for name, pattern in TITLES.items()
        if not name or name not in skipped
    )


def _ends_notes(heading: Heading) -> bool:
    """Not every title does, since a note may have a part on legal proceedings or properties."""
    if heading.words == "other information":
        return False
    return bool(re.match(r"item \d", heading.words)) or any(
        TITLES[name].fullmatch(heading.words) for name in ("mda", "controls", "exhibits", "")
    )


def _is_report(heading: Heading) -> bool:
    return heading.words.startswith("report of independent")
