"""Keeping share counts and prices in the same units when only one of them knows of a split.

Bought 100 at $400, then a 4-for-1 split that the account does not list: 100 shares at the new $100 would show
a loss of 75%. The holding is valued as the 400 shares that the price implies, and marked provisional.
"""

from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise
from math import prod
from typing import NamedTuple

from tool.book.models.account import Balance, Split, Trade
from tool.book.prices import Bar, PriceHistory, is_plain_to_see, shows_split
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


def unmarked_splits(ledgers: Iterable[Ledger], symbol: str, history: PriceHistory) -> dict[date, Decimal]:
    """Splits that some account lists and the price file does not mark, each on the day that the price fell.

    One that the closes plainly do not show is left out: it was listed before its first day, or never happened.
    """
    rows = [row for ledger in ledgers for _, row, _ in ledger.share_history.get(symbol, ())]
    unmarked: dict[date, Decimal] = {}
    for split in rows:
        if (
            type(split) is Split
            and split.ratio != 1
            and _same_split(split, history.splits | unmarked) is None
        ):
            earlier = [row for row in rows if type(row) is Trade and row.date < split.date]
            if when := _day_in_prices(split, history, earlier):
                unmarked[when] = _ratio(split)
    return unmarked


def _day_in_prices(split: Split, history: PriceHistory, earlier: list[Trade]) -> date | None:
    ratio, span = _ratio(split), timedelta(_SAME_RATIO_DAYS)
    if not is_plain_to_see(ratio):
        return split.date
    bars = [Bar.from_row(row) for row in history.between(split.date - span, split.date + span)]
    for before, after in pairwise(bars):
        if shows_split(before.close, after.close, ratio) and (after.date - before.date).days <= 7:
            return split.date if before.date < split.date <= after.date else after.date
    spans_it = any(a.date < split.date <= b.date and (b.date - a.date).days <= 7 for a, b in pairwise(bars))
    # A download that is already adjusted has no fall either, but its old closes differ from the prices paid.
    closes = ((row, history.close_on(row.date)) for row in earlier)
    as_traded = any(close and not shows_split(_price(row), close, ratio) for row, close in closes)
    return None if spans_it and as_traded else split.date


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
    if not factors and not any(type(row) is Split for _, row, _ in rows):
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
    index, unshown = listed.get(None, (rows[-1][0], None))
    misdated = Doubt(
        index,
        f"the prices of {symbol} do not show the split listed on {unshown.date}; date it by its first trading day"
        if unshown
        else f"a trade in {symbol} is on the wrong side of a split; check the split's date",
    )
    doubt = restated or next((doubt for when, doubt in sorted(doubts.items()) if when > settled), misdated)
    return Count(total / since(price_date), doubt if differs else None)


def sold_out_doubt(ledger: Ledger, symbol: str, history: PriceHistory) -> Doubt | None:
    """An unlisted split before a sale that only seems to close the position: the new shares may still be there."""
    rows = ledger.share_history[symbol]
    opened = max((number + 1 for number, (_, _, left) in enumerate(rows[:-1]) if not left), default=0)
    (index, first, _), (_, last, _) = rows[opened], rows[-1]
    listed = {_same_split(row, history.splits) for _, row, _ in rows if type(row) is Split}
    for when, factor in history.splits.items():
        if first.date < when <= last.date and factor > 1 and is_plain_to_see(factor) and when not in listed:
            close = history.close_on(first.date)
            if not (close and type(first) is Trade and shows_split(close, _price(first), factor)):
                return Doubt(index, _doubt(symbol, when, factor, None))
    return None


def _price(row: Trade) -> Decimal:
    return row.price or row.net_amount / row.shares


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
    if not is_plain_to_see(factor) or not (bar := history.latest(row.date)):
        return False
    return (row.date - bar.date).days <= 7 and abs(_price(row) * factor / bar.close - 1) < Decimal("0.15")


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
