"""Vests and ESPP shares in brokers' histories, and the stock plans' own files."""

import json
import re
from itertools import permutations

import pytest
from support import write
from support.csv_exports import refusal
from support.ledgers import buy, row, sell, set_account

SCHWAB = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount\n"
FIDELITY = "Run Date,Action,Symbol,Description,Type,Price ($),Quantity,Amount ($)\n"
OLD = "03/03/2023,Buy,WORK,WORKCO,40,$80,,-$3200\n03/03/2023,MoneyLink Transfer,,BANK,,,,$3200\n"
LAPSE = (
    "Date,Action,Symbol,Description,Quantity,FairMarketValuePrice,SalePrice,SharesSoldWithheldForTaxes,"
    "NetSharesDeposited\n02/18/2025,Lapse,WORK,Restricted Stock Lapse,50,,,,\n,,,,,$150.00,{},20,30\n"
)
OPEN = "Date acquired,Quantity,Cost basis,Cost basis/share,Grant date,Share source\n"
CLOSED = (
    'Date acquired,Quantity,<span style="color: rgb(0, 0, 51);">Date sold or transferred</span>,Proceeds,'
    "Cost basis,Gain/loss,Term\n"
)
FOOTER = ",\nThe values are displayed in USD\n"
GAINS = (
    "Record Type,Symbol,Plan Type,Qty.,Date Acquired,Acquisition Cost,Adjusted Cost Basis,Date Sold,"
    + "Total Proceeds\n"
)


@pytest.fixture
def imported(book, tool):
    def run(*texts, options="--symbol WORK"):
        """The shares, the cash, and 2025's short- and long-term gains, or None if those are not complete."""
        for number, text in enumerate(texts):
            write(book, {f"{number}.csv": text})
            tool(f"import {number}.csv --account a --kind taxable {options}").ok()
        path = book / "holdings/accounts/a.yaml"
        before = path.read_text()
        for number in range(len(texts)):
            tool(f"import {number}.csv --account a {options}").ok()
        assert path.read_text() == before
        tool("account confirm a").ok()
        tool("validate").ok()
        listed, year = tool("position list").json, tool("tax gains --year 2025").data
        gains = (year["short_term"], year["long_term"]) if year["complete"] else None
        return sum(each["shares"] for each in listed["data"]), listed["meta"]["cash"], gains

    return run


@pytest.mark.parametrize(
    ("description", "cash_row", "expected"),
    [
        ("WORKCO", "02/20/2025,Journal,,RSU TAX WITHHELD,,,,-$3000\n", (70, 20, (20, 0))),
        ("SELL TO COVER WORKCO", "", (70, 3020, (20, 0))),
        ("WORKCO", "02/20/2025,MoneyLink Transfer,,BANK,,,,-$3020\n", (70, 0, None)),
    ],
)
def test_a_sale_to_cover_takes_the_vests_shares_or_is_in_doubt(imported, description, cash_row, expected):
    sold = f"02/19/2025,Sell,WORK,{description},20,$151,,$3020\n"
    vest = "02/18/2025,Stock Plan Activity,WORK,WORKCO,50,$150,,\n"
    assert imported(SCHWAB + cash_row + sold + vest + OLD) == expected


def test_importing_again_marks_a_row_stored_without_the_plans_keys(book, tool, imported):
    history = FIDELITY + (
        "07/07/2025,YOU SOLD WORKCO,WORK,WORKCO,Cash,101,-60,6060\n"
        "07/01/2025,YOU BOUGHT ESPP### AS OF 06-30-25,WORK,WORKCO,Cash,85,60,-5100\n"
    )
    assert imported(history) == (0, 960, None)
    path = book / "holdings/accounts/a.yaml"
    path.write_text(re.sub(", espp: true", "", path.read_text()))
    assert tool("tax gains --year 2025").data["short_term"] == 960
    assert imported(history) == (0, 960, None)


