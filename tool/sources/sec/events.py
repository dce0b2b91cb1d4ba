"""What filings say happened: an 8-K's items in words, and the days of the latest results and the next."""

from collections.abc import Sequence
from datetime import date, timedelta
from statistics import median_low

from tool.core import calendar
from tool.sources.sec.company import PERIODIC, REPORTS, Filing

RESULTS = "2.02"
EXHIBITS = "9.01"
GRAVE = {"1.03", "1.05", "2.04", "2.06", "3.01", "4.01", "4.02", "5.01"}
_ITEMS = {
    "1.01": "major agreement",
    "1.02": "major agreement ended",
    "1.03": "bankruptcy",
    "1.05": "cyber incident",
    "2.01": "acquisition or disposal",
    RESULTS: "results",
    "2.03": "new debt",
    "2.04": "debt falls due early",
    "2.05": "restructuring",
    "2.06": "impairment",
    "3.01": "listing notice",
    "3.02": "unregistered share sale",
    "3.03": "holders' rights changed",
    "4.01": "auditor change",
    "4.02": "earlier statements unreliable",
    "5.01": "change of control",
    "5.02": "officer or director change, or their pay",
    "5.03": "charter or bylaws changed",
    "5.07": "shareholder vote",
    "7.01": "Regulation FD disclosure",
    "8.01": "other event",
}
_WEEK = timedelta(7)
_QUARTER = timedelta(91)
# Whole weeks, since companies keep to a day of the week.
_YEAR = timedelta(364)
# Quarters run from twelve weeks to seventeen.
_QUARTER_SLACK = timedelta(35)
# Results that are later than this have left the company's habit, so it no longer tells when they will come.
_MOST_OVERDUE = timedelta(21)


def subject_of(filing: Filing) -> str:
    """Empty for a form that has neither items nor a period."""
    if filing.base_form == "8-K":
        return "; ".join(_ITEMS.get(item, f"item {item}") for item in filing.items if item != EXHIBITS)
    return f"period to {filing.period}" if filing.base_form in REPORTS and filing.period else ""


def last_earnings(filings: Sequence[Filing]) -> date | None:
    return max(_announced(filings).values(), default=None)


def awaited_after(filings: Sequence[Filing]) -> date | None:
    """The end of the last period with a 10-K or 10-Q, if the results of a later one are out."""
    last = max(_reported(filings), default=None)
    return last if last and max(_announced(filings), default=last) > last else None


def estimated_earnings(filings: Sequence[Filing], day: date) -> date | None:
    """When the next results should come, going by the filings through `day`.

    That is 52 weeks after the same quarter's, or failing those, the usual wait after the quarter's end. Results that
    are overdue are expected on the next trading day.
    """
    # A company that announces nothing gives its results in the report itself.
    results = _reported(filings) | _announced(filings)
    if len(results) < 2:
        return None
    end = max(results) + _QUARTER
    a_year_on = [on + _YEAR for then, on in results.items() if abs(then + _YEAR - end) <= _QUARTER_SLACK]
    expected = min(a_year_on, default=end + median_low(on - then for then, on in results.items()))
    if day - expected > _MOST_OVERDUE:
        return None
    expected = max(expected, day)
    while not calendar.is_trading_day(expected):
        expected += timedelta(1)
    return expected


def _reported(filings: Sequence[Filing]) -> dict[date, date]:
    """By the end of each of the last four quarters that has a 10-K or 10-Q, the day that it was first filed."""
    filed = {each.period: each.filed for each in filings if each.form in PERIODIC and each.period}
    return {end: filed[end] for end in sorted(filed)[-4:]}


def _announced(filings: Sequence[Filing]) -> dict[date, date]:
    """By a quarter's end, the day of the 8-K with its results.

    Item 2.02 also carries deliveries and warnings, which come sooner after the quarter than results do.
    """
    notices = [each.filed for each in filings if each.form == "8-K" and RESULTS in each.items]
    reports = _reported(filings)
    if not reports:
        return {max(notices): max(notices)} if notices else {}
    # Once a quarter's report is in, its results are the last notice up to about that day.
    results = {
        end: max(near)
        for end, filed in reports.items()
        if (near := [day for day in notices if end + _WEEK <= day <= filed + _WEEK])
    }
    least_wait = max(_WEEK, min((day - end for end, day in results.items()), default=_WEEK) * 0.6)
    next_end = max(reports) + _QUARTER
    if ahead_of_report := [day for day in notices if day >= next_end + least_wait]:
        results[next_end] = max(ahead_of_report)
    return results
