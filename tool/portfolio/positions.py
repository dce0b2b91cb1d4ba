"""What was held on a day, and what it is worth."""

from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from tool.book.models.run import Watched
from tool.book.reader import Book
from tool.core import actions, clock
from tool.core.errors import ToolError
from tool.core.figures import six_digits
from tool.core.names import did_you_mean, some_of
from tool.core.text import capitalized
from tool.core.unquoted import unquoted
from tool.ledger.doubts import of_holdings
from tool.ledger.lots import total
from tool.portfolio.drift import Drift, drifts
from tool.portfolio.holdings import load_household, not_analysed
from tool.portfolio.limits import SectorNames
from tool.portfolio.mistyped_trades import mistyped_rows
from tool.portfolio.prices import Prices
from tool.portfolio.valuation import Position, value_portfolio
from tool.portfolio.watchlist import watched_symbols

if TYPE_CHECKING:
    from tool.portfolio.tax.harvest import Harvest

NO_SECTOR = "(none)"


class PositionRow(NamedTuple):
    """`note` says why it is `provisional` or has no value."""

    symbol: str
    name: str | None
    shares: Decimal
    # Of one of today's shares.
    price: Decimal | None
    currency: str
    price_date: date | None
    value: Decimal | None
    weight: Decimal | None
    basis: Decimal | None
    gain: Decimal | None
    sector: str | None
    role: str
    theses: list[str]
    accounts: list[str]
    provisional: bool
    note: str | None


class SectorRow(NamedTuple):
    sector: str | None
    symbols: list[str]
    value: Decimal | None
    weight: Decimal | None
    provisional: bool