@pytest.mark.parametrize("order", list(permutations(range(2))))
@pytest.mark.parametrize(
    ("rows", "sale_price", "expected"),
    [
        ("02/20/2025,Stock Plan Activity,WORK,WORKCO,30,,,\n", "", (70, 0, (0, 0))),
        ("02/20/2025,Stock Plan Activity,WORK,WORKCO,30,,,\n", "$151", (70, 0, (20, 0))),
        (
            "02/19/2025,Sell,WORK,WORKCO,20,$151,,$3020\n02/19/2025,Stock Plan Activity,WORK,WORKCO,50,,,\n",
            "$151",
            (70, 3020, (20, 0)),
        ),
    ],
)
def test_awards_complete_the_history_in_either_order(imported, tool, order, rows, sale_price, expected):
    files = SCHWAB + rows + OLD, LAPSE.format(sale_price)
    assert imported(*(files[index] for index in order)) == expected
    assert [(lot["acquired"], lot["basis"]) for lot in tool("tax lots").data] == [
        ("2023-03-03", 3200),
        ("2025-02-18", 4500),
    ]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_open_lots_closed_lots_and_history_count_each_share_once(imported, order):
    files = (
        FIDELITY
        + "11/03/2025,YOU SOLD WORKCO,WORK,WORKCO,Cash,160,-4,640\n"
        + "09/02/2025,CONVERSION SHARES DEPOSITED WORKCO,WORK,WORKCO,Cash,,13,1990\n"
        + "03/03/2025,CONVERSION SHARES DEPOSITED WORKCO,WORK,WORKCO,Cash,,5,500\n",
        OPEN
        + "Sep-02-2025,9,1350,150,-,RS\nMar-03-2025,5,500,100,-,RS\nMar-04-2024,2,160,80,-,RS\n"
        + FOOTER,
        CLOSED + "SEP/02/2025,4,NOV/03/2025,640,600,40,SHORT\n" + FOOTER,
    )
    assert imported(*(files[index] for index in order)) == (16, 640, (40, 0))


def test_a_lot_sold_after_it_was_listed_as_open_is_gone(imported, tool):
    imported(OPEN + "Sep-02-2025,9,1350,150,-,RS\n", options="--symbol WORK --as-of 2025-10-01")
    assert imported(CLOSED + "SEP/02/2025,4,NOV/03/2025,640,600,40,SHORT\n") == (5, 0, (40, 0))


@pytest.mark.parametrize("bought", ["JUN/30/2025", "MAY/15/2025"])
def test_a_closed_lot_is_in_doubt_until_its_source_is_known(book, imported, bought):
    closed = CLOSED + f"{bought},4,NOV/03/2025,640,540,100,SHORT\n"
    assert imported(closed) == (0, 0, None)
    path = book / "holdings/accounts/a.yaml"
    path.write_text(path.read_text().replace("type: plan_lot,", "type: plan_lot, source: vest,"))
    assert imported(closed) == (0, 0, (100, 0))


@pytest.mark.parametrize("sold", [20, 40])
def test_a_sale_listed_before_its_vest_is_in_doubt_until_the_plan_dates_it(imported, sold):
    history = SCHWAB + (
        f"02/20/2025,Stock Plan Activity,WORK,WORKCO,50,$150,,\n"
        f"02/19/2025,Sell,WORK,WORKCO,{sold},$151,,${sold * 151}\n"
    )
    assert imported(history + OLD)[2] is None
    if sold == 20:
        assert imported(LAPSE.format("$151")) == (70, 3020, (20, 0))


def test_a_lot_restated_for_a_split_is_in_doubt(imported):
    history = SCHWAB + (
        "09/02/2025,Sell,WORK,WORKCO,10,$160,,$1600\n06/02/2025,Stock Split,WORK,WORKCO,15,,,\n"
        "02/20/2025,Stock Plan Activity,WORK,WORKCO,15,,,\n"
    )
    assert imported(history, LAPSE.format("")) == (20, 1600, None)


def test_gains_and_losses_add_the_shares_sold_to_cover_to_those_delivered(imported):
    history = (
        "TransactionDate,TransactionType,SecurityType,Symbol,Quantity,Amount,Price,Commission,Description\n"
    )
    history += "02/20/25,Transfer,EQ,WORK,30,0,0,0,WORKCO RSU RELEASE\n"
    report = GAINS + "Summary,,,20,,,,,\nSell,WORK,RS,20,02/18/2025,$0,$3000,02/19/2025,$3020\n"
    assert imported(history, report) == (30, 0, (20, 0))


