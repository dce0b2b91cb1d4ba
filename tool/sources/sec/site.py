"""SEC's two hosts behind the book's cache: their terms, and the files of filings."""

import hashlib
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import TypeVar

from tool.core import config
from tool.net.cache import Recording
from tool.net.feed import Feed, Freshness, for_good, within
from tool.net.terms import OWN_AGENT, Terms, Unavailable
from tool.sources.sec.listings import WEBSITE
from tool.sources.sec.parsed import parsed_once

T = TypeVar("T")
# Short of a week, so that every weekly gather sees a ticker that has moved to another company.
THIS_WEEK = within(timedelta(6))
_DATA = "https://data.sec.gov"
_TERMS = Terms(
    "SEC",
    "SEC",
    per_second=9,
    blocks_above=10,
    patience=0,
    fatal={403: "SEC is refusing requests"},
    remedy="wait ten minutes, and check that TOOL_SEC_CONTACT is your real e-mail address",
)


class NoContact(Unavailable):
    """SEC is not asked until it can be told who is calling."""


def data_url(path: str) -> str:
    return _TERMS.url(_DATA, path)


class Site:
    """Safe to use from several threads. Both hosts share one limit."""

    def __init__(self, root: Path, *, offline: bool) -> None:
        self.root = root
        self._contact = config.header_setting("SEC", "CONTACT")
        self.feed = Feed(root, _TERMS._replace(agent=f"{OWN_AGENT} {self._contact}"), offline=offline)

    def listing(self, key: str, path: str, parse: Callable[[bytes], T], fresh: Freshness) -> T:
        """A list on the website."""
        return self._read(key, path, lambda reply: parse(reply.body), fresh)

    def document(self, link: str, parse: Callable[[Recording], T]) -> T:
        """A file of a filing. It never changes, so it is kept for good."""
        path = link.removeprefix(WEBSITE)
        return self._read(f"document-{hashlib.sha256(path.encode()).hexdigest()[:24]}", path, parse, for_good)

    def parsed(self, link: str, part: str, shape: type[T], parse: Callable[[], T]) -> T:
        """That part of a filing, parsed only the first time."""
        return parsed_once(self.root, _TERMS.url(WEBSITE, link.removeprefix(WEBSITE)), part, shape, parse)

    def _read(self, key: str, path: str, parse: Callable[[Recording], T], fresh: Freshness) -> T:
        if not (self._contact or self.feed.offline):
            raise NoContact("SEC asks who is calling", "set TOOL_SEC_CONTACT to your e-mail address")
        return self.feed.read(key, _TERMS.url(WEBSITE, path), parse, fresh)
