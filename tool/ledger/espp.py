"""The part of an employee stock purchase plan's discount that is wages, and so joins the basis at a sale.

IRS Publication 525, "Employee stock purchase plan", and section 423(c). Buy at $85 what is worth $100:

- Sold within a year of the purchase or two of the offering (disqualifying), $15 is wages whatever the price.
- Sold later (qualifying), the wages are the discount as of the offering date, or the gain if that is less.
"""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.account import Trade
from tool.core.doubts import Doubt
from tool.ledger.sales import months_later

_USUAL_PARTS_PAID = (Decimal("0.85"), Decimal("0.90"), Decimal("0.95"))
_ZERO = Decimal(0)


class Discount(NamedTuple):
    """The wages are per dollar paid, which no split changes. None where the purchase's row lacks a value."""

    bought: date
    offered: date | None
    if_disqualifying: Decimal | None
    if_qualifying: Decimal | None

    @classmethod
    def of(cls, row: Trade) -> "Discount":
        paid, value, at_offering = row.net_amount / row.shares, row.purchase_value, row.offering_value
        if not paid or not value:
            return cls(row.date, row.offered, None, None)
        qualifying = None
        if at_offering:
            # A plan takes its discount off the lower of the two values, unless the price shows that it does not.
            ignores_offering = paid > at_offering or any(
                abs(paid - value * part) <= Decimal("0.01") for part in _USUAL_PARTS_PAID
            )
            part_paid = paid / (value if ignores_offering else min(value, at_offering))
            qualifying = max(_ZERO, at_offering * (1 - part_paid) / paid)
        return cls(row.date, row.offered, max(_ZERO, value / paid - 1), qualifying)

    def qualifies(self, sold: date) -> bool | None:
        if sold < months_later(self.bought, 12):
            return False
        if sold >= months_later(self.offered or self.bought, 24):
            return True
        return False if self.offered else None

    def wages(self, paid: Decimal, sold: date, proceeds: Decimal) -> Decimal | None:
        qualifies = self.qualifies(sold)
        if qualifies and proceeds <= paid:
            return _ZERO
        rate = self.if_qualifying if qualifies else self.if_disqualifying
        if qualifies is None or rate is None:
            return None
        return min(paid * rate, proceeds - paid) if qualifies else paid * rate

    def doubt(self, symbol: str, sold: date) -> Doubt:
        qualifies = self.qualifies(sold)
        lacking = {
            "`purchase_value`": self.if_disqualifying is None,
            "`offered`": qualifies is None,
            "`offering_value`": qualifies is not False and self.if_qualifying is None,
        }
        keys = " and ".join(key for key, is_lacking in lacking.items() if is_lacking)
        return Doubt(
            f"the ESPP discount on {symbol} bought on {self.bought} is wages that join the basis, and is not known",
            f"add {keys} to that purchase from Form 3922, or import the stock plan's own export",
        )
