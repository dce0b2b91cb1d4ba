"""`thesis` and `watchlist`."""

import re
from typing import Any

import click

from tool.book.runs import next_steps
from tool.cli.call import Call, Parsed, presented
from tool.cli.output import Result
from tool.cli.terminal import Column, Terminal
from tool.core import actions, clock
from tool.core.names import parse_slug, parse_symbol
from tool.portfolio.holdings import held_since, load_household
from tool.portfolio.watchlist import watched_symbols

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
@click.option("--symbol", type=Parsed("symbol", parse_symbol), help="Only the theses that name this symbol.")
@presented
def list_theses(call: Call, symbol: str | None) -> Result:
    """List the theses, active ones first.

    \b
    Example:
      tool thesis list --symbol QUILL
    """
    book = call.book
    rows = [
        {"slug": slug, **each.model_dump(include={"title", "status", "symbols", "time_horizon", "created"})}
        for slug, each in book.values(book.thesis_documents).items()
        if symbol is None or symbol in each.symbols
    ]
    rows.sort(key=lambda row: _STATUS_ORDER.index(row["status"]))

    def view(terminal: Terminal, shown: list[dict[str, Any]]) -> None:
        columns = Column("Slug", "slug"), Column("Status", "status"), Column("Title", "title")
        terminal.table(
            shown, *columns, Column("Symbols", "symbols", ", ".join), Column("Horizon", "time_horizon")
        )
        if not shown:
            terminal.line(f"No thesis names {symbol}." if symbol else "There is no thesis yet.")

    return Result(rows, view, next_steps(book) if rows else [actions.NEW_THESIS])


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

    def view(terminal: Terminal, shown: list[dict[str, Any]]) -> None:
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
        [{"symbol": symbol, **dict(each)} for symbol, each in watched.items()], view, next_steps(book)
    )
