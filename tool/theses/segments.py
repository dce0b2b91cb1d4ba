"""Whether a test names a segment that the company reports."""

from tool.book import runs
from tool.book.reader import Book
from tool.core.names import quoted
from tool.facts.conditions import usable_condition
from tool.facts.segments import NO_SEGMENTS, segment_name
from tool.facts.store import FactLines

_RUNS_SEARCHED = 15


def why_unreported(book: Book, test: str) -> str | None:
    """With the real names. None also where no recent gather has looked."""
    condition = usable_condition(test)
    for id in condition.facts if condition else ():
        symbol, name = id.partition("/")[0], segment_name(id)
        if name is None or (names := _gathered(book, symbol)) is None or name in names:
            continue
        real = (
            f"it gives {', '.join(names)}" if names else f"`tool fact show {symbol}/{NO_SEGMENTS}` says why"
        )
        return f"no segment {quoted(name)} was found in {symbol}'s latest report; {real}"
    return None


def _gathered(book: Book, symbol: str) -> list[str] | None:
    for run in runs.run_folders(book)[:_RUNS_SEARCHED]:
        if own := [id for id in FactLines(run).ids if id.startswith(f"{symbol}/segment")]:
            return list(dict.fromkeys(filter(None, map(segment_name, own))))
    return None
