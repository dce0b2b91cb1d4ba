"""Settled and unsettled cash. A purchase takes its cash at once; a sale's arrives when it settles."""

from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.account import CashRow, OptionTrade, ShortTrade, Trade
from tool.core.calendar import settlement_day
from tool.core.figures import cents
from tool.ledger.account_ledger import Ledger
from tool.ledger.lots import ZERO

# Longer than any settlement takes.
_LOOK_BACK = timedelta(14)


class Pending(NamedTuple):
    account: str
    symbol: str
    amount: Decimal
    traded: date
    settles: date


def pending(ledger: Ledger, day: date) -> list[Pending]:
    sales = (row for row in _recent(ledger, day) if type(row) is Trade and row.type == "sell")
    every = (
        Pending(ledger.name, row.symbol, cents(row.net_amount), row.date, settlement_day(row.date))
        for row in sales
    )
    return [each for each in every if each.settles > day]


def settled(ledger: Ledger, day: date) -> Decimal:
    """Negative when proceeds have been spent before they settled."""
    return settled_on(day, cents(ledger.cash), [(each.settles, each.amount) for each in pending(ledger, day)])


def settled_on(day: date, cash: Decimal, waiting: Sequence[tuple[date, Decimal]]) -> Decimal:
    """`cash` includes the `waiting` proceeds, which are given with the day that each settles."""
    return cash - sum((amount for settles, amount in waiting if settles > day), ZERO)


def paid_for_on(ledger: Ledger, day: date) -> dict[tuple[str, date], date]:
    """Recent purchases, by symbol and date, that were made with proceeds that have not settled by `day`.

    Selling one before the day given is a good-faith violation in a cash account.
    """
    rows = _recent(ledger, day)
    cash = ledger.cash - sum(map(_cash_change, rows), ZERO)
    waiting: list[tuple[date, Decimal]] = []
    unpaid = {}
    for row in rows:
        cash += _cash_change(row)
        if type(row) is Trade and row.type == "sell":
            waiting.append((settlement_day(row.date), row.net_amount))
        elif type(row) is Trade and row.type == "buy":
            when = covered_on(cash, [each for each in waiting if each[0] > row.date])
            if when and when > day:
                unpaid[row.symbol, row.date] = when
    return unpaid


def covered_on(cash: Decimal, waiting: list[tuple[date, Decimal]]) -> date | None:
    """When enough of the waiting proceeds will have settled to cover what was spent. None if none were needed."""
    settled_cash, when = cash - sum(amount for _, amount in waiting), None
    for settles, amount in sorted(waiting):
        if cents(settled_cash) < 0:
            settled_cash, when = settled_cash + amount, settles
    return when


def _recent(ledger: Ledger, day: date) -> list[Trade | CashRow | OptionTrade | ShortTrade]:
    start = day - _LOOK_BACK
    rows = (row for row in ledger.account.transactions if start <= row.date <= day)
    return sorted(
        (row for row in rows if isinstance(row, Trade | CashRow | OptionTrade | ShortTrade)),
        key=lambda row: row.date,
    )


def _cash_change(row: Trade | CashRow | OptionTrade | ShortTrade) -> Decimal:
    if not isinstance(row, Trade):
        return row.cash_change
    return {"buy": -row.net_amount, "sell": row.net_amount}.get(row.type, ZERO)
