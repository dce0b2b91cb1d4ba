"""The scorer's prose in a run: paragraphs with a prefix, and the summary."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tool.book import layout, runs
from tool.book.faults import Unreadable
from tool.book.reader import Book
from tool.facts.citations import EVIDENCE, dated

_PREFIX = re.compile(r"([A-Z][A-Z_]+):\s+")
_STATE = re.compile(r"(FRESH|PENDING|PRICED_IN|FADED)\s*\|\s*")
_PARAGRAPH_BREAK = re.compile(rf"\n\s*\n|\n(?={_PREFIX.pattern.replace('(', '(?:')})")


class Observation(NamedTuple):
    # The name of its file: a thesis's slug, or a symbol.
    thesis: str
    prefix: str | None
    text: str
    run: str

    def dated(self, when: str) -> "Observation":
        return self._replace(text=dated(self.text, when))

    @property
    def kind(self) -> str | None:
        """Its prefix, or for a catalyst the state that it gives."""
        found = _STATE.match(self.text) if self.prefix == "CATALYST_STATE" else None
        return f"{found[1]}_CATALYST" if found else self.prefix

    @property
    def words(self) -> str:
        """Its text, without a catalyst's state."""
        return self.text if self.kind == self.prefix else _STATE.sub("", self.text, count=1)

    @property
    def evidence(self) -> tuple[str, str] | None:
        """The hypothesis that it bears on, as `slug/H1`, and whether it `supports` or `contradicts` it."""
        found = EVIDENCE.match(self.text) if self.prefix == "EVIDENCE" else None
        if not found:
            return None
        return found[1] if "/" in found[1] else f"{self.thesis}/{found[1]}", found[2].lower()


def read_prose(run: runs.Run, path: str) -> str:
    try:
        return run.book.text(path).strip()
    except Unreadable as error:
        raise run.book.refusal([error.fault(path)]) from None


def without_waivers(text: str) -> str:
    """The report lists them apart."""
    return re.sub(r"<!-- *waive(?:(?!<!--).)*?-->\n?", "", text).strip()


def read_observations(run: runs.Run, subject: str | None = None) -> list[Observation]:
    folder = run.path(runs.OBSERVATIONS)
    observations = []
    for path in [f"{folder}/{subject}.md"] if subject else run.book.paths_in(folder, ".md"):
        for paragraph in map(str.strip, _PARAGRAPH_BREAK.split(without_waivers(read_prose(run, path)))):
            if paragraph and not re.fullmatch("#+ .*", paragraph):
                prefix = _PREFIX.match(paragraph)
                text = paragraph[prefix.end() :] if prefix else paragraph
                observations.append(
                    Observation(layout.stem(path), prefix[1] if prefix else None, text, run.name)
                )
    return observations


def observations_on(book: Book, subject: str) -> Iterator[Observation]:
    """Across every review that was not abandoned, newest first."""
    for run in runs.all_runs(book):
        if run.is_weekly and (found := read_observations(run, subject)) and run.status != "abandoned":
            yield from found
