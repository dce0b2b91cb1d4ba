"""`hypothesis`."""

from collections.abc import Callable
from typing import Any

import click

from tool.book.models.fields import parse_share
from tool.book.reader import Book
from tool.book.runs import open_runs
from tool.cli.call import Call, F, Parsed
from tool.cli.options import A_DATE
from tool.cli.output import Result, presented
from tool.cli.terminal import Terminal
from tool.core import actions, clock
from tool.core.actions import NextAction
from tool.core.names import parse_slug

_RESOLUTION = click.option(
    "--resolution",
    "--why",
    required=True,
    help="What happened, whether the forecast was useful, and what would have been better. It may cite facts.",
)


def _terms(*, required: bool) -> Callable[[F], F]:
    options = (
        click.option("--claim", required=required, help="A forecast that could turn out false."),
        click.option("--due", required=required, type=A_DATE, help="The day by which it is judged."),
        click.option("--invalidated-if", help="What would show it to be wrong."),
        click.option(
            "--probability", type=Parsed("share", parse_share), help="How likely it is, as 0.7 or 70%."
        ),
        click.option("--test", help="The claim as a condition, such as 'NVDA/revenue_yoy >= 40%'."),
        click.option(
            "--when",
            type=click.Choice(["due", "any"]),
            help="Test it at its date (default), or at any close until then.",
        ),
        click.option("--bear", is_flag=True, default=None, help="It argues against the thesis."),
    )

    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


@click.group()
def hypothesis() -> None:
    """Forecasts that test a thesis. These commands only write its files."""


@hypothesis.command("new")
@click.argument("slug", type=Parsed("slug", parse_slug))
@_terms(required=True)
@presented
def new_hypothesis(call: Call, slug: str, **terms: Any) -> Result:
    """Add a hypothesis to a thesis. Once committed, its terms cannot be edited.

    \b
    Example:
      tool hypothesis new grid-buildout --claim "VOLTA grows 15%" --due 2036-08-01 --test "VOLTA/revenue_yoy >= 15%"
    """
    from tool.setup import hypotheses

    id = hypotheses.new_hypothesis(call.book, slug, terms)
    return _result(call, id, f"Created {id}.")


@hypothesis.command()
@click.argument("id", metavar="SLUG/NAME")
@click.argument("status", type=click.Choice(["confirmed", "invalidated", "void"]))
@_RESOLUTION
@presented
def resolve(call: Call, id: str, status: str, resolution: str) -> Result:
    """End a hypothesis. `confirmed` means that its claim came true, a bear case's too.

    \b
    Example:
      tool hypothesis resolve grid-buildout/H2 void --resolution "The orders were never at risk."
    """
    from tool.setup import hypotheses

    id = hypotheses.resolve(call.book, id, status, resolution)
    return _result(call, id, f"{id} is {status}.")


@hypothesis.command()
@click.argument("id", metavar="SLUG/NAME")
@_RESOLUTION
@_terms(required=False)
@presented
def revise(call: Call, id: str, resolution: str, **terms: Any) -> Result:
    """End a hypothesis and write its successor, which keeps the terms that you do not give.

    \b
    Example:
      tool hypothesis revise grid-buildout/H2 --due 2036-09-30 --resolution "Orders are placed later than I thought."
    """
    from tool.setup import hypotheses

    given = {key: value for key, value in terms.items() if value is not None}
    old, new = hypotheses.revise(call.book, id, resolution, given)
    return _result(call, new, f"{old} is revised, and {new} replaces it.", replaces=old)


def _result(call: Call, id: str, words: str, **more: str) -> Result:
    from tool.scoring.wording import health_text
    from tool.setup.hypotheses import path_of
    from tool.theses.segments import why_unreported
    from tool.theses.status import ThesisStatus

    book, (slug, name) = Book(call.root), id.split("/")
    thesis_status = ThesisStatus(book, clock.today())
    standing = thesis_status.standing(slug, book.require(book.thesis_documents[slug]), book.rubric.health)
    written = book.require(book.hypothesis_documents(slug)[name])
    detail = ""
    if written.status == "active":
        detail = why_unreported(book, written.test) or thesis_status.reading(written).detail
    data = {
        "id": id,
        "path": call.path(path_of(id)),
        "status": written.status,
        "health": standing.health,
        "test": detail or None,
        **more,
    }

    def view(terminal: Terminal, _: object) -> None:
        terminal.line(words, "green")
        if detail:
            terminal.paragraph(f"Its test: {detail}.")
        terminal.paragraph(f"{slug} is {health_text(standing)}.")

    steps = [NextAction(("thesis", "status", slug), "See the thesis and all its hypotheses")]
    return Result(data, view, steps + ([actions.STATUS] if open_runs(book) else []))
