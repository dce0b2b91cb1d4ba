"""Reading a fund's N-PORT report, and the lists that lead to it and name its stocks."""

import re
import zlib
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from io import BytesIO
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, iterparse
from zipfile import BadZipFile, ZipFile

import msgspec

FORM = "NPORT-P"
_BONDS_AND_CASH = ("DBT", "ABS", "LON", "STIV", "RA")
# An index fund's few futures are worth far less than this share of it, and a leveraged fund's swaps more.
_RUNS_ON_SWAPS = Decimal("0.005")
_LARGEST_LIST = 100_000_000


class Stock(NamedTuple):
    name: str
    cusip: str
    isin: str
    share: Decimal


class Holdings(NamedTuple):
    held_on: date
    series: str
    stocks: list[Stock]
    bonds: Decimal
    other: Decimal


class _Series(msgspec.Struct):
    data: list[tuple[int, str, str, str]]


class _Company(msgspec.Struct):
    ticker: str
    title: str = ""


def read_holdings(body: bytes) -> Holdings:
    held_on, series, stocks = None, "", []
    bonds = other = swaps = Decimal(0)
    for element in _each(body, "genInfo", "invstOrSec"):
        if element.tag.endswith("genInfo"):
            held_on, series = date.fromisoformat(_text(element, "repPdDate")), _text(element, "seriesId")
            continue
        share, kind = _share(element), _text(element, "assetCat")
        if kind == "EC" and _text(element, "issuerCat") not in ("RF", "PF"):
            stocks.append(_stock(element, share))
        elif kind.startswith(_BONDS_AND_CASH):
            bonds += share
        else:
            other += abs(share)
            swaps += abs(share) if kind == "DE" else 0
    if held_on is None:
        raise ValueError("not a fund's report")
    if swaps > _RUNS_ON_SWAPS:
        # Its bills are collateral for stocks that the report does not name.
        bonds = Decimal(0)
    unlisted = 1 - bonds - sum(each.share for each in stocks)
    return Holdings(held_on, series, stocks, bonds, max(other, unlisted))


def _stock(element: Element, share: Decimal) -> Stock:
    tag = element.find("{*}identifiers/{*}isin")
    isin, cusip = "" if tag is None else tag.get("value", ""), _text(element, "cusip").upper()
    if len(cusip) != 9 or len(set(cusip)) == 1:
        cusip = isin[2:11] if isin.startswith(("US", "CA")) else ""
    return Stock(_text(element, "name"), cusip, isin if len(isin) == 12 else "", share)


def _share(element: Element) -> Decimal:
    percent = _text(element, "pctVal")
    if percent == "N/A":
        return Decimal(0)
    if not re.fullmatch(r"[-+]?(\d{1,9}\.?\d*|\.\d+)([eE]-\d\d?)?", percent):
        raise ValueError("a holding has no share of the fund")
    share = Decimal(percent) / 100
    return -abs(share) if _text(element, "payoffProfile") == "Short" else share


def _each(body: bytes, *names: str) -> Iterator[Element]:
    """Each is emptied once it has been read, since a bond fund's report lists tens of thousands."""
    try:
        for _, element in iterparse(BytesIO(body)):
            if element.tag.rpartition("}")[2] in names:
                yield element
                element.clear()
    except (ParseError, LookupError):
        raise ValueError("not XML") from None


def _text(element: Element, name: str) -> str:
    return element.findtext(f"{{*}}{name}", "").strip()


def read_series(body: bytes) -> dict[str, tuple[int, str]]:
    """The CIK and series of each fund's ticker."""
    rows = msgspec.json.decode(body, type=_Series).data
    return {ticker.upper(): (cik, id) for cik, id, _, ticker in rows if re.fullmatch(r"S\d{9}", id)}


def read_feed(body: bytes) -> list[tuple[date, str]]:
    """The filing day and accession number of each of a series' reports."""
    if b"<feed" not in body:
        raise ValueError("not a feed")
    found = [
        (date.fromisoformat(_text(each, "filing-date")), _text(each, "accession-number"))
        for each in _each(body.lstrip(), "content")
        if _text(each, "filing-type") == FORM
    ]
    if not all(re.fullmatch(r"\d{10}-\d\d-\d{6}", accession) for _, accession in found):
        raise ValueError("no accession number")
    return found


def read_cusips(body: bytes) -> dict[str, str]:
    """The ticker of each CUSIP, from a list of failed deliveries."""
    try:
        with ZipFile(BytesIO(body)) as archive:
            member = archive.infolist()[0]
            if member.file_size > _LARGEST_LIST:
                raise ValueError("too large")
            with archive.open(member) as lines:
                rows = (line.decode("latin-1").split("|", 3) for line in lines)
                found = {row[1]: row[2] for row in rows if len(row) == 4 and row[0].isdecimal()}
    except (BadZipFile, IndexError, EOFError, zlib.error):
        raise ValueError("not the archive") from None
    if not found:
        raise ValueError("no rows")
    return found


def read_names(body: bytes) -> dict[str, list[str]]:
    """By `name_key`, a company's tickers without those of its preferred shares."""
    found: dict[str, list[str]] = {}
    for each in msgspec.json.decode(body, type=dict[str, _Company]).values():
        if "-P" not in each.ticker:
            found.setdefault(name_key(each.title), []).append(each.ticker.replace("-", "."))
    return found


def name_key(name: str) -> str:
    """The same for `AES Corp/The` and `AES CORP`. The legal form stays: Merck KGaA is not Merck & Co."""
    return re.sub(r"^the |[/\\] ?\w{2,3}[/\\]?$|[\W_]", "", name.strip().lower())
