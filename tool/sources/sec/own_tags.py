"""Which of a company's reports are read themselves, for what SEC's data lacks."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple

from tool.book.models.security import Batch
from tool.net.cache import Recording
from tool.net.terms import Refused, Unavailable
from tool.sources.sec.company import ANNUAL, REPORTING_YEAR, REPORTS, Company, Filing, Segment
from tool.sources.sec.inline import read_inline
from tool.sources.sec.parsed import require_whole
from tool.sources.sec.report import TaggedReport, tagged_report
from tool.sources.sec.site import Site


class _Read(NamedTuple):
    report: TaggedReport
    batch: dict[str, str]


class _Kept(NamedTuple):
    """None for a report with no tags."""

    read: _Read | None


class OwnTags:
    """A report that cannot be had is added to the company's gaps."""

    def __init__(self, site: Site, company: Company) -> None:
        self._site, self._company = site, company
        self._filings = [each for each in company.filings if each.form in REPORTS][:5]

    def reports(self, symbol: str, *, has_data: bool) -> list[TaggedReport]:
        """First the latest, as last amended. Then the other amendments, which SEC's data can be weeks late with.

        If that data lacks one of the latest's lines, also the report that a year or a quarter is made from.
        """
        filings = self._filings
        if not (filings and (original := self._read(filings[0]))):
            return []
        latest = self._as_amended(original)
        self._company.batches[f"report:{symbol}"] = Batch.model_validate(latest.batch)
        found = [latest, *(each for each in (*self._amendments, original) if each is not latest)]
        if not self._company.reports_yearly and (latest.report.has_own_lines or not has_data):
            earlier = [each for each in filings[1:] if each.form in ANNUAL or filings[0].form in ANNUAL]
            found += filter(None, map(self._read, earlier[:1]))
        return [each.report for each in found]

    def earlier_segments(self, latest: TaggedReport) -> tuple[Sequence[Segment], Sequence[Segment]]:
        """For a fourth quarter: the last 10-Q's, and those of the 10-K before, which show whether they were redrawn."""
        filings, gaps = self._filings, len(self._company.gaps)
        # A year that was restated may not compare with its nine months.
        is_amended = any(each.report is latest for each in self._amendments)
        if is_amended or [each.form for each in filings[:2]] != ["10-K", "10-Q"]:
            return (), ()
        quarter = self._read(filings[1])
        if not (quarter and (segments := self._as_amended(quarter).report.segments)):
            return (), ()
        year = next((self._read(each) for each in filings[2:] if each.form in ANNUAL), None)
        if len(self._company.gaps) > gaps:
            return (), ()
        return segments, year.report.segments if year else ()

    @cached_property
    def _amendments(self) -> list[_Read]:
        """Those that give the statements again, newest first. Most only add the part on directors and pay."""
        since = self._company.through - REPORTING_YEAR
        filings = [
            each
            for each in self._company.filings
            if each.is_amendment and each.base_form in REPORTS and each.filed > since
        ]
        return [read for read in map(self._read, filings) if read and read.report.has_statements]

    def _as_amended(self, original: _Read) -> _Read:
        return next((each for each in self._amendments if each.report.end == original.report.end), original)

    def _read(self, filing: Filing) -> _Read | None:
        link = filing.link or ""
        fetch = partial(self._site.document, link, partial(_parse, filing))
        try:
            return self._site.parsed(link, "figures", _Kept, fetch).read
        except Unavailable as failure:
            if not (isinstance(failure, Refused) and failure.status == 404):
                harm = "out of date" if filing.is_amendment else "missing"
                loss = f"the {filing.form} itself was not read, so figures may be {harm}"
                self._company.gaps.append(failure.costing(loss))
            return None


def _parse(filing: Filing, reply: Recording) -> _Kept:
    require_whole(reply.body)
    if b"nonFraction" not in reply.body and filing.form[:4].encode() not in reply.body:
        raise ValueError("not the report")
    inline = read_inline(reply.body)
    return _Kept(inline and _Read(tagged_report(inline, filing.filed), reply.batch("sec").model_dump()))
