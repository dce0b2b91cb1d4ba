"""How much a packed repository grows with each weekly review of 47 stocks that have filings and news.

PYTHONPATH=tests python -m benchmarks.growth_with_filings
"""

import os
import random
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from support import SHARED
from support.loopback import status
from support.world import WORDS, fill_book, symbols, world
from support.yahoo_server import Listing, search, stamp, weekdays

from benchmarks.evidence import with_real_documents
from benchmarks.generate import score_at_random
from tool.book import runs
from tool.book.reader import Book
from tool.core.calendar import is_trading_day
from tool.review.closing import finalize
from tool.review.gather.gather import gather
from tool.setup.init import init_book

# Apple gave its results on 31 July, and filed its 10-Q on 1 August.
SUNDAYS = ("2025-07-20", "2025-07-27", "2025-08-03")
DAYS = [day for day in weekdays("2019-06-03", SUNDAYS[-1]) if is_trading_day(date.fromisoformat(day))]


def yahoo(handler):
    symbol = handler.query.get("q") or handler.path.partition("?")[0].rpartition("/")[2]
    today = date.fromisoformat(os.environ["TOOL_NOW"])
    if "q" in handler.query:
        dice = random.Random(f"{symbol} {today}")
        stories = [
            (" ".join(dice.choices(WORDS, k=11)), stamp(today - timedelta(back))) for back in range(1, 6)
        ]
        return status(200, search(symbol, *stories, sector="Technology"))(handler)
    dice, close, closes = random.Random(symbol), 100, {}
    for day in DAYS:
        closes[day] = close = round(close * (1 + dice.gauss(0.0005, 0.015)), 2)
    known = {day: close for day, close in closes.items() if day <= str(today)}
    return Listing(known, instrumentType="EQUITY" if symbol[0] == "Z" else "ETF")(handler)


def packed_kilobytes(root):
    subprocess.run(["git", "gc", "--quiet", "--prune=now"], cwd=root, check=True)
    return sum(path.stat().st_size for path in root.glob(".git/objects/pack/*")) / 1000


def main():
    names, dice = symbols(47), random.Random(0)
    with TemporaryDirectory() as scratch, world(names) as (servers, settings):
        servers["YAHOO"].otherwise = yahoo
        servers["SEC"].otherwise = with_real_documents(servers["SEC"].otherwise)
        for name in [each for each in os.environ if each.startswith("TOOL_")]:
            del os.environ[name]
        os.environ |= settings | {f"TOOL_{name}_RATE": "500" for name in servers}
        os.environ |= {"TOOL_CONFIG": os.devnull, "TOOL_STATE": f"{scratch}/state", "TOOL_NOW": SUNDAYS[0]}
        root = Path(scratch).resolve() / "book"
        init_book(root, "long-term")
        (root / ".git/hooks/pre-commit").unlink()
        fill_book(root, names)
        for path in root.glob("theses/*/H*.yaml"):
            path.write_text(path.read_text().replace("2025-09-02", SUNDAYS[0]))
        before = packed_kilobytes(root)
        for day in SUNDAYS:
            os.environ["TOOL_NOW"] = day
            run = runs.Run(Book(root), gather(root).run)
            largest = max(each.stat().st_size for each in (root / run.folder).glob("holdings/*.md"))
            score_at_random(dice, run)
            finalize(root)
            after = packed_kilobytes(root)
            print(f"{day}: adds {after - before:.0f} KB; its largest packet is {largest} bytes.", flush=True)
            before = after


if __name__ == "__main__":
    main() if SHARED.is_dir() else print("Skipped: it needs the recordings in ../shared.", file=sys.stderr)
