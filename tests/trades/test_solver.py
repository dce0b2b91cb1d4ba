"""The solver's rules, each on a problem small enough to work by hand."""

from datetime import date
from decimal import Decimal as D

import pytest

from tool.book.models.tax import TaxPolicy
from tool.core.doubts import Doubt
from tool.ledger.netting import Terms
from tool.trades.problem import Asset, Band, OpenLot, Problem, Purse, Wish
from tool.trades.solver import program as solver_program
from tool.trades.solver import solve
from tool.trades.solver.sums import total

OLD, OLDER, RECENT = date(2024, 5, 1), date(2023, 5, 1), date(2026, 5, 20)


def lot(symbol, shares, basis, account="main", day=OLD):
    unused = D(shares if day == RECENT else 0)
    return OpenLot(
        account, symbol, day, D(shares), basis and D(basis), day != RECENT, day.toordinal(), unused
    )


def problem(*lots, cash=0, ira=0, assets=(), **changes):
    """Every share costs $100."""
    known = {
        symbol: Asset(
            symbol,
            D(100),
            sum((each.shares * 100 for each in lots if each.symbol == symbol), D(0)),
            D(1),
            symbol,
        )
        for symbol in "ABC"
    }
    known |= {symbol: known[symbol]._replace(**fields) for symbol, fields in dict(assets).items()}
    purses = [Purse("main", True, D(cash)), Purse("ira", False, D(ira))]
    return Problem(purses, known, lots, [], [], [], D(0), D(200), Terms(), TaxPolicy())._replace(**changes)


def wish(aim, symbol, amount, *partners):
    return Wish(aim, symbol, D(amount), partners)


def target(symbol, amount):
    return Band(symbol, (symbol,), D(amount + 300), D(amount - 300), D(amount))


def trades(solution):
    return [
        f"{each.account} {each.side} {each.shares.normalize():f} {each.symbol}" for each in solution.orders
    ]


def unmet(solution):
    assert all(each.why.remedy for each in solution.unmet)
    return [(each.aim, each.name, each.amount, each.why.cause) for each in solution.unmet]


def test_cash_goes_to_the_best_buy_and_nothing_is_sold_to_pay_for_the_next():
    found = solve(
        problem(lot("A", 50, 150), cash=1050, wishes=[wish("buy", "C", 1000), wish("buy", "B", 1000)])
    )
    assert trades(found) == ["main buy 10 C"]
    assert unmet(found) == [("buy", "B", 1000, "no account that can buy B has the cash left")]


def test_a_purchase_stops_at_a_limit_and_at_the_minimum_of_cash():
    wishes = [wish("buy", "A", 1000), wish("buy", "B", 1000)]
    found = solve(problem(cash=2000, wishes=wishes, limits=[Band("A", ("A",), D(450))], min_cash=D(1000)))
    assert trades(found) == ["main buy 4 A", "main buy 6 B"]
    assert unmet(found) == [
        ("buy", "A", 600, "more would pass the limit on A"),
        ("buy", "B", 400, "more would take cash below its minimum"),
    ]


def test_a_401k_buys_only_what_it_offers():
    purses = [Purse("work", False, D(5000), frozenset("B"))]
    found = solve(problem(purses=purses, wishes=[wish("buy", "A", 500), wish("buy", "B", 500)]))
    assert trades(found) == ["work buy 5 B"]
    assert unmet(found) == [("buy", "A", 500, "no account that may spend offers A")]


def test_a_harvest_buys_its_partner_with_the_proceeds():
    lots = lot("A", 10, 50, day=OLDER), lot("A", 10, 150)
    found = solve(
        problem(
            *lots,
            ira=5000,
            wishes=[wish("harvest", "A", 1000, "C", "B")],
            targets=[target("A", 2000)._replace(symbols=("A", "B", "C"))],
        )
    )
    assert trades(found) == ["main sell 10 A", "main buy 10 C"]
    assert (found.orders[0].lots, found.orders[1].replaces, found.unmet) == (((OLD, 10),), "A", [])


