"""Frozen inputs and the seal."""

import hashlib
import shutil

import pytest
import yaml
from support import Tool, findings, git, replace, score, spots, write


@pytest.fixture
def final_run(tool, open_run):
    score(open_run, "ACME", 5, 5, 5, 5)
    tool("review finalize").ok()
    return open_run


def test_the_seal_is_what_the_docs_say(holder, final_run):
    listing = ""
    for name in sorted(git(final_run, "ls-files").splitlines()):
        lines = (final_run / name).read_bytes().splitlines(keepends=True)
        kept = [line for line in lines if not (name == "run.yaml" and line.startswith(b"seal: "))]
        listing += f"{hashlib.sha256(b''.join(kept)).hexdigest()}  {name}\n"
    expected = hashlib.sha256(listing.encode()).hexdigest()
    assert yaml.safe_load((final_run / "run.yaml").read_text())["seal"] == expected
    assert git(holder, "log", "-1", "--format=%(trailers:key=Thesisbook-Seal,valueonly)") == expected


@pytest.mark.parametrize(
    ("tamper", "file"),
    [
        (lambda run: replace(run / "inputs/facts.json", '"value": 100,', '"value": 101,'), "facts.json"),
        (lambda run: (run / "inputs/rubric.yaml").unlink(), "rubric.yaml"),
        (lambda run: write(run, {"inputs/mine.json": "{}"}), "mine.json"),
    ],
)
def test_inputs_are_frozen(holder, tool, open_run, tamper, file):
    tamper(open_run)
    assert spots(holder) == [f"{file}:1:1 frozen-inputs"]
    tool("review finalize --allow-unscored").refused("invalid_book")


def test_rewriting_the_hash_does_not_thaw_an_input(holder, open_run):
    facts = open_run / "inputs/facts.json"
    old = hashlib.sha256(facts.read_bytes()).hexdigest()
    replace(facts, '"value": 100,', '"value": 101,')
    replace(open_run / "run.yaml", old, hashlib.sha256(facts.read_bytes()).hexdigest())
    assert [(each.rule, each.path.rpartition("/")[2]) for each in findings(holder)] == [
        ("frozen-inputs", "run.yaml")
    ]


TAMPERINGS = {
    "edit": (lambda run: replace(run / "scores/ACME.yaml", "score: 5", "score: 9"), "ACME.yaml"),
    "delete": (lambda run: (run / "report.md").unlink(), "report.md"),
    "add": (lambda run: write(run, {"summary.md": "I knew it."}), "summary.md"),
    "reopen": (lambda run: replace(run / "run.yaml", "status: final", "status: abandoned"), "run.yaml"),
    "remove": (shutil.rmtree, "2026-03-15-weekly"),
}


@pytest.mark.parametrize("past_the_hook", [False, True])
@pytest.mark.parametrize("how", TAMPERINGS)
def test_a_final_run_cannot_change_and_the_printed_remedy_mends_it(holder, final_run, how, past_the_hook):
    tamper, file = TAMPERINGS[how]
    tamper(final_run)
    if past_the_hook:
        git(holder, "add", "--all")
        git(holder, "commit", "--message", "Tidy")
    assert spots(holder) == spots(holder, everything=True) == [f"{file}:1:1 sealed-review"]
    remedy = findings(holder)[0].message.partition("with: ")[2].split()
    if remedy:
        git(holder, *remedy[1:])
    else:
        (final_run / file).unlink()
    assert spots(holder) == []


def test_what_is_outside_the_seal(holder, final_run):
    write(holder, {".git/info/exclude": "*.pdf\n"})
    write(
        final_run,
        {"verdicts.yaml": "#", "report.html": "", ".DS_Store": "", "report.pdf": "", "report.md~": ""},
    )
    (final_run / "decisions.json").unlink()
    for path in final_run.rglob("*.yaml"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert spots(holder) == spots(holder, everything=True) == []


def test_an_ignored_file_is_neither_sealed_nor_committed(holder, tool, open_run, tmp_path):
    write(holder, {".git/info/exclude": "private.md\n"})
    write(open_run, {"private.md": "My account number."})
    tool("review finalize --allow-unscored").ok()
    git(tmp_path, "clone", str(holder), "clone")
    assert not (tmp_path / "clone/reviews" / open_run.name / "private.md").exists()
    assert spots(tmp_path / "clone", everything=True) == spots(holder, everything=True) == []


def test_the_seal_holds_without_git(holder, final_run):
    shutil.rmtree(holder / ".git")
    assert spots(holder) == []
    replace(final_run / "decisions.yaml", "HOLD", "EXIT")
    assert spots(holder) == ["run.yaml:1:1 sealed-review"]


def test_plain_validate_trusts_git_and_all_does_not(holder, final_run):
    replace(final_run / "report.md", "Review of", "Survey of")
    git(holder, "commit", "--all", "--amend", "--no-edit")
    assert spots(holder) == []
    assert spots(holder, everything=True) == ["run.yaml:1:1 sealed-review"]


def test_squashed_commits_still_vouch_for_their_runs(holder, tool, final_run):
    tool("review gather --offline").ok()
    messages = git(holder, "log", "--reverse", "--format=%B", "-3")
    git(holder, "reset", "--soft", "HEAD~3")
    git(holder, "commit", "--message", messages)
    assert spots(holder, everything=True) == []
    shutil.rmtree(final_run)
    assert spots(holder) == ["2026-03-15-weekly:1:1 sealed-review"]


def test_after_a_merge_of_two_open_runs_the_scored_one_is_closed_first(holder, tool, open_run, monkeypatch):
    git(holder, "switch", "--create", "laptop", "HEAD~")
    monkeypatch.setenv("TOOL_NOW", "2026-03-16")
    tool("thesis new other --symbols BOLT").ok()
    tool("review gather --offline").ok()
    git(holder, "merge", "--no-edit", "-")
    score(open_run, "ACME", 5, 5, 5, 5)
    assert open_run.name in tool("review gather --offline").refused("run_open")
    assert tool("review finalize").data["run"] == open_run.name


def test_a_run_with_no_manifest_is_broken(holder, open_run):
    (open_run / "run.yaml").unlink()
    assert spots(holder) == ["run.yaml:1:1 broken-run"]


def test_the_hook_judges_what_is_staged(tmp_path):
    Tool(tmp_path)("init 'my bök'").ok()
    book = tmp_path / "my bök"
    write(book, {"theses/t.yaml": "titel: T"})
    git(book, "add", "--all")
    write(book, {"theses/t.yaml": "title: T"})
    blocked = git(book, "commit", "--message", "Add", check=False)
    assert blocked.returncode == 1
    assert "theses/t.yaml:1:1: error unknown-key" in blocked.stderr

    git(book, "add", "--all")
    write(
        book, {"theses/t.yaml": "titel: T", "theses/u.yaml": "[", "tool/__main__.py": "raise SystemExit(7)"}
    )
    git(book, "commit", "--message", "Add")
    assert git(book, "show", "HEAD:theses/t.yaml") == "title: T"


def test_the_hook_blocks_deleting_a_final_review(tmp_path):
    Tool(tmp_path)("demo sample").ok()
    demo = tmp_path / "sample"
    git(demo, "rm", "-r", "reviews/2026-03-01-weekly")
    assert "sealed-review" in git(demo, "commit", "--message", "Forget", check=False).stderr
