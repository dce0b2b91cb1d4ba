"""Eight quarters, and the figures on capital. NVIDIA's and Apple's are those that the companies published."""

from datetime import date, timedelta
from decimal import Decimal

import pytest
from support import edgar_site, findings, needs_shared, score, watch, write
from support.loopback import recorded

from tool.facts.conditions import why_unusable
from tool.sources.sec.company import Company, Reported
from tool.sources.sec.xbrl import read_company_facts

SPLIT = {"2024-06-10": 10}


def real(symbol, day, **options):
    day = date.fromisoformat(day)
    statements = read_company_facts(recorded(f"sec/xbrl/companyfacts_{symbol}.json.gz"), day).by_tag
    return edgar_site.facts_of(
        Company(symbol, "3571", day, [], {}, [], statements=statements), day, **options
    )


def invented(sic="3571", **tags):
    """Each row is a start or None, an end, a value and the day of filing."""
    statements = {
        tag: [
            Reported(
                start and date.fromisoformat(start),
                date.fromisoformat(end),
                Decimal(value),
                date.fromisoformat(filed),
            )
            for start, end, value, filed in rows
        ]
        for tag, rows in tags.items()
    }
    day = max(row.filed for rows in statements.values() for row in rows) + timedelta(1)
    return edgar_site.facts_of(Company("X", sic, day, [], {}, [], statements=statements), day)


def column(facts, name):
    return [facts[name].value, *(facts[f"{name}~{back}"].value for back in range(1, 8))]


@needs_shared
def test_nvidia_s_quarters_are_in_the_shares_of_the_day():
    facts = real("NVDA", "2025-08-27", splits=SPLIT, since=900)
    revenue = [46_743, 44_062, 39_331, 35_082, 30_040, 26_044, 22_103, 18_120]
    assert column(facts, "revenue_q") == [each * 10**6 for each in revenue]
    assert [round(each * 100) for each in column(facts, "revenue_yoy")] == [
        56,
        69,
        78,
        94,
        122,
        262,
        265,
        206,
    ]
    margins = [72.4, 60.5, 73.0, 74.6, 75.1, 78.4, 76.0, 74.0]
    assert [round(float(each) * 100, 1) for each in column(facts, "gross_margin_q")] == margins
    eps = [1.08, 0.76, 0.89, 0.78, 0.67, 0.60, 0.49, 0.37]
    assert [round(float(each), 2) for each in column(facts, "eps_q")] == eps
    assert facts["eps_q~2"].label == "Diluted GAAP EPS, 2 quarters earlier (derived)"


@needs_shared
def test_the_day_before_a_filing_has_nothing_from_it():
    before, after = (real("NVDA", day, splits=SPLIT) for day in ("2025-08-26", "2025-08-27"))
    assert column(before, "revenue_q")[:7] == column(after, "revenue_q")[1:]
    assert (before["inventory"].value, after["inventory"].value) == (11_333 * 10**6, 14_962 * 10**6)
    assert max(fact.known for fact in before.values() if fact.known and "~" in fact.id) < date(2025, 5, 28)


@needs_shared
def test_a_split_that_the_prices_lack_mixes_no_old_shares_with_new():
    assert all(each is None or each < 1 for each in column(real("NVDA", "2024-11-21"), "eps_q"))


@needs_shared
def test_apple_s_capital_in_its_annual_report():
    facts = real("AAPL", "2024-11-01")
    expected = {
        "inventory": 7_286e6,
        "inventory_yoy": 7_286 / 6_331 - 1,
        "capex_ttm": 9_447e6,
        "stock_pay_ttm": 11_688e6,
        "buybacks_ttm": 94_949e6,
        "shares_yoy": 15_408_095 / 15_812_547 - 1,
        "return_on_capital": 123_216 / (9_967 + 10_912 + 85_750 + 56_950),
    }
    assert {name: float(facts[name].value) for name in expected} == pytest.approx(expected, rel=1e-5)
    assert facts["book_value"].missing == "given only for a bank or insurer"


def test_a_quarter_with_no_figures_does_not_move_those_before_it():
    facts = invented(
        Revenues=[
            ("2025-01-01", "2025-03-31", 10, "2025-05-01"),
            ("2025-07-01", "2025-09-30", 30, "2025-11-01"),
        ]
    )
    assert column(facts, "revenue_q")[:4] == [30, None, 10, None]
    assert facts["revenue_q~1"].missing == "the reports tag no figure for that quarter"


def test_a_quarter_from_before_a_disposal_is_not_set_beside_those_after():
    facts = invented(
        Revenues=[
            ("2024-04-01", "2024-06-30", 100, "2024-08-01"),
            ("2025-01-01", "2025-03-31", 105, "2025-05-01"),
            ("2024-04-01", "2024-06-30", 60, "2025-08-01"),
            ("2025-04-01", "2025-06-30", 66, "2025-08-01"),
        ]
    )
    assert column(facts, "revenue_q")[:5] == [66, None, None, None, 60]
    assert facts["revenue_q~1"].missing == "a later report restated other periods, and not this one"


