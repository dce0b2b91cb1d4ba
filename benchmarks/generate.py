"""Builds a book of any size, with invented prices, through the real gather and finalize.

PYTHONPATH=tests python -m benchmarks.generate DIR --symbols 47 --weeks 260 --transactions 2000 --filings

Given a book that it has built before, `--filings` only adds those.
"""

import argparse
import random
import shutil
import subprocess
from datetime import date, timedelta
from itertools import product
from pathlib import Path
from string import ascii_uppercase

from tool.book import runs
from tool.book.reader import Book
from tool.core import calendar, clock
from tool.facts.store import load_facts
from tool.review.closing import finalize
from tool.review.gather.gather import gather
from tool.setup.init import init_book

LAST_REVIEW = date(2026, 12, 27)
BENCHMARK = "SPY"
SECTORS = ("Technology", "Health Care", "Financials", "Energy", "Industrials", "Utilities")
ACCOUNTS = {"brokerage": "taxable", "joint": "taxable", "retirement": "ira"}
CITED = {
    "thesis_alignment": ("return_3m", "weight"),
    "valuation_signal": ("close", "high_52w"),
    "news_sentiment": ("return_1w", "excess_1m"),
    "price_structure": ("sma_50", "sma_200"),
}


def generate(
    root, symbols=47, weeks=1, transactions=500, seed=0, *, days_before=400, dailies=False, sales=True
):
    """The last of the `weeks` reviews is left open and fully scored. Returns its folder.

    Prices and trades start `days_before` the first review.
    """
    dice = random.Random(seed)
    names = [
        "Z" + "".join(letters) for letters in dice.sample(list(product(ascii_uppercase, repeat=3)), symbols)
    ]
    reviews = [LAST_REVIEW - timedelta(weeks=back) for back in reversed(range(weeks))]
    start = reviews[0] - timedelta(days_before)
    days = [
        day for n in range((LAST_REVIEW - start).days) if calendar.is_trading_day(day := start + timedelta(n))
    ]
    closes = {name: _walk(dice, days) for name in [*names, BENCHMARK]}

    with clock.set_to(str(reviews[0])):
        init_book(root, "long-term")
    # The hook would double the time of generating; it is put back for the measurements.
    hook = root / ".git/hooks/pre-commit"
    hook.chmod(0o644)
    _write_theses(root, names, start)
    trades = _trades(dice, names, days, closes, transactions, sales)
    written = date.min
    for day in sorted([*reviews, *(each for each in days if dailies and each > reviews[0])]):
        _append_through(root, closes, trades, written, day)
        written = day
        with clock.set_to(str(day)):
            if day not in reviews:
                gather(root, depth="light", offline=True)
                continue
            run = runs.Run(Book(root), gather(root, offline=True).run)
            score_at_random(dice, run)
            if day != LAST_REVIEW:
                finalize(root)
    hook.chmod(0o755)
    return root / run.folder


def add_filings(root, seed=0):
    """Gather the open review again, with filings and news, after a final one of the day before that has them too.

    The replies stay in the book's cache, where `--offline` finds them.
    """
    from benchmarks.evidence import services

    dice, run = random.Random(seed), runs.Run(Book(root), f"{LAST_REVIEW}-weekly")
    names = list(run.watchlist.symbols)
    subprocess.run(["git", "reset", "--quiet", "HEAD~"], cwd=root, check=True)
    shutil.rmtree(root / run.folder)
    with services(root, names):
        for day in (LAST_REVIEW - timedelta(1), LAST_REVIEW):
            with clock.set_to(str(day)):
                score_at_random(dice, runs.Run(Book(root), gather(root).run))
                if day != LAST_REVIEW:
                    finalize(root)


def has_filings(root):
    return (root / f"reviews/{LAST_REVIEW - timedelta(1)}-weekly").exists()


def _walk(dice, days):
    close, closes = dice.uniform(20, 400), {}
    for day in days:
        close = max(2, close * (1 + dice.gauss(0.0004, 0.018)))
        closes[day] = round(close, 2)
    return closes


