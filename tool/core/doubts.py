"""Why a figure cannot be relied on. Whatever is built on the figure carries the same doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace


@dataclass(frozen=True, order=True)
class Doubt:
    # Both are clauses, with no capital and no full stop.
    cause: str
    # The step that settles it.
    remedy: str = ""
    # The single doubts that it joins, if it is not one itself. A plan stores it without them, and it is the same.
    parts: tuple["Doubt", ...] | None = field(default=None, compare=False)

    def __eq__(self, other: object) -> bool:
        """A subclass only marks a doubt, and is the same as a plain one."""
        return isinstance(other, Doubt) and (self.cause, self.remedy) == (other.cause, other.remedy)

    @property
    def plain(self) -> "Doubt":
        return Doubt(self.cause, self.remedy, self.parts)

    def __str__(self) -> str:
        return f"{self.cause}; {self.remedy}" if self.remedy else self.cause

    @property
    def singles(self) -> tuple["Doubt", ...]:
        return (self,) if self.parts is None else self.parts

    @property
    def clauses(self) -> list[str]:
        """Each cause and remedy that it gives."""
        return [clause for each in self.singles for clause in (each.cause, each.remedy) if clause]

    def joined_alike(self, doubts: Sequence["Doubt"]) -> "Doubt":
        """Other doubts, joined as its own parts are."""
        return all_of(doubts) if self == all_of(self.singles) else in_turn(doubts)

    @property
    def sentence(self) -> str:
        """It keeps its first letter, which may begin an account's name."""
        return f"In doubt: {self}."


def all_of(doubts: Sequence[Doubt]) -> Doubt:
    """One doubt with each of their causes and remedies, said once."""
    causes = dict.fromkeys(each.cause for each in doubts)
    remedies = dict.fromkeys(each.remedy for each in doubts if each.remedy)
    return _made_of(Doubt(", and ".join(causes), "; ".join(remedies)), doubts)


def in_turn(doubts: Sequence[Doubt]) -> Doubt:
    """One doubt that gives each of them whole, one after another."""
    return _made_of(Doubt("; ".join(map(str, doubts))), doubts)


def pointer_to(names: str) -> Doubt:
    """It adds nothing to the doubts that those holdings or accounts have themselves."""
    return Doubt(f"see {names}", parts=())


def _made_of(whole: Doubt, doubts: Sequence[Doubt]) -> Doubt:
    parts = tuple(dict.fromkeys(single for each in doubts for single in each.singles))
    return whole if parts == (whole,) else replace(whole, parts=parts)
