"""The accounts, symbols and lots that a plan may trade, and why it may not trade the others."""

from collections.abc import Collection, Iterator
from decimal import Decimal

from tool.core.doubts import Doubt, all_of
from tool.core.names import some_of
from tool.core.unquoted import DEBTS, Unquoted, unquoted
from tool.ledger.account_ledger import Ledger
from tool.ledger.completeness import completeness_in
from tool.ledger.lots import DUST, ZERO, Lot, Lots
from tool.ledger.sales import term_on
from tool.ledger.washes import WINDOW
from tool.portfolio.companies import companies
from tool.portfolio.positions import Positions
from tool.portfolio.sleeve_ledger import sleeve_ledger
from tool.portfolio.tax import open_options, wash_risks
from tool.trades.problem import OpenLot, Purse


class Tradable:
    def __init__(self, positions: Positions) -> None:
        self._positions, self._harvest = positions, positions.harvest
        self._ledgers = positions.household.ledgers
        tracklist = companies(positions.book, positions.day).tracklist
        sleeves = sleeve_ledger(positions.book, positions.household) if tracklist else ""
        self._sleeve_account = None if isinstance(sleeves, str) else sleeves.name
        # Until their account is known, any name of the tracklist may be in a sleeve.
        self._in_sleeves = {each for each in tracklist if isinstance(sleeves, str) or each in sleeves.held}
        # By account: why nothing is traded in it.
        self.locked = {name: why for name, each in self._ledgers.items() if (why := self._lock(each))}
        # By symbol: the lots that may be sold, and why any others may not.
        self._free: dict[str, dict[Lot, Decimal]] = {}
        self.held_back: dict[str, list[Doubt]] = {}
        for symbol, position in positions.portfolio.positions.items():
            self._free[symbol] = {}
            for holding in position.holdings:
                self._admit(holding.lots)

    def purses(self, symbols: Collection[str]) -> list[Purse]:
        prices = self._positions.prices
        return [
            Purse(name, each.is_taxable, self._spendable(name, each.cash), self._offers(each, symbols))
            for name, each in sorted(prices.household.ledgers.items())
            if name not in self.locked
        ]

    def doubt_of(self, symbol: str) -> Doubt | None:
        """Why it is neither bought nor sold."""
        position = self._positions.portfolio.positions.get(symbol)
        close = self._positions.prices.close(symbol)
        if unquoted(symbol) in DEBTS:
            return Doubt(f"{symbol} is a bill, a CD or a bond, which the plan does not trade")
        if symbol in self._in_sleeves:
            return Doubt(f"{symbol} belongs to the swing sleeves, which keep their own sizes")
        if close is None:
            return Doubt(f"{symbol} has no price", "run `tool review gather`, or add a close")
        if position and position.unvalued:
            return close.unusable or Doubt(position.unvalued)
        return close.unusable or close.stale or (position.doubt if position else None)

    def shares_for_sale(self, symbol: str) -> Decimal:
        return sum(self._free.get(symbol, {}).values(), ZERO)

    def is_for_sale(self, lot: Lot) -> bool:
        return lot in self._free[lot.holder.symbol]

    def lots(self, symbol: str, price: Decimal | None) -> Iterator[OpenLot]:
        day = self._harvest.what_if.day
        for lot, shares in self._free.get(symbol, {}).items():
            doubt = self._positions.portfolio.doubt_of(lot)
            basis = None if doubt or price is None else lot.basis_if_sold(day, lot.shares * price)
            if not lot.acquired and shares != lot.shares:
                basis = None
            is_recent = lot.acquired is not None and lot.acquired >= day - WINDOW
            yield OpenLot(
                account=lot.holder.account,
                symbol=symbol,
                acquired=lot.acquired,
                shares=shares,
                basis=None if basis is None else basis / lot.shares,
                is_long_term=term_on(lot.held_since, day) == "long",
                purchase=lot.purchase,
                unused=min(lot.unused, shares) if is_recent else ZERO,
            )

    def fixed_purchases(self, symbol: str) -> Iterator[OpenLot]:
        """The recent purchases of its group that would wash a loss, and that the plan cannot sell."""
        for lot in self._positions.household.washes.replacements(symbol, self._harvest.what_if.day):
            free = self._free.get(lot.holder.symbol, {}).get(lot, ZERO)
            if lot.unused > free:
                yield OpenLot("", symbol, lot.acquired, ZERO, None, False, lot.purchase, lot.unused - free)

    def risk_to_a_loss(self, symbol: str) -> Doubt | None:
        group = self._harvest.policy.identical_to(symbol)
        unseen = list(wash_risks.unseen_purchases(self._positions.prices, group))
        return all_of(unseen) if unseen else None

    def _lock(self, ledger: Ledger) -> Doubt | None:
        name, positions = ledger.name, self._positions
        known = completeness_in(positions.household, name)
        if ledger.account.is_closed_on(self._harvest.what_if.trade_day):
            return Doubt(f"{name} is closed")
        if name == self._sleeve_account:
            return Doubt(f"{name} is the account of the swing sleeves, which keep their own sizes")
        if ledger.starts_on:
            return Doubt(f"{name} starts from a later snapshot")
        return positions.portfolio.cash_doubts.get(name) or known.mistake

    def _admit(self, lots: Lots) -> None:
        symbol = lots.symbol
        if lock := self.locked.get(lots.account):
            self.held_back.setdefault(symbol, []).append(lock)
            return
        household = self._positions.household
        calls = open_options.written_calls(household, lots)
        free = {lot: lot.shares for lot in lots.oldest_first}
        if calls:
            cause = f"shares in {lots.account} cover the written {some_of(each.symbol for each in calls)}"
            self.held_back.setdefault(symbol, []).append(Doubt(cause, "close the call to sell them"))
            free = self._uncommitted(lots, lots.shares - sum(each.shares for each in calls))
        self._free[symbol] |= free

    def _uncommitted(self, lots: Lots, spare: Decimal) -> dict[Lot, Decimal]:
        """Any shares can cover a call, so the days that are cheapest to sell are offered."""
        close = self._positions.prices.close(lots.symbol)
        order = lots.open
        if close and lots.kind == "taxable":
            order = self._harvest.what_if.cheapest_first(lots, close.price)
        taken = {}
        for day in dict.fromkeys(lot.acquired for lot in order):
            for lot in lots.bought_on(day):
                if spare >= DUST:
                    taken[lot] = min(lot.shares, spare)
                    spare -= lot.shares
        return {lot: taken[lot] for lot in lots.oldest_first if lot in taken}

    def _spendable(self, account: str, cash: Decimal) -> Decimal:
        """A written put ties up cash, but is no overdraft."""
        set_aside = open_options.cash_set_aside(self._positions.prices, account)
        return min(cash, max(ZERO, cash - set_aside))

    def _offers(self, ledger: Ledger, symbols: Collection[str]) -> frozenset[str] | None:
        """A plan's own funds are sold nowhere else."""
        prices = self._positions.prices
        menu = {each for each in symbols if ledger.name in prices.changes(each)}
        menu.update(map(prices.identity.meant_by, ledger.account.offers))
        if ledger.account.kind == "401k" or ledger.account.offers:
            return frozenset(menu)
        foreign = {each for each in symbols if unquoted(each) is Unquoted.PLAN} - menu
        return frozenset(symbols) - foreign if foreign else None
