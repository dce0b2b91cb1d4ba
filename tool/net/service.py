"""One outside service: its rate limit, retries, and giving up on it for the rest of a run."""

import threading
import time
from contextlib import suppress
from typing import NamedTuple

import httpx
from pyrate_limiter import Limiter, Rate
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from tool import __version__
from tool.core import config

WORKERS = 4
ATTEMPTS = 3
MAX_REFUSALS = 3
MAX_PAUSE_SECONDS = 30
MAX_REPLY_BYTES = 32 * 2**20


class Unavailable(Exception):
    """The data could not be had. The message says why, and never holds a URL."""


class _Passing(Unavailable):
    """A failure that a second try may not meet."""


class Reply(NamedTuple):
    status: int
    body: bytes


class Service:
    def __init__(self, key: str, name: str, per_second: float) -> None:
        self.name = name
        self._interval = 1 / config.service_number(key, "RATE", per_second)
        self._timeout = config.service_number(key, "TIMEOUT", 10)
        self._limiter = Limiter(Rate(1, max(1, round(self._interval * 1000))), buffer_ms=1)
        self._client = httpx.Client(
            headers={"User-Agent": f"thesisbook/{__version__}"}, timeout=self._timeout
        )
        self._lock = threading.Lock()
        self._paused_until = 0.0
        self._refusals = 0
        self._failing: set[str] = set()
        self._given_up = ""

    def get(self, url: str) -> Reply:
        """Any answer that is about the request itself, such as 200 or 404. Safe to call from several threads."""
        retrying = Retrying(
            retry=retry_if_exception_type(_Passing),
            stop=stop_after_attempt(ATTEMPTS),
            wait=self._backoff,
            reraise=True,
        )
        try:
            return retrying(self._try, url)
        except _Passing as failure:
            # With nothing but failures from every worker, it is the service that is down, not one symbol.
            if len(self._failing) >= WORKERS:
                self._given_up = str(failure)
            raise

    def stop(self) -> None:
        self._given_up = self._given_up or "the fetch was stopped"

    def _backoff(self, state: RetryCallState) -> float:
        return float(min(self._interval, 1) * 2 ** (state.attempt_number - 1))

    def _try(self, url: str) -> Reply:
        self._take_turn()
        try:
            reply = self._request(url)
        except _Passing:
            with self._lock:
                self._failing.add(url)
            raise
        with self._lock:
            self._refusals = 0
            self._failing.clear()
        return reply

    def _take_turn(self) -> None:
        while not self._given_up:
            time.sleep(max(0, self._paused_until - time.monotonic()))
            self._limiter.try_acquire()
            if not self._given_up and time.monotonic() >= self._paused_until:
                return
        raise Unavailable(self._given_up)

    def _request(self, url: str) -> Reply:
        # httpx times each read, so a reply that trickles in needs a deadline of its own.
        deadline = time.monotonic() + 2 * self._timeout
        body = bytearray()
        try:
            with self._client.stream("GET", url) as response:
                self._check_status(response)
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        raise Unavailable(f"{self.name} sent more than {MAX_REPLY_BYTES >> 20} MB")
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("")
        except httpx.TimeoutException:
            raise _Passing(f"{self.name} did not answer within {self._timeout:g} seconds") from None
        except httpx.ConnectError:
            raise _Passing(f"{self.name} could not be reached") from None
        except httpx.HTTPError:
            raise _Passing(f"{self.name} broke off its reply") from None
        except httpx.InvalidURL:
            raise Unavailable(f"the address set for {self.name} is not a valid URL") from None
        return Reply(response.status_code, bytes(body))

    def _check_status(self, response: httpx.Response) -> None:
        status = response.status_code
        if status != 429 and status < 500:
            return
        message = f"{self.name} {'is refusing requests' if status == 429 else 'has a fault'} (HTTP {status})"
        pause = 0
        with suppress(ValueError):
            pause = int(response.headers.get("Retry-After", ""))
        with self._lock:
            self._refusals += status == 429 and not pause
            if pause > MAX_PAUSE_SECONDS or self._refusals >= MAX_REFUSALS:
                self._given_up = message
                raise Unavailable(message)
            self._paused_until = max(self._paused_until, time.monotonic() + pause)
        raise _Passing(message)
