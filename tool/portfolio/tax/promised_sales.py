"""Sales that the investor said they would make, that may be at a loss, and that no account lists yet."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from math import prod
from typing import NamedTuple

from tool.book.prices import Bar, PriceHistory
from tool.book.reader import Book
from tool.book.verdicts import GivenVerdict, given_verdicts
from tool.core.calendar import sale_day
from tool.core.figures import cents
from tool.ledger.completeness import completeness_in
from tool.ledger.household import Household
from tool.ledger.washes import WINDOW
from tool.portfolio.companies import companies
from tool.portfolio.decided_trades import Made, trades_from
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


def promised_sales(
    book: Book, household: Household, portfolio: Portfolio, prices: Callable[[str], PriceHistory]
) -> Iterator[PromisedSale]:
    day = household.through
    known = companies(book, day)
    for ruling in given_verdicts(book, day, since=day - WINDOW - _CLOSURE):
        symbol = known.named(ruling.symbol, ruling.run.date) or ""
        position = portfolio.positions.get(symbol)
        if ruling.promised != "sell" or position is None or sale_day(ruling.day) + WINDOW < day:
            continue
        listed = [
            each
            for each in trades_from(household, ruling.run.date)
            if (known.named(each.symbol, each.date), each.side) == (symbol, "sell")
            and ruling.covers(each.date)
        ]
        dip = _lowest_against_last(prices(symbol), min(ruling.day, day), day)
        for holding in position.holdings:
            if _may_lose(holding, dip) and not _is_accounted_for(holding.account, ruling, listed, household):
                yield PromisedSale(symbol, holding.account, sale_day(ruling.day), ruling.run.name)


def _lowest_against_last(history: PriceHistory, first: date, last: date) -> Decimal:
    """The sale may have been made at any close since the verdict, so a later recovery clears nothing."""
    start = history.latest(first)
    bars = [Bar.from_row(row) for row in history.between(start.date if start else first, last)]
    closes = [
        bar.close / prod((later.split or 1 for later in bars[index + 1 :]), start=Decimal(1))
        for index, bar in enumerate(bars)
    ]
    return min(closes) / closes[-1] if closes and closes[-1] else Decimal(1)


def _may_lose(holding: Holding, dip: Decimal) -> bool:
    price = holding.price
    return holding.lots.kind == "taxable" and any(
        price is None or lot.basis is None or cents(lot.basis - lot.shares * price * dip) > 0
        for lot in holding.lots.open
    )


def _is_accounted_for(account: str, ruling: GivenVerdict, listed: list[Made], household: Household) -> bool:
    """The account lists the sale, or a trim was made in another and this one is known to have sold nothing."""
    known = completeness_in(household, account)
    is_trim = not ruling.given.harvest and ruling.decision is not None and ruling.decision.action == "TRIM"
    return any(each.account == account or (is_trim and known.covers(each.date)) for each in listed)
