"""Which lots an account's sales took. What the broker states wins, and the account's method is only assumed.

A report of realized gains answers for a sale at once. A later list of lots, or a position's total basis, answers
afterwards: the household is then played a second time, with the `Choice` that was found for each sale.
"""

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from math import prod
from typing import NamedTuple

from tool.book.models.account import Account, CashRow, Count, Exchange, Realized, Trade
from tool.core.doubts import Doubt
from tool.core.figures import money
from tool.core.unquoted import unquoted
from tool.ledger import lot_choices
from tool.ledger.account_ledger import SAME_COUNT, Ledger
from tool.ledger.advised_sales import Advised, advised_lots
from tool.ledger.assumed_lots import take_for_sale
from tool.ledger.lot_choices import Gone, Purchase, Selling, Shares, cost_of_one
from tool.ledger.lots import DUST, ZERO, Lot, Lots, WhichLot, cast_doubt, detached, shares_in
from tool.ledger.missing_history import doubt_history, unexplained_dividend
from tool.ledger.reported_sales import ReportedSales, bought
from tool.ledger.sales import Sale
from tool.ledger.stated_basis import FEW_CENTS, deferred_in, differs_only_by_washes, may_hold_a_wash, restate

_REPORT = "import the account's realized gains, or put `lot` on each sale"
_LOTS = "import the account's lots"


class Choice(NamedTuple):
    """The lots that a sale took, in the shares of its day."""

    lots: tuple[Shares, ...]
    doubt: Doubt | None = None


class _Assumed(NamedTuple):
    """A sale made by the method. `changes` is how many its symbol had had, so that later splits can be found."""

    number: int
    row: Trade
    taken: list[Lot]
    changes: int
    # The lots that it may have named instead.
    suspects: list[Lot]


def last_count(accounts: Iterable[Account]) -> date:
    """The last day on which a broker gave a basis or lots."""
    rows = (row for account in accounts for row in account.transactions if type(row) is Count)
    return max((row.date for row in rows if row.basis or row.acquired or row.lots), default=date.min)


