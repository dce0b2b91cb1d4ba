"""The best trades for a problem: aim by aim, then the least tax, the fewest trades, the most loss carried forward."""

from typing import TYPE_CHECKING

from tool.book.models.trade_plan import AIMS
from tool.trades.problem import Order, Problem, Solution
from tool.trades.solver.needs import Needs
from tool.trades.solver.shortfalls import unmet

if TYPE_CHECKING:
    from tool.trades.solver.model import Model
    from tool.trades.solver.trade import Trade


def solve(problem: Problem) -> Solution:
    """Sales come first, the sheltered ones before the taxable, and the washes are reckoned in that order."""
    needs = Needs(problem)
    if needs.is_idle:
        return Solution([], unmet(needs, [], is_best=True))
    # HiGHS is slow to load.
    from tool.trades.solver.aims import meet_aims
    from tool.trades.solver.model import Model

    model = Model(needs)
    is_at_floor = bool(model.sales or model.buys) and meet_aims(model)
    orders = [_order(model, trade) for trade in model.sales + model.buys if trade.chosen()]
    is_best = model.program.is_best
    # An estimate washes the largest losses of a pool, so a tax that is at its floor even then is the least.
    is_sure = is_at_floor or not model.piles.is_estimated()
    return Solution(orders, unmet(needs, orders, is_best), is_best and is_sure)


def _order(model: "Model", trade: "Trade") -> Order:
    value = model.program.value
    aims = trade.serves | {aim for aim, switch in trade.reasons if value(switch) > 0.5}
    if trade in model.harvested and value(model.harvested[trade]) > 0.005:
        aims.add("harvest")
    return Order(
        trade.purse.name,
        "sell" if trade.lots else "buy",
        trade.symbol,
        trade.chosen(),
        tuple(aim for aim in AIMS if aim in aims),
        model.piles.chosen(trade) if trade.lots else (),
        trade.replaces,
    )
