"""What must hold for any ledger, on seeded random ones."""

import random
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

import pytest
import yaml
from beancount import loader
from support import write

from benchmarks.trades import as_account, as_beancount, trades
from tool.book.models.account import Account
from tool.ledger.household import Household

KINDS = {"a": "taxable", "b": "taxable", "ira": "ira"}
CLOSE = Decimal("1e-12")


def random_household(seed):
    """The accounts, and the shares and taxable cash flow that their rows add up to, counted here as they are made."""
    dice, day = random.Random(seed), date(2024, 1, 2)
    rows, held, cash_in = {name: [] for name in KINDS}, Counter(), Decimal(0)
    for _ in range(250):
        day += timedelta(dice.randint(1, 6))
        name, symbol, luck = dice.choice(list(KINDS)), dice.choice(("AA", "AB", "CC")), dice.random()
        shares, price = Decimal(dice.randint(1, 4000)) / 100, Decimal(dice.randint(500, 9000)) / 100
        base = {"date": str(day), "symbol": symbol}
        if luck < 0.02:
            ratio = Decimal(dice.choice(("2", "0.5", "1.5")))
            for each in KINDS:
                rows[each].append(base | {"type": "split", "ratio": str(ratio)})
                held[each, symbol] *= ratio
        elif luck < 0.08 and name == "a" and held[name, symbol] >= shares:
            rows[name].append(base | {"type": "transfer_out", "shares": str(shares), "to": "b"})
            held.update({("a", symbol): -shares, ("b", symbol): shares})
        elif luck < 0.09 and name == "b" and held[name, symbol] >= shares:
            rows[name].append(base | {"type": "transfer_out", "shares": str(shares), "to": "a"})
            rows["a"] += [base | {"type": "transfer_in", "shares": str(shares * part / 4)} for part in (1, 3)]
            held.update({("b", symbol): -shares, ("a", symbol): shares})
        elif luck > 0.97 and name != "ira" and held[name, symbol] > 2:
            new = {"to": f"N{len(rows[name])}", "ratio": "2"}
            if luck < 0.985:
                rows[name].append(base | new | {"type": "spinoff", "basis_share": "20%"})
            else:
                rows[name].append(base | new | {"type": "merger", "amount": "70", "price": str(price)})
                cash_in += 70
            rows[name].append(
                base | {"type": "cash_in_lieu", "symbol": new["to"], "amount": "9", "fraction": "0.4"}
            )
            cash_in += 9
            held[name, new["to"]] = held[name, symbol] * 2 - Decimal("0.4")
            held[name, symbol] *= luck < 0.985
        elif luck < 0.11 and name != "ira" and held[name, symbol]:
            rows[name].append(base | {"type": "return_of_capital", "amount": str(price * 5)})
            cash_in += price * 5
        else:
            sign = -1 if luck < 0.55 and held[name, symbol] >= shares else 1
            trade = {
                "type": "sell" if sign < 0 else "buy",
                "shares": str(shares),
                "price": str(price),
                "fees": "0.01",
            }
            rows[name].append(base | trade)
            held[name, symbol] += sign * shares
            cash_in += (-sign * shares * price - Decimal("0.01")) * (name != "ira")
    accounts = {
        name: Account.model_validate(
            {"kind": kind, "lot_method": dice.choice(("fifo", "lifo", "hifo")), "transactions": rows[name]}
            | ({"lot_methods": {"AB": "average"}} if seed % 2 else {})
        )
        for name, kind in KINDS.items()
    }
    return Household(accounts, day, [["AA", "AB"]]), held, cash_in


@pytest.mark.parametrize("seed", range(25))
def test_shares_and_money_are_conserved(seed):
    household, held, cash_in = random_household(seed)
    assert [problem for ledger in household.ledgers.values() for problem in ledger.problems] == []
    for (name, symbol), shares in held.items():
        assert abs(
            sum(lot.shares for lot in household.ledgers[name].lots_of(symbol).open) - shares
        ) < Decimal("1e-6")

    taxable = [lot for name in "ab" for lots in household.ledgers[name].lots.values() for lot in lots.open]
    realised, lost = sum(sale.gain for sale in household.sales), sum(sale.lost for sale in household.sales)
    deferred = sum(lot.deferred for lot in taxable)
    cost_of_open_lots = sum(lot.basis for lot in taxable) - deferred
    assert min(deferred, lost) > 0 or seed
    assert abs(realised - deferred - lost - (cash_in + cost_of_open_lots)) < CLOSE
    assert all(
        -CLOSE <= sale.disallowed <= max(0, sale.lot.basis - sale.proceeds) + CLOSE
        for sale in household.sales
    )


