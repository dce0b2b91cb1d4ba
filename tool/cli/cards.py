"""`card`."""

import re
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING

import click

from tool.book import runs
from tool.book.models.fields import parse_date
from tool.cli.call import Call, Parsed
from tool.cli.options import A_SYMBOL, OFFLINE_OPTION
from tool.cli.output import Result, presented
from tool.cli.sleeves import own_prices
from tool.cli.terminal import Terminal, progress_bar
from tool.core import actions, clock
from tool.core.actions import NextAction
from tool.core.names import parse_symbol, quoted

if TYPE_CHECKING:
    from tool.book.models.card import CardDepth


def _parse_lead(text: str) -> tuple[str, date | None, str]:
    parts = re.fullmatch(r"([^=]+)= *(?:(\d{4}-\d\d-\d\d):? +)?(\S.*)", text, re.DOTALL)
    if not parts:
        raise ValueError(
            f"{quoted(text)} is not a symbol and a lead, such as 'NVDA=2026-03-13: a new export ban'"
        )
    day = parse_date(parts[2]) if parts[2] else None
    if day and day > clock.today():
        raise ValueError(f"{day} is after today")
    return parse_symbol(parts[1]), day, parts[3]


@click.group()
def card() -> None:
    """Swing rotation: a checked answer to which name deserves the main sleeve."""


@card.command("new")
@click.argument("symbols", nargs=-1, metavar="[SYMBOL]...", type=A_SYMBOL)
@click.option("--trade", is_flag=True, help="A trade is in play, so a risk check is needed.")
@click.option(
    "--depth", type=click.Choice(["quick", "focused", "full"]), help="Default: what the names call for."
)
@own_prices
@click.option(
    "--lead",
    "leads",
    multiple=True,
    type=Parsed("SYMBOL=TEXT", _parse_lead),
    help="News of your own, marked as yours. Start TEXT with its date.",
)
@OFFLINE_OPTION
@presented
def new_card(
    call: Call,
    symbols: tuple[str, ...],
    trade: bool,
    depth: "CardDepth | None",
    prices: tuple[tuple[str, Decimal], ...],
    leads: tuple[tuple[str, date | None, str], ...],
    offline: bool,
) -> Result:
    """Gather a card's packet, write its blank form, and list what is missing.

    One name gets a quick card; two, or one with --trade, a focused one; more, or none for the whole tracklist, a full
    one. An open card that is blank, or past its day, is abandoned first.

    \b
    Example:
      tool card new VOLTA --trade --price VOLTA=96.40
    """
    from tool.book.models.card import Card, SleeveAccount
    from tool.book.reader import Book
    from tool.cli.gather_views import show_troubles, troubles_of
    from tool.review.gather.gather import gather
    from tool.swing.card_request import Request
    from tool.swing.facts import Lead, Supplied

    request = Request(symbols, trade, depth, Supplied(dict(prices), tuple(map(Lead._make, leads))))
    with progress_bar("Fetching") as progress:
        gathered = gather(call.book.root, depth="card", request=request, offline=offline, progress=progress)
    run = runs.Run(Book(call.root), gathered.run)
    account = run.book.load(run.path(runs.SLEEVE_ACCOUNT), SleeveAccount)
    depth, packet = run.book.load(run.path(runs.CARD), Card).depth, call.path(run.path(runs.OVERVIEW))
    data = {
        "run": run.name,
        "path": call.path(run.folder),
        "depth": depth,
        "names": account.names,
        "packet": packet,
        "card": call.path(run.path(runs.CARD)),
        "missing": account.missing,
        "abandoned": gathered.abandoned,
        **troubles_of(gathered),
    }

    def view(terminal: Terminal, _: object) -> None:
        for name in gathered.abandoned:
            terminal.line(f"Abandoned {name}. Its files are kept.")
        terminal.line(f"Started {run.name}, a {depth} card on {', '.join(account.names)}.", "green")
        show_troubles(terminal, gathered)
        terminal.warnings(f"Too thin for a precise answer. Supply {each}." for each in account.missing)
        terminal.line(f"Read {packet}, then fill in {runs.CARD} beside it.")

    return Result(
        data, view, [NextAction(("validate",), "Check the card as you write it"), actions.FINALIZE_CARD]
    )


@card.command()
@presented
def finalize(call: Call) -> Result:
    """Check the open card, render it, seal it and commit it. Its trades become the pending actions.

    \b
    Example:
      tool card finalize
    """
    from tool.automation.announce import announce_finalized
    from tool.cli.report import report_result
    from tool.review.closing import finalize_card

    run = finalize_card(call.book.root)
    result = report_result(call, run)
    show_report, warnings = result.view, announce_finalized(run)

    def view(terminal: Terminal, data: object) -> None:
        show_report(terminal, data)
        terminal.warnings(warnings)

    result.view, result.meta["warnings"] = view, warnings
    result.next_actions = [NextAction(("sleeve", "status"), "See the sleeves and the pending actions")]
    return result


@card.command()
@presented
def abandon(call: Call) -> Result:
    """Close the open card without an answer. Its files are kept and committed.

    \b
    Example:
      tool card abandon
    """
    from tool.cli.reviews import abandoned_result

    return abandoned_result(call, "card")
