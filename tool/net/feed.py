"""A service behind the book's cache: what is still good is not asked for again, and offline nothing is."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from tool.core import clock, config
from tool.core.doubts import Doubt
from tool.net.cache import Recording, ReplyCache
from tool.net.terms import NOT_THE_SERVICE, TRY_LATER, Barred, Offline, Refused, Terms, Unavailable

if TYPE_CHECKING:
    from tool.net.service import Service

T = TypeVar("T")
Freshness = Callable[[Recording], bool]
OFFLINE = Doubt("the gather ran offline", "gather again without --offline")


def for_good(_: Recording) -> bool:
    return True


def within(span: timedelta) -> Freshness:
    return lambda recording: timedelta(0) <= clock.now() - recording.fetched < span


def same_day(recording: Recording) -> bool:
    return recording.fetched.date() == clock.today()


class Feed:
    """Safe to use from several threads."""

    def __init__(self, root: Path, terms: Terms, *, offline: bool) -> None:
        self.terms = terms
        self.offline = offline
        self.cache = ReplyCache(root, terms.key.lower())
        self._lock = threading.Lock()
        self._service: Service | None = None
        self._is_patient = self._reuses = True
        self._stopped: Unavailable | None = None
        self.failures: set[Doubt] = set()

    def read(self, key: str, url: str, parse: Callable[[Recording], T], fresh: Freshness) -> T:
        """The parsed reply. `key` is its file name in the cache, and only a reply that parses is kept.

        `parse` raises Unavailable or ValueError for a body that is not what was asked for. Offline, the cached
        reply is used however old it is, so anything that counts up to a day must look at when it was fetched.
        """
        cached, public = self.cache.get(key), config.public_url(url)
        if cached and self._can_use(cached, public, fresh):
            return self._parsed(cached, parse)
        if self.offline:
            raise Offline.of(OFFLINE)
        with self._noting_failure():
            recording = Recording(public, clock.now(), self.download(url))
            parsed = self._parsed(recording, parse)
        self.cache.put(key, recording)
        return parsed

    def read_if_any(
        self, key: str, url: str, parse: Callable[[Recording], T], fresh: Freshness, still_absent: Freshness
    ) -> T | None:
        """As `read`, but a 404 is an answer too: None. It is kept unless there has been a reply before."""
        mark, public = f"absent-{key}", config.public_url(url)
        absent = self.cache.get(mark)
        if absent and self._can_use(absent, public, still_absent) and not self.cache.get(key):
            return None
        try:
            return self.read(key, url, parse, fresh)
        except Refused as refusal:
            if refusal.status != 404:
                raise
        self.cache.put(mark, Recording(public, clock.now(), b""))
        return None

    def download(self, url: str) -> bytes:
        # Imported here so that a gather with nothing to fetch does not load httpx.
        from tool.net.service import Service

        with self._noting_failure():
            with self._lock:
                if self._stopped:
                    raise Unavailable.of(self._stopped.doubt)
                self._service = self._service or Service(self.terms, is_patient=self._is_patient)
            reply = self._service.get(url)
            if reply.status != 200:
                raise self._refusal(reply.status, reply.body)
        return reply.body

    def lose_patience(self) -> None:
        """For a caller that only asks whether the service works: the first 429 is then the answer."""
        self._is_patient = False

    def distrust_cache(self) -> None:
        """For a caller that suspects the last reply."""
        self._reuses = False

    def stop(self, failure: Unavailable | None = None) -> None:
        with self._lock:
            self._stopped = self._stopped or failure or Unavailable("the fetch was stopped")
            if self._service:
                self._service.stop(self._stopped)

    def _can_use(self, cached: Recording, url: str, fresh: Freshness) -> bool:
        return self.offline or (self._reuses and cached.url == url and fresh(cached))

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except Unavailable as failure:
            self.failures.add(failure.doubt)
            if isinstance(failure, Barred):
                self.stop(failure)
            raise

    def _refusal(self, status: int, body: bytes) -> Unavailable:
        terms = self.terms
        if terms.explain and (explained := terms.explain(status, body)):
            return explained
        if status in (401, 403):
            return Refused(terms.name, status, body, terms.remedy_for_refusal())
        return Refused(terms.name, status, body, NOT_THE_SERVICE if 300 <= status < 400 else TRY_LATER)

    def _parsed(self, recording: Recording, parse: Callable[[Recording], T]) -> T:
        try:
            return parse(recording)
        except ValueError:
            raise Unavailable(
                f"{self.terms.name}'s reply was not the data asked for", NOT_THE_SERVICE
            ) from None
