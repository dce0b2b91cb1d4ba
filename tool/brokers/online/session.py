"""A login in use: the only way to a broker's data, and only by GET, to the paths that its class lists."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple

import httpx
from authlib.common.security import is_secure_transport

from tool.brokers.online import logins
from tool.brokers.online.logins import Login
from tool.core import clock
from tool.core.errors import WrongCall
from tool.net.client import Reply
from tool.net.service import Service
from tool.net.terms import Refused, Terms


class Invitation(NamedTuple):
    """The user opens `address`, and is asked `question`. `accept` turns the answer into a login."""

    address: str
    question: str
    accept: Callable[[str], Login]


class Session(ABC):
    """Raises ToolError where the user must act, and Unavailable where the broker fails."""

    broker: ClassVar[str]
    terms: ClassVar[Terms]
    host: ClassVar[str]
    readable: ClassVar[re.Pattern[str]]

    def __init__(self) -> None:
        self.app = logins.app_of(self.broker)
        if not is_secure_transport(self.url("/")):
            raise WrongCall(
                "bad_setting", f"TOOL_{self.terms.key}_URL must be https, unless it is this machine."
            )
        self._service: Service | None = None

    @abstractmethod
    def _invite(self) -> Invitation: ...

    @abstractmethod
    def _renewed(self, login: Login) -> Login: ...

    @abstractmethod
    def _auth(self, login: Login) -> httpx.Auth: ...

    def url(self, path: str, **query: object) -> str:
        return self.terms.url(self.host, path, **query)

    def log_in(self, ask: Callable[[str, str], str]) -> None:
        # A missing keyring is better found before the visit to the broker's site than after.
        logins.stored_login(self.broker)
        address, question, accept = self._invite()
        answer = ask(address, question).strip()
        if not answer:
            raise logins.login_needed(self.broker, "logged_out", "No answer was given")
        try:
            logins.store(self.broker, accept(answer))
        except Refused as error:
            why = f"{error}, so the code is wrong or too old, or the app's key or secret is"
            raise logins.login_needed(self.broker, "logged_out", why) from None

    def renew(self) -> Service:
        try:
            login = self._renewed(logins.current_login(self.broker))
        except Refused as error:
            raise self._rejected(error.status) from None
        logins.store(self.broker, login)
        return Service(self.terms, self._auth(login))

    def get(self, path: str, **query: object) -> bytes | None:
        """None for 204, which means no rows."""
        if not self.readable.fullmatch(path):
            raise PermissionError(f"only {self.terms.name}'s accounts, holdings and transactions may be read")
        if self._service is None:
            login = logins.current_login(self.broker)
            is_due = clock.now() >= login.renew_at
            self._service = self.renew() if is_due else Service(self.terms, self._auth(login))
        reply = self._service.get(self.url(path, **query))
        if reply.status == 401:
            self._service = self.renew()
            reply = self._service.get(self.url(path, **query))
        if reply.status == 401:
            raise self._rejected(reply.status)
        return None if reply.status == 204 else self._body(reply)

    def _body(self, reply: Reply) -> bytes:
        if reply.status != 200:
            raise Refused(self.terms.name, reply.status)
        return reply.body

    def _rejected(self, status: int) -> Exception:
        why = f"{self.terms.name} no longer accepts the login (HTTP {status})"
        return logins.login_needed(self.broker, "expired", why)
