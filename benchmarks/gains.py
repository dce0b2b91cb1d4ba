"""Times `tax gains` beside uncached `bean-check` on the same trades, and on ten times as many."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import race
from benchmarks.trades import as_account, as_beancount, trades

COUNT = 20_000
# Trades and symbols. Crowding more trades into the same symbols makes washes cut the lots finer.
SIZES = ((COUNT, 50), (10 * COUNT, 500), (10 * COUNT, 50))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cpu", action="store_true", help="count CPU time, as on a busy machine")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        commands = {}
        for number, (count, symbols) in enumerate(SIZES):
            accounts = Path(scratch, str(number), "holdings/accounts")
            accounts.mkdir(parents=True)
            (accounts / "main.yaml").write_text(as_account(trades(count, symbols, arguments.seed)))
            name = f"tax gains, {count:,} trades in {symbols} symbols"
            commands[name] = ["tool", "-C", str(number), "tax", "gains", "--year", "2025"]
        Path(scratch, "main.beancount").write_text(as_beancount(trades(COUNT, seed=arguments.seed)))
        commands[f"bean-check --no-cache, {COUNT:,} trades"] = ["bean-check", "--no-cache", "main.beancount"]
        times = race(commands, arguments.rounds, scratch, "2026-01-15", cpu=arguments.cpu)
    ours, wider, denser, peer = times.values()
    print("| Command | Median, ms |\n|---|--:|")
    for name, milliseconds in times.items():
        print(f"| {name} | {milliseconds:,.0f} |")
    print(f"| **tax gains / bean-check** | {ours / peer:.2f} |")
    print(f"| **ten times the trades and symbols / one time** | {wider / ours:.1f} |")
    print(f"| **ten times the trades, same symbols / one time** | {denser / ours:.1f} |")


if __name__ == "__main__":
    main()
