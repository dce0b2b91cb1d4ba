"""`init`, `demo`, and the example book."""

import shutil

import pytest
from support import PROJECT, Tool, findings, git, replace, set_hook, spots, write
from support.copies import without_hook

from scripts.example_book import write_example
from tool.book.layout import FOLDERS


@pytest.mark.parametrize(("template", "limit"), [("long-term", "15%"), ("income", "8%"), ("swing", "60%")])
def test_init_makes_a_valid_committed_book(tmp_path, template, limit):
    reply = Tool(tmp_path)("init book --template", template).ok()
    book = tmp_path / "book"
    assert f"max_position: {limit}" in git(book, "show", "HEAD:policy/policy.yaml")
    assert (git(book, "status", "--porcelain"), spots(book)) == ("", [])
    assert reply.json["next_actions"][1]["command"] == "tool -C book account new {name} --kind {kind}"


def test_init_overwrites_nothing_and_commits_only_its_own_files(tmp_path):
    git(tmp_path, "init")
    mine = {"policy/soul.yaml": "who: Me\n", ".gitignore": "secret\n", "taxes.pdf": "x"}
    write(tmp_path, mine)
    hook = set_hook(tmp_path, "true")
    made = Tool(tmp_path)("init .").data
    assert made["kept"] == ["policy/soul.yaml", ".gitignore"]
    assert {path: (tmp_path / path).read_text() for path in mine} == mine
    assert (hook.read_text(), "was left as it is" in made["notes"][0]) == ("#!/bin/sh\ntrue\n", True)
    assert set(git(tmp_path, "ls-files").splitlines()) == set(made["created"])
    assert Tool(tmp_path)("init .").data["created"] == []


def test_init_refreshes_its_own_schemas_and_no_others(book, tool):
    current = (book / ".schemas/thesis.json").read_text()
    replace(book / ".schemas/thesis.json", "time_horizon", "horizon")
    mine = {".schemas/tax.json": "{}", ".vscode/settings.json": "// Mine\n{}"}
    write(book, mine)
    git(book, "commit", "--all", "--message", "As an older release left it")
    made = tool("init .").data
    assert (made["created"], made["refreshed"]) == ([], [".schemas/thesis.json"])
    assert (book / ".schemas/thesis.json").read_text() == current
    assert {path: (book / path).read_text() for path in mine} == mine
    assert "settings.json was left as it is" in made["notes"][0]
    assert git(book, "log", "-1", "--format=%s") == "Refresh the editor schemas"
    assert (git(book, "status", "--porcelain"), tool("init .").data["refreshed"]) == ("", [])


def test_a_book_inside_another_project_gets_its_own_repository(tmp_path):
    git(tmp_path, "init")
    Tool(tmp_path)("init book").ok()
    assert git(tmp_path / "book", "rev-parse", "--show-toplevel") == str(tmp_path / "book")


def test_init_does_not_write_into_a_shared_hooks_folder(tmp_path):
    git(tmp_path, "init", "book")
    git(tmp_path / "book", "config", "core.hooksPath", str(tmp_path / "hooks"))
    assert "core.hooksPath" in Tool(tmp_path)("init book").data["notes"][0]
    assert not (tmp_path / "hooks").exists()


def test_the_examples_in_a_new_account_file_are_valid(book, tool):
    tool("account new main --kind roth").ok()
    replace(book / "holdings/accounts/main.yaml", "#  - {", "  - {")
    assert ([row["symbol"] for row in tool("position list").data], spots(book)) == (["MSFT"], [])


def test_the_demo_has_weeks_of_labelled_history(demo):
    assert [line.split()[0] for line in git(demo, "log", "--format=%s").splitlines()] == [
        *["Finalize", "Gather"] * 4,
        "Start",
    ]
    assert spots(demo, everything=True) == []
    pages = [
        *demo.glob("reviews/*/report.md"),
        *demo.glob("reviews/*/holdings/*"),
        *demo.glob("holdings/prices/*"),
    ]
    assert len(pages) == 4 + 20 + 5
    assert all("SAMPLE DATA" in page.read_text() for page in pages)


def test_a_sample_book_never_uses_the_network_or_invents_a_real_price(demo, yahoo):
    tool = Tool(demo)
    tool("thesis new real --symbols AAPL").ok()
    tool("review gather").ok()
    assert (yahoo.requests, tool.fact("AAPL/close")) == ([], None)


def test_sample_data_cannot_reach_a_real_book(holder, tool, demo):
    tool("demo .").refused("not_empty")
    tool("demo holdings/try").refused("inside_book")
    Tool(demo)("init .").refused("sample_book")
    shutil.copy(demo / "holdings/prices/QUILL.csv", holder / "holdings/prices/ACME.csv")
    shutil.copytree(demo / "reviews/2026-03-01-weekly", holder / "reviews/2026-03-01-weekly")
    assert spots(holder) == ["ACME.csv:1:1 sample-data", "run.yaml:1:1 sample-data"]
    for command in ("review gather --offline", "position list"):
        assert "invented sample prices" in tool(command).refused("invalid_book")


def test_a_demo_does_not_become_real_by_dropping_its_label(demo):
    replace(demo / "policy/policy.yaml", "sample: true\n", "")
    assert [each.rule for each in findings(demo)] == ["sample-data"] * 9


def test_the_example_book_is_current(tmp_path):
    def files(root):
        paths = (path for folder in FOLDERS for path in (root / folder).rglob("*") if path.is_file())
        return {str(path.relative_to(root)): path.read_text() for path in paths}

    with without_hook():
        write_example(tmp_path)
    assert files(PROJECT) == files(tmp_path), "run `make example`"
