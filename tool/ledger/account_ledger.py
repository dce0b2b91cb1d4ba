"""The state of one account while its transactions are played."""

from collections import defaultdict
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.account import Account, Trade
from tool.core.doubts import Doubt
from tool.core.figures import quantity
from tool.core.names import did_you_mean, some_of
from tool.core.unquoted import unquoted
from tool.ledger.lots import DUST, ZERO, Lot, Lots, shares_in
from tool.ledger.unsettled import Subject, Unsettled

# Statements round shares to three places.
SAME_COUNT = Decimal("0.0005")
_AVERAGE_BY_DEFAULT = ("fidelity", "schwab", "vanguard")


class Problem(NamedTuple):
    """`row` counts from zero, in the order of the file. `short` is how many shares are lacking, if that is it."""

    rule: str
    row: int
    key: str
    message: str
    short: Decimal | None = None


class Change(NamedTuple):
    """A row that moved, multiplied (`ratio`) or confirmed a symbol's shares, and how many it `left`."""

    row: int
    date: date
    left: Decimal
    moved: Decimal = ZERO
    trade: Trade | None = None
    ratio: Decimal | None = None
    # The broker itself gave the count.
    confirmed: bool = False
    # The number that the lots of this purchase carry.
    purchase: int | None = None


class Ledger:
    def __init__(self, name: str, account: Account) -> None:
        self.name = name
        self.account = account
        self.is_taxable = account.kind == "taxable"
        self.cash = ZERO
        # At the end of each day with a row, and what each snapshot added to the cash that the rows had given.
        self.cash_by_day: dict[date, Decimal] = {}
        self.cash_restated: dict[date, Decimal] = {}
        # By row, the day of a snapshot that did not yet show it, after which it is played.
        self.played_late: dict[int, date] = {}
        self.lots: dict[str, Lots] = {}
        self.changes: defaultdict[str, list[Change]] = defaultdict(list)
        self.problems: list[Problem] = []
        self.unsettled: list[Unsettled] = []
        # The interest that bills and CDs earned as discount: the day, the symbol and the amount.
        self.discounts: list[tuple[date, str, Decimal]] = []
        # By symbol and day, what an option's shares cost at the strike, for each dollar of their basis.
        self.cost_at_strike: dict[tuple[str, date], Decimal] = {}
        self.vest_days: dict[str, set[date]] = {}
        for row in account.transactions:
            if row.type == "vest" and not row.is_espp:
                self.vest_days.setdefault(row.symbol, set()).add(row.date)
        # Its broker averages a mutual fund's cost unless told otherwise, and the account does not say.
        self.may_average = (
            account.broker in _AVERAGE_BY_DEFAULT and "lot_method" not in account.model_fields_set
        )
        # By row, what a spin-off or a merger left unknown.
        self.incomplete: dict[int, Doubt] = {}
        # The rows of sales whose lots are in doubt, but whose price is over the cost of every one.
        self.gains_on_any_lot: set[int] = set()
        # The contracts that are open, and the symbols sold short, once every row is played.
        self.open_positions: set[str] = set()
        self.is_empty = True
        # The row after which cash has stayed below zero, if it has.
        self.overdrawn_since: int | None = None
        # The day of its first snapshot, if that is still to come: until then its holdings are not known.
        self.starts_on: date | None = None

    @property
    def held(self) -> dict[str, Lots]:
        return {symbol: lots for symbol, lots in self.lots.items() if lots.open}

    def lots_of(self, symbol: str) -> Lots:
        if symbol not in self.lots:
            self.lots[symbol] = Lots(self.name, self.account.kind, self.account.method_of(symbol), symbol)
        return self.lots[symbol]

    def note(
        self, symbol: str, row: int, day: date, moved: Decimal = ZERO, *, confirmed: bool = False
    ) -> None:
        self.changes[symbol].append(Change(row, day, self.lots_of(symbol).shares, moved, confirmed=confirmed))

    def doubt(self, day: date, doubt: Doubt, *about: Subject, symbol: str | None = None) -> None:
        self.unsettled.append(Unsettled(day, doubt, about, symbol))

    def doubt_gains(self, day: date, doubt: Doubt) -> None:
        if self.is_taxable:
            self.doubt(day, doubt, "gains")

    def take(
        self, index: int, symbol: str, shares: Decimal, bought: date | None = None, key: str = "lot"
    ) -> list[Lot]:
        """Remove shares for a row. If they are not there, that is a problem, and the rest is played as best it can."""
        lots = self.lots_of(symbol)
        if unquoted(symbol):
            self._add_earlier_units(index, symbol, shares)
        if shares - lots.shares >= DUST:
            self.problems.append(self.shortfall(index, symbol, shares))
        elif bought:
            named = lots.bought_on(bought)
            if shares - shares_in(named) < DUST:
                return lots.take(shares, named)
            if not named and shares - shares_in(undated := lots.bought_on(None)) < DUST:
                # Naming the day tells the term of shares whose day was not known, though not their basis.
                taken = lots.take(shares, undated)
                for lot in taken:
                    lot.acquired = lot.held_since = bought
                return taken
            choices = some_of(
                f"{lot.acquired or 'no date'} ({quantity(lot.shares)})" for lot in lots.oldest_first
            )
            message = (
                f"this takes {quantity(shares)} {symbol} bought on {bought}, but {quantity(shares_in(named))} are "
                f"left from that day; the open lots are {choices}"
            )
            self.problems.append(Problem("unknown-lot", index, key, message))
        return lots.take(shares)

    def _add_earlier_units(self, index: int, symbol: str, shares: Decimal) -> None:
        """A bond or a plan's units that leave but never came were bought before the first row, at an unknown cost."""
        lots, day = self.lots_of(symbol), self.account.transactions[index].date
        if (lacking := shares - lots.shares) >= DUST:
            lots.add(Lot(None, lacking, None, 0, day))
            self.note(symbol, index, day, lacking)
            cause = f"{self.name} gave up more {symbol} on {day} than its rows had bought"
            self.doubt(day, Doubt(cause, "import its earlier history"), "returns")

    def shortfall(self, index: int, symbol: str, shares: Decimal | None) -> Problem:
        held, row = self.lots_of(symbol).shares, self.account.transactions[index]
        if shares is None:
            message = f"this {row.type} is of {symbol}, but the account holds none on {row.date}"
        else:
            message = (
                f"this {'sells' if row.type == 'sell' else 'takes'} {quantity(shares)} {symbol}, but the account "
                f"holds {quantity(held)} on {row.date}, {quantity(shares - held)} too few"
            )
        if any(
            type(other) is Trade and other.type != "sell" and (other.date, other.symbol) == (row.date, symbol)
            for other in self.account.transactions[index : index + 100]
        ):
            message += "; rows of one day happen in the order listed, so put the purchase first"
        else:
            message += (
                "" if held else did_you_mean(symbol, self.held)
            ) or "; is a purchase or a split missing?"
        return Problem("oversold", index, "shares" if shares else "symbol", message, shares and shares - held)
