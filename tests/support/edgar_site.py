"""SEC's site on loopback: the recordings at their real paths, and made-up filings where there are none."""

import json
from datetime import date, timedelta
from decimal import Decimal

from support.loopback import recorded, status
from tool.analysis.company_facts import company_facts
from tool.book.prices import Bar, PriceHistory

CONTACT = "investor@example.com"
CIKS = {"AAPL": 320193, "NVDA": 1045810, "MSFT": 789019, "TSLA": 1318605}
TICKERS = "/files/company_tickers.json"
DOCUMENTS = {
    "320193/000032019324000123/aapl-20240928.htm": "AAPL_10-K_2024-11-01.htm.gz",
    "320193/000032019325000073/aapl-20250628.htm": "AAPL_10-Q_2025-08-01.htm.gz",
    "1045810/000104581025000023/nvda-20250126.htm": "NVDA_10-K_2025-02-26.htm.gz",
    "1045810/000104581025000209/nvda-20250727.htm": "NVDA_10-Q_2025-08-27.htm.gz",
}
FUND_REPORT = """<edgarSubmission xmlns="http://www.sec.gov/edgar/nport">
<genInfo><seriesId>S000000001</seriesId><repPdDate>2025-12-31</repPdDate></genInfo>
<invstOrSec><name>Bolt Inc</name><cusip>123456789</cusip><pctVal>60</pctVal><assetCat>EC</assetCat></invstOrSec>
<invstOrSec><name>Treasury</name><cusip>912828000</cusip><pctVal>40</pctVal><assetCat>DBT</assetCat></invstOrSec>
</edgarSubmission>"""


def list_path(cik):
    return f"/submissions/CIK{cik:010}.json"


def facts_path(cik):
    return f"/api/xbrl/companyfacts/CIK{cik:010}.json"


def start(serve, monkeypatch):
    monkeypatch.setenv("TOOL_SEC_CONTACT", CONTACT)
    return serve("SEC")


def replay(server):
    server.replies |= {
        TICKERS: recorded("sec/company_tickers.json.gz"),
        list_path(1830056): recorded("sec/submissions/SMEGF_adr.json"),
        "/submissions/CIK0001318605-submissions-001.json": recorded("sec/submissions/TSLA_page_001.json"),
        **{list_path(cik): recorded(f"sec/submissions/{name}.json") for name, cik in CIKS.items()},
        **{
            facts_path(CIKS[name]): recorded(f"sec/xbrl/companyfacts_{name}.json.gz")
            for name in ("AAPL", "NVDA")
        },
        **{
            f"/Archives/edgar/data/{path}": recorded(f"sec/documents/{name}")
            for path, name in DOCUMENTS.items()
        },
    }
    server.otherwise = status(404, recorded("sec/submissions/error_404.xml"))
    return server


def form4(*rows, owner=7, issuer=1, head="", indirect=False):
    """Each row is a date, a code, shares and a price."""
    table = "".join(
        f"""<nonDerivativeTransaction><transactionDate><value>{day}</value></transactionDate>
        <transactionCoding><transactionCode>{code}</transactionCode></transactionCoding>
        <transactionAmounts><transactionShares><value>{shares}</value></transactionShares>
        <transactionPricePerShare><value>{price}</value></transactionPricePerShare></transactionAmounts>
        <postTransactionAmounts><sharesOwnedFollowingTransaction><value>900</value>
        </sharesOwnedFollowingTransaction></postTransactionAmounts><ownershipNature><directOrIndirectOwnership>
        <value>{"I" if indirect else "D"}</value></directOrIndirectOwnership></ownershipNature>
        </nonDerivativeTransaction>"""
        for day, code, shares, price in rows
    )
    return f"""<ownershipDocument>{head}<issuer><issuerCik>{issuer:010}</issuerCik></issuer>
        <reportingOwner><reportingOwnerId><rptOwnerCik>{owner}</rptOwnerCik></reportingOwnerId></reportingOwner>
        <nonDerivativeTable>{table}</nonDerivativeTable></ownershipDocument>""".encode()


def invent(server, *filings, tickers=("ACME",), sic="3571", name="Acme", pages=()):
    """A company with CIK 1. Each filing, oldest first, is a form, a date, and optionally its body and items."""
    columns = {
        key: [] for key in ("accessionNumber", "form", "filingDate", "reportDate", "items", "primaryDocument")
    }
    revenue = []
    for number, (form, filed, body, items) in enumerate((*each, None, None)[:4] for each in filings):
        accession, period = f"0000000001-26-{number:06}", ""
        document = "form.xml" if form[0] == "4" else "main.htm"
        if form in ("10-K", "10-Q"):
            end = date.fromisoformat(filed) - timedelta(30)
            period = str(end)
            row = {"start": str(end - timedelta(90)), "end": period, "val": 100 + number}
            revenue.append({**row, "accn": accession, "form": form, "filed": filed})
        if body:
            server.replies[f"/Archives/edgar/data/1/{accession.replace('-', '')}/{document}"] = body
        cells = (accession, form, filed, period, items or "", "xslF345X05/" * (form[0] == "4") + document)
        for column, cell in zip(columns.values(), cells, strict=True):
            column.insert(0, cell)
    replies = {
        TICKERS: {str(number): {"cik_str": 1, "ticker": each} for number, each in enumerate(tickers)},
        list_path(1): {"name": name, "sic": sic, "filings": {"recent": columns, "files": pages}},
        facts_path(1): {"facts": {"us-gaap": {"Revenues": {"units": {"USD": revenue}}}}},
    }
    server.replies |= {path: json.dumps(reply).encode() for path, reply in replies.items()}


def invent_release(server, filed, text="We expect revenue of $5 billion."):
    """ACME's only filing is an 8-K with this release."""
    body = f"<html><p>Form 8-K</p><p>{'A release is attached. ' * 30}</p></html>".encode()
    invent(server, ("8-K", filed, body, "2.02"))
    exhibit = f"<TYPE>EX-99.1\n<TEXT><p>{text}</p></TEXT></SEC-DOCUMENT>"
    server.replies["/Archives/edgar/data/1/000000000126000000/0000000001-26-000000.txt"] = exhibit.encode()


def invent_fund(server, symbol, filed):
    """A fund with CIK 1, which held 60% in a stock and 40% in a bond at the end of 2025."""
    invent(server, ("NPORT-P", filed), tickers=(symbol,))
    server.replies |= {
        "/files/company_tickers_mf.json": b'{"fields": ["cik", "seriesId", "classId", "symbol"], "data": []}',
        "/Archives/edgar/data/1/000000000126000000/primary_doc.xml": FUND_REPORT.encode(),
    }
    server.otherwise = status(404, b"")


def facts_of(company, day, close=100, splits=None, since=380, currency="USD", **options):
    """By name. The prices are made up: one close throughout."""
    day = date.fromisoformat(str(day))
    factors = {date.fromisoformat(on): Decimal(factor) for on, factor in (splits or {}).items()}
    days = {day - timedelta(since), day, *factors}
    bars = [Bar(on, None, None, None, Decimal(close), split=factors.get(on)) for on in days]
    found = company_facts("X", company, PriceHistory.of(bars, currency), day, **options)
    return {fact.id.removeprefix("X/"): fact for fact in found}
