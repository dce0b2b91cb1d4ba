"""What following or refusing has gained, in dollars.

Buy for $1,000 what is worth $1,300 when the index has risen 10%: following gained $200. Had the plan's purchase been
refused, refusing would have lost that $200. A sale is the same with the signs turned.
"""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import cache, cached_property
from typing import NamedTuple

from tool.book.verdicts import GivenVerdict, comes_after, planned_by_symbol
from tool.calibration.significance import FEWEST_SYMBOLS
from tool.core import calendar
from tool.core.doubts import Doubt, all_of
from tool.core.figures import cents
from tool.core.names import counted
from tool.ledger.lots import ZERO
from tool.portfolio.companies import companies
from tool.portfolio.decided_trades import Made, trades_from
from tool.portfolio.performance import returns
from tool.portfolio.performance.index import Index, NoLevel
from tool.portfolio.performance.summary import benchmarks_of
from tool.portfolio.prices import Prices
from tool.scoring.verdict_notes import FollowedUp

# A price this far from the day's close is of other shares, or mistyped.
_FURTHEST = Decimal("1.4")


class VerdictGain(NamedTuple):
    """`size` is the dollars traded or turned down. With no `gain`, `missing` says why."""

    size: Decimal | None = None
    gain: Decimal | None = None
    since: date | None = None
    until: date | None = None
    missing: str | None = None
    doubt: str | None = None


class Tally(NamedTuple):
    """Of the verdicts of one kind. `gain` is of those that are `measured`."""

    verdicts: int
    measured: int
    gain: Decimal | None
    provisional: bool
    too_short: str | None


class _Bet(NamedTuple):
    """It gains on a rise if `sign` is 1. With no `shares`, `amount` buys them at the day's close."""

    company: str | None
    day: date
    sign: int
    amount: Decimal
    shares: Decimal | None = None
    ends: date = date.max


