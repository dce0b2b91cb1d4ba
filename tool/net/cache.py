"""The last good reply for each key, under `.cache/`. Deleting it loses nothing but time."""

import hashlib
import json
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from tool.book import layout
from tool.book.cache import cache_folder
from tool.book.models.security import Batch

_LONGEST_HEAD = 8192


@dataclass(frozen=True)
class Recording:
    url: str
    fetched: datetime
    body: bytes

    @cached_property
    def _digest(self) -> str:
        return hashlib.sha256(self.body).hexdigest()

    def batch(self, source: str) -> Batch:
        return Batch(source=source, url=self.url, fetched=self.fetched.isoformat(), sha256=self._digest)


class ReplyCache:
    """A file is one line of provenance, then the body exactly as it came."""

    def __init__(self, root: Path, source: str) -> None:
        self._root = root
        self._source = source

    def get(self, key: str) -> Recording | None:
        try:
            # Unbuffered, so that a body of many megabytes is never held twice.
            with (self._root / layout.CACHE / self._source / f"{key}.reply").open("rb", buffering=0) as file:
                head = file.read(_LONGEST_HEAD).partition(b"\n")[0]
                file.seek(len(head) + 1)
                stored, body = json.loads(head), file.read()
            recording = Recording(stored["url"], datetime.fromisoformat(stored["fetched"]), body)
        except (OSError, ValueError, KeyError, TypeError):
            return None
        return recording if recording.batch(self._source).model_dump() == stored else None

    def put(self, key: str, recording: Recording) -> None:
        head = json.dumps(recording.batch(self._source).model_dump()).encode()
        (cache_folder(self._root, self._source) / f"{key}.reply").write_bytes(head + b"\n" + recording.body)
