"""Who made the money, on small books worked out in the comments, and on random ones."""

import random
from decimal import Decimal

import pytest
from support import account, write
from support.random_books import DAYS, TODAY, random_book

from tool.portfolio.performance.flows import Flows
from tool.portfolio.performance.parts import REST

JAN, APR, JUL, OCT = QUARTERS = "2025-01-02", "2025-04-01", "2025-07-01", "2025-10-01"
CALL = "A 2025-12-19 C 200"


def closes(*prices):
    rows = (f"{day},{price}\n" for day, price in zip(QUARTERS, prices, strict=True) if price)
    return "date,close\n" + "".join(rows)


def row(day, kind, **keys):
    return ", ".join([f"date: {day}, type: {kind}", *(f"{key}: {value}" for key, value in keys.items())])


def trade(day, kind, shares, price, symbol="A"):
    return row(day, kind, symbol=symbol, shares=shares, price=price)


START = row(JAN, "deposit", amount=1000), trade(JAN, "buy", 10, 100)
# Until October, a dollar in SPY earns 100% from January, 60% from April and 25% from July.
PRICES = {"A": closes(100, 110, 132, 165), "B": closes(50, 40, 30, 20), "SPY": closes(100, 125, 160, 200)}


def figures(data):
    parts = data["parts"]
    if data["gain"] is not None:
        assert sum(part["gain"] for part in parts) == data["gain"]
        assert sum(part["ahead"] for part in parts) == data["benchmarks"][0]["ahead"]
    return {part["name"]: (part["gain"], part["ahead"]) for part in parts}


@pytest.fixture
def measure(book, tool, monkeypatch):
    """Upper-case keys are price files, and the others accounts."""
    monkeypatch.setenv("TOOL_NOW", OCT)

    def run(*rows, options="--by symbol", **files):
        for name, text in {**PRICES, "main": account(*rows), **files}.items():
            path = f"prices/{name}.csv" if name.isupper() else f"accounts/{name}.yaml"
            write(book, {f"holdings/{path}": text})
        tool(f"performance {options} --format text").ok()
        return tool(f"performance {options}").data

    return run


def test_sales_dividends_and_idle_cash(measure):
    """A makes 660 + 825 + 20 - 1000 = 505, and SPY 1000 - 20 x 60% - 660 x 25% = 823.

    The cash earns 7, and in SPY would have earned 500 + 20 x 60% + 660 x 25% = 677.
    """
    data = measure(
        *START,
        row(JAN, "deposit", amount=500),
        row(APR, "dividend", symbol="A", amount=20),
        row(APR, "interest", amount=10),
        row(JUL, "fee", amount=3),
        trade(JUL, "sell", 5, 132),
    )
    assert figures(data) == {"A": (505, -318), REST: (7, -670)}
    assert "272 days is too short" in data["too_short"] and data["parts"][0]["too_short"]


def test_a_dividend_may_come_before_the_first_deposit(measure):
    """A makes 20 + 550, and SPY 1100 x 60% - 20 x 100%. The idle $20 would have doubled."""
    data = measure(
        row(JAN, "dividend", symbol="A", amount=20),
        row(APR, "deposit", amount=1100),
        trade(APR, "buy", 10, 110),
    )
    assert figures(data) == {"A": (570, -70), REST: (0, -20)}


def test_a_period_starts_from_the_value_on_its_first_day(measure):
    data = measure(*START, trade(JUL, "sell", 10, 132), options=f"--by symbol --since {APR}")
    # 1100 goes in, and 1320 comes out: SPY makes 660 - 330.
    assert figures(data) == {"A": (220, -110), REST: (0, -330)}


def test_a_split_and_a_rename_keep_one_part(measure):
    moves = row(APR, "split", symbol="A", ratio=2), row(JUL, "rename", symbol="A", to="N")
    data = measure(*START, *moves, A=closes(100, 55, 0, 0), N=closes(0, 0, 66, 82.5))
    assert figures(data) == {"N": (650, -350), REST: (0, 0)}


