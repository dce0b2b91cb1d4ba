"""The next earnings date, estimated from a company's own filings where no calendar gives it."""

from datetime import date, timedelta

import pytest
from support import account, edgar_site, facts_of, gaps, needs_shared, watch, write
from support.loopback import status
from support.world import nasdaq_day

from benchmarks.earnings_dates import errors, recorded_lists
from tool.book.models.thesis import Hypothesis
from tool.book.reader import Book
from tool.book.runs import Run
from tool.facts.conditions import parse_condition
from tool.facts.model import by_id
from tool.facts.next_report import NextReport
from tool.lint.cards import OpenCard
from tool.portfolio.positions import Positions
from tool.portfolio.prices import Prices
from tool.scoring.changes import changed_facts
from tool.sources.sec.company import Filing
from tool.sources.sec.events import estimated_earnings
from tool.swing.between_runs import BetweenRuns
from tool.theses.evaluate import Evaluator

# A quarter's end, the 8-K with its results, and its report.
QUARTERS = [
    ("2025-03-31", "2025-04-24", "2025-05-02"),
    ("2025-06-30", "2025-07-24", "2025-08-01"),
    ("2025-09-30", "2025-10-23", "2025-10-31"),
    ("2025-12-31", "2026-02-05", "2026-02-20"),
]


def filed(quarters, *notices):
    day = date.fromisoformat
    reports = [Filing("", "10-Q", day(on), day(end)) for end, _, on in quarters]
    days = filter(None, [*(on for _, on, _ in quarters), *notices])
    events = [Filing("", "8-K", day(on), items=("2.02", "9.01")) for on in days]
    return sorted(reports + events, key=lambda each: each.filed, reverse=True)


@pytest.mark.parametrize(
    ("filings", "day", "expected"),
    [
        pytest.param(filed(QUARTERS), "2026-03-15", "2026-04-23", id="the same Thursday a year on"),
        pytest.param(filed([(end, "", on) for end, _, on in QUARTERS]), "2026-03-15", "2026-05-01", id="no 8-Ks"),
        pytest.param(filed(QUARTERS, "2026-04-02"), "2026-04-10", "2026-04-23", id="deliveries are not results"),
        pytest.param(filed(QUARTERS, "2026-04-21"), "2026-04-22", "2026-07-23", id="results came early"),
        pytest.param(filed(QUARTERS), "2026-04-25", "2026-04-27", id="overdue, on a Saturday"),
        pytest.param(filed(QUARTERS), "2026-05-20", None, id="long overdue"),
        pytest.param(filed(QUARTERS[:2]), "2025-09-01", "2025-10-23", id="listed for half a year"),
        pytest.param(filed(QUARTERS[:1]), "2025-06-01", None, id="one report is no habit"),
        pytest.param(filed([], "2025-04-24", "2025-07-24"), "2025-08-01", None, id="no report"),
    ],
)  # fmt: skip
def test_the_estimate(filings, day, expected):
    assert estimated_earnings(filings, date.fromisoformat(day)) == (expected and date.fromisoformat(expected))


@needs_shared
def test_it_is_within_a_week_as_often_as_the_manual_says():
    found = [error for filings in recorded_lists() for error in errors(filings)]
    assert len(found) > 1800
    assert sum(error is not None and abs(error) <= 7 for error in found) / len(found) >= 0.955


@pytest.fixture
def nasdaq(book, serve, monkeypatch):
    """It refuses. ACME's filings point to Thursday 2026-03-19, four days on."""
    results = ("2025-03-20", "2025-06-19", "2025-09-18", "2025-12-18")
    filings = [each for on in results for each in (("8-K", on, None, "2.02"), ("10-Q", on))]
    edgar_site.invent(edgar_site.start(serve, monkeypatch), *filings)
    watch(book, "ACME")
    write(book, {"holdings/accounts/a.yaml": account("date: 2026-01-05, type: deposit, amount: 1000")})
    server = serve("NASDAQ")
    server.otherwise = status(403)
    return server


