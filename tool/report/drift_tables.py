"""A run's targets, weights and drift, from its facts alone."""

from collections.abc import Iterator

from tool.facts.model import Fact, Facts
from tool.report.markdown import shown
from tool.report.model import Column, Table, figures
from tool.report.sealed import scope_of

_OF_SECTOR = "portfolio/target_sector_"


def _symbol_targets(facts: Facts) -> list[str]:
    """Under the tickers of the run's day, largest first."""
    found = (fact for fact in facts.values() if fact.id == f"{fact.subject}/target")
    return [fact.subject for fact in sorted(found, key=lambda fact: -(fact.value or 0))]


def drift_tables(facts: Facts) -> Iterator[Table]:
    symbols = [_symbol_row(symbol, facts) for symbol in _symbol_targets(facts)]
    sectors = [_sector_row(fact, facts) for fact in facts.values() if fact.id.startswith(_OF_SECTOR)]
    for title, rows in (("Symbol", symbols), ("Sector", sectors)):
        if rows:
            yield Table([Column(title), *figures("Target", "Weight", "Drift")], rows)


def _symbol_row(symbol: str, facts: Facts) -> list[str]:
    together = facts.get(f"{symbol}/weight_with_partners")
    return [
        f"{symbol}, with its swap partners" if together else symbol,
        shown(facts[f"{symbol}/target"]),
        shown(together or facts.get(f"{symbol}/weight")) or "not held",
        shown(facts[f"{symbol}/drift"]),
    ]


def _sector_row(target: Fact, facts: Facts) -> list[str]:
    drift = facts[target.id.replace("/target_", "/drift_")]
    weight = facts.get(target.id.replace("/target_", "/"))
    return [
        scope_of(target).sector or target.label,
        shown(target),
        shown(weight) or (shown(drift) if drift.missing else "not held"),
        shown(drift),
    ]
