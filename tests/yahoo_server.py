"""A stand-in for Yahoo on loopback, and made-up replies in its format."""

import json
import threading
import time
from datetime import date, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit
from zoneinfo import ZoneInfo

NOT_FOUND = b'{"chart": {"result": null, "error": {"code": "Not Found", "description": "No data found"}}}'


def stamp(day, hour=9):
    return int(
        datetime.fromisoformat(f"{day}T{hour:02}:30").replace(tzinfo=ZoneInfo("America/New_York")).timestamp()
    )


def weekdays(first, last):
    first, last = date.fromisoformat(first), date.fromisoformat(last)
    days = (first + timedelta(offset) for offset in range((last - first).days + 1))
    return [day.isoformat() for day in days if day.weekday() < 5]


def chart(closes, splits=None, dividends=None, **meta):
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
    defaults = {"currency": "USD", "instrumentType": "EQUITY", "exchangeTimezoneName": "America/New_York"}
    quote = dict.fromkeys(("open", "high", "low", "close"), prices) | {"volume": [4000] * len(prices)}
    result = {
        "meta": defaults | meta,
        "timestamp": [stamp(day) for day in closes],
        "indicators": {"quote": [quote]},
        "events": events,
    }
    return json.dumps({"chart": {"result": [result], "error": None}}).encode()


def status(code, body=b"", **headers):
    def send(handler):
        handler.send_response(code)
        for name, value in {"Content_Length": len(body), **headers}.items():
            handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(body)

    return send


def hang(handler):
    handler.server.closing.wait(20)


def trickle(handler):
    status(200, Content_Length=10_000)(handler)
    while not handler.server.closing.wait(0.02):
        handler.wfile.write(b" ")


class YahooServer(ThreadingHTTPServer):
    """`replies[symbol]` is a body, a function of the handler, or a list of those to use up, the last one kept."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = {}
        self.otherwise = status(404, NOT_FOUND)
        self.requests = []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that gives up on a slow reply is expected."""

    def asked_for(self, symbol):
        return [request for request in self.requests if request["symbol"] == symbol]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        symbol = unquote(url.path.removeprefix("/v8/finance/chart/"))
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        self.server.requests.append({"symbol": symbol, "time": time.monotonic(), **query})
        reply = self.server.replies.get(symbol, self.server.otherwise)
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        (reply if callable(reply) else status(200, reply))(self)

    def log_message(self, *arguments):
        """Keeps the test output quiet."""
