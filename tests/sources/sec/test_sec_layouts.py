"""Real filings of every layout. The expected words were read in the documents, with their tags stripped."""

import gzip
from functools import cache

import pytest
from support import SHARED, needs_shared

from tool.sources.sec.outline import Outline
from tool.sources.sec.plain_text import paragraphs_of
from tool.sources.sec.sections import find_section, sections_of

pytestmark = needs_shared
FILINGS = {
    "AXP": ("10-Q", "cases/companies/AXP/0000004962-23-000038"),
    "ADBE": ("10-K", "cases/companies/ADBE/0000796343-25-901130"),
    "CL-Q": ("10-Q", "cases/companies/CL/0000021665-23-000031"),
    "CL-K": ("10-K", "cases/companies/CL/0000021665-24-000003"),
    "GE-K": ("10-K", "cases/companies/GE/0000040545-24-000027"),
    "GE-Q": ("10-Q", "samples/services/sec/reports/GE_10-Q_period_2023-06-30"),
    "IBM": ("10-Q", "cases/companies/IBM/0000051143-25-907240"),
    "JCI": ("10-K", "cases/companies/JCI/0000833444-24-000064"),
    "MCD": ("10-K", "cases/companies/MCD/0000063908-24-000072"),
    "NFLX": ("10-Q", "cases/companies/NFLX/0001065280-25-907180"),
    "NVDA": ("10-K", "samples/services/sec/documents/NVDA_10-K_2025-02-26"),
    "TRV": ("10-Q", "cases/companies/TRV/0000086312-23-000063"),
}


@cache
def section(filing, name=None):
    if name:
        return find_section(section(filing), name)
    form, path = FILINGS[filing]
    document = gzip.decompress((SHARED / f"{path}.htm.gz").read_bytes()).decode()
    return sections_of(form, Outline(paragraphs_of(document))).sections


def plain(lines):
    return " ".join(lines).replace("\u2019", "'")


OWN_TEXT = [
    # "Part II" is on the contents page, and the first part has no heading or a misspelt one.
    (
        "NFLX",
        "financials",
        "Consolidated Statements of Operations (unaudited)",
        "flows in the current fiscal year.",
    ),
    ("NFLX", "mda", "Item 2.Management's Discussion", "the year ended December 31, 2024."),
    ("NFLX", "market-risk", "Item 3.Quantitative", "and our net investment hedges."),
    ("NFLX", "controls", "Item 4.Controls", "control over financial reporting."),
    ("TRV", "financials", "Item 1. FINANCIAL STATEMENTS THE TRAVELERS", "the Company's 2022 Annual Report."),
    ("TRV", "mda", "Item 2. MANAGEMENT'S DISCUSSION", "section at investor.travelers.com."),
    # The discussion comes before the statements.
    ("AXP", "mda", "ITEM 2. MANAGEMENT'S DISCUSSION", "Securities and Exchange Commission."),
    ("AXP", "financials", "ITEM 1. FINANCIAL STATEMENTS", "processed revenues from customers."),
    # An index of first pages.
    ("MCD", "business", "ABOUT McDONALD'S McDonald's Corporation, the", "earnings or competitive position."),
    ("MCD", "mda", "MANAGEMENT'S DISCUSSION AND ANALYSIS", "many of which are at fixed costs."),
    ("MCD", "market-risk", "FINANCING AND MARKET RISK", "value of its financial instruments."),
    ("MCD", "risk-factors", "RISK FACTORS Cautionary Statement", "sufficient to cover our losses fully."),
    ("MCD", "legal", "LEGAL PROCEEDINGS The Company", "any future additional requirements."),
    ("MCD", "financials", "Financial Statements and Supplementary Data", "February 22, 2024"),
    ("MCD", "controls", "Controls and Procedures", "consolidated financial statements."),
    # An index of ranges, and headings that run into their paragraphs.
    ("GE-K", "business", "ABOUT GENERAL ELECTRIC. General", "2023 and 2022, respectively."),
    ("GE-K", "risk-factors", "RISK FACTORS. The following discussion", "and other loss contingencies."),
    ("GE-K", "market-risk", "FOREIGN EXCHANGE AND INTEREST RATE RISK. As a", "31, 2022, respectively."),
    ("GE-K", "controls", "MANAGEMENT'S ANNUAL REPORT ON INTERNAL", "control over financial reporting."),
    ("GE-K", "financials", "STATEMENT OF EARNINGS (LOSS)", "for the respective quarters."),
    ("GE-Q", "mda", "MANAGEMENT'S DISCUSSION AND ANALYSIS", "to generate free cash flows."),
    ("GE-Q", "legal", "LEGAL MATTERS. The following information", "as filed on April 25, 2023."),
    ("GE-Q", "controls", "CONTROLS AND PROCEDURES. Under the", "control over financial reporting."),
    # No item headings and no contents page.
    ("CL-Q", "financials", "Condensed Consolidated Statements of Income", "uncertain tax positions."),
    ("CL-Q", "mda", "Management's Discussion and Analysis of Financial", "subsequent filings with the SEC)."),
    ("CL-Q", "market-risk", "Quantitative and Qualitative", "the year ended December 31, 2022."),
    ("CL-Q", "controls", "Controls and Procedures Evaluation", "control over financial reporting."),
    # A page number and a running head follow it.
    ("CL-Q", "risk-factors", "Item 1A. Risk Factors There have been", "the year ended December 31, 2022."),
]
REFERRED_TO = [
    ("ADBE", "legal", "Legal Proceedings", "arrangements and service agreements."),
    ("IBM", "legal", "14. Contingencies:", "meaningful indicator of liability."),
    ("GE-K", "legal", "LEGAL MATTERS. In the normal course", "million in both 2024 and 2025."),
    ("JCI", "market-risk", "RISK MANAGEMENT", "purchase of the commodities."),
    ("CL-K", "market-risk", "Managing Foreign Currency, Interest Rate", "and other credit considerations."),
    ("CL-K", "financials", "Report of Independent Registered", "$96 | $27 | $— | $3 | $120"),
    ("NVDA", "financials", "Report of Independent Registered", "Represents sales returns."),
]


@pytest.mark.parametrize(("filing", "name", "start", "end"), OWN_TEXT)
def test_a_section_starts_and_ends_at_the_real_places(filing, name, start, end):
    text = plain(section(filing, name).lines)
    assert (text[: len(start)], text[-len(end) :]) == (start, end)


@pytest.mark.parametrize(("filing", "name", "start", "end"), REFERRED_TO)
def test_an_item_that_points_elsewhere_is_followed_by_that_text(filing, name, start, end):
    found = section(filing, name)
    line = int(found.note.removeprefix("From line ").split()[0])
    text = plain(found.lines[line - 1 :])
    assert (text[: len(start)], text[-len(end) :]) == (start, end)
    assert line < 6


def test_an_item_that_is_not_there_is_not_made_up():
    assert section("IBM", "risk-factors") is None
    left_out = section("GE-Q", "risk-factors")
    assert not left_out.lines
    assert "Not applicable" in left_out.gap


@pytest.mark.parametrize("filing", ["MCD", "GE-K", "GE-Q"])
def test_a_cross_reference_index_is_in_no_item(filing):
    holding = [each.name for each in section(filing) if "Mine Safety Disclosures | Not" in plain(each.lines)]
    assert holding == ["other"]
