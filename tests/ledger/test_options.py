"""Options and short sales, typed by hand."""

import csv
import random
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

import pytest
from support import write
from support.ledgers import buy, gains, lots, row, sell, set_account, set_price

from tool.book.models.account import Account
from tool.ledger.household import Household

CALL, PUT = "ACME 2025-10-17 50 call", "ACME 2025-10-17 50 put"
CASH = row("deposit", "2023-01-03", amount=50000)


def option(type, day, contract, contracts=1, **keys):
    return row(type, day, contract=contract, contracts=contracts, **keys)


@pytest.fixture
def given(book):
    return lambda *rows, through="2026-03-13": set_account(book, "a", CASH, *rows, complete_through=through)


def is_complete(tool, year=2025):
    return tool("tax gains --year", year).data["complete"]


# The first three are the worked examples of McMillan, Options as a Strategic Investment, chapter 41.
def test_a_put_that_is_sold_has_its_gain_after_both_commissions(given, tool):
    given(
        option("buy_to_open", "2025-03-03", PUT, price=2, fees=25),
        option("sell_to_close", "2025-04-01", PUT, price=5, fees=25),
    )
    assert gains(tool) == (250, 0, 0)
    assert is_complete(tool)


def test_a_bought_call_that_expires_loses_its_cost(given, tool):
    given(option("buy_to_open", "2025-07-01", CALL, price=5, fees=25))
    assert gains(tool) == (-525, 0, 0)
    assert is_complete(tool)


def test_an_exercised_put_lowers_the_proceeds_and_is_a_straddle(given, tool):
    put = "ACME 2025-04-17 45 put"
    given(
        buy("2023-02-01", 100, 30),
        option("buy_to_open", "2025-03-03", put, price=2, fees=25),
        sell("2025-04-17", 100, 45, fees=85),
        option("exercised", "2025-04-17", put),
    )
    assert [sale["proceeds"] for sale in tool("tax gains --year 2025").data["sales"]] == [4190]
    assert not is_complete(tool)


@pytest.mark.parametrize(
    ("opening", "closing", "right"), [("sell", "buy", (200, 0)), ("buy", "sell", (0, -200))]
)
def test_only_a_bought_option_turns_long_term(given, tool, opening, closing, right):
    leap = "ACME 2027-01-15 50 call"
    given(
        option(f"{opening}_to_open", "2024-01-02", leap, 3, price=3),
        option(f"{closing}_to_close", "2025-06-02", leap, price=1),
    )
    assert gains(tool)[:2] == right


@pytest.mark.parametrize("posted", ["2025-10-17", "2025-10-20"])
def test_an_assigned_call_adds_to_the_proceeds_and_the_rest_expires(given, tool, posted):
    given(
        buy("2023-02-01", 200, 30),
        option("sell_to_open", "2025-08-01", CALL, 2, price=3),
        option("assigned", posted, CALL),
        sell(posted, 100, 50),
    )
    assert gains(tool) == (300, 2300, 0)
    assert is_complete(tool)
    assert tool("position list").json["meta"]["cash"] == 50000 - 6000 + 600 + 5000


@pytest.mark.parametrize(
    ("opening", "ending", "contract", "basis"),
    [("buy_to_open", "exercised", CALL, "5300"), ("sell_to_open", "assigned", PUT, "4700")],
)
def test_a_premium_joins_the_basis_of_the_shares_delivered(given, tool, opening, ending, contract, basis):
    given(
        option(opening, "2025-08-01", contract, price=3),
        buy("2025-10-17", 100, 50),
        option(ending, "2025-10-20", contract),
    )
    assert lots(tool) == [f"a ACME 100 {basis} 2025-10-17"]
    assert gains(tool) == (0, 0, 0)


def test_a_bought_call_washes_a_loss_into_its_own_basis(given, tool):
    given(
        buy("2025-01-02", 200, 50),
        sell("2025-06-02", 200, 40),
        option("buy_to_open", "2025-06-09", CALL, price=5),
        option("sell_to_close", "2025-09-02", CALL, price=6),
    )
    assert gains(tool) == (-1000 + 600 - 1500, 0, 1000)
    form = list(csv.DictReader(tool("tax gains --year 2025 --csv").out.splitlines()))
    assert [(each["Description"], each["Cost basis"]) for each in form] == [
        ("200 sh ACME", "10000.00"),
        (f"1 {CALL}", "1500.00"),
    ]


