"""What a run says of the prices that are old or lacking, and of the accounts' doubts."""

from collections.abc import Iterable, Iterator
from datetime import date

from tool.book.models.run import Notice
from tool.core.names import counted
from tool.core.unquoted import unquoted
from tool.ledger import doubts
from tool.net.feed import OFFLINE
from tool.portfolio.holdings import not_analysed
from tool.portfolio.mistyped_trades import mistyped_rows
from tool.portfolio.prices import Prices
from tool.portfolio.valuation import Portfolio
from tool.review.gather.plan import last_close_by
from tool.sources.price_update import PriceUpdate


def why_no_price(update: PriceUpdate, symbol: str, day: date) -> str:
    return update.failures.get(symbol, f"there is no close on or before {day}")


def of_prices(
    update: PriceUpdate, prices: Prices, symbols: Iterable[str], *, offline: bool
) -> Iterator[Notice]:
    for symbol in sorted(symbols):
        if text := _of_price(update, prices, symbol, offline=offline):
            yield Notice(subject=symbol, text=text)


def of_accounts(portfolio: Portfolio, prices: Prices) -> Iterator[Notice]:
    household, ledgers = prices.household, prices.household.ledgers
    for symbol, position in portfolio.positions.items():
        if position.unvalued:
            text = f"held but not valued, because {position.unvalued}; totals cover the priced holdings only"
            yield Notice(subject=symbol, text=text)
        for doubt in position.split_doubts:
            yield Notice(subject=symbol, text=f"its value is provisional: {doubt}")
    for name, text in (*mistyped_rows(prices), *not_analysed(household)):
        yield Notice(subject=name, text=text)
    current = {each.doubt for each in doubts.of_holdings(ledgers)}
    current.update(doubts.of_year(ledgers.values(), "income", household.through.year))
    for each in doubts.every(ledgers, household.sales):
        if each.doubt in current:
            yield Notice(subject=each.account, text=str(each.doubt))
    for text in portfolio.cash_warnings():
        yield Notice(subject="portfolio", text=text)


def _of_price(update: PriceUpdate, prices: Prices, symbol: str, *, offline: bool) -> str | None:
    if unquoted(symbol):
        close = prices.close(symbol)
        return str(close.stale) if close and close.stale else None
    day = prices.household.through
    last, failure = update.histories[symbol].latest(day), update.failures.get(symbol)
    if last is None:
        return f"no price: {why_no_price(update, symbol, day)}"
    if last.date < last_close_by(day):
        age = counted((day - last.date).days, "day")
        why = failure or (OFFLINE.cause if offline else "the source has no later close")
        return f"the stored price is {age} old, from {last.date}: {why}"
    if symbol in update.mismatched:
        return f"the stored prices were used unconfirmed: {failure}"
    return None
