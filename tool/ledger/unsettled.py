"""What the rows leave in doubt, beyond any one lot or sale."""

from datetime import date
from typing import Literal, NamedTuple

from tool.core.doubts import Doubt

# `gains` and `income` are those of the day's year, `returns` those of any span with the day, `shares` a symbol's count.
Subject = Literal["gains", "income", "returns", "shares"]


class Unsettled(NamedTuple):
    day: date
    doubt: Doubt
    about: tuple[Subject, ...]
    symbol: str | None = None
