"""A damaged export is imported or refused with a reason, and a sound one keeps its figures."""

import csv
import io
import pkgutil
import re
from contextlib import suppress
from datetime import date
from functools import partial
from importlib import import_module

import pytest
import test_chase
import test_etrade
import test_fidelity
import test_ibkr as ibkr
import test_ibkr_csv
import test_merrill
import test_ofx as ofx
import test_realized_gains
import test_robinhood
import test_schwab
import test_stock_plans as plans
import test_tastytrade
import test_vanguard
import test_webull
from hypothesis import given
from hypothesis import strategies as st
from support.csv_exports import read_one
from support.fuzzing import assert_linear, damaged, examples

from tool.book.reader import Book
from tool.brokers import formats
from tool.brokers.export import Export
from tool.brokers.importing import Options, import_files
from tool.brokers.recognise import read_statements
from tool.brokers.statement import NotUnderstood
from tool.core.errors import ToolError

EXPORTS = {
    "schwab": f"""{test_schwab.HEADER}
        03/09/2026,Reverse Split,NEWCO,NEW,1,,,
        03/09/2026,Reverse Split,ACME,OLD,-15,,,
        03/06/2026,Stock Split,ACME,ACME,10,$2.50,,
        03/05/2026 as of 03/04/2026,Sell,ACME,ACME,5,$6.00,$0.02,$29.98
        03/03/2026,Cash Dividend,ACME,ACME,,,,$1.20
        03/02/2026,Buy,ACME,ACME,10,$5.00,,-$50.00""",
    "schwab positions": """Positions for account Individual ...123 as of 09:00 PM ET, 2026/03/09
        Symbol,Description,Quantity,Price,Market Value,Cost Basis,Security Type
        ACME,ACME,10,$5.00,$50.00,$40.00,Equity
        Cash & Cash Investments,--,--,--,$20.00,--,Cash and Money Market""",
    "schwab lots": """ACME Lot Details for XXXX-4321 as of 09:00 PM ET, 02/20/2026
        Open Date,Transaction Open,Quantity,Cost/Share,Cost Basis,Holding Period
        03/16/2020,03/16/2020,14,$50.00,$700.00,Long Term
        10/15/2025,02/17/2026,1,$9,$9,Short Term""",
    "fidelity positions": """Account Number,Symbol,Description,Quantity,Last Price,Current Value,Cost Basis Total
        Z551,ACME,ACME,10,$5,$50,$40
        Z551,SPAXX**,HELD IN MONEY MARKET,,,$20,""",
    "netbenefits": """Date Range,01/01/2026 - 03/09/2026
        Date,Investment,Transaction Type,Amount,Shares/Unit
        03/05/2026,STOCK POOL,Exchange Out,-600.00,-5.000
        03/05/2026,BOND POOL,Exchange In,600.00,60.000
        03/03/2026,STOCK POOL,Dividend,55.00,0.500
        03/02/2026,STOCK POOL,Contributions,"1,000.00",10.000""",
    "fidelity": f"""{test_fidelity.HEADER}
        03/05/2026,YOU SOLD ACME,ACME,ACME,Cash,-5,6,,0.02,29.98
        03/03/2026,REINVESTMENT ACME,ACME,ACME,Cash,0.2,6,,,-1.2
        03/02/2026,YOU BOUGHT ACME,ACME,ACME,Cash,10,5,,,-50""",
    "etrade": f"""{test_etrade.CURRENT.strip().replace("Roth IRA", "Brokerage")}
        03/06/26,03/06/26,03/06/26,Stock Split,ACME SPLIT RATIO  6:1,ACME,--,50,,0.0,0.0
        03/02/26,03/02/26,03/03/26,Bought,ACME,ACME,--,10,5.0,-50.0,0.0""",
    "etrade positions": f"""{test_etrade.PORTFOLIO.strip()}
        ACME,5,10,4,10,50
        CASH,,,,,4950""",
    "etrade lots": """Symbol,Last Price $,Quantity,Price Paid $,Total Gain $,Value $
        ACME,150.00,30,100.00,1500.00,4500.00
        03/14/2024,150.00,10,80.00,700.00,1500.00
        05/06/2025,150.00,20,110.00,800.00,3000.00""",
    "robinhood": f"""{test_robinhood.HEADER}
        3/4/2026,ACME,Acme,SPR,1,,
        3/4/2026,ACME,Acme,SPR,10S,,
        3/2/2026,ACME,Acme,Buy,10,$5.00,($50.00)""",
    "vanguard": f"""{test_vanguard.HEADER}
        1,2026-03-02,Buy,ACME,ACME,10,5.0,0.0,-50.0,
        1,2026-03-06,Sell,ACME,ACME,-1,6.0,1.0,5.0,""",
    "chase": test_chase.HISTORY,
    "chase positions": test_chase.POSITIONS,
    "merrill": test_merrill.ACTIVITY,
    "merrill download": test_merrill.DOWNLOAD,
    "merrill holdings": test_merrill.HOLDINGS,
    "tastytrade": test_tastytrade.HISTORY,
    "tastytrade, older": test_tastytrade.OLDER,
    "webull": test_webull.ORDERS,
    "ibkr statement": test_ibkr_csv.STATEMENT,
    "ibkr flex csv": test_ibkr_csv.FLEX,
    **{f"{broker} gains": text for broker, text in test_realized_gains.REPORTS.items()},
    "schwab awards": plans.LAPSE.format("$151"),
    "schwab awards as json": """{"Transactions": [
        {"Date": "06/02/2025", "Action": "Sale", "Symbol": "ACME", "Quantity": "4", "Amount": "$520.00",
        "TransactionDetails": [{"Details": {"Type": "ESPP", "Shares": "4", "PurchaseDate": "02/28/2025",
        "PurchasePrice": "$85.00", "PurchaseFairMarketValue": "$120.00"}}]}]}""",
    "open lots": plans.OPEN + "Sep-02-2025,9,1350,150,-,RS\nMar-03-2025,5,500,100,-,SP\n" + plans.FOOTER,
    "closed lots": plans.CLOSED + "SEP/02/2025,4,NOV/03/2025,640,600,40,SHORT\n" + plans.FOOTER,
    "etrade sellable": "Record Type,Symbol,Plan Type,Date Acquired,Sellable Qty.,Est. Cost Basis (per share):,"
    """Purchase Price,Purchase Date FMV,Grant Date,Grant Date FMV
        Grant,ACME,Rest. Stock,18-FEB-2025,20,$150.50,,,,
        Purchase,ACME,ESPP,30-JUN-2025,12,,$85.00,$120.00,02-JAN-2025,$100.00""",
    "etrade plan": plans.GAINS + "Sell,ACME,RS,20,02/18/2025,$0,$3000,02/19/2025,$3020\n",
    "morgan stanley": "Vest Date,Order Number,Plan,Type,Order Status,Price,Quantity,Net Cash Proceeds,"
    "Net Share Proceeds\n25-Mar-2025,R1,GSU,Release,Complete,$150,20,$0,12.5",
    "plain": """date,type,symbol,shares,price,amount,ratio
        2026-03-02,buy,ACME,10,5,,
        2026-03-03,split,ACME,,,,3:2
        2026-03-04,sell,ACME,3,,18,""",
    "ibkr": ibkr.document(
        ibkr.period(
            ibkr.trade(),
            ibkr.cash("Dividends", 3),
            ibkr.action("FS", 10, description="ACME(US1) SPLIT 2 FOR 1 (ACME, ACME, US1)"),
        )
    ),
    "ofx": ofx.document(
        ofx.account(
            ofx.record("BUYSTOCK", "<UNITS>10<UNITPRICE>5<TOTAL>-50"),
            ofx.record("SPLIT", "<OLDUNITS>10<NEWUNITS>20<NUMERATOR>2<DENOMINATOR>1"),
            ofx.bank("CREDIT", 100),
            ofx.moved(3, "IN"),
            after=f"<INVPOSLIST>{ofx.position(ofx.ACME, 23)}</INVPOSLIST>",
        )
    ),
}


