"""What a source's module declares, and the jobs that its client may do: it is given each whose methods it has."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

from tool.core import config
from tool.net.feed import Feed
from tool.sources.records import News, Release, Report, Series


class Client(Protocol):
    feed: Feed


class Source(NamedTuple):
    name: str
    gives: str
    # The client's class. It takes the book's folder, the key if it needs one, and `offline`.
    client: Callable[..., Client]
    # The setting that it cannot work without, and what to put there.
    needs: tuple[str, str] | None = None
    where: str = ""
    # It turns most programs away, and a review stands without it.
    is_dispensable: bool = False

    @property
    def is_keyed(self) -> bool:
        return self.needs is not None and self.needs[1] == "KEY"

    @property
    def is_set_up(self) -> bool:
        return self.needs is None or bool(config.header_setting(*self.needs))

    def connect(self, root: Path, *, offline: bool) -> Client:
        keys = [config.header_setting(*self.needs)] if self.needs and self.is_keyed else []
        return self.client(root, *keys, offline=offline)


@runtime_checkable
class NewsSource(Client, Protocol):
    def news(self, symbol: str, first: date, last: date) -> News: ...


@runtime_checkable
class IndustrySource(Client, Protocol):
    def industry(self, symbol: str) -> str: ...


@runtime_checkable
class EarningsSource(Client, Protocol):
    def calendar(self, symbol: str, day: date) -> list[Report]: ...

    def results(self, symbol: str, day: date, last_reported: date | None = None) -> list[Report]: ...


@runtime_checkable
class MacroSource(Client, Protocol):
    def series(self, id: str, day: date) -> Series: ...


@runtime_checkable
class ReleaseSource(Client, Protocol):
    def releases(self, id: int, first: date, last: date) -> list[Release]: ...
