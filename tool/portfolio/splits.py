"""Keeping share counts and prices in the same units when only one of them knows of a split.

Bought 100 at $400, then a 4-for-1 split that the account does not list: 100 shares at the new $100 would show
a loss of 75%. The holding is valued as the 400 shares that the price implies, and marked provisional.
"""

from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal
from math import prod
from typing import NamedTuple

from tool.book.models.account import Balance, Split, Trade
from tool.book.prices import PriceHistory
from tool.core.figures import plain, rounded
from tool.ledger.lots import DUST, ZERO
from tool.ledger.replay import Ledger

ONE = Decimal(1)
# People date a split by its record, payment or first trading day, which can be weeks apart.
_SAME_RATIO_DAYS = 90
_ANY_RATIO_DAYS = 10


class Doubt(NamedTuple):
    row: int
    message: str


class Count(NamedTuple):
    """Shares in the units of the price that will value them, and why that count is in doubt, if it is."""

    shares: Decimal
    doubt: Doubt | None


def listed_splits(ledgers: Iterable[Ledger], symbol: str) -> list[Split]:
    histories = (ledger.share_history.get(symbol, ()) for ledger in ledgers)
    return [row for history in histories for _, row, _ in history if type(row) is Split]


def unmarked_splits(listed: Iterable[Split], history: PriceHistory) -> dict[date, Decimal]:
    """Splits that some account lists and the price file does not."""
    unmarked: dict[date, Decimal] = {}
    for split in listed:
        if split.ratio != 1 and _same_split(split, history.splits | unmarked) is None:
            unmarked[split.date] = _ratio(split)
    return unmarked


def count_shares(
    ledger: Ledger,
    symbol: str,
    history: PriceHistory,
    unmarked: dict[date, Decimal],
    price_date: date,
    day: date,
) -> Count:
    factors = history.splits | unmarked
    rows = ledger.share_history[symbol]
    if not factors:
        return Count(rows[-1][2], None)

    listed = {_same_split(row, factors): (index, row) for index, row, _ in rows if type(row) is Split}
    doubts: dict[date, Doubt] = {}
    for when, factor in list(factors.items()):
        index, split = listed.get(when, (rows[0][0], None))
        if split and (split.ratio == 1 or _agree(_ratio(split), factor)):
            factors[when] = _ratio(split)
        elif when <= day:
            doubts[when] = Doubt(index, _doubt(symbol, when, factor, split))

    def since(start: date, end: date = date.max) -> Decimal:
        return prod((factor for when, factor in factors.items() if start < when <= end), start=ONE)

    # Everything is counted in shares of after the last split, then brought back to the price's day.
    total, settled, restated = ZERO, date.min, None
    for index, row, left in rows:
        if not left or (type(row) is Balance and abs(left - (row.shares or 0)) < Decimal("0.001")):
            # Selling out, or a statement's count, settles every doubt before it.
            total, settled, restated = left * since(row.date), row.date, None
        elif type(row) is Trade:
            split_row = listed.get(row.date, (-1, None))[0]
            precedes_split = row.date in unmarked and index < split_row
            factor = since(row.date - timedelta(precedes_split))
            if _is_restated(row, history, factor):
                factor = ONE
                restated = Doubt(index, _restated(symbol, row))
            total += row.shares * factor * (-1 if row.type == "sell" else 1)
            settled = settled if settled > date.min else row.date
    # A split that the account lists before the price shows it has not reached the price yet.
    early = prod((factors[when] for when in listed if when and when > day), start=ONE)
    differs = abs(total / since(day) * early - rows[-1][2]) >= DUST
    misdated = Doubt(
        rows[-1][0], f"a trade in {symbol} is on the wrong side of a split; check the split's date"
    )
    doubt = restated or next((doubt for when, doubt in sorted(doubts.items()) if when > settled), misdated)
    return Count(total / since(price_date), doubt if differs else None)


def _ratio(split: Split) -> Decimal:
    return Decimal(split.ratio.numerator) / split.ratio.denominator


def _agree(ratio: Decimal, factor: Decimal) -> bool:
    return abs(ratio / factor - 1) < Decimal("0.01")


def _same_split(split: Split, factors: dict[date, Decimal]) -> date | None:
    for when in sorted(factors, key=lambda when: abs(when - split.date)):
        days = abs((when - split.date).days)
        if days <= (_SAME_RATIO_DAYS if _agree(_ratio(split), factors[when]) else _ANY_RATIO_DAYS):
            return when
    return None


def _is_restated(row: Trade, history: PriceHistory, factor: Decimal) -> bool:
    """Whether a trade was typed as brokers show old lots: in today's shares, at a price divided to match."""
    if Decimal("0.7") < factor < Decimal("1.4") or not (bar := history.latest(row.date)):
        return False
    price = row.price or row.net_amount / row.shares
    return (row.date - bar.date).days <= 7 and abs(price * factor / bar.close - 1) < Decimal("0.15")


def _doubt(symbol: str, when: date, factor: Decimal, split: Split | None) -> str:
    ratio = f"1:{plain(rounded(1 / factor, 4))}" if factor < 1 else plain(rounded(factor, 4))
    if split:
        return (
            f"the prices of {symbol} show a split of {ratio} on {when}, but the account lists another ratio"
        )
    return (
        f"{symbol} had a split or a spin-off on {when} that the account does not list; if it was a split, add "
        f"{{date: {when}, type: split, symbol: {symbol}, ratio: {ratio}}}; if a spin-off, the same with ratio: 1"
    )


def _restated(symbol: str, row: Trade) -> str:
    return (
        f"the {row.type} of {symbol} on {row.date} is priced as after a later split; "
        "give the shares and price as traded, and list the split"
    )
