"""The money that went into each company, and into cash, from each one's own rows.

Buy for $1,000, take a dividend of $20 and hold shares worth $1,100: $980 went in, and the gain is $120. What is held
when the period starts goes in at its value then.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from functools import partial

from tool.book.models.account import CashRow, Exchange, OptionTrade, ShortTrade, Trade
from tool.core.doubts import Doubt
from tool.core.figures import cents
from tool.ledger.account_ledger import Ledger
from tool.ledger.in_lieu import action_paid_for
from tool.ledger.lots import ZERO
from tool.portfolio.performance.flows import Flows
from tool.portfolio.performance.past_values import CLOSE_LASTS, PastHolding, PastValues, Unpriced
from tool.portfolio.prices import Prices


@dataclass
class Pot:
    """`put_in` is by day, and negative for what came out. `missing` says why it or `value` is not whole."""

    put_in: defaultdict[date, Decimal] = field(default_factory=lambda: defaultdict(Decimal))
    value: Decimal = ZERO
    # The last day on which any of it was held, or traded.
    until: date = date.min
    # As the accounts list it.
    tickers: set[str] = field(default_factory=set)
    missing: str | None = None
    doubts: list[Doubt] = field(default_factory=list)


class MoneyIn:
    """From the close of `since`, or from the first row, to the end of the flows."""

    def __init__(self, flows: Flows, prices: Prices, since: date | None) -> None:
        # By today's ticker.
        self.companies: defaultdict[str, Pot] = defaultdict(Pot)
        self.cash = Pot(value=flows.cash(flows.end), until=flows.end)
        # Pairs of companies, where shares passed from one to the other at a value that is not known.
        self.inseparable: list[tuple[str, str]] = []
        self._flows, self._prices, self._after = flows, prices, since or date.min
        self._values = dict(flows.symbols)
        if since:
            self.cash.put_in[since] += flows.cash(since)
            for symbol, worth in self._held(since):
                self._put(symbol, since, worth)
        for day, change in flows.cash_changes.items():
            if day > self._after:
                self.cash.put_in[day] += change
        for day in flows.days:
            for symbol, worth in flows.in_kind(day) if day > self._after else ():
                self._put(symbol, day, worth)
        for ledger in flows.ledgers.values():
            self._add_rows(ledger)
        for symbol, worth in self._held(flows.end):
            pot = self._pot(symbol, flows.end)
            pot.value += _known(pot, worth)
            pot.until = flows.end

    def _held(self, day: date) -> Iterator[tuple[str, Callable[[], Decimal]]]:
        for values in self._flows.symbols.values():
            if values.is_held(day):
                yield values.symbol, partial(values.value, day)
        for each in self._flows.carried:
            if each.lots(day):
                yield each.symbol, partial(each.value, day)

    def _company(self, symbol: str, day: date) -> str:
        if symbol not in self._values:
            self._values[symbol] = PastValues(symbol, self._prices)
        return self._values[symbol].priced_as(day) or f"former {symbol}"

    def _pot(self, symbol: str, day: date) -> Pot:
        pot = self.companies[self._company(symbol, day)]
        pot.until = max(pot.until, day)
        pot.tickers.add(symbol)
        return pot

    def _put(self, symbol: str, day: date, worth: Callable[[], Decimal]) -> None:
        pot = self._pot(symbol, day)
        pot.put_in[day] += _known(pot, worth)

    def _add_rows(self, ledger: Ledger) -> None:
        flows = self._flows
        after = max(self._after, flows.joined[ledger.name])
        for index, row in enumerate(ledger.account.transactions):
            day = ledger.played_late.get(index, row.date)
            if not after < day <= flows.end:
                continue
            if type(row) is Trade:
                # A reinvestment takes its dividend out and puts it back.
                sign = {"sell": -1, "reinvest": 0}.get(row.type, 1)
                self._pot(row.symbol, day).put_in[day] += sign * cents(row.net_amount)
            elif type(row) is OptionTrade or type(row) is ShortTrade:
                if row.cash_change:
                    self._pot(row.symbol, day).put_in[day] -= cents(row.cash_change)
            elif type(row) is CashRow and not flows.is_flow(ledger, row):
                self._earner(ledger, row).put_in[day] -= row.cash_change
            elif type(row) is Exchange and row.type != "rename":
                self._exchange(ledger, index, row)

    def _earner(self, ledger: Ledger, row: CashRow) -> Pot:
        symbol, day, rows = row.symbol, row.date, ledger.account.transactions
        if not (symbol and self._flows.has_had(ledger, symbol)):
            return self.cash
        if row.type == "cash_in_lieu" and (number := action_paid_for(rows, row)) is not None:
            # The fraction is part of what the old company paid out.
            action = rows[number]
            if type(action) is Exchange and action.symbol:
                symbol, day = action.symbol, action.date - timedelta(1)
        # A last dividend may come after the sale, so it leaves `until` alone.
        pot = self.companies[self._company(symbol, day)]
        pot.tickers.add(symbol)
        return pot

    def _exchange(self, ledger: Ledger, index: int, row: Exchange) -> None:
        """The old company pays out the new shares at their first close, and the new one starts from there."""
        day, eve = row.date, row.date - timedelta(1)
        new = self._pot(row.to, day)
        if row.symbol is None:
            new.doubts.append(ledger.incomplete[index])
            return
        old = self._pot(row.symbol, eve)
        old.put_in[day] -= row.amount or ZERO
        values = self._values[row.to]
        for holding in values.holdings:
            for number, change in enumerate(holding.changes if holding.ledger is ledger else ()):
                if change.row == index and change.moved > 0:
                    if (worth := _first_worth(values, holding, number, row)) is None:
                        self.inseparable.append((self._company(row.symbol, eve), self._company(row.to, day)))
                    old.put_in[day] -= worth or ZERO
                    new.put_in[day] += worth or ZERO


def _first_worth(values: PastValues, holding: PastHolding, number: int, row: Exchange) -> Decimal | None:
    first = values.history.earliest(row.date)
    try:
        day, close = values.close(first.date if first and first.date - row.date <= CLOSE_LASTS else row.date)
    except Unpriced:
        return None if row.price is None else cents(holding.changes[number].moved * row.price)
    return cents((values.shares(holding, number + 1, day) - values.shares(holding, number, day)) * close)


def _known(pot: Pot, worth: Callable[[], Decimal]) -> Decimal:
    try:
        return cents(worth())
    except Unpriced as lack:
        pot.missing = pot.missing or str(lack)
        return ZERO