def test_a_harvest_sells_without_a_partner_and_bars_the_purchase_of_a_twin():
    assets = {"B": {"group": "A"}, "C": {"no_buy": Doubt("it is refused", "decide again")}}
    wishes = [wish("harvest", "A", 1000, "C"), wish("buy", "B", 500)]
    found = solve(problem(lot("A", 10, 150), ira=5000, assets=assets, wishes=wishes))
    assert trades(found) == ["main sell 10 A"]
    assert unmet(found) == [
        ("harvest", "C", 1000, "it is refused"),
        ("buy", "B", 500, "buying B would wash the plan's loss on A"),
    ]


def test_a_harvest_goes_on_once_a_trim_has_used_up_the_purchase_that_washes():
    lots = lot("A", 10, 150), lot("B", 3, 90, "ira", RECENT)
    wishes = [wish("trim", "A", 400), wish("harvest", "A", 1000)]
    found = solve(problem(*lots, assets={"B": {"group": "A"}}, wishes=wishes))
    assert trades(found) == ["main sell 10 A"]


def test_a_harvest_follows_the_exit_that_sells_the_purchase_that_washes():
    lots = lot("A", 10, 150), lot("B", 3, 90, day=RECENT)
    wishes = [wish("exit", "B", 300), wish("harvest", "A", 1000)]
    found = solve(problem(*lots, assets={"B": {"group": "A"}}, wishes=wishes))
    assert (trades(found), unmet(found)) == (["main sell 3 B", "main sell 10 A"], [])


def test_a_harvest_follows_the_one_in_another_account_that_sells_the_purchase_that_washes():
    purses = [Purse("first", True, D(0)), Purse("second", True, D(0))]
    lots = lot("A", 10, 150, "first"), lot("A", 3, 120, "second", RECENT)
    found = solve(problem(*lots, purses=purses, wishes=[wish("harvest", "A", 1300)]))
    assert (trades(found), unmet(found)) == (["second sell 3 A", "first sell 10 A"], [])


def test_a_past_purchase_bars_a_harvest_but_not_an_exit():
    lots = lot("A", 10, 150), lot("B", 3, 90, "ira", RECENT)
    assets = {"B": {"group": "A"}}
    found = solve(problem(*lots, assets=assets, wishes=[wish("harvest", "A", 1000)]))
    assert trades(found) == []
    assert unmet(found) == [("harvest", "A", 1000, "a purchase of the last 30 days would wash the loss")]
    assert trades(solve(problem(*lots, assets=assets, wishes=[wish("exit", "A", 1000)]))) == [
        "main sell 10 A"
    ]


def test_no_loss_is_taken_before_a_reinvestment_unless_that_account_sells_out():
    lots = lot("A", 10, 50, day=OLDER), lot("A", 10, 150), lot("A", "1.5", 90, "ira")
    assets = {"A": {"reinvested_in": {"ira": Doubt("it would wash")}}}
    assert solve(problem(*lots, assets=assets, wanted=D(500))).orders[0].lots == ((OLDER, 5),)
    found = solve(problem(*lots, assets=assets, wishes=[wish("exit", "A", 2150)]))
    assert trades(found) == ["ira sell 1.5 A", "main sell 20 A"]


def test_the_pieces_of_one_day_go_in_order():
    lots = lot("A", 5, 80, day=OLDER), lot("A", 5, 10), lot("A", 5, 99)
    assert solve(problem(*lots, wanted=D(500))).orders[0].lots == ((OLDER, 5),)


def test_too_much_wanted_gives_the_most_that_can_be_raised():
    found = solve(problem(lot("A", "10.5", 50), lot("B", 9, 50, "ira"), cash=100, ira=900, wanted=D(5000)))
    assert trades(found) == ["main sell 10.5 A"]
    assert unmet(found) == [
        ("raise", "cash", 3850, "the taxable accounts have nothing more that can be sold")
    ]


