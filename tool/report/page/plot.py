"""Where a chart's marks go, in percent of its box, so that the lines stretch and the words do not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import ceil, floor, log10
from typing import ClassVar, NamedTuple

_MOST_STEPS = 4


class Point(NamedTuple):
    x: float
    y: float
    label: str = ""


class Line(NamedTuple):
    name: str
    style: str
    points: Sequence[Point]


@dataclass
class Plot:
    template: ClassVar[str] = "plot.html.j2"
    caption: str
    lines: Sequence[Line]
    dots: Sequence[Point]
    x_labels: tuple[str, str]
    y_label: Callable[[Decimal], str]
    is_small: bool = False

    def __post_init__(self) -> None:
        points = [*(point for line in self.lines for point in line.points), *self.dots]
        self._left, self._right = min(each.x for each in points), max(each.x for each in points)
        self._ticks = round_ticks(min(each.y for each in points), max(each.y for each in points))

    @property
    def grid(self) -> list[tuple[float, str]]:
        return [(self.place(Point(self._left, float(tick))).y, self.y_label(tick)) for tick in self._ticks]

    def place(self, point: Point) -> Point:
        low, high = float(self._ticks[0]), float(self._ticks[-1])
        across = (point.x - self._left) / (self._right - self._left or 1)
        return Point(round(100 * across, 2), round(100 * (high - point.y) / (high - low), 2), point.label)


class Bar(NamedTuple):
    name: str
    text: str
    length: float
    mark: float | None


@dataclass
class Bars:
    template: ClassVar[str] = "bars.html.j2"
    caption: str
    bars: Sequence[Bar]


def round_ticks(low: float, high: float) -> list[Decimal]:
    """Two or more round numbers, evenly spaced, that enclose the range."""
    least = (high - low or abs(high) or 1) / _MOST_STEPS
    power = Decimal(10) ** floor(log10(least))
    step = next(power * times for times in (1, 2, Decimal("2.5"), 5, 10) if power * times >= least)
    first = floor(Decimal(str(low)) / step)
    return [step * count for count in range(first, max(ceil(Decimal(str(high)) / step), first + 1) + 1)]
