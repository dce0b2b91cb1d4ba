"""The client of SEC EDGAR: which company a ticker is, and what it had filed by a day."""

import re
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from pathlib import Path

from tool.core.doubts import Doubt
from tool.net.cache import Recording
from tool.net.feed import Freshness, for_good, same_day, within
from tool.net.terms import Unavailable
from tool.sources.records import attempt
from tool.sources.sec import insiders, listings
from tool.sources.sec.company import (
    ANNUAL,
    OWN_FORMS,
    PERIODIC,
    RECENT,
    REPORTING_YEAR,
    Company,
    Filing,
    NotAFiler,
)
from tool.sources.sec.events import last_earnings
from tool.sources.sec.figures import with_figures
from tool.sources.sec.share_classes import in_shares_of
from tool.sources.sec.site import THIS_WEEK, Site, data_url
from tool.sources.source import Source
from tool.sources.yahoo import yahoo_symbol

# A company with its filings, and the reply that listed those of each CIK.
Listed = tuple[Company, dict[int, Recording]]
# Enough that one company's forms alone keep the limiter busy.
_WORKERS = 4
_SUCCESSION = ("8-K12B", "8-K12G3")
_MOVED = Doubt("its earlier reports are under another CIK", "set cik in its profile to that one")
_COMMODITY_POOL = "6221"


