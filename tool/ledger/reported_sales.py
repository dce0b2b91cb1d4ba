"""The `realized` rows of an account: the lots that each sale took, as the broker reports them.

A row that no sale takes is left to `differences.py`, which says whether the account lacks it.
"""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal

from tool.book.models.account import Exchange, Realized, Split, Trade, Transaction, Transfer
from tool.core.doubts import Doubt
from tool.ledger.account_ledger import SAME_COUNT, Ledger
from tool.ledger.lot_choices import cost_of_one, distance
from tool.ledger.lots import DUST, ZERO, Lot, Lots, cast_doubt, shares_in
from tool.ledger.sales import Sale
from tool.ledger.stated_basis import FEW_CENTS, restate
from tool.ledger.washes import WINDOW

# A typed sale may bear the day that it settled.
_DAYS_OFF = timedelta(5)


class ReportedSales:
    def __init__(self, ledger: Ledger, rows: list[Realized], sales: list[Sale]) -> None:
        self._ledger = ledger
        self._sales = sales
        self._rows = rows
        # By the `id` of a row, since two lots of one sale can be equal.
        self._left = {id(row): row.shares for row in rows}
        self._of_lot: dict[Lot, Realized] = {}
        self._by_sale: dict[tuple[str, date], list[Realized]] = {}
        for row in rows:
            self._by_sale.setdefault((row.symbol, row.date), []).append(row)
        sold = {(row.symbol, row.date) for row in ledger.account.transactions if rows and row.type == "sell"}
        for symbol, day in sorted(self._by_sale.keys() - sold):
            near = [
                (symbol, day + timedelta(off))
                for off in sorted(range(-_DAYS_OFF.days, _DAYS_OFF.days + 1), key=abs)
            ]
            if typed := next((each for each in near if each in sold and each not in self._by_sale), None):
                self._by_sale[typed] = self._by_sale.pop((symbol, day))

    def has(self, sold: Lot) -> bool:
        return sold in self._of_lot

    def lots_of(self, sale: Trade) -> list[tuple[Realized, Decimal]]:
        """The reported lots that make up the sale, with the shares of each. Empty unless they make up all of it."""
        price, wanted = sale.net_amount / sale.shares, sale.shares
        rows = self._by_sale.get((sale.symbol, sale.date), [])
        found = []
        for row in sorted(rows, key=lambda row: distance(row.proceeds and row.proceeds / row.shares, price)):
            if (count := min(wanted, self._left[id(row)])) >= DUST:
                found.append((row, count))
                wanted -= count
        if not found or wanted > SAME_COUNT * len(found):
            return []
        for row, count in found:
            self._left[id(row)] -= count
        # Reports round each lot's shares.
        found[-1] = found[-1][0], found[-1][1] + wanted
        return found

    def take(self, lots: Lots, row: Realized, count: Decimal) -> tuple[list[Lot], bool]:
        """Remove the shares, with the broker's basis and date. Also says whether the rows had that very lot."""
        cost = None if row.basis is None else row.basis / row.shares
        own = bought(lots, row.acquired, cost) if row.acquired else _costing(lots, count, cost)
        undated = lots.bought_on(None) if row.acquired else []
        if not own and not undated:
            own = _inherited_by(lots, row.acquired)
        there = shares_in(own) + shares_in(undated)
        fits = not row.acquired or count - there <= SAME_COUNT
        if own and abs(count - shares_in(own)) <= SAME_COUNT:
            count = shares_in(own)
        whole = undated[0].basis if len(undated) == 1 and not own else None
        among = [*own, *undated]
        if there < count:
            among = list(dict.fromkeys((*among, *lots.open)))
        taken = lots.take(min(count, lots.shares), among)
        for lot in taken:
            self._of_lot[lot] = row
            if row.acquired and lot not in own and lot.acquired not in {each.acquired for each in own}:
                lot.acquired = lot.held_since = row.acquired
        if cost is not None and taken:
            stated = cost * shares_in(taken)
            fits &= not restate(self._ledger, taken, stated, self._sales)
            for lot in taken if not fits and not row.acquired else ():
                # They are not the lots that the broker sold, so only its term is known.
                lot.acquired = lot.held_since = None
            if whole is not None and whole >= stated and undated[0] not in taken:
                undated[0].basis = whole - stated
                lots.refile()
        return taken, fits

    def finish(self, counted_on: dict[str, date]) -> None:
        """Link each sale to its row. `counted_on` is the last day on which the broker gave a symbol's lots."""
        own = [sale for sale in self._sales if sale.lot.holder.account == self._ledger.name]
        by_row: dict[int, list[Sale]] = {}
        for sale in own:
            if row := self._of_lot.get(sale.lot):
                sale.reported = row
                by_row.setdefault(id(row), []).append(sale)
        unreported = [sale for sale in own if not sale.reported]
        for row in self._rows:
            if row.disallowed and (pieces := by_row.get(id(row))):
                self._disallow(row, pieces, unreported, counted_on.get(row.symbol, date.min))

    def _disallow(self, row: Realized, pieces: list[Sale], unreported: list[Sale], counted_on: date) -> None:
        """The broker saw a replacement that the rows do not show, so some basis here may lack that loss."""
        extra = row.disallowed - sum(sale.disallowed for sale in pieces)
        losses = [sale for sale in pieces if sale.gain and sale.gain < 0]
        if extra <= FEW_CENTS or not losses:
            return
        for sale in losses:
            loss = -(sale.gain or ZERO)
            more = min(extra, loss)
            sale.unmatched -= sale.unmatched * more / loss
            sale.gain, sale.disallowed, extra = more - loss, sale.disallowed + more, extra - more
        doubt = Doubt(
            f"the broker washed the loss on {row.symbol} of {row.date} into shares that "
            f"{self._ledger.name} does not show",
            "import its lots, and its realized gains for later sales",
        )

        def is_near(lot: Lot) -> bool:
            return lot.holder.symbol == row.symbol and abs((lot.acquired or date.min) - row.date) <= WINDOW

        if counted_on < row.date:
            cast_doubt(doubt, (lot for lot in self._ledger.lots_of(row.symbol).open if is_near(lot)))
        for sale in unreported:
            if is_near(sale.lot) and sale.sold >= row.date and not row.date <= counted_on < sale.sold:
                cast_doubt(doubt, [sale])


