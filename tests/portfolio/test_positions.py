"""Positions, lots and cash. Every expected figure is worked by hand."""

from decimal import Decimal

import pytest
from support import account, findings, replace, spots, write

from tool.book.models.security import Security
from tool.book.reader import Book
from tool.portfolio.watchlist import watched_symbols

ACCOUNT = "holdings/accounts/a.yaml"
PRICES = "holdings/prices/ACME.csv"
DEPOSIT = "date: 2024-01-02, type: deposit, amount: 100000"
THREE_LOTS = (
    "date: 2024-01-10, type: buy, symbol: ACME, shares: 10, price: 100, fees: 5",
    "date: 2024-09-10, type: buy, symbol: ACME, shares: 10, price: 120, fees: 5",
    "date: 2025-01-10, type: buy, symbol: ACME, shares: 10, price: 110, fees: 5",
)


def trade(kind, day, shares, price):
    return f"date: {day}, type: {kind}, symbol: ACME, shares: {shares}, price: {price}"


def split(day, ratio):
    return f"date: {day}, type: split, symbol: ACME, ratio: {ratio}"


def lots(tool):
    return [
        (lot["acquired"], lot["shares"], float(lot["basis"]))
        for lot in tool("position detail ACME").data["lots"]
    ]


def test_each_kind_of_row_moves_cash_and_shares(book, tool):
    rows = (
        "date: 2025-01-02, type: deposit, amount: 20000",
        "date: 2025-01-06, type: buy, symbol: ACME, shares: 100, price: 140.25, fees: 1",
        "date: 2025-03-03, type: sell, symbol: ACME, shares: 40, price: 150, fees: 0.15",
        "date: 2025-03-04, type: buy, symbol: ACME, shares: 1, price: 999, amount: -150.50",
        "date: 2025-04-01, type: dividend, symbol: ACME, amount: 6.10",
        "date: 2025-04-02, type: reinvest, symbol: ACME, shares: 0.005, price: 110",
        "date: 2025-05-01, type: withdrawal, amount: 100",
        "date: 2025-05-02, type: withdrawal, amount: -100",
        "date: 2025-05-03, type: interest, amount: 2",
        "date: 2025-05-04, type: fee, amount: 3",
        "date: 2025-06-10, type: split, symbol: ACME, ratio: 4",
    )
    write(book, {ACCOUNT: account(*reversed(rows)), PRICES: "date,close\n2026-03-13,50\n"})
    listing = tool("position list").json
    assert [(row["shares"], row["value"]) for row in listing["data"]] == [(Decimal("244.02"), 12201)]
    assert (listing["meta"]["cash"], listing["meta"]["value"]) == (Decimal("11628.45"), Decimal("23829.45"))
    assert lots(tool) == [
        ("2025-01-06", 240, 8415.6),
        ("2025-03-04", 4, 150.5),
        ("2025-04-02", Decimal("0.02"), 0.55),
    ]


@pytest.mark.parametrize(
    ("method", "naming", "left"),
    [
        ("fifo", "", [("2024-09-10", 5, 602.5), ("2025-01-10", 10, 1105)]),
        ("lifo", "", [("2024-01-10", 10, 1005), ("2024-09-10", 5, 602.5)]),
        ("hifo", "", [("2024-01-10", 10, 1005), ("2025-01-10", 5, 552.5)]),
        (
            "fifo",
            ", lots: [{lot: 2025-01-10, shares: 10}, {lot: 2024-01-10, shares: 5}]",
            [("2024-01-10", 5, 502.5), ("2024-09-10", 10, 1205)],
        ),
    ],
)
def test_a_sale_takes_the_right_lots(book, tool, method, naming, left):
    sale = trade("sell", "2025-03-10", 15, 130) + naming
    write(book, {ACCOUNT: account(DEPOSIT, *THREE_LOTS, sale, lot_method=method)})
    assert lots(tool) == left


def test_thirds_left_by_a_reverse_split_sell_out_cleanly(book, tool):
    write(
        book,
        {
            ACCOUNT: account(
                DEPOSIT, *THREE_LOTS, split("2025-02-03", "1:3"), trade("sell", "2025-03-10", 10, 1)
            )
        },
    )
    assert (tool("position list").data, spots(book)) == ([], [])


