"""The catalogue holds what a gather produces, and conditions and packets go by it."""

import re
from datetime import date

import pytest
from support import facts_of, git, spots, write

from tool.book.models.run import Notice
from tool.book.reader import Book
from tool.core import clock
from tool.core.doubts import Doubt
from tool.facts import catalog
from tool.facts.declared import declared
from tool.facts.model import Period
from tool.report.topics import Topics
from tool.theses.status import ThesisStatus

BEAR = 'claim: "BEAR: It fails"\ninvalidated_if: It does not\ndue: 2026-09-01\n'
WAITING = "claim: Orders pile up\ntest: ACME/backlog_yoy > 20%\ncreated: 2026-01-05\ndue: 2026-03-20\n"


def commit(book):
    git(book, "add", "-A")
    git(book, "commit", "-m", "Write it down")


@pytest.fixture
def waiting(holder):
    write(holder, {"theses/anvils/H1.yaml": WAITING, "theses/anvils/H2.yaml": BEAR})
    return holder


def test_each_fact_is_declared_once():
    ids = [each.id for each in catalog.ENTRIES]
    ids += [f"{each.subject}/{name}" for each in catalog.ENTRIES for name in each.synonyms]
    assert len(ids) == len(set(ids))


def test_an_undeclared_fact_cannot_be_made():
    with pytest.raises(LookupError, match="ACME/backlog"):
        declared("ACME/backlog")


def test_a_yearly_filer_has_no_trailing_year():
    assert declared("TSM/pe", yearly=True)[1:] == ("Price / EPS, latest year", "multiple", Period.FISCAL_YEAR)
    assert declared("NVDA/pe").label == "Price / EPS, TTM"


def test_a_new_hypothesis_on_an_ungathered_fact_is_refused(holder, tool):
    words = (
        "hypothesis new anvils",
        "--claim",
        "Up",
        "--due",
        "2026-09-01",
        "--test",
        "ACME/backlog_yoy > 20%",
    )
    assert "ACME/inventory_yoy" in tool(*words).refused("invalid_hypothesis")
    assert not (holder / "theses/anvils/H1.yaml").exists()


def test_once_committed_it_is_a_warning_and_the_book_continues(waiting, tool):
    assert spots(waiting) == ["H1.yaml:2:7 impossible-test"]
    commit(waiting)
    assert spots(waiting) == ["H1.yaml:2:7 undecidable-test"]
    run = tool("review gather --offline").data["run"]
    assert "No gather can decide its test" in (waiting / "reviews" / run / "theses/anvils.md").read_text()


@pytest.mark.parametrize("ending", [0, 1], ids=["void", "revise"])
def test_ending_it_late_moves_no_goalposts_and_counts_for_nothing(waiting, tool, ending):
    commit(waiting)
    advised = re.findall("`tool (hypothesis .*?)`", tool("validate").out)[ending]
    tool(advised.replace("TEST", "'ACME/revenue_yoy > 20%'").replace("REASON", "Undecidable.")).ok()
    assert spots(waiting) == []
    assert ThesisStatus(Book(waiting), clock.today()).resolutions("anvils") == []


@pytest.mark.parametrize(
    ("test", "is_gathered"),
    [
        ("ACME/revenue_yoy > 20%", True),
        ("RIVAL/close > $5", True),
        ("macro/cpi_yoy > 2%", True),
        ("ACME/revenue_yoy > RIVAL/revenue_yoy", False),
        ("FUND/revenue_yoy > 20%", False),
    ],
)
def test_a_reported_figure_needs_a_stock_that_reviews_cover(waiting, test, is_gathered):
    hypothesis = WAITING.replace("ACME/backlog_yoy > 20%", test)
    write(waiting, {"theses/anvils/H1.yaml": hypothesis, "holdings/symbols/FUND.yaml": "role: core\n"})
    assert spots(waiting) == ([] if is_gathered else ["H1.yaml:2:7 ungathered-company"])
    write(waiting, {"holdings/symbols/FUND.yaml": "role: [\n"})
    assert [each.split()[1] for each in spots(waiting)] == ["yaml-syntax"]


def test_a_committed_trigger_is_a_warning_but_a_new_one_beside_it_is_refused(book):
    path = "holdings/symbols/ACME.yaml"
    write(book, {path: "gates:\n  - ACME/backlog > 0\n"})
    commit(book)
    write(book, {path: "gates:\n  - ACME/inventory_qoq > 0\n  - ACME/backlog > 0\n"})
    assert spots(book) == ["ACME.yaml:2:5 impossible-trigger", "ACME.yaml:3:5 undecidable-trigger"]


def test_a_packet_gives_a_doubt_once():
    doubt = Doubt("the price leapt", "mark the split")
    ids = ("ACME/close", "ACME/return_1m", "ACME/value")
    topics = Topics([declared(id).measured(1.0, date(2026, 3, 13), doubt=doubt) for id in ids])
    assert topics.doubts([]) == [doubt]
    assert topics.doubts([Notice(subject="ACME", text="On 2 March the price leapt")]) == []


def test_a_gathered_doubt_is_explained_once_and_fires_no_trigger(holder, tool):
    files = {
        "holdings/prices/ACME.csv": "date,close\n2026-01-06,80\n2026-03-12,100\n2026-03-13,50\n",
        "holdings/symbols/ACME.yaml": "triggers: {emergency: [ACME/close < $60], downgrade: [ACME/close < $70]}\n",
    }
    write(holder, files)
    run = holder / "reviews" / tool("review gather --offline").data["run"]
    facts, packet = facts_of(holder), (run / "holdings/ACME.md").read_text()
    assert "is unknown" in facts["ACME/emergency_1"]["missing"]
    assert "$50.00 (provisional) [ACME/close]" in packet
    assert packet.count(facts["ACME/close"]["doubt"]["cause"]) == 1, packet
