"""The accounts' returns, beside what the same deposits and withdrawals would have made in index funds."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property

from tool.book.models.policy import Policy
from tool.core.figures import cents, six_digits
from tool.ledger.lots import ZERO
from tool.portfolio.performance import returns
from tool.portfolio.performance.caveats import Doubted, caveats, doubts, lagging
from tool.portfolio.performance.flows import Flows
from tool.portfolio.performance.index import Index, NoLevel
from tool.portfolio.performance.past_values import CLOSE_LASTS, Unpriced
from tool.portfolio.performance.rows import Benchmark, Figures, PathPoint, Performance, Period
from tool.portfolio.prices import Prices

BENCHMARKS = ("SPY", "QQQ")
_NO_FIGURES: Figures = {"value": None, "gain": None, "twr": None, "twr_total": None, "mwr": None}
_HEADLINES = ("gain", "twr", "mwr")
_NO_RATE = "no single rate turns the deposits into the value"


def benchmarks_of(policy: Policy) -> tuple[str, ...]:
    """The first is the market for beta. A sample book has no real prices, so its own fund stands in."""
    return (policy.benchmark,) if policy.sample else BENCHMARKS


def price_spans(prices: Prices) -> dict[str, tuple[date, date]]:
    """The first and last day on which each symbol, held or sold, has to be valued."""
    flows = Flows(prices, None)
    days = [*flows.days, flows.end]
    spans: dict[str, tuple[date, date]] = {}
    for values in flows.symbols.values():
        later = days[bisect_left(days, min(stake.days[0] for stake in values.stakes)) :]
        if first := next((day for day in later if flows.is_needed(values, day)), None):
            last = next(day for day in reversed(later) if flows.is_needed(values, day))
            for company in filter(None, {values.priced_as(first), values.priced_as(last)}):
                known = spans.get(company, (first, last))
                spans[company] = min(first - CLOSE_LASTS, known[0]), max(last, known[1])
    for each in flows.carried:
        if not each.position.contract and (open_days := [day for day in days if each.lots(day)]):
            company = each.priced_as(open_days[-1])
            known = spans.get(company, (open_days[0], open_days[-1]))
            spans[company] = min(open_days[0] - CLOSE_LASTS, known[0]), max(open_days[-1], known[1])
    return spans


def prices_needed(prices: Prices, benchmarks: Sequence[str] = BENCHMARKS) -> dict[str, date]:
    """The first day of prices that each symbol needs for every figure to be had."""
    days = Flows(prices, None).days
    needed = {symbol: first for symbol, (first, _) in price_spans(prices).items()}
    return needed | dict.fromkeys(benchmarks, min(days, default=prices.day) - CLOSE_LASTS)


class Measured:
    """One account, or all, from the close of `since`, or from the first flow, to the day of the prices."""

    def __init__(
        self, prices: Prices, benchmarks: Sequence[str], since: date | None = None, account: str | None = None
    ) -> None:
        self.prices, self._benchmarks, self._account = prices, benchmarks, account
        self.flows = Flows(prices, account)
        self.period = _Period(self.flows, prices, benchmarks, since)
        self._start = self.period.row["since"] or self.flows.end

    @cached_property
    def doubts(self) -> list[Doubted]:
        return list(doubts(self.flows, self.prices, self._start))

    def summary(self, steps: int = 0) -> Performance:
        """Where a figure is missing for want of old prices, `recent` has all of them for the longest period that can.

        With `steps`, `path` has the values along the way, for the first of the two periods that has any.
        """
        flows, prices, period, start = self.flows, self.prices, self.period, self._start
        later = _first_measurable(flows, start) if period.lacks_prices else None
        recent = _Period(flows, prices, self._benchmarks, later) if later else None
        charted = recent if recent and not period.amounts else period
        return {
            **period.row,
            "path": list(charted.path(steps)) if steps else [],
            "recent": recent.row if recent else None,
            "too_short": returns.too_short(start, flows.end) if period.row["since"] else None,
            "doubts": list(dict.fromkeys(str(each.doubt) for each in self.doubts)),
            "caveats": [
                *caveats(prices.household, flows, start, self._account),
                *lagging(flows, prices, self._benchmarks),
            ],
        }


def _first_measurable(flows: Flows, start: date) -> date | None:
    day = flows.end
    with suppress(Unpriced):
        for day in [flows.end, *reversed(flows.days)]:
            flows.value(day)
            flows.amount(day)
        day = start
    day = max(day, start)
    while day < flows.end:
        try:
            flows.value(day)
        except Unpriced as lack:
            # Asking after that symbol alone spares valuing all the others on each day.
            while day < flows.end and not _has_value(flows, lack.symbol, day):
                day += timedelta(1)
        else:
            return day
    return None


def _has_value(flows: Flows, symbol: str, day: date) -> bool:
    try:
        if symbol in flows.symbols:
            flows.symbols[symbol].value(day)
        for each in flows.carried:
            if each.symbol == symbol:
                each.value(day)
    except Unpriced:
        return False
    return True


def _grown(amounts: dict[date, Decimal], levels: dict[date, float]) -> Decimal:
    return cents(Decimal(returns.grown(amounts, levels)))


class _Period:
    """From the close of `since`, or from the first flow, to the end."""

    def __init__(self, flows: Flows, prices: Prices, benchmarks: Sequence[str], since: date | None) -> None:
        self.flows = flows
        self.end = flows.end
        self.since = since if since and flows.days and since >= flows.days[0] else None
        self.days = [day for day in flows.days if not self.since or day > self.since]
        start = self.since or next(iter(self.days), None)
        self.lacks_prices = False
        self.missing: dict[str, str] = {}
        self.row: Period = {
            "since": start,
            "date": self.end,
            "annualised": bool(start and returns.is_annualised(start, self.end)),
            "start_value": None,
            "net_deposits": None,
            **_NO_FIGURES,
            "benchmarks": [],
            "missing": self.missing,
        }
        self.indexes = [Index(symbol, prices, start or self.end) for symbol in benchmarks]
        self.amounts = amounts = (
            self._measure(start) if start else self._lack(_HEADLINES, "no money has been put in by this date")
        )
        self.row["benchmarks"] = [self._benchmark(index, prices, amounts) for index in self.indexes]

    def path(self, steps: int) -> Iterator[PathPoint]:
        """On evenly spaced days: the value, the money put in, and what that was worth in each benchmark."""
        if not self.amounts:
            return
        start = min(self.amounts)
        for day in sorted({start + (self.end - start) * step // steps for step in range(steps + 1)}):
            try:
                value = self.flows.value(day)
            except Unpriced:
                continue
            paid = {on: amount for on, amount in self.amounts.items() if on <= day}
            funds = {}
            for index, row in zip(self.indexes, self.row["benchmarks"], strict=True):
                with suppress(NoLevel):
                    if not row["missing"]:
                        funds[index.symbol] = _grown(paid, {on: index.level(on) for on in [*paid, day]})
            yield {"date": day, "value": value, "put_in": sum(paid.values(), ZERO), "funds": funds}

    def _lack(self, names: Sequence[str], reason: object) -> dict[date, Decimal]:
        self.lacks_prices |= isinstance(reason, Unpriced)
        self.missing.update(dict.fromkeys(names, str(reason)))
        return {}

    def _measure(self, start: date) -> dict[date, Decimal]:
        """Returns the flows, with the starting value as the first. Empty if they are not known."""
        flows = self.flows
        try:
            value = flows.value(self.end)
            start_value = flows.value(start) if self.since else cents(ZERO)
            amounts = {start: start_value} | {day: flows.amount(day) for day in self.days}
        except Unpriced as lack:
            return self._lack(_HEADLINES, lack)
        put_in = sum(amounts.values(), ZERO)
        self.row["start_value"], self.row["net_deposits"] = start_value, put_in - start_value
        self.row["value"], self.row["gain"] = value, value - put_in
        if (rate := returns.money_weighted(amounts, value, self.end)) is None:
            self._lack(["mwr"], _NO_RATE if start < self.end else "the period is less than a day")
        else:
            self.row["mwr"] = six_digits(rate)
        try:
            total = returns.time_weighted(self._marks(amounts))
        except Unpriced as lack:
            self._lack(["twr"], lack)
            return amounts
        if total is None:
            self._lack(["twr"], "the value fell below zero before a deposit")
        else:
            self.row["twr"] = six_digits(returns.as_reported(total, start, self.end))
            self.row["twr_total"] = six_digits(total)
        return amounts

    def _marks(self, amounts: dict[date, Decimal]) -> Iterator[returns.Mark]:
        flows = self.flows
        for day, amount in ({**amounts, self.end: ZERO} | amounts).items():
            value = flows.value(day)
            fresh_gain = flows.gain_of_purchases(day) if amount > 0 else ZERO
            yield returns.Mark(amount, value, fresh_gain, value != flows.cash(day))

    def _benchmark(self, index: Index, prices: Prices, amounts: dict[date, Decimal]) -> Benchmark:
        symbol = index.symbol
        row: Benchmark = {
            "symbol": symbol,
            **_NO_FIGURES,
            "ahead": None,
            "missing": None,
            "price_only": not prices.is_total_return(symbol),
        }
        if self.row["value"] is None:
            return {**row, "missing": self.missing["gain"]}
        start = min(amounts)
        try:
            levels = {day: index.level(day) for day in [*amounts, self.end]}
        except NoLevel as lack:
            return {**row, "missing": str(lack)}
        value = _grown(amounts, levels)
        total, rate = levels[self.end] / levels[start] - 1, returns.money_weighted(amounts, value, self.end)
        return {
            **row,
            "value": value,
            "gain": value - sum(amounts.values()),
            "ahead": self.row["value"] - value,
            "twr": six_digits(returns.as_reported(total, start, self.end)),
            "twr_total": six_digits(total),
            "mwr": None if rate is None else six_digits(rate),
        }
