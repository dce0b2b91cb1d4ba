"""One price for every command: 100 OLD, bought at $100, and what can happen to them. Figures are worked by hand."""

from datetime import date, timedelta
from decimal import Decimal

import pytest
from support import facts_of, write
from support.ledgers import buy, row, sell, set_account

from tool.core import calendar

FRIDAY, EVENT = "2026-03-13", "2026-03-09"
DAYS = [str(day) for day in calendar.trading_days(date(2025, 1, 2), date.fromisoformat(FRIDAY))]


def closes(book, symbol, close, days=DAYS, **columns):
    """`close` is a number or a function of the day."""
    rows = [[day, close(day) if callable(close) else close, *columns.values()] for day in days]
    lines = [",".join(map(str, each)) for each in [["date", "close", *columns], *rows]]
    write(book, {f"holdings/prices/{symbol}.csv": "\n".join(lines) + "\n"})


def step(before, after):
    return lambda day: before if day < EVENT else after


def hold(book, *rows):
    first = row("deposit", "2025-01-02", amount=100000), buy("2025-01-06", 100, 100, "OLD")
    set_account(book, "main", *first, *rows, complete_through=FRIDAY)
    closes(book, "SPY", 500)


def position(tool, symbol="OLD"):
    return tool("position detail", symbol).data


def gathered(book, tool):
    tool("review gather --offline").ok()
    return facts_of(book)


@pytest.mark.parametrize(
    ("event", "after"),
    [
        (row("split", EVENT, "OLD", ratio=2), 52),
        (row("spinoff", EVENT, "OLD", to="KID", ratio=1, basis_share="50%"), 52),
        (row("dividend", EVENT, "OLD", amount=2000, kind="long_term_gain"), 84),
    ],
)
def test_a_holding_up_4_percent_rose_by_that_though_its_file_lacks_the_event(book, tool, event, after):
    hold(book, event)
    closes(book, "OLD", step(100, after))
    closes(book, "KID", 52, DAYS[-5:])
    facts = gathered(book, tool)
    assert float(facts["OLD/return_1m"]["value"]) == pytest.approx(0.04)
    assert float(facts["OLD/from_high"]["value"]) == pytest.approx(0)
    assert tool("performance").data["gain"] == tool.fact("portfolio/gain") == 400
    assert "OLD" not in [each["symbol"] for each in tool("risk").data["left_out"]]


@pytest.mark.parametrize(
    ("close", "cause", "basis"),
    [
        (step(100, 25), "leaps from 100 to 25", {"OLD/cost_basis"}),
        (lambda day: 10 if day == FRIDAY else 100, "10", {"OLD/cost_basis"}),
        # It may as well be the price of the purchase that is wrong.
        (25, "adjusted", set()),
    ],
)
def test_a_leap_a_bad_last_tick_or_adjusted_closes_give_no_gain(book, tool, close, cause, basis):
    hold(book)
    closes(book, "OLD", close)
    held = position(tool)
    assert (held["value"], held["gain"], held["provisional"]) == (None, None, True)
    assert cause in held["note"]
    returns = tool("performance").data
    assert (returns["gain"], returns["twr"]) == (None, None)
    assert cause in returns["missing"]["gain"]
    assert cause in tool("risk").data["missing"]["beta"]
    facts = gathered(book, tool)
    known = [id for id, fact in facts.items() if fact.get("value") is not None and not fact.get("doubt")]
    assert {id for id in known if id.startswith("OLD/")} == {"OLD/shares", "OLD/price_age", *basis}


def test_a_purchase_far_from_its_close_is_one_doubt_which_one_step_settles(book, tool):
    hold(book)
    closes(book, "OLD", 25)
    assert position(tool)["note"].count("$100.00") == 1
    write(book, {"holdings/prices/OLD.csv": f"date,close,split\n2025-01-06,25,1\n{FRIDAY},25,\n"})
    assert (position(tool)["gain"], position(tool)["provisional"]) == (-7500, False)


def test_a_fall_that_is_vouched_for_is_a_loss(book, tool):
    hold(book)
    write(
        book, {"holdings/prices/OLD.csv": f"date,close,split\n2026-03-06,100,\n{EVENT},25,1\n{FRIDAY},25,\n"}
    )
    assert position(tool)["gain"] == tool("performance").data["gain"] == -7500


