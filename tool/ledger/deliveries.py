"""Which trade in shares an assignment or an exercise caused. Brokers list the two apart, in either order."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.account import CashRow, OptionTrade, ShortTrade, Trade, Transaction
from tool.core.contracts import SHARES_EACH, Contract
from tool.core.doubts import Doubt
from tool.ledger.lots import ZERO

# A long weekend can lie between the two rows.
POSTED_WITHIN = timedelta(5)
_TRADES = ("buy", "sell", "sell_short", "buy_to_cover")
NOT_READ = "import the export again, or give the row its contract"


class Delivery(NamedTuple):
    """The part of an option's row that one trade in shares settles."""

    number: int
    row: OptionTrade
    shares: Decimal


class Deliveries:
    def __init__(self, rows: list[Transaction]) -> None:
        self._trades = sorted(
            (
                (index, row)
                for index, row in enumerate(rows)
                if isinstance(row, Trade | ShortTrade) and row.type in _TRADES
            ),
            key=_day,
        )
        self._left = {index: row.shares for index, row in self._trades}
        self.by_trade: defaultdict[int, list[Delivery]] = defaultdict(list)
        # By option row, the shares that trades settle.
        self.settled: defaultdict[int, Decimal] = defaultdict(Decimal)
        # Trades whose amount may lack a premium.
        self.doubted: dict[int, Doubt] = {}
        for index, row in enumerate(rows):
            if type(row) is OptionTrade and row.type in ("assigned", "exercised"):
                self._pair(index, row)
            elif type(row) is CashRow and row.type == "option" and not row.amount:
                cause = f"the option row of {row.date} names no contract, and may be the assignment of these shares"
                for number, trade in self._near(row.date):
                    if not trade.shares % SHARES_EACH:
                        self.doubted[number] = Doubt(cause, NOT_READ)

    def symbols(self) -> set[str]:
        return {row.symbol for index, row in self._trades if index in self.doubted}

    def _near(self, day: date) -> list[tuple[int, Trade | ShortTrade]]:
        start = bisect_left(self._trades, day - POSTED_WITHIN, key=_day)
        end = bisect_right(self._trades, day + POSTED_WITHIN, key=_day)
        return sorted(self._trades[start:end], key=lambda each: abs(_day(each) - day))

    def at_strike(self, contract: Contract, day: date, *, is_written: bool) -> Iterator[int]:
        """The trades near that day that look like its delivery, and are not yet another's."""
        for index, trade in self._near(day):
            is_purchase = trade.type in ("buy", "buy_to_cover")
            if (
                trade.symbol == contract.symbol
                and is_purchase == (is_written != contract.is_call)
                and self._left[index] >= SHARES_EACH
                and _is_at(trade, contract.strike)
            ):
                yield index

    def _pair(self, index: int, row: OptionTrade) -> None:
        wanted = (row.contracts or ZERO) * SHARES_EACH
        for number in self.at_strike(row.terms, row.date, is_written=row.type == "assigned"):
            shares = min(self._left[number], wanted - self.settled[index]) if wanted else self._left[number]
            if shares:
                self._left[number] -= shares
                self.settled[index] += shares
                self.by_trade[number].append(Delivery(index, row, shares))
            if self.settled[index] >= wanted:
                return
        for number, trade in self._near(row.date):
            if trade.symbol == row.symbol and self._left[number]:
                self.doubted[number] = undelivered(row)


def undelivered(row: OptionTrade) -> Doubt:
    return Doubt(
        f"{row.contract} was {row.type} on {row.date}, but no trade of its shares at the strike is listed",
        "add that `buy` or `sell`",
    )


def _day(numbered: tuple[int, Trade | ShortTrade]) -> date:
    return numbered[1].date


def _is_at(trade: Trade | ShortTrade, strike: Decimal) -> bool:
    """An amount with no price may have a commission in it."""
    if trade.price:
        return abs(trade.price - strike) < Decimal("0.005")
    return abs(trade.net_amount - trade.shares * strike) <= trade.fees + 20
