"""Facts on how the record fits the policy."""

from datetime import date, timedelta
from decimal import Decimal

import pytest
from support import account, write

from tool.book.reader import Book
from tool.facts.declared import declared
from tool.facts.store import to_json
from tool.portfolio.holdings import load_household
from tool.review.gather.policy_fit import fitness_facts

DAY = date(2026, 3, 15)
BREACH = "portfolio/breach_max_position_acme"
DEPOSIT = "date: 2024-01-02, type: deposit, amount: 10000"


def facts(day, values):
    value = declared("portfolio/value").measured(Decimal(10000), day)
    others = (
        declared(id, name="ACME", whole="the portfolio", side="over", limit="max_position").measured(
            Decimal(text), day
        )
        for id, text in values.items()
    )
    return {fact.id: fact for fact in (value, *others)}


def reviewed(book, weeks_ago, values, suffix="", status="final"):
    day = DAY - timedelta(weeks=weeks_ago)
    files = {"run.yaml": f"status: {status}\n", "inputs/facts.json": to_json(facts(day, values).values())}
    write(book / f"reviews/{day}-weekly{suffix}", files)


def fit(root, values=None, day=DAY):
    book = Book(root)
    found = fitness_facts(book, load_household(book, day), facts(day, values or {}), day)
    return {fact.id.removeprefix("policy/fit_"): fact.value for fact in found}


def traded(book, *trades, kind="taxable"):
    rows = (
        f"date: {day}, type: {side}, symbol: ACME, shares: {shares}"
        + ", price: 100" * (side != "transfer_in")
        for day, side, shares in trades
    )
    write(book, {"holdings/accounts/main.yaml": account(DEPOSIT, *rows, kind=kind)})


def test_a_breach_counts_once_a_week_in_the_last_eight_final_reviews(book):
    for weeks in range(-1, 10):
        reviewed(book, weeks, {BREACH: "0.2"} if weeks in (-1, 0, 2, 8, 9) else {})
    reviewed(book, 2, {BREACH: "0.2"}, "-2")
    reviewed(book, 3, {BREACH: "0.2"}, "-2", "abandoned")
    assert fit(book, {BREACH: "0.2"}) == {}
    reviewed(book, 7, {BREACH: "0.2"})
    assert fit(book, {BREACH: "0.2"}) == {"breach_max_position_acme": 3}


def test_five_years_of_reviews_cost_few_reads(book, monkeypatch):
    for weeks in range(1, 261):
        reviewed(book, weeks, {})
    paths, files = set(), type(Book(book).files)
    read = files.read
    monkeypatch.setattr(files, "read", lambda self, path: paths.add(path) or read(self, path))
    assert fit(book) == {}
    assert len({path.split("/")[1] for path in paths if path.startswith("reviews/")}) == 13


def test_the_mix_is_compared_with_a_quarter_ago(book):
    write(book, {"holdings/symbols/FUND.yaml": "role: core", "holdings/symbols/ACME.yaml": "sector: Energy"})
    write(book, {f"holdings/prices/{each}.csv": "date,close\n" for each in ("ACME", "FUND")})
    now = {"ACME/weight": "0.35", "FUND/weight": "0.6"}
    reviewed(book, 3, {})
    assert fit(book, now) == {}
    reviewed(book, 13, {"ACME/weight": "0.1", "FUND/weight": "0.8"})
    reviewed(book, 14, {})
    assert fit(book, now) == {
        "shift_stocks": Decimal("0.25"),
        "shift_core": Decimal("-0.2"),
        "shift_sector_energy": Decimal("0.25"),
    }


@pytest.mark.parametrize(
    ("earlier", "expected"), [(10, {"turnover": Decimal("0.3"), "turnover_before": Decimal("0.1")}), (20, {})]
)
def test_turnover_that_has_doubled(book, earlier, expected):
    traded(book, ("2025-01-02", "buy", 90), ("2025-11-03", "sell", earlier), ("2026-02-02", "sell", 30))
    assert fit(book) == expected
    assert fit(book, day=date(2026, 2, 1)).get("turnover") != Decimal("0.3")


@pytest.mark.parametrize(
    ("horizon", "created", "opening", "expected"),
    [
        ("12-18 months", "2025-01-01", ("2025-12-01", "buy"), {"sold_early": 1}),
        ("12-18 months", "2025-01-01", ("2025-06-02", "buy"), {}),
        ("2-4 weeks", "2025-01-01", ("2025-12-01", "buy"), {"sold_late": 1}),
        ("long term", "2025-01-01", ("2025-12-01", "buy"), {}),
        ("12-18 months", "2026-03-01", ("2025-12-01", "buy"), {}),
        ("12-18 months", "2025-01-01", ("2025-12-01", "transfer_in"), {}),
    ],
)
def test_a_holding_period_against_the_horizon(book, horizon, created, opening, expected):
    write(book, {"theses/t.yaml": f"title: T\nsymbols: [ACME]\ntime_horizon: {horizon}\ncreated: {created}"})
    traded(book, (*opening, 2), ("2026-01-20", "buy", 1), ("2026-02-02", "sell", 1), kind="ira")
    assert fit(book) == expected
    assert fit(book, day=date(2026, 2, 1)) == {}


def test_a_holding_period_runs_through_a_rename(book):
    thesis = "title: T\nsymbols: [ACME]\ntime_horizon: 3 years\ncreated: 2026-01-02"
    rows = (
        "date: 2026-01-05, type: buy, symbol: ACME, shares: 2, price: 100",
        "date: 2026-02-02, type: rename, symbol: ACME, to: NEW",
        "date: 2026-03-09, type: sell, symbol: NEW, shares: 1, price: 100",
    )
    write(book, {"theses/t.yaml": thesis, "holdings/accounts/main.yaml": account(DEPOSIT, *rows)})
    assert fit(book) == {"sold_early": 1}
