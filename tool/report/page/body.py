"""A report's blocks as HTML."""

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape
from itertools import starmap

from tool.book import runs
from tool.core.text import printable
from tool.facts.citations import OWN
from tool.report import model
from tool.report.markup import prose_text, quoted_blocks
from tool.report.model import Block, Place, Text
from tool.report.page.notes import Notes
from tool.report.page.places import Anchor, Places
from tool.report.page.tables import phone_widths
from tool.report.plain_text import names_hypothesis, plain_text

WEB = re.compile(r"https?://", re.IGNORECASE)
_SPACES = re.compile(r"\s+")
_HYPHENATED = re.compile(r"\b\d{4}-\d\d-\d\d\b|(?<!\w)-\$?\d[\d,.]{0,20}%?|(?<!\S)--[a-z-]{1,20}")
_FEW_HOLDINGS = 8
# The word joiner keeps a mark on the line of its figure.
_MARK = '<span class="whole">\u2060<button class="cite"'


def page_address(run_name: str) -> str:
    return f"../{run_name}/{runs.PAGE}"


def unbroken(words: str) -> str:
    """As HTML. A minus sign left at the end of a line would turn a loss into a gain."""
    return _HYPHENATED.sub(r'<span class="whole">\g<0></span>', escape(words, quote=False))


