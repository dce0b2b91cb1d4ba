from datetime import date

import pytest
from support import needs_shared
from support.csv_exports import activities, held, read_one, refusal, sample_text, skipped_lines

CURRENT = """
    All Transactions Activity Types

    Account Activity for Roth IRA -1234 from 2024-05-03 to 2026-05-03

    Total:,-995.0

    Activity/Trade Date,Transaction Date,Settlement Date,Activity Type,Description,Symbol,Cusip,Quantity #,Price $,Amount $,Commission
"""  # noqa: E501
CLASSIC = """
    For Account:,#####1234

    TransactionDate,TransactionType,SecurityType,Symbol,Quantity,Amount,Price,Commission,Description
"""
PORTFOLIO = """
    Account Summary
    Account,Net Account Value
    "Individual Brokerage -9876",5000.00

    Symbol,Security type(s),Sort by,Sort order,
    ,All,Symbol,Asc,

    Symbol,Last Price $,Quantity,Price Paid $,Total Gain $,Value $
"""


@needs_shared
def test_options_are_never_shares_of_their_underlying():
    assert activities(read_one(sample_text("etrade/activity_options.csv"))) == [
        "2026-07-10 OPTION - - -1091.81",
        "2026-07-11 OPTION - - 1498.19",
    ]


@needs_shared
def test_portfolio_sample():
    statement = read_one(sample_text("etrade/portfolio_download.csv"))
    assert held(statement) == ["VTIP 100 4694 -"]
    assert (statement.snapshot.date, statement.snapshot.cash, statement.kind) == (date(2023, 2, 13), 0, None)


def test_current_layout():
    statement = read_one(
        CURRENT,
        """
        07/01/25,07/01/25,07/01/25,Stock Split,EXAMPLE SPLIT RATIO  6:1,EXMP,--,0.25,,0.0,0.0
        07/01/25,07/01/25,07/01/25,Stock Split,EXAMPLE SPLIT RATIO  6:1,EXMP,--,50,,0.0,0.0
        06/12/25,06/12/25,06/12/25,Dividend Reinvestment,EXAMPLE,EXMP,--,0.05,100.0,-5.0,0.0
        06/12/25,06/12/25,06/12/25,Qualified Dividend,EXAMPLE,EXMP,--,,,5.0,0.0
        04/01/25,04/01/25,04/02/25,Sold Short,CALL EXMP   07/17/25   120.000,EXMP,--,-1,2.0,199.35,0.65
        03/03/25,03/03/25,03/04/25,Bought,EXAMPLE,EXMP,--,10.0,100.0,-1000.0,0.0

        "Products are offered by a broker, member SIPC."
        """,
    )
    assert activities(statement) == [
        "2025-03-03 BUY EXMP 10 -1000",
        "2025-04-01 OPTION - - 199.35",
        "2025-06-12 QUALIFIED_DIVIDEND EXMP - 5",
        "2025-06-12 REINVESTED_BUY EXMP 0.05 -5",
        "2025-07-01 SPLIT EXMP - -",
    ]
    assert statement.activities[-1].ratio == 6
    assert (statement.number, statement.kind) == ("1234", "roth")
    assert (statement.first_day, statement.last_day) == (date(2024, 5, 3), date(2026, 5, 3))


