"""`tool trade plan` on random households: each plan is entered in the accounts and held to the promises of the manual.

`PLAN_SEEDS=300 pytest tests/trades/test_plan_properties.py` tries more of them, and `PLAN_SEEDS=40-60` a range.
"""

import copy
import os
import random
import shutil
import time
from datetime import date, timedelta
from decimal import Decimal
from itertools import product

import pytest
from support import Tool, findings
from support.random_households import CENT, STOCKS, Row, alike, household, small_household

from tool.core import clock

FIRST, _, LAST = os.environ.get("PLAN_SEEDS", "12").rpartition("-")
SEEDS = range(int(FIRST or 0), int(LAST))
WINDOW = timedelta(30)
MIN_TRADE = 200


def as_row(trade):
    lots = tuple((date.fromisoformat(each["lot"]), Decimal(each["shares"])) for each in trade["lots"])
    day = date.fromisoformat(trade["day"])
    shares, amount = Decimal(trade["shares"]), Decimal(trade["amount"])
    return Row(trade["account"], day, trade["side"], trade["symbol"], shares, amount, lots)


def listing(plan):
    trades = [f"{trade['account']}: {as_row(trade)}; {trade['why']}" for trade in plan["trades"]]
    return "\n".join(
        [*trades, *(f"unmet {each['aim']} {each['name']}: {each['why']}" for each in plan["unmet"])]
    )


def ask(root, day, line):
    with clock.set_to(f"{day}T10:00"):
        return Tool(root)(line, "--limit", 0).data


class Trial:
    """A household before and after its plan."""

    def __init__(self, home, root, option, dice):
        self.before, self.root, self.option = home, root, option
        self.amount = dice.choice((1000, 10_000, 30_000, 400_000 if option == "--raise" else 2500))
        self.account = dice.choice(list(home.kinds))
        extra = {"--invest": f"{self.amount} --account {self.account}", "--raise": self.amount}
        self.line = f"trade plan {option} {extra.get(option, '')}"
        self.gains_before = ask(root, home.today, "tax gains")
        self.adjusted = {lot["symbol"] for lot in ask(root, home.today, "tax lots") if lot["wash_adjustment"]}
        self.plan = ask(root, home.today, self.line)
        self.rows = [as_row(trade) for trade in self.plan["trades"]]
        self.buys = [row for row in self.rows if row.type == "buy"]
        self.sales = [row for row in self.rows if row.type == "sell"]
        self.last_day = max((row.day for row in self.rows), default=home.today)
        self.after = copy.deepcopy(home)
        if option == "--invest":
            self.after.rows.append(Row(self.account, home.today, "deposit", amount=Decimal(self.amount)))
        self.after.rows += self.rows

    def lists_as_unmet(self, word):
        return any(word in (each["aim"], each["name"]) and each["why"] for each in self.plan["unmet"])

    def sold(self, symbol):
        return sum(row.shares for row in self.sales if row.symbol == symbol)

    def loss_sales(self, rows):
        return [
            row
            for row in rows
            if row.type == "sell"
            and self.before.is_taxable(row.account)
            and row.symbol not in self.adjusted
            and any(gain < -CENT for gain, _ in self.before.gains(row))
        ]


def trades_are_whole_and_at_the_close(trial):
    home = trial.before
    for row, trade in zip(trial.rows, trial.plan["trades"], strict=True):
        assert row.shares > 0
        assert trade["why"]
        assert home.today <= row.day <= home.today + timedelta(4)
        assert abs(row.amount - row.shares * home.price(row.symbol)) <= CENT
        assert row.symbol != home.stale
        if row.type == "sell" and home.is_taxable(row.account):
            assert sum(shares for _, shares in row.lots) == row.shares
    for row in trial.sales:
        held = home.shares(row.symbol, row.account)
        assert (
            sum(
                each.shares
                for each in trial.sales
                if (each.account, each.symbol) == (row.account, row.symbol)
            )
            <= held
        )
    assert all(shares > 0 for shares in trial.after.lots().values())


def cash_is_spent_once_it_has_settled(trial):
    for row in trial.buys:
        assert trial.after.settled_cash(row.account, row.day) >= -CENT, row