def test_a_call_in_an_ira_washes_a_loss_for_good(book, given, tool):
    given(buy("2025-01-02", 100, 50), sell("2025-06-02", 100, 40))
    set_account(book, "ira", CASH, option("buy_to_open", "2025-05-20", CALL, price=5), kind="ira")
    assert tool("tax gains --year 2025").data["lost_for_good"] == 1000


def test_a_purchase_covers_a_short_sale_and_keeps_the_rest(given, tool):
    given(row("sell_short", "2023-06-01", "ACME", shares=10, price=20), buy("2025-06-02", 15, 18))
    assert gains(tool) == (20, 0, 0)
    assert lots(tool) == ["a ACME 5 90 2025-06-02"]


def test_the_brokers_report_and_counts_agree_with_a_short_sale_and_an_assignment(given, tool):
    given(
        row("sell_short", "2025-04-01", "FADE", shares=10, price=20),
        buy("2025-04-08", 10, 18, "FADE"),
        row("realized", "2025-04-08", "FADE", shares=10, acquired="2025-04-08", proceeds=200, basis=180),
        option("sell_to_open", "2025-08-01", PUT, price=3),
        option("assigned", "2025-10-17", PUT),
        buy("2025-10-17", 100, 50),
        row("opening", "2025-10-31", amount=45320),
        row("opening", "2025-10-31", "ACME", shares=100, basis=4700),
        sell("2025-12-01", 100, 49),
        row("realized", "2025-12-01", "ACME", shares=100, acquired="2025-10-17", proceeds=4900, basis=4700),
    )
    assert (gains(tool), lots(tool), is_complete(tool)) == ((220, 0, 0), [], True)


WRITTEN = option("sell_to_open", "2025-08-01", CALL, price=3)


@pytest.mark.parametrize(
    ("cause", "rows"),
    [
        ("index option", [option("buy_to_open", "2025-08-01", "SPXW 2025-10-17 6000 call", price=3)]),
        ("adjusted", [option("sell_to_open", "2025-08-01", "ACME1 2025-10-17 50 call", price=3)]),
        ("a split", [buy("2025-01-02", 100, 50), WRITTEN, row("split", "2025-09-02", "ACME", ratio=2)]),
        ("100 shares", [option("sell_to_open", "2025-08-01", CALL, price=30, amount=300)]),
        ("before the history", [option("sell_to_close", "2025-08-01", CALL, price=3)]),
        ("before the history", [option("expired", "2025-10-20", CALL)]),
        ("before the history", [row("option_held", "2025-08-01", contract=CALL)]),
        ("before the history", [row("short_held", "2025-08-01", "ACME", shares=5), buy("2025-09-02", 5, 9)]),
        ("no trade of its shares", [WRITTEN, option("assigned", "2025-10-17", CALL)]),
        ("at its strike", [buy("2025-01-02", 100, 40), WRITTEN, sell("2025-10-17", 100, 50)]),
        ("straddle", [option("buy_to_open", "2025-08-01", PUT, price=3), buy("2025-08-04", 100, 55)]),
        ("straddle", [WRITTEN, option("buy_to_open", "2025-08-01", "ACME 2025-10-17 55 call", price=1)]),
        ("straddle", [buy("2025-01-02", 9, 5), row("sell_short", "2025-06-02", "ACME", shares=9, price=8)]),
        ("1091(e)", [WRITTEN, option("buy_to_close", "2025-08-01", CALL, price=4), WRITTEN]),
        ("how 1 ACME", [option("sell_option", "2025-08-01", CALL, price=3)]),
    ],
)
def test_what_stays_out_makes_the_year_incomplete_with_its_cause(given, tool, cause, rows):
    given(*rows)
    reply = tool("tax gains --year 2025")
    assert not reply.data["complete"]
    assert cause in " ".join(reply.json["meta"]["warnings"])


LOST = (
    option("buy_to_open", "2025-07-01", CALL, price=5),
    option("sell_to_close", "2025-09-02", CALL, price=1),
)


@pytest.mark.parametrize("kind", ["taxable", "ira"])
@pytest.mark.parametrize(
    ("bought", "may_wash"),
    [
        (buy("2025-10-02", 100, 50), True),
        (buy("2025-08-20", 100, 50), True),
        (option("buy_to_open", "2025-09-02", "ACME 2026-06-18 55 call", price=2), True),
        (buy("2025-10-03", 100, 50), False),
        (buy("2025-09-03", 100, 50, "FADE"), False),
        (option("buy_to_open", "2025-09-03", "ACME 2026-06-18 55 put", price=2), False),
    ],
)
def test_a_loss_on_an_option_is_doubted_if_a_purchase_may_wash_it(book, given, tool, kind, bought, may_wash):
    given(*LOST)
    set_account(book, "b", CASH, bought, kind=kind, complete_through="2026-03-13")
    assert (gains(tool), is_complete(tool)) == ((-400, 0, 0), not may_wash)


