"""A book that stays parsed from one keystroke to the next."""

from pathlib import Path

from tool.book.reader import Book
from tool.core import clock
from tool.editor.overlay import OverlaidHistory, Overlay


class WarmBook:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.texts: dict[str, str] = {}
        # The open files whose findings may be out of date.
        self.unchecked: set[str] = set()
        self.reread()

    def reread(self) -> None:
        self._day = clock.today()
        self._files = Overlay(self.root)
        self._history = OverlaidHistory(self._files)
        for path, text in self.texts.items():
            self._files.lay(path, text)
        self._start_book()

    def refresh(self) -> None:
        """Notice a gather, a commit, another program's save or a new day."""
        if self._files.is_stale or self._day != clock.today():
            self.reread()

    def edit(self, path: str, text: str | None) -> None:
        """None closes the file."""
        if text is None:
            self.texts.pop(path, None)
        else:
            self.texts[path] = text
        self._files.lay(path, text)
        earlier = self.book
        self._start_book()
        self.book.take_over(earlier, {path})

    def _start_book(self) -> None:
        # A new object, since what is worked out from a book is kept by the book's identity.
        self.book = Book(self.root, history=self._history)
        self.book.files = self._files
        self.unchecked = set(self.texts)
