"""`audit verify`, `why` and `log`, on real repositories with no hook."""

import hashlib
import re
import shutil
import subprocess
from decimal import Decimal

import pytest
from support import Tool, git, replace, score, write

from tool.book.git import query

RUN = "reviews/2026-03-15-weekly"
H1 = "theses/anvils/H1.yaml"
FORECAST = """claim: ACME closes above 120 in June
invalidated_if: It does not
created: 2026-03-01
due: 2026-06-01
probability: 0.7
test: ACME/close > 120
"""


def commit(book, *options):
    git(book, "add", "--all")
    git(book, "commit", "--message", "Tidy", *options)
    return git(book, "rev-parse", "HEAD")


def amend(book, message=None):
    git(book, "add", "--all")
    git(book, "commit", "--amend", *(("--message", message) if message else ("--no-edit",)))
    return git(book, "rev-parse", "HEAD")


def reseal(run):
    """As a forger would, from the recipe in the docs. Gives the message of a matching finalize commit."""
    manifest = run / "run.yaml"
    manifest.write_text(re.sub(r"(?m)^seal: .*\n", "", manifest.read_text()))
    listing = "".join(
        f"{hashlib.sha256((run / name).read_bytes()).hexdigest()}  {name}\n"
        for name in sorted(git(run, "ls-files").splitlines())
    )
    seal = hashlib.sha256(listing.encode()).hexdigest()
    manifest.write_text(f"{manifest.read_text()}seal: {seal}\n")
    return f"Finalize\n\nThesisbook-Step: finalize\nThesisbook-Run: {run.name}\nThesisbook-Seal: {seal}"


def found(book):
    reply = Tool(book)("audit verify")
    findings = [(each["check"], each["commit"]) for each in reply.json["data"]]
    assert reply.code == (1 if findings else 0)
    return findings


def review(book, symbol, *scores, why="A reason.", files=None):
    run = book / "reviews" / Tool(book)("review gather --offline").data["run"]
    score(run, symbol, *scores, why=why)
    write(run, files or {})
    Tool(book)("review finalize --allow-unscored").ok()


@pytest.fixture
def sealed(holder):
    write(holder, {H1: FORECAST})
    review(holder, "ACME", 8, 6, 5, 4, why="It weighs 10% [ACME/weight] at $100 [ACME/close].")
    return holder


def test_an_honest_book_passes_and_is_told_what_that_does_not_prove(sealed, tool):
    write(sealed, {f"{RUN}/verdicts.yaml": "ACME: followed\n"})
    (sealed / RUN / "report.md").chmod(0o755)
    commit(sealed)
    for path in (sealed / RUN).rglob("*.yaml"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    meta = tool("audit verify").ok().json["meta"]
    assert (meta["runs"], meta["recomputed"], meta["hypotheses"]) == (1, 1, 1)
    assert list(meta["cannot_show"]) == ["rewritten_history", "commit_times"]
    assert "author's claim" in tool("audit verify --format text").out


def test_an_uncommitted_edit_breaks_the_seal(sealed, tool):
    write(sealed, {f"{RUN}/summary.md": "I knew it."})
    assert found(sealed) == [("broken-seal", None)]
    assert "summary.md" in tool("audit verify").json["data"][0]["message"]
    assert tool("audit why ACME").data["matches_seal"] is False


def test_an_edit_is_found_though_backdated_and_reverted(sealed):
    replace(sealed / RUN / "report.md", "Review of", "Survey of")
    edit = commit(sealed, "--date", "2020-01-01T00:00:00")
    git(sealed, "revert", "--no-edit", "HEAD")
    assert found(sealed) == [
        ("edited-after-seal", edit),
        ("edited-after-seal", git(sealed, "rev-parse", "@")),
    ]


def test_so_is_one_on_a_branch_whose_merge_discarded_it(sealed):
    git(sealed, "switch", "--create", "side")
    replace(sealed / RUN / "report.md", "Review of", "Survey of")
    edit = commit(sealed)
    git(sealed, "switch", "-")
    git(sealed, "merge", "--strategy", "ours", "--no-edit", "side")
    assert found(sealed) == [("edited-after-seal", edit)]


def test_an_honest_merge_passes_and_an_edit_inside_one_does_not(sealed):
    git(sealed, "switch", "--create", "side")
    review(sealed, "ACME", 5, 5, 5, 5)
    git(sealed, "switch", "-")
    replace(sealed / "theses/anvils.yaml", "keep", "still keep")
    commit(sealed)
    git(sealed, "merge", "--no-edit", "side")
    assert found(sealed) == []
    replace(sealed / RUN / "report.md", "Review of", "Survey of")
    replace(sealed / H1, "0.7", "0.2")
    merge = amend(sealed)
    assert found(sealed) == [("broken-seal", None), ("edited-after-seal", merge), ("moved-goalposts", merge)]


def test_a_deleted_run_is_missed_and_stays_in_the_log(sealed, tool):
    shutil.rmtree(sealed / RUN)
    deletion = commit(sealed)
    assert found(sealed) == [("broken-seal", None), ("edited-after-seal", deletion)]
    assert tool("audit log ACME").data[0]["action"] == "HOLD"


def test_a_second_seal_does_not_replace_the_first(sealed):
    replace(sealed / RUN / "report.md", "Review of", "Survey of")
    git(sealed, "commit", "--all", "--message", reseal(sealed / RUN))
    assert found(sealed) == [("broken-seal", None), ("edited-after-seal", git(sealed, "rev-parse", "@"))]


def test_the_sealing_commit_must_itself_match(sealed):
    replace(sealed / RUN / "report.md", "Review of", "Survey of")
    forged = amend(sealed)
    git(sealed, "restore", "--source=HEAD@{1}", RUN)
    assert found(sealed) == [("false-seal", forged)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("action: HOLD", "action: EXIT", "ACME: action recorded as EXIT, but the run gives HOLD"),
        ("composite: 0.63", "composite: 0.69", "ACME: composite recorded as 0.69, but the run gives 0.63"),
        ("symbol: ACME", "symbol: BOLT", "BOLT: HOLD is recorded, but the run gives no such decision"),
    ],
)
@pytest.mark.parametrize("fewest_to_share", [1, 30])
def test_a_well_sealed_decision_is_still_recomputed(
    sealed, tool, monkeypatch, old, new, message, fewest_to_share
):
    monkeypatch.setattr("tool.audit.recompute._FEWEST_TO_SHARE", fewest_to_share)
    replace(sealed / RUN / "decisions.yaml", old, new)
    amend(sealed, reseal(sealed / RUN))
    assert {check for check, _ in found(sealed)} == {"wrong-decision"}
    assert tool("audit verify").json["data"][0]["message"] == message


