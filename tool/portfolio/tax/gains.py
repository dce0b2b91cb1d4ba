"""A year's realized gains, and the rows of Form 8949."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from operator import attrgetter
from typing import TypedDict

from tool.core.figures import cents, cents_or_none, money, rounded
from tool.core.names import counted, some_of
from tool.ledger.completeness import stale_accounts
from tool.ledger.differences import Compared, Figures, Reason, ours, theirs
from tool.ledger.household import Household
from tool.ledger.lots import ZERO, total
from tool.ledger.open_positions import OpenPosition
from tool.ledger.sales import Sale, joined
from tool.ledger.tax_years import TaxYears
from tool.ledger.washes import WINDOW
from tool.portfolio.mistyped_lots import mistyped_lots
from tool.portfolio.prices import Prices
from tool.portfolio.tax.rows import ByTerm, Held, TaxRates, in_cents, rates_of
from tool.portfolio.tax.year_doubts import YearDoubts

Source = TypedDict("Source", {"from": str})


class CarriedIn(ByTerm, Source):
    """`from` is `policy` or `ledger`."""


class UnknownSales(TypedDict):
    sales: int
    proceeds: Decimal
    gain: Decimal | None


class GainsSummary(ByTerm):
    year: int
    disallowed: Decimal
    lost_for_good: Decimal
    long_term_distributions: Decimal
    carryover: CarriedIn
    taxable: ByTerm
    deduction: Decimal
    carried_forward: ByTerm
    estimated_tax: Decimal
    rates: TaxRates
    complete: bool
    doubts: list[str]
    unknown: UnknownSales


class SaleRow(Held):
    shares: Decimal
    acquired: date | None
    sold: date
    proceeds: Decimal
    basis: Decimal | None
    disallowed: Decimal
    gain: Decimal | None
    term: str | None
    note: str | None
    provisional: bool


class Side(TypedDict):
    shares: Decimal
    proceeds: Decimal | None
    basis: Decimal | None
    disallowed: Decimal
    gain: Decimal | None
    term: str | None


class ComparedRow(Held):
    """`difference` is our gain less the broker's."""

    acquired: date | None
    sold: date
    ours: Side | None
    broker: Side
    difference: Decimal | None
    reasons: list[Reason]
    explanation: str | None


