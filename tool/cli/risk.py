"""`risk` and `performance`."""

from datetime import date

import click

from tool.book.runs import next_steps
from tool.cli.call import Call
from tool.cli.options import A_DATE, DATE_OPTION
from tool.cli.output import Result, presented
from tool.cli.terminal import Terminal
from tool.core import actions, clock
from tool.core.actions import NextAction
from tool.core.doubts import Doubt
from tool.core.errors import WrongCall
from tool.portfolio.holdings import require_account
from tool.portfolio.positions import Positions

_ROWS_SHOWN = 12


def _positions(call: Call, day: date | None) -> Positions:
    clock.refuse_future(day)
    return Positions(call.book, day)


@click.command()
@DATE_OPTION
@presented
def risk(call: Call, day: date | None) -> Result:
    """Show beta, volatility, exposures, breaches, drift, and the plan's trades.

    It uses the stored prices, and places no order.

    \b
    Example:
      tool risk
    """
    from tool.cli import risk_views
    from tool.report.risk_summary import risk_summary

    positions = _positions(call, day)
    data = risk_summary(positions)
    steps = next_steps(call.book) if data["missing"] or positions.stale() else []
    steps.append(NextAction(("performance",), "Compare your returns with index funds"))
    return Result(data, risk_views.risk, steps, clip=["exposures", "left_out"], items_shown=_ROWS_SHOWN)


@click.command()
@click.option("--since", type=A_DATE, help="From this day's close. Default: the first deposit.")
@DATE_OPTION
@click.option("--account", help="Only this account.")
@click.option("--by", type=click.Choice(["symbol", "thesis"]), help="Also show who made the money.")
@presented
def performance(
    call: Call, since: date | None, day: date | None, account: str | None, by: str | None
) -> Result:
    """Show your returns beside the same deposits in SPY and QQQ.

    \b
    Example:
      tool performance --by thesis
    """
    from tool.cli import performance_views as views
    from tool.portfolio.performance.parts import Parts
    from tool.portfolio.performance.summary import Measured, benchmarks_of
    from tool.portfolio.performance.thesis_parts import RULE, by_thesis

    book = call.book
    if account:
        require_account(book, account)
    positions = _positions(call, day)
    if since and since >= positions.day:
        raise WrongCall("empty_period", f"--since must be before {positions.day}, where the period ends.")
    warnings = positions.price_warnings()
    if (priced := positions.as_last_priced(since)) is not positions:
        positions = priced
        warnings.append(f"The period ends on {positions.day}, with the stored prices.")
    measured = Measured(positions.prices, benchmarks_of(book.policy), since, account)
    data = measured.summary()
    # The returns have their own doubts, and their own caveat on the rows that are not analysed.
    said = {Doubt(each).sentence for each in data["doubts"]}
    warnings += [each for each in positions.ledger_warnings(with_unanalysed=False) if each not in said]
    shown, parts = {**data, "account": account, "warnings": warnings}, []
    del shown["path"]
    if by:
        parts = Parts(measured, positions.portfolio).by_symbol
        if by == "thesis":
            parts, shown["rule"] = by_thesis(parts, positions.prices), RULE
        shown |= {"by": by, "parts": [part.row() for part in parts]}

    def view(terminal: Terminal, _: object) -> None:
        views.show_returns(terminal, data, account or "You")
        if by and parts:
            views.show_parts(terminal, data, by, parts)
        terminal.closing_warnings([*views.notes_on(data), *warnings])

    is_whole = not data["missing"] and not any(fund["missing"] for fund in data["benchmarks"])
    steps = [] if is_whole and not positions.stale() else next_steps(book)
    if not by:
        steps.append(NextAction((*call.own_words, "--by", "symbol"), "See who made the money"))
    return Result(shown, view, [*steps, actions.LIST_POSITIONS])
