"""Reported figures. Those expected of Apple and NVIDIA are copied from the statements in their filings."""

from datetime import date
from decimal import Decimal

import pytest
from support import needs_shared
from support.edgar_site import facts_of
from support.loopback import recorded

from tool.analysis.company_facts import company_facts
from tool.book.prices import PriceHistory
from tool.facts import catalog
from tool.sources.sec.company import Company, Filing, Reported
from tool.sources.sec.xbrl import read_company_facts

MILLION = 10**6
SPLIT = {"2024-06-10": 10}
DAY = "2025-08-15"


def real(symbol, day, **options):
    day = date.fromisoformat(day)
    statements = read_company_facts(recorded(f"sec/xbrl/companyfacts_{symbol}.json.gz"), day).by_tag
    return facts_of(Company(symbol, "3571", day, [], {}, [], statements=statements), day, **options)


def millions(facts, *names):
    return [facts[name].value / MILLION for name in names]


def near(number):
    return pytest.approx(Decimal(number), rel=Decimal("1e-5"))


@needs_shared
def test_apple_two_days_before_its_annual_report():
    """The 10-K of 2024-11-01 and the 10-Q of 2025-08-01."""
    facts = real("AAPL", "2025-10-29", close="269.70")
    revenue, profit = 391_035 + 313_695 - 296_105, 93_736 + 84_544 - 79_000
    flow = (118_254 + 81_754 - 91_443) - (9_447 + 9_473 - 6_539)
    debt, cap = 9_923 + 9_345 + 82_430, 14_840.39 * 269.70
    net_cash = 36_269 + 19_103 + 77_614 - debt
    names = ("revenue_ttm", "revenue_q", "net_income_ttm", "free_cash_flow_ttm", "debt", "cash")
    assert millions(facts, *names) == [revenue, 94_036, profit, flow, debt, 36_269]
    expected = {
        "revenue_yoy": 94_036 / 85_777 - 1,
        "gross_margin": (180_683 + 146_860 - 136_804) / revenue,
        "operating_margin": (123_216 + 100_623 - 93_625) / revenue,
        "net_margin": profit / revenue,
        "fcf_margin": flow / revenue,
        "eps_ttm": 6.08 + 5.62 - 5.11,
        "eps_q": 1.57,
        "eps_yoy": 1.57 / 1.40 - 1,
        "shares_outstanding": 14_840_390_000,
        "market_cap": cap * MILLION,
        "pe": round(269.70 / 6.59, 2),
        "ps": round(cap / revenue, 2),
        "fcf_yield": flow / cap,
        "ev_sales": round((cap - net_cash) / revenue, 2),
        "securities": (19_103 + 77_614) * MILLION,
        "net_cash": net_cash * MILLION,
    }
    assert {name: facts[name].value for name in expected} == {name: near(x) for name, x in expected.items()}
    assert {(facts[name].as_of, facts[name].known) for name in names} == {
        (date(2025, 6, 28), date(2025, 8, 1))
    }
    for fact in facts.values():
        assert catalog.can_exist(fact.id)
        assert fact.unit in (None, catalog.entry(fact.id).unit)
        assert fact.batch or fact.inputs or fact.id in ("X/book_value", "X/return_on_equity")


@needs_shared
def test_nvidia_in_mid_year():
    """The 10-K of 2025-02-26 and the 10-Q of 2025-08-27."""
    facts = real("NVDA", "2025-10-29")
    flow = (64_089 + 42_779 - 29_833) - (3_236 + 3_122 - 1_346)
    assert millions(facts, "revenue_ttm", "free_cash_flow_ttm", "debt") == [
        130_497 + 90_805 - 56_084,
        flow,
        8_466,
    ]
    assert facts["revenue_yoy"].value == near(46_743 / 30_040 - 1)
    assert facts["eps_ttm"].value == near(0.78 + 0.89 + 0.76 + 1.08)
    assert millions(facts, "net_cash") == [11_639 + 45_152 - 8_466]


@needs_shared
def test_the_fourth_quarter_is_known_only_from_the_annual_report():
    before, after = real("NVDA", "2026-02-24"), real("NVDA", "2026-02-25")
    assert before["revenue_q"].as_of == date(2025, 10, 26)
    assert millions(after, "revenue_ttm", "revenue_q") == [215_938, 215_938 - 147_811]
    assert after["revenue_yoy"].known == date(2026, 2, 25)


@needs_shared
@pytest.mark.parametrize(
    ("symbol", "day", "released"),
    [("NVDA", "2025-03-01", "0.89"), ("NVDA", "2024-03-01", "4.93"), ("AAPL", "2023-11-15", "1.46")],
)
def test_fourth_quarter_eps_is_that_of_the_earnings_release(symbol, day, released):
    fact = real(symbol, day)["eps_q"]
    assert fact.value == Decimal(released)
    assert "derived" in fact.label


