"""Counts of shares and cash from one account's rows alone, for what must be decided before the rows are played."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tool.book.models.account import (
    CashRow,
    Count,
    Exchange,
    OptionTrade,
    ShortTrade,
    Split,
    Trade,
    Transaction,
    Transfer,
)
from tool.core.figures import cents
from tool.ledger.lots import ZERO

_REVERSE = (*range(2, 11), 12, 15, 16, 20, 25, 30, 35, 40, 50, 60, 75, 80, 100, 150, 200, 250)
# New shares for old, as companies choose them.
USUAL_RATIOS = frozenset(
    (
        *map(Fraction, (*range(2, 11), 15, 20, 25, 30, 40, 50, "3/2", "5/2", "4/3", "5/4")),
        *(Fraction(1, old) for old in _REVERSE),
    )
)


class Counted(NamedTuple):
    """A symbol's shares, or with no symbol the cash."""

    symbol: str | None

    def is_moved_by(self, row: Transaction) -> bool:
        if self.symbol is None:
            return bool(_cash_moved(row))
        if type(row) is Exchange:
            return self.symbol == row.to or (self.symbol == row.symbol and row.type != "spinoff")
        if type(row) is ShortTrade:
            return row.symbol == self.symbol and row.type != "short_held"
        return type(row) in (Trade, Transfer, Split) and row.symbol == self.symbol

    def after(self, rows: Iterable[Transaction], held: Decimal = ZERO) -> Decimal:
        """The rows are in the order that they happened. Those of an opening replace the count."""
        opened = None
        for row in rows:
            if type(row) is not Count:
                held += self._moved(row, held) if self.is_moved_by(row) else ZERO
            elif row.type == "opening" and row.symbol in (None, self.symbol):
                if opened != row.date:
                    held, opened = ZERO, row.date
                held += self.stated([row])
        return held

    def stated(self, counts: Iterable[Count]) -> Decimal:
        return sum((row.shares or row.amount or ZERO for row in counts if row.symbol == self.symbol), ZERO)

    def _moved(self, row: Transaction, held: Decimal) -> Decimal:
        if self.symbol is None:
            return _cash_moved(row)
        if isinstance(row, Trade | Transfer | ShortTrade):
            return -row.shares if row.type in ("sell", "sell_short", "transfer_out") else row.shares
        if type(row) is Split:
            return scaled(held, row.ratio) - held if row.ratio else row.added or ZERO
        if type(row) is Exchange and row.to == self.symbol:
            return row.new_shares or scaled(row.shares or ZERO, row.ratio or Fraction(1))
        return -held


def scaled(number: Decimal, ratio: Fraction) -> Decimal:
    return number * ratio.numerator / ratio.denominator


def before(rows: Sequence[Transaction], day: date) -> list[Transaction]:
    earlier = (row for row in rows if row.date < day)
    return sorted(earlier, key=lambda row: (row.date, type(row) is Count))


def ratios_giving(held: Decimal, whole: Decimal) -> list[Fraction]:
    """The usual ratios that turn `held` into that many shares, and perhaps a fraction of one more."""
    return sorted(ratio for ratio in USUAL_RATIOS if 0 <= Fraction(held) * ratio - Fraction(whole) < 1)


def is_usual_split(held: Decimal, added: Decimal) -> bool:
    """A broker rounds a fraction of a share either way, or keeps it to a few places."""
    left = Fraction(held + added)
    off = 1 if abs(left - round(left)) < 1e-9 else 0.01
    return held > 0 and any(abs(Fraction(held) * ratio - left) < off - 1e-9 for ratio in USUAL_RATIOS)


def _cash_moved(row: Transaction) -> Decimal:
    if type(row) is Trade and row.type in ("buy", "sell"):
        return cents(row.net_amount if row.type == "sell" else -row.net_amount)
    if type(row) is Exchange:
        return row.amount or ZERO
    return row.cash_change if isinstance(row, CashRow | OptionTrade | ShortTrade) else ZERO
