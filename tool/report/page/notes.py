"""What a citation opens: the fact, and each reply or file that it was taken or computed from."""

from typing import NamedTuple

from tool.analysis.citing import citable_in
from tool.book import runs
from tool.book.models.security import Batch
from tool.facts.citable import Citable
from tool.facts.citations import is_formula
from tool.facts.model import Fact


class Note(NamedTuple):
    fact: Fact
    batches: list[Batch]


class Notes:
    def __init__(self, run: runs.Run) -> None:
        self._citable = citable_in(run)
        # Every weight rests on the total, and the total on every price.
        self._found: dict[tuple[str, str], dict[str, Batch]] = {}

    def on(self, id: str) -> Note | None:
        fact, when = self._citable(id), id.partition("@")[2]
        if fact and is_formula(id):
            notes = filter(None, map(self.on, fact.inputs))
            return Note(fact, list({each.url: each for note in notes for each in note.batches}.values()))
        origin = (self._citable.of_earlier_run(when) if when else None) or self._citable
        return Note(fact, list(self._batches(origin, fact).values())) if fact else None

    def _batches(self, origin: Citable, fact: Fact) -> dict[str, Batch]:
        key = origin.run.name, fact.id
        if key not in self._found:
            own = origin.run.manifest.batches.get(fact.batch or "")
            found = self._found[key] = {own.url: own} if own else {}
            for each in filter(None, map(origin, fact.inputs)):
                found.update(self._batches(origin, each))
        return self._found[key]
