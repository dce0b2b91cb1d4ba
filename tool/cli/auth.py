"""`auth`."""

import sys
from typing import TYPE_CHECKING

import click

from tool.brokers.online import logins
from tool.cli.call import Call
from tool.cli.output import Result, presented
from tool.cli.terminal import Terminal
from tool.core import actions
from tool.core.actions import NextAction
from tool.core.brokers import ONLINE
from tool.core.errors import ToolError

if TYPE_CHECKING:
    from tool.brokers.online.session import Session

A_BROKER = click.Choice(list(ONLINE), case_sensitive=False)
_COLOURS = {"active": "green", "not_configured": None}


@click.group()
def auth() -> None:
    """Your logins to E*TRADE and Schwab, which are kept in the system's keyring."""


@auth.command()
@click.argument("broker", type=A_BROKER)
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
@click.argument("broker", type=A_BROKER, required=False)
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
@click.argument("broker", type=A_BROKER)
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
    return [link_action(broker)]


def link_action(broker: str) -> NextAction:
    words = ("sync", broker, "--account", "{name}", "--kind", "{kind}")
    return NextAction(words, f"Link an account at {ONLINE[broker]}", actions.NEW_ACCOUNT.params)


def _states(states: list[logins.LoginState], steps: list[NextAction]) -> Result:
    def view(terminal: Terminal, shown: list[logins.LoginState]) -> None:
        for each in shown:
            terminal.paragraph(f"{each.detail}.", colour=_COLOURS.get(each.state, "yellow"))

    return Result(states, view, steps)
