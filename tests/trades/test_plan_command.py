"""`tool trade plan`, as it is typed and read."""

import subprocess
import sys

import pytest
from support import write
from support.households import Household, bought, deposit
from support.ledgers import buy, gains, row, set_account, set_price

ROWS = row("deposit", "2024-01-02", amount=14000), buy("2024-01-08", 100, 50), buy("2025-04-08", 100, 90)


@pytest.fixture(autouse=True)
def invested(book, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-16")
    set_account(book, "a", *ROWS, complete_through="2026-03-16")
    set_price(book, 100)
    (book / "policy/policy.yaml").write_text("limits: {max_position: 100%, max_sector: 100%, min_cash: 0%}\n")


def screen(tool, *words):
    return " ".join(tool("trade plan --format text", *words).out.split())


def test_the_plan_and_the_years_gains_agree(book, tool):
    plan = tool("trade plan --raise 12k").data
    (trade,) = plan["trades"]
    assert trade["lots"] == [{"lot": "2024-01-08", "shares": 20}, {"lot": "2025-04-08", "shares": 100}]
    # $1,000 of each term, at 15% and 24%.
    assert (trade["gain"], trade["tax"], plan["tax"], plan["unmet"]) == (2000, 390, 390, [])
    sale = row(
        "sell", trade["day"], "ACME", shares=trade["shares"], amount=trade["amount"], lots=trade["lots"]
    )
    set_account(book, "a", *ROWS, sale)
    assert gains(tool, 2026) == (1000, 1000, 0)


def test_the_text_says_what_to_tell_the_broker(tool):
    text = screen(tool, "--raise", "$3,000")
    assert (
        "Monday 2026-03-16 1. a: sell 30 ACME, the lot of 2025-04-08, about $3,000; costs $72 of tax" in text
    )
    assert "Name this lot" in text and "$3,000.00 can be taken out of a from 2026-03-17." in text
    assert "Waiting until 2026-04-09, when the gain is long-term, would save $27" in text


def test_a_gift_that_had_fallen_has_no_loss_to_harvest_or_to_prefer(book, tool):
    # It cost the donor $150 a share and was worth $80, so at $100 it neither gains nor loses.
    keys = {"shares": 50, "basis": 7500, "value": 4000, "acquired": "2020-02-03", "received_as": "gift"}
    gift = row("transfer_in", "2025-03-03", "ACME", **keys)
    set_account(
        book,
        "a",
        row("deposit", "2024-01-02", amount=5500),
        buy("2024-01-08", 50, 110),
        gift,
        complete_through="2026-03-16",
    )
    for option in ("--harvest", "--raise 5000"):
        (trade,) = tool("trade plan", *option.split()).data["trades"]
        assert (trade["lots"], trade["gain"]) == ([{"lot": "2024-01-08", "shares": 50}], -500)


def test_too_much_gives_the_most_that_can_be_raised(tool):
    plan = tool("trade plan --raise 50000").data
    assert [each["amount"] for each in plan["trades"]] == [20000]
    assert [(each["aim"], each["amount"]) for each in plan["unmet"]] == [("raise", 30000)]
    assert "$30,000 short" in screen(tool, "--raise", "50000")


def test_cash_in_hand_needs_no_sale(book, tool):
    set_account(book, "a", *ROWS, row("deposit", "2026-03-02", amount=5000))
    assert "you have the cash. $3,000.00 can be taken out of a from 2026-03-16." in screen(
        tool, "--raise", 3000
    )


def test_an_account_that_is_left_out_is_named(book, tool):
    set_account(book, "b", row("deposit", "2024-01-02", amount=500), trades_only_since="2024-01-02")
    assert "nothing is traded in b, because" in screen(tool)


def test_nothing_to_do(tool):
    assert "There is nothing to trade." in screen(tool)


def test_the_csv_goes_to_the_screen_or_a_new_file(book, tool):
    text = tool("trade plan --raise 3000 --csv").out
    assert text.splitlines()[1].startswith("2026-03-16,a,sell,ACME,30,2025-04-08,100,3000.00,300.00,72.00,")
    tool("trade plan --raise 3000 --csv plan.csv")
    tool("trade plan --raise 5000 --csv plan.csv").refused("already_exists")
    assert (book / "plan.csv").read_text() == text


def test_the_check_does_not_load_the_solver(book):
    words = [
        "-X",
        "importtime",
        "-m",
        "tool",
        "-C",
        book,
        "trade",
        "check",
        "sell",
        "ACME",
        "1",
        "--account",
        "a",
    ]
    imported = subprocess.run([sys.executable, *words], capture_output=True, text=True, check=True).stderr
    assert "tool.trades.trade_check" in imported and "highspy" not in imported


@pytest.fixture
def november(book, monkeypatch):
    """$10,000 of FUND at a loss, half of its target, and $10,000 of cash."""
    home = Household(book, monkeypatch)
    home.prices |= {"FUND": 100, "SWAP": 100, "CASH": 1}
    home.open("a", deposit(22000), bought("FUND", 100, price=120))
    home.on("2026-11-16")
    home.policy("targets: {FUND: 100%}")
    write(book, {f"holdings/symbols/{each}.yaml": "role: core" for each in ("FUND", "SWAP")})
    return home


def planned(tool, words=""):
    trades = tool(f"trade plan {words}").data["trades"]
    return [(each["side"], each["symbol"], round(each["shares"])) for each in trades]


def test_new_cash_does_not_wash_the_harvest(book, tool, november):
    assert planned(tool, "--invest 5000") == []
    assert "would wash the loss on FUND" in screen(tool, "--invest", 5000)
    write(book, {"policy/tax.yaml": "swap_partners: {FUND: [SWAP]}"})
    assert planned(tool, "--invest 5000") == [("buy", "SWAP", 50)]


def test_a_harvest_says_that_it_has_no_partner(tool, november):
    assert "with no swap partner" in screen(tool)


def test_two_aims_make_one_order(book, tool, november):
    write(book, {"policy/tax.yaml": "swap_partners: {FUND: [SWAP]}"})
    november.enter("a", "date: 2026-11-02, type: withdrawal, amount: 5000")
    assert planned(tool) == [("sell", "FUND", 100), ("buy", "SWAP", 150)]


def test_cash_in_a_fund_is_pointed_to(book, tool, november):
    write(book, {"holdings/symbols/CASH.yaml": "role: cash"})
    november.enter("a", bought("CASH", 10000, price=1))
    november.on("2026-10-15")
    assert "sell some CASH, or add cash" in screen(tool)
