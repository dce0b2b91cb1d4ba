"""What the book asks of a plan. Each book is worth $100,000 unless it says otherwise."""

from decimal import Decimal

import pytest
from support import write
from support.households import BUY, EXIT, TRIM, Household, bought, deposit, sold

from tool.book.reader import Book
from tool.core.errors import ToolError
from tool.portfolio.positions import Positions
from tool.trades.problem import Request
from tool.trades.wishes import problem_of


@pytest.fixture
def home(book, monkeypatch):
    home = Household(book, monkeypatch)
    home.open("main", deposit(100000), bought("AAA", 100))
    return home


def asked(home, **request):
    return problem_of(Positions(Book(home.book)), Request(**request))


def wishes(home, **request):
    return [(each.aim, each.symbol, each.amount) for each in asked(home, **request)[0].wishes]


def unmet(home, **request):
    return {(each.aim, each.name): str(each.why) for each in asked(home, **request)[1]}


def test_actions_are_sized_by_the_policy_and_buys_go_by_composite(home):
    home.review(AAA=TRIM, BBB=8, CCC=BUY)
    assert wishes(home) == [("trim", "AAA", 2500), ("buy", "CCC", 2000), ("buy", "BBB", 2000)]
    assert "trim AAA" in str(asked(home)[0].assets["AAA"].no_buy)
    home.policy("sizing: {buy: 5%, trim: 50%}")
    assert wishes(home)[:2] == [("trim", "AAA", 5000), ("buy", "CCC", 5000)]


def test_trades_since_the_review_count_through_a_split_and_a_rename(home):
    home.review(AAA=TRIM)
    home.prices |= {"AAA": lambda day: 100 if day < "2026-03-17" else 50, "NEW": 50}
    home.on("2026-03-20")
    home.enter(
        "main",
        sold("AAA", 10, "2026-03-16"),
        "date: 2026-03-17, type: split, symbol: AAA, ratio: 2",
        "date: 2026-03-18, type: rename, symbol: AAA, to: NEW",
    )
    # 15 of the 25 shares were left, and are 30 at $50.
    assert wishes(home) == [("trim", "NEW", 1500)]


def test_a_deposit_does_not_reopen_a_purchase(home):
    home.review(BBB=BUY)
    home.on("2026-03-17")
    home.enter("main", bought("BBB", 20, day="2026-03-16"), deposit(50000, "2026-03-17"))
    assert wishes(home) == []


@pytest.mark.parametrize(
    ("day", "score", "left"),
    [
        ("2026-03-22", TRIM, []),
        ("2026-03-22", 2.4, [("trim", "AAA", 1875)]),
        ("2026-03-22", EXIT, [("exit", "AAA", 7500)]),
        ("2026-04-19", TRIM, [("trim", "AAA", 1875)]),
    ],
)
def test_a_trim_that_was_made_waits_unless_it_has_worsened(home, day, score, left):
    home.review(AAA=TRIM)
    home.on(day)
    home.enter("main", sold("AAA", 25, "2026-03-16"))
    home.review(AAA=score)
    assert wishes(home) == left


def test_carried_scores_size_nothing_again_even_with_no_wait(home):
    home.policy("sizing: {wait_days: 0}")
    home.review(AAA=TRIM)
    home.on("2026-03-22")
    home.enter("main", sold("AAA", 10, "2026-03-16"))
    home.review(AAA=None)
    assert wishes(home) == [("trim", "AAA", 1500)]


def test_a_refusal_outlasts_its_review_and_a_deferral_does_not(home):
    home.review(AAA=TRIM, BBB=BUY)
    home.tool("decide AAA refuse --why Mine").ok()
    home.tool("decide BBB defer --why Later").ok()
    assert wishes(home) == []
    assert "you deferred" in unmet(home)["buy", "BBB"]
    home.on("2026-03-22")
    home.review(AAA=TRIM, BBB=BUY)
    assert wishes(home) == [("buy", "BBB", 2000)]
    assert "through 2026-05-10" in str(asked(home)[0].assets["AAA"].no_sale)
    home.on("2026-05-11")
    assert asked(home)[0].assets["AAA"].no_sale is None


