"""What a gather could not fetch: a line for each cause, with all that it cost and what would mend it."""

from collections.abc import Mapping, Sequence

from tool.book.models.run import Gap
from tool.core.names import some_of

# More are counted in the line, and listed in its `symbols`.
_MOST_NAMED = 50
MACRO = "macro"
# The symbols, or FRED's ids, by kind of data and reason.
Hit = Mapping[tuple[str, str], Sequence[str]]


def merged_gaps(hit: Hit, remedies: Mapping[str, str]) -> list[Gap]:
    """`remedies` are by cause."""
    by_reason: dict[str, dict[str, Sequence[str]]] = {}
    for (kind, reason), names in hit.items():
        by_reason.setdefault(reason, {})[kind] = names
    return [
        Gap(
            subject=_subject(kinds),
            text=reason,
            symbols=sorted({name for kind, names in kinds.items() if kind != MACRO for name in names}),
            remedy=_remedy(reason, remedies),
        )
        for reason, kinds in by_reason.items()
    ]


def _subject(kinds: Mapping[str, Sequence[str]]) -> str:
    """Kinds that were lost for the same symbols share one list of them."""
    alike: dict[str, list[str]] = {}
    for kind, names in kinds.items():
        alike.setdefault(some_of(dict.fromkeys(names), _MOST_NAMED), []).append(kind)
    return ", ".join(f"{' and '.join(listed)} ({names})" for names, listed in alike.items())


def _remedy(reason: str, remedies: Mapping[str, str]) -> str:
    """A reason quotes the cause from each source that was tried."""
    return "; ".join(
        dict.fromkeys(remedy for cause, remedy in remedies.items() if remedy and cause in reason)
    )
