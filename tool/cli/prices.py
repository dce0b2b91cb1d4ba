"""`prices repair`."""

from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from tool.book.runs import next_steps
from tool.cli.call import Call
from tool.cli.options import A_SYMBOL
from tool.cli.output import Result, presented
from tool.cli.terminal import Column, Terminal, progress_bar
from tool.core.names import counted, some_of

if TYPE_CHECKING:
    from tool.sources.price_repair import FileRepair

_CHANGES_SHOWN = 20


@click.group()
def prices() -> None:
    """Look after the stored prices.

    \b
    Example:
      tool prices repair --dry-run
    """


@prices.command()
@click.argument("symbols", metavar="[SYMBOL]...", nargs=-1, type=A_SYMBOL)
@click.option("--typed", is_flag=True, help="Also replace rows that you wrote or edited in the named files.")
@click.option("--accept", is_flag=True, help="Store the named symbols' prices even where they fail a check.")
@click.option("--dry-run", is_flag=True, help="Fetch and show what would change, and change nothing.")
@presented
def repair(call: Call, symbols: tuple[str, ...], typed: bool, accept: bool, dry_run: bool) -> Result:
    """Fetch stored prices again, check them, replace the wrong ones, and commit that.

    With no symbol it takes every file that gather wrote. Reviews keep the figures that they were gathered with.

    \b
    Example:
      tool prices repair FERRO
    """
    from tool.portfolio.companies import companies
    from tool.sources import price_repair

    if (typed or accept) and not symbols:
        raise click.UsageError("--typed and --accept are for the symbols that you name. Name at least one.")
    manual = companies(call.book).priced_by_hand
    with progress_bar("Fetching") as progress:
        files = price_repair.repair(
            call.book.root, symbols, manual, progress, typed=typed, accept=accept, dry_run=dry_run
        )
    changes = [asdict(change) for each in files for change in each.changes]
    data = {
        "dry_run": dry_run,
        "files": [
            {
                "symbol": each.symbol,
                "outcome": each.outcome,
                "changes": len(each.changes),
                "notes": each.notes,
            }
            for each in files
        ],
        # What was replaced matters more than what was added.
        "changes": sorted(changes, key=lambda change: change["was"] is None),
    }
    has_failed = any(each.outcome == "failed" or (symbols and each.outcome == "skipped") for each in files)
    return Result(
        data,
        partial(_show, files, dry_run=dry_run),
        next_steps(call.book),
        # Once the files are repaired, the same call would show nothing.
        clip=["changes"] if dry_run else [],
        items_shown=_CHANGES_SHOWN,
        exit_code=int(has_failed),
    )


def _show(files: "list[FileRepair]", terminal: Terminal, data: dict[str, Any], *, dry_run: bool) -> None:
    """`data` has the table's rows, cut to the limit."""
    changes = data["changes"]
    verb = "would change" if dry_run else "changed, and committed"
    for each in files:
        if each.outcome == "repaired":
            terminal.line(f"{each.symbol}: {counted(len(each.changes), 'figure')} {verb}.", bold=True)
    if changes:
        shown = changes if dry_run else changes[:_CHANGES_SHOWN]
        figures = (
            Column(name.title(), name, "{:f}".format, is_number=True, if_none="none")
            for name in ("was", "now")
        )
        terminal.table(
            shown, Column("Symbol", "symbol"), Column("Day", "date"), Column("Figure", "figure"), *figures
        )
        if rest := len(changes) - len(shown):
            terminal.line(f"`git show` has the other {rest}.")
        if not dry_run:
            terminal.paragraph("Earlier reviews keep the figures that they had. The next gather uses these.")
    if sound := [each.symbol for each in files if each.outcome == "unchanged"]:
        terminal.line(f"Nothing to change in {some_of(sound)}.")
    if not files:
        terminal.line("The book has no price file.")
    terminal.warnings(f"{each.symbol}: {note}." for each in files for note in each.notes)
