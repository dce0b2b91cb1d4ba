"""The harvest, the trade check, and what a review makes of them. Today is Sunday 2026-03-15."""

from decimal import Decimal

import pytest
from support import score, snapshot, write
from support.ledgers import buy, row, sell, set_account, set_price

CURRENT = {"complete_through": "2026-03-13"}
CASH = row("deposit", "2023-01-02", amount=100000)
# At $100, an old lot that has doubled and a young one that is $2,000 down.
WINNER_AND_LOSER = CASH, buy("2023-01-03", 100, 50), buy("2025-09-02", 40, 150)


@pytest.fixture(autouse=True)
def priced(book):
    set_price(book, 100)


def first(tool):
    return tool("tax harvest").data[0]


def test_a_losing_lot_inside_a_winning_position(book, tool):
    set_account(book, "a", *WINNER_AND_LOSER, **CURRENT)
    set_account(book, "ira", CASH, buy("2025-09-02", 40, 150), kind="ira", **CURRENT)
    write(book, {"policy/tax.yaml": "swap_partners: {BOLT: [ACME], ACME: [TWIN]}\nidentical: [[ACME, TWIN]]"})
    reply = tool("tax harvest").json
    (found,) = reply["data"]
    keys = (
        "account",
        "symbol",
        "shares",
        "loss",
        "status",
        "lot",
        "tax_saving",
        "swap_partners",
        "do_not_buy_through",
    )
    assert [found[key] for key in keys] == [
        "a",
        "ACME",
        40,
        2000,
        "clear",
        "2025-09-02",
        480,
        ["BOLT"],
        "2026-04-15",
    ]
    assert found["default_sale"] == {
        "method": "fifo",
        "is_this_lot": False,
        "lots": ["2023-01-03"],
        "gain": 2000,
        "disallowed": 0,
    }
    assert (reply["meta"]["last_trading_day"], reply["meta"]["rates"]["assumed"]) == ("2026-12-31", True)
    assert "FIFO would sell from 2023-01-03, realizing $2,000.00" in " ".join(
        tool("tax harvest --format text").out.split()
    )


def test_rows_rank_by_this_years_tax_and_the_rest_is_carried(book, tool):
    # $10,000 of short-term gain is there to offset. The long-term loss is larger, but saves the same 24%.
    set_price(book, 10, "BOLT")
    rows = (
        buy("2026-01-05", 100, 10, "WON"),
        sell("2026-02-02", 100, 110, "WON"),
        buy("2023-01-03", 100, 210, "BOLT"),
    )
    set_account(book, "a", *WINNER_AND_LOSER, *rows, **CURRENT)
    reply = tool("tax harvest").json
    assert [
        (each["symbol"], each["loss"], each["tax_saving"], each["carried_forward"]) for each in reply["data"]
    ] == [
        ("BOLT", 20000, 3120, 7000),
        ("ACME", 2000, 480, 0),
    ]
    assert [reply["meta"][key] for key in ("loss", "tax_saving", "carried_forward")] == [22000, 3120, 9000]


def test_a_carryover_that_fills_the_limit_leaves_nothing_to_save_this_year(book, tool):
    set_account(book, "a", *WINNER_AND_LOSER, **CURRENT)
    write(book, {"policy/tax.yaml": "carryover: {2026: {long_term: 5000}}"})
    assert (first(tool)["tax_saving"], first(tool)["carried_forward"]) == (0, 2000)


@pytest.mark.parametrize(("bought", "status"), [("2026-02-12", "clear"), ("2026-02-13", "wash")])
def test_a_purchase_in_any_account_washes(book, tool, bought, status):
    set_account(book, "a", *WINNER_AND_LOSER, **CURRENT)
    set_account(
        book, "roth", CASH, row("reinvest", bought, "ACME", shares=4, price=90), kind="roth", **CURRENT
    )
    found = first(tool)
    assert (found["status"], found["loss"]) == (status, 2000)
    if status == "wash":
        assert [found[key] for key in ("lost_for_good", "tax_saving", "clears_on")] == [
            200,
            432,
            "2026-03-16",
        ]
        assert [(each["account"], each["shares"]) for each in found["washed_by"]] == [("roth", 4)]


def test_it_clears_only_when_every_purchase_has_left_the_window(book, tool):
    set_account(book, "a", *WINNER_AND_LOSER, buy("2026-02-20", 40, 90), buy("2026-03-02", 40, 90), **CURRENT)
    assert first(tool)["clears_on"] == "2026-04-02"


def test_a_lot_does_not_wash_itself(book, tool):
    set_account(book, "a", CASH, buy("2026-03-02", 10, 120), **CURRENT)
    assert first(tool)["status"] == "clear"


