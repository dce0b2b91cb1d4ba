"""One report gives the same words as Markdown, as a page and on the phone, and again once it is read back."""

from datetime import date

import pytest
from selectolax.lexbor import LexborHTMLParser

from tool.book import runs
from tool.book.models.run import Gap, Notice
from tool.book.reader import Book
from tool.core.doubts import Doubt
from tool.facts.declared import declared
from tool.report.model import (
    PLAN_TITLE,
    Column,
    Item,
    Paragraph,
    Place,
    Report,
    Section,
    Strong,
    Table,
    bullets,
)
from tool.report.page import page_of
from tool.report.page.places import Places
from tool.report.parts import missing_or_stale
from tool.report.phone import brief
from tool.report.sealed import read_report, tells
from tool.report.to_markdown import report_markdown
from tool.report.topics import Topics

OUTSIDE = [
    "AT&T <b>up</b> &amp; more",
    "**up** _so_ `far` | [x](https://example.com) [QUILL/pe] \\",
    "# 1 <2 >0",
]


@pytest.mark.parametrize("words", OUTSIDE)
def test_outside_text_stays_text(demo, words):
    table = Table([Column("Name")], [[words]])
    built = Report("Review", [Paragraph(words), *bullets([Strong(words)])], [Section("Table", [table])])
    for report in (built, read_report(report_markdown(built))):
        assert brief(report) == f"Review\n{words}\n• {words}"
        page = LexborHTMLParser(page_of(runs.find_run(Book(demo)), report)).css_first("main")
        assert [page.css_first(tag).text() for tag in ("p", "li", "td")] == [words] * 3
        assert not page.css(":is(p, li, td) :is(a, b, em, code, button)")


def test_the_phone_gives_a_trade_whole_or_not_at_all():
    trade = "Sell it, " + "and why " * 40 + "by Friday."
    trades = bullets([Item(trade, bullets(["Name this lot."]))] * 12, first_number=1)
    lines = brief(
        Report("Review", [Section(PLAN_TITLE, [*trades, Paragraph("In doubt.")], is_about_orders=True)])
    ).splitlines()
    whole = [f"{number} {trade} Name this lot." for number in ("1.", "2.", "3.", "4.")]
    assert lines[3:] == [*whole, "…and 8 more.", "In doubt."]


def test_a_long_list_of_names_does_not_bury_the_cause():
    gap = Gap(subject=", ".join(["ACME"] * 60), text="the service is down", remedy="gather again")
    assert "the service is down. Remedy: gather again." in brief(Report("R", list(missing_or_stale([gap]))))


@pytest.mark.parametrize(
    ("words", "linked"),
    [
        ("the largest, F, BRK.B, A (priced only)", ["F", "BRK.B", "A"]),
        ("news (A, T)", ["A", "T"]),
        ("A hard week for AT&T, T-Mobile, the F-150 and Class A shares. Well, A good one", []),
    ],
)
def test_a_symbol_of_one_letter_is_a_link_in_a_list(words, linked):
    holdings = [Section(each, [], Place("holding", each)) for each in ("F", "A", "T", "BRK.B")]
    assert [name for name, place in Places(Report("R", holdings)).mentions(words) if place] == linked


def test_what_is_told_of_one_symbol_is_not_told_of_a_shorter_one():
    assert tells(Notice(subject="A", text="provisional: A has no close."), "A has no close")
    assert not tells(
        Notice(subject="NVDA", text="NVDA has no close, and BRK.A has no close"), "A has no close"
    )


def test_a_notice_on_one_account_does_not_hide_the_doubt_of_a_shorter_named_one():
    doubt = Doubt("ira is not up to date")
    topics = Topics([declared("ACME/close").measured(1.0, date(2026, 3, 13), doubt=doubt)])
    assert topics.doubts([Notice(subject="roth-ira", text="roth-ira is not up to date")]) == [doubt]
    assert topics.doubts([Notice(subject="ira", text="ira is not up to date")]) == []


def test_a_bear_case_is_named_in_words(demo):
    text = max(demo.glob("reviews/*/report.md")).read_text()
    assert "Bear case H2 of freight-recovery is confirmed: Rates keep falling" in text
    assert "BEAR:" not in text
