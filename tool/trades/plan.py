"""What should be traded: the review's actions, the limits, the targets and the request, as one plan."""

from tool.book.models.decision import Decisions
from tool.book.models.trade_plan import TradePlan
from tool.portfolio.positions import Positions
from tool.trades.problem import Request


def trade_plan(positions: Positions, request: Request, decisions: Decisions | None = None) -> TradePlan:
    """`decisions` are those of a run that is being sealed; by default, the latest final review's."""
    raise NotImplementedError
