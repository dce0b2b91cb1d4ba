"""Formulas: their arithmetic, their units, and what is said of a faulty one."""

from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.fuzzing import examples

from tool.core.doubts import Doubt
from tool.facts.citations import citations, cited_ids
from tool.facts.formulas import worked_out
from tool.facts.model import Fact, by_id
from tool.theses.observations import Observation

DOUBT = Doubt("it may have split")
FACTS = by_id(
    [
        Fact("A/close", "", Decimal(79), "USD"),
        Fact("A/close@2026-03-08", "", Decimal(50), "USD"),
        Fact("A/sma_50", "", Decimal(100), "USD"),
        Fact("A/eps_q~1", "", Decimal(2), "USD"),
        Fact("A/shares", "", Decimal(10), "shares"),
        Fact("A/weight", "", Decimal("0.25"), "ratio"),
        Fact("A/pe", "", Decimal(20), "multiple"),
        Fact("A/debt", "", Decimal(0), "USD"),
        Fact("A/cash", "", missing="no report"),
        Fact("A/news_1", "", None, "text", text="Up 5%"),
        Fact("BRK-B/close", "", Decimal(158), "USD", doubt=DOUBT),
        Fact("SAP/close", "", Decimal(200), "EUR"),
    ]
)


def result(formula):
    return worked_out(f"= {formula}", FACTS.get)


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        ("1 - A/close / A/sma_50", "21%"),
        ("(A/close - A/close@2026-03-08) / A/close@2026-03-08", "58%"),
        ("A/sma_50 - A/close - 1", "$20.00"),
        ("A/sma_50 / 5 / 2", "$10.00"),
        ("A/close + A/eps_q~1 * A/pe", "$119.00"),
        ("A/shares * A/close", "$790.00"),
        ("A/sma_50 * (1 - 10%)", "$90.00"),
        ("$158 / A/close - 1", "100%"),
        ("A/sma_50 / A/eps_q~1", "50x"),
        ("1 / A/pe - A/weight", "-20%"),
        ("(1 + A/weight) ^ 2 - 1", "56.25%"),
        ("(A/sma_50 / $64) ^ (1 / 2) - 1", "25%"),
        ("-A/weight ^ 2 * 2", "-12.5%"),
        ("-A/weight * 2", "-50%"),
        ("A/sma_50 \N{MINUS SIGN} A/close", "$21.00"),
    ],
)
def test_a_formula_is_worked_out(formula, shown):
    assert result(formula).shown == shown


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("A/close - A/weight", "dollars less a percentage"),
        ("A/close - 10%", "dollars less a percentage"),
        ("A/pe + A/weight", "a multiple plus a percentage"),
        ("A/close * A/close", "money times money"),
        ("200 / A/close - 1", "a price needs its $"),
        ("A/close / SAP/close", "mixes currencies, USD and EUR"),
        ("A/close / A/debt", "divides by zero"),
        ("A/cash - A/debt", "A/cash is missing: no report"),
        ("A/news_1 * 2", "A/news_1 is a text"),
        ("1 + 2", "no fact in it"),
        ("A/close/A/sma_50", "a space on each side"),
        ("A/close * 365/90", "a space on each side"),
        ("A/close -1", "a space on each side"),
        ("A/close ** 2", "out of place"),
        ("A/close ^ 2", "money in a power"),
        ("(-A/weight) ^ 0.5", "zero or less"),
        ("A/pe ^ 9999999999", "too large"),
        ("(A/close", "not closed"),
        ("A/close +", "it ends where"),
        ("(" * 9 + "A/close" + ")" * 9, "brackets deep"),
        ("A/close" + " + 1" * 80, "longer than 300"),
        ("A/close" + " * 9999999999" * 4, "too large"),
    ],
)
def test_a_faulty_formula_says_why(formula, cause):
    assert result(formula).value is None
    assert cause in result(formula).missing


def test_a_doubt_travels():
    assert result("BRK-B/close / A/close").doubt == DOUBT
    assert result("A/sma_50 / A/close").doubt is None


def test_its_facts_are_cited_and_are_dated_when_quoted_later():
    text = "Up 58% [=(A/close -\n A/close@2026-03-08) / -BRK-B/close] [own]."
    assert [each.id for each in citations(text)] == ["= (A/close - A/close@2026-03-08) / -BRK-B/close", "own"]
    assert cited_ids(text) == ["A/close", "A/close@2026-03-08", "BRK-B/close"]
    dated = Observation("t", None, "21% [= 1 - A/close / A/sma_50]", "").dated("2026-03-15")
    assert dated.text == "21% [= 1 - A/close@2026-03-15 / A/sma_50@2026-03-15]"


@examples(200)
@given(st.lists(st.sampled_from([*FACTS, *"+-*/^()=%$. 0", " ", " ", "7", "9" * 20, "1e9", "NaN", "\0"])))
def test_any_fuzzed_text_gives_a_value_or_a_cause(pieces):
    for joint in ("", " "):
        found = result(joint.join(pieces))
        assert (found.value is None) == bool(found.missing)
        assert found.shown


def _joined(left, operator, right):
    (a, x), (b, y) = left, right
    if operator == "/" and not y:
        return left
    value = x + y if operator == "+" else x - y if operator == "-" else x * y if operator == "*" else x / y
    return f"({a} {operator} {b})", value


@examples(100)
@given(
    st.recursive(
        st.sampled_from([("A/weight", Fraction(1, 4)), ("3", Fraction(3)), ("-0.5", Fraction(-1, 2))]),
        lambda part: st.builds(_joined, part, st.sampled_from("+-*/"), part),
        max_leaves=6,
    )
)
def test_fuzzed_arithmetic_is_that_of_fractions(tree):
    text, value = tree
    assert abs(Fraction(result(f"{text} + A/weight").value) - value - Fraction(1, 4)) < 1e-15
