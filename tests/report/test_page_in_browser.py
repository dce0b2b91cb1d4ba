"""`report.html` in a real browser with scripts off, on a phone and a desktop."""

import json
import re
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import sync_playwright
from support import Tool, score, write

from benchmarks.generate import LAST_REVIEW, generate
from tool.book import runs
from tool.book.reader import Book
from tool.core import clock
from tool.report.page import page_of
from tool.report.sealed import read_report
from tool.review.closing import finalize
from tool.sources import sample_context

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
PHONE, TABLET, DESKTOP = (360, 740), (780, 1000), (1280, 800)
# A4, inside the page's margins.
PAPER = (680, 1000)
HOLDINGS = "details:has(> [id^=holding-])"
HEADLINE = "Quillon <img src=x onerror=f()><script>alert(2)</script> [x](javascript:f()) **up** [QUILL/pe]"
PROSE = """
    # Risk and drift

    <iframe src="http://127.0.0.1:9/"></iframe> ![pixel](http://127.0.0.1:9/p.png) [run](javascript:alert(4))
    <mailto:a@example.com> [story](https://example.com/story) waaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaay
"""


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no Chromium is on the PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--host-resolver-rules=MAP * ~NOTFOUND"])


@pytest.fixture(scope="module")
def tab(browser):
    page = browser.new_page(java_script_enabled=False)
    page.set_default_timeout(10_000)
    return page


@pytest.fixture(scope="module")
def pages(browser, _demo, _swing_demo, tmp_path_factory):
    """`text` is the demo's page as drawn from its Markdown alone, as a run of 0.1.0 is."""
    large = tmp_path_factory.mktemp("large") / "book"
    generate(large, symbols=47, weeks=1, transactions=60, sales=False)
    with clock.set_to(str(LAST_REVIEW)):
        finalize(large)
    books = {"demo": _demo, "large": large, "card": _swing_demo}
    found = {name: max(root.glob("reviews/*/report.html")) for name, root in books.items()}
    run, text = runs.find_run(Book(_demo)), large.parent / "text.html"
    text.write_bytes(page_of(run, read_report(run.read(runs.REPORT).decode()), lambda name: False))
    return found | {"text": text}


@pytest.fixture
def visit(tab, pages):
    def opened(name, size, scheme="light", media="screen"):
        tab.goto("about:blank")
        tab.set_viewport_size({"width": size[0], "height": size[1]})
        tab.emulate_media(color_scheme=scheme, media=media)
        tab.goto(pages.get(name, name).as_uri())
        return tab

    return opened


def in_view(locator):
    """Whether all of it is on the screen, with nothing over its last line."""
    return locator.evaluate("""each => {
        const box = [...each.getClientRects()].at(-1);
        return each.getBoundingClientRect().top >= 0
            && each.contains(document.elementFromPoint(box.left + box.width / 2, box.bottom - 2))
    }""")


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


