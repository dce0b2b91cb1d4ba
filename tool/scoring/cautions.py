"""What does not stop a review from being finalized, but should be known first."""

from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from tool.book import runs
from tool.core import actions, clock
from tool.core.actions import NextAction
from tool.core.doubts import Doubt
from tool.core.names import counted
from tool.scoring import wording

if TYPE_CHECKING:
    from tool.scoring.theses import ToEnd


class Caution(NamedTuple):
    text: str
    step: NextAction


def old_prices(day: date, most_days: int) -> Doubt | None:
    """Of a plan for the review of `day`, which knows no later close, once the policy would not buy on such a price."""
    age = (clock.today() - day).days
    if age <= most_days:
        return None
    return Doubt(
        f"this plan was made on {clock.today()} from the prices of {day}, {counted(age, 'day')} before",
        "before you trade, run `tool review gather --depth light` and `tool trade plan`",
    )


def gathered_long_ago(run: runs.Run) -> list[Caution]:
    """A backdated review is old on purpose, and is marked so."""
    if run.manifest.backdated or not old_prices(run.date, run.policy.limits.max_price_age_days):
        return []
    age = f"This review was gathered {counted((clock.today() - run.date).days, 'day')} ago, on {run.date}"
    if run.status == "open":
        text = (
            f"{age}, and its actions and plan will rest on that day's prices and news. "
            "For today's, run `tool review abandon` and `tool review gather`; what you wrote is kept in its folder."
        )
        return [Caution(text, actions.ABANDON)]
    text = (
        f"{age}, and its actions and plan rest on that day's prices and news. "
        "Before you trade, run `tool review gather --depth light` and `tool trade plan`."
    )
    return [Caution(text, actions.TRIAGE)]


def left_to_end(run: runs.Run) -> list["ToEnd"]:
    from tool.scoring.theses import to_end
    from tool.theses.status import ThesisStatus

    return to_end(run.book, ThesisStatus(run.book, run.date), run.watchlist.theses)


def not_ended(run: runs.Run) -> list[Caution]:
    """For a review that has just been sealed."""
    return [_not_ended(each) for each in left_to_end(run)]


def _not_ended(hypothesis: "ToEnd") -> Caution:
    id, ending = hypothesis.id, wording.ENDINGS.get(hypothesis.result or "")
    state = f"decided ({wording.result_text(hypothesis.result)})" if ending else "due"
    text = (
        f"{id} is {state} but not ended, so these actions take no account of it. End it with "
        f"`tool hypothesis resolve {id} {ending or 'STATUS'} --resolution TEXT`, and the next review will."
    )
    thesis = hypothesis.thesis
    return Caution(text, NextAction(("thesis", "status", thesis), f"See what is to be ended in {thesis}"))
