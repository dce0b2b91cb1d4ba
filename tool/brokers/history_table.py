"""The one reader of CSV histories. A broker is a `Layout`: its columns, its words and a hook for its oddities."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property

from tool.brokers.export import Row
from tool.brokers.history_rows import Entry, History, Meaning, Skip, look_up
from tool.brokers.securities import Asset, asset_of
from tool.brokers.statement import Action, Activity, Statement
from tool.brokers.titles import effective_date, written_date

# The names that a broker has given one column. The first that the file has is read.
Column = tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Layout:
    words: Mapping[str, Meaning]
    # True where the word only starts a sentence. The longest that fits decides.
    words_start_sentences: bool = False
    posted: Column = ("Date",)
    word: Column = ("Action",)
    symbol: Column = ("Symbol",)
    cusip: Column = ("Cusip",)
    description: Column = ("Description",)
    shares: Column = ("Quantity",)
    price: Column = ("Price",)
    amount: Column = ("Amount",)
    # These columns are added up.
    fees: Column = ()
    # The column that may say "as of DATE".
    as_of: Column = ()
    sweeps: frozenset[str] = frozenset()
    is_usually_newest_first: bool = True
    amount_is_sure: bool = False
    # Settles or refuses a row whose columns cannot be read in the usual way. None lets it through.
    screen: Callable[[Row, date], Activity | Skip | None] = lambda row, posted: None
    # Corrects the entry where the broker is odd, and ends in `entry.read_as(...)`.
    interpret: Callable[[Entry], Activity | Skip] = lambda entry: entry.read_as(entry.listed)

    def read(self, rows: Iterable[Row], owner: Statement | Callable[[Row], Statement]) -> None:
        """Add each row to its statement. One that is not understood stops only the import of its own account."""
        history = History(is_usually_newest_first=self.is_usually_newest_first)
        for row in rows:
            if row.is_total and isinstance(owner, Statement):
                owner.skip(row.source, "a total")
            elif row.is_data:
                statement = owner if isinstance(owner, Statement) else owner(row)
                with statement.keeping_refusal():
                    history.add(statement, row.source, *self.translate(row))
        history.finish()

    def translate(self, row: Row) -> tuple[date, Activity | Skip]:
        """A row's posting date, and what it means."""
        first, is_late, _ = row.text(*self.posted).lower().partition(" as of ")
        posted = written_date(first, row.source) if is_late else row.date(*self.posted)
        return posted, self.screen(row, posted) or self.interpret(self._entry(row, posted))

    def _entry(self, row: Row, posted: date) -> Entry:
        word, description = " ".join(row.text(*self.word).split()), row.text(*self.description)
        cusip = row.text(*self.cusip)
        security = row.security(*self.symbol) or cusip
        fees = [fee for column in self.fees if (fee := row.number(column)) is not None]
        return Entry(
            row,
            effective_date(row.text(*self.as_of), row.source) or posted,
            Asset.SWEEP if security in self.sweeps else asset_of(security, description),
            security,
            description,
            shares=row.number(*self.shares),
            price=row.number(*self.price),
            amount=row.number(*self.amount),
            fees=sum(fees, Decimal(0)) if fees else None,
            cusip=cusip,
            amount_is_sure=self.amount_is_sure,
            word=word,
            listed=self._meaning(word),
            posted=posted,
        )

    def _meaning(self, word: str) -> Meaning:
        if not self.words_start_sentences:
            return look_up(word, self.words)
        start = self._starts.match(word.lower())
        return self.words[start[0]] if start else Action.UNKNOWN

    @cached_property
    def _starts(self) -> re.Pattern[str]:
        return re.compile("|".join(map(re.escape, sorted(self.words, key=len, reverse=True))))