def nothing_forbidden_is_traded(trial):
    home = trial.before
    bought, sold = {row.symbol for row in trial.buys}, {row.symbol for row in trial.sales}
    assert not bought & sold
    assert not bought & {symbol for symbol, action in home.actions.items() if action in ("TRIM", "EXIT")}
    assert not sold & {symbol for symbol in home.refused if home.actions[symbol] != "BUY_MORE"}
    assert not bought & home.refused
    if trial.option == "--invest":
        assert not sold
        assert {row.account for row in trial.buys} <= {trial.account}
    for row in trial.buys:
        if home.kinds[row.account] == "401k":
            assert any((each.account, each.symbol) == (row.account, row.symbol) for each in home.rows)


def nothing_washes(trial):
    home = trial.before
    for sale, buy in product(trial.loss_sales(trial.after.rows), trial.buys):
        assert buy.symbol not in alike(sale.symbol) or buy.day - sale.day > WINDOW or was_washed(trial, sale)
    for sale, (name, symbol) in product(trial.loss_sales(trial.sales), home.reinvesting):
        assert symbol not in alike(sale.symbol) or not held_after(trial, symbol, name), sale


def was_washed(trial, sale):
    """An earlier purchase has used up this past loss, so another can do no harm."""
    return sale not in trial.sales and trial.gains_before["disallowed"] > 0


def held_after(trial, symbol, name=None):
    change = sum(
        row.shares if row.type == "buy" else -row.shares
        for row in trial.rows
        if row.symbol == symbol and name in (None, row.account)
    )
    return trial.before.shares(symbol, name) + change


def weight_after(trial, *symbols):
    worth = sum(held_after(trial, symbol) * trial.before.price(symbol) for symbol in symbols)
    return worth / (trial.before.value() + (trial.amount if trial.option == "--invest" else 0))


def peers(symbol):
    return [each for each in STOCKS if STOCKS[each] == STOCKS[symbol]]


def no_limit_is_passed(trial):
    limits, slack = trial.before.limits, Decimal("0.000001")
    for symbol in {row.symbol for row in trial.buys} & set(STOCKS):
        assert weight_after(trial, symbol) <= limits["max_position"] + slack, symbol
        assert weight_after(trial, *peers(symbol)) <= limits["max_sector"] + slack, symbol
    if sum(row.cash for row in trial.rows) < 0:
        assert 1 - weight_after(trial, *trial.before.closes) >= limits["min_cash"] - slack


def what_is_asked_is_done_or_listed(trial):
    home = trial.before
    if trial.option == "--invest":
        return
    for symbol in STOCKS:
        action, held = home.actions.get(symbol), home.shares(symbol)
        if not held or symbol in home.refused or trial.lists_as_unmet(symbol):
            continue
        if action == "EXIT":
            assert trial.sold(symbol) == held, symbol
        if action == "TRIM" and held / 4 * home.price(symbol) >= MIN_TRADE:
            assert trial.sold(symbol) > held / 4 - 1, symbol
        if not home.stale:
            assert weight_after(trial, symbol) <= home.limits["max_position"] + Decimal("0.0001"), symbol
    if trial.option == "--raise" and not trial.lists_as_unmet("raise"):
        assert sum(trial.after.cash(name) for name in home.kinds if home.is_taxable(name)) >= trial.amount


def the_same_book_gives_the_same_plan(trial):
    # Once for each household, to keep the suite quick.
    if trial.option != "--raise":
        return
    elsewhere = trial.root.with_name(f"{trial.root.name}-copy")
    shutil.copytree(trial.root, elsewhere, ignore=shutil.ignore_patterns(".cache"))
    assert ask(elsewhere, trial.before.today, trial.line) == trial.plan


def the_ledger_agrees(trial):
    trial.after.write_accounts(trial.root, trial.last_day)
    with clock.set_to(f"{trial.last_day}T10:00"):
        assert [each for each in findings(trial.root) if each.severity == "error"] == []
    before, after = trial.gains_before, ask(trial.root, trial.last_day, "tax gains")

    def added(*keys):
        return sum(after[key] - before[key] for key in keys)

    trades, cents = trial.plan["trades"], CENT * (2 + len(trial.rows))
    taxed = [trade for trade in trades if trial.before.is_taxable(trade["account"])]
    assert abs(trial.plan["tax"] - added("estimated_tax")) <= cents
    assert abs(sum(trade["gain"] or 0 for trade in taxed) - added("short_term", "long_term")) <= cents
    assert abs(sum(trade["tax"] or 0 for trade in trades) - trial.plan["tax"]) <= cents
    assert not any(trade["tax"] for trade in trades if trade not in taxed)
    if not after["disallowed"] and not trial.adjusted:
        assert abs(trial.plan["tax"] - (trial.after.tax() - trial.before.tax())) <= cents
    if added("disallowed") > cents:
        # Only a purchase that was made before the plan may wash one of its sales.
        recent = {
            row.symbol
            for row in trial.before.rows
            if row.type in ("buy", "reinvest") and trial.before.today - row.day <= WINDOW
        }
        assert any(alike(sale.symbol) & recent for sale in trial.sales)


