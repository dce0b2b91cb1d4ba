"""Which closes the returns need, so that a gather can fetch them."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import date

from tool.portfolio.performance.flows import Flows
from tool.portfolio.performance.past_values import CLOSE_LASTS
from tool.portfolio.prices import Prices


def price_spans(prices: Prices) -> dict[str, tuple[date, date]]:
    """The first and last day on which each symbol, held or sold, has to be valued."""
    flows = Flows(prices, None)
    days = [*flows.days, flows.end]
    spans: dict[str, tuple[date, date]] = {}
    for values in flows.symbols.values():
        later = days[bisect_left(days, min(holding.days[0] for holding in values.holdings)) :]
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


def prices_needed(prices: Prices, benchmarks: Sequence[str]) -> dict[str, date]:
    """The first day of prices that each symbol needs for every figure to be had."""
    days = Flows(prices, None).days
    needed = {symbol: first for symbol, (first, _) in price_spans(prices).items()}
    return needed | dict.fromkeys(benchmarks, min(days, default=prices.day) - CLOSE_LASTS)
