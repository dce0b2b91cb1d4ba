"""Facts about risk: the year's figures, concentration, clusters, exposure by thesis, and limit breaches."""

from collections.abc import Iterator, Mapping
from functools import partial

from tool.analysis.exposure import groups, priced_stocks
from tool.analysis.portfolio_facts import PortfolioFacts, portfolio_id
from tool.analysis.risk import CLUSTER_CORRELATION, Figure, Risk, herfindahl
from tool.book.models.policy import Policy
from tool.book.models.run import Watched
from tool.core.doubts import Doubt
from tool.core.names import some_of
from tool.facts.declared import Declared, declared
from tool.facts.model import Fact
from tool.portfolio.limits import breaches
from tool.portfolio.prices import Prices
from tool.portfolio.valuation import Portfolio

RISK_FREE = "macro/yield_3m"


def risk_facts(
    portfolio: Portfolio, watched: Mapping[str, Watched], prices: Prices, risk_free: Fact | None
) -> list[Fact]:
    policy = prices.book.policy
    risk = Risk(portfolio, watched, prices, prices.day)
    weights = PortfolioFacts(portfolio, watched, prices.day)
    doubt = portfolio.doubt or (Doubt("cash is below zero") if portfolio.cash < 0 else None)
    whole = [
        *_year(risk, weights.total_id, risk_free),
        *_exposures(risk, weights),
        *_breaches(weights, policy),
    ]
    facts = [fact if fact.value is None else fact._replace(doubt=doubt) for fact in whole]
    return facts + [beta_fact(symbol, risk) for symbol, each in watched.items() if each.role != "cash"]


def beta_fact(symbol: str, risk: Risk) -> Fact:
    inputs = [f"{symbol}/close", f"{risk.market}/close"]
    return _fact(declared(f"{symbol}/beta", market=risk.market), risk.beta_of(symbol), risk, inputs)


def _fact(fact: Declared, figure: Figure, risk: Risk, inputs: list[str]) -> Fact:
    if isinstance(figure, str):
        return fact.absent(figure)
    return fact.measured(figure, risk.days[-1], inputs=dict.fromkeys(inputs))


def _year(risk: Risk, total_id: str, risk_free: Fact | None) -> Iterator[Fact]:
    rate, over, rate_ids = 0.0, "zero, for want of a bill rate", []
    if risk_free and risk_free.value is not None:
        rate, over, rate_ids = float(risk_free.value), "the 3-month bill", [risk_free.id]
    whole, covered = risk.whole(rate), risk.of_covered(rate) if risk.left_out else {}
    named = partial(declared, market=risk.market, over=over)
    needs = {"beta": [f"{risk.market}/close"], "volatility": [], "sharpe": rate_ids, "max_drawdown": []}
    lacking = tuple(f"{each}/close" for each in risk.left_out)
    for name, more in needs.items():
        of_all = _fact(named(f"portfolio/{name}"), whole[name], risk, [total_id, *more])
        yield of_all._replace(inputs=lacking) if lacking else of_all
        if isinstance(figure := covered.get(name), float):
            fact = named(f"portfolio/covered_{name}", f" (without {some_of(risk.left_out, 3)})")
            yield _fact(fact, figure, risk, [total_id, *more])


def _exposures(risk: Risk, weights: PortfolioFacts) -> Iterator[Fact]:
    for group in groups(risk, weights.watched):
        id, members = portfolio_id(group.kind, group.name), some_of(group.symbols, 8)
        fact = declared(id, name=group.name, symbols=members, correlation=CLUSTER_CORRELATION)
        yield from weights.weight(fact, group.symbols)
    if stocks := priced_stocks(risk, weights.watched):
        index = float(herfindahl(risk.portfolio.value_of([symbol]) for symbol in stocks))
        yield from weights.whole_or_priced(
            declared("portfolio/concentration").measured(index, weights.day, inputs=[weights.total_id])
        )


def _breaches(weights: PortfolioFacts, policy: Policy) -> Iterator[Fact]:
    for breach in breaches(weights.portfolio, weights.watched, policy.limits):
        kind = "priced_breach" if weights.portfolio.unvalued else "breach"
        id = portfolio_id(kind, breach.limit, "" if breach.limit == "min_cash" else breach.name)
        fact = declared(id, name=breach.name, whole=breach.whole, side=breach.side, limit=breach.limit)
        inputs = [weights.total_id, f"policy/{breach.limit}"]
        yield fact.measured(breach.weight, weights.day, inputs=inputs)
