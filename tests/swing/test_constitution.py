"""The constitution's rules, each against what it forbids and the honest look-alikes."""

import pytest
from support import facts_of, findings, replace, write
from support.cards import ACCOUNT, DAYS, FRIDAY, TUESDAY, Card, ending_at

from tool.facts.triggers import why_unsound


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("OLD/close < OLD/cost_basis", "write OLD/gain_pct < 0%"),
        ("OLD/cost_basis >= OLD/your_price", "write OLD/gain_pct <= 0%"),
        ("OLD/sma_50 < OLD/value", "like with like"),
        ("OLD/gain > OLD/atr_14", "like with like"),
        ("OLD/eps_ttm < OLD/net_income_ttm", "like with like"),
        ("OLD/close < sleeve/settled", "like with like"),
        ("OLD/close < portfolio/priced_value", "like with like"),
        ("OLD/value < OLD/cost_basis", None),
        ("OLD/your_price < OLD/support", None),
        ("OLD/close < NEW/close", None),
        ("OLD/close < macro/oil", None),
        ("OLD/close > NEW/exchange_rate", None),
        ("OLD/gain_pct < 0%", None),
    ],
)
def test_a_price_is_not_compared_with_a_total(text, remedy):
    reason = why_unsound(text)
    assert remedy in reason if remedy else reason is None


def test_a_price_against_the_cost_basis_never_fires(swing, tool):
    stop = "triggers: {emergency: [OLD/close < OLD/cost_basis, OLD/gain_pct < 0%]}\n"
    write(swing, {"holdings/symbols/OLD.yaml": stop})
    assert [each.rule for each in findings(swing) if each.severity == "error"] == ["impossible-trigger"]
    write(swing, {"policy/policy.yaml": "tracklist: [OLD, NEW]\nseverity: {impossible-trigger: warning}\n"})
    card = Card(tool)
    facts = facts_of(swing)
    assert "is for one share" in facts["OLD/emergency_1"]["missing"]
    assert facts["OLD/emergency_2"]["text"].startswith("not fired")
    card.write(recheck=["OLD/close < OLD/cost_basis"])
    assert card.broken() == ["bad-card"]


def trade(side, symbol, sleeve, shares):
    day = FRIDAY if side == "sell" else TUESDAY
    why = f"Its trend [{symbol}/timeframe]."
    return {"side": side, "symbol": symbol, "sleeve": sleeve, "date": day, "shares": shares, "why": why}


def judge(card, cases):
    for changes, broken in cases:
        card.write(**changes)
        assert card.broken() == broken, changes


def test_a_card_trades_only_its_own_names(swing, tool):
    card = Card(tool, "PAL --trade")
    card.sound["names"] = {"PAL": {"hook": "NO", "why": "Flat [PAL/timeframe]."}}
    judge(card, [({}, ["bad-card", "bad-card"]), ({"actions__1": None}, ["bad-card"])])


def test_a_card_on_one_name_may_sell_the_incumbents_to_make_room(swing, tool):
    card = Card(tool, "NEW --trade")
    del card.sound["names"]["OLD"]
    demoted = [
        trade("sell", "OLD", "main", 500),
        trade("sell", "PAL", "scout", 200),
        trade("buy", "NEW", "main", 400),
    ]
    judge(card, [({}, []), ({"actions": demoted}, []), ({"actions__1": None}, [])])
    write(swing, {"holdings/symbols/OLD.yaml": "core_thesis: Another.\n"})
    assert card.broken() == ["unapproved-thesis"]


