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
_MORE = "More is in the report."


def brief(report: Report, why_unscored: str = "") -> str:
    """`why_unscored` is given whole, in place of the report's own line on it."""
    lines = [one_line(why_unscored)] if why_unscored else []
    lines += _lines(report.first_screen if why_unscored else report.opening)
    text = "\n".join([report.title, *lines]).strip()
    return text if len(text) <= _LENGTH else text[:_LENGTH].rpartition("\n")[0] + f"\n{_MORE}"


def _lines(blocks: Sequence[Block], most: int = _MOST_ITEMS) -> Iterator[str]:
    """Tables and details are left to the report."""
    for block in blocks:
        match block:
            case model.Section():
                yield from ("", _line(block.title))
                if block.summary:
                    yield _line(block.summary)
                yield from _lines(block.blocks, _MOST_TRADES if block.title == model.PLAN_TITLE else most)
            case model.Paragraph():
                yield _line(block.text)
            case model.KeyFigures():
                yield from (_line(each.text) for each in block.lines.items)
            case model.Quote():
                from tool.report.markup import quoted_blocks

                yield _line(" ".join(_lines(quoted_blocks(block))))
            case model.Items(items, first):
                for at, item in enumerate(items[:most]):
                    yield f"{'•' if first is None else f'{first + at}.'} {_line(item.text)}"
                if left := items[most:]:
                    yield f"…and {len(left)} more."


def _line(text: Text) -> str:
    line = re.sub(r" +([.,;:])(?= |$)", r"\1", " ".join(printable(plain_text(text)).split()))
    # Whole words only: half a figure is a wrong figure.
    return line if len(line) <= _LINE_LENGTH else line[:_LINE_LENGTH].rpartition(" ")[0] + " …"
