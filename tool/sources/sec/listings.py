"""Reading SEC's list of tickers, and a company's list of filings."""

from datetime import date
from typing import Annotated, NamedTuple
from urllib.parse import quote

import msgspec

from tool.core.text import outside_text
from tool.sources.sec.company import Filing

WEBSITE = "https://www.sec.gov"
# Both become file names in the cache.
_Accession = Annotated[str, msgspec.Meta(pattern=r"^\d{10}-\d\d-\d{6}\Z")]
_PageName = Annotated[str, msgspec.Meta(pattern=r"^CIK\d{10}-submissions-\d+\.json\Z")]


class _Ticker(msgspec.Struct):
    cik_str: int
    ticker: str


class _Columns(msgspec.Struct, rename="camel"):
    accession_number: list[_Accession]
    form: list[str]
    filing_date: list[date]
    report_date: list[str]
    items: list[str]
    primary_document: list[str]


class Page(msgspec.Struct, rename="camel"):
    name: _PageName
    filing_from: date
    filing_to: date


class _Filings(msgspec.Struct):
    recent: _Columns
    files: list[Page] = []


class _Submissions(msgspec.Struct):
    name: str
    filings: _Filings
    sic: str | None = None


class Submissions(NamedTuple):
    name: str
    sic: str
    filings: list[Filing]
    # Of older filings, the newest first.
    pages: list[Page]


def read_tickers(body: bytes) -> dict[str, int]:
    """Each one's CIK, in SEC's order, which puts a company's main listing before its others."""
    rows = msgspec.json.decode(body, type=dict[str, _Ticker]).values()
    if not rows:
        raise ValueError("no tickers")
    return {row.ticker: row.cik_str for row in rows}


def read_submissions(body: bytes, cik: int) -> Submissions:
    reply = msgspec.json.decode(body, type=_Submissions)
    pages = sorted(reply.filings.files, key=lambda page: page.filing_to, reverse=True)
    filings = _filings(reply.filings.recent, cik)
    return Submissions(outside_text(reply.name, 80), outside_text(reply.sic or "", 4), filings, pages)


def read_page(body: bytes, cik: int) -> list[Filing]:
    return _filings(msgspec.json.decode(body, type=_Columns), cik)


def archive_link(cik: int, accession: str, file: str) -> str:
    return f"{WEBSITE}/Archives/edgar/data/{cik}/{accession.replace('-', '')}/{file}"


def _filings(columns: _Columns, cik: int) -> list[Filing]:
    forms = {form: outside_text(form, 20) for form in set(columns.form)}
    return [
        Filing(
            accession,
            forms[form],
            filed,
            date.fromisoformat(period) if period else None,
            tuple(item for item in items.split(",") if item.replace(".", "").isdecimal()),
            archive_link(cik, accession, quote(document) or f"{accession}.txt"),
        )
        for accession, form, filed, period, items, document in zip(
            *msgspec.structs.astuple(columns), strict=True
        )
    ]
