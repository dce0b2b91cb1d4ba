"""How a thesis stands, from its ended hypotheses and the time it has used.

One hypothesis for it 30 days ago weighs 0.5, and one against it today weighs 1. Its health is
(0.5 + 0.5) / (0.5 + 1 + 1) = 0.4, which is just `mixed`.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction

from tool.book.models.decision import Health, Resolution, Standing, TimePressure
from tool.book.models.policy import HealthRules
from tool.book.models.run import Span
from tool.core.figures import rounded

_RANKS = {"strong": 0, "mixed": 1, "untested": 1, "weakening": 2, "failing": 3}


def standing(resolutions: Sequence[Resolution], span: Span | None, day: date, rules: HealthRules) -> Standing:
    score = _score(resolutions, day, rules) if resolutions else None
    health = "untested" if score is None else _health(score, resolutions, day, rules)
    used = Fraction(max((day - span.created).days, 0), (span.ends - span.created).days) if span else None
    pressure = None if used is None else _pressure(used)
    rise = {"weakening": rules.weakening_raises, "failing": rules.failing_raises}.get(health, Decimal(0))
    if pressure in ("late", "overdue") and health != "strong":
        rise += rules.late_raises
    return Standing(
        health=health,
        score=None if score is None else rounded(score, 6),
        time_pressure=pressure,
        horizon_used=None if used is None else rounded(used, 6),
        raises_by=rise,
        resolutions=list(resolutions),
    )


def healthiest(slugs: Sequence[str], standings: Mapping[str, Standing]) -> str | None:
    """Among equals, the one that raises the thresholds least."""
    known = [slug for slug in slugs if slug in standings]
    return min(
        known, key=lambda slug: (_RANKS[standings[slug].health], standings[slug].raises_by), default=None
    )


def _score(resolutions: Sequence[Resolution], day: date, rules: HealthRules) -> Decimal:
    weights = {"for": Decimal(0), "against": Decimal(0)}
    for each in resolutions:
        weights[each.counts] += Decimal("0.5") ** (max((day - each.resolved).days, 0) / rules.half_life_days)
    return (weights["for"] + Decimal("0.5")) / (weights["for"] + weights["against"] + 1)


def _health(score: Decimal, resolutions: Sequence[Resolution], day: date, rules: HealthRules) -> Health:
    against = [each for each in resolutions if each.counts == "against"]
    if sum((day - each.resolved).days <= rules.streak_days for each in against) >= rules.failing_streak:
        return "failing"
    if score >= rules.strong and len(resolutions) - len(against) >= rules.strong_needs:
        return "strong"
    return "mixed" if score >= rules.mixed else "weakening" if score >= rules.weakening else "failing"


def _pressure(used: Fraction) -> TimePressure:
    return "early" if used * 3 < 1 else "mid" if used * 3 < 2 else "late" if used <= 1 else "overdue"
