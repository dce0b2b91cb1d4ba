"""Invented filings, news and macro figures for the fictional companies. Only a sample book is ever given them."""

import hashlib
import math
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from tool.book.models.security import Batch
from tool.core import calendar, clock
from tool.core.figures import rounded
from tool.sources.context import Ask, Context
from tool.sources.fred import PUBLISHED
from tool.sources.records import News, Report, Series, Story
from tool.sources.sample import COMPANIES
from tool.sources.sample_releases import announced, in_reports, results_notice, sample_release
from tool.sources.sample_risk_factors import sample_risk_changes
from tool.sources.sample_segments import with_segments
from tool.sources.sec.company import RECENT, Company, Filing, Reported, Trade
from tool.sources.sec.plain_text import paragraphs_of
from tool.sources.sec.release import quoted_release
from tool.sources.sec.risk_factors import new_annual
from tool.sources.sec.sections import Section

_FIRST_QUARTER = date(2019, 1, 1)
# `base_revenue` is that of so many quarters later.
_EARLIER_QUARTERS = 16


class _Business(NamedTuple):
    base_revenue: float
    quarterly_growth: float
    net_margin: float
    shares: int
    days_to_report: int
    insiders: str
    headlines: tuple[str, ...]


_BUSINESSES = {
    "BRINE": _Business(410e6, 0.006, 0.11, 96_000_000, 55, "A", ("Brinewater files for a rate review",)),
    "FERRO": _Business(
        1900e6,
        -0.018,
        0.03,
        52_000_000,
        68,
        "S",
        ("Ferrow Freight idles railcars", "Ferrow Freight cuts its rates again"),
    ),
    "QUILL": _Business(
        620e6,
        0.07,
        0.21,
        310_000_000,
        35,
        "S",
        ("Quillon wins a grid contract", "Quillon opens a second plant"),
    ),
    "VOLTA": _Business(
        880e6,
        0.04,
        0.12,
        140_000_000,
        26,
        "P",
        ("Voltaic Grid's backlog grows", "Voltaic Grid raises its prices"),
    ),
}
# Each as a multiple of the quarter's revenue.
_BALANCES = {
    "LongTermDebt": 0.9,
    "CashAndCashEquivalentsAtCarryingValue": 0.4,
    "MarketableSecuritiesCurrent": 0.2,
    "InventoryNet": 0.35,
    "StockholdersEquity": 3.1,
}
# Each series' level, and how far it swings.
_MACRO = {
    **dict.fromkeys(("DFF", "DGS3MO"), (3.9, 0.1)),
    "DGS2": (3.6, 0.2),
    "DGS10": (4.2, 0.2),
    "T10Y2Y": (0.6, 0),
    "T10Y3M": (0.3, 0.1),
    "VIXCLS": (17, 4),
    "DCOILWTICO": (68, 7),
    "BAMLH0A0HYM2": (3.1, 0.3),
    "DTWEXBGS": (120, 2),
    "UNRATE": (4.3, 0.1),
}


def sample_context(symbols: list[str], day: date, ask: Ask) -> Context:
    context = Context()
    for symbol in _BUSINESSES.keys() & symbols:
        quarters = list(_quarters(symbol, day + timedelta(ask.days_ahead)))
        past = [each for each in quarters if each.filed <= day]
        filed = in_reports(symbol, past, day)
        company = announced(with_segments(_company(symbol, filed, day), symbol, filed), symbol, past)
        context.companies[symbol] = company
        reports = [_report(symbol, each, day) for each in quarters]
        context.next_reports[symbol] = next(iter(reports[len(past) :]), None)
        context.past_reports[symbol] = reports[: len(past)][::-1]
        if past:
            text = _release(symbol, past)
            context.earnings_releases[symbol] = quoted_release(text, _batch(f"release/{symbol}", text))
        if annual := new_annual(company, ask.new_since):
            context.risks[symbol] = sample_risk_changes(symbol, annual)
        context.news[symbol] = _news(symbol, day)
    if ask.macro:
        context.series = {id: _series(id, day) for id in PUBLISHED}
    return context


def sample_document(symbol: str, name: str, day: date) -> tuple[Filing, list[Section]] | None:
    """The filing with that id, if it is an earnings release: no other has a text."""
    past = list(_quarters(symbol, day)) if symbol in _BUSINESSES else []
    for count, quarter in enumerate(past, 1):
        if (filing := results_notice(symbol, quarter)).id == name:
            texts = [each.text for each in paragraphs_of(_release(symbol, past[:count]))]
            return filing, [Section("exhibit-99.1", "99.1", "Exhibit 99.1", texts)]
    return None


def _release(symbol: str, quarters: list[Reported]) -> str:
    growth = _BUSINESSES[symbol].quarterly_growth
    return sample_release(COMPANIES[symbol].name, quarters, _eps(symbol, quarters[-1]), growth)


def _batch(name: str, content: object) -> Batch:
    digest = hashlib.sha256(repr(content).encode()).hexdigest()
    return Batch(source="sample", url=f"sample:{name}", fetched=clock.now().isoformat(), sha256=digest)


