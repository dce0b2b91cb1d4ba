"""Money is conserved through bills, CDs and plan funds, on seeded random ledgers."""

import random
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

import pytest

from tool.book.models.account import Account
from tool.ledger.household import Household

SYMBOLS = ("A-BILL", "B-BILL", "C-CD", "D-BOND", "E-PLAN")


@pytest.mark.parametrize("seed", range(10))
def test_interest_and_gains_are_the_cash_made_and_the_cost_still_held(seed):
    dice, day, rows, held, cash = random.Random(seed), date(2025, 1, 2), [], Counter(), Decimal(0)
    for _ in range(120):
        day += timedelta(dice.randint(0, 4))
        symbol, face = dice.choice(SYMBOLS), dice.randint(1, 30) * 100
        amount = face * Decimal(dice.randint(9700, 10020)) / 10000
        sign = -1 if held[symbol] >= face and dice.random() < 0.6 else 1
        trade = {"type": "buy" if sign > 0 else "sell", "shares": str(face), "amount": str(amount)}
        rows.append({"date": str(day), "symbol": symbol, "matures": "2025-12-31", **trade})
        held[symbol] += sign * face
        cash -= sign * amount
    household = Household({"a": Account.model_validate({"kind": "taxable", "transactions": rows})}, day)
    ledger = household.ledgers["a"]
    assert {symbol: lots.shares for symbol, lots in ledger.held.items()} == +held
    interest = [amount for _, _, amount in ledger.discounts]
    assert min(interest) > 0
    earned = sum(interest) + sum(sale.gain for sale in household.sales)
    cost = sum(lots.basis for lots in ledger.held.values())
    # A gain of under half a cent makes no sale.
    assert earned == pytest.approx(cash + cost, abs=Decimal("0.25"))


def test_a_quote_is_not_taken_for_the_price_of_what_matures():
    row = {"date": "2025-01-02", "type": "buy", "symbol": "A-BILL", "shares": "1000", "price": "98.5"}
    assert Account.model_validate({"kind": "taxable", "transactions": [row]}).transactions
    row["matures"] = "2025-06-26"
    with pytest.raises(ValueError, match="dollars of face value"):
        Account.model_validate({"kind": "taxable", "transactions": [row]})
