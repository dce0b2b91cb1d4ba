"""What a reader of the returns should know: what they leave out, and why they may be off."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.account import CashRow, Trade, Transfer
from tool.book.prices import Bar
from tool.core.doubts import Doubt
from tool.core.figures import cents, money
from tool.core.names import some_of
from tool.core.unquoted import PRICE_LASTS_DAYS, unquoted
from tool.ledger.account_ledger import Ledger
from tool.ledger.household import Household
from tool.ledger.lots import ZERO
from tool.portfolio.holdings import not_analysed
from tool.portfolio.mistyped_trades import mistyped, vanished
from tool.portfolio.performance.flows import Flows
from tool.portfolio.performance.past_values import PastValues
from tool.portfolio.prices import Prices
from tool.portfolio.valuation import Portfolio

# From its ex-date, a dividend is paid within about this long.
_PAID_WITHIN = timedelta(45)
_SLOWEST_TRANSFER = timedelta(90)


class DoubtOfGain(NamedTuple):
    """`symbols` are those whose gains it touches: none for the cash alone, and None for every part."""

    doubt: Doubt
    symbols: Collection[str] | None = None

    def touches(self, tickers: set[str]) -> bool:
        """With no tickers, whether it touches the cash."""
        if self.symbols is None:
            return True
        return not tickers.isdisjoint(self.symbols) if tickers else not self.symbols


def lagging(flows: Flows, prices: Prices, benchmarks: Sequence[str]) -> Iterator[str]:
    held = (
        values.history.latest(flows.end) for values in flows.symbols.values() if values.is_held(flows.end)
    )
    newest = max((bar.date for bar in held if bar), default=date.min)
    for symbol in benchmarks:
        close = prices.close(symbol)
        if close and close.date < newest:
            yield f"The last close of {symbol} is from {close.date}, and your newest from {newest}"
        if close and not prices.is_total_return(symbol):
            yield f"The price file of {symbol} has no dividend, so its return is of the price alone"


def caveats(household: Household, flows: Flows, start: date, account: str | None) -> Iterator[str]:
    for name, ledger in household.ledgers.items():
        if ledger.starts_on and account in (None, name):
            yield f"{name} is left out: it starts from a later snapshot"
    for name in sorted({each.position.account for each in flows.carried if each.position.contract}):
        yield f"{name}: an open option is carried at its premium, so its gain counts on the day that it ends"
    for name, joined in flows.joined.items():
        if joined >= start and (joined > start or min(flows.ledgers[name].cash_by_day) < joined):
            yield f"The account {name} counts from its snapshot of {joined}, as a deposit of its value then"
    for name, _ in not_analysed(household):
        if name in flows.ledgers:
            yield f"{name}: options, bonds and other assets are left out; their cash counts as put in or taken out"


def doubts(flows: Flows, prices: Prices, start: date) -> Iterator[DoubtOfGain]:
    closes = {
        symbol: prices.close(symbol) for symbol, values in flows.symbols.items() if values.is_held(flows.end)
    }
    if stale := [symbol for symbol, close in closes.items() if close and close.stale]:
        yield DoubtOfGain(
            Doubt(f"the last close of {some_of(stale, 3)} is older than the policy allows"), stale
        )
    for symbol, values in flows.symbols.items():
        if unquoted(symbol) and symbol not in stale and (day := _unpriced_day(flows, values, start)):
            cause = (
                f"{symbol} has no price within {PRICE_LASTS_DAYS} days of {day}, so a distant one stands in"
            )
            yield DoubtOfGain(Doubt(cause), [symbol])
    yield from _of_accounts(flows, start)
    yield from _slow_transfers(flows, prices.household, start)
    for day, closed in flows.unseen_closes.items():
        if day >= start:
            yield from (DoubtOfGain(each.doubt, [each.symbol]) for each in closed)
    for name, ledger in flows.ledgers.items():
        for unlikely in mistyped(ledger, ledger.changes, prices):
            if unlikely.trade.date >= start:
                yield DoubtOfGain(unlikely.doubt(name), [unlikely.trade.symbol])
        for each in ledger.unsettled:
            if "shares" in each.about or ("returns" in each.about and each.day >= start):
                yield DoubtOfGain(each.doubt, [each.symbol] if each.symbol else None)
    if unlisted := _unlisted_dividends(flows, start, beside_unnamed=False):
        cause = (
            f"about {money(cents(sum(unlisted.values(), ZERO)))} of dividends of {some_of(unlisted, 3)} "
            "are in the prices but in no account, so your gain is too low"
        )
        yield DoubtOfGain(Doubt(cause), unlisted)


def _of_accounts(flows: Flows, start: date) -> Iterator[DoubtOfGain]:
    for name, days in flows.overdrawn.items():
        if days[-1] >= start or flows.ledgers[name].cash <= -1:
            cause = (
                f"{name} was overdrawn, first on {days[0]}; the shortfall counts as a deposit, not as a loan"
            )
            yield DoubtOfGain(Doubt(cause), ())
    for name, days in flows.restated.items():
        if max(days) > start:
            cause = f"{name}: the snapshot of {max(days)} differs from the rows; the difference counts as a deposit"
            yield DoubtOfGain(Doubt(cause))
    for name, symbols in flows.unseen.items():
        cause = (
            f"{name} lists no shares of {some_of(sorted(symbols), 3)}, so their dividends count as deposits"
        )
        yield DoubtOfGain(Doubt(cause), symbols)
    for name, ledger in flows.ledgers.items():
        if ledger.account.earlier_shares_through and flows.joined[name] == date.min:
            cause = f"{name} held shares before its first row, and only those that it later sold are counted"
            yield DoubtOfGain(Doubt(cause))


def _slow_transfers(flows: Flows, household: Household, start: date) -> Iterator[DoubtOfGain]:
    """Shares that left one account, and came to another too late to be taken for the same."""
    paired = {leg.key for pair in household.transfers.pairs for leg in pair}
    legs = [
        (name, row)
        for name, ledger in flows.ledgers.items()
        for index, row in enumerate(ledger.account.transactions)
        if type(row) is Transfer
        and (name, index) not in paired
        and flows.joined[name] < row.date <= flows.end
    ]
    arrived = [(name, row) for name, row in legs if row.type == "transfer_in" and row.date > start]
    for sender, out in legs:
        for receiver, into in arrived if out.type == "transfer_out" and not out.to else ():
            is_alike = sender != receiver and (out.symbol, out.shares) == (into.symbol, into.shares)
            if is_alike and out.date < into.date <= out.date + _SLOWEST_TRANSFER:
                cause = (
                    f"{out.symbol} left {sender} on {out.date} and came to {receiver} on {into.date}, "
                    "and what it made in between is left out"
                )
                yield DoubtOfGain(
                    Doubt(cause, "if they are the same shares, give both rows one date"), [out.symbol]
                )


def of_unnamed_dividends(flows: Flows, start: date) -> Iterator[DoubtOfGain]:
    """They are in the whole gain, but in the wrong part of it."""
    if payers := _unlisted_dividends(flows, start, beside_unnamed=True):
        cause = f"dividends that name no symbol count as cash, though {some_of(payers, 3)} paid some"
        doubt = Doubt(cause, "give those rows their `symbol`")
        yield from (DoubtOfGain(doubt, payers), DoubtOfGain(doubt, ()))


def of_holdings(flows: Flows, portfolio: Portfolio, prices: Prices) -> Iterator[DoubtOfGain]:
    """The counts of shares that are in doubt, which the positions explain."""
    for symbol, position in portfolio.positions.items():
        if position.doubts:
            yield DoubtOfGain(
                Doubt(f"the count of {symbol} is in doubt", "see `tool position list`"), [symbol]
            )
    for name, ledger in flows.ledgers.items():
        if ledger.problems or any(vanished(ledger, prices)):
            yield DoubtOfGain(Doubt(f"the rows of {name} are in doubt", "see `tool validate`"))


def _unpriced_day(flows: Flows, values: PastValues, start: date) -> date | None:
    history = values.history
    for day in (start, *flows.days) if history.rows and not history.is_money_fund else ():
        bar = history.latest(day) or history.earliest(day)
        if day >= start and bar and abs((day - bar.date).days) > PRICE_LASTS_DAYS and values.is_held(day):
            return day
    return None


def _unlisted_dividends(flows: Flows, start: date, *, beside_unnamed: bool) -> dict[str, Decimal]:
    """Of each holding that no dividend of its account names, in the accounts with, or without, one that names none."""
    listed = {name: set(_payers(ledger)) for name, ledger in flows.ledgers.items()}
    listed = {name: payers for name, payers in listed.items() if (None in payers) == beside_unnamed}
    found: dict[str, Decimal] = {}
    for symbol, values in flows.symbols.items():
        holdings = [
            holding for holding in values.holdings if symbol not in listed.get(holding.ledger.name, [symbol])
        ]
        rows = values.history.between(start + timedelta(1), flows.end - _PAID_WITHIN) if holdings else []
        for bar in (Bar.from_row(row) for row in rows if not row.endswith(",,")):
            eve = bar.date - timedelta(1)
            shares = sum(values.shares(holding, holding.rows_through(eve), bar.date) for holding in holdings)
            if shares and bar.dividend:
                found[symbol] = found.get(symbol, ZERO) + shares * bar.dividend
    return dict(sorted(found.items(), key=lambda entry: -entry[1]))


def _payers(ledger: Ledger) -> Iterator[str | None]:
    for row in ledger.account.transactions:
        if (type(row) is CashRow or type(row) is Trade) and row.type in ("dividend", "reinvest"):
            yield row.symbol
