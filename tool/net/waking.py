"""Waiting for a network that is not up yet, as on a laptop that has just woken.

Nothing tells that from a machine that is offline, so the wait is bounded, and shared by all services.
It ends as soon as any one of them is reached.
"""

import time
from typing import NamedTuple

from tool.core import config

ATTENDED_SECONDS = 10
UNATTENDED_SECONDS = 120


class _Wait(NamedTuple):
    began: float
    seconds: float


_wait = _NO_WAIT = _Wait(0, 0)


def allow(seconds: float) -> None:
    """From now, failed connections are waited out for so long. A longer wait that is under way stands."""
    global _wait
    asked = _Wait(time.monotonic(), config.service_number("NETWORK", "WAIT", seconds, least=0))
    _wait = max(_wait, asked, key=lambda each: each.began + each.seconds)


def end() -> None:
    global _wait
    _wait = _NO_WAIT


def is_awaited() -> bool:
    return time.monotonic() < _wait.began + _wait.seconds


def is_unanswered() -> bool:
    """Whether no service has been reached since a wait began."""
    return _wait.seconds > 0
