"""What has been parsed from a filing, kept in the book's cache. A filing never changes, so it is parsed once."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec

from tool.book.cache import remembered

T = TypeVar("T")


def parsed_once(
    root: Path, address: str, part: str, shape: type[T], parse: Callable[[], T], version: str = ""
) -> T:
    """The address names the server too, so that a stand-in's documents are not taken for SEC's.

    What can change at its address needs a `version`, such as its hash.
    """
    name = f"filing-{hashlib.sha256(address.encode()).hexdigest()[:24]}-{part}"
    key = _parser_digest() + version
    return msgspec.convert(
        remembered(root, name, [key], lambda _: {key: msgspec.to_builtins(parse())})[key], shape
    )


def require_whole(body: bytes) -> None:
    """A document is kept for good, so neither half of it nor a notice sent in its place may pass for it."""
    is_cut = b"<html" in body[:2000].lower() and b"</html>" not in body[-2000:].lower()
    if is_cut or b"<title>SEC.gov" in body:
        raise ValueError("not the document")


@cache
def _parser_digest() -> str:
    """Changes with the code, so that no newer parser reads what an older one kept."""
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(each.read_bytes() for each in sources)).hexdigest()
