"""Working out which lots some sales took, from what the broker says is left.

Buy 50 at $40 and 50 at $100, then sell 50. If the lot left is the first, or what is left cost $2,000, the sale took
the second. With two sales of 25 and half of each lot left, nothing says which sale took which.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import combinations, groupby
from typing import NamedTuple

from tool.ledger.account_ledger import SAME_COUNT
from tool.ledger.lots import DUST, ZERO, Lot
from tool.ledger.stated_basis import FEW_CENTS

# With more purchases than this, some mix of them would fit any total by chance.
_MIXED_UP_TO = 7
# A typed purchase may bear the day that it settled.
_DAYS_OFF = 5
_ONE_PRICE = Decimal("1.01")


class Shares(NamedTuple):
    """Some shares of one purchase. `cost` is that of one share."""

    acquired: date | None
    shares: Decimal
    cost: Decimal | None


@dataclass(eq=False)
class Purchase:
    """In today's shares: how many the account would hold but for the sales, and how many of them the sales took."""

    acquired: date | None
    held_since: date | None
    cost: Decimal | None
    number: int
    shares: Decimal = ZERO
    sold: Decimal = ZERO


class Selling(NamedTuple):
    """A sale's row, with its count and price in today's shares."""

    row: int
    day: date
    shares: Decimal
    price: Decimal


Gone = dict[Purchase, Decimal]


def cost_of_one(lot: Lot) -> Decimal | None:
    """Before washes, which depend on the very choice that is in question."""
    return None if lot.basis is None or not lot.shares else (lot.basis - lot.deferred) / lot.shares


def distance(cost: Decimal | None, other: Decimal | None) -> Decimal:
    return ZERO if cost is None or other is None else round(abs(cost - other), 2)


def gone_by_lots(purchases: list[Purchase], left: list[Shares]) -> Gone | None:
    """None if a lot that is left is none of the purchases."""
    gone = {each: each.shares for each in purchases}
    by_day: dict[date | None, list[Purchase]] = {}
    for each in purchases:
        by_day.setdefault(each.acquired, []).append(each)
    for lot in left:
        same = by_day.get(lot.acquired) or [each for each in purchases if _may_be(each, lot)]
        same = sorted(same, key=lambda each: (distance(each.cost, lot.cost), each.sold))
        wanted = lot.shares
        for each in (*same, *by_day.get(None, ())):
            taken = min(wanted, gone[each])
            gone[each] -= taken
            wanted -= taken
        if wanted > SAME_COUNT:
            return None
    return {each: count for each, count in gone.items() if count > SAME_COUNT}


def _may_be(purchase: Purchase, lot: Shares) -> bool:
    if not purchase.acquired or not lot.acquired:
        return False
    return purchase.held_since == lot.acquired or abs((purchase.acquired - lot.acquired).days) <= _DAYS_OFF


def gone_by_total(purchases: list[Purchase], left: Decimal, last_sale: date) -> Gone | None:
    """The one choice that leaves shares of that cost. None if there are several, or none."""
    count = sum((each.sold for each in purchases), ZERO)
    cost = sum((each.shares * (each.cost or ZERO) for each in purchases), ZERO) - left
    there = [each for each in purchases if (each.acquired or date.min) <= last_sale]
    whole = sum((each.shares for each in there), ZERO)
    if abs(sum(each.shares * (each.cost or ZERO) for each in there) * count / whole - cost) <= FEW_CENTS:
        # That is the average cost, which says nothing of lots.
        return None
    fits: list[Gone] = []
    for order in _orders(there):
        gone = _first(order, count)
        spent = sum((taken * (each.cost or ZERO) for each, taken in gone.items()), ZERO)
        if gone and abs(spent - cost) <= FEW_CENTS and gone not in fits:
            fits.append(gone)
    return fits[0] if len(fits) == 1 else None


def _orders(purchases: list[Purchase]) -> Iterator[Sequence[Purchase]]:
    """What people and brokers do: sell by age or by cost, or sell some lots whole and a part of one more."""
    by_cost = sorted(purchases, key=lambda each: each.cost or ZERO)
    yield from (purchases, purchases[::-1], by_cost, by_cost[::-1])
    for size in range(len(purchases) if len(purchases) <= _MIXED_UP_TO else 1):
        for some in combinations(purchases, size):
            yield from ((*some, last) for last in purchases if last not in some)


def _first(order: Sequence[Purchase], count: Decimal) -> Gone:
    gone = {}
    for each in order:
        gone[each] = min(each.shares, count)
        count -= gone[each]
        if count < DUST:
            return gone
    return {}


def shared_out(gone: Gone, sales: list[Selling]) -> Iterator[tuple[Selling, Gone | None, bool]]:
    """Each sale with its part of what is gone, if there is one, and whether no other part could be its."""
    left = dict(sorted(gone.items(), key=lambda each: each[0].acquired or date.min))
    is_forced = True
    for day, grouped in groupby(sales, key=lambda sale: sale.day):
        fills = list(grouped)
        there = [each for each in left if (each.acquired or date.min) <= day and left[each] > SAME_COUNT]
        spare = sum(left[each] for each in there) - sum(fill.shares for fill in fills)
        prices = [fill.price for fill in fills]
        takes_all = spare <= SAME_COUNT * len(left)
        is_one_sale = max(prices) <= min(prices) * _ONE_PRICE
        is_forced = is_forced and (len(there) == 1 or (takes_all and is_one_sale))
        for fill in fills:
            part, wanted = {}, fill.shares
            for each in there:
                if (taken := min(wanted, left[each])) >= DUST:
                    part[each] = taken
                    left[each] -= taken
                    wanted -= taken
            yield fill, part if wanted <= SAME_COUNT * len(left) else None, is_forced
        is_forced = is_forced or takes_all
