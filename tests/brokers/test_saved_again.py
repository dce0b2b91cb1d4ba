"""A broker's file that a spreadsheet has saved again is never misread."""

import pytest
from support.csv_exports import read_one, refusal
from test_ibkr_csv import STATEMENT
from test_stock_plans import OPEN

LOT = OPEN.replace(",", ";") + "Sep-02-2025;9;{};{};-;RS"


def test_a_point_that_may_group_digits_is_not_guessed():
    assert (
        refusal(LOT.format("1.350", 150))
        == "2: Cost basis: 1.350 could be 1350 or 1.3500; write one of those"
    )


@pytest.mark.parametrize(("each", "cost"), [("150,00", "1350"), ("0.15", "1.350")])
def test_another_figure_settles_it(each, cost):
    assert str(read_one(LOT.format("1.350", each)).plan.shares[0].cost) == cost


def test_a_statement_whose_columns_were_moved_is_not_taken_for_an_empty_one():
    moved = "\n".join(f"mine,{line.strip()}" for line in STATEMENT.strip().splitlines())
    assert "no header, data or total" in refusal(moved)
