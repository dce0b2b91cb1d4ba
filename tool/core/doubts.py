"""Why a figure cannot be relied on. Whatever is built on the figure carries the same doubt."""

from collections.abc import Sequence
from typing import NamedTuple


class Doubt(NamedTuple):
    # Both are clauses, with no capital and no full stop.
    cause: str
    # The step that settles it.
    remedy: str = ""

    def __str__(self) -> str:
        return f"{self.cause}; {self.remedy}" if self.remedy else self.cause

    @property
    def sentence(self) -> str:
        """It keeps its first letter, which may begin an account's name."""
        return f"In doubt: {self}."


def all_of(doubts: Sequence[Doubt]) -> Doubt:
    """One doubt with each of their causes and remedies, said once."""
    causes = dict.fromkeys(each.cause for each in doubts)
    remedies = dict.fromkeys(each.remedy for each in doubts if each.remedy)
    return Doubt(", and ".join(causes), "; ".join(remedies))
