"""Revenue by segment and product. A quarter and a fiscal year never share an id."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from tool.analysis.periods import ONLY_YEARLY, QUARTER, YEAR, Lacking, days_in
from tool.facts.declared import declared
from tool.facts.model import Fact
from tool.facts.segments import NO_SEGMENTS
from tool.sources.sec.company import ANNUAL, Company, Reported, Segment

# In days.
_NINE_MONTHS = range(245, 290)
# A smaller change to an earlier year is rounding.
_RECAST = Decimal("0.002")


def segment_facts(symbol: str, company: Company) -> Iterator[Fact]:
    report = company.latest_report
    if report is None or company.why_no_statements:
        return
    if not company.segments:
        reason = "none were found in the {}" if company.reports_read else "the {}'s own tags were not read"
        yield declared(f"{symbol}/{NO_SEGMENTS}").absent(reason.format(report.form))
        return
    end = max(row.end for each in company.segments for row in each.rows)
    if report.form in ANNUAL:
        for segment in company.segments:
            years = _this_and_last(segment.rows, end, YEAR)
            yield from _revenue_and_growth(symbol, company, segment, ("fy", "fy_yoy"), years)
    reasons = []
    for segment in company.segments:
        quarters, aside = _this_and_last(segment.rows, end, QUARTER), ""
        try:
            if not quarters and report.form in ANNUAL:
                quarters, aside = _fourth_quarters(segment, company, end), " (the year less nine months)"
        except Lacking as lack:
            reasons.append(str(lack))
        yield from _revenue_and_growth(symbol, company, segment, ("q", "yoy"), quarters, aside)
    if reasons:
        whose = (
            "only the year is given" if len(reasons) == len(company.segments) else "some have only the year"
        )
        yield declared(f"{symbol}/{NO_SEGMENTS}").absent(f"{whose}, as {reasons[0]}")


def _revenue_and_growth(
    symbol: str,
    company: Company,
    segment: Segment,
    endings: tuple[str, str],
    periods: Sequence[Reported],
    aside: str = "",
) -> Iterator[Fact]:
    if not periods:
        return
    revenue, growth = (
        declared(f"{symbol}/segment_{segment.name}_{ending}", aside, name=segment.label) for ending in endings
    )
    now, batch = periods[0], f"report:{symbol}"
    yield revenue.measured(now.value, now.end, known=now.filed, currency=company.currency, batch=batch)
    if periods[1:] and periods[1].value > 0:
        yield growth.measured(now.value / periods[1].value - 1, now.end, known=now.filed, batch=batch)
    else:
        yield growth.absent("the report gives it no revenue a year earlier")


def _this_and_last(rows: Sequence[Reported], end: date, days: range) -> list[Reported]:
    """The period of that length which ends then, and the same a year earlier if the report gives it."""
    rows = [row for row in rows if days_in(row) in days]
    now = [row for row in rows if row.end == end][:1]
    return now and now + [row for row in rows if (end - row.end).days in YEAR][:1]


def _fourth_quarters(segment: Segment, company: Company, end: date) -> list[Reported]:
    """Each year less its nine months, unless the two reports may have drawn the segment differently."""
    if company.reports_yearly:
        raise Lacking(ONLY_YEARLY)
    if not company.segments_last_quarter:
        raise Lacking("no nine months by segment were read from the last 10-Q")
    before = _same(segment, company.segments_last_quarter)
    ends = [row.end for row in before if (end - row.end).days in QUARTER]
    months = _this_and_last(before, ends[0], _NINE_MONTHS) if ends else []
    years = _this_and_last(segment.rows, end, YEAR)
    if not (months and years and months[0].start == years[0].start):
        raise Lacking("the last 10-Q does not give their nine months")
    names = {each.name for each in company.segments}
    has_lost_one = any(
        each.name not in names and each.is_product == segment.is_product
        for each in company.segments_last_quarter
    )
    was = {(row.start, row.end): row.value for row in _same(segment, company.segments_last_year)}
    earlier = years[1] if years[1:] else None
    if earlier and (first := was.get((earlier.start, earlier.end))) is not None:
        may_be_recast = abs(earlier.value - first) > abs(first) * _RECAST
    else:
        may_be_recast = has_lost_one
    quarters = [
        year._replace(value=year.value - nine.value)
        for year, nine in zip(years, months, strict=False)
        if year.start == nine.start
    ]
    if may_be_recast or any(each.value < 0 for each in quarters):
        raise Lacking("they may have been redrawn since the last 10-Q")
    return quarters


def _same(segment: Segment, others: Sequence[Segment]) -> Sequence[Reported]:
    return next((each.rows for each in others if each.basis == segment.basis), ())
