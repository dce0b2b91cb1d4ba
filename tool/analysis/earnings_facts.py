"""The next earnings report, and how the last ones compared with what analysts expected."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from decimal import Decimal

from tool.facts.declared import declared
from tool.facts.model import Fact
from tool.facts.next_report import NextReport
from tool.sources.records import Report
from tool.sources.sec.company import Company
from tool.sources.sec.events import estimated_earnings

_QUARTERS_COUNTED = 4
_LEAST_BETWEEN = timedelta(30)


def batch_key(report: Report) -> str:
    return f"earnings:{report.batch.sha256[:8]}"


def next_report_facts(symbol: str, report: Report, day: date) -> Iterator[Fact]:
    batch = batch_key(report)
    yield from NextReport(report.day or day, hour=report.hour).facts(symbol, day, batch)
    if report.estimate is not None:
        yield declared(f"{symbol}/eps_estimate").measured(report.estimate, day, batch=batch)


def estimated_report_facts(symbol: str, company: Company, past: Iterable[Report], day: date) -> list[Fact]:
    on = estimated_earnings(company.filings, company.through)
    # An old list of filings cannot show that results which were due have not come.
    if on is None or on < day:
        return []
    # A calendar can have the results before SEC does.
    if any(each.day and on - each.day < _LEAST_BETWEEN for each in past):
        return []
    return list(NextReport(on, estimated=True).facts(symbol, day, f"filings:{symbol}"))


def past_report_facts(symbol: str, reports: list[Report]) -> Iterator[Fact]:
    """A report whose day is not known has no dates, so no forecast can be judged on it."""
    last = reports[0]
    which = ", ".join(filter(None, (last.quarter, f"reported {last.day}" if last.day else "")))

    def fact(name: str, value: Decimal, aside: str = "", source: Report = last) -> Fact:
        return declared(f"{symbol}/{name}", aside).measured(value, last.day, batch=batch_key(source))

    if last.actual is not None:
        yield fact("eps_actual", last.actual, f", {which}")
    if last.estimate is not None:
        yield fact("eps_last_estimate", last.estimate, f", {which}")
    if last.estimate and last.actual is not None:
        yield fact("eps_surprise", (last.actual - last.estimate) / abs(last.estimate), f", {which}")
    else:
        yield no_surprise(symbol, "there was no estimate to compare with")
    beats = [
        each.actual > each.estimate
        for each in reports
        if each.actual is not None and each.estimate is not None
    ]
    if len(beats) >= _QUARTERS_COUNTED:
        yield fact("earnings_beats", Decimal(sum(beats[:_QUARTERS_COUNTED])), source=reports[-1])


def no_surprise(symbol: str, reason: str) -> Fact:
    return declared(f"{symbol}/eps_surprise").absent(reason)
