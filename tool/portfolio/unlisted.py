"""A spin-off, a merger or a rename that one account lists and another, which held the shares too, does not.

Bought at $100, then a spin-off that takes 40% of the basis: with no row for it, a close of $70 would show a loss of
$30 where there is a gain of $10.
"""

from datetime import date, timedelta

from tool.book.models.account import Exchange, is_mutual_fund
from tool.ledger.account_ledger import Change, Ledger
from tool.ledger.market_splits import SAME_SPLIT_DAYS
from tool.portfolio.price_events import spinoffs
from tool.portfolio.prices import Prices
from tool.portfolio.splits import CountDoubt

# The new shares arrive some days after the last purchase that earns them.
_DELIVERY = timedelta(10)


def unlisted_event(prices: Prices, symbol: str, account: str) -> CountDoubt | None:
    ledgers, changes = prices.household.ledgers, prices.changes(symbol)
    ledger, own = ledgers[account], changes[account]
    rename = prices.identity.given_up(symbol)
    if rename and (held := _held_since(ledger, own, rename.day)):
        return CountDoubt(
            held.row,
            f"{symbol} was renamed {rename.new}, which only another account lists; "
            f"add {{date: {rename.day}, type: rename, symbol: {symbol}, to: {rename.new}}}",
        )
    for other in sorted(changes.keys() - {account}):
        for row, _ in spinoffs(ledgers[other], changes[other]):
            is_listed = any(
                abs((each.date - row.date).days) <= SAME_SPLIT_DAYS for each, _ in spinoffs(ledger, own)
            )
            if not is_listed and (held := _held_since(ledger, own, row.date - _DELIVERY)):
                return CountDoubt(
                    held.row,
                    f"{symbol} spun off {row.to} on {row.date}, which only another account lists; "
                    f"add a spinoff row like that of {other}",
                )
        merger = _merger(prices, symbol, ledgers[other], changes[other])
        if merger and (held := _held_since(ledger, own, merger.date)):
            return CountDoubt(
                held.row,
                f"{symbol} merged into {merger.to} on {merger.date}, which only another account lists; "
                f"add a merger row like that of {other}, or an `opening` row if you still hold {symbol} here",
            )
    return None


def _merger(prices: Prices, symbol: str, ledger: Ledger, changes: list[Change]) -> Exchange | None:
    """One that ended the company. A fund's change of class, or an offer to exchange, leaves the rest trading."""
    last, rows = changes[-1], ledger.account.transactions
    row = rows[last.row] if rows else None
    if type(row) is not Exchange or (row.type, row.symbol, row.date) != ("merger", symbol, last.date):
        return None
    later = prices.filed(symbol).earliest(row.date + _DELIVERY)
    return None if is_mutual_fund(symbol) or (later and later.volume) else row


def _held_since(ledger: Ledger, changes: list[Change], day: date) -> Change | None:
    """The last change before `day`, unless the account has since sold out or started afresh from a snapshot."""
    for change in reversed(changes):
        if not change.left:
            return None
        if change.date < day:
            return change
        if change.confirmed and ledger.account.transactions[change.row].type == "opening":
            return None
    return None
