"""A report's first screen as plain text, short enough for a phone."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from tool.facts.citations import OWN
from tool.report.page.tokens import parser

_MOST_ITEMS = 5
_LINE_LENGTH = 260
_LENGTH = 3000
_MORE = "More is in the report."


def brief(report: str) -> str:
    blocks = SyntaxTreeNode(parser().parse(report)).children
    lines = [line for block in takewhile(lambda block: block.type != "hr", blocks) for line in _lines(block)]
    text = "\n".join(lines).strip()
    return text if len(text) <= _LENGTH else text[:_LENGTH].rpartition("\n")[0] + f"\n{_MORE}"


def _lines(block: SyntaxTreeNode) -> Iterator[str]:
    """Tables and nested lists are left to the report."""
    if block.type == "heading":
        yield from ("", _words(block.to_tokens()))
    elif block.type in ("paragraph", "blockquote"):
        yield _words(block.to_tokens())
    elif block.type in ("bullet_list", "ordered_list"):
        for number, item in enumerate(block.children[:_MOST_ITEMS], 1):
            mark = f"{number}." if block.type == "ordered_list" else "•"
            yield f"{mark} {_words(item.children[0].to_tokens() if item.children else [])}"
        if left := block.children[_MOST_ITEMS:]:
            yield f"…and {len(left)} more."


def _words(tokens: Sequence[Token]) -> str:
    parts = (
        part.content
        if part.type in ("text", "code_inline")
        else " " * part.type.endswith("break") or _cited(part)
        for token in tokens
        for part in [*(token.children or ()), Token("softbreak", "", 0)]
    )
    text = re.sub(r" +([.,;:])(?= |$)", r"\1", " ".join("".join(parts).split()))
    # Whole words only: half a figure is a wrong figure.
    return text if len(text) <= _LINE_LENGTH else text[:_LINE_LENGTH].rpartition(" ")[0] + " …"


def _cited(part: Token) -> str:
    """A hypothesis is named by its citation. A fact's adds nothing to its figure, but `[own]` is a warning."""
    if part.content == OWN:
        return "(unverified)"
    return part.content if re.search(r"/[A-Z]", part.content) else ""
