"""What open options and short sales add to the portfolio's value.

The book has no prices for options, so a contract is carried at its premium: writing a call for $300 adds $300 of cash
and owes $300. A short sale owes its shares at their close.
"""

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.core.doubts import Doubt
from tool.core.figures import cents
from tool.ledger.lots import ZERO
from tool.ledger.open_positions import OpenLot, OpenPosition
from tool.portfolio.prices import Prices


class Carried(NamedTuple):
    """`value` is negative for what is owed, and None if the portfolio's value cannot be told without it."""

    what: str
    value: Decimal | None
    doubt: Doubt


def carried(prices: Prices) -> Iterator[Carried]:
    household = prices.household
    for each in household.options.lots.still_open():
        if not household.ledgers[each.account].starts_on:
            yield _contract(each) if each.contract else _short_sale(each, prices)
    for what in household.options.lots.only_listed():
        cause = f"{what} is left out of the value, since its premium is not known"
        yield Carried(what, ZERO, Doubt(cause, "import the history that opened it"))


def premium_of(position: OpenPosition, lots: Iterable[OpenLot]) -> Decimal:
    premium = cents(sum((lot.paid or ZERO for lot in lots), ZERO))
    return -premium if position.is_short else premium


def owed_shares(lots: Iterable[OpenLot], symbol: str, price: Decimal, day: date, prices: Prices) -> Decimal:
    return -cents(price * sum(lot.shares * prices.split_ratio(symbol, lot.seen, day) for lot in lots))


def _contract(position: OpenPosition) -> Carried:
    doubt = Doubt(f"{position} is carried at its premium, not at a market price")
    return Carried(str(position), premium_of(position, position.open_on(date.max)), doubt)


def _short_sale(position: OpenPosition, prices: Prices) -> Carried:
    symbol, close = position.symbol, prices.close(position.symbol)
    if close is None:
        remedy = f"add {symbol} to the policy's `tracklist`, and run `tool review gather`"
        return Carried(str(position), None, Doubt(f"{position} has no price", remedy))
    if close.unusable:
        return Carried(str(position), None, Doubt(f"{position} is not valued: {close.unusable}"))
    owed = owed_shares(position.open_on(date.max), symbol, close.price, prices.day, prices)
    doubt = Doubt(f"{position} is carried at the close of {close.date}")
    return Carried(str(position), owed, doubt)
