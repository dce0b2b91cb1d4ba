"""The plan that finalize seals, what the report says of it, and following it. Every close is $100."""

import subprocess
import sys

import pytest
import yaml
from support import account, git, replace, score, spots, write

from tool.report.phone import brief
from tool.report.sealed import read_report

TRIM, HOLD, BUY = (3, 3, 3, 3), (5, 5, 5, 5), (9, 9, 9, 9)
POLICY = "limits: {max_position: 100%, max_sector: 100%}\nsizing: {trim: 25%, buy: 2%}\n"


def bought(day, symbol, shares, price):
    return f"date: {day}, type: buy, symbol: {symbol}, shares: {shares}, price: {price}"


@pytest.fixture
def gather(book, tool, monkeypatch):
    """Worth $100,000: $80,000 of cash, 100 ACME in a cheap lot and a dear one, and 100 FUND at a loss."""

    def run(day="2026-03-15", friday="2026-03-13", acme=TRIM, bolt=BUY, policy=""):
        monkeypatch.setenv("TOOL_NOW", day)
        rows = (
            "date: 2024-01-02, type: deposit, amount: 99000",
            bought("2024-01-03", "ACME", 50, 50),
            bought("2024-02-01", "ACME", 50, 90),
            bought("2024-02-01", "FUND", 100, 120),
        )
        symbols = "ACME", "BOLT", "FUND", "SWAP"
        write(book, {f"holdings/prices/{each}.csv": f"date,close\n{friday},100\n" for each in symbols})
        write(book, {f"holdings/symbols/{each}.yaml": "role: core" for each in ("FUND", "SWAP")})
        write(
            book,
            {
                "holdings/accounts/main.yaml": f"complete_through: {day}\n" + account(*rows),
                "theses/t.yaml": "title: T\nsymbols: [ACME, BOLT]",
                "policy/policy.yaml": POLICY + policy,
            },
        )
        folder = book / "reviews" / tool("review gather --offline").data["run"]
        score(folder, "ACME", *acme)
        score(folder, "BOLT", *bolt)
        return folder

    return run


def sealed(folder):
    trades = yaml.safe_load((folder / "trade_plan.yaml").read_text())["trades"]
    return [(each["side"], each["shares"], each["symbol"]) for each in trades]


def verdicts(folder):
    return yaml.safe_load((folder / "verdicts.yaml").read_text())


def test_the_preview_the_report_the_phone_and_the_commands_give_one_plan(gather, tool):
    folder = gather()
    # A quarter of 100 shares, from the lot at $90: a gain of $250, taxed at 15%.
    sale = "Sell 25 ACME in main, the lot of 2024-02-01, about $2,500; costs $38 of tax"
    assert sale in tool("report --limit 0").data["report"].replace("**", "")
    assert tool("review next").data["plan"][0].startswith("main: sell 25 ACME, the lot of 2024-02-01")
    assert "- main: buy 20 BOLT, about $2,000" in tool("review next --format text").out
    tool("review finalize").ok()
    assert sealed(folder) == [("sell", 25, "ACME"), ("buy", 20, "BOLT")]
    phone = brief(read_report((folder / "report.md").read_text()))
    assert f"The plan\n1. {sale}" in phone and "\n2. Buy 20 BOLT in main, about $2,000" in phone
    for command in ("trade plan", "risk"):
        trades = tool(command).data["trades"]
        assert [(each["side"], each["shares"], each["symbol"]) for each in trades] == sealed(folder)


def test_the_seal_holds_the_plan_whatever_the_prices_do(book, gather, tool):
    folder = gather()
    tool("review finalize").ok()
    replace(book / "holdings/prices/BOLT.csv", ",100", ",90")
    tool("audit verify").ok()
    replace(folder / "trade_plan.yaml", "shares: 20", "shares: 200")
    assert "broken-seal" in tool("audit verify").out


@pytest.mark.parametrize("edited", [POLICY.replace("25%", "90%"), "limits: ["])
def test_the_plan_keeps_to_the_runs_own_policy(book, gather, tool, edited):
    folder = gather()
    write(book, {"policy/policy.yaml": edited})
    tool("review finalize").ok()
    assert sealed(folder)[0] == ("sell", 25, "ACME")


def test_a_fault_in_the_tax_policy_costs_the_plan_and_not_the_review(book, gather, tool):
    folder = gather()
    write(book, {"policy/tax.yaml": "rates: ["})
    tool("review finalize").ok()
    assert sealed(folder) == []
    assert "No plan could be worked out" in (folder / "report.md").read_text()
    tool("decide --plan follow").refused("no_decision")


def test_risk_outlives_a_plan_that_is_withheld(gather, tool, monkeypatch):
    gather(policy="targets: {ACME: 7%}")
    monkeypatch.setattr("tool.trades.replay._broken_rules", lambda *_: ["it overdraws main"])
    data = tool("risk").ok().data
    assert (data["trades"], [each["symbol"] for each in data["drift"]]) == ([], ["ACME"])
    assert "withheld, because it overdraws main" in data["warnings"][-1]


def test_a_gather_and_an_idle_risk_load_no_solver(book, gather):
    gather(acme=HOLD, bolt=HOLD)
    for path in book.glob("reviews/*/scores/*"):
        path.unlink()
    for words in ("review gather --offline", "risk"):
        command = [sys.executable, "-X", "importtime", "-m", "tool", *words.split()]
        imported = subprocess.run(command, cwd=book, capture_output=True, text=True, check=True).stderr
        assert "tool.portfolio.positions" in imported and "highspy" not in imported


