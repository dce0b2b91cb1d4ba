"""Decisions in sentences: in the reader's words, or with the book's keys for JSON and the terminal."""

from collections.abc import Callable, Iterable
from datetime import date
from decimal import ROUND_DOWN, Decimal
from typing import NamedTuple

from tool.book import words
from tool.book.models.decision import Action, Decision, Restraint, Standing
from tool.book.models.policy import THESIS_DIMENSION
from tool.book.models.run import Manifest
from tool.core.figures import percent, plain, rounded
from tool.core.names import counted, some_of

# How a hypothesis ends, by the result of its test.
ENDINGS = {"met": "confirmed", "failed": "invalidated"}
_URGENCY = ("EXIT", "TRIM", "BUY_MORE", "HOLD", "UNSCORED")
_IF_NOT_HELD = {"BUY_MORE": "buy", "HOLD": "watch", "TRIM": "avoid", "EXIT": "avoid", "UNSCORED": "UNSCORED"}
_CAUSES = {
    "broken_thesis": "{score} is {number}, and {bar} or less caps the action at {trim}",
    "thesis_unscored": "{dimension} has no score",
    "missing_scores": "with the unscored dimensions counted as middling, the {overall} is {composite}, under {bar}",
    "max_position": "its weight is {share}, and the limit is {share_bar}",
    "max_sector": "its sector's weight is {share}, and the limit is {share_bar}",
    "min_cash": "cash is {share}, under the minimum of {share_bar}",
    "stale_price": "its price is {number} days old, and the limit is {bar}",
    "wash_sale": "a purchase in the next {number} days would wash a recent loss",
    "carried": "its scores are carried, and {number} days old",
    "no_price": "it has no price",
    "no_weight": "the limits cannot be checked without its weight and that of cash",
}
_FLIP_CAUSES: dict[str | None, str] = {
    "missing_scores": " (a buy must also hold with the unscored dimensions counted as middling)",
    "broken_thesis": " (a failed thesis caps the action)",
}


def marks(manifest: Manifest) -> list[str]:
    return [mark for mark in ("sample", "backdated", "simulated", "offline") if getattr(manifest, mark)]


def by_urgency(decisions: Iterable[Decision]) -> list[Decision]:
    """Sales, then purchases, then the rest; names that are not held come last, best first."""

    def rank(each: Decision) -> tuple[bool, Decimal | int, str]:
        return (
            not each.held,
            _URGENCY.index(each.action) if each.held else -(each.composite or -1),
            each.symbol,
        )

    return sorted(decisions, key=rank)


def asks_for_trade(decision: Decision) -> bool:
    return decision.action == "BUY_MORE" or (decision.held and decision.action in ("TRIM", "EXIT"))


def action_word(action: Action, held: bool) -> str:
    return action if held else _IF_NOT_HELD[action]


class Vocabulary(NamedTuple):
    action: Callable[[Action, bool], str]
    composite: str
    thesis_dimension: str
    thesis_score: str


KEYS = Vocabulary(action_word, "composite", THESIS_DIMENSION, THESIS_DIMENSION)
READERS = Vocabulary(words.action, words.COMPOSITE, "its thesis", "its thesis score")


def composite_text(composite: Decimal | None) -> str:
    """Cut, not rounded: 0.6996 must not read as the 0.700 that would have been a buy."""
    return "" if composite is None else str(composite.quantize(Decimal("0.001"), ROUND_DOWN))


def cause_text(restraint: Restraint, say: Vocabulary = READERS) -> str:
    value, limit = restraint.value or Decimal(0), restraint.limit or Decimal(0)
    return _CAUSES[restraint.cause].format(
        number=plain(value),
        bar=plain(limit),
        share=percent(value),
        share_bar=percent(limit),
        composite=composite_text(value),
        overall=say.composite,
        dimension=say.thesis_dimension,
        score=say.thesis_score,
        trim=say.action("TRIM", True),
    )


def health_text(standing: Standing) -> str:
    health = standing.health + (
        ""
        if standing.score is None
        else f" ({composite_text(standing.score)}, from {counted(len(standing.resolutions), 'result')})"
    )
    if standing.horizon_used is not None:
        used = percent(rounded(standing.horizon_used, 2))
        health += f", and has used {used} of its horizon ({standing.time_pressure})"
    return health + (
        f"; its thresholds are raised by {plain(standing.raises_by)}" if standing.raises_by else ""
    )


def age_text(run: str, day: date) -> str:
    return f"{counted((day - date.fromisoformat(run[:10])).days, 'day')} ago"


def rise_text(decision: Decision) -> str:
    is_late = decision.time_pressure in ("late", "overdue")
    state = f"{decision.health} and {decision.time_pressure}" if is_late else decision.health
    others = [slug for slug in decision.theses if slug != decision.thesis]
    text = f"{decision.thesis} is {state}, which raises the thresholds by {plain(decision.raised_by)}"
    return text + (f"; of its other theses, {some_of(others)}, none is healthier" if others else "")


def decision_note(decision: Decision, say: Vocabulary = READERS) -> str:
    if decision.action == "UNSCORED":
        return f"only {percent(decision.weight_scored)} of the weight is scored" if decision.scores else ""
    now, notes = say.action(decision.action, decision.held), []
    if decision.unraised and (otherwise := say.action(decision.unraised, decision.held)) != now:
        notes.append(f"would be {otherwise}, but {rise_text(decision)}")
    if decision.held_back:
        causes = "; ".join(cause_text(each, say) for each in decision.causes)
        notes.append(f"{say.action(decision.held_back, decision.held)} held back: {causes}")
    if decision.carried_from and not (decision.causes and decision.causes[0].cause == "carried"):
        notes.append(f"scores carried from {decision.carried_from[:10]}")
    others = {say.action(flip.action, decision.held) for flip in decision.flips} - {now}
    return "; ".join(notes) or (f"one point from {' or '.join(sorted(others))}" if others else "")


def visible_flips(decision: Decision) -> list[str]:
    """For a name that is not held, TRIM and EXIT both read as avoid, so a flip between them is none."""
    now = words.action(decision.action, decision.held)
    return [
        f"{words.dimension(flip.dimension)} at {plain(flip.score)} gives {word}{_FLIP_CAUSES.get(flip.cause, '')}"
        for flip in decision.flips
        if (word := words.action(flip.action, decision.held)) != now
    ]


def result_text(result: str | None) -> str:
    return "its test has failed" if result == "failed" else f"its test is {result}"


def why_to_end(result: str | None, detail: str) -> str:
    return f"{result_text(result)}; {detail}" if result else detail