@pytest.fixture
def bring(book, tmp_path):
    def imported(text):
        (tmp_path / "export").write_bytes(text.encode())
        kind = "401k" if "Shares/Unit" in text else "taxable"
        options = Options(kind, as_of=date(2026, 3, 9), earlier_shares=True, dry_run=True, symbol="ACME")
        return import_files(Book(book), [tmp_path / "export"], "main", options)

    return imported


@pytest.fixture(params=EXPORTS)
def export(request):
    return re.sub(r"\n +", "\n", EXPORTS[request.param])


def test_the_undamaged_export_is_read(bring, export, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-06-01")
    assert bring(export).rows


def test_every_format_has_an_export_here():
    exports = [Export("export", re.sub(r"\n +", "\n", text).encode()) for text in EXPORTS.values()]

    def takes(module, export):
        with suppress(NotUnderstood):
            return import_module(f"{formats.__name__}.{module.name}").read(export)

    modules = pkgutil.iter_modules(formats.__path__)
    assert [each.name for each in modules if not any(takes(each, export) for export in exports)] == []


@examples(15)
@given(data=st.data())
def test_a_damaged_export_is_read_or_refused(bring, export, monkeypatch, data):
    monkeypatch.setenv("TOOL_NOW", "2026-06-01")
    try:
        bring(data.draw(damaged(export)))
    except ToolError as error:
        assert "could not be kept" not in str(error)


def test_a_long_cell_takes_no_more_than_its_share_of_time(export):
    def read(text):
        with suppress(NotUnderstood):
            read_statements(Export("export", text.encode()))

    def text_of(at, piece, length):
        return f"{export[:at]}{piece * (length // len(piece))}x{export[at:]}"

    for cell in list(re.finditer(r'[A-Za-z][^,<>"\n]*', export))[-4:]:
        for piece in (" ", "1", "A ", "("):
            assert_linear(read, partial(text_of, cell.end(), piece))


@examples(60)
@given(
    st.dates(date(1995, 1, 1), date(2026, 3, 1)),
    st.decimals("0.001", "99999", places=3),
    st.decimals("0.01", "9999999", places=2),
    st.sampled_from(["-${:,f}", "(${:,f})", "$-{:f}", "-{:f}", " -{:,f} "]),
    st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from('\n",;'), max_size=8),
    st.sampled_from(",\t"),
)
def test_a_purchase_keeps_its_figures(day, shares, cost, form, words, delimiter):
    text = io.StringIO()
    row = [f"{day:%m/%d/%Y}", "Buy", "ACME", f"ACME {words}", f"{shares:f}", "", "", form.format(cost)]
    csv.writer(text, delimiter=delimiter).writerows([test_schwab.HEADER.split(","), row])
    (read,) = read_one(text.getvalue()).activities
    assert (read.date, read.symbol, read.shares, read.amount) == (day, "ACME", shares, -cost)
