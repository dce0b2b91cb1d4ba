"""The CPU time of `tool lsp` for one edit, beside that of `validate`. It reads /proc, so it needs Linux.

PYTHONPATH=tests python -m benchmarks.editor [--symbols 47] [--weeks 1]
"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from support.editor import Editor

from benchmarks.generate import LAST_REVIEW, generate
from benchmarks.timing import race

ROUNDS = 100


def cpu_ms(pid):
    """User and system time, with that of the git processes that it ran."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return 1000 * sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def measure(root, run):
    times = race({"validate": ["tool", "validate"]}, 5, root, LAST_REVIEW, cpu=True)
    files = {
        "a score file": min(run.glob("scores/*.yaml")),
        "an observation": min(run.glob("observations/*.md")),
        "a hypothesis": root / "theses/thesis-0/H1.yaml",
        "an account": root / "holdings/accounts/joint.yaml",
    }
    os.environ["TOOL_NOW"] = str(LAST_REVIEW)
    for name, file in files.items():
        with Editor(root) as editor:
            text, pid = file.read_text(), editor.process.pid
            editor.open(file, text)
            times.setdefault("start, and the first file", cpu_ms(pid))
            start = cpu_ms(pid)
            for number in range(ROUNDS):
                editor.type(file, text.replace("here is", f"is {number}% and") + f"\n# {number}\n")
            times[f"an edit of {name}"] = (cpu_ms(pid) - start) / ROUNDS
    return times


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for option, default in (("symbols", 47), ("weeks", 1)):
        parser.add_argument(f"--{option}", type=int, default=default)
    with TemporaryDirectory() as folder:
        root = Path(folder).resolve() / "book"
        times = measure(root, generate(root, **vars(parser.parse_args())))
    for name, taken in times.items():
        print(f"| {name} | {taken:,.0f} | {taken / times['validate']:.2f} |")
