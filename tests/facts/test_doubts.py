from datetime import date
from decimal import Decimal

from tool.core.doubts import Doubt
from tool.facts import store
from tool.facts.conditions import decisive_figures, parse_condition
from tool.facts.declared import declared
from tool.facts.model import ESTIMATED, by_id, inherit_doubts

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
    entries = store.parse_figures(store.to_json(facts))
    assert [each.get("estimated") for each in entries] == [None, True, None]
    assert (
        entries[0]["note"] == "provisional: the close halved on 2025-06-12; mark the split in the price file"
    )
    assert [store._fact(dict(each)) for each in entries] == facts
    old = [{key: value for key, value in each.items() if key != "doubt"} for each in entries]
    assert [store._fact(each).doubt for each in old] == [Doubt(str(LEAP)), ESTIMATED, None]
