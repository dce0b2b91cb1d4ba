"""The prose that is being written now: reasons, observations, the summary and resolutions."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from tool.analysis.citing import citable_in
from tool.book import layout, runs
from tool.book.faults import Fault, Keys, Unreadable
from tool.book.models.run import Answer
from tool.book.reader import Book
from tool.facts.citable import Citable

if TYPE_CHECKING:
    from tool.facts.quoting import Misquote
    from tool.lint.cards import OpenCard


class Passage(NamedTuple):
    """`keys` lead to it in a YAML file. With none, it is the whole file."""

    path: str
    keys: Keys
    text: str
    citable: Citable
    # That of the score file that it is in.
    symbol: str | None = None
    # The id of the hypothesis that it resolves.
    hypothesis: str | None = None

    @property
    def is_of_card(self) -> bool:
        return self.path == self.citable.run.path(runs.CARD)

    def fault(self, message: str, start: int, end: int, fix: str | None = None) -> Fault:
        words = self.text[start:end].split("\n")[0]
        return Fault(self.path, message, self.keys, words=(words, self.text.count(words, 0, start)), fix=fix)

    def strict_fault(self, message: str, start: int, end: int) -> Fault:
        """One that release 0.1.0 did not look for. In a run that it gathered, this only warns."""
        manifest = self.citable.run.manifest_document.value
        return self.fault(message, start, end)._replace(only_warns=not (manifest and manifest.strict_prose))


class Reason(NamedTuple):
    symbol: str
    dimension: str
    answer: Answer
    passage: Passage

    def fault(self, message: str) -> Fault:
        return Fault(self.passage.path, message, self.passage.keys)


class Passages:
    def __init__(
        self, book: Book, open_runs: list[runs.Run], changed: set[str] | None, only: set[str] | None = None
    ) -> None:
        """`changed` holds the paths that differ from the last valid commit, or is None if any may."""
        self._book, self._open_runs, self._changed = book, open_runs, changed
        self._only = only
        self._citables: dict[str, Citable] = {}

    def narrowed(self, only: set[str]) -> "Passages":
        narrow = Passages(self._book, self._open_runs, self._changed, only)
        narrow._citables = self._citables
        return narrow

    def citable(self, run: runs.Run) -> Citable:
        if run.name not in self._citables:
            self._citables[run.name] = citable_in(run)
        return self._citables[run.name]

    @cached_property
    def reasons(self) -> list[Reason]:
        return [
            Reason(
                symbol,
                name,
                answer,
                Passage(document.path, ("scores", name, "why"), answer.why, self.citable(run), symbol),
            )
            for run in self._open_runs
            for symbol, document in run.score_documents.items()
            for name, answer in (document.value.scores.items() if document.value else ())
        ]

    @cached_property
    def written(self) -> list[Passage]:
        return [
            *(reason.passage for reason in self.reasons),
            *self._files(),
            *(passage for card in self.cards for passage in self.of_card(card)),
            *self._resolutions(),
        ]

    @cached_property
    def every(self) -> list[Passage]:
        """Those that are to be checked."""
        found = (each for each in self.written if self._only is None or each.path in self._only)
        # With its facts unreadable, a run has a fault of its own, and nothing can be said of its prose.
        return [passage for passage in found if passage.text and passage.citable.facts.ids]

    @cached_property
    def misquotes(self) -> list[tuple[Passage, "Misquote"]]:
        from tool.facts.quoting import misquotes

        with_digits = (passage for passage in self.every if re.search(r"\d", passage.text))
        return [
            (passage, each)
            for passage in with_digits
            for each in misquotes(passage.text, passage.citable, passage.hypothesis)
        ]

    @cached_property
    def cards(self) -> list["OpenCard"]:
        """Those whose files can be read."""
        opened = [run for run in self._open_runs if run.kind == "card"]
        if not opened:
            return []
        from tool.lint.cards import open_card

        return list(filter(None, (open_card(run, self.citable(run)) for run in opened)))

    @staticmethod
    def of_card(card: "OpenCard") -> list[Passage]:
        return [Passage(card.run.path(runs.CARD), keys, text, card.citable) for keys, text in card.prose]

    def _files(self) -> Iterator[Passage]:
        for run in self._open_runs:
            for path in run.prose_paths:
                try:
                    yield Passage(path, (), run.book.text(path), self.citable(run))
                except Unreadable:
                    continue

    def _resolutions(self) -> Iterator[Passage]:
        """Each against the run that it names, or the open one. One that was committed with a run is left in peace."""
        book, changed = self._book, self._changed
        for slug in book.thesis_documents:
            for name, document in book.hypothesis_documents(slug).items():
                each, is_new = document.value, changed is not None and document.path in changed
                if not each or not each.resolution or not (is_new or changed is None):
                    continue
                named = [runs.Run(book, each.resolved_in)] if layout.is_run_name(each.resolved_in) else []
                for run in named or (
                    [run for run in self._open_runs[:1] if run.is_weekly]
                    if is_new and not each.resolved_in
                    else []
                ):
                    yield Passage(
                        document.path,
                        ("resolution",),
                        each.resolution,
                        self.citable(run),
                        hypothesis=f"{slug}/{name}",
                    )
