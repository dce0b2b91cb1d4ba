"""One period's gain and returns, and those of the same flows in each benchmark."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal

from tool.core.figures import cents, six_digits
from tool.ledger.lots import ZERO
from tool.portfolio.performance import returns
from tool.portfolio.performance.flows import Flows
from tool.portfolio.performance.index import Index, NoLevel
from tool.portfolio.performance.past_values import Unpriced
from tool.portfolio.performance.rows import Benchmark, Figures, PathPoint, Period
from tool.portfolio.prices import Prices

_NO_FIGURES: Figures = {"value": None, "gain": None, "twr": None, "twr_total": None, "mwr": None}
_HEADLINES = ("gain", "twr", "mwr")
_NO_RATE = "no single rate turns the deposits into the value"


def _grown(amounts: dict[date, Decimal], levels: dict[date, float]) -> Decimal:
    return cents(Decimal(returns.grown(amounts, levels)))


class MeasuredPeriod:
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
