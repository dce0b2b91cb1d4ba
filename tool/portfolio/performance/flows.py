"""What came into the accounts from outside, or left them, and what they were worth on any day.

Whatever is not a flow is a gain or a loss, so all that was not earned must be one: deposits, vests, shares
transferred in, an account that joins by a snapshot, and cash that an overdrawn account must have been given.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from functools import cached_property, partial
from itertools import accumulate

from tool.book.models.account import CashRow, Count, Exchange, Trade, Transfer
from tool.core.figures import cents
from tool.ledger.account_ledger import SAME_COUNT, Change, Ledger
from tool.ledger.household import Household
from tool.ledger.lots import ZERO
from tool.ledger.open_positions import UnseenClose
from tool.portfolio.holdings import NOT_ANALYSED
from tool.portfolio.performance.past_carried import PastCarried
from tool.portfolio.performance.past_values import PastHolding, PastValues
from tool.portfolio.prices import Prices

_FROM_OUTSIDE = ("deposit", "withdrawal", "adjustment", *NOT_ANALYSED)
# A holding, and how many of its rows had been played before and after shares came or went.
_Move = tuple[PastHolding, int, int]


class Flows:
    def __init__(self, prices: Prices, account: str | None) -> None:
        household = prices.household
        self.end = household.through
        self.ledgers = {
            name: ledger
            for name, ledger in household.ledgers.items()
            if account in (None, name) and not ledger.is_empty and not ledger.starts_on
        }
        self.symbols: dict[str, PastValues] = {}
        self.joined = {name: _joins_on(ledger, self.end) for name, ledger in self.ledgers.items()}
        # By account, the days on which it was overdrawn, and on which a later snapshot overruled its rows.
        self.overdrawn: dict[str, list[date]] = {}
        self.restated: dict[str, list[date]] = {}
        # By account, the symbols that paid it dividends though it lists no shares of them.
        self.unseen: dict[str, set[str]] = {}
        self.carried = [
            PastCarried(each, self.joined[each.account], prices)
            for each in household.options.lots.ever_open()
            if each.account in self.ledgers
        ]
        self._underlying = {(each.position.account, each.symbol) for each in self.carried}
        self._arrivals: defaultdict[date, list[PastCarried]] = defaultdict(list)
        for each in self.carried:
            for day in each.arrivals:
                self._arrivals[day].append(each)
        # What no row opened comes in at the price that closed it, since none of that was gained or lost here.
        self.unseen_closes: defaultdict[date, list[UnseenClose]] = defaultdict(list)
        for close in household.options.lots.unseen_closes:
            if close.day > self.joined.get(close.account, date.max):
                self.unseen_closes[close.day].append(close)
        self._prices = prices
        self._cash_flows: defaultdict[date, Decimal] = defaultdict(Decimal)
        self.cash_changes: defaultdict[date, Decimal] = defaultdict(Decimal)
        self._moves: defaultdict[date, dict[str, list[_Move]]] = defaultdict(dict)
        self._purchases: defaultdict[date, list[tuple[PastHolding, int, Trade]]] = defaultdict(list)
        self._values: dict[date, Decimal] = {}
        # The ledger takes shares out when the first of the two brokers says so.
        left_on = {out.key: min(out.row.date, into.row.date) for out, into in household.transfers.pairs}
        for name, ledger in self.ledgers.items():
            self._add_cash(ledger, self.joined[name])
            for symbol, changes in ledger.changes.items():
                dated = (
                    [
                        change._replace(date=left_on.get((name, change.row), change.date))
                        if change.moved < 0
                        else change
                        for change in changes
                    ]
                    if left_on
                    else changes
                )
                self._add_holding(symbol, PastHolding(ledger, dated, self.joined[name]))
        self._add_shares_in_transit(household)
        self._cash_days = sorted(self.cash_changes)
        self._cash = list(accumulate(self.cash_changes[day] for day in self._cash_days))

    def _add_cash(self, ledger: Ledger, joined: date) -> None:
        """An overdraft is taken as money put in, and its repayment as money taken out."""
        held = owed = ZERO
        for day, cash in ledger.cash_by_day.items():
            if day < joined:
                continue
            now_held, now_owed = max(cash, ZERO), max(-cash, ZERO)
            self.cash_changes[day] += now_held - held
            self._cash_flows[day] += now_held if day == joined else now_owed - owed
            held, owed = now_held, now_owed
            if owed >= 1:
                self.overdrawn.setdefault(ledger.name, []).append(day)
        for day, amount in ledger.cash_restated.items():
            if day > joined and cents(amount):
                self._cash_flows[day] += amount
                self.restated.setdefault(ledger.name, []).append(day)
        for index, row in enumerate(ledger.account.transactions):
            day = ledger.played_late.get(index, row.date)
            if type(row) is CashRow and joined < day <= self.end and self.is_flow(ledger, row):
                self._cash_flows[day] += row.cash_change
                if row.symbol and row.type not in _FROM_OUTSIDE:
                    self.unseen.setdefault(ledger.name, set()).add(row.symbol)

    def has_had(self, ledger: Ledger, symbol: str) -> bool:
        """Its shares, an option on them or a short sale."""
        return bool(ledger.changes.get(symbol)) or (ledger.name, symbol) in self._underlying

    def is_flow(self, ledger: Ledger, row: CashRow) -> bool:
        if row.type not in ("dividend", "withholding") or not row.symbol:
            return row.type in _FROM_OUTSIDE
        # A short seller pays the dividend, but an option earns none.
        return not ledger.changes.get(row.symbol) and not any(
            (each.position.account, each.position.symbol) == (ledger.name, row.symbol)
            for each in self.carried
        )

    def _add_holding(self, symbol: str, holding: PastHolding) -> None:
        if not holding.changes:
            return
        if symbol not in self.symbols:
            self.symbols[symbol] = PastValues(symbol, self._prices)
        self.symbols[symbol].holdings.append(holding)
        brought = holding.rows_through(holding.joined)
        if brought:
            self._moves[holding.joined].setdefault(symbol, []).append((holding, 0, brought))
        for number, change in enumerate(holding.changes[brought:], brought):
            trade, day = change.trade, holding.days[number]
            if trade and trade.type != "sell" and (trade.type != "vest" or trade.net_amount):
                self._purchases[day].append((holding, number, trade))
                if trade.type == "vest":
                    self._cash_flows[day] += cents(trade.net_amount)
            elif trade.type == "vest" if trade else _comes_from_outside(holding, symbol, number):
                self._moves[day].setdefault(symbol, []).append((holding, number, number + 1))
                if change.confirmed:
                    self.restated.setdefault(holding.ledger.name, []).append(day)

    def _add_shares_in_transit(self, household: Household) -> None:
        """Between two of the accounts they are still owned, and this holding's two moves cancel the accounts' own."""
        for out, into in household.transfers.pairs:
            sent, received, shares = out.row.date, into.row.date, out.row.shares
            sender, receiver = (self.joined.get(leg.ledger.name, date.max) for leg in (out, into))
            if sender < sent < received and receiver < received:
                changes = [
                    Change(out.number, sent, shares, shares),
                    Change(out.number, received, ZERO, -shares),
                ]
                self._add_holding(out.row.symbol, PastHolding(out.ledger, changes, date.min))

    @cached_property
    def days(self) -> list[date]:
        """Those with a flow. Finding them reads no price."""
        in_kind = (day for day in list(self._moves) if any(self._moved_on(day)))
        closed = (day for day, closes in self.unseen_closes.items() if any(each.worth for each in closes))
        in_cash = (day for day, amount in self._cash_flows.items() if amount)
        return sorted({*in_kind, *self._arrivals, *closed, *in_cash})

    def _moved_on(self, day: date) -> Iterator[tuple[PastValues, list[_Move]]]:
        for symbol, moves in self._moves.get(day, {}).items():
            moved = (
                holding.left_after(after) - holding.left_after(before) for holding, before, after in moves
            )
            if abs(sum(moved, ZERO)) > SAME_COUNT:
                yield self.symbols[symbol], moves

    def is_needed(self, values: PastValues, day: date) -> bool:
        """Whether the symbol's price is part of that day's value or flow."""
        return values.is_held(day) or values.symbol in self._moves.get(day, ())

    def in_kind(self, day: date) -> Iterator[tuple[str, Callable[[], Decimal]]]:
        """Each symbol that came or went with no trade, and how to value that, which may raise `Unpriced`."""
        for values, moves in self._moved_on(day):
            yield values.symbol, partial(_worth_of, values, moves, day)
        for each in self._arrivals.get(day, ()):
            yield each.symbol, partial(each.brought, day)
        for close in self.unseen_closes.get(day, ()):
            yield close.symbol, partial(cents, close.worth)

    def amount(self, day: date) -> Decimal:
        return cents(sum((worth() for _, worth in self.in_kind(day)), self._cash_flows.get(day, ZERO)))

    def cash(self, day: date) -> Decimal:
        count = bisect_right(self._cash_days, day)
        return cents(self._cash[count - 1] if count else ZERO)

    def owed(self, day: date) -> Decimal:
        """The accounts' overdrafts, which `cash` leaves out."""
        balances = (
            ledger.cash_by_day[max(days)]
            for name, ledger in self.ledgers.items()
            if (days := [each for each in ledger.cash_by_day if self.joined[name] <= each <= day])
        )
        return cents(sum((max(-cash, ZERO) for cash in balances), ZERO))

    def value(self, day: date) -> Decimal:
        if day not in self._values:
            worth = filter(None, (values.value(day) for values in self.symbols.values()))
            carried = sum(each.value(day) for each in self.carried)
            self._values[day] = sum(map(cents, worth), self.cash(day) + carried)
        return self._values[day]

    def gain_of_purchases(self, day: date) -> Decimal:
        """From their prices to that day's close."""
        gain = ZERO
        for holding, number, trade in self._purchases.get(day, ()):
            if holding.left_after(holding.rows_through(day)):
                values = self.symbols[trade.symbol]
                price_day, close = values.close(day)
                shares = values.shares(holding, number + 1, price_day) - values.shares(
                    holding, number, price_day
                )
                gain += shares * close - trade.net_amount
        return gain


