"""The tax of `trade plan --raise` beside selling pro rata, on real prices, and the plan's time beside `validate`."""

import argparse
import csv
import gzip
import json
import os
import random
import subprocess
import sys
from datetime import date, timedelta
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.generate import LAST_REVIEW, generate
from benchmarks.timing import BIN, race
from tool.core import clock
from tool.review.closing import finalize

YEARS = range(2008, 2023)
SHARES_RAISED = (0.05, 0.10, 0.25, 0.50)
SHORT_RATE, LONG_RATE, DEDUCTION = 0.24, 0.15, 3000
METHODS = {"FIFO": lambda lot: lot.day, "HIFO": lambda lot: -lot.price}
LOTS = 2000
# About a tenth of what a lot is worth.
RAISED_PER_LOT = 500


class Lot(NamedTuple):
    symbol: str
    day: date
    shares: float
    price: float


def real_closes():
    """Of 20 large US stocks, adjusted for splits and dividends."""
    path = Path(find_spec("skfolio").origin).parent / "datasets/data/sp500_dataset.csv.gz"
    with gzip.open(path, "rt") as file:
        (_, *symbols), *rows = csv.reader(file)
    return {
        date.fromisoformat(day): dict(zip(symbols, map(float, closes), strict=True)) for day, *closes in rows
    }


def saver(closes, today, dice):
    """Five years of buying four of the stocks, about $1,000 of each, every 21 trading days. None is recent."""
    days = [day for day in closes if today - timedelta(5 * 365) < day < today - timedelta(35)]
    return [
        Lot(symbol, day, max(1, round(1000 / closes[day][symbol])), closes[day][symbol])
        for day in days[::21]
        for symbol in dice.sample(sorted(closes[day]), 4)
    ]


def write_book(root, lots, closes, today):
    rows = [f"date: {lots[0].day}, type: deposit, amount: {sum(lot.shares * lot.price for lot in lots):.3f}"]
    rows += [
        f"date: {lot.day}, type: buy, symbol: {lot.symbol}, shares: {lot.shares}, price: {lot.price}"
        for lot in lots
    ]
    files = {
        "policy/policy.yaml": "limits: {max_position: 100%, max_sector: 100%, min_cash: 0%}\n",
        "policy/tax.yaml": f"rates: {{short_term: {SHORT_RATE}, long_term: {LONG_RATE}}}\n",
        "holdings/accounts/main.yaml": f"kind: taxable\ncomplete_through: {today}\ntransactions:\n"
        + "".join(f"  - {{{row}}}\n" for row in rows),
    }
    for symbol in closes[today]:
        lines = (f"{day},{row[symbol]}\n" for day, row in closes.items() if lots[0].day <= day <= today)
        files[f"holdings/prices/{symbol}.csv"] = "date,close\n" + "".join(lines)
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)


def tax_of(sold, prices, today):
    """This year's federal tax on those parts of lots, in a year with no other sale."""
    net = [0, 0]
    for lot in sold:
        is_long = (today.year - 1, today.month, today.day) > (lot.day.year, lot.day.month, lot.day.day)
        net[is_long] += lot.shares * (prices[lot.symbol] - lot.price)
    short, long = net
    if short + long <= 0:
        return max(short + long, -DEDUCTION) * SHORT_RATE
    return max(0, short + min(0, long)) * SHORT_RATE + max(0, long + min(0, short)) * LONG_RATE


def pro_rata(lots, share, order):
    for symbol in sorted({lot.symbol for lot in lots}):
        held = sorted((lot for lot in lots if lot.symbol == symbol), key=order)
        wanted = share * sum(lot.shares for lot in held)
        for lot in held:
            taken = min(wanted, lot.shares)
            wanted -= taken
            yield lot._replace(shares=taken)


