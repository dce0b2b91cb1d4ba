"""Thesis health, time pressure and horizons. Expected figures are worked out by hand from the stated rule."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pytest
import yaml
from support import git, replace, score, spots, write

from tool.theses.horizons import parse_horizon

TODAY = date(2026, 3, 15)


def ended(book, *endings, slug="anvils"):
    """Each is a status, perhaps after `bear`, and how many days ago it ended."""
    for number, (words, ago) in enumerate(endings, 1):
        claim = "BEAR: No" if "bear" in words else "Yes"
        text = f"claim: '{claim}'\ncreated: 2025-01-01\ndue: 2026-12-01\nstatus: {words.split()[-1]}\n"
        write(
            book,
            {
                f"theses/{slug}/H{number}.yaml": f"{text}resolved: {TODAY - timedelta(ago)}\nresolution: So it went.\n"
            },
        )


@pytest.mark.parametrize(
    ("endings", "health", "figure", "rise"),
    [
        ([], "untested", None, 0),
        ([("void", 1)], "untested", None, 0),
        ([("confirmed", 0)], "mixed", 1.5 / 2, 0),
        ([("confirmed", 0), ("bear invalidated", 0)], "strong", 2.5 / 3, 0),
        ([("confirmed", 60), ("confirmed", 60)], "mixed", 1 / 1.5, 0),
        ([("confirmed", 30), ("invalidated", 0)], "mixed", 0.4, 0),
        ([("bear confirmed", 0)], "weakening", 0.5 / 2, 0.05),
        ([("invalidated", 0), ("invalidated", 30)], "weakening", 0.2, 0.05),
        ([("invalidated", 0), ("bear confirmed", 0)], "failing", 0.5 / 3, 0.1),
        (
            [("confirmed", 0)] * 4 + [("invalidated", 14)] * 3,
            "failing",
            4.5 / (5 + 3 * 0.5 ** (14 / 30)),
            0.1,
        ),
        ([("confirmed", 0)] * 4 + [("invalidated", 15)] * 3, "mixed", 4.5 / (5 + 3 * 0.5**0.5), 0),
    ],
)
def test_health(holder, tool, endings, health, figure, rise):
    ended(holder, *endings)
    status = tool("thesis status anvils").data
    assert (status["health"], float(status["raises_by"])) == (health, rise)
    assert (status["score"] and float(status["score"])) == pytest.approx(figure, abs=1e-6)


def test_one_made_and_ended_on_one_day_counts_for_nothing(holder, tool):
    ended(holder, ("confirmed", 0))
    replace(holder / "theses/anvils/H1.yaml", "2025-01-01", str(TODAY))
    assert tool("thesis status anvils").data["health"] == "untested"


@pytest.mark.parametrize(
    ("due", "bar", "health"),
    [("04-06", 120, "weakening"), ("04-07", 120, "untested"), ("04-06", 90, "untested")],
)
def test_one_withdrawn_late_while_failing_counts_as_invalidated(holder, tool, due, bar, health):
    # 66 days are three quarters of the 88 to 6 April. ACME is at $100.
    terms = f"claim: Up\ncreated: 2026-01-08\ndue: 2026-{due}\ntest: ACME/close > ${bar}\n"
    write(holder, {"theses/anvils/H1.yaml": terms})
    assert (
        tool("hypothesis resolve anvils/H1 void --resolution 'No longer of interest.'").data["health"]
        == health
    )


@pytest.mark.parametrize(
    ("used", "pressure", "rise"),
    [
        (99, "early", 0),
        (100, "mid", 0),
        (199, "mid", 0),
        (200, "late", 0.05),
        (300, "late", 0.05),
        (301, "overdue", 0.05),
    ],
)
def test_time_pressure(book, tool, used, pressure, rise):
    write(
        book, {"theses/t.yaml": f"title: T\ntime_horizon: 100-300 days\ncreated: {TODAY - timedelta(used)}\n"}
    )
    status = tool("thesis status t").data
    assert (status["time_pressure"], float(status["raises_by"])) == (pressure, rise)
    ended(book, ("confirmed", 0), ("confirmed", 1), slug="t")
    assert tool("thesis status t").data["raises_by"] == 0


@pytest.mark.parametrize(
    ("text", "near", "far"),
    [
        ("12-18 months", "2027-01-31", "2027-07-31"),
        ("2\N{EN DASH}3 Years", "2028-01-31", "2029-01-31"),
        ("1 month", "2026-02-28", "2026-02-28"),
        ("6 weeks to 3 months", "2026-03-14", "2026-04-30"),
        ("about two years", "2028-01-31", "2028-01-31"),
        ("18mo", "2027-07-31", "2027-07-31"),
        ("1.5 yrs", "2027-07-31", "2027-07-31"),
        ("long term (5+ years)", "2031-01-31", "2031-01-31"),
        ("a decade", "2036-01-31", "2036-01-31"),
        ("half a year", "2026-07-31", "2026-07-31"),
        ("by the end of 2027", "2027-12-31", "2027-12-31"),
        ("until 2027-06", "2027-06-30", "2027-06-30"),
    ],
)
def test_horizons(text, near, far):
    assert tuple(map(str, parse_horizon(text, date(2026, 1, 31)))) == (near, far)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "long term",
        "a few years",
        "1,5 years",
        "a year and a half",
        "2 years 6 months",
        "0 days",
        "by 2020",
        "2027-13",
        "1000 years",
    ],
)
def test_a_horizon_is_never_guessed(text):
    assert parse_horizon(text, date(2026, 1, 31)) is None


def test_no_horizon_can_crash_the_parser():
    dice, parts = (
        random.Random(1),
        ["1", "999", "0.5", "-", " ", "to", "years", "m", "decades", "2027", "by", "+", "a", "half"],
    )
    spans = [parse_horizon("".join(dice.choices(parts, k=dice.randint(1, 6))), TODAY) for _ in range(5000)]
    assert len(found := list(filter(None, spans))) > 50
    assert all(TODAY <= each.near <= each.far > TODAY for each in found)


def test_a_horizon_that_cannot_be_read_is_pointed_out(book):
    write(book, {"theses/t.yaml": "title: T\ntime_horizon: long term\n"})
    assert spots(book) == ["t.yaml:2:15 unreadable-horizon"]


def test_this_runs_resolutions_move_the_thresholds_at_finalize_and_stay_on_record(holder, tool, monkeypatch):
    write(
        holder,
        {"theses/anvils/H1.yaml": "claim: 'BEAR: Coyotes quit'\ncreated: 2026-01-05\ndue: 2026-03-14\n"},
    )
    run = holder / "reviews" / tool("review gather --offline").data["run"]
    score(run, "ACME", 4, 4, 5, 4)
    assert tool("review show").data["decisions"][0]["action"] == "HOLD"
    monkeypatch.setenv("TOOL_NOW", "2026-03-16")
    tool("hypothesis resolve anvils/H1 confirmed --resolution 'They quit.'").ok()
    (decision,) = tool("review finalize").data["decisions"]
    assert (decision["composite"], decision["action"], decision["unraised"]) == (
        Decimal("0.42"),
        "TRIM",
        "HOLD",
    )
    assert yaml.safe_load((run / "decisions.yaml").read_text())["decisions"][0]["thresholds"] == {
        "buy_more": 0.75,
        "hold": 0.45,
        "trim": 0.25,
    }
    report = (run / "report.md").read_text()
    assert "be hold, but anvils is weakening, which raises the thresholds by 0.05" in report
    assert "[anvils/H1] is **confirmed**" in report

    # What ends later does not change what the run is recomputed from.
    write(
        holder,
        {"theses/anvils/H2.yaml": "{claim: Up, status: confirmed, resolved: 2026-03-14, resolution: Yes.}"},
    )
    git(holder, "add", "theses")
    git(holder, "commit", "-m", "More")
    assert tool("audit verify").data == []


def test_a_symbol_takes_its_healthiest_thesis(holder, tool):
    write(
        holder,
        {"theses/magnets.yaml": "title: M\nsymbols: [ACME]\ntime_horizon: 1 month\ncreated: 2026-01-05\n"},
    )
    ended(holder, ("invalidated", 0), ("invalidated", 0))
    score(holder / "reviews" / tool("review gather --offline").data["run"], "ACME", 7, 7, 7, 8)
    (decision,) = tool("review finalize").data["decisions"]
    assert [decision[key] for key in ("thesis", "health", "time_pressure", "action", "theses")] == [
        "magnets",
        "untested",
        "overdue",
        "HOLD",
        ["anvils", "magnets"],
    ]
    assert "of its other theses, anvils, none is healthier" in decision["note"]
