"""A thesis's horizon, as people write it: `12-18 months`, `2 years`, `6 weeks to 3 months`, `by 2027`."""

import re
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from tool.core.patterns import lazy_pattern

_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
_SPELT = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split(), 1)}
_SPELT |= {"eighteen": "18", "a": "1"}
_MONTHS = {"decade": 120, "year": 12, "yr": 12, "y": 12, "quarter": 3, "qtr": 3}
_MONTHS |= dict.fromkeys(("month", "mo", "mth", "m"), 1)
_DAYS = {"week": 7, "wk": 7, "w": 7, "day": 1, "d": 1}
_SIZE = r"([0-9]{1,3}(?:\.[0-9]{1,2})?)\+? ?-?"
_UNIT = f"({'|'.join([*_MONTHS, *_DAYS])})s?"
_SPAN = lazy_pattern(rf"(?<![\w.,-])(?:{_SIZE}(?:{_UNIT})? ?(?:-|to|or|and) ?)?{_SIZE}{_UNIT}\b")
_END = lazy_pattern(
    r"(?:(?:by|until|through|to|the|end|of) )*(20[0-9]{2})(?:-([0-9]{1,2})(?:-([0-9]{1,2}))?)?"
)


class Horizon(NamedTuple):
    near: date
    far: date


def parse_horizon(text: str, start: date) -> Horizon | None:
    """None unless it names exactly one span or end: `long term` is no number, and a guess would move thresholds."""
    words = re.sub("[\u2010-\u2015]", "-", text[:200].lower()).split()
    plain = re.sub(r"[a-z]+", lambda word: _SPELT.get(word[0], word[0]), " ".join(words))
    plain = plain.replace("half 1", "0.5")
    try:
        if ending := _END.fullmatch(plain):
            year, month, day = ending.groups()
            first = date(int(year), int(month or 12), int(day or 1))
            ends = [first if day else first + relativedelta(day=31)]
        elif len(spans := _SPAN.findall(plain)) == 1 and not re.search(r"[0-9]|half", _SPAN.sub("", plain)):
            near, near_unit, far, unit = spans[0]
            ends = [_after(start, near or far, near_unit or unit), _after(start, far, unit)]
        else:
            return None
    except (ValueError, OverflowError):
        return None
    return Horizon(min(ends), max(ends)) if min(ends) >= start and max(ends) > start else None


def _after(start: date, size: str, unit: str) -> date:
    if unit in _DAYS:
        return start + timedelta(round(Decimal(size) * _DAYS[unit]))
    months, part = divmod(Decimal(size) * _MONTHS[unit], 1)
    return start + relativedelta(months=int(months), days=round(part * 30))
