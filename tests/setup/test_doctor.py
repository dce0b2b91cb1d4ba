"""`tool doctor`, and settings from the user's config file."""

import pytest
from support import Tool, needs_shared, set_hook, write
from support.edgar_site import TICKERS, facts_path, form4, invent, list_path, start
from support.loopback import hang, recorded, status
from support.networks import AS_REPORTED, LOGIN, HttpProxy
from support.yahoo_server import chart, search

KEY = "0123456789abcdef0123"


def checks(reply):
    return {row["check"]: (row["status"], row["detail"]) for row in reply.json["data"]}


@pytest.fixture
def keyless(yahoo, serve):
    yahoo.replies["SPY"] = chart({"2026-03-13": 500.0})
    yahoo.replies["search AAPL"] = search("AAPL")
    serve("NASDAQ").otherwise = b'{"data": null}'
    serve("FRED").replies["/graph/fredgraph.csv"] = b"observation_date,DGS10\n2026-03-13,4.2\n"
    return yahoo


def test_with_no_key_all_is_well_and_each_key_is_explained(tmp_path, keyless):
    Tool(tmp_path)("init book").ok()
    found = checks(Tool(tmp_path / "book")("doctor").ok())
    assert [name for name, (state, _) in found.items() if state == "ok"] == [
        "git",
        "identity",
        "book",
        "hook",
        "kit",
        "Yahoo",
        "Nasdaq",
        "FRED",
    ]
    for name, setting in (
        ("SEC", "SEC_CONTACT"),
        ("Tiingo", "TIINGO_KEY"),
        ("Finnhub", "FINNHUB_KEY"),
        ("FRED API", "FRED_KEY"),
        ("schwab", "SCHWAB_KEY"),
    ):
        assert (found[name][0], "would add" in found[name][1], f"TOOL_{setting}" in found[name][1]) == (
            "optional",
            True,
            True,
        )


def test_a_refused_key_from_the_config_file_fails_and_is_not_shown(
    tool, keyless, serve, monkeypatch, tmp_path
):
    write(tmp_path, {"config.toml": f'\ufeff[finnhub]\r\nkey = " {KEY}"\r\n'})
    monkeypatch.setenv("TOOL_CONFIG", str(tmp_path / "config.toml"))
    finnhub = serve("FINNHUB")
    finnhub.otherwise = status(401, b'{"error": "Invalid API key"}')
    reply = tool("doctor")
    assert (reply.code, checks(reply)["Finnhub"][0], KEY in reply.out) == (1, "failed", False)
    assert finnhub.requests[0]["headers"]["X-Finnhub-Token"] == KEY


def test_a_config_file_that_cannot_be_read_is_named_and_not_quoted(holder, tool, monkeypatch, tmp_path):
    write(tmp_path, {"config.toml": f"[finnhub]\nkey = x{KEY}\n"})
    monkeypatch.setenv("TOOL_CONFIG", str(tmp_path / "config.toml"))
    message = tool("review gather").refused("bad_setting", 2)
    assert ("config.toml is not valid TOML" in message, "line 2" in message, KEY in message) == (
        True,
        True,
        False,
    )


def test_offline_it_asks_nobody_and_still_checks_the_hook_and_the_book(book, tool, keyless):
    assert "run `tool init .`" in checks(tool("doctor --offline").ok())["hook"][1]
    set_hook(book, "tool validate --staged").chmod(0o644)
    write(book, {"policy/policy.yaml": "benchmark: [\n"})
    found = checks(reply := tool("doctor --offline"))
    assert ("not executable" in found["hook"][1], found["book"][0], reply.code, keyless.requests) == (
        True,
        "failed",
        1,
        [],
    )


def test_it_runs_outside_a_book(tmp_path):
    assert checks(Tool(tmp_path)("doctor --offline").ok())["book"][0] == "skipped"


def parts(reply, source):
    (row,) = (row for row in reply.json["data"] if row["check"] == source)
    return {part["name"]: part["works"] for part in row["parts"]}


def test_it_tells_which_of_yahoos_endpoints_works(tool, keyless):
    keyless.replies["search AAPL"] = status(403)
    reply = tool("doctor")
    assert (reply.code, parts(reply, "Yahoo")) == (1, {"prices": True, "headlines and sectors": False})
    assert checks(reply)["Yahoo"] == (
        "failed",
        "Works for prices. Fails for headlines and sectors: Yahoo refused the request (HTTP 403); "
        "try again later, and if it lasts set TOOL_YAHOO_AGENT to another User-Agent",
    )


