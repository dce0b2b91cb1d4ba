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

from tool.book.models.account import CashRow, OptionTrade, ShortTrade, Trade
from tool.core.contracts import SHARES_EACH, Contract
from tool.core.doubts import Doubt
from tool.core.figures import cents
from tool.ledger.account_ledger import Ledger
from tool.ledger.deliveries import NOT_READ, Deliveries, undelivered
from tool.ledger.lots import DUST, ZERO, cast_doubt, shares_in
from tool.ledger.open_positions import OpenPosition
from tool.ledger.option_lots import ASK_THE_BROKER, OptionLots
from tool.ledger.sales import Sale
from tool.ledger.washes import Washes

_OPENINGS = ("buy_to_open", "sell_to_open", "sell_short")


class Expiry(NamedTuple):
    date: date
    contract: Contract


class Options:
    """Plays every account's rows of options and short sales. Trades in `symbols` must go through `trade`."""

    def __init__(
        self, ledgers: dict[str, Ledger], washes: Washes, sales: list[Sale], new_purchase: Callable[[], int]
    ) -> None:
        self.symbols: set[str] = set()
        self.lots = OptionLots(ledgers, washes, sales, new_purchase)
        self._ledgers, self._sales, self._new_purchase = ledgers, sales, new_purchase
        self._rows: dict[tuple[str, Contract | str], list[tuple[int, OptionTrade | ShortTrade]]] = {}
        self._deliveries: dict[str, Deliveries] = {}
        self._unread: defaultdict[str, list[date]] = defaultdict(list)
        # By account and row. An assignment or an exercise is delivered by a trade in shares.
        self._played: set[tuple[str, int]] = set()
        self._delivered: set[tuple[str, int]] = set()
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
        if has_any:
            self._deliveries[ledger.name] = deliveries = Deliveries(rows)
            self.symbols |= deliveries.symbols()

    def expiries(self, through: date) -> Iterator[tuple[Ledger, int, Expiry]]:
        for (name, what), rows in self._rows.items():
            if isinstance(what, Contract) and rows[0][1].date <= through and what.expiry < through:
                yield self._ledgers[name], rows[0][0], Expiry(what.expiry, what)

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
                    ledger.doubt_gains(row.date, doubt)

    def finish(self, through: date) -> None:
        for name in self._deliveries:
            self._doubt_payments_in_lieu(self._ledgers[name], through)
        self.lots.finish(through)

    def apply(self, ledger: Ledger, index: int, row: OptionTrade | ShortTrade) -> None:
        ledger.cash += cents(row.cash_change)
        self._play(ledger, index, row, row.date)

    def _play(self, ledger: Ledger, index: int, row: OptionTrade | ShortTrade, day: date) -> None:
        if (ledger.name, index) in self._played:
            return
        self._played.add((ledger.name, index))
        what, cash = _subject(row), cents(row.cash_change)
        bought, short = (self.lots.position(ledger, what, is_short=side) for side in (False, True))
        doubt = None
        if isinstance(row, ShortTrade):
            premium, doubt = self._deliver(ledger, index, day)
            shares, cash = row.shares, cash + premium
        else:
            shares = (row.contracts or ZERO) * SHARES_EACH
            if not _is_standard(row):
                cause = f"the amount of {what} does not fit a contract for {SHARES_EACH} shares"
                bought.left_out = short.left_out = Doubt(cause, ASK_THE_BROKER)
        if row.type in _OPENINGS:
            self.lots.add(bought if row.type == "buy_to_open" else short, shares, cash, day, doubt)
        elif row.type == "buy_option":
            self._close_then_open(short, bought, index, shares, cash, day)
        elif row.type == "sell_option":
            self._close_then_open(bought, short, index, shares, cash, day)
        elif row.type in ("option_held", "short_held"):
            self.lots.hold(bought, short, shares, day)
        elif isinstance(row, OptionTrade) and row.type in ("assigned", "exercised"):
            self._end_undelivered(short if row.type == "assigned" else bought, index, row, shares)
        else:
            self._open_first(ledger, what, day, (shares or DUST) - bought.shares - short.shares)
            is_short = bool(short.open) if row.type == "expired" else row.type != "sell_to_close"
            position = short if is_short else bought
            self.lots.close(position, index, shares or position.shares or DUST, cash, day, doubt)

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
            self.lots.close(closing, index, closed, cash * closed / shares, day)
        if rest := shares - closed:
            opening.may_be_a_close = True
            self.lots.add(opening, rest, cash * rest / shares, day, None)

    def _end_undelivered(self, position: OpenPosition, index: int, row: OptionTrade, shares: Decimal) -> None:
        """What a trade in shares settles ends with that trade."""
        settled = self._deliveries[position.account].settled[index]
        if shares > settled or not settled:
            self.lots.take(position, shares - settled or position.shares, row.date)
            self._ledgers[position.account].doubt_gains(row.date, position.left_out or undelivered(row))

    def _open_first(self, ledger: Ledger, what: Contract | str, day: date, lacking: Decimal) -> None:
        """Some exports do not keep a day's rows in order."""
        for index, row in self._rows[ledger.name, what] if lacking > 0 else ():
            if row.date == day and row.type in _OPENINGS:
                self._play(ledger, index, row, day)

    def expire(self, ledger: Ledger, index: int, expiry: Expiry) -> None:
        """Brokers post an expiry or an assignment days later, and some exports leave an expiry out."""
        day, contract = expiry
        rows, deliveries = self._rows[ledger.name, contract], self._deliveries[ledger.name]
        for number, row in rows:
            if row.type == "expired":
                self._play(ledger, number, row, day)
        for is_short, ending in ((False, "exercised"), (True, "assigned")):
            position = self.lots.position(ledger, contract, is_short=is_short)
            to_come = sum(
                (row.contracts * SHARES_EACH if row.contracts else position.shares)
                for number, row in rows
                if isinstance(row, OptionTrade)
                and row.type in (ending, "buy_to_close" if is_short else "sell_to_close")
                and (row.date > day or deliveries.settled[number])
                and (ledger.name, number) not in self._delivered
            )
            if position.shares > to_come:
                doubt = self._doubt_of_expiry(ledger, position, contract)
                self.lots.close(position, index, position.shares - to_come, ZERO, day, doubt)
        if self.lots.is_only_listed(ledger.name, contract):
            self.lots.close(self.lots.position(ledger, contract, is_short=False), index, DUST, ZERO, day)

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
                    cast_doubt(doubt, [lot])
            return doubt
        if position.may_be_a_close:
            remedy = "add its `expired` row, or the older row that its first trade closed"
            ledger.doubt_gains(position.open[0].seen, doubt := Doubt(cause, remedy))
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
            self.lots.find_straddles(row.symbol, row.date)
        premium, doubt = self._deliver(ledger, index, row.date)
        sign = 1 if row.type == "sell" else -1
        shares, amount = row.shares, cents(row.net_amount) + sign * premium
        if row.type == "buy" and (short := self.lots.sold_short(ledger.name, row.symbol)):
            covered = min(shares, short.shares)
            cost = amount * covered / shares
            self.lots.close(short, index, covered, -cost, row.date, doubt=doubt)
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
            cast_doubt(doubt, self._sales[first_sale:])
            for lot in ledger.lots_of(row.symbol).bought_on(row.date):
                if lot.purchase > newest or row.order:
                    cast_doubt(doubt, [lot])
        if row.type != "sell":
            self.lots.find_straddles(row.symbol, row.date)

    def _deliver(self, ledger: Ledger, index: int, day: date) -> tuple[Decimal, Doubt | None]:
        """The premium received, less any paid, for the contracts that this trade in shares settles."""
        deliveries = self._deliveries.get(ledger.name)
        if deliveries is None:
            return ZERO, None
        premium, doubt = ZERO, deliveries.doubted.get(index)
        for number, row, shares in deliveries.by_trade.get(index, ()):
            position = self.lots.position(ledger, row.terms, is_short=row.type == "assigned")
            self._open_first(ledger, row.terms, day, shares - position.shares)
            taken, lacking = self.lots.take(position, shares, day)
            self._delivered.add((ledger.name, number))
            paid = sum((lot.basis or ZERO for lot in taken), ZERO)
            fees = row.cash_change * shares / deliveries.settled[number]
            premium += (paid if position.is_short else -paid) + fees
            doubt = doubt or lacking or next((lot.doubt for lot in taken if lot.doubt), None)
            if shares_in(lot for lot in taken if lot.deferred):
                cause = (
                    f"{row.contract} washed a loss before it was exercised, which changes the shares' term"
                )
                doubt = doubt or Doubt(cause, "import the account's lots")
        return premium, doubt


def _subject(row: OptionTrade | ShortTrade) -> Contract | str:
    return row.terms if isinstance(row, OptionTrade) else row.symbol


def _is_standard(row: OptionTrade) -> bool:
    """Whether the amount is about that of 100 shares a contract, with any fees that a broker may not list."""
    if not row.price or not row.contracts:
        return True
    gross = row.contracts * SHARES_EACH * row.price
    return abs(abs(row.cash_change) - gross) <= gross / 3 + row.fees + 20 + 2 * row.contracts
