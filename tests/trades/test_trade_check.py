"""Dollars, doubted prices, the year's end and renames, in the trade check and the harvest alike."""

from decimal import Decimal

import pytest
from support import score, write
from support.ledgers import buy, row, sell, set_account, set_price

from tool.trades.size import Size, parse_size

CASH = row("deposit", "2025-01-02", amount=100000)
BOUGHT = buy("2025-01-06", 100, 100)
RENAMED = row("rename", "2026-03-09", "ACME", to="NEW")
CURRENT = {"complete_through": "2026-03-13"}


def check(tool, *words):
    return tool(f"trade check {' '.join(map(str, words))} --account a")


def set_closes(book, *rows, symbol="ACME"):
    write(book, {f"holdings/prices/{symbol}.csv": "\n".join(["date,close", *rows, ""])})


def screen(tool, command):
    return " ".join(tool(f"{command} --format text").out.split())


class TestDollars:
    @pytest.mark.parametrize(
        "text",
        [
            "$10000",
            "$10,000",
            "$10,000.00",
            "$10k",
            "$10K",
            "$0.01m",
            "10000$",
            "10k USD",
            "10000usd",
            "$ 10000",
        ],
    )
    def test_the_ways_to_write_them(self, text):
        assert parse_size(text) == Size(Decimal(10000), is_dollars=True)

    @pytest.mark.parametrize("text", ["10000", "10,000", "0.5", ".5"])
    def test_a_bare_number_is_shares(self, text):
        assert parse_size(text) == Size(Decimal(text.replace(",", "")))

    # Of $10000, $10500, $10,000, $1,500, $10k, $5k and $100.50.
    @pytest.mark.parametrize("text", ["0000", "0500", "0,000", ",500", "0k", "k", "00.50"])
    def test_what_a_shell_leaves_is_refused(self, text):
        with pytest.raises(ValueError, match="single quotes"):
            parse_size(text)

    @pytest.mark.parametrize(
        "text", ["10k", "$", "$k", "$0", "$-5", "-$5", "$$5", "$5$", "€100", "$1,5", "0", ""]
    )
    def test_what_is_neither(self, text):
        with pytest.raises(ValueError, match=r"\w"):
            parse_size(text)

    def test_they_come_to_shares(self, book, tool):
        set_account(book, "a", CASH, BOUGHT, **CURRENT)
        set_price(book, 125)
        assert check(tool, "buy ACME", "$10000").data == check(tool, "buy ACME 80").data
        assert check(tool, "sell ACME", "$5k").data == check(tool, "sell ACME 40").data
        typed = check(tool, "buy ACME --price 300", "$1000").data
        assert (typed["shares"], typed["amount"]) == (Decimal("3.333333"), 1000)
        assert "100 ACME, worth $12,500.00, not $20,000.00" in check(tool, "sell ACME", "$20k").refused(
            "oversold"
        )

    def test_the_whole_value_sells_every_share(self, book, tool):
        set_account(book, "a", CASH, buy("2025-01-06", "1.2345", 100), **CURRENT)
        set_price(book, "101.01")
        assert check(tool, "sell ACME", "$124.70").data["shares"] == Decimal("1.2345")


