"""A plan's rows, played through the ledger. It gives their gains, and checks the solver's work."""

from collections import defaultdict
from collections.abc import Iterator

from tool.core.figures import cents, money
from tool.ledger.household import Household
from tool.ledger.lots import DUST, ZERO
from tool.ledger.sales import Sale
from tool.trades.problem import Problem
from tool.trades.schedule import Scheduled


class BrokenPlan(RuntimeError):
    """A fault of the tool's, whatever the book holds."""

    @property
    def sentence(self) -> str:
        return f"This is a fault of the tool's: {self}."


def replay(trades: list[Scheduled], problem: Problem, before: Household) -> list[list[Sale]]:
    """The taxable sales that each trade comes to."""
    after = before.after((each.order.account, each.row) for each in trades)
    if broken := list(_broken_rules(trades, problem, before, after)):
        raise BrokenPlan(f"the plan that was found is withheld, because {'; '.join(broken)}")
    sales: defaultdict[int, list[Sale]] = defaultdict(list)
    for sale in after.sales[len(before.sales) :]:
        if sale.row is not None and not sale.is_of_money_fund:
            sales[id(after.ledgers[sale.lot.holder.account].account.transactions[sale.row])].append(sale)
    return [sales[id(each.row)] for each in trades]


def _broken_rules(
    trades: list[Scheduled], problem: Problem, before: Household, after: Household
) -> Iterator[str]:
    for name, ledger in after.ledgers.items():
        yield from (
            f"in {name}, {each.message}" for each in ledger.problems[len(before.ledgers[name].problems) :]
        )
    sold = {each.row.symbol for each in trades if each.row.type == "sell"}
    for order, row, *_ in trades:
        if row.type != "buy":
            continue
        ledger = after.ledgers[order.account]
        new_cash = problem.invest[1] if problem.invest and problem.invest[0] == ledger.name else ZERO
        if (left := cents(ledger.cash + new_cash)) < 0:
            yield f"buying {row.symbol} leaves {ledger.name} with {money(left)}"
        if row.symbol in sold:
            yield f"{row.symbol} is both bought and sold"
        pieces = ledger.lots_of(row.symbol).bought_on(row.date)
        # A symbol may be bought twice in a day: for its target, and in place of a harvested one.
        same = [
            each.row.shares
            for each in trades
            if (each.order.account, each.row.symbol, each.row.date) == (order.account, row.symbol, row.date)
        ]
        purchases = sorted({lot.purchase for lot in pieces})[-len(same) :]
        if sum(same) - sum(lot.unused for lot in pieces if lot.purchase in purchases) >= DUST:
            yield f"buying {row.symbol} in {ledger.name} washes a loss"