def sticking_out(page):
    """What passes the edge of the screen, or of its own cell."""
    return page.evaluate("""[...document.querySelectorAll('main :is(p, li, td, th, dd, table, figure, summary)')]
        .filter(each => each.getBoundingClientRect().right > innerWidth
            || each.matches('td, th, dd') && each.scrollWidth > each.clientWidth + 7)
        .map(each => each.textContent.slice(0, 60))""")


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
@pytest.mark.parametrize("name", ["demo", "large"])
def test_the_first_screen_has_the_worth_the_lead_and_the_trades(visit, name, size):
    page = visit(name, size)
    worth, lead = page.locator(".opening .key > div").all()
    assert re.search(r"Worth\s+\$\d", worth.inner_text()) and in_view(worth)
    assert re.search(r"index fund\s+\$\d", lead.inner_text()) and in_view(lead)
    for figure in page.locator(".opening .key dd:not(.note)").all():
        assert figure.bounding_box()["height"] < 40, "a figure is split over two lines"
    trades = page.locator("#section-The-plan > ol > li > strong").all()[:3]
    assert len(trades) == 3 and all(map(in_view, trades))


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
@pytest.mark.parametrize("name", ["demo", "large"])
def test_a_trade_leads_to_its_holding_and_back(visit, name, size):
    page = visit(name, size)
    link = page.locator("#section-The-plan a[href^='#holding-']").first
    symbol = link.get_attribute("href").removeprefix("#holding-")
    assert page.locator(f"{HOLDINGS}[open]").count() == 0
    link.click()
    fold = page.locator(f"{HOLDINGS}[open]")
    assert fold.locator("summary").first.inner_text().startswith(f"{symbol}: ")
    assert in_view(fold.locator("summary").first)
    fold.locator(".back").get_by_role("link", name="The plan").click()
    assert in_view(link)

    fold.locator("a[href^='#thesis-']").first.click()
    assert page.locator("details[open] > [id^=thesis-]:target").count() == 1
    fold.locator("summary").first.click()
    assert fold.count() == 0
    page.get_by_role("link", name="Top", exact=True).click()
    assert in_view(page.locator("h1"))


def test_47_folded_holdings_take_few_screens_and_each_is_two_taps_away(visit):
    page = visit("large", PHONE)
    heights = page.locator(HOLDINGS).evaluate_all("folds => folds.map(each => each.offsetHeight)")
    assert len(heights) == 47 and sum(heights) < 8 * PHONE[1]
    page.locator(HOLDINGS).last.scroll_into_view_if_needed()
    page.locator(".bar").get_by_role("link", name="Holdings").click()
    symbols = page.locator(".index a").all()
    assert len(symbols) == 47 and in_view(symbols[0]) and in_view(symbols[-1])
    page.get_by_role("link", name="Contents").click()
    assert all(map(in_view, page.locator("#contents a:visible").all()))


@pytest.mark.parametrize("name", ["demo", "large", "card", "text"])
def test_no_link_is_dead_and_nothing_scrolls_sideways(visit, name):
    page = visit(name, PHONE)
    ids = page.locator("[id]").evaluate_all("all => all.map(each => each.id)")
    assert len(ids) == len(set(ids))
    for href in page.locator("a").evaluate_all("all => all.map(each => each.href)"):
        link = urlsplit(href)
        if link.scheme == "file":
            assert unquote(link.fragment) in ids if link.fragment else Path(unquote(link.path)).is_file(), (
                href
            )
    marks = page.locator("button").evaluate_all("all => all.map(each => each.getAttribute('popovertarget'))")
    assert marks and set(marks) <= set(ids)
    unfold(page)
    for width, height in (PHONE, TABLET, DESKTOP):
        page.set_viewport_size({"width": width, "height": height})
        assert (sticking_out(page), page.evaluate("document.documentElement.scrollWidth")) == ([], width)


def test_a_card_lists_the_facts_that_it_cites(visit):
    page = visit("card", PHONE)
    page.locator("#contents").get_by_role("link", name="Facts cited").click()
    assert in_view(page.locator("details[open] li").first)


def test_an_earlier_report_is_a_click_away(visit):
    page = visit("demo", DESKTOP)
    earlier = page.locator("#contents a[href^='..']").first
    day = earlier.inner_text()
    earlier.click()
    page.wait_for_url(f"**/{day}-weekly/report.html")
    assert page.locator("h1").inner_text() == f"Review of {day}"