class Positions:
    def __init__(self, book: Book, day: date | None = None, prices: Prices | None = None) -> None:
        """By default today, at the stored prices. Refuses accounts whose shares cannot be counted."""
        self.book = book
        self.day = day or clock.today()
        self.prices = prices or Prices(book, self.day)
        load_household(book, self.day)
        self.household = self.prices.household
        self.portfolio = value_portfolio(self.prices)

    @cached_property
    def watched(self) -> dict[str, Watched]:
        return watched_symbols(self.book, self.portfolio.positions, self.book.securities, day=self.day)

    @cached_property
    def drifts(self) -> list[Drift]:
        return drifts(self.prices, self.portfolio, self.watched)

    @cached_property
    def harvest(self) -> "Harvest":
        from tool.portfolio.tax.harvest import Harvest

        return Harvest(self.prices, self.portfolio)

    def rows(self) -> list[PositionRow]:
        return [self._row(position) for position in self.portfolio.positions.values()]

    def in_sector(self, sector: str) -> list[PositionRow]:
        sectors = self._sectors()
        name = SectorNames(self.book.policy.own_sectors, sectors).sector(sector)
        if name not in sectors:
            hint = did_you_mean(sector, sectors) or "."
            listing = actions.NextAction(("position", "list", "--sector"), "Total the positions by sector")
            raise ToolError("unknown_sector", f"Nothing is held in the sector {sector!r}{hint}", listing)
        return sectors[name]

    def by_sector(self) -> list[SectorRow]:
        totals = []
        for rows in self._sectors().values():
            value, symbols = total(row.value for row in rows), [row.symbol for row in rows]
            is_provisional = any(row.provisional for row in rows)
            totals.append(SectorRow(rows[0].sector, symbols, value, self._weight(value), is_provisional))
        return sorted(totals, key=lambda each: (each.value is not None, -(each.value or 0)))

    def row(self, symbol: str) -> PositionRow:
        position = self.portfolio.positions.get(symbol)
        if position is None:
            hint = did_you_mean(symbol, self.portfolio.positions) or "."
            raise ToolError("not_held", f"No account holds {symbol}{hint}", actions.LIST_POSITIONS)
        return self._row(position)

    def stale(self) -> list[str]:
        return [
            symbol
            for symbol, each in self.portfolio.positions.items()
            if each.close and each.close.stale and not unquoted(symbol)
        ]

    @property
    def priced_on(self) -> date:
        """The day, or that of the newest close if every price that can go stale is."""
        days = [
            each.close.date
            for symbol, each in self.portfolio.positions.items()
            if each.close and not unquoted(symbol) and not self.prices.filed(symbol).is_money_fund
        ]
        return max(days) if days and len(self.stale()) == len(days) else self.day

    def as_last_priced(self, after: date | None = None) -> "Positions":
        """Where a period that starts at `after` ends: here, or on the day of the newest close if all are stale."""
        return (
            Positions(self.book, self.priced_on) if (after or date.min) < self.priced_on < self.day else self
        )

    def warnings(self) -> list[str]:
        positions, unvalued = self.portfolio.positions, []
        for reason in dict.fromkeys(
            position.unvalued for position in positions.values() if position.unvalued
        ):
            symbols = some_of(symbol for symbol, position in positions.items() if position.unvalued == reason)
            unvalued.append(f"{symbols}: not valued, because {reason}.")
        unvalued += [f"{each.doubt}." for each in self.portfolio.open_positions]
        of_cash = [f"{capitalized(text)}." for text in self.portfolio.cash_warnings()]
        return [*unvalued, *self.price_warnings(), *self.ledger_warnings(), *of_cash]

    def sample_warnings(self) -> list[str]:
        return ["SAMPLE DATA: these companies and prices are invented."] if self.book.policy.sample else []

    def price_warnings(self) -> list[str]:
        policy, stale = self.book.policy, self.stale()
        found = self.sample_warnings()
        found += [
            each.close.stale.sentence
            for symbol, each in self.portfolio.positions.items()
            if unquoted(symbol) and each.close and each.close.stale
        ]
        old = f"{some_of(stale)}: the stored price is over {policy.limits.max_price_age_days} days old."
        return [*found, old] if stale else found

    def ledger_warnings(self, *, with_unanalysed: bool = True) -> list[str]:
        positions = self.portfolio.positions.items()
        doubts = [
            f"{symbol}: provisional: {doubt}."
            for symbol, position in positions
            for doubt in position.split_doubts
        ]
        return doubts + self.account_warnings(with_unanalysed=with_unanalysed)

    def account_warnings(self, *, with_unanalysed: bool = True) -> list[str]:
        by_account = [*mistyped_rows(self.prices), *(not_analysed(self.household) if with_unanalysed else ())]
        doubts = [each.doubt.sentence for each in of_holdings(self.household.ledgers)]
        return [*(f"{name}: {text}." for name, text, *_ in by_account), *doubts]

    def _sectors(self) -> dict[str, list[PositionRow]]:
        sectors: dict[str, list[PositionRow]] = {}
        for row in self.rows():
            sectors.setdefault(row.sector or NO_SECTOR, []).append(row)
        return sectors

    def _weight(self, value: Decimal | None) -> Decimal | None:
        weight = self.portfolio.weight(value)
        return None if weight is None else six_digits(weight)

    def _row(self, position: Position) -> PositionRow:
        watched, close = self.watched[position.symbol], position.close
        own = self.prices.own_rows(position.symbol)
        stale = str(close.stale) if close and close.stale else None
        notes = [position.unvalued, stale, *position.doubts, str(position.doubt_of_basis or "")]
        return PositionRow(
            symbol=position.symbol,
            name=watched.name or (own.name if own else None) or None,
            shares=position.shares,
            price=close.price if close else None,
            currency=self.prices.filed(position.symbol).currency,
            price_date=close.date if close else None,
            value=position.value,
            weight=self._weight(position.value),
            basis=position.basis,
            gain=position.gain,
            sector=watched.sector or None,
            role=watched.role,
            theses=watched.theses,
            accounts=[holding.account for holding in position.holdings],
            provisional=bool(position.doubt or position.doubt_of_basis),
            note="; ".join(dict.fromkeys(filter(None, notes))) or None,
        )
