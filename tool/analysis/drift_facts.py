"""Each target of the policy, and the drift from it."""

from collections.abc import Iterable, Iterator

from tool.analysis.portfolio_facts import POLICY_BATCH, PortfolioFacts
from tool.core.names import some_of
from tool.facts.declared import declared
from tool.facts.model import Fact, Scope, sector_id
from tool.portfolio.drift import Drift


def drift_facts(drifts: Iterable[Drift], weights: PortfolioFacts) -> Iterator[Fact]:
    for drift in drifts:
        yield from _of(drift, weights)


def _of(drift: Drift, weights: PortfolioFacts) -> Iterator[Fact]:
    name, day = drift.target.name, weights.day
    if drift.target.kind == "sector":
        weight = sector_id(name)
        target = declared(weight.replace("/", "/target_"), sector=name)
        fact = declared(weight.replace("/", "/drift_"), sector=name)
    else:
        partners = f", with {some_of(drift.stand_ins)}" if drift.stand_ins else ""
        weight = f"{name}/weight_with_partners" if partners else f"{name}/weight"
        target, fact = declared(f"{name}/target"), declared(f"{name}/drift", partners)
        if partners:
            for each in weights.weight(declared(weight, partners=some_of(drift.stand_ins)), list(drift.held)):
                yield each if each.value is None else each._replace(doubt=drift.doubt)
    scope = Scope(sector=name) if drift.target.kind == "sector" else None
    yield target.measured(drift.target.share, day, batch=POLICY_BATCH, scope=scope)
    if drift.drift is None:
        yield fact.absent(str(drift.doubt))
    else:
        inputs = [weight, target.id] if drift.held else [target.id]
        yield fact.measured(drift.drift, day, inputs=inputs, doubt=drift.doubt)
