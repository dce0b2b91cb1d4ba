"""`sleeve`."""

from decimal import Decimal
from typing import TYPE_CHECKING

import click

from tool.book.models.fields import parse_positive
from tool.cli import sleeve_views as views
from tool.cli.call import Call, F, Parsed
from tool.cli.options import A_SYMBOL
from tool.cli.output import Result, presented
from tool.cli.terminal import Terminal
from tool.core import actions
from tool.core.actions import NextAction
from tool.core.names import parse_symbol, quoted
from tool.core.records import as_data

if TYPE_CHECKING:
    from tool.swing.sleeves import Sleeves

_RANK = NextAction(("sleeve", "rank"), "Set the main name against each challenger")
_WRITE_CARD = NextAction(("card", "new", "--trade"), "Write the case for it on a card")
_PLAN = NextAction(
    ("sleeve", "plan", "--main", "{symbol}"),
    "Plan a rotation",
    {"symbol": {"description": "The name for the main sleeve"}},
)


def _parse_price(text: str) -> tuple[str, Decimal]:
    symbol, _, price = text.rpartition("=")
    if not symbol:
        raise ValueError(f"{quoted(text)} is not a symbol and a price, such as NVDA=181.25")
    return parse_symbol(symbol), parse_positive(price)


def own_prices(function: F) -> F:
    words = "An intraday price of your own, marked as yours. May be repeated."
    return click.option(
        "--price", "prices", multiple=True, type=Parsed("SYMBOL=PRICE", _parse_price), help=words
    )(function)


def _sleeves(call: Call, prices: tuple[tuple[str, Decimal], ...]) -> "Sleeves":
    from tool.swing.facts import Supplied
    from tool.swing.sleeves import Sleeves

    return Sleeves(call.book, Supplied(dict(prices)))


@click.group()
def sleeve() -> None:
    """Swing rotation: the main, scout and cash sleeves."""


@sleeve.command()
@own_prices
@presented
def status(call: Call, prices: tuple[tuple[str, Decimal], ...]) -> Result:
    """Show the holdings against the sleeves, the fired triggers, the cards' levels and the pending actions.

    \b
    Example:
      tool sleeve status
    """
    sleeves = _sleeves(call, prices)
    state, found = sleeves.state(), sleeves.status()
    return Result(
        as_data(state) | as_data(found),
        lambda terminal, _: views.show_status(terminal, state, found),
        [_RANK, actions.NEW_CARD],
    )


@sleeve.command()
@own_prices
@presented
def rank(call: Call, prices: tuple[tuple[str, Decimal], ...]) -> Result:
    """Set the main name against each challenger, with the tax and settlement cost of switching.

    \b
    Example:
      tool sleeve rank
    """
    sleeves = _sleeves(call, prices)
    state, ranking = sleeves.state(), sleeves.rank()
    return Result(
        as_data(state) | as_data(ranking),
        lambda terminal, _: views.show_ranking(terminal, state, ranking),
        [_PLAN, actions.NEW_CARD],
    )


@sleeve.command()
@click.option("--main", required=True, type=A_SYMBOL, help="The name for the main sleeve.")
@click.option("--scout", type=A_SYMBOL, help="The name for the scout sleeve. Default: leave it as it is.")
@click.option("--dry-run", is_flag=True, help="Show the plan, and do not keep it.")
@own_prices
@presented
def plan(
    call: Call, main: str, scout: str | None, dry_run: bool, prices: tuple[tuple[str, Decimal], ...]
) -> Result:
    """Plan whole-share trades: what settled cash allows today, and what waits.

    The plan is kept as pending actions, in place of any earlier one. One that the constitution forbids is shown and
    not kept, and the exit code is 1. No position changes.

    \b
    Example:
      tool sleeve plan --main VOLTA
    """
    from tool.book.writes import exclusive_if_in_git

    with exclusive_if_in_git(call.root):
        sleeves = _sleeves(call, prices)
        planned, objections = sleeves.plan(main, scout)
        is_kept = not (dry_run or objections)
        if is_kept:
            sleeves.keep(planned)
    state, trades = sleeves.state(), sleeves.plan_view(planned, main, scout)
    distinct = dict.fromkeys((each.rule, each.message) for each in objections)
    refused = [{"rule": rule, "message": message} for rule, message in distinct]

    def view(terminal: Terminal, _: object) -> None:
        views.show_plan(terminal, state, trades)
        for rule, message in distinct:
            terminal.paragraph(f"{rule}: {message}.", colour="red")
        if not is_kept:
            terminal.line("The plan was not kept.")
        elif planned:
            terminal.line("Kept as pending actions. Record or import each trade that you make.")
        else:
            terminal.line("There is no trade to make, and none is pending now.")

    data = as_data(state) | as_data(trades) | {"objections": refused, "kept": is_kept}
    step = _WRITE_CARD if is_kept and planned else _RANK
    return Result(data, view, [step], exit_code=int(bool(objections)))
