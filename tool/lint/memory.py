"""What the slow rules found, kept while nothing that they read has changed.

A scorer validates dozens of times while editing a few files of the open run. Gather, finalize, the hook and `--all`
never rely on this.
"""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any

from tool.book import cache, layout, runs, seal
from tool.book.faults import Fault, Unreadable
from tool.lint.rules import OF_PROSE, OF_RECORDS
from tool.lint.running import faults_of
from tool.lint.scope import Scope

# With fewer passages than this, a second process costs more than it saves.
_FEWEST_TO_SHARE = 40


class Memory:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._book = scope, scope.book

    def faults_of_records(self) -> list[Fault] | None:
        """None if the accounts have to be read in any case."""
        book, key = self._book, self._state(self._in_open_runs(runs.RESEARCH, runs.CARD))

        def work_out(_: list[str]) -> dict[str, Any]:
            if any(document.faults for document in book.account_documents.values()):
                return {key: None}
            # Placed now, since that parses the file again.
            return {key: book.placed(faults_of(OF_RECORDS, self._scope))}

        kept = cache.remembered(book.root, "records", [key], work_out)[key] if key else None
        return None if kept is None else _restored(kept)

    def start_on_prose(self, *, may_fork: bool) -> Callable[[], list[Fault]]:
        """Return a function that waits for the faults. Only the files that have changed are checked."""
        scope, keys = self._scope, self._prose_keys()
        known = cache.recall(self._book.root, "prose")
        kept = {path: _restored(known[key]) for path, key in keys.items() if key in known}
        new = [passage.path for passage in scope.passages.written if passage.path not in kept]
        check_new: Callable[[], list[Fault]] = list
        if new:
            check_new = partial(faults_of, OF_PROSE, scope.narrowed(set(new)))
        if may_fork and len(new) >= _FEWEST_TO_SHARE:
            from tool.core import second_core

            # Two processes cannot share one answer from git.
            self._book.history.finish_asking()
            check_new = second_core.start(check_new)

        def faults() -> list[Fault]:
            by_path: dict[str, list[Fault]] = kept | {path: [] for path in new}
            for fault in check_new():
                by_path[fault.path].append(fault)
            if keys.keys() - kept:
                cache.keep(self._book.root, "prose", {key: by_path[path] for path, key in keys.items()})
            return [fault for each in by_path.values() for fault in each]

        return faults

    def _prose_keys(self) -> dict[str, str]:
        """By path. A file that cites research has none, as its proof may rest on a filing that git does not hold."""
        if not (state := self._state()):
            return {}
        written = self._scope.passages.written
        paths = {each.path for each in written} - {each.path for each in written if "research/" in each.text}
        return {path: seal.digest_of({path: f"{state} {self._hash(path)}"}) for path in paths}

    def _state(self, left_out: tuple[str, ...] = ()) -> str:
        """Name the day and all that the book holds but an open run's prose. Empty if git cannot tell."""
        if self._hashes is None:
            return ""
        hashes = {path: each for path, each in self._hashes.items() if path not in left_out}
        return f"{self._scope.today} {self._book.history.head} {seal.digest_of(hashes)}"

    @cached_property
    def _hashes(self) -> dict[str, str] | None:
        """Of the files that differ from the last valid commit, beside the stamps of the rest."""
        differing = self._scope.differing
        if differing is None or self._book.staged:
            return None
        prose = self._in_open_runs(
            f"{runs.SCORES}/", f"{runs.OBSERVATIONS}/", runs.SUMMARY, runs.DRAFT, runs.REPLACED
        )
        derived = (f"/{runs.DECISIONS_JSON}", f"/{runs.PAGE}")
        paths = {path for path in differing if not (path.startswith(prose) or path.endswith(derived))}
        try:
            return self._stamps() | {path: self._hash(path) for path in paths}
        except Unreadable:
            return None

    def _stamps(self) -> dict[str, str]:
        """Git lists no empty folder, and no edit to a file that it was told to overlook."""
        files = self._book.files
        folders = (*set(layout.FOLDERS) - {layout.REVIEWS}, *self._in_open_runs(seal.INPUTS))
        paths = [path for folder in folders for path in files.walk(folder)]
        paths += [f"{layout.run_folder(name)}/{runs.VERDICTS}" for name in files.names(layout.REVIEWS)]
        return {path: files.stamp(path) for path in paths}

    def _hash(self, path: str) -> str:
        """Of the very text that the rules are given, should the file be saved meanwhile."""
        book = self._book
        text = book.text(path) if path.endswith((".yaml", ".md")) else ""
        content = text.encode() or book.files.read(path)
        return "gone" if content is None else seal.file_hash(content)

    def _in_open_runs(self, *files: str) -> tuple[str, ...]:
        return tuple(run.path(file) for run in self._scope.open_runs for file in files)


def _restored(kept: Iterable[Iterable[Any]]) -> list[Fault]:
    """JSON has made lists of their tuples."""
    return [Fault._make(tuple(part) if isinstance(part, list) else part for part in each) for each in kept]
