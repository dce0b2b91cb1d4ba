"""How today's weights would have fared over the last 252 daily returns, with dividends. Cash earns nothing."""

from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, pairwise
from math import dist, fsum, hypot, sqrt
from operator import mul
from typing import NamedTuple

from tool.book.models.run import Watched
from tool.core import calendar
from tool.core.names import counted, some_of
from tool.core.unquoted import unquoted
from tool.portfolio.performance.summary import benchmarks_of
from tool.portfolio.prices import NO_PRICE, Prices
from tool.portfolio.series import TRADING_DAYS_A_YEAR, Returns, Series, changes
from tool.portfolio.valuation import Portfolio

CLUSTER_CORRELATION = 0.7
METRICS = ("beta", "volatility", "sharpe", "max_drawdown")
_MOST_CLUSTERS = 3
# Of the year, in one price file and in all of them together.
MOST_MISSING_DAYS = 10
_MOST_MISSING_IN_ALL = 50

# A figure, or the reason why there is none.
Figure = float | str
# What a dollar had become, by the number of the trading day. A day with no close is left out.
Levels = dict[int, float]
# Holdings, each with its weight.
Mix = list[tuple[float, Levels]]


class Cluster(NamedTuple):
    symbols: list[str]
    value: Decimal


class Risk:
    def __init__(
        self, portfolio: Portfolio, watched: Mapping[str, Watched], prices: Prices, day: date
    ) -> None:
        self.portfolio = portfolio
        self.market = benchmarks_of(prices.book.policy)[0]
        self._prices = prices
        self._day = day
        self._levels: dict[str, Levels | str] = {}
        risky = [
            symbol
            for symbol, position in portfolio.positions.items()
            if position.value is not None and watched[symbol].role != "cash"
        ]
        # A fund's close often comes a day late, so the year ends on the last day that every fresh price has.
        ends = filter(None, map(self._fresh_through, [*risky, self.market]))
        self.days = [calendar.trading_day_through(min(ends, default=day))]
        for _ in range(TRADING_DAYS_A_YEAR):
            self.days.insert(0, calendar.trading_day_before(self.days[0]))
        found = {symbol: self.levels(symbol) for symbol in risky}
        self._leave_out_the_gappiest(found)
        self.covered = {symbol: each for symbol, each in found.items() if not isinstance(each, str)}
        self._shared_days = self._days_shared_by(self.covered.values())
        self.left_out = {
            **{symbol: each.unvalued for symbol, each in portfolio.positions.items() if each.unvalued},
            **dict.fromkeys(portfolio.unknown_accounts, "the account starts from a later snapshot"),
            **{symbol: each for symbol, each in found.items() if isinstance(each, str)},
        }
        self.covered_value = portfolio.priced_value - portfolio.value_of(found.keys() - self.covered.keys())

    def _fresh_through(self, symbol: str) -> date | None:
        if unquoted(symbol):
            return None
        close = self._prices.close(symbol, self._day)
        return (
            close.date if close and close.dollars and not self._prices.filed(symbol).is_money_fund else None
        )

    def levels(self, symbol: str) -> Levels | str:
        """Over the year, or what is lacking."""
        if symbol not in self._levels:
            self._levels[symbol] = self._read_levels(symbol)
        return self._levels[symbol]

    def _read_levels(self, symbol: str) -> Levels | str:
        history, first, last = self._prices.history(symbol), self.days[0], self.days[-1]
        close = self._prices.close(symbol, self._day)
        if close is None:
            return NO_PRICE
        if doubt := close.unusable or close.stale or self._prices.doubt(symbol, first, last):
            return str(doubt)
        if history.date_at(0) > first:
            return f"there are fewer than {TRADING_DAYS_A_YEAR} daily returns"
        levels = list(map(Series(history, first, last).growth.get, self.days))
        if levels.count(None) > MOST_MISSING_DAYS:
            missing = self.days[levels.index(None)]
            return f"the price file has no close on {missing} and {levels.count(None) - 1} other trading days"
        return {index: level for index, level in enumerate(levels) if level is not None}

    def _days_shared_by(self, year: Iterable[Levels]) -> list[int]:
        shared = set(range(len(self.days)))
        for levels in year:
            if len(levels) < len(self.days):
                shared &= levels.keys()
        return sorted(shared)

    def _leave_out_the_gappiest(self, found: dict[str, Levels | str]) -> None:
        """Until the rest have enough days in common."""
        priced = {symbol: each for symbol, each in found.items() if not isinstance(each, str)}
        while len(self.days) - len(self._days_shared_by(priced.values())) > _MOST_MISSING_IN_ALL:
            symbol = min(priced, key=lambda each: len(priced[each]))
            missing = counted(len(self.days) - len(priced.pop(symbol)), "trading day")
            found[symbol] = f"the price file lacks {missing}, and too many are lacking among the holdings"

    def beta_of(self, symbol: str) -> Figure:
        levels = self.levels(symbol)
        return levels if isinstance(levels, str) else self._beta([(1.0, levels)])

    def _beta(self, mix: Mix) -> Figure:
        market = self.levels(self.market)
        if isinstance(market, str):
            return f"{self.market}: {market}"
        days = self._days_shared_by([market, *(levels for _, levels in mix)])
        theirs, ours = (_returns(each, days).deviations for each in ([(1.0, market)], mix))
        if hypot(*theirs) < 1e-9:
            return f"the price of {self.market} did not vary"
        return fsum(map(mul, theirs, ours)) / fsum(map(mul, theirs, theirs))

    def whole(self, risk_free: float) -> dict[str, Figure]:
        if not self.left_out:
            return self.of_covered(risk_free)
        by_reason: dict[str, list[str]] = {}
        for symbol, reason in self.left_out.items():
            by_reason.setdefault(reason, []).append(symbol)
        reasons = [f"{some_of(symbols)}: {reason}" for reason, symbols in by_reason.items()]
        if len(reasons) > 3:
            reasons[3:] = ["and others"]
        return dict.fromkeys(METRICS, "; ".join(reasons))

    def of_covered(self, risk_free: float) -> dict[str, Figure]:
        """As if the holdings left out were not there. `risk_free` is a yearly rate."""
        if not self.covered:
            return dict.fromkeys(METRICS, "no stock or fund is held")
        if self.covered_value <= 0:
            return dict.fromkeys(METRICS, "the portfolio has no value above zero")
        mix = [
            (float(self.portfolio.value_of([symbol]) / self.covered_value), levels)
            for symbol, levels in self.covered.items()
        ]
        returns = _returns(mix, self._shared_days)
        volatility = returns.volatility
        excess = returns.daily_mean * TRADING_DAYS_A_YEAR - risk_free
        # The low point may be on a day that one holding lacks, so here that holding keeps its last close.
        every_day = list(range(len(self.days)))
        daily = _returns([(weight, _carried(levels, every_day)) for weight, levels in mix], every_day).values
        levels = list(accumulate((1 + each for each in daily), mul, initial=1.0))
        return {
            "beta": self._beta(mix),
            "volatility": volatility,
            "sharpe": excess / volatility if volatility > 1e-9 else "the returns did not vary",
            "max_drawdown": min(
                level / peak - 1 for level, peak in zip(levels, accumulate(levels, max), strict=True)
            ),
        }

    @cached_property
    def clusters(self) -> list[Cluster]:
        """Largest holding first, each joins the first group with all of whose members it is correlated."""
        # For centred vectors of length one, distance squared is 2 (1 - correlation), and `dist` runs in C.
        near = sqrt(2 * (1 - CLUSTER_CORRELATION))
        points = {
            symbol: point
            for symbol, levels in self.covered.items()
            if (point := _standardised(_returns([(1.0, levels)], self._shared_days)))
        }
        groups: list[list[str]] = []
        for symbol, point in points.items():
            for group in groups:
                if dist(point, points[group[0]]) <= near and all(
                    dist(point, points[other]) <= near for other in group[1:]
                ):
                    group.append(symbol)
                    break
            else:
                groups.append([symbol])
        found = (Cluster(group, self.portfolio.value_of(group)) for group in groups if group[1:])
        return sorted(found, key=lambda cluster: -cluster.value)[:_MOST_CLUSTERS]


def _returns(mix: Mix, days: list[int]) -> Returns:
    each_holding = [changes([levels[day] for day in days]) for _, levels in mix]
    weights = [weight for weight, _ in mix]
    values = (
        each_holding[0]
        if weights == [1]
        else [fsum(map(mul, weights, period)) for period in zip(*each_holding, strict=True)]
    )
    return Returns(values, [after - before for before, after in pairwise(days)])


def _carried(levels: Levels, days: list[int]) -> Levels:
    last = levels[min(levels)]
    return {day: (last := levels.get(day, last)) for day in days}


def _standardised(returns: Returns) -> tuple[float, ...]:
    """Empty if they do not vary."""
    centred = returns.deviations
    length = hypot(*centred)
    return tuple(each / length for each in centred) if length > 1e-9 else ()


def herfindahl(values: Iterable[Decimal]) -> Decimal:
    """The sum of squared shares: 1 for a single holding, and 1/n for n equal ones."""
    sizes = list(values)
    return sum((size * size for size in sizes), Decimal(0)) / sum(sizes, Decimal(0)) ** 2
