"""`sleeve` and `card`."""

import re
from datetime import date
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING

import click

from tool.book import layout, runs
from tool.book.models.fields import parse_date, parse_positive
from tool.cli.call import Call, F, Parsed
from tool.cli.output import Data, Result, presented
from tool.cli.tax_views import amount
from tool.cli.terminal import Column, Terminal, progress_bar
from tool.core import actions, clock
from tool.core.actions import NextAction
from tool.core.figures import money, percent, plain, quantity
from tool.core.names import parse_symbol, quoted
from tool.core.records import as_data
from tool.portfolio.tax.sale_preview import tax_of_sale_on

if TYPE_CHECKING:
    from tool.book.models.card import CardDepth

_SYMBOL = Parsed("symbol", parse_symbol)
_SHARE = partial(percent, fixed=True)
_SHARES = Column("Shares", "shares", quantity, is_number=True)
_TRADE = (
    Column("Date", "date"),
    Column("Side", "side"),
    Column("Symbol", "symbol"),
    Column("Sleeve", "sleeve"),
    _SHARES,
)
_RANK = NextAction(("sleeve", "rank"), "Set the main name against each challenger")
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


def _own_prices(function: F) -> F:
    words = "An intraday price of your own, marked as yours. May be repeated."
    return click.option(
        "--price", "prices", multiple=True, type=Parsed("SYMBOL=PRICE", _parse_price), help=words
    )(function)


def _show_state(terminal: Terminal, data: Data) -> None:
    if data["value"] is not None:
        incoming = "".join(
            f"; {money(each['amount'])} settles on {each['settles']}" for each in data["incoming"]
        )
        terminal.line(
            f"{data['account']}: {money(data['value'])}, with {money(data['settled'])} of settled cash{incoming}.",
            bold=True,
        )
    terminal.warnings(
        f"{symbol} is at your own price, {money(price)}." for symbol, price in data["your_prices"].items()
    )
    terminal.warnings([f"Cash cannot be relied on: {data['cash_doubt']}."] if data["cash_doubt"] else [])
    terminal.warnings(data["from_runs"])


@click.group()
def sleeve() -> None:
    """Swing rotation: the main, scout and cash sleeves."""


@sleeve.command()
@_own_prices
@presented
def status(call: Call, prices: tuple[tuple[str, Decimal], ...]) -> Result:
    """Show the holdings against the sleeves, the fired triggers, the cards' levels and the pending actions.

    \b
    Example:
      tool sleeve status
    """
    from tool.cli.review_views import show_levels
    from tool.swing.facts import Supplied
    from tool.swing.sleeves import Sleeves

    def view(terminal: Terminal, data: Data) -> None:
        show_levels(terminal, [each for each in data["levels"] if each["state"] == "passed"])
        for each in data["fired"]:
            terminal.paragraph(
                f"{each['id']} {each['text']}", colour="red" if each["kind"] == "emergency" else None
            )
        for each in data["past_your_price"]:
            terminal.paragraph(
                f"Your price is past {each['id']}: {each['text']}. It fires only on a close.",
                colour="red" if each["kind"] == "emergency" else None,
            )
        terminal.warnings(f"{each['id']}: {each['text']}." for each in data["unknown"])
        _show_state(terminal, data)
        weights = (Column(title, title.lower(), _SHARE, is_number=True) for title in ("Weight", "Target"))
        terminal.table(
            data["sleeves"],
            Column("Sleeve", "sleeve"),
            Column("Symbol", "symbol"),
            _SHARES,
            amount("Value", "value"),
            *weights,
        )
        terminal.warnings(
            [f"Held outside the sleeves: {', '.join(data['outside'])}."] if data["outside"] else []
        )
        if waiting := [each for each in data["levels"] if each["state"] != "passed"]:
            terminal.line()
            show_levels(terminal, waiting)
        if data["pending"]:
            terminal.line()
            terminal.table(
                data["pending"],
                *_TRADE,
                Column("Status", "status"),
                Column("Left", "left", quantity, is_number=True),
                Column("Expires", "expires"),
            )
            for row in data["pending"]:
                if row["resized"]:
                    cut = f"The purchase of {row['symbol']} is cut to {quantity(row['left'])} shares"
                    terminal.warnings([f"{cut}, which is what its sleeve and the cash now allow."])
                elif row["status"] == "unknown":
                    terminal.warnings(
                        [f"A split puts the shares of {row['symbol']} in doubt. Run `tool validate`."]
                    )

    sleeves = Sleeves(call.book, Supplied(dict(prices)))
    return Result(as_data(sleeves.state()) | as_data(sleeves.status()), view, [_RANK, actions.NEW_CARD])


