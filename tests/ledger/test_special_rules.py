"""Rules that the ledger does not work out put the year in doubt, and only where they apply."""

import pytest
from support.ledgers import buy, row, sell, set_account, set_price

CASH = row("deposit", "2024-01-02", amount=100000)
CALL = "ACME 2025-03-21 C 100"


def doubts(tool):
    return " ".join(tool("tax gains --year 2025").data["doubts"])


@pytest.mark.parametrize(
    ("symbol", "sold", "price", "is_doubted"),
    [
        ("MUB", "2025-04-07", 95, True),
        ("MUB", "2025-04-07", 105, False),
        ("MUB", "2025-07-07", 95, False),
        ("MUB", "2025-01-13", 95, False),
        ("VWIUX", "2025-04-07", 95, False),
    ],
)
def test_a_quick_loss_after_an_exempt_dividend(book, tool, symbol, sold, price, is_doubted):
    paid = row("dividend", "2025-02-06", symbol, amount=25, kind="exempt")
    set_account(book, "a", CASH, buy("2025-01-06", 100, 100, symbol), paid, sell(sold, 100, price, symbol))
    assert ("exempt dividends" in doubts(tool)) == is_doubted


@pytest.mark.parametrize(
    ("close", "bought", "closed_at", "is_doubted"),
    [
        (120, "2024-04-01", 1, True),
        (95, "2024-04-01", 1, False),
        (120, "2024-01-03", 1, False),
        (120, "2024-01-03", 30, True),
        (95, "2024-01-03", 30, False),
    ],
)
def test_a_covered_call_written_in_the_money(book, tool, close, bought, closed_at, is_doubted):
    """It touches shares that turn long-term meanwhile, and a loss on the call."""
    set_price(book, close, day="2025-01-03")
    written = row("sell_to_open", "2025-01-06", contract=CALL, contracts=1, price=22)
    closed = row("buy_to_close", "2025-03-14", contract=CALL, contracts=1, price=closed_at)
    set_account(book, "a", CASH, buy(bought, 100, 80), written, closed, sell("2025-04-15", 100, 110))
    assert ("in the money" in doubts(tool)) == is_doubted