class TestDoubtedPrices:
    def test_a_stale_price_gives_no_harvest_gain_or_weight(self, book, tool):
        set_account(book, "a", CASH, BOUGHT, **CURRENT)
        set_price(book, 70, day="2025-06-06")
        harvest = tool("tax harvest").json
        assert (harvest["data"], harvest["meta"]["loss"], harvest["meta"]["tax_saving"]) == ([], 0, 0)
        (warning,) = harvest["meta"]["warnings"]
        assert "282 days old" in warning and "tool review gather" in warning
        assert tool("tax lots").data[0]["provisional"]
        sale = check(tool, "sell ACME 100").data
        assert (sale["gain"], sale["tax"], sale["wash"]["status"]) == (None, None, "unknown")
        assert [each["gain"] for each in sale["lots"]] == [None]
        assert {each["after"] for each in sale["limits"]} == {None}
        assert screen(tool, "trade check sell ACME 100 --account a").count("282 days old") == 1
        check(tool, "buy ACME", "$1000").refused("price_in_doubt")
        assert check(tool, "sell ACME 100 --price 70").data["gain"] == -3000

    @pytest.mark.parametrize(
        "closes",
        [
            ("2025-01-06,100", "2026-03-06,100", "2026-03-09,25", "2026-03-13,25"),
            ("2025-01-06,100", "2026-03-11,100", "2026-03-12,100", "2026-03-13,1"),
            ("2025-01-06,25", "2025-01-07,25", "2026-03-13,25"),
        ],
        ids=["leap", "bad tick", "adjusted closes"],
    )
    def test_a_flawed_price_gives_no_harvest_or_trade(self, book, tool, closes):
        set_account(book, "a", CASH, BOUGHT, **CURRENT)
        set_closes(book, *closes)
        harvest = tool("tax harvest").json
        assert harvest["data"] == []
        assert harvest["meta"]["warnings"][0].startswith("Not assessed: ACME in a, because")
        check(tool, "buy ACME 1").refused("price_in_doubt")
        check(tool, "sell ACME 100").refused("price_in_doubt")
        check(tool, "sell ACME 100 --price 25").refused("split_in_doubt")

    def test_an_unknown_currency_needs_a_typed_price(self, book, tool):
        set_account(book, "a", CASH, buy("2025-01-06", 100, 100, "SHOP.TO"), **CURRENT)
        set_price(book, 70, "SHOP.TO")
        assert tool("tax harvest").data == []
        assert "`currency` column" in check(tool, "sell SHOP.TO 100").refused("price_in_doubt")
        assert check(tool, "sell SHOP.TO 100 --price 50").data["gain"] == -5000

    @pytest.mark.parametrize("price", [55, "27.5", 73, 1100])
    def test_a_typed_price_that_looks_like_a_split_gives_no_gain(self, book, tool, price):
        set_account(book, "a", CASH, BOUGHT, **CURRENT)
        set_price(book, 110)
        sale = check(tool, "sell ACME 100 --price", price).data
        assert (sale["gain"], sale["tax"], sale["wash"]["status"]) == (None, None, "unknown")
        assert "a split away" in sale["price_doubt"]
        assert "a split away" in check(tool, "sell ACME 200 --price", price).refused("oversold")
        assert {each["after"] for each in check(tool, "buy ACME 1 --price", price).data["limits"]} == {None}

    def test_both_remedies_settle_such_a_price(self, book, tool, monkeypatch):
        monkeypatch.setenv("TOOL_NOW", "2026-03-16T11:00")
        set_price(book, 110)
        set_account(book, "a", CASH, BOUGHT, row("split", "2026-03-16", "ACME", ratio=2), **CURRENT)
        assert check(tool, "sell ACME 200 --price 55").data["gain"] == 1000
        assert check(tool, "sell ACME 200 --price 110").data["gain"] is None
        set_account(book, "a", CASH, BOUGHT, **CURRENT)
        assert check(tool, "sell ACME 100 --price 85").data["gain"] == -1500
        write(book, {"holdings/prices/ACME.csv": "date,close,split\n2026-03-13,110,\n2026-03-16,55,1\n"})
        assert check(tool, "sell ACME 100 --price 55").data["gain"] == -4500

    @pytest.mark.parametrize(
        "closes", ["date,close\n2026-03-13,2500", "date,close,currency\n2026-03-13,2500,JPY"]
    )
    def test_a_price_typed_in_yen_is_not_taken_for_dollars(self, book, tool, closes):
        set_account(book, "a", CASH, buy("2025-01-06", 100, 15, "7203.T"), **CURRENT)
        write(book, {"holdings/prices/7203.T.csv": closes})
        assert check(tool, "sell 7203.T 100 --price 2480").data["gain"] is None
        assert check(tool, "sell 7203.T 100 --price 16").data["gain"] == 100

    def test_all_agree_on_the_morning_of_a_split(self, book, tool, monkeypatch):
        monkeypatch.setenv("TOOL_NOW", "2026-03-16T11:00")
        set_account(book, "a", CASH, BOUGHT, row("split", "2026-03-16", "ACME", ratio=4), **CURRENT)
        set_price(book, 90)
        (lot,), sale = tool("tax harvest").data, check(tool, "sell ACME 400").data
        assert (lot["shares"], lot["value"], lot["loss"], lot["tax_saving"]) == (400, 9000, 1000, 240)
        assert (sale["price"], sale["amount"], sale["gain"], sale["tax"]) == (
            Decimal("22.5"),
            9000,
            -1000,
            -240,
        )
        assert check(tool, "buy ACME", "$900").data["shares"] == 40