def test_a_spin_off_starts_at_its_first_close(measure):
    """A pays out 5 B, worth $200 in April and $100 in October."""
    data = measure(*START, row(APR, "spinoff", symbol="A", to="B", new_shares=5, basis_share="15%"))
    assert figures(data) == {"A": (850, -30), "B": (-100, -220), REST: (0, 0)}


def test_a_merger_ends_one_part_and_starts_another(measure):
    """A goes for $100 and 30 B at $40."""
    data = measure(*START, row(APR, "merger", symbol="A", to="B", new_shares=30, amount=100))
    assert figures(data) == {"A": (300, 80), "B": (-600, -1320), REST: (0, -60)}


def test_companies_stay_together_where_no_close_divides_them(measure):
    data = measure(*START, row(APR, "merger", symbol="A", to="B", new_shares=30), B=closes(0, 0, 0, 20))
    assert figures(data) == {"A + B": (-400, -1400), REST: (0, 0)}


@pytest.mark.parametrize(
    ("only", "expected"),
    [("", (650, -350)), ("--account main", (100, -240)), ("--account other", (550, -110))],
)
def test_shares_move_between_accounts_at_their_value(measure, only, expected):
    out, into = (row(APR, kind, symbol="A", shares=10) for kind in ("transfer_out", "transfer_in"))
    data = measure(*START, out, other=account(into), options=f"--by symbol {only}")
    assert figures(data) == {"A": expected, REST: (0, 0)}


def test_shares_from_outside_count_from_their_arrival_and_not_their_basis(measure):
    gift = row(JUL, "transfer_in", symbol="A", shares=10, basis=1, acquired="2020-01-02")
    data = measure(gift, trade(APR, "vest", 10, 40, "B"))
    assert figures(data) == {"A": (330, 0), "B": (-200, -440), REST: (0, 0)}


def test_an_open_option_is_worth_what_the_positions_say(measure, tool):
    data = measure(*START, row(APR, "sell_to_open", contract=CALL, contracts=1, price=3))
    assert figures(data)["A"] == (650, -170) and data["value"] == 1650
    assert tool("position list").json["meta"]["value"] == 1650
    assert [bool(part["doubt"]) for part in data["parts"]] == [True, False]


def test_an_option_counts_for_its_stock_on_the_day_that_it_ends(measure):
    rows = (
        row(JAN, "sell_to_open", contract=CALL, contracts=1, price=3),
        row(JUL, "buy_to_close", contract=CALL, contracts=1, price=1),
    )
    assert figures(measure(*START, *rows))["A"][0] == 650 + 200
    assert figures(measure(*START, *rows, options=f"--by symbol --since {APR}"))["A"][0] == 550 + 200


def test_a_short_sale_owes_its_shares_and_their_dividend(measure, tool):
    """Sold for $500, it costs a dividend of $5 and is owed at $200."""
    short = trade(JAN, "sell_short", 10, 50, "B"), row(APR, "dividend", symbol="B", amount=-5)
    data = measure(*START, *short)
    assert figures(data)["B"] == (295, 792)
    assert data["value"] == tool("position list").json["meta"]["value"] == 1945
    assert figures(measure(*START, *short, options=f"--by symbol --since {JUL}"))["B"] == (100, 175)


def test_a_short_sale_that_a_snapshot_brings_is_no_loss(measure):
    assert figures(measure(*START, row(APR, "short_held", symbol="B", shares=10)))["B"] == (200, 440)


