"""Changes to a book that happen whole or not at all."""

import os
import shutil
import signal
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

from filelock import FileLock, Timeout

from tool.book import layout
from tool.book.cache import cache_folder
from tool.book.files import IS_LINK, WorkTree
from tool.book.git.commit import Repository
from tool.book.git.query import repository_top
from tool.core import disk
from tool.core.errors import ToolError

_SCRATCH = "tmp"
# Windows has no SIGHUP.
STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def exclusive(root: Path, *, commits: bool = True) -> Iterator[Repository]:
    """Hold the book against other `tool` processes. The system frees the lock if this one dies."""
    repository = Repository.holding(root)
    repository.refuse_if_busy()
    if commits:
        repository.refuse_if_detached()
    try:
        with FileLock(repository.git_dir / "thesisbook.lock", timeout=0):
            shutil.rmtree(root / layout.CACHE / _SCRATCH, ignore_errors=True)
            repository.recover()
            yield repository
    except Timeout:
        raise ToolError(
            "book_locked", "Another tool command is changing this book. Try again when it ends."
        ) from None


@contextmanager
def exclusive_if_in_git(root: Path) -> Iterator[None]:
    """For a change that commits nothing, and so needs no repository."""
    with exclusive(root, commits=False) if repository_top(root) else nullcontext():
        yield


def _target(root: Path, path: str) -> Path:
    if link := WorkTree(root).link_in(path):
        raise ToolError("invalid_book", f"{link} {IS_LINK}.")
    return root / path


def _encoded(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text


class SavedMeanwhile(ToolError):
    def __init__(self, path: str) -> None:
        message = (
            f"{path} was saved while this command ran, and is left as you saved it. Run the command again."
        )
        super().__init__("saved_meanwhile", message)


def refuse_if_saved(files: WorkTree, *paths: str) -> None:
    for path in paths:
        if files.was_saved_since_read(path):
            raise SavedMeanwhile(path)


class Change:
    """Each file or folder is written aside, synced and then renamed into place, so a kill leaves no half of one.

    `files` is what the new texts were made from. The book's lock does not hold an editor off, so a file that was
    saved since `files` read it is never replaced.
    """

    def __init__(self, files: WorkTree, scratch: Path) -> None:
        self._files = files
        self._root = files.root
        self._scratch = scratch
        self._numbers = count()
        self._undo: list[Callable[[], object]] = []

    def write(self, path: str, text: str | bytes) -> None:
        self.write_all({path: text})

    def write_all(self, texts: Mapping[str, str | bytes]) -> None:
        """Many files take little longer than one, since they wait for the disk together."""
        drafts = {path: self._draft(path, text) for path, text in texts.items()}
        disk.sync(drafts.values())
        folders = []
        for path, draft in drafts.items():
            folders += disk.make_folder((self._root / path).parent)
            self._replace(path, draft, _encoded(texts[path]))
        disk.sync(folders)

    def _draft(self, path: str, text: str | bytes) -> Path:
        target, draft = _target(self._root, path), self._scratch / str(next(self._numbers))
        draft.write_bytes(_encoded(text))
        if target.exists():
            shutil.copymode(target, draft)
        return draft

    def _replace(self, path: str, draft: Path, content: bytes) -> None:
        target = self._root / path
        # Keeping the old file by rename alone lets the undo succeed on a full disk.
        kept = Path(shutil.copy2(target, draft.with_suffix(".old"))) if target.exists() else None
        refuse_if_saved(self._files, path)
        draft.replace(target)
        self._files.note(path, content)
        self._undo.append(lambda: self._put_back(path, content, kept))

    def _put_back(self, path: str, written: bytes, kept: Path | None) -> None:
        target = self._root / path
        # A slow hook leaves time for a save. What the tool writes into a run, nobody else has reason to edit.
        is_generated = layout.run_of(path) and not path.endswith("/verdicts.yaml")
        if not is_generated and target.read_bytes() != written:
            return
        if kept:
            # A disk that cannot sync is no reason to leave the change half undone.
            with suppress(OSError):
                disk.sync([kept])
            kept.replace(target)
        else:
            target.unlink()

    def add_folder(self, path: str, contents: Mapping[str, bytes]) -> None:
        target, draft = _target(self._root, path), self._scratch / str(next(self._numbers))
        written = []
        for name, content in contents.items():
            written += [*disk.make_folder((draft / name).parent), draft / name]
            (draft / name).write_bytes(content)
        disk.sync(written)
        folders = disk.make_folder(target.parent)
        draft.rename(target)
        self._undo.append(lambda: target.rename(draft))
        disk.sync(folders)

    def undo(self) -> None:
        for step in reversed(self._undo):
            with suppress(FileNotFoundError):
                step()


@contextmanager
def changing(files: WorkTree) -> Iterator[Change]:
    """Undo the writes if the block fails. A signal cannot cut it short, though it may stop git, which fails it."""
    scratch = Path(mkdtemp(dir=cache_folder(files.root, _SCRATCH)))
    change = Change(files, scratch)
    with ExitStack() as cleanup:
        for number in STOP_SIGNALS:
            cleanup.callback(signal.signal, number, signal.signal(number, lambda *_: None))
        cleanup.callback(shutil.rmtree, scratch, ignore_errors=True)
        try:
            yield change
        except BaseException:
            change.undo()
            raise


def write_file(files: WorkTree, path: str, content: bytes) -> None:
    with changing(files) as change:
        change.write(path, content)


def create(root: Path, path: str, text: str, mode: int | None = None) -> bool:
    """Write a new file. False, with nothing changed, if it is already there."""
    target = _target(root, path)
    if os.path.lexists(target):
        return False
    disk.put(target, text.encode(), mode)
    return True
