"""The prices of a holding with no ticker, which come from the accounts' own trades and statements.

A bill or a CD moves in a straight line from its last such price to its face value on the day that it matures.
"""

from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.account import Count, Trade
from tool.book.prices import Bar, PriceHistory
from tool.core.figures import rounded
from tool.core.unquoted import Unquoted, unquoted
from tool.ledger.account_ledger import Ledger

# Units are given to three places, so the amount paid for fewer than this says little of the price.
_ENOUGH_UNITS = Decimal("0.25")


class OwnRows(NamedTuple):
    rows: list[Trade | Count]

    @property
    def name(self) -> str:
        return next((row.name for row in self.rows if row.name), "")


def own_rows(ledgers: Iterable[Ledger]) -> dict[str, OwnRows]:
    found: dict[str, OwnRows] = {}
    for ledger in ledgers:
        for row in ledger.account.transactions if any(map(unquoted, ledger.changes)) else ():
            if isinstance(row, Trade | Count) and row.symbol and unquoted(row.symbol):
                found.setdefault(row.symbol, OwnRows([])).rows.append(row)
    return found


def own_history(symbol: str, rows: list[Trade | Count], typed: PriceHistory, through: date) -> PriceHistory:
    """A day's close in the price file `typed` wins, then a statement's price, then that of its largest trade."""
    if typed.currency != "USD" or typed.splits:
        return typed
    trades = sorted(
        (row for row in rows if type(row) is Trade and row.net_amount), key=lambda row: row.shares
    )
    telling = [row for row in trades if row.price or row.shares >= _ENOUGH_UNITS] or trades
    closes = {row.date: row.price or row.net_amount / row.shares for row in telling}
    closes |= {row.date: row.price for row in rows if type(row) is Count and row.price}
    closes |= {bar.date: bar.close for bar in map(Bar.from_row, typed.rows)}
    matures = next((row.matures for row in rows if row.matures), None)
    if matures and unquoted(symbol) in (Unquoted.BILL, Unquoted.CD):
        closes = _towards_par(closes, matures, through) | closes
    return PriceHistory.of(Bar(day, None, None, None, rounded(close, 10)) for day, close in closes.items())


def _towards_par(closes: dict[date, Decimal], matures: date, through: date) -> dict[date, Decimal]:
    days, line = sorted(closes), {}
    for start, following in zip(days, [*days[1:], date.max], strict=False):
        for passed in range(1, (min(following, matures, through) - start).days + 1):
            earned = (1 - closes[start]) * passed / (matures - start).days
            line[start + timedelta(passed)] = closes[start] + earned
    return line
