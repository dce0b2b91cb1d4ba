"""An app's keys, and the login that the keyring holds for it. Opens no connection."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from tool.core import clock, config
from tool.core.actions import NextAction
from tool.core.brokers import ONLINE
from tool.core.errors import ToolError

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

STATUS = NextAction(("auth", "status"), "See each broker's login, and what it lacks")
_SERVICE = "thesisbook"


class App(NamedTuple):
    key: str
    secret: str


class Login(BaseModel):
    token: str = Field(repr=False)
    # E*TRADE's token secret, or Schwab's refresh token.
    secret: str = Field(repr=False)
    renew_at: AwareDatetime
    ends: AwareDatetime


class LoginState(NamedTuple):
    broker: str
    configured: bool
    # not_configured, no_keyring, logged_out, expired or active
    state: str
    detail: str
    ends: datetime | None = None


def log_in_action(broker: str) -> NextAction:
    return NextAction(("auth", "login", broker), f"Log in to {ONLINE[broker]}")


def login_needed(broker: str, code: str, why: str) -> ToolError:
    return ToolError(code, f"{why}; run `tool auth login {broker}`.", log_in_action(broker))


def app_of(broker: str) -> App:
    service = broker.upper()
    app = App(config.header_setting(service, "KEY"), config.header_setting(service, "SECRET"))
    if not all(app):
        raise ToolError(
            "not_configured",
            f"{ONLINE[broker]} needs your app's key and secret; set TOOL_{service}_KEY and TOOL_{service}_SECRET, "
            f"or key and secret under [{broker}] in {config.config_path()}.",
            STATUS,
        )
    return app


def stored_login(broker: str) -> Login | None:
    with _keyring() as keyring:
        text = keyring.get_password(_SERVICE, broker)
    try:
        return Login.model_validate_json(text) if text else None
    except ValidationError:
        return None


def current_login(broker: str) -> Login:
    login = stored_login(broker)
    if login is None:
        raise login_needed(broker, "logged_out", f"You are not logged in to {ONLINE[broker]}")
    if clock.now() >= login.ends:
        raise login_needed(broker, "expired", f"The {ONLINE[broker]} login ended {_when(login.ends)}")
    return login


def store(broker: str, login: Login) -> None:
    with _keyring() as keyring:
        keyring.set_password(_SERVICE, broker, login.model_dump_json())
    # The null keyring takes anything and keeps nothing.
    if stored_login(broker) != login:
        raise _no_keyring()


def forget(broker: str) -> bool:
    """False if there was no login."""
    with _keyring() as keyring:
        if found := keyring.get_password(_SERVICE, broker) is not None:
            keyring.delete_password(_SERVICE, broker)
    return found


def login_state(broker: str) -> LoginState:
    """The keyring is left alone for a broker with no keys, since reading it may ask for a password."""
    try:
        app_of(broker)
    except ToolError as error:
        return LoginState(broker, False, "not_configured", error.message.rstrip("."))
    try:
        ends = current_login(broker).ends
    except ToolError as error:
        return LoginState(broker, True, error.code, error.message.rstrip("."))
    return LoginState(broker, True, "active", f"The {ONLINE[broker]} login ends {_when(ends)}", ends)


def login_states() -> list[LoginState]:
    return [login_state(broker) for broker in ONLINE]


def _when(moment: datetime) -> str:
    return f"{moment.astimezone(clock.NEW_YORK):%Y-%m-%d at %H:%M}, New York time"


@contextmanager
def _keyring() -> Iterator["KeyringBackend"]:
    import keyring

    try:
        backend = keyring.get_keyring()
        # Where the system has none, keyring falls back on the files of keyrings.alt if that is installed.
        first = next(iter(getattr(backend, "backends", ())), backend)
        if type(first).__module__.startswith("keyrings.alt") and "PYTHON_KEYRING_BACKEND" not in os.environ:
            raise _no_keyring()
        yield backend
    except Exception:
        # Each backend has failures of its own, and their words may quote what was being stored.
        raise _no_keyring() from None


def _no_keyring() -> ToolError:
    return ToolError(
        "no_keyring",
        "Logins are kept only in the system's keyring, and none can be used here; unlock it, install one "
        "(GNOME Keyring or KWallet on Linux), or name one in PYTHON_KEYRING_BACKEND.",
        STATUS,
    )
