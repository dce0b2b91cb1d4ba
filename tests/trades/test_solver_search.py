"""The solver against a search of every plan, which states the rules again in its own terms."""

import random
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal as D
from itertools import product

import pytest

from tool.book.models.tax import Rates, TaxPolicy
from tool.ledger.netting import Terms, net
from tool.trades.problem import Asset, Band, OpenLot, Problem, Purse, Wish
from tool.trades.solver import program, solve

TODAY = date(2026, 6, 1)
# The days since each purchase that a lot may be of. Recent ones wash each other's losses.
ANY_AGE, MOSTLY_RECENT = (9, 20, 100, 200, 400, 500, 600), (3, 9, 20, 25, 400)


def household(seed, ages):
    """A and B share a limit. C, which nobody holds, may have a buy."""
    draw = random.Random(seed)
    prices = {symbol: D(draw.randrange(300, 1500, 7)) for symbol in "ABC"}
    lots = []
    for number, age in enumerate(sorted(draw.sample(ages, 4), reverse=True)):
        symbol, shares = draw.choice("AB"), D(draw.randint(1, 3))
        basis = prices[symbol] * draw.randint(20, 220) / 100
        account = draw.choice(["brokerage", "brokerage", "ira"]) if age > 30 else "brokerage"
        unused = shares if age <= 30 else D(0)
        lots.append(
            OpenLot(account, symbol, TODAY - timedelta(age), shares, basis, age > 365, number, unused)
        )
    values = {
        symbol: prices[symbol] * sum(lot.shares for lot in lots if lot.symbol == symbol) for symbol in "ABC"
    }
    wishes = []
    if values["A"] and draw.random() < 0.5:
        wishes.append(Wish("trim", "A", prices["A"] * draw.randint(1, int(values["A"] / prices["A"]))))
    if draw.random() < 0.5:
        wishes.append(Wish("buy", "C", prices["C"] * 2))
    most = (values["A"] + values["B"]) * draw.choice([D("0.5"), D("0.8"), 2])
    short_rate, long_rate = draw.choice([("0.24", "0.15"), ("0.37", "0.2"), ("0.12", "0"), ("0.1", "0.15")])
    return Problem(
        purses=[
            Purse("brokerage", True, D(draw.choice([0, 900]))),
            Purse("ira", False, D(draw.choice([0, 900]))),
        ],
        assets={symbol: Asset(symbol, prices[symbol], values[symbol], D(1), symbol) for symbol in "ABC"},
        lots=lots,
        wishes=wishes,
        limits=[Band("Technology", ("A", "B"), most)],
        targets=[],
        min_cash=D(0),
        min_trade=D(draw.choice([0, 200, 300])),
        realised=Terms(D(draw.randint(-4000, 2500)), D(draw.randint(-2500, 2500))),
        tax=TaxPolicy(rates=Rates.model_construct(short_term=D(short_rate), long_term=D(long_rate))),
        wanted=D(draw.choice([0, 1000, 2500, 4000])),
    )


def taxed(problem, sold):
    terms = {False: problem.realised.short, True: problem.realised.long}
    left = {lot: lot.unused - shares for lot, shares in sold.items() if lot.unused}
    for lot, shares in sold.items():
        gain = problem.assets[lot.symbol].price - lot.basis
        if lot.account == "ira":
            continue
        for recent in left if gain < 0 else ():
            if recent.symbol == lot.symbol and recent is not lot:
                washed = min(shares, left[recent])
                shares, left[recent] = shares - washed, left[recent] - washed
        terms[lot.is_long_term] += gain * shares
    return net(Terms(terms[False], terms[True]), problem.tax)


def missing(problem, sales):
    """Of the limit, the trim and the cash wanted. `sales` are in shares, by account and symbol."""
    dollars = {key: shares * problem.assets[key[1]].price for key, shares in sales.items()}
    held = problem.assets["A"].value + problem.assets["B"].value
    trim = sum(wish.amount for wish in problem.wishes if wish.aim == "trim")
    cash = problem.purses[0].cash + sum(value for key, value in dollars.items() if key[0] == "brokerage")
    return (
        max(0, held - sum(dollars.values()) - problem.limits[0].most),
        max(0, trim - sum(value for key, value in dollars.items() if key[1] == "A")),
        max(0, problem.wanted - cash),
    )