PUT = "A 2025-04-01 P 120"
GAINS = {
    "an assigned put": (
        [
            row(JAN, "deposit", amount=12000),
            row(JAN, "sell_to_open", contract=PUT, contracts=1, price=21),
            row(APR, "assigned", contract=PUT, contracts=1),
            trade(APR, "buy", 100, 120),
        ],
        {"A": 2100 + 16500 - 12000},
    ),
    "an option that runs out": (
        [*START, row(JAN, "buy_to_open", contract="B 2025-04-01 C 90", contracts=1, price=2)],
        {"A": 650, "B": -200},
    ),
    "a covered short sale": (
        [*START, trade(JAN, "sell_short", 10, 50, "B"), trade(JUL, "buy", 15, 30, "B")],
        {"A": 650, "B": 200 - 50},
    ),
    "a first snapshot with an option open": (
        [
            row(JAN, "sell_to_open", contract=CALL, contracts=1, price=3),
            row(APR, "opening", symbol="A", shares=100),
            row(APR, "opening", amount=500),
            row(JUL, "buy_to_close", contract=CALL, contracts=1, price=1),
        ],
        {"A": 5500 + 200},
    ),
    "a later snapshot with other shares": (
        [
            row(JAN, "opening", symbol="A", shares=10),
            row(JUL, "opening", symbol="A", shares=4),
            row(JUL, "opening", symbol="B", shares=10),
        ],
        {"A": 320 + 4 * 33, "B": -100},
    ),
    "rows that were posted after a snapshot": (
        [
            row(JAN, "opening", amount=1000),
            row(APR, "deposit", amount=500, posted="2025-07-02"),
            row(APR, "buy", symbol="A", shares=10, price=110, posted="2025-07-02"),
            row(JUL, "opening", amount=1000),
            row(JUL, "opening", symbol="A", shares=0),
        ],
        {"A": 550},
    ),
    "a ticker that another company takes": (
        [*START, row(APR, "rename", symbol="A", to="N"), trade(JUL, "buy", 1, 132)],
        {"N": 2000 - 1000, "A": 33},
    ),
    "cash in lieu": (
        [
            *START,
            row(APR, "merger", symbol="A", to="B", ratio="11:4"),
            row(APR, "cash_in_lieu", symbol="B", amount=20),
        ],
        {"A": 27.5 * 40 - 1000, "B": -27 * 20},
    ),
    "a bill": (
        [
            *START,
            trade(APR, "buy", 1000, 0.98, "912797KJ5-BILL"),
            trade(JUL, "sell", 1000, 1, "912797KJ5-BILL"),
        ],
        {"A": 650, "912797KJ5-BILL": 20},
    ),
}


@pytest.mark.parametrize("case", GAINS)
def test_each_company_gets_its_own_gain(measure, case):
    rows, expected = GAINS[case]
    found = figures(measure(*rows, N=closes(100, 110, 150, 200)))
    assert {name: gain for name, (gain, _) in found.items()} == expected | {REST: 0}
    for day in (JAN, APR, JUL):
        assert figures(measure(*rows, options=f"--by thesis --since {day}"))


def test_shares_on_their_way_between_accounts_stay_invested(measure):
    out, into = (
        row(day, kind, symbol="A", shares=10)
        for day, kind in ((APR, "transfer_out"), ("2025-04-04", "transfer_in"))
    )
    assert figures(measure(*START, out, other=account(into))) == {"A": (650, -350), REST: (0, 0)}


def test_an_index_that_could_not_have_paid_changes_no_holdings_lead(measure):
    """$2,000 is taken in April, when SPY has $1,250. The $750 owed would have grown by $450."""
    rows = *START, trade(APR, "sell", 10, 200), row(APR, "withdrawal", amount=2000)
    assert figures(measure(*rows, A=closes(100, 200, 200, 200))) == {"A": (1000, 1200), REST: (0, -450)}


def test_a_missing_price_leaves_out_only_its_own_part(measure):
    data = measure(*START, row(APR, "transfer_in", symbol="B", shares=1), B=closes(0, 0, 0, 20))
    assert figures(data) == {"B": (None, None), "A": (650, -350), REST: (0, None)}
    assert "B has no value on 2025-04-01" in data["parts"][0]["missing"]


def test_parts_that_do_not_add_up_are_in_doubt(measure, monkeypatch):
    value = Flows.value
    monkeypatch.setattr(Flows, "value", lambda flows, day: value(flows, day) + 5)
    assert {part["doubt"] for part in measure(*START)["parts"]} == {"the parts and the whole differ by $5.00"}


