"""What a plan may do and should do, as plain figures. The solver sees nothing else of the book."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.tax import TaxPolicy
from tool.book.models.trade_plan import Aim, Side
from tool.core.doubts import Doubt
from tool.ledger.netting import Terms


class Purse(NamedTuple):
    """An open account. Its cash never leaves it, but for cash that is raised from a taxable one."""

    name: str
    is_taxable: bool
    # With new cash, and with the proceeds of earlier sales that have yet to settle. Below zero if overdrawn.
    cash: Decimal
    # What a 401(k) offers. None where anything can be bought.
    offers: frozenset[str] | None = None


class Asset(NamedTuple):
    """A symbol that is held or may be bought."""

    symbol: str
    # None if it is in doubt, and then there is no trade.
    price: Decimal | None
    # Of all that is held, traded or not.
    value: Decimal
    # Trades are multiples of this, unless they sell all that an account holds.
    step: Decimal
    # Symbols with the same group wash each other.
    group: str
    is_cash_fund: bool = False
    no_buy: Doubt | None = None
    no_sale: Doubt | None = None
    # The accounts in which its dividend is about to be reinvested, each with how that would wash a loss.
    reinvested_in: Mapping[str, Doubt] = {}
    # Why a purchase that no account holds today, such as a coming vest, would wash a loss.
    no_loss: Doubt | None = None


class OpenLot(NamedTuple):
    """Oldest first. A sale names a lot by its day, and takes that day's pieces in this order.

    One with no account and no shares is a recent purchase that cannot be sold, but still washes.
    """

    account: str
    symbol: str
    acquired: date | None
    shares: Decimal
    # For one share. None if it is unknown or in doubt: a taxable account then sells it only in an exit.
    basis: Decimal | None
    is_long_term: bool
    # Shares of one purchase never wash each other, and `unused` of them could wash another's loss today.
    purchase: int
    unused: Decimal = Decimal(0)


class Band(NamedTuple):
    """Where the value of some symbols together should end: a limit has only `most`, a target has all three."""

    name: str
    symbols: tuple[str, ...]
    most: Decimal
    least: Decimal = Decimal(0)
    target: Decimal | None = None
    # Why a limit keeps it from its target.
    conflict: Doubt | None = None


class Wish(NamedTuple):
    """What is left to do of a review's action, or a harvest. `amount` is in dollars, at today's price."""

    aim: Aim
    symbol: str
    amount: Decimal
    # For a harvest: what may be bought in its place, best first.
    partners: tuple[str, ...] = ()
    # For a harvest: why some of it would wash, unless the plan sells the purchase too.
    wash: Doubt | None = None


class Problem(NamedTuple):
    purses: Sequence[Purse]
    assets: Mapping[str, Asset]
    lots: Sequence[OpenLot]
    # Buys are in the order of their composites, best first.
    wishes: Sequence[Wish]
    # These three are in dollars of the portfolio as it will be, with new cash in and raised cash out.
    limits: Sequence[Band]
    targets: Sequence[Band]
    min_cash: Decimal
    min_trade: Decimal
    # The year's gains so far, with the carryover into it.
    realised: Terms
    tax: TaxPolicy
    wanted: Decimal = Decimal(0)
    # With new cash, nothing is sold, and only that much is spent, in that account.
    invest: tuple[str, Decimal] | None = None
    # Why accounts that could trade, were they known, have no purse.
    left_out: Sequence[Doubt] = ()
    # The symbols whose trim or purchase has been made.
    carried_out: Sequence[str] = ()

    def value_of(self, band: Band) -> Decimal:
        """Before any trade."""
        return sum((self.assets[each].value for each in band.symbols if each in self.assets), Decimal(0))


class Order(NamedTuple):
    account: str
    side: Side
    symbol: str
    shares: Decimal
    # Why it is made, the weightiest aim first.
    aims: tuple[Aim, ...]
    # Of a taxable sale: each day's lot, and the shares of it.
    lots: tuple[tuple[date | None, Decimal], ...] = ()
    # Of a harvest's purchase: the symbol that it stands in for.
    replaces: str | None = None


class Shortfall(NamedTuple):
    """`name` is a symbol, a band's name or `cash`."""

    aim: Aim
    name: str
    amount: Decimal | None
    why: Doubt


class Solution(NamedTuple):
    orders: list[Order]
    unmet: list[Shortfall]
    # False if the search stopped at its limit: the orders break no rule, but may not be the cheapest.
    is_best: bool = True


class Request(NamedTuple):
    """What the investor asks for beyond the review, the limits and the targets."""

    invest: Decimal | None = None
    account: str | None = None
    raise_cash: Decimal | None = None
    harvest: bool = False
