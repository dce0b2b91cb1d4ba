"""The plan as `tool risk` gives it. Each book is worth $100,000 and every price is $100, so a share is 0.1%."""

import pytest
from support import account, write


def deposit(amount):
    return f"date: 2024-01-02, type: deposit, amount: {amount}"


def bought(symbol, shares, price=100, day="2024-01-03"):
    return f"date: {day}, type: buy, symbol: {symbol}, shares: {shares}, price: {price}"


@pytest.fixture
def plan(book, tool):
    def run(targets, limits="max_position: 100%, min_cash: 2%", **accounts):
        files = {
            f"holdings/prices/{symbol}.csv": "date,close\n2026-03-13,100\n"
            for symbol in ("UP", "LOW", "ELSE")
        }
        files |= {
            f"holdings/accounts/{name}.yaml": f"complete_through: 2026-03-15\n{text}"
            for name, text in accounts.items()
        }
        write(book, {**files, "policy/policy.yaml": f"limits: {{{limits}}}\ntargets: {{{targets}}}"})
        tool("risk --format text").ok()
        data = tool("risk").data
        trades = [
            " ".join(str(row[key]) for key in ("account", "side", "shares", "symbol"))
            for row in data["trades"]
        ]
        return trades, {row["symbol"]: row["why"] for row in data["drift"] if row["why"]}, data

    return run


def test_each_trade_has_its_step_its_lots_and_its_tax(plan):
    trades, left, data = plan(
        "UP: 49%, LOW: 49%",
        main=account(deposit(47000), bought("UP", 700, 50)),
        roth=account(deposit(18000), bought("UP", 180), kind="roth"),
    )
    rows = dict(zip(trades, data["trades"], strict=True))
    sales = {trade: row["step"] for trade, row in rows.items() if "sell" in trade}
    assert sales == {"roth sell 180 UP": "sheltered", "main sell 210 UP": "taxable"}
    # Either account may keep the $2,000 that is left.
    buys = [row for trade, row in rows.items() if "buy" in trade]
    assert sorted((row["account"], row["step"]) for row in buys) == [
        ("main", "taxable"),
        ("roth", "sheltered"),
    ]
    assert sum(row["shares"] for row in buys) == 490
    # 210 shares held for years gain $50 each, taxed at the default 15%.
    sale = {
        "price": 100,
        "amount": 21000,
        "gain": 10500,
        "tax": 1575,
        "lots": [{"acquired": "2024-01-03", "shares": 210}],
        "wash": "clear",
        "do_not_buy_through": None,
    }
    assert {key: rows["main sell 210 UP"][key] for key in sale} == sale
    assert not left
    assert [row["drift_after"] for row in data["drift"]] == [0, 0]


def test_a_small_drift_is_left_alone(plan):
    assert plan("UP: 50%", main=account(deposit(100000), bought("UP", 509)))[:2] == ([], {})


def test_only_a_fund_is_bought_in_fractions(book, plan):
    write(book, {"holdings/symbols/LOW.yaml": "role: core"})
    trades, _, _ = plan("UP: 10.05%, LOW: 20.05%", main=account(deposit(100000)))
    assert trades == ["main buy 200.5 LOW", "main buy 100 UP"]


def test_cash_stays_in_its_account_and_a_401k_buys_only_what_it_has_held(plan):
    trades, left, _ = plan(
        "LOW: 50%",
        main=account(deposit(70000), bought("ELSE", 600)),
        work=account(deposit(30000), kind="401k"),
    )
    assert trades == ["main buy 100 LOW"]
    assert "has the cash left" in left["LOW"]


def test_nothing_is_traded_in_a_closed_account(plan, tool):
    trades, _, _ = plan(
        "UP: 10%, LOW: 50%",
        main=account(deposit(20000)),
        old=account(deposit(80000), bought("UP", 400), kind="roth", closed="2025-06-30"),
    )
    assert trades == ["main buy 200 LOW"]
    for side in ("buy", "sell"):
        assert "2025-06-30" in tool(f"trade check {side} UP 1 --account old").refused("account_closed")


def test_a_purchase_stops_at_the_position_limit(plan):
    trades, left, _ = plan("LOW: 30%", "max_position: 15%", main=account(deposit(100000)))
    assert trades == ["main buy 150 LOW"]
    assert "the max_position of 15% keeps it from its target of 30%" in left["LOW"]


def test_nothing_on_the_do_not_buy_list_is_bought(plan):
    sale = "date: 2026-03-02, type: sell, symbol: LOW, shares: 10, price: 100"
    trades, left, _ = plan("LOW: 30%", main=account(deposit(100500), bought("LOW", 10, 150), sale))
    assert trades == []
    assert left["LOW"].startswith("a purchase through 2026-04-01 could wash a loss")


def test_a_sale_that_a_limit_forces_into_a_wash_is_marked(book, plan):
    write(book, {"policy/tax.yaml": "identical: [[UP, ELSE]]"})
    trades, _, data = plan(
        "",
        "max_position: 20%",
        main=account(deposit(115000), bought("UP", 500, 150)),
        spouse=account(deposit(10000), bought("ELSE", 100, 100, "2026-03-02")),
    )
    assert trades == ["main sell 300 UP"]
    # The 100 recent shares wash $50 each.
    assert (data["trades"][0]["wash"], data["trades"][0]["disallowed"]) == ("wash", 5000)


def test_no_loss_is_washed_by_the_plans_own_purchase(book, plan):
    write(book, {"policy/tax.yaml": "identical: [[UP, LOW]]"})
    trades, left, _ = plan("UP: 20%, LOW: 20%", main=account(deposit(125000), bought("UP", 500, 150)))
    assert (trades, list(left)) in ((["main buy 200 LOW"], ["UP"]), (["main sell 300 UP"], ["LOW"]))
    assert all("wash" in why for why in left.values())


def test_without_every_value_there_are_no_trades(plan):
    trades, left, _ = plan("LOW: 30%", main=account(deposit(100000), bought("DARK", 10)))
    assert (trades, left) == ([], {"LOW": "there is no value for DARK"})
