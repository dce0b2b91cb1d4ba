"""What a bot has taken on and what it still owes, kept on disk so that a restart goes on from there."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from tool.core import config, disk
from tool.core.errors import ToolError
from tool.core.names import short_hash

# Telegram keeps a message for a day, and after a quiet week numbers the next one at random, perhaps lower.
# Between the two, an offset has nothing left to skip and must go before it skips a new command.
_KEPT_SECONDS = 3 * 24 * 3600


class Part(msgspec.Struct):
    """One message of an answer; with a `file_name`, a file."""

    text: str
    file_name: str = ""
    is_own: bool = False
    # Sends that were begun and may have arrived.
    sends: int = 0


class State(msgspec.Struct):
    chat: str = ""
    # When an update was last taken.
    taken: float = 0
    # The first update that has no answer yet, and how often work on it has begun.
    offset: int = 0
    starts: int = 0
    owed: list[Part] = []


class Journal:
    def __init__(self, path: Path, chat: str) -> None:
        self._path = path
        self.state = State()
        # Without it, the worst is that the last commands are answered again.
        with suppress(FileNotFoundError, msgspec.DecodeError, UnicodeError):
            self.state = msgspec.json.decode(path.read_bytes(), type=State)
        if self.state.chat != chat:
            self.state.chat, self.state.owed = chat, []

    def forget_if_old(self) -> None:
        if abs(time.time() - self.state.taken) > _KEPT_SECONDS:
            self.state = State(self.state.chat)

    def save(self) -> None:
        # The answers in it are for its owner's eyes only.
        disk.put(self._path, msgspec.json.encode(self.state), 0o600)


@contextmanager
def journal_of(token: str, chat: str) -> Iterator[Journal]:
    """Held by one listener at a time. It goes by the bot's number, which is public and outlasts a token."""
    path = config.state_folder() / f"telegram-{short_hash(token.partition(':')[0])}.json"
    try:
        with FileLock(path.with_suffix(".lock"), timeout=0):
            yield Journal(path, chat)
    except Timeout:
        raise ToolError(
            "already_listening", "Another `tool telegram listen` is answering for this bot."
        ) from None
