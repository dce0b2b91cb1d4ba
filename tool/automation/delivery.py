"""Sending to Telegram in the course of one unattended run."""

from collections.abc import Callable

from tool.net.terms import Unavailable
from tool.notify import telegram


class Delivery:
    """While there is a `failure`, nothing more is tried."""

    def __init__(self, *, offline: bool) -> None:
        self._offline = offline
        self.failure: Unavailable | None = None
        self._has_sent = False

    def attempt(self, send: Callable[[], object] | None) -> bool:
        """Whether it arrived. With nothing to send, whether it could have been tried."""
        if self._offline or self.failure or not telegram.is_configured():
            return False
        if send:
            try:
                send()
            except Unavailable as error:
                self.failure = error
                return False
            self._has_sent = True
        return True

    @property
    def text(self) -> str:
        if self._offline:
            return "not used, being offline"
        if self.failure:
            return f"failed: {self.failure}"
        if not telegram.is_configured():
            return "not set up"
        return "sent" if self._has_sent else "nothing new to send"
