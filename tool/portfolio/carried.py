"""What open options and short sales add to the portfolio's value.

The book has no prices for options, so a contract is carried at its premium: writing a call for $300 adds $300 of cash
and owes $300. A short sale owes its shares at their close.
"""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from tool.core.doubts import Doubt
from tool.core.figures import cents
from tool.ledger.lots import ZERO
from tool.ledger.open_positions import OpenPosition
from tool.portfolio.prices import Prices


class Carried(NamedTuple):
    """`value` is negative for what is owed, and None if the portfolio's value cannot be told without it."""

    what: str
    value: Decimal | None
    doubt: Doubt


def carried(prices: Prices) -> Iterator[Carried]:
    household = prices.household
    for each in household.options.still_open():
        if not household.ledgers[each.account].starts_on:
            yield _contract(each) if each.contract else _short_sale(each, prices)
    for what in household.options.only_listed():
        cause = f"{what} is left out of the value, since its premium is not known"
        yield Carried(what, ZERO, Doubt(cause, "import the history that opened it"))


def _contract(position: OpenPosition) -> Carried:
    # A washed loss is in the basis, but was not paid for the contract.
    premium = cents(sum(((lot.basis or ZERO) - lot.deferred for lot in position.open), ZERO))
    doubt = Doubt(f"{position} is carried at its premium, not at a market price")
    return Carried(str(position), -premium if position.is_short else premium, doubt)


def _short_sale(position: OpenPosition, prices: Prices) -> Carried:
    symbol, close = position.symbol, prices.close(position.symbol)
    if close is None:
        remedy = f"add {symbol} to the policy's `tracklist`, and run `tool review gather`"
        return Carried(str(position), None, Doubt(f"{position} has no price", remedy))
    if close.unusable:
        return Carried(str(position), None, Doubt(f"{position} is not valued: {close.unusable}"))
    shares = sum(lot.shares * prices.split_ratio(symbol, lot.seen, prices.day) for lot in position.open)
    doubt = Doubt(f"{position} is carried at the close of {close.date}")
    return Carried(str(position), -cents(shares * close.price), doubt)
