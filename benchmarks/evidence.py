"""Services on loopback for a generated book: Apple's filings for every stock, news, macro data and older prices."""

import csv
import os
import random
import re
from contextlib import contextmanager
from datetime import date, timedelta
from functools import cache
from tempfile import TemporaryDirectory
from unittest.mock import patch

from support.edgar_site import DOCUMENTS
from support.loopback import recorded, status
from support.world import WORDS, nasdaq_day, world
from support.yahoo_server import Listing, search, stamp, weekdays

from tool.core import calendar, clock

# From the recordings to the generated books' last review.
LATER = timedelta(weeks=61)
_ISO_DAY = re.compile(rb"\b20\d\d-[01]\d-[0-3]\d(?!\d)")


@contextmanager
def services(root, names):
    """While it lasts, this process asks no service but these."""
    with TemporaryDirectory() as state, world(names) as (servers, settings):
        servers["YAHOO"].otherwise = _yahoo(root, names)
        servers["SEC"].otherwise = _moved_later(with_real_documents(servers["SEC"].otherwise))
        servers["FRED"].otherwise = _moved_later(servers["FRED"].otherwise)
        servers["NASDAQ"].otherwise = lambda handler: status(200, nasdaq_day(handler.query["date"]))(handler)
        own = {name: value for name, value in os.environ.items() if not name.startswith("TOOL_")}
        settings |= {f"TOOL_{name}_RATE": "500" for name in servers}
        settings |= {"TOOL_CONFIG": os.devnull, "TOOL_STATE": state}
        with patch.dict(os.environ, own | settings, clear=True):
            yield


def with_real_documents(otherwise):
    documents = {
        path.rpartition("/")[2]: recorded(f"sec/documents/{name}") for path, name in DOCUMENTS.items()
    }

    def answer(handler):
        body = documents.get(handler.path.rpartition("/")[2])
        return (status(200, body) if body else otherwise)(handler)

    return answer


def _moved_later(answer):
    """Every date keeps its length, so the reply's headers stay true."""

    @cache
    def moved(body):
        return _ISO_DAY.sub(lambda day: str(date.fromisoformat(day[0].decode()) + LATER).encode(), body)

    def send(handler):
        write = handler.wfile.write
        with patch.object(handler.wfile, "write", lambda body: write(moved(body))):
            answer(handler)

    return send


def _yahoo(root, names):
    def answer(handler):
        symbol, today = (
            handler.query.get("q") or handler.path.partition("?")[0].rpartition("/")[2],
            clock.today(),
        )
        if "q" not in handler.query:
            kind = "EQUITY" if symbol in names else "ETF"
            return Listing(_closes(root, symbol, today), instrumentType=kind)(handler)
        dice = random.Random(f"{symbol} {today}")
        stories = [
            (" ".join(dice.choices(WORDS, k=11)), stamp(today - timedelta(back))) for back in range(1, 6)
        ]
        return status(200, search(symbol, *stories, sector="Technology"))(handler)

    return answer


def _closes(root, symbol, today):
    """The book's own, and an invented walk back from the first of them."""
    path, dice = root / f"holdings/prices/{symbol}.csv", random.Random(symbol)
    rows = csv.DictReader(path.read_text().splitlines() if path.exists() else [])
    closes, close = {row["date"]: float(row["close"]) for row in rows}, 100
    for day in reversed(_trading_days(today)):
        close = closes.setdefault(day, max(2, round(close / (1 + dice.gauss(0.0004, 0.018)), 2)))
    return closes


@cache
def _trading_days(through):
    days = weekdays(str(through - timedelta(7 * 365)), str(through))
    return [day for day in days if calendar.is_trading_day(date.fromisoformat(day))]
