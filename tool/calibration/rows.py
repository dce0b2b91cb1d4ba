"""What `tool calibration` says. The keys are those of the JSON."""

from datetime import date
from decimal import Decimal
from typing import NotRequired, TypedDict


class FindingRow(TypedDict):
    name: str
    text: str


class Unpriced(TypedDict):
    weeks: int
    n: int


class Reviews(TypedDict):
    n: int
    calls: int
    carried: int
    unpriced: list[Unpriced]
    left_out: dict[str, int]


class Hypotheses(TypedDict):
    n: int
    effective_n: Decimal
    too_few: bool
    base_rate: Decimal | None
    base_rate_brier: Decimal | None
    no_probability: int
    active: int
    overdue: int
    withdrawn: int
    left_out: dict[str, int]


class Counts(TypedDict):
    """Of no forecasts there is only `n`."""

    n: int
    effective_n: NotRequired[Decimal]
    stated: NotRequired[Decimal]
    observed: NotRequired[Decimal]


_Edges = TypedDict("_Edges", {"from": Decimal, "to": Decimal})


class Band(_Edges, Counts):
    reading: str


class Judged(TypedDict):
    found: bool | None
    reading: str


class ScorerBias(Judged):
    scorer: str | None
    n: int
    weeks: int
    symbols: int
    bullish: Decimal
    beat: Decimal


class ForecastBias(Counts, Judged):
    pass


class Bias(Judged):
    calls: list[ScorerBias]
    forecasts: ForecastBias


class Return(TypedDict):
    group: str
    weeks: int
    excess: Decimal
    n: int
    symbols: int
    effective_n: Decimal
    reading: str
    # Of a catalyst's state: the mean move, up or down.
    size: NotRequired[Decimal]


class Fate(TypedDict):
    fate: str
    n: int
    median_days: float


class BearCases(TypedDict):
    n: int
    too_few: bool
    fates: list[Fate]


class Research(TypedDict):
    n: int
    cited: int
    share: Decimal | None


class Summary(TypedDict):
    date: date
    benchmark: str
    sample: bool
    findings: list[FindingRow]
    reviews: Reviews
    brier: Decimal | None
    hypotheses: Hypotheses
    reliability: list[Band]
    bias: Bias
    returns: dict[str, list[Return]]
    catalysts: list[Return]
    verdicts: list[Return]
    bear_cases: BearCases
    research: Research