class Reconciler:
    def __init__(
        self, ledger: Ledger, sales: list[Sale], choices: dict[int, Choice], advised: Advised
    ) -> None:
        self.ledger = ledger
        self.sales = sales
        self._advised = advised
        self._known = choices
        # What this play has found that the next must know, by row.
        self.learned: dict[int, Choice] = {}
        self._assumed: dict[str, list[_Assumed]] = {}
        # Once one sale may have taken other lots, so may those after it.
        self._unsure: dict[str, Doubt] = {}
        # The last day on which the broker gave a symbol's lots, and the last on which their basis was taken.
        self._counted_on: dict[str, date] = {}
        self._costed_on: dict[str, date] = {}
        self._dividends: list[CashRow] = []
        reported = [row for row in ledger.account.transactions if type(row) is Realized and row.shares]
        self._reports = ReportedSales(ledger, reported, sales)
        self.has_reports = bool(reported)

    def finish(self) -> None:
        if self.has_reports:
            self._reports.finish(self._counted_on)
        doubt_history(self.ledger, self._dividends, self.sales)

    def note_cash(self, row: CashRow) -> None:
        if unexplained_dividend(self.ledger, row):
            self._dividends.append(row)

    def take(self, index: int, row: Trade) -> list[Lot]:
        """Remove the lots that a sale took: by the broker's word, or else the row's, or else the method."""
        if (self.has_reports or self._known) and (taken := self._stated(index, row)):
            return taken
        take = self.ledger.take
        if row.lots:
            return [
                lot for each in row.lots for lot in take(index, row.symbol, each.shares, each.lot, "lots")
            ]
        return take(index, row.symbol, row.shares, row.lot) if row.lot else self._assume(index, row)

    def _stated(self, index: int, row: Trade) -> list[Lot] | None:
        lots = self.ledger.lots_of(row.symbol)
        if row.shares - lots.shares >= DUST:
            return None
        if reported := self._reports.lots_of(row):
            return [lot for each, count in reported for lot in self._take_reported(lots, each, count)]
        if (choice := self._known.get(index)) is None:
            return None
        taken: list[Lot] = []
        for each in choice.lots:
            among = bought(lots, each.acquired, each.cost)
            if (count := min(each.shares, shares_in(among), row.shares - shares_in(taken))) >= DUST:
                taken += lots.take(count, among)
        if (rest := row.shares - shares_in(taken)) >= DUST:
            taken += lots.take(rest)
        for lot in taken:
            lot.doubt = choice.doubt or lot.doubt
        return taken

    def _take_reported(self, lots: Lots, row: Realized, count: Decimal) -> list[Lot]:
        taken, fits = self._reports.take(lots, row, count)
        if not fits and self.ledger.is_taxable:
            cause = f"the {row.symbol} that the broker sold on {row.date} is no lot of {self.ledger.name} at that cost"
            cast_doubt(Doubt(cause, _LOTS), lots.open)
            self._doubt_sales(self._assumed.get(row.symbol, []), Doubt(cause, _REPORT))
        return taken

    def _assume(self, index: int, row: Trade) -> list[Lot]:
        ledger, symbol = self.ledger, row.symbol
        is_plain = not (ledger.vest_days or ledger.may_average or row.to_cover)
        taken = ledger.take(index, symbol, row.shares) if is_plain else take_for_sale(ledger, index, row)
        doubt = self._unsure.get(symbol) if self._unsure else None
        lots = ledger.lots[symbol]
        if lots.method == "average" or not ledger.is_taxable:
            return taken
        named = advised_lots(ledger, row, taken, self._advised) if lots.open else []
        if named:
            doubt = self._unsure[symbol] = WhichLot(
                f"the sale of {symbol} on {row.date} may have named the lot of {named[0].acquired}, "
                f"though {ledger.name} sells by {lots.method.upper()}",
                "import its lots or its realized gains, or put `lot` on the sale; if you named no lot, run "
                f"`tool account confirm {ledger.name} --lots`",
            )
            cast_doubt(doubt, named)
        cast_doubt(doubt, taken)
        sale = _Assumed(index, row, taken, len(ledger.changes[symbol]), named)
        self._assumed.setdefault(symbol, []).append(sale)
        if doubt and self._gains_on_any_lot(row, lots):
            ledger.gains_on_any_lot.add(index)
        if not lots.open:
            # Whatever is counted later was bought later, and says nothing of these sales.
            del self._assumed[symbol]
            self._unsure.pop(symbol, None)
        return taken

    def _gains_on_any_lot(self, row: Trade, lots: Lots) -> bool:
        """Of those that are open, or that only the method says were sold."""
        price = row.net_amount / row.shares

        def gain(some: Iterable[Lot], each: Decimal) -> bool:
            return all(
                lot.basis is not None and not (lot.discount or lot.behind) and lot.basis <= each * lot.shares
                for lot in some
            )

        return gain(reversed(lots.open), price) and all(
            gain(sale.taken, price * self._growth(sale, lots.symbol)) for sale in self._assumed[lots.symbol]
        )

    def check_lots(self, lots: Lots, left: list[Shares], day: date) -> None:
        """Before the broker's lots take over. They are as many shares as the account holds."""
        sales, is_blurred = self._sales_of(lots.symbol, day)
        purchases = self._purchases(lots, sales)
        gone = lot_choices.gone_by_lots(purchases, left) if sales else {}
        if gone is not None and all(
            abs(gone.get(each, ZERO) - each.sold) <= SAME_COUNT for each in purchases
        ):
            self._confirm(sales)
        elif gone is None or is_blurred:
            self._doubt_sales(sales, self._misfit(lots, day))
        else:
            self._choose(lots, sales, gone, day)
        self._counted_on[lots.symbol] = day
        self._forget(lots.symbol, sales)

    def doubt_lots(self, lots: Lots, day: date) -> None:
        """The broker's lots are not even as many shares as the account holds."""
        self._doubt_sales(self._sales_of(lots.symbol, day)[0], self._misfit(lots, day))

    def start_again(self, symbol: str) -> None:
        self._forget(symbol, [])

    def doubt_cost(self, lots: Lots, changed: set[date], day: date) -> None:
        """The broker has another basis for these purchases, so it may have had for the shares sold beside them."""
        since = self._costed_on.get(lots.symbol, date.min)
        self._costed_on[lots.symbol] = day
        if not changed or lots.method == "average":
            return
        since = max(since, min(changed))
        cause = (
            f"on {day} the broker's basis for {lots.symbol} in {self.ledger.name} is not what the rows give"
        )
        for sale in self.sales:
            is_since = sale.lot.holder is lots and sale.sold >= since and not sale.what
            if is_since and not self._reports.has(sale.lot) and not self._is_before_spinoff(sale):
                cast_doubt(Doubt(cause, "import its realized gains"), [sale])

    def _is_before_spinoff(self, sale: Sale) -> bool:
        return any(
            row.type == "spinoff" and row.date > sale.sold and row.symbol in (None, sale.symbol)
            for row in self.ledger.account.transactions
        )

    def check_total(self, lots: Lots, stated: Decimal, day: date) -> None:
        """The broker's basis for all the shares, which are as many as the account holds."""
        basis = lots.basis
        if basis is None or not lots.open or not self.ledger.is_taxable or unquoted(lots.symbol):
            return
        sales, is_blurred = self._sales_of(lots.symbol, day)
        is_exact = min(abs(stated - basis), abs(stated - basis + deferred_in(lots.open))) <= FEW_CENTS
        purchases = [] if is_exact else self._purchases(lots, sales)
        if any(each.cost is None for each in purchases) or (
            stated > basis + 1 and may_hold_a_wash(lots, self.sales)
        ):
            return
        may_choose = sales and purchases and not is_blurred
        if may_choose and (gone := lot_choices.gone_by_total(purchases, stated, sales[-1].row.date)):
            self._choose(lots, sales, gone, day)
            _leave(lots, purchases, gone, day)
        elif is_exact or differs_only_by_washes(lots.open, stated, self.sales):
            self._confirm(sales)
            for lot in lots.open:
                lot.doubt = None if lot.doubt and lot.doubt.remedy == _LOTS else lot.doubt
        elif len({lot.purchase for lot in lots.open}) == 1 and len(purchases) == 1:
            if restate(self.ledger, lots.open, stated, self.sales):
                self.doubt_cost(lots, {lots.open[0].acquired or date.min}, day)
            lots.refile()
        else:
            cause = (
                f"on {day} the broker's basis for {lots.symbol} in {self.ledger.name} is {money(stated)}, "
                f"and the rows give {money(basis)}"
            )
            cast_doubt(Doubt(cause, _LOTS), lots.open)
            self._doubt_sales(sales, Doubt(cause, "import the account's lots or its realized gains"))
            return
        self._forget(lots.symbol, sales)

    def _sales_of(self, symbol: str, day: date) -> tuple[list[_Assumed], bool]:
        """Those not yet checked, under any earlier ticker too, and whether shares also left in some other way."""
        sales = list(self._assumed.get(symbol, ()))
        is_blurred = False
        changes, rows = self.ledger.changes[symbol], self.ledger.account.transactions
        for change in changes:
            row = rows[change.row] if change.moved > 0 and not change.trade else None
            if type(row) is Exchange and row.type != "spinoff" and row.to == symbol:
                sales += self._assumed.get(row.symbol or "", [])
                is_blurred |= row.type == "merger" and row.symbol in self._assumed
        sales.sort(key=lambda sale: sale.row.date)
        since = self._counted_on.get(symbol, date.min)
        return sales, is_blurred or any(
            change.moved < 0 and not change.trade and change.date > since for change in changes
        )

    def _growth(self, sale: _Assumed, symbol: str) -> Decimal:
        """How many of today's shares one share of the sale is."""
        changes = self.ledger.changes[sale.row.symbol][sale.changes :]
        if symbol != sale.row.symbol:
            changes += [change for change in self.ledger.changes[symbol] if change.date > sale.row.date]
        return Decimal(prod(change.ratio for change in changes if change.ratio))

    def _purchases(self, lots: Lots, sales: list[_Assumed]) -> list[Purchase]:
        def pieces() -> Iterator[tuple[Lot, Decimal, bool]]:
            yield from ((lot, Decimal(1), False) for lot in lots.open)
            for sale in sales:
                growth = self._growth(sale, lots.symbol)
                yield from ((lot, growth, True) for lot in sale.taken)

        found: dict[tuple[date | None, int], Purchase] = {}
        for lot, growth, is_sold in pieces():
            cost = cost_of_one(lot)
            new = Purchase(lot.acquired, lot.held_since, cost and cost / growth, lot.purchase)
            purchase = found.setdefault((lot.acquired, lot.purchase), new)
            purchase.shares += lot.shares * growth
            purchase.sold += lot.shares * growth if is_sold else ZERO
        return sorted(found.values(), key=lambda each: (each.acquired or date.min, each.number))

    def _confirm(self, sales: list[_Assumed]) -> None:
        """What is left says nothing of a lot that a later sale took, if an earlier one may have named it."""
        later: set[int] = set()
        for sale in reversed(sales):
            if any(lot.purchase in later for lot in sale.suspects):
                return
            later.update(lot.purchase for lot in sale.taken)
        for sale in sales:
            if any(lot.doubt for lot in sale.taken):
                taken = (Shares(lot.acquired, lot.shares, cost_of_one(lot)) for lot in sale.taken)
                self.learned[sale.number] = Choice(tuple(taken))

    def _choose(self, lots: Lots, sales: list[_Assumed], gone: Gone, day: date) -> None:
        growth = {sale.number: self._growth(sale, lots.symbol) for sale in sales}
        selling = []
        for sale in sales:
            count = sale.row.shares * growth[sale.number]
            selling.append(Selling(sale.number, sale.row.date, count, sale.row.net_amount / count))
        parts = list(lot_choices.shared_out(gone, selling))
        if any(part is None for _, part, _ in parts):
            self._doubt_sales(sales, self._misfit(lots, day))
            return
        unclear = Doubt(
            f"the {lots.symbol} left in {self.ledger.name} on {day} shows that lots were named, but not by which sale",
            _REPORT,
        )
        for each, part, is_forced in parts:
            by = growth[each.row]
            chosen = (
                Shares(purchase.acquired, count / by, purchase.cost and purchase.cost * by)
                for purchase, count in (part or {}).items()
            )
            self.learned[each.row] = Choice(tuple(chosen), None if is_forced else unclear)

    def _misfit(self, lots: Lots, day: date) -> Doubt:
        return Doubt(
            f"the lots of {lots.symbol} in {self.ledger.name} on {day} are not those that its sales leave",
            _REPORT,
        )

    def _doubt_sales(self, assumed: list[_Assumed], doubt: Doubt) -> None:
        taken = {lot for sale in assumed for lot in sale.taken}
        for sale in self.sales if taken else ():
            if sale.lot in taken:
                sale.doubt = doubt

    def _forget(self, symbol: str, sales: list[_Assumed]) -> None:
        for each in {symbol, *(sale.row.symbol for sale in sales)}:
            self._assumed.pop(each, None)
            self._unsure.pop(each, None)


def _leave(lots: Lots, purchases: list[Purchase], gone: Gone, day: date) -> None:
    """Only so that the rest of this play starts from the right lots. The next has their washes too."""
    detached(lots.take(lots.shares))
    for each in purchases:
        if (count := each.shares - gone.get(each, ZERO)) >= DUST:
            lots.add(Lot(each.acquired, count, count * (each.cost or ZERO), each.number, day))
