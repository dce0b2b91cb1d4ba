"""Schwab's OAuth 2. An access token lasts half an hour, and can be refreshed for seven days from the login."""

import re
import secrets
from collections.abc import Generator
from datetime import UTC, datetime, timedelta
from urllib.parse import unquote

import httpx
from authlib.oauth2 import OAuth2Error
from authlib.oauth2.rfc6749.parameters import parse_authorization_code_response, prepare_grant_uri
from pydantic import Field

from tool.brokers.online.logins import Login, login_needed
from tool.brokers.online.replies import Record, not_the_data, parsed
from tool.brokers.online.session import Invitation, Session
from tool.core import clock, config
from tool.core.brokers import ONLINE
from tool.net.service import Service
from tool.net.terms import Terms

_LIFE = timedelta(days=7)
_SPARE_SECONDS = 60


class _Token(Record):
    access_token: str = Field(pattern="^[!-~]+$")
    refresh_token: str = ""
    expires_in: int = Field(1800, ge=0, le=_LIFE.total_seconds())


class _Bearer(httpx.Auth):
    def __init__(self, token: str) -> None:
        self._token = token

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        request.headers["Authorization"] = f"Bearer {self._token}"
        yield request


class SchwabSession(Session):
    broker = "schwab"
    terms = Terms("SCHWAB", ONLINE[broker], per_second=2, timeout=20)
    host = "https://api.schwabapi.com"
    readable = re.compile(r"/trader/v1/accounts/[\w-]+(/transactions)?")

    def _invite(self) -> Invitation:
        callback = config.setting("SCHWAB", "CALLBACK") or "https://127.0.0.1:8182"
        state = secrets.token_urlsafe()

        def accept(answer: str) -> Login:
            grant = {"grant_type": "authorization_code", "code": self._code(answer, state)}
            # In UTC, so that a change of the clocks does not add an hour.
            return self._login(grant | {"redirect_uri": callback}, clock.now().astimezone(UTC) + _LIFE)

        address = prepare_grant_uri(
            self.url("/v1/oauth/authorize"), self.app.key, "code", callback, state=state
        )
        return Invitation(
            address, "The whole address that your browser ends at, though it shows an error", accept
        )

    def _code(self, answer: str, state: str) -> str:
        if not re.search("://|[?&]|code=", answer):
            return unquote(answer)
        try:
            return parse_authorization_code_response(answer, state)["code"]
        except (OAuth2Error, ValueError):
            why = "That address has no code, or is not the answer to this login"
            raise login_needed(self.broker, "logged_out", why) from None

    def _renewed(self, login: Login) -> Login:
        return self._login({"grant_type": "refresh_token", "refresh_token": login.secret}, login.ends)

    def _auth(self, login: Login) -> httpx.Auth:
        return _Bearer(login.token)

    def _login(self, grant: dict[str, str], ends: datetime) -> Login:
        reply = Service(self.terms, httpx.BasicAuth(*self.app)).post(self.url("/v1/oauth/token"), grant)
        token = parsed(self.terms.name, self._body(reply), _Token)
        if not (refresh_token := token.refresh_token or grant.get("refresh_token")):
            raise not_the_data(self.terms.name)
        renew_at = clock.now() + timedelta(seconds=token.expires_in - _SPARE_SECONDS)
        return Login(token=token.access_token, secret=refresh_token, renew_at=renew_at, ends=ends)
