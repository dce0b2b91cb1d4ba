"""What the accounts know of a company's price that its price file may lack: splits, spin-offs and distributions.

Each is written into the `split` column, as price sources write a spin-off: a parent that falls from $100 to $52 and
hands out $52 of another company gets a ratio of 2, and has risen by 4%.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from tool.book.models.account import CashRow, Exchange, Trade
from tool.book.prices import Bar, PriceHistory, is_plain_to_see, shows_split, split_ratio
from tool.core.doubts import Doubt
from tool.core.figures import money, rounded
from tool.ledger.account_ledger import Change, Ledger
from tool.ledger.lots import DUST, ZERO
from tool.portfolio.splits import ONE, price_of

# An account dates a payout by the day that it arrived, which is some days from the day that the price fell.
_NEAR = timedelta(10)
_WEEK = timedelta(7)


class Doubted(NamedTuple):
    """The closes of `first` to `last` cannot be believed. Of a leap or a payout each can, but not the move."""

    first: date
    last: date
    doubt: Doubt
    kind: Literal["split", "tick", "unit", "leap", "payout"]

    @property
    def clear_from(self) -> date:
        return self.last if self.kind in ("leap", "payout") else self.last + timedelta(1)

    def touches(self, first: date, last: date) -> bool:
        if self.kind in ("leap", "payout"):
            return first < self.last <= last
        return first <= self.last and self.first <= last


def company_changes(ledger: Ledger, symbol: str, end: int | None = None) -> list[Change]:
    """An account's changes in the company that last had `symbol` there, as if it had never been renamed."""
    own = ledger.changes.get(symbol, [])[:end]
    for index in range(len(own) - 1, -1, -1):
        change = own[index]
        if change.trade or not change.moved:
            continue
        # Shares that another account sent have no row here.
        row = ledger.account.transactions[change.row] if ledger.account.transactions else None
        if type(row) is not Exchange or row.type != "rename" or row.date != change.date or not row.symbol:
            continue
        if row.symbol == symbol and change.moved < 0:
            return own[index + 1 :]
        if row.to == symbol and abs(change.left - change.moved) < DUST:
            left = max(n for n, each in enumerate(ledger.changes[row.symbol]) if each.row == change.row)
            return company_changes(ledger, row.symbol, left) + own[index + 1 :]
    return own