def contrast(one, other):
    """As WCAG 2 defines it."""

    def light(color):
        parts = [int(each) / 255 for each in re.findall(r"\d+", color)[:3]]
        red, green, blue = (x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4 for x in parts)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    return max(light(one), light(other)) / min(light(one), light(other))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_can_be_read_in_light_and_dark(visit, scheme):
    page = visit("demo", PHONE, scheme)
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (contrast(paper, "rgb(0, 0, 0)") < 2) == (scheme == "dark")
    pairs = page.evaluate("""[...new Set([...document.querySelectorAll('body *:not(svg *)')].map(each => {
        let under = each;
        while (getComputedStyle(under).backgroundColor == 'rgba(0, 0, 0, 0)') under = under.parentElement;
        const style = getComputedStyle(under);
        return each.matches(':empty:not(button)') ? '' : `${getComputedStyle(each).color}|${style.backgroundColor}`
    }))].filter(Boolean)""")
    assert len(pairs) > 3 and [each for each in pairs if contrast(*each.split("|")) < 4.5] == []


@pytest.mark.parametrize("name", ["demo", "large"])
def test_print_is_dark_on_light_with_every_fold_open_and_nothing_clipped(visit, name):
    page = visit(name, PAPER, "dark", "print")
    assert contrast(page.evaluate("getComputedStyle(document.body).color"), "rgb(255, 255, 255)") > 10
    assert page.locator("nav:visible, .back:visible").count() == 0
    assert set(
        page.locator(".fold, svg *").evaluate_all("all => all.map(each => each.checkVisibility())")
    ) == {True}
    assert sticking_out(page) == []
    assert "on 2026-" in page.locator(f"{HOLDINGS} .evidence").first.inner_text()
    assert page.locator(f"{HOLDINGS} .evidence").first.evaluate("each => each.checkVisibility()")


@pytest.mark.parametrize(("name", "size"), [("demo", PHONE), ("large", DESKTOP)])
def test_the_keyboard_reaches_a_holding_and_a_source_with_its_focus_seen(visit, name, size):
    page = visit(name, size)

    def tab_to(selector):
        for _ in range(20):
            page.keyboard.press("Tab")
            focused = page.locator(":focus")
            assert focused.evaluate("each => getComputedStyle(each).outlineStyle") == "solid"
            assert in_view(focused)
            if focused.evaluate("(each, selector) => each.matches(selector)", selector):
                return page.keyboard.press("Enter")
        pytest.fail(f"{selector} was not reached")

    tab_to("li a[href^='#holding-']")
    tab_to(f"{HOLDINGS}[open] .cite")
    assert "As of" in page.locator("[popover]:visible").inner_text()
    page.keyboard.press("Escape")
    assert page.locator("[popover]:visible").count() == 0 and page.locator(".cite:focus").count() == 1
    tab_to("summary")
    assert page.locator("details[open] > summary:focus").count() == 1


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


def test_outside_text_stays_text_and_a_mark_opens_its_fact(browser, marked_up):
    run, news = marked_up
    page, events = browser.new_page(), []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.goto((run / "report.html").as_uri())

    assert events == [(run / "report.html").as_uri()]
    assert page.locator("script, img, iframe, link, object").count() == 0
    assert page.locator("main a:not([href^='#'], [href^='..'])").evaluate_all(
        "links => links.map(link => link.href)"
    ) == ["http://127.0.0.1:9/p.png", "https://example.com/story"]
    assert page.get_by_role("heading", name="Risk and drift").count() == 1

    unfold(page)
    assert "QUILL/return_1m" not in page.locator("body").inner_text()
    story, price = page.locator("li", has_text="There is a story").first.locator(".cite").all()[:2]
    note = page.locator("[popover]:visible")
    assert note.count() == 0
    story.click()
    fetched = runs.Run(Book(run.parent.parent), run.name).manifest.batches["news:QUILL"].fetched
    assert "<script>alert(2)</script>" in news["text"] and news["text"] in note.inner_text()
    assert f"sample, fetched {fetched[:10]} {fetched[11:16]} UTC{fetched[-6:]}" in note.inner_text()
    note.get_by_role("button", name="Close").click()
    price.click()
    assert re.search(r"QUILL: Price return, 1 month\s+-?[\d.]+%\s+As of\s+2026-", note.inner_text())
    assert "sample, fetched" in note.inner_text()