def _write_theses(root, names, created):
    for number, first in enumerate(range(0, len(names), 6)):
        slug = f"thesis-{number}"
        (root / f"theses/{slug}.yaml").write_text(
            f"slug: {slug}\ntitle: Invented story {number}\ntime_horizon: 12-18 months\ncreated: {created}\n"
            f"symbols: [{', '.join(names[first : first + 6])}]\nnarrative: |\n  Demand outruns supply for years.\n"
        )
        (root / "theses" / slug).mkdir()
        for index in (1, 2, 3):
            (root / f"theses/{slug}/H{index}.yaml").write_text(
                f"claim: {names[first]} beats the market\ninvalidated_if: It trails\ncreated: {created}\n"
                "due: 2027-06-01\nprobability: 0.6\n"
            )
    for index, name in enumerate(names):
        (root / f"holdings/symbols/{name}.yaml").write_text(f"sector: {SECTORS[index % len(SECTORS)]}\n")


def _trades(dice, names, days, closes, count, sales):
    """By account, dated rows. Every symbol is bought on the first day and never sold out.

    Without `sales`, each account is left with 3% of what it spent.
    """
    rows = {account: [(days[0], f"type: deposit, amount: {20000 * count}")] for account in ACCOUNTS}
    held, spent = {}, dict.fromkeys(ACCOUNTS, 0)
    for index, day in enumerate(
        [days[0]] * len(names) + sorted(dice.choices(days, k=max(0, count - len(names))))
    ):
        account, name = (
            dice.choice(list(ACCOUNTS)),
            names[index] if index < len(names) else dice.choice(names),
        )
        shares = dice.randint(1, 40)
        sells = sales and held.get((account, name), 0) > shares and dice.random() < 0.45
        held[account, name] = held.get((account, name), 0) + (-shares if sells else shares)
        kind = "sell" if sells else "buy"
        spent[account] += shares * closes[name][day]
        rows[account].append(
            (day, f"type: {kind}, symbol: {name}, shares: {shares}, price: {closes[name][day]:.2f}")
        )
    if not sales:
        for account, cost in spent.items():
            rows[account][0] = (days[0], f"type: deposit, amount: {cost * 1.03:.0f}")
    return rows


def _append_through(root, closes, trades, after, through):
    def append(path, header, lines):
        with (root / path).open("a") as file:
            file.writelines([header] * (after == date.min) + lines)

    for name, by_day in closes.items():
        bars = [
            f"{day},{close:.2f},{close * 1.01:.2f},{close * 0.99:.2f},{close:.2f},1234500,,\n"
            for day, close in by_day.items()
            if after < day <= through
        ]
        append(f"holdings/prices/{name}.csv", "date,open,high,low,close,volume,dividend,split\n", bars)
    for account, rows in trades.items():
        lines = [f"  - {{date: {day}, {row}}}\n" for day, row in rows if after < day <= through]
        append(f"holdings/accounts/{account}.yaml", f"kind: {ACCOUNTS[account]}\ntransactions:\n", lines)


def score_at_random(dice, run):
    facts = load_facts(run)
    for symbol in run.watchlist.symbols:
        lines = ["scorer: benchmark", "scores:"]
        for dimension, names in CITED.items():
            first, second = (f"{facts[f'{symbol}/{name}'].shown} [{symbol}/{name}]" for name in names)
            why = f"The first figure that matters here is {first}, and it has to be read against {second}."
            lines += [f"  {dimension}:", f"    score: {dice.randint(2, 9)}", f"    why: {why}"]
        (run.book.root / run.path(f"scores/{symbol}.yaml")).write_text("\n".join(lines) + "\n")
    notes = run.book.root / run.path(runs.OBSERVATIONS)
    notes.mkdir(exist_ok=True)
    for slug in run.watchlist.theses:
        worth = f"{facts['portfolio/value'].shown} [portfolio/value]"
        (notes / f"{slug}.md").write_text(
            f"REFLECTION: On {run.date} the story held, with the book at {worth}.\n"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dir", type=Path)
    defaults = {"symbols": 47, "weeks": 1, "transactions": 500, "days-before": 400, "seed": 0}
    for option, default in defaults.items():
        parser.add_argument(f"--{option}", type=int, default=default)
    parser.add_argument("--no-sales", dest="sales", action="store_false")
    parser.add_argument("--filings", action="store_true", help="needs the recordings in ../shared")
    arguments = vars(parser.parse_args())
    book, wants_filings = arguments.pop("dir").resolve(), arguments.pop("filings")
    if not book.exists():
        generate(book, **arguments)
    if wants_filings and not has_filings(book):
        add_filings(book, arguments["seed"])
    print(book)
