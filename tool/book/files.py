"""The one interface through which a book is read: the work tree, or git's index."""

import codecs
import json
import os
import re
from functools import cached_property
from io import BytesIO
from pathlib import Path

from tool.book.faults import Unreadable, position_at
from tool.book.git.query import ask_paths, blobs
from tool.book.git.status import History
from tool.book.layout import FOLDERS, is_litter, is_unread

MAX_FILE_BYTES = 32 * 2**20
MAX_VALUES = 2_000_000
MAX_CSV_LINES = 200_000
IS_LINK = "is a symbolic link, and git would keep the link but not the records; put the real one in its place"
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (b"", "utf-8"),
)


def _fingerprint(content: bytes | None) -> int:
    return -1 if content is None else hash(content)


class WorkTree:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._real_folders = {""}
        # A hash of each file as it was first read, by which a later save is noticed.
        self._seen: dict[str, int] = {}

    def link_in(self, path: str) -> str | None:
        """The file itself or a folder above it, if that is a symbolic link among the book's records."""
        folder = path.rpartition("/")[0]
        if folder not in self._real_folders:
            if link := self.link_in(folder):
                return link
            self._real_folders.add(folder)
        is_record = path.partition("/")[0] in FOLDERS
        return path if is_record and os.path.islink(f"{self.root}/{path}") else None  # noqa: PTH114

    def read(self, path: str) -> bytes | None:
        """The file's bytes, or None if there is no such file."""
        content = self._on_disk(path)
        self._seen.setdefault(path, _fingerprint(content))
        return content

    def line_at(self, path: str, offset: int) -> bytes:
        """Of a file that has been read, and is too large to keep. Empty if it has gone."""
        try:
            with open(f"{self.root}/{path}", "rb") as file:  # noqa: PTH123
                file.seek(offset)
                return file.readline(MAX_FILE_BYTES)
        except OSError:
            return b""

    def was_saved_since_read(self, path: str) -> bool:
        return path in self._seen and self._seen[path] != _fingerprint(self._on_disk(path))

    def read_in(self, folder: str) -> list[str]:
        """The paths under the folder that have been read."""
        return [path for path in self._seen if path.startswith(f"{folder}/")]

    def note(self, path: str, content: bytes | None) -> None:
        """What the file is known to hold, having been written or read by other means."""
        self._seen[path] = _fingerprint(content)

    def has(self, path: str) -> bool:
        return os.path.lexists(f"{self.root}/{path}")

    def stamp(self, path: str) -> str:
        """What a save changes, had without reading the file. Empty if there is none."""
        try:
            status = os.lstat(f"{self.root}/{path}")
        except OSError:
            return ""
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

    def _on_disk(self, path: str) -> bytes | None:
        if link := self.link_in(path):
            raise Unreadable("unreadable-file", f"{link} {IS_LINK}")
        try:
            with open(f"{self.root}/{path}", "rb") as file:  # noqa: PTH123 - a Path costs more than the read
                size = os.fstat(file.fileno()).st_size
                if reason := why_too_large(size):
                    raise Unreadable("unreadable-file", reason)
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
        return sorted(path for path in paths if not is_unread(path))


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

    def has(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return name in self._children.get(folder, ())

    def read(self, path: str) -> bytes | None:
        if not self.has(path):
            return None
        return self._staged_blobs.get(path) if path in self._unlike_disk else super().read(path)

    def line_at(self, path: str, offset: int) -> bytes:
        return (
            line_of(self.read(path), offset) if path in self._unlike_disk else super().line_at(path, offset)
        )

    def names(self, folder: str) -> list[str]:
        return sorted(name for name in self._children.get(folder, ()) if not is_litter(name))

    def walk(self, folder: str) -> list[str]:
        paths = (f"{folder}/{name}" for name in self.names(folder))
        return sorted(
            file for path in paths for file in (self.walk(path) if path in self._children else [path])
        )


def line_of(content: bytes | None, offset: int) -> bytes:
    file = BytesIO(content or b"")
    file.seek(offset)
    return file.readline()


def split_mark(content: bytes) -> tuple[bytes, str, str]:
    """The byte-order mark, the encoding and the text, from which the same bytes can be made again.

    Only a lone CR changes: it becomes LF, since git takes a file that has one for binary.
    """
    mark, encoding = next(each for each in _MARKS if content.startswith(each[0]))
    return mark, encoding, re.sub("\r(?!\n)", "\n", content[len(mark) :].decode(encoding))


def decode(data: bytes) -> str:
    """UTF-8, or whatever a byte-order mark says."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(errors="replace")
        message = "this character is not UTF-8; save the file with the UTF-8 encoding"
        raise Unreadable("unreadable-file", message, position_at(before, len(before))) from None


def decode_lines(content: bytes) -> str:
    """With every kind of line end made plain, as a parser wants it."""
    text = decode(content).replace("\r\n", "\n").replace("\r", "\n")
    if reason := why_too_many(text):
        raise Unreadable("unreadable-file", reason)
    return text


def why_too_large(size: int) -> str | None:
    return f"the file is over the limit of {MAX_FILE_BYTES >> 20} MB" if size > MAX_FILE_BYTES else None


def why_too_many(text: str, marks: str = "\n,") -> str | None:
    """A parsed value takes a hundred times the memory of its text, so the marks between values are counted first."""
    if len(text) > MAX_VALUES and sum(map(text.count, marks)) > MAX_VALUES:
        return f"the file is over the limit of {MAX_VALUES:,} values"
    return None


def why_too_long(csv_text: str) -> str | None:
    if max(map(csv_text.count, "\r\n")) > MAX_CSV_LINES:
        return f"the file is over the limit of {MAX_CSV_LINES:,} lines"
    return why_too_many(csv_text, ",;\t")
