"""What the holdings are worth. One with no price in dollars has no value, never a value of zero."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple, TypedDict

from tool.core.doubts import Doubt, all_of, in_turn, pointer_to
from tool.core.figures import cents, cents_or_none, money, rounded
from tool.core.names import some_of
from tool.ledger.doubts import distinct, of_shares
from tool.ledger.lots import ZERO, Lot, Lots, as_one_lot, total
from tool.ledger.sales import listed_together
from tool.portfolio.carried import Carried, carried
from tool.portfolio.cash_doubts import cash_doubts
from tool.portfolio.mistyped_lots import mistyped_lots
from tool.portfolio.prices import NO_PRICE, Close, Prices
from tool.portfolio.splits import CountDoubt, count_shares
from tool.portfolio.unlisted import unlisted_event


class LotRow(TypedDict):
    account: str
    acquired: date | None
    held_since: date | None
    shares: Decimal
    basis: Decimal | None
    wash_adjustment: Decimal
    value: Decimal | None
    gain: Decimal | None


class Holding(NamedTuple):
    """One symbol in one account."""

    account: str
    lots: Lots
    value: Decimal | None
    doubt: CountDoubt | None
    # The lots that rest on a trade that looks mistyped, by their purchase.
    mistyped: dict[int, Doubt]

    @property
    def price(self) -> Decimal | None:
        """Of one of the lots' shares. None where their count is in doubt, and with it each lot's part."""
        return None if self.value is None or self.doubt else self.value / self.lots.shares

    def listed_lots(self, day: date) -> list[Lot]:
        return [as_one_lot(pieces) for pieces in listed_together(self.lots.oldest_first, day)]

    def lot_row(self, lot: Lot) -> LotRow:
        value = None if self.price is None else self.price * lot.shares
        return {
            "account": self.account,
            "acquired": lot.acquired,
            "held_since": lot.held_since,
            "shares": rounded(lot.shares, 9),
            "basis": cents_or_none(lot.basis),
            "wash_adjustment": cents(lot.deferred),
            "value": cents_or_none(value),
            "gain": None if value is None or lot.basis is None else cents(value - lot.basis),
        }


@dataclass
class Position:
    """One symbol across all accounts. `unvalued` says why `value` is None."""

    symbol: str
    holdings: list[Holding]
    unvalued: str | None
    close: Close | None
    # What the accounts leave in doubt about its count.
    unsettled: list[Doubt] = field(default_factory=list)

    @property
    def doubt(self) -> Doubt | None:
        """Why its value or gain is not to be acted on: its price is flawed or stale, or its count is in doubt."""
        if self.close and self.close.doubt:
            return self.close.doubt
        return in_turn([*map(Doubt, self.split_doubts), *self.unsettled]) if self.doubts else None

    @property
    def shares(self) -> Decimal:
        return rounded(sum((holding.lots.shares for holding in self.holdings), ZERO), 9)

    @cached_property
    def basis(self) -> Decimal | None:
        return cents_or_none(total(holding.lots.basis for holding in self.holdings))

    @cached_property
    def value(self) -> Decimal | None:
        return (
            None if self.unvalued else cents(sum((holding.value or ZERO for holding in self.holdings), ZERO))
        )

    @property
    def gain(self) -> Decimal | None:
        return None if self.value is None or self.basis is None else self.value - self.basis

    @property
    def doubts(self) -> list[str]:
        """About its count."""
        return [*self.split_doubts, *map(str, self.unsettled)]

    @cached_property
    def doubt_of_basis(self) -> Doubt | None:
        found = distinct(lot.doubt for holding in self.holdings for lot in holding.lots.open)
        found += distinct(doubt for holding in self.holdings for doubt in holding.mistyped.values())
        return all_of(found) if found else None

    @property
    def split_doubts(self) -> list[str]:
        return [
            f"in {holding.account}, {holding.doubt.message}" for holding in self.holdings if holding.doubt
        ]

    def firm_price(self, holding: Holding) -> Decimal | None:
        """Of one of the holding's shares. None if the close or their count is in doubt."""
        return None if self.close and self.close.doubt else holding.price

    def lot_rows(self, day: date) -> list[LotRow]:
        return [holding.lot_row(lot) for holding in self.holdings for lot in holding.listed_lots(day)]


