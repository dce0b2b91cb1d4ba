"""What following or refusing has gained, in dollars.

Buy for $1,000 what is worth $1,300 when the index has risen 10%: following gained $200. Had the plan's purchase been
refused, refusing would have lost that $200. A sale is the same with the signs turned.
"""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import cache, cached_property
from typing import NamedTuple

from tool.book.models.trade_plan import PlannedTrade
from tool.book.verdicts import GivenVerdict, comes_after, planned_by_symbol
from tool.calibration.significance import FEWEST_SYMBOLS
from tool.core import calendar
from tool.core.doubts import Doubt, all_of
from tool.core.figures import cents
from tool.core.names import counted
from tool.ledger.lots import DUST, ZERO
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
    """It gains on a rise if `sign` is 1. With no `shares`, `amount` buys them at the day's close.

    `undone_at` is the price of the trade that reversed it, on the day that it `ends`.
    """

    company: str | None
    day: date
    sign: int
    amount: Decimal
    shares: Decimal | None = None
    ends: date = date.max
    undone_at: Decimal | None = None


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
        bets = [bet for made in followed_up.matched for bet in self._made(made)]
        bets += self._turned_down(given)
        if not bets:
            return VerdictGain(missing="no trade gives it a size")
        size, since = cents(sum((bet.amount for bet in bets), ZERO)), min(bet.day for bet in bets)
        try:
            gains, ends, doubts = zip(*map(self._outcome, bets), strict=True)
        except NoLevel as lack:
            return VerdictGain(size, since=since, missing=str(lack))
        doubt = str(all_of(found)) if (found := list(filter(None, doubts))) else None
        return VerdictGain(size, cents(sum(gains, ZERO)), since, max(ends), doubt=doubt)

    def _made(self, made: Made) -> Iterator[_Bet]:
        """A bet for each part that was reversed, and one for the rest."""
        company, price = self._known.named(made.symbol, made.date), self._price(made)
        sign, left = 1 if made.side == "buy" else -1, made.shares
        for later, shares in self._reversals.get(made, ()):
            yield _Bet(company, made.date, sign, shares * price, shares, later.date, self._price(later))
            left -= shares
        if left >= DUST:
            yield _Bet(company, made.date, sign, left * price, left)

    def _price(self, made: Made) -> Decimal:
        changes = self._prices.household.ledgers[made.account].changes[made.symbol]
        fills = (each.trade for each in changes if each.trade and each.trade.date == made.date)
        amount = sum(
            (each.net_amount for each in fills if each.type == made.side and not each.reinvested), ZERO
        )
        return amount / made.shares

    @cached_property
    def _reversals(self) -> dict[Made, list[tuple[Made, Decimal]]]:
        """The later trades that undid each, the newest shares first, and how many of its own shares they undid.

        A trade that came of a verdict undoes none: its own gain offsets the earlier one's from that day.
        """
        matched = {made for each in self._record for made in each.matched}
        found: dict[Made, list[tuple[Made, Decimal]]] = {}
        standing: dict[tuple[str, bool], list[tuple[Made, Decimal]]] = {}
        for trade in self._all_trades:
            if (company := self._known.named(trade.symbol, trade.date)) is None:
                continue
            left, opposite = trade.shares, standing.get((company, trade.side != "buy"), [])
            while opposite and left >= DUST and trade not in matched:
                earlier, shares = opposite.pop()
                ratio = self._prices.split_ratio(company, earlier.date, trade.date)
                undone = min(shares, left / ratio)
                found.setdefault(earlier, []).append((trade, undone))
                left -= undone * ratio
                if shares - undone >= DUST:
                    opposite.append((earlier, shares - undone))
            if left >= DUST:
                standing.setdefault((company, trade.side == "buy"), []).append((trade, left))
        return found

    @cached_property
    def _all_trades(self) -> list[Made]:
        return trades_from(self._prices.household, self._first)

    def _turned_down(self, verdict: GivenVerdict) -> Iterator[_Bet]:
        """It ends share by share as the trade is made after all, or when refused again, so no day counts twice."""
        company = self._known.named(verdict.symbol, verdict.run.date)
        unused: dict[Made, Decimal] = {}
        for side, day, amount in self._refused(verdict):
            again = (
                start for run, start in self._refusals.get((company, side), ()) if run > verdict.run.name
            )
            ends = max(day, min(again, default=date.max))
            bet = _Bet(company, day, -1 if side == "buy" else 1, amount, ends=ends)
            for made in self._trades.get((company, side), ()):
                if comes_after(verdict.run, made.date) and made.date < ends and bet.amount:
                    unused.setdefault(made, self._worth_then(made, bet))
                    if part := min(bet.amount, unused[made]):
                        yield bet._replace(amount=part, ends=max(day, made.date))
                        unused[made] -= part
                        bet = bet._replace(amount=bet.amount - part)
            if cents(bet.amount):
                yield bet

    def _worth_then(self, made: Made, bet: _Bet) -> Decimal:
        """A trade's shares at the close that the bet starts from. With no such close, the whole bet."""
        if not (bet.company and (close := self._prices.close(bet.company, bet.day))):
            return bet.amount
        earlier, later = min(made.date, close.date), max(made.date, close.date)
        split = self._prices.split_ratio(bet.company, earlier, later)
        return made.shares * close.price * (1 / split if made.date > close.date else split)

    def _refused(self, verdict: GivenVerdict) -> Iterator[tuple[str, date, Decimal]]:
        """Each trade of the sealed plan: its side, the first close that it could have had, and its amount."""
        if verdict.given.verdict == "refused":
            for trade in self._plan(verdict.run).get(verdict.symbol, ()):
                if trade.side != verdict.promised:
                    day = calendar.sale_day(max(trade.day, verdict.day))
                    yield trade.side, day, self._amount(trade, verdict.run.date, day)

    def _amount(self, trade: PlannedTrade, planned: date, day: date) -> Decimal:
        """A purchase would have spent the plan's dollars, and a sale have sold its shares."""
        company = self._known.named(trade.symbol, planned)
        close = self._prices.close(company, day) if company and trade.side == "sell" else None
        if not (company and close) or close.unusable or close.date < planned:
            return trade.amount
        return trade.shares * self._prices.split_ratio(company, planned, close.date) * close.price

    @cached_property
    def _refusals(self) -> dict[tuple[str | None, str], list[tuple[str, date]]]:
        found: dict[tuple[str | None, str], list[tuple[str, date]]] = {}
        for verdict in (each.given for each in self._record):
            company = self._known.named(verdict.symbol, verdict.run.date)
            for side, day, _ in self._refused(verdict):
                found.setdefault((company, side), []).append((verdict.run.name, day))
        return found

    @cached_property
    def _trades(self) -> dict[tuple[str | None, str], list[Made]]:
        found: dict[tuple[str | None, str], list[Made]] = {}
        for each in self._all_trades:
            found.setdefault((self._known.named(each.symbol, each.date), each.side), []).append(each)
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
            _check_price(bet.amount / bet.shares, first.price, bet.day)
        if bet.undone_at is not None and last.date == bet.ends:
            _check_price(bet.undone_at, last.price, bet.ends)
            grown *= bet.undone_at / last.price
        lead = worth * grown - bet.amount * self._growth(self.benchmark, bet.day, last.date)
        return bet.sign * lead, last.date, last.stale

    def _growth(self, symbol: str, first: date, last: date) -> Decimal:
        # One series serves every verdict, unless an early close is in doubt.
        start = first if self._prices.doubt(symbol, self._first) else self._first
        return 1 + Decimal(self._index(symbol, start).return_of(first, last))


def _check_price(price: Decimal, close: Decimal, day: date) -> None:
    if not close / _FURTHEST < price < close * _FURTHEST:
        raise NoLevel(f"the price of the trade of {day} is far from that day's close")
