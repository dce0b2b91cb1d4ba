"""Telegram's Bot API.

`net.Service` does not fit: it repeats a request that got no answer, and a message would then arrive twice.
"""

import re
import time
from contextlib import closing
from typing import Any, TypeVar

import msgspec
from tenacity import Retrying, retry_if_exception

from tool.core import config
from tool.core.errors import WrongCall
from tool.core.text import outside_text
from tool.net import waking
from tool.net.client import Client, Misaddressed, Unreachable
from tool.net.service import ATTEMPTS
from tool.net.terms import Barred, Terms, Unavailable
from tool.notify.plain_text import link_guards

T = TypeVar("T")
_TERMS = Terms("TELEGRAM", "Telegram", per_second=1, timeout=30)
_MAX_PAUSE_SECONDS = 60
_ODD_REPLY = "Telegram's reply was not in the form expected"
_BAD_TOKEN = "Telegram does not know the bot's token; check TOOL_TELEGRAM_TOKEN"
_REFUSALS = {
    401: _BAD_TOKEN,
    404: _BAD_TOKEN,
    403: "The bot may not write to the chat; open it in Telegram and press Start",
    409: "Another program is reading this bot's messages; stop it, or delete the bot's webhook",
}


class NotTaken(Unavailable):
    """Nothing was delivered, so the request may be made again after `pause` seconds."""

    def __init__(self, message: str, pause: float) -> None:
        super().__init__(message)
        self.pause = pause


class Rejected(Unavailable):
    """Nothing was delivered, and the same request would fail again."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Chat(msgspec.Struct):
    id: int
    title: str = ""
    first_name: str = ""
    username: str = ""


class Message(msgspec.Struct):
    chat: Chat
    text: str = ""


class Update(msgspec.Struct):
    update_id: int
    message: Message | None = None


class _Parameters(msgspec.Struct):
    retry_after: float | None = None
    migrate_to_chat_id: int | None = None


class _Envelope(msgspec.Struct):
    ok: bool = False
    result: Any = None
    description: str = ""
    parameters: _Parameters = msgspec.field(default_factory=_Parameters)


class BotApi(closing["BotApi"]):
    """A failure that is neither `NotTaken` nor `Rejected` leaves it unknown whether the message arrived."""

    def __init__(self, token: str) -> None:
        super().__init__(self)
        if not re.fullmatch(r"[\w:-]+", token, re.ASCII):
            raise WrongCall(
                "bad_setting", "TOOL_TELEGRAM_TOKEN must be as BotFather gave it, like 123456:ABC-def."
            )
        self._token = token
        self._host = config.service_url("TELEGRAM", "https://api.telegram.org")
        self.interval = 1 / config.service_number(_TERMS.key, "RATE", _TERMS.per_second)
        self._client = Client(_TERMS)
        self._next_send = 0.0

    def close(self) -> None:
        self._client.close()

    def name(self) -> str:
        return outside_text(self._call("getMe", Chat, json={}).username, 64)

    def updates(self, offset: int | None = None, wait: int = 0) -> list[Update]:
        """Telegram forgets those before `offset`. With none to give, it holds the request for `wait` seconds."""
        asked = {"timeout": wait, "allowed_updates": ["message"]} | ({"offset": offset} if offset else {})
        return self._call("getUpdates", list[Update], json=asked, held=wait)

    def send_message(self, chat: str, text: str, *, is_own: bool = False) -> None:
        """Only in text that `is_own`, with nothing from outside in it, can a command be tapped."""
        entities = [] if is_own else link_guards(text)
        no_preview = {"link_preview_options": {"is_disabled": True}}
        self._send("sendMessage", json={"chat_id": chat, "text": text, "entities": entities, **no_preview})

    def send_document(self, chat: str, name: str, content: bytes, caption: str = "") -> None:
        self._send(
            "sendDocument", data={"chat_id": chat, "caption": caption}, files={"document": (name, content)}
        )

    def _send(self, method: str, **request: Any) -> None:
        time.sleep(max(0, self._next_send - time.monotonic()))
        try:
            self._call(method, object, **request)
        finally:
            self._next_send = time.monotonic() + self.interval

    def _call(self, method: str, shape: type[T], **request: Any) -> T:
        retrying = Retrying(
            retry=retry_if_exception(
                lambda error: isinstance(error, NotTaken) and error.pause <= _MAX_PAUSE_SECONDS
            ),
            stop=lambda state: state.attempt_number >= ATTEMPTS and not waking.is_awaited(),
            wait=lambda state: state.outcome.exception().pause,  # type: ignore[union-attr]
            reraise=True,
        )
        try:
            return msgspec.convert(retrying(self._try, method, request), shape)
        except msgspec.ValidationError:
            raise Unavailable(_ODD_REPLY) from None

    def _try(self, method: str, request: dict[str, Any]) -> object:
        try:
            reply = self._client.request("POST", f"{self._host}/bot{self._token}/{method}", **request)
        except Misaddressed as failure:
            raise Rejected(str(failure.doubt), 0) from None
        except (Unreachable, Barred) as failure:
            # A proxy or a certificate may be another after the next change of network.
            raise NotTaken(str(failure.doubt), self.interval) from None
        try:
            envelope = msgspec.json.decode(reply.body, type=_Envelope)
        except (msgspec.DecodeError, UnicodeError):
            envelope = _Envelope()
        if not envelope.ok:
            raise self._failure(reply.status, envelope)
        return envelope.result

    def _failure(self, status: int, envelope: _Envelope) -> Unavailable:
        if status == 429:
            pause = max(envelope.parameters.retry_after or 0, self.interval)
            return NotTaken(f"Telegram asks for a pause of {pause:g} seconds (HTTP 429)", pause)
        if status >= 500:
            return Unavailable(f"Telegram has a fault (HTTP {status})")
        if status == 200:
            return Unavailable(_ODD_REPLY)
        if moved := envelope.parameters.migrate_to_chat_id:
            return Rejected(f"The group has a new id; set TOOL_TELEGRAM_CHAT to {moved}", 403)
        # A gateway may quote the path, with the colon escaped.
        said = outside_text(envelope.description.replace(self._token.rpartition(":")[2], "…"), 200)
        reason = _REFUSALS.get(status) or "Telegram refused the request" + (f": {said}" if said else "")
        return Rejected(f"{reason} (HTTP {status})", status)
