from datetime import date

from support.csv_exports import activities, held, read, read_one

HEADER = (
    "Trade Date,Account Name,Account Number,Type,Description,Cusip,Ticker,Security Type,"
    "Price USD,Quantity,Amount USD,Tax Withheld"
)
HISTORY = f"""{HEADER}
3/20/2026,Self-Directed,...0417,Sell,ACME CORP,,ACME,Stock,30,-4,119.98,0
3/18/2026,Self-Directed,...0417,STK SPLT,ACME CORP STK SPLIT ON 10 SHS,,ACME,Stock,0,10,0,0
3/16/2026,Self-Directed,...0417,CAP,OAK FUND L/T CAP GNS,,OAKFX,Mutual Fund,0,0,7,0
3/13/2026,Self-Directed,...0417,Dividend,FJORD ASA FOREIGN TAX WITHHELD,,FJRD,Stock,0,0,8.5,1.5
3/10/2026,Self-Directed,...0417,Reinvest,ACME CORP REINVEST,,ACME,Stock,0,0.1,-5,0
3/10/2026,Self-Directed,...0417,Dividend,ACME CORP CASH DIV,,ACME,Stock,0,0,5,0
3/4/2026,Self-Directed,...0417,WDL,CHASE DEPOSIT SWEEP WITHDRWAL,,QACDS,Money Market,0,-500,500,0
3/3/2026,Self-Directed,...0417,Buy,ACME CORP,,ACME,Stock,50,10,-500,0
3/2/2026,Self-Directed,...0417,DBS,CHASE DEPOSIT SWEEP,,QACDS,Money Market,0,900,-900,0
3/2/2026,Self-Directed,...0417,BNK,BANKLINK ACH PULL,,,Other,0,0,900,0"""
POSITIONS = """Asset Class,Asset Strategy,Description,Ticker,CUSIP,Quantity,Value,Cost,Acquisition Date,As of
Equity,US Large Cap,ACME CORP,ACME,,10,"1,600",400,,03/09/2026
Cash & Money Market Funds,Money Market Funds,CHASE DEPOSIT SWEEP,QACDS,,90.5,90.5,90.5,,03/09/2026
Cash & Money Market Funds,Cash,US DOLLAR,,,-20,-20,-20,,03/09/2026

FOOTNOTES
W,"Part of a wash sale."
"""


def test_history():
    assert activities(read_one(HISTORY)) == [
        "2026-03-02 TRANSFER - - 900",
        "2026-03-03 BUY ACME 10 -500",
        "2026-03-10 DIVIDEND ACME - 5",
        "2026-03-10 REINVESTED_BUY ACME 0.1 -5",
        "2026-03-13 DIVIDEND FJRD - 10",
        "2026-03-13 WITHHOLDING FJRD - -1.5",
        "2026-03-16 LONG_TERM_GAIN OAKFX - 7",
        "2026-03-18 SPLIT ACME 10 -",
        "2026-03-20 SELL ACME 4 119.98",
    ]


def test_a_bad_row_stops_only_its_own_account():
    own, other = read(HISTORY, "3/1/2026,Roth IRA,...0999,Buy,ACME,,ACME,Stock,5,ten,-50,0")
    assert (own.refusal, len(own.activities), other.kind, other.refusal.source.line) == (None, 9, "roth", 12)


def test_positions():
    found = read_one(POSITIONS)
    assert (held(found), found.snapshot.cash, found.snapshot.date) == (
        ["ACME 10 400 -"],
        70.5,
        date(2026, 3, 9),
    )


def test_a_bad_lot_stops_only_its_own_account():
    own, other = read(
        """
        Account name,Account number,Asset Class,Asset Strategy,Description,Ticker,Quantity,Value,Cost
        Joint,...0417,Equity,US,ACME CORP,ACME,4,200,100
        Roth IRA,...0999,Equity,US,ACME CORP,ACME,six,300,330
        """
    )
    assert (own.refusal, held(own), other.refusal.source.line) == (None, ["ACME 4 100 -"], 3)


def test_lots():
    found = read_one(
        """
        Account name,Account number,Asset Class,Asset Strategy,Description,Ticker,Quantity,Value,Cost,Acquisition Date
        Joint,...0417,Equity,US,ACME CORP,ACME,4,200,100,01/15/2025
        Joint,...0417,Equity,US,ACME CORP,ACME,6,300,330,02/17/2026
        """
    )
    assert held(found) == ["ACME 4 100 2025-01-15", "ACME 6 330 2026-02-17"]


def test_a_bill_is_redeemed(book, tool, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2027-01-02")
    (book / "bill.csv").write_text(
        "Trade Date,Post Date,Settlement Date,Account Name,Account Number,Account Type,Type,Description,Cusip,"
        "Ticker,Security Type,Price USD,Quantity,Amount USD\n"
        "9/3/2026,,,Own,...0417,Brokerage,Redemption,US TREASURY BILL,912797AB1,,Fixed Income,0,-10000,10000\n"
        "3/3/2026,,,Own,...0417,Brokerage,Buy,US TREASURY BILL,912797AB1,,Fixed Income,98,10000,-9800\n"
    )
    tool("import bill.csv --account c --kind taxable").ok()
    reply = tool("tax income --year 2026").ok().json
    assert (reply["meta"] | reply["data"])["treasury_interest"] == 200
