"""A whole gather, through services and networks that behave as the real ones are reported to."""

import itertools
import json
import socket

import pytest
import trustme
from support import Tool, facts_of, git, needs_shared, watch
from support.edgar_site import facts_path, invent, start
from support.loopback import hang, status
from support.networks import (
    AS_REPORTED,
    LOGIN,
    HttpProxy,
    LateServer,
    SocksProxy,
    refusing_for,
    serve_tls,
    trickled_headers,
)
from support.world import fill_book, symbols, world
from support.yahoo_server import chart

from tool import __version__
from tool.net import waking
from tool.sources import fred

KEY = "0123456789abcdef0123456789abcdef"


def by_cause(gathered):
    return {gap["text"]: gap for gap in gathered.data["gaps"]}


def report_of(book):
    return next(book.glob("reviews/*/report.md")).read_text().replace("\\", "")


@needs_shared
def test_a_gather_through_everything_that_is_reported_at_once(book, proxied, monkeypatch, tmp_path):
    names, company = symbols(2), trustme.CA()
    fill_book(book, names)
    company.cert_pem.write_to_path(tmp_path / "company.pem")
    with world(names) as (servers, settings), SocksProxy(LOGIN) as proxy:
        for name, server in servers.items():
            server.otherwise = AS_REPORTED[name](server.otherwise)
            settings[f"TOOL_{name}_URL"] = serve_tls(server, company)
        yahoo = servers["YAHOO"]
        yahoo.replies[names[0]] = [trickled_headers, yahoo.otherwise]
        yahoo.replies[names[1]] = refusing_for(1, yahoo.otherwise)
        settings |= {
            "SSL_CERT_FILE": str(tmp_path / "company.pem"),
            "TOOL_YAHOO_PATIENCE": "10",
            "TOOL_YAHOO_TIMEOUT": "1.5",
            "TOOL_NASDAQ_TIMEOUT": "2",
        }
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        proxied(f"socks5://{LOGIN}@{proxy.address}", "localhost,fd00::/8,[::1]")
        gathered = Tool(book, installed=True)("review gather")

    (gap,) = gathered.data["gaps"]
    assert (gap["text"], gap["symbols"]) == ("Nasdaq did not answer within 2 seconds", names)
    assert "TOOL_FINNHUB_KEY" in gap["remedy"]
    assert gap["remedy"] in report_of(book)
    assert (len(servers["NASDAQ"].requests), gathered.data["notices"]) == (1, [])
    assert set(proxy.ports) == {server.server_port for server in servers.values()}
    assert yahoo.requests[0]["headers"]["User-Agent"] == f"Mozilla/5.0 (compatible; thesisbook/{__version__})"
    wanted = [f"{name}/{fact}" for name in names for fact in ("close", "revenue_ttm", "insider_buys")]
    facts = facts_of(book)
    assert [id for id in (*wanted, "macro/vix", "macro/cpi_yoy") if facts[id].get("value") is None] == []
    assert "hunter2" not in git(book, "log", "-p")


def test_a_proxys_407_is_told_with_every_symbol_and_the_remedy(book, tool, proxied, monkeypatch):
    names = symbols(7)
    watch(book, *names)
    monkeypatch.setenv("TOOL_SEC_CONTACT", "me@example.com")
    with HttpProxy(LOGIN) as proxy:
        proxied(proxy.address)
        gathered = tool("review gather")
        shown = " ".join(tool("--format text review gather").ok().out.split())
    (gap,) = (
        each for each in gathered.data["gaps"] if each["text"] == "the proxy asks for a login (HTTP 407)"
    )
    assert all(kind in gap["subject"] for kind in ("prices", "filings", "news", "macro"))
    assert (set(names) <= set(gap["symbols"]), ", ".join(names) in gap["subject"]) == (True, True)
    line = f"{gap['text']}. Remedy: put your user name and password in HTTPS_PROXY"
    assert (line in report_of(book), line in shown) == (True, True)


