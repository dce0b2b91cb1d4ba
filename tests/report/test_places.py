"""A holding's and a thesis's place on the page, and the chart of the lead over the index."""

import json
import re
from decimal import Decimal

import pytest
from selectolax.lexbor import LexborHTMLParser
from support import Tool, account, replace, score, watch, write
from support.yahoo_server import weekdays

from tool.book import runs
from tool.book.reader import Book
from tool.core.doubts import Doubt
from tool.facts.citations import dated
from tool.facts.model import inherit_doubts
from tool.facts.store import FactLines, load_facts, to_json
from tool.report.page.company import company

FIRST, SECOND = "2026-03-08", "2026-03-15"
ACCOUNT = "holdings/accounts/a.yaml"


def closes(before, after):
    days = weekdays("2025-03-03", "2026-03-31")
    return "date,close\n" + "".join(f"{day},{before if day < '2026-03-09' else after}\n" for day in days)


@pytest.fixture
def gather(book, tool, monkeypatch):
    """$10,000 put in, and 50 BIG bought at $100. On 9 March BIG goes to $102 and SPY from $100 to $105."""
    rows = ("type: deposit, amount: 10000", "type: buy, symbol: BIG, shares: 50, price: 100")
    write(book, {ACCOUNT: account(*(f"date: 2025-04-01, {row}" for row in rows))})
    write(book / "holdings/prices", {"BIG.csv": closes(100, 102), "SPY.csv": closes(100, 105)})
    watch(book, "BIG")

    def run(day):
        monkeypatch.setenv("TOOL_NOW", day)
        return book / "reviews" / tool("review gather --offline").data["run"]

    return run


@pytest.fixture
def first(gather, tool):
    run = gather(FIRST)
    score(run, "BIG", 6, 6, 6, 6, why="It closed at $100.00 [BIG/close].")
    tool("review finalize").ok()
    return run


def page_in(book):
    return LexborHTMLParser((book / Tool(book)("report").data["page"]).read_text())


def fold(page, id):
    return page.css_first(f'[id="{id}"]').parent


def words(node):
    return " ".join(node.text().replace("\u2060", "").split())


def figure(node, caption):
    return next(each for each in node.css("figure") if caption in each.css_first("figcaption").text())


def rows(node):
    return [[cell.text() for cell in row.css("td")] for row in node.css("tbody tr")]


def last_point(chart):
    """In dollars, read off the drawn line against the labels of the axis."""
    labels = [each for each in chart.css("text") if "$" in each.text()]
    low, high = (Decimal(re.sub("[$,]", "", each.text())) for each in (labels[0], labels[-1]))
    down = Decimal(chart.css_first("polyline.own").attributes["points"].rpartition(",")[2])
    return high - (high - low) * down / 100


def test_the_lead_ends_where_tool_performance_does_and_a_deposit_does_not_move_it(book, tool, gather):
    with (book / ACCOUNT).open("a") as file:
        file.write("  - {date: 2026-03-11, type: deposit, amount: 90000}\n")
    gather(SECOND)
    chart = figure(page_in(book), "Your lead")
    # BIG made $100, where the $10,000 would have made $500.
    assert tool("performance").data["benchmarks"][0]["ahead"] == -400
    assert last_point(chart) == -400
    assert "$400.00 behind SPY" in chart.css_first(".legend").text()
    assert "$400.00 behind SPY" in chart.css_first("svg").attributes["aria-label"]


