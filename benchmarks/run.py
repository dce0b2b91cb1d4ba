"""`make bench`: times the commands on generated books, beside check-jsonschema and quantstats.

PYTHONPATH=tests python -m benchmarks.run
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import gettempdir

from benchmarks.generate import LAST_REVIEW
from benchmarks.timing import PEAKS, race

HERE = Path(__file__).resolve().parent
BOOKS = {
    "new": "--symbols 47 --weeks 1 --transactions 500 --filings",
    "five-years": "--symbols 47 --weeks 260 --transactions 2000 --filings",
    "ten-times": "--symbols 470 --weeks 2 --transactions 20000 --filings",
    "typed": "--symbols 47 --weeks 1 --transactions 940 --days-before 730 --no-sales",
}
# SYMBOL stands for the book's first.
QUICK = (
    *("validate", "review lookup thesis-0", "audit why SYMBOL", "thesis status thesis-0"),
    *("fact show portfolio/value", "fact sheet SYMBOL", "position list", "review status", "review list"),
)
SLOW = (
    *(
        "validate --all",
        "audit verify",
        "audit log SYMBOL",
        "calibration",
        "report",
        "review show",
        "verdicts",
    ),
    *(
        "trade plan",
        "trade check buy SYMBOL 1 --account joint",
        "tax harvest",
        "tax gains",
        "tax lots",
        "risk",
        "cash",
    ),
    *("performance", "performance --by symbol"),
)
PEER = ["check-jsonschema", "--schemafile", HERE / "scores.schema.json"]
COLD, OPEN, EVERY = (
    "validate, first of the day",
    "check-jsonschema, open review",
    "check-jsonschema, every review",
)
GATHER, FINALIZE, METRICS = "review gather --offline", "review finalize", "quantstats, five metrics"
NEXT = "review next"
RATIOS = [
    ("validate", OPEN),
    (COLD, OPEN),
    ("validate --all", EVERY),
    (GATHER, METRICS),
    *((name, "validate") for name in (*QUICK[1:7], NEXT, "trade plan")),
    *((name, "validate --all") for name in ("audit verify", "calibration")),
]


def measure(root, rounds, cpu, *, only_changes):
    scores = sorted(
        path.relative_to(root) for path in root.glob(f"reviews/{LAST_REVIEW}-weekly/scores/*.yaml")
    )
    few = max(1, rounds // 3)
    if only_changes:
        return measure_changes(root, scores, rounds, cpu)

    def commands(names):
        return {name: ["tool", *name.replace("SYMBOL", scores[0].stem).split()] for name in names}

    def forget(name):
        if name == COLD:
            (root / ".cache/worked-out/ledger").unlink(missing_ok=True)

    first = {OPEN: [*PEER, *scores], COLD: ["tool", "validate"]}
    times = race(first | commands(QUICK), rounds, root, LAST_REVIEW, forget, cpu)
    times |= race(commands(SLOW), few, root, LAST_REVIEW, cpu=cpu)
    every_score = sorted(path.relative_to(root) for path in root.glob("reviews/*/scores/*.yaml"))
    times |= race({EVERY: [*PEER, *every_score]}, 1, root, LAST_REVIEW, cpu=cpu)
    return times | measure_changes(root, scores, few, cpu)


def measure_changes(root, scores, rounds, cpu):
    """The commands that write, with the hook on. The book is put back before each, and only finalize has scores."""

    def git(*words):
        return subprocess.run(
            ["git", *words], cwd=root, check=True, capture_output=True, text=True
        ).stdout.strip()

    head = git("rev-parse", "HEAD")
    written = {root / path: (root / path).read_bytes() for path in scores}

    def restore(name):
        git("reset", "--hard", head)
        (root / f"reviews/{LAST_REVIEW}-weekly/draft.yaml").unlink(missing_ok=True)
        for path, content in written.items():
            path.unlink(missing_ok=True)
            if name not in (GATHER, NEXT):
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(content)

    commands = {name: ["tool", *name.split()] for name in (NEXT, FINALIZE, GATHER)}
    commands[METRICS] = ["python", HERE / "five_metrics.py", "holdings/prices/SPY.csv"]
    try:
        return race(commands, rounds, root, LAST_REVIEW, restore, cpu)
    finally:
        restore(None)


def show(times, peaks):
    def table(title, rows):
        print(f"| {title} | {' | '.join(times)} |\n|---|{'--:|' * len(times)}")
        for name, cells in rows.items():
            print(f"| {name} | {' | '.join(cells.get(book, '') for book in times)} |")
        print()

    def cells(results, name, form):
        return {book: format(each[name], form) for book, each in results.items() if name in each}

    names = dict.fromkeys(name for each in times.values() for name in each)
    table("Median, ms", {name: cells(times, name, ",.0f") for name in names})
    table("Most memory, MB", {name: cells(peaks, name, ".0f") for name in names})
    ratios = {
        book: {f"{ours} / {other}": each[ours] / each[other] for ours, other in RATIOS if other in each}
        for book, each in times.items()
    }
    for book in ("five-years", "ten-times") if "new" in times else ():
        for name in ("validate", COLD, GATHER, FINALIZE) if book in times else ():
            if name in times[book]:
                ratios[book][f"{name} / in the new book"] = times[book][name] / times["new"][name]
    table("Ratio", {name: cells(ratios, name, ".2f") for each in ratios.values() for name in each})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", nargs="*", metavar="BOOK", help=f"any of {', '.join(BOOKS)}; default: all")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--keep", type=Path, default=Path(gettempdir()) / "thesisbook-bench", help="books are reused"
    )
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a busy machine")
    parser.add_argument("--changes", action="store_true", help="time only the commands that write")
    arguments = parser.parse_args()
    for name in [each for each in os.environ if each.startswith("TOOL_")]:
        del os.environ[name]
    os.environ["TOOL_CONFIG"] = os.devnull
    times, peaks = {}, {}
    for name in arguments.books or BOOKS:
        root = arguments.keep.resolve() / f"{name}-{arguments.seed}"
        # In its own process, since a child's peak memory starts from its parent's.
        words = [sys.executable, "-m", "benchmarks.generate", root, f"--seed={arguments.seed}"]
        subprocess.run([*words, *BOOKS[name].split()], check=True, stdout=subprocess.DEVNULL)
        PEAKS.clear()
        only_changes = arguments.changes or name == "typed"
        times[name] = measure(root, arguments.rounds, arguments.cpu, only_changes=only_changes)
        peaks[name] = dict(PEAKS)
    show(times, peaks)


if __name__ == "__main__":
    main()
