"""Exhibits, the cache and made-up layouts, through `filing read`."""

import pytest
from support import needs_shared
from support.edgar_site import invent, start
from support.loopback import recorded

from tool.sources.sec import reading

FOLDER = "/Archives/edgar/data/1/000000000126000000"
SUBMISSION = f"{FOLDER}/0000000001-26-000000.txt"
BREAK = '<hr style="page-break-after:always">'


@pytest.fixture
def sec(serve, monkeypatch):
    return start(serve, monkeypatch)


def prose(words):
    return f"{words} " + "So it goes on for a while, as the prose of a report does. " * 8 + f"End of {words}"


def page(*lines):
    """Each # makes a heading smaller, and | makes a row."""

    def block(line):
        if " | " in line:
            return "<table><tr><td>" + line.replace(" | ", "</td><td>") + "</td></tr></table>"
        marks, _, words = line.partition("# ")
        if line.startswith("#"):
            return f'<p style="font-weight:bold;font-size:{14 - 2 * len(marks)}pt">{words}</p>'
        return f'<p style="font-size:10pt">{line}</p>'

    return "".join(map(block, lines))


def document(form, *pages):
    pages = [page(f"FORM {form}", prose("Cover")), *pages]
    body = "".join(f"{each}<p>{number}</p>{BREAK}" for number, each in enumerate(pages, 1))
    return f"<html><body>{body}</body></html>".encode()


def submission(number, body):
    return b"<SEC-DOCUMENT>\n<TYPE>EX-%b\n<TEXT>%b</TEXT>\n</SEC-DOCUMENT>\n" % (number, body)


def text(tool, name, form=""):
    return " ".join(tool(f"filing read ACME {form} --section {name} --limit 0").ok().data["text"].split())


FIGURES = [f"Line {number} | $1,{number:03} | $2,000" for number in range(12)]
ANNUAL_REPORT = document(
    "",
    page(
        "# Financial Review", "3 | Overview", "4 | Risk Factors", "# Controls and Procedures", "5 | Controls"
    ),
    page("# Financial Review", "## Overview", prose("Profit"), "## Risk Management", prose("Credit")),
    page("### Asset/Liability Management", prose("Rates"), "## Risk Factors", prose("Rivals")),
    page("# Controls and Procedures", "## Disclosure Controls and Procedures", prose("Effective")),
    page("# Consolidated Statement of Income", *FIGURES),
    page("# Notes to Financial Statements", "## Note 1: Policies", prose("Estimates")),
    page("## Note 13: Legal Actions", prose("Suits"), "## Note 14: Derivatives", prose("Swaps")),
)


@needs_shared
@pytest.mark.parametrize("path", [f"{FOLDER}/wfc-20241231_d2.htm", SUBMISSION])
def test_items_that_point_to_the_annual_report_are_read_from_it(sec, tool, path):
    invent(sec, ("10-K", "2026-03-06", recorded("sec/reports/WFC_10-K_2025-02-25.htm.gz")))
    alone = tool("filing read ACME --section mda").data
    assert "could not be had" in alone["warnings"][0]
    assert "only refers to exhibit 13" in alone["warnings"][1]
    sec.replies[path] = submission(b"13", ANNUAL_REPORT) if path == SUBMISSION else ANNUAL_REPORT
    for name, first, last in [
        ("mda", "Financial Review Overview Profit", "Rivals"),
        ("risk-factors", "Risk Factors Rivals", "Rivals"),
        ("market-risk", "Asset/Liability Management Rates", "Rates"),
        ("legal", "Note 13: Legal Actions Suits", "Suits"),
        ("controls", "Controls and Procedures Disclosure", "Effective"),
        ("financials", "Consolidated Statement of Income", "Swaps"),
    ]:
        followed = text(tool, name).partition("into this item by reference. ")[2]
        assert followed.startswith(first), name
        assert followed.endswith(f"End of {last}"), name
    assert tool("filing read ACME --offline").data["warnings"] == []
    assert "Swaps" in text(tool, "exhibit-13")


