# ruff: noqa: E501
import re

import pytest
from support.csv_exports import activities, read_one

from tool.brokers.option_rows import option_fields

HISTORY = """Date,Type,Sub Type,Action,Symbol,Instrument Type,Description,Value,Quantity,Average Price,Commissions,Fees,Multiplier
2026-03-25T03:30:00+0900,Trade,Sell to Close,SELL_TO_CLOSE,ACME,Equity,Sold 4 ACME @ 30.00,120.00,4,30.00,0.00,-0.02,
2026-03-23T07:00:00-0400,Receive Deliver,Forward Split,BUY_TO_OPEN,ACME,Equity,Forward split: Open 20.2 ACME,-505.00,20.2,-25.00,--,0.00,
2026-03-23T07:00:00-0400,Receive Deliver,Forward Split,SELL_TO_CLOSE,ACME,Equity,Forward split: Close 10.1 ACME,505.00,10.1,50.00,--,0.00,
2026-03-20T17:00:00-0400,Receive Deliver,Expiration,BUY_TO_CLOSE,OAKW  260320P00040000,Equity Option,Removal of 1.0 OAKW 03/20/26 Put 40.00 due to expiration.,0.00,1,0.00,--,0.00,100
2026-03-16T17:00:00-0400,Money Movement,Withdrawal,,,,FROM 02/16 THRU 03/15 @ 11%,-0.80,0,,--,0.00,
2026-03-10T17:00:00-0400,Receive Deliver,Dividend,BUY_TO_OPEN,ACME,Equity,Received 0.1 Long ACME via Dividend,0.00,0.1,0.00,--,0.00,
2026-03-10T17:00:00-0400,Money Movement,Withdrawal,,ACME,Equity,Cash dividend reinvested into ACME,-5.00,0,,--,0.00,
2026-03-10T17:00:00-0400,Money Movement,Dividend,,ACME,Equity,ACME CORP,-1.00,0,,--,0.00,
2026-03-10T17:00:00-0400,Money Movement,Dividend,,ACME,Equity,ACME CORP,6.00,0,,--,0.00,
2026-03-04T10:00:00-0500,Trade,Sell to Open,SELL_TO_OPEN,OAKW  260320P00040000,Equity Option,Sold 1 OAKW 03/20/26 Put 40.00 @ 1.50,150.00,1,150.00,-1.00,-0.14,100
2026-03-03T10:00:00-0500,Trade,Buy to Open,BUY_TO_OPEN,ACME,Equity,Bought 10 ACME @ 50.00,-500.00,10,-50.00,0.00,-0.01,
2026-03-02T17:00:00-0500,Money Movement,Deposit,,,,ACH DEPOSIT,"1,000.00",0,,--,0.00,"""
WITHOUT_SUB_TYPE = re.sub(r"(?m)^([^,]*,[^,]*),[^,]*", r"\1", HISTORY)
OLDER = """Date/Time,Transaction Code,Transaction Subcode,Symbol,Buy/Sell,Open/Close,Quantity,Expiration Date,Strike,Call/Put,Price,Fees,Amount,Description,Account Reference
03/04/2026 10:00 AM,Trade,Sell to Open,ACME,Sell,Open,1,03/20/2026,40,P,1.5,1.14,150,Sold 1 ACME 03/20/26 Put 40.00 @ 1.50,Individual...417
03/03/2026 10:00 AM,Trade,Buy to Open,ACME,Buy,Open,10,,,,50,0.01,-500,Bought 10 ACME @ 50.00,Individual...417"""


@pytest.mark.parametrize("text", [HISTORY, WITHOUT_SUB_TYPE])
def test_history(text):
    found = read_one(text)
    assert [line for line in activities(found) if "OPTION" not in line] == [
        "2026-03-02 TRANSFER - - 1000",
        "2026-03-03 BUY ACME 10 -500.01",
        "2026-03-10 DIVIDEND ACME - 6",
        "2026-03-10 WITHHOLDING ACME - -1",
        "2026-03-10 REINVESTED_BUY ACME 0.1 -5",
        "2026-03-16 FEE - - -0.8",
        "2026-03-23 EXCHANGE ACME -10.1 -",
        "2026-03-23 EXCHANGE ACME 20.2 -",
        "2026-03-24 SELL ACME 4 119.98",
    ]
    options = [option_fields(each) for each in found.activities if each.action.name == "OPTION"]
    assert [(kind, row["contract"], str(row["amount"])) for kind, row in options] == [
        ("sell_to_open", "OAKW 2026-03-20 40 put", "148.86"),
        ("expired", "OAKW 2026-03-20 40 put", "0.00"),
    ]


def test_the_older_layout_gives_fees_no_sign_and_an_option_its_underlying():
    found = read_one(OLDER)
    assert activities(found) == ["2026-03-03 BUY ACME 10 -500.01", "2026-03-04 OPTION - - 148.86"]
    assert option_fields(found.activities[1])[1]["contract"] == "ACME 2026-03-20 40 put"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("Trade,Sell to Open,SELL_TO_OPEN,ACME,Equity,Sold,50,1,50,0,0,", "SHORT_SALE ACME 1 50"),
        ("Receive Deliver,ACAT,SELL_TO_CLOSE,ACME,Equity,Transferred,0,3,0,0,0,", "TRANSFER ACME -3 -"),
        (
            "Trade,Buy to Open,BUY_TO_OPEN,BTC/USD,Cryptocurrency,Bought,-90,0.001,,-1,0,",
            "OTHER_ASSET - - -91",
        ),
        ("Trade,Sell,SELL,/MESH6,Future,Sold,0,1,0,-1,-0.5,", "OTHER_ASSET - - -1.5"),
    ],
)
def test_rows(cells, expected):
    found = read_one(HISTORY.splitlines()[0], f"2026-03-03T10:00:00-0500,{cells}")
    assert activities(found) == [f"2026-03-03 {expected}"]


def test_a_bill_matures(book, tool, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2027-01-02")
    (book / "bill.csv").write_text(f"""{HISTORY.splitlines()[0]}
2026-09-03T10:30:00-0400,Receive Deliver,Maturity,SELL_TO_CLOSE,912797AB1,Fixed Income Security,Treasury Bill,10000,100,100,--,0.00,
2026-03-03T10:30:00-0500,Trade,Buy to Open,BUY_TO_OPEN,912797AB1,Fixed Income Security,Treasury Bill,-9800,100,-98,--,0.00,
""")
    tool("import bill.csv --account t --kind taxable").ok()
    reply = tool("tax income --year 2026").ok().json
    assert (reply["meta"] | reply["data"])["treasury_interest"] == 200