def test_an_old_bad_tick_spoils_only_what_reaches_across_it(book, tool):
    hold(book)
    closes(book, "OLD", lambda day: 1000 if day == "2026-01-15" else 100)
    facts = gathered(book, tool)
    assert "1000 on 2026-01-15" in facts["OLD/high_52w"]["missing"]
    assert (tool.fact("OLD/return_1m"), tool.fact("OLD/gain"), position(tool)["provisional"]) == (0, 0, False)


def test_a_stale_price_makes_all_that_is_built_on_it_provisional(book, tool):
    hold(book)
    closes(book, "OLD", 80, DAYS[:-30])
    held = position(tool)
    assert (held["gain"], held["provisional"]) == (-2000, True)
    assert "provisional" in tool("position list --format text").out
    facts = gathered(book, tool)
    for id in ("OLD/close", "OLD/return_1m", "OLD/gain", "OLD/weight", "portfolio/value"):
        assert facts[id]["doubt"], id


def test_on_the_morning_of_a_split_a_share_is_priced_as_a_new_one(book, tool):
    hold(book, row("split", FRIDAY, "OLD", ratio=4))
    closes(book, "OLD", 100, DAYS[:-1])
    held = position(tool)
    assert (held["shares"], held["price"], held["value"], held["gain"]) == (400, 25, 10000, 0)
    gathered(book, tool)
    assert [tool.fact(f"OLD/{name}") for name in ("close", "sma_50", "return_1m", "gain")] == [25, 25, 0, 0]
    assert tool("performance").data["gain"] == 0


@pytest.mark.parametrize(
    ("columns", "value"), [({}, None), ({"currency": "JPY"}, None), ({"currency": "USD"}, 280000)]
)
def test_a_foreign_ticker_is_in_dollars_only_if_its_file_says_so(book, tool, columns, value):
    hold(book, buy("2025-12-31", 100, 18, "7203.T"))
    closes(book, "OLD", 100)
    closes(book, "7203.T", 2800, [FRIDAY], **columns)
    assert (tool("performance").data["value"] is None) == (value is None)
    assert position(tool, "7203.T")["value"] == value


@pytest.mark.parametrize(
    ("dividend", "label"), [("", "Price return of SPY"), ("0.01", "Total return of SPY")]
)
def test_a_price_return_is_not_called_total(book, tool, dividend, label):
    hold(book)
    closes(book, "OLD", 100)
    closes(book, "SPY", step(500, 550), dividend=dividend)
    assert gathered(book, tool)["portfolio/spy_twr"]["label"].startswith(label)
    assert tool("performance").data["benchmarks"][0]["price_only"] == (not dividend)


def test_prices_follow_a_rename_and_a_reused_ticker_is_another_company(book, tool):
    """OLD becomes NEW, and gains $10 a share. Another company then lists as OLD, and gains $1 on 10 shares."""
    renamed, taken = "2025-09-02", "2026-02-02"
    cent = row("deposit", "2025-06-02", amount="0.01"), row("withdrawal", "2026-03-02", amount="0.01")
    hold(book, cent[0], row("rename", renamed, "OLD", to="NEW"), buy(taken, 10, 7, "OLD"), cent[1])
    closes(book, "NEW", step(100, 110), [day for day in DAYS if day >= renamed])
    others = [day for day in DAYS if not renamed <= day < taken]
    closes(book, "OLD", lambda day: 100 if day < renamed else step(7, 8)(day), others)
    facts = gathered(book, tool)
    assert float(facts["NEW/return_1y"]["value"]) == pytest.approx(0.1)
    assert facts["OLD/return_1y"]["missing"]
    returns = tool("performance").data
    assert (returns["gain"], float(returns["twr_total"])) == (1010, pytest.approx(0.0101, abs=1e-6))


def test_a_london_listing_in_dollars_keeps_londons_holidays(book, tool):
    """London is shut on 26 December, and New York is open."""
    hold(book, sell("2025-02-03", 100, 100, "OLD"), buy("2025-02-03", 10, 100, "CSPX.L"))
    days = [day for day in DAYS if day != "2025-12-26"]
    closes(book, "CSPX.L", lambda day: 100 if day < "2026" else 110, days, currency="USD")
    week_later = date(2025, 12, 26) + timedelta(7)
    tool("review gather --offline --date", week_later).ok()
    assert tool.fact("CSPX.L/return_1w") == Decimal("0.1")
