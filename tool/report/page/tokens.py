"""A report read back as Markdown, with no raw HTML and no images, and with its citations told from mere brackets."""

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from tool.facts.citations import CITATION, citations

CITE = "citation"


def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "reference"])
    markdown.inline.ruler.before("link", CITE, _citation)
    return markdown


def _citation(state: StateInline, silent: bool) -> bool:
    """Outside text has its brackets escaped, so it never gets here."""
    found = CITATION.match(state.src, state.pos, state.posMax)
    if found and not silent:
        for each in citations(found[0]):
            state.push(CITE, "", 0).content = each.id
    if found:
        state.pos = found.end()
    return bool(found)
