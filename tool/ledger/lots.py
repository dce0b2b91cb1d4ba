"""The open lots of one symbol in one account, kept in the order that the account's method would sell them."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from itertools import count as count_up
from operator import attrgetter
from typing import Any, NamedTuple, Protocol

from tool.book.models.account import AccountKind, LotMethod
from tool.core.doubts import Doubt
from tool.core.figures import plain, rounded

ZERO = Decimal(0)
# A 1:3 split leaves thirds, which no decimal holds exactly. Less than this is not a holding.
DUST = Decimal("0.000001")

_RANK = attrgetter("rank")
_MINUS_DUST = -DUST
_UNKNOWN_COST = Decimal("-Infinity")
_next_serial = count_up().__next__
_new = object.__new__


class Wages(Protocol):
    """What a sale of discounted shares adds to their basis. See `espp.py`."""

    def wages(self, paid: Decimal, sold: date, proceeds: Decimal) -> Decimal | None: ...

    def doubt(self, symbol: str, sold: date) -> Doubt: ...


class Doubtable(Protocol):
    doubt: Doubt | None


class WhichLot(Doubt):
    """A doubt only of which lots were sold. Each lot's own basis is sure."""


class Gift(NamedTuple):
    """Of shares that were, or may have been, `worth` less than their basis when given: that part of it."""

    day: date
    worth: Decimal | None

    def basis_for(self, donors: Decimal, proceeds: Decimal) -> Decimal | None:
        """A gain counts from the donor's basis and a loss from the worth. In between there is neither."""
        if proceeds >= donors:
            return donors
        return None if self.worth is None else max(proceeds, donors * self.worth)

    def doubt(self, symbol: str) -> Doubt:
        return Doubt(
            f"a loss on the {symbol} given on {self.day} depends on what it was worth that day",
            "put that in the transfer_in as `value`",
        )


class Lot:
    """What is not known is None. `held_since` is earlier than `acquired` once a wash sale has added to it."""

    __slots__ = (
        *("acquired", "age", "basis", "behind", "deferred", "distributions", "doubt", "held_since"),
        *("discount", "holder", "purchase", "rank", "seen", "shares", "unused"),
        *("gift", "is_inherited"),
    )
    holder: "Lots"
    rank: Any

    def __init__(
        self,
        acquired: date | None,
        shares: Decimal,
        basis: Decimal | None,
        purchase: int,
        seen: date,
        age: int = 0,
    ) -> None:
        self.acquired = self.held_since = acquired
        self.shares = shares
        self.basis = basis
        # Shares bought together have the same number, however they are later cut up.
        self.purchase = purchase
        # The order of purchase as one integer, because comparing tuples would take a good part of a ledger's time.
        self.age = age or ((acquired.toordinal() if acquired else 0) << 32) + purchase
        # The day by which it had been bought, which is all that is known of a lot with no date.
        self.seen = seen
        # How many of the shares could still wash a loss.
        self.unused = shares if acquired else ZERO
        # The disallowed loss in the basis, and the long-term gains that the fund has paid out on these shares.
        self.deferred = self.distributions = ZERO
        # The ratio of a split that its account has not listed.
        self.behind: Decimal | None = None
        # Why its basis or date, or that these are the shares still held, may not be what the broker has.
        self.doubt: Doubt | None = None
        self.discount: Wages | None = None
        self.gift: Gift | None = None
        self.is_inherited = False

    def basis_if_sold(self, day: date, proceeds: Decimal) -> Decimal | None:
        if self.gift and self.basis is not None:
            return self.gift.basis_for(self.basis, proceeds)
        if not self.discount or self.basis is None:
            return self.basis
        wages = self.discount.wages(self.basis - self.deferred, day, proceeds)
        return None if wages is None else self.basis + wages

    def part(self, shares: Decimal) -> "Lot":
        """A copy of that many of the shares. A lot with no date may be many purchases, so a part has no basis."""
        whole, basis = self.shares, self.basis
        if shares != whole:
            is_even = self.acquired or self.holder.method == "average"
            basis = basis * shares / whole if basis is not None and is_even else None
        # Washes make far more parts than there are purchases, so this does not pay for the constructor.
        part = _new(Lot)
        part.shares, part.basis, part.holder = shares, basis, self.holder
        part.acquired, part.held_since, part.seen = self.acquired, self.held_since, self.seen
        part.purchase, part.age, part.behind = self.purchase, self.age, self.behind
        part.doubt, part.discount = self.doubt, self.discount
        part.gift, part.is_inherited = self.gift, self.is_inherited
        if self.unused == whole:
            part.unused = shares if self.acquired else ZERO
        else:
            part.unused = max(ZERO, self.unused - whole + shares) if self.unused else ZERO
        part.deferred = self.deferred * shares / whole if self.deferred else ZERO
        part.distributions = self.distributions * shares / whole if self.distributions else ZERO
        return part

    def cut(self, shares: Decimal) -> "Lot":
        """Take that many shares out of this lot, those already used for a wash first."""
        part = self.part(shares)
        was_unused = self.unused is self.shares
        self.shares -= shares
        self.basis = None if part.basis is None or self.basis is None else self.basis - part.basis
        if was_unused and part.unused:
            self.unused = self.shares
        elif part.unused:
            self.unused -= part.unused
        if part.deferred:
            self.deferred -= part.deferred
        if part.distributions:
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
        # Where the last lot was filed among others. The pieces of a purchase come one after another.
        self._place = 0

    @property
    def basis(self) -> Decimal | None:
        return total(lot.basis for lot in self.open)

    @property
    def oldest_first(self) -> list[Lot]:
        return sorted(self.open, key=lambda lot: (lot.age, not lot.deferred))

    def describe(self, shares: Decimal) -> str:
        """As Form 8949 does."""
        return f"{plain(rounded(shares, 9))} sh {self.symbol}"

    def bought_on(self, day: date | None) -> list[Lot]:
        return [lot for lot in self.open if lot.acquired == day]

    def add(self, lot: Lot) -> None:
        lot.holder = self
        self.shares += lot.shares
        self.file(lot)

    def file(self, lot: Lot) -> None:
        """Put a lot in its place. Within one purchase, shares that replaced a loss are sold first."""
        age = lot.age
        if self.method == "hifo":
            # An unknown basis might be the highest. Selling it first gives an unknown gain, not a wrong one.
            lot.rank = (_UNKNOWN_COST if lot.basis is None else -lot.basis / lot.shares, age, _next_serial())
        else:
            lot.rank = (
                ((-age if self.method == "lifo" else age) << 41)
                + (0 if lot.deferred else 1 << 40)
                + _next_serial()
            )
        lots, rank, place = self.open, lot.rank, self._place + 1
        if not lots or lots[-1].rank < rank:
            lots.append(lot)
            return
        if not (place < len(lots) and lots[place - 1].rank < rank < lots[place].rank):
            place = bisect_left(lots, rank, key=_RANK)
        lots.insert(place, lot)
        self._place = place

    def unfile(self, lot: Lot) -> None:
        del self.open[bisect_left(self.open, lot.rank, key=_RANK)]

    def refile(self) -> None:
        """After the shares or the basis of the lots have changed."""
        lots, self.open, self.shares = self.open, [], ZERO
        for lot in lots:
            self.add(lot)

    def average(self) -> None:
        """At average cost every share has the same basis, and the oldest are sold first.

        IRS Publication 550, "Average Basis". Shares from before 2012 are averaged apart: Reg. 1.1012-1(e)(10).
        """
        if self.method != "average":
            return
        pools: dict[bool, list[Lot]] = {}
        for lot in self.open:
            pools.setdefault((lot.acquired or date.max).year < 2012, []).append(lot)
        for pool in pools.values():
            cost, shares = total(lot.basis for lot in pool), shares_in(pool)
            doubt = next((lot.doubt for lot in pool if lot.doubt), None)
            for lot in pool if shares else ():
                lot.basis, lot.doubt = None if cost is None else cost * lot.shares / shares, doubt

    def take(self, shares: Decimal, among: list[Lot] | None = None) -> list[Lot]:
        """Remove shares, from the given lots or else by the account's method.

        A lot that goes whole is returned itself, and is still listed as one that could wash a loss.
        """
        self.average()
        left = self.open if among is None else list(among)
        taken = take_first(left, shares)
        if among is not None:
            for lot in among[: len(among) - len(left)]:
                self.unfile(lot)
        self.shares = self.shares - shares if self.open else ZERO
        return taken


