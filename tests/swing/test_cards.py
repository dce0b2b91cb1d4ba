"""Sleeves, plans and decision cards, on Friday 10 October 2025. Monday is Columbus Day, when nothing settles."""

from decimal import Decimal

import pytest
import yaml
from support import Tool, findings, git, replace, snapshot
from support.cards import ACCOUNT, FRIDAY, TUESDAY, Card, trades


def test_a_rotation_on_the_friday_before_columbus_day(swing, tool, monkeypatch):
    status = tool("sleeve status").data
    assert [(row["symbol"], row["weight"], row["value"]) for row in status["sleeves"]] == [
        ("OLD", Decimal("0.6"), 60000),
        ("PAL", Decimal("0.1"), 10000),
        (None, Decimal("0.3"), 30000),
    ]
    rank = tool("sleeve rank").data
    assert [(row["symbol"], row["rank"], row["timeframe"]) for row in rank["names"]] == [
        ("OLD", 4, "bearish_continuation"),
        ("NEW", 1, "uptrend"),
        ("BAD", 2, "uptrend"),
        ("PAL", 3, "chop"),
        ("IPO", None, "unclear"),
    ]
    # 600 shares bought at $90, short-term, at the assumed 24%.
    assert [rank["switch"][key] for key in ("gain", "tax", "settles")] == [6000, 1440, TUESDAY]

    plan = tool("sleeve plan --main NEW").data
    assert (trades(plan["today"]), trades(plan["waiting"])) == (
        [(FRIDAY, "sell", "OLD", 600)],
        [(TUESDAY, "buy", "NEW", 400)],
    )
    assert tool("position detail OLD").code == 0

    card = Card(tool)
    assert [
        each["date"]
        for each in yaml.load((card.folder / "card.yaml").read_text(), yaml.BaseLoader)["actions"]
    ] == [FRIDAY, TUESDAY]
    tool("card finalize").refused("incomplete_card")
    for sooner in (FRIDAY, "2025-10-13"):
        card.write(actions__1__date=sooner)
        assert (
            f"unsettled-money on {sooner}, settled cash beyond the cash sleeve is $60,000.00 short; "
            f"the proceeds settle on {TUESDAY}" in tool("card finalize").refused("invalid_book")
        )
    card.write()
    report = tool("card finalize --limit 0").data["report"]
    assert (
        f"| Sell 600 OLD | {FRIDAY} | {TUESDAY} | $30,000.00 |\n"
        f"| Buy 400 NEW | {TUESDAY} |  | $30,000.00 |" in report
    )
    assert report.split("## ")[1:4] == [
        f"Today, Friday {FRIDAY}\n\n"
        "- **Sell 600 OLD** at about $100.00, $60,000.00 in all, out of the main sleeve.\n\n",
        "Monday 2025-10-13\n\nNo trade.\n\n",
        f"Tuesday {TUESDAY}\n\n- **Buy 400 NEW** at about $150.00, $60,000.00 in all, for the main sleeve.\n\n",
    ]
    assert (git(swing, "status", "--porcelain"), tool("audit verify").data, tool("validate --all").code) == (
        "",
        [],
        0,
    )

    def pending():
        return [
            (row["status"], row["left"])
            for row in tool("sleeve status --price OLD=100 --price PAL=50").data["pending"]
        ]

    assert pending() == [("pending", 600), ("pending", 400)]
    replace(
        swing / ACCOUNT,
        "complete_through: 2025-10-09",
        f"  - {{date: {FRIDAY}, type: sell, symbol: OLD, shares: 600, price: 100}}\ncomplete_through: {FRIDAY}",
    )
    monkeypatch.setenv("TOOL_NOW", "2025-10-13T10:00")
    assert pending() == [("done", 0), ("pending", 400)]
    again = tool("sleeve plan --main NEW --dry-run").data
    assert (again["today"], trades(again["waiting"])) == ([], [(TUESDAY, "buy", "NEW", 400)])
    monkeypatch.setenv("TOOL_NOW", "2025-10-17T10:00")
    assert pending() == [("done", 0), ("expired", 400)]


