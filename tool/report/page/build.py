"""The page: a report, with its charts, a note behind each citation, and links to the reviews before it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from io import BytesIO
from itertools import groupby, islice

from markupsafe import Markup

from tool.book import layout, runs
from tool.book.derived import is_newer
from tool.book.writes import write_file
from tool.core.errors import ToolError
from tool.report.markdown import templates_of
from tool.report.model import Block, Drawing, Report
from tool.report.page.body import WEB, Body, page_address, unbroken
from tool.report.page.charts import Charts
from tool.report.page.notes import Notes
from tool.report.page.places import Anchor, Places
from tool.report.page.plot import Figure
from tool.report.sealed import has_places
from tool.report.shown import report_of

_MOST_EARLIER = 3
_PIECE = 2**16
_OPENING, _LATER = b'<div class="opening">\n', b'<p class="later">'
_TEMPLATES = templates_of("tool.report.page")
_TEMPLATES.autoescape = True
_TEMPLATES.tests["web"] = WEB.match
_TEMPLATES.filters["unbroken"] = lambda words: Markup(unbroken(words))

# Given a run's name, whether its page can be linked to.
HasPage = Callable[[str], bool]


def page_to_send(run: runs.Run, report: Report) -> str:
    """It links to no other page, since it is read away from the book."""
    return page_of(run, report, lambda name: False).decode()


def write_page(run: runs.Run, report: Report) -> None:
    """Write it, and the pages that it links to if they are lacking or stale. Those link only to pages that exist."""

    def write(each: runs.Run, its_report: Report, has_page: HasPage) -> None:
        write_file(run.book.files, each.path(runs.PAGE), page_of(each, its_report, has_page))

    @cache
    def provide(name: str) -> bool:
        earlier = runs.Run(run.book, name)
        # An earlier run that cannot be read costs only its link.
        with suppress(ToolError):
            if earlier.status == "final" and not _is_current(earlier):
                write(earlier, report_of(earlier).report, _written_beside(run))
        return _written_beside(run)(name)

    write(run, report, provide)
    link_forward(run)


def link_forward(run: runs.Run) -> None:
    """Give the pages before it a way back, which their own finalize could not. A failure costs only that link."""
    has_page = _written_beside(run)
    for earlier in _before(run):
        later = _after(earlier)
        if later and has_page(later.name) and has_page(earlier.name):
            with suppress(ToolError, OSError):
                if page_address(later.name).encode() not in earlier.read(runs.PAGE):
                    write_file(run.book.files, earlier.path(runs.PAGE), _leading_on(earlier, later))


def _leading_on(run: runs.Run, later: runs.Run) -> bytes:
    """Its page with the link to the later one. A page that lacks nothing else is not drawn again."""
    top, opening, rest = run.read(runs.PAGE).partition(_OPENING)
    if not (opening and _is_current(run)) or rest.startswith(_LATER):
        return page_of(run, report_of(run).report)
    return top + opening + _link_to_later(later).encode() + rest


def _link_to_later(run: runs.Run) -> Markup:
    return Markup(_LATER.decode() + 'There is a later report: <a href="{}">{}</a>.</p>\n').format(
        page_address(run.name), run.date
    )


def _is_current(run: runs.Run) -> bool:
    """Whether its page has this layout, and the verdicts given since it was sealed."""
    return has_places(run.read(runs.PAGE)) and not is_newer(run, runs.VERDICTS, runs.PAGE)


def _written_beside(run: runs.Run) -> HasPage:
    return lambda name: (run.book.root / layout.run_folder(name) / runs.PAGE).is_file()


def page_of(run: runs.Run, report: Report, has_page: HasPage | None = None) -> bytes:
    """By default it links to the pages that are written already."""
    has_page = has_page or _written_beside(run)
    charts = Charts(run)

    def html_of(part: Figure | Block) -> str:
        if isinstance(part, Figure):
            return _TEMPLATES.get_template(part.template).render(
                chart=part, text=lambda words: Markup(body.text(words))
            )
        return body.blocks([part])

    def draw(drawing: Drawing) -> str:
        """Figures in a row share it on a wide screen."""
        groups = groupby(charts.of(drawing), lambda part: isinstance(part, Figure))
        drawn = ((are_figures, "".join(map(html_of, parts))) for are_figures, parts in groups)
        return "".join(
            f'<div class="figures">{html}</div>' if are_figures else html for are_figures, html in drawn
        )

    # Oldest first, so that each page that has to be written finds the one before it.
    earlier = [
        Anchor(page_address(each.name), str(each.date)) for each in _before(run)[::-1] if has_page(each.name)
    ]
    later = _after(run)
    notes = Notes(run)
    body = Body(Places(report), notes, draw, has_page, charts.past.verdict_on)
    page = _TEMPLATES.get_template("page.html.j2").stream(
        title=report.title or run.name,
        opening=Markup(body.blocks(report.opening)),
        rest=_in_pieces(body.blocks(report.rest)),
        contents=body.contents,
        holdings=body.holdings,
        earlier=earlier[::-1],
        later=_link_to_later(later) if later and has_page(later.name) else "",
        notes=notes.cited.values(),
    )
    # As one text it would take two bytes a character, and as much again in its pieces.
    page.dump(content := BytesIO(), "utf-8")
    return content.getvalue()


def _in_pieces(html: str) -> Iterator[Markup]:
    """A template copies what it is given several times over."""
    return (Markup(html[start : start + _PIECE]) for start in range(0, len(html), _PIECE))


def _after(run: runs.Run) -> runs.Run | None:
    """The next final run of its kind. An open one may yet be discarded."""
    own = layout.run_order(run.name)
    newer = [each for each in runs.run_folders(run.book) if layout.run_order(each.name) > own]
    return next((each for each in reversed(newer) if each.kind == run.kind and each.status == "final"), None)


def _before(run: runs.Run) -> list[runs.Run]:
    """The last few final runs of its kind, newest first."""
    older = runs.before(run.name, runs.run_folders(run.book))
    return list(
        islice((each for each in older if each.kind == run.kind and each.status == "final"), _MOST_EARLIER)
    )