def test_awards_as_json_give_an_espps_wages_and_the_dividends(imported, tool):
    lot = {
        "PurchaseDate": "02/28/2025",
        "PurchasePrice": "$85.00",
        "PurchaseFairMarketValue": "$120.00",
        "SubscriptionDate": "09/03/2024",
        "SubscriptionFairMarketValue": "$100.00",
    }
    transactions = [
        ("06/02/2025", "Sale", "4", "$520.00", [{"Details": lot | {"Type": "ESPP", "Shares": "4"}}]),
        ("04/01/2025", "Dividend", None, "$7.00", []),
        ("02/28/2025", "Deposit", "10", None, [{"Details": lot}]),
    ]
    keys = "Date", "Action", "Quantity", "Amount", "TransactionDetails"
    records = [dict(zip(keys, each, strict=True), Symbol="WORK") for each in transactions]
    assert imported(json.dumps({"Transactions": records})) == (6, 0, (40, 0))
    assert tool("tax income --year 2025").data["dividends"] == 7


@pytest.mark.parametrize("order", list(permutations(range(2))))
def test_morgan_stanleys_releases_and_their_net_shares_count_once(imported, order):
    middle = "Order Number,Plan,Type,Order Status,Price,Quantity"
    releases = (
        f"Vest Date,{middle},Net Cash Proceeds,Net Share Proceeds\n"
        "25-Mar-2025,R1,GSU,Release,Complete,$150,20,$0,12.5\n",
        f"Date,{middle},Net Share Proceeds,Net Share Proceeds\n"
        "25-Mar-2025,N/A,GSU,Released Shares,Completed,$150,12.5,$0,0\n",
    )
    sales = (
        f"Execution Date,{middle},Net Amount,Net Share Proceeds\n02-Jun-2025,W1,GSU,Sale,Complete,$160,-10,$1600,0\n"
        "04-Jun-2025,W2,Cash,Sale,Complete,$1,-1600,$1600,0\n"
    )
    assert imported(*(releases[index] for index in order), sales) == (2.5, 0, (100, 0))


def test_what_a_file_lacks_is_named(book, tool):
    write(book, {"lots.csv": OPEN + "Sep-02-2025,9,1350,150,-,RS\n"})
    assert "--symbol" in str(tool("import lots.csv --account a --kind taxable").json)
    assert "only dollars" in refusal(OPEN + "Sep-02-2025,9,1350,150,-,RS\n" + FOOTER.replace("USD", "EUR"))


def test_what_was_typed_of_a_vest_or_an_espp_outlasts_the_import(book, imported):
    vest = row("vest", "2025-09-02", "WORK", shares=10, price=150)
    set_account(book, "a", buy("2025-06-30", 10, 85, "WORK", purchase_value=100), vest)
    history = FIDELITY + (
        "11/03/2025,YOU SOLD WORKCO,WORK,WORKCO,Cash,160,-20,3200\n"
        "09/02/2025,CONVERSION SHARES DEPOSITED WORKCO,WORK,WORKCO,Cash,,10,1490\n"
        "06/30/2025,YOU BOUGHT ESPP###,WORK,WORKCO,Cash,85,10,-850\n"
    )
    assert imported(history) == (0, 2350, (3200 - 1000 - 1500, 0))


def test_a_plan_and_its_history_in_two_accounts_are_in_doubt(book, tool, imported):
    set_account(book, "b", row("vest", "2025-02-20", "WORK", shares=30))
    imported(LAPSE.format(""))
    assert "may be the shares that b lists too" in tool("validate").out


def test_a_reported_basis_of_zero_does_not_price_a_vest(book, tool):
    reported = row("realized", "2025-11-03", "WORK", shares=10, acquired="2025-06-30", proceeds=1010, basis=0)
    vest, sold = row("vest", "2025-06-30", "WORK", shares=10), sell("2025-11-03", 10, 101, "WORK")
    set_account(book, "a", vest, sold, reported, complete_through="2026-03-15")
    assert tool("tax gains --year 2025").data["complete"] is False
