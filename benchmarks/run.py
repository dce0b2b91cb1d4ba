"""`make bench`: times the commands on generated books, beside check-jsonschema and quantstats.

PYTHONPATH=tests python -m benchmarks.run
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import gettempdir

from benchmarks.timing import costs

HERE = Path(__file__).resolve().parent
BOOKS = {
    "new": "--symbols 47 --weeks 1 --transactions 500 --filings",
    "five-years": "--symbols 47 --weeks 260 --transactions 2000 --filings",
    "ten-times": "--symbols 470 --weeks 2 --transactions 20000 --filings",
    "typed": "--symbols 47 --weeks 1 --transactions 940 --days-before 730 --no-sales",
}
OPEN, EVERY = "check-jsonschema, open review", "check-jsonschema, every review"
COLD, METRICS = "validate, first of the day", "quantstats, five metrics"
EDITED = "validate, one score file edited"
GATHER, FINALIZE, NEXT = "review gather --offline", "review finalize", "review next"
PEER = ["check-jsonschema", "--schemafile", HERE / "scores.schema.json"]
# SYMBOL stands for the book's first.
LOOK_UPS = (
    "review lookup thesis-0",
    "audit why SYMBOL",
    "thesis status thesis-0",
    "fact show portfolio/value",
    "fact sheet SYMBOL",
    "position list",
)
QUICK = ("validate", *LOOK_UPS, "review status", "review list")
SLOW = (
    "validate --all",
    "audit verify",
    "audit log SYMBOL",
    "calibration",
    "report",
    "review show",
    "verdicts",
    "trade plan",
    "trade check buy SYMBOL 1 --account joint",
    "tax harvest",
    "tax gains",
    "tax lots",
    "risk",
    "cash",
    "performance",
    "performance --by symbol",
)
RATIOS = (
    ("validate", OPEN),
    (EDITED, OPEN),
    (COLD, OPEN),
    ("validate --all", EVERY),
    (GATHER, METRICS),
    *((name, "validate") for name in (*LOOK_UPS, NEXT, "trade plan")),
    *((name, "validate --all") for name in ("audit verify", "calibration")),
)
LARGEST = (GATHER, FINALIZE, "report", "trade plan", "risk")
AGAINST_NEW = ("validate", EDITED, COLD, GATHER, FINALIZE)


class Bench:
    """A generated book, whose last review is open and scored."""

    def __init__(self, root, cpu):
        self.root, self.cpu = root, cpu
        self.review = max(root.glob("reviews/*-weekly"))
        self.scores = sorted(self.review.glob("scores/*.yaml"))

    def quick(self, rounds):
        written = self.scores[0].read_bytes()

        def prepare(name):
            if name == COLD:
                for kept in ("records", "prose"):
                    (self.root / ".cache/worked-out" / kept).unlink(missing_ok=True)
                self.scores[0].write_bytes(written + b"\n")
            elif name == EDITED:
                self.scores[0].write_bytes(written)

        first = {OPEN: self._peer(self.review.name), COLD: ["tool", "validate"], EDITED: ["tool", "validate"]}
        return self._costs(first | self._commands(QUICK), rounds, prepare)

    def slow(self, rounds, *, warm_up):
        found = self._costs(self._commands(SLOW), rounds, warm_up=warm_up)
        # `validate --all` has just read its files.
        return found | self._costs({EVERY: self._peer("*")}, 1, warm_up=False)

    def closing(self, rounds, *, warm_up):
        return self._writing(self._commands([NEXT, FINALIZE]), rounds, warm_up=warm_up)

    def gathering(self, rounds):
        """Always warmed up, since the first gather after a change to the code parses every filing again."""
        peer = {METRICS: ["python", HERE / "five_metrics.py", "holdings/prices/SPY.csv"]}
        return self._writing(self._commands([GATHER]) | peer, rounds, warm_up=True)

    def _writing(self, commands, rounds, *, warm_up):
        """With the hook on. The book is put back before each, and only finalize has scores."""
        head, written = self._git("rev-parse", "HEAD"), {path: path.read_bytes() for path in self.scores}

        def restore(name):
            self._git("reset", "--hard", head)
            (self.review / "draft.yaml").unlink(missing_ok=True)
            for path, content in written.items():
                path.unlink(missing_ok=True)
                if name not in (GATHER, NEXT):
                    path.parent.mkdir(exist_ok=True)
                    path.write_bytes(content)

        try:
            return self._costs(commands, rounds, restore, warm_up=warm_up)
        finally:
            restore(None)

    def _commands(self, names):
        return {name: ["tool", *name.replace("SYMBOL", self.scores[0].stem).split()] for name in names}

    def _peer(self, reviews):
        paths = self.root.glob(f"reviews/{reviews}/scores/*.yaml")
        return [*PEER, *sorted(os.path.relpath(path, self.root) for path in paths)]

    def _costs(self, commands, rounds, reset=None, *, warm_up=True):
        day = self.review.name.removesuffix("-weekly")
        return costs(commands, rounds, self.root, day, reset, self.cpu, warm_up=warm_up)

    def _git(self, *words):
        return subprocess.check_output(["git", *words], cwd=self.root, text=True).strip()


def measure(name, bench, rounds, *, only_changes):
    if name == "typed":
        return bench.gathering(rounds)
    few, warm_up = max(1, rounds // 3), True
    if name == "ten-times":
        # One turn of its slow commands takes minutes.
        rounds, few, warm_up = few, 1, False
    found = {} if only_changes else bench.quick(rounds) | bench.slow(few, warm_up=warm_up)
    return found | bench.closing(few, warm_up=warm_up) | bench.gathering(few)


def ratios_of(times, new):
    ratios = {f"{ours} / {other}": times[ours] / times[other] for ours, other in RATIOS if other in times}
    return ratios | {
        f"{name} / in the new book": times[name] / new[name] for name in AGAINST_NEW if name in new
    }


def memory_of(found):
    ours = {name: cost.megabytes or 0 for name, cost in found.items() if name not in (OPEN, EVERY, METRICS)}
    others = [megabytes for name, megabytes in ours.items() if name not in LARGEST]
    return {name: ours.get(name) for name in LARGEST} | {"any other command": max(others, default=None)}


def print_table(title, by_book, form):
    print(f"| {title} | {' | '.join(by_book)} |\n|---|{'--:|' * len(by_book)}")
    for name in dict.fromkeys(name for figures in by_book.values() for name in figures if figures[name]):
        cells = (format(each[name], form) if each.get(name) else "" for each in by_book.values())
        print(f"| {name} | {' | '.join(cells)} |")
    print()


def show(by_book):
    times = {book: {name: cost.ms for name, cost in found.items()} for book, found in by_book.items()}
    new = times.get("new", {})
    ratios = {book: ratios_of(each, {} if book in ("new", "typed") else new) for book, each in times.items()}
    memory = {book: memory_of(found) for book, found in by_book.items()}
    print_table("Median, ms", times, ",.0f")
    print_table("Most memory, MB", memory, ".0f")
    print_table("Ratio", ratios, ".2f")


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
    if unknown := set(arguments.books) - set(BOOKS):
        parser.error(f"no such book: {', '.join(sorted(unknown))}")
    for name in [each for each in os.environ if each.startswith("TOOL_")]:
        del os.environ[name]
    os.environ["TOOL_CONFIG"] = os.devnull
    by_book = {}
    for name in arguments.books or BOOKS:
        root = arguments.keep.resolve() / f"{name}-{arguments.seed}"
        # Not imported, since a child's peak memory starts from its parent's.
        words = [sys.executable, "-m", "benchmarks.generate", root, f"--seed={arguments.seed}"]
        subprocess.run([*words, *BOOKS[name].split()], check=True, stdout=subprocess.DEVNULL)
        bench = Bench(root, arguments.cpu)
        by_book[name] = measure(name, bench, arguments.rounds, only_changes=arguments.changes)
    show(by_book)


if __name__ == "__main__":
    main()
