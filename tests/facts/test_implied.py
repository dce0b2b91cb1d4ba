"""Honest numbers that are not the cited fact, each beside a false one like it."""

from decimal import Decimal

import pytest
from support import write

from tool.analysis.citing import citable_in
from tool.book.reader import Book
from tool.book.runs import Run
from tool.facts.model import Fact, by_id
from tool.facts.quoting import misquotes
from tool.facts.store import to_json

FACTS = by_id(
    Fact(id, label, Decimal(value), unit)
    for id, label, value, unit in [
        ("A/return_1m", "", "0.06446", "ratio"),
        ("A/insider_buys", "", "655000", "USD"),
        ("A/gross_margin", "", "0.772", "ratio"),
        ("A/momentum_rank", "Momentum rank of 8, 1 the strongest", "7", "number"),
        ("A/earnings_beats", "", "3", "number"),
        ("A/days_to_earnings", "", "38", "days"),
        ("A/eps_actual", "", "2.13", "USD"),
        ("A/eps_last_estimate", "", "1.89", "USD"),
        ("A/close", "", "79", "USD"),
        ("A/sma_50", "", "100", "USD"),
        ("A/sma_200", "", "158", "USD"),
        ("A/cash", "", "4320000000", "USD"),
        ("A/debt", "", "1850000000", "USD"),
    ]
)


def found(text):
    return [each for each in misquotes(text, FACTS.get) if each.facts]


@pytest.mark.parametrize(
    ("form", "honest", "false"),
    [
        ("It rose {} over the past 30 days [A/return_1m].", "6%", "8%"),
        ("It rose 6% over the past {} days [A/return_1m].", "30", "90"),
        ("Insiders bought {} in the last 90 days [A/insider_buys].", "$655K", "$755K"),
        ("It reports in {} days [A/days_to_earnings].", "38", "30"),
        ("At {} it clears the Rule of 40 [A/gross_margin].", "77%", "67%"),
        ("It keeps {} of every dollar [A/gross_margin].", "77 cents", "67 cents"),
        ("It keeps {} [A/gross_margin] on each $1 of sales.", "$0.77", "$0.87"),
        ("It is ranked {} of 8 [A/momentum_rank].", "7th", "2nd"),
        ("It is seventh out of {} [A/momentum_rank].", "8", "80"),
        ("It beat in {} of the last 4 [A/earnings_beats].", "3", "2"),
        ("It beat {} in the last 4 [A/earnings_beats].", "three times", "twice"),
        ("It is {} and 21% below its averages [A/sma_200, A/sma_50].", "50%", "40%"),
        ("It rose {} [A/return_1m].", "6.5%", "6.6%"),
        ("EPS of $2.13 [A/eps_actual] beat the {} consensus.", "$1.89", "$1.79"),
        ("It is {} below its 50-day average [A/sma_50].", "21%", "27%"),
        ("It is 21% {} its 50-day average [A/sma_50].", "under", "above"),
        ("It trades at a 21% {} to the 50-day [A/close, A/sma_50].", "discount", "premium"),
        ("The 50-day [A/sma_50] is {} above the price.", "27%", "21%"),
        ("It is {} [= 1 - A/close / A/sma_50] below its average.", "21%", "22%"),
        ("It is 21% [= A/close / A/sma_50 - 1] {} its average.", "below", "above"),
        ("At {} it is 21% [= 1 - A/close / A/sma_50] below its average.", "$79", "$89"),
        ("Net cash is {} [= A/cash - A/debt].", "$2.47B", "$4.32B"),
    ],
)
def test_a_form(form, honest, false):
    assert found(form.format(honest)) == []
    assert len(found(form.format(false))) == 1


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("Net cash is $2.47B [A/cash, A/debt].", ("= A/cash - A/debt",)),
        ("Cash covers debt 2.3x [A/cash, A/debt].", ("= A/cash / A/debt",)),
        ("Debt is 43% of cash [A/cash, A/debt].", ("= A/debt / A/cash",)),
        ("A return to the 50-day [A/sma_50] would add 26.6%.", ("= A/sma_50 / A/close - 1",)),
        ("It is 26.6% above its 50-day [A/sma_50].", ()),
        ("Net cash is $3.47B [A/cash, A/debt].", ()),
    ],
)
def test_the_formula_that_fits_is_offered(text, formulas):
    assert [each.formulas for each in found(text)] == [formulas]


@pytest.mark.parametrize(("earlier", "is_true"), [(80, True), (95, True), (70, False)])
def test_daily_runs_do_not_crowd_out_last_months_review(book, earlier, is_true):
    closes = {"2026-02-15-weekly": 80, "2026-03-15-weekly": 100}
    closes |= {f"2026-03-{day:02}-daily": 95 for day in range(1, 15)}
    for name, close in closes.items():
        facts = to_json([Fact("A/close", "Close", Decimal(close), "USD")])
        write(book / "reviews" / name, {"run.yaml": "status: final\n", "inputs/facts.json": facts})
    citable = citable_in(Run(Book(book), "2026-03-15-weekly"))
    wrong = list(misquotes(f"It rose from ${earlier} to $100 [A/close].", citable))
    assert len(wrong) == (0 if is_true else 1)
