"""Funds at average cost."""

from decimal import Decimal

import pytest
from support import write
from support.ledgers import buy, gains, lots, row, sell, set_account, set_price

FUND = "FUNDX"
TWO = [buy("2024-02-06", 100, 50, FUND), buy("2025-09-04", 100, 100, FUND)]


def test_the_irs_example(book, tool):
    """Publication 564 (2009), Table 3: 210 of 410 shares that cost $9,100 are sold for $6,720."""
    bought = buy("2008-02-06", 160, 25, FUND), buy("2008-08-07", 240, 20, FUND)
    reinvested = row("reinvest", "2008-12-18", FUND, shares=10, price=30)
    set_account(book, "a", *bought, reinvested, sell("2009-10-01", 210, 32, FUND), lot_method="average")
    assert gains(tool, 2009) == (0, round(6720 - Decimal(9100) * 210 / 410, 2), 0)


def test_the_oldest_go_first_and_stocks_are_not_averaged(book, tool):
    stock = buy("2024-02-06", 1, 10), buy("2025-09-04", 1, 30), sell("2025-11-03", 1, 30)
    set_account(book, "a", *TWO, sell("2025-11-03", 150, 90, FUND), *stock, lot_method="average")
    assert gains(tool) == (50 * 15, 100 * 15 + 20, 0)
    set_account(book, "a", *stock, lot_methods="{ACME: average}")
    assert gains(tool) == (0, 10, 0)


def test_a_washed_loss_and_a_split_join_the_average(book, tool):
    washed = sell("2025-11-03", 100, 60, FUND), buy("2025-11-10", 100, 60, FUND)
    set_account(book, "a", *TWO, *washed, row("split", "2025-12-01", FUND, ratio=2), lot_method="average")
    assert gains(tool) == (0, 0, 1500)
    assert [each.split()[2:4] for each in lots(tool)] == [["200", "7500"]] * 2


def test_shares_from_before_2012_are_averaged_apart(book, tool):
    old = buy("2010-01-04", 10, 10, FUND), buy("2011-01-04", 10, 20, FUND)
    set_account(book, "a", *old, *TWO, sell("2025-11-03", 10, 90, FUND), lot_method="average")
    assert gains(tool) == (0, 750, 0)


def test_the_harvest_and_the_check_use_the_average(book, tool):
    set_account(book, "a", *TWO, lot_method="average", complete_through="2026-03-15")
    set_price(book, 90, FUND)
    assert tool("tax harvest").data == []
    checked = tool("trade check sell FUNDX 100 --account a").data
    assert (checked["gain"], [lot["acquired"] for lot in checked["lots"]]) == (1500, ["2024-02-06"])
    set_price(book, 70, FUND)
    assert [each["loss"] for each in tool("tax harvest").data] == [500, 500]


def test_a_fund_is_in_doubt_until_the_method_is_stated(book, tool):
    rows = [*TWO, sell("2025-11-03", 100, 90, FUND)]
    keys = {"broker": "fidelity", "complete_through": "2026-03-15"}
    set_account(book, "a", *rows, **keys)
    assert tool("tax gains --year 2025").data["complete"] is False
    set_account(book, "a", *rows, **keys, lot_method="fifo")
    assert tool("tax gains --year 2025").data["complete"] is True


def test_an_export_adds_its_method_to_those_typed(book, tool):
    set_account(book, "a", *TWO, sell("2025-11-03", 100, 90, FUND), lot_methods="\n  ACME: lifo\nnotes: x")
    header = "Account,Symbol/CUSIP,Description,Acquired date,Cost basis method,Quantity,Total cost"
    write(book, {"lots.csv": f"{header}\n5551,FUNDX,A FUND,09/04/2025,AvgCost,100,7500\n"})
    tool("import lots.csv --account a --as-of 2026-01-05").ok()
    assert gains(tool) == (0, 1500, 0)
    assert "{ACME: lifo, FUNDX: average}" in (book / "holdings/accounts/a.yaml").read_text()


@pytest.mark.parametrize(("basis", "gain"), [(7500, 1500), (10000, 4000)])
@pytest.mark.parametrize(
    "export",
    [
        "Account Number,Account Name,Symbol,Description,Quantity,Last Price,Current Value,Cost Basis Total\n"
        "Z551,Individual,FUNDX,A FUND,100,$90,$9000,${left}\n",
        "Symbol(CUSIP),Security description,Quantity,Date acquired,Date sold,Proceeds,Cost basis\n"
        "FUNDX(123456789),A FUND,100,02/06/2024,11/03/2025,$9000,${sold}\n",
    ],
    ids=["positions", "realized"],
)
def test_a_stated_basis_tells_the_method(book, tool, export, basis, gain):
    rows = [*TWO, sell("2025-11-03", 100, 90, FUND)]
    set_account(book, "a", *rows, broker="fidelity", complete_through="2026-03-15")
    write(book, {"export.csv": export.format(left=basis, sold=15000 - basis)})
    tool("import export.csv --account a --as-of 2026-01-05").ok()
    year = tool("tax gains --year 2025").data
    assert (year["long_term"], year["complete"]) == (gain, True)
    assert [lot["basis"] for lot in tool("tax lots").data] == [basis]


def test_a_typed_lot_at_another_basis_puts_a_funds_earlier_sales_in_doubt(book, tool):
    left = row("opening", "2025-12-01", FUND, shares=100, basis=7500, acquired="2025-09-04")
    set_account(book, "a", *TWO, sell("2025-11-03", 100, 90, FUND), left, complete_through="2026-03-15")
    assert tool("tax gains --year 2025").data["complete"] is False
