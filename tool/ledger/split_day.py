"""Whether a trade that is listed before a split on its day is in the old shares or the new.

A split's first day trades in the new shares, and brokers list its rows in any order. But a split may also be dated the
evening before, after a sale of old shares. The counts or the price tell which.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from math import log, sqrt

from tool.book.models.account import Account, Count, Exchange, Split, Trade, Transaction
from tool.book.prices import PriceHistory
from tool.core.doubts import Doubt
from tool.ledger.account_ledger import SAME_COUNT, Ledger
from tool.ledger.counts import USUAL_RATIOS, Counted, before, is_usual_split
from tool.ledger.lots import cast_doubt
from tool.ledger.market_splits import SplitPrices
from tool.ledger.sales import Sale

_NEAR, _RECENT = timedelta(10), timedelta(120)
_POSTED_WITHIN = timedelta(5)


def with_splits_on_first_days(accounts: Mapping[str, Account], prices: SplitPrices) -> dict[str, Account]:
    """A broker may post a split days after the new shares began to trade. Date it by the first such trade."""
    dated = dict(accounts)
    for name, account in accounts.items():
        rows = list(account.transactions)
        for index, row in enumerate(rows):
            if type(row) is Split and row.id and (day := _first_new_trade(rows, row, prices)):
                rows[index] = row.model_copy(update={"date": day})
                dated[name] = account.model_copy(update={"transactions": rows})
    return dated


def _first_new_trade(rows: Sequence[Transaction], split: Split, prices: SplitPrices) -> date | None:
    own = [row for row in rows if row.symbol in (None, split.symbol) or type(row) is Exchange]
    recent = [row for row in own if row.symbol and split.date - _POSTED_WITHIN <= row.date < split.date]
    days = sorted({row.date for row in recent if type(row) is Trade})
    if not days or split.shares or any(type(row) in (Count, Split) for row in recent):
        return None
    history = prices(split.symbol)
    for first in history.splits if history else ():
        if abs(first - split.date) <= _NEAR:
            return next((day for day in days if day >= first), None)

    def fits(day: date) -> bool:
        held = Counted(split.symbol).after(before(own, day))
        return bool(split.added and is_usual_split(held, split.added))

    def has_new_price(day: date) -> bool:
        ratio = _ratio(split, Counted(split.symbol).after(before(own, day)))
        trade = next(row for row in recent if type(row) is Trade and row.date == day)
        others = [row for row in rows if row is not split and not day <= row.date < split.date]
        return bool(
            ratio and _by_price(trade, ratio, list(_old_prices(others, len(others), split, ratio, None)))
        )

    fits_as_posted = fits(split.date)
    return next(
        (day for day in reversed(days) if fits(day) and (not fits_as_posted or has_new_price(day))), None
    )


def in_new_shares(
    rows: Sequence[Transaction], at: int, split: Split, prices: SplitPrices
) -> tuple[list[int], Doubt | None]:
    """The trades to play after the split in row `at`, though they are listed before it."""
    trades = {
        index: row
        for index, row in enumerate(rows[:at])
        if row.date == split.date and type(row) is Trade and row.symbol == split.symbol
    }
    if not trades:
        return [], None
    counted = Counted(split.symbol)
    others = (row for index, row in enumerate(rows[:at]) if row.date == split.date and index not in trades)
    own = [row for row in rows if row.symbol in (None, split.symbol) or type(row) is Exchange]
    morning = counted.after([*before(own, split.date), *others])
    as_listed = counted.after(trades.values(), morning)
    if split.shares and abs(as_listed - morning) > SAME_COUNT:
        return [] if abs(split.shares - as_listed) <= SAME_COUNT else list(trades), None
    ratio, listed_ratio = _ratio(split, morning), _ratio(split, as_listed)
    if (ratio in USUAL_RATIOS) != (listed_ratio in USUAL_RATIOS):
        return list(trades) if ratio in USUAL_RATIOS else [], None
    told = {
        index: _by_price(trade, ratio, list(_old_prices(rows, at, split, ratio, prices(split.symbol))))
        if ratio
        else None
        for index, trade in trades.items()
    }
    if None not in told.values():
        return [index for index, is_new in told.items() if is_new], None
    if as_listed < -SAME_COUNT or all(trade.id for trade in trades.values()):
        # More are sold than there were old shares, or the order is a broker's, which says nothing.
        return [index for index, is_new in told.items() if is_new is not False], None
    return [index for index, is_new in told.items() if is_new], Doubt(
        f"a trade of {split.symbol} is listed before its split of {split.date}, and may be in old shares or new",
        "list it after the split if they are new, or give the split the `shares` held before it",
    )


def raise_doubt(ledger: Ledger, split: Split, doubt: Doubt, sales: list[Sale]) -> None:
    lots = ledger.lots_of(split.symbol)
    cast_doubt(doubt, lots.open)
    for sale in sales:
        if sale.sold == split.date and sale.lot.holder is lots:
            cast_doubt(doubt, [sale])


def _ratio(split: Split, held: Decimal) -> Fraction | None:
    if split.ratio or not split.added or min(held, held + split.added) <= 0:
        return split.ratio
    return Fraction(held + split.added) / Fraction(held)


def _old_prices(
    rows: Sequence[Transaction], at: int, split: Split, ratio: Fraction, prices: PriceHistory | None
) -> Iterator[tuple[date, float]]:
    """What an old share cost on other days, as far as the next split either way."""
    for day in prices.splits if prices else ():
        if prices and abs(day - split.date) <= _NEAR and (bar := prices.latest(day - timedelta(1))):
            yield bar.date, float(bar.close)
    same = [(index, row) for index, row in enumerate(rows) if row.symbol == split.symbol]
    splits = [row.date for index, row in same if type(row) is Split and index != at]
    for index, row in same:
        first, last = sorted((row.date, split.date))
        if type(row) is Trade and row.net_amount and not any(first <= day <= last for day in splits):
            if row.date < split.date:
                yield row.date, float(row.net_amount / row.shares)
            elif row.date > split.date or index > at:
                yield row.date, float(row.net_amount / row.shares) * float(ratio)


def _by_price(trade: Trade, ratio: Fraction, old_prices: list[tuple[date, float]]) -> bool | None:
    """Whether it is in new shares. None unless just one reading is a move that a stock makes in the time."""
    if not old_prices or not trade.net_amount:
        return None
    day, old = min(old_prices, key=lambda each: abs(each[0] - trade.date))
    likely_move = 0.1 + 0.6 * sqrt(abs((day - trade.date).days) / 365)
    move = log(float(trade.net_amount / trade.shares) / old)
    fits_old, fits_new = abs(move) <= likely_move, abs(move + log(ratio)) <= likely_move
    # A stock splits because it has moved far, so a price of long ago may be near that of a new share.
    if fits_old == fits_new or (fits_old and abs(day - trade.date) > _RECENT):
        return None
    return fits_new
