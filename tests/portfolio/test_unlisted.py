"""Two accounts hold one company, and only one lists what happened to it."""

import pytest
from support import findings, write
from support.ledgers import buy, row, set_account, set_price
from support.yahoo_server import weekdays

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


MERGED = row("merger", "2026-03-02", "ACME", to="NEW", ratio=2)


def is_sure(tool, symbol="ACME"):
    return not next(each for each in tool("position list").data if each["symbol"] == symbol)["provisional"]


def set_closes(book, *bars):
    """Each is `close,volume`, and the last is of 2026-03-13."""
    days = list(weekdays("2026-02-02", "2026-03-13"))[-len(bars) :]
    rows = "".join(f"{day},{bar}\n" for day, bar in zip(days, bars, strict=True))
    write(book, {"holdings/prices/ACME.csv": f"date,close,volume\n{rows}"})


def test_a_merger_that_only_one_account_lists(book, tool):
    hold(book, MERGED, BOUGHT)
    assert not is_sure(tool) and tool("tax harvest").data == []
    assert "merged into NEW" in warned(book)[0]
    set_closes(book, "70,1000")
    assert is_sure(tool), "it still trades, so the other account took an offer"
    hold(book, MERGED, BOUGHT, MERGED)
    assert tool("trade check sell NEW 200 --account a").data["gain"] == 4000


@pytest.mark.parametrize("ratio", ["2", '"3:2"', '"5:4"', '"1:10"'])
@pytest.mark.parametrize(
    "closes", ["2026-03-13,70", "2026-02-27,70", "2026-02-27,70\n2026-03-02,70\n2026-03-13,70"]
)
def test_a_split_that_only_one_account_lists(book, tool, ratio, closes):
    write(book, {"holdings/prices/ACME.csv": f"date,close\n{closes}\n"})
    hold(book, row("split", "2026-03-02", "ACME", ratio=ratio), BOUGHT)
    assert not is_sure(tool) and warned(book)


@pytest.mark.parametrize(
    ("before", "after", "ratio"),
    [("120,", "80.5,", "3:2"), ("120,1000", "80.5,1500", "3:2"), ("120,1000", "96.5,1300", "5:4")],
)
def test_a_small_split_that_nobody_lists(book, tool, before, after, ratio):
    set_closes(book, *[before] * 10, *[after] * 5)
    set_account(book, "a", CASH, BOUGHT, **CURRENT)
    (held,) = tool("position list").data
    assert (held["gain"], "list the split" in held["note"]) == (None, True)
    set_account(book, "a", CASH, BOUGHT, row("split", "2026-03-09", "ACME", ratio=f'"{ratio}"'), **CURRENT)
    (held,) = tool("position list").data
    assert (held["gain"], held["provisional"]) == ({"3:2": 2075, "5:4": 2062.5}[ratio], False)


@pytest.mark.parametrize(
    ("before", "after"), [("120,1000", "80,9000"), ("120,1000", "96,4000"), ("120,", "96,")]
)
def test_a_real_fall_of_that_size_is_believed(book, tool, before, after):
    set_closes(book, *[before] * 10, *[after] * 5)
    set_account(book, "a", CASH, BOUGHT, **CURRENT)
    assert is_sure(tool)
