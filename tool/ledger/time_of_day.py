"""Which rows a snapshot does not show, though they are dated on or before its day.

Positions taken at 10:15 lack that afternoon's trades, and any positions lack a row that the broker posted later as of
an earlier day. Exports give no time for a trade, so the counts have to tell: those of the snapshot, of the history
before it and of the next snapshot. What they leave open is doubted.
"""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from tool.book.models.account import CashRow, Count, OptionTrade, ShortTrade, Trade, Transaction
from tool.core.calendar import CLOSING_BELL, LAST_TRADE
from tool.core.doubts import Doubt
from tool.ledger.account_ledger import SAME_COUNT, Ledger
from tool.ledger.counts import Counted, before
from tool.ledger.lots import ZERO, cast_doubt

_MIDDAY = time(12, 45)
# With more rows than this, only the order in which they are listed is tried.
_ANY_ORDER = 10


class Later(NamedTuple):
    """A row that is played after the opening of `date`, which does not show it."""

    date: date
    row: Transaction


class Unshown(NamedTuple):
    # By row, the day of the opening that it follows.
    rows: dict[int, date]
    # By the opening's day and symbol.
    doubts: dict[tuple[date, str | None], Doubt]


def unshown(rows: Sequence[Transaction], openings: dict[date, list[tuple[int, Count]]]) -> Unshown:
    result = Unshown({}, {})
    for day, numbered in sorted(openings.items()):
        counts = [count for _, count in numbered]
        whole = next((count for count in counts if not count.symbol), None)
        near = [index for index, row in enumerate(rows) if row.date <= day <= (row.posted or row.date)]
        symbols = {getattr(rows[index], key, None) for index in near for key in ("symbol", "to")}
        # Cash goes last, since the trades' own counts decide theirs.
        for symbol in [*sorted(filter(None, symbols)), None]:
            count = next((count for count in counts if count.symbol == symbol), whole)
            if count is None:
                continue
            open_rows = [
                index
                for index in near
                if _may_lack(count, rows[index])
                and Counted(symbol).is_moved_by(rows[index])
                and (symbol or type(rows[index]) in (CashRow, OptionTrade, ShortTrade))
            ]
            if open_rows:
                lacking, doubt = _Question(rows, counts, count, Counted(symbol), open_rows, result).answer()
                result.rows.update(dict.fromkeys(lacking, day))
                if doubt:
                    result.doubts[day, symbol] = doubt
    return result


def _taken(count: Count) -> datetime:
    return count.taken or datetime.combine(count.date, time.max)


def _may_lack(count: Count, row: Transaction) -> bool:
    return (
        row.date <= count.date
        and datetime.combine(row.posted or row.date, LAST_TRADE) > _taken(count)
        and row.id not in count.shows
    )


def _choices(indexes: list[int]) -> Iterator[tuple[int, ...]]:
    """The rows that may have come after a moment: the last of those listed, and then any."""
    yield from (tuple(indexes[cut:]) for cut in range(len(indexes), -1, -1))
    for size in range(1, len(indexes) if len(indexes) <= _ANY_ORDER else 0):
        yield from combinations(indexes, size)


