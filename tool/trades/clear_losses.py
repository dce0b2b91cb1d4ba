"""The losing lots that a plan may harvest, and why it leaves the others."""

from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

from tool.core.doubts import Doubt, all_of
from tool.core.figures import cents
from tool.ledger.lots import ZERO
from tool.portfolio.tax.harvest import Harvest
from tool.portfolio.tax.sale_preview import Pick
from tool.trades.problem import Shortfall
from tool.trades.tradable import Tradable


class Losses(NamedTuple):
    # What each symbol's clear lots are worth.
    clear: dict[str, Decimal]
    unmet: list[Shortfall]


def clear_losses(harvest: Harvest, tradable: Tradable, symbols: Collection[str]) -> Losses:
    by_symbol: dict[str, list[list[Pick]]] = {}
    for pieces in harvest.losing_lots if symbols else ():
        by_symbol.setdefault(pieces[0].lot.holder.symbol, []).append(pieces)
    losses = Losses({}, [])
    for symbol in sorted(by_symbol.keys() & symbols):
        clear, left = _sorted_out(harvest, tradable, symbol, by_symbol[symbol])
        if clear:
            losses.clear[symbol] = _value(clear)
        losses.unmet.extend(
            Shortfall("harvest", symbol, cents(_value(left[why])), why) for why in sorted(left)
        )
    return losses


def _sorted_out(
    harvest: Harvest, tradable: Tradable, symbol: str, losers: list[list[Pick]]
) -> tuple[list[Pick], dict[Doubt, list[Pick]]]:
    what_if = harvest.what_if
    clear: list[Pick] = []
    washed: list[Pick] = []
    left: dict[Doubt, list[Pick]] = {}
    for pieces in losers:
        lots = [each.lot for each in pieces]
        is_free = all(map(tradable.is_for_sale, lots))
        if doubts := harvest.doubts(symbol, lots) if is_free else tradable.held_back[symbol]:
            left.setdefault(all_of(doubts), []).extend(pieces)
        elif what_if.sell(pieces).washed_by:
            washed += pieces
        else:
            clear += pieces
    # A purchase that is itself harvested washes nothing, and the next plan would find these lots clear.
    if clear and washed and not what_if.sell(clear + washed).washed_by:
        return clear + washed, left
    if washed:
        clears = what_if.clears_on(each.lot for each in washed)
        left[Doubt(f"a sale before {clears} would be a wash sale")] = washed
    return clear, left


def _value(picks: list[Pick]) -> Decimal:
    return sum((each.shares * each.price for each in picks), ZERO)