@needs_shared
def test_a_split_does_not_move_the_valuation():
    before = real("NVDA", "2024-06-07", close=1200)
    after = real("NVDA", "2024-06-10", close=120, splits=SPLIT)
    assert (before["eps_q"].value, after["eps_q"].value) == (Decimal("5.98"), Decimal("0.598"))
    for name in ("market_cap", "pe", "eps_yoy", "ps"):
        assert before[name].value == after[name].value is not None


@needs_shared
def test_a_year_filed_before_a_split_is_added_to_a_half_filed_after_it():
    assert real("NVDA", "2024-09-03", splits=SPLIT)["eps_ttm"].value == near(0.371 + 0.493 + 0.598 + 0.67)


@needs_shared
def test_a_split_from_before_the_price_file_is_not_mixed_in():
    facts = real("NVDA", "2024-09-03", since=30)
    assert (facts["eps_ttm"].value, facts["pe"].value, facts["eps_q"].value) == (None, None, Decimal("0.67"))
    facts = real("NVDA", "2024-07-01", since=10)
    assert "split could be missed" in facts["market_cap"].missing


def row(start, end, value, filed):
    start, end, filed = (each and date.fromisoformat(each) for each in (start, end, filed))
    return Reported(start, end, Decimal(value), filed)


def line(year, half, half_before, quarter=None, quarter_before=None):
    """Made up: 2024 from its 10-K, and the first half of 2025 and of 2024 from the latest 10-Q."""
    rows = [
        ("2024-01-01", "2024-12-31", year, "2025-02-20"),
        ("2025-01-01", "2025-06-30", half, "2025-08-01"),
        ("2024-01-01", "2024-06-30", half_before, "2025-08-01"),
        ("2025-04-01", "2025-06-30", quarter, "2025-08-01"),
        ("2024-04-01", "2024-06-30", quarter_before, "2025-08-01"),
    ]
    return [row(*each) for each in rows if each[2] is not None]


def balance(value):
    return [row(None, "2025-06-30", value, "2025-08-01")]


def acme(**lines):
    statements = {
        "Revenues": line(400, 240, 190, 125, 100),
        "NetIncomeLoss": line(40, 24, 19),
        "EarningsPerShareDiluted": line("4", "2.4", "1.9", "1.25", "1"),
        "WeightedAverageNumberOfDilutedSharesOutstanding": line(10, 10, 10),
        "EntityCommonStockSharesOutstanding": [row(None, "2025-07-25", 10, "2025-08-01")],
    }
    return Company("Acme", "3571", date.fromisoformat(DAY), [], {}, [], statements=statements | lines)


def test_a_restatement_changes_the_value_and_not_the_day_it_was_first_known():
    amended = [*line(400, 240, 190, 125, 100), row("2025-04-01", "2025-06-30", 124, "2025-08-12")]
    fact = facts_of(acme(Revenues=amended), DAY)["revenue_q"]
    assert (fact.value, fact.known) == (124, date(2025, 8, 1))


def test_a_year_from_before_a_disposal_is_not_added_to_a_half_from_after_it():
    revenue = [*line(400, 240, 190, 125, 100), row("2024-01-01", "2024-06-30", 230, "2024-08-01")]
    facts = facts_of(acme(Revenues=revenue), DAY)
    assert "restated" in facts["revenue_ttm"].missing
    assert (facts["ps"].value, facts["revenue_yoy"].value) == (None, Decimal("0.25"))
    revenue += [row("2023-01-01", "2023-12-31", *each) for each in ((450, "2024-02-20"), (370, "2025-02-20"))]
    assert facts_of(acme(Revenues=revenue), DAY)["revenue_ttm"].value == 450


@pytest.mark.parametrize("order", [1, -1])
def test_a_tag_may_change_in_either_direction(order):
    year, *rest = line(400, 240, 190)
    names = ("Revenues", "RevenueFromContractWithCustomerExcludingAssessedTax")[::order]
    assert facts_of(acme(**dict(zip(names, ([year], rest), strict=True))), DAY)["revenue_ttm"].value == 450


def test_a_line_that_is_no_longer_reported_does_not_pass_for_current():
    assert facts_of(acme(GrossProfit=line(200, None, None)), DAY)["gross_margin"].value is None
    assert facts_of(acme(CostOfRevenue=line(300, 140, 170)), DAY)["gross_margin"].value == Decimal("0.4")


