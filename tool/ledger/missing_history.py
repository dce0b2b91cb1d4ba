"""A dividend on shares that the account never had shows that its rows start too late."""

from datetime import date, timedelta
from decimal import Decimal

from tool.book.models.account import CashRow, Count, is_money_fund
from tool.core.doubts import Doubt
from tool.ledger.account_ledger import Ledger
from tool.ledger.lots import DUST
from tool.ledger.sales import Sale

# A dividend is paid weeks after the day that earned it, and a foreign one months after.
_PAID_WITHIN = timedelta(120)


def unexplained_dividend(ledger: Ledger, row: CashRow) -> bool:
    """Asked as the row is played."""
    if row.type != "dividend" or not row.symbol or not row.id or row.amount <= 0:
        return False
    changes = ledger.changes.get(row.symbol)
    return not changes or (changes[-1].left < DUST and changes[-1].date < row.date - _PAID_WITHIN)


def doubt_history(ledger: Ledger, dividends: list[CashRow], sales: list[Sale]) -> None:
    for symbol, row in {row.symbol or "": row for row in reversed(dividends)}.items():
        if (
            _is_counted(ledger, symbol, row.date)
            or _is_cash(ledger, symbol)
            or _is_under_another_name(ledger, row)
        ):
            continue
        doubt = Doubt(
            f"{ledger.name} had a dividend from {symbol} on {row.date}, when no row gives it those shares",
            "import its positions with --opening, or its earlier history",
        )
        ledger.doubt(row.date, doubt, "shares", symbol=symbol)
        for sale in sales:
            if (
                sale.lot.holder is ledger.lots.get(symbol)
                and sale.sold >= row.date - _PAID_WITHIN
                and not sale.reported
            ):
                sale.doubt = sale.doubt or doubt


def _is_counted(ledger: Ledger, symbol: str, paid: date) -> bool:
    """Whether the broker has since given a count that agrees, if only by leaving the symbol out of its positions."""
    since = paid - _PAID_WITHIN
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
