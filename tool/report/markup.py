"""Markdown as the report's types, with no raw HTML and no images, and with citations told from mere brackets."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode as Node

from tool.facts.citations import CITATION, citations
from tool.report import model
from tool.report.markdown import inline, prose
from tool.report.model import Block, Text

_CITE = "citation"
_MARK = re.compile(rf"\[{model.UNVERIFIED}: ([a-z ]{{1,40}})\]")
_EARLIER_REPORT = re.compile(r"\.\./([\w-]+)/report\.md")
_THESIS_PACKET = re.compile(r"theses/(.+)\.md")


@cache
def _parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "reference"])
    markdown.inline.ruler.before("link", _CITE, _citation)
    markdown.inline.ruler.before("link", "mark", _mark)
    return markdown


def _citation(state: StateInline, silent: bool) -> bool:
    """Outside text has its brackets escaped, so it never gets here."""
    found = CITATION.match(state.src, state.pos, state.posMax)
    if found and not silent:
        for each in citations(found[0]):
            state.push(_CITE, "", 0).content = each.id
    if found:
        state.pos = found.end()
    return bool(found)


def _mark(state: StateInline, silent: bool) -> bool:
    found = _MARK.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.push("mark", "", 0).content = found[1]
        state.pos = found.end()
    return bool(found)


def parse(source: str) -> list[Node]:
    return Node(_parser().parse(source)).children


def prose_text(line: model.Prose) -> Text:
    return text_of(Node(_parser().parseInline(inline(line.source))))


def quoted_blocks(quote: model.Quote) -> list[Block]:
    source = prose(quote.source).strip()
    return list(blocks_of(parse(source), source.split("\n"), is_quoted=True))


def text_of(node: Node) -> Text:
    inner = [text_of(child) for child in node.children]
    match node.type:
        case "strong":
            return model.Strong(inner)
        case "em":
            return model.Emphasis(inner)
        case "link":
            return _link(inner, str(node.attrs["href"]))
        case "code_inline":
            return model.Code(node.content)
        case "citation":
            return model.Cite(node.content)
        case "mark":
            return model.Unverified(node.content)
        case "softbreak" | "hardbreak":
            return model.NewLine()
        case "text" | "text_special":
            return node.content
    return inner


def _link(words: Text, target: str) -> Text:
    """Only a report that a run holds as Markdown links to files: prose has lost such links before it gets here."""
    if thesis := _THESIS_PACKET.fullmatch(target):
        return model.Ref(words, model.Place("thesis", thesis[1]))
    earlier = _EARLIER_REPORT.fullmatch(target)
    return model.Link(words, target, earlier[1] if earlier else "")


def blocks_of(nodes: Sequence[Node], lines: Sequence[str], *, is_quoted: bool = False) -> Iterator[Block]:
    """`lines` are the source. A heading here is the scorer's, and must not pass for the report's."""
    for node in nodes:
        match node.type:
            case "heading":
                yield model.Paragraph(model.Strong(text_of(node)))
            case "paragraph":
                yield model.Paragraph(text_of(node))
            case "fence" | "code_block":
                yield model.Verbatim(node.content, node.info)
            case "bullet_list" | "ordered_list":
                first = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
                yield model.Items([_item(each, lines) for each in node.children], first)
            case "table":
                head, *rows = (row.children for part in node.children for row in part.children)
                columns = [model.Column(text_of(cell), "right" in str(cell.attrs)) for cell in head]
                yield model.Table(columns, [[text_of(cell) for cell in row] for row in rows])
            case "blockquote" if node.map and not (node.level or is_quoted):
                yield model.Quote(re.sub(r"(?m)^> ?", "", "\n".join(lines[slice(*node.map)])))
            case "blockquote":
                yield from blocks_of(node.children, lines)


def _item(node: Node, lines: Sequence[str]) -> model.Item:
    blocks = list(blocks_of(node.children, lines))
    if blocks and isinstance(blocks[0], model.Paragraph):
        return model.Item(blocks[0].text, blocks[1:])
    return model.Item("", blocks)
