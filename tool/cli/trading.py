"""`cash`, `trade plan` and `trade check`."""

from datetime import date
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING

import click

from tool.book.models.fields import parse_positive
from tool.cli.call import Call, Parsed
from tool.cli.columns import ACCOUNT, BOUGHT, SHARES, SYMBOL, TERM, WASHED, amount, share
from tool.cli.options import A_SYMBOL, DATE_OPTION, csv_option, save_csv
from tool.cli.output import Result, presented
from tool.cli.tax_views import rates_text
from tool.cli.terminal import Column, Terminal
from tool.core import actions, clock
from tool.core.actions import NextAction
from tool.core.figures import money, quantity
from tool.portfolio.holdings import load_household
from tool.portfolio.positions import Positions
from tool.portfolio.tax.sale_preview import tax_of
from tool.trades.size import Size, parse_dollars, parse_size

if TYPE_CHECKING:
    from tool.portfolio.cash_view import CashView
    from tool.trades.checked import CheckedPurchase, CheckedSale

_WASH_WORDS = {"clear": "none", "wash": "yes", "unknown": "cannot be ruled out"}
_NUMBER = Parsed("number", parse_positive)
_AMOUNT = Parsed("amount", parse_dollars)


@click.command()
@DATE_OPTION
@presented
def cash(call: Call, day: date | None) -> Result:
    """Show settled and unsettled cash by account.

    \b
    Example:
      tool cash
    """
    from tool.portfolio.cash_view import cash_view

    def view(terminal: Terminal, data: "CashView") -> None:
        columns = amount("Settled", "settled"), amount("Unsettled", "unsettled"), amount("Total", "total")
        rows = [*data["accounts"], {"account": "All", "complete_through": None, **data}]
        terminal.table(rows, ACCOUNT, *columns, Column("Complete through", "complete_through"))
        if data["pending"]:
            terminal.line()
        terminal.table(
            data["pending"],
            ACCOUNT,
            SYMBOL,
            Column("Sold", "traded"),
            amount("Proceeds", "amount"),
            Column("Settles", "settles"),
        )
        terminal.warnings(
            f"{name} is left out: it starts from a later snapshot." for name in data["left_out"]
        )
        terminal.warnings(f"The account {doubt}." for doubt in data["doubts"])

    data = cash_view(load_household(call.book, day or clock.today()))
    return Result(data, view, [actions.LIST_ACCOUNTS], clip=["pending"])


@click.group()
def trade() -> None:
    """Plan your trades, or check one. Nothing here places an order."""


@trade.command()
@click.option("--invest", type=_AMOUNT, help="New cash to put to work in --account. Nothing is sold.")
@click.option(
    "--account", metavar="NAME", help="Where the new cash goes. Default: your only taxable account."
)
@click.option("--raise", "raise_cash", type=_AMOUNT, help="Cash that you want from your taxable accounts.")
@click.option("--harvest", is_flag=True, help="Harvest losses too. From November, the plan does so unasked.")
@csv_option("Write the trades, a row for each lot")
@presented
def plan(
    call: Call,
    invest: Decimal | None,
    account: str | None,
    raise_cash: Decimal | None,
    harvest: bool,
    csv_file: str | None,
) -> Result:
    """List the trades that carry out the review, your limits and your targets. Changes nothing.

    Each has its account, shares, lots, day and tax. Write an amount as 10000, 10k or '$10,000', with the
    quotes: a shell turns a bare $2500 into 500.

    \b
    Example:
      tool trade plan --invest 10k --account brokerage
    """
    from tool.cli import plan_views, tax_views
    from tool.scoring.plan import scored_plan
    from tool.trades.plan_csv import plan_csv
    from tool.trades.problem import Request
    from tool.trades.wording import unsaid

    positions, request = Positions(call.book), Request(invest, account, raise_cash, harvest)
    found = scored_plan(positions, request)
    warnings = unsaid(found, [*positions.sample_warnings(), *positions.account_warnings()])
    if csv_file == "-" and call.format != "json":
        call.format = "text"
        meta = {"warnings": [*plan_views.caveats(found), *warnings]}
        return Result({"csv": plan_csv(found)}, tax_views.csv_text, meta=dict(meta))
    result = Result(
        found.model_dump(),
        partial(plan_views.show, found, request),
        plan_views.next_steps(found, request, positions),
        {"warnings": warnings},
        clip=["trades"],
        items_shown=0,
    )
    if csv_file == "-":
        result.data["csv"] = plan_csv(found)
    elif csv_file:
        result.meta["full_output"] = save_csv(call, csv_file, plan_csv(found))
    return result