@pytest.mark.parametrize(
    ("words", "cash", "expected"),
    [
        ("--main OLD", 0, []),
        ("--main NEW --price NEW=149", 0, [(FRIDAY, "sell", "OLD", 600), (TUESDAY, "buy", "NEW", 402)]),
        (
            "--main NEW --scout OLD",
            0,
            [(FRIDAY, "sell", "OLD", 500), (FRIDAY, "sell", "PAL", 200), (TUESDAY, "buy", "NEW", 400)],
        ),
        (
            "--main PAL --scout NEW",
            0,
            [(FRIDAY, "sell", "OLD", 600), (TUESDAY, "buy", "NEW", 66), (TUESDAY, "buy", "PAL", 1000)],
        ),
        # Of $150,000, the cash sleeve is $45,000 and the scout lacks $5,000, which leaves $30,000 for today.
        (
            "--main NEW",
            50000,
            [(FRIDAY, "sell", "OLD", 600), (FRIDAY, "buy", "NEW", 200), (TUESDAY, "buy", "NEW", 400)],
        ),
    ],
)
def test_plans(swing, tool, words, cash, expected):
    replace(swing / ACCOUNT, "94000", str(94000 + cash))
    plan = tool(f"sleeve plan {words}").data
    assert trades(plan["today"] + plan["waiting"]) == expected


@pytest.mark.parametrize(
    ("now", "sold", "bought"),
    [(f"{FRIDAY}T18:00", FRIDAY, TUESDAY), ("2025-10-11T09:00", "2025-10-13", TUESDAY)],
)
def test_the_first_day_to_trade(swing, tool, monkeypatch, now, sold, bought):
    monkeypatch.setenv("TOOL_NOW", now)
    plan = tool("sleeve plan --main NEW").data
    assert [row["date"] for row in plan["today"] + plan["waiting"]] == [sold, bought]


@pytest.mark.parametrize(
    ("symbol", "why"), [("BAD", "BAD/gate_1 has failed"), ("IPO", "its timeframe is unclear")]
)
def test_a_forbidden_plan_is_shown_and_not_kept(swing, tool, symbol, why):
    before, reply = snapshot(swing), tool(f"sleeve plan --main {symbol}")
    assert (reply.code, why in reply.json["data"]["objections"][0]["message"], snapshot(swing)) == (
        1,
        True,
        before,
    )


def test_on_stale_cash_a_plan_gives_no_shares_and_a_card_steps_down(swing, tool):
    replace(swing / ACCOUNT, "2025-10-09", "2025-10-08")
    assert trades(tool("sleeve plan --main NEW").data["waiting"]) == [(TUESDAY, "buy", "NEW", None)]
    card = Card(tool)
    assert "tool account confirm main" in card.started["missing"][0]
    card.write()
    assert card.broken() == ["blind-buy"]
    card.write(actions__1__shares=None, actions__1__date=FRIDAY)
    assert card.broken() == ["unsettled-money"]
    card.write(actions__1__shares=None)
    assert "lacks scenarios" in tool("card finalize").refused("incomplete_card")
    card.write(actions__1__shares=None, scenarios="If the cash is there, fill the sleeve.")
    assert "too thin for a precise answer" in tool("card finalize").data["report"]


@pytest.mark.parametrize(
    ("words", "depth", "keys"),
    [
        ("NEW", "quick", {"names"}),
        ("NEW --trade", "focused", {"names", "actions", "risk_check"}),
        ("NEW OLD", "focused", {"names"}),
        ("IPO", "quick", {"names", "scenarios"}),
        (
            "NEW OLD PAL",
            "full",
            {
                "names",
                "regime",
                "market_context",
                "cross_view",
                "alignment",
                "actions",
                "risk_check",
                "warnings",
                "recheck",
                "summary",
            },
        ),
    ],
)
def test_the_depth_fits_the_question(swing, tool, words, depth, keys):
    card = Card(tool, words)
    assert (card.started["depth"], set(yaml.safe_load((card.folder / "card.yaml").read_text()))) == (
        depth,
        keys | {"advisor", "depth"},
    )
    assert card.broken() == []


