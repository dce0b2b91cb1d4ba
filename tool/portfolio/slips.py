"""Trades whose figures look mistyped. A slipped decimal point makes cost, gain and cash all wrong."""

from collections.abc import Iterator

from tool.book.prices import split_ratio
from tool.core.figures import money
from tool.ledger.account_ledger import Ledger, Problem
from tool.portfolio.prices import Prices
from tool.portfolio.splits import price_of, sold_out_doubt

# Few stocks ever trade at half or twice their close of the same day.
_FAR = 2


def slip_summaries(prices: Prices) -> Iterator[tuple[str, str]]:
    """A line for each account whose figures are in doubt."""
    for name, ledger in prices.household.ledgers.items():
        if found := [*ledger.problems, *slips(ledger, prices), *vanished(ledger, prices)]:
            more = f" (and {len(found) - 1} more; see tool validate)" if found[1:] else ""
            yield name, f"a row looks mistyped or missing: {found[0].message}{more}"


def vanished(ledger: Ledger, prices: Prices) -> Iterator[Problem]:
    for symbol in sorted(ledger.changes.keys() - ledger.held.keys()):
        if doubt := sold_out_doubt(ledger, symbol, prices.filed(symbol)):
            yield Problem("missing-split", doubt.row, "date", doubt.message)


def slips(ledger: Ledger, prices: Prices) -> Iterator[Problem]:
    for symbol in ledger.held:
        history = prices.filed(symbol)
        for change in ledger.changes[symbol]:
            index, row = change.row, change.trade
            if row is None:
                continue
            paid = row.net_amount
            if row.amount is not None and row.price:
                gross = row.shares * row.price
                if abs(paid - gross) > row.fees + gross / 20 + 25:
                    message = f"the amount, which counts, is {money(paid)}, but shares times price is {money(gross)}"
                    yield Problem("unlikely-price", index, "amount", message)
                    continue
            each = price_of(row)
            close = history.close_on(row.date) if each and history.currency == "USD" else None
            if close and not close / _FAR < each < close * _FAR:
                restated = each * split_ratio(history.splits, row.date)
                if not close / _FAR < restated < close * _FAR:
                    message = (
                        f"{symbol} closed at {money(close)} on {row.date}, but this trade is at {money(each)}"
                    )
                    yield Problem("unlikely-price", index, "price" if row.price else "amount", message)
