"""Why a figure cannot be relied on. Whatever is built on the figure carries the same doubt."""

from typing import NamedTuple


class Doubt(NamedTuple):
    # Both are clauses, with no capital and no full stop.
    cause: str
    # The step that settles it.
    remedy: str = ""

    def __str__(self) -> str:
        return f"{self.cause}; {self.remedy}" if self.remedy else self.cause
