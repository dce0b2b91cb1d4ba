"""The plan of an open review: what its preview shows, and finalize seals."""

from tool.book import layout
from tool.book.models.policy import Policy
from tool.book.models.trade_plan import StoredDoubt, TradePlan
from tool.book.reader import Book
from tool.book.yaml.writer import to_yaml
from tool.core.errors import ToolError
from tool.core.text import one_line
from tool.portfolio.positions import Positions
from tool.scoring.cautions import old_prices
from tool.scoring.plan import scored_plan
from tool.scoring.review import Review
from tool.trades.problem import Request
from tool.trades.replay import BrokenPlan


def review_plan(book: Book, review: Review) -> TradePlan | str:
    """For the review's day and under its policy. Where none can be made, the reason, and the review goes on."""
    plan = _plan_or_reason(book, review)
    book.forget_prices()
    return plan


def _plan_or_reason(book: Book, review: Review) -> TradePlan | str:
    written = book.document(layout.POLICY, Policy).value
    if written is None or written.model_dump() != review.policy.model_dump():
        book = Book(book.root, history=book.history, policy=review.policy)
    try:
        plan = scored_plan(Positions(book, review.manifest.date), Request(), review)
    except ToolError as error:
        return f"No plan could be worked out. {one_line(error.message)}"
    except BrokenPlan as error:
        return error.sentence
    if plan.trades and (old := old_prices(review.manifest.date, review.policy.limits.max_price_age_days)):
        return plan.model_copy(
            update={"doubts": [StoredDoubt(cause=old.cause, remedy=old.remedy), *plan.doubts]}
        )
    return plan


def plan_yaml(plan: TradePlan | str, review: Review) -> str:
    if isinstance(plan, str):
        plan = TradePlan(year=review.manifest.date.year, doubts=[StoredDoubt(cause=plan)])
    return to_yaml(plan, nulls=True)
