"""Whether a plan can be made for what was asked, and which account new cash goes to."""

from collections.abc import Mapping
from decimal import Decimal

from tool.core import actions
from tool.core.doubts import Doubt
from tool.core.errors import ToolError, WrongCall
from tool.core.names import some_of
from tool.portfolio.holdings import require_account
from tool.portfolio.positions import Positions
from tool.trades.problem import Request

_HARVEST_FROM_MONTH = 11


def harvests_all(positions: Positions, request: Request) -> bool:
    return request.harvest or positions.harvest.what_if.trade_day.month >= _HARVEST_FROM_MONTH


def check_request(request: Request) -> None:
    for option, amount in (("--invest", request.invest), ("--raise", request.raise_cash)):
        if amount is not None and amount <= 0:
            raise WrongCall("usage", f"{option} needs an amount above zero.")
    if request.invest and (request.raise_cash or request.harvest):
        other = "--raise" if request.raise_cash else "--harvest"
        raise WrongCall("usage", f"--invest sells nothing, so it cannot go with {other}. Make two plans.")
    if request.account is not None and not request.invest:
        raise WrongCall("usage", "--account says where the cash of --invest goes, so it needs --invest.")


def new_cash(
    positions: Positions, request: Request, locked: Mapping[str, Doubt]
) -> tuple[str, Decimal] | None:
    """The account and the amount of `--invest`. `locked` says why an account cannot trade."""
    if not request.invest:
        return None
    name = _only_account(positions) if request.account is None else request.account
    require_account(positions.book, name)
    if name in locked:
        message = f"Nothing can be bought in {name}: {locked[name]}."
        raise ToolError("cannot_trade", message, actions.LIST_ACCOUNTS)
    return name, request.invest


def _only_account(positions: Positions) -> str:
    """The only open taxable account, since a sheltered one limits what may be paid in, or else the only open one."""
    ledgers = positions.household.ledgers
    opened = sorted(name for name, each in ledgers.items() if not each.account.is_closed_on(positions.day))
    choices = [name for name in opened if ledgers[name].is_taxable] or opened
    if not choices:
        raise ToolError("no_account", "The book has no open account to invest in.", actions.NEW_ACCOUNT)
    if len(choices) > 1:
        message = f"The cash could go to {some_of(choices)}. Name one with --account."
        raise WrongCall("usage", message, actions.LIST_ACCOUNTS)
    return choices[0]