def test_a_stale_price_allows_no_trade_in_that_symbol_alone(home):
    home.review(AAA=EXIT, BBB=BUY)
    del home.prices["AAA"]
    home.on("2026-03-25")
    assert wishes(home) == [("buy", "BBB", 2000)]
    assert list(unmet(home)) == [("exit", "AAA")]


def test_an_old_account_trades_and_its_age_is_said(home, tool):
    home.open("other", deposit(5000), bought("AAA", 40), complete_through="2026-01-05")
    home.review(AAA=EXIT)
    plan = tool("trade plan").data
    assert ("other", 40) in [(each["account"], each["shares"]) for each in plan["trades"]]
    assert "other are as of 2026-01-05" in plan["doubts"][0]["cause"]


def test_an_account_that_cannot_trade_keeps_its_shares(home):
    why = "only its trades"
    home.open("other", deposit(5000), bought("AAA", 40), trades_only_since="2025-01-02")
    home.review(AAA=EXIT)
    problem, (short,) = asked(home)
    assert [each.name for each in problem.purses] == [each.account for each in problem.lots] == ["main"]
    assert short.amount == 4000
    assert why in short.why.cause
    assert why in problem.left_out[0].cause


def test_the_sleeves_account_is_left_alone_but_its_purchases_wash(home):
    home.open("swing", deposit(9000), bought("BBB", 50), bought("AAA", 5, day="2026-03-10"))
    home.policy("tracklist: [BBB]\nsleeves: {account: swing}")
    problem, _ = asked(home)
    assert [each.name for each in problem.purses] == ["main"]
    assert "sleeves" in str(problem.assets["BBB"].no_buy)
    assert [(each.symbol, each.shares, each.unused) for each in problem.lots] == [
        ("AAA", 100, 0),
        ("AAA", 0, 5),
    ]


def test_shares_that_cover_a_call_are_kept(home):
    call = "date: 2026-03-02, type: sell_to_open, contract: AAA260619C00120000, contracts: 1, price: 2"
    home.enter("main", bought("AAA", 30, 110, "2025-06-02"), call)
    assert [(each.shares, each.basis) for each in asked(home)[0].lots] == [(30, 110)]


def test_a_401k_offers_what_it_has_held_and_lists_and_its_funds_are_its_own(home):
    rows = deposit(9000), bought("BBB", 5), sold("BBB", 5, "2025-02-03"), bought("LIFE-PLAN", 10)
    home.open("work", *rows, kind="401k", offers="[ccc]")
    home.policy("targets: {BBB: 10%, CCC: 10%, AAA: 10%}")
    problem, _ = asked(home)
    offers = {each.name: each.offers for each in problem.purses}
    assert offers == {"main": {"AAA", "BBB", "CCC"}, "work": {"BBB", "CCC", "LIFE-PLAN"}}
    # The fund's price is over a year old, which stops no other trade.
    assert problem.assets["LIFE-PLAN"].price is None
    assert [each.target for each in problem.targets] == [10900] * 3


def test_limits_and_targets_are_of_the_portfolio_as_it_will_be(home):
    home.policy("targets: {AAA: 10%}", limits="max_position: 12%, min_cash: 2%")
    problem, _ = asked(home, raise_cash=Decimal(20000))
    assert [(each.name, each.most) for each in problem.limits] == [("AAA", 9600)]
    assert (problem.targets[0].target, problem.min_cash) == (8000, 1600)


def test_the_harvest_is_asked_for_or_comes_in_november(home):
    home.enter("main", bought("BBB", 50, 130))
    write(home.book, {"policy/tax.yaml": "swap_partners: {BBB: [CCC]}"})
    assert wishes(home) == []
    assert asked(home, harvest=True)[0].wishes == [("harvest", "BBB", 5000, ("CCC",), None)]
    home.on("2026-11-02")
    assert wishes(home) == [("harvest", "BBB", 5000)]
    assert wishes(home, invest=Decimal(1000)) == []


