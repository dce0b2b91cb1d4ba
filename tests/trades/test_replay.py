"""Orders written by hand, and the figures that the ledger gives them. The rates are 24% and 15%."""

import csv
import io
from datetime import date
from decimal import Decimal

import pytest
from support import write
from support.ledgers import buy, gains, row, sell, set_account, set_price

from tool.book.models.trade_plan import TradePlan
from tool.book.reader import Book
from tool.core.figures import json_value
from tool.ledger.netting import Terms
from tool.portfolio.positions import Positions
from tool.trades.plan import plan_of
from tool.trades.plan_csv import plan_csv
from tool.trades.problem import Asset, Order, Problem, Purse, Solution
from tool.trades.replay import BrokenPlan
from tool.trades.size import parse_dollars
from tool.trades.wording import tax_words, trade_notes, trade_words

MONDAY, TUESDAY = date(2026, 3, 16), date(2026, 3, 17)
OLD, NEW = "2024-01-08", "2025-04-08"
CURRENT = {"complete_through": "2026-03-16"}


@pytest.fixture(autouse=True)
def monday_morning(book, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-16")
    for symbol in ("ACME", "BOLT"):
        set_price(book, 100, symbol)


def cash(amount):
    return row("deposit", "2024-01-02", amount=amount)


def selling(shares, *lots, symbol="ACME", account="a"):
    named = tuple((day and date.fromisoformat(day), Decimal(count)) for day, count in lots)
    return Order(account, "sell", symbol, Decimal(shares), ("trim",), named)


def buying(shares, symbol="BOLT", account="a"):
    return Order(account, "buy", symbol, Decimal(shares), ("buy",))


def planned(book, *orders, invest=None):
    positions, zero = Positions(Book(book)), Decimal(0)
    assets = {each: Asset(each, Decimal(100), zero, Decimal(1), each) for each in ("ACME", "BOLT", "CORE")}
    new = dict([invest] if invest else [])
    ledgers = positions.household.ledgers
    purses = [Purse(name, each.is_taxable, each.cash + new.get(name, 0)) for name, each in ledgers.items()]
    problem = Problem(purses, assets, [], [], [], [], zero, zero, Terms(), positions.book.tax, invest=invest)
    return plan_of(positions, problem, Solution(list(orders), []))


def entered(trade):
    lots = ", ".join(f"{{lot: {each.lot}, shares: {json_value(each.shares)}}}" for each in trade.lots)
    shares = json_value(trade.shares)
    return row(trade.side, trade.day, trade.symbol, shares=shares, price=trade.price, lots=f"[{lots}]")


def test_a_sale_in_plain_words(book):
    set_account(book, "a", cash(9000), buy(OLD, 10, 50), buy(NEW, 30, 110), **CURRENT)
    plan = planned(book, selling(30, (NEW, 30)))
    (trade,) = plan.trades
    assert trade_words(trade) == "a: sell 30 ACME, the lot of 2025-04-08, about $3,000; saves $72 of tax"
    assert (trade.gain, trade.day, trade.name_lots, plan.doubts) == (-300, MONDAY, True, [])
    assert trade.do_not_buy_through == date(2026, 4, 15)
    assert not planned(book, selling(10, (OLD, 10))).trades[0].name_lots
    assert TradePlan.model_validate(plan.model_dump()) == plan


def test_taxes_add_up_after_netting_and_carryover(book):
    set_account(book, "a", cash(30000), buy(OLD, 100, 50), buy(NEW, 100, 110, "BOLT"), **CURRENT)
    write(book, {"policy/tax.yaml": "carryover: {2026: {long_term: 4000}}\n"})
    plan = planned(book, selling(100, (OLD, 100)), selling(100, (NEW, 100), symbol="BOLT"))
    # The deduction of $3,000 was worth $720. The gain leaves $1,000 to be taxed, which the loss cancels.
    assert ([each.tax for each in plan.trades], plan.tax, plan.carried) == ([870, -150], 720, -1000)


def test_a_harvest_that_saves_nothing_this_year_says_what_it_does(book):
    """The carryover already fills the deduction of $3,000, so the loss of $300 is all carried."""
    set_account(book, "a", cash(9000), buy(NEW, 30, 110), **CURRENT)
    write(book, {"policy/tax.yaml": "carryover: {2026: {long_term: 4000}}\n"})
    harvest = selling(30, (NEW, 30))._replace(aims=("harvest",))
    (trade,) = planned(book, harvest).trades
    assert trade_words(trade) == (
        "a: sell all 30 ACME, the lot of 2025-04-08, about $3,000; "
        "saves no tax this year, and adds $300 to the loss carried forward"
    )
    assert trade_notes(trade)[-1] == "The money is out of the market until you buy back, from 2026-04-16."
    swap = buying(30)._replace(aims=("harvest",), replaces="ACME")
    assert planned(book, harvest, swap).trades[0].buy_back_from is None


def test_a_purchase_waits_only_for_cash_that_it_needs(book):
    set_account(book, "a", cash(1500), buy(OLD, 10, 100), **CURRENT)
    plan = planned(book, buying(5), buying(10, "CORE"), selling(10, (OLD, 10)))
    days = [(each.symbol, each.day) for each in plan.trades]
    assert days == [("ACME", MONDAY), ("BOLT", MONDAY), ("CORE", TUESDAY)]
    assert "on 2026-03-17, when the cash for it has settled" in trade_words(plan.trades[2])


def test_after_the_close_it_trades_the_next_day(book, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-13T18:00")
    set_account(book, "a", cash(1000), buy(OLD, 10, 100), sell("2026-03-13", 10, 100))
    (trade,) = planned(book, buying(10)).trades
    assert (trade.day, trade.waits_for) == (MONDAY, None)


@pytest.mark.parametrize("kind", ["taxable", "ira"])
def test_a_sale_waits_rather_than_break_good_faith(book, kind):
    swapped = sell(MONDAY, 10, 100, "BOLT"), buy(MONDAY, 10, 100)
    set_account(book, "a", cash(1000), buy(OLD, 10, 100, "BOLT"), *swapped, kind=kind)
    plan = planned(book, selling(10), buying(10, "CORE"))
    assert [each.day for each in plan.trades] == [TUESDAY, date(2026, 3, 18)]


@pytest.mark.parametrize(
    ("orders", "words"),
    [
        ([buying(11, "CORE")], "leaves a with -$100.00"),
        ([buying(1, account="b")], "buying BOLT in b washes a loss"),
        ([selling(10, (NEW, 10)), buying(1, "CORE", "b")], "buying CORE in b washes a loss"),
        ([selling(11)], "1 too few"),
        ([selling(1), buying(1, "ACME", "b")], "both bought and sold"),
    ],
)
def test_a_broken_rule_is_never_a_plan(book, orders, words):
    lost = buy(OLD, 10, 120, "BOLT"), sell("2026-03-02", 10, 100, "BOLT")
    set_account(book, "a", cash(2300), buy(NEW, 10, 110), *lost)
    set_account(book, "b", cash(1000), kind="ira")
    write(book, {"policy/tax.yaml": "identical: [[ACME, CORE]]\n"})
    with pytest.raises(BrokenPlan) as raised:
        planned(book, *orders)
    assert words in str(raised.value)


def test_a_loss_waits_a_day_for_the_sale_that_clears_its_wash(book):
    loser, recent = (cash(9000), buy(NEW, 20, 150)), (cash(9000), buy("2026-03-02", 5, 100))
    set_account(book, "a", *loser)
    set_account(book, "b", *recent, kind="ira")
    first, second = planned(book, selling(5, account="b"), selling(20)).trades
    assert (first.account, first.day, second.day, second.gain) == ("b", MONDAY, TUESDAY, -1000)
    assert "when the shares that would wash it are sold" in trade_words(second)


def test_a_sale_that_waits_for_january_is_not_in_this_years_tax(book, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-12-31T10:00")
    set_account(book, "a", cash(9000), buy(NEW, 20, 150))
    set_account(book, "b", cash(9000), buy("2026-12-15", 5, 100), kind="ira")
    plan = planned(book, selling(5, account="b"), selling(20))
    assert plan.tax == 0 and "counts in 2027's tax" in tax_words(plan)


def test_new_cash_can_be_spent(book):
    set_account(book, "a", cash(50))
    assert planned(book, buying(10), invest=("a", Decimal(1000))).trades[0].day == MONDAY


def test_what_waiting_for_long_term_saves(book):
    set_account(book, "a", cash(9000), buy(NEW, 20, 50), buy("2025-12-01", 10, 80), **CURRENT)
    (trade,) = planned(book, selling(30)).trades
    assert [(str(each.until), each.saves) for each in trade.waiting] == [
        ("2026-04-09", 90),
        ("2026-12-02", 108),
    ]


def test_what_waiting_for_a_wash_saves(book):
    set_account(book, "a", cash(9000), buy(NEW, 20, 150), **CURRENT)
    set_account(book, "b", cash(9000), buy("2026-03-02", 5, 100), kind="ira", **CURRENT)
    (trade,) = planned(book, selling(20)).trades
    assert (trade.gain, trade.disallowed, trade.tax) == (-750, 250, -180)
    assert "Waiting until 2026-04-02, when the wash has cleared, would save $60 of tax." in trade_notes(trade)


def test_a_wash_past_the_limit_on_losses_still_says_when_it_clears(book):
    set_account(book, "a", cash(9000), buy(NEW, 20, 400), **CURRENT)
    set_account(book, "b", cash(9000), buy("2026-03-02", 5, 100), kind="ira", **CURRENT)
    assert trade_notes(planned(book, selling(20)).trades[0])[:2] == [
        "A recent purchase washes $1,500 of its loss, $1,500 of that for good.",
        "Waiting until 2026-04-02, when the wash has cleared, would leave that loss to carry forward.",
    ]


def test_an_unknown_gain_is_not_zero(book):
    set_account(book, "a", row("opening", "2025-01-02", "ACME", shares=10), buy(NEW, 10, 50), **CURRENT)
    plan = planned(book, selling(15, (None, 10), (NEW, 5)))
    (trade,) = plan.trades
    assert (trade.gain, trade.tax, trade.lots, plan.tax) == (None, None, [], None)
    assert "is unknown" in tax_words(plan) and "ACME to be sold is not known" in tax_words(plan)
    named, undated = planned(book, selling(15, (None, 5), (NEW, 10))).trades
    assert (named.gain, named.name_lots, undated.shares, undated.gain) == (500, True, 5, None)


def test_a_doubt_on_the_years_gains_travels_with_the_tax(book):
    unknown = row("opening", "2025-01-02", "BOLT", shares=10), sell("2026-02-02", 10, 100, "BOLT")
    set_account(book, "a", *unknown, buy(NEW, 10, 50), **CURRENT)
    assert "2026's gains leave out sales of BOLT" in tax_words(planned(book, selling(10)))


def test_lots_in_thirds_can_be_entered_as_printed(book, tool):
    days = OLD, "2024-02-08", "2024-03-08"
    rows = cash(9000), *(buy(day, 10, 20) for day in days), row("split", "2025-02-03", "ACME", ratio="1:3")
    set_account(book, "a", *rows)
    (trade,) = planned(book, selling(10)).trades
    set_account(book, "a", *rows, entered(trade))
    assert (len(trade.lots), trade.gain, gains(tool, 2026)) == (3, 400, (0, 400, 0))


def test_the_csv_has_a_row_for_each_lot_and_no_formula(book):
    set_account(book, "a", cash(9000), buy(OLD, 10, 50), buy(NEW, 30, 150))
    plan = planned(book, selling(40))
    plan = plan.model_copy(update={"trades": [plan.trades[0].model_copy(update={"why": "=1+1 is over"})]})
    first, second = csv.DictReader(io.StringIO(plan_csv(plan)))
    assert [first[key] for key in ("lot", "shares", "gain", "why")] == [
        OLD,
        "10",
        "-1000.00",
        "'=1+1 is over",
    ]
    assert [second[key] for key in ("lot", "shares", "gain")] == [NEW, "30", ""]


@pytest.mark.parametrize(
    "text", ["10000", "10,000", "$10,000", "10k", "$10K", " 10000.00 ", "10000usd", "0.01m"]
)
def test_amounts_as_people_type_them(text):
    assert parse_dollars(text) == 10000


@pytest.mark.parametrize("text", ["", "0", "-5", "0,000", "0k", ",500", "1,5", "ten", "€100", "5%", "1.005"])
def test_what_is_no_amount(text):
    with pytest.raises(ValueError, match=r"number|zero|quotes|cent|neither"):
        parse_dollars(text)
