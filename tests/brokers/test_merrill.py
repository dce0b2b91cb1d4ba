# ruff: noqa: E501
from datetime import date

from support.csv_exports import activities, held, read, read_one, refusal

from tool.brokers.option_rows import option_fields


def spaced(*rows):
    """As the Activity page writes them, with a space before each comma."""
    return "\n".join(" ,".join(f'"{cell}"' for cell in row.split("|")) + " " for row in rows)


ACTIVITY = "Exported on: 04/01/2026 08:00 PM ET\n\nSelected account(s):CMA-Edge 11X-00417\n\n" + spaced(
    "Trade Date|Settlement Date|Account|Description|Type|Symbol/ CUSIP|Quantity|Price|Amount| ",
    *(
        f"03/{day}/2026|03/{day}/2026|CMA-Edge 11X-00417|{words}||{rest}|"
        for day, words, rest in (
            (31, "Bank Interest ML DIRECT DEPOSIT PROGRM", "990156937|||$0.40"),
            (27, "Sale  ACME CORP CLIENT ENTERED.", "ACME|-4|$30.00|$119.98"),
            (25, "Dividend ACME CORP HOLDING 10.1000", "ACME|10.1||$0.00"),
            (25, "Stock Dividend Due Bill ACME CORP", "ACME|-10.1||$0.00"),
            (23, "Stock Dividend Due Bill ACME CORP", "ACME|10.1||$0.00"),
            (17, "Reinvestment Share(s) ACME CORP REINV AMT $5.00 REINV SHRS .1000", "ACME|0.1||$0.00"),
            (16, "Reinvestment Program ACME CORP", "ACME|||-$5.00"),
            (16, "Foreign Tax Withholding ACME CORP", "ACME|||-$1.00"),
            (16, "Foreign Dividend ACME CORP", "ACME|||$6.00"),
            ("03", "Purchase  ACME CORP", "ACME|10|$50.00|-$500.00"),
            ("03", "Deposit ML DIRECT DEPOSIT PROGRM", "990156937|1,000||-$1,000.00"),
            ("02", "Funds Received OAK BANK", "|||$1,000.00"),
        )
    ),
    "  Total activity from   03/01/2026   to  04/01/2026   $120.38  ",
)
DOWNLOAD = """Trade Date,Settlement Date,Pending/Settled,Account Registration,Account #,Type,Description 1 ,Description 2,Symbol/CUSIP #,Quantity,Price ($),Amount ($)
3/18/2026,3/19/2026,Pending,CMA-Edge,11X-00417,SecurityTransactions,Sale ,OAK FUND,OAKFX,-1,21.00,21.00
3/17/2026,3/17/2026,Settled,CMA-Edge,11X-00417,SecurityTransactions,Reinvestment Share(s),OAK FUND,OAKFX,3,--,0.00
3/16/2026,3/16/2026,Settled,CMA-Edge,11X-00417,Other,Reinvestment Program,OAK FUND,OAKFX,--,--,(60.00)
3/16/2026,3/16/2026,Settled,CMA-Edge,11X-00417,DividendAndInterest,Long Term Capital Gain,OAK FUND,OAKFX,--,--,60.00"""
HOLDINGS = """COB Date,Symbol,CUSIP #,Security Description,Account Registration,Account #,Quantity,Value ($),Unrealized Gain/Loss ($)
3/9/2026,ACME,,ACME CORP,CMA-Edge,11X-00417,30,"1,200.00",(300.00)
3/9/2026,--,990156937,ML DIRECT DEPOSIT PROGRM,CMA-Edge,11X-00417,75,75.00,--"""


def test_the_activity_page():
    found = read_one(ACTIVITY)
    assert (found.name, found.number) == ("CMA-Edge", "11X-00417")
    assert activities(found) == [
        "2026-03-02 TRANSFER - - 1000",
        "2026-03-03 BUY ACME 10 -500",
        "2026-03-16 DIVIDEND ACME - 6",
        "2026-03-16 WITHHOLDING ACME - -1",
        "2026-03-17 REINVESTED_BUY ACME 0.1 -5",
        "2026-03-25 SPLIT ACME 10.1 -",
        "2026-03-27 SELL ACME 4 119.98",
        "2026-03-31 INTEREST - - 0.4",
    ]


def test_reinvested_shares_cost_what_their_own_account_paid():
    own, other = read(
        DOWNLOAD,
        "3/17/2026,3/17/2026,Settled,Roth IRA-Edge,22X-00999,Other,Reinvestment Program,OAK,OAKFX,--,--,(9.00)",
    )
    assert other.kind == "roth"
    assert activities(own) == [
        "2026-03-16 LONG_TERM_GAIN OAKFX - 60",
        "2026-03-17 REINVESTED_BUY OAKFX 3 -60",
        "2026-03-18 SELL OAKFX 1 21",
    ]


def test_settlement_dates_do_not_stand_for_trade_dates():
    assert "no trade dates" in refusal(
        "Settlement date,Description,Type,Symbol/ CUSIP,Quantity,Price,Amount",
        "01/02/2026,Sale ACME,,ACME,-1,$5,$5",
    )


def test_holdings():
    found = read_one(HOLDINGS)
    assert (held(found), found.snapshot.cash, found.snapshot.date) == (
        ["ACME 30 1500 -"],
        75,
        date(2026, 3, 9),
    )


def test_an_option_is_named_by_its_symbol():
    found = read_one(
        DOWNLOAD.splitlines()[0],
        "3/4/2026,3/5/2026,Settled,CMA,11X-00417,,Option Sale,PUT,ACME#O2026D425000,-1,2.00,199.35",
    )
    assert option_fields(found.activities[0])[1]["contract"] == "ACME 2026-03-20 42.5 put"