class Marked:
    """A price file with the accounts' events written in, and the doubts that they raise."""

    def __init__(self, symbol: str, filed: PriceHistory, path: str) -> None:
        self._symbol, self._filed, self._path = symbol, filed, path
        self._bars: dict[date, Bar] = {}
        self.doubts: list[Doubted] = []
        # Spin-offs and distributions, which lower the price and leave the count of shares alone.
        self.payouts: dict[date, Decimal] = {}
        self._spinoffs: list[tuple[date, str]] = []
        self._distributions: list[tuple[date, str]] = []

    @cached_property
    def history(self) -> PriceHistory:
        """To be asked once every event is written in."""
        if not self._bars:
            return self._filed
        rows = list(self._filed.rows)
        for day, bar in self._bars.items():
            rows[bisect_left(rows, day.isoformat())] = bar.to_row()
        return self._filed.with_rows(rows)

    def split(self, day: date, ratio: Decimal, trades: Iterable[Trade]) -> None:
        before, after = self._filed.latest(day - timedelta(1)), self._filed.earliest(day)
        if not before or not after:
            return
        if not is_plain_to_see(ratio) or shows_split(before.close, after.close, ratio):
            self._mark(after, ratio)
            return
        # Over a long gap the price may have made up for the split. What was paid tells which shares a close is in.
        paid = [(price_of(trade), self._filed.close_on(trade.date)) for trade in trades if trade.date < day]
        if any(price and close and not shows_split(price, close, ratio) for price, close in paid):
            self._mark(after, ratio)
        else:
            self._adjusted_before(day, "split")

    def spinoff(self, row: Exchange, held: Decimal, child: Callable[[str], PriceHistory]) -> None:
        if any(to == row.to and abs(day - row.date) <= _NEAR for day, to in self._spinoffs):
            return
        self._spinoffs.append((row.date, row.to))
        if any(abs(day - row.date) <= _NEAR for day in self._filed.splits):
            return
        steps = self._steps_near(row.date)
        if not steps:
            return
        before, after = min(steps, key=lambda step: step[1].close / step[0].close)
        each = (
            Decimal(row.ratio.numerator) / row.ratio.denominator
            if row.ratio
            else (row.new_shares or 0) / held
        )
        first = child(row.to).earliest(min(after.date, row.date))
        if first and first.date - row.date <= _NEAR and child(row.to).currency == self._filed.currency:
            parent = self._filed.latest(first.date) if first.date > after.date else None
            ratio = 1 + each * first.close / (parent or after).close
        elif row.basis_share and row.basis_share < 1:
            # The issuer divides the basis by the two companies' first prices.
            ratio = 1 / (1 - row.basis_share)
        else:
            cause = f"{self._symbol} spun off {row.to} on {row.date}, and what that was worth is not known"
            remedy = f"give the spinoff row its `basis_share`, or add that day's close of {row.to}"
            self.doubts.append(Doubted(before.date, after.date, Doubt(cause, remedy), "payout"))
            return
        self._payout(row.date, ratio, "spin-off")

    def distribution(self, account: str, day: date, each: Decimal) -> None:
        """Of capital gains, `each` a share. One that the file gives as a dividend is moved out of that column."""
        if any(name != account and abs(other - day) <= _NEAR for other, name in self._distributions):
            return
        self._distributions.append((day, account))
        steps = self._steps_near(day)
        for _, bar in steps:
            bar = self._bars.get(bar.date, bar)
            if bar.dividend and bar.dividend >= each * Decimal("0.9"):
                rest = max(ZERO, rounded(bar.dividend - each, 6))
                self._bars[bar.date] = bar._replace(dividend=rest or None)
                self._mark(bar, (bar.close + bar.dividend) / (bar.close + rest), is_payout=True)
                return
        if steps:
            _, after = min(steps, key=lambda step: step[1].close / step[0].close)
            self._payout(day, 1 + each / after.close, "distribution", each)

    def adjusted_for_unlisted(self, trades: Iterable[Trade], splits: dict[date, Decimal]) -> Doubt | None:
        """Bought at $400 on a day whose close reads $100: the file is adjusted for a split that nobody lists."""
        for trade in trades:
            bar = self._filed.latest(trade.date)
            if not bar or bar.date != trade.date or bar.split or not (paid := price_of(trade)):
                continue
            later = split_ratio(splits, trade.date)
            if all(_is_split_sized(paid * ratio / bar.close) for ratio in {ONE, later, 1 / later}):
                cause = (
                    f"{self._symbol} was traded at {money(paid)} on {trade.date}, but that day's close is "
                    f"{money(bar.close)}, so the closes may be adjusted for a split that no account lists"
                )
                remedy = (
                    "list the split or correct the trade; if both prices are right, give that day a `split` of 1 "
                    f"in {self._path}"
                )
                return Doubt(cause, remedy)
        return None

    def _steps_near(self, day: date) -> list[tuple[Bar, Bar]]:
        """From one close to the next: those that end near `day`, or else the one that spans it."""
        bars = map(Bar.from_row, self._filed.between(day - _NEAR, day + _WEEK))
        before, after = self._filed.latest(day - timedelta(1)), self._filed.earliest(day)
        steps = list(pairwise(bars))
        if before and after:
            return [(before, after), *steps]
        # The last close may be from before the fall.
        return [step for step in steps if step[1].close < step[0].close * Decimal("0.85")]

    def _payout(self, day: date, ratio: Decimal, noun: str, each: Decimal | None = None) -> None:
        """On the day whose fall is nearest to the payout's size, or on its own day if none is near."""
        steps = self._steps_near(day)
        before, after = min(steps, key=lambda step: abs(step[0].close / step[1].close / ratio - 1))
        if not shows_split(before.close, after.close, ratio):
            before, after = steps[0]
            if is_plain_to_see(ratio) and after.date - before.date <= _WEEK:
                self._adjusted_before(day, noun)
                return
        self._mark(after, 1 + each / after.close if each else ratio, is_payout=True)

    def _adjusted_before(self, day: date, noun: str) -> None:
        cause = f"the closes of {self._symbol} do not move with the {noun} of {day}, so the earlier ones look adjusted"
        remedy = f"give them as traded in {self._path}, or delete them"
        self.doubts.append(Doubted(date.min, day - timedelta(1), Doubt(cause, remedy), "split"))

    def _mark(self, bar: Bar, ratio: Decimal, *, is_payout: bool = False) -> None:
        bar = self._bars.get(bar.date, bar)
        self._bars[bar.date] = bar._replace(split=rounded((bar.split or 1) * ratio, 12))
        if is_payout:
            self.payouts[bar.date] = self.payouts.get(bar.date, ONE) * ratio


def _is_split_sized(ratio: Decimal) -> bool:
    """Stock plans buy well under the close, so only a wide gap that way is taken for a reverse split."""
    return ratio > Decimal("1.4") or ratio < Decimal("0.53")


def spinoffs(ledger: Ledger, changes: list[Change]) -> Iterator[tuple[Exchange, Decimal]]:
    """Each with the parent's shares."""
    for change in changes:
        if change.ratio == 1 and type(row := ledger.account.transactions[change.row]) is Exchange:
            yield row, change.left


def distributions(rows: Iterable[CashRow], changes: list[Change]) -> Iterator[tuple[date, Decimal]]:
    """What one account's capital-gain rows paid for a share, by day."""
    paid: dict[date, Decimal] = {}
    for row in rows:
        paid[row.date] = paid.get(row.date, ZERO) + row.amount
    for day, amount in sorted(paid.items()):
        held = next((change.left for change in reversed(changes) if change.date < day), ZERO)
        if held and amount > 0:
            yield day, amount / held
