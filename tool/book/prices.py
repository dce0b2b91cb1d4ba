"""A symbol's daily prices as traded, and the file that stores them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from math import prod
from typing import NamedTuple

from tool.core.figures import plain
from tool.core.patterns import lazy_pattern

COLUMNS = ("date", "open", "high", "low", "close", "volume", "dividend", "split")
HEADER = ",".join(COLUMNS)
SAMPLE_MARK = "# SAMPLE DATA: invented prices of a fictional company"
# ISO 4217's code for no currency.
UNKNOWN_CURRENCY = "XXX"
# As far back as any figure needs every day: a year's return and a 200-day average, with room for holidays.
WATCHED = timedelta(380)

_NUMBER = r"[0-9]{1,15}+(?:\.[0-9]{1,20}+)?+"
_POSITIVE = rf"(?=[0.]*+[1-9]){_NUMBER}"
_STORED_ROWS = lazy_pattern(
    rf"(?:(?:19|20)[0-9][0-9]-[0-9][0-9]-[0-9][0-9](?:,(?:{_NUMBER})?+){{3}},{_POSITIVE}"
    rf"(?:,(?:{_NUMBER})?+){{2}},(?:{_POSITIVE})?+\n)*+"
)


class Bar(NamedTuple):
    date: date
    open: Decimal | None
    high: Decimal | None
    low: Decimal | None
    close: Decimal
    volume: Decimal | None = None
    dividend: Decimal | None = None
    split: Decimal | None = None

    @classmethod
    def from_row(cls, row: str) -> "Bar":
        day, *cells = row.split(",")
        return cls._make([date.fromisoformat(day), *(Decimal(cell) if cell else None for cell in cells)])

    def to_row(self) -> str:
        # Prices keep their trailing zeros, which show how precisely they were given.
        prices = ("" if price is None else f"{price:f}" for price in self[1:5])
        others = ("" if number is None else plain(number) for number in self[5:])
        return ",".join([self.date.isoformat(), *prices, *others])


class PriceHistory:
    """Rows stay text, oldest first, until they are asked for: most commands need only the last one."""

    def __init__(
        self, rows: list[str], currency: str = "USD", *, sample: bool = False, annotated: bool = False
    ) -> None:
        self.rows = rows
        self.currency = currency
        self.sample = sample
        # The file has comments or columns of the investor's own, which writing it again would lose.
        self.annotated = annotated
        self.names_currency = currency != "USD"

    @classmethod
    def of(cls, bars: Iterable[Bar], currency: str = "USD", *, sample: bool = False) -> "PriceHistory":
        return cls(sorted(bar.to_row() for bar in bars), currency, sample=sample)

    def with_rows(self, rows: list[str]) -> "PriceHistory":
        return PriceHistory(rows, self.currency, sample=self.sample)

    def between(self, first: date, last: date) -> list[str]:
        return self.rows[bisect_left(self.rows, first.isoformat()) : self._count_through(last)]

    def latest(self, through: date) -> Bar | None:
        count = self._count_through(through)
        return Bar.from_row(self.rows[count - 1]) if count else None

    def earliest(self, since: date) -> Bar | None:
        index = bisect_left(self.rows, since.isoformat())
        return Bar.from_row(self.rows[index]) if index < len(self.rows) else None

    def close_on(self, day: date) -> Decimal | None:
        wanted = day.isoformat()
        index = bisect_left(self.rows, wanted)
        found = index < len(self.rows) and self.rows[index].startswith(wanted)
        return Decimal(self.rows[index].split(",")[4]) if found else None

    def date_at(self, index: int) -> date:
        return date.fromisoformat(self.rows[index][:10])

    @cached_property
    def splits(self) -> dict[date, Decimal]:
        bars = [Bar.from_row(row) for row in self.rows if row[-1] != ","]
        return {bar.date: bar.split for bar in bars if bar.split and bar.split != 1}

    @cached_property
    def is_money_fund(self) -> bool:
        return bool(self.rows) and all(Bar.from_row(row).close == 1 for row in self.rows)

    def to_csv(self) -> str:
        lines = [HEADER, *self.rows]
        if self.currency != "USD":
            lines = [f"{HEADER},currency", *(f"{row},{self.currency}" for row in self.rows)]
        return "\n".join([SAMPLE_MARK, *lines] if self.sample else lines) + "\n"

    def _count_through(self, day: date) -> int:
        return bisect_right(self.rows, f"{day}~")


def split_ratio(splits: Mapping[date, Decimal], after: date, through: date = date.max) -> Decimal:
    """How many shares one share of the day `after` had become."""
    return prod((ratio for on, ratio in splits.items() if after < on <= through), start=Decimal(1))


def is_plain_to_see(ratio: Decimal) -> bool:
    """Whether a split moves the price by more than an ordinary day could."""
    return not Decimal("0.7") < ratio < Decimal("1.4")


def shows_split(before: Decimal, after: Decimal, ratio: Decimal) -> bool:
    """Whether the move between two prices is nearer to that of the split than to none."""
    return ((before / after) ** 2 > ratio) == (ratio > 1)


def read_as_stored(text: str, *, checked_before: bool) -> PriceHistory | None:
    """The quick way, for a file in exactly the form that gather writes. Otherwise None."""
    sample = text.startswith(SAMPLE_MARK)
    header, _, body = text.removeprefix(f"{SAMPLE_MARK}\n").partition("\n")
    if header != HEADER or not (checked_before or _STORED_ROWS.fullmatch(body)):
        return None
    rows = body.splitlines()
    if not checked_before:
        try:
            days = [date.fromisoformat(row[:10]) for row in rows]
        except ValueError:
            return None
        if days != sorted(set(days)):
            return None
    return PriceHistory(rows, sample=sample)
