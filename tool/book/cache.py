"""The book's `.cache/`. Deleting or damaging it loses nothing but time."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from tool import __version__
from tool.book import layout, seal

_FOLDER = "worked-out"
# Raise it when what is kept changes its shape or meaning.
_SHAPE = 2
# Set by a process that must write nothing. It still reads what others have kept.
READ_ONLY = ContextVar("READ_ONLY", default=False)


def cache_folder(root: Path, name: str) -> Path:
    folder = root / layout.CACHE / name
    folder.mkdir(parents=True, exist_ok=True)
    # The cache ignores itself, whatever the book's own .gitignore says.
    ignore = root / layout.CACHE / ".gitignore"
    if not ignore.is_file() or ignore.read_bytes() != b"*\n":
        ignore.write_bytes(b"*\n")
    return folder


def remembered(
    root: Path, name: str, keys: Iterable[str], work_out: Callable[[list[str]], Mapping[str, Any]]
) -> dict[str, Any]:
    """A JSON value for each key, which must name all that the value depends on.

    `work_out` is called once, with the keys that are new.
    """
    wanted, kept = list(dict.fromkeys(keys)), recall(root, name)
    if new := [key for key in wanted if key not in kept]:
        kept |= work_out(new)
    values = {key: kept[key] for key in wanted}
    if new:
        keep(root, name, values)
    return values


def recall(root: Path, name: str) -> dict[str, Any]:
    with suppress(OSError):
        stamp, _, body = (root / layout.CACHE / _FOLDER / name).read_bytes().partition(b"\n")
        if stamp == _stamp(body):
            return dict(json.loads(body))
    return {}


def keep(root: Path, name: str, values: Mapping[str, Any]) -> None:
    """In place of all that was kept under that name."""
    if not READ_ONLY.get():
        body = json.dumps(values, separators=(",", ":")).encode()
        with suppress(OSError):
            (cache_folder(root, _FOLDER) / name).write_bytes(_stamp(body) + b"\n" + body)


def _stamp(body: bytes) -> bytes:
    return f"{__version__} {_SHAPE} {seal.file_hash(body)}".encode()
