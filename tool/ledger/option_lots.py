"""Opening and closing options and short sales, and the gains of that. `options.py` says which a row does."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import cached_property

from tool.book.models.account import Exchange, Split
from tool.core.calendar import settlement_day
from tool.core.contracts import Contract
from tool.core.doubts import Doubt
from tool.core.figures import cents
from tool.ledger import straddles
from tool.ledger.account_ledger import Ledger
from tool.ledger.lots import DUST, ZERO, Lot, shares_in
from tool.ledger.open_positions import OpenPosition, UnseenClose
from tool.ledger.sales import Sale
from tool.ledger.washes import WINDOW, Washes

ASK_THE_BROKER = "take its gain from the broker's Form 1099-B"


class OptionLots:
    """Of every account."""

    def __init__(
        self, ledgers: dict[str, Ledger], washes: Washes, sales: list[Sale], new_purchase: Callable[[], int]
    ) -> None:
        self.unseen_closes: list[UnseenClose] = []
        self._ledgers, self._washes, self._sales, self._new_purchase = ledgers, washes, sales, new_purchase
        self._positions: dict[tuple[str, Contract | str, bool], OpenPosition] = {}
        self._open: defaultdict[str, list[OpenPosition]] = defaultdict(list)
        # Contracts that a positions export lists and no row opened.
        self._only_listed: set[tuple[str, Contract]] = set()

    @cached_property
    def _reshaped(self) -> defaultdict[str | None, list[date]]:
        """The days of each symbol's splits, mergers and renames."""
        days: defaultdict[str | None, list[date]] = defaultdict(list)
        for ledger in self._ledgers.values():
            for row in ledger.account.transactions:
                if type(row) is Split or type(row) is Exchange:
                    days[row.symbol].append(row.date)
        return days

    def ever_open(self) -> list[OpenPosition]:
        return [each for each in self._positions.values() if any(each.open_by_day.values())]

    def still_open(self, symbol: str | None = None) -> list[OpenPosition]:
        return [each for name, some in self._open.items() if symbol in (None, name) for each in some]

    def only_listed(self) -> list[str]:
        """The contracts that a positions export lists and no row opened, in words."""
        return [f"{contract} in {name}" for name, contract in sorted(self._only_listed)]

    def is_only_listed(self, account: str, contract: Contract) -> bool:
        return (account, contract) in self._only_listed

    def sold_short(self, account: str, symbol: str) -> OpenPosition | None:
        position = self._positions.get((account, symbol, True))
        return position if position and position.open else None

    def position(self, ledger: Ledger, what: Contract | str, *, is_short: bool) -> OpenPosition:
        key = ledger.name, what, is_short
        if key not in self._positions:
            self._positions[key] = position = OpenPosition(ledger, what, is_short=is_short)
            if isinstance(what, Contract) and what.is_on_index:
                cause = f"{what} is an index option, which is taxed under section 1256"
                position.left_out = Doubt(cause, "take Form 6781 from the broker's Form 1099-B")
            elif isinstance(what, Contract) and what.is_adjusted:
                position.left_out = Doubt(f"{what} was adjusted by a split or a merger", ASK_THE_BROKER)
        return self._positions[key]

    def hold(self, bought: OpenPosition, short: OpenPosition, shares: Decimal, day: date) -> None:
        """A positions export tells what is open, but not what was paid or received for it."""
        if bought.contract is None and shares - short.shares >= DUST:
            self.add(short, shares - short.shares, None, day, None)
        elif bought.contract and not (bought.open or short.open) and day <= bought.contract.expiry:
            self._only_listed.add((bought.account, bought.contract))

    def add(
        self, position: OpenPosition, shares: Decimal, cash: Decimal | None, day: date, doubt: Doubt | None
    ) -> None:
        ledger, contract = self._ledgers[position.account], position.contract
        lot = Lot(day, shares, cash and abs(cash), self._new_purchase(), day)
        lot.doubt = doubt
        if not position.open:
            self._open[position.underlying].append(position)
        position.add(lot)
        position.note(day)
        if position.left_out:
            ledger.doubt_gains(day, position.left_out)
        if not position.is_short and contract and not contract.is_on_index:
            if contract.is_call:
                self._washes.bought(lot, symbol=contract.symbol)
            self._washes.bought(lot)
        elif position.lost_on and day <= position.lost_on + WINDOW:
            lot.doubt = _shorted_again(position)
            ledger.doubt_gains(position.lost_on, lot.doubt)
        self.find_straddles(position.underlying, day)

    def take(
        self, position: OpenPosition, shares: Decimal, day: date, cash: Decimal = ZERO
    ) -> tuple[list[Lot], Doubt | None]:
        """The lots that were open, and why they do not tell the whole premium."""
        was_open, doubt = bool(position.open), None
        taken = position.take(min(shares, position.shares)) if was_open else []
        position.note(day)
        if shares - shares_in(lot for lot in taken if lot.basis is not None) >= DUST:
            cause = (
                f"{position.symbol} in {position.account} was opened before the history, and closed on {day}"
            )
            doubt = Doubt(cause, "import an earlier export, or add the row that opened it")
        for lot in taken:
            lot.unused = ZERO
            if any(lot.seen < each <= day for each in self._reshaped[position.underlying]):
                cause = f"a split or a merger changed {position.symbol} while it was open"
                position.left_out = position.left_out or Doubt(cause, ASK_THE_BROKER)
            if position.left_out and position.contract and position.contract.is_on_index:
                # It is taxed as if sold at the end of each year.
                for year in range(lot.seen.year, day.year):
                    self._ledgers[position.account].doubt_gains(date(year, 12, 31), position.left_out)
        if was_open and not position.open:
            self._open[position.underlying].remove(position)
        if position.contract:
            self._only_listed.discard((position.account, position.contract))
        if doubt and (unseen := shares - shares_in(taken)) >= DUST:
            worth = ZERO if self._may_be_listed_otherwise(position, day) else cents(cash * unseen / shares)
            self.unseen_closes.append(
                UnseenClose(position.account, position.underlying, day, worth, position.left_out or doubt)
            )
        return taken, position.left_out or doubt

    def _may_be_listed_otherwise(self, position: OpenPosition, day: date) -> bool:
        """Whether a row may have opened it in another account, or before a split or a new ticker."""
        rows = self._ledgers[position.account].account.transactions
        names = {position.underlying} | {
            row.symbol for row in rows if type(row) is Exchange and row.to == position.underlying
        }
        for other in self.ever_open():
            opened = min(other.open_by_day)
            if other.account != position.account and other.symbol == position.symbol and opened <= day:
                return True
            if other.underlying in names and any(
                opened < each <= day for each in self._reshaped[other.underlying]
            ):
                return True
        return False

    def close(
        self,
        position: OpenPosition,
        index: int,
        shares: Decimal,
        cash: Decimal,
        day: date,
        doubt: Doubt | None = None,
    ) -> None:
        ledger = self._ledgers[position.account]
        taken, lacking = self.take(position, shares, day, cash)
        if lacking:
            ledger.doubt_gains(day, lacking)
        if position.left_out or not ledger.is_taxable:
            return
        sales = []
        for lot in (each for each in taken if each.basis is not None):
            proceeds = cash * lot.shares / shares
            lot.doubt = lot.doubt or doubt or lacking
            if position.is_short:
                proceeds, lot.basis = lot.basis or ZERO, ZERO - proceeds
                lot.acquired = lot.held_since = day
            sales.append(sale := Sale(lot, day, proceeds, row=index))
            if position.is_short and sale.unmatched:
                sale.unmatched, position.lost_on = ZERO, day
                if any(day - WINDOW <= each.seen and each.purchase != lot.purchase for each in position.open):
                    sale.doubt = _shorted_again(position)
                sale.doubt = sale.doubt or straddles.unqualified_call(position, lot.seen, self._ledgers)
                if not position.contract and (settles := settlement_day(day)).year > day.year:
                    sale.doubt = _settles_next_year(position, settles)
                    ledger.doubt_gains(settles, sale.doubt)
        self._sales += sales
        self._washes.sold(sales)

    def find_straddles(self, symbol: str, day: date) -> None:
        if positions := self._open.get(symbol):
            straddles.mark(positions, self._ledgers, symbol, day)

    def finish(self, through: date) -> None:
        for name, contract in sorted(self._only_listed):
            self._ledgers[name].open_positions.add(str(contract))
            self._ledgers[name].doubt(
                through, _unpriced(f"{contract} in {name}"), "returns", symbol=contract.symbol
            )
        for each in self.still_open():
            ledger = self._ledgers[each.account]
            ledger.open_positions.add(each.symbol)
            doubt = _unpriced(str(each)) if each.contract else Doubt(f"{each} is still to be covered")
            ledger.doubt(through, doubt, "returns", symbol=each.underlying)
            if each.left_out:
                ledger.doubt_gains(through, each.left_out)


def _unpriced(position: str) -> Doubt:
    return Doubt(f"{position} is open, and the book has no price for it")


def _settles_next_year(position: OpenPosition, settles: date) -> Doubt:
    cause = f"a loss on {position.symbol} sold short counts when its cover settles, on {settles} (Rev. Rul. 2002-44)"
    return Doubt(cause, "give the covering row that date")


def _shorted_again(position: OpenPosition) -> Doubt:
    cause = f"{position.symbol} was sold again within 30 days of a loss on it, which may wash that loss (IRC 1091(e))"
    return Doubt(cause, ASK_THE_BROKER)
