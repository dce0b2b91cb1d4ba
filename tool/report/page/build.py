"""The page: the report's Markdown, with a chart under some headings and a note behind each citation."""

import re
from collections.abc import Sequence
from decimal import Decimal

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it.common.utils import escapeHtml
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup, escape

from tool.book import runs
from tool.book.models.decision import Decision
from tool.facts.citations import OWN
from tool.report.listing import decisions_of
from tool.report.page.charts import Charts
from tool.report.page.notes import Notes
from tool.report.page.tokens import CITE, parser

_WEB = re.compile(r"https?://", re.IGNORECASE)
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


def render_page(run: runs.Run, report: str) -> str:
    # An open review's own scores are charted once they have passed finalize.
    return page_of(run, report, decisions_of(run) if run.status == "final" else [])


def page_of(run: runs.Run, report: str, decisions: list[Decision]) -> str:
    markdown = parser()
    tokens, body = (
        markdown.parse(report),
        _Body(run, {each.symbol: each.composite for each in decisions if not each.carried_from}),
    )
    html, notes = body.render(tokens, markdown.options, {}), Notes(run)
    return _TEMPLATES.get_template("page.html.j2").render(
        title=tokens[1].content if len(tokens) > 1 else run.name,
        body=Markup(html),
        sections=body.sections,
        notes=[(number, id, notes.on(id)) for id, number in body.cited.items()],
    )


class _Body(RendererHTML):
    """A public method renders the tokens of its name."""

    def __init__(self, run: runs.Run, composites: dict[str, Decimal | None]) -> None:
        super().__init__()
        self.rules = {**self.rules, CITE: self._citation}  # type: ignore[dict-item]
        self._charts = Charts(run, composites)
        self.cited: dict[str, int] = {}
        self.sections: list[str] = []
        self._link_end = ""

    def _citation(self, tokens: Sequence[Token], index: int, *_: object) -> str:
        id = tokens[index].content
        if id == OWN:
            return '<span class="cite">own, unverified</span>'
        number = self.cited.setdefault(id, len(self.cited))
        return f'<button class="cite" popovertarget="fact-{number}">{escape(id)}</button>'

    def text(self, tokens: Sequence[Token], index: int, *_: object) -> str:
        """A minus sign left at the end of a line would turn a loss into a gain."""
        return _HYPHENATED.sub(r'<span class="whole">\g<0></span>', escapeHtml(tokens[index].content))

    def link_open(self, tokens: Sequence[Token], index: int, *_: object) -> str:
        """A link to another file of the book would be dead on a phone, so only its words are kept."""
        address = str(tokens[index].attrs["href"])
        self._link_end = "</a>" if _WEB.match(address) else ""
        return f'<a href="{escape(address)}" rel="noopener noreferrer">' if self._link_end else ""

    def link_close(self, *_: object) -> str:
        return self._link_end

    def table_open(self, *_: object) -> str:
        return '<div class="scrolls" tabindex="0"><table>'

    def table_close(self, *_: object) -> str:
        return "</table></div>"

    def heading_open(self, tokens: Sequence[Token], index: int, *_: object) -> str:
        """One inside a quotation or a list is the scorer's, and must not pass for the report's."""
        token = tokens[index]
        if token.level:
            return "<p><strong>"
        if token.tag != "h2":
            return f"<{token.tag}>"
        self.sections.append(tokens[index + 1].content)
        return f'<h2 id="section-{len(self.sections)}">'

    def heading_close(self, tokens: Sequence[Token], index: int, *_: object) -> str:
        token = tokens[index]
        if token.level:
            return "</strong></p>"
        chart = self._charts.under(tokens[index - 1].content)
        drawn = _TEMPLATES.get_template(chart.template).render(chart=chart) if chart else ""
        return f"</{token.tag}>\n{drawn}"
