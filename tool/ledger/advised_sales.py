"""Sales that look as if they followed our advice to name a lot, which a broker's history never shows."""

from collections.abc import Callable
from datetime import date

from tool.book.models.account import Trade
from tool.ledger.account_ledger import SAME_COUNT, Ledger
from tool.ledger.lots import Lot, shares_in, total

# Whether the investor had said, in a review, that they would sell this symbol about that day.
Advised = Callable[[str, date], bool]
# The lots that the method would sell last are those that it is worth naming.
_LOOKED_AT = 60


def advised_lots(ledger: Ledger, row: Trade, taken: list[Lot], advised: Advised) -> list[Lot]:
    """The lots still open that the sale may have taken in place of `taken`, for a smaller gain.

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
    dearer = [lot for lot in last if lot.basis and lot.acquired and lot.basis > cost * lot.shares]
    if is_advised or not dearer:
        return dearer
    losing = [lot for lot in last if lot.basis and lot.basis > price * lot.shares]
    # What the method took from a losing lot was a part of it when the harvest listed it.
    sold_at_a_loss = [lot for lot in taken if lot.basis and lot.basis > price * lot.shares]
    by_day: dict[date | None, list[Lot]] = {}
    for lot in dearer:
        if lot in losing:
            by_day.setdefault(lot.acquired, []).append(lot)
    for some in (*by_day.values(), losing, [*losing, *sold_at_a_loss]):
        if by_day and abs(shares_in(some) - row.shares) <= SAME_COUNT:
            return [lot for lot in some if lot not in taken]
    return []
