"""`make bench`: times the commands on generated books, and `validate` beside check-jsonschema."""

import argparse
import subprocess
from pathlib import Path
from tempfile import gettempdir

from benchmarks.generate import LAST_REVIEW, generate
from benchmarks.timing import race

SCHEMA = Path(__file__).with_name("scores.schema.json")
# Symbols, weekly reviews, transactions.
BOOKS = {"new": (47, 1, 500), "five-years": (47, 260, 2000), "ten-times": (470, 2, 20000)}


def measure(root, rounds):
    open_run = root / f"reviews/{LAST_REVIEW}-weekly"
    peer = ["check-jsonschema", "--schemafile", SCHEMA]
    scores = sorted(path.relative_to(root) for path in open_run.glob("scores/*.yaml"))
    commands = {
        "validate": ["tool", "validate"],
        "check-jsonschema, the open review's scores": [*peer, *scores],
        "validate --all": ["tool", "validate", "--all"],
        "position list": ["tool", "position", "list"],
        "fact show": ["tool", "fact", "show", "portfolio/value"],
        "review status": ["tool", "review", "status"],
        "review list": ["tool", "review", "list"],
    }
    times = race(commands, rounds, root, LAST_REVIEW)
    every_score = sorted(path.relative_to(root) for path in root.glob("reviews/*/scores/*.yaml"))
    times |= race({"check-jsonschema, every score file": [*peer, *every_score]}, 1, root, LAST_REVIEW)
    return times | measure_changes(root, scores, max(1, rounds // 3))


def measure_changes(root, scores, rounds):
    """Gather and finalize, with the hook on. The book is put back after each."""

    def git(*words):
        return subprocess.run(
            ["git", *words], cwd=root, check=True, capture_output=True, text=True
        ).stdout.strip()

    head = git("rev-parse", "HEAD")
    written = {root / path: (root / path).read_bytes() for path in scores}

    def restore(with_scores):
        git("reset", "--hard", head)
        for path, content in written.items() if with_scores else ():
            path.write_bytes(content)

    times = race(
        {"review finalize": ["tool", "review", "finalize"]}, rounds, root, LAST_REVIEW, lambda: restore(True)
    )
    restore(False)
    gather = {"review gather --offline": ["tool", "review", "gather", "--offline"]}
    times |= race(gather, rounds, root, LAST_REVIEW, lambda: restore(False))
    restore(True)
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", nargs="*", metavar="BOOK", help=f"any of {', '.join(BOOKS)}; default: all")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--keep", type=Path, default=Path(gettempdir()) / "thesisbook-bench", help="books are reused"
    )
    arguments = parser.parse_args()
    results = {}
    for name in arguments.books or BOOKS:
        root = arguments.keep.resolve() / f"{name}-{arguments.seed}"
        if not root.exists():
            generate(root, *BOOKS[name], seed=arguments.seed)
        results[name] = measure(root, arguments.rounds)

    print(f"| Median, ms | {' | '.join(results)} |\n|---|{'--:|' * len(results)}")
    for row in next(iter(results.values())):
        print(f"| {row} | {' | '.join(f'{times[row]:,.0f}' for times in results.values())} |")
    for ours, peer in (("validate", "the open review's scores"), ("validate --all", "every score file")):
        ratios = (times[ours] / times[f"check-jsonschema, {peer}"] for times in results.values())
        print(f"| **{ours} / check-jsonschema** | {' | '.join(f'{ratio:.2f}' for ratio in ratios)} |")


if __name__ == "__main__":
    main()