class Gains:
    def __init__(self, household: Household, prices: Prices, year: int) -> None:
        self.household = household
        self.policy = policy = prices.book.tax
        self.year = year
        self.years = TaxYears(household, policy)
        self.sales = joined(self.years.sales[year])
        self.compared = self.years.compared(year)
        self._year_doubts = YearDoubts(self.years, prices)
        self.doubts = self._year_doubts.of_tax(year)
        self._doubt_of = mistyped_lots(prices).doubt_of

    def summary(self) -> GainsSummary:
        years, year = self.years, self.year
        netted, unknown = years.netted(year), years.unknown(year)
        return {
            "year": year,
            **in_cents(years.realised(year)),
            "disallowed": cents(sum(map(attrgetter("disallowed"), self.sales), ZERO)),
            "lost_for_good": cents(sum(filter(None, map(attrgetter("lost"), self.sales)), ZERO)),
            "long_term_distributions": cents(years.distributions[year]),
            "carryover": {
                **in_cents(years.carryover(year)),
                "from": "policy" if year in self.policy.carryover else "ledger",
            },
            "taxable": in_cents(netted.taxable),
            "deduction": cents(netted.deduction),
            "carried_forward": in_cents(netted.carried_forward),
            "estimated_tax": cents(netted.tax),
            "rates": rates_of(self.policy),
            "complete": not unknown and not self.doubts,
            "doubts": list(map(str, self.doubts)),
            "unknown": {
                "sales": len(unknown),
                "proceeds": cents(sum((sale.proceeds for sale in unknown), ZERO)),
                "gain": cents_or_none(total(sale.gain for sale in unknown)),
            },
        }

    def warnings(self) -> Iterator[str]:
        today = self.household.through
        if unknown := self.years.unknown(self.year):
            symbols = some_of(dict.fromkeys(sale.lot.holder.symbol for sale in unknown))
            yield (
                f"Left out of the totals: {counted(len(unknown), 'sale')} of "
                f"{symbols}, whose basis or term is not known. Import the broker's realized gains, lot by lot."
            )
        if lacking := sorted({sale.symbol for sale in unknown if sale.lot.behind}):
            yield f"The account lacks a split of {some_of(lacking)} that came before those sales; see tool validate."
        if any(sale.lot.basis is None for sale in unknown):
            yield "If one of those was at a loss, the basis of shares bought within 30 days of it is higher than shown."
        yield from (doubt.sentence for doubt in self.doubts)
        yield from self._year_doubts.partial_years.warnings(self.year)
        if unlisted := self._not_in_report():
            symbols = some_of(dict.fromkeys(sale.lot.holder.symbol for sale in unlisted))
            yield f"Not in the broker's report, and so not compared: {counted(len(unlisted), 'sale')} of {symbols}."
        if open_losses := [sale for sale in self.sales if sale.unmatched and sale.sold + WINDOW >= today]:
            loss = money(cents(sum((sale.open_loss for sale in open_losses), ZERO)))
            yield f"{loss} of the losses can still be washed by a purchase through {open_losses[-1].sold + WINDOW}."
        if before_fees := self._before_fees():
            yield (
                f"Webull's file has no fees, so the gains in {some_of(before_fees)} are a little high: "
                "by cents on a typical sale. Take the proceeds from your Form 1099-B."
            )
        if any(sale.uncertain for sale in self.sales):
            yield "A purchase in a 401(k) or HSA is counted as washing a loss for good. No ruling settles that."
        needed = min(self.sales[-1].sold + WINDOW, today - timedelta(1)) if self.sales else None
        if stale := [
            each.name for each in stale_accounts(self.household) if needed and not each.covers(needed)
        ]:
            yield f"Not known to be up to date, so a wash may be missed: {some_of(stale)}."

    def _before_fees(self) -> list[str]:
        sellers = dict.fromkeys(sale.lot.holder.account for sale in self.sales)
        return [name for name in sellers if self.household.ledgers[name].account.broker == "webull"]

    def form_8949(self) -> str:
        from tool.portfolio.tax.form_8949 import form_8949

        return form_8949(self.years.sales[self.year], self.compared, self.years.differences, self._doubt_of)

    def listed_row(self, item: Sale | Compared) -> SaleRow | ComparedRow:
        return (
            _sale_row(item, self._doubt_of(item) is not None)
            if isinstance(item, Sale)
            else _compared_row(item)
        )

    def beside_broker(self) -> list[Compared]:
        """Those in doubt first, then the others that differ."""
        return sorted(self.compared, key=lambda each: (not each.doubt, not each.reasons))

    def _not_in_report(self) -> list[Sale]:
        """Of the accounts that have a report for the year."""
        accounts = {each.pair.account for each in self.compared}
        listed = {sale for each in self.compared for sale in each.pair.sales}
        return joined(
            sale
            for sale in (self.years.sales[self.year] if accounts else ())
            if sale.lot.holder.account in accounts and sale not in listed and not sale.is_of_money_fund
        )


def _sale_row(sale: Sale, is_doubted: bool) -> SaleRow:
    lot = sale.lot
    return {
        "account": lot.holder.account,
        "symbol": lot.holder.symbol,
        "shares": rounded(lot.shares, 9),
        "acquired": lot.acquired,
        "sold": sale.sold,
        "proceeds": cents(sale.proceeds),
        "basis": cents_or_none(lot.basis),
        "disallowed": cents(sale.disallowed),
        "gain": cents_or_none(sale.gain),
        "term": sale.term,
        "note": sale.what
        or (lot.holder.describe(lot.shares) if isinstance(lot.holder, OpenPosition) else None),
        "provisional": is_doubted,
    }


def _compared_row(compared: Compared) -> ComparedRow:
    pair = compared.pair
    our, their = ours(pair.sales), theirs(pair.rows)
    days = {sale.lot.acquired for sale in pair.sales} or {row.acquired for row in pair.rows}
    our_gain, their_gain = (cents_or_none(our.gain) if pair.sales else None), cents_or_none(their.gain)
    return {
        "account": pair.account,
        "symbol": pair.symbol,
        "acquired": days.pop() if len(days) == 1 else None,
        "sold": pair.sold,
        "ours": _side(our) if pair.sales else None,
        "broker": _side(their),
        "difference": None if our_gain is None or their_gain is None else our_gain - their_gain,
        "reasons": list(compared.reasons),
        "explanation": "; ".join(compared.reasons.values()) or None,
    }


def _side(figures: Figures) -> Side:
    return {
        "shares": rounded(figures.shares, 9),
        "proceeds": cents_or_none(figures.proceeds),
        "basis": cents_or_none(figures.basis),
        "disallowed": cents(figures.disallowed),
        "gain": cents_or_none(figures.gain),
        "term": " and ".join(sorted(figures.terms, reverse=True)) or None,
    }
