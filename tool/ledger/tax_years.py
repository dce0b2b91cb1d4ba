"""Realised gains by year, each year's loss carrying into the next."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from tool.book.models.account import CashRow
from tool.book.models.tax import TaxPolicy
from tool.ledger.household import Household
from tool.ledger.lots import ZERO
from tool.ledger.netting import Netted, Terms, net
from tool.ledger.sales import Sale


def by_term(sales: Iterable[Sale]) -> Terms:
    """Leaves out any sale whose gain or term is not known."""
    short = long = ZERO
    for sale in sales:
        gain, term = sale.gain, sale.term
        if gain is not None and term == "long":
            long += gain
        elif gain is not None and term == "short":
            recast = sale.recast_loss
            short += gain + recast
            long -= recast
    return Terms(short, long)


class TaxYears:
    def __init__(self, household: Household, policy: TaxPolicy) -> None:
        self.policy = policy
        self.sales: defaultdict[int, list[Sale]] = defaultdict(list)
        for sale in household.sales:
            self.sales[sale.sold.year].append(sale)
        # A fund's long-term distributions net with sales. Its short-term ones are taxed as dividends.
        self.distributions: defaultdict[int, Decimal] = defaultdict(Decimal)
        for ledger in household.ledgers.values():
            for row in ledger.account.transactions if ledger.is_taxable else ():
                if type(row) is CashRow and row.kind == "long_term_gain" and row.date <= household.through:
                    self.distributions[row.date.year] += row.amount
        self._first_year = min([*self.sales, *self.distributions, *policy.carryover], default=9999)
        self._realised: dict[int, Terms] = {}
        self._carried: dict[int, Terms] = {}

    def realised(self, year: int) -> Terms:
        if year not in self._realised:
            self._realised[year] = by_term(self.sales[year])
        return self._realised[year]

    def unknown(self, year: int) -> list[Sale]:
        return [sale for sale in self.sales[year] if sale.lot.basis is None or sale.lot.held_since is None]

    def carryover(self, year: int) -> Terms:
        """As the policy states it for that year, or else as the ledger's earlier years give it."""
        if stated := self.policy.carryover.get(year):
            return Terms(-abs(stated.short_term), -abs(stated.long_term))
        if year not in self._carried and year > self._first_year:
            self._carried[year] = self.netted(year - 1).carried_forward
        return self._carried.get(year, Terms())

    def netted(self, year: int, extra: Terms | None = None) -> Netted:
        so_far = self.realised(year).plus(Terms(long=self.distributions[year])).plus(self.carryover(year))
        return net(so_far.plus(extra or Terms()), self.policy)

    def effect(self, year: int, sales: list[Sale]) -> tuple[Decimal, Decimal] | None:
        """What sales would add to the year's tax, and to the loss carried forward. None if a basis is unknown.

        Where a term is unknown, it is taken as the one that costs more.
        """
        if any(sale.gain is None for sale in sales):
            return None
        undated = sum((sale.gain or ZERO for sale in sales if sale.term is None), ZERO)
        before, extra = self.netted(year), by_term(sales)
        guesses = (Terms(short=undated), Terms(long=undated)) if undated else (Terms(),)
        after = max(
            (self.netted(year, extra.plus(guess)) for guess in guesses), key=lambda netted: netted.tax
        )
        return after.tax - before.tax, sum(before.carried_forward) - sum(after.carried_forward) + ZERO
