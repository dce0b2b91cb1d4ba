"""Plan funds, bills, CDs and bonds, through the commands. Every figure is worked by hand."""

from datetime import date
from decimal import Decimal

import pytest
from support import write

from tool.book.reader import Book
from tool.sources.price_update import plan_fetches

SCHWAB = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount\n"
FUNDED = "01/02/2026,MoneyLink Transfer,,Tfr,,,,$50000.00\n"
BILL = "04/30/2026,Buy,912797YY3,US TREASURY BILL DUE 08/08/26,10000,$98.00,,-$9800.00\n"
REDEEMED = """08/08/2026,Full Redemption,912797YY3,US TREASURY BILXXX**MATURED**,-10000,,,
08/08/2026,Full Redemption Adj,912797YY3,US TREASURY BILXXX**MATURED**,,,,$10000.00
"""
NETBENEFITS = """Plan name:,ACME PLAN
Date Range,01/01/2026 - 12/31/2026,,,

Date,Investment,Transaction Type,Amount,Shares/Unit
12/15/2026,S&amp;P 500 POOL,RECORDKEEPING FEE,"-12.00","-0.100"
12/15/2026,S&amp;P 500 POOL,Change in Market Value,"2.08","0.000"
12/15/2026,S&amp;P 500 POOL,Exchange Out,"-600.00","-5.000"
12/15/2026,BOND POOL,Exchange In,"600.00","60.000"
11/30/2026,S&amp;P 500 POOL,Dividend,"55.00","0.500"
11/15/2026,S&amp;P 500 POOL,Contributions,"1,000.00","10.000"
"""
FIDELITY_POSITIONS = """\
Account Number,Account Name,Symbol,Description,Quantity,Last Price,Current Value,Cost Basis Total
34061,ACME 401(K),84679P405,S&P 500 POOL,105.4,$125.00,$13175.00,$9000.00
34061,ACME 401(K),,BROKERAGELINK,700,$1.00,$700.00,
34061,ACME 401(K),,BOND POOL,60,$10.00,$600.00,$600.00
"""
VANGUARD = """Plan Number,Plan Name,Fund Name,Shares,Price,Total Value,
076545,ACME 401(K) PLAN,Vanguard Total International Stock Index Fund Institutional Shares,30,110,3300,
076545,ACME 401(K) PLAN,Vanguard Total Stock Market Index Fund Institutional Shares,10,50,500,

Account Number,Trade Date,Run Date,Transaction Activity,Transaction Description,\
Investment Name,Share Price,Transaction Shares,Dollar Amount,
076545,12/18/2026,12/18/2026,1,Plan Contribution,Tot Intl Stock Ix Inst,110,10,1100,
"""


