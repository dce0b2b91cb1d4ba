# ruff: noqa: E501
from datetime import date
from decimal import Decimal

import pytest
from support.csv_exports import activities, held, read, read_one, refusal

TITLE = """Statement,Header,Field Name,Field Value
Statement,Data,Period,"March 1, 2026 - March 31, 2026"
Account Information,Header,Field Name,Field Value
Account Information,Data,Name,Pat Example
Account Information,Data,Account,U7654321
Account Information,Data,Base Currency,USD"""
TRADES = "Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price,Proceeds,Comm/Fee,Basis,Realized P/L,Code"
ACTIONS = "Corporate Actions,Header,Asset Category,Currency,Report Date,Date/Time,Description,Quantity,Proceeds,Value,Code"
STATEMENT = f"""{TITLE}
Total P/L for Statement Period,,,,23.1
Cash Report,Header,Currency Summary,Currency,Total
Cash Report,Data,Starting Cash,Base Currency Summary,0
Cash Report,Data,Ending Cash,USD,1722.5
Open Positions,Header,DataDiscriminator,Asset Category,Currency,Symbol,Open,Quantity,Cost Basis
Open Positions,Data,Summary,Stocks,USD,ACME,-,12,300.6
Open Positions,Data,Lot,Stocks,USD,ACME,"2026-03-03, 10:00:00",12,300.6
Open Positions,Total,,Stocks,USD,,,,300.6
{TRADES}
Trades,Data,Order,Stocks,USD,ACME,"2026-03-03, 10:00:00",10,50,-500,-1,501,0,O
Trades,Data,Order,Stocks,USD,ACME,"2026-03-13, 11:00:00",-4,55,220,-1,-200.4,18.6,C
Trades,Data,ClosedLot,Stocks,USD,ACME,2026-03-03,4,50.1,,,200.4,18.6,ST
Trades,SubTotal,,Stocks,USD,ACME,,6,,-280,-2,300.6,18.6,
Deposits & Withdrawals,Header,Currency,Settle Date,Description,Amount
Deposits & Withdrawals,Data,USD,2026-03-02,Electronic Fund Transfer,"2,000"
Deposits & Withdrawals,Data,Total,,,"2,000"
{ACTIONS}
Corporate Actions,Data,Stocks,USD,2026-03-23,"2026-03-20, 20:25:00","ACME(US0000000011) Split 2 for 1 (ACME, ACME CORP, US0000000011)",6,0,0,
Dividends,Header,Currency,Date,Description,Amount
Dividends,Data,USD,2026-03-16,ACME(US0000000011) Cash Dividend USD 1.00 per Share (Ordinary Dividend),6
Withholding Tax,Header,Currency,Date,Description,Amount,Code
Withholding Tax,Data,USD,2026-03-16,ACME(US0000000011) Cash Dividend USD 1.00 per Share - CA Tax,-0.9,
Interest,Header,Currency,Date,Description,Amount
Interest,Data,USD,2026-03-24,USD Debit Interest for Feb-2026,-0.6"""
FLEX_TRADES = """ClientAccountID,CurrencyPrimary,AssetClass,Symbol,TradeDate,Buy/Sell,Quantity,TradePrice,IBCommission,LevelOfDetail
U7654321,USD,STK,ACME,20260303,BUY,10,50,-1,ORDER
U7654321,USD,STK,ACME,20260303,BUY,7,50,-1,EXECUTION
U7654321,USD,STK,ACME,20260303,BUY,3,50,0,EXECUTION"""
FLEX_CASH = """ClientAccountID,CurrencyPrimary,AssetClass,Symbol,Date/Time,Amount,Type
U7654321,USD,STK,ACME,20260316;202000,6,Dividends
-,USD,STK,ACME,20260316,6,Dividends"""
FLEX_POSITIONS = """ClientAccountID,CurrencyPrimary,AssetClass,Symbol,ReportDate,Quantity,CostBasisMoney
U7654321,USD,STK,ACME,20260331,10,501"""
FLEX = "\n".join((FLEX_TRADES, FLEX_CASH, FLEX_POSITIONS))


