"""Form 8949 has a row for a purchase, however many pieces washes have cut it into."""

import csv
import math
import random
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

import pytest
from support.ledgers import buy, row, sell, set_account, set_price

from tool.book.reader import Book
from tool.ledger.sales import joined
from tool.portfolio.holdings import load_household


def form(tool, year):
    return list(csv.reader(tool("tax gains --csv --year", year).ok().out.splitlines()))[1:]


def test_pieces_join_within_a_term(book, tool):
    # Three losses of $100, $200 and $300 go to one purchase. The first brings eleven months with it.
    set_account(
        book,
        "main",
        buy("2024-02-01", 10, 100),
        buy("2024-11-01", 10, 110),
        buy("2024-11-15", 10, 120),
        sell("2025-01-02", 30, 90),
        buy("2025-01-10", 40, 90),
        sell("2025-04-01", 40, 150),
    )
    assert [
        (each[0], each[3], each[4], each[7], each[8]) for each in form(tool, 2025) if each[2] == "04/01/2025"
    ] == [
        ("30 sh ACME", "4500.00", "3200.00", "1300.00", "I"),
        ("10 sh ACME", "1500.00", "1000.00", "500.00", "II"),
    ]


def test_open_pieces_join_in_every_list(book, tool, monkeypatch):
    # The pieces of the last purchase are held since 2024-02-09, 2024-11-09, 2024-11-23 and its own day.
    bought = buy("2024-02-01", 10, 100), buy("2024-11-01", 10, 110), buy("2024-11-15", 10, 120)
    set_account(book, "main", *bought, sell("2025-01-02", 30, 90), buy("2025-01-10", 40, 90))
    set_price(book, 80, day="2025-04-01")
    monkeypatch.setenv("TOOL_NOW", "2025-04-01")

    def listed(rows):
        return sorted((each["shares"], each["basis"], each["long_term_on"] or "") for each in rows)

    held = [(10, 900, "2026-01-11"), (10, 1000, ""), (20, 2300, "2025-11-24")]
    harvest = tool("tax harvest")
    assert listed(tool("tax lots").data) == listed(harvest.data) == held
    assert (harvest.json["meta"]["lots"], sum(each["loss"] for each in harvest.data)) == (3, 1000)
    assert len(tool("position detail ACME").data["lots"]) == 3
    sale = tool("trade check sell ACME 40 --account main").data
    assert listed(sale["lots"]) == [(10, 1000, ""), (30, 3200, "2026-01-11")]


def test_years_of_reinvesting_under_hifo_keep_their_totals_in_few_rows(book, tool):
    dice, price, rows = random.Random(1), 100, []
    for number in range(700):
        day, price = date(2024, 1, 1) + timedelta(number), price * math.exp(dice.gauss(0, 0.01))
        shares = 1 if number % 7 == 0 else round(dice.uniform(0.001, 0.03), 6)
        rows.append(row("reinvest", day, "ACME", shares=shares, price=f"{price:.2f}"))
        if number % 30 == 29:
            rows.append(sell(day, 1.5, f"{price:.2f}"))
        if number % 90 == 89:
            rows.append(row("dividend", day, "ACME", amount=9, kind="long_term_gain"))
    set_account(book, "main", *rows, lot_method="hifo")
    pieces = load_household(Book(book), date(2026, 3, 15)).sales

    def totals(sales):
        sums = Counter()
        for sale in sales:
            for figure in ("proceeds", "gain", "disallowed", "recast_loss", "open_loss"):
                sums[sale.sold, sale.term, figure] += getattr(sale, figure)
            sums[sale.sold, sale.term, "basis"] += sale.lot.basis
            sums[sale.sold, sale.term, "shares"] += sale.lot.shares
        return {key: round(value, 12) for key, value in sums.items()}

    assert totals(joined(pieces)) == totals(pieces)
    listed = [each for each in form(tool, 2025) if "distributions" not in each[0]]
    distinct = {(each[1], each[2], each[8]) for each in listed}
    assert len(listed) < 1.5 * len(distinct) < sum(piece.sold.year == 2025 for piece in pieces)
    assert abs(sum(Decimal(each[0].split()[0]) for each in listed) - 11 * Decimal("1.5")) < Decimal("1e-6")


@pytest.mark.parametrize(
    ("first_bought", "washed_piece"),
    [("2025-02-03", "B,-300.00,150.00,I,spouse,A"), ("2024-02-01", "BT,-300.00,150.00,II,spouse,D")],
)
def test_without_a_report_the_form_has_the_basis_that_the_broker_knows(
    book, tool, first_bought, washed_piece
):
    # $10 a share is washed into her 30, which cost her $1,800 and sell for $2,250.
    set_account(book, "main", buy(first_bought, 100, 70), sell("2025-09-15", 100, 60))
    set_account(book, "spouse", buy("2025-09-25", 30, 60), sell("2025-12-15", 30, 75))
    (hers,) = (each for each in form(tool, 2025) if each[9] == "spouse")
    assert ",".join(hers[3:-1]) == f"2250.00,1800.00,{washed_piece}"
    assert "a wash with ACME in main" in hers[-1]


def test_a_wash_within_the_account_is_in_its_brokers_basis(book, tool):
    loss = buy("2025-02-03", 100, 70), sell("2025-09-15", 100, 60)
    set_account(book, "main", *loss, buy("2025-09-25", 30, 60), sell("2025-12-15", 30, 75))
    set_account(book, "spouse", buy("2025-01-06", 1, 60, "BOLT"))
    assert form(tool, 2025)[-1][3:8] == ["2250.00", "2100.00", "", "", "150.00"]


def test_washed_shares_that_came_by_transfer_say_what_their_basis_holds(book, tool):
    moved = {"symbol": "ACME", "shares": 30}
    loss = buy("2025-02-03", 100, 70), sell("2025-09-15", 100, 60)
    set_account(book, "main", *loss, buy("2025-09-25", 30, 60), row("transfer_out", "2025-11-03", **moved))
    set_account(book, "spouse", row("transfer_in", "2025-11-03", **moved), sell("2025-12-15", 30, 75))
    line = form(tool, 2025)[-1]
    assert line[3:8] == ["2250.00", "2100.00", "", "", "150.00"]
    assert "holds $300.00 of washed loss" in line[-1]
