"""Times reading, searching and comparing real 10-Ks against edgartools, on local files and in CPU time.

PYTHONPATH=tests python -m benchmarks.filings [--python PYTHON_WITH_EDGARTOOLS]
"""

import argparse
import gzip
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from support import SHARED
from support.edgar_site import CONTACT, invent
from support.loopback import Loopback

from benchmarks.timing import BIN, race

NOW = "2026-03-15T12:00"
RIVAL = Path(__file__).with_name("edgartools_section.py")
# Two years' reports, the earlier first.
REPORTS = {
    "AMZN": ("0001018724-24-000008", "0001018724-25-902070"),
    "META-2025": ("0001326801-24-000012", "0001326801-25-901300"),
}
CALLS = {
    "read": ("read", "ACME", "10-K", "--section", "risk-factors"),
    "search": ("search", "ACME", "data", "centers"),
    "diff": ("diff", "ACME"),
}


def timed(company, python, rounds):
    """Median milliseconds by name. A first run parses the downloaded documents, and a later one finds them parsed."""
    folder = SHARED / "cases/companies" / company
    bodies = [gzip.decompress((folder / f"{each}.htm.gz").read_bytes()) for each in REPORTS[company]]
    with TemporaryDirectory() as name, Loopback() as sec:
        book, files = Path(name, "book"), [Path(name, "earlier.htm"), Path(name, "later.htm")]
        for file, body in zip(files, bodies, strict=True):
            file.write_bytes(body)
        invent(sec, ("10-K", "2024-02-02", bodies[0]), ("10-K", "2025-02-07", bodies[1]))
        os.environ.update(
            TOOL_CONFIG=os.devnull,
            TOOL_NOW=NOW,
            TOOL_SEC_URL=sec.url,
            TOOL_SEC_CONTACT=CONTACT,
            EDGAR_LOCAL_DATA_DIR=f"{name}/edgar",
        )
        for words in (("init", book), ("-C", book, "filing", *CALLS["diff"])):
            subprocess.run([BIN / "tool", *words], check=True, capture_output=True)
        commands = {
            "edgartools, start-up alone": (python, RIVAL),
            "edgartools, one report": (python, RIVAL, files[1]),
            "edgartools, two reports": (python, RIVAL, *files),
        }
        for call, words in CALLS.items():
            for when in ("first", "later"):
                commands[f"{call}, {when}"] = ("tool", "filing", *words, "--offline", "--limit", "0")

        def forget(command):
            if command.endswith("first"):
                shutil.rmtree(book / ".cache/worked-out")

        return race(commands, rounds, book, NOW, forget, cpu=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", type=os.path.abspath, default=sys.executable)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    results = [timed(company, options.python, options.rounds) for company in REPORTS]
    print(f"| Median CPU, ms (/ edgartools) | {' | '.join(REPORTS)} |\n|---|{'--:|' * len(REPORTS)}")
    for name in results[0]:
        rival = "edgartools, two reports" if name.startswith("diff") else "edgartools, one report"
        cells = [
            f"{each[name]:,.0f}" + ("" if name.startswith("edgar") else f" ({each[name] / each[rival]:.2f})")
            for each in results
        ]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main() if SHARED.is_dir() else print("Skipped: it needs the filings in ../shared.", file=sys.stderr)
