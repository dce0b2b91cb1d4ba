"""What the shares of one symbol were worth on a past day, as the accounts and its price file give it."""

from bisect import bisect_right
from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import accumulate

from tool.book.prices import Bar, PriceHistory, is_plain_to_see, shows_split
from tool.ledger.account_ledger import Change, Ledger
from tool.ledger.lots import ZERO
from tool.portfolio.splits import count_shares, unmarked_splits

# A close values the days after it for this long, which spans any closing of an exchange.
CLOSE_LASTS = timedelta(7)


class Unpriced(Exception):
    def __init__(self, symbol: str, day: date, reason: str) -> None:
        super().__init__(f"{symbol} has no value on {day}: {reason}")
        self.symbol = symbol
        self.day = day


class Stake:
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


class PastValues:
    """`priced_as` is the symbol whose file has the prices, which after a rename is the new one."""

    def __init__(self, symbol: str, priced_as: str, prices: Callable[[str], PriceHistory]) -> None:
        self.symbol = symbol
        self.priced_as = priced_as
        self.stakes: list[Stake] = []
        self._prices = prices
        self._counts: dict[tuple[Stake, int, int], Decimal] = {}

    @cached_property
    def history(self) -> PriceHistory:
        own, renamed = self._prices(self.symbol), self._prices(self.priced_as)
        # A ticker that was given up may now be another company's, so the new one's file comes first.
        reaches_back = renamed.latest(min(stake.days[-1] for stake in self.stakes) - CLOSE_LASTS)
        return renamed if reaches_back or not own.rows else own

    @cached_property
    def _unmarked(self) -> dict[date, Decimal]:
        return unmarked_splits([change for stake in self.stakes for change in stake.changes], self.history)

    @cached_property
    def _split_days(self) -> list[date]:
        return sorted(self.history.splits | self._unmarked)

    @cached_property
    def _as_traded_from(self) -> date:
        """Before an unmarked split that the closes do not show, they may have been adjusted for it."""

        def is_shown(when: date, ratio: Decimal) -> bool:
            before, after = self.history.latest(when - timedelta(1)), self.history.between(when, date.max)
            if not before or not after:
                return True
            return is_plain_to_see(ratio) and shows_split(before.close, Bar.from_row(after[0]).close, ratio)

        return max(
            (when for when, ratio in self._unmarked.items() if not is_shown(when, ratio)), default=date.min
        )

    @cached_property
    def _is_money_fund(self) -> bool:
        return bool(self.history.rows) and all(Bar.from_row(row).close == 1 for row in self.history.rows)

    def close(self, day: date) -> tuple[date, Decimal]:
        history = self.history
        if history.currency != "USD":
            raise Unpriced(self.symbol, day, f"its price is in {history.currency}")
        if day < self._as_traded_from:
            raise Unpriced(
                self.symbol, day, f"its price file does not mark the split of {self._as_traded_from}"
            )
        if close := history.close_on(day):
            return day, close
        last = history.latest(day)
        if last and day - last.date <= CLOSE_LASTS:
            return last.date, last.close
        if self._is_money_fund:
            return day, Decimal(1)
        raise Unpriced(self.symbol, day, "no close is stored for that week")

    def shares(self, stake: Stake, rows: int, price_day: date) -> Decimal:
        """After that many of the stake's rows, in the units of that day's price."""
        left = stake.left_after(rows)
        if not left or not (self._split_days or stake.lists_split):
            return left
        key = stake, rows, bisect_right(self._split_days, price_day)
        if key not in self._counts:
            count = count_shares(
                stake.changes[:rows], self.symbol, self.history, self._unmarked, price_day, price_day
            )
            self._counts[key] = count.shares
        return self._counts[key]

    def is_held(self, day: date) -> bool:
        return any(stake.left_after(stake.rows_through(day)) for stake in self.stakes)

    def shares_on(self, day: date, price_day: date) -> Decimal:
        return sum((self.shares(stake, stake.rows_through(day), price_day) for stake in self.stakes), ZERO)

    def value(self, day: date) -> Decimal:
        if not self.is_held(day):
            return ZERO
        price_day, close = self.close(day)
        return self.shares_on(day, price_day) * close
