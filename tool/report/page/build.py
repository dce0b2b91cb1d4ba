"""The page: a report, with its charts and a note behind each citation."""

import re
from collections.abc import Iterable
from html import escape

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tool.book import runs
from tool.book.models.decision import Decision
from tool.core.text import printable
from tool.facts.citations import OWN
from tool.report import model
from tool.report.listing import decisions_of
from tool.report.markup import prose_text, quoted_blocks
from tool.report.model import Block, Report, Text
from tool.report.page.charts import Charts
from tool.report.page.notes import Notes

_WEB = re.compile(r"https?://", re.IGNORECASE)
_SPACES = re.compile(r"\s+")
_HYPHENATED = re.compile(r"\b\d{4}-\d\d-\d\d\b|(?<!\w)-\$?\d[\d,.]{0,20}%?")
_TEMPLATES = Environment(
    loader=PackageLoader("tool.report.page"),
    undefined=StrictUndefined,
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.tests["web"] = _WEB.match


def render_page(run: runs.Run, report: Report) -> str:
    # An open review's own scores are charted once they have passed finalize.
    return page_of(run, report, decisions_of(run) if run.status == "final" else [])


def page_of(run: runs.Run, report: Report, decisions: list[Decision]) -> str:
    body = _Body(Charts(run, {each.symbol: each.composite for each in decisions if not each.carried_from}))
    title, notes = report.title or run.name, Notes(run)
    html = f"<h1>{body.text(title)}</h1>\n{body.blocks(report.opening)}"
    if report.rest:
        html += f"<hr>\n{body.blocks(report.rest)}"
    return _TEMPLATES.get_template("page.html.j2").render(
        title=title,
        body=Markup(html),
        sections=body.sections,
        notes=[(number, id, notes.on(id)) for id, number in body.cited.items()],
    )


class _Body:
    """Renders blocks, and keeps the sections and the citations that it met."""

    def __init__(self, charts: Charts) -> None:
        self._charts = charts
        self.cited: dict[str, int] = {}
        self.sections: list[str] = []

    def blocks(self, blocks: Iterable[Block], level: int = 2) -> str:
        return "".join(f"{self._block(block, level)}\n" for block in blocks)

    def _block(self, block: Block, level: int) -> str:
        match block:
            case model.Section():
                return self._section(block, level)
            case model.Drawing():
                chart = self._charts.of(block)
                return _TEMPLATES.get_template(chart.template).render(chart=chart) if chart else ""
            case model.PageOnly():
                return self.blocks(block.blocks, level)
            case model.KeyFigures():
                return self._block(block.lines, level)
            case model.Paragraph():
                return f"<p>{self.text(block.text)}</p>"
            case model.Quote():
                return f"<blockquote>\n{self.blocks(quoted_blocks(block))}</blockquote>"
            case model.Verbatim():
                return f"<pre><code>{escape(printable(block.text).rstrip())}</code></pre>"
            case model.Table(columns, rows):
                head = self._row("th", columns, [each.title for each in columns])
                body = "".join(self._row("td", columns, row) for row in rows)
                table = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
                return f'<div class="scrolls" tabindex="0">{table}</div>'
            case model.Items(items, first):
                lines = "".join(
                    f"<li>{self.text(each.text)}{self.blocks(each.details)}</li>\n" for each in items
                )
                return f"<ul>\n{lines}</ul>" if first is None else f'<ol start="{first}">\n{lines}</ol>'

    def _section(self, section: model.Section, level: int) -> str:
        anchor = ""
        if level == 2:
            self.sections.append(section.title)
            anchor = f' id="section-{len(self.sections)}"'
        summary = f"<p>{self.text(section.summary)}</p>" if section.summary else ""
        heading = f"<h{level}{anchor}>{self.text(section.title)}</h{level}>"
        return f"{heading}\n{summary}{self.blocks(section.blocks, level + 1)}"

    def _row(self, tag: str, columns: Iterable[model.Column], cells: Iterable[Text]) -> str:
        styles = (' style="text-align:right"' if each.has_figures else "" for each in columns)
        row = (f"<{tag}{style}>{self.text(cell)}</{tag}>" for style, cell in zip(styles, cells, strict=True))
        return f"<tr>{''.join(row)}</tr>\n"

    def text(self, text: Text) -> str:
        match text:
            case str():
                words = escape(_SPACES.sub(" ", printable(text)), quote=False)
                # A minus sign left at the end of a line would turn a loss into a gain.
                return _HYPHENATED.sub(r'<span class="whole">\g<0></span>', words)
            case model.Strong():
                return f"<strong>{self.text(text.text)}</strong>"
            case model.Emphasis():
                return f"<em>{self.text(text.text)}</em>"
            case model.Code():
                return f"<code>{escape(text.text)}</code>"
            case model.Cite(id) if id == OWN:
                return '<span class="cite">own, unverified</span>'
            case model.Unverified(why):
                return f'<span class="cite">{model.UNVERIFIED}: {escape(why)}</span>'
            case model.Cite(id):
                number = self.cited.setdefault(id, len(self.cited))
                return f'<button class="cite" popovertarget="fact-{number}">{escape(id)}</button>'
            case model.Link(words, target) if _WEB.match(target):
                return f'<a href="{escape(target)}" rel="noopener noreferrer">{self.text(words)}</a>'
            case model.Link() | model.Ref():
                # A link to another file of the book would be dead on a phone.
                return self.text(text.text)
            case model.Prose():
                return self.text(prose_text(text))
            case model.NewLine():
                return "\n"
        return "".join(map(self.text, text))
