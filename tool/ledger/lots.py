"""The open lots of one symbol in one account, kept in the order that the account's method would sell them."""

from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from itertools import count
from operator import attrgetter
from typing import Any

from tool.book.models.account import AccountKind, LotMethod

ZERO = Decimal(0)
# A 1:3 split leaves thirds, which no decimal holds exactly. Less than this is not a holding.
DUST = Decimal("0.000001")

_RANK = attrgetter("rank")
_serial = count()


class Lot:
    """What is not known is None. `held_since` is earlier than `acquired` once a wash sale has added to it."""

    __slots__ = (
        *("acquired", "basis", "deferred", "distributions", "held_since"),
        *("holder", "purchase", "rank", "seen", "shares", "unused"),
    )
    holder: "Lots"
    rank: tuple[Any, ...]

    def __init__(
        self, acquired: date | None, shares: Decimal, basis: Decimal | None, purchase: int, seen: date
    ) -> None:
        self.acquired = self.held_since = acquired
        self.shares = shares
        self.basis = basis
        # Shares bought together have the same number, however they are later cut up.
        self.purchase = purchase
        # The day by which it had been bought, which is all that is known of a lot with no date.
        self.seen = seen
        # How many of the shares could still wash a loss.
        self.unused = shares if acquired else ZERO
        # The disallowed loss in the basis, and the long-term gains that the fund has paid out on these shares.
        self.deferred = self.distributions = ZERO

    def part(self, shares: Decimal) -> "Lot":
        """A copy of that many of the shares. A lot with no date may be many purchases, so a part has no basis."""
        share = shares / self.shares
        basis = (
            self.basis * shares / self.shares
            if self.basis is not None and (self.acquired or share == 1)
            else None
        )
        part = Lot(self.acquired, shares, basis, self.purchase, self.seen)
        part.held_since, part.holder = self.held_since, self.holder
        part.unused = max(ZERO, self.unused - (self.shares - shares))
        if self.deferred or self.distributions:
            part.deferred, part.distributions = self.deferred * share, self.distributions * share
        return part

    def cut(self, shares: Decimal) -> "Lot":
        """Take that many shares out of this lot, those already used for a wash first."""
        part = self.part(shares)
        self.shares -= shares
        self.basis = None if part.basis is None or self.basis is None else self.basis - part.basis
        self.unused -= part.unused
        if self.deferred or self.distributions:
            self.deferred -= part.deferred
            self.distributions -= part.distributions
        return part


class Lots:
    def __init__(self, account: str, kind: AccountKind, method: LotMethod, symbol: str) -> None:
        self.account = account
        self.kind = kind
        self.method = method
        self.symbol = symbol
        self.open: list[Lot] = []
        self.shares = ZERO

    @property
    def basis(self) -> Decimal | None:
        return total(lot.basis for lot in self.open)

    @property
    def oldest_first(self) -> list[Lot]:
        return sorted(self.open, key=lambda lot: (lot.acquired or date.min, lot.purchase, not lot.deferred))

    def bought_on(self, day: date | None) -> list[Lot]:
        return [lot for lot in self.open if lot.acquired == day]

    def add(self, lot: Lot) -> None:
        lot.holder = self
        self.shares += lot.shares
        self.file(lot)

    def file(self, lot: Lot) -> None:
        """Put a lot in its place. Within one purchase, shares that replaced a loss are sold first."""
        day = lot.acquired.toordinal() if lot.acquired else 0
        if self.method == "fifo":
            lot.rank = (day, lot.purchase, not lot.deferred, next(_serial))
        elif self.method == "lifo":
            lot.rank = (-day, -lot.purchase, not lot.deferred, next(_serial))
        else:
            # An unknown basis might be the highest. Selling it first gives an unknown gain, not a wrong one.
            cost = Decimal("Infinity") if lot.basis is None else lot.basis / lot.shares
            lot.rank = (-cost, day, lot.purchase, next(_serial))
        insort(self.open, lot, key=_RANK)

    def unfile(self, lot: Lot) -> None:
        del self.open[0 if self.open[0] is lot else bisect_left(self.open, lot.rank, key=_RANK)]

    def refile(self) -> None:
        """After the shares or the basis of the lots have changed."""
        lots, self.open, self.shares = self.open, [], ZERO
        for lot in lots:
            self.add(lot)

    def take(self, shares: Decimal, among: Iterable[Lot] | None = None) -> list[Lot]:
        """Remove shares, from the given lots or else by the account's method."""
        taken = []
        for lot, wanted in list(picks(self.open if among is None else among, shares)):
            if wanted == lot.shares:
                self.unfile(lot)
            taken.append(lot.cut(wanted))
            self.shares -= wanted
        if not self.open:
            self.shares = ZERO
        return taken


def picks(lots: Iterable[Lot], shares: Decimal) -> Iterator[tuple[Lot, Decimal]]:
    """How many shares come from each lot, taking them in order."""
    for lot in lots:
        wanted = lot.shares if lot.shares - shares < DUST else shares
        yield lot, wanted
        shares -= wanted
        if shares < DUST:
            return


def shares_in(lots: Iterable[Lot]) -> Decimal:
    return sum((lot.shares for lot in lots), ZERO)


def total(amounts: Iterable[Decimal | None]) -> Decimal | None:
    """None if any of them is."""
    result = ZERO
    for amount in amounts:
        if amount is None:
            return None
        result += amount
    return result
