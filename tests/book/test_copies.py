"""A copy of a file is never counted or committed, and a look-alike is left alone."""

import shutil

import pytest
from support import findings, git, snapshot, spots, write
from support.ledgers import buy, row, set_account

MARKS = [
    "{} (Me's conflicted copy 2026-03-14)",
    "{} (conflicted copy 2026-03-14 101500)",
    "{}.sync-conflict-20260314-101500-ABCDEFG",
    "{} 2",
    "{} (1)",
    "{}-DESKTOP-4F7K2QX",
    "{}-Ann’s MacBook Pro",  # noqa: RUF001
    "{} - Copy",
    "{} copy 2",
    "Copy of {}",
]
FILES = [
    "holdings/accounts/main.yaml",
    "holdings/prices/ACME.csv",
    "policy/policy.yaml",
    "theses/anvils.yaml",
]
ROWS = row("deposit", "2026-01-05", amount=1000), buy("2026-01-06", 10, 80)


def copy(path, mark=MARKS[0]):
    return shutil.copy(path, path.with_stem(mark.format(path.stem)))


@pytest.mark.parametrize("mark", MARKS)
def test_each_copy_is_one_error(holder, mark):
    copies = [copy(holder / file, mark) for file in FILES]
    assert spots(holder) == [f"{each.name}:1:1 conflicted-copy" for each in copies]


@pytest.mark.parametrize("file", FILES)
def test_no_command_counts_or_commits_a_copy(holder, tool, file):
    made = copy(holder / file)
    before = snapshot(holder)
    for command in (
        "position list",
        "tax gains",
        "account list",
        "thesis list",
        "review gather --offline",
        "approve",
    ):
        assert made.name in tool(command).refused("invalid_book"), command
    assert snapshot(holder) == before


def test_doctor_still_examines_the_book(holder, tool):
    copy(holder / FILES[0])
    assert "data" in tool("doctor --offline").json


@pytest.mark.parametrize("file", ["scores/ACME.yaml", "run.yaml", "../../policy/policy.yaml"])
def test_a_review_does_not_end_with_a_copy(holder, open_run, tool, file):
    made = copy(open_run / file)
    before = snapshot(holder)
    assert f"{made.name}:1:1 conflicted-copy" in spots(holder)
    for command in ("review finalize --allow-unscored", "review abandon"):
        assert made.name in tool(command).refused("invalid_book")
    assert snapshot(holder) == before


def test_a_staged_copy_is_an_error(holder):
    made = copy(holder / FILES[0])
    git(holder, "add", "--all")
    made.unlink()
    assert spots(holder, staged=True) == [f"{made.name}:1:1 conflicted-copy"]


def test_of_the_guide_for_agents_only_a_conflicted_copy_is_an_error(holder):
    made = copy(holder / "AGENTS.md")
    copy(holder / "AGENTS.md", "{}-Notes")
    assert spots(holder) == [f"{made.name}:1:1 conflicted-copy"]


def test_a_copied_folder_is_an_error(holder):
    shutil.copytree(holder / "holdings/accounts", holder / "holdings/accounts 2")
    assert spots(holder) == ["accounts 2:1:1 conflicted-copy"]


def test_look_alikes_are_no_copies(holder, tool):
    for amount, name in enumerate(("roth", "roth 2", "roth-IRA", "roth-2"), 1):
        set_account(holder, name, row("deposit", "2026-01-05", amount=amount))
    write(
        holder,
        {
            f"holdings/prices/{name}.csv": "date,close\n2026-03-13,5\n"
            for name in ("BTC", "BTC-B", "BTC-USDT")
        },
    )
    assert spots(holder) == []
    assert len(tool("account list").data) == 5


@pytest.mark.parametrize(
    ("ann", "bob", "is_sound"),
    [("", "", False), ("ann", "", False), ("ann", "ann", False), ("old", "old", False), ("ann", "bob", True)],
)
def test_twins_need_a_name_each(book, tool, ann, bob, is_sound):
    write(book, {"holdings/prices/ACME.csv": "date,close\n2026-01-06,80\n2026-03-13,100\n"})
    set_account(book, "ann", *ROWS, name=ann)
    set_account(book, "bob", *ROWS, name=bob)
    assert [each.rule for each in findings(book)] == ([] if is_sound else ["duplicate-account"])
    if is_sound:
        assert [each["shares"] for each in tool("position list").data] == [20]
    else:
        assert "bob.yaml" in tool("position list").refused("invalid_book")


def test_a_copy_that_has_gained_a_row_is_still_one(book, tool):
    set_account(book, "main", *ROWS)
    set_account(book, "main-laptop", *ROWS, buy("2026-01-07", 1, 80))
    assert "main-laptop.yaml" in tool("position list").refused("invalid_book")


def test_new_and_imported_accounts_state_their_names_and_can_be_renamed(book, tool, tmp_path):
    write(tmp_path, {"rows.csv": "date,type,amount\n2026-01-05,deposit,7000\n"})
    tool("account new 401k --kind 401k").ok()
    for name in ("401k", "ann", "bob"):
        tool("import --kind 401k --account", name, tmp_path / "rows.csv").ok()
    accounts = book / "holdings/accounts"
    (accounts / "bob.yaml").rename(accounts / "robert.yaml")
    assert spots(book) == []
    shutil.copy(accounts / "401k.yaml", accounts / "old.yaml")
    assert "a copy of 401k.yaml" in tool("account list").refused("invalid_book")