def test_clear_needs_every_account_to_be_up_to_date(book, tool):
    set_account(book, "a", *WINNER_AND_LOSER, **CURRENT)
    set_account(book, "spouse", kind="ira", broker="fidelity", complete_through="2026-03-12  # checked")
    found = first(tool)
    assert (found["status"], found["loss"], found["tax_saving"]) == ("unknown", 2000, 480)
    assert "spouse" in found["unknown_because"][0]
    assert "Accounts_History.csv" in found["unknown_because"][0]
    tool("account confirm spouse").ok()
    assert first(tool)["status"] == "clear"
    assert "complete_through: 2026-03-15  # checked" in (book / "holdings/accounts/spouse.yaml").read_text()


def test_shares_with_no_date_may_be_a_recent_purchase(book, tool):
    set_account(book, "a", row("opening", "2026-03-13", "ACME", shares=10, basis=1500), **CURRENT)
    assert [first(tool)[key] for key in ("status", "loss", "term", "tax_saving")] == ["clear", 500, None, 120]
    set_account(book, "ira", row("opening", "2026-03-13", "ACME", shares=1), kind="ira", **CURRENT)
    assert first(tool)["status"] == "unknown"


def test_what_cannot_be_assessed_is_named(book, tool):
    write(book, {"holdings/prices/SPLT.csv": "date,close,split\n2026-01-05,1000,\n2026-03-13,100,10\n"})
    rows = (
        row("transfer_in", "2025-01-06", "ACME", shares=1),
        buy("2025-01-06", 1, 5, "DARK"),
        buy("2026-01-05", 1, 1000, "SPLT"),
    )
    set_account(book, "a", CASH, *rows, **CURRENT)
    reply = tool("tax harvest").json
    assert reply["data"] == []
    assert all(
        f"Not assessed: {symbol} in a" in str(reply["meta"]["warnings"])
        for symbol in ("ACME", "DARK", "SPLT")
    )


def test_the_dates_to_watch(book, tool):
    drips = [row("reinvest", day, "ACME", shares=0.1, price=90) for day in ("2025-10-01", "2026-01-02")]
    sold = (
        buy("2025-06-02", 5, 30, "BOLT"),
        sell("2026-03-02", 5, 20, "BOLT"),
        buy("2025-06-02", 1, 1, "WON"),
        sell("2026-03-02", 1, 2, "WON"),
    )
    set_account(book, "a", *WINNER_AND_LOSER, *drips, *sold, buy("2025-04-01", 2, 80), **CURRENT)
    write(book, {"policy/tax.yaml": "identical: [[BOLT, BOLT.B]]"})
    meta = tool("tax harvest").json["meta"]
    assert meta["reinvestments"] == [
        {"account": "a", "symbol": "ACME", "expected": "2026-04-05", "is_overdue": False}
    ]
    assert [(each["lot"], each["gain"], each["long_term_on"]) for each in meta["turning_long_term"]] == [
        ("2025-04-01", 40, "2026-04-02")
    ]
    assert [(each["symbol"], each["through"], each["loss"]) for each in meta["do_not_buy"]] == [
        ("BOLT", "2026-04-01", 50),
        ("BOLT.B", "2026-04-01", 50),
    ]


@pytest.mark.parametrize(
    "rows",
    [
        [row("vest", "2026-03-25", "ACME", shares=5, price=100)],
        [buy("2026-03-02", 5, 90), row("transfer_out", "2026-03-10", "ACME", shares=5)],
    ],
    ids=["a-coming-vest", "in-transit"],
)
def test_a_purchase_that_no_account_holds_today_still_leaves_a_doubt(book, tool, rows):
    set_account(book, "a", *WINNER_AND_LOSER, **CURRENT)
    set_account(book, "b", CASH, *rows, **CURRENT)
    assert first(tool)["status"] == "unknown"


def test_after_the_last_trading_day_the_harvest_is_next_years(book, tool):
    set_account(book, "a", *WINNER_AND_LOSER)
    assert tool("tax harvest --date 2028-12-30").json["meta"]["last_trading_day"] == "2029-12-31"


def test_a_past_date_sees_only_its_own_day(book, tool):
    set_account(book, "a", *WINNER_AND_LOSER, buy("2026-01-05", 40, 90), **CURRENT)
    write(book, {"holdings/prices/ACME.csv": "date,close\n2025-12-19,140\n2026-03-13,100\n"})
    (found,) = tool("tax harvest --date 2025-12-22").data
    assert (found["loss"], found["status"]) == (400, "clear")


