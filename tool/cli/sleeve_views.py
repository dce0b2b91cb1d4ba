"""How the `sleeve` commands look on a terminal."""

from typing import TYPE_CHECKING

from tool.cli.columns import SHARES, SYMBOL, amount, share
from tool.cli.gather_views import show_levels
from tool.cli.terminal import Column, Terminal
from tool.core import clock
from tool.core.figures import money, plain, quantity
from tool.portfolio.tax.sale_preview import tax_of_sale_on

if TYPE_CHECKING:
    from tool.swing.pending import PendingAction
    from tool.swing.results import AccountState, PlanView, RankedName, Ranking, Status

_SLEEVE = Column("Sleeve", "sleeve")
_TRADE = (Column("Date", "date"), Column("Side", "side"), SYMBOL, _SLEEVE, SHARES)


def show_status(terminal: Terminal, state: "AccountState", status: "Status") -> None:
    show_levels(terminal, [each for each in status.levels if each.state == "passed"])
    for each in status.fired:
        terminal.paragraph(f"{each.id} {each.text}", colour="red" if each.kind == "emergency" else None)
    for each in status.past_your_price:
        terminal.paragraph(
            f"Your price is past {each.id}: {each.text}. It fires only on a close.",
            colour="red" if each.kind == "emergency" else None,
        )
    terminal.warnings(f"{each.id}: {each.text}." for each in status.unknown)
    _show_account(terminal, state)
    weights = share("Weight", "weight", ""), share("Target", "target", "")
    terminal.table(status.sleeves, _SLEEVE, SYMBOL, SHARES, amount("Value", "value"), *weights)
    if status.outside:
        terminal.warnings([f"Held outside the sleeves: {', '.join(status.outside)}."])
    if waiting := [each for each in status.levels if each.state != "passed"]:
        terminal.line()
        show_levels(terminal, waiting)
    if status.pending:
        terminal.line()
        _show_pending(terminal, status.pending)


def _show_pending(terminal: Terminal, pending: list["PendingAction"]) -> None:
    left = Column("Left", "left", quantity, is_number=True)
    terminal.table(pending, *_TRADE, Column("Status", "status"), left, Column("Expires", "expires"))
    for each in pending:
        if each.resized and each.left is not None:
            cut = f"The purchase of {each.symbol} is cut to {quantity(each.left)} shares"
            terminal.warnings([f"{cut}, which is what its sleeve and the cash now allow."])
        elif each.status == "unknown":
            terminal.warnings([f"A split puts the shares of {each.symbol} in doubt. Run `tool validate`."])


def show_ranking(terminal: Terminal, state: "AccountState", ranking: "Ranking") -> None:
    _show_account(terminal, state)
    terminal.table(
        ranking.names,
        SYMBOL,
        _SLEEVE,
        Column("Rank", "rank", plain, is_number=True),
        share("Momentum", "momentum", ""),
        share("Over main", "over_incumbent", ""),
        share("1 month less market", "strength_1m", ""),
        Column("Timeframe", "timeframe"),
        Column("Note", _note),
    )
    if day := next((each.ranked_on for each in ranking.names if each.ranked_on), None):
        terminal.line(f"Ranked on the closes of {day}.")
    if switch := ranking.switch:
        gain, tax = (
            "an unknown amount" if each is None else money(each) for each in (switch.gain, switch.tax)
        )
        terminal.paragraph(
            f"Leaving {ranking.incumbent} realizes {gain} and changes {tax_of_sale_on(clock.today())} by {tax}. "
            f"Its proceeds can be spent on {switch.settles}."
        )
        terminal.warnings(switch.notes)


def _note(name: "RankedName") -> str:
    notes = [*(f"{each} fired" for each in name.fired), *name.bars]
    if name.do_not_buy_through:
        notes.append(f"a purchase washes a loss through {name.do_not_buy_through}")
    if name.unranked:
        notes.append(f"no rank: {name.unranked}")
    return "; ".join(notes)


def show_plan(terminal: Terminal, state: "AccountState", plan: "PlanView") -> None:
    _show_account(terminal, state)
    first = "Today" if state.trade_day == clock.today() else "On the next trading day"
    terms = amount("Price", "price", ""), amount("Amount", "amount", ""), Column("Settles", "settles")
    for title, trades in ((first, plan.today), ("Waiting for settled cash", plan.waiting)):
        terminal.line(f"\n{title}{':' if trades else ': nothing.'}", bold=True)
        terminal.table(trades, *_TRADE, *terms)
    terminal.line()
    terminal.warnings(plan.notes)


def _show_account(terminal: Terminal, state: "AccountState") -> None:
    if state.value is not None:
        incoming = "".join(f"; {money(each.amount)} settles on {each.settles}" for each in state.incoming)
        terminal.line(
            f"{state.account}: {money(state.value)}, with {money(state.settled)} of settled cash{incoming}.",
            bold=True,
        )
    terminal.warnings(
        f"{symbol} is at your own price, {money(price)}." for symbol, price in state.your_prices.items()
    )
    if state.cash_doubt:
        terminal.warnings([f"Cash cannot be relied on: {state.cash_doubt}."])
    terminal.warnings(state.from_runs)
