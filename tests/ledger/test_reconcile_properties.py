"""A history that hides its named lots, with the broker's word beside it, is the history that names them."""

from datetime import date, timedelta
from decimal import Decimal
from random import Random

import pytest

from tool.book.models.account import Account
from tool.ledger.household import Household


def histories(seed, evidence):
    """Rows with the lots named, and the same with what a broker that knows of no wash would state."""
    random, day = Random(seed), date(2023, 1, 3)
    named, stated, held = [], [], {}
    for _ in range(30):
        day += timedelta(random.randint(2, 40))
        price, row = Decimal(random.randint(2000, 9000)) / 100, {"date": day, "symbol": "ACME"}
        if (draw := random.random()) < 0.55 or not held:
            held[day] = (shares := random.randint(1, 30)), price
            both = row | {"type": "buy", "shares": shares, "price": price}
        elif draw < 0.62:
            held = {bought: (shares * 2, cost / 2) for bought, (shares, cost) in held.items()}
            both = row | {"type": "split", "ratio": "2"}
        else:
            shares, cost = held.pop(bought := random.choice(list(held)))
            sold = random.choice((shares, random.randint(1, shares)))
            held |= {bought: (shares - sold, cost)} if sold < shares else {}
            sale = row | {"type": "sell", "shares": sold, "price": price}
            named.append(sale | {"lot": bought})
            stated.append(sale)
            if evidence == "realized":
                stated.append(
                    row | {"type": "realized", "shares": sold, "acquired": bought, "basis": sold * cost}
                )
            elif held:
                lots = [
                    {"acquired": on, "shares": count, "basis": count * each}
                    for on, (count, each) in held.items()
                ]
                stated.append(
                    row | {"type": "balance", "shares": sum(lot["shares"] for lot in lots), "lots": lots}
                )
            continue
        named.append(both)
        stated.append(both)
    return named, stated


def typed(value):
    if isinstance(value, dict):
        return {key: typed(each) for key, each in value.items()}
    return list(map(typed, value)) if isinstance(value, list) else str(value)


def outcome(rows):
    household = Household(
        {"a": Account.model_validate(typed({"kind": "taxable", "transactions": rows}))}, date.max
    )
    lots, sums = household.ledgers["a"].lots["ACME"], {}
    for sale in household.sales:
        key = sale.sold, sale.lot.acquired, sale.term, sale.doubt
        sums[key] = sums.get(key, 0) + sale.gain
    return {key: round(gain, 4) for key, gain in sums.items()}, lots.shares, round(lots.basis, 4)


@pytest.mark.parametrize("evidence", ["realized", "lots"])
@pytest.mark.parametrize("seed", range(25))
def test_the_brokers_word_gives_the_gains_of_the_named_lots(seed, evidence):
    named, stated = histories(seed, evidence)
    assert outcome(stated) == outcome(named)
