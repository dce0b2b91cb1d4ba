"""`auth` and `sync`."""

import sys
from typing import TYPE_CHECKING, Any

import click

from tool.brokers.online import logins
from tool.cli.call import Call, Parsed
from tool.cli.output import Result, presented
from tool.cli.terminal import Terminal
from tool.core import actions
from tool.core.actions import NextAction
from tool.core.brokers import ONLINE
from tool.core.errors import ToolError
from tool.core.names import counted, parse_slug

if TYPE_CHECKING:
    from tool.brokers.online.session import Session
    from tool.brokers.online.sync import SyncOutcome

Data = dict[str, Any]
_BROKER = click.Choice(list(ONLINE), case_sensitive=False)
_COLOURS = {"active": "green", "not_configured": None}
_LISTED_APART = ("next_actions", "not_understood", "rows")


@click.group()
def auth() -> None:
    """Your logins to E*TRADE and Schwab, which are kept in the system's keyring."""


@auth.command()
@click.argument("broker", type=_BROKER)
@presented
def login(call: Call, broker: str) -> Result:
    """Log in to a broker.

    Prints an address to open, and reads the broker's answer from standard input. Your password goes only to the
    broker's own site. An E*TRADE login ends at midnight in New York, and a Schwab login after seven days.

    \b
    Example:
      tool auth login schwab
    """
    from tool.brokers.online.sync import reaching

    with reaching(f"auth login {broker}"):
        _session(broker).log_in(_ask)
    return _states([logins.login_state(broker)], _after_login(call, broker))


@auth.command()
@presented
def status(call: Call) -> Result:
    """Say when each login ends. Opens no connection.

    \b
    Example:
      tool auth status
    """
    states = logins.login_states()
    lapsed = [each.broker for each in states if each.state in ("logged_out", "expired")]
    return _states(states, [logins.log_in_action(broker) for broker in lapsed])


@auth.command()
@click.argument("broker", type=_BROKER, required=False)
@presented
def refresh(call: Call, broker: str | None) -> Result:
    """Renew a login's token, which shows that the broker still accepts it.

    Sync does this by itself. It does not put off the login's end. With no broker, every login is renewed.

    \b
    Example:
      tool auth refresh schwab
    """
    from tool.brokers.online.sync import reaching

    states = [] if broker else logins.login_states()
    active = [each.broker for each in states if each.state == "active"]
    configured = [each.broker for each in states if each.configured]
    brokers = [broker] if broker else active or configured or list(ONLINE)
    for each in brokers:
        with reaching(f"auth refresh {each}"):
            _session(each).renew()
    return _states([logins.login_state(each) for each in brokers], [])


@auth.command()
@click.argument("broker", type=_BROKER)
@presented
def logout(call: Call, broker: str) -> Result:
    """Delete a login from the keyring.

    \b
    Example:
      tool auth logout schwab
    """
    deleted = logins.forget(broker)
    text = f"Deleted the {ONLINE[broker]} login." if deleted else f"There was no {ONLINE[broker]} login."
    return Result({"broker": broker, "deleted": deleted}, lambda terminal, _: terminal.line(text))


def _session(broker: str) -> "Session":
    from tool.brokers.online.sync import module_of

    return module_of(broker).SESSION()


def _ask(address: str, question: str) -> str:
    # On standard error, so that the output stays one JSON document.
    click.echo(
        f"Open this address, log in, and allow access:\n\n{address}\n\n{question}: ", err=True, nl=False
    )
    answer = sys.stdin.readline()
    if not sys.stdin.isatty():
        click.echo(err=True)
    return answer


def _after_login(call: Call, broker: str) -> list[NextAction]:
    try:
        if call.book.policy.sample:
            return [actions.INIT]
        if any(account.sync == broker for account in call.book.accounts.values()):
            return [NextAction(("sync", broker), "Bring its accounts up to date")]
    except ToolError:
        # A login belongs to the user, and needs no book.
        return []
    return [_link(broker)]


def _link(broker: str) -> NextAction:
    words = ("sync", broker, "--account", "{name}", "--kind", "{kind}")
    return NextAction(words, f"Link an account at {ONLINE[broker]}", actions.NEW_ACCOUNT.params)


def _states(states: list[logins.LoginState], steps: list[NextAction]) -> Result:
    def view(terminal: Terminal, rows: list[Data]) -> None:
        for row in rows:
            terminal.paragraph(f"{row['detail']}.", colour=_COLOURS.get(row["state"], "yellow"))

    rows = [each._asdict() | {"ends": each.ends and each.ends.isoformat()} for each in states]
    return Result(rows, view, steps)


@click.command()
@click.argument("broker", type=_BROKER, required=False)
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
    return Result(data, _show_sync, steps, clip=["not_understood", "rows"], exit_code=int(has_failed))


def _after_sync(call: Call, outcomes: list["SyncOutcome"], dry_run: bool) -> list[NextAction]:
    if not outcomes:
        active = [each.broker for each in logins.login_states() if each.state == "active"]
        return [actions.INIT] if call.book.policy.sample else [*map(_link, active)] or [logins.STATUS]
    if dry_run and any(each.rows or not each.problem for each in outcomes):
        return [NextAction(tuple(word for word in call.own_words if word != "--dry-run"), "Do it")]
    remedies = {step.words: step for each in outcomes for step in each.next_actions}
    return list(remedies.values()) or [actions.LIST_POSITIONS]


def _show_sync(terminal: Terminal, data: Data) -> None:
    if not data["accounts"]:
        terminal.line("No account is linked to a broker.")
    for each in data["accounts"]:
        terminal.line(f"{each['account']} ({ONLINE[each['broker']]})", bold=True)
        for line in _done(each, data["dry_run"]):
            terminal.paragraph(line, 2)
        for row in data["rows"]:
            if row["account"] == each["account"]:
                terminal.line(f"  - {row['row']}")
        for row in data["not_understood"]:
            if row["account"] == each["account"]:
                terminal.paragraph(f"Left out: {row['date']} {row['text']}: {row['reason']}.", 2, "yellow")
        if each["problem"]:
            terminal.paragraph(f"{each['problem']}.", 2, "red")
        terminal.warnings(each["notes"])


def _done(outcome: Data, dry_run: bool) -> list[str]:
    lines = [f"Skipped {count}: {reason}." for reason, count in outcome["skipped"].items()]
    if outcome["added"] or outcome["already_there"] or not outcome["problem"]:
        verb = "Would add" if dry_run else "Added"
        lines.insert(
            0, f"{verb} {counted(outcome['added'], 'row')}; {outcome['already_there']} already there."
        )
    if outcome["replaced"]:
        lines.append(f"The broker's own rows take the place of {outcome['replaced']} that you typed.")
    if outcome["opened"]:
        lines.append(f"The account starts from the broker's holdings at the end of {outcome['opened']}.")
    elif outcome["reconciled"]:
        lines.append("The ledger agrees with the broker's holdings.")
    if outcome["complete_through"]:
        lines.append(f"Complete through {outcome['complete_through']}.")
    return lines
