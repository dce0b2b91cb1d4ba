import pytest
from support import Tool, needs_shared
from support.edgar_site import invent, replay, start
from support.loopback import FAILURES, recorded

from tool.sources.sec.outline import Outline
from tool.sources.sec.plain_text import Paragraph, paragraphs_of
from tool.sources.sec.sections import sections_of

FOLDER = "/Archives/edgar/data/1/000000000126000000"
COVER = "<html><body><p>FORM 8-K</p>" + "<p>A made-up cover page.</p>" * 20


@pytest.fixture
def sec(serve, monkeypatch):
    return start(serve, monkeypatch)


def follow(tool, reply):
    return tool(reply.ok().json["next_actions"][0]["command"].removeprefix("tool "))


@needs_shared
def test_a_list_leads_to_an_overview_and_that_to_a_section(sec, tool):
    replay(sec)
    listed = tool("filing list aapl --form 10k --date 2025-10-29 --limit 0")
    assert listed.data[0]["accession"] == "0000320193-24-000123"
    overview = follow(tool, listed)
    assert len(overview.data["sections"]) == 24
    assert follow(tool, overview).data["text"].startswith("Item 1A. Risk Factors\nThe Company")
    assert len(sec.requests) == 3


@needs_shared
def test_the_pages_of_a_section_add_up_to_it(sec, tool):
    replay(sec)
    call = "filing read NVDA 0001045810-25-000209 --section legal --limit"
    page, pages = tool(f"{call} 2"), []
    while "text" in page.data:
        pages.append(page.data["text"])
        page = follow(tool, page)
    assert len(pages) > 1
    assert "\n".join(pages) == tool(f"{call} 0 --offline").data["text"]
    assert "ends at line" in tool(f"{call} 2 --from 999").refused("usage", 2)


@needs_shared
@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("AAPL --section financials", "Other income/(expense), net | (171) | 142 | (698) | 250"),
        ("AAPL --section 1a", "Item 1A. Risk Factors"),
        ("AAPL 10-K --section 'Item 7A'", "Interest Rate Risk"),
        ("NVDA 10-K --section MD&A", "Item 7. Management's Discussion"),
        ("NVDA 10-K --section 'mine safety'", "Item 4."),
    ],
)
def test_a_section_is_found_by_name_number_or_words(sec, tool, call, words):
    replay(sec)
    text = tool(f"filing read {call} --date 2025-10-29").data["text"]
    assert words in text
    assert len(text.splitlines()) <= 30


@needs_shared
def test_an_8k_comes_with_its_earnings_release(sec, tool):
    invent(sec, ("8-K", "2026-03-06", recorded("sec/documents/NVDA_8-K_2026-03-06.htm"), "5.02,9.01"))
    assert "exhibits could not be had" in tool("filing read ACME 8-K").data["warnings"][0]
    exhibit = recorded("sec/documents/BKE_8-K_2024-11_EX-99.1.htm")
    sec.replies[f"{FOLDER}/0000000001-26-000000.txt"] = b"<SEC-DOCUMENT>\n%s\n</SEC-DOCUMENT>\n" % exhibit
    overview = tool("filing read ACME 8-K")
    assert [each["name"] for each in overview.data["sections"]] == ["cover", "5.02", "9.01", "exhibit-99.1"]
    assert "THIRD QUARTER" in follow(tool, overview).data["text"].upper()


@pytest.mark.parametrize("reply", [FAILURES["html"][0], FAILURES["no body"][0], COVER.encode()])
def test_a_notice_or_half_a_document_is_not_kept(sec, tool, reply):
    invent(sec, ("8-K", "2026-03-06", [reply, f"{COVER}</body></html>".encode()]))
    assert "not the data" in tool("filing read ACME 8-K").refused("unavailable")
    assert tool("filing read ACME 8-K").data["sections"][0]["lines"] == 21


def test_a_filing_s_words_cannot_pose_as_the_tool_s(sec, tool):
    body = (
        "<p>Item 8.01 Other</p><p>Next:&#27;[2J&#x202e;</p><p style='display:none'>Unseen</p></body></html>"
    )
    invent(sec, ("8-K", "2026-03-06", (COVER + body).encode()))
    shown = tool("filing read ACME 8-K --section 8.01 --format text").ok().out
    assert "1 > Item 8.01 Other\n2 > Next:[2J\n\n" in shown


def test_wrong_calls_say_what_there_is(sec, tool, monkeypatch):
    invent(sec, ("8-K", "2026-03-06", f"{COVER}</body></html>".encode()))
    assert "no '10-K'" in tool("filing read ACME 10-K").refused("unknown_filing")
    assert "It has: text" in tool("filing read ACME 8-K --section mda").refused("unknown_section")
    assert "lists no company" in tool("filing list VOO").refused("not_a_filer")
    assert follow(tool, tool("filing list ACME --form 4")).data[0]["form"] == "8-K"
    monkeypatch.delenv("TOOL_SEC_CONTACT")
    assert "TOOL_SEC_CONTACT" in tool("filing list ACME").refused("bad_setting", 2)


@pytest.mark.parametrize("verb", ["list", "read"])
def test_a_sample_book_asks_for_nothing(sec, demo, verb):
    assert "fictional" in Tool(demo)(f"filing {verb} NVDA").ok().json["meta"]["note"]
    assert not sec.requests


def test_a_footnote_s_mark_is_not_a_digit():
    (row,) = paragraphs_of("<table><tr><td>$</td><td>12<sup>3</sup></td><td>(4</td><td>)</td></tr></table>")
    assert row.text == "$12^3 | (4)"


def test_contents_references_and_page_headers_start_no_section():
    lines = [
        "Item 1A. | Risks | 4",
        "Item 7. | Results | 9",
        "Item 1A. Risks",
        "Item 7 has more.",
        "Item 1A",
        "x",
    ]
    sections = sections_of("10-K", Outline([*map(Paragraph, [*lines, "Item 7. Results"])])).sections
    assert [(each.name, len(each.lines)) for each in sections] == [
        ("cover", 2),
        ("risk-factors", 4),
        ("mda", 1),
    ]
