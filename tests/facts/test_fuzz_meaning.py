"""The meaning check and formulas take any text, in a time that its length accounts for."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import claim_corpus, meaning_corpus, needs_shared
from support.fuzzing import assert_linear, damaged, examples, jumbles

from tool.facts.meaning.checks import contradictions
from tool.facts.quoting import misquotes

pytestmark = needs_shared
_OF_A_SYMBOL = (meaning_corpus.FALSE + meaning_corpus.HONEST).replace("*", "").splitlines()
SENTENCES = [
    *(line.partition(" ")[2] for line in _OF_A_SYMBOL if line),
    *claim_corpus.FALSE,
    *claim_corpus.HONEST,
]
WORDS = sorted({f"{word} " for each in SENTENCES for word in each.split()})
TERMS = [
    "NORV/close",
    "NORV/pe",
    "NORV/revenue_q~1",
    "NORV/weight",
    "0",
    "-1",
    "0.5",
    "$5",
    "5%",
    "9" * 24,
    "0.0000001",
]
FORMULAS = st.recursive(
    st.sampled_from(TERMS),
    lambda part: st.builds("({} {} {})".format, part, st.sampled_from("+-*/^"), part),
    max_leaves=5,
)


@pytest.fixture(scope="module")
def check(citable):
    def checked(text):
        list(misquotes(text, citable))
        found = list(contradictions(text, citable, "NORV"))
        assert all(0 <= each.start <= each.end <= len(text) for each in found)
        return found

    return checked


@examples(300)
@given(text=st.sampled_from(SENTENCES).flatmap(damaged) | jumbles(WORDS, 25))
def test_any_sentence_is_passed_or_faulted_at_its_own_words(check, text):
    check(text)


@examples(150)
@given(
    formula=FORMULAS, words=jumbles(WORDS, 4), figure=st.sampled_from(["0", "21%", "$5B", "2x", "doubled"])
)
def test_any_formula_can_be_cited(check, formula, words, figure):
    check(f"{words} {figure} [= {formula[1:-1] if formula[0] == '(' else formula}] {words}")


@pytest.mark.parametrize(
    "piece",
    [
        *(
            " ",
            "1",
            "1,",
            '"',
            "(",
            "[= ",
            "NORV ",
            "up ",
            "5% ",
            "not ",
            "higher than ",
            "revenue, ",
            "three quarters ",
        ),
        "margin rose to 61.4% [NORV/gross_margin] and ",
        "Its margin is 61.4% [NORV/gross_margin]. ",
        "21% [= 1 - NORV/close / NORV/sma_50], ",
    ],
)
def test_a_long_text_takes_its_share_of_time(check, piece):
    end = " revenue grew 38% [NORV/revenue_yoy]."
    assert_linear(check, lambda length: f"Its {piece * (length // len(piece))}{end}", 16_000)


def test_a_sentence_too_long_to_check_is_not_passed(check):
    [found] = check(f"It is {'very ' * 400}cheap [NORV/pe].")
    assert "cannot be checked" in found.truth
