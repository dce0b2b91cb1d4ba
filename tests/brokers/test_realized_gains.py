"""The layouts follow public examples of each broker's report, with invented rows."""

# ruff: noqa: E501

from datetime import date
from decimal import Decimal

import pytest

from tool.brokers.export import Export
from tool.brokers.recognise import read_statements

REPORTS = {
    "schwab": """"Realized Gain/Loss - Lot Details for Individual ...417 as of Fri Jan 02 10:00:00 EST 2026 from 01/01/2025 to 12/31/2025","",""
"Symbol","Name","Closed Date","Opened Date","Quantity","Proceeds Per Share","Proceeds","Cost Basis (CB)","Term","Wash Sale?","Disallowed Loss"
"BRK/B","BERKSHIRE","12/08/2025","05/05/2025","50","$70.00","$3,500.00","$5,000.00","Short Term","Yes","$300.00"
"ACME 09/19/2025 37.50 C","CALL ACME","09/16/2025","09/15/2025","1","$0.67","$67.34","$53.66","Short Term","No",""
"Total","","","","","","$3,567.34","$5,053.66","","",""
""",
    "fidelity": """Symbol(CUSIP),Security Description,Quantity,Date Acquired,Date Sold,Proceeds,Cost Basis,Short Term Gain/Loss,Long Term Gain/Loss
BRKB(084670702),BERKSHIRE,50.00000,05/05/2025,12/08/2025,"$3500.00 ","$5000.00 ","($1500.00)",-
Wash Sale,,,,,,,"$300.00 ",-
ACME250919C37.5(5835689CU),CALL (ACME),1,09/15/2025,09/16/2025,$67.34,$53.66,$13.68,-
"The data is for information only."
""",
    "vanguard": """Account,Symbol/CUSIP,Description,Date sold,Date acquired,Event,Cost basis method,Quantity,Total cost,Proceeds,Short term gain/loss,Long term gain/loss,Disallowed loss
12345417,BRK B,BERKSHIRE,12/08/2025,05/05/2025,Sell,SpecID,50.0000,$5000.00,$3500.00,-$1500.00,-,$300.00
""",
    "etrade": """SEARCH CRITERIA
Account,Start Date,End  Date,Symbol,Security Type,Covered,Term
"Individual Brokerage -0417",01/01/2025,12/31/2025,All,Stocks  Options,All,All,

TAXABLE G&L SUMMARY
Total Gain Realized,Short-Term Gain Realized,Long-Term Gain Realized,Deferred Loss,Total Commissions & Fees
-1200.00,-1200.00,.00,300.00,.00,
TAXABLE G&L DETAILS
Symbol,Quantity,Date,Cost/Share $,Total Cost $,Date,Price/Share $,Proceeds $,Gain $,Deferred Loss $,Term,Lot Selection
BRK.B,50,--,--,5000.00,--,--,3500.00,-1200.00,300.00,Short,--
    Sell,50,05/05/2025,100.00,5000.00,12/08/2025,70.00,3500.00,-1200.00,300.00,Short,FIFO,
Total,,,,5000.00,,,3500.00,-1200.00,300.00,
Generated at Jan 2 2026 11:25 AM ET
""",
}


@pytest.mark.parametrize("broker", REPORTS)
def test_each_report_gives_the_same_lot(broker):
    [statement] = read_statements(Export("gains.csv", REPORTS[broker].encode()))
    amounts = map(Decimal, (3500, 5000, 300))
    assert [lot[1:9] for lot in statement.realized] == [
        (date(2025, 12, 8), "BRK.B", 50, date(2025, 5, 5), *amounts, "short")
    ]
    assert statement.broker == broker
    assert statement.number[-3:] == ("" if broker == "fidelity" else "417")


def test_a_bad_lot_stops_only_its_own_account():
    bad = "12345999,ACME,ACME,12/08/2025,05/05/2025,Sell,SpecID,ten,$50.00,$35.00,-$15.00,-,-"
    own, other = read_statements(Export("gains.csv", (REPORTS["vanguard"] + bad).encode()))
    assert (own.refusal, len(own.realized), other.refusal.source.line) == (None, 1, 3)
