"""A report's first screen as plain text, short enough for a phone."""

import re
from collections.abc import Iterator, Sequence

from tool.core.text import one_line, printable
from tool.report import model
from tool.report.model import Block, Report, Text
from tool.report.plain_text import plain_text

_MOST_ITEMS = 5
_MOST_TRADES = 10
_LINE_LENGTH = 260
_LENGTH = 3000
# The rest is kept for the plan's doubts and what needs a decision.
_ORDERS_LENGTH = 1700
_MORE = "More is in the report."


def brief(report: Report, why_unscored: str = "") -> str:
    """`why_unscored` is given whole, in place of the report's own line on it."""
    lead = [report.title, *([one_line(why_unscored)] if why_unscored else [])]
    blocks = report.first_screen if why_unscored else report.opening
    text = "\n".join([*lead, *_lines(blocks)]).strip()
    return text if len(text) <= _LENGTH else text[:_LENGTH].rpartition("\n")[0] + f"\n{_MORE}"


def _lines(blocks: Sequence[Block]) -> Iterator[str]:
    """Tables and details are left to the report."""
    for block in blocks:
        match block:
            case model.Section():
                yield from ("", _line(block.title))
                if block.summary:
                    yield _line(block.summary)
                yield from (_orders if block.is_about_orders else _lines)(block.blocks)
            case model.Paragraph():
                yield _line(block.text)
            case model.KeyFigures():
                yield from (_line(each.text) for each in block.lines.items)
            case model.Quote():
                from tool.report.markup import quoted_blocks

                yield _line(" ".join(_lines(quoted_blocks(block))))
            case model.Items(items, first):
                for at, item in enumerate(items[:_MOST_ITEMS]):
                    yield f"{_bullet(first, at)} {_line(item.text)}"
                if left := items[_MOST_ITEMS:]:
                    yield f"…and {len(left)} more."


def _orders(blocks: Sequence[Block]) -> Iterator[str]:
    """Nothing here is cut short: a trade comes with its day and its notes, or is left to the report."""
    for block in blocks:
        if isinstance(block, model.Paragraph):
            yield _whole(block.text)
        elif isinstance(block, model.Items):
            room = _ORDERS_LENGTH
            for at, item in enumerate(block.items):
                notes = (each for each in item.details if isinstance(each, model.Items))
                told = [note.text for each in notes if not each.are_evidence for note in each.items]
                line = " ".join([_bullet(block.first_number, at), *map(_whole, [item.text, *told])])
                room -= len(line)
                if at == _MOST_TRADES or (at and room < 0):
                    yield f"…and {len(block.items) - at} more."
                    break
                yield line
        else:
            yield from _lines([block])


def _bullet(first: int | None, at: int) -> str:
    return "•" if first is None else f"{first + at}."


def _whole(text: Text) -> str:
    return re.sub(r" +([.,;:])(?= |$)", r"\1", " ".join(printable(plain_text(text)).split()))


def _line(text: Text) -> str:
    line = _whole(text)
    # Whole words only: half a figure is a wrong figure.
    return line if len(line) <= _LINE_LENGTH else line[:_LINE_LENGTH].rpartition(" ")[0] + " …"
