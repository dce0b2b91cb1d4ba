"""What stands in a plan's way is said once, with a step that removes it."""

from decimal import Decimal

import pytest
from support import findings, write
from support.households import BUY, TRIM, Household, bought, deposit, sold

STOP = "account confirm ira --reinvestment-off AAA"
LIMITS = "max_position: 15%, max_sector: 100%, min_cash: 0%"


@pytest.fixture
def home(book, monkeypatch):
    return Household(book, monkeypatch)


def trades(tool):
    return [(each["side"], each["symbol"], each["shares"]) for each in tool("trade plan").data["trades"]]


def screen(tool):
    return " ".join(tool("trade plan --format text").out.split())


def reinvested(day):
    return f"date: {day}, type: reinvest, symbol: AAA, shares: 0.1, price: 100"


class TestAReinvestment:
    """A loss of $4,000 on AAA, whose dividend the IRA will next reinvest about 2026-12-25."""

    @pytest.fixture(autouse=True)
    def december(self, home):
        home.day = "2026-12-13"
        home.open("main", deposit(100000), bought("AAA", 100, 140))
        rows = deposit(5000), bought("AAA", 10), reinvested("2026-06-26"), reinvested("2026-09-25")
        home.open("ira", *rows, kind="ira")

    def test_bars_the_harvest_until_it_is_turned_off(self, tool):
        assert trades(tool) == []
        assert "about 2026-12-25" in screen(tool) and f"`tool {STOP}`" in screen(tool)
        assert f"`tool {STOP}`" in " ".join(tool("tax harvest --format text").out.split())
        tool(STOP).ok()
        assert trades(tool) == [("sell", "AAA", 100)]
        assert tool("tax harvest").data[0]["reinvestments"] == []

    def test_is_turned_off_by_symbol_and_leaves_the_accounts_date(self, home, tool, monkeypatch):
        home.enter("ira", bought("BBB", 1))
        monkeypatch.setenv("TOOL_NOW", "2026-12-14")
        tool("account confirm ira --reinvestment-off BBB").ok()
        assert trades(tool) == []
        tool(STOP).ok()
        text = (home.book / "holdings/accounts/ira.yaml").read_text()
        assert "reinvestment_off: {BBB: 2026-12-14, AAA: 2026-12-14}" in text
        assert "complete_through: 2026-12-13" in text

    def test_a_later_one_shows_that_it_is_on_again(self, home, tool):
        home.accounts["ira"][1]["reinvestment_off"] = "{AAA: 2026-09-24}"
        home.on(home.day)
        assert trades(tool) == []

    @pytest.mark.parametrize("words", [f"{STOP}A", f"{STOP} --lots", f"{STOP} --through 2026-12-01"])
    def test_a_mistaken_call_writes_nothing(self, book, tool, words):
        before = (book / "holdings/accounts/ira.yaml").read_text()
        assert tool(words).json["error"] in ("usage", "unknown_symbol")
        assert (book / "holdings/accounts/ira.yaml").read_text() == before

    def test_that_did_not_come_on_its_day_is_said_and_bars_nothing(self, home, tool):
        home.on("2026-12-28")
        assert trades(tool) == []
        home.on("2026-12-30")
        assert trades(tool) == [("sell", "AAA", 100)]
        assert "a reinvestment of AAA in ira is overdue" in screen(tool)

    @pytest.mark.parametrize(("partners", "bought_"), [("{}", []), ("{AAA: [BBB]}", ["BBB"])])
    def test_does_not_let_a_target_buy_what_awaits_its_harvest(self, home, tool, partners, bought_):
        home.policy("targets: {AAA: 30%}")
        write(home.book, {"policy/tax.yaml": f"swap_partners: {partners}"})
        assert [symbol for _, symbol, _ in trades(tool)] == bought_


def test_a_harvest_says_that_it_overrules_a_buy(home, tool):
    home.day = "2026-12-13"
    home.open("main", deposit(100000), bought("AAA", 100, 140))
    home.review(AAA=BUY)
    assert trades(tool) == [("sell", "AAA", 100)]
    assert "the review says to buy more, but a harvest comes first" in screen(tool)


class TestALimit:
    """AAA is 30% of $100,000, and only a typed price file knows it."""

    @pytest.fixture(autouse=True)
    def large(self, home):
        home.open("main", deposit(100000), bought("AAA", 300))
        home.policy("targets: {AAA: 35%}", LIMITS)

    def test_holds_for_it_while_nothing_says_that_it_is_a_fund(self, home, tool):
        home.policy("targets: {}", LIMITS)
        assert trades(tool) == [("sell", "AAA", 150)]
        assert any("if it is a fund" in each.message for each in findings(home.book, advice=True))

    @pytest.mark.parametrize("in_thesis", [False, True])
    def test_sells_nothing_whose_target_says_that_it_may_be_a_fund(self, home, tool, in_thesis):
        if in_thesis:
            write(home.book, {"theses/t.yaml": "title: T\nsymbols: [AAA]\n"})
        assert trades(tool) == []
        assert "`role: core` for a fund" in screen(tool)
        (warning,) = [
            each.message for each in findings(home.book, advice=True) if "max_position of" in each.message
        ]
        assert "role: core" in warning and "trim it" not in warning

    def test_leaves_a_fund_to_its_target(self, book, tool):
        write(book, {"holdings/symbols/AAA.yaml": "role: core"})
        assert trades(tool) == [("buy", "AAA", 50)]

    @pytest.mark.parametrize("profile", ["role: stock", "sector: Energy"])
    def test_outranks_a_stocks_target_and_says_so(self, book, tool, profile):
        write(book, {"holdings/symbols/AAA.yaml": profile})
        assert trades(tool) == [("sell", "AAA", 150)]
        assert "max_position of 15% keeps it from its target of 35%" in screen(tool)


def test_an_action_that_was_carried_out_needs_no_decision(home):
    home.open("main", deposit(100000), bought("AAA", 100))
    home.review(AAA=TRIM)
    home.on("2026-03-22")
    home.enter("main", sold("AAA", 25, "2026-03-16"))
    report = (home.review(AAA=None) / "report.md").read_text()
    assert "You have already traded as the scores say for AAA." in report
    assert "Needs a decision" not in report


def test_a_purchase_says_which_harvest_it_puts_off(home, tool):
    home.open("main", deposit(100000), bought("AAA", 100, 130), bought("BBB", 100, 90))
    home.policy("targets: {AAA: 20%, BBB: 20%}")
    plan = tool("trade plan").data
    assert {each["symbol"]: each["puts_off"] for each in plan["trades"]} == {
        "AAA": {"loss": Decimal(3000), "through": "2026-04-15"},
        "BBB": None,
    }
    assert "you hold $3,000 of losses" in screen(tool) and "trade plan --harvest" in screen(tool)


def test_a_doubt_is_said_once(home, tool):
    rows = bought("AAA", 100, 50), bought("AAA", 30, 120, "2025-06-02")
    home.open("main", deposit(100000), *rows, sold("AAA", 30, "2026-03-02") + ", id: abc123")
    text = " ".join(tool("trade plan --raise 99000 --format text").out.split())
    assert text.count("may have named the lot") == 1
