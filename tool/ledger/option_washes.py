"""Losses on options that a purchase of the shares, or of another contract, may wash.

The law does not say when either is "substantially identical" to an option (IRC 1091(a)), so the loss is doubted, along
with the basis of what was bought. Only a purchase that bets the same way counts.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from operator import attrgetter
from typing import NamedTuple

from tool.book.models.account import OptionTrade
from tool.core.doubts import Doubt
from tool.ledger.account_ledger import Ledger
from tool.ledger.doubts import open_lots
from tool.ledger.lots import Lot, cast_doubt
from tool.ledger.open_positions import OpenPosition
from tool.ledger.sales import Sale
from tool.ledger.washes import WINDOW

_REMEDY = (
    "if you judge them substantially identical, give the loss code W on Form 8949 and add it to that basis"
)
_DAY = attrgetter("day")


class _Purchase(NamedTuple):
    day: date
    account: str
    # A symbol or a contract.
    what: str
    underlying: str
    gains_on_a_rise: bool


def doubt_losses(
    ledgers: Mapping[str, Ledger],
    sales: list[Sale],
    still_open: list[OpenPosition],
    group_of: Callable[[str], str],
) -> None:
    losses = [
        (sale, holder)
        for sale in sales
        if isinstance(holder := sale.lot.holder, OpenPosition) and holder.contract and (sale.gain or 0) < 0
    ]
    if not losses:
        return
    alike = defaultdict[tuple[str, bool], list[_Purchase]](list)
    for each in sorted(each for ledger in ledgers.values() for each in _purchases(ledger)):
        alike[group_of(each.underlying), each.gains_on_a_rise].append(each)
    held = [lot for ledger in ledgers.values() for lot in open_lots(ledger)]
    held += [lot for position in still_open for lot in position.open]
    pieces = defaultdict[tuple[date | None, str, str], list[tuple[Lot, Sale | None]]](list)
    for lot, later in (*((sale.lot, sale) for sale in sales), *((lot, None) for lot in held)):
        if not (isinstance(lot.holder, OpenPosition) and lot.holder.is_short):
            pieces[lot.acquired, lot.holder.account, lot.holder.symbol].append((lot, later))
    for sale, holder in losses:
        near = alike[group_of(holder.underlying), holder.gains_on_a_rise]
        first = bisect_left(near, sale.sold - WINDOW, key=_DAY)
        for each in near[first : bisect_right(near, sale.sold + WINDOW, key=_DAY)]:
            bought = pieces[each.day, each.account, each.what]
            # What was gone by the day of the loss replaces nothing.
            kept = [
                (lot, later)
                for lot, later in bought
                if not later or later.sold > sale.sold or each.day > sale.sold
            ]
            if each.what == holder.symbol or (bought and not kept):
                continue
            cause = f"the loss on {holder.symbol} of {sale.sold} may be washed by the {each.what} bought on {each.day}"
            doubt = Doubt(cause, _REMEDY)
            cast_doubt(doubt, [sale])
            for lot, later in kept if ledgers[each.account].is_taxable else ():
                cast_doubt(doubt, [lot])
                if later:
                    cast_doubt(doubt, [later])
            break


def _purchases(ledger: Ledger) -> Iterator[_Purchase]:
    for symbol, changes in ledger.changes.items():
        for change in changes:
            if change.trade and change.trade.type != "sell":
                yield _Purchase(change.date, ledger.name, symbol, symbol, True)
    for row in ledger.account.transactions:
        if type(row) is OptionTrade and row.type in ("buy_to_open", "buy_option"):
            yield _Purchase(row.date, ledger.name, str(row.terms), row.symbol, row.terms.is_call)