@pytest.mark.parametrize(
    ("theses", "expected"),
    [
        ({"x": "[A]"}, {"x": (650, -350), "No thesis": (-300, -800)}),
        ({"x": "[A, B]", "y": "[B]"}, {"x": (500, -750), "y": (-150, -400)}),
        ({"x": "[A]", "y": "[A, B]\nstatus: archived"}, {"x": (650, -350), "y": (-300, -800)}),
        ({"x": "[A, B]\nstatus: draft"}, {"No thesis": (350, -1150)}),
    ],
)
def test_each_dollar_counts_in_one_thesis(measure, book, theses, expected):
    write(book, {f"theses/{slug}.yaml": f"title: T\nsymbols: {text}\n" for slug, text in theses.items()})
    more = row(JAN, "deposit", amount=500), trade(JAN, "buy", 10, 50, "B")
    assert figures(measure(*START, *more, options="--by thesis")) == expected | {REST: (0, 0)}


SPUN = row(APR, "spinoff", symbol="A", to="B", new_shares=5, basis_share="15%")
MERGED = row(APR, "merger", symbol="A", to="B", new_shares=30, amount=100)


@pytest.mark.parametrize(
    ("rows", "named", "options", "expected"),
    [
        ([SPUN], "[]", "", {"x": 850 - 100}),
        ([MERGED], "[]", "", {"x": 300 - 600}),
        ([MERGED], "[]", f"--since {JUL}", {"x": -300}),
        ([MERGED, row(JUL, "merger", symbol="B", to="SPY", new_shares=5)], "[]", "", {"x": 100}),
        ([SPUN], "[B]", "", {"x": 850, "y": -100}),
        # B was bought for its own sake first.
        (
            [row(JAN, "deposit", amount=50), trade(JAN, "buy", 1, 50, "B"), SPUN],
            "[]",
            "",
            {"x": 850, "No thesis": -130},
        ),
    ],
)
def test_new_shares_stay_with_their_parents_thesis(measure, book, rows, named, options, expected):
    write(book, {"theses/x.yaml": "title: X\nsymbols: [A]", "theses/y.yaml": f"title: Y\nsymbols: {named}"})
    parts = measure(*START, *rows, options=f"--by thesis {options}")["parts"]
    assert {part["name"]: part["gain"] for part in parts} == expected | {REST: 0}


def busy_account(dice, stocks):
    """Trades in odd amounts, with income, shares from outside, options and a short sale, before any split."""
    days = iter(sorted(dice.sample(DAYS[1:68], 40)))
    yield row(DAYS[0], "deposit", amount=dice.choice([100, 90_000]))
    for stock in stocks:
        symbol = stock.first_symbol

        def dealt(kind, shares, stock=stock):
            day = next(days)
            keys = {"symbol": stock.first_symbol, "shares": shares, "fees": dice.randrange(300) / 100}
            return row(day, kind, price=stock.path[day] + Decimal(dice.randrange(99)) / 100, **keys)

        yield from (dealt("sell_short", 3), dealt("buy", 10.337), dealt("reinvest", 0.013), dealt("vest", 2))
        yield row(next(days), "transfer_in", symbol=symbol, shares=4)
        yield row(next(days), "dividend", symbol=symbol, amount=dice.randrange(9999) / 100)
        yield row(next(days), "withholding", symbol=symbol, amount=1.07)
        yield row(next(days), "sell_to_open", contract=f"{symbol} 2025-04-17 C 900", contracts=1, price=1.11)
        yield row(next(days), "transfer_out", symbol=symbol, shares=1)
        yield dealt("sell", 12.35)
        yield row(next(days), dice.choice(["interest", "fee", "withdrawal", "deposit"]), amount=77.77)


