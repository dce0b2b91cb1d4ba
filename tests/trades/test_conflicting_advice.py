"""Advice that is sound piece by piece, and must not contradict itself as a plan."""

import pytest
from support import write
from support.households import BUY, EXIT, TRIM, Household, bought, deposit


@pytest.fixture
def home(book, monkeypatch):
    return Household(book, monkeypatch)


def follow(home, options=""):
    """Enter the plan in the ledger, see that a second has nothing left to do, and return the first."""
    trades = home.tool(f"trade plan {options}").data["trades"]
    for each in trades:
        row = f"date: {each['day']}, type: {each['side']}, symbol: {each['symbol']}"
        home.enter(each["account"], f"{row}, shares: {each['shares']}, price: {home.prices[each['symbol']]}")
    home.on(max([home.day, *(each["day"] for each in trades)]))
    assert home.tool(f"trade plan {options}").data["trades"] == []
    return sorted((each["account"], each["side"], each["symbol"], each["shares"]) for each in trades)


def test_cash_is_offered_once_and_to_the_better_purchase(home):
    home.policy("sizing: {buy: 10%}")
    home.open("main", deposit(100037), bought("AAA", 900))
    home.review(BBB=8, CCC=BUY)
    assert follow(home) == [("main", "buy", "CCC", 100)]


def test_a_harvested_fund_is_not_bought_in_the_ira_and_its_partner_stands_in(home):
    write(home.book, {"policy/tax.yaml": "swap_partners: {AAA: [BBB]}"})
    home.policy("targets: {AAA: 100%}")
    home.open("main", deposit(12000), bought("AAA", 100, 120))
    home.open("ira", deposit(5000), kind="ira")
    assert follow(home, "--harvest") == [
        ("ira", "buy", "BBB", 50),
        ("main", "buy", "BBB", 100),
        ("main", "sell", "AAA", 100),
    ]
    home.on("2026-05-01")
    assert home.tool("trade plan").data["trades"] == []


def test_a_trimmed_stock_is_not_bought_for_its_target(home):
    home.policy("targets: {AAA: 18%}")
    home.open("main", deposit(100000), bought("AAA", 100))
    home.review(AAA=TRIM)
    assert follow(home) == [("main", "sell", "AAA", 25)]


def test_last_weeks_trim_is_not_made_again(home):
    home.open("main", deposit(100000), bought("AAA", 100))
    home.review(AAA=TRIM)
    assert follow(home) == [("main", "sell", "AAA", 25)]
    home.on("2026-03-22")
    home.review(AAA=TRIM)
    assert follow(home) == []


def test_a_symbol_is_not_both_harvested_and_bought(home):
    home.prices["AAA"] = 70
    home.open("main", deposit(100000), bought("AAA", 100))
    home.on("2026-12-13")
    home.review(AAA=8)
    (held_back,) = home.tool("trade plan").data["unmet"]
    assert "AAA" in str(held_back)
    assert follow(home) == [("main", "sell", "AAA", 100)]


def test_a_purchase_is_not_undone_for_a_target(home):
    home.policy("targets: {AAA: 10%}")
    home.open("main", deposit(100000), bought("AAA", 100))
    home.review(AAA=BUY)
    assert follow(home) == [("main", "buy", "AAA", 20)]


def test_a_target_is_topped_up_with_its_own_symbol_rather_than_a_partner(home):
    write(home.book, {"policy/tax.yaml": "swap_partners: {BBB: [AAA, CCC]}"})
    home.policy("targets: {BBB: 50%}")
    home.open("main", deposit(10000))
    assert follow(home) == [("main", "buy", "BBB", 50)]


def test_no_loss_is_taken_before_a_listed_vest(home):
    vest = "date: 2026-04-01, type: vest, symbol: AAA, shares: 50, price: 100"
    home.open("main", deposit(100000), bought("AAA", 100, 120), vest)
    home.review(AAA=TRIM)
    assert follow(home) == []
    (held_back,) = home.tool("trade plan").data["unmet"]
    assert "vest of AAA on 2026-04-01" in held_back["why"]


def test_an_exit_sells_what_it_can_and_says_once_what_it_cannot(home):
    home.open("main", deposit(100000), bought("AAA", 100))
    home.open("other", deposit(5000), bought("AAA", 40), trades_only_since="2025-01-02")
    home.review(AAA=EXIT)
    assert [each["amount"] for each in home.tool("trade plan").data["unmet"]] == [4000]
    assert follow(home) == [("main", "sell", "AAA", 100)]


def test_a_harvest_is_not_swapped_past_its_target(home):
    write(home.book, {"policy/tax.yaml": "swap_partners: {AAA: [BBB]}"})
    home.policy("targets: {AAA: 50%}")
    home.open("main", deposit(12000), bought("AAA", 100, 120))
    # The band ends a point above the target.
    assert follow(home, "--harvest") == [("main", "buy", "BBB", 51), ("main", "sell", "AAA", 100)]
