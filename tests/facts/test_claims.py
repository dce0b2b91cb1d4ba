"""Comparisons, directions, amounts in words and superlatives, against the book of the citation cases."""

import pytest
from support import needs_shared
from support.claim_corpus import FALSE, HONEST

from tool.facts.meaning.checks import contradictions

pytestmark = needs_shared


@pytest.fixture(scope="module")
def check(citable):
    return lambda text: list(contradictions(text, citable))


def test_honest_claims_pass(check):
    assert [text for text in HONEST if check(text)] == []


def test_false_claims_are_caught(check):
    assert [text for text in FALSE if not check(text)] == []


@pytest.mark.parametrize(
    ("text", "words", "truths", "remedy"),
    [
        ("It trades above its 50-day [HALD/sma_50].", "above", ["$42.35", "$45.60"], "is below"),
        ("Halden beat estimates [HALD/eps_surprise].", "beat", ["-12.77%"], "missed"),
        ("The stock has tripled in a year [NORV/return_1y].", "tripled", ["NORV/return_1y"], "that figure"),
        ("Crestline is our largest position [CRST/weight].", "largest", ["NORV/weight", "25.67%"], "drop"),
    ],
)
def test_a_finding_gives_the_words_the_truth_and_the_remedy(check, text, words, truths, remedy):
    [found] = check(text)
    assert text[found.start : found.end] == words
    assert all(truth in found.truth for truth in truths)
    assert remedy in found.remedy
