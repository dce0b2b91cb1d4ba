"""Reading a run's facts, all at once or one by one."""

from datetime import date
from decimal import Decimal

import pytest

from tool.book import runs
from tool.book.reader import Book
from tool.core.doubts import Doubt
from tool.core.errors import ToolError
from tool.facts.model import Fact
from tool.facts.store import FactLines, load_facts, to_json

CLOSE = Fact("ZZ/close", "Close", Decimal("1.5"), "USD", date(2026, 3, 6), doubt=Doubt("stale", "gather"))
STORY = Fact("ZZ/news_0a1b2c", "News", text="One line\u2028and “another”")


def run_with(root, content):
    run = runs.Run(Book(root), "2026-03-08-weekly")
    (root / run.path(runs.FACTS)).parent.mkdir(parents=True)
    (root / run.path(runs.FACTS)).write_bytes(content.encode())
    return run


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_both_readers_give_what_was_written(tmp_path, newline):
    run = run_with(tmp_path, to_json([STORY, CLOSE]).decode().replace("\n", newline))
    assert load_facts(run) == {STORY.id: STORY, CLOSE.id: CLOSE}
    assert load_facts(run, CLOSE.id.__eq__) == {CLOSE.id: CLOSE}
    assert [FactLines(run).get(id) for id in FactLines(run).ids] == [STORY, CLOSE]


@pytest.mark.parametrize("content", ["", "[1]", "[{}]", '[{"id": 1, "label": 2}]', '[{"id": "ZZ/close"}]'])
def test_another_file_is_refused(tmp_path, content):
    with pytest.raises(ToolError, match="not the file that gather wrote"):
        load_facts(run_with(tmp_path, content))


def test_a_file_that_is_replaced_meanwhile_gives_no_other_fact(tmp_path):
    run = run_with(tmp_path, to_json([STORY, CLOSE]).decode())
    lines = FactLines(run)
    assert lines.get(STORY.id) == STORY
    (tmp_path / run.path(runs.FACTS)).write_bytes(to_json([STORY, CLOSE._replace(id="ZY/close")]))
    with pytest.raises(ToolError, match="not the file that gather wrote"):
        lines.get(CLOSE.id)
