"""The commits that touched a book's theses and runs, and the files as they were then."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from tool.book import layout, seal
from tool.book.git.log import Commit, Log, every_change
from tool.book.git.query import Question, at, objects, read_objects, repository_top
from tool.book.reader import Book

_FOLDER_MODE = b"40000"
# Git's answer is held in memory, and years of runs are hundreds of megabytes.
_RUNS_AT_ONCE = 64


class Past:
    """With no repository, or no commit yet, it is empty."""

    def __init__(self, book: Book, *folders: str) -> None:
        self.book = book
        self._folders = folders or (layout.THESES, layout.REVIEWS)
        self._top = repository_top(book.root)

    @property
    def has_repository(self) -> bool:
        return self._top is not None

    @property
    def is_shallow(self) -> bool:
        words = ("rev-parse", "--is-shallow-repository")
        return self.has_repository and Question(self.book.root, *words).answer().strip() == b"true"

    def start_asking(self) -> None:
        """Set git to work on `commits` now, so that it answers while the caller does something else."""
        _ = self._log

    @cached_property
    def _log(self) -> Log:
        return every_change(self.book.root, self._folders)

    @cached_property
    def commits(self) -> dict[str, Commit]:
        """Those that HEAD reaches, oldest first."""
        return {commit.id: commit for commit in self._log.commits()}

    def leading_to(self, commit: Commit) -> set[str]:
        """The commit and its ancestors."""
        found, waiting = set(), [commit.id]
        while waiting:
            if (id := waiting.pop()) not in found and id in self.commits:
                found.add(id)
                waiting += self.commits[id].parents
        return found

    def read(self, names: Iterable[str]) -> dict[str, bytes]:
        return read_objects(self.book.root, names)

    def list_folders(self, names: Iterable[str]) -> dict[str, dict[str, str]]:
        """For each folder named by `at`, its blobs by their paths within it. One question for each depth."""
        listings: dict[str, dict[str, str]] = {name: {} for name in names}
        waiting = [(name, "", name) for name in listings]
        while waiting:
            trees = {
                name: (id, content)
                for name, id, content in objects(self.book.root, [each[2] for each in waiting])
            }
            level, waiting = [each for each in waiting if each[2] in trees], []
            for folder, prefix, tree in level:
                for mode, name, id in _parse_tree(*trees[tree]):
                    if mode == _FOLDER_MODE:
                        waiting.append((folder, f"{prefix}{name}/", id))
                    else:
                        listings[folder][prefix + name] = id
        return listings

    def sealed_hashes(self, commits: Mapping[str, str]) -> Iterator[tuple[str, str, dict[str, str]]]:
        """Each run's name, and the seal and the file hashes of what its commit really holds."""
        folders = {run: at(commit, layout.run_folder(run)) for run, commit in commits.items()}
        listings, names = self.list_folders(folders.values()), list(folders)
        for start in range(0, len(names), _RUNS_AT_ONCE):
            batch = {run: listings[folders[run]] for run in names[start : start + _RUNS_AT_ONCE]}
            blobs = self.read(id for listing in batch.values() for id in listing.values())
            for run, listing in batch.items():
                contents = {
                    path: blobs.get(id, b"")
                    for path, id in listing.items()
                    if path not in seal.UNSEALED and not layout.is_unread(path)
                }
                hashes = seal.file_hashes(contents)
                yield run, seal.seal_of(contents, hashes), hashes


def _parse_tree(id: str, content: bytes) -> Iterator[tuple[bytes, str, str]]:
    start = 0
    while (end := content.find(b"\0", start)) > 0:
        mode, _, name = content[start:end].partition(b" ")
        start = end + 1 + len(id) // 2
        yield mode, os.fsdecode(name), content[end + 1 : start].hex()
