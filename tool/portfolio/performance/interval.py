"""What changed the accounts' value since an earlier valuation without being earned."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.core.figures import cents
from tool.ledger.account_ledger import SAME_COUNT
from tool.ledger.lots import ZERO
from tool.portfolio.performance.flows import Flows
from tool.portfolio.performance.past_values import Unpriced


class Counted(NamedTuple):
    shares: Decimal
    value: Decimal


class Unearned(NamedTuple):
    # Net, and dated after that day.
    put_in: Decimal
    # What rows dated up to that day, and entered or changed since, add to its value.
    corrected: Decimal


def unearned_since(flows: Flows, day: date, cash: Decimal, held: Mapping[str, Counted]) -> Unearned | None:
    """`cash` and `held` are what was counted on that day. None if it cannot be told."""
    if any(
        flows.joined[name] > day >= min(ledger.cash_by_day, default=date.max)
        for name, ledger in flows.ledgers.items()
    ):
        # Its first snapshot has replaced rows that were counted then.
        return None
    # A flow counts an overdraft as money put in, but a valuation subtracts it.
    owed_then, owed_now = flows.owed(day), flows.owed(flows.end)
    corrected = flows.cash(day) - owed_then - cash
    corrected -= sum((each.value for symbol, each in held.items() if symbol not in flows.symbols), ZERO)
    try:
        put_in = sum((flows.amount(each) for each in flows.days if each > day), owed_then - owed_now)
        for symbol, values in flows.symbols.items():
            then, shares = held.get(symbol, Counted(ZERO, ZERO)), values.shares_on(day, day)
            if abs(shares - then.shares) > SAME_COUNT:
                # At the price that was used then, so that a close which came later is not taken for a correction.
                corrected += (
                    shares * then.value / then.shares if then.shares else values.value(day)
                ) - then.value
    except Unpriced:
        return None
    return Unearned(cents(put_in), cents(corrected))