@needs_shared
def test_pages_of_the_annual_report_are_not_taken_for_the_filing_s_own(sec, tool):
    where = "of Acme\u2019s 2025 Annual Report to Stockholders, which are incorporated herein by reference."
    items = page(
        "# Item 3. Legal Proceedings",
        f"Refer to note 23, “Commitments,” on pages 38 through 40 {where}",
        "# Item 7. Management's Discussion",
        f"Refer to pages 4 through 18 {where}",
    )
    invent(
        sec,
        (
            "10-K",
            "2026-03-06",
            document("10-K", items, page("# Item 15. Exhibits"), *map(page, map(prose, range(40)))),
        ),
    )
    sec.replies[SUBMISSION] = submission(b"13", recorded("sec/reports/GE_10-Q_period_2023-06-30.htm.gz"))
    assert "reference. MANAGEMENT\u2019S DISCUSSION AND ANALYSIS" in text(tool, "mda")
    assert text(tool, "mda").endswith("to generate free cash flows.")
    assert text(tool, "legal").endswith("as filed on April 25, 2023.")


def test_an_item_that_points_to_later_pages(sec, tool):
    pages = [
        page(
            "# Item 7. Management's Discussion",
            "The discussion appears on pages 3\u20134.",
            "# Item 8. Financial Statements",
            "See the statements beginning on page 5.",
            "# Item 9A. Controls and Procedures",
            "See “A Heading That Is Nowhere”.",
            "# Item 15. Exhibits",
        ),
        page("# Introduction", prose("Profit")),
        page("# Liquidity", prose("Cash")),
        page("# Consolidated Balance Sheets", *FIGURES),
        page("# Notes to Consolidated Financial Statements", prose("Estimates"), "# Signatures", "A. Smith"),
    ]
    invent(sec, ("10-K", "2026-03-06", document("10-K", *pages)))
    assert text(tool, "mda").endswith(f"4. Introduction {prose('Profit')} Liquidity {prose('Cash')}")
    assert "page 5. Consolidated Balance Sheets" in text(tool, "financials")
    assert text(tool, "financials").endswith("End of Estimates")
    assert "not found" in tool("filing read ACME --section controls").data["warnings"][0]


def test_an_index_whose_pages_are_not_there_is_not_the_text(sec, tool):
    rows = ["1. | Business | 3", "1A. | Risk Factors | 70-80", "2. | Properties | None", "3. | Legal | 90"]
    pages = [page("# Form 10-K Cross-Reference Index", *rows), page("# Overview", prose("Widgets"))]
    invent(sec, ("10-K", "2026-03-06", document("10-K", *pages)))
    assert text(tool, "business") == f"Overview {prose('Widgets')}"
    missing = tool("filing read ACME --section risk-factors").data
    assert missing["text"] == ""
    assert "its text was not found" in missing["warnings"][0]


def test_running_heads_references_and_joint_items(sec, tool):
    pages = [
        page("PART I", "Item 1", "# Items 1 and 2. Business and Properties", prose("Wells")),
        page("PART I", "Item 1", "Item 1A. Risk Factors", prose("Pipes"), prose("Tanks"), prose("Ships")),
        page("PART I", "Item 1A", prose("Staff"), "# Item 1A. Risk Factors", prose("Oil")),
        page("PART II", "# Item 7. Management's Discussion", prose("Profit")),
    ]
    invent(sec, ("10-K", "2026-03-06", document("10-K", *pages)))
    assert text(tool, "risk-factors") == f"Item 1A. Risk Factors {prose('Oil')}"
    assert text(tool, "business").endswith("End of Staff")
    assert text(tool, "properties") == text(tool, "business")


@pytest.mark.parametrize(
    "heading",
    ["Item 1.A. Risk Factors", "ITEM 1(A) | RISK FACTORS", "Item 1ARisk Factors", "Part I, Item 1A: Risks"],
)
def test_an_item_is_found_however_it_is_spelt(sec, tool, heading):
    cell = f"<table><tr><td>{page('# Item 2. Properties', prose('Sheds'))}</td></tr></table>"
    items = page("# Item 1. Business", prose("Widgets"), heading, prose("Rivals"))
    invent(sec, ("10-K", "2026-03-06", document("10-K", items + cell)))
    assert text(tool, "risk-factors") == f"{heading} {prose('Rivals')}"