class Edgar:
    """Safe to use from several threads."""

    def __init__(self, root: Path, *, offline: bool) -> None:
        self.site = Site(root, offline=offline)
        self.feed = self.site.feed
        self._lock = threading.Lock()
        self._company_locks: dict[int, threading.Lock] = {}
        self._tickers: dict[Freshness, dict[str, int] | Unavailable] = {}

    def company(
        self, symbol: str, day: date, *, cik: int | None = None, filings_only: bool = False
    ) -> Company:
        """`cik` is the profile's, for a company that SEC does not list under the symbol."""
        # SEC spells a class of shares as Yahoo does.
        ciks, tickers = self.identify(ticker := yahoo_symbol(symbol), cik, day)
        # Two classes of one company wait for each other, so that the second finds the cache filled.
        with self._company_locks.setdefault(ciks[0], threading.Lock()):
            company, replies = self.listed(symbol, ciks, day)
            if filings_only:
                return company._replace(why_no_statements="not asked for", why_no_trades="not asked for")
            company = company._replace(why_no_trades=insiders.why_no_trades(company))
            forms = [] if company.why_no_trades else insiders.recent_forms(company)
            with ThreadPoolExecutor(_WORKERS) as pool:
                answers = pool.map(lambda form: attempt(insiders.fetch_form4, self.site, form), forms)
                # Not in the pool, since each thread that has held a large reply keeps that much memory.
                found = attempt(with_figures, self.site, company, symbol, replies)
        has_moved = _is_successor(company.filings) and not company.latest_annual
        if isinstance(found, Unavailable):
            failure = Unavailable.of(_MOVED) if has_moved else found
            company = company._replace(why_no_statements=str(_MOVED if has_moved else found))
            company.gaps.append(failure.costing("no reported figures"))
        else:
            company = in_shares_of(found[0], ticker, tickers, found[1])
            if has_moved:
                company.gaps.append(_MOVED)
        return (
            company
            if company.why_no_trades
            else insiders.with_trades(symbol, ciks[0], company, list(answers))
        )

    def figures_of(self, symbol: str, day: date, cik: int | None) -> Company:
        """The company with its statements alone, as a peer needs."""
        ciks, tickers = self.identify(ticker := yahoo_symbol(symbol), cik, day)
        with self._company_locks.setdefault(ciks[0], threading.Lock()):
            company, replies = self.listed(symbol, ciks, day)
            company, reports = with_figures(self.site, company, symbol, replies)
        return in_shares_of(company._replace(why_no_trades="not asked for"), ticker, tickers, reports)

    def recent_filings(self, cik: int, day: date) -> list[Filing]:
        return self._submissions(cik, day)[1].filings

    def identify(self, ticker: str, typed: int | None, day: date) -> tuple[list[int], list[str]]:
        """The CIKs that the company has reported under, the newest first, and all its tickers."""
        for fresh in (THIS_WEEK, same_day):
            ciks = self._ticker_list(fresh)
            if (listed := ciks.get(ticker)) or typed:
                break
        else:
            raise NotAFiler(
                "SEC lists no company under this ticker; if it files reports, set cik in its profile"
            )
        # A new holding company takes over the ticker, and the earlier reports stay under the old CIK.
        if listed and typed and listed != typed and _is_successor(self._submissions(listed, day)[1].filings):
            own = [listed, typed]
        else:
            own = [typed or listed or 0]
        tickers = [each for each, other in ciks.items() if other == own[0]]
        return own, tickers if ticker in tickers else [ticker]

    def _ticker_list(self, fresh: Freshness) -> dict[str, int]:
        """Asked for once a run, even if that fails."""
        with self._lock:
            if fresh not in self._tickers:
                self._tickers[fresh] = attempt(
                    self.site.listing, "tickers", "/files/company_tickers.json", listings.read_tickers, fresh
                )
        if isinstance(found := self._tickers[fresh], Unavailable):
            raise found
        return found

    def _submissions(self, cik: int, day: date) -> tuple[Recording, listings.Submissions]:
        def is_fresh(reply: Recording) -> bool:
            fetched = reply.fetched.date()
            return fetched > day or (fetched == day and within(timedelta(hours=1))(reply))

        return self.feed.read(
            f"submissions-{cik}",
            data_url(f"/submissions/CIK{cik:010}.json"),
            lambda reply: (reply, listings.read_submissions(reply.body, cik)),
            is_fresh,
        )

    def listed(self, symbol: str, ciks: list[int], day: date) -> Listed:
        parts = {cik: self._listed_under(symbol, cik, day) for cik in ciks}
        (company, _), *earlier = parts.values()
        for other, _ in earlier:
            both = {each.accession: each for each in (*other.filings, *company.filings)}
            company = company._replace(
                sic=company.sic or other.sic,
                filings=sorted(both.values(), key=lambda each: each.filed, reverse=True),
                gaps=company.gaps + other.gaps,
                why_no_trades=company.why_no_trades or other.why_no_trades,
            )
        if not company.gaps:
            _require_reports(company)
        replies = {cik: reply for cik, (_, reply) in parts.items()}
        return company._replace(last_earnings=last_earnings(company.filings)), replies

    def _listed_under(self, symbol: str, cik: int, day: date) -> tuple[Company, Recording]:
        listing, (name, sic, listed, pages) = self._submissions(cik, day)
        through = min(day, listing.fetched.date())
        company = Company(name, sic, through, [], {f"filings:{symbol}": listing.batch("sec")}, [])
        found = {each.accession: each for each in listed if each.filed <= through}
        for page in (each for each in pages if each.filing_from <= through):
            is_recent = page.filing_to > through - RECENT
            has_annual = any(each.form in ANNUAL for each in found.values())
            if not is_recent and (has_annual or page.filing_to < through - REPORTING_YEAR):
                break
            try:
                found |= {each.accession: each for each in self._page(cik, page) if each.filed <= through}
            except Unavailable as failure:
                company.gaps.append(failure.costing("no list of older filings"))
                company = company._replace(why_no_trades=str(failure) if is_recent else "")
                break
        filings = sorted(found.values(), key=lambda each: each.filed, reverse=True)
        return company._replace(filings=filings), listing

    def _page(self, cik: int, page: listings.Page) -> list[Filing]:
        # A page grows as filings age into it, and its last day moves when it does.
        return self.feed.read(
            f"{page.name}-{page.filing_to}",
            data_url(f"/submissions/{page.name}"),
            lambda reply: listings.read_page(reply.body, cik),
            for_good,
        )


def _require_reports(company: Company) -> None:
    forms = {each.base_form for each in company.filings}
    is_pool = company.sic == _COMMODITY_POOL and re.search(r"(?i)\b(trust|fund|etf)\b", company.name)
    is_registered = any(form.startswith(("N-", "NPORT")) for form in forms) and forms.isdisjoint(PERIODIC)
    if is_pool or is_registered:
        raise NotAFiler("a fund, which has no company reports")
    if forms.isdisjoint((*OWN_FORMS, *_SUCCESSION)):
        raise NotAFiler("no reports are filed with SEC under this ticker")


def _is_successor(filings: Sequence[Filing]) -> bool:
    return any(each.base_form in _SUCCESSION for each in filings)


SOURCE = Source(
    "SEC",
    "filings, reported figures, valuation multiples and insiders' trades",
    Edgar,
    ("SEC", "CONTACT"),
    "your e-mail address, which only SEC is sent",
)