@pytest.mark.parametrize("seed", range(12))
def test_the_parts_of_a_random_book_add_up(book, tool, seed, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", TODAY)
    dice, stocks = random.Random(seed), random_book(book, seed)
    whole = figures(tool("performance --by symbol").data)
    assert {name: gain for name, (gain, _) in whole.items()} == {REST: 0} | {
        stock.symbol: stock.gain for stock in stocks
    }
    write(book, {"holdings/accounts/busy.yaml": account(*busy_account(dice, stocks))})
    write(
        book, {"theses/u.yaml": "title: U\nsymbols: [AAA]\n", "theses/v.yaml": "title: V\nsymbols: [AAA]\n"}
    )
    for options in ("", "--account busy", f"--since {dice.choice(DAYS[:70])}", f"--since {DAYS[-9]}"):
        data = tool(f"performance --by {dice.choice(['symbol', 'thesis'])} {options}").data
        assert data["gain"] is not None and figures(data)


def part_of(data, name):
    return next(part for part in data["parts"] if part["name"] == name)


SHORTED = trade(JAN, "sell_short", 4, 50, "B")


@pytest.mark.parametrize("kind", ["taxable", "roth"])
@pytest.mark.parametrize(
    ("rows", "gain"),
    [
        ([trade(APR, "buy_to_cover", 10, 40, "B")], 0),
        # Four of the ten were sold here, at $10 more.
        ([SHORTED, trade(APR, "buy_to_cover", 10, 40, "B")], 40),
        ([row(APR, "sell_to_close", contract="B 2025-12-19 C 30", contracts=1, price=12)], 0),
        ([row(APR, "buy_to_close", contract="B 2025-12-19 C 60", contracts=1, price=2)], 0),
    ],
)
def test_closing_what_no_row_opened_is_neither_gain_nor_loss(measure, kind, rows, gain):
    rows = account(row(JAN, "deposit", amount=500), *START, *rows)
    data = measure(main=rows.replace("kind: taxable", f"kind: {kind}"))
    assert (figures(data)["B"][0], data["gain"]) == (gain, 650 + gain)
    assert "opened before the history" in part_of(data, "B")["doubt"] and data["doubts"]
    assert part_of(data, "A")["doubt"] is None


def test_a_short_sale_that_is_covered_after_a_split_is_no_flow(measure):
    """Four were sold for $200, and the eight that they became cost $160."""
    rows = SHORTED, row(APR, "split", symbol="B", ratio=2), trade(APR, "buy_to_cover", 8, 20, "B")
    assert figures(measure(*START, *rows, B=closes(50, 20, 15, 10)))["B"][0] == 40


def test_a_dividend_with_no_symbol_puts_its_payer_in_doubt_but_not_the_whole(measure):
    paying = f"date,close,dividend\n{JAN},100,\n{APR},110,2\n{JUL},132,\n{OCT},165,\n"
    data = measure(*START, row(APR, "dividend", amount=20), A=paying)
    assert (data["gain"], data["doubts"]) == (670, [])
    assert all("name no symbol" in part_of(data, name)["doubt"] for name in ("A", REST))


def test_shares_that_took_months_to_reach_another_account_are_in_doubt(measure):
    other = account(row("2025-06-02", "transfer_in", symbol="A", shares=10))
    prices = {name: PRICES[name].replace(JUL, "2025-06-02") for name in ("A", "SPY")}
    data = measure(*START, row(APR, "transfer_out", symbol="A", shares=10), other=other, **prices)
    assert "in between is left out" in part_of(data, "A")["doubt"] and data["doubts"]


def test_a_thesis_says_which_symbols_it_has_only_a_share_of(measure, book, tool):
    """Half of A's $650, and all of B's loss of $300."""
    write(book, {"theses/t.yaml": "title: T\nsymbols: [A, B]", "theses/u.yaml": "title: U\nsymbols: [A]"})
    measure(*START, row(JAN, "deposit", amount=500), trade(JAN, "buy", 10, 50, "B"))
    text = " ".join(tool("thesis status t --format text").ok().out.split())
    assert "has made $25.00" in text and "Other theses have an equal share of A." in text


@pytest.mark.parametrize(
    ("sold", "gain", "is_sure"),
    [("price: 132", 320, True), ("price: 1320", 12200, False), ("price: 1320, amount: 13200", 12200, True)],
)
def test_a_closed_trade_far_from_its_close_is_in_doubt(measure, tool, sold, gain, is_sure):
    data = measure(*START, f"date: {JUL}, type: sell, symbol: A, shares: 10, {sold}")
    assert (data["gain"], not data["doubts"], not data["parts"][0]["doubt"]) == (gain, is_sure, is_sure)
    assert is_sure or "A closed at $132.00 on 2025-07-01" in data["doubts"][0]
    assert tool("tax gains").data["complete"] == is_sure


def test_closes_adjusted_since_the_sale_are_no_slip(measure):
    assert measure(*START, trade(JUL, "sell", 10, 132), A=closes(10, 11, 13.2, 16.5))["doubts"] == []
