"""Our sales beside the broker's report, and the form that corrects it. Every figure is worked by hand."""

import csv
from decimal import Decimal

import pytest
from support import SHARED, needs_shared, spots, write
from support.ledgers import buy, row, sell, set_account

DEPOSIT = row("deposit", "2024-01-02", amount=50000)
SOLD = "2025-06-02"


def reported(acquired, shares, proceeds, basis, day=SOLD, **keys):
    figures = {"shares": shares, "acquired": acquired, "proceeds": proceeds, "basis": basis}
    return row("realized", day, "ACME", **figures, **keys)


def form(tool):
    """Columns (d) to (h), and the box."""
    lines = list(csv.reader(tool("tax gains --year 2025 --csv").ok().out.splitlines()))[1:]
    return [",".join([*line[3:8], line[10]]) for line in lines]


def compared(tool):
    data = tool("tax gains --year 2025").ok().data
    return data["complete"], [(each["reasons"], each["difference"]) for each in data["compared"]]


@pytest.mark.parametrize(
    ("covered", "line"),
    [("true", "5200.00,0.00,B,-5000.00,200.00,A"), ("false", "5200.00,5000.00,B,0.00,200.00,B")],
)
def test_a_plans_basis_is_corrected_where_the_box_says(book, tool, covered, line):
    vest = row("vest", "2025-03-03", "ACME", shares=100, price=50)
    report = reported("2025-03-03", 100, 5200, 0, term="short", covered=covered)
    set_account(book, "main", vest, sell(SOLD, 100, 52), report)
    assert compared(tool) == (True, [(["plan"], -5000)])
    assert form(tool) == [line]


def test_an_espp_discount_is_not_taxed_twice(book, tool):
    bought = buy("2025-03-03", 100, 85, espp="true", purchase_value=100)
    set_account(book, "main", DEPOSIT, bought, sell(SOLD, 100, 110), reported("2025-03-03", 100, 11000, 8500))
    assert compared(tool) == (True, [(["plan"], -1500)])
    assert form(tool) == ["11000.00,8500.00,B,-1500.00,1000.00,A"]


def test_a_wash_across_accounts_explains_the_loss_and_the_replacements_basis_and_term(book, tool):
    loss = reported("2024-01-08", 100, 8000, 10000, term="long")
    set_account(book, "main", DEPOSIT, buy("2024-01-08", 100, 100), sell(SOLD, 100, 80), loss)
    gain = reported("2025-06-10", 100, 11000, 8100, "2025-09-02", term="short")
    rows = buy("2025-06-10", 40, 81, order="a"), buy("2025-06-10", 60, 81, order="a")
    set_account(book, "spouse", DEPOSIT, *rows, sell("2025-09-02", 100, 110), gain)
    assert compared(tool) == (True, [(["wash"], 2000), (["wash"], -2000)])
    assert form(tool) == ["8000.00,10000.00,W,2000.00,0.00,D", "11000.00,8100.00,BT,-2000.00,900.00,D"]
    first, second = tool("tax gains --year 2025").data["compared"]
    assert "ACME in spouse" in first["explanation"]
    assert "ACME in main" in second["explanation"]
    assert "which the broker does not see" in tool("tax gains --year 2025 --format text").out


@pytest.mark.parametrize(
    ("proceeds", "basis", "reasons", "line"),
    [
        (1195, 1000, [], "1195.00,1000.00,,,195.00,A"),
        (Decimal("1194.99"), 1000, ["rounding"], "1194.99,1000.00,,,194.99,A"),
        (1200, 1000, ["fees"], "1200.00,1000.00,E,-5.00,195.00,A"),
    ],
)
def test_small_differences(book, tool, proceeds, basis, reasons, line):
    rows = buy("2025-01-06", 10, 100), sell(SOLD, 10, 120, fees=5)
    set_account(book, "main", DEPOSIT, *rows, reported("2025-01-06", 10, proceeds, basis))
    assert compared(tool) == (True, [(reasons, 195 - proceeds + basis)])
    assert form(tool) == [line]