class Body:
    """Renders blocks in the page's order, and keeps the main sections that it met."""

    def __init__(
        self,
        places: Places,
        notes: Notes,
        draw: Callable[[model.Drawing], str],
        has_page: Callable[[str], bool],
        verdict_on: Callable[[Place], str],
    ) -> None:
        self._verdict_on = verdict_on
        self._places, self._notes, self._draw, self._has_page = places, notes, draw, has_page
        self.contents: list[Anchor] = []
        # The section that lists them.
        self.holdings: Anchor | None = None
        self._within: list[Anchor] = []
        self._may_link = True
        self._linked: set[Place] = set()

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "".join(f"{self._block(block)}\n" for block in blocks).replace(f" {_MARK}", _MARK)

    def _block(self, block: Block) -> str:
        match block:
            case model.Section():
                return self._section(block)
            case model.Drawing():
                return self._draw(block)
            case model.PageOnly():
                return self.blocks(block.blocks)
            case model.KeyFigures():
                return f'<dl class="key">{"".join(map(self._key_figure, block.figures))}</dl>'
            case model.Paragraph():
                return f"<p>{self._line(block.text)}</p>"
            case model.Quote():
                return f"<blockquote>\n{self.blocks(quoted_blocks(block))}</blockquote>"
            case model.Verbatim():
                return f"<pre><code>{escape(printable(block.text).rstrip())}</code></pre>"
            case model.Table():
                return self._table(block)
            case model.Items(items, are_evidence=True):
                # No way back may end on a line that the screen hides.
                lines = "".join(f"<li>{self._unlinked(each.text)}</li>\n" for each in items)
                return f'<ul class="evidence">\n{lines}</ul>'
            case model.Items(items, first):
                lines = "".join(
                    f"<li>{self._line(each.text)}{self.blocks(each.details)}</li>\n" for each in items
                )
                return f"<ul>\n{lines}</ul>" if first is None else f'<ol start="{first}">\n{lines}</ol>'

    def _key_figure(self, key: model.KeyFigure) -> str:
        note = f'<dd class="note">{self._line(key.note)}</dd>' if key.note else ""
        return f"<div><dt>{self.text(key.label)}</dt><dd>{self.text(key.figure)}</dd>{note}</div>"

    def _section(self, section: model.Section) -> str:
        anchor, level = self._places.anchor(section), min(6, 2 + len(self._within))
        if not self._within:
            self.contents.append(anchor)
        around = self._within[0] if self._within else Anchor("top", "Top")
        ways = self._places.ways_back(anchor.id, around) if section.folded else []
        self._within.append(anchor)
        head = f"<h{level}>{self._unlinked(section.title)}</h{level}>"
        if section.summary:
            # A tap anywhere on a fold's line must open it.
            line = self._unlinked(section.summary) if section.folded else self._line(section.summary)
            if section.place and (verdict := self._verdict_on(section.place)):
                line += f" <strong>{verdict}</strong>"
            head += f'<span class="summary">{line}</span>'
        inner = self._index(section) + self.blocks(section.blocks)
        self._within.pop()
        if ways:
            links = "".join(f' <a href="#{each.id}">{escape(each.title)}</a>' for each in ways)
            inner += f'<p class="back">Back to{links}</p>\n'
        if not section.folded:
            return f'<section id="{anchor.id}">{head}\n{inner}</section>'
        # A browser opens a fold for a link to something inside it, but not for a link to the fold.
        target = f'<span class="target" id="{anchor.id}"></span>'
        return f'<details><summary>{head}</summary>{target}\n<div class="fold">{inner}</div></details>'

    def _index(self, section: model.Section) -> str:
        """The symbols of its holdings from A to Z, if they are too many to take in."""
        places = (each.place for each in section.blocks if isinstance(each, model.Section))
        symbols = sorted(each.name for each in places if each and each.kind == "holding")
        if symbols:
            self.holdings = self._places.anchor(section)
        if len(symbols) <= _FEW_HOLDINGS:
            return ""
        links = "".join(self.text(model.holding_ref(each)) for each in symbols)
        return f'<nav class="index" aria-label="Holdings">{links}</nav>\n'

    def _table(self, table: model.Table) -> str:
        widths = phone_widths(table)
        is_stacked = None in widths
        attributes = []
        for column, width in zip(table.columns, widths, strict=True):
            each = ' class="figure"' if column.has_figures else ""
            if width is None:
                each += f' data-under="{escape(plain_text(column.title))}"'
            elif is_stacked:
                each += f' style="--width:{width}%"'
            attributes.append(each)
        head = self._row("th", attributes, [each.title for each in table.columns])
        body = "".join(self._row("td", attributes, map(self._named, row)) for row in table.rows)
        kind = ' class="stacked"' if is_stacked else ""
        return f"<table{kind}><thead>{head}</thead><tbody>{body}</tbody></table>"

    def _row(self, tag: str, attributes: Sequence[str], cells: Iterable[Text]) -> str:
        row = (
            f"<{tag}{each}>{self._line(cell)}</{tag}>" for each, cell in zip(attributes, cells, strict=True)
        )
        return f"<tr>{''.join(row)}</tr>\n"

    def _named(self, text: Text) -> Text:
        """A cell or a bold phrase that is a holding's symbol, or a thesis's id, leads to it."""
        place = self._places.named(plain_text(text))
        return model.Ref(text, place) if place else text

    def _line(self, text: Text) -> str:
        """A name is a link at its first mention in a line."""
        self._linked.clear()
        return self.text(text)

    def _mention(self, words: str, place: Place | None) -> str:
        if place and place not in self._linked and self._may_link and (link := self._to_place(place)):
            return f"<a {link}>{escape(words)}</a>"
        return unbroken(words)

    def text(self, text: Text) -> str:
        match text:
            case str():
                return "".join(
                    starmap(self._mention, self._places.mentions(_SPACES.sub(" ", printable(text))))
                )
            case model.Strong():
                return f"<strong>{self.text(self._named(text.text))}</strong>"
            case model.Emphasis():
                return f"<em>{self.text(text.text)}</em>"
            case model.Code():
                return f"<code>{unbroken(text.text)}</code>"
            case model.Cite(id) if id == OWN:
                return '<span class="unchecked">own, unverified</span>'
            case model.Unverified(why):
                return f'<span class="unchecked">{model.UNVERIFIED}: {escape(why)}</span>'
            case model.Cite(id):
                return self._cite(id)
            case model.Link() | model.Ref():
                link = self._may_link and (
                    self._to_place(text.place) if isinstance(text, model.Ref) else self._to(text)
                )
                return f"<a {link}>{self._unlinked(text.text)}</a>" if link else self.text(text.text)
            case model.Prose():
                return self.text(prose_text(text))
            case model.NewLine():
                return "\n"
        return "".join(map(self.text, text))

    def _unlinked(self, text: Text) -> str:
        before, self._may_link = self._may_link, False
        html = self.text(text)
        self._may_link = before
        return html

    def _cite(self, id: str) -> str:
        note = self._notes.cite(id)
        opens = f'popovertarget="fact-{note.number}"'
        if names_hypothesis(id):
            thesis, _, name = id.partition("/")
            is_own = self._places.id_of(Place("thesis", thesis)) in [each.id for each in self._within]
            return f'<button class="named" {opens}>{escape(name if is_own else f"{thesis} {name}")}</button>'
        caution = note.fact.caution.strip() if note.fact and not note.fact.is_verified else ""
        warns = f' data-caution="{escape(caution)}"' if caution else ""
        label = escape(f"Source: {note.label} {caution}".strip())
        return f'{_MARK} {opens}{warns} aria-label="{label}"></button></span>'

    def _to_place(self, place: Place) -> str:
        """The attributes of a link, or none where it would lead nowhere."""
        target = self._places.id_of(place)
        if target is None or any(each.id == target for each in self._within):
            return ""
        self._linked.add(place)
        own = self._places.depart(self._within[0], target) if self._within else None
        return f'href="#{target}"' + (f' id="{own}"' if own else "")

    def _to(self, link: model.Link) -> str:
        if WEB.match(link.target):
            return f'href="{escape(link.target)}" rel="noopener noreferrer"'
        return f'href="{page_address(link.run)}"' if link.run and self._has_page(link.run) else ""
