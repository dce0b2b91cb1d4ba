"""The copies that sync tools and file managers leave beside a file, told by their names."""

from collections.abc import Callable, Collection, Iterator
from os.path import splitext
from typing import Literal, NamedTuple

from tool.book import layout
from tool.book.faults import Fault
from tool.core.names import parse_symbol
from tool.core.patterns import lazy_pattern

# Nobody gives such a name on purpose: Dropbox and Nextcloud, Syncthing, and ownCloud.
_CONFLICT = lazy_pattern(r"(?i)(.+?)(?: ?\(.*conflicted copy.*\)|[._](?:sync-)?conflict-\d{8}-\d{6}).*")
_COPY = "(?:copy|kopie|copie|copia|cópia|kopia)"
# These mark a copy only beside the original: `roth 2` alone is an account.
_MARKED = lazy_pattern(
    rf"""(?ix)
    copy\ (?:\(\d+\)\ )?of\ (.+)
    | (.+?)(?:
        \ \d+                                                       # iCloud
        | \ ?\(\d+\)                                                # Google Drive
        | \ (?:-\ )?{_COPY}                                         # Finder and Explorer
        | \ ?[(\[].*(?:{_COPY}|conflict|conflit|konflikt|競合|冲突).*[)\]]
    )"""
)
# OneDrive adds the computer's name. These are the names that Windows and macOS give one.
_USUAL_COMPUTER = lazy_pattern(
    r"(?:DESKTOP|LAPTOP|WIN)-[A-Z0-9]{5,}|MacBook|iMac|Mac[ -](?:mini|Studio|Pro)|-PC\b"
)
_FOLDERS = (*layout.FOLDERS, layout.ACCOUNTS, layout.PROFILES, layout.PRICES)
_GUIDES = ("AGENTS.md", "CLAUDE.md")

Names = Callable[[str], list[str]]
# What marks a copy: a sync tool's own words, a number or the word "copy", or some other ending after a dash.
Mark = Literal["conflict", "number", "ending"]


class Copy(NamedTuple):
    path: str
    original: str
    has_original: bool = True
    mark: Mark = "conflict"

    @property
    def fault(self) -> Fault:
        name = self.original.rpartition("/")[2]
        if not self.has_original:
            return Fault(self.path, f"this is a sync tool's conflicted copy; if it is right, name it {name}")
        message = f"this is a copy of {name}; move what only the copy has into {name}, then delete it"
        if self.may_be_an_account:
            message += f", or if it is another account, write `name: {layout.stem(self.path)}`"
        return Fault(self.path, message)

    @property
    def may_be_an_account(self) -> bool:
        in_accounts = self.path.startswith(f"{layout.ACCOUNTS}/") and self.path.endswith(".yaml")
        return in_accounts and self.mark != "conflict"


def copies_outside_runs(names: Names) -> Iterator[Copy]:
    """Of the files that are read, and of the folders that hold them. Two downloads of one export are no concern."""
    theses = [f"{layout.THESES}/{name}" for name in names(layout.THESES) if "." not in name]
    for folder in ("", *_FOLDERS, *theses):
        for copy in copies_in(folder, names(folder)):
            original = copy.original
            if original in _GUIDES and copy.mark != "conflict":
                continue
            if (
                original in (*_FOLDERS, *_GUIDES, *theses)
                or layout.is_gathered(original)
                or layout.run_of(original)
            ):
                yield copy


def copies_among(paths: list[str]) -> Iterator[Copy]:
    """Of these files, and of the folders between them and their run."""
    listings: dict[str, set[str]] = {}
    for path in paths:
        while path.count("/") > 1:
            path, _, name = path.rpartition("/")
            listings.setdefault(path, set()).add(name)
    for folder, names in listings.items():
        yield from copies_in(folder, sorted(names))


def copies_in(folder: str, names: Collection[str]) -> Iterator[Copy]:
    present, prefix = set(names), folder and f"{folder}/"
    for name in names:
        stem, extension = splitext(name)  # noqa: PTH122
        # Syncthing's mark on a folder looks like an extension.
        stem, extension = (stem, extension) if extension[1:].isalpha() else (name, "")
        if conflict := _CONFLICT.fullmatch(stem):
            original = conflict[1] + extension
            yield Copy(prefix + name, prefix + original, original in present)
            continue
        for shorter, mark in _shorter_stems(folder, stem):
            if shorter + extension in present:
                yield Copy(prefix + name, prefix + shorter + extension, mark=mark)
                break


def _shorter_stems(folder: str, stem: str) -> Iterator[tuple[str, Mark]]:
    """What the original's name might be. A copy of a copy has several marks."""
    shorter = stem
    while marked := _MARKED.fullmatch(shorter):
        shorter = marked[1] or marked[2]
        yield shorter, "number"
    if "-" not in stem or _is_symbol_file(folder, stem):
        return
    for dash in reversed([index for index, letter in enumerate(stem) if letter == "-"]):
        ending = stem[dash + 1 :]
        # No name that the tool gives has a capital after a dash.
        if ending != ending.lower():
            yield stem[:dash], "conflict" if _USUAL_COMPUTER.search(ending) else "ending"


def _is_symbol_file(folder: str, stem: str) -> bool:
    """BRK-B is no copy of BRK."""
    try:
        parse_symbol(stem)
    except ValueError:
        return False
    has_symbols = folder in (layout.PRICES, layout.PROFILES) or layout.run_of(folder) is not None
    return has_symbols and stem.isupper() and len(stem.rpartition("-")[2]) <= 4