def test_an_unexplained_difference_is_not_complete_and_corrects_nothing(book, tool):
    rows = buy("2025-01-06", 10, 100), sell(SOLD, 10, 120)
    set_account(book, "main", DEPOSIT, *rows, reported("2025-01-06", 10, 1300, 1000))
    assert compared(tool) == (False, [(["unexplained"], -100)])
    assert form(tool) == ["1300.00,1000.00,,,300.00,A"]
    assert sum(spot.endswith("ledger-doubt") for spot in spots(book, advice=True)) == 1
    assert not tool("tax gains --year 2026").data["complete"]
    write(book, {"policy/tax.yaml": "carryover: {2026: {short_term: 0, long_term: 0}}\n"})
    assert tool("tax gains --year 2026").data["complete"]


def test_a_reported_sale_that_the_account_lacks(book, tool):
    set_account(book, "main", DEPOSIT, reported("2025-01-06", 10, 1200, 1000, term="short"))
    assert compared(tool) == (False, [(["missing"], None)])
    assert form(tool) == ["1200.00,1000.00,,,200.00,A"]
    (doubt,) = tool("tax gains --year 2025").data["doubts"]
    assert SOLD in doubt


def test_a_money_fund_is_not_on_the_form_and_needs_no_basis(book, tool):
    arrived = row("transfer_in", "2025-01-02", "SWVXX", shares=100)
    rows = arrived, buy("2025-01-06", 900, 1, "SWVXX"), sell(SOLD, 1000, 1, "SWVXX")
    set_account(book, "main", DEPOSIT, *rows, buy("2025-01-06", 5, 1), sell(SOLD, 5, 1))
    assert compared(tool) == (True, [])
    assert form(tool) == ["5.00,5.00,,,0.00,A"]


def test_foreign_tax_stands_apart(book, tool, tmp_path):
    rows = [
        "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount",
        "06/04/2025,Foreign Tax Reclaim,TSM,TAIWAN SEMICONDUCTOR,,,,$1.00",
        "06/03/2025,IRS Withhold Adj,FNDF,FOREIGN LARGE COMPANY ETF,,,,-$24.00",
        "06/02/2025,Foreign Tax Paid,TSM,TAIWAN SEMICONDUCTOR,,,,-$21.00",
    ]
    set_account(book, "main", DEPOSIT)
    write(tmp_path, {"rows.csv": "\n".join(rows) + "\n"})
    tool("import --account main", tmp_path / "rows.csv").ok()
    path = book / "holdings/accounts/main.yaml"
    stored = path.read_text()
    data = tool("tax income --year 2025").data
    assert (data["foreign_tax"], data["withholding"], data["total"]) == (20, 24, 0)

    path.write_text(stored.replace(", foreign: true", ""))
    assert tool("tax income --year 2025").data["withholding"] == 44
    tool("import --account main", tmp_path / "rows.csv").ok()
    data = tool("tax income --year 2025").data
    assert (data["foreign_tax"], data["withholding"]) == (20, 24)


@needs_shared
def test_foreign_tax_in_a_real_ofx_file(tool):
    tool("import --account main --kind taxable", SHARED / "samples/brokers/ofx/etrade_2023.qfx").ok()
    data = tool("tax income --year 2023").data
    assert (data["foreign_tax"], data["withholding"]) == (Decimal("21.89"), 0)


def test_a_money_funds_reported_sale_needs_no_row(book, tool):
    set_account(book, "main", DEPOSIT, row("realized", SOLD, "SWVXX", shares=100, proceeds=100, basis=100))
    assert compared(tool) == (True, [([], None)])


def test_a_report_of_more_shares_than_were_sold_is_one_doubt(book, tool):
    rows = buy("2025-01-06", 10, 100), sell(SOLD, 6, 120)
    set_account(book, "main", DEPOSIT, *rows, reported("2025-01-06", 10, 1200, 1000))
    (doubt,) = tool("tax gains --year 2025").data["doubts"]
    assert "it has 10 shares, and we have 6" in doubt
