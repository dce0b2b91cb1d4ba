"""Orders as rows of an account's file: each with its day, and with lots that a row can name."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple, get_args

from tool.book.models.account.trades import NamedLot, Trade
from tool.core.calendar import sale_day, settlement_day
from tool.core.figures import cents, rounded
from tool.ledger import cash
from tool.ledger.household import Household
from tool.ledger.lots import DUST, ZERO, Lots, reach
from tool.trades.problem import Aim, Order, Problem

_AIMS = get_args(Aim)
_PLACES = 9

SharesByDay = dict[date | None, Decimal]


class Scheduled(NamedTuple):
    order: Order
    row: Trade
    # The account's own method would sell other lots.
    name_lots: bool = False


def schedule(orders: list[Order], problem: Problem, household: Household, first: date) -> list[Scheduled]:
    """By day. Within one, sales come first, and then the weightiest aim."""
    orders = sorted(orders, key=lambda order: _AIMS.index(order.aims[0]))
    sales = [
        each for order in orders if order.side == "sell" for each in _sales(order, problem, household, first)
    ]
    purchases = []
    for purse in problem.purses:
        name, balance, ledger = purse.name, purse.cash, household.ledgers[purse.name]
        waiting = [(each.settles, each.amount) for each in cash.pending(ledger, household.through)]
        for order, row, _ in sales:
            if order.account == name:
                balance += cents(row.net_amount)
                waiting.append((settlement_day(row.date), cents(row.net_amount)))
        for order in orders:
            if order.account == name and order.side == "buy":
                row = _row(order, problem, first, order.shares)
                balance -= cents(row.net_amount)
                day = sale_day(max(first, cash.covered_on(balance, waiting) or first))
                purchases.append(Scheduled(order, row.model_copy(update={"date": day})))
    purchases.sort(key=lambda each: orders.index(each.order))
    return sorted([*sales, *purchases], key=lambda each: each.row.date)


def _sales(order: Order, problem: Problem, household: Household, first: date) -> Iterator[Scheduled]:
    ledger = household.ledgers[order.account]
    lots = ledger.lots_of(order.symbol)
    default = _by_method(lots, order.shares)
    chosen = default
    can_name = ledger.is_taxable and lots.method != "average"
    if can_name and order.lots:
        chosen = defaultdict(Decimal)
        for acquired, shares in order.lots:
            chosen[acquired] += shares
    # To sell shares before what paid for them has settled is a good-faith violation.
    unpaid = cash.paid_for_on(ledger, household.through)
    day = sale_day(max([first, *(unpaid.get((order.symbol, each), first) for each in chosen if each)]))
    differs = any(
        abs(chosen.get(each, ZERO) - default.get(each, ZERO)) >= DUST for each in {*chosen, *default}
    )
    if not can_name or (None in chosen and not differs):
        yield Scheduled(order, _row(order, problem, day, order.shares))
        return
    # A row cannot name shares with no date, so they are a sale of their own, after the rest.
    undated = chosen.get(None, ZERO)
    if dated := {acquired: shares for acquired, shares in chosen.items() if acquired}:
        yield Scheduled(order, _row(order, problem, day, order.shares - undated, dated), differs)
    if undated:
        yield Scheduled(order, _row(order, problem, day, undated))


def _by_method(lots: Lots, shares: Decimal) -> SharesByDay:
    whole, rest = reach(lots.open, shares)
    taken: SharesByDay = defaultdict(Decimal)
    for lot in lots.open[:whole]:
        taken[lot.acquired] += lot.shares
    if rest:
        taken[lots.open[whole].acquired] += rest
    return taken


def _row(
    order: Order, problem: Problem, day: date, shares: Decimal, lots: dict[date, Decimal] | None = None
) -> Trade:
    """A split can leave thirds, so shares are rounded, and the largest lot makes up the sum."""
    shares = rounded(shares, _PLACES)
    named = {acquired: rounded(count, _PLACES) for acquired, count in sorted((lots or {}).items())}
    if named:
        named[max(named, key=named.__getitem__)] += shares - sum(named.values())
    return Trade.model_construct(
        date=day,
        type=order.side,
        symbol=order.symbol,
        shares=shares,
        price=problem.assets[order.symbol].price,
        lots=tuple(NamedLot.model_construct(lot=acquired, shares=count) for acquired, count in named.items()),
    )
