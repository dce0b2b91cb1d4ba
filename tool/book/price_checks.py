"""Whether daily bars can be believed, judged from the bars alone.

Closes are first brought to the shares of the last day, where a sound split leaves no step. What tells a real crash
or squeeze from a fault is that far more than usual was traded, or that the price stayed where it went.
"""

from collections.abc import Container, Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import pairwise
from math import exp, log
from statistics import median
from typing import Literal, NamedTuple

from tool.book.price_steps import NEARBY, SMALL_SPLITS, SMALL_SPLITS_OWN_MOVE, SMALLEST_SPLIT, rows_around
from tool.book.prices import Bar, PriceHistory, is_plain_to_see
from tool.core.figures import plain, rounded

# Moves are natural logarithms, as in `price_steps`.
_WIDE = log(1.15)
_SPIKE = log(1.25)
_SPLITS_OWN_MOVE = log(1.04)
_JUMP = log(1.4)
_LEAP = log(1.8)
_STEEP_RISE = log(4)
_ABSURD = log(8)
_HUNDREDFOLD = log(100)
_LONGEST_SPIKE = 3
# Of closes that leap away and back, which no market does without a surge in trading.
_LONGEST_EXCURSION = 60
# Over a longer gap, a price may well halve or double.
_LONGEST_LEAP_DAYS = 35
_USUAL_MOVES = 10
_SURGE = 3
_STIR = 2
# The smallest steps of a stock that trades at a fraction of a cent can double it.
_FINEST_STEPS = Decimal("0.0002")
# Under this, a cent or two halves a price.
_FEW_CENTS = Decimal("0.10")
_OUT_OF_RANGE = Decimal("1.1")


class Flaw(NamedTuple):
    """`days` are those whose bars cannot be believed, oldest first. `why` goes after a source's or a file's name."""

    kind: Literal["split", "tick", "unit", "leap"]
    days: list[date]
    why: str


def flaws(bars: Sequence[Bar]) -> list[Flaw]:
    """Of bars as traded, oldest first. Each check sees only the bars that the ones before it believed."""
    found: list[Flaw] = []
    points = _in_last_shares(bars)
    for check in (
        _out_of_range,
        _unapplied_splits,
        _spikes,
        _leaps_at_the_ends,
        _changes_of_unit,
        _unlisted_splits,
    ):
        new = list(check(_Closes(points, bars)))
        if refused := {day for flaw in new for day in flaw.days}:
            points = [point for point in points if point.bar.date not in refused]
        found += new
    return found


def leaps(bars: Sequence[Bar]) -> list[Flaw]:
    """Steps the size of a split that no split and no surge in trading explains. `days` are those on both sides."""
    closes, found = _Closes(_in_last_shares(bars), bars), []
    for index in closes.larger_than(_LEAP):
        before, bar = bars[index - 1], bars[index]
        is_near = (bar.date - before.date).days <= _LONGEST_LEAP_DAYS
        if is_near and bar.split != 1 and not closes.is_market_move(index):
            split = "which its split does not explain" if bar.split else "with no split"
            why = f"leaps from {before.close:f} to {bar.close:f} on {bar.date}, {split}"
            found.append(Flaw("leap", [before.date, bar.date], why))
    for index in closes.larger_than(SMALLEST_SPLIT):
        if closes.is_small_split(index, without_volume=True):
            found.append(Flaw("leap", [bars[index - 1].date, bars[index].date], _as_at_a_split(bars, index)))
    return found


def _as_at_a_split(bars: Sequence[Bar], index: int) -> str:
    before, bar = bars[index - 1], bars[index]
    return f"steps from {before.close:f} to {bar.close:f} on {bar.date}, as at a split, but lists none"


def _small_split_of(move: float) -> float | None:
    return next((size for size in SMALL_SPLITS if abs(move + size) < SMALL_SPLITS_OWN_MOVE), None)


