"""The client that every service shares, on the networks that users have."""

import socket
import ssl
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import trustme
from support import write
from support.loopback import hang, status
from support.networks import (
    LOGIN,
    HttpProxy,
    LateServer,
    SilentProxy,
    SocksProxy,
    refusing_for,
    serve_tls,
    trickled_headers,
)
from support.telegram_server import TOKEN

from tool import __version__
from tool.core.errors import WrongCall
from tool.net import waking
from tool.net.client import Client, Unreachable
from tool.net.feed import Feed
from tool.net.terms import Terms, Unavailable
from tool.notify.bot_api import BotApi, NotTaken

# At its own rate, so that the waits that follow the rate are not shortened.
TERMS = Terms("ACME", "Acme", per_second=200, patience=0.31)


@pytest.fixture
def feed(tmp_path):
    return Feed(tmp_path, TERMS, offline=False)


@pytest.fixture(scope="module")
def company():
    return trustme.CA()


@pytest.fixture
def trusted(company, monkeypatch, tmp_path):
    company.cert_pem.write_to_path(tmp_path / "company.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "company.pem"))


@pytest.fixture(params=["http", "https"])
def url(request, acme, company, trusted):
    """A proxy forwards the one, and opens a tunnel for the other."""
    return serve_tls(acme, company) if request.param == "https" else acme.url


@pytest.fixture
def awaited(monkeypatch):
    monkeypatch.delenv("TOOL_NETWORK_WAIT")
    yield waking.allow
    waking.end()


def failure(feed, url):
    with pytest.raises(Unavailable) as raised:
        feed.download(url)
    said = str(raised.value.doubt)
    assert not any(secret in said for secret in ("://", "hunter2"))
    return str(raised.value), raised.value.remedy


def test_the_agent_is_ours_unless_the_config_file_or_the_environment_says(acme, monkeypatch, tmp_path):
    Client(TERMS).request("GET", acme.url)
    write(tmp_path, {"config.toml": '[acme]\nagent = "Filed/1"\n'})
    monkeypatch.setenv("TOOL_CONFIG", str(tmp_path / "config.toml"))
    Client(TERMS).request("GET", acme.url)
    monkeypatch.setenv("TOOL_ACME_AGENT", "Set/2")
    Client(TERMS).request("GET", acme.url)
    agents = [each["headers"].get_all("User-Agent") for each in acme.requests]
    assert agents == [[f"thesisbook/{__version__}"], ["Filed/1"], ["Set/2"]]
    monkeypatch.setenv("TOOL_ACME_AGENT", "two\nlines")
    with pytest.raises(WrongCall):
        Client(TERMS)


@pytest.mark.parametrize(
    ("kind", "scheme"),
    [(HttpProxy, "http://"), (HttpProxy, ""), *((SocksProxy, f"socks{each}://") for each in ("5", "5h", ""))],
)
def test_requests_go_through_the_proxy(feed, acme, url, proxied, kind, scheme):
    with kind(LOGIN) as proxy:
        proxied(f"{scheme}{LOGIN}@{proxy.address}", "localhost,fd00::/8,[::1],::1")
        assert (feed.download(url), proxy.ports) == (b"data", [acme.server_port])


def test_an_https_proxy_is_trusted_as_a_service_is(feed, acme, company, trusted, proxied, monkeypatch):
    # Python's default context reads SSL_CERT_FILE too, which would hide whose context was used.
    monkeypatch.setattr(ssl.SSLContext, "set_default_verify_paths", lambda _: None)
    with HttpProxy() as proxy:
        serve_tls(proxy, company)
        proxied(f"https://{proxy.address}")
        assert (feed.download(acme.url), proxy.ports) == (b"data", [acme.server_port])


@pytest.mark.parametrize("listed", ["fd00::/8, [::1], 127.0.0.1", "127.0.0.1:{port}", "*", "localhost,*"])
def test_a_host_in_no_proxy_is_asked_directly(feed, acme, proxied, listed):
    with SocksProxy() as proxy:
        proxied(f"socks5://{proxy.address}", listed.format(port=acme.server_port))
        assert (feed.download(acme.url), proxy.connections) == (b"data", 0)


@pytest.mark.parametrize("given", ["", "me:not-hunter2@"])
@pytest.mark.parametrize(
    ("kind", "scheme", "cause"),
    [
        (HttpProxy, "http", "the proxy asks for a login (HTTP 407)"),
        (SocksProxy, "socks5", "the SOCKS proxy asks for a login"),
    ],
)
def test_a_proxy_that_wants_a_login_is_asked_once(feed, url, proxied, kind, scheme, cause, given):
    # A wrong password that is tried over and over would lock the user's account.
    with kind(LOGIN) as proxy:
        proxied(f"{scheme}://{given}{proxy.address}")
        (first, remedy), (second, _) = failure(feed, url), failure(feed, url)
        assert (first, second, "user:password@" in remedy, proxy.connections) == (cause, cause, True, 1)


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        ("403 Forbidden", "the proxy does not allow Acme (HTTP 403)"),
        ("502 Bad Gateway", "the proxy could not reach Acme"),
    ],
)
def test_a_proxys_refusal_is_not_laid_at_the_services_door(feed, acme, company, proxied, refusal, cause):
    with HttpProxy() as proxy:
        proxy.refusal = refusal
        proxied(proxy.address)
        assert failure(feed, serve_tls(acme, company))[0] == cause


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        (f"http://{LOGIN}@127.0.0.1:1", "Acme could not be reached through the proxy"),
        (f"socks4://{LOGIN}@127.0.0.1:1", "the proxy's address is not that of an HTTP or SOCKS5 proxy"),
        ("http://127.0.0.1:port", "the proxy's address is not that of an HTTP or SOCKS5 proxy"),
    ],
)
def test_a_wrong_proxy_setting_is_named(feed, acme, proxied, address, cause):
    proxied(address)
    said, remedy = failure(feed, acme.url)
    assert (said, "ALL_PROXY" in remedy) == (cause, True)


