"""An account's word on how far it is known is believed only if it can be true."""

from support import spots, write
from support.ledgers import buy, row, set_account, set_price

DEPOSIT = row("deposit", "2025-01-02", amount=10000)


def test_a_future_complete_through_is_an_error_and_clears_no_harvest(book, tool, tmp_path):
    set_account(book, "main", DEPOSIT, buy("2025-01-06", 100, 100), complete_through="2027-03-15")
    set_price(book, 70)
    assert spots(book) == ["main.yaml:5:19 future-complete-through"]
    assert [each["status"] for each in tool("tax harvest").data] == ["unknown"]
    write(tmp_path, {"rows.csv": "date,type,amount\n2026-01-05,deposit,5\n"})
    assert "2027-03-15" in tool("import --account main", tmp_path / "rows.csv").refused("invalid_book")

    tool("account confirm main").ok()
    assert spots(book) == []
    assert [each["status"] for each in tool("tax harvest").data] == ["clear"]


def test_a_closed_account_is_up_to_date_and_takes_no_later_row(book, tool, tmp_path):
    rows = DEPOSIT, row("withdrawal", "2025-06-30", amount=10000)
    set_account(book, "old", *rows, closed="2025-06-30")
    assert spots(book, advice=True) == []
    assert tool("account list").data[0]["up_to_date"]
    write(tmp_path, {"rows.csv": "date,type,amount\n2025-07-01,interest,5\n"})
    assert "2025-07-01" in tool("import --account old", tmp_path / "rows.csv").refused("account_closed")

    set_account(book, "old", *rows, row("interest", "2025-07-01", amount=5), closed="2025-06-30")
    assert spots(book) == ["old.yaml:5:12 closed-account"]
    assert not tool("account list").data[0]["up_to_date"]


def test_a_closed_account_holds_no_shares_and_takes_no_trade(book, tool):
    rows = DEPOSIT, buy("2025-01-06", 100, 100)
    set_price(book, 70)
    set_account(book, "old", *rows, closed="2025-06-30")
    assert spots(book) == ["old.yaml:5:9 closed-account"]
    assert "still holds 100 ACME" in tool("validate").out
    set_account(
        book, "old", *rows, row("transfer_out", "2025-06-30", "ACME", shares=100), closed="2025-06-30"
    )
    assert spots(book) == []
    assert "2025-06-30" in tool("trade check buy ACME 1 --account old").refused("account_closed")
