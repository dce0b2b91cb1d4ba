"""`tax`."""

from datetime import date
from functools import partial
from typing import Any

import click

from tool.cli import tax_views
from tool.cli.call import Call
from tool.cli.options import A_SYMBOL, DATE_OPTION, csv_option, save_csv
from tool.cli.output import Result, presented
from tool.core import actions, clock
from tool.core.actions import NextAction
from tool.core.figures import plain
from tool.ledger.lots import Lot, shares_in
from tool.portfolio.holdings import load_household, require_account

_YEAR_OPTION = click.option(
    "--year", type=click.IntRange(1900, 2199), metavar="YEAR", help="Default: this year."
)


@click.group()
def tax() -> None:
    """Lots, gains, income and losses to harvest, by US rules."""


@tax.command()
@click.option("--account", help="Only this account.")
@click.option("--symbol", type=A_SYMBOL, help="Only this symbol.")
@presented
def lots(call: Call, account: str | None, symbol: str | None) -> Result:
    """List the open lots, with wash sales in their basis and dates.

    \b
    Example:
      tool tax lots --symbol QUILL
    """
    from tool.portfolio.positions import Positions
    from tool.portfolio.tax.sale_preview import term_of
    from tool.portfolio.valuation import Holding

    if account:
        require_account(call.book, account)
    positions = Positions(call.book)
    holdings = [
        holding
        for name, position in positions.portfolio.positions.items()
        for holding in position.holdings
        if account in (None, holding.account) and symbol in (None, name)
    ]
    holdings.sort(key=lambda holding: (holding.account, holding.lots.symbol))

    def row(item: tuple[Holding, Lot]) -> dict[str, Any]:
        holding, lot = item
        term = term_of(lot, positions.day)
        position = positions.portfolio.positions[holding.lots.symbol]
        where = {"account": holding.account, "symbol": position.symbol}
        is_provisional = bool(position.doubt or positions.portfolio.doubt_of(lot))
        return {**where, **holding.lot_row(lot), **term, "provisional": is_provisional}

    every = [(holding, lot) for holding in holdings for lot in holding.listed_lots(positions.day)]
    meta: dict[str, object] = {"warnings": positions.warnings()}
    return Result(every, tax_views.lots, [actions.HARVEST], meta, expand=row)


@tax.command()
@_YEAR_OPTION
@csv_option("Write every sale in Form 8949's columns")
@presented
def gains(call: Call, year: int | None, csv_file: str | None) -> Result:
    """Total a year's realized gains, after wash sales, netting and carryover.

    With a broker's realized-gain report imported, its figures are set beside ours.

    \b
    Example:
      tool tax gains --year 2025
    """
    from tool.portfolio.prices import Prices
    from tool.portfolio.tax.gains import Gains

    today = clock.today()
    report = Gains(load_household(call.book, today), Prices(call.book, today), year or today.year)
    meta: dict[str, object] = {"warnings": list(report.warnings())}
    if csv_file == "-" and call.format != "json":
        call.format = "text"
        return Result({"csv": report.form_8949()}, tax_views.csv_text, meta=meta)
    data = {**report.summary(), "sales": report.sales, "compared": report.beside_broker()}
    if csv_file == "-":
        data["csv"] = report.form_8949()
    elif csv_file:
        meta["full_output"] = save_csv(call, csv_file, report.form_8949())
    again = ("tax", "gains", "--year", str(report.year))
    steps = [NextAction((*again, "--csv"), "Print every sale in Form 8949's columns")] if report.sales else []
    if year is None and today.month <= 4:
        steps.append(
            NextAction(("tax", "gains", "--year", str(today.year - 1)), "Show last year, for its return")
        )
    return Result(
        data,
        tax_views.gains,
        [*steps, actions.HARVEST],
        meta,
        clip=["sales", "compared"],
        expand=report.listed_row,
        again=again,
    )


@tax.command()
@_YEAR_OPTION
@presented
def income(call: Call, year: int | None) -> Result:
    """Total a year's dividends, interest and tax withheld.

    \b
    Example:
      tool tax income --year 2025
    """
    from tool.portfolio.tax.income import income as income_of
    from tool.portfolio.tax.partial_years import PartialYears

    today = clock.today()
    household = load_household(call.book, today)
    earned = income_of(household, year or today.year)
    data = {key: value for key, value in earned._asdict().items() if key != "by_kind"} | earned.by_kind
    data |= {"complete": not earned.doubts, "doubts": list(map(str, earned.doubts))}
    warnings = [*(doubt.sentence for doubt in earned.doubts), *PartialYears(household).warnings(earned.year)]
    meta: dict[str, object] = {"warnings": warnings}
    steps = [NextAction(("tax", "gains", "--year", str(earned.year)), "Show that year's gains")]
    return Result(
        data,
        lambda terminal, shown: tax_views.income(terminal, earned, shown["payers"]),
        steps,
        meta,
        clip=["payers"],
    )


@tax.command()
@DATE_OPTION
@presented
def harvest(call: Call, day: date | None) -> Result:
    """Find the lots to sell for a tax loss, best first.

    A lot is clear only if no purchase would wash it and every account is up to date.

    \b
    Example:
      tool tax harvest
    """
    return harvest_result(call, day)


def harvest_result(call: Call, day: date | None) -> Result:
    from tool.book.runs import next_steps
    from tool.portfolio.positions import Positions

    positions = Positions(call.book, day)
    found = positions.harvest
    warnings = [*found.summary["warnings"], *positions.sample_warnings(), *positions.account_warnings()]
    steps = []
    for each in found.out_of_date[:3]:
        steps.append(actions.import_into(each.name))
        steps.append(NextAction(("account", "confirm", each.name), "Or say that nothing is missing from it"))
    if positions.stale() or positions.portfolio.unvalued:
        steps += next_steps(call.book)
    for pieces in found.ranked[:1] if positions.day == clock.today() else ():
        lots, shares = pieces[0].lot.holder, shares_in(pick.lot for pick in pieces)
        words = ("trade", "check", "sell", lots.symbol, plain(shares), "--account", lots.account)
        steps.append(NextAction(words, "Check the first sale before you make it"))
        steps.append(
            NextAction(("trade", "plan", "--harvest"), "Plan the whole harvest, with what to buy instead")
        )
    summary = found.summary.copy()
    summary["warnings"] = warnings
    return Result(found.ranked, partial(tax_views.harvest, summary), steps, dict(summary), expand=found.row)