@sleeve.command()
@_own_prices
@presented
def rank(call: Call, prices: tuple[tuple[str, Decimal], ...]) -> Result:
    """Set the main name against each challenger, with the tax and settlement cost of switching.

    \b
    Example:
      tool sleeve rank
    """
    from tool.swing.facts import Supplied
    from tool.swing.sleeves import Sleeves

    def note(row: Data) -> str:
        wash = (
            [f"a purchase washes a loss through {row['do_not_buy_through']}"]
            if row["do_not_buy_through"]
            else []
        )
        unranked = [f"no rank: {row['unranked']}"] if row["unranked"] else []
        return "; ".join([*(f"{each} fired" for each in row["fired"]), *row["bars"], *wash, *unranked])

    def view(terminal: Terminal, data: Data) -> None:
        _show_state(terminal, data)
        figures = (
            ("Momentum", "momentum"),
            ("Over main", "over_incumbent"),
            ("1 month less market", "strength_1m"),
        )
        terminal.table(
            data["names"],
            Column("Symbol", "symbol"),
            Column("Sleeve", "sleeve"),
            Column("Rank", "rank", plain, is_number=True),
            *(Column(title, key, _SHARE, is_number=True) for title, key in figures),
            Column("Timeframe", "timeframe"),
            Column("Note", note),
        )
        if day := next((row["ranked_on"] for row in data["names"] if row["ranked_on"]), None):
            terminal.line(f"Ranked on the closes of {day}.")
        if switch := data["switch"]:
            gain, tax = (
                "an unknown amount" if switch[key] is None else money(switch[key]) for key in ("gain", "tax")
            )
            terminal.paragraph(
                f"Leaving {data['incumbent']} realizes {gain} and changes {tax_of_sale_on(clock.today())} by {tax}. "
                f"Its proceeds can be spent on {switch['settles']}."
            )
            terminal.warnings(switch["notes"])

    sleeves = Sleeves(call.book, Supplied(dict(prices)))
    return Result(as_data(sleeves.state()) | as_data(sleeves.rank()), view, [_PLAN, actions.NEW_CARD])


@sleeve.command()
@click.option("--main", required=True, type=_SYMBOL, help="The name for the main sleeve.")
@click.option("--scout", type=_SYMBOL, help="The name for the scout sleeve. Default: leave it as it is.")
@click.option("--dry-run", is_flag=True, help="Show the plan, and do not keep it.")
@_own_prices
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
    from tool.book.writes import exclusive_if_in_git, write_file
    from tool.swing.facts import Supplied
    from tool.swing.pending import plan_file
    from tool.swing.sleeves import Sleeves

    with exclusive_if_in_git(call.root):
        sleeves = Sleeves(call.book, Supplied(dict(prices)))
        planned, objections = sleeves.plan(main, scout)
        is_kept = not (dry_run or objections)
        if is_kept:
            write_file(
                call.book.files, layout.PLAN, plan_file(sleeves.account, call.book.policy, planned).encode()
            )
    distinct = dict.fromkeys((each.rule, each.message) for each in objections)
    refused = [{"rule": rule, "message": message} for rule, message in distinct]
    data = as_data(sleeves.state()) | as_data(sleeves.plan_view(planned, main, scout))
    data |= {"objections": refused, "kept": is_kept}

    def view(terminal: Terminal, data: Data) -> None:
        _show_state(terminal, data)
        first = "Today" if data["trade_day"] == clock.today() else "On the next trading day"
        for title, key in ((first, "today"), ("Waiting for settled cash", "waiting")):
            terminal.line(f"\n{title}{':' if data[key] else ': nothing.'}", bold=True)
            terminal.table(
                data[key],
                *_TRADE,
                Column("Price", "price", money, is_number=True),
                Column("Amount", "amount", money, is_number=True),
                Column("Settles", "settles"),
            )
        terminal.line()
        terminal.warnings(data["notes"])
        for each in data["objections"]:
            terminal.paragraph(f"{each['rule']}: {each['message']}.", colour="red")
        kept = (
            "Kept as pending actions. Record or import each trade that you make."
            if planned
            else "There is no trade to make, and none is pending now."
        )
        terminal.line(kept if is_kept else "The plan was not kept.")

    steps = (
        [NextAction(("card", "new", "--trade"), "Write the case for it on a card")]
        if is_kept and planned
        else [_RANK]
    )
    return Result(data, view, steps, exit_code=int(bool(objections)))


@click.group()
def card() -> None:
    """Swing rotation: a checked answer to which name deserves the main sleeve."""


@card.command("new")
@click.argument("symbols", nargs=-1, metavar="[SYMBOL]...", type=_SYMBOL)
@click.option("--trade", is_flag=True, help="A trade is in play, so a risk check is needed.")
@click.option(
    "--depth", type=click.Choice(["quick", "focused", "full"]), help="Default: what the names call for."
)
@_own_prices
@click.option(
    "--lead",
    "leads",
    multiple=True,
    type=Parsed("SYMBOL=TEXT", _parse_lead),
    help="News of your own, marked as yours. Start TEXT with its date.",
)
@click.option("--offline", is_flag=True, help="Use stored prices and the cache; open no connection.")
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
    from tool.cli.review_views import show_troubles, troubles_of
    from tool.review.gather.gather import gather
    from tool.swing.card_request import Request
    from tool.swing.facts import Lead, Supplied

    request = Request(symbols, trade, depth, Supplied(dict(prices), tuple(map(Lead._make, leads))))
    with progress_bar("Fetching") as progress:
        gathered = gather(call.book.root, depth="card", request=request, offline=offline, progress=progress)
    run = runs.Run(Book(call.root), gathered.run)
    account = run.book.load(run.path(runs.DESK), SleeveAccount)
    data = {
        "run": run.name,
        "path": call.path(run.folder),
        "depth": run.book.load(run.path(runs.CARD), Card).depth,
        "names": account.names,
        "packet": call.path(run.path(runs.OVERVIEW)),
        "card": call.path(run.path(runs.CARD)),
        "missing": account.missing,
        "abandoned": gathered.abandoned,
        **troubles_of(gathered),
    }

    def view(terminal: Terminal, data: Data) -> None:
        for name in data["abandoned"]:
            terminal.line(f"Abandoned {name}. Its files are kept.")
        terminal.line(f"Started {run.name}, a {data['depth']} card on {', '.join(data['names'])}.", "green")
        show_troubles(terminal, data)
        terminal.warnings(f"Too thin for a precise answer. Supply {each}." for each in data["missing"])
        terminal.line(f"Read {data['packet']}, then fill in {runs.CARD} beside it.")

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

    def view(terminal: Terminal, data: Data) -> None:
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