@pytest.mark.parametrize(("first", "second"), [("3", "4"), ("Pages 3-4", "Page 4")])
def test_an_index_that_gives_pages_only_for_an_item_s_parts(sec, tool, first, second):
    rows = ["Item 2. | Discussion", f"Introduction | {first}", f"Liquidity | {second}"]
    rows += ["Item 3. | Market Risk | 5", "Item 4. | Controls | 5", "Item 6. | Exhibits | 5"]
    pages = [
        page(*rows),
        page("# Introduction", prose("Profit")),
        page("# Liquidity", prose("Cash")),
        page(
            "# Item 3. Market Risk", prose("Rates"), "# Item 4. Controls", prose("Fine"), "# Item 6. Exhibits"
        ),
    ]
    invent(sec, ("10-Q", "2026-03-06", document("10-Q", *pages)))
    assert text(tool, "mda") == f"Introduction {prose('Profit')} Liquidity {prose('Cash')}"


def test_an_item_that_is_only_on_the_contents_page_takes_no_text_from_another(sec, tool):
    rows = [
        "Item 1. | Business | 3",
        "Item 6. | Reserved | 4",
        "Item 7. | Discussion | 4",
        "Item 15. | Exhibits | 4",
    ]
    pages = [
        page(*rows),
        page("# Item 1. Business", prose("Widgets")),
        page("# Item 7. Discussion", "## Overview", prose("Profit"), "# Item 15. Exhibits"),
    ]
    invent(sec, ("10-K", "2026-03-06", document("10-K", *pages)))
    assert text(tool, "mda") == f"Item 7. Discussion Overview {prose('Profit')}"
    assert "no section '6'" in tool("filing read ACME --section 6").refused("unknown_section")


def test_a_20f_s_items_have_the_usual_names(sec, tool):
    pages = [
        page("# Item 3. Key Information", "## B. Capitalization", "## D. Risk Factors", prose("Rivals")),
        page(
            "# Item 4. Information on the Company", prose("Chips"), "# Item 4A. Unresolved Comments", "None."
        ),
        page("# Item 5. Operating and Financial Review", "## Item 5A. Operating Results", prose("Profit")),
        page(
            "# Item 8. Financial Information", "## Legal Proceedings", prose("Suits"), "## Dividends", "None."
        ),
        page("# Item 18. Financial Statements", "See pages F-1 through F-90.", "# Item 19. Exhibits"),
        page("# Consolidated Statements of Financial Position", *FIGURES),
        page("# Notes to Consolidated Financial Statements", prose("Estimates")),
    ]
    invent(sec, ("20-F", "2026-03-06", document("20-F", *pages)))
    assert text(tool, "risk-factors") == text(tool, "3.D") == f"D. Risk Factors {prose('Rivals')}"
    assert text(tool, "legal") == f"Legal Proceedings {prose('Suits')}"
    for name, last in [("business", "Chips"), ("mda", "Profit"), ("financials", "Estimates")]:
        assert text(tool, name).endswith(f"End of {last}")


@needs_shared
def test_an_exhibit_of_pictures_is_said_to_be_so(sec, tool):
    invent(sec, ("8-K", "2026-03-06", recorded("sec/releases/JPM_jpm-20260624.htm"), "8.01,9.01"))
    sec.replies[SUBMISSION] = recorded("sec/releases/JPM_0000019617-26-000241.txt.gz")
    overview = tool("filing read ACME 8-K").json
    assert "99.1 is pictures, with no text" in overview["data"]["warnings"][0]
    assert not any("exhibit" in each["command"] for each in overview["next_actions"])
    assert "is pictures" in tool("filing read ACME 8-K --section 99.1 --format text").ok().out


def test_a_filing_is_parsed_once_by_each_parser(sec, tool, monkeypatch):
    parsed, parse = [], reading.paragraphs_of
    monkeypatch.setattr(reading, "paragraphs_of", lambda html: parsed.append(html) or parse(html))
    invent(sec, ("10-K", "2026-03-06", document("10-K", page("# Item 1. Business", prose("Widgets")))))
    assert text(tool, "business") == text(tool, "1") == f"Item 1. Business {prose('Widgets')}"
    assert len(parsed) == 1
    monkeypatch.setattr("tool.sources.sec.parsed._parser_digest", lambda: "newer")
    assert text(tool, "business --offline").endswith("End of Widgets")
    assert len(parsed) == 2
