"""A symbol's splits, from the prices and the accounts together, and its last close in today's shares."""

from datetime import date
from decimal import Decimal

from tool.book.prices import PriceHistory, split_ratio
from tool.core.figures import rounded
from tool.ledger.account_ledger import Ledger
from tool.ledger.household import Household
from tool.portfolio.splits import unmarked_splits
from tool.portfolio.valuation import Portfolio

# An account and a price file can date one split this far apart.
_SAME_SPLIT_DAYS = 90


def market_splits(household: Household, symbol: str, history: PriceHistory) -> dict[date, Decimal]:
    known = history.splits | unmarked_splits(
        [c for each in household.ledgers.values() for c in each.changes.get(symbol, ())], history
    )
    return {on: ratio for on, ratio in known.items() if on <= household.through}


def account_splits(
    household: Household, ledger: Ledger, symbol: str, history: PriceHistory
) -> dict[date, Decimal]:
    """The account's own row counts first: what a price file calls a split may be a spin-off."""
    listed = {change.date: change.ratio for change in ledger.changes.get(symbol, ()) if change.ratio}
    others = {
        on: ratio
        for on, ratio in market_splits(household, symbol, history).items()
        if all(abs((on - day).days) > _SAME_SPLIT_DAYS for day in listed)
    }
    return {on: rounded(ratio, 15) for on, ratio in sorted((others | listed).items())}


def close_in_todays_shares(
    household: Household, portfolio: Portfolio, symbol: str, history: PriceHistory, account: str = ""
) -> Decimal | None:
    """On the morning of a 2-for-1 split, yesterday's $100 is $50. A holding is priced as its position is."""
    last = history.latest(household.through)
    if last is None:
        return None
    holdings = portfolio.positions[symbol].holdings if symbol in portfolio.positions else []
    later = split_ratio(market_splits(household, symbol, history), last.date)
    price = next(
        (each.price for each in holdings if each.account == account and each.price),
        last.close / later,
    )
    return last.close if abs(price / last.close - 1) < Decimal("1e-9") else rounded(price, 9)
