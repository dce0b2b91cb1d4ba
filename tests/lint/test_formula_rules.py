"""Formulas and implied figures in a book. ACME closed at $100, and its ten shares cost $800."""

import pytest
from support import findings, write

GAIN = "= ACME/value - ACME/cost_basis"


def reason(run, why):
    write(
        run, {"scores/ACME.yaml": f"scorer: me\nscores:\n  thesis_alignment:\n    score: 8\n    why: {why}\n"}
    )


def rules(book):
    return [each.rule for each in findings(book)]


@pytest.mark.parametrize(
    ("why", "found"),
    [
        (f"It made $200 [{GAIN}].", []),
        (f"It made $300 [{GAIN}].", ["misquoted-figure"]),
        ("My stop is $90 [= ACME/close - 10%].", ["faulty-formula"]),
        ("My stop is $90 [= ACME/closes * 0.9].", ["unknown-fact"]),
        ("It rose from $90 to $100 [ACME/close].", ["uncited-figure"]),
    ],
)
def test_a_reason(holder, open_run, why, found):
    reason(open_run, why)
    assert rules(holder) == found


def test_fix_writes_the_one_formula_that_fits_but_not_over_a_plain_misquote(holder, open_run, tool):
    plain = "Cash is $8,900 [portfolio/cash] with ACME at $100 [ACME/close]."
    reason(open_run, f"Cash exceeds the price by $8,900 [portfolio/cash, ACME/close]. {plain}")
    assert all("[= portfolio/cash - ACME/close]" in each.message for each in findings(holder))
    tool("validate --fix")
    text = (open_run / "scores/ACME.yaml").read_text()
    assert f"by $8,900 [= portfolio/cash - ACME/close] [portfolio/cash, ACME/close]. {plain}" in text
    assert rules(holder) == ["misquoted-figure"]


@pytest.mark.parametrize(("bar", "found"), [("8%", []), ("9%", ["misquoted-figure"])])
@pytest.mark.parametrize("test", ["8%", "0.08"])
def test_a_resolution_may_give_its_own_bar(holder, open_run, test, bar, found):
    ended = f"status: void\nresolved: 2026-03-15\nresolved_in: {open_run.name}\ndue: 2026-03-15"
    resolution = f"resolution: It gained 25% [ACME/gain_pct] against my {bar} bar."
    write(holder, {"theses/anvils/H1.yaml": f"claim: C\ntest: ACME/gain_pct > {test}\n{resolution}\n{ended}"})
    assert rules(holder) == found


@pytest.mark.parametrize(("earlier", "found"), [("$100", []), ("$90", ["misquoted-figure"])])
def test_an_earlier_value_is_held_against_earlier_reviews(
    holder, open_run, tool, monkeypatch, earlier, found
):
    tool("review finalize --allow-unscored")
    monkeypatch.setenv("TOOL_NOW", "2026-03-22")
    write(holder, {"holdings/prices/ACME.csv": "date,close\n2026-01-06,80\n2026-03-13,100\n2026-03-20,110\n"})
    run = holder / "reviews" / tool("review gather --offline").data["run"]
    reason(run, f"It rose from {earlier} to $110 [ACME/close].")
    assert rules(holder) == found


def test_the_report_and_the_page_show_a_formula_and_its_facts(open_run, tool):
    write(open_run, {"summary.md": f"ACME has made $200 [{GAIN}]."})
    tool("review finalize --allow-unscored")
    report, page = ((open_run / name).read_text() for name in ("report.md", "report.html"))
    assert f"Formula [{GAIN}]: $200.00" in report
    assert "[ACME/cost_basis]: $800.00" in report
    assert "Worked out as $1,000.00 - $800.00" in page
    assert "<dt>Made from</dt><dd>ACME: Value; ACME: Cost basis</dd>" in page
