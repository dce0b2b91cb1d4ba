"""Segments and products of real companies, against figures read from their filings' tables, in millions."""

import gzip
from datetime import date
from decimal import Decimal

import pytest
from support import SHARED, needs_shared
from support.edgar_site import invent, start
from support.loopback import recorded

from tool.analysis.segment_facts import segment_facts
from tool.facts.segments import largest_segments, segment_name
from tool.sources.sec.company import Company, Filing, Reported, Segment
from tool.sources.sec.edgar import Edgar
from tool.sources.sec.inline import read_inline
from tool.sources.sec.segments import read_segments

DAY = date(2026, 1, 1)


def facts_from(form, segments, **earlier):
    company = Company("X", "", DAY, [Filing("1", form, DAY)], {}, [], segments=segments, **earlier)
    return {each.id.removeprefix("X/").removeprefix("segment_"): each for each in segment_facts("X", company)}


def read(pattern):
    (path,) = SHARED.glob(f"{pattern}.htm.gz")
    return read_segments(read_inline(gzip.decompress(path.read_bytes())), DAY, "USD")


@needs_shared
@pytest.mark.parametrize(
    ("pattern", "form", "name", "now", "before"),
    [
        ("samples/services/sec/documents/NVDA_10-Q*", "10-Q", "data_center", 41_096, 26_272),
        ("samples/services/sec/documents/AAPL_10-Q*", "10-Q", "iphone", 44_582, 39_296),
        ("samples/services/sec/documents/AAPL_10-Q*", "10-Q", "wearables_home_and_accessories", 7_404, 8_097),
        ("cases/companies/AMZN/*902070", "10-K", "amazon_web_services", 107_556, 90_757),
        ("cases/companies/GOOGL/*25-000014", "10-K", "youtube_advertising", 36_147, 31_510),
        # With its sales to other segments, like the rest of its table.
        ("cases/companies/CAT/*", "10-Q", "energy_and_transportation", 7_219, 5_705),
        # All its revenue, not only the fees.
        ("cases/companies/AXP/*", "10-Q", "us_consumer_services", 7_208, 6_210),
    ],
)
def test_revenue_and_growth_are_the_filing_s(pattern, form, name, now, before):
    facts = facts_from(form, read(pattern))
    size, growth = ("fy", "fy_yoy") if form == "10-K" else ("q", "yoy")
    assert facts[f"{name}_{size}"].value == now * 10**6
    assert float(facts[f"{name}_{growth}"].value) == pytest.approx(now / before - 1, rel=1e-5)


@needs_shared
def test_names_are_the_same_in_the_10_k_and_the_10_q():
    names = {"compute_and_networking", "graphics", "data_center", "compute", "networking", "gaming"}
    for form in ("10-K", "10-Q"):
        found = {each.name for each in read(f"samples/services/sec/documents/NVDA_{form}*")}
        assert found == names | {"professional_visualization", "automotive"}


def cloud(*periods):
    rows = [
        Reported(date(year, 1, 1), date(year, month, 30), Decimal(value), DAY)
        for year, month, value in periods
    ]
    return [Segment("cloud", "Cloud", "CloudMember", rows)]


YEARS, NINE_MONTHS = cloud((2025, 12, 500), (2024, 12, 400)), cloud((2025, 9, 350), (2024, 9, 300))


def test_a_fourth_quarter_is_the_year_less_nine_months():
    facts = facts_from(
        "10-K", YEARS, segments_last_quarter=NINE_MONTHS, segments_last_year=cloud((2024, 12, 400))
    )
    values = {name: each.value for name, each in facts.items()}
    assert values == {"cloud_fy": 500, "cloud_fy_yoy": 0.25, "cloud_q": 150, "cloud_yoy": 0.5}
    assert [each.revenue.id for each in largest_segments(facts.values())] == ["X/segment_cloud_q"]


@pytest.mark.parametrize(
    ("earlier", "reason"),
    [
        ({}, "no nine months"),
        ({"segments_last_quarter": NINE_MONTHS, "segments_last_year": cloud((2024, 12, 380))}, "redrawn"),
    ],
)
def test_a_year_never_stands_in_for_a_quarter(earlier, reason):
    facts = facts_from("10-K", YEARS, **earlier)
    assert facts.keys() == {"cloud_fy", "cloud_fy_yoy", "segments"}
    assert reason in facts["segments"].missing


@needs_shared
@pytest.mark.parametrize(("form", "iphone"), [("8-K", [44_582]), ("10-Q/A", [40_000]), ("10-K/A", [])])
def test_a_fourth_quarter_takes_the_amended_10_q_and_no_amended_10_k(
    serve, monkeypatch, tmp_path, form, iphone
):
    quarter, year = (
        recorded(f"sec/documents/AAPL_{name}.htm.gz") for name in ("10-Q_2025-08-01", "10-K_2024-11-01")
    )
    last = year if form == "10-K/A" else quarter.replace(b">44,582<", b">40,000<")
    filings = ("10-Q", "2025-08-01", quarter), ("10-K", "2025-11-03", year), (form, "2025-12-01", last)
    invent(start(serve, monkeypatch), *filings)
    company = Edgar(tmp_path, offline=False).company("ACME", DAY)
    rows = [row for each in company.segments_last_quarter if each.name == "iphone" for row in each.rows]
    assert [row.value / 10**6 for row in rows if row.start == date(2025, 3, 30)] == iphone


def test_every_ending_gives_the_same_name():
    assert {segment_name(f"X/segment_a_b_{ending}") for ending in ("q", "yoy", "fy", "fy_yoy")} == {"a_b"}
