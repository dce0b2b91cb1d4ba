"""Committed forecasts, and scores that arrive with a new standard."""

import shutil

import pytest
from support import findings, git, replace, score, spots, write

H1 = "theses/anvils/H1.yaml"
FORECAST = "claim: It rises a lot\ntest: ACME/close > $120\nprobability: 0.7\ndue: 2026-06-01\n"


def commit(book):
    git(book, "add", "--all")
    git(book, "commit", "--message", "Edit")


@pytest.fixture(params=["no gather", "before a gather", "after a gather"])
def forecast(request, holder, tool):
    if request.param == "after a gather":
        tool("review gather --offline").ok()
    write(holder, {H1: FORECAST})
    commit(holder)
    if request.param == "before a gather":
        tool("review gather --offline").ok()
    return holder


def test_each_goalpost(forecast):
    for old, new, spot in [
        ("a lot", "a bit", "1:8"),
        ("$120", "$110", "2:7"),
        ("0.7", "0.6", "3:14"),
        ("probability: 0.7\n", "", "1:1"),
        ("06-01", "07-01", "4:6"),
        ("due:", "when: any\ndue:", "4:7"),
        ("due:", "created: 2026-01-01\ndue:", "4:10"),
    ]:
        write(forecast, {H1: FORECAST.replace(old, new)})
        assert spots(forecast) == [f"H1.yaml:{spot} moved-goalposts"]
    assert spots(forecast, staged=True) == []


def test_layout_and_endings_are_free(forecast):
    text = "due: 2026-6-1\nwhen: due\nprobability: 70%\ntest: acme/close>$120.00\nclaim: >\n  It rises\n  a lot\n"
    write(forecast, {H1: text + "status: void\nresolved: 2026-03-15\nresolution: Taken over.\n"})
    assert spots(forecast) == []


def test_an_edit_past_the_hook_is_found_and_can_be_undone(forecast):
    replace(forecast / H1, "0.7", "0.9")
    commit(forecast)
    assert spots(forecast) == spots(forecast, everything=True) == ["H1.yaml:3:14 moved-goalposts"]
    write(forecast, {H1: FORECAST})
    git(forecast, "add", "--all")
    assert spots(forecast, staged=True) == []


def test_a_deletion_and_its_printed_remedy(forecast):
    git(forecast, "rm", H1)
    assert spots(forecast) == spots(forecast, staged=True) == ["H1.yaml:1:1 moved-goalposts"]
    git(forecast, *findings(forecast)[0].message.partition("with: git ")[2].split())
    assert spots(forecast) == []


def test_a_whole_thesis_may_move(forecast):
    git(forecast, "mv", "theses/anvils", "theses/iron")
    git(forecast, "mv", "theses/anvils.yaml", "theses/iron.yaml")
    assert spots(forecast) == spots(forecast, staged=True) == []
    commit(forecast)
    assert spots(forecast, everything=True) == []
    replace(forecast / "theses/iron/H1.yaml", "0.7", "0.9")
    assert spots(forecast) == ["H1.yaml:3:14 moved-goalposts"]


def test_one_hypothesis_may_not_move(forecast):
    write(forecast, {"theses/attic.yaml": "title: Attic\n"})
    shutil.move(forecast / "theses/anvils", forecast / "theses/attic")
    assert spots(forecast) == ["H1.yaml:1:1 moved-goalposts"]


def test_a_broken_file_is_reported_once_and_can_be_mended(holder):
    write(holder, {H1: "claim: C\ndue: soon\n"})
    commit(holder)
    assert spots(holder) == ["H1.yaml:2:6 invalid-value"]
    write(holder, {H1: FORECAST})
    assert spots(holder) == []


def staged(book):
    git(book, "add", "--all")
    return spots(book, staged=True)


@pytest.mark.parametrize(
    ("path", "text", "spot"),
    [
        ("policy/soul.yaml", "\n\nname: Another", "soul.yaml:1:1"),
        ("holdings/symbols/ACME.yaml", "sector: Materials\ncore_thesis: New\n", "ACME.yaml:2:1"),
        ("holdings/symbols/ACME.yaml", "sector: Materials\n", None),
        ("policy/tax.yaml", "", None),
    ],
)
def test_scores_and_a_standard_in_one_commit(holder, open_run, path, text, spot):
    write(holder, {path: text})
    assert staged(holder) == []
    score(open_run, "ACME", 5, 5, 5, 5)
    assert staged(holder) == ([f"{spot} policy-changed"] if spot else [])
    assert spots(holder) == []


def test_a_value_counts_but_a_comment_or_a_blank_score_does_not(holder, open_run):
    write(holder, {"policy/policy.yaml": "limits:\n  min_cash: 2%\n"})
    commit(holder)
    write(holder, {"policy/policy.yaml": "limits:\n  min_cash: 0.02 # Mine\n"})
    score(open_run, "ACME", 5, 5, 5, 5)
    assert staged(holder) == []
    replace(holder / "policy/policy.yaml", "0.02", "0.03")
    assert staged(holder) == ["policy.yaml:2:3 policy-changed"]
    write(open_run, {"scores/ACME.yaml": "scorer: me\n"})
    assert staged(holder) == []


def test_a_merge_and_a_first_commit_may_hold_both(holder, open_run):
    git(holder, "switch", "--create", "laptop")
    write(holder, {"policy/soul.yaml": "name: Another\n"})
    score(open_run, "ACME", 5, 5, 5, 5)
    commit(holder)
    git(holder, "switch", "-")
    git(holder, "merge", "--no-ff", "--no-commit", "laptop")
    assert staged(holder) == []
    shutil.rmtree(holder / ".git")
    git(holder, "init")
    assert staged(holder) == []
