"""Losing lots in taxable accounts, and what selling each would do to this year's tax."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import cached_property

from tool.book.models.tax import TaxPolicy
from tool.book.prices import PriceHistory
from tool.book.reader import Book
from tool.core.calendar import sale_day, trading_day_through
from tool.core.figures import cents, rounded
from tool.core.names import counted, some_of
from tool.ledger.completeness import stale_accounts
from tool.ledger.household import Household
from tool.ledger.lots import ZERO, Lot, shares_in
from tool.ledger.tax_years import TaxYears
from tool.ledger.washes import WINDOW
from tool.portfolio.tax import wash_risks
from tool.portfolio.tax.promised_sales import promised_sales
from tool.portfolio.tax.sale_preview import Pick, Row, WhatIf, term_of
from tool.portfolio.valuation import Holding, Portfolio, Position

_SOON_DAYS = 30


class Harvest:
    def __init__(
        self,
        household: Household,
        portfolio: Portfolio,
        book: Book,
        prices: Callable[[str], PriceHistory],
    ) -> None:
        self.household = household
        self.portfolio = portfolio
        self.policy = book.tax
        self.day = household.through
        self.years = TaxYears(household, self.policy)
        self.what_if = WhatIf(household, self.years)
        self.out_of_date = stale_accounts(household)
        self.reinvestments = list(wash_risks.expected_reinvestments(household, prices))
        self.promised = list(promised_sales(book, household, portfolio, prices))
        self._risks: dict[str, tuple[list[Lot], list[str]]] = {}
        self.do_not_buy_through = sale_day(self.day) + WINDOW

    def _taxable(self) -> Iterator[tuple[Position, Holding]]:
        for position in self.portfolio.positions.values():
            yield from (
                (position, holding) for holding in position.holdings if holding.lots.kind == "taxable"
            )

    @cached_property
    def losers(self) -> list[Pick]:
        priced = ((holding.lots, holding.price) for _, holding in self._taxable())
        return [
            Pick(lot, lot.shares, price)
            for lots, price in priced
            for lot in (lots.open if price else ())
            if price and lot.basis is not None and cents(lot.basis - lot.shares * price) > 0
        ]

    @cached_property
    def ranked(self) -> list[Pick]:
        """By the tax that each would save this year if it alone were sold, then by the size of its loss."""

        def rank(pick: Pick) -> tuple[object, ...]:
            outcome = self.what_if.sell([pick])
            loss = (pick.lot.basis or ZERO) - pick.shares * pick.price
            return outcome.tax, outcome.gain, -loss, pick.lot.holder.account, pick.lot.holder.symbol

        return sorted(self.losers, key=rank)

    def doubts(self, symbol: str, sold: list[Lot]) -> list[str]:
        """Why a sale of these lots cannot be called clear, though no known purchase would wash it."""
        if symbol not in self._risks:
            group = self.policy.identical_to(symbol)
            unseen = list(wash_risks.unseen_purchases(self.household, group))
            self._risks[symbol] = wash_risks.undated_lots(self.household, group), unseen
        undated = sorted({lot.holder.account for lot in self._risks[symbol][0] if lot not in sold})
        return [
            *self._risks[symbol][1],
            *(str(each.doubt) for each in self.out_of_date),
            *(
                f"{name} holds shares with no purchase date: import its lots or its recent transactions"
                for name in undated
            ),
        ]

    def row(self, pick: Pick) -> Row:
        lot, shares, price = pick
        lots, outcome = lot.holder, self.what_if.sell([pick])
        default = self.what_if.in_order(lots.open, shares, price)
        doubts, group = self.doubts(lots.symbol, [lot]), self.policy.identical_to(lots.symbol)
        last_price = self.portfolio.positions[lots.symbol].price
        return {
            "account": lots.account,
            "symbol": lots.symbol,
            "shares": rounded(shares, 9),
            "loss": cents((lot.basis or ZERO) - shares * price),
            "status": "wash" if outcome.washed_by else "unknown" if doubts else "clear",
            "lot": lot.acquired,
            "basis": cents(lot.basis or ZERO),
            "value": cents(shares * price),
            "price_date": last_price and last_price.date,
            **term_of(lot, self.day),
            "tax_saving": cents(-(outcome.tax or ZERO)),
            "carried_forward": outcome.carried,
            "disallowed": outcome.disallowed,
            "lost_for_good": outcome.lost,
            "washed_by": outcome.washed_by,
            "clears_on": self.what_if.clears_on([lot]),
            "unknown_because": doubts,
            "default_sale": {
                "method": lots.method,
                "is_this_lot": lots.open[0] is lot,
                "lots": list(dict.fromkeys(sale.lot.acquired for sale in default.sales)),
                "gain": default.gain,
                "disallowed": default.disallowed,
            },
            "reinvestments": [each for each in self.reinvestments if each["symbol"] in group],
            "swap_partners": self._swap_partners(lots.symbol),
            "do_not_buy_through": self.do_not_buy_through,
        }

    def _swap_partners(self, symbol: str) -> list[str]:
        """Declared either way round, and not one whose purchase would itself wash a loss."""
        declared = self.policy.swap_partners
        partners = [
            *declared.get(symbol, ()),
            *(other for other, listed in declared.items() if symbol in listed),
        ]
        barred = {*self.policy.identical_to(symbol), *(row["symbol"] for row in self.do_not_buy)}
        return [partner for partner in dict.fromkeys(partners) if partner not in barred]

    @cached_property
    def do_not_buy(self) -> list[Row]:
        return wash_risks.do_not_buy(self.household, self.policy, self.promised)

    @cached_property
    def summary(self) -> Row:
        """The totals are for selling every losing lot together, which is not the sum of selling each alone."""
        together, year = self.what_if.sell(self.losers), self.what_if.year
        realised, carryover = self.years.realised(year), self.years.carryover(year)
        return {
            "date": self.day,
            "last_trading_day": trading_day_through(date(year, 12, 31)),
            "lots": len(self.losers),
            "loss": cents(together.disallowed - (together.gain or ZERO)),
            "disallowed": together.disallowed,
            "tax_saving": cents(-(together.tax or ZERO)),
            "carried_forward": together.carried,
            "realised": {"short_term": cents(realised.short), "long_term": cents(realised.long)},
            "carryover": {"short_term": cents(carryover.short), "long_term": cents(carryover.long)},
            "rates": rates_of(self.policy),
            "out_of_date": [
                {"account": each.name, "complete_through": each.through, "fetch": each.export}
                for each in self.out_of_date
            ],
            "do_not_buy": self.do_not_buy,
            "reinvestments": self.reinvestments,
            "turning_long_term": sorted(self._turning_long_term(), key=lambda row: row["long_term_on"]),
            "warnings": list(self._warnings()),
        }

    def _turning_long_term(self) -> Iterator[Row]:
        for position, holding in self._taxable():
            for lot in holding.lots.open:
                term = term_of(lot, self.day)
                if term["long_term_on"] and term["days_to_long_term"] <= _SOON_DAYS:
                    gain = (
                        None
                        if not holding.price or lot.basis is None
                        else cents(lot.shares * holding.price - lot.basis)
                    )
                    where = {"account": holding.account, "symbol": position.symbol, "lot": lot.acquired}
                    yield {
                        **where,
                        "shares": rounded(lot.shares, 9),
                        "gain": gain,
                        "long_term_on": term["long_term_on"],
                    }

    def _warnings(self) -> Iterator[str]:
        passed_over: dict[str, list[str]] = {}
        for position, holding in self._taxable():
            if holding.price is None:
                reason = position.unvalued or "a split is in doubt"
            elif shares_in(lot for lot in holding.lots.open if lot.basis is None):
                reason = "the basis of some lots is not known; import the account's lots"
            else:
                continue
            passed_over.setdefault(reason, []).append(f"{position.symbol} in {holding.account}")
        for reason, names in passed_over.items():
            yield f"Not assessed: {some_of(names)}, because {reason}."
        if unknown := self.years.unknown(self.day.year):
            yield (
                f"This year's gains leave out {counted(len(unknown), 'sale')} of "
                "unknown basis or term, so the saving may differ."
            )
        for group in self.policy.identical:
            closes = [
                each.price.close
                for symbol in group
                if (each := self.portfolio.positions.get(symbol)) and each.price
            ]
            if closes and max(closes) > min(closes) * 2:
                yield f"{some_of(group)} are matched share for share, which is rough at such different prices."


def rates_of(policy: TaxPolicy) -> Row:
    return {
        "short_term": policy.short_term_rate,
        "long_term": policy.long_term_rate,
        "assumed": policy.rates_are_assumed,
    }
