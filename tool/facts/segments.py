"""The ids of segments' facts, and which of them a packet shows."""

import re
from collections.abc import Iterable, Mapping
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
    """As many as a packet has room for: by the quarter, or by the year if the largest has no quarter."""
    parts = {
        found.groups(): fact for fact in facts if fact.value is not None and (found := _ID.fullmatch(fact.id))
    }
    quarters, years = _by_size(parts, "q", "yoy"), _by_size(parts, "fy", "fy_yoy")
    ranked = years if years and (years[0].name, "q") not in parts else quarters
    shown: list[Shown] = []
    room = _ROOM
    for each in ranked:
        # The sum of all products says least.
        if each.name == "product" and len(ranked) > 2:
            continue
        room -= len(each.name) + _FIGURES
        if room < 0:
            break
        shown.append(each)
    return shown


def _by_size(parts: Mapping[tuple[str, ...], Fact], size: str, growth: str) -> list[Shown]:
    found = (
        Shown(name, fact, parts.get((name, growth))) for (name, end), fact in parts.items() if end == size
    )
    return sorted(found, key=lambda each: -(each.revenue.value or 0))