def score(problem, sold, bought):
    """Lower is better, and None breaks a rule."""
    sales = Counter()
    for lot, shares in sold.items():
        if shares:
            sales[lot.account, lot.symbol] += shares
    short = missing(problem, sales)
    if any(missing(problem, {**sales, key: shares - 1}) == short for key, shares in sales.items()):
        return None
    price, cash = problem.assets["C"].price, {}
    for purse in problem.purses:
        proceeds = sum(n * problem.assets[key[1]].price for key, n in sales.items() if key[0] == purse.name)
        cash[purse.name] = purse.cash + proceeds - bought[purse.name] * price
    unbought = sum(wish.amount for wish in problem.wishes if wish.aim == "buy") - sum(bought.values()) * price
    if min(cash.values()) < 0 or unbought < 0 or (bought["brokerage"] and cash["brokerage"] < problem.wanted):
        return None
    netted = taxed(problem, sold)
    trades = len(sales) + sum(map(bool, bought.values()))
    return *short, unbought, netted.tax, trades, sum(netted.carried_forward)


@pytest.mark.parametrize(
    ("seed", "ages", "is_large"),
    [
        *product([*range(60), 1150], [ANY_AGE], [False]),
        *product(range(20), [ANY_AGE], [True]),
        *product(range(40), [MOSTLY_RECENT], [False]),
    ],
)
def test_no_plan_is_better(seed, ages, is_large, monkeypatch):
    if is_large:
        # So that it is searched from a sketch, as a large household is.
        monkeypatch.setattr(program, "_FEW_WHOLE_COLUMNS", 0)
    problem = household(seed, ages)
    scores = (
        score(problem, dict(zip(problem.lots, counts, strict=True)), {"brokerage": here, "ira": there})
        for *counts, here, there in product(
            *(range(int(lot.shares) + 1) for lot in problem.lots), range(3), range(3)
        )
    )
    best = min(filter(None, scores))

    solution = solve(problem)

    sold, bought = dict.fromkeys(problem.lots, 0), {"brokerage": 0, "ira": 0}
    for order in solution.orders:
        lots = [lot for lot in problem.lots if (lot.account, lot.symbol) == (order.account, order.symbol)]
        if order.side == "buy":
            bought[order.account] += order.shares
        elif order.account == "ira":
            sold[lots[0]] = order.shares
        else:
            assert sum(shares for _, shares in order.lots) == order.shares
            sold |= {lot: dict(order.lots).get(lot.acquired, 0) for lot in lots}
    assert score(problem, sold, bought) == best
    assert solution.is_best
    aims = ("breach", "trim", "raise", "buy")
    assert {each.aim for each in solution.unmet} == {
        aim for aim, left in zip(aims, best, strict=False) if left
    }


def test_many_stocks_with_washes_are_each_sold_for_the_least_tax():
    """The year's gains are so large that no stock's sale changes the rate on another's."""
    draw, price, lots = random.Random(0), D(100), {}
    for symbol in (f"S{number}" for number in range(100)):
        lots[symbol] = []
        for purchase, age in enumerate((400, 200, 100, 20), 4 * len(lots)):
            shares, basis = D(draw.randint(1, 3)), D(draw.randint(80, 200))
            unused = shares if age <= 30 else D(0)
            lots[symbol].append(
                OpenLot(
                    "brokerage", symbol, TODAY - timedelta(age), shares, basis, age > 365, purchase, unused
                )
            )
    problem = household(0, ANY_AGE)._replace(
        assets={
            symbol: Asset(symbol, price, price * sum(lot.shares for lot in held), D(1), symbol)
            for symbol, held in lots.items()
        },
        lots=[lot for held in lots.values() for lot in held],
        wishes=[Wish("trim", symbol, price * 3) for symbol in lots],
        limits=[],
        min_trade=D(0),
        realised=Terms(D(100_000), D(100_000)),
        wanted=D(0),
    )

    solution = solve(problem)

    assert [order.symbol for order in solution.orders] == sorted(lots)
    assert not solution.is_best
    for order in solution.orders:
        held = lots[order.symbol]
        ways = (each for each in product(*(range(int(lot.shares) + 1) for lot in held)) if sum(each) == 3)
        least = min(taxed(problem, dict(zip(held, way, strict=True))).tax for way in ways)
        assert order.shares == 3
        assert taxed(problem, {lot: dict(order.lots).get(lot.acquired, 0) for lot in held}).tax == least
