"""One reading of a sentence, which every check shares. Positions are those of the whole passage."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tool.facts import catalog, prose
from tool.facts.catalog.entry import Entry
from tool.facts.citable import Citable
from tool.facts.citations import CITATION, citations
from tool.facts.meaning.clauses import Clause
from tool.facts.model import Fact
from tool.facts.prose import Figure
from tool.facts.quoting import is_figure_of


class Contradiction(NamedTuple):
    """The words at fault, what the fact really is, and how to put the sentence right."""

    start: int
    end: int
    truth: str
    remedy: str


class Cited(NamedTuple):
    fact: Fact
    # Where its id starts.
    start: int

    @property
    def entry(self) -> Entry:
        return catalog.entry(self.fact.id)


class Brackets(NamedTuple):
    start: int
    end: int
    cited: list[Cited]
    # They hold nothing but known facts: no `own`, formula or unknown id.
    is_plain: bool


class Sentence:
    def __init__(
        self, text: str, masked: str, span: tuple[int, int], citable: Citable, symbol: str | None
    ) -> None:
        """`symbol` is that of the score file that it is in."""
        self.text, self.masked, self.citable, self.symbol = text, masked, citable, symbol
        self.start, self.end = span

    @cached_property
    def brackets(self) -> list[Brackets]:
        found = []
        for group in CITATION.finditer(self.text, self.start, self.end):
            ids = citations(group[0])
            cited = [
                Cited(fact, group.start() + each.start) for each in ids if (fact := self.citable(each.id))
            ]
            found.append(Brackets(*group.span(), cited, len(cited) == len(ids) and "=" not in group[0]))
        return found

    @cached_property
    def cited(self) -> list[Cited]:
        return [each for brackets in self.brackets for each in brackets.cited]

    @cached_property
    def numbers(self) -> tuple[Figure, ...]:
        return prose.numbers(self.masked, self.start, self.end)

    @cached_property
    def figures(self) -> list[Figure]:
        """The numbers that answer to a citation."""
        return [each for each in self.numbers if prose.counts_as_figure(each, self.masked)]

    @property
    def words(self) -> str:
        """Its own part of the masked text."""
        return self.masked[self.start : self.end]

    def brackets_after(self, at: int) -> Brackets | None:
        return next((each for each in self.brackets if each.start >= at), None)

    def gives(self, number: Figure, fact: Fact) -> bool:
        return is_figure_of(number, fact, self.masked, self.start, self.end)

    def clause(self, start: int, end: int) -> Clause:
        """Its `is_stated` is false under a negation or a condition."""
        return Clause(self.masked[self.start : start], self.masked[end : self.end])


def citing_sentences(text: str, citable: Citable, symbol: str | None) -> Iterator[Sentence]:
    masked = prose.masked(text)
    for span in prose.sentences(masked):
        if prose.MARK in masked[span[0] : span[1]]:
            yield Sentence(text, masked, span, citable, symbol)


def is_earlier_figure(fact: Fact, of: Fact) -> bool:
    """The same figure, at an earlier review or in an earlier quarter."""
    return fact.id.startswith((f"{of.id}@", f"{of.id}~"))


def truth_of(fact: Fact) -> str:
    return f"{fact.id} ({fact.label}) is {fact.shown}"