def was_put_off(trial, trade):
    """No plan buys what it sells, so a target that wants a symbol back is listed, and left to the next."""
    reasons = [each["why"] for each in trial.plan["unmet"] if each["aim"] == "drift"]
    is_listed = any(f"{trade['symbol']} is being sold" in why for why in reasons)
    return trade["side"] == "buy" and trade["aims"] == ["drift"] and is_listed


def a_second_plan_has_nothing_new_to_do(trial):
    # A second `--invest` would be more new cash, and a plain plan has the other accounts' cash to spend.
    if trial.option != "--invest":
        second = ask(trial.root, trial.last_day, trial.line)
        assert all(was_put_off(trial, trade) for trade in second["trades"]), listing(second)


PROMISES = (
    trades_are_whole_and_at_the_close,
    cash_is_spent_once_it_has_settled,
    nothing_forbidden_is_traded,
    nothing_washes,
    no_limit_is_passed,
    what_is_asked_is_done_or_listed,
    the_same_book_gives_the_same_plan,
    the_ledger_agrees,
    a_second_plan_has_nothing_new_to_do,
)


@pytest.fixture(scope="module", params=SEEDS)
def written(request, _new_book, tmp_path_factory):
    root = shutil.copytree(_new_book, tmp_path_factory.mktemp("household") / "book")
    home = household(request.param)
    home.write(root)
    return request.param, home, root


@pytest.mark.parametrize("option", ["", "--harvest", "--invest", "--raise"])
def test_a_plan_keeps_every_promise(written, option, tmp_path):
    seed, home, root = written
    trial = Trial(home, shutil.copytree(root, tmp_path / "book"), option, random.Random(seed))
    print(trial.line, listing(trial.plan), sep="\n")
    for promise in PROMISES:
        promise(trial)


def test_a_targets_last_cents_are_not_searched_for(book):
    # In thousandths of two funds' shares, this household comes within two cents of its target and no nearer.
    home = household(1028)
    home.write(book)
    started = time.process_time()
    assert ask(book, home.today, "trade plan --harvest")["is_best"]
    assert time.process_time() - started < 15


def ways_to_sell(home):
    """Every choice of whole shares from the taxable lots."""
    lots = [(key, shares) for key, shares in home.lots().items() if home.is_taxable(key[0])]
    for counts in product(*(range(int(shares) + 1) for _, shares in lots)):
        yield [
            Row(name, home.today, "sell", symbol, count, count * home.price(symbol), ((day, count),))
            for ((name, symbol, day), _), count in zip(lots, counts, strict=True)
            if count
        ]


def proceeds(sales):
    return sum(sale.amount for sale in sales)


@pytest.mark.parametrize("seed", SEEDS)
def test_raising_cash_costs_the_least_tax_of_any_choice_of_shares(book, seed):
    home = small_household(seed)
    home.write(book)
    ways = list(ways_to_sell(home))
    amount = int(proceeds(ways[-1]) * random.Random(seed).randint(10, 90) / 100)

    plan = ask(book, home.today, f"trade plan --raise {amount}")

    sales = [as_row(trade) for trade in plan["trades"]]
    assert all(sale.type == "sell" and home.is_taxable(sale.account) for sale in sales)
    assert abs(plan["tax"] - (home.tax(sales) - home.tax())) <= 2 * CENT
    dearest = max(home.price(sale.symbol) for sale in ways[-1])
    assert amount - 1 < proceeds(sales) < amount + dearest
    # To sell a share that is not needed, for its loss, would be a harvest.
    enough = [
        way
        for way in ways
        if 0 <= proceeds(way) - amount < min(home.price(sale.symbol) for sale in way or ways[-1])
    ]
    assert home.tax(sales) <= min(map(home.tax, enough)) + CENT


def test_an_amount_that_cannot_be_raised_gives_the_most_that_can(book):
    home = small_household(0)
    home.write(book)

    plan = ask(book, home.today, "trade plan --raise 5000000")

    assert proceeds(map(as_row, plan["trades"])) == max(map(proceeds, ways_to_sell(home)))
    assert plan["unmet"]
