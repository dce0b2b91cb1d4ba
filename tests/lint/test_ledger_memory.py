"""`validate` keeps what replaying the accounts found. It must never differ from a fresh look."""

import pytest
from support import git, replace, score, write

from tool.portfolio import holdings

ACCOUNT = "holdings/accounts/main.yaml"
SALE = "  - {date: 2026-02-02, type: sell, symbol: ACME, shares: 11, price: 90}\n"


def rules(tool, options=""):
    return sorted(
        (each["rule"], each["line"]) for each in tool(f"validate --format json {options}").json["data"]
    )


def append(path, text):
    path.write_text(path.read_text() + text)


CHANGES = {
    "oversold": lambda book: append(book / ACCOUNT, SALE),
    "yaml-syntax": lambda book: append(book / ACCOUNT, "  - {date: [\n"),
    "unlikely-price": lambda book: replace(book / "holdings/prices/ACME.csv", "06,80", "06,8"),
    "no-thesis": lambda book: replace(book / "theses/anvils.yaml", "[ACME]", "[OTHER]"),
    "limit-breached": lambda book: replace(book / "holdings/prices/ACME.csv", "13,100", "13,900"),
    "negative-cash": lambda book: write(
        book,
        {
            "holdings/accounts/b.yaml": "kind: ira\ntransactions:\n  - {date: 2026-01-05, type: withdrawal, amount: 1}"
        },
    ),
}


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize("rule", CHANGES)
def test_a_change_to_what_the_rules_read_is_seen(holder, tool, open_run, rule, is_committed):
    assert rule not in dict(rules(tool))
    CHANGES[rule](holder)
    if is_committed:
        git(holder, "add", "--all")
        git(holder, "commit", "--no-verify", "--message", "Edit")
    first = rules(tool)
    assert rule in dict(first)
    assert rules(tool) == first == rules(tool, "--all")


def test_an_account_that_git_was_told_to_overlook_is_still_read(holder, tool, open_run):
    rules(tool)
    git(holder, "update-index", "--assume-unchanged", ACCOUNT)
    append(holder / ACCOUNT, SALE)
    assert "oversold" in dict(rules(tool))


def test_a_new_day_is_a_new_look(holder, tool, open_run, monkeypatch):
    append(holder / ACCOUNT, "complete_through: 2026-03-13\n")
    assert "stale-account" not in dict(rules(tool))
    monkeypatch.setenv("TOOL_NOW", "2026-06-01")
    assert "stale-account" in dict(rules(tool))


def test_scoring_replays_nothing_but_finalize_does(holder, tool, open_run, monkeypatch):
    before, replays, replay = rules(tool), [], holdings.readable_household
    assert "stale-account" in dict(before)
    monkeypatch.setattr(holdings, "readable_household", lambda *given: replays.append(1) or replay(*given))
    score(open_run, "ACME", 5, 5, 5, 5)
    assert set(before) <= set(rules(tool))
    assert not replays
    tool("review finalize").ok()
    assert replays
