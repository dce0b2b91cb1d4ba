"""Every command gives the same figure, and the right one. `BOOKS=200` tries more books."""

import os
import re
from decimal import Decimal

import pytest
from support import facts_of, score
from support.random_books import DEPOSIT, LAST_CLOSE, MONTH_AGO, TODAY, random_book

SEEDS = range(int(os.environ.get("BOOKS", 12)))


@pytest.fixture(autouse=True)
def morning(monkeypatch):
    monkeypatch.setenv("TOOL_NOW", f"{TODAY}T09:00")


def near(number):
    return pytest.approx(Decimal(number), rel=Decimal("1e-5"), abs=Decimal("1e-6"))


def reviewed(book, tool):
    """The facts and the report of a finalized review."""
    run = book / "reviews" / tool("review gather --offline").data["run"]
    for path in run.glob("scores/*.yaml"):
        score(run, path.stem, 6, 6, 6, 6)
    tool("review finalize").ok()
    return facts_of(book), (run / "report.md").read_text()


@pytest.mark.parametrize("seed", SEEDS)
def test_commands_agree_on_what_is_held_and_what_it_is_worth(book, tool, seed):
    stocks = random_book(book, seed)
    gain = sum(each.gain for each in stocks)
    total = DEPOSIT + gain
    listed, risk, sleeves = tool("position list").ok().json, tool("risk").data, tool("sleeve status").data
    performance, harvest = tool("performance").data, {row["symbol"]: row for row in tool("tax harvest").data}
    facts, report = reviewed(book, tool)

    def fact(id):
        return Decimal(str(facts[id]["value"]))

    totals = [
        listed["meta"]["value"],
        risk["value"],
        performance["value"],
        sleeves["value"],
        fact("portfolio/value"),
    ]
    assert (totals, performance["gain"]) == ([total] * 5, gain)
    assert f"Worth: **${total:,.2f}**" in report
    assert {
        symbol: (row["loss"], row["value"], row["shares"], row["status"]) for symbol, row in harvest.items()
    } == {each.symbol: (-each.gain, each.value, each.shares, "clear") for each in stocks if each.gain < 0}
    rows = {row["symbol"]: row for row in listed["data"]}
    largest = max(stocks, key=lambda each: each.value)
    main = sleeves["sleeves"][0]
    assert (main["symbol"], main["shares"], main["value"], main["weight"]) == (
        largest.symbol,
        largest.shares,
        largest.value,
        near(largest.value / total),
    )
    for stock in stocks:
        symbol, row = stock.symbol, rows[stock.symbol]
        sale = tool(f"trade check sell {symbol} {stock.shares:f} --account main").data
        assert [row["shares"], fact(f"{symbol}/shares")] == [stock.shares] * 2
        assert [row["value"], sale["amount"], fact(f"{symbol}/value")] == [stock.value] * 3
        assert [row["gain"], sale["gain"], fact(f"{symbol}/gain")] == [stock.gain] * 3
        assert [row["price"], sale["price"], fact(f"{symbol}/close")] == [
            near(stock.value / stock.shares)
        ] * 3
        assert [row["weight"], fact(f"{symbol}/weight")] == [near(stock.value / total)] * 2
        assert fact(f"{symbol}/return_1m") == near(stock.path[LAST_CLOSE] / stock.path[MONTH_AGO] - 1)
        assert f"${stock.value:,.2f}" in report

        sector = sum(each.value for each in stocks if each.sector == stock.sector)
        (exposure,) = (
            each for each in risk["exposures"] if each["kind"] == "sector" and symbol in each["symbols"]
        )
        (limit,) = (each for each in sale["limits"] if each["limit"] == "max_sector")
        assert (exposure["value"], limit["after"]) == (sector, near((sector - stock.value) / total))
        assert near(sector / total) in [fact(id) for id in facts if id.startswith("portfolio/sector_")]


SPOILT = {
    "leap": lambda closes: {
        day: close / 8 if day >= "2026-03-04" else close for day, close in closes.items()
    },
    "tick": lambda closes: closes | {LAST_CLOSE: closes[LAST_CLOSE] / 100},
    "stale": lambda closes: {day: close / 2 for day, close in closes.items() if day < "2025-12"},
}


@pytest.mark.parametrize("fault", SPOILT)
@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 4])
def test_a_doubted_price_settles_nothing_in_any_command(book, tool, seed, fault):
    stock, *sound = random_book(book, seed, SPOILT[fault])
    listed = tool("position list")
    if listed.code:
        # The file contradicts a split that it marks itself.
        assert f"holdings/prices/{stock.first_symbol}" in listed.refused("invalid_book")
        return
    rows = {row["symbol"]: row for row in listed.data}
    assert rows[stock.symbol]["gain"] is None or rows[stock.symbol]["provisional"]
    assert [rows[each.symbol]["gain"] for each in sound] == [each.gain for each in sound]
    cleared = {row["symbol"] for row in tool("tax harvest").data if row["status"] == "clear"}
    assert cleared == {each.symbol for each in sound if each.gain < 0}
    sale = tool(f"trade check sell {stock.symbol} {stock.shares:f} --account main").json
    assert sale.get("error") != "internal_error"
    assert sale.get("data", {}).get("gain") is None
    facts, report = reviewed(book, tool)
    gain = facts.get(f"{stock.symbol}/gain", {})
    assert "value" not in gain or "note" in gain
    assert not re.search(r"Worth: \*\*\$[\d,.]+\*\*", report)
