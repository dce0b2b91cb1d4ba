"""Cash by account, settled and not."""

from datetime import date
from decimal import Decimal
from typing import TypedDict

from tool.core.figures import cents
from tool.ledger import cash
from tool.ledger.completeness import completeness_in
from tool.ledger.household import Household
from tool.ledger.lots import ZERO
from tool.ledger.trades_only import missing_cash


class Balance(TypedDict):
    total: Decimal
    settled: Decimal
    unsettled: Decimal


class AccountCash(Balance):
    account: str
    kind: str
    complete_through: date | None


class CashView(Balance):
    date: date
    pending: list[dict[str, object]]
    accounts: list[AccountCash]
    left_out: list[str]
    doubts: list[str]


def cash_view(household: Household) -> CashView:
    day, accounts, pending = household.through, list[AccountCash](), list[cash.Pending]()
    for name, ledger in household.ledgers.items():
        if not ledger.starts_on:
            waiting = cash.pending(ledger, day)
            through = completeness_in(household, name).through
            balance = _balance(cents(ledger.cash), sum((each.amount for each in waiting), ZERO))
            accounts.append(
                {"account": name, **balance, "kind": ledger.account.kind, "complete_through": through}
            )
            pending += waiting
    return {
        "date": day,
        **_balance(
            sum((row["total"] for row in accounts), ZERO), sum((row["unsettled"] for row in accounts), ZERO)
        ),
        "pending": [each._asdict() for each in sorted(pending, key=lambda each: each.settles)],
        "accounts": accounts,
        "left_out": [name for name, ledger in household.ledgers.items() if ledger.starts_on],
        "doubts": [
            str(doubt)
            for name, ledger in household.ledgers.items()
            if (doubt := missing_cash(name, ledger.account, day))
        ],
    }


def _balance(whole: Decimal, unsettled: Decimal) -> Balance:
    return {"total": cents(whole), "settled": cents(whole) - cents(unsettled), "unsettled": cents(unsettled)}