def bought(lots: Lots, day: date | None, cost: Decimal | None) -> list[Lot]:
    """That day's lots, the nearest in cost first. After a wash, a broker may give the day they are held since."""
    same = lots.bought_on(day) or [lot for lot in lots.open if day and lot.held_since == day]
    if day and not same:
        near = (lot for lot in lots.open if lot.acquired and abs(lot.acquired - day) <= _DAYS_OFF)
        same = [lot for lot in near if cost and lot.basis and distance(cost_of_one(lot), cost) <= cost / 200]
    return sorted(
        same,
        key=lambda lot: min(
            distance(cost_of_one(lot), cost), distance(lot.basis and lot.basis / lot.shares, cost)
        ),
    )


def _inherited_by(lots: Lots, day: date | None) -> list[Lot]:
    """A broker may date an inheritance by its arrival, or by the purchase of the one who died."""
    return [lot for lot in lots.open if lot.is_inherited and day and day <= lot.seen]


def _costing(lots: Lots, count: Decimal, cost: Decimal | None) -> list[Lot]:
    """The one purchase that a sale with no purchase date can have been of, by its cost."""
    if cost is None:
        return []
    same = [lot for lot in lots.open if lot.basis and abs(lot.basis / lot.shares - cost) * count <= FEW_CENTS]
    return same if len({lot.acquired for lot in same}) == 1 and count - shares_in(same) <= SAME_COUNT else []


def reported_earlier(rows: list[Transaction], first_day: date) -> Iterator[tuple[str, Decimal]]:
    """The shares sold that were bought before the account's first row, counted as on that day."""
    found: dict[str, Decimal] = {}
    for row in sorted(rows, key=lambda row: (row.date, row.type != "split"), reverse=True):
        if type(row) is Realized and row.acquired and row.acquired < first_day <= row.date:
            found[row.symbol] = found.get(row.symbol, ZERO) + row.shares
        elif type(row) is Split and row.ratio and row.symbol in found:
            found[row.symbol] *= Decimal(row.ratio.denominator) / row.ratio.numerator
        # Each of these accounts for old shares by itself.
        elif type(row) is Exchange:
            found.pop(row.to, None)
        elif type(row) in (Split, Transfer) or row.type == "opening":
            found.pop(row.symbol or "", None)
    sold = {row.symbol for row in rows if row.type == "sell"}
    return ((symbol, shares) for symbol, shares in found.items() if symbol in sold)
