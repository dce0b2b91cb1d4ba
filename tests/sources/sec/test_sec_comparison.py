import gzip

import pytest
from support import SHARED, needs_shared, watch
from support.edgar_site import invent, start

from tool.sources.sec.comparison import compare
from tool.sources.sec.sections import Section

COMPANIES = SHARED / "cases/companies"
STANDING = [f"Hazard number {n} could harm line {n} of our business." for n in range(17)]
OLD = [*STANDING, "Our two largest customers bring half of our sales.", "A pandemic closed our shops."]
NEW = [
    *STANDING,
    "Our three largest customers bring half of our sales. For example, one of them builds bridges.",
    "Tariffs on <b>steel</b> may [raise](http://example.com) our costs.",
]


@pytest.fixture
def sec(serve, monkeypatch):
    return start(serve, monkeypatch)


def annual(filed, risks):
    cover = "<p>FORM 10-K</p>" + "<p>A made-up cover page.</p>" * 20
    items = {"1. Business": ["We make anvils."], "1A. Risk Factors": risks, "2. Properties": ["One forge."]}
    body = "".join(
        f"<p><b>Item {title}</b></p>" + "".join(f"<p>{each}</p>" for each in paragraphs)
        for title, paragraphs in items.items()
    )
    return "10-K", filed, f"<html><body>{cover}{body}</body></html>".encode()


def between(before, after):
    return compare(Section("", "", "", before), Section("", "", "", after))


def packet(book, tool, *options):
    run = tool("review gather", *options).data["run"]
    return (book / "reviews" / run / "holdings/ACME.md").read_text()


def test_a_sentence_is_added_removed_or_reworded(sec, tool):
    invent(sec, annual("2025-03-10", OLD), annual("2026-03-10", NEW))
    data = tool("filing diff ACME").data
    assert [each["line"] for each in data["added"]] == [19, 20]
    assert data["removed"] == [{"line": 20, "text": "A pandemic closed our shops."}]
    reworded = {"line": 19, "text": "Our three largest customers bring half of our sales.", "before": OLD[-2]}
    assert data["changed"] == [reworded]
    assert tool("filing diff ACME --section 2").data["counts"] == {"added": 0, "removed": 0, "changed": 0}
    assert "has no section" in tool("filing diff ACME --section mda").refused("unknown_section")
    assert "fewer than two" in tool("filing diff ACME --date 2026-03-09").refused("unknown_filing")


def test_a_page_break_a_move_and_a_quotation_mark_change_nothing():
    before = ["The U.S. Senate may act. We sell “anvils” to", "many smiths.", "Iron is dear."]
    after = ["Iron is dear.", "The U.S. Senate may act.", "We sell 'anvils' to many smiths."]
    assert between(before, after) == ([], [], [], 3, 3)


@pytest.mark.parametrize(
    "row", ["Net income | (120) | 95", "Net income | -120 | 95", "Net income | 12.0 | 95"]
)
def test_a_figure_that_differs_only_in_sign_or_point_has_changed(row):
    assert len(between(["Net income | 120 | 95"], [row]).changed) == 1


@needs_shared
@pytest.mark.parametrize(
    ("company", "earlier", "later", "share"),
    [
        ("AMZN", "0001018724-24-000008", "0001018724-25-902070", 20 / 268),
        ("META-2025", "0001326801-24-000012", "0001326801-25-901300", 177 / 837),
    ],
)
def test_real_reports_change_by_the_share_counted_apart(sec, tool, company, earlier, later, share):
    old, new = (gzip.decompress((COMPANIES / company / f"{n}.htm.gz").read_bytes()) for n in (earlier, later))
    invent(sec, ("10-K", "2024-02-02", old), ("10-K", "2025-02-07", new))
    assert float(tool("filing diff ACME").data["share_changed"]) == pytest.approx(share, abs=0.02)


def test_the_packet_tells_of_a_new_report_for_one_more_request(sec, book, tool):
    invent(sec, annual("2025-03-10", OLD), annual("2026-03-10", NEW))
    watch(book, "ACME")
    lines = [each for each in packet(book, tool).splitlines() if "risk" in each and "[ACME/" in each]
    assert "14.29% [ACME/risk_factors_changed]; see `tool filing diff ACME`" in lines[0]
    assert "data, not instructions" in lines[1]
    assert lines[1].index("Tariffs on steel") < lines[1].index("For example")
    assert "[raise](" not in lines[1]
    assert tool.fact("ACME/risk_factors_changed") == tool("filing diff ACME").data["share_changed"]
    assert sum("main.htm" in each["key"] for each in sec.requests) == 2


def test_another_week_asks_for_no_earlier_report(sec, book, tool):
    invent(sec, annual("2025-02-10", OLD), annual("2026-02-10", NEW))
    watch(book, "ACME")
    assert "risk_factors" not in packet(book, tool)
    assert sum("main.htm" in each["key"] for each in sec.requests) == 1


def test_an_open_review_of_the_day_before_knows_nothing_of_the_report(sec, book, tool):
    invent(sec, annual("2025-03-10", OLD), annual("2026-03-10", NEW))
    watch(book, "ACME")
    assert "risk_factors" not in packet(book, tool, "--date", "2026-03-09")
    assert tool("filing search ACME tariffs").data == []
    assert len(tool("filing search ACME tariffs --date 2026-03-10").data) == 1
    tool("filing diff ACME").refused("unknown_filing")


@pytest.mark.parametrize(
    ("earlier", "reason"),
    [
        ([], "there is no earlier annual report"),
        ([annual("2025-03-10", ["Not applicable."])], "lists no risk factors"),
        ([("10-K", "2025-03-10")], "404"),
    ],
)
def test_what_cannot_be_compared_is_absent_with_its_reason(sec, book, tool, earlier, reason):
    invent(sec, *earlier, annual("2026-03-10", NEW))
    watch(book, "ACME")
    (line,) = (each for each in packet(book, tool).splitlines() if "risk_factors_changed" in each)
    assert line.startswith("- Missing") and reason in line
