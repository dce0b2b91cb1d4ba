"""Sales that look as if they followed our advice to name a lot, which a broker's history never shows."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal

from tool.book.models.account import Trade
from tool.ledger.account_ledger import SAME_COUNT, Ledger
from tool.ledger.lots import ZERO, Lot, shares_in, total
from tool.ledger.sales import term_on

# Whether the investor had said, in a review, that they would sell this symbol about that day.
Advised = Callable[[str, date], bool]
# The lots that the method would sell last are those that it is worth naming.
_LOOKED_AT = 60


def advised_lots(ledger: Ledger, row: Trade, taken: list[Lot], advised: Advised) -> list[Lot]:
    """The lots still open that the sale may have taken in place of `taken`, for less tax.

    A harvest names whole losing lots, so an imported sale of just that many shares is suspect. A typed row could
    have named its lot, so it is suspect only after a review's advice.
    """
    if row.to_cover or row.date <= (ledger.account.lots_confirmed_through or date.min):
        return []
    is_advised = advised(row.symbol, row.date)
    if not is_advised and not row.id:
        return []
    lots, price, assumed = ledger.lots[row.symbol], row.net_amount / row.shares, total(x.basis for x in taken)
    if assumed is None:
        return []
    cost = (assumed + 1) / row.shares
    last = lots.open[-_LOOKED_AT:]
    if is_advised:
        return _costing_over(last, cost) or _of_another_term(last, taken, row.date)
    losing = _costing_over(last, price)
    if not (dearer := _costing_over(losing, cost)):
        return []
    by_day: dict[date | None, Decimal] = {}
    for lot in dearer:
        by_day[lot.acquired] = by_day.get(lot.acquired, ZERO) + lot.shares
    for day, shares in by_day.items():
        if abs(shares - row.shares) <= SAME_COUNT:
            return [lot for lot in dearer if lot.acquired == day]
    # What the method took at a loss was among the losing lots when the harvest listed them.
    every = shares_in(losing), shares_in(losing) + shares_in(_costing_over(taken, price))
    return losing if any(abs(shares - row.shares) <= SAME_COUNT for shares in every) else []


def _of_another_term(lots: list[Lot], taken: list[Lot], day: date) -> list[Lot]:
    """A larger gain that is long-term may cost less tax than the short-term one that the method takes."""
    if all(term_on(lot.held_since, day) != "short" for lot in taken):
        return []
    return [lot for lot in lots if lot.acquired and term_on(lot.held_since, day) == "long"]


def _costing_over(lots: list[Lot], each: Decimal) -> list[Lot]:
    return [lot for lot in lots if lot.basis and lot.acquired and lot.basis > each * lot.shares]
