"""What many tests share: running the command, writing files, and asking git."""

import contextlib
import io
import json
import os
import shlex
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import pytest

from tool.book.reader import Book
from tool.cli.main import main
from tool.lint.validate import validate

PROJECT = Path(__file__).resolve().parents[2]
SHARED = PROJECT.parent / "shared"
INSTALLED = Path(sys.executable).with_name("tool")
DIMENSIONS = ("thesis_alignment", "valuation_signal", "news_sentiment", "price_structure")

needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(),
    reason="the recordings in ../shared belong to their providers and are not in this repository",
)


@dataclass
class Reply:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_float=Decimal)

    def ok(self):
        assert self.code == 0, self.out + self.err
        return self

    @property
    def data(self):
        return self.ok().json["data"]

    def refused(self, error, code=1):
        """The message, once the refusal is known to be the expected one."""
        assert (self.code, self.json.get("error")) == (code, error), self.out + self.err
        return self.json["message"]


class Tool:
    """Runs `tool` in a folder: in this process, which is quick, or as the installed command."""

    def __init__(self, folder, installed=False):
        self.folder = folder
        self.installed = installed

    def __call__(self, line, *more):
        words = [*shlex.split(line), *map(str, more)]
        if self.installed:
            done = subprocess.run(
                [INSTALLED, *words], cwd=self.folder, capture_output=True, text=True, timeout=120
            )
            return Reply(done.returncode, done.stdout, done.stderr)
        out, err = io.StringIO(), io.StringIO()
        with contextlib.chdir(self.folder), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            code = main(words)
        return Reply(code, out.getvalue(), err.getvalue())

    def fact(self, id):
        return self("fact show", id).data["value"]


def write(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = (textwrap.dedent(content).strip() + "\n" if content[:1] == "\n" else content).encode()
        (root / path).write_bytes(content)


def account(*rows, kind="taxable", **keys):
    """The first row is on line 3, and its first key in column 6."""
    tail = "".join(f"{key}: {value}\n" for key, value in keys.items())
    return f"kind: {kind}\ntransactions:\n" + "".join(f"  - {{{row}}}\n" for row in rows) + tail


def price_file(closes):
    """As a gather writes it, which is far quicker to read than a typed one."""
    return "date,open,high,low,close,volume,dividend,split\n" + price_rows(closes)


def price_rows(closes):
    return "".join(f"{day},,,,{close},,,\n" for day, close in closes.items())


def score(run, symbol, *scores, why="A reason."):
    lines = [
        f"  {name}: {{score: {'null' if value is None else value}, why: {json.dumps(why)}}}\n"
        for name, value in zip(DIMENSIONS, scores, strict=True)
    ]
    (run / f"scores/{symbol}.yaml").write_text("scorer: test\nscores:\n" + "".join(lines))


def watch(book, *symbols):
    write(book, {"theses/t.yaml": f"title: T\nsymbols: [{', '.join(symbols)}]\n"})


def facts_of(book):
    """Of the latest run, as its file has them."""
    path = max(book.glob("reviews/*/inputs/facts.json"), key=lambda each: each.stat().st_mtime_ns)
    return {fact["id"]: fact for fact in json.loads(path.read_text())}


def gaps(gathered):
    return "\n".join(each["text"] for each in gathered.data["gaps"])


def replace(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


# The small books of most tests are thinly reasoned and badly balanced, which is beside their point.
ADVICE = {
    *("no-thesis", "no-bear-case", "limit-breached", "stale-account", "overdue-hypothesis", "unfalsifiable"),
    *("uncited-score", "pasted-rationale", "doubted-price"),
}


def findings(root, *, advice=False, staged=False, **options):
    found = validate(Book(root, staged=staged), **options)
    return [each for each in found if advice or each.rule not in ADVICE]


def spots(root, **options):
    """Every finding as `file:line:column rule`, so that a surplus one fails a test too."""
    return [
        f"{Path(each.path).name}:{each.line}:{each.column} {each.rule}" for each in findings(root, **options)
    ]


def git(root, *words, check=True):
    done = subprocess.run(["git", *words], cwd=root, capture_output=True, text=True, check=False)
    assert not (check and done.returncode), done.stderr
    return done.stdout.strip() if check else done


def set_hook(root, script):
    hook = root / ".git/hooks/pre-commit"
    hook.write_text(f"#!/bin/sh\n{script}\n")
    hook.chmod(0o755)
    return hook


def snapshot(root):
    """The book's files and git's view of them."""
    files = {
        os.path.relpath(path, root): path.read_bytes()
        for path in root.rglob("*")
        if path.is_file() and not {".git", ".cache"} & set(path.relative_to(root).parts)
    }
    return files, git(root, "rev-parse", "HEAD"), git(root, "status", "--porcelain")
