"""Trades whose figures look mistyped. A slipped decimal point makes cost, gain and cash all wrong."""

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tool.book.models.account import OptionTrade, Trade
from tool.book.prices import PriceHistory, split_ratio
from tool.core.doubts import Doubt
from tool.core.errors import ToolError
from tool.core.figures import money
from tool.core.unquoted import unquoted
from tool.ledger.account_ledger import Ledger, Problem
from tool.portfolio.prices import Prices
from tool.portfolio.splits import price_of, sold_out_doubt

# Few stocks ever trade at half or twice their close of the same day.
_FAR = Decimal(2)


def mistyped_rows(prices: Prices) -> Iterator[tuple[str, str, Doubt]]:
    """A line for each account whose figures are in doubt, and the doubt that the line gives."""
    for name, ledger in prices.household.ledgers.items():
        if found := [*ledger.problems, *unlikely_prices(ledger, prices), *vanished(ledger, prices)]:
            more = f" (and {len(found) - 1} more; see tool validate)" if found[1:] else ""
            yield name, f"a row looks mistyped or missing: {found[0].message}{more}", Doubt(found[0].message)


def vanished(ledger: Ledger, prices: Prices) -> Iterator[Problem]:
    for symbol in sorted(ledger.changes.keys() - ledger.held.keys()):
        if doubt := sold_out_doubt(ledger, symbol, prices.filed(symbol)):
            yield Problem("missing-split", doubt.row, "date", doubt.message)


class UnlikelyTrade(NamedTuple):
    trade: Trade
    problem: Problem
    # Nothing speaks for its figure, so what is built on it is in doubt.
    is_unvouched: bool
    # The number that its lots carry. None for a sale.
    purchase: int | None

    def doubt(self, account: str) -> Doubt:
        remedy = f"correct that row of {account}"
        if self.trade.price is None or self.trade.amount is None:
            remedy += ", or give it both `price` and `amount` if it is right"
        return Doubt(self.problem.message, remedy)


# The values, the returns and the warnings all ask.
_FOUND: WeakKeyDictionary[Prices, dict[tuple[Ledger, str], list[UnlikelyTrade]]] = WeakKeyDictionary()


def unlikely_prices(ledger: Ledger, prices: Prices) -> Iterator[Problem]:
    held = ledger.held
    for symbol in ledger.changes:
        found = _unlikely_in(ledger, symbol, prices)
        yield from (each.problem for each in found if each.is_unvouched or symbol in held)


def mistyped(ledger: Ledger, symbols: Iterable[str], prices: Prices) -> Iterator[UnlikelyTrade]:
    for symbol in symbols:
        # A broker vouches for the rows that have its id, so their closes need not be read.
        if _has_typed_trades(ledger, symbol):
            yield from (each for each in _unlikely_in(ledger, symbol, prices) if each.is_unvouched)


def _has_typed_trades(ledger: Ledger, symbol: str) -> bool:
    return any(change.trade and not change.trade.id for change in ledger.changes.get(symbol, ()))


def _unlikely_in(ledger: Ledger, symbol: str, prices: Prices) -> list[UnlikelyTrade]:
    found = _FOUND.setdefault(prices, {})
    if (ledger, symbol) not in found:
        found[ledger, symbol] = _find_unlikely(ledger, symbol, prices)
    return found[ledger, symbol]


def _find_unlikely(ledger: Ledger, symbol: str, prices: Prices) -> list[UnlikelyTrade]:
    changes = ledger.changes.get(symbol, [])
    is_held = bool(changes and changes[-1].left)
    if not is_held and (unquoted(symbol) or not _has_typed_trades(ledger, symbol)):
        return []
    found: list[UnlikelyTrade] = []
    far: list[UnlikelyTrade] = []
    # Each trade's price over its day's close.
    ratios: list[Decimal] = []
    for change in changes:
        index, row = change.row, change.trade
        if row is None or (row.id and not is_held):
            continue
        paid, has_both = row.net_amount, row.amount is not None and bool(row.price)
        if has_both and abs(paid - (gross := row.shares * (row.price or 0))) > row.fees + gross / 20 + 25:
            message = (
                f"the amount of the {row.type} of {symbol} on {row.date}, which counts, is {money(paid)}, "
                f"but shares times price is {money(gross)}"
            )
            problem = Problem("unlikely-price", index, "amount", message)
            found.append(UnlikelyTrade(row, problem, not row.id, change.purchase))
            continue
        # After a rename, the closes are under the company's new ticker.
        ticker = prices.identity.today(symbol, row.date)
        if not (ticker and (history := _dollar_closes(prices, ticker))):
            continue
        if not ((each := price_of(row)) and (close := history.close_on(row.date))):
            continue
        ratios.append(ratio := each / close)
        if _is_near(ratio) or _is_near(ratio * split_ratio(history.splits, row.date)):
            continue
        message = f"{symbol} closed at {money(close)} on {row.date}, but this trade is at {money(each)}"
        problem = Problem("unlikely-price", index, "price" if row.price else "amount", message)
        is_explained = (
            row.id or has_both or _is_at_a_set_price(ledger, row) or _is_vouched_for(history, row.date)
        )
        is_adjusted = _is_near(ratio / prices.split_ratio(ticker, row.date))
        far.append(UnlikelyTrade(row, problem, not (is_explained or is_adjusted), change.purchase))
    # Where every trade is off alike, it is the closes that are of other shares.
    if ratios[1:] and len(far) == len(ratios) and _is_near(max(ratios) / min(ratios)):
        far = [each._replace(is_unvouched=False) for each in far]
    return sorted(found + far, key=lambda each: (each.trade.date, each.problem.row))


def _dollar_closes(prices: Prices, ticker: str) -> PriceHistory | None:
    try:
        history = prices.filed(ticker)
    except ToolError:
        # Whatever needs those closes refuses the file. The gains on other symbols do not.
        return None
    return history if history.currency == "USD" else None


def _is_near(ratio: Decimal) -> bool:
    return 1 / _FAR < ratio < _FAR


def _is_vouched_for(history: PriceHistory, day: date) -> bool:
    """A `split` of 1 says that the day's prices are real."""
    bar = history.latest(day)
    return bar is not None and bar.split == 1


def _is_at_a_set_price(ledger: Ledger, row: Trade) -> bool:
    """A stock plan's price, or an option's strike."""
    options = (each for each in ledger.account.transactions if type(each) is OptionTrade)
    return row.is_espp or any((each.symbol, each.terms.strike) == (row.symbol, row.price) for each in options)
