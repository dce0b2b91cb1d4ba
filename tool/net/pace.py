"""When a service's next request may leave."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue

from filelock import FileLock

from tool.core import config
from tool.net.terms import Terms

# Requests that leave evenly spaced do not arrive so.
_MARGIN = 1.05
_MOST_SLOWED = 4
# A process that is suspended in its turn holds up the others only so long.
_MOST_SECONDS_FOR_OTHERS = 2


class Pace:
    """Safe to use from several threads. Setting `stopped` ends its waits."""

    def __init__(self, terms: Terms, stopped: threading.Event) -> None:
        rate = config.service_number(terms.key, "RATE", terms.per_second)
        self.usual_interval = self._interval = _MARGIN / rate
        self._key, self._stopped = terms.key, stopped
        self._next_in_line, self._lock = threading.Lock(), threading.Lock()
        self._left_at = self._paused_until = self._slowed_at = float("-inf")
        # A rate above the limit is set for a mirror or a stand-in, which does not have that limit.
        self._is_policed = rate <= terms.blocks_above
        # When each of the limit's places comes free.
        self._places: SimpleQueue[float] = SimpleQueue()
        for _ in range(terms.blocks_above):
            self._places.put(self._left_at)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Around one request."""
        with self._next_in_line:
            if self._is_policed:
                self._wait_for_a_place()
            else:
                self._wait(self._left_at)
        try:
            yield
        finally:
            # Counted from the reply, since the request may have arrived at any moment until then.
            if self._is_policed:
                self._places.put(time.monotonic() + 1)

    def pause(self, seconds: float) -> None:
        with self._lock:
            self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def slow_down(self, began: float) -> None:
        """Halve the pace for good, unless the refused request `began` before the last halving."""
        with self._lock:
            if began > self._slowed_at:
                self._slowed_at = time.monotonic()
                self._interval = min(2 * self._interval, _MOST_SLOWED * self.usual_interval)

    def _wait_for_a_place(self) -> None:
        """The limit is the machine's, so the user's processes take turns at waiting out an interval."""
        with ExitStack() as stack:
            # A sandbox may bar the state folder.
            with suppress(OSError):
                lock = FileLock(config.state_folder() / f"{self._key.lower()}.lock")
                stack.enter_context(lock.acquire(_MOST_SECONDS_FOR_OTHERS, poll_interval=0.005))
            self._wait(time.monotonic(), self._places.get())

    def _wait(self, since: float, not_before: float = float("-inf")) -> None:
        """A refusal meanwhile can lengthen the interval and the pause."""
        while (left := max(since + self._interval, not_before, self._paused_until) - time.monotonic()) > 0:
            if self._stopped.wait(left):
                return
        self._left_at = time.monotonic()