def test_shares_that_may_wash_an_options_loss_are_doubted_when_sold(given, tool):
    given(*LOST, buy("2025-09-10", 100, 50), sell("2026-02-02", 100, 60))
    assert "may be washed" in " ".join(tool("tax gains --year 2026").data["doubts"])


def test_shares_gone_before_an_options_loss_do_not_wash_it(given, tool):
    given(*LOST, buy("2025-08-11", 100, 50), sell("2025-08-20", 100, 60))
    assert is_complete(tool)


SHORT = row("sell_short", "2025-10-01", "ACME", shares=100, price=20)


@pytest.mark.parametrize(("day", "price", "complete"), [(31, 22, False), (31, 18, True), (30, 22, True)])
def test_a_short_sales_loss_that_settles_next_year_is_doubted(given, tool, day, price, complete):
    given(SHORT, buy(f"2025-12-{day}", 100, price))
    assert is_complete(tool) == is_complete(tool, 2026) == complete


def test_a_dividend_paid_on_a_short_sale_is_doubted(given, tool):
    given(SHORT, row("dividend", "2025-10-10", "ACME", amount=-50), buy("2025-10-20", 100, 18))
    assert not is_complete(tool)
    assert not tool("tax income --year 2025").data["complete"]


def test_an_expiry_after_the_known_history_is_doubted(given, tool):
    given(WRITTEN, through="2025-09-30")
    assert not is_complete(tool)


def test_an_unread_assignment_doubts_the_shares_in_the_year_that_they_are_sold(given, tool):
    given(row("option", "2024-06-21", amount=0), buy("2024-06-21", 100, 50), sell("2025-03-03", 100, 60))
    assert not is_complete(tool)


def test_a_sale_of_unknown_basis_doubts_the_call_that_may_wash_it(given, tool):
    given(
        row("transfer_in", "2024-02-01", "ACME", shares=100),
        sell("2024-12-02", 100, 40),
        option("buy_to_open", "2024-12-09", CALL, price=5),
    )
    assert not is_complete(tool)


OPEN_CALL = "ACME 2026-06-18 60 call"


@pytest.mark.parametrize(
    ("opened", "value", "cause"),
    [
        (option("sell_to_open", "2026-03-02", OPEN_CALL, price=3), 49000, "at its premium"),
        (option("buy_to_open", "2026-03-02", OPEN_CALL, price=3), 49000, "at its premium"),
        (row("option_held", "2026-03-02", contract=OPEN_CALL), 49000, "left out"),
        (row("sell_short", "2026-03-02", "FADE", shares=100, price=8), 49000 + 800 - 1000, "at the close"),
    ],
)
def test_an_open_position_leaves_the_value_provisional(book, given, tool, opened, value, cause):
    given(buy("2025-01-02", 100, 50), opened)
    set_price(book, 40)
    set_price(book, 10, "FADE")
    listed = tool("position list").json
    assert (listed["meta"]["value"], listed["meta"]["provisional"]) == (value, True)
    assert cause in " ".join(listed["meta"]["warnings"])
    assert listed["data"][0]["weight"] == pytest.approx(Decimal(4000) / value, abs=Decimal("1e-6"))
    checked = tool("trade check buy ACME 100 --account a").data
    assert checked["limits"][0]["after"] == pytest.approx(Decimal(8000) / value, abs=Decimal("1e-6"))
    assert "ledger-doubt" not in tool("validate").ok().out


def test_a_short_sale_with_no_close_leaves_the_value_unknown(given, tool):
    given(row("sell_short", "2026-03-02", "ACME", shares=9, price=8))
    meta = tool("position list").json["meta"]
    assert meta["value"] is None
    assert "tracklist" in " ".join(meta["warnings"])


@pytest.mark.parametrize(
    ("written", "target", "why"),
    [(OPEN_CALL, "1%", "cover the written"), ("ACME 2026-06-18 453 put", "14%", "has the cash left")],
)
def test_mending_drift_leaves_a_written_contract_backed(book, given, tool, written, target, why):
    given(buy("2025-01-02", 100, 50), option("sell_to_open", "2026-03-02", written, price=3))
    set_price(book, 40)
    write(book, {"policy/policy.yaml": f"targets: {{ACME: {target}}}\n"})
    risk = tool("risk").data
    assert (round(risk["drift"][0]["weight"], 4), risk["trades"]) == (Decimal("0.0816"), [])
    assert why in risk["drift"][0]["why"]


