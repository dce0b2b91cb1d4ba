"""Why an account's cash is not known. The portfolio's value includes it, so then no weight is known either.

Type a purchase of $10,000 and no deposit, and once it is worth $11,000 it would weigh 1,100% of a portfolio of $1,000.
"""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from tool.book.models.account import Count
from tool.core.doubts import Doubt
from tool.core.figures import cents, money
from tool.ledger.account_ledger import Ledger
from tool.ledger.lots import ZERO
from tool.ledger.trades_only import missing_cash

# An overdraft under this share of the holdings hardly moves a weight, and a fee or a late deposit often makes one.
_SLIGHT = Decimal("0.01")


def cash_doubts(ledgers: Iterable[Ledger], day: date, held: Decimal) -> dict[str, Doubt]:
    """By account. `held` is the value of the holdings of all of them."""
    found = {}
    for ledger in ledgers:
        if doubt := missing_cash(ledger.name, ledger.account, day):
            found[ledger.name] = doubt
        elif cents(-ledger.cash - _stated_loan(ledger, day)) > held * _SLIGHT:
            found[ledger.name] = Doubt(
                f"{ledger.name} has cash of {money(cents(ledger.cash))} by its rows, so a deposit may be missing",
                "add the deposit, or import its positions with --opening; if it is a margin loan, "
                "state it in a `balance` row",
            )
    return found


def _stated_loan(ledger: Ledger, day: date) -> Decimal:
    """How far below zero its cash was when it was last stated. That says nothing for what was overdrawn since."""
    stated = {
        row.date: row.amount
        for row in ledger.account.transactions
        if type(row) is Count and row.amount is not None and row.date <= day
    }
    return max(ZERO, -stated[max(stated)]) if stated else ZERO
