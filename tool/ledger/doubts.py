"""How far the ledger's doubts reach, and which of them bear on a figure."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from typing import NamedTuple

from tool.book.models.account import CashRow, Exchange
from tool.core.doubts import Doubt
from tool.ledger.account_ledger import Ledger
from tool.ledger.lots import Lot, WhichLot, cast_doubt
from tool.ledger.open_positions import OpenPosition
from tool.ledger.sales import Sale
from tool.ledger.unsettled import Subject
from tool.ledger.washes import WINDOW

_UNREAD = {"option": "options", "bond": "bonds", "other_asset": "other assets"}


class Placed(NamedTuple):
    """`row` is the account's row that it arose from, where that is known."""

    account: str
    doubt: Doubt
    row: int | None = None


def spread(ledgers: Mapping[str, Ledger], sales: list[Sale], group_of: Callable[[str], str]) -> None:
    """Pass the doubt of a sale to the shares that would replace it, and so to their own sales.

    A sale in doubt may be a loss though it shows a gain, so every purchase in its window is reached, unless it gains
    on any lot that it may have taken. From there the doubt goes on only through losses that were washed.
    """
    sources = {sale for sale in sales if (sale.doubt or sale.gain is None) and not sale.is_of_money_fund}
    if not sources:
        return
    replacements = Replacements(ledgers, sales, group_of)
    of_unsure_cost = {
        lot.holder
        for lot, sale in replacements.pieces
        if (doubt := (sale or lot).doubt) and type(doubt) is not WhichLot
    }
    for sale in sales:
        if sale.what or not (sale in sources or (sale.doubt and sale.disallowed)):
            continue
        holder = sale.lot.holder
        if holder not in of_unsure_cost and sale.row in ledgers[holder.account].gains_on_any_lot:
            sale.is_sure_gain = True
            continue
        doubt = (sale.doubt or _may_be_a_loss(sale)).plain
        for lot, later in replacements.of(sale):
            cast_doubt(doubt, [lot, later] if later else [lot])
            of_unsure_cost.add(lot.holder)


class Replacements:
    """The taxable shares that would wash a sale if it were a loss, once every row is played."""

    def __init__(
        self, ledgers: Mapping[str, Ledger], sales: list[Sale], group_of: Callable[[str], str]
    ) -> None:
        self._group_of = group_of
        self._renames = sorted(
            (row.date, row.symbol or "", row.to)
            for ledger in ledgers.values()
            for row in ledger.account.transactions
            if type(row) is Exchange and row.type == "rename"
        )
        # A merger or a spin-off takes the basis of a purchase on to another company's shares.
        bought_as = {
            change.purchase: symbol
            for ledger in ledgers.values()
            for symbol, changes in ledger.changes.items()
            for change in changes
        }
        self.pieces: list[tuple[Lot, Sale | None]] = [(sale.lot, sale) for sale in sales]
        self.pieces += [
            (lot, None) for ledger in ledgers.values() if ledger.is_taxable for lot in open_lots(ledger)
        ]
        self._bought: defaultdict[str, list[tuple[Lot, Sale | None]]] = defaultdict(list)
        for piece in sorted((each for each in self.pieces if each[0].acquired), key=_acquired):
            holder = piece[0].holder
            symbols = {holder.symbol, bought_as.get(piece[0].purchase, holder.symbol)}
            if isinstance(holder, OpenPosition) and holder.gains_on_a_rise and not holder.is_short:
                symbols.add(holder.underlying)
            for company in set(map(self._company, symbols)):
                self._bought[company].append(piece)

    def of(self, sale: Sale) -> list[tuple[Lot, Sale | None]]:
        """Each with its own sale, unless it is still held."""
        near = [] if sale.what else self._bought[self._company(sale.lot.holder.symbol)]
        first = bisect_left(near, sale.sold - WINDOW, key=_acquired)
        last = bisect_right(near, sale.sold + WINDOW, key=_acquired)
        return [(lot, later) for lot, later in near[first:last] if _could_replace(sale, lot, later)]

    def _company(self, symbol: str) -> str:
        for _, old, new in self._renames:
            symbol = new if symbol == old else symbol
        return self._group_of(symbol)


def _acquired(piece: tuple[Lot, Sale | None]) -> date:
    return piece[0].acquired or date.min


def _could_replace(sale: Sale, lot: Lot, later: Sale | None) -> bool:
    is_same_account = lot.holder.account == sale.lot.holder.account
    if later and (later.sold < sale.sold or (is_same_account and later.row == sale.row)):
        return False
    # A broker's own figure for a lot already holds the washes within that account.
    is_stated = is_same_account and lot.seen > sale.sold and lot.seen != lot.acquired
    is_stated |= bool(is_same_account and later and later.reported and later.reported.basis is not None)
    return lot.purchase != sale.lot.purchase and lot.basis is not None and not is_stated


def _may_be_a_loss(sale: Sale) -> Doubt:
    lots = sale.lot.holder
    return Doubt(
        f"the basis of {lots.symbol} sold in {lots.account} on {sale.sold} is not known, and a loss would raise "
        "that of the shares bought within 30 days",
        "import the broker's realized-gain report",
    )


def open_lots(ledger: Ledger) -> Iterator[Lot]:
    return (lot for lots in ledger.lots.values() for lot in lots.open)


def distinct(doubts: Iterable[Doubt | None]) -> list[Doubt]:
    return list(dict.fromkeys(filter(None, doubts)))


def of_year(ledgers: Iterable[Ledger], subject: Subject, year: int) -> list[Doubt]:
    """A sheltered account has income to show, but no gains."""
    return distinct(
        each.doubt
        for ledger in ledgers
        if ledger.is_taxable or subject != "gains"
        for each in ledger.unsettled
        if subject in each.about and each.day.year == year
    )


def of_shares(ledgers: Iterable[Ledger], *symbols: str) -> list[Doubt]:
    """About the count of these symbols, or of any if none is given."""
    return distinct(
        each.doubt
        for ledger in ledgers
        for each in ledger.unsettled
        if "shares" in each.about and (not symbols or each.symbol in symbols)
    )


def of_unread_row(account: str, row: CashRow) -> Doubt | None:
    """A row kept only for its cash may hide a gain. Buying a bond or another asset realizes none."""
    if row.type not in _UNREAD or (row.type != "option" and row.amount <= 0):
        return None
    return Doubt(
        f"{account} has rows of {_UNREAD[row.type]} in {row.date.year} whose gains are not worked out",
        "import that year's export again, or else take them from your Form 1099",
    )


def of_holdings(ledgers: Mapping[str, Ledger]) -> list[Placed]:
    """About what is held: its lots, and its count."""
    return _once(
        Placed(name, doubt)
        for name, ledger in ledgers.items()
        for doubt in (*of_shares([ledger]), *distinct(lot.doubt for lot in open_lots(ledger)))
    )


def every(ledgers: Mapping[str, Ledger], sales: Iterable[Sale]) -> list[Placed]:
    of_sales = [Placed(sale.lot.holder.account, sale.doubt, sale.row) for sale in sales if sale.doubt]
    # An open option doubts the returns, but is nothing to mend.
    others = [
        Placed(name, each.doubt)
        for name, ledger in ledgers.items()
        for each in ledger.unsettled
        if each.doubt.remedy or each.about != ("returns",)
    ]
    return _once([*of_sales, *others, *of_holdings(ledgers)])


def _once(found: Iterable[Placed]) -> list[Placed]:
    first: dict[Doubt, Placed] = {}
    for each in found:
        first.setdefault(each.doubt, each)
    return list(first.values())
