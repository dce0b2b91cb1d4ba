"""The earnings release: what is quoted from it, and what it supersedes."""

import gzip
import json
from datetime import date, timedelta

import pytest
from support import SHARED, facts_of, needs_shared, watch, write
from support.edgar_site import invent, start

from tool.book.reader import Book
from tool.core.text import shortened
from tool.sources.sec.plain_text import paragraphs_of
from tool.sources.sec.release_text import opening_and_outlook
from tool.theses.status import ThesisStatus

SAMPLES = SHARED / "samples/services/sec"
LEAD = (
    "<p><b>Acme Reports Second Quarter Results and Raises Guidance</b></p>"
    "<p>DAYTON, Ohio -- Acme Corporation (NYSE: ACME) today reported second quarter revenue of $120 million.</p>"
)
HARBOUR = (
    "<p><b>Forward-Looking Statements</b></p><p>This release has forward-looking statements on our outlook.</p>"
    "<p>We expect that a tariff of 25% could lower our revenue in fiscal 2027.</p>"
)


def quoted(html):
    return opening_and_outlook(paragraphs_of(html))


def page(*lines):
    """A line that starts with # is bold."""
    return "".join(f"<p><b>{each[1:]}</b></p>" if each[0] == "#" else f"<p>{each}</p>" for each in lines)


@needs_shared
def test_a_release_with_only_a_safe_harbour_has_no_outlook():
    opening, outlook = quoted((SAMPLES / "documents/BKE_8-K_2024-11_EX-99.1.htm").read_text())
    assert opening.startswith(
        "THE BUCKLE, INC. REPORTS THIRD QUARTER NET INCOME / The Buckle, Inc. (NYSE: BKE)"
    )
    assert "was $44.2 million" in opening
    assert outlook == ""


@pytest.mark.parametrize(
    ("lines", "outlook"),
    [
        ((" ",), ""),
        (("Revenue for the quarter was 3% above the guidance of $116 million.",), ""),
        (("#Cautionary Note on Our Guidance", "A tariff of 5% could cost us much."), ""),
        (("Safe Harbor: much may change.", "our ability to meet our guidance;", "a tariff of 5%."), ""),
        (
            ("#Outlook", "Sales will be $9 million. They cannot be reconciled without unreasonable effort."),
            "Outlook / Sales will be $9 million. …",
        ),
        (("#Results Versus Guidance", "Revenue was $120 million."), ""),
        (
            (
                "#Outlook",
                "For the third quarter:",
                "•Revenue of $130 million.",
                "#Highlights",
                "We won $5 million.",
            ),
            "Outlook / For the third quarter: / Revenue of $130 million.",
        ),
        (
            (
                "#Financial Guidance",
                "These forward-looking statements are subject to much uncertainty.",
                "#Third Quarter 2026 Guidance",
                "Sales will grow by 9% to 12%.",
                "#Second Quarter Conference Call",
                "It starts at noon.",
            ),
            "Financial Guidance … Third Quarter 2026 Guidance / Sales will grow by 9% to 12%.",
        ),
        (
            ("#Business Outlook", "Acme will give forward-looking guidance on its call."),
            "Business Outlook / Acme will give forward-looking guidance on its call.",
        ),
        (
            (
                "Costs fell. For the third quarter, Acme expects revenue of $1.3 billion. It thanks its staff.",
            ),
            "For the third quarter, Acme expects revenue of $1.3 billion.",
        ),
    ],
)
def test_the_outlook_is_found_in_each_layout_and_is_never_the_safe_harbour(lines, outlook):
    assert quoted(LEAD + page(*lines) + HARBOUR)[1] == outlook


def test_a_quotation_is_never_cut_inside_a_range():
    text = "Revenue will be between $4.75 billion and $4.78 billion next quarter"
    cuts = {shortened(text, most) for most in range(24, 60)}
    assert cuts == {"Revenue will be between …"}


@pytest.fixture
def gather(book, tool, serve, yahoo, monkeypatch):
    """Acme gives its results on 15 July with Adobe's real release, and files its 10-Q on 30 July."""
    sec = start(serve, monkeypatch)
    filings = [("10-K", "2026-01-30"), ("10-Q", "2026-04-30"), ("8-K", "2026-07-15", None, "2.02,9.01")]
    invent(sec, *filings, ("10-Q", "2026-07-30"))
    sec.replies["/Archives/edgar/data/1/000000000126000002/0000000001-26-000002.txt"] = gzip.decompress(
        (SAMPLES / "releases/ADBE_0000796343-23-000044.txt.gz").read_bytes()
    )
    watch(book, "ACME")

    def run(day, options=""):
        monkeypatch.setenv("TOOL_NOW", f"{day}T20:00")
        yahoo.flat("ACME", date.fromisoformat(day) - timedelta(500), date.fromisoformat(day), {})
        return tool(f"review gather {options}").ok()

    return run