def test_a_bank_s_fees_are_not_its_revenue():
    bank = acme(Revenues=[], RevenueFromContractWithCustomerExcludingAssessedTax=line(9, 5, 4))
    facts = facts_of(bank._replace(sic="6021"), DAY)
    assert (facts["revenue_ttm"].value, facts["pe"].value) == (None, Decimal("22.22"))
    assert all("bank" in facts[name].missing for name in ("gross_margin", "debt", "free_cash_flow_ttm"))


@pytest.mark.parametrize(
    ("balances", "debt"),
    [
        (
            {
                "LongTermDebt": 90,
                "LongTermDebtNoncurrent": 80,
                "LongTermDebtCurrent": 10,
                "CommercialPaper": 5,
            },
            95,
        ),
        (
            {
                "LongTermDebtNoncurrent": 80,
                "DebtCurrent": 15,
                "LongTermDebtCurrent": 10,
                "CommercialPaper": 5,
            },
            95,
        ),
        ({"LongTermDebt": 90, "ShortTermBorrowings": 8, "CommercialPaper": 5}, 98),
        ({"LongTermDebtNoncurrent": 80, "CommercialPaper": 5, "OtherShortTermBorrowings": 3}, 88),
        ({"LongTermDebt": 90, "DebtCurrent": 15}, None),
        ({"LongTermDebt": 90, "DebtCurrent": 15, "DebtInstrumentCarryingAmount": 106}, 105),
        ({"LongTermDebtNoncurrent": 80, "LongTermDebtCurrent": 10, "ShortTermBorrowings": 10}, 90),
        ({"LongTermDebtNoncurrent": 80, "LongTermDebtCurrent": 10, "ShortTermBorrowings": 14}, None),
        (
            {"LongTermDebtNoncurrent": 80, "LongTermDebtCurrent": 10, "ShortTermBankLoansAndNotesPayable": 3},
            93,
        ),
        ({"LongTermDebtNoncurrent": 80, "DebtLongtermAndShorttermCombinedAmount": 120}, None),
        ({"Assets": 500}, 0),
        ({"Assets": 500, "SeniorNotes": 70}, None),
        ({"LongTermDebtNoncurrent": 80, "ConvertibleDebtNoncurrent": 500}, None),
        ({"CommercialPaper": 5}, None),
        ({}, None),
    ],
)
def test_debt_is_counted_once_or_not_at_all(balances, debt):
    assert (
        facts_of(acme(**{tag: balance(value) for tag, value in balances.items()}), DAY)["debt"].value == debt
    )


LATER_REPORT = Filing("a", "10-Q", date(2025, 11, 1), date(2025, 9, 30))


@pytest.mark.parametrize(
    ("company", "options", "reason"),
    [
        (acme(), {"currency": "CAD"}, "not in dollars"),
        (acme(), {"day": "2026-02-01"}, "out of date"),
        (acme(), {"splits": {"2025-08-11": "1.253"}}, "spin-off"),
        (acme(), {"splits": {"2025-08-11": "2.39"}}, "spin-off"),
        (acme(), {"last_break": date(2025, 8, 11)}, "split"),
        (acme()._replace(why_not_per_share="several classes"), {}, "several classes"),
    ],
)
def test_no_valuation_is_given_in_doubt(company, options, reason):
    facts = facts_of(company, **{"day": DAY, **options})
    assert all(reason in facts[name].missing for name in ("pe", "market_cap", "ps"))
    assert facts["revenue_ttm"].value == 450


def test_no_figure_of_an_older_report_passes_for_the_latest():
    facts = facts_of(acme()._replace(filings=[LATER_REPORT]), "2025-11-03")
    assert {"revenue_ttm", "pe"} <= {
        name for name, fact in facts.items() if "2025-11-01" in (fact.missing or "")
    }
    assert not any(fact.batch == "xbrl:X" for fact in facts.values())


def test_a_reverse_split_multiplies_eps():
    facts = facts_of(acme(), DAY, splits={"2025-08-11": "0.2"})
    assert (facts["eps_ttm"].value, facts["shares_outstanding"].value) == (Decimal("22.5"), 2)


def test_a_filing_that_already_shows_a_coming_split_is_not_divided_again():
    eps = [*line("8", "2.4", "1.9", "1.25", "1"), row("2024-04-01", "2024-06-30", 2, "2024-08-01")]
    assert facts_of(acme(EarningsPerShareDiluted=eps), DAY, splits={"2025-08-04": 2})["eps_q"].value is None


