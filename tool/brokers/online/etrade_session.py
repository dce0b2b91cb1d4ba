"""E*TRADE's OAuth 1.0a. A token ends at midnight in New York, and sleeps after two idle hours."""

import re
from collections.abc import Generator
from datetime import datetime, time, timedelta
from urllib.parse import parse_qs

import httpx
from authlib.oauth1 import ClientAuth

from tool.brokers.online.logins import Login
from tool.brokers.online.replies import not_the_data
from tool.brokers.online.session import Invitation, Session
from tool.core import clock
from tool.core.brokers import ONLINE
from tool.core.errors import ToolError
from tool.net.service import Service
from tool.net.terms import Refused, Terms

_IDLE = timedelta(hours=2)


class _Signed(httpx.Auth):
    """Authlib's own httpx classes change library with what is installed, so only its signer is used."""

    def __init__(self, signer: ClientAuth) -> None:
        self._signer = signer

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        request.headers.update(self._signer.sign(request.method, str(request.url), {}, b"")[1])
        yield request


class EtradeSession(Session):
    broker = "etrade"
    terms = Terms("ETRADE", ONLINE[broker], per_second=2, timeout=20)
    host = "https://api.etrade.com"
    readable = re.compile(r"/v1/accounts/(list|[\w-]+/(balance|transactions|portfolio(/\d+)?))")

    def _invite(self) -> Invitation:
        try:
            token, secret = self._token("request_token", ClientAuth(*self.app, redirect_uri="oob"))
        except Refused as error:
            message = f"{error}; check TOOL_ETRADE_KEY and TOOL_ETRADE_SECRET, and this computer's clock."
            raise ToolError("bad_keys", message) from None

        def accept(code: str) -> Login:
            granted = self._token("access_token", ClientAuth(*self.app, token, secret, verifier=code))
            midnight = datetime.combine(clock.today() + timedelta(1), time.min, clock.NEW_YORK)
            return Login(token=granted[0], secret=granted[1], renew_at=clock.now() + _IDLE, ends=midnight)

        address = self.terms.url(
            "https://us.etrade.com", "/e/t/etws/authorize", key=self.app.key, token=token
        )
        return Invitation(address, "The code that E*TRADE then shows", accept)

    def _renewed(self, login: Login) -> Login:
        body = self._call("renew_access_token", self._auth(login))
        if b"renewed" not in body.lower():
            raise not_the_data(self.terms.name)
        return login.model_copy(update={"renew_at": clock.now() + _IDLE})

    def _auth(self, login: Login) -> httpx.Auth:
        return _Signed(ClientAuth(*self.app, login.token, login.secret))

    def _call(self, step: str, auth: httpx.Auth) -> bytes:
        return self._body(Service(self.terms, auth).get(self.url(f"/oauth/{step}")))

    def _token(self, step: str, signer: ClientAuth) -> tuple[str, str]:
        fields = parse_qs(self._call(step, _Signed(signer)).decode(errors="replace").strip())
        try:
            return fields["oauth_token"][0], fields["oauth_token_secret"][0]
        except KeyError:
            raise not_the_data(self.terms.name) from None
