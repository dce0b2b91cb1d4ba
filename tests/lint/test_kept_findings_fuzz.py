"""A working day in the demo book, in a seeded order. After each step, kept findings must equal fresh ones."""

import os
import random
import shutil

import pytest
from support import Tool, git, replace, write

from tool.book.reader import Book
from tool.lint.validate import check

RUN, LAST = "reviews/2026-03-22-weekly-2", "reviews/2026-03-22-weekly"
ACCOUNT, PRICES = "holdings/accounts/brokerage.yaml", "holdings/prices/QUILL.csv"
# What to replace in each file. Most keep its size.
EDITS = [
    (f"{RUN}/scores/FERRO.yaml", "$62.69", "$72.69"),
    (f"{RUN}/scores/FERRO.yaml", "scorer:", "scorer;"),
    (f"{RUN}/summary.md", "QUILL/weight", "VOLTA/weight"),
    (f"{RUN}/inputs/facts.json", '"value": 62.69', '"value": 52.69'),
    (f"{RUN}/inputs/policy.yaml", "severity: {}", "severity: {uncited-figure: 'off'}"),
    (f"{RUN}/research.yaml", "quill-outlook:", "quill-outlaws:"),
    (f"{LAST}/inputs/facts.json", "segment_data_center", "segment_data_centre"),
    (f"{LAST}/verdicts.yaml", "followed", "fallowed"),
    (PRICES, ",124.99,", ",104.99,"),
    (ACCOUNT, "QUILL, shares: 30,", "QUILL, shares: 70,"),
    (ACCOUNT, "amount: 60000", "amount: 40000"),
    (ACCOUNT, "kind: taxable", "kind: taxible"),
    ("policy/policy.yaml", "max_position: 20%", "max_position: 30%"),
    ("policy/policy.yaml", "max_position: 20%", "max_position: 20% # waive limit-breached: I know"),
    ("theses/freight-recovery.yaml", "[FERRO]", "[BRINE]"),
    ("theses/freight-recovery/H2.yaml", "status: confirmed", "status: invalidated"),
    ("theses/freight-recovery/H2.yaml", "$62.69", "$72.69"),
    ("theses/grid-buildout/H2.yaml", "due: 2026-06-30", "due: 2026-03-20"),
    ("holdings/symbols/FERRO.yaml", "Industrials", "Industrialz"),
]
# Each is run after an edit, and leaves the book with or without it.
GIT_STEPS = [
    ["stash"],
    ["checkout -- ."],
    ["add --all", "reset --hard"],
    ["add --all", "restore --source=HEAD --worktree ."],
    ["commit --all --message=Edit"],
    ["commit --all --message=Edit", "reset --soft HEAD~"],
    ["switch --quiet -C side", "commit --all --message=Edit", "switch -", "merge --no-ff --no-commit side"],
]


class Trial:
    def __init__(self, root):
        self.root, self.steps, self.seen = root, [], set()

    def compare(self, step):
        self.steps.append(step)
        kept, fresh = check(Book(self.root), cached=True), check(Book(self.root))
        assert kept == fresh, self.steps
        self.seen.add(tuple(fresh.findings))
        return {each.rule for each in fresh.findings}

    def git(self, line):
        git(self.root, *line.split())
        return self.compare(line)


@pytest.fixture
def trial(demo, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-22")
    Tool(demo)("review gather --offline").ok()
    shutil.copytree(demo / LAST / "scores", demo / RUN / "scores", dirs_exist_ok=True)
    for file in ("summary.md", "research.yaml"):
        shutil.copy(demo / LAST / file, demo / RUN)
    write(demo, {f"{LAST}/verdicts.yaml": "FERRO: followed\n"})
    git(demo, "add", "--all")
    git(demo, "commit", "--message=Score")
    return Trial(demo)


@pytest.mark.parametrize("seed", range(max(1, int(os.environ.get("FUZZ_EXAMPLES", 0)) // 500)))
def test_kept_findings_are_those_of_a_fresh_look(trial, seed, monkeypatch):
    chance, start = random.Random(seed), git(trial.root, "rev-parse", "HEAD")
    trial.compare("start")
    at_start = check(Book(trial.root))
    for number, (path, old, new) in enumerate(chance.sample(EDITS, len(EDITS))):
        replace(trial.root / path, old, new)
        trial.compare(f"{path}: {new}")
        if number % 6 == 0:
            for line in chance.choice(GIT_STEPS):
                trial.git(line)
        git(trial.root, "reset", "--hard", start)
        assert check(Book(trial.root), cached=True) == at_start, trial.steps
    assert len(trial.seen) > len(EDITS) * 0.8
    Tool(trial.root)("review finalize --allow-unscored").ok()
    trial.compare("finalized")
    monkeypatch.setenv("TOOL_NOW", "2026-07-01")
    assert "overdue-hypothesis" in trial.compare("a later day")
