"""`verdicts.yaml`: what the investor made of a run's decisions."""

from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, RootModel, model_validator

from tool.book.models.fields import Day, Flag, Model, Symbol

PAST_TENSE = {"follow": "followed", "refuse": "refused", "defer": "deferred"}
Word = Literal["followed", "refused", "deferred", "follow", "refuse", "defer"]


class Verdict(Model):
    """Once read, `verdict` is always in the past tense."""

    verdict: Annotated[Word, AfterValidator(lambda word: PAST_TENSE.get(word, word))]
    why: str = ""
    date: Day | None = None
    # Whatever the decision, its losing lots are being sold for the tax loss.
    harvest: Flag = False
    # What the review's plan does with it, which the decision alone may not call for.
    trade: Literal["buy", "sell"] | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_one_word(cls, given: object) -> object:
        return {"verdict": given} if isinstance(given, str) else given


class Verdicts(RootModel[dict[Symbol, Verdict]]):
    model_config = ConfigDict(frozen=True, defer_build=True)
