"""A broker's file that a spreadsheet has saved again is never misread."""

import csv
import io

import pytest
from support.csv_exports import read_one, refusal
from test_chase import POSITIONS
from test_ibkr_csv import STATEMENT
from test_stock_plans import CLOSED, OPEN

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


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("\r\n", "file: this file is empty; download it again"),
        (OPEN + ",9,1350,150,-,RS", "2: this row has no Date acquired; fill it in, or delete the row"),
        (LOT.format("1,350.00", "150,00"), "2: Cost basis: 1,350.00 has a decimal point, and other figures"),
    ],
)
def test_a_refusal_names_its_cause(text, reason):
    assert refusal(text).startswith(reason)


def test_a_row_of_totals_is_no_holding():
    snapshot = read_one(POSITIONS, "Total,,,,,80.5,1670.5,470.5,,").snapshot
    assert ([each.symbol for each in snapshot.held], snapshot.funds, snapshot.not_analysed) == (
        ["ACME"],
        [],
        [],
    )


def test_a_header_that_a_spreadsheet_cut_at_the_commas_of_its_html_is_read():
    saved = io.StringIO()
    csv.writer(saved).writerows(csv.reader([CLOSED.strip(), "SEP/02/2025,4,NOV/03/2025,640,600,40,SHORT,,"]))
    (lot,) = read_one(saved.getvalue()).plan.shares
    assert (lot.shares, lot.cost, lot.proceeds) == (4, 600, 640)


@pytest.mark.parametrize(
    "trade",
    [
        "date;type;symbol;shares;price;amount\n2026-01-15;buy;ACME;1.200;$150.50;{}",
        "Account Number;Trade Date;Settlement Date;Transaction Type;Transaction Description;Investment Name;Symbol;"
        "Shares;Share Price;Principal Amount;Commissions and Fees;Net Amount;Accrued Interest;Account Type\n"
        "12345678;2026-01-15;2026-01-16;Buy;Buy;ACME INC;ACME;1.200;$150.50;{0};0;{0};0;CASH",
    ],
    ids=["plain", "vanguard"],
)
def test_the_amount_can_show_that_a_point_groups_digits(trade):
    assert "1.200 could be 1200 or 1.2000" in refusal(trade.format("-180600"))
    read_one(trade.format("-180.60"))