def test_a_loss_is_harvested_only_with_the_purchase_that_would_wash_it(home, tool):
    home.enter("main", bought("BBB", 50, 130), bought("BBB", 10, 104, "2026-03-02"))
    assert [each["shares"] for each in tool("trade plan --harvest").data["trades"]] == [60]
    home.open("ira", deposit(100), bought("BBB", 1, day="2026-03-03"), kind="ira")
    plan = tool("trade plan --harvest").data
    assert plan["trades"] == []
    assert "before 2026-04-03" in plan["unmet"][0]["why"]


def test_new_cash_goes_to_the_only_taxable_account(home):
    home.open("ira", deposit(100), kind="ira")
    problem, _ = asked(home, invest=Decimal(500))
    assert problem.invest == ("main", 500)
    assert {each.name: each.cash for each in problem.purses} == {"ira": 100, "main": 90500}


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"invest": 5}, "could go to joint, main"),
        ({"invest": 5, "account": "mian"}, "no account named"),
        ({"invest": 5, "account": "old"}, "old is closed"),
        ({"invest": 5, "raise_cash": 5}, "cannot go with --raise"),
        ({"invest": 5, "harvest": True}, "cannot go with --harvest"),
        ({"account": "main"}, "needs --invest"),
        ({"raise_cash": 0}, "above zero"),
    ],
)
def test_a_bad_request_is_refused(home, request_, message):
    home.open("joint", deposit(100))
    home.open("old", deposit(70), closed="2025-06-02")
    with pytest.raises(ToolError, match=message):
        asked(home, **request_)


def test_no_loss_is_washed_for_a_target(home, tool):
    home.open("main", deposit(100000), bought("AAA", 500, 150))
    home.policy("targets: {AAA: 20%}")
    home.open("roth", deposit(2000), bought("AAA", 10, day="2026-03-02"), kind="roth")
    trades = tool("trade plan").data["trades"]
    assert [(each["account"], each["disallowed"]) for each in trades] == [("roth", 0), ("main", 0)]


def test_a_target_waits_for_a_wash_that_the_plan_cannot_clear(home, tool):
    home.open("main", deposit(100000), bought("AAA", 500, 150))
    home.prices["TWIN"] = 100
    home.open("roth", deposit(2000), bought("TWIN", 10, day="2026-03-02"), kind="roth")
    home.policy("targets: {AAA: 20%}")
    write(home.book, {"policy/tax.yaml": "identical: [[AAA, TWIN]]"})
    plan = tool("trade plan").data
    assert (plan["trades"], "would wash" in plan["unmet"][0]["why"]) == ([], True)


def test_a_buy_of_most_of_a_share_buys_one(home, tool):
    home.prices |= {"BBB": 2500, "CCC": 5000}
    home.on(home.day)
    home.review(BBB=BUY, CCC=BUY)
    plan = tool("trade plan").data
    assert [(each["symbol"], each["shares"]) for each in plan["trades"]] == [("BBB", 1)]
    assert "half a share" in plan["unmet"][0]["why"]


@pytest.mark.parametrize(
    ("price", "score", "shares"),
    [(100, TRIM, []), (80, TRIM, [25]), (100, EXIT, [100])],
    ids=["nothing new", "a large move", "another action"],
)
def test_the_plan_ends_a_refusal_when_the_report_does(home, price, score, shares):
    home.review(AAA=TRIM)
    home.tool("decide AAA refuse --why Mine").ok()
    home.prices["AAA"] = lambda day: price if day > "2026-03-15" else 100
    home.on("2026-03-22")
    report = (home.review(AAA=score) / "report.md").read_text()
    assert ("you refused" in report.lower()) == (not shares)
    home.on("2026-03-24")
    assert [each["shares"] for each in home.tool("trade plan").data["trades"]] == shares
