"""What a plan's sales do to the year's tax, and what waiting would save."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from tool.book.models.trade_plan import Wait
from tool.core.doubts import Doubt, all_of
from tool.core.figures import cents
from tool.core.names import some_of
from tool.ledger.doubts import distinct
from tool.ledger.lots import ZERO
from tool.ledger.netting import Terms
from tool.ledger.sales import Sale, months_later
from tool.ledger.tax_years import by_term
from tool.portfolio.tax.harvest import SOON_DAYS, Harvest

# Less than this is no reason to wait.
WORTH_SAYING = Decimal(1)


class PlanTax:
    """`sales` holds each trade's. A trade's tax is what it adds to those before it, so that they add up."""

    def __init__(self, harvest: Harvest, sales: list[list[Sale]]) -> None:
        self._harvest, self._years, self.year = harvest, harvest.years, harvest.what_if.year
        # On the year's last day, a sale that must wait falls in the next.
        self._next_years = [sale for each in sales for sale in each if sale.sold.year > self.year]
        sales = [[sale for sale in each if sale.sold.year == self.year] for each in sales]
        self._sales = [sale for each in sales for sale in each]
        self._gains = by_term(self._sales)[0]
        self.of_trades: list[Decimal | None] = []
        self.carried_by_trades: list[Decimal | None] = []
        known: list[Sale] = []
        tax = carried = cents(ZERO)
        for each in sales:
            if not each:
                self.of_trades.append(cents(ZERO))
                self.carried_by_trades.append(cents(ZERO))
            elif effect := self._years.effect(self.year, known + each):
                known += each
                self.of_trades.append(cents(effect[0]) - tax)
                self.carried_by_trades.append(cents(effect[1]) - carried)
                tax, carried = cents(effect[0]), cents(effect[1])
            else:
                self.of_trades.append(None)
                self.carried_by_trades.append(None)
        self.tax: Decimal | None = None if None in self.of_trades else tax
        self.carried: Decimal | None = None if self.tax is None else carried

    def doubts(self) -> list[Doubt]:
        doubts: list[Doubt | None] = [
            Doubt(
                f"the sale of {each.symbol} on {each.sold} is left out, as it counts in {each.sold.year}'s tax"
            )
            for each in self._next_years
        ]
        if not self._sales:
            return distinct(doubts)
        doubts += [sale.doubt or self._harvest.portfolio.doubt_of(sale.lot) for sale in self._sales]
        doubts += self._harvest.doubts_of_year
        if unknown := self._years.unknown(self.year):
            cause = (
                f"{self.year}'s gains leave out sales of {some_of(sorted({each.symbol for each in unknown}))}"
            )
            doubts.append(Doubt(f"{cause} of unknown basis or date", "see `tool tax gains`"))
        if unknown := by_term(self._sales)[1]:
            symbols = some_of(sorted({each.symbol for each in unknown}))
            doubts.append(
                Doubt(f"the basis or date of the {symbols} to be sold is not known", "import its lots")
            )
        losers = dict.fromkeys(sale.symbol for sale in self._sales if sale.unmatched)
        if unseen := [doubt for symbol in losers for doubt in self._harvest.doubts(symbol, [])]:
            why = all_of(unseen)
            doubts.append(Doubt(f"a wash sale cannot be ruled out, because {why.cause}", why.remedy))
        return distinct(doubts)

    def waiting(self, sales: list[Sale]) -> list[Wait]:
        if any(sale.gain is None or sale.sold.year > self.year for sale in sales):
            return []
        return [*self._for_long_term(sales), *self._for_wash(sales)]

    def _for_long_term(self, sales: list[Sale]) -> Iterator[Wait]:
        """Until the gains that turn soon have turned, and until all have."""
        turning: list[tuple[date, Decimal]] = [
            (months_later(sale.lot.held_since, 12), sale.gain)
            for sale in sales
            if sale.term == "short" and sale.lot.held_since and sale.gain and sale.gain > 0
        ]
        days = [day for day, _ in turning]
        soon = [day for day in days if (day - sales[0].sold).days <= SOON_DAYS]
        saved = ZERO
        for until in sorted({max(each) for each in (soon, days) if each}):
            gain = sum((gain for day, gain in turning if day <= until), ZERO)
            if (saves := self._saved_by(Terms(-gain, gain))) >= saved + WORTH_SAYING:
                saved = saves
                yield Wait(reason="long_term", until=until, saves=saves)

    def _for_wash(self, sales: list[Sale]) -> Iterator[Wait]:
        washed = [sale for sale in sales if sale.disallowed]
        if not washed or not (until := self._harvest.what_if.clears_on(sale.lot for sale in washed)):
            return
        group, holder = self._harvest.policy.identical_to(washed[0].symbol), washed[0].lot.holder
        # The plan may sell the shares that took over the loss, and then has it already.
        if any(
            each.lot.deferred and each.symbol in group and each.lot.holder is not holder
            for each in self._sales
        ):
            return
        long = sum((sale.disallowed for sale in washed if sale.term == "long"), ZERO)
        short = sum((sale.disallowed for sale in washed), ZERO) - long
        yield Wait(reason="wash", until=until, saves=self._saved_by(Terms(-short, -long)))

    def _saved_by(self, change: Terms) -> Decimal:
        now, later = (self._years.netted(self.year, each) for each in (self._gains, self._gains.plus(change)))
        return cents(now.tax - later.tax)
