"""One report gives the same words as Markdown, as a page and on the phone, and again once it is read back."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from tool.book import runs
from tool.book.reader import Book
from tool.report.model import Column, Paragraph, Report, Section, Strong, Table, bullets
from tool.report.page import page_of
from tool.report.phone import brief
from tool.report.sealed import read_report
from tool.report.to_markdown import report_markdown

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
