"""A book as it would be if the editor's unsaved texts were saved."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tool.book.faults import Unreadable
from tool.book.files import WorkTree, decode_lines, line_of
from tool.book.git.query import Question
from tool.book.git.status import History
from tool.book.layout import FOLDERS, is_litter, is_unread

Stamp = tuple[int, int, int] | None


def _stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 - a Path costs more than the call
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


class Overlay(WorkTree):
    """It notes whatever it looks at on disk, and so can tell when any of that has changed."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.unsaved: dict[str, bytes] = {}
        self._stamps: dict[str, Stamp] = {}

    def watch(self, path: str) -> None:
        if path not in self._stamps:
            self._stamps[path] = _stamp(f"{self.root}/{path}")

    @property
    def is_stale(self) -> bool:
        root = str(self.root)
        return any(_stamp(f"{root}/{path}") != stamp for path, stamp in self._stamps.items())

    def line_at(self, path: str, offset: int) -> bytes:
        return line_of(self.unsaved[path], offset) if path in self.unsaved else super().line_at(path, offset)

    def lay(self, path: str, text: str | None) -> None:
        """A text that differs from its file only in encoding or line ends is no edit, and breaks no seal."""
        self.unsaved.pop(path, None)
        if text is None:
            return
        content = text.encode(errors="replace")
        with suppress(Unreadable):
            saved = self.read(path)
            if saved is not None and decode_lines(saved) == decode_lines(content):
                return
        self.unsaved[path] = content

    def read(self, path: str) -> bytes | None:
        self.watch(path)
        return self.unsaved[path] if path in self.unsaved else super().read(path)

    def has(self, path: str) -> bool:
        self.watch(path)
        return path in self.unsaved or super().has(path)

    def names(self, folder: str) -> list[str]:
        self.watch(folder)
        new = (path.partition("/")[0] for path in self._unsaved_in(folder))
        return sorted({*super().names(folder), *(name for name in new if not is_litter(name))})

    def walk(self, folder: str) -> list[str]:
        self.watch(folder)
        new = (f"{folder}/{path}" for path in self._unsaved_in(folder) if not is_unread(path))
        return sorted({*super().walk(folder), *new})

    def _unsaved_in(self, folder: str) -> list[str]:
        return [path.removeprefix(f"{folder}/") for path in self.unsaved if path.startswith(f"{folder}/")]


class OverlaidHistory(History):
    """Git is asked each thing once, and an unsaved text counts as a changed file."""

    def __init__(self, files: Overlay) -> None:
        super().__init__(files.root)
        self._files = files
        self._changed: dict[tuple[str, ...], set[str]] = {}
        if self._top:
            # Every commit adds a line to it.
            log = os.fsdecode(Question(self.root, "rev-parse", "--git-path", "logs/HEAD").answer()).strip()
            files.watch(os.path.relpath(self.root / log, self.root))

    @property
    def states(self) -> dict[str, str]:
        return dict.fromkeys(self._files.unsaved, ".M") | super().states

    def changed_since(self, commit: str, *, staged: bool, within: Sequence[str] = FOLDERS) -> set[str]:
        key = (commit, *within)
        if key not in self._changed:
            self._changed[key] = super().changed_since(commit, staged=staged, within=within)
        return self._changed[key] | self._files.unsaved.keys()
