from datetime import date, timedelta
from decimal import Decimal

import pytest
from support import SHARED, needs_shared
from support.edgar_site import facts_of, form4
from support.loopback import recorded

from tool.sources.sec.company import Company
from tool.sources.sec.form4 import read_form4, trades_of

DAY = date(2026, 3, 13)
AMENDS = "<dateOfOriginalSubmission>2026-03-04</dateOfOriginalSubmission>"
SALES = [("2026-03-02", "S", 100, 10), ("2026-03-02", "S", 50, 11)]


def worth(*lots):
    return round(sum(shares * Decimal(price) for shares, price in lots), 2)


# Copied from the forms. Every other total is zero.
SAMPLES = {
    "AAPL_2022_plan_in_footnote": {
        "planned_sales": worth(
            *((9136, "159.94"), (5316, "160.82"), (4006, "161.93"), (900, "162.77")),
            *((1550, "163.94"), (1800, "165.06"), (2292, "165.95")),
        ),
        "planned_sellers": 1,
    },
    "AAPL_2026_plan_sale": {"planned_sales": worth((2399, "339.62")), "planned_sellers": 1},
    "AIR_sale": {"sales": worth((1500, "66.903")), "sellers": 1},
    "ARWR_plan_weighted_prices": {
        "planned_sales": worth((3090, "66.70"), (6083, "68.04"), (827, "68.48")),
        "planned_sellers": 1,
    },
    "ARW_award_tax": {"awards": 2193, "tax_withheld": worth((1009, "106.82"))},
    "BDX_plan_in_remarks": {"planned_sales": worth((74, "196.08")), "planned_sellers": 1},
    "MCS_amendment": {"awards": 1391},
    "PMN_purchase_footnote_only_price": {},
    "SCWO_award": {"awards": 757_756},
    "SNOW_exercise_and_sales": {
        "sales": worth(
            (73170, "150.841"), (74907, "151.814"), (41986, "152.655"), (5496, "153.872"), (4441, "154.76")
        ),
        "sellers": 1,
    },
    "STRS_three_owners": {"sales": worth((10_000, "29.0502")), "sellers": 1},
}


def totals(forms, issuer=1, day=DAY):
    facts = facts_of(Company("", "", day, [], {}, [], trades=trades_of(forms, issuer)), day)
    return {
        name[8:]: fact.value
        for name, fact in facts.items()
        if name.startswith("insider_") and fact.value != 0
    }


def filed(*bodies):
    return [read_form4(body, date(2026, 3, 4) + timedelta(number)) for number, body in enumerate(bodies)]


@needs_shared
def test_every_recorded_form():
    found = {}
    for path in (SHARED / "samples/services/sec/form4").glob("*.xml"):
        form = read_form4(path.read_bytes(), DAY)
        found[path.stem] = totals([form], form.issuer, form.rows[0].trade.day)
    assert found == SAMPLES


@needs_shared
@pytest.mark.parametrize("name", ["SCWO_award_rendered.html", "AAPL_2022_full_submission.txt"])
def test_a_rendering_is_not_a_form_without_trades(name):
    with pytest.raises(ValueError):
        read_form4(recorded(f"sec/form4/{name}"), DAY)


def test_buys_are_summed_over_90_days_by_the_day_of_the_trade():
    rows = [("2026-03-02", "P", 10, 5), ("2025-12-14", "P", 1, 5), ("2025-12-13", "P", 1000, 5)]
    assert totals(filed(form4(*rows), form4(rows[0], owner=8))) == {"buys": 105, "buyers": 2}


@pytest.mark.parametrize("price", ["", "0", "NaN"])
def test_an_unknown_price_is_not_zero(price):
    forms = filed(form4(("2026-03-02", "P", 10, price), ("2026-03-02", "P", 10, 5)))
    assert totals(forms) == {"buys": None, "buyers": 1}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (SALES, {"sales": 1550}),
        (SALES[:1], {"sales": 1550}),
        ([], {"sales": 1550}),
        ([SALES[0], ("2026-03-02", "S", 60, 11)], {"sales": 1660}),
        ([("2026-03-03", "S", 5, 12)], {"sales": 1610}),
        ([("2026-03-02", "F", 50, 11)], {"sales": 1000, "tax_withheld": 550}),
        ([("2026-03-02", "S", 60, 11)], {"sales": None}),
    ],
)
def test_an_amendment_replaces_what_it_corrects(rows, expected):
    assert totals(filed(form4(*SALES), form4(*rows, head=AMENDS))) == {"sellers": 1, **expected}


def test_a_trade_in_another_company_is_left_out():
    assert totals(filed(form4(*SALES, issuer=2))) == {}


@pytest.mark.parametrize(("indirect", "sales"), [(True, 1550), (False, 3100)])
def test_a_fund_s_sale_is_counted_once_whoever_else_reports_it(indirect, sales):
    assert (
        totals(filed(*(form4(*SALES, owner=owner, indirect=indirect) for owner in (7, 8))))["sales"] == sales
    )


@pytest.mark.parametrize(("words", "kind"), [("Made", "planned_sales"), ("Not made", "sales")])
def test_a_plan_may_be_named_or_denied_in_the_remarks(words, kind):
    remarks = f"<remarks>{words} under a Rule 10b5-1 plan.</remarks>"
    assert totals(filed(form4(*SALES, head=remarks)))[kind] == 1550
