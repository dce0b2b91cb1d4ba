"""`review list`, `show` and `lookup`."""

import click

from tool.book import runs
from tool.book.runs import next_steps
from tool.cli import review_views as views
from tool.cli.call import Call, remember
from tool.cli.output import Result, presented
from tool.cli.terminal import Column, Terminal
from tool.core import actions
from tool.core.actions import NextAction
from tool.report import listing


def read_report(run: str) -> NextAction:
    return NextAction(("report", run), "Read the report")


@click.command()
@click.argument("subject", metavar="SLUG")
@click.option("--prefix", metavar="P", help="Only those with this prefix, such as REFLECTION.")
@presented
def lookup(call: Call, subject: str, prefix: str | None) -> Result:
    """List the observations on a thesis, or a symbol, across reviews, newest first.

    \b
    Example:
      tool review lookup freight-recovery --prefix REFLECTION
    """
    rows = listing.looked_up(call.book, subject, prefix)

    def view(terminal: Terminal, shown: list[listing.Noted]) -> None:
        for row in shown:
            terminal.line(", ".join(filter(None, (row["run"], row["prefix"]))), bold=True)
            terminal.paragraph(row["text"], indent=2)
        if not shown:
            terminal.line("Nothing of the kind has been noted.")

    return Result(rows, view, next_steps(call.book))


@click.command("list")
@click.option(
    "-n",
    "limit",
    type=click.IntRange(0),
    metavar="N",
    callback=remember,
    expose_value=False,
    help="The same as --limit.",
)
@presented
def list_runs(call: Call) -> Result:
    """List the reviews, newest first.

    \b
    Example:
      tool review list -n 10
    """

    def view(terminal: Terminal, shown: list[listing.ListedRun]) -> None:
        tally = Column(
            "Actions",
            "actions",
            lambda counts: ", ".join(f"{count} {word}" for word, count in counts.items()),
        )
        terminal.table(
            shown,
            Column("Review", "run"),
            Column("Status", "status"),
            tally,
            Column("Marks", "marks", ", ".join),
        )
        if not shown:
            terminal.line("There is no review yet.")

    every = runs.all_runs(call.book)
    steps = [NextAction(("review", "show", run.name), "Show its scores and decisions") for run in every[:1]]
    return Result(every, view, steps + next_steps(call.book), expand=listing.run_row)


@click.command()
@click.argument("name", metavar="[RUN]", required=False)
@presented
def show(call: Call, name: str | None) -> Result:
    """Show a review's decisions, scores and observations. RUN is its name or date; default: the latest.

    \b
    Example:
      tool review show 2026-03-22
    """
    run = runs.find_run(call.book, name, weekly=True)
    return Result(
        listing.run_in_full(run),
        views.show_run,
        [read_report(run.name), *([actions.STATUS] if run.status == "open" else [])],
        {"full_output": call.path(run.path(runs.REPORT))},
        clip=["decisions", "observations", "summary", "notices"],
    )