def test_hooks_agree_with_each_other_and_with_the_trades(swing, tool):
    def given(condition):
        return {"names__NEW__hook": "CONDITIONAL", "names__NEW__condition": condition}

    scouting = [trade("sell", "PAL", "scout", 200), trade("buy", "NEW", "scout", 60)]
    demoting = [trade("sell", "OLD", "main", 500), scouting[0], trade("buy", "NEW", "main", 100)]
    staying = {"names__OLD__hook": "YES", "names__NEW__hook": "NO"}
    broken = ["contradicted-hook"]
    judge(
        Card(tool),
        [
            ({"names__NEW__hook": "NO"}, broken),
            (given("NEW/close > $200"), broken),
            (given("NEW/your_price > $100"), broken),
            (given("NEW/close > $100"), []),
            ({**given("NEW/close > $200"), "actions": scouting}, []),
            (
                {
                    **given("NEW/close > $100"),
                    "names__OLD__hook": "YES",
                    "actions": demoting,
                },
                broken,
            ),
            ({"names__OLD__hook": "YES", "actions": None}, broken),
            ({**staying, "actions": scouting}, []),
            ({**staying, "actions": [trade("sell", "OLD", "main", 600)]}, broken),
            ({**staying, "actions": [trade("sell", "OLD", "main", 50)]}, []),
        ],
    )


@pytest.mark.parametrize(("symbol", "broken"), [("BAD", ["unready-entry"]), ("PAL", [])])
def test_a_purchase_for_the_main_sleeve_needs_its_gates(swing, tool, symbol, broken):
    card = Card(tool, f"{symbol} --trade")
    note = {"hook": "CONDITIONAL", "condition": f"{symbol}/close > $1", "why": f"Up [{symbol}/close]."}
    judge(card, [({"names": {symbol: note}, "actions__1": trade("buy", symbol, "main", 10)}, broken)])


def test_two_names_are_not_bought_for_one_sleeve(swing, tool):
    card = Card(tool, "NEW BAD --trade")
    card.sound["names"] = {name: {"hook": "NO", "why": f"Up [{name}/timeframe]."} for name in ("NEW", "BAD")}
    buys = [trade("buy", name, "scout", 20) for name in ("NEW", "BAD")]
    judge(card, [({"actions": [trade("sell", "PAL", "scout", 200), *buys]}, ["beyond-sleeves"])])


@pytest.mark.parametrize(
    ("words", "depth", "broken"),
    [
        ("--trade", "quick", ["bad-card"]),
        ("--trade", "focused", ["bad-card"]),
        ("OLD NEW", "quick", ["bad-card"]),
        ("NEW --trade", "quick", ["bad-card"]),
        ("NEW", "focused", []),
        ("OLD NEW --depth full", "focused", []),
    ],
)
def test_the_depth_is_one_that_could_have_been_asked_for(swing, tool, words, depth, broken):
    judge(Card(tool, words), [({"depth": depth, "names": None, "actions": None}, broken)])


@pytest.mark.parametrize(
    ("gates", "broken"),
    [
        ("[]", ["unapproved-thesis"]),
        ("[NEW/close > $1]", ["unapproved-thesis"]),
        ("\n  - NEW/close  >  NEW/sma_200\nrisks: [Tariffs.]", []),
    ],
)
def test_a_changed_gate_needs_approval(swing, tool, gates, broken):
    card = Card(tool)
    replace(swing / "holdings/symbols/NEW.yaml", "[NEW/close > NEW/sma_200]", gates)
    judge(card, [({}, broken)])
    tool("approve").ok()
    assert card.broken() == []


