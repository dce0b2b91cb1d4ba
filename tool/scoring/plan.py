"""The trade plan, under the same refusals that the report shows as standing."""

from functools import cache
from typing import TYPE_CHECKING

from tool.book import runs
from tool.book.models.trade_plan import TradePlan
from tool.book.verdicts import GivenVerdict
from tool.portfolio.positions import Positions
from tool.portfolio.prices import Prices
from tool.trades.plan import trade_plan
from tool.trades.problem import Request

if TYPE_CHECKING:
    from tool.scoring.review import Review


def scored_plan(positions: Positions, request: Request, sealing: "Review | None" = None) -> TradePlan:
    """By the review that is being sealed, or else by the latest final one."""
    book = positions.book

    # Only a refusal from an earlier review pays for loading the latest, and for the imports.
    @cache
    def latest() -> tuple[Prices, "Review"]:
        from tool.scoring.review import Review

        review = sealing or Review.of(
            next(run for run in runs.final_reviews(book) if run.date <= positions.day)
        )
        day = review.manifest.date
        return positions.prices if day == positions.day else Prices(book, day), review

    def has_ended(refusal: GivenVerdict) -> bool:
        from tool.scoring.verdict_notes import is_overtaken

        return is_overtaken(refusal, *latest())

    return trade_plan(positions, request, sealing.decisions if sealing else None, has_ended)
