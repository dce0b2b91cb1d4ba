"""The order in which a plan's aims are met, and how near to the best each search must come."""

from math import inf

from tool.trades.solver_lots import tax_on
from tool.trades.solver_model import Model
from tool.trades.solver_program import Sum, total

_EXACT = 0.004
# Fitting whole shares to the last cent is a knapsack. Among more trades than this, a search for a wish stops within
# one trade of the best, and that for the tax within a dollar, or this share of what is sold.
_FEW_TRADES, _TAX_GAP = 16, 0.0002
_LESS_THAN_A_TRADE = 0.99


def meet_aims(model: Model) -> None:
    program, missing, trades = model.program, model.missing, model.sales + model.buys
    for aim in ("exit", "breach", "trim", "raise"):
        program.settle(total(missing[aim]), _EXACT)
    wishes = [total(missing["harvest"]), total(missing["swap"]), *missing["buy"]]
    wishes += [total(missing[aim]) for aim in ("band", "drift", "invest")]
    count = total(trade.is_made for trade in trades)
    if len(trades) <= _FEW_TRADES:
        for wish in wishes:
            program.settle(wish, _EXACT)
        tax = _save_tax(model, _EXACT)
        program.settle(count, _LESS_THAN_A_TRADE)
    else:
        tax = _come_near(model, wishes, count)
    program.polish(tax)


def _come_near(model: Model, wishes: list[Sum], count: Sum) -> Sum:
    program = model.program
    little = max(1.0, float(model.problem.min_trade) / 8)
    gap = float(max(trade.step_value * trade.fewest for trade in model.sales + model.buys))
    for wish in wishes:
        program.settle(wish, max(gap, little), slack=little)
    tax = _save_tax(model, max(1.0, _TAX_GAP * sum(program.value(sale.dollars) for sale in model.sales)))
    taxable = [sale for sale in model.sales if sale.purse.is_taxable]
    program.fix(term for sale in taxable for term in (sale.shares, sale.is_made))
    # What the gaps left undone would be a second plan's work. With the taxable sales known, it is quick to do.
    for wish in wishes:
        if program.value(wish) > little:
            program.search(wish, little)
            program.at_most(wish, program.value(wish) + little)
    program.search(count, _LESS_THAN_A_TRADE)
    return tax


def _save_tax(model: Model, gap: float) -> Sum:
    """Minimise the tax, then carry the most loss forward. Return a figure that falls with both."""
    program, policy = model.program, model.problem.tax
    short, long = model.piles.gains()
    if not short.weights and not long.weights:
        return Sum()
    tax = tax_on(program, model.problem, short, long)
    program.settle(tax, gap, least=-inf)
    # A loss is carried forward only once the tax can fall no further.
    if program.value(tax) < _EXACT - float(policy.loss_limit * policy.short_term_rate):
        program.settle(short + long, gap if gap == _EXACT else gap * 5, least=-inf)
    return tax + (short + long) * 0.001