# OLD's downgrade trigger has fired and its emergency trigger has not. NEW's gate has passed, and BAD's has not.
UNTRUE = """
It could not hold support and the emergency trigger fired [OLD/emergency_1].
The emergency trigger is hit [OLD/emergency_1].
OLD's emergency trigger has fired, so get out.
The emergency trigger has fired.
With no bounce, the stop was breached [OLD/emergency_1].
It has hit its stop [OLD/emergency_1].
OLD tripped its emergency trigger.
The stop at $90 [OLD/emergency_1] has already been triggered.
It fired [OLD/emergency_1].
Fired [OLD/emergency_1].
Both triggers have fired [OLD/downgrade_1, OLD/emergency_1].
The downgrade and emergency triggers have fired.
You should sell because the stop has fired [OLD/emergency_1].
Do not wait: the stop has fired [OLD/emergency_1].
After a weak week, the stop fired [OLD/emergency_1].
Sell if you like, but the stop has fired [OLD/emergency_1].
NEW's downgrade trigger has fired.
BAD passes its gate [BAD/gate_1].
"""
INNOCENT = """
The downgrade trigger has fired [OLD/downgrade_1] and the stop is still some way below [OLD/emergency_1].
The downgrade trigger fired [OLD/downgrade_1] well above the stop [OLD/emergency_1].
A trigger has fired [OLD/downgrade_1, OLD/emergency_1].
OLD's downgrade trigger has fired.
Sell on a fired emergency trigger [OLD/emergency_1].
Exit as soon as the emergency trigger has fired.
Exit after support breaks and the emergency trigger has fired.
If it breaks support and the emergency trigger has fired, sell.
If it gaps down, the stop is hit [OLD/emergency_1].
Should the stop be triggered [OLD/emergency_1], sell.
Had the emergency trigger fired, we would be out.
It could gap down and be triggered [OLD/emergency_1].
The stop is triggered by a close under $90 [OLD/emergency_1].
The stop is hit at $90 [OLD/emergency_1].
The stop is close to being triggered [OLD/emergency_1].
A stop hit [OLD/emergency_1] costs little.
An emergency trigger fired overnight is the risk.
The stop hasn't fired [OLD/emergency_1].
No entry, upgrade or emergency trigger has fired.
Neither the stop [OLD/emergency_1] nor the entry trigger has fired.
I do not think the emergency trigger has fired.
Has the emergency trigger fired? No.
Emergency trigger fired: no [OLD/emergency_1].
The chief was fired with the stop near [OLD/emergency_1].
The downgrade triggered selling toward the stop [OLD/emergency_1].
An upgrade triggered the rally.
The downgrade trigger rather than the emergency trigger has fired.
One of its triggers has fired [OLD/downgrade_1, OLD/emergency_1].
The emergency trigger fired last month.
Earnings have passed and the gate still fails [BAD/gate_1].
NEW passed [NEW/gate_1] and BAD did not [BAD/gate_1].
"""


@pytest.mark.parametrize("key", ["risk_check", "names__OLD__risk"])
def test_a_trigger_is_called_fired_only_by_a_clause_that_states_it(swing, tool, key):
    card, wrong = Card(tool), []
    for lines, broken in ((UNTRUE, ["unfired-trigger"]), (INNOCENT, [])):
        for line in lines.strip().splitlines():
            card.write(**{key: line})
            wrong += [line] * (card.broken() != broken)
    assert wrong == []


def test_whose_trigger_is_meant(swing, tool):
    judge(
        Card(tool),
        [
            ({"names__NEW__reasons": "OLD's downgrade trigger has fired."}, []),
            ({"names__NEW__reasons": "The incumbent's downgrade trigger has fired."}, []),
            ({"names__NEW__reasons": "OLD is weak. Its downgrade trigger has fired."}, []),
            ({"names__NEW__reasons": "Its downgrade trigger has fired."}, ["unfired-trigger"]),
            ({"scenarios": "Case A: the emergency trigger has fired, so sell."}, []),
            ({"names__OLD__watch": "Emergency trigger fired [OLD/emergency_1]."}, []),
            ({"names__OLD__watch": "The emergency trigger has fired."}, ["unfired-trigger"]),
        ],
    )


