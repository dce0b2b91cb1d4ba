"""One story in each format: a put assigned, a call that expires, and a short sale."""

import re
from decimal import Decimal

import pytest
from support.ledgers import gains, lots, row, set_account

from tool.brokers.activity_rows import drafts_of
from tool.brokers.online import etrade, schwab_rows
from tool.core.contracts import find_contract

FIDELITY = """Run Date,Action,Symbol,Description,Type,Quantity,Price ($),Commission ($),Fees ($),Amount ($)
11/04/2025,YOU BOUGHT SHORT COVER FADE INC (FADE) (Short),FADE,FADE INC,Short,10,18,,,-180
11/03/2025,YOU SOLD SHORT SALE FADE INC (FADE) (Short),FADE,FADE INC,Short,-10,20,,,200
10/20/2025,EXPIRED CALL (ACME) ACME OCT 17 25 $60 as of Oct-17-2025, -ACME251017C60,CALL (ACME),Cash,1,,,,0
07/01/2025,YOU SOLD OPENING TRANSACTION CALL (ACME) ACME, -ACME251017C60,CALL (ACME),Cash,-1,1,,,100
06/23/2025,YOU BOUGHT ASSIGNED PUTS AS OF 06-20-25 ACME (ACME) (Cash),ACME,ACME,Cash,100,50,,,-5000
06/23/2025,ASSIGNED as of Jun-20-2025 PUT (ACME) ACME JUN 20 25 $50, -ACME250620P50,PUT (ACME),Cash,1,,,,0
05/01/2025,YOU SOLD OPENING TRANSACTION PUT (ACME) ACME, -ACME250620P50,PUT (ACME),Cash,-1,3,,,300
"""
ETRADE = """Activity/Trade Date,Activity Type,Description,Symbol,Cusip,Quantity #,Price $,Amount $,Commission
11/04/25,Bought To Cover,FADE INC,FADE,--,10,18,-180,0
11/03/25,Sold Short,FADE INC,FADE,--,-10,20,200,0
10/20/25,Option Expired,CALL ACME   10/17/25    60.000,ACME,--,1,,0,0
07/01/25,Sold Short,CALL ACME   10/17/25    60.000,ACME,--,-1,1,100,0
06/20/25,Bought,ACME CORP,ACME,--,100,50,-5000,0
06/20/25,Option Assigned,PUT  ACME   06/20/25    50.000,ACME,--,1,,0,0
05/01/25,Sold To Open,PUT  ACME   06/20/25    50.000,ACME,--,-1,3,300,0
"""
ROBINHOOD = """Activity Date,Instrument,Description,Trans Code,Quantity,Price,Amount
11/4/2025,FADE,Fade,BC,10,$18.00,($180.00)
11/3/2025,FADE,Fade,SS,10,$20.00,$200.00
10/17/2025,ACME,Option Expiration for ACME 10/17/2025 Call $60.00,OEXP,1S,,
7/1/2025,ACME,ACME 10/17/2025 Call $60.00,STO,1,$1.00,$100.00
6/20/2025,ACME,Acme 1 ACME Option Assigned,Buy,100,$50.00,"($5,000.00)"
6/20/2025,ACME,ACME 6/20/2025 Put $50.00,OASGN,1,,
5/1/2025,ACME,ACME 6/20/2025 Put $50.00,STO,1,$3.00,$300.00
"""
VANGUARD = """Account Number,Trade Date,Transaction Type,Transaction Description,Investment Name,Symbol,Shares,\
Share Price,Net Amount
1234,2025-11-04,Buy to cover,Buy,FADE INC,FADE,10,18,-180
1234,2025-11-03,Sell short,Sell,FADE INC,FADE,-10,20,200
1234,2025-07-01,Sell to open,Sell,CALL ACME CORP $60 EXP 10/17/25,ACME 251017 C 60.00,-1,1,100
1234,2025-06-20,Buy,Buy,ACME CORP,ACME,100,50,-5000
1234,2025-06-20,Assignment,Assignment,PUT ACME CORP $50 EXP 06/20/25,ACME 250620 P 50.00,1,0,0
1234,2025-05-01,Sell to open,Sell,PUT ACME CORP $50 EXP 06/20/25,ACME 250620 P 50.00,-1,3,300
"""
PLAIN = """date,type,symbol,contract,contracts,shares,price
2025-05-01,sell_to_open,,ACME 06/20/2025 50.00 P,1,,3
2025-06-20,assigned,,ACME250620P50,1,,
2025-06-20,buy,ACME,,,100,50
2025-07-01,sell_to_open,,acme 2025-10-17 60 call,1,,1
2025-11-03,sell_short,FADE,,,10,20
2025-11-04,buy,FADE,,,10,18
"""


def flex_trade(day, symbol, quantity, price, effect, notes=""):
    kind, size = ("OPT", 100) if " " in symbol else ("STK", 1)
    return (
        f'<Trade currency="USD" assetCategory="{kind}" symbol="{symbol}" description="{symbol}" tradeDate="2025{day}" '
        f'quantity="{quantity}" tradePrice="{price}" netCash="{-quantity * price * size}" ibCommission="0" '
        f'openCloseIndicator="{effect}" notes="{notes}"/>'
    )