def reach(lots: Sequence[Lot], shares: Decimal) -> tuple[int, Decimal]:
    """Taking shares from the lots in order: how many go whole, and how many shares come from the next."""
    for count, lot in enumerate(lots):
        left = shares - lot.shares
        if left < DUST:
            return (count + 1, ZERO) if left > _MINUS_DUST else (count, shares)
        shares = left
    return len(lots), ZERO


def take_first(lots: list[Lot], shares: Decimal) -> list[Lot]:
    """Remove that many shares from the front of the list."""
    whole, rest = reach(lots, shares)
    taken = [*lots[:whole], lots[whole].cut(rest)] if rest else lots[:whole]
    del lots[:whole]
    return taken


def cast_doubt(doubt: Doubt | None, on: Iterable[Doubtable]) -> None:
    """A lot or a sale keeps its first doubt. With one of another kind, that is no longer only of which lot."""
    for each in on if doubt else ():
        if not each.doubt:
            each.doubt = doubt
        elif type(each.doubt) is WhichLot and type(doubt) is not WhichLot:
            each.doubt = each.doubt.plain


def detached(lots: list[Lot]) -> list[Lot]:
    """Copies of lots that were taken, to be held elsewhere. The originals can no longer wash a loss."""
    return [lot.cut(lot.shares) for lot in lots]


def as_one_lot(pieces: list[Lot]) -> Lot:
    """Only to show. It is held since the latest of their days, so it turns long-term when all of them have."""
    first = pieces[0]
    if len(pieces) == 1:
        return first
    lot = first.part(first.shares)
    for each in pieces[1:]:
        lot.shares += each.shares
        lot.basis = None if lot.basis is None or each.basis is None else lot.basis + each.basis
        lot.deferred += each.deferred
        lot.doubt = lot.doubt or each.doubt
        if each.held_since and (not lot.held_since or each.held_since > lot.held_since):
            lot.held_since = each.held_since
    return lot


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
