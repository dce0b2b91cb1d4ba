"""`position`."""

import click

from tool.book.runs import next_steps
from tool.cli.call import Call
from tool.cli.columns import ACCOUNT, BOUGHT, SHARES, SYMBOL, amount, share
from tool.cli.options import A_SYMBOL
from tool.cli.output import Result, presented
from tool.cli.terminal import Column, Terminal
from tool.core.actions import NextAction
from tool.core.figures import money
from tool.core.names import some_of
from tool.portfolio.positions import NO_SECTOR, PositionRow, Positions, SectorRow

_VALUE, _WEIGHT = amount("Value", "value", "missing"), share("Weight", "weight", "")
_DOUBT = Column("Note", lambda row: "provisional" if row.provisional and row.value else None)
_POSITION = (
    SYMBOL,
    SHARES,
    Column("Price", lambda row: row.price and money(row.price, row.currency), is_number=True),
    Column("As of", "price_date"),
    _VALUE,
    _WEIGHT,
    amount("Gain", "gain", ""),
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
    rows = positions.by_sector() if sector == "" else held
    by_sector = (
        Column("Sector", "sector", if_none=NO_SECTOR),
        _VALUE,
        _WEIGHT,
        Column("Symbols", "symbols", some_of),
        _DOUBT,
    )
    meta: dict[str, object] = {
        "value": portfolio.value,
        "provisional": bool(portfolio.doubt),
        "cash": portfolio.cash,
        "cash_is_known": not portfolio.cash_doubts,
        "cash_by_account": portfolio.cash_by_account,
        "warnings": positions.warnings(),
    }

    def view(terminal: Terminal, shown: list[PositionRow | SectorRow]) -> None:
        terminal.table(shown, *(by_sector if sector == "" else _POSITION))
        total = "not known" if portfolio.value is None else money(portfolio.value)
        if portfolio.value is not None and portfolio.doubt:
            total += " (provisional)"
        cash = money(portfolio.cash)
        if portfolio.cash_doubts:
            cash = total = "not known"
        terminal.line(f"{'' if shown else 'Nothing is held. '}Cash {cash}. Portfolio value {total}.")
        for warning in terminal.meta["warnings"]:
            terminal.line(warning, "yellow")

    steps = next_steps(call.book) if portfolio.unvalued or positions.stale() or not rows else []
    if rows and sector != "":
        steps.append(NextAction(("position", "detail", held[0].symbol), "Show its lots"))
    return Result(rows, view, steps, meta)


@position.command()
@click.argument("symbol", type=A_SYMBOL)
@presented
def detail(call: Call, symbol: str) -> Result:
    """Show one position and its lots.

    \b
    Example:
      tool position detail QUILL
    """

    positions = Positions(call.book)
    row = positions.row(symbol)

    def view(terminal: Terminal, shown: dict[str, list[object]]) -> None:
        about = [row.name, row.sector, row.role, f"theses: {', '.join(row.theses) or 'none'}"]
        terminal.line("; ".join(filter(None, about)), bold=True)
        terminal.table([row], *_POSITION)
        terminal.line()
        terminal.table(shown["lots"], ACCOUNT, BOUGHT, SHARES, amount("Basis", "basis"), _VALUE)
        if row.note:
            terminal.line(f"{symbol}: {row.note}", "yellow")

    steps = [NextAction(("thesis", "list", "--symbol", symbol), "Recall why you own it")]
    lots = positions.portfolio.positions[symbol].lot_rows(positions.day)
    return Result({**row._asdict(), "lots": lots}, view, steps, clip=["lots"])
