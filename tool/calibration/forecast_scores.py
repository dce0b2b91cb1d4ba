"""Stated probabilities against what happened."""

from collections import Counter
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import NamedTuple

from tool.calibration.significance import chance_of_at_most, independent_count

_BANDS = 5
# Forecasts of one thesis that end in one week tend to stand or fall together.
_LIKENESS = 0.25
# A gross miss shows in a few forecasts; to say that there is none takes more.
_FEWEST_TO_FIND = 5
FEWEST_TO_CLEAR = 20


class Forecast(NamedTuple):
    probability: Fraction
    happened: bool
    is_bear: bool
    cluster: Hashable

    @property
    def opposite(self) -> "Forecast":
        return self._replace(probability=1 - self.probability, happened=not self.happened)


class Tally(NamedTuple):
    """`stated` is the mean probability, and `observed` the share that happened."""

    n: int
    effective_n: float
    stated: Fraction
    observed: Fraction

    @property
    def chance_of_so_few(self) -> float:
        return chance_of_at_most(
            float(self.observed) * self.effective_n, self.effective_n, float(self.stated)
        )

    @property
    def chance_of_so_many(self) -> float:
        return self._replace(stated=1 - self.stated, observed=1 - self.observed).chance_of_so_few

    def decide(self, chance: float, level: float) -> bool | None:
        """Whether the miss is more than chance. None if there are too few to tell."""
        if self.effective_n >= _FEWEST_TO_FIND and chance < level:
            return True
        return False if self.effective_n >= FEWEST_TO_CLEAR else None


def tally(forecasts: Sequence[Forecast]) -> Tally:
    count = len(forecasts)
    return Tally(
        count,
        independent_count(Counter(each.cluster for each in forecasts).values(), _LIKENESS),
        Fraction(sum(each.probability for each in forecasts), count),
        Fraction(sum(each.happened for each in forecasts), count),
    )


def brier(forecasts: Sequence[Forecast]) -> Fraction:
    return Fraction(sum((each.probability - each.happened) ** 2 for each in forecasts), len(forecasts))


def brier_of_base_rate(forecasts: Sequence[Forecast]) -> Fraction:
    rate = tally(forecasts).observed
    return rate * (1 - rate)


def by_band(forecasts: Sequence[Forecast]) -> dict[tuple[Fraction, Fraction], Tally]:
    """A band holds its lower edge, and the last holds certainty too."""
    bands: dict[int, list[Forecast]] = {}
    for each in forecasts:
        bands.setdefault(min(int(each.probability * _BANDS), _BANDS - 1), []).append(each)
    return {
        (Fraction(band, _BANDS), Fraction(band + 1, _BANDS)): tally(bands[band]) for band in sorted(bands)
    }


def for_the_thesis(forecasts: Sequence[Forecast]) -> list[Forecast]:
    """To give a bear case 20% is to give the thesis 80%."""
    return [each.opposite if each.is_bear else each for each in forecasts]


def for_the_favourite(forecasts: Sequence[Forecast]) -> list[Forecast]:
    half = Fraction(1, 2)
    return [
        each.opposite if each.probability < half else each for each in forecasts if each.probability != half
    ]
