"""The one interface through which a book is read: the work tree, or git's index."""

import codecs
import json
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from tool.book.faults import Unreadable, position_at
from tool.book.git_questions import ask_paths, blobs
from tool.book.history import History
from tool.book.layout import FOLDERS, is_litter

MAX_FILE_BYTES = 32 * 2**20
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (b"", "utf-8"),
)


class WorkTree:
    def __init__(self, root: Path) -> None:
        self.root = root

    def read(self, path: str) -> bytes | None:
        """The file's bytes, or None if there is no such file."""
        try:
            with open(f"{self.root}/{path}", "rb") as file:  # noqa: PTH123 - a Path costs more than the read
                size = os.fstat(file.fileno()).st_size
                if size > MAX_FILE_BYTES:
                    raise Unreadable(
                        "unreadable-file", f"the file is over the limit of {MAX_FILE_BYTES >> 20} MB"
                    )
                return file.read(size)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise Unreadable("unreadable-file", f"the file cannot be read: {error.strerror}") from None

    def names(self, folder: str) -> list[str]:
        """What is directly in the folder, files and folders alike."""
        try:
            return sorted(name for name in os.listdir(f"{self.root}/{folder}") if not is_litter(name))  # noqa: PTH208
        except (FileNotFoundError, NotADirectoryError):
            return []

    def walk(self, folder: str) -> list[str]:
        """Every file under the folder, at any depth."""
        start = len(str(self.root)) + 1
        paths = (
            f"{parent[start:]}/{name}".replace(os.sep, "/")
            for parent, _, names in os.walk(f"{self.root}/{folder}")
            for name in names
        )
        return _without_litter(paths)


class Index(WorkTree):
    """What is staged. Files that are the same on disk are read from there, which is quicker."""

    def __init__(self, history: History) -> None:
        super().__init__(history.root)
        self._history = history

    @cached_property
    def _children(self) -> dict[str, set[str]]:
        children: dict[str, set[str]] = {}
        for path in ask_paths(self.root, "ls-files", "--", *FOLDERS):
            while path:
                path, _, name = path.rpartition("/")
                known = path in children
                children.setdefault(path, set()).add(name)
                if known:
                    break
        return children

    @cached_property
    def _unlike_disk(self) -> set[str]:
        return {path for path, state in self._history.states.items() if state[1] not in ".?!"}

    @cached_property
    def _staged_blobs(self) -> dict[str, bytes | None]:
        return blobs(self.root, "", sorted(self._unlike_disk))

    def read(self, path: str) -> bytes | None:
        folder, _, name = path.rpartition("/")
        if name not in self._children.get(folder, ()):
            return None
        return self._staged_blobs.get(path) if path in self._unlike_disk else super().read(path)

    def names(self, folder: str) -> list[str]:
        return sorted(name for name in self._children.get(folder, ()) if not is_litter(name))

    def walk(self, folder: str) -> list[str]:
        paths = (f"{folder}/{name}" for name in self.names(folder))
        return sorted(
            file for path in paths for file in (self.walk(path) if path in self._children else [path])
        )


def _without_litter(paths: Iterable[str]) -> list[str]:
    return sorted(path for path in paths if "/." not in path and not is_litter(path.rpartition("/")[2]))


def split_mark(content: bytes) -> tuple[bytes, str, str]:
    """The byte-order mark, the encoding and the text, from which the very same bytes can be made again."""
    mark, encoding = next(each for each in _MARKS if content.startswith(each[0]))
    return mark, encoding, content[len(mark) :].decode(encoding)


def decode(data: bytes) -> str:
    """UTF-8, or whatever a byte-order mark says."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(errors="replace")
        message = "this character is not UTF-8; save the file with the UTF-8 encoding"
        raise Unreadable("unreadable-file", message, position_at(before, len(before))) from None


def decode_lines(content: bytes) -> str:
    """With Windows line ends made plain, as a parser wants it."""
    return decode(content).replace("\r\n", "\n")