def flaws_since(
    history: PriceHistory, since: date, confirmed: Container[date], *, is_typed: bool
) -> list[Flaw]:
    """In stored rows, but for days that are `confirmed` or have a `split` of 1.

    A source marks its splits, and its last close was checked against later trades, so only a typed file has leaps
    of every size.
    """
    bars = [Bar.from_row(row) for row in rows_around(history, since)]
    vouched = {bar.date for bar in bars if bar.split == 1 or bar.date in confirmed}
    found = [
        flaw
        for flaw in flaws(bars)
        if (is_typed or flaw.days != [bars[-1].date])
        and not (is_typed and flaw.kind == "leap")
        and not (vouched.issuperset(flaw.days) or (flaw.kind in ("tick", "leap") and flaw.days[0] in vouched))
    ]
    if not is_typed:
        return found
    ticks = {day for flaw in found if flaw.kind == "tick" for day in flaw.days}
    # The way back from a fall that was real is real too.
    settled = vouched | {
        after.date
        for index, bar in enumerate(bars)
        if bar.split == 1
        for after in bars[index : index + _LONGEST_SPIKE + 1]
    }
    return found + [
        each for each in leaps([bar for bar in bars if bar.date not in ticks]) if each.days[1] not in settled
    ]


class _Point(NamedTuple):
    bar: Bar
    level: float
    volume: float


def _in_last_shares(bars: Sequence[Bar]) -> list[_Point]:
    points, later_splits = [], 1.0
    for bar in reversed(bars):
        points.append(
            _Point(bar, log(float(bar.close) / later_splits), float(bar.volume or 0) * later_splits)
        )
        later_splits *= float(bar.split or 1)
    return points[::-1]


class _Closes:
    def __init__(self, points: list[_Point], every_bar: Sequence[Bar]) -> None:
        self._points = points
        self.bars = [point.bar for point in points]
        self.splits = {bar.date: bar.split for bar in every_bar if bar.split and bar.split != 1}
        # The move into each bar.
        self.moves = [0.0, *(after.level - before.level for before, after in pairwise(points))]

    def larger_than(self, size: float) -> list[int]:
        return [index for index, move in enumerate(self.moves) if abs(move) > size]

    def is_unusual(self, index: int, size: float) -> bool:
        """Against the moves around it, leaving out the largest two, which may be the fault itself."""
        others = sorted(map(abs, self.moves[max(1, index - NEARBY) : index + NEARBY]))[:-2]
        return abs(size) > _USUAL_MOVES * median(others or [0])

    def is_market_move(self, index: int) -> bool:
        """Both shares and money must surge, since a bar in the wrong shares multiplies one of them."""
        before, bar = self.bars[index - 1], self.bars[index]
        if not bar.split and abs(bar.close - before.close) <= _FINEST_STEPS:
            return True
        times = self.times_usual_volume(index)
        return times is not None and log(times) + min(self.moves[index], 0) > log(_SURGE)

    def is_quiet_jump(self, index: int) -> bool:
        """A move that is rare for this stock, on a day whose volume is known and ordinary."""
        times, move = self.times_usual_volume(index), self.moves[index]
        return times is not None and times < _STIR and abs(move) > _JUMP and self.is_unusual(index, move)

    def is_small_split(self, index: int, *, without_volume: bool = False) -> bool:
        """A rare fall of just that size, on a quiet day. With no volume, falls of a quarter or less are too common."""
        bar, size = self.bars[index], _small_split_of(self.moves[index])
        if not size or bar.split or bar.dividend or bar.close < 1 or self.follows_a_gap(index):
            return False
        times = self.times_usual_volume(index)
        is_quiet = times < _STIR if times else without_volume and size == SMALL_SPLITS[0]
        return is_quiet and self.is_unusual(index, size) and not _fell_in_the_day(bar)

    def times_usual_volume(self, index: int) -> float | None:
        usual = median(point.volume for point in self._points[max(0, index - NEARBY) : index])
        volume = self._points[index].volume
        return volume / usual if usual and volume else None

    def follows_a_gap(self, index: int) -> bool:
        return (self.bars[index].date - self.bars[index - 1].date).days > 7


