"""Taking a broker's basis for shares without losing a wash sale, or counting one twice.

A broker adds to a basis only the losses washed within its own account (Treas. Reg. 1.6045-1(d)(6)(iii)). Buy for
$1,000, and wash a loss of $200 from another account into those shares: the basis is $1,200, and the broker's $1,000
agrees with it. If the broker says $900, after a spin-off, the basis is $1,100.
"""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from tool.core.doubts import Doubt
from tool.ledger.account_ledger import Ledger
from tool.ledger.lots import ZERO, Lot, Lots, shares_in, total
from tool.ledger.sales import Sale
from tool.ledger.washes import WINDOW

# How far apart rounding alone puts two totals.
FEW_CENTS = Decimal("0.05")


def slack(shares: Decimal, basis: Decimal) -> Decimal:
    """How far apart two figures for one cost can be: a rounded price, or a commission that was not typed."""
    return max(Decimal(1), min(shares / 200, basis / 200), basis / 2000)


def deferred_in(lots: Sequence[Lot]) -> Decimal:
    return sum((lot.deferred for lot in lots), ZERO)


def washed_near(lots: Sequence[Lot], sales: list[Sale]) -> tuple[Decimal, Decimal]:
    """The losses that these purchases could have washed: those of their own account, and those of others."""
    holder, days = lots[0].holder, {lot.acquired for lot in lots if lot.acquired}
    own = others = ZERO
    for sale in sales:
        if (
            sale.disallowed
            and sale.symbol == holder.symbol
            and any(abs(sale.sold - day) <= WINDOW for day in days)
        ):
            if sale.lot.holder.account == holder.account:
                own += sale.disallowed
            else:
                others += sale.disallowed
    return own, others


def may_hold_a_wash(lots: Lots, sales: list[Sale]) -> list[Lot]:
    """A sale of unknown basis may have been a loss that the broker washed into a purchase near it."""
    days = {sale.sold for sale in sales if sale.lot.basis is None and sale.lot.holder is lots}
    return [
        lot for lot in lots.open if lot.acquired and any(abs(lot.acquired - day) <= WINDOW for day in days)
    ]


def differs_only_by_washes(lots: Sequence[Lot], stated: Decimal, sales: list[Sale]) -> bool:
    basis = total(lot.basis for lot in lots)
    if basis is None:
        return False
    cost, room = basis - deferred_in(lots), slack(shares_in(lots), basis)
    if abs(stated - basis) <= room or abs(stated - cost) <= room:
        return True
    return cost < stated <= cost + washed_near(lots, sales)[0] + room


def restate(ledger: Ledger, lots: Sequence[Lot], stated: Decimal, sales: list[Sale]) -> bool:
    """Give the pieces of one lot the broker's basis. True if that overrules a basis that the rows gave."""
    before, deferred, shares = total(lot.basis for lot in lots), deferred_in(lots), shares_in(lots)
    for lot in lots:
        lot.doubt = None
    if (before is not None or not stated) and _is_pay(ledger, lots[0]):
        return False
    if before and _lacks_premium(ledger, lots, before - deferred, stated):
        return False
    if differs_only_by_washes(lots, stated, sales):
        if before and stated != before and not deferred and abs(stated - before) <= slack(shares, before):
            for lot in lots:
                lot.basis = stated * ((lot.basis or ZERO) / before)
        return False
    own, others = washed_near(lots, sales) if deferred else (ZERO, ZERO)
    for lot in lots:
        lot.basis = (stated - (deferred if own else ZERO)) * lot.shares / shares + lot.deferred
        if own and others:
            lot.doubt = Doubt(
                f"the broker's basis for {lot.holder.symbol} bought on {lot.acquired} cannot be told apart from the "
                "losses that two accounts washed into it",
                f"correct that purchase in {ledger.name}",
            )
    return before is not None


def _lacks_premium(ledger: Ledger, lots: Sequence[Lot], cost: Decimal, stated: Decimal) -> bool:
    """An option's premium belongs in its shares' basis (Rev. Rul. 78-182), though a broker may show only the strike."""
    part = ledger.cost_at_strike.get((lots[0].holder.symbol, lots[0].acquired or date.min))
    return part is not None and abs(stated - cost * part) <= slack(shares_in(lots), stated)


def _is_pay(ledger: Ledger, lot: Lot) -> bool:
    """A broker leaves the pay out of the basis of shares from an employer (Treas. Reg. 1.6045-1(d)(6)(ii)(A))."""
    return bool(lot.discount) or lot.acquired in ledger.vest_days.get(lot.holder.symbol, ())
