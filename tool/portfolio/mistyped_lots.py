"""The lots and sales that rest on a mistyped trade, wherever its shares have gone since.

A lot keeps the number of its purchase through transfers, renames, mergers, spin-offs and splits, so that is what is
followed. From there the doubt reaches the shares that it is averaged with, and those that would wash its loss.
"""

from datetime import date
from weakref import WeakKeyDictionary

from tool.core.doubts import Doubt
from tool.ledger.doubts import Replacements, open_lots
from tool.ledger.household import Household
from tool.ledger.lots import Lot, Lots
from tool.ledger.sales import Sale
from tool.portfolio.mistyped_trades import mistyped
from tool.portfolio.prices import Prices


class MistypedLots:
    def __init__(self, prices: Prices) -> None:
        self._purchases: dict[int, Doubt] = {}
        self._selling_rows: dict[tuple[str, int | None], Doubt] = {}
        # The purchases whose open shares would wash a loss in doubt.
        self._replacements: dict[int, Doubt] = {}
        # The holdings at average cost, each with the day from which the average is in doubt.
        self._averages: dict[Lots, tuple[date, Doubt]] = {}
        self.sales: dict[Sale, Doubt] = {}
        household = prices.household
        for name, ledger in household.ledgers.items():
            for each in mistyped(ledger, ledger.changes, prices):
                if each.purchase is None:
                    self._selling_rows[name, each.problem.row] = each.doubt(name)
                else:
                    self._purchases[each.purchase] = each.doubt(name)
        if self._purchases or self._selling_rows:
            self._follow(household)
        self._by_origin = {_origin(sale): doubt for sale, doubt in self.sales.items()}

    def doubt_of(self, sale: Sale) -> Doubt | None:
        """The ledger's own, or else a mistyped trade's. The sale may be a piece, or the pieces joined."""
        return sale.doubt or (self._by_origin.get(_origin(sale)) if self._by_origin else None)

    def of_lots(self, lots: Lots) -> dict[int, Doubt]:
        """Of the open lots, by their purchase."""
        if not (self._purchases or self._replacements):
            return {}
        return {
            lot.purchase: doubt
            for lot in lots.open
            if (doubt := self._of_cost(lot, date.max) or self._replacements.get(lot.purchase))
        }

    def _of_cost(self, lot: Lot, day: date) -> Doubt | None:
        since, of_average = self._averages.get(lot.holder, (day, None))
        return self._purchases.get(lot.purchase) or (of_average if since <= day else None)

    def _follow(self, household: Household) -> None:
        held = (lot for ledger in household.ledgers.values() for lot in open_lots(ledger))
        for lot in (*(sale.lot for sale in household.sales), *held):
            if doubt := self._purchases.get(lot.purchase):
                self._average_in(lot, lot.acquired or date.min, doubt)
        replacements = Replacements(household.ledgers, household.sales, household.washes.group_of)
        for sale in household.sales:
            own = self._selling_rows.get((sale.lot.holder.account, sale.row))
            if own := own or self._of_cost(sale.lot, sale.sold):
                self.sales[sale] = own
            # As with the ledger's own doubts, it goes past the first replacement only through losses that were washed.
            if doubt := own or (self.sales.get(sale) if sale.disallowed else None):
                for lot, later in replacements.of(sale):
                    self._average_in(lot, max(sale.sold, lot.acquired or date.min), doubt)
                    if later:
                        self.sales.setdefault(later, doubt)
                    else:
                        self._replacements.setdefault(lot.purchase, doubt)

    def _average_in(self, lot: Lot, day: date, doubt: Doubt) -> None:
        if lot.holder.method == "average":
            self._averages[lot.holder] = min((day, doubt), self._averages.get(lot.holder, (day, doubt)))


def _origin(sale: Sale) -> tuple[str, date, int | None, int]:
    return sale.lot.holder.account, sale.sold, sale.row, sale.lot.purchase


# The values and the taxes both ask.
_FOUND: WeakKeyDictionary[Prices, MistypedLots] = WeakKeyDictionary()


def mistyped_lots(prices: Prices) -> MistypedLots:
    if prices not in _FOUND:
        _FOUND[prices] = MistypedLots(prices)
    return _FOUND[prices]
