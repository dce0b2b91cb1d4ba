"""One report gives the same words as Markdown, as a page and on the phone, and again once it is read back."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from tool.book import runs
from tool.book.models.trade_plan import TradePlan
from tool.book.reader import Book
from tool.report.build import build_report
from tool.report.model import Column, Paragraph, Report, Section, Strong, Table, bullets
from tool.report.page import page_of
from tool.report.phone import brief
from tool.report.sealed import read_report
from tool.report.to_markdown import report_markdown
from tool.scoring.review import Review

OUTSIDE = [
    "AT&T <b>up</b> &amp; more",
    "**up** _so_ `far` | [x](https://example.com) [QUILL/pe] \\",
    "# 1 <2 >0",
]


def test_a_sealed_report_gives_the_page_and_the_summary_of_the_one_it_was_written_from(demo):
    run = runs.find_run(Book(demo))
    plan = run.book.load(run.path(runs.TRADE_PLAN), TradePlan)
    built = build_report(run.book, Review.of(run), plan, final=True)
    read = read_report(run.read(runs.REPORT).decode())
    assert page_of(run, read) == page_of(run, built)
    assert brief(read) == brief(built)
    assert "\nNeeds a decision\n1. " in brief(built)


@pytest.mark.parametrize("words", OUTSIDE)
def test_outside_text_stays_text(demo, words):
    table = Table([Column("Name")], [[words]])
    built = Report("Review", [Paragraph(words), *bullets([Strong(words)])], [Section("Table", [table])])
    for report in (built, read_report(report_markdown(built))):
        assert brief(report) == f"Review\n{words}\n• {words}"
        page = LexborHTMLParser(page_of(runs.find_run(Book(demo)), report)).css_first("main")
        assert [page.css_first(tag).text() for tag in ("p", "li", "td")] == [words] * 3
        assert not page.css("a, b, em, code, button")