def test_another_method_is_not_recomputed(sealed, tool):
    replace(sealed / RUN / "decisions.yaml", "action: HOLD", "action: EXIT")
    replace(sealed / RUN / "decisions.yaml", "method: ", "new_key: 1\nmethod: 9")
    amend(sealed, reseal(sealed / RUN))
    meta = tool("audit verify").ok().json["meta"]
    assert (meta["recomputed"], meta["not_recomputed"]) == (0, ["2026-03-15-weekly"])
    assert "another_method" in meta["cannot_show"]


def test_inputs_changed_and_put_back_before_finalize(holder, tool, open_run):
    score(open_run, "ACME", 5, 5, 5, 5)
    commit(holder)
    replace(open_run / "inputs/facts.json", '"value": 100,', '"value": 101,')
    edit = commit(holder)
    git(holder, "restore", "--source=HEAD~", RUN)
    undo = commit(holder)
    tool("review finalize").ok()
    assert found(holder) == [("changed-inputs", edit), ("changed-inputs", undo)]


def test_a_squash_is_honest_unless_it_hides_a_changed_input(sealed):
    gather, finalize = (git(sealed, "log", "-1", "--format=%B", each) for each in ("@~", "@"))
    git(sealed, "reset", "--soft", "@~")
    amend(sealed, f"{gather}\n\n{finalize}")
    assert found(sealed) == []
    replace(sealed / RUN / "inputs/facts.json", '"value": 100,', '"value": 101,')
    forged = amend(sealed, f"{gather}\n\n{reseal(sealed / RUN)}")
    assert found(sealed) == [("changed-inputs", forged)]


@pytest.mark.parametrize(
    ("key", "old", "new"),
    [
        ("claim", "in June", "some day"),
        ("test", "> 120", "> 90"),
        ("when", "test:", "when: any\ntest:"),
        ("probability", "probability: 0.7\n", ""),
        ("created", "2026-03-01", "2026-01-01"),
        ("due", "2026-06-01", "2026-09-01"),
    ],
)
def test_moved_goalposts(sealed, tool, key, old, new):
    replace(sealed / H1, old, new)
    edit = commit(sealed)
    assert found(sealed) == [("moved-goalposts", edit)]
    assert tool("audit verify").json["data"][0]["message"].startswith(f"{key} changed from ")