def _worth_of(values: PastValues, moves: list[_Move], day: date) -> Decimal:
    price_day, close = values.close(day)
    shares = (
        values.shares(holding, after, price_day) - values.shares(holding, before, price_day)
        for holding, before, after in moves
    )
    return cents(sum(shares, ZERO) * close)


def _comes_from_outside(holding: PastHolding, symbol: str, number: int) -> bool:
    """Of a change that is no trade."""
    change, rows = holding.changes[number], holding.ledger.account.transactions
    if change.ratio or abs(change.left - holding.left_after(number)) <= SAME_COUNT:
        return False
    row = rows[change.row] if rows else None
    is_exchange = type(row) is Exchange and row.date == change.date
    return not (is_exchange and getattr(row, "to" if change.moved > 0 else "symbol") == symbol)


def _joins_on(ledger: Ledger, end: date) -> date:
    """The day of its first snapshot, unless the rows before that account for all of it."""
    rows = ledger.account.transactions
    first = min((row.date for row in rows if type(row) is Count and row.type == "opening"), default=date.max)
    if first > end:
        return date.min
    if cents(ledger.cash_restated.get(first, ZERO)):
        return first
    for symbol, changes in ledger.changes.items():
        holding = PastHolding(ledger, changes, date.min)
        for number, change in enumerate(changes[: holding.rows_through(first)]):
            row = rows[change.row]
            is_listed = change.trade or (type(row) is Transfer and row.symbol == symbol)
            if not is_listed and _comes_from_outside(holding, symbol, number):
                return first
    return date.min
