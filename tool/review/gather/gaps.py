"""What a gather could not fetch: a line for each cause, with all that it cost and what would mend it."""

from collections.abc import Container, Mapping, Sequence

from tool.book.models.run import Gap
from tool.core.doubts import Doubt
from tool.core.names import some_of
from tool.sources import tiingo
from tool.sources.price_update import PriceUpdate

# More are counted in the line, and listed in its `symbols`.
_MOST_NAMED = 50
MACRO = "macro"
# The symbols, or FRED's ids, by kind of data and doubt.
Hit = Mapping[tuple[str, Doubt], Sequence[str]]


def merged_gaps(hit: Hit) -> list[Gap]:
    by_doubt: dict[Doubt, dict[str, Sequence[str]]] = {}
    for (kind, doubt), names in hit.items():
        by_doubt.setdefault(doubt, {})[kind] = names
    return [
        Gap(
            subject=_subject(kinds),
            text=doubt.cause,
            symbols=sorted({name for kind, names in kinds.items() if kind != MACRO for name in names}),
            remedy=doubt.remedy,
            tells=[doubt.cause],
        )
        for doubt, kinds in by_doubt.items()
    ]


def price_gaps(prices: PriceUpdate, reviewed: Container[str], *, offline: bool) -> Hit:
    hit: dict[tuple[str, Doubt], list[str]] = {}
    for symbol, doubt in prices.refused.items():
        if symbol not in reviewed:
            hit.setdefault(("prices for comparison", doubt), []).append(symbol)
        elif not offline:
            hit.setdefault(("prices", doubt), []).append(symbol)
    return hit | {("prices", doubt): symbols for doubt, symbols in prices.gaps.items()}


def second_source_gaps(prices: PriceUpdate, reviewed: Container[str], *, offline: bool) -> list[Gap]:
    lacking = [*prices.refused, *(symbol for symbol in prices.incomplete if symbol in reviewed)]
    if offline or not lacking or tiingo.SOURCE.is_set_up:
        return []
    text = "with TOOL_TIINGO_KEY set, Tiingo gives those that Yahoo refuses"
    return [
        Gap(
            subject="prices",
            text=text,
            symbols=sorted(lacking),
            remedy=f"set it to {tiingo.SOURCE.where}",
            tells=[],
        )
    ]


def _subject(kinds: Mapping[str, Sequence[str]]) -> str:
    """Kinds that were lost for the same symbols share one list of them."""
    alike: dict[str, list[str]] = {}
    for kind, names in kinds.items():
        alike.setdefault(some_of(dict.fromkeys(names), _MOST_NAMED), []).append(kind)
    return ", ".join(f"{' and '.join(listed)} ({names})" for names, listed in alike.items())
