"""Where a chart's marks go, in percent of its box, so that the lines stretch and the words do not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from math import ceil, floor, log10
from typing import ClassVar, NamedTuple

from tool.core.figures import money, plain

_MILLION = 1_000_000
_STEPS, _STEPS_IF_SMALL = 4, 3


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
    # What it shows, for a reader who cannot see it.
    in_words: str
    lines: Sequence[Line]
    dots: Sequence[Point]
    x_labels: tuple[str, str]
    y_label: Callable[[Decimal], str]
    is_small: bool = False
    # The axis reaches these, wherever the points are.
    y_reaches: Sequence[float] = ()
    # Zero is drawn, and the last line is shaded down or up to it.
    is_about_zero: bool = False

    def __post_init__(self) -> None:
        points = [*(point for line in self.lines for point in line.points), *self.dots]
        self._left, self._right = min(each.x for each in points), max(each.x for each in points)
        heights = [*(each.y for each in points), *self.y_reaches, *([0] if self.is_about_zero else [])]
        self._ticks = round_ticks(min(heights), max(heights), _STEPS_IF_SMALL if self.is_small else _STEPS)

    @property
    def grid(self) -> list[tuple[float, str]]:
        return [(self.height_of(float(tick)), self.y_label(tick)) for tick in self._ticks]

    def height_of(self, figure: float) -> float:
        low, high = float(self._ticks[0]), float(self._ticks[-1])
        return round(100 * (high - figure) / (high - low), 2)

    def place(self, point: Point) -> Point:
        across = (point.x - self._left) / (self._right - self._left or 1)
        return Point(round(100 * across, 2), self.height_of(point.y), point.label)

    def path(self, points: Sequence[Point]) -> str:
        return " ".join(f"{at.x:g},{at.y:g}" for at in map(self.place, points))

    @property
    def shade(self) -> str:
        points = self.lines[-1].points
        return self.path([Point(points[0].x, 0), *points, Point(points[-1].x, 0)])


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


class Track(NamedTuple):
    """Words over a rail, with a stretch of the rail drawn, and a dot where it ends."""

    name: str
    text: str
    note: str
    stretch: tuple[float, float] | None
    style: str


@dataclass
class Tracks:
    template: ClassVar[str] = "tracks.html.j2"
    caption: str
    tracks: Sequence[Track]
    # Drawn across every rail.
    mark: float
    x_labels: Sequence[str]


@dataclass
class Columns:
    """A bar for each period, beside a table that has the figures."""

    template: ClassVar[str] = "columns.html.j2"
    caption: str
    in_words: str
    # From 0 to 100. None leaves a gap.
    heights: Sequence[float | None]
    x_labels: tuple[str, str]


Figure = Plot | Bars | Tracks | Columns


def point_on(day: date, figure: Decimal, label: str = "") -> Point:
    return Point(day.toordinal(), float(figure), label)


def round_money(amount: Decimal, currency: str = "USD") -> str:
    """For an axis, where millions in full would not fit a phone."""
    if currency == "USD" and abs(amount) >= _MILLION:
        return f"{'-' if amount < 0 else ''}${plain(abs(amount) / _MILLION)}M"
    text = money(amount, currency)
    return text.replace(".00", "") if amount == amount.to_integral_value() else text


def round_ticks(low: float, high: float, steps: int = _STEPS) -> list[Decimal]:
    """Two or more round numbers, evenly spaced, that enclose the range."""
    least = (high - low or abs(high) or 1) / steps
    power = Decimal(10) ** floor(log10(least))
    step = next(power * times for times in (1, 2, Decimal("2.5"), 5, 10) if power * times >= least)
    first = floor(Decimal(str(low)) / step)
    return [step * count for count in range(first, max(ceil(Decimal(str(high)) / step), first + 1) + 1)]
