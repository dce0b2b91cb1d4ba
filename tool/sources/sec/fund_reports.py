"""Finding each fund's last report, and the ticker and sector of each stock in it."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from functools import cache, partial
from typing import TypeVar

from dateutil.relativedelta import relativedelta

from tool.book.funds import Fund, FundReport
from tool.core.doubts import Doubt
from tool.core.figures import rounded
from tool.core.sectors import SECTORS
from tool.net.cache import Recording
from tool.net.feed import for_good, same_day
from tool.net.terms import TRY_LATER, Refused, Unavailable
from tool.sources.records import attempt
from tool.sources.sec import nport
from tool.sources.sec.company import NotAFiler
from tool.sources.sec.edgar import Edgar
from tool.sources.sec.listings import archive_link
from tool.sources.sec.site import THIS_WEEK

T = TypeVar("T")
_NO_REPORT = "it had filed no report of its holdings with SEC"
# How long after its half of a month a list of failed deliveries is out.
_LIST_DELAY = timedelta(20)
_TICKER = re.compile(r"[A-Z]{1,6}(\.[A-Z])?")


@dataclass
class FundsFound:
    funds: dict[str, Fund] = field(default_factory=dict)
    gaps: list[tuple[str, Doubt]] = field(default_factory=list)


class FundReports:
    """For one thread. What several funds need is asked for once, even if that fails."""

    def __init__(self, edgar: Edgar, day: date) -> None:
        self._edgar, self._site, self._day = edgar, edgar.site, day
        self._series = cache(partial(self._list, "funds", "company_tickers_mf", nport.read_series))
        self._names = cache(partial(self._list, "tickers", "company_tickers", nport.read_names))
        self._cusips = cache(lambda held_on: attempt(self._read_cusips, held_on))
        self._sectors = cache(self._read_sectors)

    def updated(self, stored: Mapping[str, Fund]) -> FundsFound:
        """A fund whose report cannot be had keeps the one that is stored."""
        found = FundsFound()
        for symbol, fund in stored.items():
            try:
                report, gaps = self._latest(symbol, fund.known_on(self._day))
                found.funds[symbol] = fund.with_report(report)
            except Unavailable as failure:
                found.funds[symbol] = Fund(fund.reports, str(failure))
                gaps = [] if isinstance(failure, NotAFiler) else [failure.doubt]
            found.gaps += [(symbol, each) for each in gaps]
        return found

    def _latest(self, symbol: str, known: FundReport | None) -> tuple[FundReport, list[Doubt]]:
        # There can be no newer report until another quarter has ended.
        if known and known.is_settled and self._day <= known.held_on + relativedelta(months=3):
            return known, []
        filed, link, series = self._last_filing(symbol)
        if known and (known.filed > filed or (known.url == link and known.is_settled)):
            return known, []
        holdings, digest = self._holdings(link, series)
        tickers, sectors, gaps = self._identify(holdings)
        stocks: dict[str, dict[str, Decimal]] = {}
        sector_of: dict[str, str] = {}
        for stock, ticker in zip(holdings.stocks, tickers, strict=True):
            sector = sectors.get(stock.cusip) or sectors.get(stock.isin, "")
            shares = stocks.setdefault(sector_of.setdefault(ticker, sector) if ticker else sector, {})
            shares[ticker] = shares.get(ticker, Decimal(0)) + stock.share
        if known and known.url == link and gaps:
            return known, gaps
        stocks = {name: {key: _short(each[key]) for key in sorted(each)} for name, each in stocks.items()}
        bonds, other = _short(holdings.bonds), _short(holdings.other)
        return FundReport(holdings.held_on, filed, "sec", link, digest, stocks, bonds, other, not gaps), gaps

    def _identify(self, holdings: nport.Holdings) -> tuple[list[str], dict[str, str], list[Doubt]]:
        """Each stock's ticker, the sectors by CUSIP and ISIN, and what could not be had."""
        if not holdings.stocks:
            return [], {}, []
        cusips, names, (sectors, failure) = self._cusips(holdings.held_on), self._names(), self._sectors()
        gaps = [
            each.costing("some stocks in it are not identified")
            for each in (cusips, names, failure)
            if isinstance(each, Unavailable)
        ]
        lists = (
            {} if isinstance(cusips, Unavailable) else cusips,
            {} if isinstance(names, Unavailable) else names,
        )
        return _tickers(holdings.stocks, *lists), sectors, list(dict.fromkeys(gaps))

    def _last_filing(self, symbol: str) -> tuple[date, str, str]:
        """Its day, its address, and the fund's series if it has one."""
        if isinstance(listed := self._series(), Unavailable):
            raise listed
        cik, series = listed.get(symbol, (0, ""))
        if series:
            path = (
                f"/cgi-bin/browse-edgar?action=getcompany&CIK={series}&type={nport.FORM}&count=40&output=atom"
            )
            filings = self._site.listing(f"series-{series}", path, nport.read_feed, same_day)
        else:
            try:
                cik = self._edgar.identify(symbol, None, self._day)[0][0]
            except NotAFiler:
                raise NotAFiler("SEC lists no fund under this ticker") from None
            every = self._edgar.recent_filings(cik, self._day)
            filings = [(each.filed, each.accession) for each in every if each.form == nport.FORM]
        if not (known := [each for each in filings if each[0] <= self._day]):
            raise NotAFiler(_NO_REPORT)
        filed, accession = max(known)
        if not series and [day for day, _ in known].count(filed) > 1:
            raise NotAFiler("SEC does not say which of its trust's reports is this fund's")
        return filed, archive_link(cik, accession, "primary_doc.xml"), series

    def _holdings(self, link: str, series: str) -> tuple[nport.Holdings, str]:
        """With the hash of the report."""

        def parse(reply: Recording) -> tuple[nport.Holdings, str]:
            return nport.read_holdings(reply.body.lstrip()), reply.batch("sec").sha256

        read = partial(self._site.document, link, parse)
        holdings, digest = self._site.parsed(link, "holdings", tuple[nport.Holdings, str], read)
        if series and holdings.series not in ("", series):
            raise Unavailable("the report that SEC lists is another fund's", TRY_LATER)
        return holdings, digest

    def _read_sectors(self) -> tuple[dict[str, str], Unavailable | None]:
        """A stock is in the sector whose fund holds it."""
        found: dict[str, str] = {}
        failure = None
        for sector in SECTORS:
            try:
                holdings, _ = self._holdings(*self._last_filing(sector.fund)[1:])
            except NotAFiler:
                continue
            except Unavailable as error:
                failure = error
                continue
            found |= {id: sector.name for each in holdings.stocks for id in (each.cusip, each.isin) if id}
        return found, failure

    def _read_cusips(self, held_on: date) -> dict[str, str]:
        *newer, oldest = (
            partial(
                self._site.listing,
                name,
                f"/files/data/fails-deliver-data/{name}.zip",
                nport.read_cusips,
                for_good,
            )
            for name in _lists_through(min(held_on + timedelta(3), self._day - _LIST_DELAY))
        )
        for read in newer:
            try:
                return read()
            except Refused:
                # It may be late.
                continue
        return oldest()

    def _list(self, key: str, name: str, parse: Callable[[bytes], T]) -> T | Unavailable:
        return attempt(self._site.listing, key, f"/files/{name}.json", parse, THIS_WEEK)


