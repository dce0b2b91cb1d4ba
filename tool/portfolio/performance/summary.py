"""The accounts' returns, beside what the same deposits and withdrawals would have made in index funds."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cached_property

from tool.book.models.policy import Policy
from tool.portfolio.performance import returns
from tool.portfolio.performance.caveats import DoubtOfGain, caveats, doubts, lagging
from tool.portfolio.performance.flows import Flows
from tool.portfolio.performance.past_values import Unpriced
from tool.portfolio.performance.period import MeasuredPeriod
from tool.portfolio.performance.rows import Performance
from tool.portfolio.prices import Prices

BENCHMARKS = ("SPY", "QQQ")


def benchmarks_of(policy: Policy) -> tuple[str, ...]:
    """The first is the market for beta. A sample book has no real prices, so its own fund stands in."""
    return (policy.benchmark,) if policy.sample else BENCHMARKS


class Measured:
    """One account, or all, from the close of `since`, or from the first flow, to the day of the prices."""

    def __init__(
        self, prices: Prices, benchmarks: Sequence[str], since: date | None = None, account: str | None = None
    ) -> None:
        self.prices, self._benchmarks, self._account = prices, benchmarks, account
        self.flows = Flows(prices, account)
        self.period = MeasuredPeriod(self.flows, prices, benchmarks, since)
        self._start = self.period.row["since"] or self.flows.end

    @cached_property
    def doubts(self) -> list[DoubtOfGain]:
        return list(doubts(self.flows, self.prices, self._start))

    def summary(self, steps: int = 0) -> Performance:
        """Where a figure is missing for want of old prices, `recent` has all of them for the longest period that can.

        With `steps`, `path` has the values along the way, for the first of the two periods that has any.
        """
        flows, prices, period, start = self.flows, self.prices, self.period, self._start
        later = _first_measurable(flows, start) if period.lacks_prices else None
        recent = MeasuredPeriod(flows, prices, self._benchmarks, later) if later else None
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