@pytest.mark.parametrize(
    ("rows", "spot", "says"),
    [
        ([trade("sell", "2025-03-10", 31, 1)], "7:58 oversold", "holds 30 on 2025-03-10, 1 too few"),
        (
            [trade("sell", "2025-03-10", 31, 1), trade("buy", "2025-03-10", 5, 1)],
            "7:58 oversold",
            "purchase first",
        ),
        (["date: 2025-03-10, type: sell, symbol: ACEM, shares: 1, price: 1"], "7:58 oversold", "mean 'ACME'"),
        ([trade("sell", "2025-03-10", 4, 1) + ", lot: 2024-09-11"], "7:76 unknown-lot", "2024-09-10 (10)"),
        ([split("2025-03-10", 2), split("2025-03-10", 2)], "8:12 repeated-split", "listed twice"),
        (
            ["date: 2025-03-10, type: balance, symbol: ACME, shares: 32"],
            "7:61 balance-mismatch",
            "difference of 2",
        ),
        (["date: 2025-03-10, type: balance, amount: 96685.01"], "7:47 balance-mismatch", "give $96,685.00"),
        (["date: 2025-03-10, type: withdrawal, amount: 96700"], "7:5 negative-cash", "-$15.00"),
        (["date: 2062-03-10, type: deposit, amount: 1"], "7:12 future-transaction", "does not count yet"),
        (
            [
                "date: 2025-03-10, type: dividend, symbol: ACME, amount: 55",
                trade("reinvest", "2025-03-10", 0.5, 110),
            ],
            "7:5 double-dividend",
            "$55.00",
        ),
    ],
)
def test_a_ledger_that_does_not_add_up_is_located(book, rows, spot, says):
    write(book, {ACCOUNT: account(DEPOSIT, *THREE_LOTS, *rows)})
    assert spots(book) == [f"a.yaml:{spot}"]
    assert says in findings(book)[0].message


def test_a_balance_is_for_the_end_of_its_day_and_a_passing_overdraft_is_no_finding(book):
    rows = ("date: 2024-01-10, type: balance, symbol: ACME, shares: 10", THREE_LOTS[0])
    write(book, {ACCOUNT: account(*rows, "date: 2024-01-12, type: deposit, amount: 1005")})
    assert spots(book) == []


@pytest.mark.parametrize(
    ("figures", "found"),
    [
        ("shares: 10, price: 8", ["main.yaml:4:68 unlikely-price"]),
        ("shares: 10, price: 80, amount: 80", ["main.yaml:4:80 unlikely-price"]),
        ("shares: 10, price: 83, amount: -849.95", []),
    ],
)
def test_a_slipped_decimal_point_is_questioned(holder, tool, figures, found):
    replace(holder / "holdings/accounts/main.yaml", "shares: 10, price: 80", figures)
    assert spots(holder) == found
    assert ("looks mistyped" in str(tool("review gather --offline").data["notices"])) == bool(found)


def test_nothing_is_valued_after_an_impossible_sale(book, tool):
    write(book, {ACCOUNT: account(DEPOSIT, trade("sell", "2025-03-10", 1, 1))})
    assert tool("position list").refused("invalid_book").startswith(f"{ACCOUNT}:4:58: ")


def test_a_holding_with_no_price_is_never_valued_at_zero(holder, tool):
    write(
        holder, {ACCOUNT: account(DEPOSIT, "date: 2025-01-02, type: buy, symbol: DARK, shares: 5, price: 10")}
    )
    listing = tool("position list").json
    assert [(row["symbol"], row["value"], row["weight"]) for row in listing["data"]] == [
        ("DARK", None, None),
        ("ACME", 1000, None),
    ]
    assert (listing["meta"]["value"], listing["meta"]["warnings"]) == (
        None,
        ["DARK: not valued, because there is no price."],
    )
    run = holder / "reviews" / tool("review gather --offline").data["run"]
    assert tool("fact show portfolio/value").data["missing"] == "there is no value for DARK"
    assert "Worth: **not known**" in (run / "report.md").read_text()


def test_sectors_total_and_filter(holder, tool):
    write(
        holder,
        {
            ACCOUNT: account(DEPOSIT, "date: 2025-01-02, type: buy, symbol: BOLT, shares: 5, price: 10"),
            "holdings/prices/BOLT.csv": "date,close\n2026-03-13,10\n",
            "holdings/symbols/acme.yaml": "sector: Heavy Industry",
        },
    )
    totals = [(row["sector"], row["value"]) for row in tool("position list --sector").data]
    assert totals == [("Heavy Industry", 1000), (None, 50)]
    assert [row["symbol"] for row in tool("position list --sector 'heavy industry'").data] == ["ACME"]


SPLIT_IN_JUNE = "date,close,split\n2025-01-06,400,\n2025-06-09,400,\n2025-06-10,100,4\n2026-03-13,100,\n"
BOUGHT = trade("buy", "2025-01-06", 100, 400)