FLEX = (
    '<FlexQueryResponse><FlexStatements><FlexStatement accountId="U1"><Trades>'
    + flex_trade("0501", "ACME  250620P00050000", -1, 3, "O")
    + flex_trade("0620", "ACME  250620P00050000", 1, 0, "C", "A")
    + flex_trade("0620", "ACME", 100, 50, "O", "A")
    + flex_trade("0701", "ACME  251017C00060000", -1, 1, "O")
    + flex_trade("1017", "ACME  251017C00060000", 1, 0, "C", "Ep")
    + flex_trade("1103", "FADE", -10, 20, "O")
    + flex_trade("1104", "FADE", 10, 18, "C")
    + "</Trades></FlexStatement></FlexStatements></FlexQueryResponse>"
)


def named(security):
    return f"<SECID><UNIQUEID>{security}<UNIQUEIDTYPE>CUSIP</SECID>"


def record(tag, day, security, leaves):
    return (
        f"<{tag}><INVTRAN><FITID>{day}{security}<DTTRADE>2025{day}</INVTRAN>{named(security)}{leaves}</{tag}>"
    )


OFX = (
    "<OFX><INVSTMTMSGSRSV1><INVSTMTTRNRS><INVSTMTRS><CURDEF>USD<INVACCTFROM><ACCTID>1234</INVACCTFROM><INVTRANLIST>"
    + record("SELLOPT", "0501", "P", "<UNITS>-1<UNITPRICE>3<TOTAL>300<OPTSELLTYPE>SELLTOOPEN")
    + record("CLOSUREOPT", "0620", "P", "<OPTACTION>ASSIGN<UNITS>1")
    + record("BUYSTOCK", "0620", "A", "<UNITS>100<UNITPRICE>50<TOTAL>-5000")
    + record("SELLOPT", "0701", "C", "<UNITS>-1<UNITPRICE>1<TOTAL>100<OPTSELLTYPE>SELLTOOPEN")
    + record("CLOSUREOPT", "1017", "C", "<OPTACTION>EXPIRE<UNITS>1")
    + record("SELLSTOCK", "1103", "F", "<UNITS>-10<UNITPRICE>20<TOTAL>200<SELLTYPE>SELLSHORT")
    + record("BUYSTOCK", "1104", "F", "<UNITS>10<UNITPRICE>18<TOTAL>-180<BUYTYPE>BUYTOCOVER")
    + "</INVTRANLIST></INVSTMTRS></INVSTMTTRNRS></INVSTMTMSGSRSV1><SECLISTMSGSRSV1><SECLIST>"
    f"<STOCKINFO><SECINFO>{named('A')}<TICKER>ACME</SECINFO></STOCKINFO>"
    f"<STOCKINFO><SECINFO>{named('F')}<TICKER>FADE</SECINFO></STOCKINFO>"
    f"<OPTINFO><SECINFO>{named('C')}<TICKER>ACME251017C60</SECINFO></OPTINFO>"
    f"<OPTINFO><SECINFO>{named('P')}<SECNAME>A put</SECINFO><OPTTYPE>PUT<STRIKEPRICE>50.00<DTEXPIRE>20250620"
    f"<SHPERCTRCT>100{named('A')}</OPTINFO></SECLIST></SECLISTMSGSRSV1></OFX>"
)
# As release 0.1.0 stored the Robinhood export, less its short sale.
RELEASED_ROWS = [
    'date: 2025-05-01, type: option, amount: 300, note: "ACME 6/20/2025 Put $50.00", id: b1250a3020b4a',
    'date: 2025-06-20, type: option, amount: 0, note: "ACME 6/20/2025 Put $50.00", id: bf5de3e602559',
    "date: 2025-06-20, type: buy, symbol: ACME, shares: 100, price: 50, amount: -5000, id: bc22aa5b20b07",
    'date: 2025-07-01, type: option, amount: 100, note: "ACME 10/17/2025 Call $60.00", id: bbb0aad0b69ae',
    'date: 2025-10-17, type: option, amount: 0, note: "Option Expiration", id: bece07419d54d',
]
FORMATS = {"fidelity": FIDELITY, "etrade": ETRADE, "robinhood": ROBINHOOD, "vanguard": VANGUARD}
FORMATS |= {"plain": PLAIN, "flex": FLEX, "ofx": OFX}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_tells_the_same_story(book, tool, name):
    (book / "export").write_text(FORMATS[name])
    for _ in range(2):
        tool("import export --account a --kind taxable").ok()
        assert lots(tool) == ["a ACME 100 4700 2025-06-20"]
        assert gains(tool) == (120, 0, 0)
    assert tool("tax gains --year 2025").data["complete"]


