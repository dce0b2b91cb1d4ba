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
from tool.net.cache import Recording
from tool.net.feed import Feed, Freshness, for_good, same_day, within
from tool.net.terms import OWN_AGENT, Refused, Terms, Unavailable
from tool.sources.records import attempt
from tool.sources.sec import listings
from tool.sources.sec.company import FOREIGN, PERIODIC, RECENT, Company, Filing, NotAFiler, Reported
from tool.sources.sec.events import last_earnings
from tool.sources.sec.form4 import Form4, read_form4, trades_of
from tool.sources.sec.listings import WEBSITE
from tool.sources.sec.xbrl import read_statements
from tool.sources.yahoo import yahoo_symbol

T = TypeVar("T")
DATA = "https://data.sec.gov"
NO_CONTACT = "SEC asks who is calling: set TOOL_SEC_CONTACT to your e-mail address"
_TERMS = Terms(
    "SEC",
    "SEC",
    per_second=5,
    patience=0,
    fatal={403: "SEC is refusing requests"},
    remedy="wait ten minutes, and check that TOOL_SEC_CONTACT is your real e-mail address",
)
# Enough that one company's forms alone keep the limiter busy.
_WORKERS = 4
# The longest from one annual report to the next, if that is late.
_REPORTING_YEAR = timedelta(460)
_ANNUAL = ("10-K", "10-KT", "20-F", "40-F")
_COMMODITY_POOL = "6221"


class Edgar:
    """Safe to use from several threads. Both of SEC's hosts share one limit."""

    def __init__(self, root: Path, *, offline: bool) -> None:
        self._contact = config.header_setting("SEC", "CONTACT")
        self.feed = Feed(root, _TERMS._replace(agent=f"{OWN_AGENT} {self._contact}"), offline=offline)
        self._lock = threading.Lock()
        self._company_locks: dict[int, threading.Lock] = {}
        self._tickers: dict[Freshness, dict[str, int] | Unavailable] = {}
        self._this_week = within(timedelta(7))

    def stop(self) -> None:
        self.feed.stop()

    def probes(self, ticker: str, day: date) -> dict[str, Callable[[], object]]:
        """One of each request that `company` makes. Each fails with those that it builds on."""
        self._require_contact()

        cik = attempt(lambda: self._look_up(ticker)[0])
        found = (
            cik if isinstance(cik, Unavailable) else attempt(lambda: (cik, *self._listed(ticker, cik, day)))
        )

        def listed() -> tuple[int, Company, Recording]:
            if isinstance(found, Unavailable):
                raise found
            return found

        def document() -> object:
            if form := next((each for each in listed()[1].filings if each.base_form == "4"), None):
                return self._form4(form)
            raise Unavailable(f"SEC lists no Form 4 of {ticker} to try")

        return {
            "tickers": lambda: self._look_up(ticker),
            "lists of filings": listed,
            "reported figures": lambda: self._statements(*listed()),
            "documents": document,
        }

    def company(self, symbol: str, day: date, *, filings_only: bool = False) -> Company:
        self._require_contact()
        # SEC spells a class of shares as Yahoo does.
        cik, tickers = self._look_up(ticker := yahoo_symbol(symbol))
        # Two classes of one company wait for each other, so that the second finds the cache filled.
        with self._company_locks.setdefault(cik, threading.Lock()):
            company, listing = self._listed(symbol, cik, day)
            company = company._replace(why_not_per_share=_why_not_per_share(ticker, tickers, company.filings))
            if filings_only or _is_foreign(company.filings):
                reason = "not asked for" if filings_only else "a foreign issuer, with no 10-K or 10-Q"
                return company._replace(why_no_statements=reason, why_no_trades=reason)
            forms = [
                each
                for each in company.filings
                if each.base_form == "4"
                and each.filed > company.through - RECENT
                and not company.why_no_trades
            ]
            with ThreadPoolExecutor(_WORKERS) as pool:
                statements = pool.submit(self._statements, cik, company, listing)
                pending = [pool.submit(self._form4, each) for each in forms]
        company = _with_statements(symbol, company, statements)
        return company if company.why_no_trades else _with_trades(symbol, cik, company, pending)

    def document(self, link: str, parse: Callable[[Recording], T]) -> T:
        """A file of a filing. It never changes, so it is kept for good."""
        self._require_contact()
        path = link.removeprefix(WEBSITE)
        key = f"document-{hashlib.sha256(path.encode()).hexdigest()[:24]}"
        return self.feed.read(key, _TERMS.url(WEBSITE, path), parse, for_good)

    def _require_contact(self) -> None:
        if not (self._contact or self.feed.offline):
            raise Unavailable(NO_CONTACT)

    def _look_up(self, ticker: str) -> tuple[int, list[str]]:
        """Its CIK, and all the tickers under that."""
        for fresh in (self._this_week, same_day):
            ciks = self._ticker_list(fresh)
            if cik := ciks.get(ticker):
                return cik, [each for each, other in ciks.items() if other == cik]
        raise NotAFiler("SEC lists no company under this ticker")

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

    def _listed(self, symbol: str, cik: int, day: date) -> tuple[Company, Recording]:
        def is_fresh(reply: Recording) -> bool:
            fetched = reply.fetched.date()
            return fetched > day or (fetched == day and within(timedelta(hours=1))(reply))

        listing, (name, sic, listed, pages) = self.feed.read(
            f"submissions-{cik}",
            _TERMS.url(DATA, f"/submissions/CIK{cik:010}.json"),
            lambda reply: (reply, listings.read_submissions(reply.body, cik)),
            is_fresh,
        )
        through = min(day, listing.fetched.date())
        company = Company(name, sic, through, [], {f"filings:{symbol}": listing.batch("sec")}, [])
        found = {each.accession: each for each in listed if each.filed <= through}
        for page in (each for each in pages if each.filing_from <= through):
            is_recent = page.filing_to > through - RECENT
            has_annual = any(each.form in _ANNUAL for each in found.values())
            if not is_recent and (has_annual or page.filing_to < through - _REPORTING_YEAR):
                break
            try:
                found |= {each.accession: each for each in self._page(cik, page) if each.filed <= through}
            except Unavailable as failure:
                company.gaps.append(f"no list of older filings: {failure}")
                company = company._replace(why_no_trades=str(failure) if is_recent else "")
                break
        filings = sorted(found.values(), key=lambda each: each.filed, reverse=True)
        company = company._replace(filings=filings, last_earnings=last_earnings(filings))
        if not company.gaps:
            _require_reports(company)
        return company, listing

    def _page(self, cik: int, page: listings.Page) -> list[Filing]:
        # A page grows as filings age into it, and its last day moves when it does.
        return self.feed.read(
            f"{page.name}-{page.filing_to}",
            _TERMS.url(DATA, f"/submissions/{page.name}"),
            lambda reply: listings.read_page(reply.body, cik),
            for_good,
        )

    def _statements(
        self, cik: int, company: Company, listing: Recording
    ) -> tuple[dict[str, list[Reported]], Batch]:
        reports = [each for each in company.filings if each.base_form in PERIODIC]
        if not (reports or company.gaps):
            raise NotAFiler("no 10-K or 10-Q has been filed yet")
        latest = next((each for each in reports if each.form in PERIODIC), None)

        def is_fresh(reply: Recording) -> bool:
            # An amendment may have no figures at all, so it is waited for only a few days.
            awaited = (
                each for each in reports if each is latest or reply.fetched.date() < each.filed + timedelta(4)
            )
            return reply.fetched >= listing.fetched or all(
                each.accession.encode() in reply.body for each in awaited
            )

        try:
            return self.feed.read(
                f"facts-{cik}",
                _TERMS.url(DATA, f"/api/xbrl/companyfacts/CIK{cik:010}.json"),
                lambda reply: (read_statements(reply.body, company.through), reply.batch("sec")),
                is_fresh,
            )
        except Refused as refusal:
            if refusal.status == 404:
                raise Unavailable("SEC has no tagged figures for this company") from None
            raise

    def _form4(self, filing: Filing) -> tuple[Form4, Batch]:
        # The xsl folder holds a rendering for browsers, and the folder above it the XML.
        link = re.sub(r"/xsl[^/]*/", "/", filing.link or "")
        return self.document(link, lambda reply: (read_form4(reply.body, filing.filed), reply.batch("sec")))