def test_an_http_proxy_that_is_set_as_socks_is_named(feed, acme, proxied):
    with HttpProxy() as proxy:
        proxy.admit = lambda client: (client.recv(99), client.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n"))
        proxied(f"socks5://{proxy.address}")
        assert failure(feed, acme.url)[0] == "the proxy does not speak SOCKS5"


def test_a_silent_socks_proxy_has_a_deadline_and_nothing_counts_as_sent(acme, proxied, monkeypatch):
    monkeypatch.setenv("TOOL_ACME_TIMEOUT", "0.1")
    with SilentProxy() as proxy, pytest.raises(Unreachable):
        proxied(f"socks5://{proxy.address}")
        Client(TERMS).request("GET", acme.url)


def test_a_request_reported_as_unsent_does_not_leave_later(acme, monkeypatch):
    monkeypatch.setenv("TOOL_ACME_TIMEOUT", "0.05")
    look_up, answered, before = socket.getaddrinfo, threading.Event(), set(threading.enumerate())
    monkeypatch.setattr(socket, "getaddrinfo", lambda *asked: answered.wait(5) and look_up(*asked))
    with pytest.raises(Unreachable):
        Client(TERMS).request("POST", acme.url)
    (left_behind,) = set(threading.enumerate()) - before
    answered.set()
    left_behind.join(5)
    assert (left_behind.is_alive(), acme.requests) == (False, [])


def test_a_companys_certificate_authority_is_named_as_the_cause(feed, acme, company):
    cause, remedy = failure(feed, serve_tls(acme, company))
    assert cause.startswith("Acme's certificate is not trusted")
    assert ("SSL_CERT_FILE" in remedy, acme.requests) == (True, [])


def test_a_trusted_authoritys_certificate_for_another_host_is_refused(feed, acme, company, trusted):
    cause, _ = failure(feed, serve_tls(acme, company, "other.test"))
    assert (cause.startswith("Acme's certificate is not trusted"), acme.requests) == (True, [])


@pytest.mark.parametrize(
    ("name", "fault"),
    [("gone.pem", "no readable file"), (".", "no readable file"), ("notes", "a file with no certificate")],
)
def test_ssl_cert_file_that_gives_no_certificate_is_named(feed, acme, monkeypatch, tmp_path, name, fault):
    write(tmp_path, {"notes": "none here"})
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / name))
    assert failure(feed, acme.url)[0] == f"SSL_CERT_FILE names {fault}"


def test_headers_that_trickle_have_a_deadline(feed, acme, url, monkeypatch):
    monkeypatch.setenv("TOOL_ACME_TIMEOUT", "0.1")
    acme.otherwise = trickled_headers
    assert failure(feed, url) == (
        "Acme did not answer within 0.1 seconds",
        "try again later, or raise TOOL_ACME_TIMEOUT",
    )


def test_telegram_has_the_same_deadline_and_proxy(phone, proxied, monkeypatch):
    monkeypatch.setenv("TOOL_TELEGRAM_TIMEOUT", "0.2")
    phone.replies["sendMessage"] = trickled_headers
    with (
        SocksProxy() as proxy,
        BotApi(TOKEN) as api,
        pytest.raises(Unavailable, match="not answer") as raised,
    ):
        proxied(f"socks5://{proxy.address}", "[::1]")
        api.send_message("1", "Once only")
    assert (isinstance(raised.value, NotTaken), proxy.ports) == (False, [phone.server_port])


