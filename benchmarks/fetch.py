"""Times a first and a second gather of 47 symbols against loopback servers, at the real rate limits.

PYTHONPATH=tests python -m benchmarks.fetch
"""

import os
import subprocess
import sys
import time
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

from support import INSTALLED, SHARED
from support.world import fill_book, symbols, world

LIMITS = {"YAHOO": 1, "SEC": 5, "NASDAQ": 1, "FRED": 2}
LATENCY = 0.15


def main():
    names = symbols(47)
    with TemporaryDirectory() as folder, world(names, LATENCY) as (servers, settings):
        own = {name: value for name, value in os.environ.items() if not name.startswith("TOOL_")}
        environment = own | settings | {"TOOL_CONFIG": os.devnull}

        def run(*words):
            started = time.monotonic()
            subprocess.run([INSTALLED, *words], cwd=folder, env=environment, check=True, capture_output=True)
            return time.monotonic() - started

        run("init", ".")
        fill_book(Path(folder), names)
        seconds = run("review", "gather")
        print(
            "| Service | Limit a second | Requests | Seconds forced | Most in any second |\n|---|--:|--:|--:|--:|"
        )
        forced = 0
        for name, server in servers.items():
            times = [request["time"] for request in server.requests]
            busiest = max(sum(start <= each < start + 1 for each in times) for start in times)
            forced = max(forced, len(times) / LIMITS[name])
            print(f"| {name} | {LIMITS[name]} | {len(times)} | {len(times) / LIMITS[name]:.0f} | {busiest} |")
            server.requests.clear()
        print(f"\nFirst gather: {seconds:.1f} s, {seconds / forced:.2f} times what the limits force.")
        seconds = run("review", "gather")
        print(
            f"Second gather: {seconds:.1f} s, {sum(len(each.requests) for each in servers.values())} requests."
        )
        pages = [each for each in Path(folder).glob("reviews/*-2/**/*.md") if each.name != "report.md"]
        print(f"Packets: {sum(each.stat().st_size for each in pages) / 1000:.0f} KB.")
        files = [each for each in Path(folder).glob("reviews/*-2/**/*") if each.is_file()]
        packed = sum(len(zlib.compress(each.read_bytes())) for each in files)
        print(f"The whole run, each file compressed alone: {packed / 1000:.0f} KB.")


if __name__ == "__main__":
    main() if SHARED.is_dir() else print("Skipped: it needs the recordings in ../shared.", file=sys.stderr)
