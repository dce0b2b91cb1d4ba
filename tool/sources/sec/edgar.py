"""The client of SEC EDGAR: what is asked for, and how long each reply is kept."""

import hashlib
import re
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import date, timedelta
from pathlib import Path
from typing import TypeVar

from tool.book.models.security import Batch
from tool.core import config
from tool.core.doubts import Doubt
from tool.net.cache import Recording
from tool.net.feed import Feed, Freshness, for_good, same_day, within
from tool.net.terms import OWN_AGENT, Terms, Unavailable
from tool.sources.records import attempt
from tool.sources.sec import listings
from tool.sources.sec.company import ANNUAL, FOREIGN, PERIODIC, RECENT, Company, Filing, NotAFiler
from tool.sources.sec.events import last_earnings
from tool.sources.sec.figures import DATA, Figures
from tool.sources.sec.form4 import Form4, read_form4, trades_of
from tool.sources.sec.listings import WEBSITE
from tool.sources.sec.share_classes import in_shares_of
from tool.sources.source import Source
from tool.sources.yahoo import yahoo_symbol

T = TypeVar("T")
# A company with its filings, and the reply that listed those of each CIK.
Listed = tuple[Company, dict[int, Recording]]
_TERMS = Terms(
    "SEC",
    "SEC",
    per_second=9,
    blocks_above=10,
    patience=0,
    fatal={403: "SEC is refusing requests"},
    remedy="wait ten minutes, and check that TOOL_SEC_CONTACT is your real e-mail address",
)
# Enough that one company's forms alone keep the limiter busy.
_WORKERS = 4
# The longest from one annual report to the next, if that is late.
_REPORTING_YEAR = timedelta(460)
_SUCCESSION = ("8-K12B", "8-K12G3")
_MOVED = Doubt("its earlier reports are under another CIK", "set cik in its profile to that one")
_COMMODITY_POOL = "6221"


class NoContact(Unavailable):
    """SEC is not asked until it can be told who is calling."""


class Edgar:
    """Safe to use from several threads. Both of SEC's hosts share one limit."""

    def __init__(self, root: Path, *, offline: bool) -> None:
        self._contact = config.header_setting("SEC", "CONTACT")
        self.feed = Feed(root, _TERMS._replace(agent=f"{OWN_AGENT} {self._contact}"), offline=offline)
        self.figures = Figures(root, self.feed, self.document)
        self._lock = threading.Lock()
        self._company_locks: dict[int, threading.Lock] = {}
        self._tickers: dict[Freshness, dict[str, int] | Unavailable] = {}
        # Short of a week, so that every weekly gather sees a ticker that has moved to another company.
        self._this_week = within(timedelta(6))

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
            if _is_foreign(company.filings):
                company = company._replace(why_no_trades="a foreign issuer, whose insiders need not report")
            forms = [
                each
                for each in company.filings
                if each.base_form == "4"
                and each.filed > company.through - RECENT
                and not company.why_no_trades
            ]
            with ThreadPoolExecutor(_WORKERS) as pool:
                pending = [pool.submit(self.form4, each) for each in forms]
                # Not in the pool, since each thread that has held a large reply keeps that much memory.
                found = attempt(self.figures.added_to, company, symbol, replies)
        has_moved = _is_successor(company.filings) and not any(
            each.form in ANNUAL for each in company.filings
        )
        if isinstance(found, Unavailable):
            failure = Unavailable(*_MOVED) if has_moved else found
            company = company._replace(why_no_statements=str(_MOVED if has_moved else found))
            company.gaps.append(failure.costing("no reported figures"))
        else:
            company = in_shares_of(found[0], ticker, tickers, found[1])
            if has_moved:
                company.gaps.append(_MOVED)
        return company if company.why_no_trades else _with_trades(symbol, ciks[0], company, pending)

    def figures_of(self, symbol: str, day: date, cik: int | None) -> Company:
        """The company with its statements alone, as a peer needs."""
        ciks, tickers = self.identify(ticker := yahoo_symbol(symbol), cik, day)
        with self._company_locks.setdefault(ciks[0], threading.Lock()):
            company, replies = self.listed(symbol, ciks, day)
            company, reports = self.figures.added_to(company, symbol, replies)
        return in_shares_of(company._replace(why_no_trades="not asked for"), ticker, tickers, reports)

    def document(self, link: str, parse: Callable[[Recording], T]) -> T:
        """A file of a filing. It never changes, so it is kept for good."""
        self._require_contact()
        path = link.removeprefix(WEBSITE)
        key = f"document-{hashlib.sha256(path.encode()).hexdigest()[:24]}"
        return self.feed.read(key, _TERMS.url(WEBSITE, path), parse, for_good)

    def listing(self, key: str, path: str, parse: Callable[[Recording], T], fresh: Freshness) -> T:
        """A list on SEC's website."""
        self._require_contact()
        return self.feed.read(key, _TERMS.url(WEBSITE, path), parse, fresh)

    def recent_filings(self, cik: int, day: date) -> list[Filing]:
        return self._submissions(cik, day)[1].filings

    def _require_contact(self) -> None:
        if not (self._contact or self.feed.offline):
            raise NoContact("SEC asks who is calling", "set TOOL_SEC_CONTACT to your e-mail address")

    def identify(self, ticker: str, typed: int | None, day: date) -> tuple[list[int], list[str]]:
        """The CIKs that the company has reported under, the newest first, and all its tickers."""
        self._require_contact()
        for fresh in (self._this_week, same_day):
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
                url = _TERMS.url(WEBSITE, "/files/company_tickers.json")
                self._tickers[fresh] = attempt(
                    self.feed.read, "tickers", url, lambda reply: listings.read_tickers(reply.body), fresh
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
            _TERMS.url(DATA, f"/submissions/CIK{cik:010}.json"),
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
            if not is_recent and (has_annual or page.filing_to < through - _REPORTING_YEAR):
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
            _TERMS.url(DATA, f"/submissions/{page.name}"),
            lambda reply: listings.read_page(reply.body, cik),
            for_good,
        )

    def form4(self, filing: Filing) -> tuple[Form4, Batch]:
        # The xsl folder holds a rendering for browsers, and the folder above it the XML.
        link = re.sub(r"/xsl[^/]*/", "/", filing.link or "")
        return self.document(link, lambda reply: (read_form4(reply.body, filing.filed), reply.batch("sec")))


