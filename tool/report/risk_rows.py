"""What `tool risk` says. The keys are those of the JSON, and a figure that is missing is None."""

from datetime import date
from decimal import Decimal
from typing import TypedDict

# A key named `date` hides the type.
Day = date


class Metrics(TypedDict):
    beta: float | None
    volatility: float | None
    sharpe: float | None
    max_drawdown: float | None


class Covered(Metrics):
    value: Decimal


class LeftOut(TypedDict):
    symbol: str
    why: str


class BillRate(TypedDict):
    rate: Decimal
    as_of: date | None


class BreachRow(TypedDict):
    limit: str
    name: str
    weight: Decimal
    allowed: Decimal
    message: str


class Exposure(TypedDict):
    kind: str
    name: str
    symbols: list[str]
    value: Decimal | None
    weight: Decimal | None


class DriftRow(TypedDict):
    """`held` is what counts toward the target."""

    target: Decimal
    weight: Decimal | None
    drift: Decimal | None
    amount: Decimal | None
    held: list[str]
    outside_band: bool
    doubt: str | None


class DriftAfter(TypedDict):
    """`why` says what keeps it outside its band."""

    drift_after: Decimal | None
    why: str | None


class SymbolDrift(DriftRow, DriftAfter):
    symbol: str


class SectorDrift(DriftRow, DriftAfter):
    sector: str


class LotRow(TypedDict):
    acquired: date | None
    shares: Decimal


class TradeRow(TypedDict):
    """The JSON also has every other field of the `PlannedTrade`."""

    account: str
    symbol: str
    gain: Decimal | None
    tax: Decimal | None
    do_not_buy_through: date | None
    lots: list[LotRow]
    # Where the money comes from: idle `cash`, or the sales of a `sheltered` or `taxable` account.
    step: str
    wash: str


class WithFunds(TypedDict):
    name: str
    direct: Decimal
    through_funds: Decimal
    exposure: Decimal
    value: Decimal


class PastLimit(WithFunds):
    limit: str
    allowed: Decimal


class FundRow(TypedDict):
    symbol: str
    held_on: date
    filed: date
    matched: Decimal
    unmatched: Decimal
    bonds: Decimal
    other: Decimal


class OverlapRow(TypedDict):
    funds: list[str]
    share: Decimal


class LookThroughSummary(TypedDict):
    unseen: Decimal
    bonds: Decimal
    no_sector: Decimal
    doubt: str | None
    funds: list[FundRow]
    unseen_funds: list[LeftOut]
    stocks: list[WithFunds]
    sectors: list[WithFunds]
    past_limits: list[PastLimit]
    overlaps: list[OverlapRow]


class RiskSummary(Metrics):
    date: date
    value: Decimal | None
    # The reason, by metric.
    missing: dict[str, str]
    # Of the holdings that have a year of prices, when others lack one.
    covered: Covered | None
    left_out: list[LeftOut]
    market: str
    returns_from: Day
    returns_through: Day
    risk_free: BillRate | None
    weights_of: str
    concentration: Decimal | None
    exposures: list[Exposure]
    breaches: list[BreachRow]
    look_through: LookThroughSummary | None
    drift: list[SymbolDrift]
    sector_drift: list[SectorDrift]
    trades: list[TradeRow]
    warnings: list[str]
