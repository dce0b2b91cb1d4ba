from decimal import Decimal

from support import needs_shared
from support.csv_exports import activities, held, read, read_one, sample_text

HEADER = (
    "Account Number,Trade Date,Transaction Type,Investment Name,Symbol,Shares,Share Price,"
    "Commissions and Fees,Net Amount,"
)


@needs_shared
def test_download_of_2017():
    text = sample_text("vanguard/download_2017.csv")
    statement = read_one(text)
    assert held(statement) == [
        "VT 10 - -",
        "VWO 20 - -",
        "VOO 100.1 - -",
        "VTI 50.5 - -",
        "UST170410-BILL 5000 - -",
    ]
    assert (statement.snapshot.cash, statement.snapshot.date) == (Decimal("543.21"), None)
    assert (len(statement.activities), len(statement.skipped)) == (16, 2)
    assert {
        "2017-09-23 BOND - - 9987.65",
        "2017-09-23 DIVIDEND - - 43.21",
        "2017-09-12 BOND - - 0",
        "2016-05-01 TRANSFER - - -12345.67",
    } <= set(activities(statement))


@needs_shared
def test_four_tables():
    text = sample_text("vanguard/download_four_tables_2023.csv")
    first, second, _, plan = read(text)
    assert activities(first)[-1] == "2022-12-29 REINVESTED_BUY BND 2 -584.5"
    assert held(second) == ["VXUS 100 - -", "VTI 10 - -"]
    assert activities(second) == ["2022-12-30 DIVIDEND - - 0.22"]
    assert (plan.kind, held(plan), len(plan.snapshot.not_analysed)) == ("401k", [], 2)
    assert activities(plan) == [f"2023-09-08 PLAN_UNITS - {units} 0" for units in (23.644, 1.689, 16.894)]


def test_conversions_and_funds_with_no_ticker():
    statement = read_one(
        HEADER,
        """
        1,2026-03-05,Conversion (outgoing),ADMIRAL,ADMLX,-2,0.0,0.0,0.0,
        1,2026-03-02,Conversion (outgoing),INVESTOR,INVSX,-10,0.0,0.0,300.0,
        1,2026-03-02,Conversion (incoming),ADMIRAL,ADMLX,3,0.0,0.0,-300.0,
        1,2026-03-03,Buy,SOME TRUST,,5,10.0,0.0,-50.0,
        1,2026-03-04,Capital gain (LT),ADMIRAL,ADMLX,0.0,1.0,0.0,7.0,
        1,2026-03-06,Sell,BERKSHIRE,BRK B,-1,400.0,1.0,399.0,
        """,
    )
    assert activities(statement) == [
        "2026-03-02 EXCHANGE INVSX -10 -",
        "2026-03-02 EXCHANGE ADMLX 3 -",
        "2026-03-03 OTHER_ASSET - - -50",
        "2026-03-04 LONG_TERM_GAIN ADMLX - 7",
        "2026-03-05 TRANSFER ADMLX -2 -",
        "2026-03-06 SELL BRK.B 1 399",
    ]


def test_lots():
    statement = read_one(
        """
        Account,Symbol/CUSIP,Description,Acquired date,Cost basis method,Quantity,Cost per share,Total cost
        12345678,EXMP,EXAMPLE,01/15/2020,SpecID,3,$33.33,$100.00
        12345678,EXMP,EXAMPLE,Various,AvgCost,2,-,-
        """
    )
    assert (statement.number, held(statement)) == ("12345678", ["EXMP 3 100 2020-01-15", "EXMP 2 - -"])
