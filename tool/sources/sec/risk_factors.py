"""How the risk factors of a new annual report differ from those of the year before."""

from datetime import date, timedelta
from typing import NamedTuple

from tool.net.terms import Unavailable
from tool.sources.sec.company import Company, Filing, NotAFiler
from tool.sources.sec.comparison import Comparison, compare
from tool.sources.sec.edgar import Edgar
from tool.sources.sec.reading import read_filing
from tool.sources.sec.sections import Section, find_section

RISK_FACTORS = "risk-factors"
# With fewer sentences, the item only says that it does not apply, or where to look.
_FEWEST_SENTENCES = 10


class NothingToCompare(Unavailable):
    """The reports lack it, so asking again will not help."""


class RiskChanges(NamedTuple):
    report: Filing
    comparison: Comparison


def new_annual(company: Company, since: date | None) -> Filing | None:
    """A 40-F keeps its text in exhibits that are not read."""
    report = company.latest_annual
    return report if since and report and report.filed >= since and report.form != "40-F" else None


def annual_before(edgar: Edgar, symbol: str, cik: int | None, report: Filing) -> Filing | None:
    """A company's list of filings reaches back only to its latest annual report, so the day before is asked for."""
    try:
        company = edgar.company(symbol, report.filed - timedelta(1), cik=cik, filings_only=True)
    except NotAFiler:
        return None
    if (earlier := company.latest_annual) is None and company.gaps:
        raise Unavailable.of(company.gaps[0])
    return earlier


def risk_changes(edgar: Edgar, symbol: str, cik: int | None, report: Filing) -> RiskChanges:
    if (earlier := annual_before(edgar, symbol, cik, report)) is None:
        raise NothingToCompare("there is no earlier annual report to compare with")
    comparison = compare(_risk_factors(edgar, earlier), _risk_factors(edgar, report))
    if min(comparison.sentences, comparison.sentences_before) < _FEWEST_SENTENCES:
        raise NothingToCompare("one of the last two annual reports lists no risk factors")
    return RiskChanges(report, comparison)


def _risk_factors(edgar: Edgar, report: Filing) -> Section:
    sections, gaps = read_filing(edgar.site, report, wanted=RISK_FACTORS)
    section = find_section(sections, RISK_FACTORS)
    if section is None or section.gap:
        cause = f"the risk factors of the {report.form} of {report.filed} were not found"
        raise Unavailable(cause) if gaps else NothingToCompare(cause)
    return section