def _quarters(symbol: str, filed_by: date) -> Iterator[Reported]:
    """Each quarter's revenue."""
    business, start = _BUSINESSES[symbol], _FIRST_QUARTER
    revenue = business.base_revenue / (1 + business.quarterly_growth) ** _EARLIER_QUARTERS
    while True:
        following = start + relativedelta(months=3)
        if (filed := calendar.sale_day(following + timedelta(business.days_to_report))) > filed_by:
            return
        yield Reported(start, following - timedelta(1), Decimal(round(revenue, -5)), filed)
        start, revenue = following, revenue * (1 + business.quarterly_growth)


def _shares(symbol: str, on: date) -> Decimal:
    return Decimal(_BUSINESSES[symbol].shares) / (
        2 if on < (COMPANIES[symbol].two_for_one_on or date.min) else 1
    )


def _eps(symbol: str, quarter: Reported) -> Decimal:
    return rounded(
        quarter.value * Decimal(str(_BUSINESSES[symbol].net_margin)) / _shares(symbol, quarter.filed), 2
    )


def _report(symbol: str, quarter: Reported, day: date) -> Report:
    eps, grows = _eps(symbol, quarter), _BUSINESSES[symbol].quarterly_growth > 0
    estimate = rounded(eps * Decimal("0.96" if grows else "1.08"), 2)
    batch = _batch(f"earnings/{symbol}", (symbol, day))
    return Report(
        quarter.filed, batch, f"quarter to {quarter.end}", "", estimate, eps if quarter.filed <= day else None
    )


def _company(symbol: str, quarters: list[Reported], day: date) -> Company:
    business = _BUSINESSES[symbol]
    parts = {
        "Revenues": 1,
        "GrossProfit": 0.25 + business.net_margin,
        "OperatingIncomeLoss": business.net_margin * 1.3,
        "NetIncomeLoss": business.net_margin,
        "NetCashProvidedByUsedInOperatingActivities": business.net_margin + 0.05,
        "PaymentsToAcquirePropertyPlantAndEquipment": 0.07,
        "ShareBasedCompensation": 0.03,
        "PaymentsForRepurchaseOfCommonStock": 0.025,
    }
    statements = {
        tag: [each._replace(value=rounded(each.value * Decimal(share), 0)) for each in quarters]
        for tag, share in parts.items()
    }
    for rows in statements.values():
        # A report also gives the year to date.
        years = [
            [row for row in rows[: index + 1] if row.end.year == last.end.year]
            for index, last in enumerate(rows)
        ]
        rows += [
            year[-1]._replace(start=year[0].start, value=Decimal(sum(row.value for row in year)))
            for year in years
            if year[1:]
        ]
    statements["EarningsPerShareDiluted"] = [
        each._replace(value=_eps(symbol, each)) for each in statements["Revenues"]
    ]
    statements["WeightedAverageNumberOfDilutedSharesOutstanding"] = [
        each._replace(value=_shares(symbol, each.filed)) for each in statements["Revenues"]
    ]
    statements["WeightedAverageNumberOfDilutedSharesOutstanding"] += [
        # A report repeats the count of a year before, in its own day's shares.
        before._replace(value=_shares(symbol, each.filed), filed=each.filed)
        for before, each in zip(quarters, quarters[4:], strict=False)
    ]
    for tag, share in _BALANCES.items():
        statements[tag] = [
            each._replace(start=None, value=rounded(each.value * Decimal(share), 0)) for each in quarters
        ]
    statements["EntityCommonStockSharesOutstanding"] = [
        Reported(None, each.filed, _shares(symbol, each.filed), each.filed) for each in quarters
    ]
    filings = [
        Filing(f"{symbol}-{each.end}-{form}", form, each.filed, each.end)
        for each in reversed(quarters)
        for form in ["10-K" if each.end.month == 12 else "10-Q"]
    ]
    price = Decimal(COMPANIES[symbol].first_close)
    trades = [
        Trade("A director", traded, business.insiders, Decimal(2000), price, planned=symbol == "QUILL")
        for each in quarters
        if day - RECENT < (traded := each.filed + timedelta(3)) <= day
    ]
    batches = {
        f"{kind}:{symbol}": _batch(f"{kind}/{symbol}", (kind, quarters))
        for kind in ("filings", "xbrl", "report", "insiders")
    }
    return Company(COMPANIES[symbol].name, "", day, filings, batches, [], None, statements, trades)


def _news(symbol: str, day: date) -> News:
    """A story every Wednesday."""
    wednesday, headlines = day - timedelta((day.weekday() - 2) % 7), _BUSINESSES[symbol].headlines
    stories = [
        Story(
            headlines[on.toordinal() // 7 % len(headlines)],
            "Invented Wire",
            datetime.combine(on, time(8), clock.NEW_YORK),
            "",
        )
        for on in (wednesday, wednesday - timedelta(7))
    ]
    return News(stories, _batch(f"news/{symbol}", stories))


def _series(id: str, day: date) -> Series:
    if PUBLISHED[id]:
        days = [on for back in range(45) if calendar.is_trading_day(on := day - timedelta(back + 1))]
    else:
        days = [day.replace(day=1) - relativedelta(months=back) for back in range(2, 16)]

    def value(on: date) -> float:
        if id in _MACRO:
            return _MACRO[id][0] + _MACRO[id][1] * math.sin(on.toordinal() / 40)
        months = on.year * 12 + on.month - 24300
        return 159_000 + 90 * months if id == "PAYEMS" else 320 * 1.0023**months

    values = {on: rounded(Decimal(value(on)), 2) for on in days}
    return Series(values, day, _batch(f"macro/{id}", values))
