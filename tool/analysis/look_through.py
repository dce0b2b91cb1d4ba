"""How much rides on each stock and sector, held directly and through funds, and how much cannot be seen."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from tool.book.funds import Fund, FundReport
from tool.book.models.run import Watched
from tool.book.models.security import Security
from tool.book.reader import Book
from tool.core.doubts import Doubt
from tool.core.names import some_of
from tool.core.unquoted import DEBTS, unquoted
from tool.ledger.lots import ZERO
from tool.portfolio.companies import companies
from tool.portfolio.limits import Allocation, Limit
from tool.portfolio.valuation import Portfolio

_OLDEST_REPORT = timedelta(366)
_LARGEST = 10
_MOST_OVERLAPS = 10


class Exposure(NamedTuple):
    """Of a stock or a sector, in dollars."""

    name: str
    direct: Decimal
    through_funds: Decimal

    @property
    def value(self) -> Decimal:
        return self.direct + self.through_funds


class Overlap(NamedTuple):
    """`share` adds up, for each stock, the smaller of its weights in the two funds."""

    funds: tuple[str, str]
    share: Decimal


def funds_among(
    symbols: Iterable[str], watched: Mapping[str, Watched], securities: Mapping[str, Security]
) -> list[str]:
    """A core holding counts as a fund unless it is known to be a stock or a bond."""

    def is_fund(symbol: str) -> bool:
        role, kind = watched[symbol].role, securities[symbol].type if symbol in securities else ""
        if role == "cash" or unquoted(symbol) in DEBTS:
            return False
        return kind in ("etf", "mutualfund") or (role == "core" and kind != "equity")

    return list(filter(is_fund, symbols))


class LookThrough:
    def __init__(
        self,
        book: Book,
        day: date,
        portfolio: Portfolio,
        watched: Mapping[str, Watched],
        securities: Mapping[str, Security],
        stored: Mapping[str, Fund],
    ) -> None:
        self._day, self._watched, self._companies = day, watched, companies(book, day)
        self.portfolio = portfolio
        self._allocation = Allocation.of(portfolio, watched, book.policy.limits)
        every_fund = funds_among(watched, watched, securities)
        self.funds = [symbol for symbol in portfolio.positions if symbol in every_fund]
        found = {symbol: self._report(symbol, stored.get(symbol, Fund())) for symbol in self.funds}
        self.reports = {symbol: each for symbol, each in found.items() if isinstance(each, FundReport)}
        self.why_unseen = {symbol: each for symbol, each in found.items() if isinstance(each, str)}
        self.own_stocks = [
            symbol
            for symbol, each in watched.items()
            if each.role != "cash" and symbol not in every_fund and not unquoted(symbol)
        ]
        self._shares: dict[str, dict[str, Decimal]] = {}
        self.stocks, self.sectors, self.no_sector = self._add_up()

    def _report(self, symbol: str, fund: Fund) -> FundReport | str:
        if unquoted(symbol):
            return "a plan's fund files no report of its holdings"
        if symbol in self._companies.priced_by_hand:
            return "it is priced by hand, so SEC is not asked"
        if (report := fund.known_on(self._day)) is None:
            return fund.why_none or f"no weekly review has stored a report filed by {self._day}"
        if self._day - report.held_on > _OLDEST_REPORT:
            return f"its last report, of {report.held_on}, is over a year old"
        return report

    def _add_up(self) -> tuple[dict[str, Exposure], list[Exposure], Decimal]:
        in_funds: dict[str, Decimal] = defaultdict(Decimal)
        by_sector: dict[str, Decimal] = defaultdict(Decimal)
        # The book's own sector for a stock comes first, so that no stock is in two.
        sector_of = {each: self._watched[each].sector for each in self.own_stocks}
        for fund, report in self.reports.items():
            value, own = self._value(fund), self._own_symbols(report.held_on)
            shares = self._shares[fund] = defaultdict(Decimal)
            for sector, stocks in report.stocks.items():
                for ticker, share in stocks.items():
                    if symbol := own.get(ticker, ticker):
                        shares[symbol] += share
                        in_funds[symbol] += value * share
                        sector_of[symbol] = sector_of.get(symbol) or sector
                    else:
                        by_sector[sector] += value * share
        direct: dict[str, Decimal] = defaultdict(Decimal)
        held = {symbol: self._value(symbol) for symbol in self.own_stocks}
        found = [Exposure(each, held.get(each, ZERO), in_funds.get(each, ZERO)) for each in sector_of]
        for each in found:
            direct[sector_of[each.name]] += each.direct
            by_sector[sector_of[each.name]] += each.through_funds
        sectors = [Exposure(name, direct[name], value) for name, value in by_sector.items() if name]
        return (
            {each.name: each for each in _largest_first(found)},
            _largest_first(each for each in sectors if each.value),
            direct[""] + by_sector[""],
        )

    def _own_symbols(self, on: date) -> dict[str, str]:
        """The book's symbol for each ticker of that day."""
        return {
            ticker.replace("-", "."): symbol
            for symbol in self.own_stocks
            for ticker in (symbol, *self._companies.tickers_in(symbol, on))
        }

    def _value(self, symbol: str) -> Decimal:
        return self._allocation.value_of([symbol])

    def is_priced(self, symbol: str) -> bool:
        position = self.portfolio.positions.get(symbol)
        return position is None or position.value is not None

    @property
    def is_measured(self) -> bool:
        return bool(self.funds) and self.portfolio.priced_value > 0

    @property
    def unseen(self) -> Decimal:
        """Dollars in funds with no report, in stocks with no ticker, and in derivatives and funds of funds."""
        inside = (self._value(fund) * (each.unmatched + each.other) for fund, each in self.reports.items())
        return sum(inside, self._allocation.value_of(self.why_unseen))

    @property
    def bonds(self) -> Decimal:
        return sum((self._value(fund) * each.bonds for fund, each in self.reports.items()), ZERO)

    @property
    def doubt(self) -> Doubt | None:
        """Every exposure is then only the least that it can be."""
        partly = [
            fund for fund, each in self.reports.items() if not (each.is_settled and self.is_priced(fund))
        ]
        if unseen := [*self.why_unseen, *partly]:
            return Doubt(f"more may be in {some_of(unseen, 2)}")
        return None

    def largest(self) -> list[Exposure]:
        return [each for each in self.stocks.values() if each.value > 0 and self.is_priced(each.name)][
            :_LARGEST
        ]

    def past_limits(self) -> list[tuple[Limit, Exposure]]:
        """Those that only the funds take past a limit. It is no breach: limits are on what is held directly."""
        groups: dict[Limit, Iterable[Exposure]] = {
            "max_position": self.stocks.values(),
            "max_sector": self.sectors,
        }
        is_over = self._allocation.is_over
        breached = {(each.limit, each.name) for each in self._allocation.breaches()}
        return [
            (limit, each)
            for limit, exposures in groups.items()
            for each in exposures
            if each.through_funds > 0 and is_over(limit, each.value) and (limit, each.name) not in breached
        ]

    def overlaps(self) -> list[Overlap]:
        found = []
        for pair in combinations(sorted(self._shares), 2):
            one, other = (self._shares[fund] for fund in pair)
            common = (max(ZERO, min(one[each], other[each])) for each in one.keys() & other.keys())
            found.append(Overlap(pair, sum(common, ZERO)))
        return sorted((each for each in found if each.share), key=lambda each: -each.share)[:_MOST_OVERLAPS]


def _largest_first(exposures: Iterable[Exposure]) -> list[Exposure]:
    return sorted(exposures, key=lambda each: (-each.value, each.name))
