"""Sales that the investor said they would make, that may be at a loss, and that no account lists yet."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from tool.book.verdicts import GivenVerdict, given_verdicts
from tool.core.calendar import sale_day
from tool.core.figures import cents
from tool.ledger.completeness import completeness_in
from tool.ledger.household import Household
from tool.ledger.washes import WINDOW
from tool.portfolio.companies import companies
from tool.portfolio.decided_trades import Made, trades_from
from tool.portfolio.prices import Prices
from tool.portfolio.valuation import Holding, Portfolio

# The market is never shut for longer.
_CLOSURE = timedelta(5)


class PromisedSale(NamedTuple):
    """`sold` is the first trading day from the verdict on, since the real day is not known."""

    symbol: str
    account: str
    sold: date
    run: str

    @property
    def text(self) -> str:
        return f"you chose to sell {self.symbol}, perhaps at a loss, and {self.account} does not list the sale yet"


def promised_sales(prices: Prices, portfolio: Portfolio) -> Iterator[PromisedSale]:
    day, household, named = prices.day, prices.household, companies(prices.book, prices.day).named
    for ruling in given_verdicts(prices.book, day, since=day - WINDOW - _CLOSURE):
        position = portfolio.positions.get(named(ruling.symbol, ruling.run.date) or "")
        if ruling.promised != "sell" or position is None or sale_day(ruling.day) + WINDOW < day:
            continue
        symbol = position.symbol
        listed = [
            each
            for each in trades_from(household, ruling.run.date)
            if (named(each.symbol, each.date), each.side) == (symbol, "sell") and ruling.covers(each.date)
        ]
        dip = None if position.doubt else _lowest_against_last(prices, symbol, min(ruling.day, day))
        for holding in position.holdings:
            if _may_lose(holding, dip) and not _is_accounted_for(holding.account, ruling, listed, household):
                yield PromisedSale(symbol, holding.account, sale_day(ruling.day), ruling.run.name)


def _lowest_against_last(prices: Prices, symbol: str, first: date) -> Decimal | None:
    """The sale may have been made at any close since the verdict, so a later recovery clears nothing."""
    if prices.doubt(symbol, first):
        return None
    start = prices.filed(symbol).latest(first)
    closes = prices.series(symbol, start.date if start else first).closes
    return Decimal(min(closes) / closes[-1]) if closes else None


def _may_lose(holding: Holding, dip: Decimal | None) -> bool:
    price = holding.price
    return holding.lots.kind == "taxable" and any(
        price is None or dip is None or lot.basis is None or cents(lot.basis - lot.shares * price * dip) > 0
        for lot in holding.lots.open
    )


def _is_accounted_for(account: str, ruling: GivenVerdict, listed: list[Made], household: Household) -> bool:
    """The account lists the sale, or a trim was made in another and this one is known to have sold nothing."""
    known = completeness_in(household, account)
    is_exit = ruling.decision is not None and ruling.decision.action == "EXIT"
    is_trim = not ruling.given.harvest and not is_exit
    return any(each.account == account or (is_trim and known.covers(each.date)) for each in listed)
