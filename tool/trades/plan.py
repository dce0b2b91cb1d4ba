"""What should be traded: the review's actions, the limits, the targets and the request, as one plan."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from tool.book.models.decision import Decisions
from tool.book.models.trade_plan import (
    AIMS,
    Aim,
    HeldLoss,
    PlannedLot,
    PlannedTrade,
    StoredDoubt,
    TradePlan,
    Unmet,
)
from tool.core.calendar import sale_day
from tool.core.doubts import Doubt
from tool.core.figures import cents, cents_or_none, plain
from tool.ledger.account_ledger import SAME_COUNT
from tool.ledger.completeness import completeness_in
from tool.ledger.lots import ZERO, total
from tool.ledger.washes import WINDOW, safe_from
from tool.portfolio.positions import Positions
from tool.portfolio.tax.harvest import Harvest
from tool.portfolio.tax.wash_risks import risk_of
from tool.trades.actions_left import HasEnded
from tool.trades.plan_tax import WORTH_SAYING, PlanTax
from tool.trades.problem import Order, Problem, Request, Solution
from tool.trades.replay import replay
from tool.trades.schedule import Schedule
from tool.trades.solver import solve
from tool.trades.wishes import problem_of


def trade_plan(
    positions: Positions,
    request: Request,
    decisions: Decisions | None = None,
    has_ended: HasEnded | None = None,
) -> TradePlan:
    """`decisions` are those of a run that is being sealed; by default, the latest final review's."""
    problem, unmet = problem_of(positions, request, decisions, has_ended)
    solution = solve(problem)
    unmet = sorted([*unmet, *solution.unmet], key=lambda each: AIMS.index(each.aim))
    return plan_of(positions, problem, solution._replace(unmet=unmet))


def plan_of(positions: Positions, problem: Problem, solution: Solution) -> TradePlan:
    """Every figure is the ledger's. Raises BrokenPlan if the ledger finds a rule broken."""
    schedule = Schedule(solution.orders, problem, positions.household, positions.harvest.what_if.trade_day)
    scheduled = schedule.trades
    sales = replay(scheduled, problem, positions.household) if scheduled else []
    taxes = PlanTax(positions.harvest, sales)
    trades = [
        PlannedTrade(
            account=order.account,
            side=order.side,
            symbol=order.symbol,
            shares=Decimal(plain(row.shares)),
            sells_all=order.side == "sell" and _held(positions, order) - row.shares <= SAME_COUNT,
            price=row.price or ZERO,
            amount=cents(row.net_amount),
            lots=[PlannedLot(lot=each.lot, shares=Decimal(plain(each.shares))) for each in row.lots],
            day=row.date,
            gain=cents_or_none(total(sale.gain for sale in sold)),
            tax=tax,
            carried=carried,
            why=_why(order, problem, solution),
            aims=list(order.aims),
            replaces=order.replaces,
            waits_for=waits_for,
            name_lots=name_lots,
            disallowed=cents(sum((sale.disallowed for sale in sold), ZERO)),
            lost_for_good=cents(sum((sale.lost for sale in sold), ZERO)),
            waiting=taxes.waiting(sold),
            do_not_buy_through=row.date + WINDOW if any(sale.unmatched for sale in sold) else None,
            buy_back_from=sale_day(safe_from(row.date)) if _leaves_cash(order, solution.orders) else None,
            puts_off=_put_off(positions.harvest, order, row.date),
        )
        for (order, row, waits_for, name_lots), sold, tax, carried in zip(
            scheduled, sales, taxes.of_trades, taxes.carried_by_trades, strict=True
        )
    ]
    not_raised = sum((each.amount or ZERO for each in solution.unmet if each.aim == "raise"), ZERO)
    doubts = [*problem.left_out, *_old_accounts(positions, trades), *taxes.doubts()]
    doubts += _overdue_reinvestments(positions.harvest, trades)
    return TradePlan(
        trades=trades,
        tax=taxes.tax,
        year=taxes.year,
        carried=taxes.carried,
        doubts=[StoredDoubt(cause=each.cause, remedy=each.remedy) for each in doubts],
        withdrawals=list(schedule.withdrawals(problem.wanted - not_raised)),
        unmet=[
            Unmet(aim=aim, name=name, amount=cents_or_none(amount), why=why.cause, remedy=why.remedy)
            for aim, name, amount, why in solution.unmet
        ],
        carried_out=list(problem.carried_out),
        is_best=solution.is_best,
    )


