"""`thesis` and `watchlist`."""

import re
from datetime import date
from typing import TYPE_CHECKING, Any

import click

from tool.book.runs import next_steps
from tool.cli.call import Call, Parsed
from tool.cli.options import A_SYMBOL
from tool.cli.output import ITEMS_SHOWN, Result, presented
from tool.cli.terminal import Column, Terminal
from tool.core import actions, clock
from tool.core.actions import NextAction
from tool.core.figures import money, percent
from tool.core.names import parse_slug, parse_symbol
from tool.portfolio.holdings import held_since, load_household
from tool.portfolio.watchlist import require_thesis, watched_symbols

if TYPE_CHECKING:
    from tool.portfolio.performance.thesis_parts import ThesisRecord
    from tool.scoring.theses import HypothesisState

Groups = tuple[list[str], ...]
_STATUS_ORDER = ("active", "draft", "archived")


def _parse_symbols(text: str) -> list[str]:
    return [parse_symbol(word) for word in re.findall(r"[^,\s]+", text)]


@click.group()
def thesis() -> None:
    """Your reasons for owning things."""


@thesis.command("new")
@click.argument("slug", type=Parsed("slug", parse_slug))
@click.argument("more_symbols", nargs=-1, type=Parsed("A,B", _parse_symbols), metavar="[SYMBOL]...")
@click.option("--title", default="", help="The belief, in one line.")
@click.option(
    "--symbols",
    "--symbol",
    type=Parsed("A,B", _parse_symbols),
    multiple=True,
    help="Tickers, separated by commas.",
)
@click.option("--horizon", default="", help="How long it should take, such as '12-18 months'.")
@click.option("--narrative", default="", help="What you believe, why, and what would change your mind.")
@click.option("--draft", is_flag=True, help="Keep it out of reviews for now.")
@presented
def new_thesis(call: Call, slug: str, symbols: Groups, more_symbols: Groups, **details: Any) -> Result:
    """Start a thesis file.

    \b
    Example:
      tool thesis new ai-compute --title "AI keeps compute scarce" --symbols NVDA,AMD
    """
    from tool.setup import new_files

    listed = [symbol for group in symbols + more_symbols for symbol in group]
    path = call.path(new_files.new_thesis(call.book, slug, symbols=listed, **details))
    left = [name for name, given in (("symbols", listed), ("narrative", details["narrative"])) if not given]
    advice = f"\nFill in its {' and '.join(left)}." if left else ""
    return Result(
        {"slug": slug, "path": path, "to_fill_in": left},
        lambda terminal, _: terminal.line(f"Created {path}{advice}"),
        next_steps(call.book),
    )


@thesis.command("list")
@click.option("--symbol", type=A_SYMBOL, help="Only the theses that name this symbol.")
@presented
def list_theses(call: Call, symbol: str | None) -> Result:
    """List the theses, active ones first.

    \b
    Example:
      tool thesis list --symbol QUILL
    """
    book = call.book
    theses = {slug: require_thesis(book, slug) for slug in book.thesis_documents}
    rows = [
        {"slug": slug, **each.model_dump(include={"title", "status", "symbols", "time_horizon", "created"})}
        for slug, each in theses.items()
        if symbol is None or symbol in each.symbols
    ]
    rows.sort(key=lambda row: _STATUS_ORDER.index(row["status"]))

    def view(terminal: Terminal, shown: list[object]) -> None:
        columns = Column("Slug", "slug"), Column("Status", "status"), Column("Title", "title")
        terminal.table(
            shown, *columns, Column("Symbols", "symbols", ", ".join), Column("Horizon", "time_horizon")
        )
        if not shown:
            terminal.line(f"No thesis names {symbol}." if symbol else "There is no thesis yet.")

    return Result(rows, view, next_steps(book) if rows else [actions.NEW_THESIS])


