"""A symbol's price file before a fetch: who wrote it, when it was last fetched, and what is wrong with it."""

from contextlib import suppress
from datetime import date, datetime, time

from tool.book.price_checks import Flaw, flaws_since
from tool.book.prices import PriceHistory
from tool.book.reader import Book
from tool.book.seal import fingerprint
from tool.core import clock
from tool.core.names import is_us_listing

_CORRECTED_UNTIL = time(20)


class PriceFile:
    def __init__(self, book: Book, symbol: str) -> None:
        self.symbol = symbol
        self.stored = book.prices(symbol)
        self.known = book.securities.get(symbol)
        content = book.files.read(book.price_path(symbol)) or b""
        self.is_as_fetched = self.known is not None and self.known.file == fingerprint(content)
        self.is_sample = book.policy.sample
        self.has_calendar = is_us_listing(symbol) and not self.is_sample
        known = self.known if self.stored.rows else None
        self.is_typed = bool(self.stored.rows) and (
            not self.is_as_fetched or bool(known and known.has_typed_rows(self.stored))
        )
        self.lacking = (known.lacking if known else None) or {}
        self.confirmed = (known.confirmed if known else None) or []

    @property
    def last_fetched(self) -> datetime | None:
        with suppress(ValueError):
            return datetime.fromisoformat((self.known and self.known.batch.fetched) or "")
        return None

    @property
    def may_be_corrected(self) -> bool:
        """Whether the last row was fetched so soon after its close that the source may have a better one now."""
        fetched = self.last_fetched
        if not (self.is_as_fetched and self.has_calendar and fetched and self.stored.rows):
            return False
        is_early = fetched.date() == self.stored.date_at(-1) and fetched.time() < _CORRECTED_UNTIL
        return is_early and fetched.timestamp() < clock.now().timestamp()

    @property
    def repair_command(self) -> str:
        return f"tool prices repair {self.symbol}{' --typed' if self.is_typed else ''}"

    def flaws_left_in(self, history: PriceHistory, since: date, confirmed: set[date]) -> list[Flaw]:
        """Those in rows that an earlier gather stored."""
        if not (self.known and self.stored.rows) or self.is_sample:
            return []
        return [
            flaw
            for flaw in flaws_since(history, since, confirmed, is_typed=False)
            if any(day >= since and day not in confirmed and self.stored.close_on(day) for day in flaw.days)
        ]