def test_each_rule_of_the_constitution_fails_one_card_and_passes_its_twin(swing, tool):
    card = Card(tool, "OLD NEW --trade --lead 'NEW=A friend says so' --price NEW=150")
    fresh, old = card.story("wins an order"), card.story("hires a chief")
    conditional = {"names__NEW__hook": "CONDITIONAL"}
    twins = [
        (
            "stale-catalyst",
            {"names__NEW__catalyst": f"A chief [{old}]."},
            {"names__NEW__catalyst": f"An order [{fresh}]."},
        ),
        ("stale-catalyst", {"names__NEW__catalyst": "Talk [NEW/lead_1], and a trend [NEW/timeframe]."}, {}),
        ("unsettled-money", {"actions__1__date": "2025-10-13"}, {"actions__1__date": "2025-10-15"}),
        (
            "headline-action",
            {"names__NEW__why": f"An order [{fresh}] and talk [NEW/lead_1]."},
            {"names__NEW__why": f"An order [{fresh}], at $150 [NEW/close]."},
        ),
        (
            "blind-rotation",
            {"actions__1__why": "Cheap at $150 [NEW/close]."},
            {"actions__1__why": "It ranks 1 [NEW/momentum_rank]."},
        ),
        (
            "unfired-trigger",
            {"names__OLD__risk": "Its stop has fired [OLD/emergency_1]."},
            {"names__OLD__risk": "It fired [OLD/downgrade_1], but the stop has not fired [OLD/emergency_1]."},
        ),
        (
            "unfired-trigger",
            {"names__OLD__risk": "The emergency trigger tripped."},
            {"names__OLD__risk": "Its downgrade trigger fired. Sell if the emergency trigger is tripped."},
        ),
        (
            "unfired-trigger",
            {"risk_check": "BAD passed [BAD/gate_1]."},
            {"risk_check": "NEW passed [NEW/gate_1]."},
        ),
        (
            "stale-conclusion",
            {"names__OLD__why": "It was at $100.10 [OLD/close@2025-10-08]."},
            {"names__OLD__why": "From $100.10 [OLD/close@2025-10-08] to $100 [OLD/close]."},
        ),
        ("beyond-sleeves", {"actions__1__shares": 401}, {"actions__1__shares": 399}),
        (
            "beyond-sleeves",
            {"actions__0__shares": 400, "actions__1__shares": 100},
            {"actions__0__shares": 595, "actions__1__shares": 100},
        ),
        ("beyond-sleeves", {"actions__1__sleeve": "scout", "actions__1__shares": 60}, {}),
        (
            "bad-hook",
            {"names__NEW__why": "Up [NEW/timeframe]. Yes. Really. Truly."},
            {"names__NEW__why": "Up at $150.00 [NEW/close]. Yes. Really."},
        ),
        ("bad-hook", conditional, {**conditional, "names__NEW__condition": "NEW/close > NEW/resistance"}),
        ("bad-card", {"actions__0__shares": 601}, {}),
        ("bad-card", {"actions__1__date": "2025-10-18"}, {}),
        (
            "misquoted-figure",
            {"risk_check": "The tax is $140 [sleeve/switch_tax]."},
            {"risk_check": "You saw $150 [NEW/your_price]."},
        ),
    ]
    for rule, failing, passing in twins:
        card.write(**failing)
        assert card.broken() == [rule], failing
        card.write(**passing)
        assert card.broken() == [], passing
    assert "$150.00 (yours, unverified)" in tool("card finalize --limit 0").data["report"]


def test_no_waiver_lifts_the_constitution(swing, tool):
    card = Card(tool)
    card.write(actions__1__date=FRIDAY)
    path = card.folder / "card.yaml"
    path.write_text(
        path.read_text().replace(f"'{FRIDAY}'", f"'{FRIDAY}'  # waive unsettled-money: I have margin")
    )
    assert "unsettled-money" in card.broken()


@pytest.mark.parametrize(
    ("symbol", "broken"), [("IPO", ["unready-entry"]), ("BAD", ["unready-entry"]), ("NEW", [])]
)
def test_a_yes_needs_a_clear_timeframe_and_its_gates(swing, tool, symbol, broken):
    card = Card(tool, symbol)
    card.sound = {"depth": "quick", "names": {symbol: {"hook": "YES", "why": f"Up [{symbol}/close]."}}}
    card.write()
    assert card.broken() == broken