@thesis.command("status")
@click.argument("slug", type=Parsed("slug", parse_slug))
@presented
def thesis_status(call: Call, slug: str) -> Result:
    """Show a thesis's health, time pressure, gain and hypotheses, with what each test says today.

    \b
    Example:
      tool thesis status freight-recovery
    """
    from tool.portfolio.performance.thesis_parts import thesis_record
    from tool.scoring.theses import hypothesis_states
    from tool.scoring.wording import health_text
    from tool.theses.observations import observations_on
    from tool.theses.status import ThesisStatus

    book = call.book
    found, thesis_status = require_thesis(book, slug), ThesisStatus(book, clock.today())
    standing, span = thesis_status.standing(slug, found, book.rubric.health), thesis_status.span(slug, found)
    states = hypothesis_states(book, thesis_status, slug, observations_on(book, slug))
    record = thesis_record(book, slug)
    data = {
        "slug": slug,
        **found.model_dump(include={"title", "status", "symbols", "time_horizon", "created"}),
    }
    data |= {
        **standing.model_dump(),
        "horizon_ends": span and span.ends,
        "hypotheses": [each.flat() for each in states],
        **record._asdict(),
    }

    def view(terminal: Terminal, _: object) -> None:
        terminal.line(f"{slug}: {found.title}", bold=True)
        terminal.paragraph(
            f"It is {health_text(standing)}." + ("" if span else " It has no horizon that can be read.")
        )
        _show_gain(terminal, record, found.created)
        for each in states[: terminal.meta["showing"]]:
            _show_hypothesis(terminal, each.as_written())

    steps = [
        _resolve_action(each.id, each.reading.result)
        for each in states
        if each.reading and each.reading.needs_ending
    ]
    steps.append(NextAction(("review", "lookup", slug), "Read what earlier reviews noted"))
    # Every active one is shown.
    active = sum(each.terms.status == "active" for each in states)
    return Result(data, view, steps, clip=["hypotheses"], items_shown=active + ITEMS_SHOWN)


def _resolve_action(id: str, result: str | None) -> NextAction:
    from tool.scoring.wording import ENDINGS

    status = ENDINGS.get(result or "", "{status}")
    params: dict[str, dict[str, object]] = {
        "resolution": {"description": "What happened, and what you learned"}
    }
    if status == "{status}":
        params["status"] = {"description": "How it ended", "enum": ("confirmed", "invalidated", "void")}
    return NextAction(("hypothesis", "resolve", id, status, "--resolution", "{resolution}"), "End it", params)


def _show_gain(terminal: Terminal, record: "ThesisRecord", created: date | None) -> None:
    gain, ahead = record.gain, record.ahead
    if gain is not None:
        text = f"Since {record.held_since} it has {'lost' if gain < 0 else 'made'} {money(abs(gain))}"
        if ahead is not None:
            side = "behind" if ahead < 0 else "ahead of"
            text += f", and is {money(abs(ahead))} {side} the same money in {record.benchmark}"
        short = f" {record.too_short.capitalize()}." if record.too_short else ""
        terminal.paragraph(f"{text}.{short}")
        if record.shared:
            terminal.paragraph(f"Other theses have an equal share of {', '.join(record.shared)}.")
        if created and record.held_since and record.held_since < created:
            terminal.paragraph(f"That includes the time before the thesis was written, on {created}.")
    if record.missing:
        terminal.paragraph(f"It has no {'gain' if gain is None else 'lead'} to show: {record.missing}.")
    terminal.warnings([f"Provisional: {record.doubt}."] if record.doubt else [])


def _show_hypothesis(terminal: Terminal, hypothesis: "HypothesisState") -> None:
    terms, reading = hypothesis.terms, hypothesis.reading
    when = f"{'due since' if reading.is_due else 'due'} {terms.due or 'never'}" if reading else terms.resolved
    odds = "" if terms.probability is None else f", probability {percent(terms.probability)}"
    terminal.line(f"\n{hypothesis.name}: {terms.status}, {when}{odds}", bold=True)
    lines = [terms.claim, terms.resolution, terms.replaced_by and f"Replaced by {terms.replaced_by}."]
    if reading and reading.result:
        lines.append(f"Test {terms.test}: {reading.result}; {reading.detail}.")
    if hypothesis.counts_as not in (None, terms.status):
        lines.append("It counts as invalidated: it was withdrawn late, while its test was failing.")
    lines += [
        f"Evidence of {each.run[:10]} {each.bearing} it: {each.text}" for each in hypothesis.evidence[:3]
    ]
    for line in filter(None, lines):
        terminal.paragraph(line, indent=2)


@click.command()
@presented
def watchlist(call: Call) -> Result:
    """List what the next review will cover.

    That is every holding, and the symbols of active theses.

    \b
    Example:
      tool watchlist --limit 0
    """
    book = call.book
    watched = watched_symbols(book, held_since(load_household(book, clock.today())), book.securities)

    def view(terminal: Terminal, shown: list[object]) -> None:
        terminal.table(
            shown,
            Column("Symbol", "symbol"),
            Column("Name", "name"),
            Column("Held", "held", lambda held: "yes" if held else "no"),
            Column("Role", "role"),
            Column("Theses", "theses", lambda slugs: ", ".join(slugs) or "none"),
        )
        if not shown:
            terminal.line("Nothing is held, and no active thesis names a symbol.")

    return Result(
        [
            {"symbol": symbol, **each.model_dump(exclude={"scored_in", "changes"})}
            for symbol, each in watched.items()
        ],
        view,
        next_steps(book),
    )