def test_a_headline_needs_a_fact_that_bears_on_the_name(swing, tool):
    card = Card(tool, "OLD NEW --trade --lead 'NEW=An order' --lead 'OLD=A suit' --price NEW=150")
    broken = ["headline-action"]
    others = ("policy/sleeve_main", "OLD/close", "macro/regime", "NEW/your_price", "NEW/price_age")
    sale = {"actions__1": None}
    judge(
        card,
        [
            *(({"names__NEW__why": f"An order [NEW/lead_1] [{id}]."}, broken) for id in others),
            ({"names__NEW__why": "An order [NEW/lead_1], and its gate [NEW/gate_1]."}, []),
            ({**sale, "actions__0__why": "A suit [OLD/lead_1] [policy/sleeve_main]."}, broken),
            ({**sale, "actions__0__why": "A suit [OLD/lead_1], in a big position [sleeve/main_weight]."}, []),
        ],
    )


def test_old_news_is_not_called_fresh_in_a_cards_prose(swing, tool):
    card = Card(tool, "OLD NEW --trade --lead 'NEW=2025-09-01: An order' --lead 'NEW=2025-10-09: Another'")
    cases = [
        ("Fresh catalyst today: it won an order [NEW/lead_1].", ["stale-catalyst"]),
        ("The order [NEW/lead_1] is a new catalyst.", ["stale-catalyst"]),
        ("Fresh catalyst today: it won an order [NEW/lead_2].", []),
        ("It won an order [NEW/lead_1].", []),
        ("There is no fresh catalyst: the order is from September [NEW/lead_1].", []),
        ("It needs a fresh catalyst, as the order is priced in [NEW/lead_1].", []),
        ("Fresh catalyst: none, just the order [NEW/lead_1].", []),
        ("The NEW catalyst is the order [NEW/lead_1].", []),
    ]
    judge(card, [({"names__NEW__why": f"{text} Up [NEW/timeframe]."}, broken) for text, broken in cases])


@pytest.mark.parametrize(
    ("day", "now", "broken"),
    [
        ("2025-08-29", "2025-09-02T09:00", []),
        ("2025-08-28", "2025-09-02T09:00", ["stale-catalyst"]),
        ("2025-10-03", "2025-10-06T10:00", []),
        ("2025-10-03", "2025-10-08T10:00", ["stale-catalyst"]),
    ],
)
def test_news_does_not_age_before_its_first_session(swing, tool, monkeypatch, day, now, broken):
    monkeypatch.setenv("TOOL_NOW", now)
    replace(swing / ACCOUNT, "2025-10-09", day)
    days = [each for each in DAYS if each < now[:10]]
    for path in swing.glob("holdings/prices/*.csv"):
        path.write_text(ending_at(100, 0.1, days))
    card = Card(tool, f"NEW --offline --lead 'NEW={day}: An order'")
    note = {"hook": "NO", "why": "Up [NEW/timeframe].", "catalyst": "An order [NEW/lead_1]."}
    judge(card, [({"names": {"NEW": note}, "actions": None}, broken)])


def test_on_stale_cash_prose_gives_a_purchase_no_size(swing, tool):
    replace(swing / ACCOUNT, "2025-10-09", "2025-10-08")
    card = Card(tool)
    del card.sound["actions"][1]["shares"]
    sized = (
        "Buy 400 shares of NEW today.",
        "Sell OLD and buy 400 NEW.",
        "If the cash is not late, then buy about 1,000 shares.",
        "I would add $60,000 [own] to cash; buy $60,000 of NEW [own].",
    )
    unsized = (
        "If the cash is there, buy NEW.",
        "Sell 600 shares of OLD.",
        "Do not buy 400 shares.",
        "Do not sell OLD and buy 400 NEW.",
        "The old plan to buy 400 shares is void.",
        "It will buy back 400 shares, and insiders buy 900 shares a week.",
        "The plan was: sell OLD, buy 400 NEW.",
        "Buy 2 days after the sale.",
    )
    for key in ("scenarios", "names__NEW__verdict"):
        judge(card, [({key: text}, ["blind-buy"] * (text in sized)) for text in (*sized, *unsized)])


def test_on_current_cash_prose_may_size_a_purchase(swing, tool):
    judge(Card(tool), [({"names__NEW__verdict": "Buy 400 shares on Tuesday."}, [])])