def test_resolving_respelling_and_moving_a_hypothesis_are_innocent(sealed):
    replace(sealed / H1, "0.7", "70%\nstatus: confirmed\nresolution: It did.")
    replace(sealed / H1, "claim: ACME closes", "claim: |\n  ACME\n  closes")
    commit(sealed)
    git(sealed, "mv", "theses/anvils", "theses/iron")
    commit(sealed)
    assert found(sealed) == []


def test_neither_a_move_nor_a_broken_file_hides_an_edit(sealed):
    write(sealed, {H1: "claim: ["})
    commit(sealed)
    write(sealed, {H1: FORECAST.replace("0.7", "0.6")})
    first = commit(sealed)
    git(sealed, "mv", H1, "theses/anvils/H2.yaml")
    replace(sealed / "theses/anvils/H2.yaml", "0.6", "0.5")
    second = commit(sealed)
    assert found(sealed) == [("moved-goalposts", first), ("moved-goalposts", second)]


def test_a_hypothesis_deleted_and_restored(sealed):
    (sealed / H1).unlink()
    deletion = commit(sealed)
    git(sealed, "revert", "--no-edit", "HEAD")
    assert found(sealed) == [("deleted-hypothesis", deletion)]


def test_a_hypothesis_dropped_by_a_merge(sealed):
    git(sealed, "switch", "--create", "side")
    write(sealed, {"theses/anvils/H2.yaml": "claim: Anvils float"})
    added = commit(sealed)
    git(sealed, "switch", "-")
    git(sealed, "merge", "--strategy", "ours", "--no-edit", "side")
    assert found(sealed) == [("deleted-hypothesis", added)]


def test_a_shallow_clone_and_a_book_with_no_history_say_so(sealed, tool, tmp_path):
    replace(sealed / "theses/anvils.yaml", "keep", "still keep")
    commit(sealed)
    git(tmp_path, "clone", "--depth", "1", sealed.as_uri(), "shallow")
    spots = Tool(tmp_path / "shallow")("audit verify").ok().json["meta"]["cannot_show"]
    assert list(spots)[2:] == ["shallow_clone", "no_sealing_commit"]
    shutil.rmtree(sealed / ".git")
    assert list(tool("audit verify").ok().json["meta"]["cannot_show"])[2:] == [
        "no_repository",
        "no_sealing_commit",
    ]
    replace(sealed / RUN / "report.md", "Review of", "Survey of")
    assert found(sealed) == [("broken-seal", None)]


def test_two_books_in_subfolders_of_one_repository(holder, tmp_path):
    shutil.rmtree(holder / ".git")
    write(holder, {H1: FORECAST})
    mine, yours = (shutil.copytree(holder, tmp_path / "top" / name) for name in ("my bök", "yours"))
    git(tmp_path / "top", "init")
    git(mine, "config", "diff.relative", "true")
    review(mine, "ACME", 8, 6, 5, 4)
    review(yours, "ACME", 1, 1, 1, 1)
    finalize = git(mine, "rev-parse", "@~2")
    replace(mine / H1, "0.7", "0.2")
    edit = commit(mine)
    assert (found(mine), found(yours)) == ([("moved-goalposts", edit)], [])
    assert Tool(mine)("audit why ACME").data["commits"]["finalize"]["commit"] == finalize
    assert [Tool(yours)("audit log ACME").data[0][key] for key in ("kind", "action")] == ["decision", "EXIT"]


@pytest.mark.parametrize("call", ["audit verify", "audit why ACME", "audit log ACME"])
def test_more_reviews_ask_git_no_more_questions(sealed, tool, monkeypatch, call):
    def questions():
        asked = []
        with monkeypatch.context() as patch:
            patch.setattr(query, "Popen", lambda *a, **k: asked.append(a) or subprocess.Popen(*a, **k))
            tool(call).ok()
        return len(asked)

    with_one = questions()
    review(sealed, "ACME", 5, 5, 5, 5)
    review(sealed, "ACME", 6, 5, 5, 5)
    assert questions() == with_one


def test_why_walks_from_the_action_to_the_sources(sealed, tool):
    finalize, gather = git(sealed, "log", "-2", "--format=%H").split()
    tool("review gather --offline").ok()
    data = tool("audit why acme").data
    assert (data["run"], data["action"], data["matches_seal"]) == ("2026-03-15-weekly", "HOLD", True)
    assert data["arithmetic"] == "(0.4 x 8 + 0.25 x 6 + 0.2 x 5 + 0.15 x 4) / 1 / 10 = 0.630"
    assert [each["commit"] for each in data["commits"].values()] == [gather, finalize]
    weight, close = data["evidence"]
    assert (weight["value"], weight["source"], close["value"]) == (Decimal("0.1"), "computed", 100)
    prices = hashlib.sha256((sealed / "holdings/prices/ACME.csv").read_bytes()).hexdigest()
    assert {each["url"]: each["sha256"] for each in weight["sources"]}["holdings/prices/ACME.csv"] == prices
    assert tool("audit why ACME --run 2026-03-15-weekly-2").data["commits"]["finalize"] is None
    assert "did you mean 'ACME'" in tool("audit why ACMEE").refused("no_decision")


