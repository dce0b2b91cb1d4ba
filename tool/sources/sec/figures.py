"""Fetching a company's reported figures: SEC's data of them, and what only its reports' own tags give."""

from collections.abc import Mapping
from datetime import timedelta

from tool.net.cache import Recording
from tool.net.feed import Freshness
from tool.net.terms import Unavailable
from tool.sources.sec import tags
from tool.sources.sec.company import REPORTS, Company, Filing, NotAFiler, Reported
from tool.sources.sec.own_tags import OwnTags
from tool.sources.sec.packed import Packed
from tool.sources.sec.report import TaggedReport
from tool.sources.sec.site import Site, data_url
from tool.sources.sec.xbrl import CompanyFacts, company_facts_in

# An amendment's figures may be in an exhibit, which only SEC's data has. Or it has none, so the wait is bounded.
_LONGEST_LAG = timedelta(14)
# A 404 may have been a passing fault.
_ABSENCE_KEEPS = timedelta(30)


def with_figures(
    site: Site, company: Company, symbol: str, listings: Mapping[int, Recording]
) -> tuple[Company, list[TaggedReport]]:
    """The company with its statements, and the reports that were read for them, the latest first.

    `listings` has the list of filings of each CIK that it has reported under.
    """
    if not (company.latest_report or company.gaps):
        raise NotAFiler("no annual or quarterly report has been filed yet")
    facts, own_tags = _company_facts(site, company, symbol, listings), OwnTags(site, company)
    reports = own_tags.reports(symbol, has_data=bool(facts))
    if not (facts or reports):
        raise Unavailable("SEC has no tagged figures for this company")
    currency = (reports[0] if reports and (reports[0].has_statements or not facts) else facts[0]).currency
    company = company._replace(statements=_statements(facts, reports, currency), currency=currency)
    if not reports:
        return company, []
    latest = reports[0]
    company = company._replace(face=latest.face, reports_read=frozenset(each.filed for each in reports))
    if latest.segments and latest.currency == currency:
        quarter, year = own_tags.earlier_segments(latest)
        company = company._replace(
            segments=latest.segments, segments_last_quarter=quarter, segments_last_year=year
        )
    return company, reports


def _statements(facts: list[CompanyFacts], reports: list[TaggedReport], currency: str) -> Packed:
    """SEC's data, and the reports' own rows for the days of filing that it lacks."""

    def tags_of(source: CompanyFacts | TaggedReport) -> list[str]:
        return [tag for tag in source.by_tag if source.currency == currency or tag in tags.SHARES_ON_COVER]

    statements = Packed({})
    for each in facts:
        for tag in tags_of(each):
            statements.add_filings(tag, each.by_tag)
    # Taken together, since a restatement's amendments are often filed on one day.
    inline: dict[str, list[Reported]] = {}
    for report in reversed(reports):
        for tag in tags_of(report):
            inline.setdefault(tag, []).extend(report.by_tag[tag])
    for tag in inline:
        statements.add_filings(tag, inline)
    return statements


def _company_facts(
    site: Site, company: Company, symbol: str, listings: Mapping[int, Recording]
) -> list[CompanyFacts]:
    found = []
    for cik, listing in listings.items():
        answer = site.feed.read_if_any(
            f"facts-{cik}",
            data_url(f"/api/xbrl/companyfacts/CIK{cik:010}.json"),
            lambda reply: company_facts_in(site.root, reply, company.through),
            _has_the_reports(company, listing),
            _still_has_none(company, listing),
        )
        if answer:
            facts, batch = answer
            found.append(facts)
            company.batches.setdefault(f"xbrl:{symbol}", batch)
    return found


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
