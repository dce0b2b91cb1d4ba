"""One outside service: its allowance, retries, and giving up on it for the rest of a run."""

import hashlib
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

import httpx
from pyrate_limiter import Limiter, Rate, SQLiteBucket
from tenacity import Retrying, retry_if_exception_type

from tool.core import config
from tool.net import waking
from tool.net.client import Client, Passing, Reply, Silent, Unreachable
from tool.net.pace import Pace
from tool.net.terms import TRY_LATER, Barred, Terms, Unavailable

WORKERS = 4
ATTEMPTS = 3
MAX_PAUSE_SECONDS = 30
# The pauses after 429s in a row, as shares of the service's patience: of a minute, from 2 to 31 seconds.
_BACK_OFF = tuple(2**step / 31 for step in range(5))
# Others' successes begin the back-off anew, so one request may meet more 429s than it has steps.
_MOST_THROTTLED = 12
_QUOTAS = "quotas.sqlite"


class _Throttled(Passing):
    """A 429 that names no time."""


@dataclass
class _Tries:
    """What one request has met so far."""

    failed: int = 0
    throttled: int = 0
    unsent: int = 0
    was_unsent: bool = False

    def are_spent(self) -> bool:
        return self.failed >= ATTEMPTS or self.throttled >= _MOST_THROTTLED


class Service:
    """Safe to use from several threads."""

    def __init__(self, terms: Terms, auth: httpx.Auth | None = None, *, is_patient: bool = True) -> None:
        self.name = terms.name
        self._terms = terms
        self._patience = (
            config.service_number(terms.key, "PATIENCE", terms.patience, least=0) if is_patient else 0
        )
        self._quota = _quota_of(terms) if terms.quotas else None
        self._client = Client(terms, auth)
        self._lock = threading.Lock()
        self._answered_at = self._throttled_at = 0.0
        self._back_offs = 0
        self._failing: set[str] = set()
        self._given_up: Unavailable | None = None
        self._stopped = threading.Event()
        self._pace = Pace(terms, self._stopped)

    def get(self, url: str) -> Reply:
        """Any answer that is about the request itself, such as 200 or 404."""
        return self._send(url, None)

    def post(self, url: str, form: Mapping[str, str]) -> Reply:
        """Only for a request that is safe to repeat."""
        return self._send(url, form)

    def stop(self, failure: Unavailable) -> None:
        """Every later request fails so, and those that are waiting do at once."""
        self._given_up = self._given_up or failure
        self._stopped.set()

    def _send(self, url: str, form: Mapping[str, str] | None) -> Reply:
        tries = _Tries()
        retrying = Retrying(
            retry=retry_if_exception_type(Passing),
            stop=lambda _: tries.are_spent(),
            wait=lambda _: min(self._pace.usual_interval, 1) * 2 ** (tries.failed - 1),
            sleep=self._sleep,
            reraise=True,
        )
        try:
            return retrying(self._try, url, form, tries)
        except Barred as failure:
            self.stop(failure)
            raise
        except Passing as failure:
            # With nothing but failures from every worker, it is the service that is down, not one symbol.
            if len(self._failing) >= WORKERS:
                self.stop(failure)
            raise

    def _try(self, url: str, form: Mapping[str, str] | None, tries: _Tries) -> Reply:
        self._refuse_if_given_up()
        if not tries.was_unsent:
            self._draw_on_quota()
        try:
            with self._pace.turn():
                self._refuse_if_given_up()
                began, tries.was_unsent = time.monotonic(), False
                reply = self._client.request("GET" if form is None else "POST", url, data=form)
            self._check(reply, began)
        except _Throttled:
            tries.throttled += 1
            raise
        except Passing as failure:
            self._count(failure, url, tries, began)
            raise
        with self._lock:
            self._answered_at = time.monotonic()
            self._failing.clear()
            if began > self._throttled_at:
                self._back_offs = 0
        return reply

    def _count(self, failure: Passing, url: str, tries: _Tries, began: float) -> None:
        tries.was_unsent = isinstance(failure, Unreachable)
        if tries.was_unsent:
            tries.unsent += 1
            if waking.is_awaited():
                return
        tries.failed += 1
        self._failing.add(url)
        is_offline = tries.unsent >= ATTEMPTS and waking.is_unanswered()
        is_ignored = (
            isinstance(failure, Silent) and self._terms.refuses_by_silence and self._answered_at < began
        )
        if is_offline or is_ignored:
            self.stop(failure)

    def _draw_on_quota(self) -> None:
        with _counting(self.name):
            is_used_up = self._quota and not self._quota.try_acquire(blocking=False)
        if is_used_up:
            raise Unavailable(
                f"{self.name}'s free allowance is used up for now", "a later gather fetches the rest"
            )

    def _refuse_if_given_up(self) -> None:
        if self._given_up:
            raise Unavailable.of(self._given_up.doubt)

    def _sleep(self, seconds: float) -> None:
        self._stopped.wait(max(0, seconds))

    def _check(self, reply: Reply, began: float) -> None:
        status, terms = reply.status, self._terms
        if status in terms.fatal:
            raise Barred(f"{terms.fatal[status]} (HTTP {status})", terms.remedy_for_refusal())
        if status != 429 and status < 500:
            return
        cause, remedy = f"{self.name} has a fault (HTTP {status})", TRY_LATER
        if status == 429:
            cause = f"{self.name} is refusing requests (HTTP 429)"
            remedy = f"{TRY_LATER}, and if it lasts lower TOOL_{terms.key}_RATE or set TOOL_{terms.key}_AGENT"
            if terms.blocks_above:
                # It is a block, which lasts for as long as the service says.
                remedy = terms.remedy_for_refusal()
        pause = _pause_asked(reply.headers)
        if pause > MAX_PAUSE_SECONDS:
            raise Barred(cause, remedy)
        if status == 429 or pause:
            self._pace.slow_down(began)
        if status == 429 and not pause:
            raise _Throttled(cause, remedy) if self._back_off(began) else Barred(cause, remedy)
        self._pace.pause(pause)
        raise Passing(cause, remedy)

    def _back_off(self, began: float) -> bool:
        """Pause every worker, for longer each time. False once patience has run out."""
        with self._lock:
            # A request that was already under way at the last 429 met the same refusal.
            if began > self._throttled_at:
                if not self._patience or self._back_offs == len(_BACK_OFF):
                    return False
                self._throttled_at = time.monotonic()
                self._pace.pause(self._patience * _BACK_OFF[self._back_offs])
                self._back_offs += 1
            return True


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
    with _counting(terms.name):
        bucket = SQLiteBucket.init_from_file(
            [Rate(count, seconds * 1000) for count, seconds in terms.quotas],
            table=f"{terms.key}_{hashlib.sha256(whose.encode()).hexdigest()[:8]}",
            db_path=str(config.state_folder() / _QUOTAS),
        )
    return Limiter(bucket)


@contextmanager
def _counting(name: str) -> Iterator[None]:
    """A request that cannot be counted is not made."""
    try:
        yield
    except sqlite3.Error as error:
        raise Unavailable(
            f"{name}'s requests cannot be counted against its allowance ({error})",
            f"free some room on the disk, or delete {_QUOTAS} from the state folder",
        ) from None
