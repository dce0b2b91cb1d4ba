"""`decisions.yaml`: numbers and ids, enough to work each action out again."""

from typing import Literal

from tool.book.models.fields import Day, Flag, Model, Number, Score, Share, Symbol, Whole
from tool.book.models.policy import Format, Thresholds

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
]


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
    scores: dict[str, Score] = {}
    weight_scored: Share
    thresholds: Thresholds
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
    decisions: list[Decision] = []
