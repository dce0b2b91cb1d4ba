"""Finding a run's facts by what a person types, and saying where each came from."""

from tool.book.models.run import Manifest
from tool.core.actions import NextAction
from tool.core.errors import ToolError
from tool.core.names import did_you_mean, parse_symbol, quoted
from tool.facts import catalog
from tool.facts.model import Fact, Facts


def subjects(facts: Facts) -> list[str]:
    return list(dict.fromkeys(fact.subject for fact in facts.values()))


def about(facts: Facts, typed: str, run: str) -> list[Fact]:
    known = subjects(facts)
    try:
        subject = typed.lower() if typed.lower() in known else parse_symbol(typed)
    except ValueError:
        subject = typed
    if subject not in known:
        raise ToolError(
            "unknown_subject",
            f"{run} has no facts about {quoted(typed)}{did_you_mean(typed, known) or '.'}",
            NextAction(("fact", "list", "--run", run), "List the subjects"),
        )
    return [fact for fact in facts.values() if fact.subject == subject]


def find(facts: Facts, typed: str, run: str) -> Fact:
    subject, _, name = typed.strip("[]").rpartition("/")
    candidates = about(facts, subject or name, run)
    subject = candidates[0].subject
    if (fact := facts.get(f"{subject}/{name.lower()}")) is None:
        hint = did_you_mean(f"{subject}/{name}", [each.id for each in candidates]) or "."
        raise ToolError(
            "unknown_fact",
            f"{run} has no fact {quoted(typed)}{hint}",
            NextAction(("fact", "list", subject, "--run", run), f"List the facts about {subject}"),
        )
    return fact


def describe(fact: Fact, manifest: Manifest) -> dict[str, object]:
    batch = manifest.batches.get(fact.batch or "")
    origin: dict[str, object]
    if fact.text is not None and not (batch or fact.inputs):
        origin = {"source": "sec" if fact.is_verified else "research" if fact.note else "book"}
    elif fact.missing is not None:
        origin = {"source": None, "missing": fact.missing}
    elif batch:
        origin = {"known": fact.known, **batch.model_dump(exclude_none=True)}
    else:
        origin = {"known": fact.known, "source": "computed", "inputs": fact.inputs}
    basics = {name: getattr(fact, name) for name in ("id", "label", "value", "unit", "shown", "as_of")}
    extras = {
        name: getattr(fact, name)
        for name in ("text", "in_full", "link", "note", "estimated", "superseded")
        if getattr(fact, name) not in (None, False)
    }
    if period := fact.period or catalog.entry(fact.id).period:
        extras["period"] = period.value
    return {**basics, **origin, **extras}