def _lists_through(day: date) -> Iterator[str]:
    """The last three half months that had ended by the day."""
    for _ in range(3):
        following = day + timedelta(1)
        end = following.replace(day=16 if following.day > 15 else 1) - timedelta(1)
        yield f"cnsfails{end:%Y%m}{'a' if end.day == 15 else 'b'}"
        day = end - timedelta(1)


def _tickers(
    stocks: list[nport.Stock], cusips: Mapping[str, str], names: Mapping[str, list[str]]
) -> list[str]:
    """By CUSIP, or else by the whole name of a company that has one ticker. Empty where neither tells."""
    # The list of CUSIPs writes BRK.B as BRKB.
    listed = sorted(
        (each for tickers in names.values() for each in tickers), key=lambda each: "." not in each
    )
    spelt = {each.replace(".", ""): each for each in listed}
    found = []
    for stock in stocks:
        ticker, named = cusips.get(stock.cusip, ""), names.get(nport.name_key(stock.name) or "?", [])
        if len(named) == 1 and ticker not in spelt:
            ticker = named[0]
        ticker = spelt.get(ticker, ticker)
        found.append(ticker if _TICKER.fullmatch(ticker) else "")
    return found


def _short(share: Decimal) -> Decimal:
    return rounded(share, 8).normalize()
