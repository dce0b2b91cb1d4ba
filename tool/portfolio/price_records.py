"""What `Prices` reads: each ticker's price file, stored or just fetched, and the accounts."""

from collections.abc import Callable, Mapping
from datetime import date
from functools import cached_property

from tool.book import layout, seal
from tool.book.models.account import CashRow
from tool.book.models.security import Securities, Security
from tool.book.prices import UNKNOWN_CURRENCY, PriceHistory
from tool.book.reader import Book
from tool.core.names import is_foreign_listing
from tool.core.unquoted import unquoted
from tool.ledger.household import Household
from tool.portfolio.holdings import readable_household
from tool.portfolio.identical import identical_groups
from tool.portfolio.identity import Identity
from tool.portfolio.own_prices import OwnRows, own_history, own_rows
from tool.portfolio.sale_advice import SaleAdvice

_GAINS = ("long_term_gain", "short_term_gain")


class PriceRecords:
    def __init__(
        self,
        book: Book,
        day: date,
        fetched: Mapping[str, PriceHistory],
        securities: Mapping[str, Security] | None,
        read: Callable[[str], PriceHistory],
    ) -> None:
        self.book, self.day = book, day
        self._fetched, self._securities, self._read = fetched, securities, read

    @cached_property
    def household(self) -> Household:
        """The accounts that can be read, played again only if a fetch brought a split that the files lack."""
        if all(history.splits == self._read(symbol).splits for symbol, history in self._fetched.items()):
            return readable_household(self.book, self.day)
        identical = identical_groups(self.book.tax, self.identity)
        return Household(self.book.accounts, self.day, identical, self.file, self.file, SaleAdvice(self.book))

    @cached_property
    def identity(self) -> Identity:
        return Identity.of(self.book, self.day)

    @property
    def securities(self) -> Mapping[str, Security]:
        if self._securities is None:
            stored = self.book.document(layout.SECURITIES, Securities).value
            self._securities = stored.symbols if stored else {}
        return self._securities

    def own_rows(self, symbol: str) -> OwnRows | None:
        return self._own_rows.get(symbol) if unquoted(symbol) else None

    @cached_property
    def _own_rows(self) -> dict[str, OwnRows]:
        return own_rows(readable_household(self.book, self.day).ledgers.values())

    def file(self, ticker: str) -> PriceHistory:
        if own := self.own_rows(ticker):
            return own_history(ticker, own.rows, self._read(ticker), self.day)
        history = self._fetched.get(ticker) or self._read(ticker)
        # A source names the currency, and gather leaves the column out for dollars.
        if not history.names_currency and is_foreign_listing(ticker) and ticker not in self.securities:
            return PriceHistory(history.rows, UNKNOWN_CURRENCY) if history.rows else history
        return history

    def is_typed(self, ticker: str) -> bool:
        """Whether any of its file is not as a source gave it."""
        known = self.securities.get(ticker)
        if known is None or known.has_typed_rows(self.file(ticker)):
            return True
        if ticker in self._fetched:
            return known.file != seal.fingerprint(self._fetched[ticker].to_csv().encode())
        return known.file != seal.fingerprint(self.book.files.read(self.book.price_path(ticker)) or b"")

    @cached_property
    def capital_gains(self) -> dict[tuple[str, str], list[CashRow]]:
        """The distributions, by account and ticker."""
        found: dict[tuple[str, str], list[CashRow]] = {}
        for name, ledger in self.household.ledgers.items():
            for row in ledger.account.transactions:
                if type(row) is CashRow and row.kind in _GAINS and row.symbol and row.date <= self.day:
                    found.setdefault((name, row.symbol), []).append(row)
        return found