@trade.command()
@click.argument("side", type=click.Choice(["buy", "sell"], case_sensitive=False))
@click.argument("symbol", type=A_SYMBOL)
@click.argument("size", type=Parsed("size", parse_size), metavar="SHARES|$DOLLARS")
@click.option("--account", required=True, help="The account to trade in.")
@click.option("--price", type=_NUMBER, help="A share's price. Default: the last stored close.")
@presented
def check(call: Call, side: str, symbol: str, size: Size, account: str, price: Decimal | None) -> Result:
    """Show a trade's lots, tax, wash risk, limits and cash. Changes nothing.

    Put dollars in single quotes, as in '$5000': a shell turns a bare $2500 into 500.

    \b
    Example:
      tool trade check sell QUILL 20 --account brokerage
    """
    from tool.trades.trade_check import TradeCheck

    checked = TradeCheck(Positions(call.book), account, symbol, size, price)
    steps = [NextAction(("cash",), "Show the cash in every account"), actions.TRADE_PLAN]
    if side == "sell":
        steps.insert(0, NextAction(("tax", "lots", "--symbol", checked.symbol), "List all its lots"))
    data = checked.sell() if side == "sell" else checked.buy()
    return Result(data, _show_check, steps)


def _show_check(terminal: Terminal, data: "CheckedPurchase | CheckedSale") -> None:
    close = f", the close of {data['price_date']}" if data["price_date"] else ""
    what = f"{data['side'].capitalize()} {quantity(data['shares'])} {data['symbol']} in {data['account']}"
    terminal.line(f"{what} at {money(data['price'])}{close}: {money(data['amount'])}", bold=True)
    if data["side"] == "sell":
        _show_sale(terminal, data)
    cash = data["cash"]
    figures = (
        f"{money(cash['settled'])} settled and {money(cash['unsettled'])} unsettled now, "
        f"{money(cash['after'])} in all after"
    )
    terminal.paragraph(
        f"Cash: {figures if cash['is_known'] else 'not known'}. It settles on {data['settles']}."
    )
    earnings = f"{data['earnings']} (estimated)" if data["earnings_estimated"] else data["earnings"]
    terminal.paragraph(
        f"Wash sale: {_WASH_WORDS[data['wash']['status']]}. Next earnings: {earnings or 'not known'}."
    )
    terminal.line()
    terminal.table(
        data["limits"],
        Column("Limit", "limit"),
        share("Set at", "value", ""),
        share("After", "after", "unknown"),
    )
    terminal.closing_warnings(data["warnings"])


def _show_sale(terminal: Terminal, data: "CheckedSale") -> None:
    terminal.table(
        data["lots"], BOUGHT, SHARES, amount("Basis", "basis"), WASHED, amount("Gain", "gain"), TERM
    )
    terminal.line()
    if data["tax"] is None:
        terminal.paragraph(
            f"The tax is not known, because {'the price' if data['price_doubt'] else 'a basis'} is not."
        )
    elif data["is_taxable"]:
        whose = tax_of(data["tax_year"], clock.today())
        terminal.paragraph(
            f"These lots change {whose} by {money(data['tax'])}, at {rates_text(data['rates'])}."
        )
    else:
        terminal.paragraph("There is no tax on a sale in this account.")
    default = data["default_sale"]
    if default["lots"] != data["lots"]:
        tax = "an unknown amount" if default["tax"] is None else money(default["tax"])
        terminal.paragraph(
            f"Name these lots at the broker. Its {default['method'].upper()} would change the tax by {tax}. "
            "Afterward import its lots or its realized gains, since its history does not show them."
        )
