"""A run's `inputs/tax.json` and `inputs/charts.json`, as far as the report reads them."""

import datetime
from decimal import Decimal

from pydantic import BaseModel, ConfigDict

Day = datetime.date
# How many earlier reviews a holding's scores and verdicts are drawn from.
REVIEWS_CHARTED = 13


class _Row(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Rates(_Row):
    assumed: bool


class AccountBehind(_Row):
    account: str
    fetch: str


class Reinvestment(_Row):
    account: str
    symbol: str
    expected: Day


class HarvestTotals(_Row):
    last_trading_day: Day
    lots: int
    loss: Decimal
    disallowed: Decimal
    tax_saving: Decimal
    carried_forward: Decimal | None
    rates: Rates
    out_of_date: list[AccountBehind]
    reinvestments: list[Reinvestment]
    warnings: list[str]
    do_not_buy_through: Day | None = None


class Purchase(_Row):
    account: str
    symbol: str
    acquired: Day | None
    shares: Decimal
    for_good: bool


class Caveat(_Row):
    effect: str
    cause: str
    remedy: str


class LosingLot(_Row):
    account: str
    symbol: str
    lot: Day | None
    shares: Decimal
    loss: Decimal
    tax_saving: Decimal | None
    status: str
    clears_on: Day | None = None
    disallowed: Decimal = Decimal(0)
    lost_for_good: Decimal = Decimal(0)
    washed_by: list[Purchase] = []
    # The symbols whose expected reinvestment would wash it.
    reinvested_as: list[str] = []
    at_average: bool = False


class DoNotBuy(_Row):
    symbol: str
    through: Day
    because: str = ""


class TurningLot(_Row):
    symbol: str
    long_term_on: Day
    gain: Decimal | None


class AccountCash(_Row):
    account: str
    complete_through: Day | None


class Income(_Row):
    year: int
    total: Decimal | None
    dividends: Decimal | None
    sheltered: Decimal | None
    complete: bool = True


class UnexplainedTrade(_Row):
    date: Day
    account: str
    side: str
    symbol: str
    shares: Decimal
    note: str


class FlowsSince(_Row):
    """What changed the value since an earlier review, and was not earned."""

    run: str
    put_in: Decimal
    # What rows dated up to that review, and entered or changed after it, add to its value.
    corrected: Decimal


class TaxInputs(_Row):
    summary: tuple[HarvestTotals]
    harvest: list[LosingLot]
    do_not_buy: list[DoNotBuy]
    cash: list[AccountCash]
    turning_long_term: list[TurningLot] = []
    income: list[Income] = []
    unexplained: list[UnexplainedTrade] = []
    flows: list[FlowsSince] = []
    # None in a run that has them only as the summary's `warnings`.
    caveats: list[Caveat] | None = None
    uncovered: list[str] = []

    @property
    def totals(self) -> HarvestTotals:
        return self.summary[0]

    @property
    def at_rates(self) -> str:
        return " at assumed rates" if self.totals.rates.assumed else ""


class ValuePoint(_Row):
    date: Day
    value: Decimal
    put_in: Decimal
    funds: dict[str, Decimal]


class PriceLine(_Row):
    symbol: str
    currency: str
    closes: dict[Day, Decimal]


class Renamed(_Row):
    """What a ticker of an earlier review is called in this one. None if another company has taken it."""

    run: str
    ticker: str
    symbol: str | None


class Band(_Row):
    stated: Decimal
    observed: Decimal
    n: int
    reading: str = ""


class ChartInputs(_Row):
    value: list[ValuePoint] = []
    prices: list[PriceLine] = []
    renamed: list[Renamed] = []
    reliability: list[Band] = []
