"""The scorer's summary, with the facts that it cites."""

from collections.abc import Iterator

from tool.report import parts
from tool.report.context import Context
from tool.report.model import Block, Quote, Section


def blocks(context: Context) -> Iterator[Block]:
    if text := context.review.summary:
        yield Section("Summary", [Quote(context.marker.marked(text)), *parts.evidence(context.review, text)])
