"""How far the account has carried out the pending plan, counted in today's shares."""

from collections.abc import Mapping
from datetime import date, timedelta
from decimal import Decimal
from math import floor, prod
from typing import NamedTuple

from tool.book import layout
from tool.book.faults import Fault
from tool.book.models.card import Action, PendingPlan, SleeveAccount
from tool.book.reader import Book
from tool.core.figures import rounded
from tool.core.names import did_you_mean, quoted
from tool.ledger.lots import ZERO
from tool.portfolio.companies import companies

# A split may reach the book only after a plan that is dated later than it.
_LATE_NEWS = timedelta(30)


class Step(NamedTuple):
    """`left` is None for a purchase that fills its sleeve. `empties` marks the sale of every whole share."""

    action: Action
    made: Decimal
    left: Decimal | None
    empties: bool


def read_plan(book: Book) -> PendingPlan | None:
    plan = book.load(layout.PLAN, PendingPlan) if book.text(layout.PLAN).strip() else None
    if plan and plan.account not in (names := list(map(layout.stem, book.paths_in(layout.ACCOUNTS)))):
        message = f"there is no account named {quoted(plan.account)}{did_you_mean(plan.account, names)}"
        raise book.refusal([Fault(layout.PLAN, message, ("account",))])
    return plan and _in_todays_tickers(book, plan)


def readable_plan(book: Book) -> PendingPlan | None:
    """A broken plan must not stop a gather, or the new plan that would replace it."""
    plan = book.document(layout.PLAN, PendingPlan).value if book.files.read(layout.PLAN) else None
    return plan and _in_todays_tickers(book, plan)


def _in_todays_tickers(book: Book, plan: PendingPlan) -> PendingPlan:
    """Shares that have left a ticker by a rename were not sold."""

    def today(ticker: str) -> str:
        return companies(book).named(ticker, plan.created) or ticker

    renamed = {
        "scout": plan.scout and today(plan.scout),
        "held": {today(ticker): shares for ticker, shares in plan.held.items()},
        "splits": {today(ticker): splits for ticker, splits in plan.splits.items()},
        "actions": [each.model_copy(update={"symbol": today(each.symbol)}) for each in plan.actions],
    }
    return plan.model_copy(update=renamed)


def recent_splits(account: SleeveAccount, symbol: str, created: date) -> dict[date, Decimal]:
    return {on: ratio for on, ratio in account.splits.get(symbol, {}).items() if on >= created - _LATE_NEWS}


def steps_of(plan: PendingPlan, account: SleeveAccount) -> list[Step]:
    """An action is made as far as the account's shares have moved that way since the plan."""
    if plan.account != account.name:
        return []
    symbols = {each.symbol for each in plan.actions}
    factors = {
        each: _product(recent_splits(account, each, plan.created)) / _product(plan.splits.get(each, {}))
        for each in symbols
    }
    unsold = {each: _scaled(plan.held.get(each, ZERO), factors[each]) for each in symbols}
    moved = {each: account.shares.get(each, ZERO) - unsold[each] for each in symbols}
    steps = []
    for action in plan.actions:
        symbol, is_sale = action.symbol, action.side == "sell"
        shares = action.shares and _scaled(action.shares, factors[symbol])
        if shares and not is_sale and factors[symbol] != 1:
            shares = Decimal(floor(shares))
        wanted = unsold[symbol] if is_sale and shares is None else shares
        sign = -1 if is_sale else 1
        made = max(moved[symbol] * sign, ZERO)
        made = made if wanted is None else min(made, wanted)
        moved[symbol] -= made * sign
        left = None if wanted is None else wanted - made
        if is_sale and wanted:
            unsold[symbol] -= wanted
        restated = action.model_copy(update={"shares": shares})
        steps.append(
            Step(restated, made, left, is_sale and unsold[symbol] < max(factors[symbol], Decimal(1)))
        )
    return steps


def _product(splits: Mapping[date, Decimal]) -> Decimal:
    return prod(splits.values(), start=Decimal(1))


def _scaled(shares: Decimal, factor: Decimal) -> Decimal:
    return shares if factor == 1 else rounded(shares * factor, 9)