@pytest.mark.parametrize("seed", range(10))
def test_no_loss_is_allowed_while_an_unused_purchase_lies_in_its_window(seed):
    household, *_ = random_household(seed)
    still_held = [
        lot for ledger in household.ledgers.values() for lots in ledger.lots.values() for lot in lots.open
    ]
    allowed = [sale for sale in household.sales if sale.gain < -CLOSE]
    assert allowed
    for sale in allowed:
        assert not [
            lot
            for lot in still_held
            if lot.unused > Decimal("1e-6")
            and lot.holder.symbol[0] == sale.symbol[0]
            and abs((lot.acquired - sale.sold).days) <= 30
            and lot.purchase != sale.lot.purchase
        ]


def test_fifo_gains_equal_beancounts(book, tool):
    rows = trades(3000, symbols=8, seed=7)
    write(book, {"holdings/accounts/a.yaml": as_account(rows)})
    entries, errors, _ = loader.load_string(as_beancount(rows))
    assert errors == []
    theirs = Counter()
    for entry in entries:
        for posting in getattr(entry, "postings", ()):
            theirs[entry.date.year] -= posting.units.number * (posting.account == "Income:Gains")

    # Beancount knows no wash sales. They only move a loss in time, so with each undone the years must agree.
    household = Household(
        {"a": Account.model_validate(yaml.load(as_account(rows), yaml.CBaseLoader))}, date(2026, 1, 1)
    )
    ours = Counter()
    for sale in household.sales:
        ours[sale.sold.year] += sale.gain - sale.disallowed + sale.lot.deferred
    assert {year: round(gain, 2) for year, gain in ours.items()} == theirs
    reported = [tool("tax gains --year", year).data for year in theirs]
    deferred = sum(lot["wash_adjustment"] for lot in tool("tax lots --limit 0").data)
    assert deferred > 0
    assert sum(each["short_term"] + each["long_term"] for each in reported) - deferred == pytest.approx(
        sum(theirs.values()), abs=Decimal(1)
    )


@pytest.mark.parametrize("seed", range(20))
def test_a_plans_shares_and_gains_count_once_whatever_part_the_history_lists(seed):
    dice, day = random.Random(seed), date(2024, 1, 2)
    rows, left, gain, cash = [], 0, 0, 0
    for _ in range(12):
        day += timedelta(dice.randint(40, 60))
        shares, value, price = dice.randint(5, 50), dice.randint(50, 90), dice.randint(90, 120)
        sold, sold_on = dice.randint(1, shares), day + timedelta(dice.randint(10, 30))
        lot = {"date": day, "type": "plan_lot", "source": "vest", "price": value}
        rows.append(lot | dice.choice(({"shares": shares}, {"shares": shares - sold, "held": "2026-06-01"})))
        rows.append(
            {"date": sold_on, "type": "plan_sale", "shares": sold, "proceeds": sold * price, "acquired": day}
        )
        if dice.random() < 0.5:
            kind = dice.choice(("vest", "transfer_in"))
            rows.append({"date": day + timedelta(dice.randint(0, 4)), "type": kind, "shares": shares})
        if dice.random() < 0.5:
            rows.append({"date": sold_on, "type": "sell", "shares": sold, "price": price})
            cash += sold * price
        left, gain = left + shares - sold, gain + sold * (price - value)
    typed = [{key: str(value) for key, value in row.items()} | {"symbol": "AA"} for row in rows]
    account = Account.model_validate({"kind": "taxable", "transactions": typed})
    household = Household({"a": account}, date(2026, 6, 1))
    ledger = household.ledgers["a"]
    assert (ledger.problems, ledger.unsettled) == ([], [])
    assert (ledger.lots_of("AA").shares, ledger.cash) == (left, cash)
    assert round(sum(sale.gain for sale in household.sales), 6) == gain
