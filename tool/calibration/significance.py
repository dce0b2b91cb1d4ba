"""How likely a result is by chance, when the sample is worth less than its count."""

from collections.abc import Iterable, Mapping
from itertools import accumulate
from math import exp, fsum, inf, lgamma, log, log1p
from typing import NamedTuple

TOO_FEW = "too few to tell"
UNCLEAR = "no clear difference"
# Under this many periods that do not overlap, or this many names, no return is judged.
FEWEST_PERIODS = 8
FEWEST_SYMBOLS = 5


class Estimate(NamedTuple):
    """A mean over weeks. `periods` is how many independent weeks they are worth."""

    mean: float
    variance: float
    periods: float

    def chance_above_zero(self, more_variance: float = 0) -> float:
        """Of a mean this high if the true one is zero, by Student's t."""
        variance = self.variance + more_variance
        if variance == inf or not self.mean:
            return 0.5
        freedom = self.periods - 1
        spread = freedom * variance
        tail = _incomplete_beta(freedom / 2, 0.5, spread / (spread + self.mean**2)) / 2
        return tail if self.mean > 0 else 1 - tail

    @property
    def chance(self) -> float:
        """Of a mean this far from zero, on either side."""
        return 2 * self._replace(mean=abs(self.mean)).chance_above_zero()


def mean(values: list[float]) -> float:
    return sum(values) / len(values)


def variance_of_mean(values: list[float], worth: float) -> float:
    """For values that are worth so many independent ones."""
    centre = mean(values)
    return mean([(value - centre) ** 2 for value in values]) / (worth - 1) if worth > 1 else inf


def estimate(by_week: Mapping[int, float], span: int) -> Estimate:
    """Each value covers `span` weeks from its own."""
    values, periods = list(by_week.values()), independent_periods(list(by_week), span)
    return Estimate(mean(values), variance_of_mean(values, periods), periods)


def independent_periods(weeks: list[int], span: int) -> float:
    """Two windows are taken to be as alike as the share of their weeks that they have in common."""
    first = min(weeks)
    steps = [0] * (max(weeks) - first + span + 1)
    for week in weeks:
        steps[week - first] += 1
        steps[week - first + span] -= 1
    return len(weeks) ** 2 * span / sum(covering * covering for covering in accumulate(steps))


def independent_count(cluster_sizes: Iterable[int], likeness: float) -> float:
    """`likeness` is the correlation of two members of one cluster."""
    sizes = list(cluster_sizes)
    return sum(sizes) ** 2 / fsum(size * (1 + (size - 1) * likeness) for size in sizes) if sizes else 0


def chance_of_at_most(successes: float, trials: float, probability: float) -> float:
    """The binomial tail, for counts that need not be whole."""
    if successes >= trials:
        return 1
    return _incomplete_beta(trials - successes, successes + 1, 1 - probability)


def _incomplete_beta(a: float, b: float, x: float) -> float:
    """Regularized, by its power series, which settles quickly on the near side of the mean."""
    if not 0 < x < 1:
        return float(x >= 1)
    if x > (a + 1) / (a + b + 2):
        return 1 - _incomplete_beta(b, a, 1 - x)
    total, term, step = 1.0, 1.0, 0
    while term > total * 1e-13:
        term *= x * (a + b + step) / (a + 1 + step)
        total += term
        step += 1
    return total * exp(lgamma(a + b) - lgamma(a + 1) - lgamma(b) + a * log(x) + b * log1p(-x))
