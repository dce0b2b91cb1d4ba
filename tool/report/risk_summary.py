"""All that `tool risk` says, as plain rows, from the stored prices."""

from datetime import date
from decimal import Decimal
from typing import cast

from tool.analysis.exposure import groups, priced_stocks
from tool.analysis.look_through import LookThrough
from tool.analysis.risk import Figure, Risk, herfindahl
from tool.analysis.risk_facts import RISK_FREE
from tool.book import runs
from tool.book.funds import stored_funds
from tool.book.models.trade_plan import TradePlan
from tool.book.reader import Book
from tool.core.figures import cents_or_none, six_digits
from tool.facts.store import FactLines
from tool.portfolio.drift import Drift
from tool.portfolio.limits import breaches, sectors
from tool.portfolio.positions import Positions
from tool.portfolio.watchlist import watched_symbols
from tool.report.look_through_summary import look_through_summary
from tool.report.risk_rows import (
    BillRate,
    DriftRow,
    Exposure,
    Metrics,
    RiskSummary,
)
from tool.report.risk_trades import drift_after, trade_rows
from tool.scoring.plan import scored_plan
from tool.trades.problem import Request
from tool.trades.replay import BrokenPlan
from tool.trades.wording import NOT_THE_BEST

_BILL_RATE_DAYS = 45


def risk_summary(positions: Positions) -> RiskSummary:
    book, portfolio = positions.book, positions.portfolio
    watched = watched_symbols(
        book, {*portfolio.positions, *book.policy.targets}, book.securities, day=positions.day
    )
    risk = Risk(portfolio, watched, positions.prices, positions.priced_on)
    bill = _bill_rate(book, positions.day)
    rate = float(bill["rate"]) if bill else 0.0
    whole = risk.whole(rate)
    covered = _stored(risk.of_covered(rate)) if risk.left_out else None
    stocks = priced_stocks(risk, watched)

    def sized(kind: str, name: str, symbols: list[str]) -> Exposure:
        is_priced = all(portfolio.positions[symbol].value is not None for symbol in symbols)
        value = portfolio.value_of(symbols) if is_priced else None
        weight = None if value is None or portfolio.priced_value <= 0 else value / portfolio.priced_value
        return {
            "kind": kind,
            "name": name,
            "symbols": symbols,
            "value": value,
            "weight": weight and six_digits(weight),
        }

    exposures = [sized(group.kind, group.name, group.symbols) for group in groups(risk, watched)]
    exposures += [
        sized("sector", watched[each[0]].sector, each)
        for each in sectors(portfolio.positions, watched).values()
    ]
    exposures.sort(key=lambda row: (0, 0) if row["kind"] == "top" else (1, -(row["value"] or 0)))
    index = herfindahl(portfolio.value_of([symbol]) for symbol in stocks) if stocks else None
    seen = LookThrough(book, positions.day, portfolio, positions.watched, book.securities, stored_funds(book))
    plan, plan_warnings = _plan(positions)
    drifts = sorted(positions.drifts, key=lambda each: -abs(each.drift or Decimal(0)))
    return {
        "date": positions.day,
        "value": portfolio.value,
        **_stored(whole),
        "missing": {name: figure for name, figure in whole.items() if isinstance(figure, str)},
        "covered": {**covered, "value": risk.covered_value}
        if covered and covered["volatility"] is not None
        else None,
        "left_out": [{"symbol": symbol, "why": why} for symbol, why in risk.left_out.items()],
        "market": risk.market,
        "returns_from": risk.days[0],
        "returns_through": risk.days[-1],
        "risk_free": bill,
        "weights_of": "the priced holdings" if portfolio.unvalued else "the portfolio",
        "concentration": index and six_digits(index),
        "exposures": exposures,
        "breaches": [
            {
                "limit": each.limit,
                "name": each.name,
                "weight": six_digits(each.weight),
                "allowed": each.allowed,
                "message": each.text,
            }
            for each in breaches(portfolio, watched, book.policy.limits)
        ],
        "look_through": look_through_summary(seen, book.policy.limits),
        "drift": [
            {
                "symbol": each.target.name,
                **_drift_row(each),
                **drift_after(each, plan, portfolio.priced_value),
            }
            for each in drifts
            if each.target.kind == "symbol"
        ],
        "sector_drift": [
            {
                "sector": each.target.name,
                **_drift_row(each),
                **drift_after(each, plan, portfolio.priced_value),
            }
            for each in drifts
            if each.target.kind == "sector"
        ],
        "trades": trade_rows(plan, positions.harvest),
        "warnings": [*positions.warnings(), *plan_warnings],
    }


def _plan(positions: Positions) -> tuple[TradePlan, list[str]]:
    """With its warnings. The figures of risk do not rest on the plan, so they outlive one that is withheld."""
    try:
        plan = scored_plan(positions, Request())
    except BrokenPlan as error:
        return TradePlan(year=positions.day.year), [error.sentence]
    return plan, [] if plan.is_best else [NOT_THE_BEST]


def _drift_row(drift: Drift) -> DriftRow:
    return {
        "target": drift.target.share,
        "weight": None if drift.weight is None else six_digits(drift.weight),
        "drift": None if drift.drift is None else six_digits(drift.drift),
        "amount": cents_or_none(drift.amount),
        "held": list(drift.held),
        "outside_band": drift.is_outside_band,
        "doubt": str(drift.doubt) if drift.doubt else None,
    }


def _stored(figures: dict[str, Figure]) -> Metrics:
    return cast(Metrics, {name: None if isinstance(each, str) else each for name, each in figures.items()})


def _bill_rate(book: Book, day: date) -> BillRate | None:
    """From the latest run that has one, of those in the weeks up to the day."""
    for run in runs.all_runs(book):
        if 0 <= (day - run.date).days <= _BILL_RATE_DAYS:
            fact = FactLines(run).get(RISK_FREE)
            if fact and fact.value is not None:
                return {"rate": fact.value, "as_of": fact.as_of}
    return None