@pytest.mark.parametrize(
    ("rows", "prices", "value", "provisional"),
    [
        ([BOUGHT, split("2025-06-10", 4)], SPLIT_IN_JUNE, 40000, False),
        ([BOUGHT, split("2025-05-20", "4:1")], SPLIT_IN_JUNE, 40000, False),
        ([BOUGHT], SPLIT_IN_JUNE, 40000, True),
        ([BOUGHT, trade("sell", "2025-07-01", 50, 100)], SPLIT_IN_JUNE, 35000, True),
        ([BOUGHT, split("2025-06-10", "1:4")], SPLIT_IN_JUNE, 40000, True),
        ([BOUGHT, split("2025-06-10", 1)], SPLIT_IN_JUNE, 10000, False),
        ([trade("buy", "2025-06-10", 100, 100)], SPLIT_IN_JUNE, 10000, False),
        ([trade("buy", "2025-01-06", 400, 100)], SPLIT_IN_JUNE, 40000, False),
        ([trade("buy", "2025-01-06", 400, 100), split("2025-06-10", 4)], SPLIT_IN_JUNE, 40000, True),
        (
            [BOUGHT, trade("sell", "2025-07-01", 100, 100), trade("buy", "2025-08-01", 1, 100)],
            SPLIT_IN_JUNE,
            100,
            False,
        ),
        ([BOUGHT, split("2025-06-10", 4)], "date,close\n2025-06-09,400\n", 40000, False),
        ([BOUGHT, split("2025-06-10", 4)], "date,close\n2025-06-09,400\n2025-06-11,100\n", 40000, False),
    ],
    ids=[
        *("listed", "listed-on-record-date", "unlisted", "unlisted-then-sold", "inverted", "spin-off"),
        *(
            "bought-on-the-day",
            "typed-restated",
            "restated-and-listed",
            "sold-out",
            "older-price",
            "unmarked",
        ),
    ],
)
def test_a_split_never_distorts_the_value(book, tool, rows, prices, value, provisional):
    write(book, {ACCOUNT: account(DEPOSIT, *rows), PRICES: prices})
    (position,) = tool("position list").data
    is_stale = "2026-03-13" not in prices
    assert (position["value"], position["provisional"]) == (value, provisional or is_stale)
    assert [each.rule for each in findings(book)] == ["missing-split"] * provisional


@pytest.mark.parametrize(
    ("closes", "value", "provisional"),
    [
        ("2025-01-06,400\n2026-03-12,400\n2026-03-13,400", 40000, True),
        ("2025-01-06,400\n2026-03-12,400\n2026-03-13,100", 40000, False),
        ("2025-01-06,100\n2026-03-12,100\n2026-03-13,100", 40000, False),
    ],
    ids=["not-yet-in-the-price", "in-the-price", "adjusted-download"],
)
def test_an_unmarked_split_counts_once_the_closes_show_it(book, tool, closes, value, provisional):
    write(
        book, {ACCOUNT: account(DEPOSIT, BOUGHT, split("2026-03-13", 4)), PRICES: f"date,close\n{closes}\n"}
    )
    (position,) = tool("position list").data
    assert (position["value"], position["provisional"]) == (value, provisional)


def test_a_sale_after_an_unlisted_split_does_not_hide_the_rest(book, tool):
    write(
        book,
        {ACCOUNT: account(DEPOSIT, BOUGHT, trade("sell", "2025-07-01", 100, 100)), PRICES: SPLIT_IN_JUNE},
    )
    assert spots(book) == ["a.yaml:4:12 missing-split"]
    assert "had a split" in tool("position list").json["meta"]["warnings"][0]


def test_what_follows_from_a_provisional_value_is_provisional(book, tool):
    write(book, {ACCOUNT: account(DEPOSIT, BOUGHT), PRICES: SPLIT_IN_JUNE})
    tool("review gather --offline").ok()
    for id in ("ACME/value", "ACME/gain_pct", "ACME/weight", "portfolio/value", "portfolio/cash_weight"):
        assert tool("fact show", id).data["note"].startswith("provisional")


def test_positions_mention_a_balance_that_fails(book, tool):
    write(
        book,
        {ACCOUNT: account(DEPOSIT, BOUGHT, "date: 2025-06-30, type: balance, symbol: ACME, shares: 150")},
    )
    assert "the balance is 150 ACME" in str(tool("position list").json["meta"]["warnings"])


def test_a_split_listed_in_one_account_reaches_the_other(book, tool):
    write(
        book,
        {
            ACCOUNT: account(DEPOSIT, BOUGHT, split("2025-06-10", 4)),
            "holdings/accounts/b.yaml": account(DEPOSIT, BOUGHT),
            PRICES: "date,close\n2025-03-13,400\n2026-03-13,100\n",
        },
    )
    assert (tool("position list").data[0]["value"], spots(book)) == (80000, ["b.yaml:4:5 missing-split"])
    tool("review gather --offline").ok()
    assert tool.fact("ACME/return_1y") == 0


def test_a_backdated_review_values_the_shares_of_its_day(book, tool):
    write(book, {ACCOUNT: account(DEPOSIT, BOUGHT, split("2025-06-10", 4)), PRICES: SPLIT_IN_JUNE})
    tool("review gather --offline --date 2025-06-09").ok()
    assert [tool.fact(f"ACME/{name}") for name in ("shares", "close", "value")] == [100, 400, 40000]


@pytest.mark.parametrize(("symbol", "role"), [("VTSAX", "core"), ("VMFXX", "cash"), ("ACME", "stock")])
def test_a_mutual_fund_is_told_by_its_ticker_where_the_source_gives_no_type(book, symbol, role):
    fetched = {symbol: Security.model_construct(name="", type="")}
    assert watched_symbols(Book(book), [symbol], fetched)[symbol].role == role
    assert watched_symbols(Book(book), [symbol], {})[symbol].role == role