def test_why_shows_research_as_unverified_and_text_as_text(sealed, tool):
    tool("review gather --offline").ok()
    run = sealed / f"{RUN}-2"
    cites = "[research/orders] [anvils/H1] [ACME/close@2026-03-15] [ACME/none]"
    score(run, "ACME", 5, 5, 5, 5, why=f"[bold]Orders[/bold]\nCommits {cites}")
    quote = r'"Up \u202e sharply"'
    write(
        run, {"research.yaml": f"orders: {{url: 'https://example.com/a', date: 2026-03-10, quote: {quote}}}"}
    )
    research, *others = tool("audit why ACME --run", run.name).data["evidence"]
    assert (research["unverified"], research["url"]) == (True, "https://example.com/a")
    assert [(each["kind"], each.get("run")) for each in others] == [
        ("hypothesis", None),
        ("fact", "2026-03-15-weekly"),
        ("unknown", None),
    ]
    text = tool("audit why ACME --format text --run", run.name).ok().out
    assert "[research/orders] unverified" in text
    assert "[bold]Orders[/bold] Commits" in text
    assert "\u202e" not in text


def story(tool, subject):
    return [(each["kind"], each["subject"]) for each in tool("audit log --limit 0", subject).data]


def test_log_follows_a_renamed_thesis_and_not_the_heir_to_its_slug(sealed, tool):
    git(sealed, "mv", "theses/anvils.yaml", "theses/iron.yaml")
    git(sealed, "mv", "theses/anvils", "theses/iron")
    replace(sealed / "theses/iron.yaml", "Coyotes keep buying.", r'"Roadrunners \e[2J too."')
    commit(sealed, "--date", "2026-03-16T12:00:00")
    replace(sealed / "theses/iron/H1.yaml", "test:", "status: void\ntest:")
    write(sealed, {"theses/anvils.yaml": "title: Another story\n"})
    commit(sealed, "--date", "2026-03-17T12:00:00")
    assert story(tool, "iron") == [
        ("hypothesis_resolved", "iron/H1"),
        ("hypothesis_renamed", "iron/H1"),
        ("narrative_changed", "iron"),
        ("thesis_renamed", "iron"),
        ("decision", "ACME"),
        ("hypothesis_created", "anvils/H1"),
        ("thesis_created", "anvils"),
    ]
    assert story(tool, "anvils") == [("thesis_created", "anvils")]
    assert "\x1b" not in tool("audit log iron --format text").ok().out
    assert "did you mean 'iron'" in tool("audit log irn").refused("no_history")


def test_log_follows_a_renamed_symbol_both_ways(holder, tool, monkeypatch):
    review(holder, "ACME", 8, 6, 5, 4)
    monkeypatch.setenv("TOOL_NOW", "2026-03-22")
    with (holder / "holdings/accounts/main.yaml").open("a") as account:
        account.write("  - {date: 2026-03-18, type: rename, symbol: ACME, to: APEX}\n")
    replace(holder / "theses/anvils.yaml", "ACME", "APEX")
    review(holder, "APEX", 3, 3, 3, 3)
    expected = [
        ("decision", "APEX"),
        ("symbols_changed", "anvils"),
        ("symbol_renamed", "APEX"),
        ("decision", "ACME"),
        ("thesis_created", "anvils"),
    ]
    assert story(tool, "APEX") == story(tool, "acme") == expected
    latest = tool("audit log ACME").data[0]
    assert (latest["action"], latest["composite"], latest["date"]) == ("TRIM", Decimal("0.3"), "2026-03-22")

    monkeypatch.setenv("TOOL_NOW", "2026-06-07")
    with (holder / "holdings/accounts/main.yaml").open("a") as account:
        account.write("  - {date: 2026-06-01, type: buy, symbol: ACME, shares: 1, price: 100}\n")
    review(holder, "ACME", 6, 6, 6, 6)
    assert story(tool, "ACME") == [("decision", "ACME")]
    assert story(tool, "APEX") == [("decision", "APEX"), *expected]
