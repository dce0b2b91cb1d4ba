"""Labels, order, age, loose numbers and quotations, against the book of the citation cases."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import SHARED, needs_shared
from support.meaning_corpus import FALSE, HONEST

from tool.analysis.citing import citable_in
from tool.book.reader import Book
from tool.book.runs import Run
from tool.facts.meaning.checks import contradictions

pytestmark = needs_shared


@pytest.fixture(scope="module")
def faulted(tmp_path_factory):
    book = tmp_path_factory.mktemp("citations") / "book"
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run([sys.executable, "-B", SHARED / "cases/citations/make_book.py", book], check=True, env=env)
    citable = citable_in(Run(Book(book), "2026-06-14-weekly"))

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
