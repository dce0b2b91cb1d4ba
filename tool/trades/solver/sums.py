"""Linear sums of a program's columns."""

from collections.abc import Iterable, Sequence
from decimal import Decimal


class Sum:
    """Columns with their weights, and a constant."""

    __slots__ = ("constant", "weights")

    def __init__(self, weights: dict[int, float] | None = None, constant: float = 0.0) -> None:
        self.weights, self.constant = weights or {}, constant

    def __add__(self, other: "Term") -> "Sum":
        return total([self, other])

    def __sub__(self, other: "Term") -> "Sum":
        return total([self, other * -1])

    def __mul__(self, factor: float | Decimal) -> "Sum":
        by = float(factor)
        return Sum({column: weight * by for column, weight in self.weights.items()}, self.constant * by)

    def at(self, values: Sequence[float]) -> float:
        """A column that `values` does not reach is zero."""
        known = len(values)
        return self.constant + sum(w * values[column] for column, w in self.weights.items() if column < known)

    @property
    def off(self) -> "Sum":
        """A switch's opposite."""
        return self * -1 + 1


Term = Sum | float | Decimal


def total(terms: Iterable[Term]) -> Sum:
    weights: dict[int, float] = {}
    constant = 0.0
    for term in terms:
        if isinstance(term, Sum):
            constant += term.constant
            for column, weight in term.weights.items():
                weights[column] = weights.get(column, 0.0) + weight
        else:
            constant += float(term)
    return Sum(weights, constant)
