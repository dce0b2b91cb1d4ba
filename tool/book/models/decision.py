"""`decisions.yaml`: numbers and ids, enough to work each action out again."""

from decimal import Decimal
from typing import Literal

from tool.book.models.fields import Day, Flag, Model, Number, Score, Share, Symbol, Whole
from tool.book.models.policy import Format

Action = Literal["BUY_MORE", "HOLD", "TRIM", "EXIT", "UNSCORED"]
Cause = Literal[
    "broken_thesis",
    "thesis_unscored",
    "missing_scores",
    "max_position",
    "max_sector",
    "min_cash",
    "stale_price",
    "no_price",
    "no_weight",
    "wash_sale",
    "carried",
]
Health = Literal["strong", "mixed", "untested", "weakening", "failing"]
TimePressure = Literal["early", "mid", "late", "overdue"]


class ThresholdsMet(Model):
    """The thresholds that a decision met. Once raised, one may lie out of reach, above 1."""

    buy_more: Number
    hold: Number
    trim: Number


class Resolution(Model):
    """An ended hypothesis, as it bears on its thesis."""

    hypothesis: str
    resolved: Day
    counts: Literal["for", "against"]


class Standing(Model):
    """How a thesis stood, and everything that this was worked out from."""

    health: Health
    score: Number | None = None
    time_pressure: TimePressure | None = None
    horizon_used: Number | None = None
    raises_by: Number
    resolutions: list[Resolution] = []


class Restraint(Model):
    """One reason why an action is lower than its composite alone would make it."""

    cause: Cause
    fact: str | None = None
    value: Number | None = None
    limit: Number | None = None


class Flip(Model):
    dimension: str
    score: Score
    action: Action
    cause: Cause | None = None


class Decision(Model):
    symbol: Symbol
    action: Action
    composite: Number | None = None
    held: Flag
    theses: list[str] = []
    # The healthiest of them, which set the thresholds.
    thesis: str | None = None
    health: Health | None = None
    time_pressure: TimePressure | None = None
    raised_by: Number = Decimal(0)
    # What the action would have been without that rise, if another.
    unraised: Action | None = None
    scorer: str = ""
    # The run in which the scores were given, if not this one.
    carried_from: str | None = None
    scores: dict[str, Score] = {}
    weight_scored: Share
    thresholds: ThresholdsMet
    held_back: Action | None = None
    causes: list[Restraint] = []
    flips: list[Flip] = []
    cites: list[str] = []


class Decisions(Model):
    format: Format
    method: Whole
    run: str
    date: Day
    weights: dict[str, Share]
    min_weight_scored: Share
    broken_thesis_score: Score
    unscored_counts_as: Score
    theses: dict[str, Standing] = {}
    decisions: list[Decision] = []