def test_following_the_plan_is_one_commit_and_doubts_a_sale_that_names_no_lot(
    book, gather, tool, monkeypatch
):
    folder = gather(acme=HOLD, policy="targets: {ACME: 7%}")
    tool("review finalize").ok()
    before = git(book, "rev-parse", "HEAD").strip()
    tool("decide --plan follow --format text").ok()
    assert git(book, "rev-list", "--count", f"{before}..HEAD").strip() == "1"
    said = {symbol: (each["verdict"], each["trade"]) for symbol, each in verdicts(folder).items()}
    assert said == {"ACME": ("followed", "sell"), "BOLT": ("followed", "buy")}
    monkeypatch.setenv("TOOL_NOW", "2026-03-17")
    path = book / "holdings/accounts/main.yaml"
    path.write_text(
        path.read_text() + "  - {date: 2026-03-16, type: sell, symbol: ACME, shares: 30, price: 100}\n"
    )
    outcomes = {each["symbol"]: each["outcome"] for each in tool("verdicts").data["verdicts"]}
    assert outcomes == {"ACME": "traded", "BOLT": "awaited"}
    assert "may have named the lot of 2024-02-01" in tool("tax gains").out
    replace(path, "shares: 30,", "shares: 30, lot: 2024-02-01,")
    assert "may have named the lot of 2024-02-01" not in tool("tax gains").out


def test_a_promised_sale_is_doubted_where_a_cheaper_long_term_lot_was_named(book, gather, tool, monkeypatch):
    folder = gather(bolt=HOLD)
    path = book / "holdings/accounts/main.yaml"
    replace(path, bought("2024-02-01", "ACME", 50, 90), bought("2026-01-05", "ACME", 50, 55))
    replace(path, "kind: taxable", "kind: taxable\nlot_method: hifo")
    tool("review finalize").ok()
    # $50 at 15% is less than $45 at 24%.
    assert "**Sell 25 ACME** in main, the lot of 2024-01-03" in (folder / "report.md").read_text()
    tool("decide --plan follow").ok()
    monkeypatch.setenv("TOOL_NOW", "2026-03-17")
    sale = "  - {date: 2026-03-16, type: sell, symbol: ACME, shares: 25, price: 100}\n"
    path.write_text(path.read_text() + sale)
    assert "may have named the lot of 2024-01-03" in tool("tax gains").out


def test_a_refusal_stands_when_the_plan_is_followed(gather, tool):
    folder = gather()
    tool("review finalize").ok()
    tool("decide BOLT refuse --why Dear").ok()
    assert tool("decide --plan follow").data["kept"] == ["BOLT"]
    assert {symbol: each["verdict"] for symbol, each in verdicts(folder).items()} == {
        "BOLT": "refused",
        "ACME": "followed",
    }


def test_a_harvest_is_marked_and_its_partner_needs_no_decision(book, gather, tool):
    write(book, {"policy/tax.yaml": "swap_partners: {FUND: [SWAP]}"})
    folder = gather("2026-11-15", "2026-11-13", HOLD, HOLD)
    tool("review finalize").ok()
    assert sealed(folder) == [("sell", 100, "FUND"), ("buy", pytest.approx(100, abs=0.01), "SWAP")]
    assert [row["symbol"] for row in tool("decide --plan follow").data["do_not_buy"]] == ["FUND"]
    assert {symbol: each.get("harvest") for symbol, each in verdicts(folder).items()} == {
        "FUND": True,
        "SWAP": None,
    }
    assert not [each for each in spots(book) if "verdict" in each]


@pytest.mark.parametrize("was_followed", [False, True])
@pytest.mark.parametrize(
    ("symbol", "word", "left"), [("FUND", "refuse", []), ("FUND", "defer", []), ("SWAP", "refuse", ["FUND"])]
)
def test_a_trade_with_no_decision_can_be_turned_down(book, gather, tool, was_followed, symbol, word, left):
    write(book, {"policy/tax.yaml": "swap_partners: {FUND: [SWAP]}"})
    gather("2026-11-15", "2026-11-13", HOLD, HOLD)
    tool("review finalize").ok()
    if was_followed:
        tool("decide --plan follow").ok()
    tool(f"decide {symbol} {word} --why No").ok()
    assert [each["symbol"] for each in tool("trade plan").data["trades"]] == left
    tool(f"decide {symbol} follow").ok()
    assert [each["symbol"] for each in tool("trade plan").data["trades"]] == ["FUND", "SWAP"]


def test_what_is_harvested_is_not_also_bought(book, gather, tool):
    folder = gather("2026-11-15", "2026-11-13", HOLD, HOLD)
    score(folder, "FUND", *BUY)
    tool("review finalize").ok()
    assert sealed(folder) == [("sell", 100, "FUND")]
    top = (folder / "report.md").read_text().partition("\n---")[0]
    assert "**Sell all 100 FUND**" in top and "**Buy more FUND.** The plan leaves out" in top
    assert "buying FUND would wash the loss" in top.partition("**Buy more FUND.**")[2]
    tool("decide --plan follow").ok()
    assert (verdicts(folder)["FUND"]["verdict"], verdicts(folder)["FUND"]["harvest"]) == ("deferred", True)


@pytest.mark.parametrize("words", ["", "ACME", "ACME follow --plan follow", "--plan refuse"])
def test_decide_takes_a_symbol_and_a_verdict_or_the_plan(book, tool, words):
    assert tool(f"decide {words}").code == 2