def test_the_demos_lead_agrees_with_tool_performance(demo, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-22")
    ahead = Tool(demo)("performance").data["benchmarks"][0]["ahead"]
    assert float(last_point(figure(page_in(demo), "Your lead"))) == pytest.approx(float(ahead), abs=0.5)


def test_a_holding_and_its_thesis_tell_what_they_made_against_the_index(book, gather):
    gather(SECOND)
    page = page_in(book)
    holding, thesis = fold(page, "holding-BIG"), fold(page, "thesis-t")
    # Its $5,000 made $100, and would have made $250.
    assert "50.50% of the portfolio, made $100." in words(holding.css_first("summary"))
    assert "made $100 and is $150 behind the index" in words(thesis.css_first("summary"))
    for place in (holding, thesis):
        assert [words(each) for each in place.css("dd:not(.note)")][-2:] == ["$100.00", "-$150.00"]


def test_a_doubted_price_marks_the_holding_its_thesis_and_the_lead(book, gather):
    prices = book / "holdings/prices/BIG.csv"
    prices.write_text(prices.read_text().partition("2026-03-10")[0])
    gather(SECOND)
    page = page_in(book)
    for id in ("holding-BIG", "thesis-t"):
        place = fold(page, id)
        figures = [words(each) for each in place.css("dd:not(.note)")]
        assert figures and all(each.endswith("(provisional)") for each in figures)
        assert "made $100 (provisional)" in words(place.css_first("summary"))
        assert "In doubt." in words(place)
    assert "(provisional)" in figure(page, "Your lead").css_first("figcaption").text()


def test_every_symbol_has_one_folded_place(demo):
    page = page_in(demo)
    places = [each.parent for each in page.css('[id^="holding-"]') if "--" not in each.id]
    titles = [each.css_first("h3").text() for each in places]
    assert titles == ["FERRO: trim", "VOLTA: buy more", "QUILL: hold", "WHOLE: fund", "BRINE: watch"]
    assert all(each.tag == "details" and "open" not in each.attributes for each in places)
    assert "Planned in brokerage: sell 30 FERRO" in words(places[0])


def test_a_preview_charts_its_own_scores_after_the_earlier_ones(book, first, gather):
    score(gather(SECOND), "BIG", 5, 5, 5, 5)
    place = fold(page_in(book), "holding-BIG")
    told = figure(place, "Overall score").css_first("svg").attributes["aria-label"]
    assert told.endswith(f"0.600 on {FIRST}, 0.500 on {SECOND}")
    assert rows(place) == [[SECOND, "hold", "0.500", *"5555"], [FIRST, "hold", "0.600", *"6666"]]


def test_a_carried_reason_keeps_the_figures_of_its_own_review(book, tool, first, gather):
    gather(SECOND)
    tool("review carry").ok()
    tool("review finalize").ok()
    page = page_in(book)
    place = fold(page, "holding-BIG")
    assert f"As written on {FIRST}." in words(place)
    reasons = [each for each in place.css("li") if "It closed at" in each.text()]
    assert len(reasons) == 4
    for each in reasons:
        assert "It closed at $100.00" in words(each) and "unverified" not in words(each)
        assert "$102" not in words(each)
        note = words(page.css_first("#" + each.css_first("button").attributes["popovertarget"]))
        assert "$100.00" in note and "2026-03-06" in note
    assert "50 shares at $102.00" in words(place)


def test_a_citation_is_dated_whatever_its_form():
    text = r"[A/eps_q~1] [A/eps_q\~2] [= A/close / B/close@2026-01-02] [own]"
    assert dated(text, "W") == r"[A/eps_q~1@W] [A/eps_q\~2@W] [= A/close@W / B/close@2026-01-02] [own]"


def test_a_verdict_given_after_the_seal_is_shown_and_stays_text(book, tool, gather):
    run = gather(FIRST)
    score(run, "BIG", 1, 1, 1, 1)
    tool("review finalize").ok()
    tool("decide BIG refuse --why '<b>Too</b> **soon**'").ok()
    place = fold(page_in(book), "holding-BIG")
    assert words(place.css_first("summary")).endswith("Your verdict: refused.")
    assert f"On {FIRST} you refused the call to exit, in this review. Why: <b>Too</b> **soon**" in words(
        place
    )

    score(gather(SECOND), "BIG", 1, 1, 1, 1, why="It is still weak.")
    place = fold(page_in(book), "holding-BIG")
    assert place.css_first("h3").text() == "BIG: exit, refused"
    assert f"in the review of {FIRST}. Why:" in words(place) and "It is still weak." in words(place)


def test_verdicts_that_cannot_be_read_do_not_pass_for_none(book, first):
    write(first, {"verdicts.yaml": "BIG: perhaps\n"})
    assert f"{first.name}/verdicts.yaml cannot be read" in words(fold(page_in(book), "holding-BIG"))


def test_scores_follow_a_company_to_its_new_ticker(book, first, gather):
    with (book / ACCOUNT).open("a") as file:
        file.write("  - {date: 2026-03-10, type: rename, symbol: BIG, to: NEW}\n")
    write(book, {"holdings/prices/NEW.csv": closes(100, 102)})
    replace(book / "theses/t.yaml", "BIG", "NEW")
    score(gather(SECOND), "NEW", 5, 5, 5, 5)
    assert [row[2] for row in rows(fold(page_in(book), "holding-NEW"))] == ["0.500", "0.600"]


def test_a_thesis_has_its_narrative_and_its_hypotheses_as_they_stood(demo):
    replace(demo / "theses/freight-recovery.yaml", "Small carriers", "Large carriers")
    place = fold(page_in(demo), "thesis-freight-recovery")
    assert "Small carriers are going under" in words(place.css_first("blockquote"))
    timeline = figure(place, "Hypotheses")
    assert "confirmed 2026-03-22, which counts against the thesis" in words(timeline)
    # The horizon has 548 days from 2025-04-07. H1 runs from its 322nd to its 449th, and the review is on its 349th.
    stretch, mark = (timeline.css_first(f"line.{name}").attributes for name in ("stretch", "mark"))
    assert (stretch["x1"], stretch["x2"], mark["x1"]) == ("58.8%", "81.9%", "63.7%")


def test_a_high_yield_is_drawn_as_cheap_and_a_high_multiple_as_dear(demo):
    run = runs.find_run(Book(demo))
    facts = {each["id"]: each.get("value") for each in json.loads(run.read(runs.FACTS))}
    dots = figure(fold(page_in(demo), "holding-QUILL"), "Valuation").css("circle")
    across = [float(each.attributes["cx"].rstrip("%")) / 100 for each in dots]
    assert across[0] == pytest.approx(facts["QUILL/pe_percentile_5y"], abs=0.001)
    assert across[-1] == pytest.approx(1 - facts["QUILL/fcf_yield_percentile_5y"], abs=0.001)


def test_a_doubt_travels_to_the_valuation_and_the_quarters(demo):
    run = runs.find_run(Book(demo))
    facts = load_facts(run)
    for id, cause in (("QUILL/close", "a bad tick"), ("QUILL/revenue_q", "a restatement")):
        facts[id] = facts[id]._replace(doubt=Doubt(cause))
    write(demo, {run.path(runs.FACTS): to_json(inherit_doubts(facts).values())})
    _, valuation, revenue, table, *notes = company(FactLines(runs.find_run(Book(demo))), "QUILL")
    assert all(each.text.endswith("(provisional)") for each in valuation.tracks)
    assert revenue.caption.endswith("(provisional)")
    assert [row[0] for row in table.rows[:2]] == ["Dec 2025 (provisional)", "Sep 2025"]
    assert all(cause in str(notes) for cause in ("a bad tick", "a restatement"))
