"""Labels, order, age, loose numbers and quotations, against the book of the citation cases."""

import re

import pytest
from support import needs_shared
from support.meaning_corpus import FALSE, HONEST

from tool.facts.meaning.checks import contradictions

pytestmark = needs_shared


@pytest.fixture(scope="module")
def faulted(citable):
    def words_at_fault(line):
        symbol, text = line.replace("*", "").split(" ", 1)
        return [text[each.start : each.end] for each in contradictions(text, citable, symbol)]

    return words_at_fault


def test_no_honest_sentence_is_refused(faulted):
    assert [line for line in HONEST.strip().splitlines() if faulted(line)] == []


def test_each_false_sentence_is_faulted_at_its_false_words(faulted):
    lines = FALSE.strip().splitlines()
    assert {line: faulted(line)[:1] for line in lines} == {
        line: re.findall(r"\*(.+?)\*", line) for line in lines
    }
