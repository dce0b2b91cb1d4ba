"""What the investor believes, and the forecasts that would test it."""

from typing import Literal

from tool.book.models.fields import Day, Model, Share, Slug, Symbol


class Thesis(Model):
    slug: Slug | None = None
    title: str
    time_horizon: str = ""
    created: Day | None = None
    status: Literal["active", "draft", "archived"] = "active"
    symbols: list[Symbol] = []
    narrative: str = ""
    notes: str = ""


class Hypothesis(Model):
    claim: str
    invalidated_if: str = ""
    created: Day | None = None
    due: Day | None = None
    probability: Share | None = None
    test: str = ""
    when: Literal["due", "any"] = "due"
    status: Literal["active", "confirmed", "invalidated", "revised", "void"] = "active"
    resolved: Day | None = None
    resolution: str = ""
    resolved_in: str = ""
    replaced_by: str = ""

    @property
    def is_bear(self) -> bool:
        return self.claim.lstrip().upper().startswith("BEAR:")

    @property
    def forecast(self) -> str:
        """The claim, without the mark of a bear case."""
        return self.claim.partition(":")[2].strip() if self.is_bear else self.claim
