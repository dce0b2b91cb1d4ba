"""Facts about what is held: values, weights, sectors, drift, and the limits on them."""

from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal

from tool.book.models.policy import Policy
from tool.book.models.run import Watched
from tool.core.doubts import Doubt
from tool.core.names import some_of
from tool.facts.model import (
    DAYS,
    RATIO,
    SHARES,
    USD,
    Fact,
    absent,
    by_id,
    inherit_doubts,
    measured,
    over_priced,
)
from tool.ledger.lots import ZERO
from tool.portfolio.limits import industries, sectors, with_role
from tool.portfolio.valuation import Portfolio, Position

LEDGER_BATCH = "accounts"
POLICY_BATCH = "policy"
_VALUE = "portfolio/value"
_CASH = "portfolio/cash"


def policy_facts(policy: Policy, day: date) -> Iterator[Fact]:
    limits = policy.limits
    for name, label, value, unit in (
        ("max_position", "Largest weight of one stock", limits.max_position, RATIO),
        ("max_sector", "Largest weight of one sector", limits.max_sector, RATIO),
        ("min_cash", "Smallest weight of cash", limits.min_cash, RATIO),
        ("max_price_age_days", "Oldest price fit for a buy", Decimal(limits.max_price_age_days), DAYS),
    ):
        yield measured(f"policy/{name}", label, value, unit, day, batch=POLICY_BATCH)


class PortfolioFacts:
    def __init__(
        self, portfolio: Portfolio, watched: Mapping[str, Watched], policy: Policy, day: date
    ) -> None:
        self.portfolio = portfolio
        self.watched = watched
        self.targets = policy.targets
        self.day = day
        self.no_total = f"there is no value for {some_of(portfolio.unvalued)}" if portfolio.unvalued else None
        self.total_id = over_priced(_VALUE) if self.no_total else _VALUE
        doubted = [symbol for symbol, position in portfolio.positions.items() if position.doubt]
        self.doubt = Doubt(f"see {some_of(doubted)}") if doubted else None

    def __iter__(self) -> Iterator[Fact]:
        return iter(inherit_doubts(by_id(self._all())).values())

    def _all(self) -> Iterator[Fact]:
        if self.portfolio.cash_by_account:
            yield from self._totals()
            yield from self._sectors()
        else:
            yield absent(_VALUE, "Portfolio value", "no account has a transaction by this date")
        for position in self.portfolio.positions.values():
            yield from self._position(position)
        for symbol in self.targets:
            yield from self._drift(symbol)

    def _totals(self) -> Iterator[Fact]:
        portfolio, label = self.portfolio, "Portfolio value, with cash"
        inputs = [*self._values(list(portfolio.positions)), _CASH]
        total = measured(
            _VALUE, label, portfolio.priced_value, USD, self.day, inputs=inputs, doubt=self.doubt
        )
        yield from self.whole_or_priced(total)
        yield measured(_CASH, "Cash", portfolio.cash, USD, self.day, batch=LEDGER_BATCH)
        funds = with_role(portfolio.positions, self.watched, "cash")
        yield from self.weight(
            "portfolio/cash_weight", "Weight of cash and cash funds", funds, with_cash=True
        )

    def _sectors(self) -> Iterator[Fact]:
        for id, symbols in sectors(self.portfolio.positions, self.watched).items():
            yield from self.weight(id, f"Weight of {self.watched[symbols[0]].sector} stocks", symbols)
        for id, symbols in industries(self.portfolio.positions, self.watched).items():
            yield from self.weight(id, f"Weight of {self.watched[symbols[0]].industry} stocks", symbols)

    def _position(self, position: Position) -> Iterator[Fact]:
        symbol, day = position.symbol, self.day
        yield measured(f"{symbol}/shares", "Shares held", position.shares, SHARES, day, batch=LEDGER_BATCH)
        if position.basis is None:
            yield absent(f"{symbol}/cost_basis", "Cost basis", "the basis of some of its lots is not known")
        else:
            yield measured(f"{symbol}/cost_basis", "Cost basis", position.basis, USD, day, batch=LEDGER_BATCH)
        if position.value is None or position.price is None:
            yield absent(f"{symbol}/value", "Value", position.unvalued or "")
            yield absent(f"{symbol}/weight", "Weight", position.unvalued or "")
            return
        inputs = [f"{symbol}/shares", f"{symbol}/close"]
        yield measured(
            f"{symbol}/value", "Value", position.value, USD, day, inputs=inputs, doubt=position.doubt
        )
        yield from self.weight(f"{symbol}/weight", "Weight", [symbol])
        if position.basis is None:
            return
        gain, inputs = position.value - position.basis, [f"{symbol}/value", f"{symbol}/cost_basis"]
        yield measured(f"{symbol}/gain", "Unrealised gain", gain, USD, day, inputs=inputs)
        if position.basis:
            yield measured(
                f"{symbol}/gain_pct",
                "Unrealised gain on cost",
                gain / position.basis,
                RATIO,
                day,
                inputs=inputs,
            )

    def _drift(self, symbol: str) -> Iterator[Fact]:
        target = measured(
            f"{symbol}/target", "Target weight", self.targets[symbol], RATIO, self.day, batch=POLICY_BATCH
        )
        position = self.portfolio.positions.get(symbol)
        weight = self.portfolio.weight(position.value if position else ZERO)
        id, label = f"{symbol}/drift", "Weight less its target"
        yield target
        if weight is None:
            yield absent(id, label, self.no_total or "the portfolio has no value above zero")
        else:
            inputs = [f"{symbol}/weight", target.id] if position else [target.id]
            yield measured(id, label, weight - self.targets[symbol], RATIO, self.day, inputs=inputs)

    def weight(self, id: str, label: str, symbols: list[str], *, with_cash: bool = False) -> Iterator[Fact]:
        portfolio = self.portfolio
        if portfolio.priced_value <= 0:
            yield absent(id, label, self.no_total or "the portfolio has no value above zero")
            return
        part = portfolio.value_of(symbols) + (portfolio.cash if with_cash else ZERO)
        inputs = [
            *self._values(symbols),
            *[_CASH] * with_cash,
            self.total_id,
        ]
        yield from self.whole_or_priced(
            measured(id, label, part / portfolio.priced_value, RATIO, self.day, inputs=inputs)
        )

    def _values(self, symbols: list[str]) -> list[str]:
        return [f"{symbol}/value" for symbol in symbols if self.portfolio.positions[symbol].value is not None]

    def whole_or_priced(self, fact: Fact) -> Iterator[Fact]:
        """A total that leaves a holding out must not pass for the whole, so it gets another id."""
        if self.no_total:
            yield absent(fact.id, fact.label, self.no_total)
            yield fact._replace(id=over_priced(fact.id), label=f"{fact.label} (priced holdings only)")
        else:
            yield fact
