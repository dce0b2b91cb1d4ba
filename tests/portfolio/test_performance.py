"""Returns against published examples, and against small books worked out in the comments."""

from datetime import date
from decimal import Decimal

import pytest
from support import account, write

from tool.analysis.performance_facts import performance_facts
from tool.book.reader import Book
from tool.portfolio.performance.needed_prices import prices_needed
from tool.portfolio.performance.summary import Measured, benchmarks_of
from tool.portfolio.positions import Positions

JAN, APR, JUL, OCT = "2025-01-02", "2025-04-01", "2025-07-01", "2025-10-01"


def prices(*closes, days=(JAN, APR, JUL, OCT)):
    """A close may be followed by `,dividend,split`."""
    rows = (
        f"{day},{close}{',' * (2 - str(close).count(','))}"
        for day, close in zip(days, closes, strict=True)
        if close
    )
    return "\n".join(["date,close,dividend,split", *rows, ""])


def cash(day, kind, amount):
    return f"date: {day}, type: {kind}, amount: {amount}"


def trade(day, kind, shares, price, symbol="A"):
    return f"date: {day}, type: {kind}, symbol: {symbol}, shares: {shares}, price: {price}"


def moved(day, kind, shares=10, more=""):
    return f"date: {day}, type: {kind}, symbol: A, shares: {shares}{more}"


START = cash(JAN, "deposit", 1000), trade(JAN, "buy", 10, 100)


@pytest.fixture
def measure(book, tool):
    """Upper-case keys are price files. Unless given, A rises from $100 by 10%, 20% and then 25%."""

    def run(*rows, end=OCT, options="", **files):
        for name, text in {"A": prices(100, 110, 132, 165), "main": account(*rows), **files}.items():
            write(
                book,
                {f"holdings/prices/{name}.csv" if name.isupper() else f"holdings/accounts/{name}.yaml": text},
            )
        tool(f"performance --date {end} {options} --format text").ok()
        data = tool(f"performance --date {end} {options} --by symbol").data
        if data["gain"] is not None:
            assert sum(part["gain"] for part in data["parts"]) == data["gain"]
        return data

    return run


def headline(data):
    return data["net_deposits"], data["gain"], float(data["twr"])


def test_the_xirr_example_of_microsofts_article_q116041(measure):
    paid = {"1992-03-01": 2750, "1992-10-30": 4250, "1993-02-15": 3250, "1993-04-01": 2750}
    rows = [cash(day, "withdrawal", amount) for day, amount in paid.items()]
    data = measure(
        cash("1992-01-01", "deposit", 10000), cash("1992-03-01", "interest", 3000), *rows, end="1993-04-01"
    )
    assert (data["mwr"], data["annualised"], data["gain"]) == (Decimal("0.373363"), True, 3000)


def test_the_example_at_mathcelebrity_com_intweighttimeinst(measure):
    """100,000 grows to 112,000; 30,000 is added; at 125,000, 42,000 is taken; it ends at 100,000: 18.78%, cut off."""
    days = "2023-01-01", "2023-03-01", "2023-08-01", "2024-01-01"
    data = measure(
        cash(days[0], "deposit", 100000),
        trade(days[0], "buy", 1000, 100),
        cash(days[1], "deposit", 30000),
        cash(days[2], "withdrawal", 42000),
        trade(days[2], "sell", 200, 95),
        A=prices(100, 112, 95, "116.25", days=days),
        end=days[3],
    )
    assert data["value"] == 100000
    assert Decimal("0.1878") <= data["twr"] <= Decimal("0.1879")


def test_the_mutual_fund_example_at_scribd_com_document_547143246(measure):
    """$1,000,000 is $1,162,484 on August 15, when $100,000 is added, and $1,192,328 at the year's end: 9.79%."""
    days = "2023-12-31", "2024-08-15", "2024-12-31"
    data = measure(
        cash(days[0], "deposit", 1000000),
        trade(days[0], "buy", 1000, 1000),
        cash(days[1], "deposit", 100000),
        A=prices(1000, "1162.484", "1092.328", days=days),
        end=days[2],
    )
    assert (data["value"], data["annualised"]) == (1192328, False)
    assert round(data["twr"], 4) == Decimal("0.0979")


def test_only_a_period_over_a_year_is_annualised(measure):
    short = measure(*START, A=prices(100, 150, days=(JAN, "2025-01-03")), end="2025-01-03")
    assert (short["twr"], short["mwr"]) == (Decimal("0.5"), Decimal("0.5"))
    days = "2021-01-04", "2023-01-04"
    rows = cash(days[0], "deposit", 1000), trade(days[0], "buy", 10, 100)
    long = measure(*rows, A=prices(100, 121, days=days), end=days[1])
    assert (long["twr"], long["mwr"], long["twr_total"]) == (Decimal("0.1"), Decimal("0.1"), Decimal("0.21"))