@pytest.fixture
def load(book, tool, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2027-01-02")

    def load(text, *options, account="a", kind="taxable"):
        (book / "export.csv").write_text(text)
        return tool("import", "export.csv", "--account", account, "--kind", kind, *options).ok().json["data"]

    return load


def held(tool):
    reply = tool("position list").ok().json
    return {row["symbol"]: row for row in reply["data"]}, reply["meta"]


def year(tool):
    return tuple(tool(f"tax {name} --year 2026").ok().json["data"] for name in ("gains", "income"))


def test_a_plans_history_gives_units_deposits_fees_and_dividends(load, tool):
    load(NETBENEFITS, kind="401k")
    rows, meta = held(tool)
    assert {symbol: (row["shares"], row["value"]) for symbol, row in rows.items()} == {
        "SP500POOL-PLAN": (Decimal("5.4"), 648),
        "BONDPOOL-PLAN": (60, 600),
    }
    fund = rows["SP500POOL-PLAN"]
    assert (fund["name"], fund["role"], fund["price_date"]) == ("S&P 500 POOL", "core", "2026-12-15")
    assert fund["provisional"]
    assert "import the plan's positions" in fund["note"]
    assert (meta["cash"], meta["value"]) == (0, 1248)
    returns = tool("performance").ok().json["data"]
    assert (returns["value"], returns["gain"]) == (1248, 248)
    assert year(tool)[1]["sheltered"] == 55
    assert load(NETBENEFITS, kind="401k")["added"] == 0


def test_the_plans_positions_settle_the_count_and_the_price(load, tool):
    load(NETBENEFITS, kind="401k")
    load(FIDELITY_POSITIONS, "--as-of", "2026-12-31", kind="401k")
    rows, meta = held(tool)
    assert (meta["value"], meta["cash"]) == (13775, 0)
    assert [(row["price_date"], row["provisional"]) for row in rows.values()] == [("2026-12-31", False)] * 2
    assert load(FIDELITY_POSITIONS, "--as-of", "2026-12-31", kind="401k")["added"] == 0


def test_an_old_price_is_provisional(load, tool):
    load(FIDELITY_POSITIONS, "--as-of", "2026-10-30", kind="401k")
    rows, meta = held(tool)
    assert meta["value"] == 13775
    assert rows["BONDPOOL-PLAN"]["provisional"]
    assert "64 days old" in rows["BONDPOOL-PLAN"]["note"]


def test_two_plans_price_a_fund_of_one_name_apart(load, tool):
    load(FIDELITY_POSITIONS, "--as-of", "2026-12-31", kind="401k")
    other = FIDELITY_POSITIONS.replace("34061", "77777").replace("$10.00,$600.00", "$20.00,$1200.00")
    load(other, "--as-of", "2026-12-31", account="b", kind="401k")
    assert held(tool)[1]["value"] == 13775 + 14375


def test_vanguards_short_and_long_names_are_one_fund(load, book, tool):
    load(VANGUARD, kind="401k")
    rows, meta = held(tool)
    assert (sorted(row["shares"] for row in rows.values()), meta["value"]) == ([10, 30], 3800)
    later = VANGUARD.split("\n\n")[1].replace("12/18", "12/30")
    load(later, kind="401k")
    assert sorted(row["shares"] for row in held(tool)[0].values()) == [10, 40]


def test_funds_with_like_names_stay_apart(load, tool):
    names = ("SMALL CAP FUND", "SMALL CAP INDEX FUND", "TARGET 2050 A", "TARGET 2055 A", "TARGET 2055 K")
    rows = "".join(f"12/15/2026,{name},Contributions,100,1\n" for name in names)
    load(f"Date,Investment,Transaction Type,Amount,Shares/Unit\n{rows}", kind="401k")
    assert {row["name"] for row in held(tool)[0].values()} == set(names)


def test_fidelitys_plan_rows_have_their_units_under_price(load, tool):
    load(
        "Run Date,Account,Account Number,Action,Symbol,Description,Type,Price ($),Quantity,Commission ($),Fees ($),"
        "Accrued Interest ($),Amount ($),Settlement Date\n"
        "12/14/2026,ACME 401(K) PLAN,34061,Contributions,,TARGET 2070,,20,,,,,3000,,\n",
        kind="401k",
    )
    rows, meta = held(tool)
    assert (rows["TARGET2070-PLAN"]["shares"], meta["value"], meta["cash"]) == (20, 3000, 0)


def test_a_fund_typed_by_hand(load, book, tool):
    rows = """
  - {date: 2026-11-02, type: opening, amount: 0}
  - {date: 2026-11-02, type: opening, symbol: T2055-PLAN, shares: 100, price: 50}
  - {date: 2026-12-31, type: balance, symbol: T2055-PLAN, shares: 100, price: 55}
"""
    write(book, {"holdings/accounts/k.yaml": f"kind: 401k\ntransactions:{rows}"})
    assert held(tool)[1]["value"] == 5500
    assert tool("performance").ok().json["data"]["gain"] == 500


def test_a_bill_moves_in_a_line_to_its_face_value(load, tool, monkeypatch):
    load(SCHWAB + BILL + FUNDED)
    monkeypatch.setenv("TOOL_NOW", "2026-06-29")
    rows, meta = held(tool)
    bill = rows["912797YY3-BILL"]
    assert (bill["value"], bill["role"], bill["provisional"], meta["value"]) == (9920, "cash", False, 50120)


@pytest.mark.parametrize(("proceeds", "interest", "gain"), [(9950, 120, 30), (9900, 100, 0), (9750, 0, -50)])
def test_a_bill_sold_after_60_of_its_100_days(load, tool, proceeds, interest, gain):
    load(SCHWAB + f"06/29/2026,Sell,912797YY3,US TREASURY BILL,10000,,,${proceeds}\n" + BILL + FUNDED)
    gains, income = year(tool)
    assert (gains["short_term"], gains["complete"]) == (gain, True)
    assert (income["interest"], income["treasury_interest"], income["complete"]) == (interest, interest, True)
    assert tool("performance").ok().json["data"]["gain"] == proceeds - 9800


def test_a_bill_bought_before_the_export_leaves_the_income_in_doubt(load, tool):
    load(SCHWAB + REDEEMED)
    assert not year(tool)[1]["complete"]
    load(SCHWAB + BILL + FUNDED)
    income = year(tool)[1]
    assert (income["total"], income["complete"]) == (200, True)


def test_a_cds_interest_is_not_the_treasurys(load, tool):
    load(
        SCHWAB
        + "10/02/2026,CD Deposit Adj,44556EXD7,EXAMPLE B 3.75XXX**MATURED**,-5000,,,\n"
        + "10/02/2026,CD Deposit Funds,44556EXD7,EXAMPLE B 3.75XXX**MATURED**,,,,$5000.00\n"
        + "10/02/2026,CD Interest,44556EXD7,EXAMPLE B 3.75XXX**MATURED**,,,,$94.00\n"
        + "06/30/2026,Bond Interest,91282CAB7,US TREASURY NOTE 4% 06/30/30,,,,$40.00\n"
        + "04/02/2026,Buy,44556EXD7,EXAMPLE BANK 3.75% CD FDIC INS DUE 10/02/26,5000,$99.80,,-$4990.00\n"
        + FUNDED
    )
    gains, income = year(tool)
    assert (income["interest"], income["treasury_interest"], income["complete"]) == (144, 40, True)
    assert (gains["short_term"], gains["complete"], held(tool)[0]) == (0, True, {})


def test_another_bond_is_provisional_and_its_sale_is_in_doubt(load, tool):
    name = "037833AK6,EXAMPLE INC 2.4% DUE 05/03/33"
    load(
        SCHWAB + f"09/01/2026,Sell,{name},4000,$95,,$3800\n03/02/2026,Buy,{name},10000,$90,,-$9000\n" + FUNDED
    )
    bond = held(tool)[0]["037833AK6-BOND"]
    assert (bond["value"], bond["provisional"]) == (5700, True)
    assert [each["complete"] for each in year(tool)] == [False, False]


def test_what_cannot_be_valued_leaves_the_portfolios_value_provisional(load, tool):
    load(SCHWAB + "03/02/2026,Buy,12345X678,PRIVATE FUND LP,10,$900,,-$9000\n" + FUNDED)
    meta = held(tool)[1]
    assert meta["provisional"]
    assert any("PRIVATE FUND LP" in warning for warning in meta["warnings"])


def test_cash_only_rows_of_an_older_release_become_trades(load, book, tool):
    rows = """
  - {date: 2026-04-30, type: bond, amount: -9800, note: "US TREASURY BILL DUE 08/08/26", id: b000000000001}
  - {date: 2026-08-08, type: bond, amount: 10000, note: "US TREASURY BILXXX**MATURED**", id: b000000000002}
  - {date: 2026-08-08, type: bond, amount: 0, note: "US TREASURY BILXXX**MATURED**", id: b000000000003}
"""
    write(book, {"holdings/accounts/a.yaml": f"kind: taxable\ntransactions:{rows}"})
    assert not year(tool)[1]["complete"]
    load(SCHWAB + REDEEMED + BILL)
    income, meta = year(tool)[1], held(tool)[1]
    assert (income["total"], income["complete"], meta["cash"], meta["provisional"]) == (200, True, 200, False)


def test_positions_value_a_bill_and_show_what_has_no_value(load, tool):
    load(SCHWAB + BILL + FUNDED)
    load(
        "Positions for account Individual ...123 as of 09:00 PM ET, 2026/06/29\n"
        "Symbol,Description,Quantity,Price,Market Value,Cost Basis\n"
        "912797YY3,US TREASURY BILL DUE 08/08/26,10000,99.3,$9930.00,$9800.00\n"
        "12345X678,PRIVATE FUND LP,10,900,$9000.00,$9000.00\n"
        "Cash & Cash Investments,--,--,--,$40200.00,--\n"
    )
    assert tool("performance --date 2026-06-29").ok().json["data"]["value"] == 50130
    assert any("PRIVATE FUND LP" in warning for warning in held(tool)[1]["warnings"])


def test_an_ofx_plan_takes_fees_and_dividends_in_units(load, tool):
    fund = "<SECID><UNIQUEID>T1<UNIQUEIDTYPE>CUSIP</SECID>"
    load(
        "<OFX><INVSTMTMSGSRSV1><INVSTMTTRNRS><INVSTMTRS><CURDEF>USD<INVTRANLIST>"
        f"<BUYMF><INVBUY><INVTRAN><DTTRADE>20261201</INVTRAN>{fund}<UNITS>10<UNITPRICE>100<TOTAL>-1000</INVBUY></BUYMF>"
        f"<REINVEST><INVTRAN><DTTRADE>20261210</INVTRAN>{fund}<INCOMETYPE>DIV<TOTAL>-50<UNITS>0.5</REINVEST>"
        f"<TRANSFER><INVTRAN><DTTRADE>20261220<MEMO>Investment Expense</INVTRAN>{fund}<UNITS>-0.1"
        "<TFERACTION>OUT<UNITPRICE>100</TRANSFER>"
        "</INVTRANLIST></INVSTMTRS></INVSTMTTRNRS></INVSTMTMSGSRSV1></OFX>",
        kind="401k",
    )
    meta = held(tool)[1]
    assert (meta["value"], meta["cash"]) == (1040, 0)
    assert tool("performance").ok().json["data"]["gain"] == 40


def test_a_gather_neither_fetches_nor_scores_them(load, book, tool):
    load(NETBENEFITS, kind="401k")
    load(SCHWAB + BILL + FUNDED, account="b")
    wanted = dict.fromkeys(("SP500POOL-PLAN", "912797YY3-BILL", "SPY"), date(2026, 1, 2))
    assert list(plan_fetches(Book(book), wanted, date(2026, 12, 31), ())) == ["SPY"]
    assert {row["role"] for row in held(tool)[0].values()} == {"core", "cash"}


OTHER_BROKERS = {
    "fidelity": """Run Date,Action,Symbol,Description,Type,Quantity,Price ($),Amount ($)
08/08/2026,REDEMPTION PAYOUT,912797YY3,UNITED STATES TREAS BILLS ZERO CPN 0.00000% 08/08/2026,Cash,-10000,1,10000
04/30/2026,YOU BOUGHT,912797YY3,UNITED STATES TREAS BILLS ZERO CPN 0.00000% 08/08/2026,Cash,10000,98,-9800
""",
    "vanguard": """Account Number,Trade Date,Transaction Type,Investment Name,Symbol,Shares,Share Price,Net Amount
1234,04/30/2026,Buy,U S TREASURY BILL CPN 0.00000 % MTD 2026-08-08 DTD 2026-02-08,,10000,98,-9800
1234,08/08/2026,Corp Action (Redemption),U S TREASURY BILL CPN 0.00000 % MTD 2026-08-08 DTD 2026-02-08,,10000,0,10000
""",
    "etrade": """TransactionDate,TransactionType,SecurityType,Symbol,Quantity,Amount,Price,Commission,Description
08/08/26,Redemption,BOND,912797YY3,-10000,10000,0,0,UNITED STATES TREASURY BILL RE 0.000% 08/08/2026
04/30/26,Bought,BOND,912797YY3,10000,-9800,98,0,UNITED STATES TREASURY BILL RE 0.000% 08/08/2026
""",
    "ofx": """<OFX><INVSTMTMSGSRSV1><INVSTMTTRNRS><INVSTMTRS><CURDEF>USD<INVTRANLIST>
<BUYDEBT><INVBUY><INVTRAN><DTTRADE>20260430</INVTRAN><SECID><UNIQUEID>912797YY3</SECID>
<UNITS>100<UNITPRICE>98<TOTAL>-9800</INVBUY></BUYDEBT>
<SELLDEBT><INVSELL><INVTRAN><DTTRADE>20260808</INVTRAN><SECID><UNIQUEID>912797YY3</SECID>
<UNITS>-100<UNITPRICE>100<TOTAL>10000</INVSELL></SELLDEBT>
</INVTRANLIST></INVSTMTRS></INVSTMTTRNRS></INVSTMTMSGSRSV1></OFX>""",
    "flex": """<FlexQueryResponse><FlexStatements><FlexStatement accountId="U1"><Trades>
<Trade currency="USD" assetCategory="BILL" cusip="912797YY3" description="B 08/08/26" tradeDate="20260430"
 quantity="10000" netCash="-9800" buySell="BUY"/></Trades><CorporateActions>
<CorporateAction currency="USD" assetCategory="BILL" cusip="912797YY3" description="TBILL MATURITY" type="TM"
 dateTime="20260808" quantity="-10000" proceeds="10000"/>
</CorporateActions><CashTransactions/></FlexStatement></FlexStatements></FlexQueryResponse>""",
}


@pytest.mark.parametrize("broker", OTHER_BROKERS)
def test_a_bill_matures_at_any_broker(load, tool, broker):
    load(OTHER_BROKERS[broker])
    gains, income = year(tool)
    assert (income["total"], income["treasury_interest"], income["complete"]) == (200, 200, True)
    assert (gains["short_term"], gains["complete"], held(tool)[0]) == (0, True, {})