@pytest.mark.parametrize(
    "address", ["http://127.0.0.1:port", "http://127.0.0.1:99999999999999999999", "http://"]
)
def test_an_address_that_is_no_url_is_named(feed, address):
    assert failure(feed, address) == ("the address set for Acme is not a valid URL", "correct TOOL_ACME_URL")


@pytest.mark.parametrize("usual_rate", [200, 0.01])
def test_a_network_that_comes_up_late_is_waited_for_at_any_rate(tmp_path, awaited, monkeypatch, usual_rate):
    monkeypatch.setenv("TOOL_ACME_RATE", "200")
    feed = Feed(tmp_path, TERMS._replace(per_second=usual_rate), offline=False)
    awaited(20)
    with LateServer() as server:
        server.otherwise = b"data"
        threading.Timer(0.4, server.come_up).start()
        assert feed.download(server.url) == b"data"


def test_the_wait_for_the_network_costs_none_of_a_keys_allowance(acme, awaited, monkeypatch, tmp_path):
    look_up, failures = socket.getaddrinfo, [socket.gaierror(socket.EAI_AGAIN, "No name server yet")] * 6

    def waking_up(*asked):
        if failures:
            raise failures.pop()
        return look_up(*asked)

    monkeypatch.setattr(socket, "getaddrinfo", waking_up)
    awaited(20)
    feed = Feed(tmp_path, TERMS._replace(quotas=((2, 3600),)), offline=False)
    assert [feed.download(acme.url), feed.download(acme.url)] == [b"data", b"data"]


@pytest.mark.parametrize("ended_by", ["time", "another service"])
def test_the_wait_for_the_network_ends(feed, acme, awaited, ended_by):
    awaited(0.2 if ended_by == "time" else 600)
    with ThreadPoolExecutor() as pool:
        failed = pool.submit(failure, feed, "http://127.0.0.1:1")
        if ended_by != "time":
            Client(TERMS).request("GET", acme.url)
        try:
            assert failed.result(20) == ("Acme could not be reached", "check the network, and try again")
        finally:
            feed.stop()


def test_once_the_wait_has_shown_the_machine_to_be_offline_nothing_more_is_tried(feed, acme, awaited):
    awaited(0.1)
    assert failure(feed, "http://127.0.0.1:1") == failure(feed, acme.url)
    assert acme.requests == []


def test_429s_are_met_with_pauses_that_double_until_patience_is_spent(feed, acme):
    acme.otherwise = status(429)
    assert failure(feed, acme.url)[0] == "Acme is refusing requests (HTTP 429)"
    assert failure(feed, acme.url)[0] == "Acme is refusing requests (HTTP 429)"
    times = [each["time"] for each in acme.requests]
    for earlier, later, least in zip(times[:-1], times[1:], (0.01, 0.02, 0.04, 0.08, 0.16), strict=True):
        assert later - earlier >= least


def test_workers_that_meet_one_refusal_together_spend_one_step_of_patience(acme, monkeypatch, feed):
    monkeypatch.setenv("TOOL_ACME_PATIENCE", "3")
    acme.latency, acme.otherwise = 0.05, refusing_for(0.6, status(200, b"data"))
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(feed.download, (f"{acme.url}/{number}" for number in range(8)))) == {b"data"}


def test_a_success_renews_patience(feed, acme):
    for _ in range(3):
        acme.replies["/"] = [status(429)] * 3 + [b"data"]
        assert feed.download(acme.url) == b"data"


def test_stopping_ends_a_long_pause(feed, acme):
    acme.otherwise = status(429, Retry_After=30)
    with ThreadPoolExecutor() as pool:
        failed = pool.submit(failure, feed, acme.url)
        while not acme.requests:
            time.sleep(0.01)
        feed.stop()
        assert failed.result(15)[0] == "the fetch was stopped"


def test_one_silent_request_among_answered_ones_is_tried_again(acme, monkeypatch, tmp_path):
    monkeypatch.setenv("TOOL_ACME_TIMEOUT", "0.5")
    feed = Feed(tmp_path, TERMS._replace(refuses_by_silence=True), offline=False)
    acme.replies["/slow"] = [hang, b"late"]
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(feed.download, f"{acme.url}/slow")
        while not acme.requests:
            time.sleep(0.01)
        assert (feed.download(acme.url), slow.result()) == (b"data", b"late")
