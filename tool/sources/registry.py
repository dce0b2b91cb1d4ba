"""Every source. Gather, `prices repair` and `doctor` all read this list."""

from pathlib import Path
from pkgutil import resolve_name

from tool.sources.source import Client, Source

# Prices are asked for in this order. For anything else, those with a key come first.
_DECLARED_AT = (
    "yahoo:SOURCE",
    "nasdaq:SOURCE",
    "fred:CSV_SOURCE",
    "sec.edgar:SOURCE",
    "tiingo:SOURCE",
    "finnhub:SOURCE",
    "fred:API_SOURCE",
)
SOURCES: list[Source] = [resolve_name(f"tool.sources.{each}") for each in _DECLARED_AT]


def connect(root: Path, *, offline: bool) -> dict[Source, Client]:
    """All but those that lack their key."""
    return {
        source: source.connect(root, offline=offline)
        for source in SOURCES
        if not source.is_keyed or source.is_set_up
    }
