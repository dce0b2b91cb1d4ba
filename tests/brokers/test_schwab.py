import json
from datetime import date
from decimal import Decimal

import pytest
from support import needs_shared
from support.csv_exports import activities, held, read, read_one, refusal, sample_text, skipped_lines

from tool.brokers.titles import stated_kind

HEADER = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"
SAME_DAY = (
    '01/20/2025,Sell,EXMP,EXAMPLE,5,$300.50,$0.02,"$1,502.48"',
    "01/20/2025,Buy,EXMP,EXAMPLE,5,$9,,-$45",
)
OLDER = "01/02/2025,MoneyLink Transfer,,BANK,,,,$45"
IN_ORDER = ["2025-01-02 TRANSFER - - 45", "2025-01-20 BUY EXMP 5 -45", "2025-01-20 SELL EXMP 5 1502.48"]


@needs_shared
def test_transactions_sample():
    text = sample_text("schwab/transactions.csv")
    statement = read_one(text)
    assert len(statement.activities) == len(text.splitlines()) - 2
    assert {
        "2023-08-22 SELL FIHBX 592.199 5000",
        "2023-10-16 REINVESTED_BUY SNSXX 1259.59 -1259.59",
        "2023-05-22 TRANSFER DGLRX -877 -",
        "2024-07-12 SPLIT AVGO 9 -",
        "2022-08-19 SPINOFF APE 344 -",
        "2023-08-25 EXCHANGE - -344 -",
        "2024-10-10 CASH_IN_LIEU SCHB - 5.49",
    } <= set(activities(statement))
    assert [each.price for each in statement.activities if each.action.name in ("TRANSFER", "SPLIT")] == [
        None
    ] * 6


@needs_shared
def test_positions_of_all_accounts():
    empty, invested = read(sample_text("schwab/positions_all_accounts_2020.csv"))
    assert (empty.number, empty.kind, held(empty), empty.snapshot.cash) == ("XXXX-1234", None, [], 0)
    assert held(invested) == ["FNDA 100 3000 -", "SCHA 100 7000 -"]
    assert (invested.snapshot.date, invested.snapshot.cash) == (date(2020, 11, 15), 2000)
    assert [what for _, what in invested.snapshot.not_analysed] == ["an option: SMAL 04/01/2020 32.00 P"]


@needs_shared
def test_lot_details():
    statement = read_one(sample_text("schwab/lot_details_2020.csv"))
    assert held(statement) == ["HYLB 24 120 2020-08-31", "HYLB 16 160 2020-08-30"]
    assert (statement.snapshot.date, statement.snapshot.is_whole_account) == (date(2020, 10, 24), False)


def test_the_direction_is_read_from_the_dates():
    assert activities(read_one(HEADER, *SAME_DAY, OLDER)) == IN_ORDER
    assert activities(read_one(HEADER, OLDER, *reversed(SAME_DAY))) == IN_ORDER
    assert activities(read_one(HEADER, *SAME_DAY)) == IN_ORDER[1:]


def test_saved_again_by_a_spreadsheet():
    statement = read_one(
        "\ufeffMy trades;;;\r",
        HEADER.replace(",", ";"),
        "20.01.2025;Sell;EXMP;EXAMPLE;5;300,5;0,02;1.502,48\r\n;;;;;;;\r",
        "20.01.2025;Buy;EXMP;EXAMPLE;5;9;;-45\r\n02.01.2025;MoneyLink Transfer;;BANK;;;;45",
    )
    assert activities(statement) == IN_ORDER


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%m/%d/%y", "%d/%m/%Y", "%d-%b-%y", '"%b %d, %Y"', "%d %B %Y", "%Y-%m-%d 00:00:00"]
)
def test_other_date_spellings(form):
    late, early = (date(2025, 1, day).strftime(form) for day in (20, 2))
    text = "\n".join((*SAME_DAY, OLDER)).replace("01/20/2025", late).replace("01/02/2025", early)
    assert activities(read_one(HEADER, text)) == IN_ORDER


def test_a_comma_is_read_by_what_the_other_figures_show():
    header, row = HEADER.replace(",", ";"), "01/20/2025;Buy;FUNDX;FUND;1,500;{};;-1500"
    assert activities(read_one(header, row.format("$1.00"))) == ["2025-01-20 BUY FUNDX 1500 -1500"]
    assert "1,500 could be 1500 or 1.500" in refusal(header, row.format("1"))


def test_a_cusip_gets_its_zeros_back():
    assert read_one(HEADER, "01/20/2025,Stock Merger,1234567,OLD,-5,,,").activities[0].cusip == "001234567"


