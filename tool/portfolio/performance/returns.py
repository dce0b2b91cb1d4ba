"""The arithmetic of returns. A flow is positive when money is put in."""

from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from math import ceil
from typing import NamedTuple

from pyxirr import xirr

from tool.core.names import counted
from tool.ledger.lots import ZERO

_YEAR = 365
# Below this share of its peak, and with nothing invested, an account has been emptied.
_EMPTIED = Decimal("0.01")


class Mark(NamedTuple):
    """A day's flow, and the value at its close, of which `fresh_gain` was made on that day's purchases."""

    flow: Decimal
    value: Decimal
    fresh_gain: Decimal
    is_invested: bool


def is_annualised(start: date, end: date) -> bool:
    return (end - start).days > _YEAR + 1


def too_short(start: date, end: date) -> str | None:
    """What to say of a record of under a year."""
    days = (end - start).days
    return (
        f"a record of {counted(days, 'day')} is too short to tell skill from luck" if days < _YEAR else None
    )


def as_reported(total: float, start: date, end: date) -> float:
    """A yearly rate for a period of over a year, and otherwise the period's own."""
    return float((1 + total) ** (_YEAR / (end - start).days)) - 1 if is_annualised(start, end) else total


def time_weighted(marks: Iterable[Mark]) -> float | None:
    """Over the whole period, whose first mark has all that it starts with as its flow. None if a value is negative.

    A flow happens at its day's close, except that money put in earns that day's gain on what was bought. Else
    $100,000 invested beside $10 would charge its first hours to the $10.
    """
    growth, peak = 1.0, ZERO
    last = Mark(ZERO, ZERO, ZERO, False)
    for mark in marks:
        fresh_gain = mark.fresh_gain if mark.flow > 0 else 0
        before = mark.value - mark.flow - fresh_gain
        # A last dividend paid into an emptied account is not a return on the few dollars left.
        is_idle = not last.is_invested and (mark.flow > 0 or not mark.is_invested)
        if last.value > (peak * _EMPTIED if is_idle else 0):
            if before < 0:
                return None
            growth *= float(before / last.value)
        if mark.flow > 0:
            growth *= float(mark.value / (max(before, ZERO) + mark.flow if peak else mark.flow))
        last, peak = mark, max(peak, mark.value)
    return growth - 1


def money_weighted(flows: Mapping[date, Decimal], value: Decimal, end: date) -> float | None:
    """The rate at which the flows grow to the value, as `as_reported` gives it. None if there is no such rate."""
    amounts = {day: -float(flow) for day, flow in flows.items() if flow}
    if value:
        amounts[end] = amounts.get(end, 0.0) + float(value)
    gain = value - sum(flows.values())
    if len(amounts) < 2:
        return None
    if not gain:
        return 0.0
    first = min(amounts)
    days = (max(amounts) - first).days
    # A week's return is out of the solver's reach as a yearly rate, so a short period is stretched to a year.
    stretch = ceil(_YEAR / days)
    rate = xirr([first + (day - first) * stretch for day in amounts], amounts.values(), silent=True)
    # Flows in both directions can fit several rates, and one of the wrong sign means nothing.
    if rate is None or (rate > 0) != (gain > 0):
        return None
    years = 1 if is_annualised(min(flows), end) else days / _YEAR
    return float((1 + rate) ** (stretch * years)) - 1


def grown(flows: Mapping[date, Decimal], levels: Mapping[date, float]) -> float:
    """What the flows would be worth at the last level. What could not have been withdrawn is owed, at no interest."""
    balance, last = 0.0, 1.0
    for day, level in levels.items():
        balance = (balance * level / last if balance > 0 else balance) + float(flows.get(day, 0))
        last = level
    return balance
