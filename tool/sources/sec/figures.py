"""Fetching a company's reported figures: SEC's data of them, and what only its reports' own tags give."""

from collections.abc import Callable, Mapping
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from tool.book.models.security import Batch
from tool.net.cache import Recording
from tool.net.feed import Feed, Freshness
from tool.net.terms import Refused, Unavailable
from tool.sources.sec import tags
from tool.sources.sec.company import ANNUAL, REPORTS, Company, Filing, NotAFiler
from tool.sources.sec.inline import read_inline
from tool.sources.sec.listings import WEBSITE
from tool.sources.sec.packed import Packed
from tool.sources.sec.parsed import parsed_once, require_whole
from tool.sources.sec.report import TaggedReport, tagged_report
from tool.sources.sec.xbrl import CompanyFacts, company_facts_in

DATA = "https://data.sec.gov"
# An amendment may have no figures at all, so SEC's data is awaited only so long.
_LONGEST_LAG = timedelta(14)
# A 404 may have been a passing fault.
_ABSENCE_KEEPS = timedelta(30)


class _Kept(NamedTuple):
    report: TaggedReport | None
    batch: dict[str, str]


class Figures:
    """`document` fetches a file of a filing by its link."""

    def __init__(
        self, root: Path, feed: Feed, document: Callable[[str, Callable[[Recording], "_Kept"]], "_Kept"]
    ) -> None:
        self._root, self._feed, self._document = root, feed, document

    def added_to(
        self, company: Company, symbol: str, listings: Mapping[int, Recording]
    ) -> tuple[Company, list[TaggedReport]]:
        """The company with its statements, and the reports that were read for them, the latest first.

        `listings` has the list of filings of each CIK that it has reported under.
        """
        if not (company.latest_report or company.gaps):
            raise NotAFiler("no annual or quarterly report has been filed yet")
        facts = self._company_facts(company, symbol, listings)
        reports = self._reports(company, symbol, has_data=bool(facts))
        if not (facts or reports):
            raise Unavailable("SEC has no tagged figures for this company")
        currency = (reports[0] if reports and (reports[0].has_statements or not facts) else facts[0]).currency
        statements = Packed({})
        sources: list[CompanyFacts | TaggedReport] = [*facts, *reports]
        for source in sources:
            # SEC's data can lag a report by days, and never has a company's own tags.
            for tag in source.by_tag:
                if source.currency == currency or tag in tags.SHARES_ON_COVER:
                    statements.add_filings(tag, source.by_tag)
        company = company._replace(statements=statements, currency=currency)
        if reports and reports[0].segments and reports[0].currency == currency:
            company = self._with_segments(company, reports[0])
        return (
            company._replace(face=reports[0].face, reports_read=frozenset(each.filed for each in reports))
            if reports
            else company
        ), reports

    def _with_segments(self, company: Company, latest: TaggedReport) -> Company:
        """A fourth quarter takes the last 10-Q, and the 10-K before, which shows whether segments were redrawn."""
        company = company._replace(segments=latest.segments)
        filings = [each for each in company.filings if each.form in REPORTS][:5]
        if [each.form for each in filings[:2]] != ["10-K", "10-Q"]:
            return company
        quarter = self._report(company, filings[1])
        if not (quarter and quarter.report and quarter.report.segments):
            return company
        gaps = len(company.gaps)
        year = next((self._report(company, each) for each in filings[2:] if each.form in ANNUAL), None)
        if len(company.gaps) > gaps:
            return company
        return company._replace(
            segments_last_quarter=quarter.report.segments,
            segments_last_year=year.report.segments if year and year.report else (),
        )

    def _company_facts(
        self, company: Company, symbol: str, listings: Mapping[int, Recording]
    ) -> list[CompanyFacts]:
        found = []
        for cik, listing in listings.items():
            answer = self._feed.read_if_any(
                f"facts-{cik}",
                self._feed.terms.url(DATA, f"/api/xbrl/companyfacts/CIK{cik:010}.json"),
                lambda reply: company_facts_in(self._root, reply, company.through),
                _has_the_reports(company, listing),
                _still_has_none(company, listing),
            )
            if answer:
                facts, batch = answer
                found.append(facts)
                company.batches.setdefault(f"xbrl:{symbol}", batch)
        return found

    def _reports(self, company: Company, symbol: str, *, has_data: bool) -> list[TaggedReport]:
        """The latest. If SEC's data lacks one of its lines, also those that a year and a quarter are made from."""
        filings = [each for each in company.filings if each.form in REPORTS]
        latest = self._report(company, filings[0]) if filings else None
        if latest is None or latest.report is None:
            return []
        company.batches[f"report:{symbol}"] = Batch.model_validate(latest.batch)
        is_lacking = latest.report.has_eps_by_class or not latest.report.by_tag.keys().isdisjoint(
            tags.OWN_SPENDING
        )
        if company.reports_yearly or (has_data and not is_lacking):
            return [latest.report]
        earlier = [each for each in filings[1:5] if each.form in ANNUAL or filings[0].form in ANNUAL][:1]
        kept = filter(None, (self._report(company, each) for each in earlier))
        return [latest.report, *(each.report for each in kept if each.report)]

    def _report(self, company: Company, filing: Filing) -> _Kept | None:
        link = filing.link or ""

        def parse(reply: Recording) -> _Kept:
            require_whole(reply.body)
            if b"nonFraction" not in reply.body and filing.form[:4].encode() not in reply.body:
                raise ValueError("not the report")
            inline = read_inline(reply.body)
            return _Kept(inline and tagged_report(inline, filing.filed), reply.batch("sec").model_dump())

        try:
            address = self._feed.terms.url(WEBSITE, link.removeprefix(WEBSITE))
            return parsed_once(self._root, address, "figures", _Kept, lambda: self._document(link, parse))
        except Unavailable as failure:
            if not (isinstance(failure, Refused) and failure.status == 404):
                company.gaps.append(
                    failure.costing(f"the {filing.form} itself was not read, so figures may be missing")
                )
            return None


def _has_the_reports(company: Company, listing: Recording) -> Freshness:
    def is_fresh(reply: Recording) -> bool:
        awaited = [*filter(None, [company.latest_report]), *_may_be_missing(company, reply)]
        return reply.fetched >= listing.fetched or all(
            each.accession.encode() in reply.body for each in awaited
        )

    return is_fresh


def _still_has_none(company: Company, listing: Recording) -> Freshness:
    def is_fresh(absence: Recording) -> bool:
        return absence.fetched >= listing.fetched or (
            listing.fetched - absence.fetched < _ABSENCE_KEEPS and not _may_be_missing(company, absence)
        )

    return is_fresh


def _may_be_missing(company: Company, reply: Recording) -> list[Filing]:
    """The reports and amendments that SEC's data may not have taken in when the reply was fetched."""
    since = reply.fetched.date() - _LONGEST_LAG
    return [each for each in company.filings if each.filed > since and each.base_form in REPORTS]