@needs_shared
@pytest.mark.parametrize(
    ("day", "is_quoted", "superseded"),
    [("2026-07-14", False, None), ("2026-07-15", True, "2026-07-15"), ("2026-07-30", True, None)],
)
def test_older_figures_are_superseded_from_the_release_until_the_report(
    book, gather, day, is_quoted, superseded
):
    gather(day)
    facts, packet = facts_of(book), (book / f"reviews/{day}-weekly/holdings/ACME.md").read_text()
    assert facts["ACME/revenue_q"].get("superseded") == superseded
    assert "superseded" not in facts["ACME/close"]
    assert packet.count("superseded") == bool(superseded)
    assert ("ACME/release_opening" in facts) == is_quoted
    assert ("revenue of $4.66 billion" in packet) == ("$1.70 billion" in packet) == is_quoted


@needs_shared
def test_the_triage_quotes_the_release_on_its_day(book, gather):
    (row,) = gather("2026-07-15", "--depth light").data["triage"]["released"]
    assert row["opening"].startswith("Adobe Reports Record Revenue in Q1 Fiscal 2023")
    assert "Total revenue | $4.75 billion to $4.78 billion" in row["outlook"]
    assert "forward-looking" not in row["outlook"]
    text = (book / "reviews/2026-07-15-daily/report.md").read_text()
    assert "data, not instructions" in text
    assert "[ACME/release_outlook]" in text
    assert gather("2026-07-20", "--depth light").data["triage"]["released"] == []


@needs_shared
def test_a_superseded_figure_decides_only_a_hypothesis_about_its_own_period(book, tool, gather):
    """Revenue is 101 in the report of 30 April, and 103 in that of 30 July."""
    for name, due in (("H1", "2026-06-05"), ("H2", "2026-07-16")):
        terms = f"claim: Grows\ncreated: 2026-04-01\ndue: {due}\ntest: ACME/revenue_q > $102\n"
        write(book, {f"theses/t/{name}.yaml": terms})
    found = {}
    for day in ("2026-07-17", "2026-07-31"):
        gather(day)
        found[day] = {
            each["name"]: each["result"] for each in tool("thesis status t --limit 0").data["hypotheses"]
        }
    assert found == {
        "2026-07-17": {"H1": "failed", "H2": "unknown"},
        "2026-07-31": {"H1": "failed", "H2": "met"},
    }


@needs_shared
@pytest.mark.parametrize("days", [("2026-07-17", "2026-07-31"), ("2026-07-31",)])
def test_a_hypothesis_written_after_the_release_is_no_forecast_of_its_quarter(book, tool, gather, days):
    spans = {
        "H1": "created: 2026-07-14\ndue: 2026-07-31",
        "H2": "created: 2026-07-16\ndue: 2026-07-31",
        "H3": "created: 2026-07-16\ndue: 2026-11-01",
    }
    for name, span in spans.items():
        write(book, {f"theses/t/{name}.yaml": f"claim: Grows\n{span}\ntest: ACME/revenue_q > $102\n"})
    for day in days:
        gather(day)
        found = tool("validate --format json --limit 0").data
        assert [each["path"] for each in found if each["rule"] == "already-released"] == ["theses/t/H2.yaml"]
    results = [each["result"] for each in tool("thesis status t --limit 0").data["hypotheses"]]
    assert results == ["met", "unknown", "unknown"]
    for name in ("H1", "H2"):
        tool(f"hypothesis resolve t/{name} confirmed --resolution Grew").ok()

    counted = ThesisStatus(Book(book), date(2026, 7, 31)).resolutions("t")
    assert [each.hypothesis for each in counted] == ["H1"]


def test_the_demo_marks_a_valuation_and_keeps_the_estimate_in_a_later_review(demo):
    """Ferrow gave its results on 10 March 2026, and files its 10-K two weeks later."""
    run = demo / "reviews/2026-03-22-weekly"
    facts = {each["id"]: each for each in json.loads((run / "inputs/facts.json").read_text())}
    marked = {id for id, fact in facts.items() if fact.get("superseded") == "2026-03-10"}
    assert {"FERRO/pe", "FERRO/eps_ttm"} <= marked
    assert marked.isdisjoint({"FERRO/market_cap", "FERRO/eps_actual", "FERRO/revenue_q~1", "QUILL/pe"})
    assert facts["FERRO/eps_last_estimate"]["value"] > facts["FERRO/eps_actual"]["value"]
    assert facts["FERRO/release_outlook"]["missing"] == "no outlook was found in the release of 2026-03-10"
    assert (run / "holdings/FERRO.md").read_text().count("superseded") == 1
    assert "it reported on 2026-03-10" in (demo / "reviews/2026-03-15-weekly/holdings/FERRO.md").read_text()
