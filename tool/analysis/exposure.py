"""Groups of holdings whose weight together says how much rides on one thing."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tool.analysis.risk import Risk
from tool.book.models.run import Watched
from tool.portfolio.limits import with_role


class Group(NamedTuple):
    kind: str
    name: str
    symbols: list[str]


def priced_stocks(risk: Risk, watched: Mapping[str, Watched]) -> list[str]:
    """Largest first. Funds are left out, as they are from the limits."""
    portfolio = risk.portfolio
    return [
        symbol
        for symbol in with_role(portfolio.positions, watched, "stock")
        if portfolio.positions[symbol].value
    ]


def groups(risk: Risk, watched: Mapping[str, Watched]) -> Iterator[Group]:
    stocks = priced_stocks(risk, watched)
    if stocks:
        yield Group("top", "1", stocks[:1])
    if len(stocks) >= 5:
        yield Group("top", "5", stocks[:5])
    for number, (symbols, _) in enumerate(risk.clusters, 1):
        yield Group("cluster", str(number), symbols)
    theses: dict[str, list[str]] = {}
    for symbol in risk.portfolio.positions:
        for slug in watched[symbol].theses:
            theses.setdefault(slug, []).append(symbol)
    for slug, symbols in sorted(theses.items()):
        yield Group("thesis", slug, symbols)
