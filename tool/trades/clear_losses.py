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

# A lot bought at today's price shows a loss if its cost was rounded up.
_ROUNDING = Decimal("0.01")


class Losses(NamedTuple):
    # What each symbol's lots are worth, of those in no doubt.
    known: dict[str, Decimal]
    # Why some of them would wash if sold alone. The plan may yet sell the purchase that washes them.
    washes: dict[str, Doubt]
    unmet: list[Shortfall]


def clear_losses(harvest: Harvest, tradable: Tradable, symbols: Collection[str]) -> Losses:
    by_symbol: dict[str, list[list[Pick]]] = {}
    for pieces in harvest.losing_lots if symbols else ():
        if sum(each.loss for each in pieces) >= _ROUNDING:
            by_symbol.setdefault(pieces[0].lot.holder.symbol, []).append(pieces)
    losses = Losses({}, {}, [])
    for symbol in sorted(by_symbol.keys() & symbols):
        clear, washed, left = _sorted_out(harvest, tradable, symbol, by_symbol[symbol])
        if clear or washed:
            losses.known[symbol] = _value(clear + washed)
        if washed:
            clears = harvest.what_if.clears_on(each.lot for each in washed)
            losses.washes[symbol] = Doubt(f"a sale before {clears} would be a wash sale")
        losses.unmet.extend(
            Shortfall("harvest", symbol, cents(_value(left[why])), why) for why in sorted(left)
        )
    return losses


def _sorted_out(
    harvest: Harvest, tradable: Tradable, symbol: str, losers: list[list[Pick]]
) -> tuple[list[Pick], list[Pick], dict[Doubt, list[Pick]]]:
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
    return clear, washed, left


def _value(picks: list[Pick]) -> Decimal:
    return sum((each.shares * each.price for each in picks), ZERO)
