"""Shares that were given or inherited (IRS Publication 551; IRC 1014, 1015(a), 1223(2) and (9)).

A gift keeps the donor's basis and holding period. Say it had cost $10,000 and was worth $8,000 when given: sold for
$12,000 it gains $2,000, for $7,000 it loses $1,000 counted from the day of the gift, and in between it does neither.
An inheritance has its value at death as its basis, and is long-term however soon it is sold.
"""

from datetime import timedelta
from decimal import Decimal

from tool.book.models.account import Transfer
from tool.ledger.lots import ZERO, Gift, Lot

_OVER_A_YEAR = timedelta(367)


def received(row: Transfer, purchase: int) -> Lot:
    if row.received_as == "inheritance":
        died = row.acquired or row.date
        lot = Lot(died, row.shares, row.basis if row.value is None else row.value, purchase, row.date)
        lot.held_since, lot.is_inherited = died - _OVER_A_YEAR, True
    else:
        lot = Lot(row.acquired, row.shares, row.basis, purchase, row.date)
        if row.basis and (row.value is None or row.value < row.basis):
            lot.gift = Gift(row.date, None if row.value is None else row.value / row.basis)
    # Neither is a purchase, so neither washes a loss.
    lot.unused = ZERO
    return lot


def keep_origin(stated: Lot, received: list[tuple[Decimal, Lot]]) -> None:
    """A broker's list of lots may date them otherwise, and does not say how they came. `received` has their counts."""
    for shares, lot in received:
        if shares == stated.shares:
            stated.gift, stated.is_inherited, stated.unused = lot.gift, lot.is_inherited, ZERO
            stated.held_since = lot.held_since if lot.is_inherited else stated.held_since


def as_sold(lot: Lot, gift: Gift, proceeds: Decimal) -> Lot:
    """A copy of a given lot, with the basis and dates that those proceeds call for."""
    sold = lot.part(lot.shares)
    sold.gift = None
    if lot.basis is not None:
        sold.basis = gift.basis_for(lot.basis, proceeds)
        if sold.basis is None:
            sold.doubt = gift.doubt(lot.holder.symbol)
        elif proceeds < sold.basis:
            sold.acquired = sold.held_since = gift.day
    return sold
