"""One run of HiGHS. No clock ends it, so that a program has the same answer on a busy machine and on a quiet one."""

from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate
from math import inf
from typing import NamedTuple

import highspy

from tool.trades.solver.sums import Sum

Options = dict[str, bool | int | float | str]
_OPTIONS: Options = {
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
# Before it branches, a step is a round of cuts, which takes about as long as this many nodes.
_NODES_A_ROUND = 20


class Found(NamedTuple):
    # Of each column. Empty if nothing was found.
    values: list[float]
    # No solution has a lower objective.
    bound: float
    is_within_gap: bool
    nodes: int
    # The rows, times the steps after which HiGHS asked whether to go on.
    work: int
    is_out_of_work: bool


def minimise(
    objective: Sum,
    rows: Sequence[Sum],
    tops: Sequence[float],
    whole: Collection[int],
    fixed: Mapping[int, float],
    start: list[float],
    options: Options,
    most_work: int,
) -> Found:
    """Each row is at most zero, and each column is `fixed` or runs from zero to its top."""
    model, columns, kinds = highspy.HighsLp(), range(len(tops)), highspy.HighsVarType
    model.num_col_, model.num_row_ = len(tops), len(rows)
    model.col_cost_ = [objective.weights.get(column, 0.0) for column in columns]
    model.col_lower_ = [fixed.get(column, 0.0) for column in columns]
    model.col_upper_ = [fixed.get(column, top) for column, top in enumerate(tops)]
    model.row_lower_, model.row_upper_ = [-inf] * len(rows), [-row.constant for row in rows]
    model.integrality_ = [kinds.kInteger if column in whole else kinds.kContinuous for column in columns]
    matrix = model.a_matrix_
    matrix.format_ = highspy.MatrixFormat.kRowwise
    matrix.start_ = list(accumulate((len(row.weights) for row in rows), initial=0))
    matrix.index_ = [column for row in rows for column in row.weights]
    matrix.value_ = [weight for row in rows for weight in row.weights.values()]

    highs = highspy.Highs()  # type: ignore[no-untyped-call]
    for name, setting in (_OPTIONS | options).items():
        highs.setOptionValue(name, setting)
    highs.passModel(model)
    if start:
        highs.setSolution(len(start), list(range(len(start))), start)
    work = 0

    def go_on(event: highspy.HighsCallbackEvent) -> None:
        nonlocal work
        work += len(rows) // _NODES_A_ROUND if event.data_out.mip_node_count else len(rows)
        event.interrupt(work > most_work)

    highs.cbMipInterrupt.subscribe(go_on)
    highs.run()
    info = highs.getInfo()
    is_feasible = info.primal_solution_status == highspy.kSolutionStatusFeasible
    return Found(
        values=list(highs.getSolution().col_value) if is_feasible else [],
        bound=(info.mip_dual_bound if whole else info.objective_function_value) + objective.constant,
        is_within_gap=highs.getModelStatus() == highspy.HighsModelStatus.kOptimal,
        nodes=info.mip_node_count,
        work=work,
        is_out_of_work=work > most_work,
    )
