"""Washes, corporate actions, transfers and snapshots. Every expected figure is worked by hand."""

from datetime import date
from decimal import Decimal

import pytest
from support import findings, write
from support.ledgers import buy, gains, lots, row, sell, set_account, set_price

from tool.core.calendar import settlement_day
from tool.ledger.sales import months_later


def rules(book):
    return [each.rule for each in findings(book) if each.rule != "negative-cash"]


@pytest.mark.parametrize(
    ("bought", "long_from"),
    [
        ("2023-02-28", "2024-03-01"),
        ("2024-02-28", "2025-03-01"),
        ("2024-02-29", "2025-03-01"),
        ("2024-12-31", "2026-01-01"),
    ],
)
def test_the_first_long_term_day(bought, long_from):
    assert str(months_later(date.fromisoformat(bought), 12)) == long_from


@pytest.mark.parametrize(
    ("trade", "settles"),
    [
        ("2025-01-08", "2025-01-09"),
        ("2025-10-13", "2025-10-14"),
        ("2023-11-08", "2023-11-10"),
        ("2018-11-08", "2018-11-13"),
    ],
    ids=["day-of-mourning", "on-columbus-day", "veterans-on-saturday", "veterans-on-sunday"],
)
def test_settlement_on_odd_days(trade, settles):
    assert str(settlement_day(date.fromisoformat(trade))) == settles