class _Question:
    """Which of `open_rows` one count of an opening lacks."""

    def __init__(
        self,
        rows: Sequence[Transaction],
        counts: list[Count],
        count: Count,
        counted: Counted,
        open_rows: list[int],
        decided: Unshown,
    ) -> None:
        self.rows, self.counted, self.open_rows = rows, counted, open_rows
        self.day, self.taken = count.date, _taken(count)
        self.lots = [each for each in counts if each.symbol and each.symbol == counted.symbol]
        self.stated = counted.stated(counts)
        self.is_stated = bool(counted.symbol) or count.amount is not None
        moving = [
            index for index, row in enumerate(rows) if row.date <= self.day and counted.is_moved_by(row)
        ]
        self.known_later = [index for index in moving if decided.rows.get(index) == self.day]
        apart = {*open_rows, *self.known_later}
        others = [row for index, row in enumerate(rows) if index not in apart]
        today = [row for row in others if row.date == self.day and type(row) is not Count]
        self.history = counted.after([*before(others, self.day), *today])

    def answer(self) -> tuple[tuple[int, ...], Doubt | None]:
        posted_later = tuple(index for index in self.open_rows if self._posted(index) > self.taken.date())
        if not self.is_stated:
            return posted_later, None
        choices = list(dict.fromkeys(_choices(self.open_rows)))
        possible = [choice for choice in choices if self._is_possible(choice)]
        usual = tuple(self.open_rows) if self.taken.time() < _MIDDAY else posted_later
        # The posting date outranks a count that only happens to agree with an incomplete history.
        likely = [choice for choice in possible if set(posted_later) <= set(choice)] or possible
        next_count = self._next_count()
        leading = [choice for choice in possible if next_count and self._leads_to(choice, *next_count)]
        exact = [choice for choice in likely if abs(self._unexplained(choice)) <= SAME_COUNT]
        left = leading or exact or likely or [posted_later]
        sold_out = [choice for choice in left if choice and not self._at_end(choice)]
        guess = usual if usual in left else left[0]
        if self.taken.time() < CLOSING_BELL and sold_out and left is likely:
            guess = sold_out[0]
        # A purchase and its sale leave the same count whichever side of the moment they fell, but not the same cash.
        outcomes = {(self._at_end(each), Counted(None).after(self.rows[at] for at in each)) for each in left}
        if leading or len(outcomes) == 1 or self.taken.time() >= CLOSING_BELL:
            return guess, None
        what = f"{self.counted.symbol} trades" if self.counted.symbol else "payments"
        return guess, Doubt(
            f"the positions of {self.taken:%Y-%m-%d %H:%M} may or may not show that day's {what}",
            "import positions that were downloaded after the close, on that day or a later one",
        )

    def _posted(self, index: int) -> date:
        return self.rows[index].posted or self.rows[index].date

    def _unexplained(self, lacking: tuple[int, ...]) -> Decimal:
        """What must have been held before the history began."""
        shown = (self.rows[index] for index in self.open_rows if index not in lacking)
        return self.stated - self.counted.after(shown, self.history)

    def _at_end(self, lacking: Sequence[int]) -> Decimal:
        later = sorted((*lacking, *self.known_later))
        return self.counted.after((self.rows[index] for index in later), self.stated)

    def _is_possible(self, lacking: tuple[int, ...]) -> bool:
        if not self.counted.symbol:
            return True
        if min(self._unexplained(lacking), self._at_end(lacking)) < -SAME_COUNT:
            return False
        if not self.lots or not all(lot.acquired for lot in self.lots):
            return True
        # Dated lots show a purchase or they do not, unless a sale may have taken it.
        trades = [(index, row) for index in self.open_rows if type(row := self.rows[index]) is Trade]
        if any(row.type == "sell" for _, row in trades):
            return True
        return all(
            sum((row.shares for index, row in trades if row.date == day and index not in lacking), ZERO)
            == sum((lot.shares or ZERO for lot in self.lots if lot.acquired == day), ZERO)
            for day in {row.date for _, row in trades}
        )

    def _next_count(self) -> tuple[list[Count], list[Transaction]] | None:
        """The rows of the next snapshot that counts the same thing, and the other rows up to it."""
        later = [
            row
            for row in self.rows
            # Imported cash is of the whole account, which then has none of a symbol that it does not count.
            if type(row) is Count
            and (row.symbol == self.counted.symbol or (row.id and not row.symbol))
            and _taken(row) > self.taken
        ]
        if not later:
            return None
        first = min(later, key=_taken)
        counts = [row for row in later if _taken(row) == _taken(first)]
        counts = [row for row in counts if row.type == "opening" and row.symbol == self.counted.symbol] or [
            row for row in counts if row.symbol == self.counted.symbol
        ][-1:]
        between = [row for row in self.rows if self.day < row.date <= first.date and type(row) is not Count]
        return counts, before(between, date.max)

    def _leads_to(self, lacking: tuple[int, ...], counts: list[Count], between: list[Transaction]) -> bool:
        reached = self.counted.after(between, self._at_end(lacking))
        return abs(reached - self.counted.stated(counts)) <= SAME_COUNT


def raise_doubts(ledger: Ledger, day: date, found: Unshown) -> None:
    """Once the opening of that day has taken over."""
    for (opened, symbol), doubt in found.doubts.items():
        if opened != day:
            continue
        ledger.doubt(day, doubt, "returns")
        if symbol:
            ledger.doubt(day, doubt, "shares", symbol=symbol)
            cast_doubt(doubt, ledger.lots_of(symbol).open)


def at_end_of_day(ledger: Ledger, count: Count) -> Count:
    """A balance with the rows that it lacks added, if they are just what it differs from the ledger by.

    Its basis and lots are then those of another moment, and are left out.
    """
    counted, rows = Counted(count.symbol), ledger.account.transactions
    held = ledger.lots_of(count.symbol).shares if count.symbol else ledger.cash
    stated = counted.stated([count])
    agrees = abs(held - stated) <= SAME_COUNT
    if agrees and not (count.symbol and count.taken):
        return count
    open_rows = [
        index for index, row in enumerate(rows) if _may_lack(count, row) and counted.is_moved_by(row)
    ]
    for lacking in _choices(open_rows):
        if lacking and abs(counted.after((rows[index] for index in lacking), stated) - held) <= SAME_COUNT:
            return count.model_copy(
                update={"shares" if count.symbol else "amount": held, "basis": None, "lots": ()}
            )
    return count