def _held(positions: Positions, order: Order) -> Decimal:
    return positions.household.ledgers[order.account].lots_of(order.symbol).shares


def _leaves_cash(order: Order, orders: list[Order]) -> bool:
    """Whether it is only a harvest, and no purchase in its account may spend what it brings in."""
    purchases = (each for each in orders if each.side == "buy" and each.account == order.account)
    is_spent = any(each.replaces in (None, order.symbol) for each in purchases)
    return order.side == "sell" and order.aims == ("harvest",) and not is_spent


def _put_off(harvest: Harvest, order: Order, day: date) -> HeldLoss | None:
    if order.side == "sell":
        return None
    group = harvest.policy.identical_to(order.symbol)
    loss = cents(sum((each.loss for each in harvest.losers if each.lot.holder.symbol in group), ZERO))
    return HeldLoss(loss=loss, through=day + WINDOW) if loss >= WORTH_SAYING else None


def _overdue_reinvestments(harvest: Harvest, trades: list[PlannedTrade]) -> Iterator[Doubt]:
    """Those that could wash a loss of the plan's. One ends when its account sells out."""
    losses = [each.symbol for each in trades if each.do_not_buy_through]
    at_risk = {twin for symbol in losses for twin in harvest.policy.identical_to(symbol)}
    ended = {(each.account, each.symbol) for each in trades if each.sells_all}
    for each in harvest.reinvestments:
        if (
            each["is_overdue"]
            and each["symbol"] in at_risk
            and (each["account"], each["symbol"]) not in ended
        ):
            yield risk_of(each)


def _old_accounts(positions: Positions, trades: list[PlannedTrade]) -> Iterator[Doubt]:
    """An account that is seldom traded is seldom imported, so its age is said and stops nothing."""
    for name in sorted({each.account for each in trades}):
        known = completeness_in(positions.household, name)
        if known.is_older_than(positions.book.policy.stale_account_days):
            cause = f"the cash and shares in {name} are as of {known.last_known}"
            yield Doubt(cause, f"import it, or run `tool account confirm {name}`")


def _why(order: Order, problem: Problem, solution: Solution) -> str:
    word = _why_sold if order.side == "sell" else _why_bought
    reasons = [word(aim, order, problem) for aim in order.aims]
    is_wanted = any((each.aim, each.name) == ("buy", order.symbol) for each in solution.unmet)
    if is_wanted and order.side == "sell" and order.aims == ("harvest",):
        reasons.append("the review says to buy more, but a harvest comes first")
    return "; ".join(dict.fromkeys(reasons))


def _why_sold(aim: Aim, order: Order, problem: Problem) -> str:
    match aim:
        case "exit" | "trim":
            return f"the review says to {aim} it"
        case "breach":
            over = [
                band.name
                for band in problem.limits
                if order.symbol in band.symbols and problem.value_of(band) > band.most
            ]
            return (
                f"{' and '.join(over)} {'are' if over[1:] else 'is'} over the limit"
                if over
                else "cash is under its minimum"
            )
        case "raise":
            return "raises the cash that you asked for"
        case "harvest":
            is_swapped = any(each.partners for each in problem.wishes if each.symbol == order.symbol)
            if is_swapped or len(order.aims) > 1:
                return "harvests a loss"
            return "harvests a loss, with no swap partner to keep the money invested"
        case "drift":
            for band in problem.targets:
                if order.symbol in band.symbols and problem.value_of(band) > (band.target or ZERO):
                    return f"{band.name} is over its target"
    return "keeps to the targets"


def _why_bought(aim: Aim, order: Order, problem: Problem) -> str:
    if aim == "harvest":
        return f"stands in for {order.replaces}, whose loss is harvested"
    if aim == "buy":
        return "the review says to buy more"
    for band in problem.targets:
        if order.symbol in band.symbols and problem.value_of(band) < (band.target or ZERO):
            return f"{band.name} is under its target"
    return "invests the new cash" if aim == "invest" else "keeps to the targets"
