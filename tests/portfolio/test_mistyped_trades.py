"""ACME closes at $100, and one trade is typed with its point in the wrong place. Every figure built on it says so."""

import pytest
from support import price_file, write
from support.ledgers import buy, row, sell, set_account

CAUSE = "but this trade is at"


@pytest.fixture
def hold(book):
    def given(trade):
        closes = dict.fromkeys(["2025-01-06", "2025-06-02", "2026-01-05"], 100) | {"2026-03-13": 90}
        write(book, {"holdings/prices/ACME.csv": price_file(closes)})
        rows = row("deposit", "2025-01-02", amount=100000), buy("2025-01-06", 100, 100), trade
        set_account(book, "a", *rows, complete_through="2026-03-13")

    return given


@pytest.mark.parametrize(("paid", "is_doubted"), [(101, False), (1010, True), (10.1, True)])
def test_a_purchase_is_doubted_in_the_lots_the_check_and_the_plan(hold, tool, paid, is_doubted):
    hold(buy("2025-06-02", 10, paid))
    assert [lot["provisional"] for lot in tool("tax lots").data] == [False, is_doubted]
    wash = tool("trade check sell ACME 110 --account a").data["wash"]
    assert wash["status"] == ("unknown" if is_doubted else "clear")
    (sale,) = tool("trade plan --raise 200000").data["trades"]
    assert sale["shares"] == (100 if is_doubted else 110)


@pytest.mark.parametrize(("got", "is_doubted"), [(101, False), (1010, True)])
def test_a_sale_puts_the_tax_of_the_years_next_sale_in_doubt(hold, tool, got, is_doubted):
    hold(sell("2026-01-05", 10, got))
    assert ("The saving may differ" in tool("tax harvest").out) == is_doubted
    assert (CAUSE in tool("trade check sell ACME 10 --account a").out) == is_doubted
    assert any(CAUSE in str(doubt) for doubt in tool("trade plan --harvest").data["doubts"]) == is_doubted
