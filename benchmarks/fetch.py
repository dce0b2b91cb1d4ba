"""Times the first gather of 47 stocks and the one a week later, against loopback servers, at the real pace.

PYTHONPATH=tests python -m benchmarks.fetch
"""

import json
import os
import subprocess
import sys
import time
from bisect import bisect_left
from pathlib import Path
from tempfile import TemporaryDirectory

from support import INSTALLED, SHARED, write
from support.two_weeks import WEEK_LATER, two_weeks
from support.world import DAY, fill_book, symbols

STOCKS, PEERS = 47, 6
LATENCY = 0.15


def print_requests(servers, started):
    print("| Service | Requests | Most in any second | First at, s | Last at, s |\n|---|--:|--:|--:|--:|")
    for name, server in servers.items():
        times = sorted(request["time"] - started for request in server.requests)
        busiest = max(bisect_left(times, each + 1) - at for at, each in enumerate(times))
        print(f"| {name} | {len(times)} | {busiest} | {times[0]:.1f} | {times[-1]:.1f} |")
        server.requests.clear()


def cpu_of_children():
    return os.times().children_user + os.times().children_system


def main():
    names = symbols(STOCKS + PEERS)
    held, peers = names[:STOCKS], names[STOCKS:]
    # The world lists no earnings date for its last company, which must be a held one.
    with TemporaryDirectory() as folder, two_weeks([*held[:-1], *peers, held[-1]], LATENCY) as world:
        weeks, servers, settings = world
        own = {name: value for name, value in os.environ.items() if not name.startswith("TOOL_")}

        def run(*words):
            environment = own | settings | {"TOOL_CONFIG": os.devnull, "TOOL_NOW": weeks.today}
            reply = subprocess.check_output([INSTALLED, *words], cwd=folder, env=environment)
            return json.loads(reply)["data"]

        run("init", ".")
        fill_book(Path(folder), held)
        write(Path(folder), {f"holdings/symbols/{held[-1]}.yaml": f"peers: [{', '.join(peers)}]\n"})
        for title, weeks.today in (("The first gather", DAY), ("A week later", WEEK_LATER)):
            started, cpu = time.monotonic(), cpu_of_children()
            gaps = run("review", "gather")["gaps"]
            print(
                f"\n{title}: {time.monotonic() - started:.1f} s, and {cpu_of_children() - cpu:.1f} s of CPU.\n"
            )
            print_requests(servers, started)
            # A gather that gives up on a service is quick too.
            print("\nGaps:", "; ".join(f"{each['subject']}: {each['text']}" for each in gaps) or "none")
            run("review", "finalize", "--allow-unscored")


if __name__ == "__main__":
    main() if SHARED.is_dir() else print("Skipped: it needs the recordings in ../shared.", file=sys.stderr)
