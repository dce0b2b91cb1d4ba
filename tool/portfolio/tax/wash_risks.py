"""What could wash a loss that the ledger cannot show yet, and what must not be bought now."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from decimal import Decimal

from tool.book.models.account import Trade
from tool.book.models.tax import TaxPolicy
from tool.book.prices import Bar, PriceHistory
from tool.core import clock
from tool.core.calendar import sale_day
from tool.core.doubts import Doubt
from tool.core.figures import cents_or_none, money, rounded
from tool.ledger.completeness import completeness_in
from tool.ledger.household import Household
from tool.ledger.lots import ZERO, Lot, total
from tool.ledger.open_positions import OpenPosition
from tool.ledger.sales import Sale
from tool.ledger.washes import WINDOW, safe_from
from tool.portfolio.mistyped_lots import mistyped_lots
from tool.portfolio.prices import Prices
from tool.portfolio.tax.promised_sales import PromisedSale
from tool.portfolio.tax.rows import Barred, Reinvestment
from tool.portfolio.tax.sale_preview import trade_day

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


def unseen_purchases(prices: Prices, symbols: list[str]) -> Iterator[Doubt]:
    """Purchases that the book knows of, but that no account holds today."""
    household = prices.household
    start, end = prices.day - WINDOW, trade_day(prices.day) + WINDOW
    for lot in household.transfers.departed:
        bought = lot.acquired
        if (
            lot.unused
            and bought
            and bought >= start
            and prices.identity.today(lot.holder.symbol, bought) in symbols
        ):
            cause = f"shares bought on {bought} have left {lot.holder.account}"
            yield Doubt(cause, "import the account that they went to")
    today = clock.today()
    for name, ledger in household.ledgers.items():
        for row in ledger.account.transactions:
            if (
                today < row.date <= end
                and type(row) is Trade
                and row.type != "sell"
                and row.symbol in symbols
            ):
                yield Doubt(f"{name} lists a {row.type} of {row.symbol} on {row.date}, which would wash it")


def expected_reinvestments(prices: Prices) -> Iterator[Reinvestment]:
    """Where the last dividend was reinvested, the next is taken to be too, one usual interval later."""
    day = prices.day
    for name, ledger in prices.household.ledgers.items():
        stopped = {prices.identity.meant_by(each): on for each, on in ledger.account.reinvestment_off.items()}
        for symbol in ledger.held:
            trades = (change.trade for change in prices.changes(symbol).get(name, ()))
            days = sorted(
                {each.date for each in trades if each and (each.reinvested or each.type == "reinvest")}
            )
            if days and days[-1] > stopped.get(symbol, date.min):
                expected = days[-1] + (
                    _interval(days) or _interval(_ex_dates(prices.filed(symbol), day)) or _QUARTER
                )
                if day - _DRIFT <= expected <= day + WINDOW + _DRIFT:
                    known = completeness_in(prices.household, name).through or date.min
                    yield {
                        "account": name,
                        "symbol": symbol,
                        "expected": max(expected, day),
                        "is_overdue": sale_day(expected) < min(known, day),
                    }


def risk_of(reinvestment: Reinvestment) -> Doubt:
    """To a loss on its symbol. One that is not overdue keeps a plan from taking the loss."""
    account, symbol = reinvestment["account"], reinvestment["symbol"]
    if reinvestment["is_overdue"]:
        cause = (
            f"a reinvestment of {symbol} in {account} is overdue, and would wash part of the loss if it came"
        )
        return Doubt(cause, "see that it is turned off at the broker")
    return Doubt(
        f"{account} is expected to reinvest a dividend of {symbol} about {reinvestment['expected']}, "
        "which would wash part of the loss",
        f"turn that off at the broker and run `tool account confirm {account} --reinvestment-off {symbol}`, "
        "and the plan can take the loss",
    )


def _ex_dates(history: PriceHistory, day: date) -> list[date]:
    return [bar.date for bar in map(Bar.from_row, history.between(day - timedelta(800), day)) if bar.dividend]


def _interval(days: list[date]) -> timedelta | None:
    # A year-end distribution days after the regular one is not the interval.
    return next((days[-1] - day for day in reversed(days) if days[-1] - day > timedelta(20)), None)


def losses_at_risk(prices: Prices, policy: TaxPolicy) -> dict[str, list[Sale]]:
    """By symbol, the sales that buying it today would wash, or might, where their basis is unknown or in doubt."""
    start, at_risk = prices.day - WINDOW, dict[str, list[Sale]]()
    for sale in reversed(prices.household.sales):
        if sale.sold < start:
            break
        if isinstance(holder := sale.lot.holder, OpenPosition) and holder.contract:
            continue
        is_unsure = (sale.lot.basis is None or sale.doubt) and not sale.is_sure_gain
        may_be_a_loss = is_unsure or sale in mistyped_lots(prices).sales
        if sale.unmatched or (may_be_a_loss and sale.lot.shares):
            # The ledger moves only a known loss to the new ticker.
            sold = sale.symbol if sale.unmatched else prices.identity.today(sale.symbol, sale.sold)
            for symbol in policy.identical_to(sold) if sold else ():
                at_risk.setdefault(symbol, []).insert(0, sale)
    return at_risk


def do_not_buy(prices: Prices, policy: TaxPolicy, promised: Iterable[PromisedSale]) -> list[Barred]:
    """A row a symbol, for the sale whose window ends last."""
    rows: dict[str, Barred] = {}
    for symbol, sales in losses_at_risk(prices, policy).items():
        last, loss = sales[-1], cents_or_none(total(sale.open_loss or None for sale in sales))
        how = "with an unknown basis" if loss is None else f"at a loss of {money(loss)}"
        if any(map(mistyped_lots(prices).doubt_of, sales)):
            loss, how = None, "with a basis that is in doubt"
        shares = rounded(sum((sale.unmatched or sale.lot.shares for sale in sales), ZERO), 9)
        because = f"{last.symbol} was sold on {last.sold} {how}"
        rows[symbol] = _barred(symbol, last, because, shares, loss)
    for sale in promised:
        for symbol in policy.identical_to(sale.symbol):
            if symbol not in rows or rows[symbol]["sold"] < sale.sold:
                because = f"{sale.text}; if you sell after {sale.sold}, the window ends later"
                rows[symbol] = _barred(symbol, sale, because)
    return sorted(rows.values(), key=lambda row: (row["through"], row["symbol"]))


def _barred(
    symbol: str,
    sale: Sale | PromisedSale,
    because: str,
    shares: Decimal | None = None,
    loss: Decimal | None = None,
) -> Barred:
    return {
        "symbol": symbol,
        "through": sale.sold + WINDOW,
        "safe_from": safe_from(sale.sold),
        "sold": sale.sold,
        "sold_as": sale.symbol,
        "account": sale.lot.holder.account if isinstance(sale, Sale) else sale.account,
        "shares": shares,
        "loss": loss,
        "followed_in": None if isinstance(sale, Sale) else sale.run,
        "because": because,
    }
