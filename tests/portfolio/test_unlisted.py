"""Two accounts hold one company, and only one lists what happened to it."""

import pytest
from support import findings, write
from support.ledgers import buy, row, set_account, set_price

CASH, BOUGHT = row("deposit", "2025-01-02", amount=100000), buy("2025-01-06", 100, 100)
SPUN = row("spinoff", "2026-03-02", "ACME", to="KID", ratio=1, basis_share="40%")
RENAMED = row("rename", "2026-03-02", "ACME", to="NEW")
CURRENT = {"complete_through": "2026-03-13"}


@pytest.fixture(autouse=True)
def priced(book):
    for symbol in ("ACME", "NEW", "KID"):
        set_price(book, 70, symbol)


def hold(book, event, *rows):
    set_account(book, "ira", CASH, buy("2025-01-06", 10, 100), event, kind="ira", **CURRENT)
    set_account(book, "a", CASH, *rows, **CURRENT)


def warned(book):
    return [each.message for each in findings(book) if each.rule == "missing-split"]


@pytest.mark.parametrize(
    ("event", "cause", "gain"), [(SPUN, "spun off KID", 1000), (RENAMED, "renamed NEW", -3000)]
)
def test_there_is_no_loss_until_the_row_is_added(book, tool, event, cause, gain):
    hold(book, event, BOUGHT)
    assert tool("tax harvest").data == []
    assert cause in tool("trade check sell ACME 100 --account a").refused("split_in_doubt")
    (message,) = warned(book)
    assert cause in message
    hold(book, event, BOUGHT, event)
    assert tool("trade check sell ACME 100 --account a").data["gain"] == gain
    assert warned(book) == []


@pytest.mark.parametrize("event", [SPUN, RENAMED])
def test_shares_bought_afterwards_need_no_row(book, event):
    hold(book, event, buy("2026-03-09", 100, 70))
    assert warned(book) == []


def test_a_later_snapshot_needs_no_row(book):
    hold(book, SPUN, BOUGHT, row("opening", "2026-03-09", "ACME", shares=100, basis=6000))
    assert warned(book) == []


def test_a_split_listed_twice_is_called_that(book):
    write(book, {"holdings/prices/ACME.csv": "date,close\n2026-02-27,110\n2026-03-02,55\n2026-03-13,55\n"})
    splits = [row("split", day, "ACME", ratio=2) for day in ("2026-03-02", "2026-03-03")]
    set_account(book, "a", CASH, BOUGHT, *splits, **CURRENT)
    (message,) = warned(book)
    assert "on 2026-03-02 and again on 2026-03-03" in message


def test_two_like_splits_weeks_apart_are_two(book, tool):
    closes = (
        "date,close\n2026-01-16,110\n2026-01-20,1100\n2026-02-27,1100\n2026-03-02,11000\n2026-03-13,11000\n"
    )
    write(book, {"holdings/prices/ACME.csv": closes})
    splits = [row("split", day, "ACME", ratio='"1:10"') for day in ("2026-01-20", "2026-03-02")]
    set_account(book, "a", CASH, BOUGHT, *splits, **CURRENT)
    (held,) = tool("position list").data
    assert (held["shares"], held["gain"], held["provisional"]) == (1, 1000, False)
    assert warned(book) == []
    set_account(book, "b", CASH, buy("2025-01-06", 200, 100), splits[0], **CURRENT)
    (message,) = warned(book)
    assert "date: 2026-03-02, type: split" in message
