"""What the shares of one symbol were worth on a past day, as the accounts and its price file give it."""

from bisect import bisect_right
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from tool.book.prices import PriceHistory
from tool.core.unquoted import unquoted
from tool.ledger.account_ledger import Change, Ledger
from tool.ledger.lots import ZERO
from tool.portfolio.prices import Prices
from tool.portfolio.splits import count_shares

# A close values the days after it for this long, which spans any closing of an exchange.
CLOSE_LASTS = timedelta(7)


class Unpriced(Exception):
    def __init__(self, symbol: str, day: date, reason: str) -> None:
        super().__init__(f"{symbol} has no value on {day}: {reason}")
        self.symbol = symbol
        self.day = day


class PastHolding:
    """One account's shares of a symbol, which count from the day `joined`."""

    def __init__(self, ledger: Ledger, changes: list[Change], joined: date) -> None:
        self.ledger = ledger
        self.changes = changes
        self.joined = joined
        self.days = list(accumulate((change.date for change in changes), max))
        self.lists_split = any(change.ratio for change in changes)

    def rows_through(self, day: date) -> int:
        return bisect_right(self.days, day) if day >= self.joined else 0

    def left_after(self, rows: int) -> Decimal:
        return self.changes[rows - 1].left if rows else ZERO


class _Closes(NamedTuple):
    company: str
    history: PriceHistory
    unmarked: dict[date, Decimal]
    split_days: list[date]
    # Some close may be flawed, so each has to be asked after.
    is_suspect: bool


class PastValues:
    """Of the shares that the accounts list under one ticker, which in time may be those of several companies."""

    def __init__(self, symbol: str, prices: Prices) -> None:
        self.symbol = symbol
        self.holdings: list[PastHolding] = []
        self._prices = prices
        self._counts: dict[tuple[PastHolding, int, int], Decimal] = {}
        self._companies: dict[str, _Closes] = {}

    def priced_as(self, day: date) -> str | None:
        """Today's ticker of the company. None if another has taken it."""
        if not self._was_renamed:
            return self.symbol
        identity = self._prices.identity
        company = identity.today(self.symbol, day)
        # Brokers list one rename on different days.
        return (
            identity.meant_by(company)
            if company == self.symbol and not self.is_held(identity.day)
            else company
        )

    @cached_property
    def _was_renamed(self) -> bool:
        return any(self.symbol in (each.old, each.new) for each in self._prices.identity.renames)

    @property
    def history(self) -> PriceHistory:
        """Of the last company held."""
        return self._prices.filed(
            self.priced_as(max(holding.days[-1] for holding in self.holdings)) or self.symbol
        )

    def _closes(self, day: date) -> _Closes:
        company = self.priced_as(day)
        if company is None:
            return _Closes(self.symbol, PriceHistory([]), {}, [], is_suspect=False)
        if company not in self._companies:
            prices, history = self._prices, self._prices.filed(company)
            unmarked, last = prices.unmarked_splits(company), prices.close(company)
            is_suspect = (
                (last and last.unusable)
                or prices.doubt(company, min(holding.days[0] for holding in self.holdings))
                or any(change.ratio == 1 for holding in self.holdings for change in holding.changes)
            )
            self._companies[company] = _Closes(
                company, history, unmarked, sorted(history.splits | unmarked), bool(is_suspect)
            )
        return self._companies[company]

    def close(self, day: date) -> tuple[date, Decimal]:
        """As traded, with its day."""
        company, history, _, _, is_suspect = self._closes(day)
        if is_suspect and (checked := self._prices.close(company, day)) and checked.unusable:
            raise Unpriced(self.symbol, day, str(checked.unusable))
        if close := history.close_on(day):
            return day, close
        last = history.latest(day)
        if last and day - last.date <= CLOSE_LASTS:
            return last.date, last.close
        # Between a plan's own prices there is none to fetch. `doubts` tells of a long wait.
        if unquoted(company) and (own := last or history.earliest(day)):
            return own.date, own.close
        if history.is_money_fund:
            return day, Decimal(1)
        raise Unpriced(self.symbol, day, "no close is stored for that week")

    def shares(self, holding: PastHolding, rows: int, price_day: date) -> Decimal:
        """After that many of the holding's rows, in the units of that day's price."""
        left = holding.left_after(rows)
        if not left:
            return left
        _, history, unmarked, split_days, _ = self._closes(holding.days[rows - 1])
        if not (split_days or holding.lists_split):
            return left
        key = holding, rows, bisect_right(split_days, price_day)
        if key not in self._counts:
            count = count_shares(holding.changes[:rows], self.symbol, history, unmarked, price_day, price_day)
            self._counts[key] = count.shares
        return self._counts[key]

    def is_held(self, day: date) -> bool:
        return any(holding.left_after(holding.rows_through(day)) for holding in self.holdings)

    def shares_on(self, day: date, price_day: date) -> Decimal:
        return sum(
            (self.shares(holding, holding.rows_through(day), price_day) for holding in self.holdings), ZERO
        )

    def value(self, day: date) -> Decimal:
        if not self.is_held(day):
            return ZERO
        price_day, close = self.close(day)
        return self.shares_on(day, price_day) * close
