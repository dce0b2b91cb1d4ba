"""The HTTP client of every service: one request, within a deadline, with each failure put into words."""

import logging
import ssl
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from typing import Any, NamedTuple

import httpx
from socksio import SOCKSError

from tool.core import config
from tool.core.text import outside_text
from tool.net import route, waking
from tool.net.route import PROXY_SETTINGS
from tool.net.terms import NOT_THE_SERVICE, TRY_LATER, Barred, Terms, Unavailable

# At INFO httpx logs each URL, and some hold a key.
logging.getLogger("httpx").setLevel(logging.WARNING)

MAX_REPLY_BYTES = 32 * 2**20
_PROXY_LOGIN = f"put your user name and password in {PROXY_SETTINGS}, as user:password@host:port"


class Passing(Unavailable):
    """A failure that a second try may not meet."""


class Unreachable(Passing):
    """No connection was made, so nothing was sent."""


class Silent(Passing):
    """The request was sent, and no whole reply came in time."""


class Misaddressed(Barred):
    """The service's URL setting is no URL."""


class Reply(NamedTuple):
    status: int
    body: bytes
    headers: Mapping[str, str]


class Client:
    """Safe to use from several threads. It follows no redirect, which could carry a key to another host."""

    def __init__(self, terms: Terms, auth: httpx.Auth | None = None) -> None:
        self._terms, self._auth = terms, auth
        self._agent = terms.user_agent()
        self._timeout = config.service_number(terms.key, "TIMEOUT", terms.timeout)
        self._lock = threading.Lock()
        self._by_host: dict[bytes, tuple[httpx.Client, bool]] = {}

    def close(self) -> None:
        for client, _ in self._by_host.values():
            client.close()

    def request(self, method: str, url: str, *, held: float = 0, **content: Any) -> Reply:
        """Raises only Unavailable. `held` is how many seconds the service was asked to hold back its answer."""
        is_proxied = False
        try:
            address = httpx.URL(url)
            if self._terms.secret_query:
                address = address.copy_merge_params(self._terms.secret_query)
            client, is_proxied = self._client_for(address)
            exchange = _Exchange(self._terms.name, self._timeout + held)
            reply = exchange.run(client, method, address, content)
        except (httpx.HTTPError, httpx.InvalidURL, SOCKSError, UnicodeError, OverflowError) as error:
            # httpx's own errors may quote the URL.
            raise self._failure(error, is_proxied=is_proxied) from None
        if reply.status == 407:
            raise _proxy_failure(self._terms.name, "407")
        waking.end()
        return reply

    def _client_for(self, address: httpx.URL) -> tuple[httpx.Client, bool]:
        """And whether it goes through a proxy."""
        with self._lock:
            if address.netloc not in self._by_host:
                proxy = route.proxy_for(address)
                client = httpx.Client(
                    headers={**({"User-Agent": self._agent} if self._agent else {}), **self._terms.headers},
                    auth=self._auth,
                    verify=route.certificates(),
                    proxy=proxy,
                    trust_env=False,
                )
                self._by_host[address.netloc] = client, proxy is not None
            return self._by_host[address.netloc]

    def _failure(self, error: Exception, *, is_proxied: bool) -> Unavailable:
        name, key = self._terms.name, self._terms.key
        for cause in _causes(error):
            if isinstance(cause, ssl.SSLCertVerificationError):
                return _untrusted(name, cause)
        match error:
            case httpx.ProxyError():
                return _proxy_failure(name, str(error))
            case SOCKSError():
                return Barred("the proxy does not speak SOCKS5", f"correct {PROXY_SETTINGS}")
            case httpx.ConnectError() | httpx.ConnectTimeout() if is_proxied:
                return Unreachable(
                    f"{name} could not be reached through the proxy",
                    f"check that the proxy in {PROXY_SETTINGS} is running, or unset it",
                )
            case httpx.ConnectError() | httpx.ConnectTimeout():
                return Unreachable(f"{name} could not be reached", "check the network, and try again")
            case httpx.TimeoutException():
                remedy = f"{TRY_LATER}, or raise TOOL_{key}_TIMEOUT"
                return Silent(
                    f"{name} did not answer within {self._timeout:g} seconds",
                    self._terms.remedy_for_refusal() if self._terms.refuses_by_silence else remedy,
                )
            case httpx.HTTPError() if not isinstance(error, httpx.UnsupportedProtocol):
                return Passing(f"{name} broke off its reply", TRY_LATER)
        return Misaddressed(f"the address set for {name} is not a valid URL", f"correct TOOL_{key}_URL")


class _Exchange:
    """One request, on a thread that the caller leaves behind at the deadline.

    httpx times each read by itself, and a name's look-up and a SOCKS handshake not at all.
    """

    def __init__(self, name: str, timeout: float) -> None:
        self._name, self._timeout = name, timeout
        self._reply: Future[Reply] = Future()
        self._is_sent = self._is_abandoned = False

    def run(self, client: httpx.Client, method: str, url: httpx.URL, content: dict[str, Any]) -> Reply:
        def work() -> None:
            try:
                with client.stream(
                    method, url, timeout=self._timeout, extensions={"trace": self._trace}, **content
                ) as response:
                    self._reply.set_result(
                        Reply(response.status_code, self._body(response), response.headers)
                    )
            except Exception as error:
                self._reply.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        try:
            return self._reply.result(2 * self._timeout)
        except TimeoutError:
            self._is_abandoned = True
            raise (httpx.ReadTimeout if self._is_sent else httpx.ConnectTimeout)("") from None

    def _trace(self, event: str, details: Mapping[str, Any]) -> None:
        """A request that was reported as not sent must not leave later."""
        if event.endswith("send_request_headers.started") and details["request"].method != b"CONNECT":
            self._is_sent = True
            self._stop_if_abandoned()

    def _body(self, response: httpx.Response) -> bytes:
        body = bytearray()
        for chunk in response.iter_bytes():
            self._stop_if_abandoned()
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                raise Unavailable(f"{self._name} sent more than {MAX_REPLY_BYTES >> 20} MB", NOT_THE_SERVICE)
        return bytes(body)

    def _stop_if_abandoned(self) -> None:
        if self._is_abandoned:
            raise httpx.ReadTimeout("")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _untrusted(name: str, error: ssl.SSLCertVerificationError) -> Barred:
    said = outside_text(getattr(error, "verify_message", None) or "", 100).rstrip(".")
    return Barred(
        f"{name}'s certificate is not trusted" + (f" ({said})" if said else ""),
        "if your network inspects TLS, add its certificate authority to the system's, or name its file in "
        "SSL_CERT_FILE; otherwise check this computer's clock, and whether the Wi-Fi wants a login",
    )


def _proxy_failure(name: str, said: str) -> Unavailable:
    """httpx has only words for this: an HTTP proxy's status line, or its own account of a SOCKS reply."""
    if said.startswith("407"):
        return Barred("the proxy asks for a login (HTTP 407)", _PROXY_LOGIN)
    if "password" in said.lower() or said.startswith("Requested"):
        return Barred("the SOCKS proxy asks for a login", _PROXY_LOGIN)
    remedy = f"have the proxy allow {name}, or list its hosts in NO_PROXY"
    if said.startswith("4"):
        return Barred(f"the proxy does not allow {name} (HTTP {said[:3]})", remedy)
    return Unreachable(f"the proxy could not reach {name}", f"check the network, or {remedy}")