def _out_of_range(closes: _Closes) -> Iterator[Flaw]:
    for bar in closes.bars:
        if bar.low and bar.high and not bar.low / _OUT_OF_RANGE <= bar.close <= bar.high * _OUT_OF_RANGE:
            why = (
                f"has a close of {bar.close:f} on {bar.date}, outside that day's {bar.low:f} to {bar.high:f}"
            )
            yield Flaw("tick", [bar.date], why)


def _unapplied_splits(closes: _Closes) -> Iterator[Flaw]:
    """Walks back from the last bar. A step the size of a split leads into the wrong shares, or out of them."""
    bars, applied = closes.bars, dict.fromkeys(closes.splits, 0)
    wrong: dict[date, set[date]] = {when: set() for when in applied}
    for index in range(len(bars) - 1, 0, -1) if applied else ():
        if abs(closes.moves[index]) > SMALLEST_SPLIT / 2:
            for when in applied:
                if step := _step_of_split(closes, index, when, applied[when]):
                    applied[when] += step
                    if abs(closes.moves[index]) > abs(log(closes.splits[when])) + _LEAP:
                        # The split explains only part of the step, so neither side can be believed.
                        wrong[when].update(bar.date for bar in bars[index:])
                    break
        for when, times in applied.items():
            if times:
                wrong[when].add(bars[index - 1].date)
    for when in wrong:
        if days := sorted(wrong[when]):
            ratio = closes.splits[when]
            words = f"1:{plain(rounded(1 / ratio, 4))}" if ratio < 1 else f"{plain(rounded(ratio, 4))}:1"
            span = f"close of {days[0]} does" if len(days) == 1 else f"closes of {days[0]} to {days[-1]} do"
            yield Flaw("split", days, f"lists a {words} split on {when} that its {span} not fit")


def _step_of_split(closes: _Closes, index: int, when: date, times_so_far: int) -> int:
    """1 or -1 if the move into that bar is the split's own size, up or down. Otherwise 0."""
    ratio, bars = closes.splits[when], closes.bars
    # A source may also date a split a few days early.
    if bars[max(0, index - _LONGEST_SPIKE)].date > when:
        return 0
    size = log(ratio)
    times = closes.moves[index] / size
    step, misfit = 1 if times > 0 else -1, abs(abs(times) - 1)
    is_its_day = bars[index - 1].date < when <= bars[index].date
    if not is_plain_to_see(ratio):
        is_expected = is_its_day or step == -times_so_far
        fits = is_expected and misfit < 0.25 and abs(size) > SMALLEST_SPLIT and closes.is_unusual(index, size)
    elif is_its_day:
        fits = abs(times) > 0.5
    else:
        fits = misfit < 0.25 and not closes.is_market_move(index)
    return step if fits else 0


def _spikes(closes: _Closes) -> Iterator[Flaw]:
    """A close, or a few, far from those on both sides, which agree with each other."""
    moves, resume = closes.moves, 0
    for start in closes.larger_than(_SPIKE):
        away = moves[start]
        is_far = abs(away) > _LEAP and not closes.is_market_move(start)
        longest = _LONGEST_EXCURSION if is_far or closes.is_quiet_jump(start) else _LONGEST_SPIKE
        for end in range(start + 1, min(start + longest + 1, len(moves))) if start > resume else ():
            is_back = abs(sum(moves[start : end + 1])) < abs(away) / 4 and -moves[end] / away > 0.75
            if not is_back or closes.follows_a_gap(start) or closes.follows_a_gap(end):
                continue
            if end - start > _LONGEST_SPIKE and closes.is_market_move(end):
                break
            if abs(away) > _ABSURD or (closes.is_unusual(start, away) and not closes.is_market_move(start)):
                before, first, after = closes.bars[start - 1], closes.bars[start], closes.bars[end]
                why = f"has a close of {first.close:f} on {first.date}, between {before.close:f} and {after.close:f}"
                yield Flaw("tick", [bar.date for bar in closes.bars[start:end]], why)
                resume = end
            break


