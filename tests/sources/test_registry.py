"""A source that the rest of the code has never heard of is used by every command that fetches."""

from datetime import date
from decimal import Decimal

from support import watch
from support.loopback import status
from support.yahoo_server import weekdays

from tool.book.prices import Bar
from tool.net.feed import Feed, same_day
from tool.net.terms import Terms
from tool.sources import registry
from tool.sources.quotes import Quotes
from tool.sources.source import Source


class Acme:
    name, workers = "Acme", 1

    def __init__(self, root, key, *, offline):
        self.feed = Feed(root, Terms("ACME", "Acme", per_second=500), offline=offline)

    def _ask(self, path):
        return self.feed.read(path, self.feed.terms.url("", f"/{path}"), lambda reply: reply, same_day)

    def fetch(self, symbol, start):
        reply = self._ask("close")
        days = map(date.fromisoformat, weekdays(str(start), "2026-03-13"))
        bars = [Bar(day, None, None, None, Decimal(reply.body.decode())) for day in days]
        return Quotes(bars, "USD", "", "EQUITY", start, reply.batch("acme"))

    def industry(self, symbol):
        return self._ask("industry").body.decode()


def test_a_listed_source_serves_gather_repair_and_doctor(book, tool, yahoo, serve, monkeypatch, request):
    registry.SOURCES.append(Source("Acme", "prices", Acme, ("ACME", "KEY"), "a key"))
    request.addfinalizer(registry.SOURCES.pop)
    monkeypatch.setenv("TOOL_ACME_KEY", "key")
    acme = serve("ACME")
    acme.replies = {"/close": b"42", "/industry": b"Banks"}
    yahoo.otherwise = status(403)
    watch(book, "AAA")
    tool("review gather").ok()
    assert tool.fact("AAA/close") == 42
    assert "AAA: Financials" in (book / "holdings/sectors.yaml").read_text()
    acme.replies["/close"] = b"43"
    assert tool("prices repair AAA --accept").data["changes"][0]["now"] == 43
    checks = {each["check"]: each["detail"] for each in tool("doctor --limit 99").json["data"]}
    assert checks["Acme"] == "Works for prices, sectors"
