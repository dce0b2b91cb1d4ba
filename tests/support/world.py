"""Every keyless service on loopback, for a book of many made-up companies that each file what Apple really did."""

import json
import random
import re
from contextlib import ExitStack, contextmanager
from datetime import date, timedelta

from support import account, write
from support.edgar_site import CONTACT, TICKERS, form4
from support.loopback import Loopback, recorded, status
from support.yahoo_server import YahooServer, chart, search, stamp, weekdays
from tool.core.calendar import is_trading_day

DAY = "2025-10-29"
DAYS = [day for day in weekdays("2024-09-02", DAY) if is_trading_day(date.fromisoformat(day))]
WORDS = [
    "quarterly",
    "demand",
    "outlook",
    "margins",
    "analysts",
    "supply",
    "shares",
    "guidance",
    "contract",
    "regulators",
    "pricing",
    "factory",
]


def symbols(count):
    return [f"Z{chr(65 + number // 26)}{chr(65 + number % 26)}Q" for number in range(count)]


def fill_book(root, names):
    """Six symbols to a thesis, and five lots of each."""
    rows = [
        f"date: {day}, type: buy, symbol: {name}, shares: 10, price: 100"
        for day in DAYS[20:120:20]
        for name in names
    ]
    files = {
        "holdings/accounts/main.yaml": account(
            f"date: {DAYS[19]}, type: deposit, amount: {len(rows) * 1100}", *rows
        )
    }
    for first in range(0, len(names), 6):
        slug, narrative = f"story-{first}", "Demand outruns supply, and will for years to come. " * 8
        files[f"theses/{slug}.yaml"] = (
            f"title: An invented story\ntime_horizon: 2 years\nsymbols: [{', '.join(names[first : first + 6])}]\n"
            f"narrative: {narrative}\n"
        )
        for number in (1, 2, 3):
            files[f"theses/{slug}/H{number}.yaml"] = (
                f"claim: Its revenue keeps growing through the next report\ninvalidated_if: It does not\n"
                f"created: 2025-09-02\ndue: 2026-02-02\nprobability: 0.6\ntest: {names[first]}/revenue_yoy > 5%\n"
            )
    write(root, files)


def nasdaq_day(day, *rows):
    return json.dumps(
        {"data": {"asOf": f"{date.fromisoformat(day):%a, %b %d, %Y}", "rows": list(rows) or None}}
    ).encode()


def _yahoo(handler):
    symbol = handler.query.get("q") or handler.path.partition("?")[0].rpartition("/")[2]
    dice = random.Random(symbol)
    if "q" in handler.query:
        stories = [(" ".join(dice.choices(WORDS, k=11)), stamp(day)) for day in DAYS[-10:]]
        return search(
            symbol, *stories, sector=dice.choice(("Technology", "Healthcare", "Energy", "Industrials"))
        )
    close, closes = 100, {}
    for day in DAYS:
        closes[day] = close = round(close * (1 + dice.gauss(0.0005, 0.015)), 2)
    kind = "EQUITY" if symbol[0] == "Z" else "ETF"
    return chart(closes, dividends={DAYS[-30]: 0.5}, instrumentType=kind, longName=f"{symbol} Incorporated")


def _sec(names):
    listing, figures = recorded("sec/submissions/AAPL.json"), recorded("sec/xbrl/companyfacts_AAPL.json.gz")
    release = recorded("sec/releases/ADBE_0000796343-23-000044.txt.gz")
    tickers = json.dumps(
        {str(cik): {"cik_str": cik, "ticker": name} for cik, name in enumerate(names, 1)}
    ).encode()

    def answer(handler):
        if handler.path.endswith(".htm"):
            return b"<html><body><p>Form 10-K or 10-Q, with no tagged figure.</p></body></html>"
        if handler.path.endswith(".txt"):
            return release
        if filer := re.match(r"/Archives/edgar/data/(\d+)/(\d+)/", handler.path):
            return form4(("2025-10-02", "S", 1234, 255.5), owner=int(filer[2][-4:]), issuer=int(filer[1]))
        return tickers if handler.path == TICKERS else listing if "/submissions/" in handler.path else figures

    return answer


def _nasdaq(names):
    def answer(handler):
        day = handler.query["date"]
        row = {"time": "time-after-hours", "fiscalQuarterEnding": "Sep/2025", "epsForecast": "$1.50"}
        # The last symbol is in no list, so that every day is asked for.
        reporting = [
            name
            for at, name in enumerate(names[:-1])
            if day in ("2025-07-31", weekdays("2025-10-30", "2025-12-10")[at % 15])
        ]
        return nasdaq_day(
            day, *({**row, "symbol": name, "eps": "$1.57" if day < DAY else None} for name in reporting)
        )

    return answer


def _fred(handler):
    id, first = handler.query["id"], date(2024, 1, 1)
    days = [first + timedelta(offset) for offset in range(666)]
    days = [day for day in days[:-40] if day.day == 1] if id[:3] in ("CPI", "UNR", "PAY") else days
    return "\n".join(
        [f"observation_date,{id}", *(f"{day},{4 + day.toordinal() % 7 / 10:.2f}" for day in days)]
    ).encode()


@contextmanager
def world(names, latency=0):
    """Yields the servers by service, and the settings that point at them."""
    answers = {"YAHOO": _yahoo, "SEC": _sec(names), "NASDAQ": _nasdaq(names), "FRED": _fred}
    with ExitStack() as stack:
        servers = {
            name: stack.enter_context(YahooServer() if name == "YAHOO" else Loopback()) for name in answers
        }
        for name, server in servers.items():
            server.otherwise = lambda handler, answer=answers[name]: status(200, answer(handler))(handler)
            server.latency = latency
        settings = {f"TOOL_{name}_URL": server.url for name, server in servers.items()}
        yield servers, settings | {"TOOL_SEC_CONTACT": CONTACT, "TOOL_NOW": DAY}
