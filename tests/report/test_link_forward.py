"""A finalize gives the page before it a link to its own."""

from benchmarks.generate import generate
from tool.book import runs
from tool.book.reader import Book
from tool.report.page import page_of
from tool.report.shown import report_of


def test_the_page_is_the_same_as_one_drawn_again(tmp_path):
    generate(tmp_path / "book", symbols=2, weeks=3, transactions=4)
    first = runs.Run(Book(tmp_path / "book"), "2026-12-13-weekly")
    page = first.read(runs.PAGE).decode()
    assert (
        page.count('There is a later report: <a href="../2026-12-20-weekly/report.html">2026-12-20</a>.') == 1
    )
    assert page == page_of(first, report_of(first).report).decode()
