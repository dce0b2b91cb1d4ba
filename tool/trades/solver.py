"""The best trades for a problem: aim by aim, then the least tax, the most loss carried forward, the fewest trades."""

from math import inf
from typing import TYPE_CHECKING, get_args

from tool.trades.problem import Aim, Order, Problem, Solution
from tool.trades.solver_needs import Needs
from tool.trades.solver_unmet import unmet

if TYPE_CHECKING:
    from tool.trades.solver_model import Model
    from tool.trades.solver_trades import Trade

# How near to the best each search must come, in dollars.
_EXACT, _NEAR = 0.004, 0.5


def solve(problem: Problem) -> Solution:
    """Sales come first, the sheltered ones before the taxable, and the washes are reckoned in that order."""
    needs = Needs(problem)
    if needs.is_idle:
        return Solution([], unmet(needs, [], is_best=True))
    # HiGHS is slow to load.
    from tool.trades.solver_model import Model

    model = Model(needs)
    if model.sales or model.buys:
        _meet_aims(model)
        _economise(model)
    orders = [_order(model, trade) for trade in model.sales + model.buys if trade.chosen()]
    is_best = model.program.is_best
    return Solution(orders, unmet(needs, orders, is_best), is_best and not model.piles.is_estimated())


def _meet_aims(model: "Model") -> None:
    from tool.trades.solver_program import total

    program, missing = model.program, model.missing
    stages = [(total(missing[aim]), _EXACT) for aim in ("exit", "breach", "trim", "raise")]
    stages += [(total(missing[aim]), _NEAR) for aim in ("harvest", "swap")]
    stages += [(buy, _NEAR) for buy in missing["buy"]]
    stages += [(total(missing[aim]), _NEAR) for aim in ("band", "drift", "invest")]
    for objective, gap in stages:
        program.settle(objective, gap)


def _economise(model: "Model") -> None:
    from tool.trades.solver_lots import tax_on
    from tool.trades.solver_program import total

    program, policy = model.program, model.problem.tax
    short, long = model.piles.gains()
    if short.weights or long.weights:
        tax = tax_on(program, model.problem, short, long)
        program.settle(tax, _EXACT, least=-inf)
        # A loss is carried forward only once the tax can fall no further.
        if program.value(tax) < _EXACT - float(policy.loss_limit * policy.short_term_rate):
            program.settle(short + long, _EXACT, least=-inf)
    program.settle(total(trade.is_made for trade in model.sales + model.buys), 0.99)


def _order(model: "Model", trade: "Trade") -> Order:
    value = model.program.value
    aims = trade.serves | {aim for aim, switch in trade.reasons if value(switch) > 0.5}
    if trade in model.harvested and value(model.harvested[trade]) > _EXACT:
        aims.add("harvest")
    return Order(
        trade.purse.name,
        "sell" if trade.lots else "buy",
        trade.symbol,
        trade.chosen(),
        tuple(aim for aim in get_args(Aim) if aim in aims),
        model.piles.chosen(trade) if trade.lots else (),
        trade.replaces,
    )
