"""A filing's HTML as paragraphs of text: one for each block, and one for each row of a table.

The HTML is streamed and no tree is built, so memory follows the size of the text.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from tool.core.text import outside_text

CELL_BREAK = " | "
_UNSEEN = frozenset(("title", "script", "style", "ix:header"))
_HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_BLOCKS = _HEADINGS | {"p", "div", "br", "hr", "li", "pre", "table", "center"}
_BOLD = _HEADINGS | {"b", "strong"}
_CELLS = ("td", "th")
# A currency sign, a closing bracket and a percent sign each have a cell of their own.
_LOOSE_CELL = re.compile(r"(?<=[$(]) \| | \| (?=[)%])|(?<=^[•●]) \|")
_PAGE_TOP = "table of contents"
_LONGEST_CELL = 300
_CHUNK = 1 << 18


class Paragraph(NamedTuple):
    text: str
    # Counts the page breaks before it, and is not the number printed on the page.
    sheet: int = 0
    # Of its first word. The size is in points, or 0 if none is given.
    size: float = 0
    bold: bool = False
    # The last file that it links to.
    link: str = ""


class _Style(NamedTuple):
    """None is inherited."""

    size: float | None
    bold: bool | None
    hidden: bool
    breaks_before: bool
    breaks_after: bool


def paragraphs_of(document: str) -> list[Paragraph]:
    if not re.search(r"<(html|body|div|p|table)\b", document, re.IGNORECASE):
        return [Paragraph(text) for line in document.splitlines() if (text := _tidy(line))]
    # Imported here so that a filing that is already parsed does not load it.
    from lxml import etree

    reader = _Reader()
    parser = etree.HTMLParser(target=reader, huge_tree=True)  # type: ignore[call-overload]
    for start in range(0, len(document), _CHUNK):
        parser.feed(document[start : start + _CHUNK])
    parser.close()
    # The parser holds itself and the reader, and a command collects no garbage.
    paragraphs, reader.paragraphs = reader.paragraphs, []
    return paragraphs


def _tidy(text: str) -> str:
    line = " ".join(text.split())
    return line.replace('"', "'") if line.isprintable() else outside_text(line, len(line))


@lru_cache(4096)
def _style(css: str) -> _Style:
    css = "".join(css.lower().split())
    size = re.search(r"font(?:-size)?:[a-z]*(\d+(?:\.\d+)?)(pt|px)", css)
    weight = re.search(r"font-weight:(\w+)|font:(?:italic)?(bold)", css)
    return _Style(
        float(size[1]) * (0.75 if size[2] == "px" else 1) if size else None,
        (weight[1] or weight[2]) in ("bold", "bolder", "600", "700", "800", "900") if weight else None,
        "display:none" in css,
        bool(re.search("break-before:(always|page)", css)),
        bool(re.search("break-after:(always|page)", css)),
    )


class _Reader:
    """Takes lxml's events."""

    def __init__(self) -> None:
        self.paragraphs: list[Paragraph] = []
        self._sheet = 0
        # For each open element: its size, whether it is bold, and whether a page ends with it.
        self._open: list[tuple[float, bool, bool]] = [(0, False, False)]
        self._hidden_depth = 0
        self._words: list[str] = []
        self._font = self._open[0]
        self._link = ""
        # The blocks of each cell of the open row.
        self._row: list[list[Paragraph]] | None = None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        style = _style(attributes["style"]) if attributes and "style" in attributes else None
        if self._hidden_depth or tag in _UNSEEN or (style and style.hidden):
            self._hidden_depth += 1
            return
        if tag in _BLOCKS:
            self._end_block()
            if tag == "table":
                # A row that holds a table only lays out the page.
                self._end_row(joined=False)
        elif tag in _CELLS:
            if self._row is not None:
                self._end_block()
                self._row.append([])
        elif tag == "tr":
            self._end_row()
            self._row = [[]]
        elif tag == "sup":
            # Otherwise a footnote's mark would become the last digit of the figure before it.
            self.data("^")
        elif tag == "a" and not (link := attributes.get("href", "#")).startswith("#"):
            self._link = link
        size, bold, _ = self._open[-1]
        if style:
            self._sheet += style.breaks_before
            bold = bold or tag in _BOLD if style.bold is None else style.bold
            self._open.append((style.size or size, bold, style.breaks_after))
        else:
            self._open.append((size, bold or tag in _BOLD, False))

    def end(self, tag: str) -> None:
        if self._hidden_depth:
            self._hidden_depth -= 1
            return
        if tag == "tr":
            self._end_row()
        elif self._words and (tag in _BLOCKS or tag in _CELLS):
            self._end_block()
        self._sheet += self._open.pop()[2]

    def data(self, text: str) -> None:
        if self._hidden_depth:
            return
        if self._words:
            self._words.append(text)
        elif not text.isspace():
            self._words.append(text)
            self._font = self._open[-1]

    def close(self) -> None:
        self._end_row()

    def _end_block(self) -> None:
        if not self._words:
            return
        text = _tidy("".join(self._words))
        self._words.clear()
        if text and text.lower() != _PAGE_TOP:
            block = Paragraph(text, self._sheet, self._font[0], self._font[1], self._link)
            (self.paragraphs if self._row is None else self._row[-1]).append(block)
        self._link = ""

    def _end_row(self, *, joined: bool = True) -> None:
        self._end_block()
        cells, self._row = [cell for cell in self._row or () if cell], None
        # A lone cell with much prose in it only lays out the page.
        is_page = len(cells) == 1 and sum(len(block.text) for block in cells[0]) > _LONGEST_CELL
        if cells and joined and not is_page:
            text = CELL_BREAK.join([" ".join([block.text for block in cell]) for cell in cells])
            link = max([block.link for cell in cells for block in cell])
            first = cells[0][0]
            self.paragraphs.append(
                Paragraph(_LOOSE_CELL.sub("", text), first.sheet, first.size, first.bold, link)
            )
        else:
            self.paragraphs += [block for cell in cells for block in cell]
