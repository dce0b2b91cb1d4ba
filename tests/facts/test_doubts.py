from datetime import date
from decimal import Decimal

from tool.core.doubts import Doubt, all_of, in_turn, pointer_to
from tool.facts import store
from tool.facts.conditions import decisive_figures, parse_condition
from tool.facts.declared import declared
from tool.facts.model import ESTIMATED, Scope, by_id, inherit_doubts
from tool.report.sealed import scope_of

DAY = date(2025, 6, 13)
LEAP = Doubt("the close halved on 2025-06-12", "mark the split in the price file")


def fact(id, *inputs, doubt=None):
    return declared(id).measured(Decimal(100), DAY, inputs=inputs, doubt=doubt)


def test_a_doubted_figure_decides_no_condition():
    test = parse_condition("NVDA/close < $150")
    assert test.evaluate(decisive_figures([fact("NVDA/close")])) is True
    assert test.evaluate(decisive_figures([fact("NVDA/close", doubt=LEAP)])) is None
    assert fact("NVDA/close", doubt=LEAP).decisive() == Doubt(
        "NVDA/close is provisional: the close halved on 2025-06-12", "mark the split in the price file"
    )


def test_a_doubt_reaches_what_is_computed_from_it_in_any_order():
    facts = [
        fact("NVDA/gain", "NVDA/cost_basis", "NVDA/value"),
        fact("NVDA/value", "NVDA/close"),
        fact("NVDA/close", doubt=LEAP),
        fact("NVDA/cost_basis"),
        fact("AMD/value", "AMD/close"),
    ]
    assert [each.doubt for each in inherit_doubts(by_id(facts)).values()] == [LEAP, LEAP, LEAP, None, None]


def test_doubts_are_stored_beside_the_keys_of_the_first_release_and_read_from_those_alone():
    facts = [
        fact("A/close", doubt=LEAP),
        fact("A/days_to_earnings", doubt=ESTIMATED),
        declared("A/pe").absent("no"),
    ]
    entries = store.parse_figures(store.to_json(facts).decode())
    assert [each.get("estimated") for each in entries] == [None, True, None]
    assert (
        entries[0]["note"] == "provisional: the close halved on 2025-06-12; mark the split in the price file"
    )
    assert [store._fact(dict(each)) for each in entries] == facts
    old = [{key: value for key, value in each.items() if key != "doubt"} for each in entries]
    read = [store._fact(each).doubt for each in old]
    assert read == [Doubt(str(LEAP)), ESTIMATED, None]
    assert read[0].clauses == [LEAP.cause, LEAP.remedy]


def test_a_joined_doubt_is_stored_with_its_parts_and_a_pointer_adds_none():
    overdrawn = Doubt("main was overdrawn; the shortfall counts as a deposit")
    doubts = [all_of([LEAP, overdrawn]), in_turn([LEAP, overdrawn, pointer_to("A")]), pointer_to("A")]
    entries = store.parse_figures(store.to_json(fact("A/value", doubt=each) for each in doubts).decode())
    read = [store._fact(each).doubt for each in entries]
    assert read == doubts
    assert Doubt(read[0].cause, read[0].remedy) in set(doubts)
    assert [each.singles for each in read] == [(LEAP, overdrawn), (LEAP, overdrawn), ()]


def test_what_a_gain_covers_is_read_from_its_label_only_in_a_run_that_stores_no_more():
    aside = " (the fund's gain is from the price alone) (without old, ira)"
    lead = declared("portfolio/ahead", aside, fund="SPY", since=" since 2025-04-01")
    assert scope_of(lead.measured(1.0, DAY)) == Scope(date(2025, 4, 1), "old, ira", price_only=True)
    (entry,) = store.parse_figures(store.to_json([lead.measured(1.0, DAY, scope=Scope(DAY))]).decode())
    assert scope_of(store._fact(entry)) == Scope(DAY)
