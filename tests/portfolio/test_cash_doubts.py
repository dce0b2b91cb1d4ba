"""100 ACME, bought for $10,000 and worth $11,000, and too little cash to have paid for them."""

import pytest
from support.ledgers import buy, row, set_account, set_price

BOUGHT = buy("2025-01-06", 100, 100)
PAID_HALF = row("deposit", "2025-01-02", amount=5000)
LOAN = [PAID_HALF, BOUGHT, row("balance", "2025-01-31", amount=-5000)]


@pytest.mark.parametrize(
    ("rows", "is_known"),
    [
        ([PAID_HALF, BOUGHT], False),
        ([PAID_HALF, row("balance", "2025-01-03", amount=5000), BOUGHT], False),
        (LOAN, True),
        ([row("deposit", "2025-01-02", amount=9950), BOUGHT], True),
        ([row("opening", "2025-01-02", amount=-5), BOUGHT], False),
        ([*LOAN, row("fee", "2025-02-28", amount=40)], True),
        ([*LOAN, row("withdrawal", "2025-02-28", amount=2000)], False),
    ],
    ids=[
        "no deposit",
        "stated before",
        "a margin loan",
        "slight",
        "an old debit",
        "interest on a loan",
        "past the loan",
    ],
)
def test_no_limit_is_breached_by_a_deposit_that_was_left_out(book, tool, rows, is_known):
    set_account(book, "a", *rows, complete_through="2026-03-13")
    set_price(book, 110)
    listed = tool("position list")
    assert (listed.data[0]["weight"] is not None) == is_known
    meta = listed.json["meta"]
    assert (meta["cash_is_known"], meta["provisional"]) == (is_known, not is_known)
    plan = tool("trade plan")
    assert bool(plan.data["trades"]) == is_known
    assert ("a deposit may be missing" in plan.out) == (not is_known)
    limits = tool("trade check buy ACME 1 --account a").data["limits"]
    assert {each["breached"] for each in limits} == {True if is_known else None}
