"""What a citation rests on: a fact and the replies behind it, the scorer's own research, or a hypothesis."""

from typing import Any

from tool.facts.citable import Citable
from tool.facts.lookup import describe
from tool.facts.model import RESEARCH, Fact


def trace(citable: Citable, citation: str) -> dict[str, Any]:
    id, _, when = citation.partition("@")
    origin = citable.of_earlier_run(when) if when else citable
    fact = origin(id) if origin else None
    if origin is None and (close := citable(citation)):
        found: dict[str, Any] = {"kind": "price", "text": f"{close.label}: {close.shown}"}
    elif origin is None or fact is None:
        found = {"kind": "unknown"}
    elif fact.id in origin.facts.ids:
        found = {"kind": "fact", "run": origin.run.name, **_provenance(origin, fact)}
    elif fact.subject == RESEARCH and origin.research:
        source = origin.research[fact.id.partition("/")[2]]
        found = {"kind": "research", "run": origin.run.name, "unverified": True, **source.model_dump()}
    else:
        found = {"kind": "hypothesis", "text": fact.text}
    return {**found, "id": citation}


def _provenance(citable: Citable, fact: Fact) -> dict[str, Any]:
    """All that the fact was computed from, nearest first, and the replies behind any of it."""
    chain, manifest = [fact], citable.run.manifest
    for each in chain:
        inputs = filter(None, map(citable.facts.get, dict.fromkeys(each.inputs)))
        chain += [input for input in inputs if input not in chain]
    batches = dict.fromkeys(each.batch for each in chain if each.batch)
    return {
        **describe(fact, manifest),
        "computed_from": [describe(each, manifest) for each in chain[1:]],
        "sources": [manifest.batches[batch].model_dump() for batch in batches if batch in manifest.batches],
    }
