"""The open lots of one symbol in one account."""

from collections import deque
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction

from tool.book.models.account import LotMethod

ZERO = Decimal(0)
# A 1:3 split leaves thirds, which no decimal holds exactly. Less than this is not a holding.
DUST = Decimal("0.000001")


@dataclass(slots=True, eq=False)
class Lot:
    acquired: date
    shares: Decimal
    basis: Decimal


class Lots:
    def __init__(self) -> None:
        self.open: deque[Lot] = deque()
        self.shares = ZERO

    @property
    def basis(self) -> Decimal:
        return sum((lot.basis for lot in self.open), ZERO)

    def bought_on(self, day: date) -> Decimal:
        return sum((lot.shares for lot in self.open if lot.acquired == day), ZERO)

    def buy(self, day: date, shares: Decimal, cost: Decimal) -> None:
        self.open.append(Lot(day, shares, cost))
        self.shares += shares

    def split(self, ratio: Fraction) -> None:
        for lot in self.open:
            lot.shares = lot.shares * ratio.numerator / ratio.denominator
        self.shares = sum((lot.shares for lot in self.open), ZERO)

    def sell(self, shares: Decimal, method: LotMethod, bought: date | None = None) -> None:
        """Take shares from the lots that the method picks, among those bought on `bought` if it is given."""
        while shares > 0 and (lot := self._next_to_sell(method, bought)):
            if lot.shares - shares < DUST:
                taken = lot.shares
                if lot is self.open[-1]:
                    self.open.pop()
                else:
                    self.open.remove(lot)
            else:
                taken = shares
                lot.basis -= lot.basis * taken / lot.shares
                lot.shares -= taken
            shares -= taken
            self.shares = self.shares - taken if self.open else ZERO

    def _next_to_sell(self, method: LotMethod, bought: date | None) -> Lot | None:
        lots = [lot for lot in self.open if lot.acquired == bought] if bought else self.open
        if not lots:
            return None
        if method == "hifo":
            return max(lots, key=lambda lot: lot.basis / lot.shares)
        return lots[-1] if method == "lifo" else lots[0]
