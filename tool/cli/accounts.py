"""`import` and `account`."""

from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from tool.book import layout
from tool.book.models.treatments import parse_treatment
from tool.book.runs import next_steps
from tool.cli.call import Call, Parsed
from tool.cli.options import A_DATE, A_SYMBOL
from tool.cli.output import Result, presented
from tool.cli.terminal import Column, Terminal
from tool.core import actions, clock
from tool.core.actions import NextAction
from tool.core.errors import WrongCall
from tool.core.names import counted, parse_slug, some_of
from tool.ledger.completeness import completeness
from tool.portfolio.holdings import account_path

if TYPE_CHECKING:
    from tool.brokers.importing import Imported

_KIND = click.Choice(actions.ACCOUNT_KINDS, case_sensitive=False)


@click.command("import")
@click.argument("files", nargs=-1, metavar="FILE...")
@click.option(
    "--account", "name", required=True, metavar="NAME", help="The account in the book. A new name starts one."
)
@click.option("--kind", type=_KIND, help="How a new account is taxed, unless the file says.")
@click.option(
    "--from",
    "source_account",
    metavar="TEXT",
    help="In a file of several accounts: its name, or the end of its number.",
)
@click.option("--symbol", type=A_SYMBOL, help="The symbol of a stock plan file that names none.")
@click.option("--as-of", type=A_DATE, help="The day of holdings that the file does not date.")
@click.option(
    "--opening",
    is_flag=True,
    help="Start the account from these holdings, instead of checking it against them.",
)
@click.option(
    "--earlier-shares",
    is_flag=True,
    help="Take shares that are sold but never bought as held, at an unknown cost.",
)
@click.option(
    "--treat",
    type=Parsed("word=type", parse_treatment),
    multiple=True,
    help="What a broker's unknown word means, such as 'XFEE=fee'. It is remembered, and needs no file.",
)
@click.option("--dry-run", is_flag=True, help="Say what would be written, and change nothing.")
@presented
def import_exports(call: Call, files: tuple[str, ...], name: str, **options: Any) -> Result:
    """Add a broker's export to an account.

    Reads transactions, positions and lots from E*TRADE, Schwab, Fidelity, Vanguard, Robinhood, Interactive Brokers,
    OFX and plain CSV. Importing again adds nothing twice.

    \b
    Example:
      tool import export.csv --account joint --kind taxable
    """
    from tool.book.writes import exclusive_if_in_git
    from tool.brokers.importing import Options, import_files

    if not files and not options["treat"]:
        raise click.UsageError("Missing argument 'FILE...'.")
    if account_path(name) not in call.book.paths_in(layout.ACCOUNTS):
        Parsed("name", parse_slug).convert(name, None, click.get_current_context())
    # A download is rarely inside the book, so with -C it is also looked for from where the shell is.
    paths = [call.resolve(file) if call.resolve(file).exists() else Path(file).expanduser() for file in files]
    with exclusive_if_in_git(call.root):
        imported = import_files(call.book, paths, name, Options(**options))
    data = asdict(imported) | {"path": call.path(account_path(name))}
    del data["disagrees"]

    def view(terminal: Terminal, shown: Any) -> None:
        _show_import(terminal, imported, shown.get("rows", []))

    if options["dry_run"]:
        words = tuple(word for word in call.own_words if word != "--dry-run")
        return Result(data, view, [NextAction(words, "Do it")], clip=["rows"])
    del data["rows"]
    steps = [NextAction(("validate",), "Check the account"), actions.LIST_POSITIONS]
    return Result(data, view, steps if imported.disagrees else [*steps, *next_steps(call.book)])


def _show_import(terminal: Terminal, imported: "Imported", rows: list[str]) -> None:
    for file in imported.files:
        counts = {"transaction": file.transactions, "holding": file.holdings}
        read = [counted(count, noun) for noun, count in counts.items() if count]
        terminal.line(f"{file.file}: {file.format}, {' and '.join(read) or 'no rows'}", bold=True)
        for reason, count in file.skipped.items():
            terminal.line(f"  skipped {count}: {reason}")
        if file.holdings_not_analysed:
            terminal.line(f"  not analyzed: {some_of(file.holdings_not_analysed, 3)}")
    verb = "Would add" if imported.dry_run else "Added"
    where = f"the new {imported.kind} account {imported.account}" if imported.created else imported.account
    terminal.line(
        f"{verb} {counted(imported.added, 'row')} to {where}; {imported.already_there} already there.",
        "green",
    )
    listed = sum(file.transactions for file in imported.files)
    if listed > imported.added + imported.already_there + sum(len(row.by) for row in imported.replaced):
        terminal.line("The two halves of a merger, a reverse split or a canceled trade make one row.")
    for text in rows:
        terminal.line(f"  - {text}")
    for row in imported.replaced:
        what = " ".join(filter(None, (row.type, row.symbol)))
        terminal.line(f"Replaced the {what} that you typed for {row.date} with the broker's own.")
    if imported.not_analysed:
        terminal.paragraph(
            f"Not analyzed: {counted(imported.not_analysed, 'row')} of options, "
            "bonds or the like. Only their cash counts."
        )
    if imported.complete_through:
        terminal.line(f"Complete through {imported.complete_through}.")
    terminal.warnings(imported.notes)


