"""A review with much prose is checked in two processes."""

import json
import os
import subprocess
import sys

import pytest
from support import write

from tool.core import second_core

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")


def test_two_processes_find_what_one_does(holder, open_run, tool):
    notes = {f"observations/n{each}.md": "It closed at $100 [ACME/close].\n" for each in range(45)}
    notes["observations/false.md"] = "The position is worth $800 [ACME/cost_basis].\n"
    notes["observations/misquoted.md"] = "It closed at $120 [ACME/close].\n"
    write(open_run, notes)
    write(holder, {"policy/soul.yaml": "nmae: me\n"})
    words = ["validate", "--format", "json", "--limit", "0"]
    code = (
        "import os; from tool.cli.main import run; os.sched_getaffinity = lambda _: {0, 1}; "
        "os.register_at_fork(after_in_parent=lambda: os.write(2, b'forked')); run()"
    )
    done = subprocess.run([sys.executable, "-c", code, *words], cwd=holder, capture_output=True, text=True)
    found = json.loads(done.stdout)["data"]
    assert (done.returncode, done.stderr) == (1, "forked")
    assert {"contradicted-claim", "misquoted-figure", "unknown-key"} <= {each["rule"] for each in found}
    assert found == tool(" ".join([*words, "--all"])).json["data"]


@pytest.mark.parametrize("cores", [{0}, {0, 1}])
def test_the_work_is_done_in_another_process_given_a_second_core(monkeypatch, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: cores, raising=False)
    assert (second_core.start(os.getpid)() == os.getpid()) == (cores == {0})


def test_a_failure_there_is_raised_here():
    result = second_core.start(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        result()
