"""A dividend or a split on shares that the account never had shows that its rows start too late."""

from datetime import date, timedelta
from decimal import Decimal

from tool.book.models.account import CashRow, Count, Split, is_money_fund
from tool.core.doubts import Doubt
from tool.core.figures import quantity
from tool.ledger.account_ledger import Change, Ledger
from tool.ledger.counts import is_usual_split
from tool.ledger.lots import DUST, cast_doubt
from tool.ledger.sales import Sale

# A dividend is paid weeks after the day that earned it, and a foreign one months after.
_PAID_WITHIN = timedelta(120)
# Hardly any share pays this much of its price at once.
_MOST_PAID = Decimal("0.25")
# Below it, the shares may be a stock dividend, which has any ratio.
_LEAST_SPLIT = Decimal("1.25")


def unexplained_dividend(ledger: Ledger, row: CashRow) -> bool:
    """Asked as the row is played."""
    if row.type != "dividend" or not row.symbol or not row.id or row.amount <= 0:
        return False
    changes = ledger.changes.get(row.symbol)
    if not changes or (changes[-1].left < DUST and changes[-1].date < row.date - _PAID_WITHIN):
        return True
    # Shares bought on the day that it is paid did not earn it.
    if changes[0].trade and changes[0].date == row.date:
        return True
    return row.kind not in ("long_term_gain", "short_term_gain") and _is_too_large(row, changes)


def _is_too_large(dividend: CashRow, changes: list[Change]) -> bool:
    """For all that was ever bought, if that was recent enough for its cost to tell its value."""
    if changes[0].date < dividend.date - timedelta(365):
        return False
    most = Decimal(0)
    for change in changes:
        if not change.trade or not change.trade.net_amount:
            return False
        most += change.trade.net_amount * _MOST_PAID if change.moved > 0 else 0
        if most >= dividend.amount:
            return False
    return True


def doubt_history(ledger: Ledger, dividends: list[CashRow], sales: list[Sale]) -> None:
    for symbol, row in {row.symbol or "": row for row in reversed(dividends)}.items():
        if (
            _is_counted(ledger, symbol, row.date - _PAID_WITHIN)
            or _is_cash(ledger, symbol)
            or _is_under_another_name(ledger, row)
        ):
            continue
        doubt = Doubt(
            f"{ledger.name} had a dividend from {symbol} on {row.date}, when no row gives it those shares",
            "import its positions with --opening, or its earlier history",
        )
        _doubt_holding(ledger, symbol, row.date, doubt, sales, row.date - _PAID_WITHIN)
    for index, split in enumerate(ledger.account.transactions):
        if type(split) is Split and split.id and (odd := _of_odd_split(ledger, index, split)):
            _doubt_holding(ledger, split.symbol, split.date, odd, sales, date.min)


def _of_odd_split(ledger: Ledger, index: int, split: Split) -> Doubt | None:
    """A broker gives only the shares added, so those added to older shares pass for a larger ratio."""
    if split.ratio or split.shares or not split.added:
        return None
    played = (each.ratio for each in ledger.changes.get(split.symbol, ()) if each.row == index and each.ratio)
    ratio = next(played, None)
    if ratio is None or ratio <= _LEAST_SPLIT:
        return None
    held = split.added / (ratio - 1)
    if is_usual_split(held, split.added) or _is_counted(ledger, split.symbol, date.min):
        return None
    return Doubt(
        f"the split of {split.symbol} on {split.date} added {quantity(split.added)} shares to the "
        f"{quantity(held)} that {ledger.name} shows, which is no usual ratio",
        "import its positions with --opening, or its earlier history, or give the split the `shares` held before it",
    )


def _doubt_holding(
    ledger: Ledger, symbol: str, day: date, doubt: Doubt, sales: list[Sale], since: date
) -> None:
    ledger.doubt(day, doubt, "shares", symbol=symbol)
    for sale in sales:
        if sale.lot.holder is ledger.lots.get(symbol) and sale.sold >= since and not sale.reported:
            cast_doubt(doubt, [sale])


def _is_counted(ledger: Ledger, symbol: str, since: date) -> bool:
    """Whether the broker has since given a count that agrees, if only by leaving the symbol out of its positions."""
    if any(
        each.confirmed and not each.ratio and each.date >= since for each in ledger.changes.get(symbol, ())
    ):
        return True
    counts = [row for row in ledger.account.transactions if type(row) is Count and row.date >= since]
    days = {row.date for row in counts if not row.symbol and (row.id or row.type == "opening")}
    return bool(days - {row.date for row in counts if row.symbol == symbol and row.type == "balance"})


def _is_cash(ledger: Ledger, symbol: str) -> bool:
    """A money-market fund, which a broker may sweep cash into with no row."""
    trades = [change.trade for change in ledger.changes.get(symbol, ()) if change.trade]
    at_par = bool(trades) and all(abs(each.net_amount / each.shares - 1) < Decimal("0.01") for each in trades)
    return at_par or is_money_fund(symbol)


def _is_under_another_name(ledger: Ledger, dividend: CashRow) -> bool:
    """Brokers print today's ticker on old rows, and pay on shares whose transfer they date a little later."""
    for row in ledger.account.transactions:
        if row.type in ("rename", "merger") and dividend.symbol in (row.symbol, getattr(row, "to", None)):
            return True
        is_near = abs(row.date - dividend.date) <= timedelta(7)
        if row.type in ("transfer_in", "opening") and row.symbol == dividend.symbol and is_near:
            return True
    return False
