"""A taxable account's rows cover only part of a year. Today is 2026-03-15."""

import pytest
from support import write
from support.ledgers import buy, row, sell, set_account

BOUGHT = row("deposit", "2025-01-02", amount=20000), buy("2025-01-06", 100, 100)
SOLD = sell("2025-10-06", 10, 110)


def opening(day, acquired="2020-01-06"):
    return row("opening", day, "ACME", shares=100, basis=10000, acquired=acquired)


def complete(tool, year=2025):
    return [tool(f"tax {what} --year", year).data["complete"] for what in ("gains", "income")]


def warned(tool, year=2025):
    return ["known only through" in tool(f"tax {what} --year", year).ok().out for what in ("gains", "income")]


@pytest.mark.parametrize(
    ("keys", "is_warned"),
    [
        ({"complete_through": "2025-10-31"}, True),
        ({"complete_through": "2025-12-31"}, False),
        ({"complete_through": "2025-10-31", "closed": "2025-10-31"}, False),
        ({"complete_through": "2025-10-31", "kind": "roth"}, False),
    ],
)
def test_an_export_that_ends_in_october_may_not_be_the_year(book, tool, keys, is_warned):
    set_account(book, "a", *BOUGHT, SOLD, **keys)
    assert warned(tool) == [is_warned] * 2


def test_confirming_settles_it_and_the_year_in_progress_needs_none(book, tool):
    set_account(book, "a", *BOUGHT, SOLD, complete_through="2025-10-31")
    assert warned(tool, 2026) == [False, False]
    tool("account confirm a").ok()
    assert warned(tool) == [False, False]


@pytest.mark.parametrize(
    ("rows", "year", "is_complete"),
    [
        ([opening("2025-09-02")], 2025, False),
        ([opening("2025-09-02")], 2024, False),
        ([opening("2025-09-02", acquired="2025-02-03")], 2024, True),
        ([opening("2024-12-31")], 2025, True),
        ([*BOUGHT, opening("2025-09-02", acquired="2025-01-06")], 2025, True),
    ],
)
def test_positions_of_september_say_nothing_of_what_came_before(book, tool, rows, year, is_complete):
    set_account(book, "a", *rows, SOLD, complete_through="2026-03-13")
    assert complete(tool, year) == [is_complete] * 2


def test_the_next_year_lacks_only_its_carryover(book, tool):
    set_account(book, "a", opening("2025-09-02"), SOLD, complete_through="2026-03-13")
    assert complete(tool, 2026) == [False, True]
    write(book, {"policy/tax.yaml": "carryover: {2026: {long_term: 0}}\n"})
    assert complete(tool, 2026) == [True, True]


@pytest.mark.parametrize(
    ("sold", "through", "is_complete"),
    [
        (SOLD, "2025-10-31", False),
        (SOLD, "2025-12-31", True),
        # As an import leaves it.
        (SOLD, "2025-10-06", True),
        (f"{SOLD}, id: b0123456789ab", "2025-10-31", True),
    ],
)
def test_a_typed_account_that_says_it_ends_early_leaves_the_year_incomplete(
    book, tool, sold, through, is_complete
):
    set_account(book, "a", *BOUGHT, sold, complete_through=through)
    assert complete(tool) == [is_complete] * 2