@pytest.mark.parametrize(("repeated", "fourth"), [(400, 100), (394, None)])
def test_a_small_restatement_of_a_year_is_not_put_into_its_fourth_quarter(repeated, fourth):
    rows = [
        ("2024-01-01", "2024-09-30", 300, "2024-11-01"),
        ("2024-01-01", "2024-12-31", 400, "2025-02-01"),
        ("2024-01-01", "2024-12-31", repeated, "2026-02-01"),
        ("2025-01-01", "2025-12-31", 500, "2026-02-01"),
    ]
    assert invented(Revenues=rows)["revenue_q~4"].value == fourth


def test_a_bank_has_a_return_on_equity_and_none_on_capital():
    facts = invented(
        "6021",
        NetIncomeLoss=[("2025-01-01", "2025-12-31", 15, "2026-02-01")],
        StockholdersEquity=[(None, "2024-12-31", 90, "2026-02-01"), (None, "2025-12-31", 110, "2026-02-01")],
    )
    assert (facts["book_value"].value, facts["return_on_equity"].value) == (110, Decimal("0.15"))
    assert facts["return_on_capital"].missing == "not meaningful for a bank or insurer"


def test_inventory_over_all_the_assets_is_absent():
    facts = invented(
        Revenues=[("2025-01-01", "2025-12-31", 15, "2026-02-01")],
        InventoryNet=[(None, "2025-12-31", 9000, "2026-02-01")],
        Assets=[(None, "2025-12-31", 100, "2026-02-01")],
    )
    assert facts["inventory"].missing == "it is tagged as more than all the assets"


def test_a_condition_may_name_only_the_quarters_that_are_kept():
    assert why_unusable("NVDA/eps_quarter~1>NVDA/eps_q~7") is None
    assert "the nearest are NVDA/revenue_q" in why_unusable("NVDA/revenue_q~8 > $1B")
    assert "no such fact" in why_unusable("NVDA/close~1 > $1")


@needs_shared
def test_a_cell_is_shown_cited_and_tested(book, tool, serve, monkeypatch):
    edgar_site.replay(edgar_site.start(serve, monkeypatch))
    watch(book, "NVDA")
    terms = "claim: Up\ncreated: 2025-06-15\ndue: 2025-08-20\ntest: NVDA/revenue_q > NVDA/revenue_q~1\n"
    write(book, {"theses/t/H1.yaml": terms})
    results = []
    for day in ("2025-08-24", "2025-08-31"):
        monkeypatch.setenv("TOOL_NOW", day)
        tool("review gather").ok()
        results.append(tool("thesis status t").data["hypotheses"][0]["result"])
    assert results == ["unknown", "met"]
    assert (tool.fact("NVDA/revenue_q~1"), tool.fact("NVDA/revenue_q~1@2025-08-24")) == (44_062e6, 39_331e6)

    run = book / "reviews/2025-08-31-weekly"
    assert "|2025-04-27 ~1|$44.06B|69.2%|60.5%|49.1%|$0.76|" in (run / "holdings/NVDA.md").read_text()
    for why, rules in (
        ("It was $44.06B [NVDA/revenue_q~1], after $39.33B [NVDA/revenue_q~1@2025-08-24].", set()),
        ("It was $44.06B [NVDA/revenue_q~2].", {"misquoted-figure"}),
        ("It was $13.51B [NVDA/revenue_q~8].", {"unknown-fact"}),
    ):
        score(run, "NVDA", 0.5, 0.5, 0.5, 0.5, why=why)
        found = {each.rule for each in findings(book)}
        assert found & {"misquoted-figure", "unknown-fact", "uncited-figure"} == rules


@pytest.mark.parametrize(("half", "eps"), [("2.41", "4.41"), ("2.42", "4.4")])
def test_a_year_s_eps_is_its_four_quarters_unless_they_are_a_rounded_cent_off(half, eps):
    """The quarters come to 4.40, and the years to date to 2.00 more than the half."""
    facts = invented(
        EarningsPerShareDiluted=[
            ("2024-07-01", "2024-09-30", "1", "2024-11-01"),
            ("2024-01-01", "2024-09-30", "3", "2024-11-01"),
            ("2024-01-01", "2024-12-31", "4", "2025-02-20"),
            ("2025-01-01", "2025-03-31", "1.15", "2025-05-01"),
            ("2025-04-01", "2025-06-30", "1.25", "2025-08-01"),
            ("2025-01-01", "2025-06-30", half, "2025-08-01"),
            ("2024-01-01", "2024-06-30", "2", "2025-08-01"),
        ]
    )
    assert facts["eps_ttm"].value == Decimal(eps)
