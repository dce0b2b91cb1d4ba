"""From one symbol's scores to its action, in exact arithmetic.

With weights 0.40 and 0.15, scores of 8 and 6 give (0.40 x 8 + 0.15 x 6) / 0.55 / 10 = 0.745, which is past
BUY_MORE at 0.70. But with the unscored 0.45 counted as 5 it is 0.635, so the action is HOLD: missing data
never makes a buy.
"""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tool.book.models.decision import Action, Flip, Restraint
from tool.book.models.policy import THESIS_DIMENSION, Rubric, Thresholds
from tool.core.figures import rounded

# Stored with every decision. It changes whenever the same inputs could give another action.
METHOD = 2
# The first knew no health and no carrying, and so gives the same for a run that records neither.
RECOMPUTABLE = (1, METHOD)

Scores = Mapping[str, Decimal]


class Judgement(NamedTuple):
    action: Action
    composite: Fraction | None = None
    held_back: Action | None = None
    causes: Sequence[Restraint] = ()


def raised(rubric: Rubric, rise: Decimal) -> Rubric:
    bars = {name: bar + rise for name, bar in rubric.thresholds}
    return (
        rubric.model_copy(update={"thresholds": Thresholds.model_construct(None, **bars)}) if rise else rubric
    )


def weight_scored(scores: Scores, rubric: Rubric) -> Fraction:
    total = sum(dimension.weight for dimension in rubric.dimensions.values())
    return Fraction(sum(rubric.dimensions[name].weight for name in scores)) / Fraction(total)


def composite(scores: Scores, rubric: Rubric) -> Fraction:
    points = sum(rubric.dimensions[name].weight * score for name, score in scores.items())
    return Fraction(points) / Fraction(sum(rubric.dimensions[name].weight for name in scores)) / 10


def judge(scores: Scores, rubric: Rubric, constraints: Sequence[Restraint] = ()) -> Judgement:
    """`constraints` are the limits that a purchase would break. They come last and only hold back a buy."""
    share = weight_scored(scores, rubric)
    if not share or share < Fraction(rubric.min_weight_scored):
        return Judgement("UNSCORED")
    value = composite(scores, rubric)
    earned = _action_at(value, rubric)
    thesis = scores.get(THESIS_DIMENSION)
    if thesis is not None and thesis <= rubric.broken_thesis_score and earned in ("BUY_MORE", "HOLD"):
        cause = Restraint(cause="broken_thesis", value=thesis, limit=rubric.broken_thesis_score)
        return Judgement("TRIM", value, earned, [cause])
    if earned == "BUY_MORE" and (causes := [*_gaps(scores, rubric), *constraints]):
        return Judgement("HOLD", value, earned, causes)
    return Judgement(earned, value)


def flips(scores: Scores, rubric: Rubric, constraints: Sequence[Restraint] = ()) -> list[Flip]:
    """Each change of one score by one point that would give another action."""
    action = judge(scores, rubric, constraints).action
    found = []
    for name, score in scores.items():
        for moved in (max(score - 1, Decimal(0)), min(score + 1, Decimal(10))):
            other = judge({**scores, name: moved}, rubric, constraints)
            if other.action != action:
                cause = other.causes[0].cause if other.causes else None
                found.append(Flip(dimension=name, score=moved, action=other.action, cause=cause))
    return found


def _action_at(value: Fraction, rubric: Rubric) -> Action:
    bars = rubric.thresholds
    ladder: list[tuple[Decimal, Action]] = [
        (bars.buy_more, "BUY_MORE"),
        (bars.hold, "HOLD"),
        (bars.trim, "TRIM"),
    ]
    return next((action for bar, action in ladder if value >= Fraction(bar)), "EXIT")


def _gaps(scores: Scores, rubric: Rubric) -> Iterator[Restraint]:
    if THESIS_DIMENSION in rubric.dimensions and THESIS_DIMENSION not in scores:
        yield Restraint(cause="thesis_unscored")
    filled = composite({**dict.fromkeys(rubric.dimensions, rubric.unscored_counts_as), **scores}, rubric)
    if _action_at(filled, rubric) != "BUY_MORE":
        yield Restraint(cause="missing_scores", value=rounded(filled, 6), limit=rubric.thresholds.buy_more)
