"""What could wash a loss that the ledger cannot show yet, and what must not be bought now."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta

from tool.book.models.account import Trade
from tool.book.models.tax import TaxPolicy
from tool.book.prices import Bar, PriceHistory
from tool.core import clock
from tool.core.calendar import sale_day
from tool.core.figures import cents_or_none, money, rounded
from tool.ledger.household import Household
from tool.ledger.lots import ZERO, Lot, total
from tool.ledger.sales import Sale
from tool.ledger.washes import WINDOW, safe_from
from tool.portfolio.tax.promised_sales import PromisedSale
from tool.portfolio.tax.sale_preview import Row

_QUARTER = timedelta(91)
# Payment days drift by about this much from one period to the next.
_DRIFT = timedelta(7)


def undated_lots(household: Household, symbols: list[str]) -> list[Lot]:
    """Shares with no purchase date that may have been bought inside the window."""
    holders = (
        ledger.lots[symbol]
        for ledger in household.ledgers.values()
        for symbol in symbols
        if symbol in ledger.lots
    )
    return [lot for lots in holders for lot in lots.bought_on(None) if lot.seen >= household.through - WINDOW]


def unseen_purchases(household: Household, symbols: list[str]) -> Iterator[str]:
    """Purchases that the book knows of, but that no account holds today."""
    start, end = household.through - WINDOW, sale_day(household.through) + WINDOW
    for lot in household.transfers.departed:
        if lot.holder.symbol in symbols and lot.unused and lot.acquired and lot.acquired >= start:
            yield (
                f"shares bought on {lot.acquired} have left "
                f"{lot.holder.account}: import the account that they went to"
            )
    today = clock.today()
    for name, ledger in household.ledgers.items():
        for row in ledger.account.transactions:
            if (
                today < row.date <= end
                and type(row) is Trade
                and row.type != "sell"
                and row.symbol in symbols
            ):
                yield f"{name} lists a {row.type} of {row.symbol} on {row.date}, which would wash it"


def expected_reinvestments(household: Household, prices: Callable[[str], PriceHistory]) -> Iterator[Row]:
    """Where the last dividend was reinvested, the next is taken to be too, one usual interval later."""
    day = household.through
    for name, ledger in household.ledgers.items():
        for symbol in ledger.held:
            trades = (change.trade for change in ledger.changes[symbol])
            days = sorted(
                {each.date for each in trades if each and (each.reinvested or each.type == "reinvest")}
            )
            if days:
                expected = days[-1] + (
                    _interval(days) or _interval(_ex_dates(prices(symbol), day)) or _QUARTER
                )
                if day - _DRIFT <= expected <= day + WINDOW + _DRIFT:
                    yield {"account": name, "symbol": symbol, "expected": max(expected, day)}


def _ex_dates(history: PriceHistory, day: date) -> list[date]:
    return [bar.date for bar in map(Bar.from_row, history.between(day - timedelta(800), day)) if bar.dividend]


def _interval(days: list[date]) -> timedelta | None:
    # A year-end distribution days after the regular one is not the interval.
    return next((days[-1] - day for day in reversed(days) if days[-1] - day > timedelta(20)), None)


def losses_at_risk(household: Household, policy: TaxPolicy) -> dict[str, list[Sale]]:
    """By symbol, the sales that buying it today would wash, or might, where their basis is not known."""
    start, at_risk = household.through - WINDOW, dict[str, list[Sale]]()
    for sale in reversed(household.sales):
        if sale.sold < start:
            break
        if sale.unmatched or (sale.lot.basis is None and sale.lot.shares):
            for symbol in policy.identical_to(sale.symbol):
                at_risk.setdefault(symbol, []).insert(0, sale)
    return at_risk


def do_not_buy(household: Household, policy: TaxPolicy, promised: Iterable[PromisedSale]) -> list[Row]:
    """A row a symbol, for the sale whose window ends last. `followed_in` marks one that is not imported yet."""
    rows: dict[str, Row] = {}
    for symbol, sales in losses_at_risk(household, policy).items():
        last, loss = sales[-1], cents_or_none(total(sale.open_loss or None for sale in sales))
        how = "with an unknown basis" if loss is None else f"at a loss of {money(loss)}"
        rows[symbol] = _barred(symbol, last.sold, last.symbol, last.lot.holder.account) | {
            "shares": rounded(sum(sale.unmatched or sale.lot.shares for sale in sales) + ZERO, 9),
            "loss": loss,
            "because": f"{last.symbol} was sold on {last.sold} {how}",
        }
    for sale in promised:
        for symbol in policy.identical_to(sale.symbol):
            if symbol not in rows or rows[symbol]["sold"] < sale.sold:
                rows[symbol] = _barred(symbol, sale.sold, sale.symbol, sale.account) | {
                    "followed_in": sale.run,
                    "because": f"{sale.text}; if you sell after {sale.sold}, the window ends later",
                }
    return sorted(rows.values(), key=lambda row: (row["through"], row["symbol"]))


def _barred(symbol: str, sold: date, sold_as: str, account: str) -> Row:
    return {
        "symbol": symbol,
        "through": sold + WINDOW,
        "safe_from": safe_from(sold),
        "sold": sold,
        "sold_as": sold_as,
        "account": account,
        **dict.fromkeys(("shares", "loss", "followed_in")),
    }
