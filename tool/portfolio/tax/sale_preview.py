"""What a sale would do, worked out without changing the ledger."""

from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.core import clock
from tool.core.calendar import is_past_the_bell, sale_day, trading_day_after
from tool.core.doubts import Doubt
from tool.core.figures import cents, cents_or_none, rounded
from tool.ledger.doubts import distinct
from tool.ledger.household import Household
from tool.ledger.lots import ZERO, Lot, Lots, reach, total
from tool.ledger.sales import Sale, joined, months_later, term_on
from tool.ledger.tax_years import TaxYears
from tool.ledger.washes import safe_from
from tool.portfolio.tax.rows import Replacement, SoldLot, Term


class Pick(NamedTuple):
    lot: Lot
    shares: Decimal
    price: Decimal
    # The day of the sale, on which the basis of ESPP shares depends.
    day: date = date.min

    @property
    def basis(self) -> Decimal | None:
        """Of a whole lot."""
        return self.lot.basis_if_sold(self.day, self.shares * self.price)

    @property
    def loss(self) -> Decimal:
        """Of a whole lot. Zero if its basis is not known."""
        return ZERO if self.basis is None else self.basis - self.shares * self.price


class Preview(NamedTuple):
    """The changes in the year's `tax` and in the loss `carried` forward are None where a basis is."""

    sales: list[Sale]
    washed_by: list[Replacement]
    tax: Decimal | None
    carried: Decimal | None

    @property
    def gain(self) -> Decimal | None:
        """After any wash."""
        return cents_or_none(total(sale.gain for sale in self.sales))

    @property
    def doubts(self) -> list[Doubt]:
        return distinct(sale.doubt for sale in self.sales)

    @property
    def disallowed(self) -> Decimal:
        return cents(sum((sale.disallowed for sale in self.sales), ZERO))

    @property
    def lost(self) -> Decimal:
        return cents(sum((sale.lost for sale in self.sales), ZERO))

    def lot_rows(self) -> list[SoldLot]:
        return [
            {
                "acquired": sale.lot.acquired,
                "shares": rounded(sale.lot.shares, 9),
                "basis": cents_or_none(sale.lot.basis),
                "disallowed": cents(sale.disallowed),
                "gain": cents_or_none(sale.gain),
                **term_of(sale.lot, sale.sold),
            }
            for sale in joined(self.sales)
        ]


def term_of(lot: Lot, day: date) -> Term:
    term = term_on(lot.held_since, day)
    turns = months_later(lot.held_since, 12) if lot.held_since and term == "short" else None
    return {"term": term, "long_term_on": turns, "days_to_long_term": (turns - day).days if turns else None}


def trade_day(day: date) -> date:
    """When a trade that is decided on `day` is made: after the close, on the next trading day.

    A bare date in `TOOL_NOW` asks about that day's own trades, unless they would be the year's last.
    """
    now, following = clock.now(), trading_day_after(day)
    is_shut = day == now.date() and is_past_the_bell(now)
    return following if is_shut and (following.year > day.year or not clock.is_bare_date()) else sale_day(day)


def tax_of(year: int, today: date) -> str:
    return "this year's tax" if year == today.year else f"{year}'s tax"


def tax_of_sale_on(day: date) -> str:
    return tax_of(trade_day(day).year, day)


class WhatIf:
    def __init__(
        self, household: Household, years: TaxYears, doubt_of: Callable[[Lot], Doubt | None]
    ) -> None:
        self._doubt_of = doubt_of
        self.washes = household.washes
        self.years = years
        self.trade_day = trade_day(household.through)
        self.year = self.trade_day.year
        # Terms and washes are as of today, unless the sale can only be made next year.
        self.day = household.through if self.year == household.through.year else self.trade_day

    def sell(self, chosen: Iterable[Pick]) -> Preview:
        chosen = list(chosen)
        sales = [Sale(lot.part(shares), self.day, shares * price) for lot, shares, price, _ in chosen]
        for sale in sales:
            sale.doubt = sale.doubt or self._doubt_of(sale.lot)
        if chosen and chosen[0].lot.holder.kind != "taxable":
            return Preview(sales, [], cents(ZERO), cents(ZERO))
        washing: dict[Lot, Decimal] = {}
        for _, lot, shares in self.washes.preview(sales, {lot: shares for lot, shares, *_ in chosen}):
            washing[lot] = washing.get(lot, ZERO) + shares
        washed_by: list[Replacement] = [
            {
                "account": lot.holder.account,
                "symbol": lot.holder.symbol,
                "acquired": lot.acquired,
                "shares": rounded(shares, 9),
                "for_good": lot.holder.kind != "taxable",
            }
            for lot, shares in washing.items()
        ]
        tax, carried = self.years.effect(self.year, sales) or (None, None)
        return Preview(sales, washed_by, cents_or_none(tax), cents_or_none(carried))

    def unpriced(self, lots: Lots, shares: Decimal) -> Preview:
        """The lots that the broker would sell, with no word on their gain."""
        sales = self.in_order(lots.open, shares, ZERO).sales
        for sale in sales:
            sale.gain = None
            sale.disallowed = sale.lost = sale.unmatched = ZERO
        tax = None if lots.kind == "taxable" else cents(ZERO)
        return Preview(sales, [], tax, tax)

    def clears_on(self, sold: Iterable[Lot]) -> date | None:
        """When every purchase that could wash these lots has left the window, not only the ones that would."""
        bought = (
            other.acquired
            for lot in sold
            for other in self.washes.replacements(lot.holder.symbol, self.day)
            if other.acquired and other.purchase != lot.purchase
        )
        last = max(bought, default=None)
        return last and safe_from(last)

    def in_order(self, lots: list[Lot], shares: Decimal, price: Decimal) -> Preview:
        whole, rest = reach(lots, shares)
        chosen = [Pick(lot, lot.shares, price) for lot in lots[:whole]]
        return self.sell([*chosen, Pick(lots[whole], rest, price)] if rest else chosen)

    def cheapest_first(self, lots: Lots, price: Decimal) -> list[Lot]:
        """By the tax on each share at the policy's rates. Lots of unknown basis come last."""
        if lots.method == "average":
            return list(lots.open)
        policy = self.years.policy

        def tax_each(lot: Lot) -> Decimal:
            if (basis := lot.basis_if_sold(self.day, lot.shares * price)) is None:
                return Decimal("Infinity")
            is_long = term_on(lot.held_since, self.day) == "long"
            return (price - basis / lot.shares) * (
                policy.long_term_rate if is_long else policy.short_term_rate
            )

        return sorted(lots.open, key=tax_each)

    def cheapest(self, lots: Lots, shares: Decimal, price: Decimal) -> Preview:
        """Washes and netting can undo the ranking by rate, so the other likely orders are tried as well."""
        if lots.method == "average":
            return self.in_order(lots.open, shares, price)
        by_rate = self.cheapest_first(lots, price)
        dearest = sorted(by_rate, key=lambda lot: -(lot.basis or ZERO) / lot.shares)
        # Where a loss would be washed, the smallest gain may be the better sale.
        gains_first = sorted(by_rate, key=lambda lot: lot.basis is None or lot.basis > lot.shares * price)
        outcomes = (
            self.in_order(order, shares, price) for order in (by_rate, dearest, gains_first, lots.open)
        )
        return min(
            outcomes, key=lambda each: (each.tax is None, each.tax or 0, each.lost, -(each.carried or 0))
        )
