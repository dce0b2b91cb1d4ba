"""Invented segments for the fictional companies."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from tool.core.figures import rounded
from tool.sources.sec.company import Company, Reported, Segment

# The segment that takes 1.5 points more of revenue each quarter, and the one that has the rest.
_SEGMENTS = {"QUILL": ("Data Center", "Industrial"), "VOLTA": ("Storage", "Transmission")}
_FIRST_SHARE, _GAIN, _MOST = Decimal("0.4"), Decimal("0.015"), Decimal("0.9")


def with_segments(company: Company, symbol: str, quarters: Sequence[Reported]) -> Company:
    """`quarters` has the revenue of each that is reported."""
    if symbol not in _SEGMENTS or len(quarters) < 2:
        return company._replace(reports_read=frozenset(each.filed for each in quarters[-1:]))
    return company._replace(
        segments=_as_reported(symbol, quarters), segments_last_quarter=_as_reported(symbol, quarters[:-1])
    )


def _as_reported(symbol: str, quarters: Sequence[Reported]) -> list[Segment]:
    shares = [min(_FIRST_SHARE + _GAIN * index, _MOST) for index in range(len(quarters))]
    last = quarters[-1]
    segments = []
    for label, own in zip(_SEGMENTS[symbol], (shares, [1 - each for each in shares]), strict=True):
        parts = [
            each._replace(value=rounded(each.value * share, 0), filed=last.filed)
            for each, share in zip(quarters, own, strict=True)
        ]
        rows = []
        for quarter in parts[::-4][:2]:
            start = date(quarter.end.year, 1, 1)
            so_far = sum((each.value for each in parts if start <= each.end <= quarter.end), Decimal())
            rows.append(quarter._replace(start=start, value=so_far))
            if quarter.end.month in (6, 9):
                rows.append(quarter)
        segments.append(Segment(label.lower().replace(" ", "_"), label, label, rows))
    return segments