def _with_statements(
    symbol: str, company: Company, pending: Future[tuple[dict[str, list[Reported]], Batch]]
) -> Company:
    try:
        statements, company.batches[f"xbrl:{symbol}"] = pending.result()
    except Unavailable as failure:
        company.gaps.append(f"no reported figures: {failure}")
        return company._replace(why_no_statements=str(failure))
    return company._replace(statements=statements)


def _with_trades(
    symbol: str, cik: int, company: Company, pending: list[Future[tuple[Form4, Batch]]]
) -> Company:
    if failures := [failure for each in pending if isinstance(failure := each.exception(), Unavailable)]:
        reason = f"{len(failures)} of {len(pending)} Form 4s could not be had"
        company.gaps.append(f"no insider totals, since {reason}: {failures[0]}")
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
    if forms.isdisjoint((*PERIODIC, *FOREIGN, "8-K")):
        raise NotAFiler("no reports are filed with SEC under this ticker")


def _is_foreign(filings: Sequence[Filing]) -> bool:
    return next((each.form for each in filings if each.form in (*PERIODIC, *FOREIGN)), "") in FOREIGN


def _why_not_per_share(ticker: str, tickers: list[str], filings: Sequence[Filing]) -> str:
    if any(each.form.startswith("F-6") for each in filings):
        return "a depositary share may stand for several"
    if any(re.search(r"-[A-C]$", each) for each in tickers):
        return "the company has several classes of shares"
    return "" if ticker == tickers[0] else "not the company's main listing"
