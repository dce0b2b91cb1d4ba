"""The wages in the basis of ESPP shares."""

import pytest
from support.ledgers import buy, gains, row, sell, set_account, set_price

CURRENT = {"complete_through": "2026-03-15"}


@pytest.mark.parametrize(
    ("sold", "price", "gain"),
    [
        # Publication 525's two examples: an option at $20, granted at $22, exercised at $23, and sold at $30.
        ("2025-09-02", 30, (0, 800, 0)),
        ("2025-01-02", 30, (700, 0, 0)),
        # A qualifying sale has no more wages than its gain; a disqualifying one has them even at a loss.
        ("2025-09-02", 21, (0, 0, 0)),
        ("2025-09-02", 15, (0, -500, 0)),
        ("2025-01-02", 15, (-800, 0, 0)),
    ],
)
def test_the_discount_that_is_wages_joins_the_basis(book, tool, sold, price, gain):
    bought = buy("2024-07-01", 100, 20, purchase_value=23, offered="2023-01-03", offering_value=22)
    set_account(book, "a", bought, sell(sold, 100, price))
    assert gains(tool) == gain


def test_a_fall_during_the_offering_leaves_the_discount_of_its_first_day(book, tool):
    """15% of $26 is wages, though the shares were bought at 85% of $21.60. A split changes nothing."""
    bought = buy("2023-06-30", 100, 18.36, purchase_value=21.6, offered="2023-01-03", offering_value=26)
    set_account(book, "a", bought, row("split", "2024-01-02", "ACME", ratio=2), sell("2025-09-02", 200, 15))
    assert gains(tool) == (0, 3000 - 1836 - 390, 0)


@pytest.mark.parametrize(
    ("keys", "sold", "lacking"),
    [
        ({"espp": "true"}, "2024-08-01", "add `purchase_value` to"),
        ({"purchase_value": 100}, "2025-09-02", "add `offered` and `offering_value` to"),
    ],
)
def test_the_key_that_is_lacking_is_named(book, tool, keys, sold, lacking):
    set_account(book, "a", buy("2024-07-01", 10, 85, **keys), sell(sold, 10, 101), **CURRENT)
    reply = tool("tax gains --year", sold[:4])
    assert reply.data["complete"] is False
    assert lacking in str(reply.json)


def test_the_harvest_and_the_check_agree_on_a_loss_above_the_price_paid(book, tool):
    set_account(book, "a", buy("2025-12-31", 10, 85, purchase_value=100), **CURRENT)
    set_price(book, 90)
    (loser,) = tool("tax harvest").data
    assert (loser["basis"], loser["loss"]) == (1000, 100)
    assert tool("trade check sell ACME 10 --account a").data["gain"] == -100
    set_account(book, "a", buy("2025-12-31", 10, 85, espp="true"), **CURRENT)
    assert "`purchase_value`" in str(tool("tax harvest").json)
    assert tool("trade check sell ACME 10 --account a").data["gain"] is None
