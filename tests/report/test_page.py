"""`report.html`, as a file."""

import json
import os
import shutil
from decimal import Decimal

import pytest
from selectolax.lexbor import LexborHTMLParser
from support import Tool, git, write

from tool.automation.announce import summary_of
from tool.book import runs
from tool.book.reader import Book
from tool.report.model import Paragraph, Place, Report, Section
from tool.report.page import page_of
from tool.report.sealed import read_report


def latest(book):
    return sorted((book / "reviews").glob("*-weekly"))[-1]


def test_any_run_is_rendered_again_from_its_own_files(demo):
    run = latest(demo)
    written = (run / "report.html").read_text()
    (run / "report.html").unlink()
    for folder in ("holdings/accounts", "holdings/prices"):
        shutil.rmtree(demo / folder)
    assert demo / Tool(demo)("report").data["page"] == run / "report.html"
    assert (run / "report.html").read_text() == written
    assert "report.html" not in git(demo, "status", "--porcelain") + git(demo, "ls-files")


def test_the_page_has_the_tables_of_the_markdown(demo):
    run = latest(demo)
    page = LexborHTMLParser((run / "report.html").read_text())
    rows = [line for line in (run / "report.md").read_text().splitlines() if line.startswith("| ")]
    drawn = ([cell.text().replace("\u2060", "") for cell in row.css("th, td")] for row in page.css("tr"))
    # In their order, among the tables that only the page has.
    assert (
        rows
        and [row for row in rows if [cell.strip(" *") for cell in row[1:-1].split("|")] not in drawn] == []
    )


def test_a_card_and_a_triage_have_pages_too(swing_demo):
    tool = Tool(swing_demo)
    assert "<h1>Decision card of" in (swing_demo / tool("report").data["page"]).read_text()
    name = tool("review gather --depth light --offline").data["run"]
    assert "<h1>Triage of" in (swing_demo / tool(f"report {name}").data["page"]).read_text()


def test_open_hands_the_page_to_the_browser(demo, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    said = Tool(demo)("report --open --format text").out
    assert opened == [(latest(demo) / "report.html").as_uri()]
    assert "No browser was found" in said


def test_calibration_is_drawn_against_the_diagonal(demo):
    run = latest(demo)
    write(
        run, {"inputs/charts.json": json.dumps({"reliability": [{"stated": 0.8, "observed": 0.25, "n": 12}]})}
    )
    page = LexborHTMLParser(
        page_of(runs.Run(Book(demo), run.name), read_report("# Review\n\n## Calibration\n"))
    )
    dot = page.css_first("circle").attributes
    assert [Decimal(dot[axis].rstrip("%")) for axis in ("cx", "cy")] == [80, 75]
    assert page.css_first("text.dot").text() == "n=12"


def earlier_links(page):
    links = (each.attributes["href"] for each in LexborHTMLParser(page.read_text()).css("a"))
    return {(page.parent / href).resolve() for href in links if href.startswith("..")}


def test_a_fresh_clone_gets_the_pages_that_are_linked(demo):
    pages = sorted(demo.glob("reviews/*-weekly/report.html"))
    for page in pages:
        page.unlink()
    pages[-2].write_text("<body>A page of 0.1.0")
    Tool(demo)("report").ok()
    assert earlier_links(pages[-1]) == set(pages[:-1])
    assert earlier_links(pages[-2]) == {*pages[:-2], pages[-1]}
    assert earlier_links(pages[0]) == {pages[1]}
    assert all(page.exists() for page in pages)


def test_an_earlier_page_is_written_again_only_after_a_verdict_on_it(demo):
    first, second, *_ = sorted(demo.glob("reviews/*-weekly/report.html"))
    for page in (first, second):
        page.write_text(page.read_text() + "<!-- kept -->")
    write(second.parent, {"verdicts.yaml": "{}"})
    os.utime(second.parent / "verdicts.yaml", (0, second.stat().st_mtime + 1))
    Tool(demo)("report").ok()
    assert ["<!-- kept -->" in page.read_text() for page in (first, second)] == [True, False]


def test_an_earlier_run_that_cannot_be_read_costs_only_its_link(demo):
    first, *others, last = sorted(demo.glob("reviews/*-weekly/report.html"))
    first.unlink()
    write(first.parent, {"report.json": "{"})
    Tool(demo)("report").ok()
    assert earlier_links(last) == set(others)


def test_the_page_that_is_sent_to_the_phone_links_to_no_other_file(demo):
    _, (_, page) = summary_of(runs.find_run(Book(demo)))
    assert 'href="..' not in page and 'href="..' in (latest(demo) / "report.html").read_text()


@pytest.mark.parametrize(
    ("words", "linked"),
    [
        ("Sell BRK.B, then ON. ON again.", ["BRK.B", "ON"]),
        ("A rise in grid-build, on energy", ["grid-build"]),
        ("ONLY ON/close, off-grid-build or X.ON", []),
    ],
)
def test_a_name_is_a_link_only_where_it_cannot_be_another_word(demo, words, linked):
    places = [
        *(Place("holding", each) for each in ("BRK.B", "ON", "A")),
        Place("thesis", "grid-build"),
        Place("thesis", "energy"),
    ]
    report = Report("Review", [Paragraph(words)], [Section(each.name, [], each) for each in places])
    line = LexborHTMLParser(page_of(runs.find_run(Book(demo)), report)).css_first("p")
    assert (line.text(), [each.text() for each in line.css("a")]) == (words, linked)