def test_cash_is_raised_to_the_cent_and_no_more_for_the_sake_of_a_loss():
    assets = {"A": {"price": D("33.33"), "step": D("0.001")}}
    # 30.003 shares come to $999.99999, which a broker may round either way.
    (order,) = solve(problem(lot("A", 100, 50), assets=assets, wanted=D(1000))).orders
    assert (order.shares, order.aims) == (D("30.004"), ("raise",))


def test_an_unknown_basis_is_sold_only_in_an_exit():
    found = solve(problem(lot("A", 10, None), wishes=[wish("trim", "A", 300)]))
    assert (trades(found), unmet(found)) == (
        [],
        [("trim", "A", 300, "the cost of some A in main is not known")],
    )
    assert trades(solve(problem(lot("A", 10, None), wishes=[wish("exit", "A", 1000)]))) == ["main sell 10 A"]


@pytest.mark.parametrize(("goal", "expected"), [(1800, []), (1200, ["ira sell 8 A", "ira buy 8 B"])])
def test_drift_is_mended_only_beyond_its_band_and_where_there_is_no_tax(goal, expected):
    lots = lot("A", 10, 50), lot("A", 10, 50, "ira")
    assert trades(solve(problem(*lots, targets=[target("A", goal), target("B", 2000 - goal)]))) == expected


def test_new_cash_sells_nothing_and_spends_only_itself():
    targets = [target("A", 1000), target("B", 2000)]
    found = solve(problem(lot("A", 30, 50), cash=3000, ira=3000, targets=targets, invest=("main", D(1000))))
    assert trades(found) == ["main buy 10 B"]
    assert [each[:2] for each in unmet(found)] == [("drift", "A"), ("drift", "B")]


def test_a_search_that_is_at_its_limit_says_so(monkeypatch):
    monkeypatch.setattr(solver_program, "WORK", 0)
    found = solve(problem(lot("A", 10, 50), wishes=[wish("trim", "A", 300)]))
    assert (trades(found), found.is_best) == ([], False)
    assert unmet(found) == [("trim", "A", 300, "the search stopped before it found a way")]


@pytest.mark.parametrize(("work", "is_best"), [(1, False), (10**6, True)])
def test_work_stops_a_search_that_is_under_way(monkeypatch, work, is_best):
    monkeypatch.setattr(solver_program, "WORK", work)
    program = solver_program.Program()
    spent = total(program.switch() * (100 + 7 * each**0.5) for each in range(2, 8))
    program.at_most(spent, 400)
    program.improve(spent * -1 + 400, 0.0)
    assert program.is_best == is_best


@pytest.mark.parametrize(("unit", "is_best"), [(0.001, True), (1000, False)])
def test_a_search_that_stops_cents_from_its_bound_is_the_best(monkeypatch, unit, is_best):
    monkeypatch.setattr(solver_program, "NODES", 2)
    program = solver_program.Program()
    spent = total(program.switch() * (100 + 7 * each**0.5) for each in range(2, 32))
    program.at_most(spent, 1900)
    program.improve((spent * -1 + 1900) * unit, 0.0)
    assert program.is_best == is_best


def test_a_harvest_that_cannot_be_made_is_proved_so_without_trying_each_thousandth(monkeypatch):
    monkeypatch.setattr(solver_program, "NODES", 15)
    lots = lot("A", 300, 110), lot("A", 120, 70, "ira"), lot("A", 45, 100, "ira", RECENT)
    funds = {"A": {"step": D("0.001")}, "B": {"step": D("0.001"), "price": D(130)}}
    band = Band("A", ("A", "B"), D(48400), D(45700), D(47050))
    wishes = [wish("harvest", "A", 30000, "B")]
    found = solve(problem(*lots, cash=20000, ira=9000, assets=funds, wishes=wishes, targets=[band]))
    assert (found.orders, found.is_best) == ([], True)