def test_it_is_called_an_estimate_wherever_it_shows(book, tool, nasdaq):
    assert "Nasdaq refused" in gaps(tool("review gather"))
    shown = tool("fact show ACME/next_earnings").data
    assert (shown["text"], shown["estimated"], shown["source"]) == ("2026-03-19", True, "sec")
    run = book / "reviews/2026-03-15-weekly"
    assert "4 days (estimated) [ACME/days_to_earnings]" in (run / "holdings/ACME.md").read_text()
    assert "2026-03-19: ACME reports (estimated)" in (run / "report.md").read_text()
    check = tool("trade check buy ACME 1 --account a --price 80").data
    assert (check["earnings"], check["earnings_estimated"]) == ("2026-03-19", True)
    assert "ACME is estimated to report earnings about 2026-03-19." in check["warnings"]
    assert tool("review gather --depth light").data["triage"]["reporting"] == [
        {"symbol": "ACME", "date": "2026-03-19", "days": 4, "estimated": True}
    ]


def test_it_passes_no_gate_and_fires_no_trigger_until_a_date_is_typed(book, tool, nasdaq):
    profile = "gates: [ACME/days_to_earnings > 2]\ntriggers: {downgrade: [ACME/days_to_earnings < 9]}\n"
    write(book, {"holdings/symbols/ACME.yaml": profile})
    tool("review gather").ok()
    for id in ("ACME/gate_1", "ACME/downgrade_1"):
        assert "only an estimate, 4 days" in facts_of(book)[id]["missing"]
    write(book, {"holdings/symbols/ACME.yaml": profile + "next_earnings: 2026-03-20\n"})
    tool("review gather").ok()
    assert tool("fact show ACME/gate_1").data["text"] == "passed: ACME/days_to_earnings > 2, at 5 days"
    assert "estimated" not in tool("fact show ACME/next_earnings").data


@pytest.mark.parametrize(
    ("day", "row", "days"),
    [("2026-03-17", {}, 2), ("2026-03-13", {"eps": "$1.00"}, None)],
    ids=["an announced date", "results that SEC does not have yet"],
)
def test_the_calendar_wins(tool, nasdaq, day, row, days):
    listed = {day: nasdaq_day(day, {"symbol": "ACME", **row})}
    nasdaq.otherwise = lambda handler: status(200, listed.get(handler.query["date"], b'{"data": null}'))(
        handler
    )
    tool("review gather").ok()
    assert tool.fact("ACME/days_to_earnings") == days


def test_a_backdated_review_estimates_from_what_was_filed_by_then(tool, nasdaq):
    tool("review gather --date 2025-12-01").ok()
    # Thirty days after each quarter's end, and the last of those was 2025-08-19.
    expected = date(2025, 8, 19) + timedelta(91 + 30)
    assert tool("fact show ACME/next_earnings").data["text"] == str(expected)


def test_it_stays_an_estimate_between_runs(book, tool, nasdaq):
    write(book, {"holdings/symbols/ACME.yaml": "gates: [ACME/days_to_earnings > 2]\n"})
    tool("review gather --depth light").ok()
    fact = BetweenRuns(Positions(Book(book), date(2026, 3, 17))).facts["ACME/days_to_earnings"]
    assert (fact.value, fact.estimated) == (2, True)


@pytest.mark.parametrize(
    ("was_estimated", "is_estimated", "change"),
    [(False, True, ["it was to report on 2026-03-19"]), (True, True, []), (False, False, [])],
)
def test_an_estimate_does_not_put_off_an_announced_report(
    book, tool, nasdaq, was_estimated, is_estimated, change
):
    if not was_estimated:
        write(book, {"holdings/symbols/ACME.yaml": "next_earnings: 2026-03-19\n"})
    tool("review gather").ok()
    run, day = Run(Book(book), "2026-03-15-weekly"), date(2026, 3, 22)
    now = list(NextReport(date(2026, 3, 23), is_estimated).facts("ACME", day))
    changes = changed_facts("ACME", run, now, Prices(run.book, day), run.policy)
    assert [each.text for each in changes if each.kind == "earnings"] == change


@pytest.mark.parametrize("estimated", [False, True])
def test_it_decides_no_card_condition_and_no_hypothesis(book, estimated):
    day, test = date(2026, 3, 15), "ACME/days_to_earnings < 9"
    facts = by_id(NextReport(date(2026, 3, 19), estimated).facts("ACME", day))
    card = OpenCard(None, None, None, None, facts.get)
    assert card.is_met(test) is (None if estimated else True)
    hypothesis = Hypothesis.model_construct(created=date(2026, 3, 1), due=day)
    judge = Evaluator(Book(book), day, Prices(Book(book), day), {"2026-03-15-weekly": facts})
    assert (judge.of(hypothesis, parse_condition(test)) is None) == estimated