def test_one_name_takes_no_full_card(swing, tool):
    tool("card new NEW --depth full").refused("usage", 2)
    card = Card(tool, "NEW")
    replace(card.folder / "card.yaml", "depth: quick", "depth: full")
    assert card.broken() == ["needless-full-card"]


def test_there_is_no_rotation_into_a_name_with_no_structure(swing, tool):
    card = Card(tool, "PAL IPO --trade")
    card.sound["names"] = {}
    trade = {
        "actions__0__symbol": "PAL",
        "actions__0__shares": 200,
        "actions__0__why": "Flat [PAL/timeframe].",
        "actions__1__symbol": "IPO",
        "actions__1__why": "Up [IPO/close].",
    }
    card.write(**trade, actions__0__sleeve="scout", actions__1__sleeve="scout")
    assert card.broken() == ["blind-rotation"]


def test_yesterdays_card_is_not_todays(swing, tool, monkeypatch):
    first = Card(tool)
    first.write(actions=None)
    tool("card finalize").ok()
    monkeypatch.setenv("TOOL_NOW", "2025-10-11T10:00")
    card = Card(tool)
    assert f"NO in {first.folder.name}" in (card.folder / "overview.md").read_text()
    card.write(actions=None)
    assert card.broken() == ["stale-conclusion"]
    card.write(actions=None, names__OLD__why="Still under its average today [OLD/sma_50].")
    assert card.broken() == []
    tool("card new NEW").refused("run_open")
    monkeypatch.setenv("TOOL_NOW", f"{TUESDAY}T10:00")
    assert card.broken() == ["stale-conclusion"]
    assert tool("card new NEW").data["abandoned"] == [card.folder.name]


def test_a_changed_core_thesis_needs_approval(swing, tool):
    card = Card(tool)
    card.write()
    replace(swing / "holdings/symbols/NEW.yaml", "New.", "Whatever is going up.")
    assert card.broken() == ["unapproved-thesis"]
    tool("approve").ok()
    tool("card finalize").ok()


def test_a_card_and_a_review_are_open_side_by_side(swing, tool):
    card = Card(tool)
    card.write(actions__1__date=FRIDAY)
    weekly = tool("review gather").data
    assert (weekly["abandoned"], tool("review status").data["errors"]) == ([], 0)
    tool("review finalize --allow-unscored").ok()
    card.write()
    tool("card finalize").ok()
    assert (tool("review show").data["run"], tool("audit verify").data) == (weekly["run"], [])


@pytest.mark.parametrize(
    ("call", "error"),
    [
        ("sleeve plan --main NEW --price NEW=1500", "usage"),
        ("sleeve plan --main ZZZ", "not_tracked"),
        ("card new NEW --lead 'NEW=2026-01-01: Soon'", "usage"),
        ("card finalize", "no_open_card"),
    ],
)
def test_a_wrong_call_changes_nothing(swing, tool, call, error):
    before = snapshot(swing)
    tool(call).refused(error, 2 if error == "usage" else 1)
    assert snapshot(swing) == before


def test_the_swing_demo_shows_a_full_card(tmp_path):
    report = Tool(tmp_path)("demo book --template swing").data["report"]
    headings = [line[3:] for line in report.splitlines() if line.startswith("## ")]
    assert headings[:4] == ["Emergency", "Today, Friday 2026-03-13", "Monday 2026-03-16", "Before you trade"]
    opening = report.partition("\n---\n")[0]
    assert "/close" not in opening
    assert "**Only if** QUILL closes over $134.26 (its resistance)." in opening
    assert {
        "Across the names",
        "Timeframe alignment",
        "Names",
        "Risk check",
        "Risk warnings",
        "Cash",
        "Levels to watch",
        "Summary",
    } < set(headings)
    assert [each for each in findings(tmp_path / "book", everything=True) if each.severity == "error"] == []


def test_a_plan_that_no_longer_stands_is_not_put_on_a_card(swing, tool):
    tool("sleeve plan --main NEW").ok()
    replace(swing / "holdings/symbols/NEW.yaml", "NEW/sma_200", "$200")
    card = Card(tool)
    assert (card.broken(), yaml.safe_load((card.folder / "card.yaml").read_text())["actions"]) == ([], None)
    assert (
        "**The plan no longer stands**: NEW may not enter the main sleeve"
        in (card.folder / "overview.md").read_text()
    )