def test_the_account_is_in_the_title_or_the_file_name():
    old = read_one('"Transactions  for account XXXX-1234 as of 01/21/2025 18:04:00 ET"', HEADER, OLDER)
    assert (old.number, old.last_day) == ("XXXX-1234", date(2025, 1, 20))
    new = read_one(HEADER, OLDER, name="in/Roth_Contributory_IRA_XXX123_Transactions_20250121-180400.csv")
    assert (new.number, new.kind, new.last_day) == ("XXX123", "roth", None)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Joint Tenant", "taxable"),
        ("Individual 401(k)", "401k"),
        ("Individual Retirement Account", "ira"),
        ("Individual - 529", None),
        ("Ira's Brokerage", None),
    ],
)
def test_kind(name, kind):
    assert stated_kind(name) == kind


def test_rarer_actions():
    statement = read_one(
        HEADER,
        """
        03/09/2025,Full Redemption Adj,912797AA1,US TREASURY BILL,-1000,,,
        03/09/2025,Full Redemption,912797AA1,US TREASURY BILL,,,,$1000
        03/08/2025,Cash Merger,GONE,GONE INC,,,,$95
        03/08/2025,Cash Merger Adj,12345A101,GONE INC,-1,,,
        03/07/2025,Journaled Shares,EXMP,EXAMPLE,-5,$9,,
        03/07/2025,Journaled Shares,EXMP,EXAMPLE,5,$9,,
        03/06/2025,Security Transfer,NO NUMBER,TOA ACAT,,,,$12
        03/05/2025,Stock Plan Activity,EXMP,EXAMPLE,3,,,
        03/04/2025,Expired,SPY 03/04/2025 284.00 P,PUT,-1,,,
        03/03/2025,Reinvestment Adj,EXMP,EXAMPLE,0.5,$9,,$4.50
        03/02/2025,Cancel Buy,EXMP,EXAMPLE,5,$9,,$45
        """,
    )
    assert activities(statement) == [
        "2025-03-02 CANCELLED_BUY EXMP 5 45",
        "2025-03-03 CANCELLED_BUY EXMP 0.5 4.5",
        "2025-03-04 OPTION - - 0",
        "2025-03-05 VEST EXMP 3 -",
        "2025-03-06 TRANSFER - - 12",
        "2025-03-08 CASH_MERGER - -1 -",
        "2025-03-08 CASH_MERGER GONE - 95",
        "2025-03-09 BOND - - 1000",
        "2025-03-09 BOND - - 0",
    ]
    assert skipped_lines(statement) == [6, 7]


def test_json():
    cells = ("01/21/2025 as of 01/20/2025", "Buy", "BRK/B", "BERKSHIRE", "2", "$400.00", "", "-$800.00")
    record = dict(zip(HEADER.split(","), cells, strict=True))
    text = json.dumps(
        {"FromDate": "01/01/2025", "ToDate": "01/22/2025", "BrokerageTransactions": [record]}, indent=1
    )
    statement = read_one(text, name="Individual_XXX123_Transactions_20250122-101500.json")
    assert activities(statement) == ["2025-01-20 BUY BRK.B 2 -800"]
    assert (statement.first_day, statement.last_day) == (date(2025, 1, 1), date(2025, 1, 21))
    assert refusal(text.replace("Buy", "Sell")).startswith("7: the signs")
    assert "damaged" in refusal(text[:-9])


def test_positions_with_newer_columns():
    statement = read_one(
        """
        "Positions for account Individual ...123 as of 12:33 PM ET, 2025/05/04"

        Symbol,Description,Qty (Quantity),Mkt Val (Market Value),Cost Basis,Asset Type
        EXMP,EXAMPLE,"1,000",$9000,Incomplete,Equity
        SHRT,SHORTED,-5,-$50,-$60,Equity
        Cash & Cash Investments,--,--,-$10.25,--,Cash and Money Market
        Futures Cash,--,--,$0.00,--,--
        Positions Total,--,--,$8939.75,--,--
        """
    )
    assert (statement.number, statement.kind, held(statement)) == ("...123", "taxable", ["EXMP 1000 - -"])
    assert (statement.snapshot.date, statement.snapshot.cash) == (date(2025, 5, 4), Decimal("-10.25"))
    assert [source.line for source, _ in statement.snapshot.not_analysed] == [5, 7]


def test_other_exports_are_refused_for_what_they_are():
    assert "lost the title" in refusal("Open Date,Quantity,Cost/Share,Cost Basis")