class TestTradeCheck:
    def test_a_sale_picks_the_cheapest_lots_and_changes_nothing(self, book, tool):
        set_account(book, "a", *WINNER_AND_LOSER, **CURRENT)
        write(book, {"holdings/symbols/ACME.yaml": "next_earnings: 2026-03-20"})
        before = snapshot(book)
        data = tool("trade check sell acme 50 --account a").data
        assert [(lot["acquired"], lot["shares"], lot["gain"]) for lot in data["lots"]] == [
            ("2025-09-02", 40, -2000),
            ("2023-01-03", 10, 500),
        ]
        assert (data["tax"], data["default_sale"]["tax"], data["wash"]["status"]) == (-360, 375, "clear")
        assert (data["settles"], data["earnings"], data["cash"]["after"]) == (
            "2026-03-17",
            "2026-03-20",
            94000,
        )
        # $9,000 of a portfolio of $103,000.
        assert data["limits"][0] == {
            "limit": "max_position",
            "value": Decimal("0.15"),
            "after": Decimal("0.0873786"),
            "breached": False,
        }
        assert snapshot(book) == before
        tool("trade check sell ACME 141 --account a").refused("oversold")

    def test_a_purchase_that_washes_for_good_and_breaks_a_limit(self, book, tool):
        set_account(book, "a", *WINNER_AND_LOSER, sell("2026-03-02", 40, 100, lot="2025-09-02"), **CURRENT)
        set_account(book, "ira", row("deposit", "2026-01-05", amount=7000), kind="ira", **CURRENT)
        set_price(book, 680)
        data = tool("trade check buy ACME 10 --account ira --price 690").data
        assert [data["wash"][key] for key in ("status", "lost_for_good", "clears_on")] == [
            "wash",
            500,
            "2026-04-02",
        ]
        assert [each["breached"] for each in data["limits"]] == [True, False]

    def test_a_loss_is_not_thrown_away_when_another_lot_costs_no_more(self, book, tool):
        set_account(book, "a", CASH, buy("2025-01-06", 10, 140), buy("2025-02-03", 10, 100), **CURRENT)
        set_account(book, "ira", CASH, buy("2026-03-02", 10, 100), kind="ira", **CURRENT)
        assert [lot["acquired"] for lot in tool("trade check sell ACME 10 --account a").data["lots"]] == [
            "2025-02-03"
        ]

    def test_good_faith(self, book, tool, monkeypatch):
        monkeypatch.setenv("TOOL_NOW", "2025-10-10T11:00")
        start = (
            row("deposit", "2025-01-02", amount=1100),
            buy("2025-01-06", 10, 100, "OLD"),
            sell("2025-10-10", 10, 100, "OLD"),
        )
        set_account(book, "a", *start)
        risks = [
            tool(f"trade check buy ACME {shares} --account a --price 100").data["good_faith"]
            for shares in (1, 2)
        ]
        assert risks == [{"risk": False, "safe_from": None}, {"risk": True, "safe_from": "2025-10-14"}]
        set_account(book, "a", *start, buy("2025-10-10", 5, 100))
        for today, risk in (("2025-10-13", True), ("2025-10-14", False)):
            monkeypatch.setenv("TOOL_NOW", today)
            assert tool("trade check sell ACME 5 --account a --price 100").data["good_faith"]["risk"] is risk

    def test_no_price_and_no_such_account(self, book, tool):
        set_account(book, "main", CASH)
        tool("trade check buy DARK 1 --account main").refused("no_price")
        assert "did you mean 'main'" in tool("trade check buy ACME 1 --account mian").refused(
            "unknown_account"
        )


class TestInTheReview:
    def report(self, book, tool, *scores):
        run = book / "reviews" / tool("review gather --offline").data["run"]
        score(run, "ACME", *scores)
        tool("review finalize").ok()
        return (run / "report.md").read_text()

    @pytest.mark.parametrize(("today", "is_on_top"), [("2026-10-29", False), ("2026-11-01", True)])
    def test_the_harvest_is_in_every_report_and_on_top_from_november(
        self, book, tool, monkeypatch, today, is_on_top
    ):
        monkeypatch.setenv("TOOL_NOW", today)
        set_price(book, 100, day="2026-10-28")
        set_account(book, "a", *WINNER_AND_LOSER)
        report = self.report(book, tool, 5, 5, 5, 5)
        assert "| ACME | a | 2025-09-02 | 40 | $2,000.00 | $480.00 | **not ruled out** |" in report
        assert ("By 2026-12-31, for the loss to count in 2026" in report.partition("\n---")[0]) == is_on_top
        assert (tool.fact("tax/harvestable_loss"), tool.fact("ACME/harvestable_loss")) == (2000, 2000)

    def test_the_do_not_buy_list_holds_back_a_buy(self, book, tool):
        set_account(book, "a", *WINNER_AND_LOSER, sell("2026-03-02", 40, 100, lot="2025-09-02"))
        report = self.report(book, tool, 9, 9, 9, 9)
        assert "Buy more held back: a purchase in the next 18 days would wash a recent loss" in report
        assert "**Do not buy ACME through 2026-04-01**" in report


@pytest.mark.parametrize(("paid", "loss", "status"), [(110, 100, "clear"), (1100, 10000, "unknown")])
def test_a_loss_that_comes_of_a_mistyped_price_is_not_clear(book, tool, paid, loss, status):
    write(book, {"holdings/prices/ACME.csv": "date,close\n2025-09-02,110\n2026-03-13,100\n"})
    set_account(book, "a", CASH, buy("2025-01-06", 1, 90), buy("2025-09-02", 10, paid), **CURRENT)
    assert (first(tool)["loss"], first(tool)["status"]) == (loss, status)
    assert tool("position list").data[0]["provisional"] == (status == "unknown")
