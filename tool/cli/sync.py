"""`sync`."""

from functools import partial
from typing import TYPE_CHECKING, Any

import click

from tool.brokers.online import logins
from tool.cli.auth import A_BROKER, link_action
from tool.cli.call import Call, Parsed
from tool.cli.output import Result, presented
from tool.cli.terminal import Terminal
from tool.core import actions
from tool.core.actions import NextAction
from tool.core.brokers import ONLINE
from tool.core.names import counted, parse_slug

if TYPE_CHECKING:
    from tool.brokers.online.sync import SyncOutcome

_LISTED_APART = ("next_actions", "not_understood", "rows")


@click.command()
@click.argument("broker", type=A_BROKER, required=False)
@click.option(
    "--account", "name", metavar="NAME", help="One account in the book. With a broker, this links it."
)
@click.option(
    "--kind",
    type=click.Choice(actions.ACCOUNT_KINDS, case_sensitive=False),
    help="How a new account is taxed.",
)
@click.option("--number", metavar="DIGITS", help="The end of its number, if the login has several accounts.")
@click.option("--opening", is_flag=True, help="Start the account again from the broker's holdings.")
@click.option("--dry-run", is_flag=True, help="Say what would be written, and change nothing.")
@presented
def sync(call: Call, broker: str | None, name: str | None, **given: Any) -> Result:
    """Bring accounts up to date from E*TRADE and Schwab. It only reads.

    Link each account once, as in `tool sync schwab --account brokerage --kind taxable`. Nothing is added twice,
    whatever you also import, and the result is checked against the broker's positions and cash.

    \b
    Example:
      tool sync
    """
    from tool.book.writes import exclusive_if_in_git
    from tool.brokers.online.sync import Options, sync_account, sync_linked

    options, context = Options(**given), click.get_current_context()
    if name is None and (options.kind or options.number or options.opening):
        context.fail("--kind, --number and --opening need --account.")
    with exclusive_if_in_git(call.root):
        accounts = call.book.accounts
        if name is None:
            outcomes = sync_linked(call.root, broker, dry_run=options.dry_run)
        else:
            if name not in accounts:
                Parsed("name", parse_slug).convert(name, None, context)
            if not (broker := broker or (accounts[name].sync if name in accounts else "")):
                context.fail(f"{name} is not linked yet, so name its broker: {' or '.join(ONLINE)}.")
            outcomes = [sync_account(call.book, name, broker, options)]
    data = {
        "dry_run": options.dry_run,
        "accounts": [
            {key: vars(each)[key] for key in vars(each) if key not in _LISTED_APART} for each in outcomes
        ],
        "not_understood": [
            {"account": each.account, **row._asdict()} for each in outcomes for row in each.not_understood
        ],
        "rows": [
            {"account": each.account, "row": row} for each in outcomes for row in each.rows if options.dry_run
        ],
    }
    steps, has_failed = _after_sync(call, outcomes, options.dry_run), any(each.problem for each in outcomes)
    return Result(
        data, partial(_show_sync, outcomes), steps, clip=["not_understood", "rows"], exit_code=int(has_failed)
    )


def _after_sync(call: Call, outcomes: list["SyncOutcome"], dry_run: bool) -> list[NextAction]:
    if not outcomes:
        active = [each.broker for each in logins.login_states() if each.state == "active"]
        return [actions.INIT] if call.book.policy.sample else [*map(link_action, active)] or [logins.STATUS]
    if dry_run and any(each.rows or not each.problem for each in outcomes):
        return [NextAction(tuple(word for word in call.own_words if word != "--dry-run"), "Do it")]
    remedies = {step.words: step for each in outcomes for step in each.next_actions}
    return list(remedies.values()) or [actions.LIST_POSITIONS]


def _show_sync(outcomes: list["SyncOutcome"], terminal: Terminal, data: dict[str, Any]) -> None:
    """`data` has the rows of every account, cut to the limit."""
    if not outcomes:
        terminal.line("No account is linked to a broker.")
    for each in outcomes:
        terminal.line(f"{each.account} ({ONLINE[each.broker]})", bold=True)
        for line in _done(each, data["dry_run"]):
            terminal.paragraph(line, 2)
        for row in data["rows"]:
            if row["account"] == each.account:
                terminal.line(f"  - {row['row']}")
        for row in data["not_understood"]:
            if row["account"] == each.account:
                terminal.paragraph(f"Left out: {row['date']} {row['text']}: {row['reason']}.", 2, "yellow")
        if each.problem:
            terminal.paragraph(f"{each.problem}.", 2, "red")
        terminal.warnings(each.notes)


def _done(outcome: "SyncOutcome", dry_run: bool) -> list[str]:
    lines = [f"Skipped {count}: {reason}." for reason, count in outcome.skipped.items()]
    if outcome.added or outcome.already_there or not outcome.problem:
        verb = "Would add" if dry_run else "Added"
        lines.insert(0, f"{verb} {counted(outcome.added, 'row')}; {outcome.already_there} already there.")
    if outcome.replaced:
        lines.append(f"The broker's own rows take the place of {outcome.replaced} that you typed.")
    if outcome.opened:
        lines.append(f"The account starts from the broker's holdings at the end of {outcome.opened}.")
    elif outcome.reconciled:
        lines.append("The ledger agrees with the broker's holdings.")
    if outcome.complete_through:
        lines.append(f"Complete through {outcome.complete_through}.")
    return lines
