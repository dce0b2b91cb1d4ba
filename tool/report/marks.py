"""Marks on the figures of a report's prose that were not checked, and their count."""

from collections.abc import Iterator

from tool.facts.model import FactOf
from tool.facts.tally import Support, check_text, tally_words, with_marks
from tool.report.model import UNVERIFIED, Block, Paragraph, Strong


class Marker:
    """Counts the prose that passes through it, so the count is that of what the report prints."""

    def __init__(self, citable: FactOf) -> None:
        self.citable = citable
        self._supports: list[Support] = []

    def marked(self, text: str, symbol: str | None = None, hypothesis: str | None = None) -> str:
        checked = check_text(text, self.citable, symbol, hypothesis)
        self._supports += [each.support for each in checked.figures]
        # `[own]` is its own mark.
        marks = [
            (each.end, f"{UNVERIFIED}: {each.support.value}")
            for each in checked.figures
            if each.support not in (Support.CHECKED, Support.OWN)
        ]
        marks += [(each.end, f"{UNVERIFIED}: {Support.FAILED.value}") for each in checked.beside_figures]
        return with_marks(text, marks)

    def count(self) -> Iterator[Block]:
        if self._supports:
            yield Paragraph([Strong("The prose."), f" {tally_words(self._supports)}"])