def test_the_same_deposits_go_into_the_benchmarks_with_dividends(measure):
    data = measure(
        *START,
        cash(APR, "deposit", 1100),
        trade(APR, "buy", 10, 110),
        cash(OCT, "dividend", "42, symbol: A"),
        SPY=prices(500, 550, "275,27.5,2", 330),
    )
    spy, qqq = data["benchmarks"]
    # Four shares of SPY split into eight, whose dividend buys 0.8 more: 8.8 at $330.
    assert (spy["value"], spy["gain"], spy["twr"]) == (2904, 804, Decimal("0.452"))
    assert (data["gain"], spy["ahead"]) == (20 * 165 + 42 - 2100, 438)
    assert qqq["gain"] is None and "no close of QQQ" in qqq["missing"]


def test_a_benchmark_that_is_days_behind_is_pointed_out(measure):
    data = measure(*START, SPY=prices(100, 120, days=(JAN, "2025-09-26")))
    assert data["caveats"][:1] == [f"The last close of SPY is from 2025-09-26, and your newest from {OCT}"]


def test_a_benchmark_owes_what_it_could_not_have_paid_out(measure):
    rows = trade(JUL, "sell", 10, 132), cash(JUL, "withdrawal", 1320)
    assert measure(*START, *rows, SPY=prices(100, 100, 105, 200))["benchmarks"][0]["gain"] == 50


@pytest.mark.parametrize(
    "rows",
    [
        [cash(JUL, "opening", 0), moved(JUL, "opening", more=", basis: 5")],
        [trade(APR, "sell", 5, 110), cash(JUL, "opening", 0), moved(JUL, "opening")],
        [moved(JUL, "transfer_in", more=", basis: 5")],
        [trade(JUL, "vest", 10, 132)],
        [moved(JUL, "vest")],
        [cash(JUL, "adjustment", 1320), trade(JUL, "buy", 10, 132)],
        [trade(JUL, "buy", 10, 132)],
        [trade(JUL, "buy", 10, 132), cash(OCT, "deposit", 1320)],
    ],
)
def test_what_joins_is_a_deposit_at_its_value(measure, rows):
    assert headline(measure(*START, other=account(*rows))) == (2320, 650 + 330, 0.65)


def test_a_snapshot_that_history_explains_changes_nothing(measure):
    data = measure(*START, cash(JUL, "opening", 0), moved(JUL, "opening"))
    assert (data["since"], *headline(data), data["doubts"]) == (JAN, 1000, 650, 0.65, [])


def test_a_later_snapshot_that_differs_is_no_gain(measure):
    data = measure(
        cash(JAN, "opening", 0), moved(JAN, "opening"), cash(JUL, "opening", 80), moved(JUL, "opening", 20)
    )
    assert (data["net_deposits"], data["gain"]) == (1000 + 1320 + 80, 980)
    assert "differs from the rows" in data["doubts"][0]


@pytest.mark.parametrize(
    ("sent", "received"),
    [
        (moved(JUL, "transfer_out", more=", to: other"), []),
        (moved("2025-06-25", "transfer_out"), [moved(JUL, "transfer_in")]),
        (moved("2025-07-03", "transfer_out"), [moved("2025-06-25", "transfer_in")]),
    ],
)
def test_a_transfer_between_your_accounts_is_no_flow(measure, sent, received):
    other = account(cash(JAN, "deposit", 0), *received)
    assert headline(measure(*START, sent, other=other)) == (1000, 650, 0.65)


def test_for_one_account_it_is(measure):
    rows = *START, moved(JUL, "transfer_out", more=", to: other")
    assert headline(measure(*rows, other="kind: ira", options="--account main")) == (-320, 320, 0.32)
    assert headline(measure(*rows, other="kind: ira", options="--account other")) == (1320, 330, 0.25)


def test_since_starts_from_that_days_value(measure):
    data = measure(*START, options=f"--since {APR}")
    assert (data["start_value"], *headline(data), data["mwr"]) == (1100, 0, 550, 0.5, Decimal("0.5"))


SPLIT = prices(100, 110, "66,,2", "82.5")


@pytest.mark.parametrize(
    ("row", "files"),
    [
        (f"date: {JUL}, type: split, symbol: A, ratio: 2", {"A": SPLIT}),
        ("date: 2025-07-08, type: split, symbol: A, ratio: 2", {"A": SPLIT}),
        ("date: 2025-06-20, type: split, symbol: A, ratio: 2", {"A": SPLIT}),
        (cash(JUL, "interest", 0), {"A": SPLIT}),
        (f"date: {JUL}, type: split, symbol: A, ratio: 2", {"A": prices(100, 110, 66, "82.5")}),
        (
            f"date: {JUL}, type: rename, symbol: A, to: B",
            {"A": prices(7, 7, 7, 7), "B": prices(100, 110, 132, 165)},
        ),
        (f"date: {JUL}, type: merger, symbol: A, to: B, ratio: 3", {"B": prices(0, 0, 44, 55)}),
        (
            f"date: {JUL}, type: spinoff, symbol: A, to: B, ratio: 1",
            {"A": prices(100, 110, "88,,1.5", 110), "B": prices(0, 0, 44, 55)},
        ),
    ],
)
def test_what_a_company_does_to_its_shares_is_neither_flow_nor_gain(measure, row, files):
    # The cent that comes and goes makes each of these days one that is valued.
    cent = cash(APR, "deposit", "0.01"), cash(JUL, "withdrawal", "0.01")
    assert headline(measure(*START, row, *cent, **files)) == (1000, 650, pytest.approx(0.65, abs=1e-5))


