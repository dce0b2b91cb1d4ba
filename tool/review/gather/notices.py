"""What a run says of the prices that are old or lacking, and of the accounts' doubts."""

from collections.abc import Iterable, Iterator
from datetime import date

from tool.book.models.run import Notice
from tool.core.doubts import Doubt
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
        if unquoted(symbol):
            if (close := prices.close(symbol)) and close.stale:
                yield _notice(symbol, str(close.stale), close.stale)
        elif text := _of_price(update, prices, symbol, offline=offline):
            yield _notice(symbol, text)


def of_accounts(portfolio: Portfolio, prices: Prices) -> Iterator[Notice]:
    household, ledgers = prices.household, prices.household.ledgers
    for symbol, position in portfolio.positions.items():
        if position.unvalued:
            text = f"held but not valued, because {position.unvalued}; totals cover the priced holdings only"
            unusable = position.close.unusable if position.close else None
            yield _notice(symbol, text, unusable if position.unvalued == str(unusable) else None)
        for doubt in position.split_doubts:
            yield _notice(symbol, f"its value is provisional: {doubt}", Doubt(doubt))
    yield from (_notice(*line) for line in mistyped_rows(prices))
    yield from (_notice(*line) for line in not_analysed(household))
    current = {each.doubt for each in doubts.of_holdings(ledgers)}
    current.update(doubts.of_year(ledgers.values(), "income", household.through.year))
    for each in doubts.every(ledgers, household.sales):
        if each.doubt in current:
            yield _notice(each.account, str(each.doubt), each.doubt)
    for text, of_cash in portfolio.cash_warnings().items():
        yield _notice("portfolio", text, of_cash)


def _notice(subject: str, text: str, told: Doubt | None = None) -> Notice:
    return Notice(subject=subject, text=text, tells=told.clauses if told else [])


def _of_price(update: PriceUpdate, prices: Prices, symbol: str, *, offline: bool) -> str | None:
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
