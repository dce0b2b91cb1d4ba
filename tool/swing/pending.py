"""The pending plan: its file, and what is left of it at today's prices and cash."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from math import floor
from typing import Literal, NamedTuple

from tool.book.models.card import Action, PendingPlan, Sleeve, SleeveAccount
from tool.book.models.fields import Day
from tool.book.models.policy import Policy
from tool.book.reader import Book
from tool.book.yaml.writer import to_yaml
from tool.core import calendar, clock
from tool.ledger.lots import ZERO
from tool.swing.funding import Funding, in_order
from tool.swing.plan_progress import Step, read_plan, recent_splits, steps_of

Progress = Literal["pending", "done", "expired", "unknown"]


class PendingAction(NamedTuple):
    side: Literal["buy", "sell"]
    symbol: str
    sleeve: Sleeve
    date: Day
    shares: Decimal | None
    left: Decimal | None
    # A purchase that was cut to what its sleeve and the cash now allow.
    resized: bool
    status: Progress
    expires: Day


def plan_file(account: SleeveAccount, policy: Policy, planned: Sequence[Action]) -> str:
    expires, today = max((each.date for each in planned), default=account.trade_day), clock.today()
    for _ in range(min(policy.sleeves.plan_days, 250)):
        expires = calendar.trading_day_after(expires)
    held = {each.symbol: account.shares.get(each.symbol, ZERO) for each in planned}
    plan = PendingPlan.model_construct(
        created=today,
        expires=expires,
        account=account.name,
        scout=account.scout,
        held=held,
        splits={symbol: splits for symbol in held if (splits := recent_splits(account, symbol, today))},
        actions=[each.model_copy(update={"why": ""}) for each in planned],
    )
    return to_yaml(
        plan, "Pending actions. They change no position: record or import each trade that you make."
    )


def pending_actions(book: Book, account: SleeveAccount) -> list[PendingAction]:
    plan = read_plan(book)
    if plan is None:
        return []
    steps, funding, rows = steps_of(plan, account), Funding(account, book.policy.sleeves), {}
    for place, action in in_order([step.action for step in steps]):
        step, is_late = steps[place], account.trade_day > plan.expires
        left = None if action.symbol in account.uncounted else _left(step, funding)
        status: Progress = "done" if left == 0 else "expired" if is_late else "pending"
        if action.symbol in account.uncounted:
            status = "unknown"
        rows[place] = PendingAction(
            **action.model_dump(exclude={"why"}),
            left=step.left if status == "expired" and left else left,
            resized=status == "pending" and left != step.left,
            status=status,
            expires=plan.expires,
        )
    return [rows[place] for place in sorted(rows)]


def _left(step: Step, funding: Funding) -> Decimal | None:
    """What remains to trade, which is then made in `funding` for the later steps to count on."""
    account, action, left = funding.account, step.action, step.left
    if left == 0 or account.value is None or action.symbol not in account.prices:
        return left
    day, price = max(action.date, account.trade_day), account.prices[action.symbol]
    if action.side == "buy":
        fits = floor(funding.room(action.symbol, action.sleeve))
        if not account.cash_doubt:
            fits = min(fits, floor(funding.free(date.max) / price))
        fits = fits if left is None else min(fits, floor(left))
        if step.made and fits != left and fits * price < funding.least:
            return ZERO
        if left and not account.cash_doubt:
            # Far short on its day, it is waiting for a late sale, and a smaller order is not the remedy.
            on_its_day = floor(funding.free(day) / price)
            fits = on_its_day if fits / 2 < on_its_day < fits else fits
            left = Decimal(fits) if 0 < fits < floor(left) else left
    funding.make(action.model_copy(update={"shares": left, "date": day}))
    return left
