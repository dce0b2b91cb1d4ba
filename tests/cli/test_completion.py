"""Tab completion, through the installed command and in real shells."""

import os
import pty
import re
import select
import shutil
import subprocess
import sys

import pytest
from support import INSTALLED, PROJECT, write

from scripts.reference.command_page import commands
from tool.cli.completion import OFFERS, key_of

SETUP = dict(
    re.findall(
        r"(?m)^\| (bash|zsh|fish) \|.*?\| `(.*)` \|$", (PROJECT / "docs/reference/programs.md").read_text()
    )
)


@pytest.fixture(autouse=True)
def on_path(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", f"{INSTALLED.parent}{os.pathsep}{os.environ['PATH']}")
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))


def offered(folder, line):
    asked = {"_TOOL_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    done = subprocess.run([INSTALLED], cwd=folder, env=os.environ | asked, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return [each.removeprefix("plain,") for each in done.stdout.split()]


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("tool re", ["review", "report"]),
        ("tool review f", ["finalize"]),
        ("tool review gather --of", ["--offline"]),
        ("tool review gather --depth l", ["light"]),
        ("tool decide q", ["QUILL"]),
        ("tool decide QUILL re", ["refuse"]),
        ("tool review carry QUILL V", ["VOLTA"]),
        ("tool thesis status ", ["freight-recovery", "grid-buildout"]),
        ("tool thesis new ", []),
        ("tool hypothesis resolve freight-recovery/H2", ["freight-recovery/H2"]),
        ("tool audit log f", ["FERRO", "freight-recovery"]),
        ("tool tax lots --account b", ["brokerage"]),
        ("tool account confirm b", ["brokerage"]),
        ("tool report 2026-03-2", ["2026-03-22-weekly"]),
        ("tool rule misq", ["misquoted-figure"]),
        ("tool import exp", ["file,exp"]),
        ("tool fact show QUILL/sma_2", ["QUILL/sma_200", "QUILL/sma_20"]),
        ("tool -C my", ["dir,my"]),
    ],
)
def test_what_is_offered(_demo, line, names):
    assert offered(_demo, line) == names


def test_names_come_from_the_book_that_is_named_and_from_none_outside_one(holder):
    write(holder, {"holdings/prices/BRK.B.csv": "", "holdings/prices/.#B.csv": "", "theses/anvils.yaml": "["})
    assert offered(holder.parent, "tool -C book position detail ") == ["ACME", "BRK.B"]
    assert offered(holder.parent, "tool thesis status -C book a") == ["anvils"]
    assert offered(holder.parent, "tool position detail ") == []


def test_every_offer_belongs_to_a_parameter():
    keys = {
        key
        for path, command in commands()
        for each in command.params
        for key in (key_of(each), f"{path.removeprefix('tool ')} {key_of(each)}")
    }
    assert set(OFFERS) <= keys


def test_an_ordinary_call_does_not_load_it(book):
    script = "import sys; from tool.cli.main import main; main(['validate']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=book, text=True).split()
    assert not {"tool.cli.completion", "click.shell_completion"} & set(loaded)


@pytest.mark.parametrize(
    ("shell", "start"), [("bash", "--norc"), ("zsh", "--no-rcs")], ids=lambda each: each.strip("-")
)
def test_tab_at_a_prompt(demo, shell, start):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    if shell == "bash" and subprocess.run([shell, "-c", "complete -o nosort x"]).returncode:
        pytest.skip("bash is older than 4.4")
    write(demo, {"export.csv": ""})
    ours, theirs = pty.openpty()
    lines = [
        "autoload -U compinit; compinit -u" * (shell == "zsh"),
        SETUP[shell],
        'tool() { echo "<$*>"; }',
        "tool deci\tq\tfol\t",
        "tool import expo\t--acc\tb\t",
        "echo $((6 * 7))end",
    ]
    with subprocess.Popen(
        [shell, start, "-i"], cwd=demo, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True
    ) as process:
        os.write(ours, "".join(f"{line}\n" for line in lines).encode())
        seen = b""
        while b"42end" not in seen and select.select([ours], [], [], 60)[0]:
            seen += os.read(ours, 4096)
        process.kill()
    os.close(ours)
    os.close(theirs)
    assert b"<decide QUILL follow>" in seen
    assert b"<import export.csv --account brokerage>" in seen


@pytest.mark.skipif(not shutil.which("fish"), reason="fish is not installed")
def test_fish(_demo):
    script = SETUP["fish"].replace("\\|", "|") + "; complete -C 'tool deci'; complete -C 'tool decide Q'"
    lines = subprocess.check_output(["fish", "--no-config", "-c", script], cwd=_demo, text=True).splitlines()
    assert [line.partition("\t")[0] for line in lines] == ["decide", "QUILL"]
