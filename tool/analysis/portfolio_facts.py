"""Facts about what is held: values, weights, sectors, and the limits on them."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal

from tool.book.models.policy import Policy
from tool.book.models.run import Watched
from tool.core.doubts import all_of
from tool.core.names import some_of
from tool.facts.declared import Declared, declared
from tool.facts.model import Fact, by_id, inherit_doubts, over_priced
from tool.portfolio.limits import industries, sectors, with_role
from tool.portfolio.valuation import Portfolio, Position

LEDGER_BATCH = "accounts"
POLICY_BATCH = "policy"
_VALUE = "portfolio/value"
_CASH = "portfolio/cash"


def portfolio_id(*words: str) -> str:
    return "portfolio/" + re.sub(r"\W+", "_", " ".join(words).lower()).strip("_")


def policy_facts(policy: Policy, day: date) -> Iterator[Fact]:
    limits = policy.limits
    for name in ("max_position", "max_sector", "min_cash", "max_price_age_days"):
        yield declared(f"policy/{name}").measured(Decimal(getattr(limits, name)), day, batch=POLICY_BATCH)


class PortfolioFacts:
    def __init__(self, portfolio: Portfolio, watched: Mapping[str, Watched], day: date) -> None:
        self.portfolio = portfolio
        self.watched = watched
        self.day = day
        self.no_total = f"there is no value for {some_of(portfolio.unvalued)}" if portfolio.unvalued else None
        self.total_id = over_priced(_VALUE) if self.no_total else _VALUE

    def __iter__(self) -> Iterator[Fact]:
        return iter(inherit_doubts(by_id(self._all())).values())

    def _all(self) -> Iterator[Fact]:
        if self.portfolio.cash_by_account:
            yield from self._totals()
            yield from self._sectors()
        else:
            yield declared(_VALUE).absent("no account has a transaction by this date")
        for position in self.portfolio.positions.values():
            yield from self._position(position)

    def _totals(self) -> Iterator[Fact]:
        portfolio = self.portfolio
        inputs = [*self._values(list(portfolio.positions)), _CASH]
        total = declared(_VALUE).measured(
            portfolio.priced_value, self.day, inputs=inputs, doubt=portfolio.doubt
        )
        yield from self.whole_or_priced(total)
        of_cash = portfolio.doubt_of_cash
        yield declared(_CASH).measured(portfolio.cash, self.day, batch=LEDGER_BATCH, doubt=of_cash)
        funds = with_role(portfolio.positions, self.watched, "cash")
        yield from self.weight(declared("portfolio/cash_weight"), funds, with_cash=True)

    def _sectors(self) -> Iterator[Fact]:
        for id, symbols in sectors(self.portfolio.positions, self.watched).items():
            yield from self.weight(declared(id, sector=self.watched[symbols[0]].sector), symbols)
        for id, symbols in industries(self.portfolio.positions, self.watched).items():
            yield from self.weight(declared(id, industry=self.watched[symbols[0]].industry), symbols)

    def _position(self, position: Position) -> Iterator[Fact]:
        symbol, day = position.symbol, self.day
        of_count = all_of(position.unsettled) if position.unsettled else None
        yield declared(f"{symbol}/shares").measured(position.shares, day, batch=LEDGER_BATCH, doubt=of_count)
        if position.basis is None:
            yield declared(f"{symbol}/cost_basis").absent("the basis of some of its lots is not known")
        else:
            yield declared(f"{symbol}/cost_basis").measured(
                position.basis, day, batch=LEDGER_BATCH, doubt=position.doubt_of_basis
            )
        if position.value is None:
            yield declared(f"{symbol}/value").absent(position.unvalued or "")
            yield declared(f"{symbol}/weight").absent(position.unvalued or "")
            return
        inputs = [f"{symbol}/shares", f"{symbol}/close"]
        yield declared(f"{symbol}/value").measured(position.value, day, inputs=inputs, doubt=position.doubt)
        yield from self.weight(declared(f"{symbol}/weight"), [symbol])
        if position.gain is None:
            return
        gain, inputs = position.gain, [f"{symbol}/value", f"{symbol}/cost_basis"]
        yield declared(f"{symbol}/gain").measured(gain, day, inputs=inputs)
        if position.basis:
            yield declared(f"{symbol}/gain_pct").measured(gain / position.basis, day, inputs=inputs)

    def weight(self, fact: Declared, symbols: list[str], *, with_cash: bool = False) -> Iterator[Fact]:
        portfolio = self.portfolio
        if portfolio.priced_value <= 0:
            yield fact.absent(self.no_total or "the portfolio has no value above zero")
            return
        part, inputs = portfolio.value_of(symbols), self._values(symbols)
        if with_cash:
            part += portfolio.cash
            inputs.append(_CASH)
        inputs.append(self.total_id)
        yield from self.whole_or_priced(fact.measured(part / portfolio.priced_value, self.day, inputs=inputs))

    def _values(self, symbols: list[str]) -> list[str]:
        return [f"{symbol}/value" for symbol in symbols if self.portfolio.positions[symbol].value is not None]

    def whole_or_priced(self, fact: Fact) -> Iterator[Fact]:
        """A total that leaves a holding out must not pass for the whole, so it gets another id."""
        if self.no_total:
            yield Fact(fact.id, fact.label, missing=self.no_total)
            yield fact._replace(id=over_priced(fact.id), label=f"{fact.label} (priced holdings only)")
        else:
            yield fact
