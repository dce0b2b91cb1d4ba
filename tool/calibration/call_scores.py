"""Calls on symbols against what the symbols then did.

A week has one vote, however many calls it holds, since names move together.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tool.calibration.significance import (
    FEWEST_PERIODS,
    FEWEST_SYMBOLS,
    TOO_FEW,
    UNCLEAR,
    Estimate,
    estimate,
    mean,
    variance_of_mean,
)

SPANS = (1, 4, 13)
_FEWEST_SYMBOLS_FOR_BIAS = 3
_BUYS_PAID_LEVEL = 0.01


class Sample:
    """Returns over the benchmark, each over `span` weeks."""

    def __init__(self, span: int) -> None:
        self.span = span
        self.symbols: set[str] = set()
        self.by_week: dict[int, list[float]] = {}

    def add(self, week: int, symbols: Iterable[str], returns: Mapping[str, float], sign: int = 1) -> None:
        if known := [symbol for symbol in symbols if symbol in returns]:
            self.symbols.update(known)
            self.by_week.setdefault(week, []).extend([sign * returns[symbol] for symbol in known])


class GroupScore(NamedTuple):
    n: int
    symbols: int
    estimate: Estimate

    @property
    def can_tell(self) -> bool:
        return self.estimate.periods >= FEWEST_PERIODS and self.symbols >= FEWEST_SYMBOLS

    def reading(self, level: float) -> str:
        if not self.can_tell:
            return TOO_FEW
        return UNCLEAR if self.estimate.chance >= level else "ahead" if self.estimate.mean > 0 else "behind"


def group_score(sample: Sample, against: Sample | None = None) -> GroupScore | None:
    """With `against`, the difference between the two, in the weeks that have both."""
    means = {week: mean(values) for week, values in sample.by_week.items()}
    if against:
        means = {week: means[week] - mean(against.by_week[week]) for week in means if week in against.by_week}
    if not means:
        return None
    sides = [sample, against] if against else [sample]
    count = sum(len(side.by_week[week]) for side in sides for week in means)
    return GroupScore(
        count, len(set().union(*(side.symbols for side in sides))), estimate(means, sample.span)
    )


class Week(NamedTuple):
    """Every name that was judged, with its return over the benchmark a week on, and those scored as buys."""

    returns: dict[str, float]
    bullish: set[str]


class Leaning(NamedTuple):
    """The share of calls that were buys, against the share of names that then beat the benchmark."""

    n: int
    weeks: int
    symbols: int
    bullish: float
    beat: float
    chance: float
    buys_paid: bool

    @property
    def can_tell(self) -> bool:
        return self.weeks >= FEWEST_PERIODS and self.symbols >= _FEWEST_SYMBOLS_FOR_BIAS

    def decide(self, level: float) -> bool | None:
        # Even a fine pick trails in many weeks, so buys that clearly paid are no bias.
        return (self.chance < level and not self.buys_paid) if self.can_tell else None


def leaning(weeks: Mapping[int, Week]) -> Leaning:
    judged: Counter[str] = Counter()
    liked: Counter[str] = Counter()
    buys, bullish, beat = Sample(1), {}, {}
    for number, week in weeks.items():
        judged.update(week.returns.keys())
        liked.update(week.bullish)
        buys.add(number, week.bullish, week.returns)
        bullish[number] = len(week.bullish) / len(week.returns)
        beat[number] = len([value for value in week.returns.values() if value > 0]) / len(week.returns)
    gap = estimate({number: bullish[number] - beat[number] for number in weeks}, 1)
    # Scores stick to a name: one that is liked for twelve weeks is nearer to one opinion than to twelve.
    between_names = variance_of_mean([liked[symbol] / judged[symbol] for symbol in judged], len(judged))
    paid = group_score(buys)
    return Leaning(
        judged.total(),
        len(weeks),
        len(judged),
        mean(list(bullish.values())),
        mean(list(beat.values())),
        gap.chance_above_zero(between_names),
        paid is not None and paid.estimate.chance_above_zero() < _BUYS_PAID_LEVEL,
    )