@pytest.mark.parametrize(("last", "reason"), [(50, "unmarked split"), (80, None)])
def test_a_halved_price_with_no_mark_gives_no_multiple(last, reason):
    history = PriceHistory(["2025-08-01,,,,100,,,", f"{DAY},,,,{last},,,"])
    facts = {fact.id: fact for fact in company_facts("X", acme(), history, date.fromisoformat(DAY))}
    assert reason in facts["X/pe"].missing if reason else facts["X/pe"].value == Decimal("17.78")
    # By which it gets the doubt of a stale close.
    assert reason or "X/close" in facts["X/pe"].inputs


def test_a_loss_has_no_multiple_and_no_growth():
    facts = facts_of(
        acme(EarningsPerShareDiluted=line(-4, 1, -2, 1, -1), NetIncomeLoss=line(-40, 10, -20)), DAY
    )
    assert (facts["eps_ttm"].value, facts["pe"].value, facts["eps_yoy"].value) == (-1, None, None)


@pytest.mark.parametrize("counts", [[], [4], [6, 10]])
def test_one_class_s_count_is_not_the_company_s(counts):
    cover = [row(None, "2025-07-25", count, "2025-08-01") for count in counts]
    assert facts_of(acme(EntityCommonStockSharesOutstanding=cover), DAY)["market_cap"].value is None


@pytest.mark.parametrize(
    ("lines", "name", "reason"),
    [
        ({"EarningsPerShareDiluted": line(400, 240, 190)}, "eps_ttm", "does not agree"),
        ({"NetIncomeLoss": line(4, 2, 1)}, "net_income_ttm", "does not agree"),
        ({"GrossProfit": line(900, 500, 400)}, "gross_margin", "not revenue less its cost"),
        (
            {"CostOfGoodsAndServicesSold": line(40, 24, 19), "OperatingIncomeLoss": line(50, 30, 25)},
            "gross_margin",
            "only part of the cost",
        ),
        (
            {"OperatingIncomeLoss": line(200, 120, 90), "CostsAndExpenses": line(350, 210, 165)},
            "operating_margin",
            "revenue",
        ),
        (
            {"GrossProfit": line(390, 200, 180), "CostOfRevenue": line(500, 300, 250)},
            "revenue_ttm",
            "less than its own parts",
        ),
        (
            {"CashAndCashEquivalentsAtCarryingValue": balance(900), "Assets": balance(500)},
            "cash",
            "all the assets",
        ),
    ],
)
def test_a_line_that_fails_its_statement_s_arithmetic_is_missing(lines, name, reason):
    assert reason in facts_of(acme(**lines), DAY)[name].missing


def test_the_total_is_the_revenue_that_the_costs_add_up_to():
    company = acme(
        Revenues=line(30, 20, 10),
        RevenueFromContractWithCustomerExcludingAssessedTax=line(400, 240, 190),
        GrossProfit=line(100, 60, 50),
        CostOfRevenue=line(300, 180, 140),
    )
    assert facts_of(company, DAY)["revenue_ttm"].value == 450


def test_a_bank_s_revenue_is_net_interest_and_fees():
    bank = acme(
        Revenues=[], InterestIncomeExpenseNet=line(300, 160, 150), NoninterestIncome=line(100, 55, 50)
    )
    assert facts_of(bank._replace(sic="6021"), DAY)["revenue_ttm"].value == 415


def test_the_minorities_profit_is_not_the_owners():
    company = acme(
        NetIncomeLoss=[],
        ProfitLoss=line(44, 27, 21),
        NetIncomeLossAttributableToNoncontrollingInterest=line(4, 3, 2),
    )
    assert facts_of(company, DAY)["net_income_ttm"].value == 45


@pytest.mark.parametrize(("closing_equity", "profit"), [(900, 45), (880, None)])
def test_a_restated_half_year_is_mixed_with_its_year_only_if_the_year_s_equity_stands(closing_equity, profit):
    company = acme(
        NetIncomeLoss=[*line(40, 24, 19), row("2024-01-01", "2024-06-30", 21, "2024-08-01")],
        StockholdersEquity=[
            row(None, "2024-12-31", 900, "2025-02-20"),
            row(None, "2024-12-31", closing_equity, "2025-08-01"),
        ],
    )
    assert facts_of(company, DAY)["net_income_ttm"].value == profit


@needs_shared
def test_marketable_shares_count_beside_marketable_debt():
    """NVIDIA's balance sheet of 2026-04-26 has a line for each."""
    assert millions(real("NVDA", "2026-06-01"), "securities") == [37_098 + 30_237]


def test_a_transition_report_is_listed_as_the_latest_annual_one():
    filings = [Filing("2", "10-KT", date(2025, 8, 1)), Filing("1", "10-K", date(2025, 2, 20))]
    facts = facts_of(acme()._replace(filings=filings), DAY)
    assert [fact.text for name, fact in facts.items() if name.startswith("filing_")] == ["10-KT"]
