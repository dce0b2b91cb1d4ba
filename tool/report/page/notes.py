"""What a citation opens: the fact, and each reply or file that it was taken or computed from."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from tool.analysis.citing import citable_in
from tool.book import runs
from tool.book.models.security import Batch
from tool.facts.citable import Citable
from tool.facts.citations import is_formula
from tool.facts.model import Fact
from tool.report.readable import in_words


class Note(NamedTuple):
    number: int
    label: str
    # None if the review has no such fact.
    fact: Fact | None = None
    batches: Sequence[Batch] = ()
    computed_from: Sequence[str] = ()


class Notes:
    def __init__(self, run: runs.Run) -> None:
        self._citable = citable_in(run)
        self.cited: dict[str, Note] = {}
        # Every weight rests on the total, and the total on every price.
        self._found: dict[tuple[str, str], dict[str, Batch]] = {}

    def cite(self, id: str) -> Note:
        if id not in self.cited:
            self.cited[id] = self._in_words(self._note(len(self.cited), id))
        return self.cited[id]

    def _in_words(self, note: Note) -> Note:
        said, fact = partial(in_words, fact_of=self._citable), note.fact
        # What was fetched, such as a headline, stays as it was written.
        if fact and fact.text and (fact.inputs or not fact.batch) and not fact.link:
            fact = fact._replace(text=said(fact.text))
        if fact and fact.missing:
            fact = fact._replace(missing=said(fact.missing))
        return note._replace(
            label=said(note.label), fact=fact, computed_from=list(map(said, note.computed_from))
        )

    def _note(self, number: int, id: str) -> Note:
        fact = self._citable(id)
        if fact is None:
            return Note(number, id)
        if is_formula(id):
            inputs = list(filter(None, map(self._citable, fact.inputs)))
            batches = {url: batch for each in inputs for url, batch in self._sources(each).items()}
            shown = {each.id: each.shown for each in inputs}
            worked = re.sub(r"[^\s()]+", lambda word: shown.get(word[0], word[0]), id.lstrip("= "))
            return Note(
                number, f"Worked out as {worked}", fact, list(batches.values()), list(map(_named, inputs))
            )
        found = filter(None, map(self._origin(id), fact.inputs))
        return Note(number, _named(fact), fact, list(self._sources(fact).values()), list(map(_named, found)))

    def _origin(self, id: str) -> Citable:
        when = id.partition("@")[2]
        return (self._citable.of_earlier_run(when) if when else None) or self._citable

    def _sources(self, fact: Fact) -> dict[str, Batch]:
        return self._batches(self._origin(fact.id), fact)

    def _batches(self, origin: Citable, fact: Fact) -> dict[str, Batch]:
        key = origin.run.name, fact.id
        if key not in self._found:
            own = origin.run.manifest.batches.get(fact.batch or "")
            found = self._found[key] = {own.url: own} if own else {}
            for each in filter(None, map(origin, fact.inputs)):
                found.update(self._batches(origin, each))
        return self._found[key]


def _named(fact: Fact) -> str:
    """A label does not say which symbol it is about."""
    return f"{fact.subject}: {fact.label}" if fact.subject.isupper() else fact.label