@pytest.mark.parametrize("command", ["review gather", "review run"])
def test_a_laptop_whose_network_comes_up_late_gets_its_prices(book, tool, monkeypatch, request, command):
    request.addfinalizer(waking.end)
    monkeypatch.delenv("TOOL_NETWORK_WAIT")
    monkeypatch.delenv("TOOL_YAHOO_RATE")
    watch(book, "SPY")
    with LateServer() as yahoo:
        yahoo.otherwise = chart({"2026-03-13": 500.0}, instrumentType="ETF")
        monkeypatch.setenv("TOOL_YAHOO_URL", yahoo.url)
        tries, look_up = itertools.count(1), socket.getaddrinfo

        def up_at_the_fourth_try(host, port, *rest):
            if port == yahoo.server_port and next(tries) == 4:
                yahoo.come_up()
            return look_up(host, port, *rest)

        monkeypatch.setattr(socket, "getaddrinfo", up_at_the_fourth_try)
        tool(command, "--depth", "light").ok()
    assert tool.fact("SPY/close") == 500


def test_a_failed_part_of_a_company_has_its_remedy_too(book, tool, serve, monkeypatch):
    sec = start(serve, monkeypatch)
    invent(sec, ("10-Q", "2026-02-10"))
    sec.replies[facts_path(1)] = status(403)
    watch(book, "ACME")
    (gap,) = (each for each in tool("review gather").data["gaps"] if "SEC is refusing" in each["text"])
    assert (gap["symbols"], "TOOL_SEC_CONTACT" in gap["remedy"]) == (["ACME"], True)


def test_a_login_page_in_place_of_prices_has_a_remedy(book, tool, yahoo):
    yahoo.otherwise = b"<html>Accept the terms of this Wi-Fi</html>"
    watch(book, "ACME")
    assert "wants a login" in by_cause(tool("review gather"))["Yahoo's reply was not price data"]["remedy"]


def test_a_silent_fred_is_waited_for_once(book, tool, serve, monkeypatch):
    monkeypatch.setenv("TOOL_FRED_TIMEOUT", "0.3")
    server = serve("FRED")
    server.otherwise = hang
    watch(book, "ACME")
    gap = by_cause(tool("review gather"))["FRED did not answer within 0.3 seconds"]
    assert all(id in gap["subject"] for id in fred.PUBLISHED)
    assert ("TOOL_FRED_AGENT" in gap["remedy"], "TOOL_FRED_KEY" in gap["remedy"]) == (True, True)
    assert len({each["id"] for each in server.requests}) == len(server.requests) <= 4


@pytest.mark.parametrize(
    ("said", "cause", "goes_on"),
    [
        (
            "Bad Request.  The series does not exist.",
            'FRED refused the request (HTTP 400), saying "Bad Request. The series does not exist"',
            True,
        ),
        (
            f"Bad date for {KEY}, in https://fred.test/?api_key={KEY}",
            'FRED refused the request (HTTP 400), saying "Bad date for …, in …"',
            True,
        ),
        (None, "FRED refused the request (HTTP 400)", True),
        (
            "Bad Request.  The value for variable api_key is not registered.",
            "FRED did not accept TOOL_FRED_KEY",
            False,
        ),
    ],
)
def test_freds_own_reason_for_a_400_is_given(book, tool, serve, monkeypatch, said, cause, goes_on):
    monkeypatch.setenv("TOOL_FRED_KEY", KEY)
    server = serve("FRED")
    server.replies["/fred/series/observations"] = status(400, json.dumps({"error_message": said}).encode())
    watch(book, "ACME")
    gathered = tool("review gather")
    assert by_cause(gathered)[f"{cause}, so the keyless source was asked"]["remedy"]
    assert (len(server.asked_for("/fred/series/observations")) == len(fred.PUBLISHED)) == goes_on
    assert KEY not in gathered.out + git(book, "log", "-p")