def _with_trades(
    symbol: str, cik: int, company: Company, pending: list[Future[tuple[Form4, Batch]]]
) -> Company:
    if failures := [failure for each in pending if isinstance(failure := each.exception(), Unavailable)]:
        reason = f"{len(failures)} of {len(pending)} Form 4s could not be had"
        company.gaps.append(failures[0].costing(f"no insider totals, since {reason}"))
        return company._replace(why_no_trades=reason)
    results = [each.result() for each in pending]
    # The list is part of the evidence: it says that there were no other forms.
    listing = company.batches[f"filings:{symbol}"]
    hashes = [listing.sha256, *sorted(batch.sha256 for _, batch in results)]
    digest = hashlib.sha256("\n".join(hashes).encode()).hexdigest()
    company.batches[f"insiders:{symbol}"] = listing.model_copy(update={"sha256": digest})
    return company._replace(trades=trades_of((form for form, _ in results), cik))


def _require_reports(company: Company) -> None:
    forms = {each.base_form for each in company.filings}
    is_pool = company.sic == _COMMODITY_POOL and re.search(r"(?i)\b(trust|fund|etf)\b", company.name)
    is_registered = any(form.startswith(("N-", "NPORT")) for form in forms) and forms.isdisjoint(PERIODIC)
    if is_pool or is_registered:
        raise NotAFiler("a fund, which has no company reports")
    if forms.isdisjoint((*PERIODIC, *FOREIGN, "8-K", *_SUCCESSION)):
        raise NotAFiler("no reports are filed with SEC under this ticker")


def _is_foreign(filings: Sequence[Filing]) -> bool:
    return next((each.form for each in filings if each.form in (*PERIODIC, *FOREIGN)), "") in FOREIGN


def _is_successor(filings: Sequence[Filing]) -> bool:
    return any(each.base_form in _SUCCESSION for each in filings)


SOURCE = Source(
    "SEC",
    "filings, reported figures, valuation multiples and insiders' trades",
    Edgar,
    ("SEC", "CONTACT"),
    "your e-mail address, which only SEC is sent",
)
