"""`report.html`, as a file and in a real browser."""

import json
import shutil
from decimal import Decimal

import pytest
from playwright.sync_api import sync_playwright
from selectolax.lexbor import LexborHTMLParser
from support import Tool, git, score, write

from tool.book import runs
from tool.book.reader import Book
from tool.report.page import page_of
from tool.report.sealed import read_report
from tool.sources import sample_context

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
HEADLINE = "Quillon <img src=x onerror=f()><script>alert(2)</script> [x](javascript:f()) **up** [QUILL/pe]"
PROSE = """
    # Risk and drift

    <iframe src="http://127.0.0.1:9/"></iframe> ![pixel](http://127.0.0.1:9/p.png) [run](javascript:alert(4))
    <mailto:a@example.com> [story](https://example.com/story) waaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaay
"""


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
    assert [[cell.text() for cell in row.css("th, td")] for row in page.css("tr")] == [
        [cell.strip() for cell in row[1:-1].split("|")] for row in rows
    ]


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


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no Chromium is on the PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--host-resolver-rules=MAP * ~NOTFOUND"])


@pytest.fixture
def marked_up(demo, monkeypatch):
    """The page of a review that cites a headline full of markup, with more of it in the scorer's words."""
    quill = sample_context._BUSINESSES["QUILL"]._replace(headlines=(HEADLINE,))
    monkeypatch.setitem(sample_context._BUSINESSES, "QUILL", quill)
    tool = Tool(demo)
    run = demo / "reviews" / tool("review gather").data["run"]
    news = next(
        each
        for each in json.loads((run / "inputs/facts.json").read_text())
        if each["id"].startswith("QUILL/news_")
    )
    score(run, "QUILL", 6, 6, 6, 6, why=f"There is a story [{news['id']}], and a price [QUILL/return_1m].")
    write(run, {"summary.md": PROSE})
    tool("review finalize --allow-unscored").ok()
    return run, news


@pytest.mark.parametrize(("width", "scheme", "is_dark"), [(360, "dark", True), (1280, "light", False)])
def test_in_a_browser(browser, marked_up, width, scheme, is_dark):
    run, news = marked_up
    page, events = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme), []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.goto((run / "report.html").as_uri())

    assert events == [(run / "report.html").as_uri()]
    assert page.locator("script, img, iframe, link, object").count() == 0
    assert page.locator("main a").evaluate_all("links => links.map(link => link.href)") == [
        "http://127.0.0.1:9/p.png",
        "https://example.com/story",
    ]
    assert "<script>alert(2)</script>" in news["text"]
    assert page.locator("main").inner_text().count(news["text"]) >= 4
    assert page.get_by_role("button", name="QUILL/pe", exact=True).count() == 0
    assert page.get_by_role("heading", name="Risk and drift").count() == 1

    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.get_by_role("heading", name="Needs a decision").bounding_box()["y"] < 400
    assert all(figure.bounding_box()["width"] > 300 for figure in page.locator("figure").all())
    assert page.locator("figure").count() == 3

    def is_paper_dark():
        return page.evaluate("getComputedStyle(document.body).color.match(/\\d+/)[0] > 128")

    assert is_paper_dark() == is_dark
    note = page.locator("[popover]:visible")
    assert note.count() == 0
    page.get_by_role("button", name=news["id"]).first.click()
    fetched = runs.Run(Book(run.parent.parent), run.name).manifest.batches["news:QUILL"].fetched
    assert news["text"] in note.inner_text()
    assert f"sample, fetched {fetched[:10]} {fetched[11:16]} UTC{fetched[-6:]}" in note.inner_text()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="QUILL/return_1m").first.click()
    assert "sample, fetched" in note.inner_text()
    page.keyboard.press("Escape")

    page.emulate_media(media="print")
    assert not is_paper_dark()
    assert not page.locator("nav").is_visible()