def test_an_activity_statement():
    found = read_one(STATEMENT)
    assert activities(found) == [
        "2026-03-02 TRANSFER - - 2000",
        "2026-03-03 BUY ACME 10 -501",
        "2026-03-13 SELL ACME 4 219",
        "2026-03-16 DIVIDEND ACME - 6",
        "2026-03-16 WITHHOLDING ACME - -0.9",
        "2026-03-20 SPLIT ACME 6 -",
        "2026-03-24 FEE - - -0.6",
    ]
    assert (held(found), found.snapshot.cash) == (["ACME 12 300.6 2026-03-03"], 1722.5)
    assert (found.number, found.last_day, found.has_only_trades) == ("U7654321", date(2026, 3, 31), False)
    assert [lot[1:7] for lot in found.realized] == [
        (date(2026, 3, 13), "ACME", 4, date(2026, 3, 3), 219, Decimal("200.4"))
    ]
    assert "Pat Example" not in repr(found)


def test_fills_stand_for_their_order():
    found = read_one(
        TITLE,
        TRADES,
        *(
            f'Trades,Data,{level},Stocks,USD,ACME,"2026-03-03, 10:00:00",{shares},5,{-5 * shares},0,,,O'
            for level, shares in (("Order", 10), ("Trade", 7), ("Trade", 3))
        ),
    )
    assert activities(found) == ["2026-03-03 BUY ACME 7 -35", "2026-03-03 BUY ACME 3 -15"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("Stocks,USD,BRK B,@,1,400,-400,-1,,,O", "BUY BRK.B 1 -401"),
        ("Stocks,USD,ACME,@,0.1,50,-5,0,,,O;R", "REINVESTED_BUY ACME 0.1 -5"),
        ("Stocks,USD,ACME,@,-1,50,50,-1,,,O", "SHORT_SALE ACME 1 49"),
        ("Stocks,USD,ACME,@,-1,50,50,1,,,Ca", "CANCELLED_BUY ACME 1 51"),
        ("Stocks,CAD,ACME,@,1,50,-50,-1,,,O", "OTHER_ASSET - - 0"),
        ("Equity and Index Options,USD,ACME 20MAR26 50 C,@,-1,2,200,-1,,,O", "OPTION - - 199"),
    ],
)
def test_trades(cells, expected):
    found = read_one(TITLE, TRADES, "Trades,Data,Order," + cells.replace("@", '"2026-03-03, 10:00:00"'))
    assert activities(found) == [f"2026-03-03 {expected}"]


@pytest.mark.parametrize(
    ("words", "legs", "expected"),
    [
        ("Spinoff  1 for 5", [("NEWCO", 2, 0)], ["SPINOFF NEWCO 2 -"]),
        (
            "Split 1 for 5",
            [("ACME.OLD", -10, 0), ("ACME", 2, 0)],
            ["EXCHANGE ACME -10 -", "EXCHANGE ACME 2 -"],
        ),
        (
            "Merged(Acquisition) WITH US0000000022 1 for 5",
            [("ACME", -10, 9), ("NEWCO", 2, 0)],
            ["EXCHANGE ACME -10 9", "EXCHANGE NEWCO 2 -"],
        ),
        ("Merged(Acquisition) FOR USD 9.00 PER SHARE", [("ACME", -10, 90)], ["CASH_MERGER ACME -10 90"]),
    ],
)
def test_corporate_actions(words, legs, expected):
    rows = (
        f'Corporate Actions,Data,Stocks,USD,2026-03-04,"2026-03-03, 20:25:00",'
        f'"ACME(US0000000011) {words} ({symbol}, A CO (THE), US0000000022)",{shares},{cash},0,'
        for symbol, shares, cash in legs
    )
    assert activities(read_one(TITLE, ACTIONS, *rows)) == [f"2026-03-03 {each}" for each in expected]


def test_a_statement_that_merges_accounts_is_refused():
    assert "one for each account" in refusal(TITLE, 'Account Information,Data,Accounts Included,"U1, U2"')