def test_importing_again_gives_cash_rows_their_contracts(book, tool):
    (book / "export").write_text(re.sub(r"11/\d/2025.*\n", "", ROBINHOOD))
    set_account(book, "a", *RELEASED_ROWS)
    assert not tool("tax gains --year 2025").data["complete"]
    tool("import export --account a").ok()
    assert lots(tool) == ["a ACME 100 4700 2025-06-20"]
    assert gains(tool) == (100, 0, 0)
    assert tool("tax gains --year 2025").data["complete"]
    assert (book / "holdings/accounts/a.yaml").read_text().count("date:") == len(RELEASED_ROWS)


def test_a_typed_option_gives_way_to_the_brokers_row(book, tool):
    set_account(
        book, "a", row("sell_to_open", "2025-07-02", contract="ACME 2025-10-17 60 call", contracts=1, price=1)
    )
    (book / "export").write_text(ROBINHOOD)
    tool("import export --account a").ok()
    assert gains(tool) == (120, 0, 0)


@pytest.mark.parametrize(
    "text",
    [
        "SPY 01/25/2028 262.50 C",
        " -SPY280125C262.5",
        "CALL (SPY) SPDR S&P 500 ETF JAN 25 28 $262.5 (100 SHS)",
        "CALL SPY    01/25/28   262.500",
        "SPY Jan 25 '28 $262.50 Call",
        "Option Expiration for SPY 1/25/2028 Call $262.50",
        "SPY 280125 C 262.50",
        "SPY   280125C00262500",
        "SPY 25JAN28 262.5 C",
        "spy 2028-01-25 262.5 call",
    ],
)
def test_a_contract_is_read_in_every_spelling(text):
    assert str(find_contract(text)) == "SPY 2028-01-25 262.5 call"


@pytest.mark.parametrize(
    "text",
    ["SPY", "MARVELL TECHNOLOGY INC 03/21/2025 $155 Call", "SPY 02/30/2028 5 C", "SPY 2028-01-25 2,5 call"],
)
def test_what_is_no_contract_is_not_guessed(text):
    assert find_contract(text) is None


def test_a_share_class_and_a_large_strike_are_read():
    contract = find_contract("BRKB 1/21/2028 Put $1,050.00")
    assert (contract.symbol, contract.strike) == ("BRK.B", Decimal(1050))


def test_what_a_positions_export_lists_as_open_is_named(book, tool):
    (book / "positions.csv").write_text(
        '"Positions for account Individual ...123 as of 09:33 PM ET, 2026/03/12"\n\n'
        '"Symbol","Description","Quantity","Price","Market Value","Cost Basis"\n'
        '"ACME 06/18/2026 60.00 C","CALL ACME","-1","$1","-$100","-$300"\n'
        '"FADE","FADE INC","-10","$20","-$200","-$200"\n'
        '"Cash & Cash Investments","--","--","--","$5,000","--"\n'
    )
    for _ in range(2):
        tool("import positions.csv --account a --kind taxable").ok()
    assert (book / "holdings/accounts/a.yaml").read_text().count("date:") == 3
    meta = tool("position list").json["meta"]
    assert meta["value"] is None
    assert "10 sh FADE sold short in a has no price" in " ".join(meta["warnings"])
    assert "ACME 2026-06-18 60 call in a is left out" in " ".join(meta["warnings"])


def synced_at_schwab(kind, description, effect, contracts, cash):
    item = {"instrument": {"assetType": "OPTION", "symbol": "ACME  250620P00050000"}, "amount": contracts}
    record = {"activityId": "1", "time": "2025-05-01T15:00:00+0000", "type": kind, "status": "VALID"}
    record |= {
        "description": description,
        "netAmount": cash,
        "transferItems": [item | {"positionEffect": effect}],
    }
    transaction = schwab_rows.Transaction.model_validate(record)
    return transaction.translate(schwab_rows.Tickers([]), transaction.row)


@pytest.mark.parametrize(
    ("record", "type"),
    [
        (("TRADE", "", "OPENING", "-1", "300"), "sell_to_open"),
        (("TRADE", "", "CLOSING", "1", "-100"), "buy_to_close"),
        (("RECEIVE_AND_DELIVER", "Removed due to Assignment", "CLOSING", "1", "0"), "assigned"),
        (("RECEIVE_AND_DELIVER", "Removed due to Expiration", "CLOSING", "1", "0"), "expired"),
    ],
)
def test_schwabs_api_gives_an_options_rows(record, type):
    [draft] = drafts_of(synced_at_schwab(*record))
    assert (draft.row.type, draft.row.contract, draft.row.contracts) == (type, "ACME 2025-06-20 50 put", 1)


def test_etrades_api_gives_an_options_contract():
    product = {"symbol": "ACME", "securityType": "OPTN", "callPut": "PUT", "strikePrice": "50"}
    product |= {"expiryYear": 25, "expiryMonth": 6, "expiryDay": 20}
    record = {"transactionId": "1", "transactionDate": 1746111600000, "transactionType": "Sold Short"}
    record |= {"amount": "300", "brokerage": {"product": product, "quantity": "-1", "price": "3"}}
    _, activity = etrade.LAYOUT.translate(etrade._row(etrade._Transaction.model_validate(record)))
    [draft] = drafts_of(activity)
    assert (draft.row.type, draft.row.contract) == ("sell_to_open", "ACME 2025-06-20 50 put")