FORM = "/Archives/edgar/data/1/000000000126000001/form.xml"


@pytest.mark.parametrize(
    ("broken", "failing"),
    [
        ("", []),
        (FORM, ["documents"]),
        (facts_path(1), ["reported figures"]),
        (list_path(1), ["lists of filings", "reported figures", "documents"]),
        (TICKERS, ["tickers", "lists of filings", "reported figures", "documents"]),
    ],
)
def test_each_of_secs_replies_is_read_as_a_gather_reads_it(
    tool, keyless, serve, monkeypatch, broken, failing
):
    sec = start(serve, monkeypatch)
    invent(
        sec, ("10-Q", "2026-02-10"), ("4", "2026-03-02", form4(("2026-03-01", "P", 5, 9))), tickers=["AAPL"]
    )
    sec.replies[broken] = b"<html>Please log in to the Wi-Fi</html>"
    reply = tool("doctor")
    assert [name for name, works in parts(reply, "SEC").items() if not works] == failing
    assert (reply.code, len(sec.asked_for(broken))) == (len(failing[:1]), len(failing[:1]))


@needs_shared
def test_the_keyed_sources_are_tried_on_their_real_replies(tool, keyless, serve, monkeypatch):
    for service in ("FINNHUB", "FRED", "TIINGO"):
        monkeypatch.setenv(f"TOOL_{service}_KEY", KEY)
    serve("FINNHUB").replies = {
        "/api/v1/company-news": recorded("finnhub/company_news_AAPL.json"),
        "/api/v1/calendar/earnings": recorded("finnhub/calendar_earnings_AAPL.json"),
        "/api/v1/stock/earnings": status(403, recorded("finnhub/error_403_candle.json")),
        "/api/v1/stock/profile2": recorded("finnhub/profile2_AAPL.json"),
    }
    serve("FRED").replies = {
        "/fred/series/observations": recorded("fred/api_observations_CPILFESL.json"),
        "/fred/release/dates": recorded("fred/api_release_dates_10_cpi.json"),
    }
    serve("TIINGO").otherwise = b'[{"date": "2026-03-13T00:00:00.000Z", "close": 500}]'
    reply = tool("doctor")
    assert [parts(reply, source) for source in ("Finnhub", "FRED API", "Tiingo")] == [
        {"news": True, "earnings dates": True, "surprises": False, "sectors": True},
        {"macro series": True, "release dates": True},
        {"prices": True},
    ]


def test_a_silent_nasdaq_is_a_warning_with_the_way_round_it(tool, keyless, serve, monkeypatch):
    monkeypatch.setenv("TOOL_NASDAQ_TIMEOUT", "0.2")
    serve("NASDAQ").otherwise = hang
    state, detail = checks(tool("doctor").ok())["Nasdaq"]
    assert (state, "TOOL_FINNHUB_KEY" in detail) == ("warning", True)


def test_it_sends_the_agent_that_a_gather_would(tool, keyless, serve, monkeypatch):
    serve("FRED").otherwise = AS_REPORTED["FRED"](status(200, b"DATE,DGS10\n2026-03-13,4.2\n"))
    assert checks(tool("doctor"))["FRED"][0] == "ok"
    monkeypatch.setenv("TOOL_FRED_AGENT", "Mine/1")
    monkeypatch.setenv("TOOL_FRED_TIMEOUT", "0.2")
    state, detail = checks(tool("doctor"))["FRED"]
    assert (state, "TOOL_FRED_AGENT" in detail) == ("failed", True)


def test_it_does_not_sit_out_a_429(tool, keyless, monkeypatch):
    monkeypatch.setenv("TOOL_YAHOO_PATIENCE", "60")
    keyless.replies["SPY"] = status(429)
    assert ("HTTP 429" in checks(tool("doctor"))["Yahoo"][1], len(keyless.asked_for("SPY"))) == (True, 1)


def test_a_proxy_that_wants_a_login_is_named_for_every_source(tool, keyless, phone, proxied):
    with HttpProxy(LOGIN) as proxy:
        proxied(proxy.address, "fd00::/8,[::1]")
        found = checks(tool("doctor"))
    for source in ("Yahoo", "Nasdaq", "FRED", "Telegram"):
        assert "the proxy asks for a login (HTTP 407); put your user name" in found[source][1]
