"""Statements that mislead, as made-up inline XBRL. Each line is a label, a tag and millions."""

import json
from datetime import date

import pytest
from support.edgar_site import facts_of, facts_path, invent, start
from support.loopback import status

from tool.sources.sec.edgar import Edgar

DAY = date(2026, 3, 13)
PROFIT = [
    ("Tax", "IncomeTaxExpenseBenefit", 100),
    ("Net income", "NetIncomeLoss", 400),
    ("Diluted", "EarningsPerShareDiluted", 4),
]
REVENUE = ("Revenue", "Revenues", 5000)
CASH = ("Cash and cash equivalents", "CashAndCashEquivalentsAtCarryingValue", 300)
BONDS = ("Long-term debt", "LongTermDebtNoncurrent", 1000)
PLANT = ("Capital expenditures", "PaymentsToAcquirePropertyPlantAndEquipment", 100)


def table(context, *lines):
    def row(label, tag, value):
        unit, scale = ("each", 0) if "PerShare" in tag else ("shares" if "Shares" in tag else "money", 6)
        name = tag if ":" in tag else f"us-gaap:{tag}"
        figure = (
            f'<ix:nonFraction name="{name}" contextRef="{context}" unitRef="{unit}" scale="{scale}">{value}'
        )
        return f"<tr><td>{label}</td><td>{figure}</ix:nonFraction></td></tr>"

    return f"<table>{''.join(row(*each) for each in lines)}</table>"


def report(income=(REVENUE,), assets=(CASH,), soon=(), later=(BONDS,), spent=(PLANT,), notes=(), prose=""):
    def current(label, tag, *lines):
        return [*lines, (f"Total current {label}", tag, sum(value for *_, value in lines))]

    balance_sheet = table(
        "end",
        *current("assets", "AssetsCurrent", *assets, ("Receivables", "AccountsReceivableNetCurrent", 711)),
        ("Total assets", "Assets", 20_000),
        *current(
            "liabilities", "LiabilitiesCurrent", ("Accounts payable", "AccountsPayableCurrent", 513), *soon
        ),
        *later,
        ("Total liabilities and equity", "LiabilitiesAndStockholdersEquity", 20_000),
    )
    flows = table(
        "year",
        ("Operating activities", "NetCashProvidedByUsedInOperatingActivities", 800),
        *spent,
        ("Investing activities", "NetCashProvidedByUsedInInvestingActivities", 500),
    )
    return f"""<html xmlns:ix="urn:ix"><body><ix:header>
        <context id="end"><instant>2025-12-31</instant></context>
        <context id="year"><startDate>2025-01-01</startDate><endDate>2025-12-31</endDate></context>
        <unit id="money"><measure>USD</measure></unit><unit id="shares"><measure>shares</measure></unit>
        <unit id="each"><measure>USD</measure><measure>shares</measure></unit></ix:header>
        {table("end", ("Shares", "dei:EntityCommonStockSharesOutstanding", 100))}<p>{prose}</p>
        {table("year", *income, *PROFIT)}{balance_sheet}{flows}{table("end", *notes)}</body></html>""".encode()


@pytest.fixture
def read(serve, monkeypatch, tmp_path):
    sec = start(serve, monkeypatch)

    def run(body, sic="3571"):
        invent(sec, ("10-K", "2026-01-30", body), sic=sic)
        del sec.replies[facts_path(1)]
        return Edgar(tmp_path, offline=False).company("ACME", DAY)

    return run


@pytest.fixture
def amended(serve, monkeypatch, tmp_path):
    """The 10-K and these amendments, of which SEC's data has only the 10-K's revenue."""
    sec = start(serve, monkeypatch)

    def run(*amendments):
        invent(sec, ("10-K", "2026-01-30", report()), *(("10-K/A", *each) for each in amendments))
        row = {"start": "2025-01-01", "end": "2025-12-31", "val": 5e9, "form": "10-K", "filed": "2026-01-30"}
        sec.replies[facts_path(1)] = json.dumps(
            {"facts": {"us-gaap": {"Revenues": {"units": {"USD": [row]}}}}}
        ).encode()
        return Edgar(tmp_path, offline=False).company("ACME", DAY)

    return run


RESTATED = report(
    income=[("Revenue", "Revenues", 4200)], later=[("Long-term debt", "LongTermDebtNoncurrent", 1500)]
)
ON_DIRECTORS = b"<html><p>Form 10-K/A, Part III</p></html>"


@pytest.mark.parametrize(
    ("amendments", "revenue", "debt", "cited"),
    [
        ([("2026-02-10", RESTATED)], 4200, 1500, 1),
        ([("2026-02-10", RESTATED), ("2026-03-02", ON_DIRECTORS)], 4200, 1500, 1),
        ([("2026-02-10", report()), ("2026-02-10", RESTATED)], 4200, 1500, 2),
        ([("2026-02-10", ON_DIRECTORS)], 5000, 1000, 0),
        ([("2026-03-14", RESTATED)], 5000, 1000, 0),
    ],
    ids=["restated", "then directors", "twice in a day", "only directors", "after the day"],
)
def test_an_amendment_counts_before_sec_s_data_has_it(amended, amendments, revenue, debt, cited):
    company = amended(*amendments)
    facts = facts_of(company, DAY)
    assert (facts["revenue_ttm"].value, facts["debt"].value) == (revenue * 10**6, debt * 10**6)
    assert company.batches["report:ACME"].url.endswith(f"{cited:06}/main.htm")
    assert company.gaps == []


