"""A stand-in for Yahoo on loopback, and made-up replies in its format."""

import json
from datetime import date, datetime, timedelta
from math import prod
from operator import truediv
from zoneinfo import ZoneInfo

from support.loopback import Loopback, status

NOT_FOUND = b'{"chart": {"result": null, "error": {"code": "Not Found", "description": "No data found"}}}'


def stamp(day, hour=9):
    return int(
        datetime.fromisoformat(f"{day}T{hour:02}:30").replace(tzinfo=ZoneInfo("America/New_York")).timestamp()
    )


def weekdays(first, last):
    first, last = date.fromisoformat(first), date.fromisoformat(last)
    days = (first + timedelta(offset) for offset in range((last - first).days + 1))
    return [day.isoformat() for day in days if day.weekday() < 5]


NO_DATA_IN_WINDOW = (
    b'{"chart": {"result": null, "error": {"code": "Bad Request", "description": "Data doesn\'t exist"}}}'
)


def chart(closes, splits=None, dividends=None, volumes=None, gains=None, **meta):
    """`closes` are by day and, as Yahoo's are, already divided by later splits."""
    prices = list(closes.values())
    events = {
        "splits": {
            str(stamp(day)): {"date": stamp(day), "numerator": new, "denominator": old}
            for day, (new, old) in (splits or {}).items()
        },
        "dividends": {
            str(stamp(day)): {"date": stamp(day), "amount": paid} for day, paid in (dividends or {}).items()
        },
    }
    if gains:
        events["capitalGains"] = {
            str(stamp(day)): {"date": stamp(day), "amount": paid} for day, paid in gains.items()
        }
    defaults = {"currency": "USD", "instrumentType": "EQUITY", "exchangeTimezoneName": "America/New_York"}
    quote = dict.fromkeys(("open", "high", "low", "close"), prices) | {
        "volume": [(volumes or {}).get(day, 4000) for day in closes]
    }
    result = {
        "meta": defaults | meta,
        "timestamp": [stamp(day) for day in closes],
        "indicators": {"quote": [quote]},
        "events": events,
    }
    return json.dumps({"chart": {"result": [result], "error": None}}).encode()


class Listing:
    """A reply that keeps to the window asked for, from closes as traded. Set an attribute to act out a fault."""

    def __init__(self, closes, splits=None, dividends=None, **meta):
        self.closes, self.splits, self.dividends, self.meta = (
            dict(closes),
            splits or {},
            dividends or {},
            meta,
        )
        self.volumes = {}
        # Days to which the listed splits are not applied.
        self.unadjusted = ()
        # Days that are left out, and what is sent in place of a day's close: None, or a bad tick.
        self.dropped = ()
        self.sent = {}
        # The last close is null, and only the quote has it.
        self.is_midnight = False

    def _later_splits(self, day):
        return prod(
            new / old for on, (new, old) in self.splits.items() if day < on and day not in self.unadjusted
        )

    def __call__(self, handler):
        if "period1" not in handler.query:
            return status(404)(handler)
        first = int(handler.query["period1"])
        days = [day for day in sorted(self.closes) if stamp(day) >= first and day not in self.dropped]
        closes = {day: self.sent.get(day, self.closes[day] / self._later_splits(day)) for day in days}
        last = max(self.closes)
        if self.is_midnight:
            closes[last] = None
        quote = {"regularMarketPrice": self.closes[last], "regularMarketTime": stamp(last, 15) + 1801}
        splits = {day: ratio for day, ratio in self.splits.items() if stamp(day) >= first}
        paid = {
            day: each / self._later_splits(day) for day, each in self.dividends.items() if stamp(day) >= first
        }
        return status(200, chart(closes, splits, paid, self.volumes, **quote | self.meta))(handler)

    def at_tiingo(self, handler):
        """The same days as traded, with no fault."""
        rows = [
            {
                "date": f"{day}T00:00:00.000Z",
                "close": close,
                "divCash": self.dividends.get(day, 0),
                "splitFactor": truediv(*self.splits.get(day, (1, 1))),
            }
            for day, close in sorted(self.closes.items())
            if day >= handler.query["startDate"]
        ]
        status(200, json.dumps(rows).encode())(handler)


def search(symbol, *stories, sector=None, link="https://example.com/"):
    """Each story is a headline and a time stamp."""
    news = [
        {
            "title": title,
            "publisher": "Wire",
            "providerPublishTime": at,
            "relatedTickers": [symbol],
            "link": f"{link}{at}",
        }
        for title, at in stories
    ]
    return json.dumps({"quotes": [{"symbol": symbol, "sector": sector}], "news": news}).encode()


class YahooServer(Loopback):
    """A chart is `replies[symbol]`, and a search `replies[f"search {symbol}"]`."""

    def __init__(self):
        super().__init__()
        self.otherwise = status(404, NOT_FOUND)

    def flat(self, symbol, first, last, splits=None):
        """A close of 100 in the last day's shares. `splits` are new shares for one, by day."""
        splits = splits or {}
        closes = {
            day: 100 * prod(new for on, new in splits.items() if day < on)
            for day in weekdays(str(first), str(last))
        }
        self.replies[symbol.replace(".", "-")] = Listing(closes, {on: (new, 1) for on, new in splits.items()})

    def key_of(self, path, query):
        return f"search {query['q']}" if "q" in query else path.removeprefix("/v8/finance/chart/")
