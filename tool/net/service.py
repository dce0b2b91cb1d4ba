"""One outside service: its rate limit, retries, and giving up on it for the rest of a run."""

import hashlib
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import NamedTuple

import httpx
from pyrate_limiter import Limiter, Rate, SQLiteBucket
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from tool.core import config
from tool.net.terms import Terms, Unavailable

WORKERS = 4
ATTEMPTS = 3
MAX_PAUSE_SECONDS = 30
MAX_REPLY_BYTES = 32 * 2**20
# Requests that leave evenly spaced do not arrive so.
_MARGIN = 1.05


class _Passing(Unavailable):
    """A failure that a second try may not meet."""


class Reply(NamedTuple):
    status: int
    body: bytes


class Service:
    """Safe to use from several threads. It follows no redirect, which could carry a key to another host."""

    def __init__(self, terms: Terms, auth: httpx.Auth | None = None) -> None:
        self.name = terms.name
        self._terms = terms
        self._interval = _MARGIN / config.service_number(terms.key, "RATE", terms.per_second)
        self._timeout = config.service_number(terms.key, "TIMEOUT", terms.timeout)
        self._limiter = Limiter(Rate(1, max(1, round(self._interval * 1000))), buffer_ms=1)
        self._quota = _quota_of(terms) if terms.quotas else None
        agent = terms.user_agent()
        self._client = httpx.Client(
            headers={**({"User-Agent": agent} if agent else {}), **terms.headers},
            timeout=self._timeout,
            auth=auth,
        )
        self._lock = threading.Lock()
        self._paused_until = 0.0
        self._refusals = 0
        self._failing: set[str] = set()
        self._given_up = ""

    def get(self, url: str) -> Reply:
        """Any answer that is about the request itself, such as 200 or 404."""
        return self._send(url, None)

    def post(self, url: str, form: Mapping[str, str]) -> Reply:
        """Only for a request that is safe to repeat."""
        return self._send(url, form)

    def _send(self, url: str, form: Mapping[str, str] | None) -> Reply:
        retrying = Retrying(
            retry=retry_if_exception_type(_Passing),
            stop=stop_after_attempt(ATTEMPTS),
            wait=self._backoff,
            reraise=True,
        )
        try:
            return retrying(self._try, url, form)
        except _Passing as failure:
            # With nothing but failures from every worker, it is the service that is down, not one symbol.
            if len(self._failing) >= WORKERS:
                self._given_up = str(failure)
            raise

    def stop(self, reason: str = "the fetch was stopped") -> None:
        self._given_up = self._given_up or reason

    def _backoff(self, state: RetryCallState) -> float:
        return float(min(self._interval, 1) * 2 ** (state.attempt_number - 1))

    def _try(self, url: str, form: Mapping[str, str] | None) -> Reply:
        self._take_turn()
        try:
            reply = self._request(url, form)
        except _Passing:
            with self._lock:
                self._failing.add(url)
            raise
        with self._lock:
            self._refusals = 0
            self._failing.clear()
        return reply

    def _take_turn(self) -> None:
        if self._quota and not self._given_up and not self._quota.try_acquire(blocking=False):
            raise Unavailable(
                f"{self.name}'s free allowance is used up for now; a later gather fetches the rest"
            )
        while not self._given_up:
            time.sleep(max(0, self._paused_until - time.monotonic()))
            self._limiter.try_acquire()
            if not self._given_up and time.monotonic() >= self._paused_until:
                return
        raise Unavailable(self._given_up)

    def _request(self, url: str, form: Mapping[str, str] | None) -> Reply:
        # httpx times each read, so a reply that trickles in needs a deadline of its own.
        deadline = time.monotonic() + 2 * self._timeout
        body = bytearray()
        try:
            secrets = self._terms.secret_query
            with self._client.stream(
                "GET" if form is None else "POST",
                httpx.URL(url).copy_merge_params(secrets) if secrets else url,
                data=form,
            ) as response:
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
        if status in self._terms.fatal:
            self._given_up = f"{self._terms.fatal[status]} (HTTP {status})"
            raise Unavailable(self._given_up)
        if status != 429 and status < 500:
            return
        message = f"{self.name} {'is refusing requests' if status == 429 else 'has a fault'} (HTTP {status})"
        pause = _pause_asked(response.headers)
        with self._lock:
            self._refusals += status == 429 and not pause
            if pause > MAX_PAUSE_SECONDS or self._refusals >= self._terms.patience:
                self._given_up = message
                raise Unavailable(message)
            self._paused_until = max(self._paused_until, time.monotonic() + pause)
        raise _Passing(message)


def _pause_asked(headers: Mapping[str, str]) -> float:
    """Retry-After is a number of seconds or a date."""
    asked = headers.get("Retry-After", "")
    with suppress(ValueError):
        return (
            int(asked) if asked.isdigit() else max(0, parsedate_to_datetime(asked).timestamp() - time.time())
        )
    return 0


def _quota_of(terms: Terms) -> Limiter:
    """One for each key and address, shared by all the user's books."""
    whose = repr((dict(terms.headers), config.setting(terms.key, "URL")))
    bucket = SQLiteBucket.init_from_file(
        [Rate(count, seconds * 1000) for count, seconds in terms.quotas],
        table=f"{terms.key}_{hashlib.sha256(whose.encode()).hexdigest()[:8]}",
        db_path=str(config.state_folder() / "quotas.sqlite"),
    )
    return Limiter(bucket)
