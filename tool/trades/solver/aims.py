"""The order in which a plan's aims are met, and how near to the best each search must come."""

from math import inf
from typing import NamedTuple

from tool.trades.solver.lots import tax_on
from tool.trades.solver.model import Goal, Model
from tool.trades.solver.program import CENTS
from tool.trades.solver.sums import Sum, total

_EXACT = 0.004
# Fitting whole shares to the last cent is a knapsack. Among more trades than this, a search for a wish stops within
# one trade of the best, and that for the tax within a dollar, or this share of what is sold.
_FEW_TRADES, _TAX_GAP = 16, 0.0002
_LESS_THAN_A_TRADE, _FEW_MORE_TRADES = 0.99, 3.0
# With more losses than this that a purchase may wash, one search for the tax of them all runs out of work.
_MANY_WASHES = 200
_NEEDS: tuple[Goal, ...] = ("exit", "breach", "trim", "raise")
_OF_TARGETS: tuple[Goal, ...] = ("band", "drift", "invest")


class _Tax(NamedTuple):
    gains: Sum
    # Falls with the tax and with the gains.
    with_gains: Sum
    # The tax can fall no further, so many plans are as good, and the rest of a loss is carried forward.
    is_at_floor: bool


def meet_aims(model: Model) -> bool:
    """Return whether the tax is as low as any losses could take it."""
    program, missing, trades = model.program, model.missing, model.sales + model.buys
    needs = [total(missing[aim]) for aim in _NEEDS]
    # As a rule all four can be met, and then this one search does for them all.
    program.search(total(needs), _EXACT)
    for need in needs:
        program.settle(need, _EXACT)
    wishes = [total(missing["harvest"]), total(missing["swap"]), *missing["buy"]]
    wishes += [total(missing[goal]) for goal in _OF_TARGETS]
    count = total(trade.is_made for trade in trades)
    if len(trades) <= _FEW_TRADES:
        for wish in wishes:
            program.settle(wish, _EXACT)
        tax = _save_tax_exactly(model, count)
    else:
        tax = _choose_taxable_sales(model)
        # What the gaps left undone would be a second plan's work. With those sales known, it is quick to do.
        for wish in wishes:
            _come_near(model, wish, _little(model), _little(model))
        program.search(count, _LESS_THAN_A_TRADE)
    program.polish(tax.with_gains)
    return tax.is_at_floor


def _little(model: Model) -> float:
    return max(1.0, float(model.problem.min_trade) / 8)


def _come_near(model: Model, wish: Sum, gap: float, slack: float) -> bool:
    """Whether the search came within `gap` of the best. Only a wish that cannot be met gets the `slack`."""
    program = model.program
    is_near = program.value(wish) <= _EXACT or program.search(wish, gap)
    # A target that ends a cent outside its band would have the next plan mend it in full. Other cents can stay, and
    # to prove that thousandths of a share cannot make them up may take a minute.
    enough = _EXACT if program.value(total(model.missing["band"])) > _EXACT else CENTS
    if enough < program.value(wish) <= gap:
        program.search(wish, _EXACT)
    program.keep(wish, slack if program.value(wish) > _EXACT else 0)
    return is_near


def _choose_taxable_sales(model: Model) -> _Tax:
    """Meet the wishes nearly, the buys in one search that ranks them by weight, and then save tax."""
    program, missing, little = model.program, model.missing, _little(model)
    one_trade = max(little, *(float(each.step_value * each.fewest) for each in model.sales + model.buys))
    buys = total(buy * weight for weight, buy in enumerate(reversed(missing["buy"]), 1))
    # A purchase that cash holds back gets slack, or tax would be paid to fit in one more share.
    for wish, gap, slack in (
        (total(missing["harvest"]), little, 0),
        (total(missing["swap"]), one_trade, little),
        (buys, one_trade * len(missing["buy"]), one_trade * len(missing["buy"])),
        (total(missing["over"]), little, 0),
        (total(missing["under"]), one_trade * 3, one_trade * 3),
    ):
        program.is_best &= _come_near(model, wish, gap, slack)
    gap = max(1.0, _TAX_GAP * sum(program.value(sale.dollars) for sale in model.sales))
    taxable = [sale for sale in model.sales if sale.purse.is_taxable]
    tax = _save_tax_nearly(model, gap, total(sale.is_made for sale in taxable))
    program.fix(term for sale in taxable for term in (sale.shares, sale.is_made))
    return tax


def _save_tax_exactly(model: Model, count: Sum) -> _Tax:
    """Minimise the tax, then the `count` of trades, then carry the most loss forward."""
    tax = _least_tax(model, _EXACT)
    model.program.settle(count, _LESS_THAN_A_TRADE)
    if tax.is_at_floor:
        model.program.search(tax.gains, _EXACT)
    return tax


def _save_tax_nearly(model: Model, gap: float, count: Sum) -> _Tax:
    """The same within `gap`. Above its floor the tax leaves so little choice that the `count` is not searched."""
    program, tax = model.program, _least_tax(model, gap)
    if not tax.gains.weights:
        program.settle(count, _LESS_THAN_A_TRADE)
    elif tax.is_at_floor:
        if program.is_large:
            program.fix_forks()
        program.break_tie(count, _FEW_MORE_TRADES)
        program.fix([count])
        program.break_tie(tax.gains, gap * 5)
    return tax


def _least_tax(model: Model, gap: float) -> _Tax:
    program, policy = model.program, model.problem.tax
    short, long = model.piles.gains()
    if not short.weights and not long.weights:
        return _Tax(Sum(), Sum(), is_at_floor=False)
    tax = tax_on(program, model.problem, short, long)
    floor = -float(policy.loss_limit * policy.short_term_rate)
    if sum(map(len, model.piles.washed.values())) > _MANY_WASHES and len(apart := model.trades_apart()) > 1:
        program.improve_in_parts(
            tax, gap, floor, [total(trade.steps for trade in trades) for trades in apart]
        )
    else:
        program.improve(tax, gap, least=-inf)
    if program.value(tax) < floor + gap:
        # Any sale with losses enough reaches the floor, so to stop short of it would be to do worse than a plain one.
        program.improve(tax, _EXACT, least=floor)
    program.keep(tax)
    return _Tax(short + long, tax + (short + long) * 0.001, program.value(tax) < floor + _EXACT)
