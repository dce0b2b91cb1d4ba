"""The ids of segments' facts, and which of them a packet shows."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tool.facts.model import Fact

# The fact that says why a company has none, or none for the quarter.
NO_SEGMENTS = "segments"
_ID = re.compile(r"[^/]+/segment_(\w+?)_(q|yoy|fy|fy_yoy)")
# In a packet: the characters for all parts, and those that a part takes besides its name.
_ROOM, _FIGURES = 215, 17


class Shown(NamedTuple):
    name: str
    revenue: Fact
    growth: Fact | None


def segment_name(id: str) -> str | None:
    return found[1] if (found := _ID.fullmatch(id)) else None


def largest_segments(facts: Iterable[Fact]) -> list[Shown]:
    """As many as a packet has room for: by the quarter, or by the year if most have no quarter."""
    parts = {
        found.groups(): fact for fact in facts if fact.value is not None and (found := _ID.fullmatch(fact.id))
    }
    quarters, years = (
        [
            Shown(name, fact, parts.get((name, growth)))
            for (name, ending), fact in parts.items()
            if ending == size
        ]
        for size, growth in (("q", "yoy"), ("fy", "fy_yoy"))
    )
    shown: list[Shown] = []
    room = _ROOM
    for each in sorted(
        years if len(years) > 2 * len(quarters) else quarters, key=lambda each: -(each.revenue.value or 0)
    ):
        # The sum of all products says least.
        if each.name != "product" or len(quarters or years) <= 2:
            room -= len(each.name) + _FIGURES
            if room < 0:
                break
            shown.append(each)
    return shown
