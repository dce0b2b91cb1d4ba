"""What a citation rests on: a fact and the replies behind it, the scorer's own research, or a hypothesis."""

from typing import Literal, NamedTuple

from tool.book.models.research import Source
from tool.book.models.run import Manifest
from tool.book.models.security import Batch
from tool.facts.citable import Citable
from tool.facts.lookup import describe
from tool.facts.model import RESEARCH, Fact


class GatheredFact(NamedTuple):
    """`computed_from` is all that the fact rests on, nearest first."""

    run: str
    fact: Fact
    computed_from: list[Fact]
    manifest: Manifest

    @property
    def replies(self) -> list[Batch]:
        batches = dict.fromkeys(each.batch or "" for each in (self.fact, *self.computed_from))
        return [self.manifest.batches[batch] for batch in batches if batch in self.manifest.batches]

    @property
    def described(self) -> dict[str, object]:
        return {
            "kind": "fact",
            "run": self.run,
            **describe(self.fact, self.manifest),
            "computed_from": [describe(each, self.manifest) for each in self.computed_from],
            "sources": [reply.model_dump() for reply in self.replies],
        }


class OwnResearch(NamedTuple):
    run: str
    source: Source
    fact: Fact

    @property
    def described(self) -> dict[str, object]:
        fact = self.fact
        entry = self.source.model_dump(exclude_none=True)
        if fact.is_verified:
            entry |= {"url": fact.link, "date": fact.as_of, "quote": fact.text}
        return {"kind": "research", "run": self.run, "unverified": not fact.is_verified, **entry}


class FromBook(NamedTuple):
    kind: Literal["price", "hypothesis"]
    text: str | None

    @property
    def described(self) -> dict[str, object]:
        return self._asdict()


# None if the book has nothing of that name.
Evidence = GatheredFact | OwnResearch | FromBook | None


def trace(citable: Citable, citation: str) -> Evidence:
    id, _, when = citation.partition("@")
    origin = citable.of_earlier_run(when) if when else citable
    if origin is None:
        close = citable(citation)
        return FromBook("price", f"{close.label}: {close.shown}") if close else None
    if (fact := origin(id)) is None:
        return None
    if fact.id in origin.facts.ids:
        return GatheredFact(origin.run.name, fact, _inputs(origin, fact), origin.run.manifest)
    if fact.subject == RESEARCH and origin.research:
        return OwnResearch(origin.run.name, origin.research[fact.id.partition("/")[2]], fact)
    return FromBook("hypothesis", fact.text)


def _inputs(citable: Citable, fact: Fact) -> list[Fact]:
    chain = [fact]
    for each in chain:
        inputs = filter(None, map(citable.facts.get, dict.fromkeys(each.inputs)))
        chain += [input for input in inputs if input not in chain]
    return chain[1:]
