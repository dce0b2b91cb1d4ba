"""`position`."""

from functools import partial
from typing import Any

import click

from tool.book.runs import next_steps
from tool.cli.call import Call, Parsed
from tool.cli.output import Result, presented
from tool.cli.terminal import Column, Terminal
from tool.core.actions import NextAction
from tool.core.figures import money, percent, quantity
from tool.core.names import parse_symbol, some_of
from tool.portfolio.positions import NO_SECTOR, Positions

_SHARES = Column("Shares", "shares", quantity, is_number=True)
_VALUE = Column("Value", "value", money, is_number=True, if_none="missing")
_WEIGHT = Column("Weight", "weight", partial(percent, fixed=True), is_number=True)
_COST = Column("Basis", "basis", money, is_number=True, if_none="unknown")
_DOUBT = Column(
    "Note", lambda row: "provisional" if row["provisional"] and row["value"] else None, if_none=""
)
_POSITION = (
    Column("Symbol", "symbol"),
    _SHARES,
    Column("Price", lambda row: row["price"] and money(row["price"], row["currency"]), is_number=True),
    Column("As of", "price_date"),
    _VALUE,
    _WEIGHT,
    Column("Gain", "gain", money, is_number=True),
    _DOUBT,
)


@click.group()
def position() -> None:
    """What you hold, at the last stored prices."""


@position.command("list")
@click.option(
    "--sector",
    is_flag=False,
    flag_value="",
    metavar="[NAME]",
    help="Total by sector; with NAME, list that sector.",
)
@presented
def list_positions(call: Call, sector: str | None) -> Result:
    """List positions across all accounts, largest first.

    \b
    Example:
      tool position list --sector
    """
    positions = Positions(call.book)
    portfolio = positions.portfolio
    held = positions.in_sector(sector) if sector else positions.rows()
    rows = [row._asdict() for row in (positions.by_sector() if sector == "" else held)]
    by_sector = (
        Column("Sector", "sector", if_none=NO_SECTOR),
        _VALUE,
        _WEIGHT,
        Column("Symbols", "symbols", some_of),
        _DOUBT,
    )
    meta: dict[str, object] = {
        "value": portfolio.value,
        "provisional": portfolio.is_provisional,
        "cash": portfolio.cash,
        "cash_is_known": not portfolio.cash_doubts,
        "cash_by_account": portfolio.cash_by_account,
        "warnings": positions.warnings(),
    }

    def view(terminal: Terminal, shown: list[dict[str, Any]]) -> None:
        terminal.table(shown, *(by_sector if sector == "" else _POSITION))
        total = "not known" if portfolio.value is None else money(portfolio.value)
        if portfolio.value is not None and portfolio.is_provisional:
            total += " (provisional)"
        cash = money(portfolio.cash)
        if portfolio.cash_doubts:
            cash = total = "not known"
        terminal.line(f"{'' if shown else 'Nothing is held. '}Cash {cash}. Portfolio value {total}.")
        for warning in terminal.meta["warnings"]:
            terminal.line(warning, "yellow")

    steps = next_steps(call.book) if portfolio.unvalued or positions.stale() or not rows else []
    if rows and sector != "":
        steps.append(NextAction(("position", "detail", rows[0]["symbol"]), "Show its lots"))
    return Result(rows, view, steps, meta)


@position.command()
@click.argument("symbol", type=Parsed("symbol", parse_symbol))
@presented
def detail(call: Call, symbol: str) -> Result:
    """Show one position and its lots.

    \b
    Example:
      tool position detail QUILL
    """

    def view(terminal: Terminal, data: dict[str, Any]) -> None:
        about = [data["name"], data["sector"], data["role"], f"theses: {', '.join(data['theses']) or 'none'}"]
        terminal.line("; ".join(filter(None, about)), bold=True)
        terminal.table([data], *_POSITION)
        terminal.line()
        terminal.table(
            data["lots"],
            Column("Account", "account"),
            Column("Bought", "acquired", if_none="unknown"),
            _SHARES,
            _COST,
            _VALUE,
        )
        if data["note"]:
            terminal.line(f"{symbol}: {data['note']}", "yellow")

    steps = [NextAction(("thesis", "list", "--symbol", symbol), "Recall why you own it")]
    positions = Positions(call.book)
    data = {
        **positions.row(symbol)._asdict(),
        "lots": positions.portfolio.positions[symbol].lot_rows(positions.day),
    }
    return Result(data, view, steps, clip=["lots"])
