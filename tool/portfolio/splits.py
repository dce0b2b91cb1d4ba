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

from tool.book.models.account import Trade
from tool.book.prices import Bar, PriceHistory, is_plain_to_see, shows_split, split_ratio
from tool.core.figures import plain, rounded
from tool.ledger.account_ledger import Change, Ledger
from tool.ledger.lots import DUST, ZERO
from tool.ledger.market_splits import SAME_SPLIT_DAYS

ONE = Decimal(1)
# Dated this near, two splits are one even if their ratios differ.
_ANY_RATIO_DAYS = 10


class CountDoubt(NamedTuple):
    row: int
    message: str


class Count(NamedTuple):
    """Shares in the units of the price that will value them, and why that count is in doubt, if it is."""

    shares: Decimal
    doubt: CountDoubt | None


def share_splits(marked: dict[date, Decimal], accounts: Iterable[list[Change]]) -> dict[date, Decimal]:
    """A price file's splits, but for those that an account knows to be spin-offs."""
    listed = [change for changes in accounts for change in changes if change.ratio]
    splits = {_same_split(change, marked) for change in listed if change.ratio != 1}
    spinoffs = {_same_split(change, marked) for change in listed if change.ratio == 1} - splits
    return {day: ratio for day, ratio in marked.items() if day not in spinoffs}


def unmarked_splits(changes: list[Change], history: PriceHistory) -> dict[date, Decimal]:
    """Splits that some account lists and the price file does not mark, each on the day that the price fell.

    One that the closes plainly do not show is left out: it was listed before its first day, or never happened.
    """
    unmarked: dict[date, Decimal] = {}
    for split in changes:
        if not split.ratio or split.ratio == 1:
            continue
        known = history.splits | unmarked
        if _same_split(split, known) is None or _has_own_step(split.date, split.ratio, history, known):
            earlier = [change.trade for change in changes if change.trade and change.date < split.date]
            if when := _day_in_prices(split.date, split.ratio, history, earlier):
                unmarked[when] = split.ratio
    return unmarked


def _has_own_step(listed: date, ratio: Decimal, history: PriceHistory, known: Iterable[date]) -> bool:
    """Whether the closes show it on its very day, well apart from every known split: a stock can split twice."""
    before, after = history.latest(listed - timedelta(1)), history.earliest(listed)
    if not before or not after or (after.date - before.date).days > 7 or not is_plain_to_see(ratio):
        return False
    is_apart = all(abs((day - listed).days) > _ANY_RATIO_DAYS for day in known)
    return is_apart and abs(before.close / after.close / ratio - 1) < Decimal("0.2")


def _day_in_prices(listed: date, ratio: Decimal, history: PriceHistory, earlier: list[Trade]) -> date | None:
    if not is_plain_to_see(ratio):
        return listed
    span = timedelta(SAME_SPLIT_DAYS)
    bars = map(Bar.from_row, history.between(listed - span, listed + span))
    steps = [(before, after) for before, after in pairwise(bars) if (after.date - before.date).days <= 7]
    for before, after in sorted(steps, key=lambda step: abs(step[1].date - listed)):
        if shows_split(before.close, after.close, ratio):
            return listed if before.date < listed <= after.date else after.date
    # A download that is already adjusted has no fall either, but its old closes differ from the prices paid.
    closes = ((price_of(trade), history.close_on(trade.date)) for trade in earlier)
    as_traded = any(paid and close and not shows_split(paid, close, ratio) for paid, close in closes)
    return (
        None if as_traded and any(before.date < listed <= after.date for before, after in steps) else listed
    )


def count_shares(
    changes: list[Change],
    symbol: str,
    history: PriceHistory,
    unmarked: dict[date, Decimal],
    price_date: date,
    day: date,
) -> Count:
    factors = history.splits | unmarked
    listed = {_same_split(change, factors): change for change in changes if change.ratio}
    if not factors and not listed:
        return Count(changes[-1].left, None)

    doubts: dict[date, CountDoubt] = {}
    for when, factor in list(factors.items()):
        split = listed.get(when)
        if split and split.ratio and (split.confirmed or split.ratio == 1 or _agree(split.ratio, factor)):
            factors[when] = split.ratio
        elif when <= day:
            doubts[when] = CountDoubt((split or changes[0]).row, _doubt(symbol, when, factor, bool(split)))

    def since(start: date) -> Decimal:
        return split_ratio(factors, start)

    # Everything is counted in shares of after the last split, then brought back to the price's day.
    total, settled, restated = ZERO, changes[0].date, None
    for change in changes:
        if not change.ratio and (change.confirmed or not change.left):
            # Selling out, or a statement's count, settles every doubt before it.
            total, settled, restated = change.left * since(change.date), change.date, None
        elif change.moved:
            precedes_split = (
                change.date in unmarked and change.date in listed and change.row < listed[change.date].row
            )
            factor = since(change.date - timedelta(precedes_split))
            if change.trade and _is_restated(change.trade, history, factor):
                factor, restated = ONE, CountDoubt(change.row, _restated(change.trade))
            total += change.moved * factor
    # A split that the account lists before the price shows it has not reached the price yet.
    early = prod((factors[when] for when in listed if when and when > day), start=ONE)
    differs = abs(total / since(day) * early - changes[-1].left) >= DUST
    unlisted = (doubt for when, doubt in sorted(doubts.items()) if when > settled)
    doubt = (
        restated
        or next(unlisted, None)
        or _repeated(symbol, changes)
        or _misdated(symbol, listed.get(None), changes[-1])
    )
    return Count(total / since(price_date), doubt if differs else None)