def test_classic_layout():
    statement = read_one(
        CLASSIC,
        """
        09/06/22,Reorganization,EQ,12345A101,-8,400,0,0,GONE INC CASH MERGER
        09/05/22,Reorganization,EQ, ,0,-38,0,0,MANDATORY REORG FEE
        09/04/22,Reorganization,EQ,NEWC,0,3.1,0,0,NEW CO CASH IN LIEU OF FRACTIONS
        09/03/22,Reorganization,EQ,NEWC,4,0,0,0,NEW CO EXCHANGE
        09/03/22,Reorganization,EQ, ,-9,0,0,0,OLD CO EXCHANGE
        08/02/22,Adjustment,EQ,MOVD,7,0,31.5,0,MOVED INC FREE REC
        08/01/22,Bought,MMF,#2145605,20,-20,1,0,SWEEP
        07/31/22,Interest,UNKNOWN,MSBNK,-0.12,0.12,0,0,BANK
        07/01/22,Dividend,MF,FUNDX,0,0,0,0,ADJ GROSS DIV AMOUNT FOREIGN TAX PAID
        06/12/22,Dividend,EQ,EXMP,0.05,-5,0,0,EXAMPLE CORP REIN @ 100.0000
        06/12/22,Dividend,EQ,EXMP,0,5,0,0,EXAMPLE CORP CASH DIV ON 10 SHS
        05/02/22,Sold,EQ,EXMP,-2,199.99,100,0,EXAMPLE CORP
        05/01/22,Bought,OPTN,EXMP Jan 17 '25 $130 Put,1,-200.5,2,0.5,PUT
        """,
    )
    assert activities(statement) == [
        "2022-05-01 OPTION - - -200.5",
        "2022-05-02 SELL EXMP 2 199.99",
        "2022-06-12 DIVIDEND EXMP - 5",
        "2022-06-12 REINVESTED_BUY EXMP 0.05 -5",
        "2022-07-31 INTEREST - - 0.12",
        "2022-08-02 TRANSFER MOVD 7 -",
        "2022-09-03 EXCHANGE - -9 -",
        "2022-09-03 EXCHANGE NEWC 4 -",
        "2022-09-04 CASH_IN_LIEU NEWC - 3.1",
        "2022-09-05 FEE - - -38",
        "2022-09-06 CASH_MERGER - -8 400",
    ]
    assert (statement.number, skipped_lines(statement)) == ("#####1234", [10, 12])


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("05/02/22,Bought,EQ,EXMP,20,-100,2000,0,EXAMPLE", "come to 40000.00, but the amount is 100"),
        ("05/02/22,Bought,EQ,EXMP,2,200,100,0,EXAMPLE", "the signs"),
        ("05/02/22,Bought,EQ,EXMP,2,0,0,0,EXAMPLE", "neither a price nor an amount"),
        ("05/02/22,Bought,EQ, ,2,-200,100,0,EXAMPLE", "no ticker symbol"),
        ("05/02/22,Dividend,EQ,EXMP,2,0,0,0,EXAMPLE", "no reinvestment"),
        ("05/02/22,Dividend,EQ,EXMP,0,1,200.00,0,0,EXAMPLE", "more cells than the header"),
        (",Bought,EQ,EXMP,2,-200,100,0,EXAMPLE", "has no Activity/Trade Date"),
    ],
)
def test_a_doubtful_row_is_refused_at_its_line(row, reason):
    message = refusal(CLASSIC, row)
    assert message.startswith("4: ")
    assert reason in message


def test_expanded_lots_replace_their_position():
    statement = read_one(
        PORTFOLIO,
        """
        EXMP,50,30,33.33,500.00,1500.00
             01/05/2021,50,10,20.00,300.00,500.00
             02/06/2024,50,20,40.00,200.00,1000.00
        CASH,60,3,33.33,80.00,180.00
        GIFT,10,4,0.00,40.00,40.00
        EXMP Jan 17 '25 $130 Put,2,1,2,0,200
        CASH,,,,,12.50,
        TOTAL,,,,,1932.50
        Generated at Mar 3 2025 08:15 AM ET
        """,
    )
    assert held(statement) == [
        "EXMP 10 200 2021-01-05",
        "EXMP 20 800 2024-02-06",
        "CASH 3 100 -",
        "GIFT 4 - -",
    ]
    assert (statement.snapshot.date, statement.snapshot.cash) == (date(2025, 3, 2), 12.5)
    assert (statement.kind, len(statement.snapshot.not_analysed)) == ("taxable", 1)


def test_lots_must_add_up_to_their_position():
    assert "add up to 10 shares, not 30" in refusal(PORTFOLIO, "EXMP,50,30,20,,", "01/05/2021,50,10,20,,")


def test_other_downloads_are_refused_for_what_they_are():
    assert "DownloadTxnHistory.csv instead" in refusal("Trade Date,Security", name="in/tradesdownload.csv")
    assert "stock plan" in refusal("Record Type,Symbol,Plan Type,Quantity,Date Acquired")