@click.group()
def account() -> None:
    """Your accounts."""


@account.command("new")
@click.argument("name", type=Parsed("name", parse_slug))
@click.option("--kind", type=_KIND, required=True, help="How the account is taxed.")
@presented
def new_account(call: Call, name: str, kind: str) -> Result:
    """Start an account file, with example transactions to copy.

    \b
    Example:
      tool account new roth-ira --kind roth
    """
    from tool.setup import new_files

    path = call.path(new_files.new_account(call.book, name, kind))
    return Result(
        {"account": name, "kind": kind, "path": path},
        lambda terminal, _: terminal.line(
            f"Created {path}\nList your deposits and trades in it, one a line."
        ),
        [NextAction(("validate",), "Check what you typed"), actions.LIST_POSITIONS],
    )


class ListedAccount(NamedTuple):
    account: str
    kind: str
    broker: str | None
    transactions: int
    complete_through: date | None
    up_to_date: bool
    closed: date | None


@account.command("list")
@presented
def list_accounts(call: Call) -> Result:
    """List the accounts, and how up to date each is.

    \b
    Example:
      tool account list
    """
    rows = [
        ListedAccount(
            account=name,
            kind=each.kind,
            broker=each.broker or None,
            transactions=len(each.transactions),
            complete_through=each.complete_through,
            up_to_date=not completeness(name, each, clock.today()).doubt,
            closed=each.closed,
        )
        for name, each in call.book.accounts.items()
    ]

    def view(terminal: Terminal, shown: list[ListedAccount]) -> None:
        about = Column("Account", "account"), Column("Kind", "kind"), Column("Broker", "broker")
        through = Column("Complete through", "complete_through", if_none="not confirmed")
        closed = [Column("Closed", "closed", if_none="")] if any(row.closed for row in rows) else []
        terminal.table(shown, *about, Column("Rows", "transactions", is_number=True), through, *closed)
        if not shown:
            terminal.line("There is no account yet.")

    steps = [actions.import_into(row.account) for row in rows if not row.up_to_date][:1]
    return Result(rows, view, steps if rows else [actions.IMPORT, actions.NEW_ACCOUNT])


@account.command()
@click.argument("name")
@click.option("--through", type=A_DATE, help="The last day that you vouch for. Default: today.")
@click.option(
    "--lots", is_flag=True, help="Say instead that sales with no `lot` took the lots of lot_method."
)
@click.option(
    "--reinvestment-off",
    "stopped",
    type=A_SYMBOL,
    help="Say instead that you have stopped reinvesting this symbol's dividends.",
)
@presented
def confirm(call: Call, name: str, through: date | None, lots: bool, stopped: str | None) -> Result:
    """Say that no transaction is missing from an account.

    A harvest is called clear only when every account is complete through the previous trading day.

    \b
    Example:
      tool account confirm brokerage
    """
    from tool.book.writes import exclusive_if_in_git
    from tool.brokers.account_file import confirm_account, stop_reinvestment

    day = through or clock.today()
    clock.refuse_future(day)
    if stopped:
        if lots or through:
            raise WrongCall("usage", "--reinvestment-off goes with no other option.")
        with exclusive_if_in_git(call.root):
            stop_reinvestment(call.book, name, stopped, day)
        return Result(
            {"account": name, "reinvestment_off": {stopped: day}},
            lambda terminal, _: terminal.line(
                f"No reinvestment of {stopped} is expected in {name}.", "green"
            ),
            [actions.TRADE_PLAN],
        )
    key = "lots_confirmed_through" if lots else "complete_through"
    with exclusive_if_in_git(call.root):
        confirm_account(call.book, name, day, key)
    done = f"The lots of {name}'s sales are confirmed" if lots else f"{name} is complete"
    return Result(
        {"account": name, key: day},
        lambda terminal, _: terminal.line(f"{done} through {day}.", "green"),
        [actions.HARVEST],
    )
