"""Orders as rows of an account's file: each with its day, and with lots that a row can name."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.account.trades import NamedLot, Trade
from tool.book.models.trade_plan import AIMS, Delay, Withdrawal
from tool.core.calendar import sale_day, settlement_day, trading_day_after
from tool.core.figures import cents, rounded
from tool.ledger import cash
from tool.ledger.household import Household
from tool.ledger.lots import DUST, ZERO, Lots, reach
from tool.trades.problem import Order, Problem

_PLACES = 9

SharesByDay = dict[date | None, Decimal]


class Scheduled(NamedTuple):
    order: Order
    row: Trade
    waits_for: Delay | None = None
    # The account's own method would sell other lots.
    name_lots: bool = False


class Schedule:
    """`trades` are by day. Within one, sales come first, and then the weightiest aim."""

    def __init__(self, orders: list[Order], problem: Problem, household: Household, first: date) -> None:
        self._problem, self._household, self._first = problem, household, first
        # By account: its cash after the trades so far, and the part of it that has yet to settle.
        self._cash = {purse.name: purse.cash for purse in problem.purses}
        self._unsettled = {
            name: [(each.settles, each.amount) for each in cash.pending(ledger, household.through)]
            for name, ledger in household.ledgers.items()
        }
        # By group of identical symbols: the last day on which shares that could wash a loss are sold.
        self._cleared_on: dict[str, date] = {}
        sales = [each for order in orders if order.side == "sell" for each in self._sell(order)]
        for order, row, *_ in sales:
            self._cash[order.account] += cents(row.net_amount)
            self._unsettled[order.account].append((settlement_day(row.date), cents(row.net_amount)))
        purchases = [self._buy(order) for order in sorted(orders, key=_weight) if order.side == "buy"]
        self.trades = sorted(
            [*sales, *_joined(purchases)],
            key=lambda each: (each.row.date, each.row.type == "buy", _weight(each.order)),
        )

    def withdrawals(self, raised: Decimal) -> Iterator[Withdrawal]:
        """From the taxable accounts that are left with the most."""
        taxable = [purse.name for purse in self._problem.purses if purse.is_taxable]
        for name in sorted(taxable, key=self._cash.__getitem__, reverse=True):
            if (amount := cents(min(raised, self._cash[name]))) > 0:
                raised -= amount
                day = self._settled_on(name, self._cash[name] - amount)
                yield Withdrawal(account=name, amount=amount, day=day)

    def _settled_on(self, account: str, left: Decimal) -> date:
        """The first day on which all but `left` of its cash can be spent."""
        return sale_day(max(self._first, cash.covered_on(left, self._unsettled[account]) or self._first))

    def _buy(self, order: Order) -> Scheduled:
        row = _row(order, self._problem, self._first, order.shares)
        self._cash[order.account] -= cents(row.net_amount)
        day = self._settled_on(order.account, self._cash[order.account])
        return Scheduled(order, row.model_copy(update={"date": day}), "cash" if day > self._first else None)

    def _sell(self, order: Order) -> Iterator[Scheduled]:
        ledger, problem = self._household.ledgers[order.account], self._problem
        lots = ledger.lots_of(order.symbol)
        chosen = default = _by_method(lots, order.shares)
        can_name = ledger.is_taxable and lots.method != "average"
        if can_name and order.lots:
            chosen = defaultdict(Decimal)
            for acquired, shares in order.lots:
                chosen[acquired] += shares
        day, delay = self._day_of_sale(lots, chosen)
        differs = any(
            abs(chosen.get(each, ZERO) - default.get(each, ZERO)) >= DUST for each in {*chosen, *default}
        )
        if not can_name or (None in chosen and not differs):
            yield Scheduled(order, _row(order, problem, day, order.shares), delay)
            return
        # A row cannot name shares with no date, so they are a sale of their own, after the rest.
        undated = chosen.get(None, ZERO)
        if dated := {acquired: shares for acquired, shares in chosen.items() if acquired}:
            yield Scheduled(order, _row(order, problem, day, order.shares - undated, dated), delay, differs)
        if undated:
            yield Scheduled(order, _row(order, problem, day, undated), delay)

    def _day_of_sale(self, lots: Lots, chosen: SharesByDay) -> tuple[date, Delay | None]:
        household, asset = self._household, self._problem.assets[lots.symbol]
        day = self._first
        delay: Delay | None = None
        unpaid = cash.paid_for_on(household.ledgers[lots.account], household.through)
        paid = max((unpaid.get((lots.symbol, each), day) for each in chosen if each), default=day)
        if paid > day:
            day, delay = sale_day(paid), "good_faith"
        # Nothing records the order of one day's trades in two accounts, so only the next day is sure to be later.
        cleared_on = self._cleared_on.get(asset.group)
        if cleared_on and cleared_on >= day and _may_lose(lots, chosen, asset.price or ZERO):
            day, delay = trading_day_after(cleared_on), "wash"
        recent = household.washes.replacements(lots.symbol, self._first)
        if any(lot.holder is lots and lot.acquired in chosen for lot in recent):
            self._cleared_on[asset.group] = max(day, cleared_on or day)
        return day, delay


def _joined(purchases: list[Scheduled]) -> list[Scheduled]:
    """One day's purchases of a symbol in an account are one order, whatever their aims."""
    joined: dict[tuple[str, str, date], Scheduled] = {}
    for each in purchases:
        key = each.order.account, each.order.symbol, each.row.date
        if (first := joined.setdefault(key, each)) is not each:
            shares, aims = first.order.shares + each.order.shares, first.order.aims + each.order.aims
            joined[key] = first._replace(
                order=first.order._replace(shares=shares, aims=tuple(aim for aim in AIMS if aim in aims)),
                row=first.row.model_copy(update={"shares": first.row.shares + each.row.shares}),
            )
    return list(joined.values())


def _weight(order: Order) -> int:
    return AIMS.index(order.aims[0])


def _may_lose(lots: Lots, chosen: SharesByDay, price: Decimal) -> bool:
    sold = (lot for lot in lots.open if lot.acquired in chosen)
    return lots.kind == "taxable" and any(lot.basis is None or lot.basis > lot.shares * price for lot in sold)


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
