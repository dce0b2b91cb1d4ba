"""One lot's part in a taxable sale, and how such parts make the rows of Form 8949."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from tool.book.models.account import Realized, is_money_fund
from tool.ledger.gifts import as_sold
from tool.ledger.lots import ZERO, Lot, as_one_lot, total

Term = Literal["short", "long"]
# Dividing a cost or proceeds by three can leave a break-even a hair under zero, and it must not wash.
_LEAST_LOSS = Decimal("-1e-9")
_CENT = Decimal("0.01")


@lru_cache(maxsize=2**14)
def months_later(held_since: date, months: int) -> date:
    """The first day on which shares have been held for more than that many calendar months."""
    start = held_since + timedelta(1)
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    first = date(year, month + 1, 1)
    # A day that the month lacks, such as February 29, is the first of the next month.
    return min(first + timedelta(start.day - 1), (first + timedelta(31)).replace(day=1))


def term_on(held_since: date | None, day: date) -> Term | None:
    if held_since is None:
        return None
    return "long" if day >= months_later(held_since, 12) else "short"


class Sale:
    """`lot` is the part sold. A return of capital past the basis, and cash in a merger, are sales of no shares."""

    __slots__ = (
        "disallowed",
        "doubt",
        "gain",
        "is_sure_gain",
        "lost",
        "lot",
        "proceeds",
        "reported",
        "row",
        "sold",
        "symbol",
        "uncertain",
        "unmatched",
        "what",
    )

    def __init__(
        self, lot: Lot, sold: date, proceeds: Decimal, what: str = "", row: int | None = None
    ) -> None:
        if lot.gift and lot.shares:
            lot = as_sold(lot, lot.gift, proceeds)
        self.lot = lot
        # The symbol that a replacement would be bought under, which a rename changes.
        self.symbol = lot.holder.symbol
        self.sold = sold
        self.proceeds = proceeds
        self.what = what
        self.doubt = lot.doubt
        # Though it is in doubt which lots it took, none of them makes it a loss.
        self.is_sure_gain = False
        # Which of the account's rows sold it.
        self.row = row
        # The lot of the broker's report that these shares are, or are a part of.
        self.reported: Realized | None = None
        # `lost` is the part of `disallowed` that went to a sheltered account and raises no basis.
        self.disallowed = self.lost = ZERO
        # Washed by a 401(k) or HSA, which no ruling covers.
        self.uncertain = False
        if lot.discount and not what:
            lot.basis = lot.basis_if_sold(sold, proceeds)
            if lot.basis is None:
                self.doubt = lot.discount.doubt(self.symbol, sold)
            lot.discount = None
        # After any wash.
        self.gain = gain = None if lot.basis is None else proceeds - lot.basis
        # The shares sold at a loss that nothing has replaced, counted in today's shares.
        self.unmatched = lot.shares if gain is not None and gain < _LEAST_LOSS else ZERO

    @property
    def open_loss(self) -> Decimal:
        """The loss that a purchase could still wash."""
        return -self.gain if self.gain and self.unmatched else ZERO

    @property
    def is_of_money_fund(self) -> bool:
        """Bought and sold at $1, so that brokers report no sale (Reg 1.6045-1(c)(3)(vi))."""
        lot = self.lot
        is_at_a_dollar = abs(self.proceeds - lot.shares) < _CENT and abs(self.gain or ZERO) < _CENT
        return is_at_a_dollar and is_money_fund(lot.holder.symbol)

    @property
    def term(self) -> Term | None:
        # The broker may know of an inheritance or a gift, and we of a wash in another account: both only lengthen it.
        stated = self.reported.term if self.reported else None
        return stated if stated == "long" else term_on(self.lot.held_since, self.sold) or stated

    @property
    def recast_loss(self) -> Decimal:
        """A loss on fund shares held six months or less is long-term up to the long-term gains paid out on them.

        IRC 852(b)(4)(A).
        """
        lot = self.lot
        if not lot.distributions or not lot.held_since or self.sold >= months_later(lot.held_since, 6):
            return ZERO
        return min(lot.distributions, max(ZERO, -(self.gain or ZERO)))


def listed_together(lots: Iterable[Lot], day: date) -> list[list[Lot]]:
    """Open lots as they are listed on `day`: the washed pieces of one purchase go together, within a term."""
    groups: dict[object, list[Lot]] = {}
    for lot in lots:
        alike = lot.holder, lot.purchase, lot.acquired, term_on(lot.held_since, day), lot.basis is None
        groups.setdefault(alike if lot.deferred else lot, []).append(lot)
    return list(groups.values())


def joined(sales: Iterable[Sale]) -> list[Sale]:
    """The sales as they are reported: what washes cut out of one purchase, and one row sold, is one sale again.

    Each piece has its own basis and holding period, which decide what HIFO sells and what washes next, so the ledger
    keeps them apart. Pieces that the form treats differently stay apart here too, and every sum is the same.
    """
    groups: defaultdict[tuple[object, ...], list[Sale]] = defaultdict(list)
    for sale in sales:
        lot = sale.lot
        is_long = lot.held_since and sale.sold >= months_later(lot.held_since, 12)
        is_recast = bool(lot.distributions and sale.recast_loss)
        origin = lot.holder, lot.purchase, lot.acquired, sale.sold, sale.row, sale.what
        groups[origin, is_long, sale.gain is None, sale.doubt, not sale.disallowed, is_recast].append(sale)
    result = []
    for pieces in groups.values():
        if len(pieces) > 1 and any(piece.lot.deferred for piece in pieces):
            result.append(_as_one(pieces))
        else:
            result += pieces
    return result


def _as_one(pieces: list[Sale]) -> Sale:
    first, lot = pieces[0], as_one_lot([piece.lot for piece in pieces])
    # Only what made a loss long-term, so that the whole recasts as much as its pieces did.
    lot.distributions = sum((piece.recast_loss for piece in pieces), ZERO) if first.recast_loss else ZERO
    sale = Sale(lot, first.sold, ZERO, first.what, first.row)
    sale.doubt, sale.reported = first.doubt, first.reported
    sale.symbol, sale.gain = first.symbol, total(piece.gain for piece in pieces)
    sale.unmatched = ZERO
    for piece in pieces:
        sale.proceeds += piece.proceeds
        sale.disallowed += piece.disallowed
        sale.lost += piece.lost
        sale.unmatched += piece.unmatched
        sale.uncertain |= piece.uncertain
    return sale
