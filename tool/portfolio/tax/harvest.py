"""Losing lots in taxable accounts, and what selling each would do to this year's tax."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from tool.core.calendar import trading_day_through
from tool.core.doubts import Doubt
from tool.core.figures import cents, rounded
from tool.core.names import counted, some_of
from tool.core.text import capitalized
from tool.ledger.completeness import stale_accounts
from tool.ledger.doubts import distinct, of_shares
from tool.ledger.lots import ZERO, Lot, Lots, as_one_lot
from tool.ledger.sales import listed_together
from tool.ledger.tax_years import TaxYears
from tool.ledger.washes import WINDOW
from tool.portfolio.identical import in_todays_tickers
from tool.portfolio.prices import Prices
from tool.portfolio.tax import open_options, wash_risks
from tool.portfolio.tax.promised_sales import promised_sales
from tool.portfolio.tax.rows import (
    Barred,
    HarvestSummary,
    LosingLot,
    TurningLongTerm,
    in_cents,
    rates_of,
)
from tool.portfolio.tax.sale_preview import Pick, WhatIf, term_of
from tool.portfolio.tax.year_doubts import YearDoubts
from tool.portfolio.valuation import Holding, Portfolio, Position

SOON_DAYS = 30
_ALL_STALE = Doubt(
    "their last closes are older than max_price_age_days", "run `tool review gather`, or add closes"
)


class Caveat(NamedTuple):
    """A doubt, and what it does to the harvest if its cause does not say."""

    doubt: Doubt
    effect: str = ""

    def __str__(self) -> str:
        return f"{self.effect}, because {self.doubt}" if self.effect else str(self.doubt)


def turns_soon(lot: Lot, day: date) -> date | None:
    """The day on which it turns long-term, if that is near."""
    turns = term_of(lot, day)["long_term_on"]
    return turns if turns and (turns - day).days <= SOON_DAYS else None


class Harvest:
    def __init__(self, prices: Prices, portfolio: Portfolio) -> None:
        self.prices = prices
        self.household = household = prices.household
        self.portfolio = portfolio
        self.policy = in_todays_tickers(prices.book.tax, prices.identity)
        self.day = prices.day
        self.years = TaxYears(household, self.policy)
        self.year_doubts = YearDoubts(self.years, prices)
        self.what_if = WhatIf(household, self.years, portfolio.doubt_of)
        self.out_of_date = stale_accounts(household)
        self.reinvestments = list(wash_risks.expected_reinvestments(prices))
        self.promised = list(promised_sales(prices, portfolio))
        self._risks: dict[str, tuple[list[Lot], list[Doubt]]] = {}
        self.do_not_buy_through = self.what_if.trade_day + WINDOW

    def _taxable(self) -> Iterator[tuple[Position, Holding]]:
        for position in self.portfolio.positions.values():
            for holding in position.holdings:
                if holding.lots.kind == "taxable":
                    yield position, holding

    @cached_property
    def losers(self) -> list[Pick]:
        picks = (
            Pick(lot, lot.shares, price, self.what_if.day)
            for position, holding in self._taxable()
            if (price := position.firm_price(holding))
            for lot in holding.lots.open
        )
        return [pick for pick in picks if cents(pick.loss) > 0]

    @cached_property
    def doubts_of_losers(self) -> list[Doubt]:
        return distinct(self.portfolio.doubt_of(pick.lot) for pick in self.losers)

    @cached_property
    def doubts_of_year(self) -> list[Doubt]:
        """About the gains so far, on which the tax of any further sale depends."""
        return self.year_doubts.of_tax(self.what_if.year)

    @cached_property
    def losing_lots(self) -> list[list[Pick]]:
        """The losers as they are listed, each with its pieces."""
        picks = {pick.lot: pick for pick in self.losers}
        return [[picks[lot] for lot in pieces] for pieces in listed_together(picks, self.what_if.day)]

    @cached_property
    def ranked(self) -> list[list[Pick]]:
        """By the tax that each would save this year if it alone were sold, then by the size of its loss."""

        def rank(pieces: list[Pick]) -> tuple[object, ...]:
            outcome, lots = self.what_if.sell(pieces), pieces[0].lot.holder
            return outcome.tax, outcome.gain, -sum(pick.loss for pick in pieces), lots.account, lots.symbol

        return sorted(self.losing_lots, key=rank)

    def doubts(self, symbol: str, sold: list[Lot]) -> list[Doubt]:
        """Why a sale of these lots cannot be called clear, though no known purchase would wash it."""
        if symbol not in self._risks:
            group = self.policy.identical_to(symbol)
            unseen = list(wash_risks.unseen_purchases(self.prices, group))
            unseen += open_options.risks_to_a_loss(self.household, group)
            unseen += of_shares(self.household.ledgers.values(), *group)
            self._risks[symbol] = wash_risks.undated_lots(self.household, group), unseen
        undated, unseen = self._risks[symbol]
        doubts = distinct(
            [*map(self.portfolio.doubt_of, sold), *unseen, *(each.doubt for each in self.out_of_date)]
        )
        for name in sorted({lot.holder.account for lot in undated if lot not in sold}):
            cause = f"{name} holds shares with no purchase date"
            doubts.append(Doubt(cause, "import its lots or its recent transactions"))
        return doubts

    def row(self, pieces: list[Pick]) -> LosingLot:
        sold = [pick.lot for pick in pieces]
        lot, price = as_one_lot(sold), pieces[0].price
        lots, shares, outcome = lot.holder, lot.shares, self.what_if.sell(pieces)
        default = self.what_if.in_order(lots.open, shares, price)
        doubts, group = self.doubts(lots.symbol, sold), self.policy.identical_to(lots.symbol)
        close = self.portfolio.positions[lots.symbol].close
        return {
            "account": lots.account,
            "symbol": lots.symbol,
            "shares": rounded(shares, 9),
            "loss": cents(sum((pick.loss for pick in pieces), ZERO)),
            "status": "wash" if outcome.washed_by else "unknown" if doubts else "clear",
            "lot": lot.acquired,
            "basis": cents(sum((pick.basis or ZERO for pick in pieces), ZERO)),
            "value": cents(shares * price),
            "price_date": close.date if close else None,
            **term_of(lot, self.what_if.day),
            "tax_saving": cents(-(outcome.tax or ZERO)),
            "carried_forward": outcome.carried,
            "disallowed": outcome.disallowed,
            "lost_for_good": outcome.lost,
            "washed_by": outcome.washed_by,
            "clears_on": self.what_if.clears_on([lot]),
            "unknown_because": list(map(str, doubts)),
            "default_sale": {
                "method": lots.method,
                "is_this_lot": set(lots.open[: len(sold)]) == set(sold),
                "lots": list(dict.fromkeys(sale.lot.acquired for sale in default.sales)),
                "gain": default.gain,
                "disallowed": default.disallowed,
            },
            "reinvestments": [each for each in self.reinvestments if each["symbol"] in group],
            "uncovers": open_options.uncovered_by(self.household, lots, shares),
            "swap_partners": self.swap_partners(lots.symbol),
            "do_not_buy_through": self.do_not_buy_through,
        }

    def swap_partners(self, symbol: str) -> list[str]:
        """Not one whose purchase would itself wash a loss."""
        barred = {*self.policy.identical_to(symbol), *(row["symbol"] for row in self.do_not_buy)}
        return [partner for partner in self.policy.partners_of(symbol) if partner not in barred]

    @cached_property
    def do_not_buy(self) -> list[Barred]:
        return wash_risks.do_not_buy(self.prices, self.policy, self.promised)

    @cached_property
    def summary(self) -> HarvestSummary:
        """The totals are for selling every losing lot together, which is not the sum of selling each alone."""
        together, year = self.what_if.sell(self.losers), self.what_if.year
        return {
            "date": self.day,
            "tax_year": year,
            "last_trading_day": trading_day_through(date(year, 12, 31)),
            "lots": len(self.losing_lots),
            "loss": cents(together.disallowed - (together.gain or ZERO)),
            "disallowed": together.disallowed,
            "tax_saving": cents(-(together.tax or ZERO)),
            "carried_forward": together.carried,
            "realised": in_cents(self.years.realised(year)),
            "carryover": in_cents(self.years.carryover(year)),
            "rates": rates_of(self.policy),
            "out_of_date": [
                {
                    "account": each.name,
                    "complete_through": each.through,
                    "fetch": each.export,
                    "cause": doubt.cause,
                    "remedy": doubt.remedy,
                }
                for each in self.out_of_date
                if (doubt := each.doubt)
            ],
            "do_not_buy": self.do_not_buy,
            "reinvestments": self.reinvestments,
            "turning_long_term": sorted(self._turning_long_term(), key=lambda row: row["long_term_on"]),
            "warnings": [f"{capitalized(text)}." for text in map(str, self.caveats)] + list(self.uncovered()),
        }

    def uncovered(self) -> Iterator[str]:
        losing: dict[Lots, Decimal] = {}
        for pick in self.losers:
            losing[pick.lot.holder] = losing.get(pick.lot.holder, ZERO) + pick.shares
        for lots, shares in losing.items():
            if contracts := open_options.uncovered_by(self.household, lots, shares):
                yield open_options.warning(lots, contracts)

    def _turning_long_term(self) -> Iterator[TurningLongTerm]:
        for position, holding in self._taxable():
            price = position.firm_price(holding)
            soon = [lot for lot in holding.lots.open if turns_soon(lot, self.day)]
            for lot in map(as_one_lot, listed_together(soon, self.day)):
                if turns := turns_soon(lot, self.day):
                    yield {
                        "account": holding.account,
                        "symbol": position.symbol,
                        "lot": lot.acquired,
                        "shares": rounded(lot.shares, 9),
                        "gain": None
                        if not price or lot.basis is None
                        else cents(lot.shares * price - lot.basis),
                        "long_term_on": turns,
                    }

    @cached_property
    def caveats(self) -> list[Caveat]:
        return [*self.caveats_of_loss, *self._caveats_of_saving()]

    def _caveats_of_saving(self) -> list[Caveat]:
        found = []
        if unknown := self.years.unknown(self.what_if.year):
            sales = counted(len(unknown), "sale")
            cause = f"this year's gains leave out {sales} of unknown basis or term, so the saving may differ"
            found.append(Caveat(Doubt(cause)))
        found += [
            Caveat(doubt, "the saving may differ")
            for doubt in self.doubts_of_year
            if doubt not in self.doubts_of_losers
        ]
        return found

    @cached_property
    def caveats_of_loss(self) -> list[Caveat]:
        """Why the total of the losses may be short or rough."""
        found = [Caveat(why, f"not assessed: {some_of(names)}") for why, names in self._passed_over().items()]
        for group in self.policy.identical:
            held = (self.portfolio.positions.get(symbol) for symbol in group)
            closes = [each.close.price for each in held if each and each.close]
            if closes and max(closes) > min(closes) * 2:
                cause = (
                    f"{some_of(group)} are matched share for share, which is rough at such different prices"
                )
                found.append(Caveat(Doubt(cause)))
        return found

    def _passed_over(self) -> dict[Doubt, list[str]]:
        stale = {position.close.stale for position, _ in self._taxable() if position.close} - {None}
        found: dict[Doubt, list[str]] = {}
        for position, holding in self._taxable():
            if (price := position.firm_price(holding)) is None:
                why = position.doubt or Doubt(position.unvalued or "it has no value")
                if why in stale and len(stale) > 1:
                    why = _ALL_STALE
            elif any(lot.basis is None and lot.shares for lot in holding.lots.open):
                why = Doubt("the basis of some lots is not known", "import the account's lots")
            elif unsure := [
                lot.discount
                for lot in holding.lots.open
                if lot.discount and lot.basis_if_sold(self.what_if.day, lot.shares * price) is None
            ]:
                why = unsure[0].doubt(position.symbol, self.what_if.day)
            elif gifts := [
                lot.gift
                for lot in holding.lots.open
                if lot.gift and lot.basis_if_sold(self.what_if.day, lot.shares * price) is None
            ]:
                why = gifts[0].doubt(position.symbol)
            else:
                continue
            found.setdefault(why, []).append(f"{position.symbol} in {holding.account}")
        return found
