"""`trade plan`, as a list to take to the broker."""

from tool.book.models.trade_plan import PlannedTrade, TradePlan
from tool.book.runs import next_steps as review_steps
from tool.cli.terminal import Terminal
from tool.core import actions
from tool.core.actions import NextAction
from tool.core.figures import money, plain, quantity
from tool.core.names import counted
from tool.portfolio.positions import Positions
from tool.trades import wording
from tool.trades.problem import Request
from tool.trades.request import harvests_all


def show(plan: TradePlan, request: Request, terminal: Terminal, _: object) -> None:
    terminal.line(_headline(plan))
    if plan.trades and request.invest:
        terminal.paragraph(f"First deposit {money(request.invest)} in {plan.trades[0].account}.")
    day = None
    for number, trade in enumerate(plan.trades[: terminal.meta["showing"]], 1):
        if trade.day != day:
            day = trade.day
            terminal.line(f"\n{day:%A} {day}", bold=True)
        _show_trade(terminal, number, trade)
    if plan.withdrawals:
        terminal.line()
    for withdrawal in plan.withdrawals:
        terminal.paragraph(wording.withdrawal_words(withdrawal))
    if any(trade.side == "sell" for trade in plan.trades):
        terminal.line()
        terminal.paragraph(wording.tax_words(plan), colour="yellow" if plan.doubts else None)
    elif plan.doubts:
        terminal.line()
        terminal.warnings(each.sentence for each in plan.doubts)
    if plan.unmet:
        terminal.line("\nNot met", bold=True)
    for unmet in plan.unmet:
        terminal.paragraph(wording.unmet_words(unmet), indent=2)
    terminal.closing_warnings([*([] if plan.is_best else [wording.NOT_THE_BEST]), *terminal.meta["warnings"]])
    if path := terminal.meta.get("full_output"):
        terminal.line(f"\nWrote {path}")


def _headline(plan: TradePlan) -> str:
    if plan.trades:
        return f"{counted(len(plan.trades), 'trade')}, at the last closes. No order is placed."
    return wording.no_trade_words(plan)


def _show_trade(terminal: Terminal, number: int, trade: PlannedTrade) -> None:
    terminal.paragraph(f"{number}. {wording.trade_words(trade)}", indent=2)
    if len(trade.lots) > wording.MOST_LOTS:
        terminal.line(f"       {'Bought':<10}  {'Shares':>12}")
        for each in trade.lots:
            terminal.line(f"       {each.lot}  {quantity(each.shares):>12}")
    terminal.paragraph(f"Why: {trade.why}.", indent=5)
    for note in wording.trade_notes(trade):
        terminal.paragraph(note, indent=5)


def caveats(plan: TradePlan) -> list[str]:
    """What a CSV of the trades leaves out."""
    said = [f"Not met: {wording.unmet_words(each)}" for each in plan.unmet]
    said += [each.sentence for each in plan.doubts]
    return said if plan.is_best else [*said, wording.NOT_THE_BEST]


def next_steps(plan: TradePlan, request: Request, positions: Positions) -> list[NextAction]:
    steps = []
    if positions.stale() or positions.portfolio.unvalued:
        steps += review_steps(positions.book)
    for first in plan.trades[:1]:
        words = ("trade", "check", first.side, first.symbol, plain(first.shares), "--account", first.account)
        steps.append(NextAction(words, "Check the first trade; add --price for today's"))
        steps.append(
            actions.import_into(first.account)._replace(description="Afterward, import what you did")
        )
    is_timely = not plan.trades or any(each.puts_off for each in plan.trades)
    if is_timely and not (harvests_all(positions, request) or request.invest) and positions.harvest.losers:
        steps.append(NextAction(("trade", "plan", "--harvest"), "Harvest losses too"))
    return steps or [actions.LIST_POSITIONS]
