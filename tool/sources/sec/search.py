"""Finding words in a company's current filings."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from tool.sources.sec.company import PERIODIC, Company, Filing
from tool.sources.sec.events import RESULTS
from tool.sources.sec.sections import Section, wrapped
from tool.sources.sec.sentences import line_starts, sentence_spans
from tool.sources.sec.table_heads import TableHeads, heads_of, is_row_of_figures

_WORD = re.compile(r"\d+(?:[.,]\d+)+|[^\W_]+(?:&[^\W_]+)?")
_FILLER = frozenset(
    ("a", "an", "and", "are", "by", "for", "in", "is", "of", "on", "or", "s", "the", "to", "what")
)
_ENDING = re.compile(r"(?<=[a-z]{4})(ies|ing|ed|es|e|y)$|(?<=x)es$|(?<=[a-z]{2}[^su])s$")
_AMOUNT = re.compile(r"\$ ?\d|\d ?%")
MOST_SENTENCES = 3


class Hit(NamedTuple):
    filing: Filing
    section: str
    # Where `text` starts, as `filing read` counts lines.
    line: int
    # Where its last sentence starts.
    to: int
    # The filing's own words: a row, or up to three sentences.
    text: str
    heads: TableHeads
    score: float


class Query:
    """Every word must be there, in any order and with any usual ending."""

    def __init__(self, text: str) -> None:
        typed = _WORD.findall(text.lower())
        self.words = [each for each in typed if each not in _FILLER] or typed
        self._stems = [_ENDING.sub("", each) for each in self.words]
        patterns = [_pattern(stem) for stem in self._stems]
        self._patterns = [re.compile(each) for each in patterns]
        self._phrase = re.compile(rf"\W+(?:(?:{'|'.join(_FILLER)})\W+)*".join(patterns))

    def count_in(self, text: str) -> int:
        """How many of the words it has."""
        lower = text.lower()
        pairs = zip(self._stems, self._patterns, strict=True)
        return sum(1 for stem, pattern in pairs if stem in lower and pattern.search(lower))

    def is_all_in(self, text: str) -> bool:
        return self.count_in(text) == len(self.words)

    def is_phrase_in(self, text: str) -> bool:
        return bool(self._phrase.search(text.lower()))


def current_filings(company: Company) -> list[Filing]:
    """The latest annual report, and the reports and earnings releases since. Newest first."""
    annual = company.latest_annual
    # The year's own release comes out before the annual report, and holds the outlook that the report lacks.
    year_end = annual and (annual.period or annual.filed)
    return [
        each
        for each in company.filings
        if each is annual
        or (each.base_form in PERIODIC and (not annual or each.filed > annual.filed))
        or (each.base_form == "8-K" and RESULTS in each.items and (not year_end or each.filed > year_end))
    ]


def search(query: Query, documents: Sequence[tuple[Filing, Sequence[Section]]]) -> list[Hit]:
    """Best first. `documents` come newest first, and a passage that is repeated is given from the newest."""
    hits: dict[tuple[str, tuple[str, ...]], Hit] = {}
    for age, (filing, sections) in enumerate(documents):
        for section in sections:
            for hit in _hits_in(query, filing, section):
                hits.setdefault((hit.text, hit.heads.columns), hit._replace(score=hit.score - age / 4))
    return sorted(hits.values(), key=lambda each: -each.score)


def _pattern(stem: str) -> str:
    if stem[-1].isdigit():
        return rf"(?<!\w)(?<!\d[.,]){re.escape(stem)}(?!\w|[.,]\d)"
    return rf"\b{re.escape(stem)}" + ("(?:ies|ied|ing|ed|es|e|s|y)?" if len(stem) > 3 else "(?:e?s)?") + r"\b"


def _hits_in(query: Query, filing: Filing, section: Section) -> Iterator[Hit]:
    first_lines: list[int] = []
    for at, paragraph in enumerate(section.paragraphs):
        if not query.count_in(paragraph):
            continue
        if is_row_of_figures(paragraph):
            heads = heads_of(section.paragraphs, at)
            is_found = query.is_all_in(" ".join([paragraph, heads.group, *heads.columns]))
            spans = [(0, len(paragraph))] if is_found else []
        else:
            heads, spans = TableHeads(), _passages(query, paragraph)
        for start, end in spans:
            first_lines = first_lines or list(
                accumulate((len(wrapped(each)) for each in section.paragraphs), initial=1)
            )
            text, starts = paragraph[start:end], line_starts(paragraph)
            last = start if is_row_of_figures(paragraph) else start + sentence_spans(text)[-1][0]
            line, to = (first_lines[at] + bisect_right(starts, each) - 1 for each in (start, last))
            yield Hit(filing, section.name, line, to, text, heads, _score(query, text))


def _passages(query: Query, paragraph: str) -> list[tuple[int, int]]:
    """The shortest runs of sentences that have every word."""
    if not query.is_all_in(paragraph):
        return []
    sentences = sentence_spans(paragraph)
    for length in range(MOST_SENTENCES):
        runs = [(first[0], last[1]) for first, last in zip(sentences, sentences[length:], strict=False)]
        if found := [(start, end) for start, end in runs if query.is_all_in(paragraph[start:end])]:
            return found
    return []


def _score(query: Query, text: str) -> float:
    """The words side by side count most, then a figure, then how much of the passage they are."""
    is_row = is_row_of_figures(text)
    has_figure = is_row or bool(_AMOUNT.search(text))
    length = len(_WORD.findall(text.partition("|")[0] if is_row else text))
    is_heading = not has_figure and length < 12 and not text.endswith(".")
    density = 0 if is_heading else min(query.count_in(text) / max(length, 1), 0.5)
    return 3 * query.is_phrase_in(text) + 2 * has_figure + 4 * density - length / 100