def _leaps_at_the_ends(closes: _Closes) -> Iterator[Flaw]:
    """With a neighbour on one side only. The next close settles the last."""
    bars, last = closes.bars, len(closes.bars) - 1
    leaps = [
        index
        for index in closes.larger_than(_JUMP)
        if (abs(closes.moves[index]) > _LEAP or closes.is_quiet_jump(index))
        and not closes.follows_a_gap(index)
    ]
    is_believed = last not in leaps or (
        abs(closes.moves[last]) < _ABSURD
        and (closes.is_market_move(last) or _traded_its_way(bars[last - 1], bars[last]))
    )
    if not is_believed:
        why = (
            f"has a close of {bars[last].close:f} on {bars[last].date}, after {bars[last - 1].close:f}, "
            "with no split, and no later close to bear it out"
        )
        yield Flaw("tick", [bars[last].date], why)
    if 1 in leaps and last > 1 and abs(closes.moves[1]) > _ABSURD:
        why = f"has a close of {bars[0].close:f} on {bars[0].date}, before {bars[1].close:f}"
        yield Flaw("tick", [bars[0].date], why)


def _traded_its_way(before: Bar, bar: Bar) -> bool:
    """A bar in the wrong shares has an ordinary range, and one with a stray close an ordinary open."""
    if bar.split or not (bar.open and bar.high and bar.low):
        return False
    return abs(log(bar.open / before.close)) > _WIDE and log(bar.high / bar.low) > _WIDE


def _fell_in_the_day(bar: Bar) -> bool:
    """A split happens overnight."""
    return bool(bar.low and bar.high and log(bar.high / bar.low) > _WIDE)


def _is_of_a_fund(bar: Bar) -> bool:
    """It has one price a day, and no volume."""
    return bar.low == bar.close == bar.high and not (bar.volume or bar.dividend)


def _changes_of_unit(closes: _Closes) -> Iterator[Flaw]:
    """As from pounds to pence. Nothing says which side is right."""
    for index in closes.larger_than(_ABSURD):
        if abs(abs(closes.moves[index]) - _HUNDREDFOLD) < _SPIKE and not closes.follows_a_gap(index):
            why = f"has closes that change a hundredfold on {closes.bars[index].date}, with no split"
            yield Flaw("unit", [bar.date for bar in closes.bars], why)
            return


def _unlisted_splits(closes: _Closes) -> Iterator[Flaw]:
    """A lasting step of just a split's size, with no surge. The closes from it on may be of other shares."""
    bars = closes.bars
    for index in closes.larger_than(_LEAP):
        before, bar, size = bars[index - 1], bars[index], abs(closes.moves[index])
        is_exact = abs(size - log(round(exp(size)))) < _SPLITS_OWN_MOVE
        # A reverse split's own day is often wild, and it is the cheapest stocks that have one.
        is_split_sized = closes.moves[index] > _STEEP_RISE or (
            is_exact and max(before.close, bar.close) >= _FEW_CENTS
        )
        if not is_split_sized or bar.split or closes.follows_a_gap(index):
            continue
        is_real = closes.is_market_move(index) or _traded_its_way(before, bar)
        # With no volume, nothing could speak for a stock's real crash.
        can_tell = closes.times_usual_volume(index) or (_is_of_a_fund(before) and _is_of_a_fund(bar))
        if not is_real and can_tell and closes.is_unusual(index, size):
            yield Flaw("leap", [each.date for each in bars[index:]], _as_at_a_split(bars, index))
    for index in filter(closes.is_small_split, closes.larger_than(SMALLEST_SPLIT)):
        yield Flaw("leap", [each.date for each in bars[index:]], _as_at_a_split(bars, index))
