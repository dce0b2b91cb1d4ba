"""A split happens once, to everyone, whichever accounts list it and however they date it.

Washes match shares across accounts and across time, so they need one day on which the unit changes.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from tool.book.models.account import Account, Exchange, Split, Trade
from tool.book.prices import PriceHistory, is_plain_to_see, shows_split
from tool.ledger.account_ledger import Ledger
from tool.ledger.washes import Washes

# Brokers date one split a few days apart. People use its record date, which can be weeks off.
_ACCOUNTS_APART = 10
SAME_SPLIT_DAYS = 90

Day = date
# A symbol's prices, if they mark any split.
SplitPrices = Callable[[str], PriceHistory | None]


@dataclass
class MarketSplit:
    symbol: str
    date: date
    # Known once an account has applied it, or from the prices.
    ratio: Decimal | None = None
    # As the prices give it, for one that an account lists.
    price_ratio: Decimal | None = None
    # The row that lists it, by account.
    listed: dict[str, int] = field(default_factory=dict)
    # Only for one that no account lists.
    prices: PriceHistory | None = None

    def reach(self, ledgers: Mapping[str, Ledger], washes: Washes) -> None:
        """After the accounts that list it have applied it: bring open losses along, and mark the lots left behind."""
        if not self.ratio or self.ratio == 1:
            return
        for sale in washes.open_losses(self.symbol):
            if self._is_as_traded(sale.sold, sale.proceeds / sale.lot.shares):
                sale.unmatched *= self.ratio
        for name, ledger in ledgers.items():
            for lot in (
                ledger.lots[self.symbol].open
                if name not in self.listed and self.symbol in ledger.lots
                else ()
            ):
                if not (lot.acquired and lot.basis) or self._is_as_traded(
                    lot.acquired, (lot.basis - lot.deferred) / lot.shares
                ):
                    lot.behind = self.ratio * (lot.behind or 1)

    def _is_as_traded(self, day: Day, price: Decimal) -> bool:
        """People also type old trades as brokers show them, in today's shares. Those need no split."""
        close = self.prices and self.prices.close_on(day)
        return not (close and price and self.ratio and shows_split(close, price, self.ratio))


def market_splits(accounts: Mapping[str, Account], prices: SplitPrices) -> list[MarketSplit]:
    traded: set[str] = set()
    rows: list[tuple[date, str, int, str]] = []
    answered: list[tuple[str | None, date]] = []
    for name, account in accounts.items():
        for index, row in enumerate(account.transactions):
            if type(row) is Trade:
                traded.add(row.symbol)
            elif type(row) is Split or type(row) is Exchange:
                answered.append((row.symbol, row.date))
                rows += [(row.date, name, index, row.symbol)] if type(row) is Split else []
    found: list[MarketSplit] = []
    latest: dict[str, MarketSplit] = {}
    for day, name, index, symbol in sorted(rows):
        last = latest.get(symbol)
        if last is None or name in last.listed or (day - last.date).days > _ACCOUNTS_APART:
            found.append(last := MarketSplit(symbol, day))
            latest[symbol] = last
        last.listed[name] = index
    for symbol in sorted(traded):
        history = prices(symbol)
        for day, ratio in history.splits.items() if history else ():
            is_listed = any(
                symbol == other and abs((day - when).days) <= SAME_SPLIT_DAYS for other, when in answered
            )
            for split in found:
                if (
                    split.symbol == symbol
                    and abs((day - split.date).days) <= _ACCOUNTS_APART
                    and is_plain_to_see(ratio)
                ):
                    split.price_ratio = ratio
            if is_plain_to_see(ratio) and not is_listed:
                found.append(MarketSplit(symbol, day, ratio, prices=history))
    return found
