"""Symbols and slugs, and how a message names things. The first two become file names, so neither can hold a path."""

import re
from collections.abc import Iterable
from functools import lru_cache

# After a dot these letters name an exchange (Frankfurt, London, Tokyo, TSX Venture), not a share class.
SHARE_CLASS = r"[A-EG-KM-SUW-Z]"
_CLASS_SPELLING = re.compile(rf"^([A-Z]+)[-/ ]({SHARE_CLASS})$")
_SYMBOL = re.compile(r"\^?[A-Z0-9]+(?:[.=&-][A-Z0-9]+){0,3}")
_SLUG = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)*")


@lru_cache(maxsize=4096)
def parse_symbol(text: str) -> str:
    """The stored spelling: `brk-b`, `BRK/B` and `BRK.B` all give `BRK.B`."""
    symbol = _CLASS_SPELLING.sub(r"\1.\2", text.strip().removeprefix("$").upper())
    if len(symbol) > 24 or not _SYMBOL.fullmatch(symbol):
        raise ValueError(f"{quoted(text)} is not a ticker symbol such as NVDA or BRK.B")
    return symbol


def is_us_listing(symbol: str) -> bool:
    return bool(re.fullmatch(rf"[A-Z0-9]+(\.({SHARE_CLASS})|(-(?!USD$)[A-Z]+)*)", symbol))


def is_foreign_listing(symbol: str) -> bool:
    """Whether it ends in an exchange's letters. American warrants, rights and preferred shares have endings too."""
    return bool(re.search(r"\.(?!(?:W[ST]|RT|UN|US|PR[A-Z]?)$)(?:[FLTV]|[A-Z]{2,3})$", symbol))


def parse_slug(text: str) -> str:
    if len(text) > 64 or not _SLUG.fullmatch(text):
        raise ValueError(f"{quoted(text)} must be lower-case letters, digits and hyphens, as in ai-compute")
    return text


def quoted(text: str, most: int = 40) -> str:
    """Someone's text inside a message: short, on one line, with nothing invisible left unseen."""
    return repr(text if len(text) <= most else text[: most - 1] + "…")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """`; did you mean 'x'?` for the nearest choice, or nothing."""
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in choices}
    nearest = get_close_matches(word[:100].lower(), by_lower_case, n=1)
    return f"; did you mean '{by_lower_case[nearest[0]]}'?" if nearest else ""


def some_of(names: Iterable[str], most: int = 5) -> str:
    listed = list(names)
    rest = f" and {len(listed) - most} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest


def short_hash(text: str) -> str:
    """The ending of a fact's id, the same in every run that holds the same thing."""
    from hashlib import sha256

    return sha256(text.encode(errors="replace")).hexdigest()[:6]


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
