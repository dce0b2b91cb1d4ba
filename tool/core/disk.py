"""The one way in which bytes reach the disk: written aside, synced, renamed into place, and the folder synced.

So a kill or a crash leaves a file old or new, never half. So does a power cut, except on macOS, whose sync stops at
the drive's own cache. Only a cache, which checks what it reads, skips this.
"""

import errno
import os
import sys
from collections.abc import Collection, Iterable
from pathlib import Path
from threading import get_ident

# The file system commits the syncs that wait together as one.
_AT_ONCE = 32


def put(path: Path, content: bytes, mode: int | None = None) -> None:
    """Write or replace one file, which has `mode` from its first moment."""
    made = make_folder(path.parent)
    draft = path.with_name(f".{path.name}.{os.getpid()}-{get_ident()}~")
    try:
        if mode is not None:
            draft.touch(mode)
            draft.chmod(mode)
        draft.write_bytes(content)
        sync([draft])
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync(made)


def make_folder(folder: Path) -> list[Path]:
    """Make it if need be. Return the folders to sync once a file is renamed into it."""
    if folder.is_dir():
        return [folder]
    above = make_folder(folder.parent)
    folder.mkdir(exist_ok=True)
    return [folder, *above]


def sync(paths: Iterable[Path]) -> None:
    """Wait until these files and folders are on the disk."""
    each: Collection[Path] = set(paths)
    if len(each) < _AT_ONCE // 4:
        for path in each:
            _sync(path)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        list(pool.map(_sync, each))


def _sync(path: Path) -> None:
    # Windows opens no folder, and syncs only what is open for writing.
    if sys.platform == "win32" and path.is_dir():
        return
    handle = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        os.fsync(handle)
    except OSError as error:
        # Some shared folders have no way to sync.
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):
            raise
    finally:
        os.close(handle)
