"""A mixed-integer program that is minimised for one objective after another, each keeping what the last won."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from math import ceil, inf

from tool.trades.solver.highs import Found, Options, minimise
from tool.trades.solver.parts import grown
from tool.trades.solver.sums import Sum, Term

# The most nodes and `Found.work` of one run, and the most work of them all, which is some twenty seconds of it.
NODES, _WORK_OF_A_RUN, WORK = 300, 300_000, 1_200_000
_NOISE, _TINY = 1e-4, 1e-7
# A search that stops this near to its bound has left nothing that a plan in whole dollars would show.
CENTS = 0.5
# At our tolerance presolve can cut off every better plan, so a program with few whole columns goes without it.
_FEW_WHOLE_COLUMNS = 120
_NEARBY: Options = {"presolve": "on", "mip_max_nodes": 20, "mip_find_analytic_centre": False}
_SKETCH: Options = {
    "presolve": "on",
    "mip_find_analytic_centre": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_rens": False,
}


class Program:
    def __init__(self) -> None:
        self._fixed: dict[int, float] = {}
        self._tops: list[float] = []
        self._whole: set[int] = set()
        self._forks: set[int] = set()
        self._sizes: set[int] = set()
        self._rows: list[Sum] = []
        self._values: list[float] = []
        self._work = 0
        self.is_best = True

    def amount(self, most: float | Decimal = inf, *, is_whole: bool = False) -> Sum:
        """A new column, from zero to `most`."""
        if is_whole:
            self._whole.add(len(self._tops))
        self._tops.append(float(most))
        return Sum({len(self._tops) - 1: 1.0})

    def amounts(self, tops: list[float]) -> range:
        first = len(self._tops)
        self._tops += tops
        return range(first, len(self._tops))

    def switch(self) -> Sum:
        return self.amount(1, is_whole=True)

    def fork(self) -> Sum:
        """A switch that shapes the whole solution, so that with it half on even a sketch would mislead."""
        self._forks.add(len(self._tops))
        return self.switch()

    def size(self, most: int) -> Sum:
        """A trade's count of steps. Most are zero in any good solution."""
        self._sizes.add(len(self._tops))
        return self.amount(most, is_whole=True)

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
        return term.at(self._values)

    def fix(self, terms: Iterable[Sum]) -> None:
        """Hold these whole columns where they are."""
        for column in (column for term in terms for column in term.weights):
            self._fixed[column] = round(self.value(Sum({column: 1.0})))

    def fix_forks(self) -> None:
        self.fix(Sum({column: 1.0}) for column in self._forks)

    def polish(self, objective: Sum) -> None:
        """Take up the play that earlier objectives were left, with every whole column where it is."""
        if self._is_solved:
            self.fix(Sum({column: 1.0}) for column in self._whole)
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
    def is_large(self) -> bool:
        return len(self._whole - self._fixed.keys()) > _FEW_WHOLE_COLUMNS

    @property
    def _is_solved(self) -> bool:
        return len(self._values) == len(self._tops)

    def search(self, objective: Sum, gap: float) -> bool:
        """Whether the least was found."""
        if self._is_solved and not objective.weights:
            return True
        if not self.is_large:
            return self._search_all(objective, gap, "off")
        is_least = self._search_near_a_sketch(objective, gap)
        return self._search_all(objective, gap, "on") if is_least is None else is_least

    def break_tie(self, objective: Sum, gap: float) -> None:
        """For a mere preference, a search of all of a large program takes long and seldom finds more."""
        if self.is_large and self._is_solved and objective.weights:
            self._search_near_a_sketch(objective, gap)
        else:
            self.search(objective, gap)

    def improve_in_parts(self, objective: Sum, gap: float, least: float, seeds: Sequence[Sum]) -> None:
        """Search the part around each seed's columns in turn, with the other parts held, until it is down to `least`.

        Searched together, the parts' choices multiply, and the work runs out with few of them made.
        """
        # The objective's own columns may be new, and have no values yet.
        held = {column: round(value) for column, value in enumerate(self._values) if column in self._whole}
        self._values = (
            self._run(objective, _SKETCH | {"mip_abs_gap": 0}, self._whole, held).values or self._values
        )
        parts = grown([seed.weights for seed in seeds], self._rows, len(self._tops))
        shared = set(range(len(self._tops))).difference(*parts)
        rows_with = defaultdict(list)
        for index, row in enumerate(self._rows):
            for column in row.weights:
                rows_with[column].append(index)
        # The largest may spend all the work that is left.
        for part in sorted(parts, key=len):
            if not self._is_solved or self.value(objective) <= least + _NOISE:
                break
            columns = sorted((part | shared) - self._fixed.keys())
            rows = sorted({index for column in columns for index in rows_with[column]})
            self._search_only(columns, [self._rows[index] for index in rows], objective, gap / len(parts))
        self.is_best &= self._is_solved and self.value(objective) <= least + _NOISE

    def _search_only(self, columns: list[int], rows: list[Sum], objective: Sum, gap: float) -> None:
        """As a program of its own, in which every other column is a constant."""
        part, place = Program(), {column: index for index, column in enumerate(columns)}

        def narrowed(term: Sum) -> Sum:
            own = Sum({place[column]: w for column, w in term.weights.items() if column in place})
            return own + (self.value(term) - part.value(own))

        part._tops = [self._tops[column] for column in columns]
        part._values = [self._values[column] for column in columns]
        part._whole, part._forks, part._sizes = (
            {place[column] for column in kind & place.keys()}
            for kind in (self._whole, self._forks, self._sizes)
        )
        part._rows, part._work = [narrowed(row) for row in rows], self._work
        part.search(narrowed(objective), gap)
        self._work = part._work
        for column, value in zip(columns, part._values, strict=True):
            self._values[column] = value

    def _search_near_a_sketch(self, objective: Sum, gap: float) -> bool | None:
        """Whether the least was found, or None if a search of everything may yet find it.

        A sketch is the best solution in which only the forks are whole. It is quick to find, and none is better.
        So a solution that comes within `gap` of it ends the search, and there is usually one close by.
        """
        sketch = self._run(
            objective, _SKETCH | {"mip_abs_gap": gap / 4}, self._forks - self._fixed.keys(), {}
        )
        if not sketch.values or not sketch.is_within_gap:
            return None
        is_count = all(column in self._whole and not w % 1 for column, w in objective.weights.items())
        enough = gap + (ceil(sketch.bound - _NOISE) if is_count and not objective.constant else sketch.bound)

        def is_near() -> bool:
            return self._is_solved and self.value(objective) <= enough + _TINY

        for held in self._neighbourhoods(sketch.values):
            if is_near():
                break
            found = self._run(objective, _NEARBY | {"mip_abs_gap": gap / 4}, self._whole, held)
            if self._is_better(found, objective):
                self._values = found.values
            if found.is_out_of_work and self._is_solved:
                # A wider search would be harder still.
                return is_near()
        return is_near() or None

    def _neighbourhoods(self, sketch: list[float]) -> Iterator[dict[int, float]]:
        """Columns to hold with the sketch's forks: all on which it agrees with the best, then trades of neither."""
        best = self._values or [0.0] * len(sketch)
        alike = [at for at in sorted(self._whole) if at < len(best) and abs(best[at] - sketch[at]) < _TINY]
        forks = {column: round(sketch[column]) for column in self._forks}
        yield forks | {column: round(best[column]) for column in alike}
        yield forks | {column: 0 for column in alike if column in self._sizes and not round(best[column])}

    def _search_all(self, objective: Sum, gap: float, presolve: str) -> bool:
        found = self._run(objective, {"mip_abs_gap": gap, "presolve": presolve}, self._whole, {})
        is_better = self._is_better(found, objective)
        if presolve == "on" and not (found.nodes or found.is_out_of_work or is_better):
            return self._search_all(objective, gap, "off")
        if not found.values:
            return False
        if is_better or found.is_within_gap:
            self._values = found.values
        if found.is_within_gap or (found.nodes > 0 and self.value(objective) - found.bound < CENTS):
            return True
        return not (self.is_large or found.is_out_of_work) and self._is_least_of_any_size(objective, gap)

    def _is_least_of_any_size(self, objective: Sum, gap: float) -> bool:
        """A search can spend its nodes on thousandths of a share, where the switches alone prove it right."""
        relaxed = self._run(objective, {"mip_abs_gap": gap, "presolve": "off"}, self._whole - self._sizes, {})
        return relaxed.is_within_gap and self.value(objective) - relaxed.bound < CENTS

    def _run(self, objective: Sum, options: Options, whole: set[int], held: Mapping[int, float]) -> Found:
        if (most := min(_WORK_OF_A_RUN, WORK - self._work)) <= 0:
            return Found([], -inf, is_within_gap=False, nodes=0, work=0, is_out_of_work=True)
        fixed, options = {**held, **self._fixed}, {"mip_max_nodes": NODES} | options
        found = minimise(objective, self._rows, self._tops, whole, fixed, self._values, options, most)
        self._work += found.work
        return found

    def _is_better(self, found: Found, objective: Sum) -> bool:
        if not found.values:
            return False
        return not self._is_solved or objective.at(found.values) < self.value(objective) - _NOISE
