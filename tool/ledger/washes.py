"""Wash sales, share by share, across every account.

Sell 100 shares at a loss of $10 each, and buy 40 within 30 days before or after. $400 of the loss is disallowed and
joins the basis of those 40, which also take over the time that the sold shares were held. If an IRA bought them,
the $400 is lost for good.

Losses go in order of sale, and each takes the earliest purchases in its window that are still held, are not part of
the purchase that was sold, and have not washed another loss.
"""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from operator import attrgetter

from tool.ledger.lots import DUST, ZERO, Lot
from tool.ledger.sales import Sale

WINDOW = timedelta(30)
_AGE = attrgetter("lot.age")
_SOLD, _ACQUIRED = attrgetter("sold"), attrgetter("acquired")


def safe_from(day: date) -> date:
    """The first day outside the window of a sale or a purchase."""
    return day + WINDOW + timedelta(1)


class Washes:
    def __init__(self, identical: Iterable[list[str]]) -> None:
        self._group_of = {symbol: group[0] for group in identical for symbol in group}
        # By group and in order of date: losses that a purchase could still wash, and lots that could wash one.
        self._losses: defaultdict[str, list[Sale]] = defaultdict(list)
        self._lots: defaultdict[str, list[Lot]] = defaultdict(list)

    def group_of(self, symbol: str) -> str:
        return self._group_of.get(symbol, symbol)

    def replacements(self, symbol: str, day: date) -> list[Lot]:
        """The lots that could wash a sale on that day."""
        lots = self._lots[self._group_of.get(symbol, symbol)]
        return [lot for lot in lots[bisect_left(lots, day - WINDOW, key=_ACQUIRED) :] if lot.unused >= DUST]

    def bought(self, lot: Lot, *, from_snapshot: bool = False, symbol: str = "") -> None:
        """`symbol` is that of the shares, for a lot of calls on them."""
        if not lot.acquired:
            return
        symbol = symbol or lot.holder.symbol
        losses = self._losses[self._group_of.get(symbol, symbol)]
        index = bisect_left(losses, lot.acquired - WINDOW, key=_SOLD)
        while index < len(losses) and lot.unused >= DUST and losses[index].sold - WINDOW <= lot.acquired:
            sale = losses[index]
            if sale.lot.purchase != lot.purchase:
                # A broker's own figure for a lot already holds the washes within that account.
                _wash(sale, lot, is_in_basis=from_snapshot and sale.lot.holder is lot.holder)
            if sale.unmatched:
                index += 1
            else:
                del losses[index]
        self._watch(lot, symbol)

    def _watch(self, lot: Lot, symbol: str) -> None:
        if lot.unused >= DUST:
            insort(self._lots[self._group_of.get(symbol, symbol)], lot, key=_ACQUIRED)

    def sold(self, sales: list[Sale]) -> None:
        """All the sales of one order, so that none of its shares replaces another."""
        losses = _losses_in_order(sales)
        if not losses:
            return
        group = self._group_of.get(losses[0].symbol, losses[0].symbol)
        lots = self._lots[group]
        start = bisect_left(lots, losses[0].sold - WINDOW, key=_ACQUIRED)
        for sale in losses:
            index = start
            while index < len(lots):
                lot = lots[index]
                if lot.unused < DUST:
                    del lots[index]
                elif lot.purchase == sale.lot.purchase:
                    index += 1
                else:
                    _wash(sale, lot)
                    if not sale.unmatched:
                        break
            else:
                self._losses[group].append(sale)

    def preview(
        self, sales: list[Sale], sold_from: dict[Lot, Decimal]
    ) -> Iterator[tuple[Sale, Lot, Decimal]]:
        """Match sales that have not happened, changing only them. Yields each sale, replacement and count."""
        left: dict[Lot, Decimal] = {}
        for sale in _losses_in_order(sales):
            for lot in self.replacements(sale.symbol, sale.sold):
                unused = left.setdefault(
                    lot, min(lot.unused, lot.shares - sold_from.get(lot, ZERO)) * (lot.behind or 1)
                )
                if sale.unmatched and unused >= DUST and lot.purchase != sale.lot.purchase:
                    shares = min(unused, sale.unmatched)
                    left[lot] -= shares
                    _disallow(sale, lot, shares)
                    yield sale, lot, shares

    def open_losses(self, symbol: str) -> list[Sale]:
        return [sale for sale in self._losses[self._group_of.get(symbol, symbol)] if sale.symbol == symbol]

    def rename(self, old: str, new: str) -> None:
        for sale in self.open_losses(old):
            self._losses[self._group_of.get(old, old)].remove(sale)
            sale.symbol = new
            insort(self._losses[self._group_of.get(new, new)], sale, key=_SOLD)


def _losses_in_order(sales: list[Sale]) -> list[Sale]:
    losses = [sale for sale in sales if sale.unmatched]
    if len(losses) > 1:
        losses.sort(key=_AGE)
    return losses


def _disallow(sale: Sale, lot: Lot, shares: Decimal) -> Decimal:
    gain = sale.gain or ZERO
    if shares is sale.unmatched or (left := sale.unmatched - shares) < DUST:
        # The last shares take whatever is left, so that no fraction of a cent survives a full wash.
        loss, sale.gain, sale.unmatched = -gain, ZERO, ZERO
    else:
        loss = -gain * shares / sale.unmatched
        sale.gain, sale.unmatched = gain + loss, left
    sale.disallowed = sale.disallowed + loss if sale.disallowed else loss
    if lot.holder.kind != "taxable":
        sale.lost += loss
        sale.uncertain |= lot.holder.kind in ("401k", "hsa")
    return loss


def _wash(sale: Sale, lot: Lot, is_in_basis: bool = False) -> None:
    unused, lots = lot.unused * lot.behind if lot.behind else lot.unused, lot.holder
    shares = sale.unmatched if sale.unmatched < unused else unused
    loss = _disallow(sale, lot, shares)
    if lot.behind:
        shares /= lot.behind
    if lots.kind != "taxable":
        lot.unused -= shares
        return
    is_whole = lot.shares - shares < DUST
    # The last of a purchase keeps its place, unless places go by cost.
    moves = not is_whole or lots.method == "hifo"
    if not is_whole:
        lot = lot.cut(shares)
    elif moves:
        lots.unfile(lot)
    lot.unused = ZERO
    lot.deferred = lot.deferred + loss if lot.deferred else loss
    if lot.basis is not None and not is_in_basis:
        lot.basis += loss
    since = sale.lot.held_since
    lot.held_since = lot.held_since - (sale.sold - since) if since and lot.held_since else None
    if moves:
        lots.file(lot)