class VerdictGains:
    def __init__(self, record: Sequence[FollowedUp], prices: Prices) -> None:
        self.benchmark = benchmarks_of(prices.book.policy)[0]
        self._record, self._prices = record, prices
        self._known = companies(prices.book, prices.day)
        self._first = min((each.given.run.date for each in record), default=prices.day)
        self._index = cache(lambda symbol, start: Index(symbol, prices, start))
        self._plan = cache(planned_by_symbol)

    @property
    def method(self) -> str:
        return (
            f"A gain is your trade, or the opposite of the plan's trade that you refused, against the same money in "
            f"{self.benchmark}, with dividends and before tax."
        )

    @cached_property
    def gains(self) -> list[VerdictGain]:
        """In the order of the record."""
        return [self._gain(each) for each in self._record]

    def tally(self, verdict: str) -> Tally:
        own = [
            (each.verdict.symbol, gain)
            for each, gain in zip(self._record, self.gains, strict=True)
            if each.verdict.verdict == verdict
        ]
        measured = [(symbol, each) for symbol, each in own if each.gain is not None]
        if not measured:
            return Tally(len(own), 0, None, False, None)
        days = [day for _, each in measured for day in (each.since, each.until) if day]
        symbols, too_short = len({symbol for symbol, _ in measured}), returns.too_short(min(days), max(days))
        if symbols < FEWEST_SYMBOLS and not too_short:
            too_short = f"a record of {counted(symbols, 'symbol')} is too short to tell skill from luck"
        gain = sum((each.gain or ZERO for _, each in measured), ZERO)
        return Tally(len(own), len(measured), gain, any(each.doubt for _, each in measured), too_short)

    def _gain(self, followed_up: FollowedUp) -> VerdictGain:
        given = followed_up.given
        if given.given.verdict == "deferred":
            return VerdictGain(missing="it was deferred")
        bets = [*map(self._made, followed_up.matched), *self._turned_down(given)]
        if not bets:
            return VerdictGain(missing="no trade gives it a size")
        size, since = cents(sum((bet.amount for bet in bets), ZERO)), min(bet.day for bet in bets)
        try:
            gains, ends, doubts = zip(*map(self._outcome, bets), strict=True)
        except NoLevel as lack:
            return VerdictGain(size, since=since, missing=str(lack))
        doubt = str(all_of(found)) if (found := list(filter(None, doubts))) else None
        return VerdictGain(size, cents(sum(gains, ZERO)), since, max(ends), doubt=doubt)

    def _made(self, made: Made) -> _Bet:
        changes = self._prices.household.ledgers[made.account].changes[made.symbol]
        fills = (each.trade for each in changes if each.trade and each.trade.date == made.date)
        amount = sum(
            (each.net_amount for each in fills if each.type == made.side and not each.reinvested), ZERO
        )
        company = self._known.named(made.symbol, made.date)
        return _Bet(company, made.date, 1 if made.side == "buy" else -1, amount, made.shares)

    def _turned_down(self, verdict: GivenVerdict) -> Iterator[_Bet]:
        """It ends when the trade is made after all, or refused again, so that no day counts twice."""
        company = self._known.named(verdict.symbol, verdict.run.date)
        for side, day, amount in self._refused(verdict):
            again = (
                start for run, start in self._refusals.get((company, side), ()) if run > verdict.run.name
            )
            made = (each for each in self._trades.get((company, side), ()) if comes_after(verdict.run, each))
            ends = max(day, min([*again, *made], default=date.max))
            yield _Bet(company, day, -1 if side == "buy" else 1, amount, ends=ends)

    def _refused(self, verdict: GivenVerdict) -> Iterator[tuple[str, date, Decimal]]:
        """Each trade of the sealed plan: its side, the first close that it could have had, and its amount."""
        if verdict.given.verdict == "refused":
            for trade in self._plan(verdict.run).get(verdict.symbol, ()):
                if trade.side != verdict.promised:
                    yield trade.side, calendar.sale_day(max(trade.day, verdict.day)), trade.amount

    @cached_property
    def _refusals(self) -> dict[tuple[str | None, str], list[tuple[str, date]]]:
        found: dict[tuple[str | None, str], list[tuple[str, date]]] = {}
        for verdict in (each.given for each in self._record):
            company = self._known.named(verdict.symbol, verdict.run.date)
            for side, day, _ in self._refused(verdict):
                found.setdefault((company, side), []).append((verdict.run.name, day))
        return found

    @cached_property
    def _trades(self) -> dict[tuple[str | None, str], list[date]]:
        found: dict[tuple[str | None, str], list[date]] = {}
        for each in trades_from(self._prices.household, self._first):
            found.setdefault((self._known.named(each.symbol, each.date), each.side), []).append(each.date)
        return found

    def _outcome(self, bet: _Bet) -> tuple[Decimal, date, Doubt | None]:
        """The gain, the day of the close that it is measured to, and why that close is in doubt."""
        if bet.company is None:
            raise NoLevel("another company has taken its ticker")
        prices, end = self._prices, min(bet.ends, self._prices.day)
        last = prices.close(bet.company, end)
        if last is None or last.date < bet.day:
            raise NoLevel(f"no close of {bet.company} is stored since {bet.day}")
        if last.unusable:
            raise NoLevel(last.unusable)
        grown = self._growth(bet.company, bet.day, last.date)
        worth = bet.amount
        if bet.shares and (first := prices.close(bet.company, bet.day)):
            worth = bet.shares * first.price
            if not worth / _FURTHEST < bet.amount < worth * _FURTHEST:
                raise NoLevel(f"the price of the trade of {bet.day} is far from that day's close")
        lead = worth * grown - bet.amount * self._growth(self.benchmark, bet.day, last.date)
        return bet.sign * lead, last.date, last.stale

    def _growth(self, symbol: str, first: date, last: date) -> Decimal:
        # One series serves every verdict, unless an early close is in doubt.
        start = first if self._prices.doubt(symbol, self._first) else self._first
        return 1 + Decimal(self._index(symbol, start).return_of(first, last))
