"""A mixed-integer program that is minimised for one objective after another, each keeping what the last won."""

from collections.abc import Iterable
from decimal import Decimal
from itertools import accumulate
from math import inf
from time import monotonic

import highspy

# The count of nodes ends a hard search at the same place on any machine. The clock is a last resort.
NODES, SECONDS = 300, 20.0
_OPTIONS: dict[str, bool | int | float] = {
    "output_flag": False,
    "threads": 1,
    "random_seed": 0,
    "mip_rel_gap": 0.0,
    # A switch that is a millionth on would let a dollar through.
    "mip_feasibility_tolerance": 1e-8,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_allow_restart": False,
    "mip_detect_symmetry": False,
    "mip_pscost_minreliable": 0,
}
_NOISE = 1e-4
# A search that stops this near to its bound has left nothing that a plan in whole dollars would show.
_CENTS = 0.5
# At that tolerance presolve can cut off every better plan, so a program with few whole columns goes without it.
_FEW_WHOLE_COLUMNS = 120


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


class Program:
    def __init__(self) -> None:
        self._fixed: dict[int, float] = {}
        self._tops: list[float] = []
        self._is_whole: list[bool] = []
        self._rows: list[Sum] = []
        self._values: list[float] = []
        self._ends = monotonic() + SECONDS
        self.is_best = True

    def amount(self, most: float | Decimal = inf, *, is_whole: bool = False) -> Sum:
        """A new column, from zero to `most`."""
        self._tops.append(float(most))
        self._is_whole.append(is_whole)
        return Sum({len(self._tops) - 1: 1.0})

    def amounts(self, tops: list[float]) -> range:
        first = len(self._tops)
        self._tops += tops
        self._is_whole += [False] * len(tops)
        return range(first, len(self._tops))

    def switch(self) -> Sum:
        return self.amount(1, is_whole=True)

    def highest(self, term: Sum) -> float:
        return term.constant + sum(w * self._tops[column] for column, w in term.weights.items() if w > 0)

    def at_most(self, left: Sum, right: Term, when: Sum | None = None) -> None:
        """With `when`, it holds only while that switch is on."""
        row = left - right
        if (reach := self.highest(row)) > 0:
            self._rows.append(row - when.off * reach if when else row)

    def equal(self, left: Sum, right: Term) -> None:
        self.at_most(left, right)
        self.at_most(left * -1, right * -1)

    def excess(self, term: Sum) -> Sum:
        """A column that is no less than `term` or zero, and so is the greater of them once it is minimised."""
        if (reach := self.highest(term)) <= 0:
            return Sum()
        column = self.amount(reach)
        self.at_most(term, column)
        return column

    def value(self, term: Sum) -> float:
        """In the best solution so far. Before there is one, nothing is traded."""
        known = len(self._values)
        return term.constant + sum(w * self._values[at] for at, w in term.weights.items() if at < known)

    def fix(self, terms: Iterable[Sum]) -> None:
        """Hold these whole columns where they are."""
        for column in (column for term in terms for column in term.weights):
            self._fixed[column] = round(self.value(Sum({column: 1.0})))

    def polish(self, objective: Sum) -> None:
        """Take up the play that earlier objectives were left, with every whole column where it is."""
        if self._is_solved:
            self.fix(Sum({column: 1.0}) for column, is_whole in enumerate(self._is_whole) if is_whole)
            self.search(objective, 0.0)

    def keep(self, objective: Sum, slack: float = 0.0) -> None:
        """From here on it gets no worse, but for `slack`."""
        if self._is_solved and objective.weights:
            self.at_most(objective, self.value(objective) + slack + _NOISE)

    def improve(self, objective: Sum, gap: float, least: float = 0.0) -> None:
        """Minimise to within `gap`, unless it is down to `least` already."""
        if objective.weights and (not self._is_solved or self.value(objective) > least + _NOISE):
            self.is_best &= self.search(objective, gap)

    def settle(self, objective: Sum, gap: float, least: float = 0.0) -> None:
        self.improve(objective, gap, least)
        self.keep(objective)

    @property
    def _is_solved(self) -> bool:
        return len(self._values) == len(self._tops)

    def search(self, objective: Sum, gap: float) -> bool:
        """Whether the least was found."""
        if self._is_solved and not objective.weights:
            return True
        if sum(self._is_whole) <= _FEW_WHOLE_COLUMNS:
            return self._run(objective, gap, "off")
        return self._run(objective, gap, "on")

    def _run(self, objective: Sum, gap: float, presolve: str) -> bool:
        if (seconds := self._ends - monotonic()) <= 0:
            return False
        highs = highspy.Highs()  # type: ignore[no-untyped-call]
        limits: dict[str, float | str] = {
            "mip_abs_gap": gap,
            "mip_max_nodes": NODES,
            "time_limit": seconds,
            "presolve": presolve,
        }
        for name, setting in [*_OPTIONS.items(), *limits.items()]:
            highs.setOptionValue(name, setting)
        highs.passModel(self._model(objective))
        if self._values:
            highs.setSolution(len(self._values), list(range(len(self._values))), self._values)
        highs.run()
        if (
            presolve == "on"
            and not highs.getInfo().mip_node_count
            and not self._has_improved(highs, objective)
        ):
            return self._run(objective, gap, "off")
        if (info := highs.getInfo()).primal_solution_status == highspy.kSolutionStatusFeasible:
            self._values = list(highs.getSolution().col_value)
            if info.mip_node_count and info.objective_function_value - info.mip_dual_bound < _CENTS:
                return True
        return bool(highs.getModelStatus() == highspy.HighsModelStatus.kOptimal)

    def _has_improved(self, highs: highspy.Highs, objective: Sum) -> bool:
        info = highs.getInfo()
        if info.primal_solution_status != highspy.kSolutionStatusFeasible:
            return False
        found = float(info.objective_function_value) + objective.constant
        return not self._is_solved or found < self.value(objective) - _NOISE

    def _model(self, objective: Sum) -> highspy.HighsLp:
        model, rows, count = highspy.HighsLp(), self._rows, len(self._tops)
        model.num_col_, model.num_row_ = count, len(rows)
        model.col_cost_ = [objective.weights.get(column, 0.0) for column in range(count)]
        model.col_lower_ = [self._fixed.get(column, 0.0) for column in range(count)]
        model.col_upper_ = [self._fixed.get(column, top) for column, top in enumerate(self._tops)]
        model.row_lower_, model.row_upper_ = [-inf] * len(rows), [-row.constant for row in rows]
        kinds = highspy.HighsVarType
        model.integrality_ = [
            kinds.kInteger if is_whole else kinds.kContinuous for is_whole in self._is_whole
        ]
        matrix = model.a_matrix_
        matrix.format_ = highspy.MatrixFormat.kRowwise
        matrix.start_ = list(accumulate((len(row.weights) for row in rows), initial=0))
        matrix.index_ = [column for row in rows for column in row.weights]
        matrix.value_ = [weight for row in rows for weight in row.weights.values()]
        return model
