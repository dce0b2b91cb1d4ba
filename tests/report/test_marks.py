"""The count of checked figures, and the marks on the rest."""

from support import score, write

from tool.book import runs
from tool.book.reader import Book
from tool.facts.tally import with_marks
from tool.report.page.build import page_to_send
from tool.report.shown import report_of

SUMMARY = """It closed at **$100** [ACME/close], within $90-110 [ACME/close]. I would pay $80 [own].

It yields 4%. Orders rose 40% [research/orders].

<!-- waive misquoted-figure: an intraday price -->
It is at $103 [ACME/close].
"""
RESEARCH = "orders: {url: 'https://example.com/a', date: 2026-03-14, quote: Orders rose 40%.}\n"
COUNT = (
    "6 of 10 figures checked against the facts cited. The rest: 1 the writer's own, 1 with no source, "
    "1 from an unverified source, 1 failed the check."
)


def test_preview_sealed_report_and_page_count_and_mark_alike(holder, open_run, tool):
    def shown():
        run = runs.Run(Book(holder), open_run.name)
        report, markdown = report_of(run)
        return markdown, page_to_send(run, report)

    write(open_run, {"summary.md": SUMMARY, "research.yaml": RESEARCH})
    score(open_run, "ACME", 5, 5, 5, 5, why="It closed at $100 [ACME/close].")
    preview = shown()
    tool("review finalize").ok()
    for markdown, page in (preview, shown()):
        assert COUNT in markdown and COUNT in page
        assert (markdown.count("[unverified: "), page.count('<span class="unchecked">unverified: ')) == (3, 3)
        assert "4% [unverified: with no source]." in markdown
        assert "40% [unverified: from an unverified source] [research/orders]" in markdown
        assert '$103 <span class="unchecked">unverified: failed the check</span>' in page


def test_a_formula_is_checked_and_a_waived_contradiction_is_not(open_run, tool):
    summary = """My stop is $90 [= ACME/close * 0.9].

<!-- waive contradicted-claim: my shorthand -->
Its 50-day average is $100 [ACME/close].
"""
    write(open_run, {"summary.md": summary})
    score(open_run, "ACME", 5, 5, 5, 5, why="See the close [ACME/close].")
    tool("review finalize").ok()
    report = (open_run / "report.md").read_text()
    assert "1 of 2 figures checked against the facts cited. The rest: 1 failed the check." in report
    assert "$100 [unverified: failed the check] [ACME/close]" in report


def test_a_mark_never_splits_a_citation():
    assert with_marks("Now $9 [A/close, B/close].", [(15, "x")]) == "Now $9 [A/close, B/close] [x]."


def test_a_report_with_no_figure_in_its_prose_has_no_count(open_run):
    assert "checked against" not in (open_run / "report.md").read_text()
