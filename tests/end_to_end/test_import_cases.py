"""The exports in ../shared/cases/imports, through the commands."""

import json
import shutil
from decimal import Decimal

import pytest
from support import SHARED, needs_shared

pytestmark = needs_shared
each_case = pytest.mark.parametrize(
    "folder", sorted(SHARED.glob("cases/imports/*/")), ids=lambda path: path.name
)


@pytest.fixture
def case(folder, book, tool, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2027-01-02")
    shutil.copytree(folder, book, dirs_exist_ok=True)
    case = json.loads((folder / "case.json").read_text(), parse_float=Decimal)
    for words in case["import"]:
        tool("import", *words).ok()
    return case


@each_case
def test_an_export_gives_the_right_figures(case, tool):
    expected = case["expect"]
    tool("validate").ok()
    listed = tool("position list").ok().json
    found = {"positions": {row["symbol"]: row["shares"] for row in listed["data"]}, **listed["meta"]}
    for key in expected.keys() & {"positions", "cash", "value"}:
        assert found[key] == expected[key]
    for name in expected.keys() & {"gains", "income"}:
        reply = tool(f"tax {name} --year {expected[name]['year']}").ok().json
        figures = reply["data"] if name == "gains" else reply["meta"] | reply["data"]
        if figures["complete"] or not case.get("incomplete_is_right"):
            wanted = {"complete": True} | expected[name]
            assert {key: figures[key] for key in wanted} == wanted


@each_case
def test_importing_it_again_changes_nothing(case, book, tool):
    before = {path: path.read_text() for path in book.glob("holdings/accounts/*")}
    for words in case["import"]:
        tool("import", *words).ok()
    assert {path: path.read_text() for path in book.glob("holdings/accounts/*")} == before
