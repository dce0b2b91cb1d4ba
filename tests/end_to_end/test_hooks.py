"""Real commits, under the plain git hook and under the pre-commit framework."""

import os
import subprocess
import sys

import pytest
import yaml
from support import INSTALLED, PROJECT, git, replace, score, spots, write


def pre_commit(root, *words):
    done = subprocess.run(
        [sys.executable, "-m", "pre_commit", *words], cwd=root, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(params=["plain", "framework over plain", "framework alone"])
def hook(request, holder, tool, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("PATH", f"{INSTALLED.parent}{os.pathsep}{os.environ['PATH']}")
    git(holder, "add", "--all")
    git(holder, "commit", "--message", "Hold ACME")
    tool("init .").ok()
    if request.param != "plain":
        pre_commit(holder, "install", *(["--overwrite"] if "alone" in request.param else []))
    return request.param


def blocked(root, hook):
    head = git(root, "rev-parse", "HEAD")
    done = git(root, "commit", "--message", "Try", check=False)
    assert (done.returncode, git(root, "rev-parse", "HEAD")) == (1, head)
    assert ("hook id: thesisbook" in done.stderr) == (hook != "plain")
    return done.stderr


def test_a_commit_is_blocked_and_then_allowed_by_what_is_staged(holder, tool, hook):
    assert tool("init .").data["notes"] == []
    write(holder, {"theses/t.yaml": "titel: T\n"})
    git(holder, "add", "--all")
    write(holder, {"theses/t.yaml": "title: T\n"})
    assert "theses/t.yaml:1:1: error unknown-key" in blocked(holder, hook)

    git(holder, "add", "--all")
    write(holder, {"theses/t.yaml": "titel: T\n"})
    git(holder, "commit", "--message", "Add")
    assert git(holder, "show", "HEAD:theses/t.yaml") == "title: T"
    assert (holder / "theses/t.yaml").read_text() == "titel: T\n"


def test_a_review_leaves_other_work_alone_and_then_cannot_lose_a_file(holder, tool, hook):
    write(holder, {"staged.md": "Staged\n"})
    git(holder, "add", "staged.md")
    write(holder, {"staged.md": "Staged, then edited\n", "untracked.md": "Mine\n"})
    replace(holder / ".gitignore", ".env\n", ".env\n*.pdf\n")
    before = git(holder, "status", "--porcelain"), git(holder, "diff"), git(holder, "diff", "--cached")

    run = holder / "reviews" / tool("review gather --offline").data["run"]
    score(run, "ACME", 5, 5, 5, 5)
    replace(holder / "policy/policy.yaml", "max_position: 15%", "max_position: 20%")
    tool("review finalize").ok()
    replace(holder / "policy/policy.yaml", "max_position: 20%", "max_position: 15%")
    assert (
        git(holder, "status", "--porcelain"),
        git(holder, "diff"),
        git(holder, "diff", "--cached"),
    ) == before
    assert spots(holder, everything=True) == []

    git(holder, "commit", "--all", "--message", "My own work")
    git(holder, "rm", str(run / "report.md"))
    assert "sealed-review" in blocked(holder, hook)


def test_the_manifest_is_valid_and_matches_the_local_hook(book, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    manifest = PROJECT / ".pre-commit-hooks.yaml"
    pre_commit(book, "validate-manifest", manifest)
    [shipped] = yaml.safe_load(manifest.read_text())
    [local] = yaml.safe_load((book / ".pre-commit-config.yaml").read_text())["repos"][0]["hooks"]
    assert (local | {"language": "python"}).items() <= shipped.items()
