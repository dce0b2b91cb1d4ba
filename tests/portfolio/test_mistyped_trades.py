"""ACME closes at $100, and one trade is typed with its point in the wrong place. Every figure built on it says so."""

import pytest
from support import price_file, write
from support.ledgers import buy, row, sell, set_account

CAUSE = "but this trade is at"


@pytest.fixture
def hold(book):
    def given(trade):
        closes = dict.fromkeys(["2025-01-06", "2025-06-02", "2026-01-05"], 100) | {"2026-03-13": 90}
        write(book, {"holdings/prices/ACME.csv": price_file(closes)})
        rows = row("deposit", "2025-01-02", amount=100000), buy("2025-01-06", 100, 100), trade
        set_account(book, "a", *rows, complete_through="2026-03-13")

    return given


@pytest.mark.parametrize(("paid", "is_doubted"), [(101, False), (1010, True), (10.1, True)])
def test_a_purchase_is_doubted_in_the_lots_the_check_and_the_plan(hold, tool, paid, is_doubted):
    hold(buy("2025-06-02", 10, paid))
    assert [lot["provisional"] for lot in tool("tax lots").data] == [False, is_doubted]
    wash = tool("trade check sell ACME 110 --account a").data["wash"]
    assert wash["status"] == ("unknown" if is_doubted else "clear")
    (sale,) = tool("trade plan --raise 200000").data["trades"]
    assert sale["shares"] == (100 if is_doubted else 110)


@pytest.mark.parametrize(("got", "is_doubted"), [(101, False), (1010, True)])
def test_a_sale_puts_the_tax_of_the_years_next_sale_in_doubt(hold, tool, got, is_doubted):
    hold(sell("2026-01-05", 10, got))
    assert ("The saving may differ" in tool("tax harvest").out) == is_doubted
    assert (CAUSE in tool("trade check sell ACME 10 --account a").out) == is_doubted
    assert any(CAUSE in str(doubt) for doubt in tool("trade plan --harvest").data["doubts"]) == is_doubted


@pytest.mark.parametrize(("got", "is_doubted"), [(101, False), (1010, True)])
def test_a_mistyped_gain_may_be_a_loss_and_the_form_says_so(hold, tool, got, is_doubted):
    hold(sell("2026-03-13", 10, got))
    assert (CAUSE in tool("tax gains --csv").out) == is_doubted
    wash = tool("trade check buy ACME 1 --account a").data["wash"]
    assert wash["status"] == ("unknown" if is_doubted else "clear")


DEPOSIT = row("deposit", "2025-01-02", amount=100000)
MOVED = "2025-09-02"


@pytest.fixture
def accounts(book):
    def given(*rows, to=(), **keys):
        closes = dict.fromkeys(["2025-01-06", "2025-06-02", "2025-06-16", MOVED, "2026-01-05"], 100)
        prices = price_file(closes | {"2026-03-13": 90})
        write(book, {f"holdings/prices/{symbol}.csv": prices for symbol in ("ACME", "NEWC", "ACMEX")})
        set_account(book, "a", DEPOSIT, *rows, complete_through="2026-03-13", **keys)
        set_account(book, "z", DEPOSIT, *to, complete_through="2026-03-13")

    return given


def is_complete(tool, year):
    return tool("tax gains --year", year).data["complete"]


@pytest.mark.parametrize(("paid", "is_doubted"), [(110, False), (1100, True)])
@pytest.mark.parametrize("is_washed", [False, True], ids=["bought", "replaced"])
@pytest.mark.parametrize(
    ("event", "account", "symbol"),
    [
        (row("transfer_out", MOVED, "ACME", shares=10, to="z"), "z", "ACME"),
        (row("rename", MOVED, "ACME", to="NEWC"), "a", "NEWC"),
        (row("merger", MOVED, "ACME", to="NEWC", new_shares=10), "a", "NEWC"),
        (row("spinoff", MOVED, "ACME", to="NEWC", new_shares=10, basis_share="90%"), "a", "NEWC"),
        (row("split", MOVED, "ACME", added=1), "a", "ACME"),
    ],
    ids=["transfer", "rename", "merger", "spin-off", "split"],
)
def test_the_doubt_follows_the_shares(
    accounts, book, tool, event, account, symbol, is_washed, paid, is_doubted
):
    rows = [buy("2025-06-02", 10, paid)]
    if is_washed:
        rows += [sell("2025-06-16", 10, 100), buy("2025-06-16", 10, 100)]
    accounts(*rows, event)
    # So that no earlier year speaks for this one.
    write(book, {"policy/tax.yaml": "carryover: {2026: {long_term: 0}}\n"})
    clear = [lot["symbol"] for lot in tool("tax harvest").data if lot["status"] == "clear"]
    assert clear == ([] if is_doubted else [symbol])
    assert bool(tool("trade plan --harvest").data["trades"]) == (not is_doubted)

    sold = sell("2026-01-05", 10, 100, symbol)
    accounts(*rows, event, *([sold] if account == "a" else []), to=[sold] if account == "z" else [])
    gains = tool("tax gains --year 2026").data
    assert (gains["complete"], CAUSE in str(gains["doubts"])) == (not is_doubted, is_doubted)
    assert [sale["provisional"] for sale in gains["sales"]] == [is_doubted]


@pytest.mark.parametrize(("method", "is_doubted"), [("fifo", False), ("average", True)])
def test_at_average_cost_it_reaches_the_other_shares(accounts, tool, method, is_doubted):
    rows = buy("2025-01-06", 10, 100, "ACMEX"), buy("2025-06-02", 10, 1000, "ACMEX")
    accounts(*rows, sell("2026-01-05", 10, 100, "ACMEX"), lot_method=method)
    assert is_complete(tool, 2026) == (not is_doubted)


def test_another_purchase_of_that_day_is_not_doubted(accounts, tool):
    accounts(buy("2025-06-02", 10, 100), buy("2025-06-02", 10, 1000))
    assert [lot["provisional"] for lot in tool("tax lots").data] == [False, True]


@pytest.mark.parametrize("symbol", ["ACME", "NOFILE"])
def test_two_mistyped_amounts_do_not_vouch_for_each_other(accounts, tool, symbol):
    wrong = (buy(day, 10, 100, symbol, amount=10000) for day in ("2025-01-06", "2025-06-02"))
    accounts(*wrong, buy(MOVED, 1, 100, symbol), sell("2026-01-05", 21, 100, symbol))
    doubts = tool("tax gains --year 2026").data["doubts"]
    assert ["shares times price is $1,000.00" in each for each in doubts] == [True, True]


def test_a_broken_price_file_does_not_stop_the_gains_on_another_symbol(accounts, book, tool):
    accounts(buy("2025-01-06", 10, 100), buy("2025-01-06", 10, 100, "NEWC"), sell("2026-01-05", 10, 100))
    write(book, {"holdings/prices/NEWC.csv": "no prices\n"})
    assert is_complete(tool, 2026)
