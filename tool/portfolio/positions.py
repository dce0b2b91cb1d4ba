"""Today's positions as plain rows, from the accounts and the stored prices."""

from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tool.book.models.run import Watched
from tool.book.reader import Book
from tool.core import actions, clock
from tool.core.errors import ToolError
from tool.core.figures import six_digits
from tool.core.names import did_you_mean, some_of
from tool.ledger.lots import ZERO
from tool.portfolio.holdings import load_household, not_analysed
from tool.portfolio.limits import SectorNames
from tool.portfolio.prices import Prices
from tool.portfolio.slips import slip_summaries
from tool.portfolio.valuation import Position, value_portfolio
from tool.portfolio.watchlist import watched_symbols

if TYPE_CHECKING:
    from tool.portfolio.tax.harvest import Harvest

Row = dict[str, Any]
NO_SECTOR = "(none)"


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
    def harvest(self) -> "Harvest":
        from tool.portfolio.tax.harvest import Harvest

        return Harvest(self.household, self.portfolio, self.book, self.prices)

    def rows(self) -> list[Row]:
        return [self._row(position) for position in self.portfolio.positions.values()]

    def in_sector(self, sector: str) -> list[Row]:
        sectors = self._sectors()
        name = SectorNames(self.book.policy.own_sectors, sectors).sector(sector)
        if name not in sectors:
            hint = did_you_mean(sector, [rows[0]["sector"] or NO_SECTOR for rows in sectors.values()]) or "."
            listing = actions.NextAction(("position", "list", "--sector"), "Total the positions by sector")
            raise ToolError("unknown_sector", f"Nothing is held in the sector {sector!r}{hint}", listing)
        return sectors[name]

    def by_sector(self) -> list[Row]:
        totals = []
        for rows in self._sectors().values():
            values = [row["value"] for row in rows]
            value = None if None in values else sum(values, ZERO)
            symbols = [row["symbol"] for row in rows]
            totals.append({"sector": rows[0]["sector"], "symbols": symbols, **self._sized(value)})
        return sorted(totals, key=lambda total: (total["value"] is not None, -(total["value"] or 0)))

    def detail(self, symbol: str) -> Row:
        position = self.portfolio.positions.get(symbol)
        if position is None:
            hint = did_you_mean(symbol, self.portfolio.positions) or "."
            raise ToolError("not_held", f"No account holds {symbol}{hint}", actions.LIST_POSITIONS)
        return {**self._row(position), "lots": position.lot_rows()}

    def stale(self) -> list[str]:
        limit = self.book.policy.limits.max_price_age_days
        prices = {symbol: position.price for symbol, position in self.portfolio.positions.items()}
        return [symbol for symbol, price in prices.items() if price and (self.day - price.date).days > limit]

    @property
    def priced_on(self) -> date:
        """The day, or that of the newest close if every price is stale."""
        days = [position.price.date for position in self.portfolio.positions.values() if position.price]
        return max(days) if days and len(self.stale()) == len(days) else self.day

    def warnings(self) -> list[str]:
        positions, unvalued = self.portfolio.positions, []
        for reason in dict.fromkeys(
            position.unvalued for position in positions.values() if position.unvalued
        ):
            symbols = some_of(symbol for symbol, position in positions.items() if position.unvalued == reason)
            unvalued.append(f"{symbols}: not valued, because {reason}.")
        overdrafts = [f"{text[0].upper()}{text[1:]}." for text in self.portfolio.overdrafts()]
        return [*unvalued, *self.price_warnings(), *self.ledger_warnings(), *overdrafts]

    def price_warnings(self) -> list[str]:
        policy, stale = self.book.policy, self.stale()
        found = ["SAMPLE DATA: these companies and prices are invented."] if policy.sample else []
        old = f"{some_of(stale)}: the stored price is over {policy.limits.max_price_age_days} days old."
        return [*found, old] if stale else found

    def ledger_warnings(self) -> list[str]:
        positions = self.portfolio.positions.items()
        doubts = [
            f"{symbol}: provisional: {doubt}." for symbol, position in positions for doubt in position.doubts
        ]
        by_account = (
            *slip_summaries(self.household.ledgers, self.prices.filed),
            *not_analysed(self.household),
        )
        return doubts + [f"{name}: {text}." for name, text in by_account]

    def _sectors(self) -> dict[str, list[Row]]:
        sectors: dict[str, list[Row]] = {}
        for row in self.rows():
            sectors.setdefault(row["sector"] or NO_SECTOR, []).append(row)
        return sectors

    def _sized(self, value: Any) -> Row:
        weight = self.portfolio.weight(value)
        return {"value": value, "weight": None if weight is None else six_digits(weight)}

    def _row(self, position: Position) -> Row:
        watched, price = self.watched[position.symbol], position.price
        return {
            "symbol": position.symbol,
            "name": watched.name or None,
            "shares": position.shares,
            "price": price.close if price else None,
            "currency": self.prices.filed(position.symbol).currency,
            "price_date": price.date if price else None,
            **self._sized(position.value),
            "basis": position.basis,
            "gain": position.gain,
            "sector": watched.sector or None,
            "role": watched.role,
            "theses": watched.theses,
            "accounts": [holding.account for holding in position.holdings],
            "provisional": bool(position.doubts),
            "note": "; ".join(filter(None, [position.unvalued, *position.doubts])) or None,
        }
