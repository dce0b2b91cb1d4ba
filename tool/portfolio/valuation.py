"""What the holdings are worth. One with no price in dollars has no value, never a value of zero."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from tool.book.prices import Bar, PriceHistory
from tool.core.figures import cents, money, rounded
from tool.ledger.lots import ZERO, Lots
from tool.ledger.replay import Ledger
from tool.portfolio.splits import Doubt, count_shares, unmarked_splits


class Holding(NamedTuple):
    """One symbol in one account."""

    account: str
    lots: Lots
    value: Decimal | None
    doubt: Doubt | None


@dataclass
class Position:
    """One symbol across all accounts. `unvalued` says why `value` is None."""

    symbol: str
    holdings: list[Holding]
    price: Bar | None
    unvalued: str | None

    @property
    def shares(self) -> Decimal:
        return rounded(sum((holding.lots.shares for holding in self.holdings), ZERO), 9)

    @cached_property
    def basis(self) -> Decimal:
        return cents(sum((holding.lots.basis for holding in self.holdings), ZERO))

    @cached_property
    def value(self) -> Decimal | None:
        return (
            None if self.unvalued else cents(sum((holding.value or ZERO for holding in self.holdings), ZERO))
        )

    @property
    def gain(self) -> Decimal | None:
        return None if self.value is None else self.value - self.basis

    @property
    def doubts(self) -> list[str]:
        return [
            f"in {holding.account}, {holding.doubt.message}" for holding in self.holdings if holding.doubt
        ]

    def lot_rows(self) -> list[dict[str, object]]:
        return [
            {
                "account": holding.account,
                "acquired": lot.acquired,
                "shares": rounded(lot.shares, 9),
                "basis": cents(lot.basis),
                # Where the count is in doubt, so is each lot's part of the value.
                "value": None
                if holding.value is None or holding.doubt
                else cents(holding.value * lot.shares / holding.lots.shares),
            }
            for holding in self.holdings
            for lot in holding.lots.open
        ]


@dataclass
class Portfolio:
    """Positions are largest first, after those with no value, which no one should overlook."""

    positions: dict[str, Position]
    cash_by_account: dict[str, Decimal]

    @property
    def cash(self) -> Decimal:
        return cents(sum(self.cash_by_account.values(), ZERO))

    @cached_property
    def unvalued(self) -> list[str]:
        return [symbol for symbol, position in self.positions.items() if position.value is None]

    @cached_property
    def priced_value(self) -> Decimal:
        return sum((position.value or ZERO for position in self.positions.values()), self.cash)

    @property
    def value(self) -> Decimal | None:
        return None if self.unvalued else self.priced_value

    def weight(self, value: Decimal | None) -> Decimal | None:
        return value / self.value if value is not None and self.value and self.value > 0 else None

    def overdrafts(self) -> list[str]:
        return [
            f"cash in {account} is {money(cash)}; if a deposit is missing, the portfolio's value is too low and "
            "its weights too high"
            for account, cash in self.cash_by_account.items()
            if cash < 0
        ]


def value_portfolio(
    ledgers: dict[str, Ledger], prices: Callable[[str], PriceHistory], day: date
) -> Portfolio:
    holders: dict[str, dict[str, Ledger]] = {}
    for name, ledger in ledgers.items():
        for symbol in ledger.held:
            holders.setdefault(symbol, {})[name] = ledger
    positions = []
    for symbol, accounts in holders.items():
        history = prices(symbol)
        unmarked = unmarked_splits(ledgers.values(), symbol, history)
        positions.append(_position(symbol, accounts, history, unmarked, day))
    positions.sort(key=lambda position: (position.value is not None, -(position.value or 0), position.symbol))
    cash = {name: ledger.cash for name, ledger in ledgers.items() if not ledger.is_empty}
    return Portfolio({position.symbol: position for position in positions}, cash)


def _position(
    symbol: str, accounts: dict[str, Ledger], history: PriceHistory, unmarked: dict[date, Decimal], day: date
) -> Position:
    price = history.latest(day)
    unvalued = None
    if price is None:
        unvalued = "there is no price"
    elif history.currency != "USD":
        unvalued = f"the price is in {history.currency}, which is not converted to dollars"
    holdings = []
    for name, ledger in accounts.items():
        count = count_shares(ledger, symbol, history, unmarked, price.date if price else day, day)
        if count.shares <= 0:
            unvalued = "the shares cannot be squared with the splits"
        value = count.shares * price.close if price and not unvalued else None
        holdings.append(Holding(name, ledger.lots[symbol], value, count.doubt))
    return Position(symbol, holdings, price, unvalued)
