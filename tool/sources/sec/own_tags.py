"""Which of a company's reports are read themselves, for what SEC's data lacks."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from tool.book.models.security import Batch
from tool.net.cache import Recording
from tool.net.terms import Refused, Unavailable
from tool.sources.sec import tags
from tool.sources.sec.company import ANNUAL, REPORTS, Company, Filing, Segment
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
        """The latest. If SEC's data lacks one of its lines, also the one that a year or a quarter is made from."""
        filings = self._filings
        if not (filings and (read := self._read(filings[0]))):
            return []
        self._company.batches[f"report:{symbol}"] = Batch.model_validate(read.batch)
        latest = read.report
        is_lacking = latest.has_eps_by_class or not latest.by_tag.keys().isdisjoint(tags.OWN_SPENDING)
        if self._company.reports_yearly or (has_data and not is_lacking):
            return [latest]
        earlier = [each for each in filings[1:] if each.form in ANNUAL or filings[0].form in ANNUAL][:1]
        return [latest, *(each.report for each in map(self._read, earlier) if each)]

    def earlier_segments(self) -> tuple[Sequence[Segment], Sequence[Segment]]:
        """For a fourth quarter: the last 10-Q's, and those of the 10-K before, which show whether they were redrawn."""
        filings, gaps = self._filings, len(self._company.gaps)
        if [each.form for each in filings[:2]] != ["10-K", "10-Q"]:
            return (), ()
        quarter = self._read(filings[1])
        if not (quarter and quarter.report.segments):
            return (), ()
        year = next((self._read(each) for each in filings[2:] if each.form in ANNUAL), None)
        if len(self._company.gaps) > gaps:
            return (), ()
        return quarter.report.segments, year.report.segments if year else ()

    def _read(self, filing: Filing) -> _Read | None:
        link = filing.link or ""
        fetch = partial(self._site.document, link, partial(_parse, filing))
        try:
            return self._site.parsed(link, "figures", _Kept, fetch).read
        except Unavailable as failure:
            if not (isinstance(failure, Refused) and failure.status == 404):
                loss = f"the {filing.form} itself was not read, so figures may be missing"
                self._company.gaps.append(failure.costing(loss))
            return None


def _parse(filing: Filing, reply: Recording) -> _Kept:
    require_whole(reply.body)
    if b"nonFraction" not in reply.body and filing.form[:4].encode() not in reply.body:
        raise ValueError("not the report")
    inline = read_inline(reply.body)
    return _Kept(inline and _Read(tagged_report(inline, filing.filed), reply.batch("sec").model_dump()))
