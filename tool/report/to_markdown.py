"""A report as Markdown."""

import re
from collections.abc import Iterable
from textwrap import indent

from tool.facts.citations import CITATION
from tool.report import model
from tool.report.markdown import Markdown, escaped, fenced, inline, quote, tidied
from tool.report.model import Block, Report, Text


def report_markdown(report: Report) -> str:
    rule = "---\n\n" if report.rest else ""
    return tidied(f"# {escaped(report.title)}\n\n{written(report.opening)}{rule}{written(report.rest)}")


def written(blocks: Iterable[Block], level: int = 2) -> Markdown:
    texts = (_block(block, level) for block in blocks)
    return Markdown("".join(f"{text}\n\n" for text in texts if text))


def _block(block: Block, level: int) -> str:
    match block:
        case model.Section():
            blocks = [model.Paragraph(block.summary), *block.blocks]
            return f"{'#' * level} {escaped(block.title)}\n\n{written(blocks, level + 1)}"
        case model.Drawing() | model.PageOnly():
            return ""
        case model.KeyFigures():
            return _block(block.lines, level)
        case model.Paragraph():
            return _text(block.text)
        case model.Quote():
            return _unstruck(quote(block.source))
        case model.Verbatim():
            return fenced(block.text, block.language)
        case model.Table(columns, rows):
            rule = "".join("|--:" if each.has_figures else "|---" for each in columns) + "|"
            return "\n".join([_row(each.title for each in columns), rule, *map(_row, rows)])
        case model.Items(items, first):
            lines = []
            for at, item in enumerate(items):
                mark = "- " if first is None else f"{first + at}. "
                lines.append(mark + _text(item.text))
                details = (_block(each, level) for each in item.details)
                lines += (indent(text, " " * len(mark)) for text in details if text)
            return "\n".join(lines)


def _unstruck(text: str) -> str:
    """GitHub strikes through what stands between two tildes, as in `[A/eps_q~1] and [A/eps_q~2]`."""
    return CITATION.sub(
        lambda found: found[0] if "`" in found[0] else re.sub(r"\\?~", r"\\~", found[0]), text
    )


def _row(cells: Iterable[Text]) -> str:
    return f"| {' | '.join(map(_text, cells))} |"


def _text(text: Text) -> str:
    match text:
        case str():
            return escaped(text)
        case model.Strong():
            return f"**{_text(text.text)}**"
        case model.Emphasis():
            return f"*{_text(text.text)}*"
        case model.Code():
            return f"`{text.text}`"
        case model.Cite():
            return _unstruck(f"[{text.id}]")
        case model.Unverified(why):
            return f"[{model.UNVERIFIED}: {why}]"
        case model.Link(words, target):
            is_address = words == target and "://" in target
            return f"<{target}>" if is_address else f"[{_text(words)}]({target})"
        case model.Ref():
            return _text(text.text)
        case model.Prose():
            return _unstruck(inline(text.source))
        case model.NewLine():
            return "\n"
    return "".join(map(_text, text))
