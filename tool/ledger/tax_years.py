"""Realised gains by year, each year's loss carrying into the next."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from tool.book.models.account import CashRow
from tool.book.models.tax import TaxPolicy
from tool.core.doubts import Doubt
from tool.ledger import doubts
from tool.ledger.differences import Compared, Differences
from tool.ledger.household import Household
from tool.ledger.lots import ZERO
from tool.ledger.netting import Netted, Terms, net
from tool.ledger.sales import Sale


def by_term(sales: Iterable[Sale]) -> tuple[Terms, list[Sale]]:
    """The totals, and the sales left out of them because a gain or a term is not known."""
    short = long = ZERO
    unknown = []
    for sale in sales:
        gain, lot = sale.gain, sale.lot
        if gain is None or (term := sale.term) is None:
            if not sale.is_of_money_fund:
                unknown.append(sale)
        elif term == "long":
            long += gain
        elif gain:
            short += gain
            if lot.distributions:
                short, long = short + sale.recast_loss, long - sale.recast_loss
    return Terms(short, long), unknown


class TaxYears:
    def __init__(self, household: Household, policy: TaxPolicy) -> None:
        self.policy = policy
        self.sales: defaultdict[int, list[Sale]] = defaultdict(list)
        for sale in household.sales:
            self.sales[sale.sold.year].append(sale)
        # A fund's long-term distributions net with sales. Its short-term ones are taxed as dividends.
        self.distributions: defaultdict[int, Decimal] = defaultdict(Decimal)
        self._ledgers = household.ledgers.values()
        self._unread: defaultdict[int, list[Doubt]] = defaultdict(list)
        for ledger in self._ledgers:
            for row in ledger.account.transactions if ledger.is_taxable else ():
                if type(row) is not CashRow or row.date > household.through:
                    continue
                if row.kind == "long_term_gain":
                    self.distributions[row.tax_year] += row.amount
                elif doubt := doubts.of_unread_row(ledger.name, row):
                    self._unread[row.date.year].append(doubt)
        self._first_year = min([*self.sales, *self.distributions, *policy.carryover], default=9999)
        self._by_year: dict[int, tuple[Terms, list[Sale]]] = {}
        self.differences = Differences(household)
        raised = (each.day.year for ledger in self._ledgers for each in ledger.unsettled)
        # The years in which the accounts have, or may have, a gain or a loss.
        self.recorded = {*self.sales, *self.distributions, *self._unread, *self.differences.years, *raised}
        self._compared: dict[int, list[Compared]] = {}
        self._carried: dict[int, Terms] = {}

    def _totals(self, year: int) -> tuple[Terms, list[Sale]]:
        if year not in self._by_year:
            self._by_year[year] = by_term(self.sales[year])
        return self._by_year[year]

    def realised(self, year: int) -> Terms:
        return self._totals(year)[0]

    def unknown(self, year: int) -> list[Sale]:
        return self._totals(year)[1]

    def compared(self, year: int) -> list[Compared]:
        if year not in self._compared:
            self._compared[year] = self.differences.of_year(year, self.sales[year])
        return self._compared[year]

    def doubts_in_rows(self, year: int) -> list[Doubt]:
        """What the accounts alone tell. `YearDoubts` has all of a year's doubts."""
        of_sales = [sale.doubt for sale in self.sales[year] if sale.doubt and not sale.is_of_money_fund]
        of_sales += filter(None, (each.doubt for each in self.compared(year)))
        return doubts.distinct(
            [*of_sales, *doubts.of_year(self._ledgers, "gains", year), *self._unread[year]]
        )

    def carryover(self, year: int) -> Terms:
        """As the policy states it for that year, or else as the ledger's earlier years give it."""
        if stated := self.policy.carryover.get(year):
            return Terms(-abs(stated.short_term), -abs(stated.long_term))
        if year not in self._carried and year > self._first_year:
            self._carried[year] = self.netted(year - 1).carried_forward
        return self._carried.get(year, Terms())

    def so_far(self, year: int) -> Terms:
        """All that the year nets: its sales, its funds' distributions and the carryover into it."""
        return self.realised(year).plus(Terms(long=self.distributions[year])).plus(self.carryover(year))

    def netted(self, year: int, extra: Terms | None = None) -> Netted:
        return net(self.so_far(year).plus(extra or Terms()), self.policy)

    def effect(self, year: int, sales: list[Sale]) -> tuple[Decimal, Decimal] | None:
        """What sales would add to the year's tax, and to the loss carried forward. None if a basis is unknown.

        Where a term is unknown, it is taken as the one that costs more.
        """
        if any(sale.gain is None for sale in sales):
            return None
        undated = sum((sale.gain or ZERO for sale in sales if sale.term is None), ZERO)
        before, extra = self.netted(year), by_term(sales)[0]
        guesses = (Terms(short=undated), Terms(long=undated)) if undated else (Terms(),)
        after = max(
            (self.netted(year, extra.plus(guess)) for guess in guesses), key=lambda netted: netted.tax
        )
        return after.tax - before.tax, sum(before.carried_forward) - sum(after.carried_forward) + ZERO