@pytest.mark.parametrize(
    ("now", "barred", "settles"),
    [
        ("2026-03-13T15:59", "2026-04-12", "2026-03-16"),
        ("2026-03-13", "2026-04-12", "2026-03-16"),
        ("2026-03-13T16:00", "2026-04-15", "2026-03-17"),
        ("2026-03-14T10:00", "2026-04-15", "2026-03-17"),
    ],
)
def test_while_the_market_is_shut_a_sale_counts_from_the_next_trading_day(
    book, tool, monkeypatch, now, barred, settles
):
    set_account(book, "a", CASH, buy("2026-01-02", 100, 100), complete_through="2026-03-13")
    set_price(book, 70, day="2026-03-12")
    monkeypatch.setenv("TOOL_NOW", now)
    (lot,), sale = tool("tax harvest").data, check(tool, "sell ACME 100").data
    assert lot["do_not_buy_through"] == sale["wash"]["do_not_buy_through"] == barred
    assert sale["settles"] == settles


class TestTheYearsEnd:
    @pytest.fixture(autouse=True)
    def losing(self, book):
        """$3,000 down, in a year with a short-term gain of $1,000."""
        won = buy("2026-01-05", 10, 10, "WON"), sell("2026-02-02", 10, 110, "WON")
        set_account(book, "a", CASH, buy("2026-01-02", 100, 100), *won, complete_through="2026-12-31")
        set_price(book, 70, day="2026-12-30")

    @pytest.mark.parametrize(
        ("time", "year", "term", "realised", "barred", "settles"),
        [
            ("15:59", 2026, "short", 1000, "2027-01-30", "2027-01-04"),
            ("16:00", 2027, "long", 0, "2027-02-03", "2027-01-05"),
        ],
    )
    def test_after_the_last_close_a_sale_is_next_years(
        self, tool, monkeypatch, time, year, term, realised, barred, settles
    ):
        monkeypatch.setenv("TOOL_NOW", f"2026-12-31T{time}")
        harvest, sale = tool("tax harvest").json, check(tool, "sell ACME 100").data
        (lot,), meta = harvest["data"], harvest["meta"]
        assert (meta["last_trading_day"], meta["realised"]["short_term"]) == (f"{year}-12-31", realised)
        assert (meta["tax_year"], lot["term"], lot["do_not_buy_through"]) == (year, term, barred)
        assert (sale["tax_year"], sale["lots"][0]["term"], sale["wash"]["do_not_buy_through"]) == (
            year,
            term,
            barred,
        )
        assert (sale["settles"], sale["tax"]) == (settles, -lot["tax_saving"])
        assert ("this year's tax" in screen(tool, "tax harvest")) == (year == 2026)

    def test_the_report_promises_nothing_for_this_year(self, book, tool, monkeypatch):
        monkeypatch.setenv("TOOL_NOW", "2026-12-31T20:00")
        run = book / "reviews" / tool("review gather --offline").data["run"]
        score(run, "ACME", 5, 5, 5, 5)
        tool("review finalize").ok()
        report = (run / "report.md").read_text()
        assert "**Harvest" not in report and "this year's tax" not in report and "2027's tax" in report
        assert tool.fact("tax/short_term") == 1000