def framed(*sections):
    lines = ["BOF,U7654321,mine,3,20260301,20260331", "BOA,U7654321"]
    for section in sections:
        header, *rows = section.splitlines()
        lines += [
            "BOS,CODE,Name",
            f"HEADER,CODE,{header}",
            *(f"DATA,CODE,{row}" for row in rows),
            "EOS,CODE,1",
        ]
    return "\n".join([*lines, "EOA,U7654321", "EOF,9"])


@pytest.mark.parametrize("text", [FLEX, framed(FLEX_TRADES, FLEX_CASH, FLEX_POSITIONS)])
def test_a_flex_query(text):
    found = read_one(text)
    assert activities(found) == [
        "2026-03-03 BUY ACME 7 -351",
        "2026-03-03 BUY ACME 3 -150",
        "2026-03-16 DIVIDEND ACME - 6",
    ]
    assert (held(found), found.has_only_trades) == (["ACME 10 501 -"], False)


def test_each_account_of_a_flex_query_is_its_own_statement():
    found = read(FLEX_TRADES, "U1000999,USD,STK,OAKW,20260304,BUY,1,5,0,EXECUTION")
    assert [(each.number, len(each.activities)) for each in found] == [("U7654321", 2), ("U1000999", 1)]


def test_a_statement_completes_a_query_of_trades_and_adds_no_fill_twice(book, tool, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-06-01")
    for text, expected in ((FLEX_TRADES, (10, -501, False)), (STATEMENT, (12, Decimal("1722.50"), True))):
        (book / "export.csv").write_text(text)
        tool("import export.csv --account ib --kind taxable").ok()
        listed = tool("position list").ok().json
        assert (
            listed["data"][0]["shares"],
            listed["meta"]["cash"],
            listed["meta"]["cash_is_known"],
        ) == expected
    tool("validate").ok()


YEAR = TITLE.replace("March 1, 2026 - March 31, 2026", "January 1, 2025 - December 31, 2026")


@pytest.mark.parametrize("reported", ["2026-01-02", "2025-12-31"])
def test_a_bill_is_one_holding_from_purchase_to_maturity(book, tool, monkeypatch, reported):
    monkeypatch.setenv("TOOL_NOW", "2027-01-02")
    (book / "year.csv").write_text(f"""{YEAR}
{TRADES}
Trades,Data,Order,Treasury Bills,USD,912797AB1 4.1%,"2025-07-03, 10:30:00","10,000",98,-9800,-5,9805,0,O
{ACTIONS}
Corporate Actions,Data,Treasury Bills,USD,{reported},"2025-12-31, 20:25:00","(US912797AB12) Treasury Bill Maturity (912797AB1, B 01/02/26, US912797AB12)","-10,000",10000,0,
""")
    tool("import year.csv --account i --kind taxable").ok()
    reply = tool(f"tax income --year {reported[:4]}").ok().json
    income = reply["meta"] | reply["data"]
    assert (income["treasury_interest"], income["complete"]) == (195, True)


@pytest.mark.parametrize(("euros", "is_provisional"), [("0.004", False), ("900", True)])
def test_a_cash_report_says_what_a_currency_trade_left(book, tool, monkeypatch, euros, is_provisional):
    monkeypatch.setenv("TOOL_NOW", "2027-01-02")
    trade = f"""{YEAR}
Deposits & Withdrawals,Header,Currency,Settle Date,Description,Amount
Deposits & Withdrawals,Data,USD,2026-03-02,Electronic Fund Transfer,2000
{TRADES}
Trades,Data,Order,Forex,USD,EUR.USD,"2026-03-03, 10:30:00",900,1.1,-990,0,,,
"""
    report = f"""Cash Report,Header,Currency Summary,Currency,Total
Cash Report,Data,Ending Cash,USD,1010
Cash Report,Data,Ending Cash,EUR,{euros}
"""
    for text, expected in ((trade, True), (trade + report, is_provisional), (trade + report, is_provisional)):
        (book / "year.csv").write_text(text)
        tool("import year.csv --account i --kind taxable").ok()
        assert tool("position list").ok().json["meta"]["provisional"] is expected