def sold_out_doubt(ledger: Ledger, symbol: str, history: PriceHistory) -> CountDoubt | None:
    """An unlisted split before a sale that only seems to close the position: the new shares may still be there."""
    changes = ledger.changes[symbol]
    if not changes or changes[-1].confirmed or not history.splits:
        return None
    opened = max((number + 1 for number, change in enumerate(changes[:-1]) if not change.left), default=0)
    first = next((change for change in reversed(changes[opened:]) if change.confirmed), changes[opened])
    listed = {_same_split(change, history.splits) for change in changes if change.ratio}
    for when, factor in history.splits.items():
        if (
            first.date < when <= changes[-1].date
            and factor > 1
            and is_plain_to_see(factor)
            and when not in listed
        ):
            close, paid = history.close_on(first.date), first.trade and price_of(first.trade)
            if not (close and paid and shows_split(close, paid, factor)):
                return CountDoubt(first.row, _doubt(symbol, when, factor, False))
    return None


def price_of(trade: Trade) -> Decimal:
    return trade.price or trade.net_amount / trade.shares


def _agree(ratio: Decimal, factor: Decimal) -> bool:
    return abs(ratio / factor - 1) < Decimal("0.01")


def _same_split(split: Change, factors: dict[date, Decimal]) -> date | None:
    for when in sorted(factors, key=lambda when: abs(when - split.date)):
        days = abs((when - split.date).days)
        if days <= (SAME_SPLIT_DAYS if _agree(split.ratio or ONE, factors[when]) else _ANY_RATIO_DAYS):
            return when
    return None


def _is_restated(trade: Trade, history: PriceHistory, factor: Decimal) -> bool:
    """Whether a trade was typed as brokers show old lots: in today's shares, at a price divided to match."""
    if not is_plain_to_see(factor) or not (bar := history.latest(trade.date)):
        return False
    return (trade.date - bar.date).days <= 7 and abs(price_of(trade) * factor / bar.close - 1) < Decimal(
        "0.15"
    )


def _doubt(symbol: str, when: date, factor: Decimal, is_listed: bool) -> str:
    ratio = f"1:{plain(rounded(1 / factor, 4))}" if factor < 1 else plain(rounded(factor, 4))
    if is_listed:
        return (
            f"the prices of {symbol} show a split of {ratio} on {when}, but the account lists another ratio"
        )
    return (
        f"{symbol} had a split or a spin-off on {when} that the account does not list; if it was a split, add "
        f"{{date: {when}, type: split, symbol: {symbol}, ratio: {ratio}}}; if a spin-off, add a spinoff row"
    )


def _repeated(symbol: str, changes: list[Change]) -> CountDoubt | None:
    for first, second in pairwise(change for change in changes if change.ratio and change.ratio != 1):
        if first.ratio == second.ratio and (second.date - first.date).days <= SAME_SPLIT_DAYS:
            message = f"a split of {symbol} is listed on {first.date} and again on {second.date}"
            return CountDoubt(second.row, f"{message}; if it split once, delete one row")
    return None


def _misdated(symbol: str, unshown: Change | None, last: Change) -> CountDoubt:
    if unshown:
        message = f"the prices of {symbol} do not show the split listed on {unshown.date}"
        return CountDoubt(
            unshown.row, f"{message}; date it by its first trading day, and write a reverse split as 1:10"
        )
    return CountDoubt(
        last.row, f"a trade in {symbol} is on the wrong side of a split; check the split's date"
    )


def _restated(trade: Trade) -> str:
    return (
        f"the {trade.type} of {trade.symbol} on {trade.date} is priced as after a later split; "
        "give the shares and price as traded, and list the split"
    )
