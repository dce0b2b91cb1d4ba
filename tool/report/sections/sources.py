"""The rules that were waived, and where the data came from."""

from collections import Counter
from collections.abc import Iterator

from tool.book import runs
from tool.book.seal import MANIFEST
from tool.report import parts
from tool.report.context import Context
from tool.report.model import Block, Link, Paragraph, Section, Text, bullets

_LAST_WORD = (
    "These actions are arithmetic on the scores, for you to follow or refuse. Nothing here places an order."
)


def blocks(context: Context) -> Iterator[Block]:
    batches = context.review.manifest.batches
    fetches: dict[tuple[str, str], Counter[str]] = {}
    for key, batch in batches.items():
        if batch.fetched:
            fetches.setdefault((batch.source, batch.fetched[:10]), Counter())[key.partition(":")[0]] += 1
    lines: list[Text] = [
        f"From {source}, fetched on {day}: {', '.join(f'{kind} ({count})' for kind, count in kinds.items())}."
        for (source, day), kinds in fetches.items()
    ]
    manifest, facts = (Link(path, path) for path in (MANIFEST, runs.FACTS))
    lines += [
        f"The book's own files: {', '.join(each.url for each in batches.values() if not each.fetched)}.",
        ["Every address, time and hash is in ", manifest, ", and every fact in ", facts, "."],
    ]
    yield from parts.waivers(context.review)
    yield Section("Sources", [*bullets(lines), Paragraph(_LAST_WORD)])
