"""The built package works outside the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
from support import PROJECT, git


@pytest.fixture
def source(tmp_path):
    """The project as a git repository of its own, uncommitted work included."""
    copy = tmp_path / "source"
    shutil.copytree(PROJECT / "tool", copy / "tool", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(PROJECT / name, copy)
    git(copy, "init")
    git(copy, "add", "--all")
    git(copy, "commit", "--message", "Source")
    return copy


def run(*words, cwd):
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_install_runs_the_demo(tmp_path, source, way, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    if way == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", cwd=source)
        (wanted,) = (tmp_path / "dist").glob("*.whl")
    else:
        wanted = f"git+{source.as_uri()}"
    env = tmp_path / "env"
    venv.create(env)
    # The libraries are borrowed from the test's own environment, so that nothing is downloaded. A folder named
    # in a .pth file does not have its own .pth files read, so the checkout stays out of reach.
    (next(env.glob("lib/*/site-packages")) / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    python = env / "bin/python"
    flags = ("--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed")
    run(python, "-m", "pip", "install", *flags, wanted, cwd=tmp_path)
    shutil.rmtree(source)

    assert run(python, "-c", "import tool; print(tool.__file__)", cwd=tmp_path).startswith(str(env))
    shown = json.loads(run(env / "bin/tool", "demo", "sample", cwd=tmp_path))["data"]
    assert "**Buy 20 VOLTA**" in shown["report"]
    run(env / "bin/tool", "-C", "sample", "validate", "--all", cwd=tmp_path)
