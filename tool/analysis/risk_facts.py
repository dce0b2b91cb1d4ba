"""Facts about risk: the year's figures, concentration, clusters, exposure by thesis, and limit breaches."""

import re
from collections.abc import Iterator, Mapping

from tool.analysis.exposure import groups, priced_stocks
from tool.analysis.portfolio_facts import PortfolioFacts
from tool.analysis.risk import Figure, Risk, herfindahl
from tool.book.models.policy import Policy
from tool.book.models.run import Watched
from tool.core.doubts import Doubt
from tool.core.names import some_of
from tool.facts.model import NUMBER, RATIO, Fact, absent, measured
from tool.portfolio.limits import breaches
from tool.portfolio.prices import Prices
from tool.portfolio.valuation import Portfolio

RISK_FREE = "macro/yield_3m"


def risk_facts(
    portfolio: Portfolio, watched: Mapping[str, Watched], prices: Prices, risk_free: Fact | None
) -> list[Fact]:
    policy = prices.book.policy
    risk = Risk(portfolio, watched, policy, prices, prices.day)
    weights = PortfolioFacts(portfolio, watched, policy, prices.day)
    doubt = weights.doubt or (Doubt("cash is below zero") if portfolio.cash < 0 else None)
    whole = [
        *_year(risk, weights.total_id, risk_free),
        *_exposures(risk, weights),
        *_breaches(weights, policy),
    ]
    facts = [fact if fact.value is None else fact._replace(doubt=doubt) for fact in whole]
    return facts + [beta_fact(symbol, risk) for symbol, each in watched.items() if each.role != "cash"]


def beta_fact(symbol: str, risk: Risk) -> Fact:
    label, inputs = f"Beta against {risk.market}, 1 year", [f"{symbol}/close", f"{risk.market}/close"]
    return _fact(f"{symbol}/beta", label, risk.beta_of(symbol), NUMBER, risk, inputs)


def _fact(id: str, label: str, figure: Figure, unit: str, risk: Risk, inputs: list[str]) -> Fact:
    if isinstance(figure, str):
        return absent(id, label, figure)
    return measured(id, label, figure, unit, risk.days[-1], inputs=dict.fromkeys(inputs))


def _year(risk: Risk, total_id: str, risk_free: Fact | None) -> Iterator[Fact]:
    rate, over, rate_ids = 0.0, "zero, for want of a bill rate", []
    if risk_free and risk_free.value is not None:
        rate, over, rate_ids = float(risk_free.value), "the 3-month bill", [risk_free.id]
    whole, covered = risk.whole(rate), risk.of_covered(rate) if risk.left_out else {}
    for name, words, unit, more in (
        ("beta", f"Beta against {risk.market}", NUMBER, [f"{risk.market}/close"]),
        ("volatility", "Annualised volatility", RATIO, []),
        ("sharpe", f"Sharpe ratio over {over}", NUMBER, rate_ids),
        ("max_drawdown", "Largest fall from a peak", RATIO, []),
    ):
        label, inputs = f"{words}, today's weights over 1 year", [total_id, *more]
        yield _fact(f"portfolio/{name}", label, whole[name], unit, risk, inputs)
        if isinstance(figure := covered.get(name), float):
            label = f"{label} (without {some_of(risk.left_out, 3)})"
            yield _fact(f"portfolio/covered_{name}", label, figure, unit, risk, inputs)


def _exposures(risk: Risk, weights: PortfolioFacts) -> Iterator[Fact]:
    for group in groups(risk, weights.watched):
        yield from weights.weight(_id(group.kind, group.name), group.label, group.symbols)
    if stocks := priced_stocks(risk, weights.watched):
        index = float(herfindahl(risk.portfolio.value_of([symbol]) for symbol in stocks))
        label = "Herfindahl index of the stocks: 1/n for n of equal weight"
        yield from weights.whole_or_priced(
            measured("portfolio/concentration", label, index, NUMBER, weights.day, inputs=[weights.total_id])
        )


def _breaches(weights: PortfolioFacts, policy: Policy) -> Iterator[Fact]:
    for breach in breaches(weights.portfolio, weights.watched, policy.limits):
        id = _id(
            "priced_breach" if weights.portfolio.unvalued else "breach",
            breach.limit,
            *([] if breach.limit == "min_cash" else [breach.name]),
        )
        label = f"Breach: weight of {breach.name} in {breach.whole}, {breach.side} {breach.limit}"
        inputs = [weights.total_id, f"policy/{breach.limit}"]
        yield measured(id, label, breach.weight, RATIO, weights.day, inputs=inputs)


def _id(*words: str) -> str:
    return "portfolio/" + re.sub(r"\W+", "_", " ".join(words).lower()).strip("_")