def planned(root, lots, amount, prices, today):
    words = [BIN / "tool", "trade", "plan", "--raise", f"{amount:.2f}", "--limit", "0"]
    done = subprocess.run(
        words, cwd=root, env=os.environ | {"TOOL_NOW": str(today)}, capture_output=True, check=True
    )
    plan = json.loads(done.stdout)["data"]
    named = {(lot.symbol, str(lot.day)): lot for lot in lots}
    sold = [
        named[trade["symbol"], part["lot"]]._replace(shares=part["shares"])
        for trade in plan["trades"]
        for part in trade["lots"]
    ]
    if sum(lot.shares * prices[lot.symbol] for lot in sold) < amount - 1:
        sys.exit(f"On {today} the plan does not raise {amount:,.2f}: {plan['unmet']}")
    if abs(plan["tax"] - tax_of(sold, prices, today)) > 0.5:
        sys.exit(f"On {today} the plan prints a tax of {plan['tax']}, and its lots give another.")
    return sold


def compare_tax(scratch, seed):
    closes, dice = real_closes(), random.Random(seed)
    cases = {share: [] for share in SHARES_RAISED}
    for year in YEARS:
        today = next(day for day in closes if day >= date(year, 6, 15))
        root, lots, prices = scratch / str(year), saver(closes, today, dice), closes[today]
        write_book(root, lots, closes, today)
        value = sum(lot.shares * prices[lot.symbol] for lot in lots)
        for share, taxes in cases.items():
            ways = [pro_rata(lots, share, order) for order in METHODS.values()]
            ways.append(planned(root, lots, share * value, prices, today))
            taxes.append([tax_of(sold, prices, today) for sold in ways])
    print(
        "| Raised | FIFO, $ | HIFO, $ | Plan, $ | Plan / FIFO | Years under half of FIFO | Years worse than either |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    for share, taxes in cases.items():
        fifo, hifo, ours = (sum(column) / len(taxes) for column in zip(*taxes, strict=True))
        halved = sum(plan < first / 2 for first, _, plan in taxes)
        worse = sum(plan > min(others) + 0.01 for *others, plan in taxes)
        means = f"{fifo:,.0f} | {hifo:,.0f} | {ours:,.0f} | {ours / fifo:.2f}"
        print(f"| {share:.0%} | {means} | {halved} of {len(taxes)} | {worse} |")


def book_of(root, lots, seed):
    """47 symbols and a final review. Its accounts only buy, so each row is an open lot."""
    generate(root, transactions=lots, seed=seed, sales=False)
    with clock.set_to(str(LAST_REVIEW)):
        finalize(root)


def compare_time(scratch, seed, rounds, cpu):
    lines = ("validate", "trade plan", "trade plan --harvest", "trade plan --raise {}")
    commands = {}
    for lots in (LOTS, 10 * LOTS):
        book_of(scratch / f"lots-{lots}", lots, seed)
        for line in lines:
            words = line.format(RAISED_PER_LOT * lots).split()
            commands[f"{line}, {lots}"] = ["tool", "-C", f"lots-{lots}", *words]
    times = race(commands, rounds, scratch, LAST_REVIEW + timedelta(1), cpu=cpu)
    print(f"| Command | {LOTS:,} lots, ms | / validate | {10 * LOTS:,} lots, ms | / {LOTS:,} lots |")
    print("|---|--:|--:|--:|--:|")
    for line in lines:
        few, many = times[f"{line}, {LOTS}"], times[f"{line}, {10 * LOTS}"]
        ratio = few / times[f"validate, {LOTS}"]
        print(f"| {line.format('AMOUNT')} | {few:,.0f} | {ratio:.1f} | {many:,.0f} | {many / few:.1f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("tax", "time"))
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cpu", action="store_true", help="count CPU time, as on a busy machine")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if arguments.only != "time":
            compare_tax(Path(scratch), arguments.seed)
            print()
        if arguments.only != "tax":
            compare_time(Path(scratch), arguments.seed, arguments.rounds, arguments.cpu)


if __name__ == "__main__":
    main()