def test_closes_adjusted_for_an_unmarked_split_are_not_used(measure):
    rows = *START, f"date: {JUL}, type: split, symbol: A, ratio: 2"
    data = measure(*rows, A=prices(50, 55, 66, "82.5"))
    assert (data["gain"], data["twr"], data["recent"]["twr"]) == (650, None, Decimal("0.25"))


def test_a_reinvested_dividend_is_a_gain_and_an_unlisted_one_a_doubt(measure):
    paying = prices(100, "110,11,", 132, 165)
    data = measure(*START, trade(APR, "reinvest", 1, 110), A=paying)
    assert (*headline(data), data["doubts"]) == (1000, 815, 0.815, [])
    assert "$110.00 of dividends of A" in measure(*START, A=paying)["doubts"][0]


def test_a_dividend_of_shares_that_are_not_listed_is_no_gain(measure):
    data = measure(*START, cash(OCT, "dividend", "500, symbol: UNSEEN"))
    assert headline(data) == (1500, 650, 0.65)
    assert "no shares of UNSEEN" in data["doubts"][0]


def test_options_are_outside_the_figures(measure):
    data = measure(*START, cash(APR, "option", 500))
    assert (data["net_deposits"], data["gain"]) == (1500, 650)
    assert "options" in data["caveats"][0]


def test_a_large_deposit_does_not_charge_its_first_day_to_a_small_balance(measure):
    # 1,000 shares bought at $112 close at $110, then rise by half.
    data = measure(cash(JAN, "deposit", 10), cash(APR, "deposit", 111990), trade(APR, "buy", 1000, 112))
    assert float(data["twr"]) == pytest.approx(165 / 112 - 1, abs=1e-6)


def test_a_last_dividend_is_no_return_on_an_emptied_account(measure):
    rows = trade(APR, "sell", 10, 110), cash(APR, "withdrawal", 1099), cash(JUL, "dividend", 20)
    assert headline(measure(*START, *rows)) == (-99, 120, 0.1)


def test_without_a_sold_symbols_prices_only_the_time_weighted_return_is_missing(book, measure):
    rows = cash(JAN, "deposit", 1000), trade(JAN, "buy", 10, 100, "GONE"), trade(JUL, "sell", 10, 132, "GONE")
    data = measure(*rows, trade(JUL, "buy", 10, 132))
    assert (data["gain"], data["mwr"], data["twr"]) == (650, Decimal("0.65"), None)
    assert data["missing"]["twr"].startswith(f"GONE has no value on {JAN}")
    assert (data["recent"]["since"], data["recent"]["twr"]) == (JUL, Decimal("0.25"))

    held = Positions(Book(book), date.fromisoformat(OCT))
    measured = Measured(held.prices, benchmarks_of(held.book.policy))
    facts = performance_facts(measured.summary(), measured.doubts, held.portfolio, held.prices)
    assert {fact.id: fact.value for fact in facts if fact.value is not None} == {
        "portfolio/mwr": Decimal("0.65"),
        "portfolio/gain": 650,
        "portfolio/recent_twr": Decimal("0.25"),
    }
    week_before = date(2024, 12, 26)
    assert prices_needed(held.prices, ("SPY", "QQQ")) == {
        "GONE": week_before,
        "A": date(2025, 9, 24),
        "SPY": week_before,
        "QQQ": week_before,
    }


@pytest.mark.parametrize("file", ["date,close\n", f"date,close,currency\n{OCT},100,EUR\n"])
def test_a_holding_with_no_value_in_dollars_leaves_no_figure(measure, file):
    data = measure(*START, A=file)
    assert [data[key] for key in ("gain", "twr", "mwr", "recent")] == [None] * 4
    assert data["missing"]["gain"].startswith("A has no value")


def test_a_period_must_be_past_and_not_empty(holder, tool):
    tool("performance --date 2027-01-01").refused("future_date", 2)
    tool("performance --since 2026-03-15").refused("empty_period", 2)


def test_the_doubt_and_the_caveat_of_other_assets_are_each_given_once(measure, tool):
    measure(cash(JAN, "deposit", 2000), trade(JAN, "buy", 10, 100), cash(APR, "other_asset", -500))
    shown = tool(f"performance --date {OCT} --format text").ok().out
    assert [
        shown.count(each) for each in ("may hold what is not valued", "are left out", "not analysed")
    ] == [1, 1, 0]