def test_an_amendment_that_cannot_be_had_is_told(amended):
    (gap,) = amended(("2026-02-10", status(500))).gaps
    assert gap.cause.startswith("the 10-K/A itself was not read, so figures may be out of date")


def millions(company, name):
    value = facts_of(company, DAY)[name].value
    return value and value / 10**6


@pytest.mark.parametrize(
    ("layout", "debt"),
    [
        ({"later": [("Interest-bearing loans and borrowings", "a:Owed", 900)]}, 900),
        ({"later": [("Notes payable to stockholders", "LongTermNotesPayable", 900)]}, 900),
        ({"later": [("Long-term obligations", "a:Owed", 600)]}, 600),
        ({"later": [BONDS, ("Long-term obligations to affiliates", "OtherLiabilitiesNoncurrent", 70)]}, 1000),
        ({"later": [BONDS, ("Finance lease obligations", "CapitalLeaseObligationsNoncurrent", 70)]}, 1000),
        ({"later": [BONDS, ("Equity units and junior debt", "JuniorSubordinatedNotes", 120)]}, 1120),
        ({"later": [BONDS, ("Term loan", "a:Loan", 200), ("Total debt", "a:AllDebt", 1200)]}, 1200),
        ({"soon": [("Accounts receivable securitization", "SecuredDebtCurrent", 90)]}, 1090),
        ({"soon": [("Notes and accounts payable, trade", "AccountsPayableTradeCurrent", 250)]}, 1000),
        ({"soon": [("Current portion of indebtedness", "a:Owed", 50)]}, 1050),
        (
            {
                "soon": [("Short-term borrowings", "ShortTermBorrowings", 20)],
                "notes": [("Current", "LongTermDebtCurrent", 150), ("Total", "LongTermDebt", 1150)],
            },
            1170,
        ),
        ({"later": []}, 0),
        (
            {"later": [("Financial liabilities", "a:Other", 700)], "notes": [("Bonds", "SeniorNotes", 650)]},
            None,
        ),
    ],
)
def test_debt_is_the_lines_of_borrowing(read, layout, debt):
    assert millions(read(report(**layout)), "debt") == debt


@pytest.mark.parametrize(
    ("line", "flow"),
    [
        (("Flight equipment", "PaymentsForFlightEquipment", 390), 310),
        (("Ground property and equipment", "PaymentsToAcquireOtherProductiveAssets", 120), 580),
        (("Purchases of restaurant businesses", "PaymentsToAcquireOtherProductiveAssets", 120), 700),
        (("Additions to oil and gas properties", "PaymentsToAcquireOilAndGasProperty", 530), 170),
        (("Acquisitions of proved reserves", "PaymentsToAcquireOilAndGasProperty", 530), 700),
        (("Utility construction expenditures", "a:Built", 470), 230),
        (("Capitalized internal-use software", "a:Software", 30), 670),
        (("Purchases of strategic investments", "a:Stakes", 900), 700),
        (("Revenue earning vehicles", "a:Cars", 1050), None),
        (("Purchases of rental equipment", "PaymentsToAcquireEquipmentOnLease", 375), None),
    ],
)
def test_capital_spending_is_whole_or_missing(read, line, flow):
    assert millions(read(report(spent=[PLANT, line])), "free_cash_flow_ttm") == flow


@pytest.mark.parametrize(
    ("layout", "cash", "securities"),
    [
        (
            {
                "assets": [
                    ("Cash and short-term investments", "CashCashEquivalentsAndShortTermInvestments", 1000)
                ],
                "notes": [CASH],
            },
            300,
            700,
        ),
        ({"assets": [CASH, ("Other financial assets", "a:Other", 160)]}, 300, None),
        ({"notes": [("In other assets", "MarketableSecuritiesCurrent", 18)]}, 300, 18),
        ({"assets": [(CASH[0], "a:Cash", 900)], "notes": [("Held abroad", *CASH[1:])]}, 900, 0),
    ],
)
def test_cash_and_securities_are_told_apart(read, layout, cash, securities):
    company = read(report(**layout))
    assert (millions(company, "cash"), millions(company, "securities")) == (cash, securities)


def test_one_of_two_lines_of_cost_gives_no_gross_margin(read):
    costs = [
        ("Cost of products", "CostOfGoodsAndServicesSold", 2200),
        ("Cost of services", "a:Services", 1500),
    ]
    assert "only part" in facts_of(read(report([REVENUE, *costs])), DAY)["gross_margin"].missing


@pytest.mark.parametrize(("costs", "revenue"), [(1500, 2000), (4000, None)])
def test_a_landlord_s_fees_are_its_revenue_only_if_the_statement_adds_up_to_them(read, costs, revenue):
    income = [
        ("Sales", "RevenueFromContractWithCustomerExcludingAssessedTax", 2000),
        ("Costs", "CostsAndExpenses", costs),
        ("Operating income", "OperatingIncomeLoss", 500),
    ]
    assert millions(read(report(income), sic="6798"), "revenue_ttm") == revenue


def test_another_company_s_depositary_shares_are_not_its_own(read):
    prose = "We hold American Depositary Shares of Alibaba, each representing eight ordinary shares."
    assert facts_of(read(report(prose=prose)), DAY)["pe"].value == 25


@pytest.mark.parametrize("first", [b"<html><body>Back soon</body></html>", report()[:1500]])
def test_a_notice_or_half_a_report_is_not_kept(read, first):
    with_gap = read(status(200, first))
    assert (with_gap.statements, bool(with_gap.gaps)) == ({}, True)
    assert millions(read(report()), "debt") == 1000