class TestWashes:
    def test_the_fills_of_one_order_are_one_purchase(self, book, tool):
        rows = (
            buy("2025-06-02", 60, 50, order="x"),
            buy("2025-06-02", 40, 50, order="x"),
            sell("2025-06-12", 60, 40),
        )
        set_account(book, "a", *rows)
        assert gains(tool) == (-600, 0, 0)
        set_account(book, "a", *(each.replace(", order: x", "") for each in rows))
        assert gains(tool) == (-200, 0, 400)

    def test_a_full_exit_in_two_fills_keeps_its_whole_loss(self, book, tool):
        exits = [sell("2025-06-12", 10, 40, order="y")] * 2
        set_account(book, "a", buy("2024-01-02", 10, 50), buy("2025-06-02", 10, 45), *exits)
        assert gains(tool) == (-50, -100, 0)

    def test_a_replacement_is_sold_first_within_its_purchase_under_lifo(self, book, tool):
        rows = (
            buy("2025-01-06", 10, 50),
            sell("2025-03-03", 10, 40),
            buy("2025-03-10", 30, 40),
            sell("2025-06-02", 10, 60),
        )
        set_account(book, "a", *rows, lot_method="lifo")
        assert (gains(tool), lots(tool)) == ((100, 0, 100), ["a ACME 20 800 2025-03-10"])

    def test_hifo_goes_by_the_raised_basis(self, book, tool):
        rows = (
            buy("2025-01-06", 10, 90),
            sell("2025-03-03", 10, 40),
            buy("2025-03-10", 10, 40),
            buy("2025-05-01", 10, 60),
        )
        set_account(book, "a", *rows, sell("2025-07-01", 10, 100), lot_method="hifo")
        assert lots(tool) == ["a ACME 10 600 2025-05-01"]

    def test_a_vest_washes_and_moves_no_cash(self, book, tool):
        set_account(
            book,
            "a",
            buy("2025-01-06", 10, 50),
            sell("2025-03-03", 10, 40),
            row("vest", "2025-03-14", "ACME", shares=4, price=41),
        )
        assert (gains(tool), tool("cash").data["total"]) == ((-60, 0, 40), -100)

    def test_a_401k_purchase_washes_once_and_is_called_uncertain(self, book, tool):
        set_account(
            book, "a", buy("2025-01-06", 20, 50), sell("2025-03-03", 10, 40), sell("2025-03-04", 10, 30)
        )
        set_account(book, "plan", buy("2025-02-20", 12, 45), kind="401k")
        reply = tool("tax gains --year 2025").json
        assert (reply["data"]["short_term"], reply["data"]["lost_for_good"]) == (-160, 140)
        assert "No ruling" in str(reply["meta"]["warnings"])
        assert lots(tool) == ["plan ACME 12 540 2025-02-20"]

    def test_one_split_in_two_accounts_counts_once(self, book, tool):
        split = row("split", "2025-06-02", "ACME", ratio=4)
        set_account(book, "a", buy("2025-01-06", 100, 200), sell("2025-05-20", 50, 160), split)
        set_account(book, "b", buy("2024-01-05", 1, 100), split, buy("2025-06-02", 80, 41))
        assert gains(tool) == (-1200, 0, 800)

    def test_a_sale_on_the_day_of_a_split_meets_other_accounts_in_new_shares(self, book, tool):
        split = row("split", "2025-06-02", "ACME", ratio=4)
        set_account(book, "a", buy("2025-01-06", 10, 200), split, sell("2025-06-02", 40, 40))
        set_account(book, "b", buy("2025-05-20", 5, 160), split)
        assert gains(tool) == (-200, 0, 200)

    SPLIT_IN_PRICES = "date,close,split\n2025-01-06,500,\n2025-06-05,440,\n2025-06-09,110,4\n"

    def test_a_split_while_nothing_is_held_comes_from_the_prices(self, book, tool):
        write(book, {"holdings/prices/ACME.csv": self.SPLIT_IN_PRICES})
        set_account(
            book, "a", buy("2025-01-06", 100, 500), sell("2025-06-05", 100, 440), buy("2025-07-01", 100, 110)
        )
        assert gains(tool) == (-4500, 0, 1500)
        set_account(
            book, "a", buy("2025-01-06", 400, 125), sell("2025-06-05", 400, 110), buy("2025-07-01", 100, 110)
        )
        assert gains(tool) == (-4500, 0, 1500)

    def test_a_sale_after_an_unlisted_split_is_no_loss(self, book, tool):
        write(book, {"holdings/prices/ACME.csv": self.SPLIT_IN_PRICES})
        set_account(book, "a", buy("2025-01-06", 100, 500), sell("2025-07-01", 50, 130))
        reply = tool("tax gains --year 2025").json
        assert (reply["data"]["short_term"], reply["data"]["complete"]) == (0, False)
        assert "lacks a split of ACME" in str(reply["meta"]["warnings"])

    @pytest.mark.parametrize("listed", [["2025-06-10"], ["2025-06-25"], []])
    def test_another_account_may_list_the_split_later_or_never(self, book, tool, listed):
        split = row("split", "2025-06-09", "ACME", ratio=4)
        set_account(book, "a", buy("2025-01-06", 100, 400), split, sell("2025-06-09", 400, 50))
        set_account(
            book,
            "ira",
            buy("2025-06-02", 50, 200),
            *(row("split", day, "ACME", ratio=4) for day in listed),
            kind="ira",
        )
        set_account(book, "z", buy("2025-07-01", 100, 50))
        assert gains(tool) == (-5000, 0, 15000)

    def test_a_rename_in_two_accounts_on_the_day_of_the_sale(self, book, tool):
        rename = row("rename", "2025-06-09", "ACME", to="APEX")
        set_account(book, "a", buy("2025-01-06", 10, 50), rename, sell("2025-06-09", 10, 40, "APEX"))
        set_account(book, "ira", buy("2025-06-02", 10, 40), rename, kind="ira")
        assert gains(tool) == (0, 0, 100)

    def test_shares_in_transit_still_wash(self, book, tool):
        set_account(
            book, "a", buy("2025-05-28", 10, 40), row("transfer_out", "2025-06-02", "ACME", shares=10)
        )
        arrive = row("transfer_in", "2025-06-05", "ACME", shares=10)
        set_account(book, "b", buy("2025-01-06", 10, 50), sell("2025-06-03", 10, 40), arrive)
        assert (gains(tool), lots(tool)) == ((0, 0, 100), ["b ACME 10 500 2024-12-31"])

    def test_a_loss_follows_a_rename(self, book, tool):
        rename = row("rename", "2025-03-05", "ACME", to="APEX")
        set_account(
            book,
            "a",
            buy("2025-01-06", 10, 50),
            sell("2025-03-03", 10, 40),
            rename,
            buy("2025-03-10", 10, 40, "APEX"),
        )
        assert (gains(tool), rules(book)) == ((0, 0, 100), [])

    def test_a_break_even_uses_up_no_replacement(self, book, tool):
        thirds = [
            row("buy", day, "ACME", shares=shares, amount=100 * shares // 3)
            for day, shares in (("2024-01-02", 3), ("2024-01-03", 6))
        ]
        even = row("sell", "2025-03-03", "ACME", shares=9, amount=300)
        set_account(book, "a", *thirds, even, buy("2025-03-10", 9, 30))
        assert lots(tool) == ["a ACME 9 270 2025-03-10"]

    def test_a_transfer_is_no_purchase(self, book, tool):
        moved = row("transfer_out", "2025-03-05", "ACME", shares=10, to="b")
        set_account(book, "a", buy("2025-01-06", 20, 50), sell("2025-03-03", 10, 40), moved)
        set_account(book, "b")
        assert (gains(tool), lots(tool)) == ((-100, 0, 0), ["b ACME 10 500 2025-01-06"])


TWO_LOTS = buy("2023-01-03", 10, 100), buy("2025-01-06", 30, 20)


@pytest.mark.parametrize(
    ("action", "after", "realised"),
    [
        (
            row("split", "2025-06-02", "ACME", added=-36),
            ["ACME 1 1000 2023-01-03", "ACME 3 600 2025-01-06"],
            (0, 0),
        ),
        (
            row("rename", "2025-06-02", "ACME", to="APEX"),
            ["APEX 10 1000 2023-01-03", "APEX 30 600 2025-01-06"],
            (0, 0),
        ),
        (
            row("merger", "2025-06-02", "ACME", to="BIG", new_shares=20),
            ["BIG 5 1000 2023-01-03", "BIG 15 600 2025-01-06"],
            (0, 0),
        ),
        # $10 of cash and $40 of stock a share: the old lot has a loss, the young one a gain of $30 a share.
        (
            row("merger", "2025-06-02", "ACME", to="BIG", ratio=1, amount=400, price=40),
            ["BIG 10 900 2023-01-03", "BIG 30 600 2025-01-06"],
            (300, 0),
        ),
        (
            row("spinoff", "2025-06-02", "ACME", to="KID", ratio=0.5, basis_share="20%"),
            [
                "ACME 10 800 2023-01-03",
                "ACME 30 480 2025-01-06",
                "KID 5 200 2023-01-03",
                "KID 15 120 2025-01-06",
            ],
            (0, 0),
        ),
        # $25 a share is $5 more than the young lot's basis.
        (
            row("return_of_capital", "2025-06-02", "ACME", amount=1000),
            ["ACME 10 750 2023-01-03", "ACME 30 0 2025-01-06"],
            (150, 0),
        ),
    ],
    ids=["reverse-split", "rename", "merger", "cash-and-stock", "spin-off", "return-of-capital"],
)
def test_a_corporate_action_keeps_basis_and_dates(book, tool, action, after, realised):
    set_account(book, "a", *TWO_LOTS, action)
    assert (lots(tool), gains(tool)[:2], rules(book)) == ([f"a {lot}" for lot in after], realised, [])


def test_a_spin_off_with_no_percentage_leaves_both_bases_unknown(book, tool):
    set_account(book, "a", TWO_LOTS[0], row("spinoff", "2025-06-02", "ACME", to="KID", new_shares=5))
    assert (lots(tool), rules(book)) == (
        ["a ACME 10 None 2023-01-03", "a KID 5 None 2023-01-03"],
        ["incomplete-action"],
    )


def test_a_spin_off_answers_the_split_in_the_price_file(book, tool):
    set_account(
        book, "a", TWO_LOTS[0], row("spinoff", "2025-06-02", "ACME", to="KID", ratio=1, basis_share="25%")
    )
    write(book, {"holdings/prices/ACME.csv": "date,close,split\n2025-06-02,75,1.33\n"})
    assert (tool("position detail ACME").data["value"], rules(book)) == (750, [])


@pytest.mark.parametrize(
    ("action", "rule"),
    [
        (row("split", "2025-06-02", "ACEM", ratio=2), "incomplete-action"),
        (row("split", "2025-06-02", "NONE", added=5), "oversold"),
        (row("rename", "2025-06-02", "NONE", to="APEX"), "oversold"),
        (row("merger", "2025-06-02", "ACME", to="BIG", shares=39, new_shares=1), "balance-mismatch"),
        (row("transfer_out", "2025-06-02", "ACME", shares=41), "oversold"),
        (row("transfer_out", "2025-06-02", "ACME", shares=1, to="nowhere"), "unknown-account"),
    ],
)
def test_an_action_that_does_not_fit_the_holdings_is_found(book, action, rule):
    set_account(book, "a", *TWO_LOTS, action)
    assert rules(book) == [rule]


@pytest.mark.parametrize("arrives", ["2025-06-09", "2025-06-02", "2025-05-30"])
def test_the_two_rows_of_a_transfer_find_each_other(book, tool, arrives):
    set_account(book, "old", *TWO_LOTS, row("transfer_out", "2025-06-02", "ACME", shares=40))
    set_account(book, "new", row("transfer_in", arrives, "ACME", shares=40), sell("2025-07-01", 10, 110))
    assert (lots(tool), gains(tool)) == (["new ACME 30 600 2025-01-06"], (0, 100, 0))


def test_basis_does_not_leave_an_ira_with_the_shares(book, tool):
    set_account(
        book, "ira", TWO_LOTS[0], row("transfer_out", "2025-06-02", "ACME", shares=10, to="a"), kind="ira"
    )
    set_account(book, "a")
    assert lots(tool) == ["a ACME 10 None None"]


def test_an_unknown_basis_is_never_zero(book, tool):
    rows = (
        row("transfer_in", "2025-01-06", "ACME", shares=10),
        sell("2025-03-03", 4, 50),
        row("cash_in_lieu", "2025-04-01", "ACME", amount=3),
    )
    set_account(book, "a", *rows)
    set_price(book, 60)
    data = tool("tax gains --year 2025").data
    assert (data["short_term"], data["long_term"], data["complete"]) == (0, 0, False)
    assert data["unknown"] == {"sales": 2, "proceeds": 203, "gain": None}
    assert [(each["value"], each["basis"], each["gain"]) for each in tool("position list").data] == [
        (360, None, None)
    ]


def test_other_rows_keep_their_cash(book, tool):
    kinds = [("option", -100), ("bond", -1000), ("withholding", 3), ("adjustment", -2), ("deposit", 2000)]
    rows = [row(kind, "2025-01-06", amount=amount) for kind, amount in kinds]
    set_account(book, "a", *rows, row("fee", "2025-01-07", amount=5, refund="true"))
    meta = tool("position list").json["meta"]
    assert meta["cash"] == 900
    assert "not analyzed: 2 bond or option rows; the cash (-$1,100.00) counts" in meta["warnings"][0]


class TestSnapshots:
    CASH = row("opening", "2025-12-01", amount=500)

    def opening(self, shares, **keys):
        return row("opening", "2025-12-01", "ACME", shares=shares, **keys)

    def test_history_counts_for_income_and_never_twice(self, book, tool):
        history = (
            row("deposit", "2025-01-02", amount=9000),
            buy("2025-01-06", 30, 20),
            row("dividend", "2025-04-01", "ACME", amount=7),
        )
        set_account(book, "a", *history, self.CASH, self.opening(40, basis=1600))
        assert lots(tool) == ["a ACME 10 1000 None", "a ACME 30 600 2025-01-06"]
        assert (tool("cash").data["total"], tool("tax income --year 2025").data["total"]) == (500, 7)

    def test_a_sale_in_the_history_takes_the_older_shares_first(self, book, tool):
        history = buy("2025-01-06", 30, 20), sell("2025-03-03", 15, 25), sell("2025-03-04", 5, 9, "GONE")
        set_account(
            book,
            "a",
            *history,
            row("split", "2025-06-02", "ACME", ratio=2),
            self.CASH,
            self.opening(50, basis=500),
        )
        # 10 older shares and 5 of the 30 were sold.
        assert (gains(tool), lots(tool), rules(book)) == ((25, 0, 0), ["a ACME 50 500 2025-01-06"], [])
        assert tool("tax gains --year 2025").data["unknown"]["proceeds"] == 250 + 45

    def test_a_purchase_in_the_history_washes_another_accounts_loss(self, book, tool):
        set_account(book, "loser", buy("2025-01-06", 10, 50), sell("2025-11-10", 10, 40))
        set_account(
            book, "a", buy("2025-11-20", 4, 41), self.CASH, self.opening(4, basis=164, acquired="2025-11-20")
        )
        assert (gains(tool), lots(tool)) == ((-60, 0, 40), ["a ACME 4 204 2025-01-16"])

    def test_so_does_a_dated_lot_with_no_history(self, book, tool):
        set_account(book, "loser", buy("2025-01-06", 10, 50), sell("2025-03-03", 10, 40))
        set_account(
            book,
            "a",
            self.opening(4, basis=164, acquired="2025-03-20"),
            self.opening(9, basis=1, acquired="2025-04-03"),
        )
        assert gains(tool) == (-60, 0, 40)

    def test_the_brokers_basis_shows_a_wash_that_the_history_cannot(self, book, tool):
        set_account(
            book,
            "a",
            sell("2025-02-03", 100, 50),
            buy("2025-02-10", 100, 50),
            self.CASH,
            self.opening(100, basis=8000),
        )
        assert lots(tool) == ["a ACME 100 8000 None"]

    def test_a_statements_rounding_does_not_lose_a_deferred_loss(self, book, tool):
        set_account(book, "loser", buy("2025-01-06", 10, 50), sell("2025-11-10", 10, 40))
        set_account(
            book, "a", buy("2025-11-20", 10.0004, 40), self.opening(10, basis=400.02, acquired="2025-11-20")
        )
        assert sum(lot["basis"] for lot in tool("tax lots").data) == Decimal("500.02")

    def test_a_wash_that_the_broker_has_counted_is_disallowed_but_not_added_again(self, book, tool):
        history = (
            buy("2025-01-06", 10, 50),
            sell("2025-11-10", 10, 40),
            row("opening", "2025-11-11", amount=0),
        )
        set_account(book, "a", *history, self.opening(10, basis=500, acquired="2025-11-20"))
        assert (gains(tool), lots(tool)) == ((0, 0, 100), ["a ACME 10 500 2025-01-16"])

    def test_a_snapshot_overrules_a_history_with_a_gap(self, book, tool):
        set_account(
            book,
            "a",
            buy("2025-01-06", 30, 20),
            buy("2025-01-06", 1, 1, "GONE"),
            self.CASH,
            self.opening(12, basis=300),
        )
        assert lots(tool) == ["a ACME 12 300 None"]

    def test_part_of_a_position_with_no_lots_has_no_basis(self, book, tool):
        set_account(book, "a", self.opening(40, basis=1600), sell("2025-12-10", 10, 50))
        assert (tool("tax gains --year 2025").data["unknown"]["gain"], lots(tool)) == (
            None,
            ["a ACME 30 None None"],
        )
        set_account(book, "a", self.opening(40, basis=1600), sell("2025-12-10", 40, 50))
        assert tool("tax gains --year 2025").data["unknown"] == {"sales": 1, "proceeds": 2000, "gain": 400}

    def test_a_review_from_before_the_snapshot_has_no_total(self, holder, tool):
        set_account(holder, "later", row("opening", "2026-03-02", amount=500))
        tool("review gather --offline --date 2026-02-02").ok()
        assert "starts from a later snapshot" in tool("fact show portfolio/value").data["missing"]


@pytest.mark.parametrize(
    ("short", "long", "policy", "taxable", "deduction", "carried", "tax"),
    [
        (-2000, -5000, "", (0, 0), 3000, (0, -4000), -720),
        (-5000, 1000, "filing_status: separate", (0, 0), 1500, (-2500, 0), -360),
        (4000, -1000, "rates: {short_term: 30%, long_term: 10%}", (3000, 0), 0, (0, 0), 900),
        (1000, 2000, "carryover: {2025: {short_term: 1500}}", (0, 1500), 0, (0, 0), 225),
    ],
)
def test_netting(book, tool, short, long, policy, taxable, deduction, carried, tax):
    rows = buy("2023-01-03", 1, 9000, "OLD"), buy("2025-01-06", 1, 9000), sell("2025-06-02", 1, 9000 + short)
    set_account(book, "a", *rows, sell("2025-06-02", 1, 9000 + long, "OLD"))
    write(book, {"policy/tax.yaml": policy})
    data = tool("tax gains --year 2025").data
    assert (tuple(data["taxable"].values()), data["deduction"], data["estimated_tax"]) == (
        taxable,
        deduction,
        tax,
    )
    assert (tuple(data["carried_forward"].values()), data["rates"]["assumed"]) == (
        carried,
        "rates" not in policy,
    )


def test_a_loss_carries_through_a_year_with_no_sales(book, tool):
    set_account(book, "a", buy("2023-01-03", 1, 9000), sell("2023-06-01", 1, 1000))
    data = tool("tax gains --year 2025").data
    assert (data["carryover"], data["deduction"]) == (
        {"short_term": -2000, "long_term": 0, "from": "ledger"},
        2000,
    )


def test_a_quick_loss_on_a_fund_is_long_term_up_to_its_distribution(book, tool):
    paid = row("dividend", "2025-03-03", "ACME", amount=30, kind="long_term_gain")
    set_account(book, "a", buy("2025-01-06", 10, 50), paid, sell("2025-07-03", 10, 40))
    assert (gains(tool), tool("tax gains --year 2025").data["long_term_distributions"]) == ((-70, -30, 0), 30)


def test_form_8949(book, tool):
    rows = (
        buy("2023-01-03", 10, 100),
        buy("2025-01-06", 10, 50),
        sell("2025-03-03", 20, 60),
        buy("2025-03-10", 2.5, 60),
    )
    set_account(
        book,
        "=SUM(A1)",
        *rows,
        row("transfer_in", "2025-01-06", "GIFT", shares=1),
        sell("2025-04-01", 1, 5, "GIFT"),
    )
    note = "box assumed from the purchase date"
    expected = [
        "Description,Date acquired,Date sold,Proceeds,Cost basis,Code,Adjustment,Gain or loss,Part,Account,Box,Note",
        f"10 sh ACME,01/06/2025,03/03/2025,600.00,500.00,,,100.00,I,'=SUM(A1),A,{note}",
        f"10 sh ACME,01/03/2023,03/03/2025,600.00,1000.00,W,100.00,-300.00,II,'=SUM(A1),D,{note}",
        "1 sh GIFT,,04/01/2025,5.00,,,,,,'=SUM(A1),,",
    ]
    assert tool("tax gains --year 2025 --csv").ok().out.splitlines() == expected
    tool("tax gains --year 2025 --csv form.csv").ok()
    assert (book / "form.csv").read_text().splitlines() == expected
    tool("tax gains --year 2025 --csv form.csv").refused("already_exists")


def test_income(book, tool):
    rows = [
        row("dividend", "2025-03-03", "ACME", amount=30, kind="qualified"),
        row("reinvest", "2025-06-02", "ACME", shares=0.1, price=55),
        row("interest", "2025-06-30", amount=2),
        row("withholding", "2025-03-03", "ACME", amount=-4.5),
        row("dividend", "2024-12-31", "ACME", amount=99),
    ]
    set_account(book, "a", *rows)
    set_account(book, "ira", rows[0], kind="ira")
    data = tool("tax income --year 2025").data
    keys = ("total", "dividends", "qualified", "interest", "withholding", "sheltered")
    assert [data[key] for key in keys] == [Decimal("37.5"), Decimal("35.5"), 30, 2, Decimal("4.5"), 30]
