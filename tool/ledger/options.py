"""Gains on options and short sales, by IRS Publication 550, "Puts and Calls" and "Short Sales".

Write a put for $300. If it expires, that is a short-term gain, however long it was open (IRC 1234(b)). If it is
assigned, there is no gain yet: the shares cost $300 less (Rev. Rul. 78-182). A bought option is a lot like any other,
and a bought call also washes a loss on its shares (IRC 1091(a)). A short sale's gain comes when it is covered, and is
short-term, because the shares delivered were bought that day (IRC 1233).
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.account import CashRow, Exchange, OptionTrade, ShortTrade, Split, Trade
from tool.core.calendar import settlement_day
from tool.core.contracts import SHARES_EACH, Contract
from tool.core.doubts import Doubt
from tool.core.figures import cents
from tool.ledger import straddles
from tool.ledger.account_ledger import Ledger
from tool.ledger.deliveries import NOT_READ, Deliveries, undelivered
from tool.ledger.lots import DUST, ZERO, Lot, shares_in
from tool.ledger.open_positions import OpenPosition, UnseenClose
from tool.ledger.sales import Sale
from tool.ledger.washes import WINDOW, Washes

_ASK_THE_BROKER = "take its gain from the broker's Form 1099-B"
_OPENINGS = ("buy_to_open", "sell_to_open", "sell_short")


class Expiry(NamedTuple):
    date: date
    contract: Contract


class Options:
    """Every account's options and short sales. `symbols` are those whose trades must go through `trade`."""

    def __init__(
        self, ledgers: dict[str, Ledger], washes: Washes, sales: list[Sale], new_purchase: Callable[[], int]
    ) -> None:
        self.symbols: set[str] = set()
        self.unseen_closes: list[UnseenClose] = []
        self._ledgers, self._washes, self._sales, self._new_purchase = ledgers, washes, sales, new_purchase
        self._positions: dict[tuple[str, Contract | str, bool], OpenPosition] = {}
        self._open: defaultdict[str, list[OpenPosition]] = defaultdict(list)
        self._rows: dict[tuple[str, Contract | str], list[tuple[int, OptionTrade | ShortTrade]]] = {}
        self._deliveries: dict[str, Deliveries] = {}
        self._unread: defaultdict[str, list[date]] = defaultdict(list)
        self._reshaped: defaultdict[str | None, list[date]] = defaultdict(list)
        self._played: set[tuple[str, int]] = set()
        # Contracts that a positions export lists and no row opened.
        self._only_listed: set[tuple[str, Contract]] = set()
        for ledger in ledgers.values():
            self._look_through(ledger)

    def _look_through(self, ledger: Ledger) -> None:
        rows, has_any = ledger.account.transactions, False
        for index, row in enumerate(rows):
            if type(row) is Trade:
                continue
            if type(row) is OptionTrade or type(row) is ShortTrade:
                self._rows.setdefault((ledger.name, _subject(row)), []).append((index, row))
                self.symbols.add(row.symbol)
                has_any = True
            elif type(row) is CashRow and row.type == "option":
                self._unread[ledger.name].append(row.date)
                has_any = True
            elif type(row) is Split or type(row) is Exchange:
                self._reshaped[row.symbol].append(row.date)
        if has_any:
            self._deliveries[ledger.name] = deliveries = Deliveries(rows)
            self.symbols |= deliveries.symbols()

    def expiries(self, through: date) -> Iterator[tuple[Ledger, int, Expiry]]:
        for (name, what), rows in self._rows.items():
            if isinstance(what, Contract) and rows[0][1].date <= through and what.expiry < through:
                yield self._ledgers[name], rows[0][0], Expiry(what.expiry, what)

    def ever_open(self) -> list[OpenPosition]:
        return [each for each in self._positions.values() if any(each.open_by_day.values())]

    def still_open(self, symbol: str | None = None) -> list[OpenPosition]:
        return [each for name, some in self._open.items() if symbol in (None, name) for each in some]

    def only_listed(self) -> list[str]:
        """The contracts that a positions export lists and no row opened, in words."""
        return [f"{contract} in {name}" for name, contract in sorted(self._only_listed)]

    def _doubt_payments_in_lieu(self, ledger: Ledger, through: date) -> None:
        """A dividend that a short seller pays is no negative income (IRC 263(h))."""
        for row in ledger.account.transactions:
            if type(row) is CashRow and row.type == "dividend" and row.amount < 0 and row.date <= through:
                trades = self._rows.get((ledger.name, row.symbol or ""), ())
                if any(trade.date <= row.date for _, trade in trades):
                    doubt = Doubt(
                        f"{ledger.name} paid the dividend of {row.date} on {row.symbol} sold short",
                        "make that row a `fee`, and if the sale was covered within 45 days, move its amount to "
                        "the covering purchase's `amount`",
                    )
                    ledger.doubt(row.date, doubt, "income")
                    self._doubt(ledger, row.date, doubt)

    def finish(self, through: date) -> None:
        for name in self._deliveries:
            self._doubt_payments_in_lieu(self._ledgers[name], through)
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
                self._doubt(ledger, through, each.left_out)

    def apply(self, ledger: Ledger, index: int, row: OptionTrade | ShortTrade) -> None:
        ledger.cash += cents(row.cash_change)
        self._play(ledger, index, row, row.date)

    def _play(self, ledger: Ledger, index: int, row: OptionTrade | ShortTrade, day: date) -> None:
        if (ledger.name, index) in self._played:
            return
        self._played.add((ledger.name, index))
        what, cash = _subject(row), cents(row.cash_change)
        bought, short = (self._position(ledger, what, is_short=side) for side in (False, True))
        doubt = None
        if isinstance(row, ShortTrade):
            premium, doubt = self._deliver(ledger, index, day)
            shares, cash = row.shares, cash + premium
        else:
            shares = (row.contracts or ZERO) * SHARES_EACH
            if not _is_standard(row):
                cause = f"the amount of {what} does not fit a contract for {SHARES_EACH} shares"
                bought.left_out = short.left_out = Doubt(cause, _ASK_THE_BROKER)
        if row.type in _OPENINGS:
            self._add(bought if row.type == "buy_to_open" else short, shares, cash, day, doubt)
        elif row.type == "buy_option":
            self._close_then_open(short, bought, index, shares, cash, day)
        elif row.type == "sell_option":
            self._close_then_open(bought, short, index, shares, cash, day)
        elif row.type in ("option_held", "short_held"):
            self._hold(bought, short, shares, day)
        elif isinstance(row, OptionTrade) and row.type in ("assigned", "exercised"):
            self._end_undelivered(short if row.type == "assigned" else bought, index, row, shares)
        else:
            self._open_first(ledger, what, day, (shares or DUST) - bought.shares - short.shares)
            is_short = bool(short.open) if row.type == "expired" else row.type != "sell_to_close"
            position = short if is_short else bought
            self._close(position, index, shares or position.shares or DUST, cash, day, doubt)

    def _close_then_open(
        self,
        closing: OpenPosition,
        opening: OpenPosition,
        index: int,
        shares: Decimal,
        cash: Decimal,
        day: date,
    ) -> None:
        """If it really closed an older position, no row will end the new one, and its expiry is doubted."""
        if closed := min(shares, closing.shares):
            self._close(closing, index, closed, cash * closed / shares, day)
        if rest := shares - closed:
            opening.may_be_a_close = True
            self._add(opening, rest, cash * rest / shares, day, None)

    def _hold(self, bought: OpenPosition, short: OpenPosition, shares: Decimal, day: date) -> None:
        """A positions export tells what is open, but not what was paid or received for it."""
        if bought.contract is None and shares - short.shares >= DUST:
            self._add(short, shares - short.shares, None, day, None)
        elif bought.contract and not (bought.open or short.open) and day <= bought.contract.expiry:
            self._only_listed.add((bought.account, bought.contract))

    def _end_undelivered(self, position: OpenPosition, index: int, row: OptionTrade, shares: Decimal) -> None:
        """What a trade in shares settles ends with that trade."""
        settled = self._deliveries[position.account].settled[index]
        if shares > settled or not settled:
            self._take(position, shares - settled or position.shares, row.date)
            self._doubt(self._ledgers[position.account], row.date, position.left_out or undelivered(row))

    def _position(self, ledger: Ledger, what: Contract | str, *, is_short: bool) -> OpenPosition:
        key = ledger.name, what, is_short
        if key not in self._positions:
            self._positions[key] = position = OpenPosition(ledger, what, is_short=is_short)
            if isinstance(what, Contract) and what.is_on_index:
                cause = f"{what} is an index option, which is taxed under section 1256"
                position.left_out = Doubt(cause, "take Form 6781 from the broker's Form 1099-B")
            elif isinstance(what, Contract) and what.is_adjusted:
                position.left_out = Doubt(f"{what} was adjusted by a split or a merger", _ASK_THE_BROKER)
        return self._positions[key]

    def _open_first(self, ledger: Ledger, what: Contract | str, day: date, lacking: Decimal) -> None:
        """Some exports do not keep a day's rows in order."""
        for index, row in self._rows[ledger.name, what] if lacking > 0 else ():
            if row.date == day and row.type in _OPENINGS:
                self._play(ledger, index, row, day)

    def _add(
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
            self._doubt(ledger, day, position.left_out)
        if not position.is_short and contract and not contract.is_on_index:
            if contract.is_call:
                self._washes.bought(lot, symbol=contract.symbol)
            self._washes.bought(lot)
        elif position.lost_on and day <= position.lost_on + WINDOW:
            lot.doubt = _shorted_again(position)
            self._doubt(ledger, position.lost_on, lot.doubt)
        self._find_straddles(position.underlying, day)

    def _take(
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
                position.left_out = position.left_out or Doubt(cause, _ASK_THE_BROKER)
            if position.left_out and position.contract and position.contract.is_on_index:
                # It is taxed as if sold at the end of each year.
                for year in range(lot.seen.year, day.year):
                    self._doubt(self._ledgers[position.account], date(year, 12, 31), position.left_out)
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

    def _close(
        self,
        position: OpenPosition,
        index: int,
        shares: Decimal,
        cash: Decimal,
        day: date,
        doubt: Doubt | None = None,
    ) -> None:
        ledger = self._ledgers[position.account]
        taken, lacking = self._take(position, shares, day, cash)
        if lacking:
            self._doubt(ledger, day, lacking)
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
                    self._doubt(ledger, settles, sale.doubt)
        self._sales += sales
        self._washes.sold(sales)

    def expire(self, ledger: Ledger, index: int, expiry: Expiry) -> None:
        """Brokers post an expiry or an assignment days later, and some exports leave an expiry out."""
        day, contract = expiry
        rows, deliveries = self._rows[ledger.name, contract], self._deliveries[ledger.name]
        for number, row in rows:
            if row.type == "expired":
                self._play(ledger, number, row, day)
        for is_short, ending in ((False, "exercised"), (True, "assigned")):
            position = self._position(ledger, contract, is_short=is_short)
            to_come = sum(
                (row.contracts * SHARES_EACH if row.contracts else position.shares)
                for number, row in rows
                if isinstance(row, OptionTrade)
                and row.type in (ending, "buy_to_close" if is_short else "sell_to_close")
                and (row.date > day or deliveries.settled[number])
                and (ledger.name, ~number) not in self._played
            )
            if position.shares > to_come:
                doubt = self._doubt_of_expiry(ledger, position, contract)
                self._close(position, index, position.shares - to_come, ZERO, day, doubt)
        if (ledger.name, contract) in self._only_listed:
            self._close(self._position(ledger, contract, is_short=False), index, DUST, ZERO, day)

    def _doubt_of_expiry(self, ledger: Ledger, position: OpenPosition, contract: Contract) -> Doubt | None:
        account, day, deliveries = ledger.account, contract.expiry, self._deliveries[ledger.name]
        cause = f"no row says how {position} ended"
        if near := list(deliveries.at_strike(contract, day, is_written=position.is_short)):
            doubt = Doubt(
                f"{cause}, and shares were traded at its strike",
                "add its `assigned`, `exercised` or `expired` row",
            )
            deliveries.doubted |= dict.fromkeys(near, doubt)
            for lot in ledger.lots_of(contract.symbol).open:
                if any(lot.acquired == account.transactions[number].date for number in near):
                    lot.doubt = lot.doubt or doubt
            return doubt
        if position.may_be_a_close:
            remedy = "add its `expired` row, or the older row that its first trade closed"
            self._doubt(ledger, position.open[0].seen, doubt := Doubt(cause, remedy))
            return doubt
        if any(position.open[0].seen <= each for each in self._unread[ledger.name]):
            return Doubt(f"{cause}, and a later option row names no contract", NOT_READ)
        if (account.complete_through or date.min) < day and all(
            row.date < day for row in account.transactions
        ):
            return Doubt(cause, f"import a later export, or run `tool account confirm {ledger.name}`")
        return None

    def trade(
        self, ledger: Ledger, index: int, row: Trade, play: Callable[[Ledger, int, Trade], None]
    ) -> None:
        """Play a trade in shares, with any premium in its amount, and without the shares that cover a short sale."""
        if row.type == "sell":
            self._find_straddles(row.symbol, row.date)
        premium, doubt = self._deliver(ledger, index, row.date)
        sign = 1 if row.type == "sell" else -1
        shares, amount = row.shares, cents(row.net_amount) + sign * premium
        short = self._positions.get((ledger.name, row.symbol, True))
        if short and short.open and row.type == "buy":
            covered = min(shares, short.shares)
            cost = amount * covered / shares
            self._close(short, index, covered, -cost, row.date, doubt=doubt)
            shares, amount = shares - covered, amount - cost
        cash, first_sale, newest = ledger.cash, len(self._sales), self._new_purchase()
        if shares == row.shares and not premium:
            play(ledger, index, row)
        else:
            if shares:
                play(ledger, index, row.model_copy(update={"shares": shares, "amount": amount}))
                # A premium is in the basis, but is no part of what the shares were traded for.
                traded = row.model_copy(
                    update={"shares": shares, "amount": row.net_amount * shares / row.shares}
                )
                changes = ledger.changes[row.symbol]
                changes[-1] = changes[-1]._replace(trade=traded)
                if premium and amount and row.type == "buy":
                    ledger.cost_at_strike[row.symbol, row.date] = traded.net_amount / amount
            ledger.cash = cash + sign * cents(row.net_amount)
        if doubt:
            for sale in self._sales[first_sale:]:
                sale.doubt = sale.doubt or doubt
            for lot in ledger.lots_of(row.symbol).bought_on(row.date):
                if lot.purchase > newest or row.order:
                    lot.doubt = lot.doubt or doubt
        if row.type != "sell":
            self._find_straddles(row.symbol, row.date)

    def _deliver(self, ledger: Ledger, index: int, day: date) -> tuple[Decimal, Doubt | None]:
        """The premium received, less any paid, for the contracts that this trade in shares settles."""
        deliveries = self._deliveries.get(ledger.name)
        if deliveries is None:
            return ZERO, None
        premium, doubt = ZERO, deliveries.doubted.get(index)
        for number, row, shares in deliveries.by_trade.get(index, ()):
            position = self._position(ledger, row.terms, is_short=row.type == "assigned")
            self._open_first(ledger, row.terms, day, shares - position.shares)
            taken, lacking = self._take(position, shares, day)
            self._played.add((ledger.name, ~number))
            paid = sum((lot.basis or ZERO for lot in taken), ZERO)
            premium += (paid if position.is_short else -paid) + row.cash_change * shares / deliveries.settled[
                number
            ]
            doubt = doubt or lacking or next((lot.doubt for lot in taken if lot.doubt), None)
            if shares_in(lot for lot in taken if lot.deferred):
                cause = (
                    f"{row.contract} washed a loss before it was exercised, which changes the shares' term"
                )
                doubt = doubt or Doubt(cause, "import the account's lots")
        return premium, doubt

    def _find_straddles(self, symbol: str, day: date) -> None:
        if positions := self._open.get(symbol):
            straddles.mark(positions, self._ledgers, symbol, day)

    @staticmethod
    def _doubt(ledger: Ledger, day: date, doubt: Doubt) -> None:
        if ledger.is_taxable:
            ledger.doubt(day, doubt, "gains")


def _subject(row: OptionTrade | ShortTrade) -> Contract | str:
    return row.terms if isinstance(row, OptionTrade) else row.symbol


def _unpriced(position: str) -> Doubt:
    return Doubt(f"{position} is open, and the book has no price for it")


def _settles_next_year(position: OpenPosition, settles: date) -> Doubt:
    cause = f"a loss on {position.symbol} sold short counts when its cover settles, on {settles} (Rev. Rul. 2002-44)"
    return Doubt(cause, "give the covering row that date")


def _shorted_again(position: OpenPosition) -> Doubt:
    cause = f"{position.symbol} was sold again within 30 days of a loss on it, which may wash that loss (IRC 1091(e))"
    return Doubt(cause, _ASK_THE_BROKER)


def _is_standard(row: OptionTrade) -> bool:
    """Whether the amount is about that of 100 shares a contract, with any fees that a broker may not list."""
    if not row.price or not row.contracts:
        return True
    gross = row.contracts * SHARES_EACH * row.price
    return abs(abs(row.cash_change) - gross) <= gross / 3 + row.fees + 20 + 2 * row.contracts
