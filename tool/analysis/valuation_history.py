"""A valuation against its own five years: 260 Fridays, each at that day's close and the figures filed by then."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from tool.analysis.lines import is_near
from tool.analysis.past_figures import PastFigures, past_figures
from tool.analysis.periods import Lacking
from tool.analysis.valuations import COMPARED, is_out_of_date, median_of, needs_of, valued
from tool.book.prices import is_plain_to_see, split_ratio
from tool.facts.declared import declared
from tool.facts.model import USD, Fact
from tool.portfolio.prices import Prices
from tool.sources.sec.company import Company

_WEEKS = 260
_FEWEST_WEEKS = 208
_WEEK = timedelta(7)
# Back to the report that stood in the first week, so that a split since then is seen.
CLOSES_NEEDED = _WEEKS * _WEEK + timedelta(130)


class _Week(NamedTuple):
    close: Decimal
    figures: Mapping[str, Decimal]


def history_facts(symbol: str, company: Company, prices: Prices, today: Mapping[str, Fact]) -> Iterator[Fact]:
    """`today` are the company's facts, by name."""
    try:
        weeks, latest = _weeks(symbol, company, prices, today)
    except Lacking as lack:
        for name in COMPARED:
            yield from _absent(today[name], lack)
        return
    for name in COMPARED:
        now = today[name]
        try:
            _require_one_measure(name, latest, today)
            points = _points(name, weeks)
        except Lacking as lack:
            yield from _absent(now, lack)
            continue
        median, percentile = (declared(id, f" ({len(points)} weeks)") for id in _ids(now))
        yield median.measured(median_of(points, median.unit), prices.day, batch=_batch(symbol, company))
        if now.value is None:
            yield declared(percentile.id).absent(now.missing or "")
        else:
            below = sum(each < now.value for each in points) + Decimal(points.count(now.value)) / 2
            inputs = now.id, median.id, f"{symbol}/close"
            yield percentile.measured(below / len(points), now.as_of, known=prices.day, inputs=inputs)


def _ids(now: Fact) -> tuple[str, str]:
    return f"{now.id}_median_5y", f"{now.id}_percentile_5y"


def _absent(now: Fact, lack: Lacking) -> list[Fact]:
    return [declared(id).absent(now.missing or str(lack)) for id in _ids(now)]


def _batch(symbol: str, company: Company) -> str:
    return f"xbrl:{symbol}" if f"xbrl:{symbol}" in company.batches else f"report:{symbol}"


def _weeks(
    symbol: str, company: Company, prices: Prices, today: Mapping[str, Fact]
) -> tuple[list[_Week], Mapping[str, Decimal]]:
    """The weeks with a close and a current report, and the latest figures as the past ones are measured."""
    day, history = prices.day, prices.history(symbol)
    last = day - timedelta((day.weekday() - 5) % 7 + 1)
    fridays = [last - back * _WEEK for back in reversed(range(_WEEKS))]
    is_receipt = today["adr_ratio"].value != 1 if "adr_ratio" in today else False
    if is_receipt or company.currency != USD or history.currency != USD:
        raise Lacking("past exchange rates and ADR ratios are not kept")
    if not history.latest(fridays[0]):
        raise Lacking("there are under five years of closes")
    doubted = prices.doubted(symbol, fridays[0])
    if lasting := [each for each in doubted if each.kind != "tick"]:
        raise Lacking(str(lasting[-1].doubt))
    if "adr_ratio" in today:
        company = company._replace(shares_per_receipt=None, why_no_ratio="")
    splits = {on: factor for on, factor in history.splits.items() if on <= day}
    past = past_figures(prices.book.root, symbol, company, splits, prices.odd_days(symbol), fridays[0])
    if not past or past[0].since > fridays[0]:
        raise Lacking("there are under five years of reports")
    _require_listed_splits(past, splits)
    starts, first_close, yearly = (
        [each.since for each in past],
        history.date_at(0),
        company.reports_yearly,
    )
    weeks = []
    for friday in fridays:
        bar = history.latest(friday)
        if not bar or friday - bar.date >= _WEEK or any(each.touches(bar.date, bar.date) for each in doubted):
            continue
        then = past[max(bisect_right(starts, bar.date) - 1, 0)]
        is_current = then.since <= bar.date and not is_out_of_date(then.end, bar.date, yearly=yearly)
        # A split between the report and the first close would be missed.
        if is_current and first_close <= then.known:
            weeks.append(_Week(bar.close, then.figures))
    return weeks, past[-1].figures


def _require_listed_splits(past: list[PastFigures], splits: Mapping[date, Decimal]) -> None:
    """Closes that are adjusted for a split show no step, so only the reports' counts of shares betray it."""
    counts = [
        (each.since, count * split_ratio(splits, each.since))
        for each in past
        if (count := each.figures.get("shares_outstanding"))
    ]
    for (_, before), (day, after) in pairwise(counts):
        if is_plain_to_see(after / before):
            raise Lacking(
                f"its count of shares leapt by {day}, which may be a split that its prices do not list"
            )


def _require_one_measure(name: str, latest: Mapping[str, Decimal], today: Mapping[str, Fact]) -> None:
    """Today's figure has the help of the report itself. Where that matters, the past is not comparable."""
    for each in needs_of(name):
        value = today[each].value
        if value is not None and each in latest and not is_near(value, latest[each], "0.03"):
            raise Lacking("its older reports' tags measure it in another way")


def _points(name: str, weeks: list[_Week]) -> list[Decimal]:
    points, losses, needs = [], 0, needs_of(name)
    for close, figures in weeks:
        if all(each in figures for each in needs):
            try:
                points.append(valued(name, close, figures))
            except Lacking:
                losses += 1
    if len(points) >= _FEWEST_WEEKS:
        return points
    cause = "losses" if len(points) + losses >= _FEWEST_WEEKS else "gaps in its figures or closes"
    raise Lacking(f"{cause} leave under four of the five years")
