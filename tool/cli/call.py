"""One call of the tool, and the options that every command shares."""

import sys
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from tool.core.errors import WrongCall

if TYPE_CHECKING:
    from tool.book.reader import Book

F = TypeVar("F", bound=Callable[..., Any])
_FORMATS = ("text", "json", "concise", "github")


class Call:
    def __init__(self, words: list[str], *, owns_process: bool = False) -> None:
        self.words = words
        # Nothing else runs in this process, so it may fork.
        self.owns_process = owns_process
        self.folder: str | None = None
        self.limit: int | None = None
        # Under `/ask`, the command's name.
        self.asked: str | None = None
        # Read before parsing, so that a wrong call is answered in the format that it asked for.
        asked = [second for first, second in pairwise(words) if first == "--format"]
        asked += [word.removeprefix("--format=") for word in words if word.startswith("--format=")]
        self.format: str | None = asked[-1] if asked and asked[-1] in _FORMATS else None

    @property
    def wants_json(self) -> bool:
        return self.format == "json" or (self.format is None and not sys.stdout.isatty())

    @property
    def own_words(self) -> list[str]:
        """The call without the options that a next action sets for itself."""
        kept, rest = [], iter(self.words)
        for word in rest:
            if word in ("-C", "--limit", "-n"):
                next(rest, None)
            elif not word.startswith(("-C", "--limit=", "-n")):
                kept.append(word)
        return kept

    def resolve(self, path: str = ".") -> Path:
        """As with git, -C is where a relative path starts."""
        return (Path(self.folder or ".").expanduser() / Path(path).expanduser()).resolve()

    @cached_property
    def root(self) -> Path:
        from tool.book.layout import find_root

        if not self.resolve().is_dir():
            raise WrongCall("not_a_book", f"There is no folder {self.folder}.")
        return find_root(self.resolve())

    @cached_property
    def book(self) -> "Book":
        self.book_to_examine.refuse_copies()
        return self.book_to_examine

    @cached_property
    def book_to_examine(self) -> "Book":
        from tool.book.derived import renew_derived
        from tool.book.reader import Book

        book = Book(self.root)
        book.refuse_newer_format()
        renew_derived(book)
        return book

    def path(self, in_book: str) -> str:
        """A file of the book, as a path that opens from anywhere."""
        return str(self.root / in_book)


def remember(context: click.Context, option: click.Parameter, value: object) -> None:
    if value is not None and context.obj:
        setattr(context.obj, option.name or "", value)


def common_options(function: F) -> F:
    """They may come before or after the command's name."""
    shared: dict[str, Any] = {"callback": remember, "expose_value": False, "is_eager": True}
    for option in (
        click.option(
            "--limit", type=click.IntRange(0), metavar="N", help="Items or lines to show; 0 is all.", **shared
        ),
        click.option(
            "--format",
            type=click.Choice(_FORMATS),
            help="Default: json when piped. The last two are for validate.",
            **shared,
        ),
        click.option("-C", "folder", metavar="BOOK", help="Run as if started in this folder.", **shared),
    ):
        function = option(function)
    return function


class Parsed(click.ParamType):  # type: ignore[type-arg]
    """An argument checked by the same function that checks it in a file."""

    def __init__(self, name: str, parse: Callable[[str], object]) -> None:
        self.name = name
        self.parse = parse

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> object:
        try:
            return self.parse(value)
        except ValueError as error:
            self.fail(str(error), param, ctx)
