"""`report.json`, and the page that is drawn from it."""

import pytest
from selectolax.lexbor import LexborHTMLParser
from support import Tool, git, write

from tool.book import runs, seal
from tool.book.reader import Book
from tool.report.phone import brief
from tool.report.sealed import read_report
from tool.report.stored import stored_report
from tool.report.to_markdown import report_markdown

WORDS = "The grid thesis is working"


@pytest.fixture
def folder(demo):
    return max(demo.glob("reviews/*-weekly"))


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def seal_again(folder):
    run = runs.Run(Book(folder.parent.parent), folder.name)
    edit(folder / "run.yaml", run.head["seal"], seal.seal_of(run.contents()))


def page_in(folder):
    Tool(folder.parent.parent)("report").ok()
    return (folder / "report.html").read_text()


def test_the_stored_report_says_what_the_markdown_says(demo, swing_demo):
    Tool(swing_demo)("review gather --depth light --offline").ok()
    finals = [
        run for root in (demo, swing_demo) for run in runs.all_runs(Book(root)) if run.status == "final"
    ]
    assert {run.kind for run in finals} == {"weekly", "card", "daily"}
    for run in finals:
        assert report_markdown(stored_report(run)) == run.read(runs.REPORT).decode()


def test_an_edit_of_it_fails_validate_and_never_reaches_the_page(demo, folder):
    edit(folder / "report.json", WORDS, "Sell it all")
    assert WORDS in page_in(folder) and "Sell it all" not in page_in(folder)
    found = Tool(demo)("validate")
    assert found.code != 0 and "report.json" in found.out


def test_the_page_follows_an_edited_markdown(folder):
    edit(folder / "report.md", WORDS, "Sell it all")
    assert "Sell it all" in page_in(folder)


def test_one_that_git_ignores_is_outside_the_seal_and_is_not_drawn(demo, folder):
    planted = (folder / "report.json").read_text().replace(WORDS, "Sell it all")
    (folder / "report.json").unlink()
    seal_again(folder)
    git(demo, "commit", "-qam", "As 0.1.0 sealed it", "--no-verify")
    write(demo, {".git/info/exclude": "report.json\n"})
    (folder / "report.json").write_text(planted)
    assert WORDS in page_in(folder)


@pytest.mark.parametrize("content", ["", '{"format":1,"rep', "[]", '{"format":1,"report":{"title":3}}'])
def test_a_damaged_one_is_named(demo, folder, content):
    (folder / "report.json").write_text(content)
    said = Tool(demo)("report")
    assert said.code != 0 and f"{folder.name}/report.json is damaged" in said.out


@pytest.mark.parametrize(("old", "new"), [('"format":1', '"format":2'), ('"tag":"table"', '"tag":"map"')])
def test_a_newer_one_asks_for_an_upgrade(demo, folder, old, new):
    edit(folder / "report.json", old, new)
    seal_again(folder)
    said = Tool(demo)("report")
    assert said.code != 0 and "written by a newer Thesisbook" in said.out


def test_a_run_with_only_markdown_has_folded_holdings_charts_and_a_summary(folder):
    (folder / "report.json").unlink()
    text = "# Review\n\n## Needs a decision\n\n1. **Trim FERRO**\n\n---\n\n## Decisions\n\n#### FERRO: TRIM\n\nWeak.\n"
    (folder / "report.md").write_text(text)
    page = LexborHTMLParser(page_in(folder))
    assert page.css_first("li a").attributes["href"] == "#holding-FERRO"
    assert page.css("details > #holding-FERRO + .fold figure")
    assert brief(read_report(text)) == "Review\n\nNeeds a decision\n1. Trim FERRO"


def test_a_run_with_only_markdown_leads_to_earlier_pages_and_to_no_file(folder):
    (folder / "report.json").unlink()
    earlier = sorted(folder.parent.glob("*-weekly"))[-2].name
    (folder / "report.md").write_text(
        f"# Review\n\nSince [then](../{earlier}/report.md), see [it](theses/grid.md).\n"
    )
    assert (
        LexborHTMLParser(page_in(folder)).css_first("p a").attributes["href"] == f"../{earlier}/report.html"
    )
    assert "see it." in page_in(folder)