@dataclass
class Portfolio:
    """Positions are largest first, after those with no value, which no one should overlook."""

    positions: dict[str, Position]
    cash_by_account: dict[str, Decimal]
    # Accounts that start from a later snapshot, so that what they held on this day is not known.
    unknown_accounts: list[str]
    # Why there may be shares that no position has.
    unsettled: list[Doubt] = field(default_factory=list)
    # Open options and short sales.
    open_positions: list[Carried] = field(default_factory=list)
    # Why an account's cash is not known, by account.
    cash_doubts: dict[str, Doubt] = field(default_factory=dict)

    @property
    def cash(self) -> Decimal:
        return cents(sum(self.cash_by_account.values(), ZERO))

    @cached_property
    def unvalued(self) -> list[str]:
        symbols = [symbol for symbol, position in self.positions.items() if position.value is None]
        symbols += [each.what for each in self.open_positions if each.value is None]
        return symbols + [
            f"the account {name}, which starts from a later snapshot" for name in self.unknown_accounts
        ]

    @cached_property
    def priced_value(self) -> Decimal:
        held = sum((position.value or ZERO for position in self.positions.values()), self.cash)
        return sum((each.value or ZERO for each in self.open_positions), held)

    @property
    def value(self) -> Decimal | None:
        return None if self.unvalued else self.priced_value

    @cached_property
    def doubt(self) -> Doubt | None:
        """About its value, and so about every weight."""
        if doubted := [symbol for symbol, position in self.positions.items() if position.doubt]:
            return pointer_to(some_of(doubted))
        found = [*self.unsettled, *self.cash_doubts.values(), *(each.doubt for each in self.open_positions)]
        return all_of(found) if found else None

    @property
    def doubt_of_cash(self) -> Doubt | None:
        return all_of(list(self.cash_doubts.values())) if self.cash_doubts else None

    def doubt_of(self, lot: Lot) -> Doubt | None:
        """About the basis or date of an open lot, or of a part of one."""
        if lot.doubt:
            return lot.doubt
        position = self.positions.get(lot.holder.symbol)
        for holding in position.holdings if position else ():
            if holding.mistyped and holding.account == lot.holder.account:
                return holding.mistyped.get(lot.purchase)
        return None

    def value_of(self, symbols: Iterable[str]) -> Decimal:
        """Of those that have one."""
        return sum((self.positions[symbol].value or ZERO for symbol in symbols), ZERO)

    def weight(self, value: Decimal | None) -> Decimal | None:
        if value is None or self.cash_doubts or not self.value or self.value < 0:
            return None
        return value / self.value

    def cash_warnings(self) -> dict[str, Doubt | None]:
        """Each with the doubt that it gives, if any."""
        overdrawn = (
            f"cash in {account} is {money(cash)}"
            for account, cash in self.cash_by_account.items()
            if cash < 0 and account not in self.cash_doubts
        )
        return {f"the account {doubt}": doubt for doubt in self.cash_doubts.values()} | dict.fromkeys(
            overdrawn
        )


def value_portfolio(prices: Prices, *, checked: bool = True) -> Portfolio:
    """Looking for flaws reads every close since the purchase. A first look, whose values nobody sees, may skip it."""
    household = prices.household
    unknown = [name for name, ledger in household.ledgers.items() if ledger.starts_on]
    ledgers = {name: ledger for name, ledger in household.ledgers.items() if not ledger.starts_on}
    holders: dict[str, dict[str, Lots]] = {}
    for name, ledger in ledgers.items():
        for symbol, lots in ledger.held.items():
            holders.setdefault(symbol, {})[name] = lots
    positions = [_position(symbol, accounts, prices, checked) for symbol, accounts in holders.items()]
    positions.sort(key=lambda position: (position.value is not None, -(position.value or 0), position.symbol))
    cash = {name: ledger.cash for name, ledger in ledgers.items() if not ledger.is_empty}
    held = sum((position.value or position.basis or ZERO for position in positions), ZERO)
    return Portfolio(
        {position.symbol: position for position in positions},
        cash,
        unknown,
        of_shares(ledgers.values()),
        open_positions=list(carried(prices)),
        cash_doubts=cash_doubts((ledgers[name] for name in cash), prices.day, held),
    )


def _position(symbol: str, accounts: dict[str, Lots], prices: Prices, checked: bool) -> Position:
    history, close, day = prices.filed(symbol), prices.close(symbol, checked=checked), prices.day
    bar = history.latest(day)
    unvalued = (str(close.unusable) if close.unusable else None) if close else NO_PRICE
    holdings = []
    for name, lots in accounts.items():
        changes, unmarked = prices.changes(symbol)[name], prices.unmarked_splits(symbol)
        count = count_shares(changes, symbol, history, unmarked, bar.date if bar else day, day)
        if count.shares <= 0:
            unvalued = "the shares cannot be squared with the splits"
        value = count.shares * bar.close if bar and not unvalued else None
        mistyped = mistyped_lots(prices).of_lots(lots) if checked else {}
        if close and close.flaw:
            # Either the trade or the closes may be wrong, so there is one thing to settle.
            mistyped = dict.fromkeys(mistyped, close.flaw)
        doubt = count.doubt or unlisted_event(prices, symbol, name)
        holdings.append(Holding(name, lots, value, doubt, mistyped))
    return Position(symbol, holdings, unvalued, close, of_shares(prices.household.ledgers.values(), symbol))
