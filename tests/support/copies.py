"""Books that are built once, and copied for each test or command."""

import itertools
import os
import shutil
from contextlib import contextmanager

import pytest

from support import git


@contextmanager
def without_hook():
    """Most tests are not about the hook, and it costs a process for each commit."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"COUNT": "1", "KEY_0": "core.hooksPath", "VALUE_0": os.devnull}.items():
            patch.setenv(f"GIT_CONFIG_{name}", value)
        yield


def compact(root):
    """A copy takes time by the file, and most of a small book's files are git's."""
    git(root, "repack", "-a", "-d", "-n", "--quiet")
    for sample in root.glob(".git/hooks/*.sample"):
        sample.unlink()
    return root


class Copies:
    """`copies(folder)` is an untouched copy of it at a new path, and is good until the next of that folder.

    Most commands change nothing, so the last copy is moved if it can be. The folder itself must not change.
    """

    def __init__(self, scratch):
        self._paths = (scratch / str(number) for number in itertools.count())
        self._last = {}

    def __call__(self, folder):
        path = next(self._paths)
        last, stamps = self._last.get(folder, (None, None))
        if last and _stamps(last) == stamps:
            last.rename(path)
        else:
            stamps = _stamps(shutil.copytree(folder, path))
        self._last[folder] = path, stamps
        return path


def _stamps(folder):
    """All but the cache, which changes no answer, and the lock's file, which is empty."""
    return {
        entry.name: _stamps(entry) if entry.is_dir() else (entry.inode(), entry.stat().st_mtime_ns)
        for entry in os.scandir(folder)
        if entry.name not in (".cache", "thesisbook.lock")
    }
