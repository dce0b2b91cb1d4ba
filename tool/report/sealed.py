"""The one reader of words that the tool wrote: a run with no `report.json` holds its report only as text,
and every run a few details.

Runs of every release are read here, so these words stay even if a new report uses others.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING

from tool.book.models.run import Notice
from tool.core.doubts import Doubt
from tool.facts.model import Fact, Scope
from tool.report.model import Block, Chart, Drawing, Place, Report, Section
from tool.report.plain_text import plain_text

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode as Node

_CHARTS = {"Performance": Chart.VALUE, "Risk and drift": Chart.ALLOCATION, "Calibration": Chart.RELIABILITY}
_ABOUT_ORDERS = ("The plan", "Before you trade")
_LEFT_OPEN = "**Left open.** "


def read_report(markdown: str) -> Report:
    from tool.report.markup import parse, text_of

    nodes, lines = parse(markdown), markdown.replace("\r\n", "\n").split("\n")
    title = plain_text(text_of(nodes.pop(0))) if nodes and nodes[0].tag == "h1" else ""
    left_open = ""
    if nodes and nodes[0].type == "paragraph" and nodes[0].children[0].content.startswith(_LEFT_OPEN):
        left_open = plain_text(text_of(nodes.pop(0))).removeprefix("Left open. ")
    rule = next((at for at, node in enumerate(nodes) if node.type == "hr"), len(nodes))
    return Report(title, list(_nested(nodes[:rule], lines)), list(_nested(nodes[rule:], lines)), left_open)


def _nested(nodes: Sequence["Node"], lines: Sequence[str]) -> Iterator[Block]:
    """A section runs to the next heading that is no smaller than its own."""
    from tool.report.markup import blocks_of, text_of

    at = 0
    while at < len(nodes):
        node, start = nodes[at], at + 1
        at = start
        if node.type != "heading":
            yield from blocks_of([node], lines)
            continue
        while at < len(nodes) and not (nodes[at].type == "heading" and nodes[at].tag <= node.tag):
            at += 1
        title = plain_text(text_of(node))
        symbol = title.partition(": ")[0] if node.tag == "h4" else ""
        chart = Chart.SCORES if symbol else _CHARTS.get(title)
        blocks = list(_nested(nodes[start:at], lines))
        if chart:
            blocks.insert(len(blocks) if symbol else 0, Drawing(chart, symbol))
        place = Place("holding", symbol) if symbol else None
        yield Section(title, blocks, place, folded=bool(symbol), is_about_orders=title in _ABOUT_ORDERS)


def with_left_open(markdown: str, why: str) -> str:
    """`why` is escaped already."""
    title, _, rest = markdown.partition("\n")
    return markdown if _LEFT_OPEN + why in markdown else f"{title}\n\n{_LEFT_OPEN}{why}\n{rest}"


def has_places(page: bytes) -> bool:
    """Whether a `report.html` links its places, as those of 0.1.0 do not."""
    return b'<body id="top">' in page


def event_of(fact: Fact) -> tuple[date, str]:
    """The day and the name of a `macro/event_` fact."""
    day, _, name = (fact.text or "").partition(": ")
    return date.fromisoformat(day[:10]), name


def is_missing_for(fact: Fact, doubts: Iterable[Doubt]) -> bool:
    """A missing fact stores its reason as words alone."""
    return any(str(doubt) in (fact.missing or "") for doubt in doubts)


def tells(notice: Notice, clause: str) -> bool:
    """Whether it gives a doubt's cause or remedy. What is said of NVDA is not said of A."""
    if notice.tells is not None:
        return clause in notice.tells
    return bool(re.search(rf"(?<![\w.&-]){re.escape(clause)}(?![\w-]|\.\w)", notice.text))


def scope_of(fact: Fact) -> Scope:
    """Runs of 0.1.0 hold it only in the label."""
    if fact.scope is not None:
        return fact.scope
    since = re.search(r" since (\d{4}-\d\d-\d\d)", fact.label)
    return Scope(
        date.fromisoformat(since[1]) if since else None,
        fact.label.partition(" (without ")[2].removesuffix(")"),
        "from the price alone" in fact.label,
    )
