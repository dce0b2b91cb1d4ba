"""The loopback world on two days a week apart. On each, a service tells only what had happened by then."""

import json
import random
import re
from contextlib import contextmanager
from datetime import date, timedelta
from functools import cache

from support.loopback import recorded, status
from support.world import DAY, WORDS, nasdaq_day, world
from support.yahoo_server import Listing, search, stamp, weekdays
from tool.core.calendar import is_trading_day

WEEK_LATER = "2025-11-05"
# Apple gave its results on 30 October, and filed its 10-K the day after.
LAST_RESULTS, RESULTS = "2025-07-31", "2025-10-30"
SPLIT_DAY = AMENDED_ON = "2025-11-03"
FIRST_LISTED, MOVED_TO = "2025-11-20", "2025-11-12"
# Of the quarter to 28 June.
RESTATED_REVENUE, RESTATED_IPHONE = 90_000_000_000, 40_546_000_000
_AMENDMENT = "0000320193-25-900000"
_SESSIONS = [day for day in weekdays("2019-06-03", WEEK_LATER) if is_trading_day(date.fromisoformat(day))]


@cache
def closes_of(symbol):
    dice, close, closes = random.Random(symbol), 100, {}
    for day in _SESSIONS:
        closes[day] = close = close * (1 + dice.gauss(0.0005, 0.015))
    # The book's lots were bought at 100 around that day.
    return {day: round(close * 100 / closes["2024-11-26"], 2) for day, close in closes.items()}


class TwoWeeks:
    """Set `today` to WEEK_LATER, and the week has happened.

    In it the first company splits two for one, the second restates a quarter, the third moves its earnings date, and
    the fourth and every tenth after it report. Each files up to two insider forms. While `data_lags`, SEC's data
    has nothing of the week.
    """

    def __init__(self, names, servers):
        self.names, self.today, self.data_lags = names, DAY, False
        self.splitting, self.restating, self.moving = names[:3]
        self.reporting = names[3::10]
        self._as_usual = servers["SEC"].otherwise
        self._reports = {
            True: recorded("sec/documents/AAPL_10-K_2024-11-01.htm.gz"),
            False: recorded("sec/documents/AAPL_10-Q_2025-08-01.htm.gz"),
        }
        self._amendment = (
            self._reports[False].replace(b">94,036<", b">90,000<").replace(b">44,582<", b">40,546<")
        )
        self._listing = json.loads(recorded("sec/submissions/AAPL.json"))
        self._figures = {
            False: _figures_through(DAY),
            True: _figures_through(WEEK_LATER),
        }
        self._restated = _figures_through(DAY, restated=True)
        servers["YAHOO"].otherwise, servers["SEC"].otherwise = self._yahoo, self._sec
        servers["NASDAQ"].otherwise = self._nasdaq

    def _yahoo(self, handler):
        symbol = handler.query.get("q") or handler.path.partition("?")[0].rpartition("/")[2]
        if "q" in handler.query:
            days = [day for day in _SESSIONS if day <= self.today][-10:]
            stories = [
                (" ".join(random.Random(symbol + day).choices(WORDS, k=11)), stamp(day)) for day in days
            ]
            sector = random.Random(symbol).choice(("Technology", "Healthcare", "Energy", "Industrials"))
            return status(200, search(symbol, *stories, sector=sector))(handler)
        has_split = symbol == self.splitting and self.today >= SPLIT_DAY
        closes = {
            day: close / 2 if has_split and day >= SPLIT_DAY else close
            for day, close in closes_of(symbol).items()
            if day <= self.today
        }
        splits = {SPLIT_DAY: (2, 1)} if has_split else {}
        kind = "EQUITY" if symbol in self.names else "ETF"
        return Listing(closes, splits, {"2025-09-18": 0.5}, instrumentType=kind)(handler)

    def _sec(self, handler):
        # A report that is not among the recordings is stood in for by the one of its form that is.
        if report := re.search(r"aapl-\d{4}(\d\d)\d\d\.htm", handler.path):
            return status(200, self._reports[report[1] == "09"])(handler)
        if handler.path.endswith("/amendment.htm"):
            return status(200, self._amendment)(handler)
        if not (filer := re.search(r"CIK(\d+)\.json", handler.path)):
            return self._as_usual(handler)
        name, has_passed = self.names[int(filer[1]) - 1], self.today == WEEK_LATER
        if "/submissions/" in handler.path:
            return status(200, self._filings(name, has_passed))(handler)
        is_current = has_passed and not self.data_lags
        if is_current and name == self.restating:
            return status(200, self._restated)(handler)
        return status(200, self._figures[is_current and name in self.reporting])(handler)

    def _filings(self, name, has_passed):
        recent = self._listing["filings"]["recent"]
        through = self.today if name in self.reporting else DAY
        rows = [dict(zip(recent, cells, strict=True)) for cells in zip(*recent.values(), strict=True)]
        rows = [row for row in rows if row["filingDate"] <= through]
        latest = {row["form"]: row for row in reversed(rows)}
        if has_passed:
            for number in range(self.names.index(name) % 3):
                accession = f"0000320193-25-80000{number}"
                rows.insert(0, latest["4"] | {"accessionNumber": accession, "filingDate": "2025-11-03"})
            if name == self.restating:
                changed = {"accessionNumber": _AMENDMENT, "filingDate": AMENDED_ON, "form": "10-Q/A"}
                rows.insert(0, latest["10-Q"] | changed | {"primaryDocument": "amendment.htm"})
        columns = {key: [row[key] for row in rows] for key in recent}
        return json.dumps(
            self._listing | {"filings": self._listing["filings"] | {"recent": columns}}
        ).encode()

    def _nasdaq(self, handler):
        day = handler.query["date"]
        row = {"time": "time-after-hours", "fiscalQuarterEnding": "Sep/2025", "epsForecast": "$1.50"}
        row["eps"] = "$1.57" if day < self.today else None
        # The last company is in no list, so that every day is asked for.
        listed = [name for name in self.names[:-1] if day in (LAST_RESULTS, self._next_results(name))]
        status(200, nasdaq_day(day, *(row | {"symbol": name} for name in ("OTHER", *listed))))(handler)

    def _next_results(self, name):
        if name == self.moving:
            return FIRST_LISTED if self.today == DAY else MOVED_TO
        coming = weekdays(str(date.fromisoformat(WEEK_LATER) + timedelta(1)), "2025-11-26")
        return RESULTS if name in self.reporting else coming[self.names.index(name) % len(coming)]


def _figures_through(day, restated=False):
    figures = json.loads(recorded("sec/xbrl/companyfacts_AAPL.json.gz"))
    for concept in (each for taxonomy in figures["facts"].values() for each in taxonomy.values()):
        for rows in concept["units"].values():
            rows[:] = [row for row in rows if row["filed"] <= day]
    if restated:
        rows = figures["facts"]["us-gaap"]["RevenueFromContractWithCustomerExcludingAssessedTax"]["units"][
            "USD"
        ]
        (quarter,) = (row for row in rows if (row["start"], row["end"]) == ("2025-03-30", "2025-06-28"))
        rows.append(
            quarter | {"val": RESTATED_REVENUE, "accn": _AMENDMENT, "form": "10-Q/A", "filed": AMENDED_ON}
        )
    return json.dumps(figures).encode()


@contextmanager
def two_weeks(names, latency=0):
    """Yields the weeks, the servers by service, and the settings that point at them."""
    with world(names, latency) as (servers, settings):
        yield TwoWeeks(names, servers), servers, settings