class TestRenames:
    @pytest.fixture(autouse=True)
    def priced(self, book):
        set_price(book, 70, "NEW")
        set_price(book, 70, "TWIN")

    def test_swap_partners_follow_both_companies(self, book, tool):
        other = buy("2025-01-06", 1, 1, "BOLT"), row("rename", "2026-02-02", "BOLT", to="NUT")
        set_account(book, "a", CASH, BOUGHT, *other, RENAMED, **CURRENT)
        write(book, {"policy/tax.yaml": "swap_partners: {ACME: [BOLT]}"})
        assert tool("tax harvest").data[0]["swap_partners"] == ["NUT"]

    @pytest.mark.parametrize("ticker", ["ACME", "NEW"])
    def test_an_identical_purchase_washes_under_either_ticker(self, book, tool, ticker):
        write(book, {"policy/tax.yaml": f"identical: [[{ticker}, TWIN]]"})
        set_account(book, "a", CASH, BOUGHT, buy("2026-03-02", 10, 70, "TWIN"), RENAMED, **CURRENT)
        assert tool("tax harvest").data[0]["disallowed"] == 300
        rows = sell("2026-03-02", 50, 70), buy("2026-03-03", 10, 70, "TWIN")
        set_account(book, "a", CASH, BOUGHT, *rows, RENAMED, **CURRENT)
        assert tool("tax gains").data["disallowed"] == 300
        assert [each["symbol"] for each in tool("tax harvest").json["meta"]["do_not_buy"]] == ["NEW", "TWIN"]

    @pytest.mark.parametrize("policy", ["{}", "identical: [[ACME, TWIN]]"])
    def test_a_purchase_before_the_rename_washes_once(self, book, tool, policy):
        write(book, {"policy/tax.yaml": policy})
        set_account(book, "a", CASH, BOUGHT, buy("2026-03-02", 10, 70), RENAMED, **CURRENT)
        assert tool("tax harvest").data[0]["disallowed"] == 300

    @pytest.mark.parametrize("ticker", ["ACME", "NEW"])
    def test_a_loss_before_the_rename_bars_a_purchase(self, book, tool, ticker):
        set_account(book, "a", CASH, BOUGHT, sell("2026-03-02", 50, 70), RENAMED, **CURRENT)
        bought = check(tool, "buy", ticker, 10).data
        assert (bought["symbol"], bought["wash"]["disallowed"]) == ("NEW", 300)

    def test_reinvestment_is_still_expected(self, book, tool):
        drips = [row("reinvest", day, "ACME", shares=1, price=70) for day in ("2025-10-01", "2026-01-02")]
        set_account(book, "a", CASH, BOUGHT, *drips, RENAMED, **CURRENT)
        expected = {"account": "a", "symbol": "NEW", "expected": "2026-04-05", "is_overdue": False}
        assert tool("tax harvest").data[0]["reinvestments"] == [expected]


def test_undated_shares_that_a_sale_leaves_behind_may_wash_it(book, tool):
    opening = row("opening", "2026-03-02", "ACME", shares=100, basis=10000, acquired="2025-01-06")
    undated = row("opening", "2026-03-02", "ACME", shares=10, basis=500)
    set_account(book, "a", opening, undated, **CURRENT)
    set_price(book, 80)
    [lot] = tool("tax harvest").data
    sale = check(tool, "sell ACME 100").data
    assert [each["acquired"] for each in sale["lots"]] == ["2025-01-06"]
    assert sale["wash"]["status"] == lot["status"] == "unknown"
    assert check(tool, "sell ACME 110").data["wash"]["status"] == "clear"