def test_the_harvest_and_the_check_name_a_call_left_uncovered(book, given, tool):
    given(buy("2025-01-02", 150, 50), option("sell_to_open", "2026-03-02", OPEN_CALL, price=3))
    set_price(book, 40)
    assert tool("trade check sell ACME 50 --account a").data["uncovers"] == []
    checked = tool("trade check sell ACME 51 --account a").data
    assert checked["uncovers"] == [OPEN_CALL]
    assert OPEN_CALL in " ".join(checked["warnings"])
    harvest = tool("tax harvest")
    assert [each["uncovers"] for each in harvest.data] == [[OPEN_CALL]]
    assert f"{OPEN_CALL} uncovered" in " ".join(harvest.json["meta"]["warnings"])


def test_a_recent_call_would_wash_a_harvest(book, given, tool):
    given(buy("2025-01-02", 100, 50), option("buy_to_open", "2026-03-02", OPEN_CALL, price=3))
    set_price(book, 40)
    [lot] = tool("tax harvest").data
    assert (lot["status"], lot["disallowed"], lot["washed_by"][0]["symbol"]) == ("wash", 1000, OPEN_CALL)


@pytest.mark.parametrize(("opening", "cause"), [("sell_to_open", "if assigned"), ("buy_to_open", "straddle")])
def test_an_open_put_keeps_a_harvest_from_being_clear(book, given, tool, opening, cause):
    given(buy("2024-01-02", 100, 50), option(opening, "2026-01-05", "ACME 2026-06-18 40 put", price=3))
    set_price(book, 40)
    [lot] = tool("tax harvest").data
    assert lot["status"] == "unknown"
    assert cause in " ".join(lot["unknown_because"])


def random_rows(dice):
    """Rows that end with nothing open, and the cash that they bring."""
    rows, cash, day, held = [], Decimal(0), date(2024, 1, 2), Counter()

    def add(type, amount, **keys):
        nonlocal cash
        rows.append(
            {"date": str(day), "type": type, "amount": str(amount)} | {k: str(v) for k, v in keys.items()}
        )
        cash += amount

    for _ in range(60):
        day += timedelta(dice.randint(1, 9))
        price, count, luck = dice.randint(20, 80), dice.randint(1, 3), dice.random()
        if luck < 0.3:
            sign = -1 if held["AA"] >= count * 100 and dice.random() < 0.6 else 1
            add("buy" if sign > 0 else "sell", -sign * count * price * 100, symbol="AA", shares=count * 100)
            held["AA"] += sign * count * 100
        elif luck < 0.4:
            add("sell_short", price * 7, symbol="BB", shares=7)
            add(dice.choice(("buy", "buy_to_cover")), -dice.randint(100, 600), symbol="BB", shares=7)
        else:
            is_call, is_written = dice.random() < 0.5, dice.random() < 0.5
            contract, sign = (
                f"AA {day + timedelta(9)} {price} {'call' if is_call else 'put'}",
                is_written * 2 - 1,
            )
            add(
                "sell_to_open" if is_written else "buy_to_open",
                sign * price,
                contract=contract,
                contracts=count,
            )
            day += timedelta(dice.randint(0, 9))
            buys = is_call != is_written
            if luck < 0.6:
                add(
                    "buy_to_close" if is_written else "sell_to_close",
                    -sign * 33,
                    contract=contract,
                    contracts=1,
                )
            elif luck < 0.8 and (buys or held["AA"]):
                add("assigned" if is_written else "exercised", 0, contract=contract, contracts=1)
                add("buy" if buys else "sell", price * (-100 if buys else 100), symbol="AA", shares=100)
                held["AA"] += 100 if buys else -100
    day += timedelta(90)
    if held["AA"]:
        add("sell", 5000, symbol="AA", shares=held["AA"])
    return rows, cash


@pytest.mark.parametrize("seed", range(20))
def test_once_all_is_closed_the_gains_are_the_cash(seed):
    rows, cash = random_rows(random.Random(seed))
    household = Household(
        {"a": Account.model_validate({"kind": "taxable", "transactions": rows})}, date(2030, 1, 1)
    )
    ledger = household.ledgers["a"]
    assert (ledger.cash, ledger.held, ledger.problems, household.options.lots.still_open()) == (
        cash,
        {},
        [],
        [],
    )
    assert abs(sum(sale.gain for sale in household.sales) - cash) < Decimal("1e-9")
    assert [sale.sold for sale in household.sales] == sorted(sale.sold for sale in household.sales)
