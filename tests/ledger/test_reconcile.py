"""Which lots a sale took, from what the broker says. Every expected figure is worked by hand."""

from itertools import permutations

import pytest
from support import write
from support.ledgers import buy, gains, lots, row, sell, set_account, set_price

CHEAP, DEAR = buy("2024-03-04", 50, 40), buy("2025-05-05", 50, 100)
SALE = sell("2025-12-08", 50, 70)
IMPORTED_SALE = sell("2025-12-08", 50, 70, id="b0123456789ab")
HISTORY = """Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount
12/08/2025,Sell,ACME,ACME INC,50,$70.00,,$3500.00
05/05/2025,Buy,ACME,ACME INC,50,$100.00,,-$5000.00
03/04/2024,Buy,ACME,ACME INC,50,$40.00,,-$2000.00
03/04/2024,MoneyLink Transfer,,Tfr BANK,,,,$7000.00
"""
EVIDENCE = {
    "lots": """"ACME Lot Details for ...417 as of 06:30 PM ET, 12/15/2025"
Open Date,Quantity,Price,Cost/Share,Market Value,Cost Basis
03/04/2024,50,--,$40.00,--,$2000.00
""",
    "positions": """"Positions for account Individual ...417 as of 06:30 PM ET, 12/15/2025"
Symbol,Description,Quantity,Market Value,Cost Basis
ACME,ACME INC,50,$3500.00,$2000.00
Cash & Cash Investments,--,--,$3500.00,--
""",
    "realized": """"Realized Gain/Loss - Lot Details for ...417 from 01/01/2025 to 12/31/2025"
Symbol,Name,Closed Date,Opened Date,Quantity,Proceeds,Cost Basis (CB),Term,Disallowed Loss
ACME,ACME INC,12/08/2025,05/05/2025,50,$3500.00,$5000.00,Short Term,
""",
}


def left(day, *held, symbol="ACME"):
    """A balance of lots, each `(acquired, shares, basis)`."""
    listed = ", ".join(f"{{acquired: {each[0]}, shares: {each[1]}, basis: {each[2]}}}" for each in held)
    return row("balance", day, symbol, shares=sum(each[1] for each in held), lots=f"[{listed}]")


def realized(day, shares, acquired, basis, **keys):
    return row("realized", day, "ACME", shares=shares, acquired=acquired, basis=basis, **keys)


def complete(tool, year=2025):
    return tool("tax gains --year", year).data["complete"]


@pytest.mark.parametrize("kind", EVIDENCE)
@pytest.mark.parametrize("order", list(permutations(("history.csv", "evidence.csv"))))
def test_each_export_tells_the_lot_in_either_order(book, tool, kind, order):
    write(book, {"history.csv": HISTORY, "evidence.csv": EVIDENCE[kind]})
    for file in order:
        tool(f"import {file} --account a --kind taxable").ok()
    assert (gains(tool), complete(tool)) == ((-1500, 0, 0), True)
    assert lots(tool) == ["a ACME 50 2000 2024-03-04"]
    before = (book / "holdings/accounts/a.yaml").read_text()
    for file in order:
        assert tool(f"import {file} --account a").data["added"] == 0
    assert (book / "holdings/accounts/a.yaml").read_text() == before


@pytest.mark.parametrize("order", list(permutations(("history.csv", "lots.csv", "realized.csv"))))
def test_old_shares_sold_and_held_get_their_basis_in_any_order(book, tool, order):
    files = {
        "history.csv": "".join(HISTORY.splitlines(keepends=True)[:3]),
        "lots.csv": EVIDENCE["lots"] + "05/05/2025,50,--,$100.00,--,$5000.00\n",
        "realized.csv": EVIDENCE["realized"]
        .replace("05/05/2025", "05/06/2019")
        .replace("$5000.00,Short", "$900.00,Long"),
    }
    write(book, files)
    for file in order:
        tool(f"import {file} --account a --kind taxable").ok()
    assert (gains(tool), complete(tool)) == ((0, 2600, 0), True)
    assert lots(tool) == ["a ACME 50 2000 2024-03-04", "a ACME 50 5000 2025-05-05"]


def test_a_balance_with_only_a_count_gains_its_lots(book, tool):
    bare = EVIDENCE["positions"].replace("$2000.00", "--")
    write(book, {"history.csv": HISTORY, "bare.csv": bare, "lots.csv": EVIDENCE["lots"]})
    for file in ("history.csv", "bare.csv", "lots.csv", "bare.csv"):
        tool(f"import {file} --account a --kind taxable").ok()
    assert gains(tool) == (-1500, 0, 0)
    assert (book / "holdings/accounts/a.yaml").read_text().count("type: balance, symbol: ACME") == 1


@pytest.mark.parametrize(
    ("between", "balance"),
    [
        (row("split", "2026-01-05", "ACME", ratio=4), left("2026-02-02", ("2024-03-04", 200, 2000))),
        (
            row("split", "2026-01-05", "ACME", added=150),
            row("balance", "2026-02-02", "ACME", shares=200, basis=2000),
        ),
        (
            row("rename", "2026-01-05", "ACME", to="NEWC"),
            left("2026-02-02", ("2024-03-04", 50, 2000), symbol="NEWC"),
        ),
    ],
)
def test_through_a_split_or_a_rename(book, tool, between, balance):
    set_account(book, "a", CHEAP, DEAR, SALE, between, balance)
    assert (gains(tool), complete(tool)) == ((-1500, 0, 0), True)


def test_two_purchases_of_one_day_are_told_by_their_cost(book, tool):
    twins = buy("2025-05-05", 50, 90), DEAR
    set_account(book, "a", *twins, SALE, left("2025-12-15", ("2025-05-05", 50, 4500)))
    assert (gains(tool), complete(tool)) == ((-1500, 0, 0), True)


def test_each_count_answers_for_the_sales_since_the_last(book, tool):
    set_account(
        book,
        "a",
        *(
            CHEAP,
            DEAR,
            sell("2025-08-01", 20, 70),
            row("balance", "2025-08-15", "ACME", shares=80, basis=5000),
        ),
        *(sell("2025-10-01", 10, 70), row("balance", "2025-10-15", "ACME", shares=70, basis=4600)),
        *(sell("2025-12-01", 30, 70), left("2025-12-15", ("2024-03-04", 40, 1600))),
    )
    assert (gains(tool), complete(tool)) == ((-600 - 900, 300, 0), True)


def test_two_sales_that_could_have_swapped_lots_are_doubted_until_a_report(book, tool):
    rows = [CHEAP, DEAR, sell("2025-10-01", 25, 70), sell("2025-12-08", 25, 80)]
    rows.append(left("2025-12-15", ("2024-03-04", 25, 1000), ("2025-05-05", 25, 2500)))
    set_account(book, "a", *rows)
    assert not complete(tool)
    assert "realized gains" in tool("tax gains --year 2025").out
    set_account(book, "a", *rows, realized("2025-10-01", 25, "2025-05-05", 2500))
    assert (gains(tool), complete(tool)) == ((-750, 1000, 0), True)


@pytest.mark.parametrize(
    "balance",
    [
        row("balance", "2025-12-15", "ACME", shares=50, basis=3500),
        row("balance", "2025-12-15", "ACME", shares=50, basis=2777),
        left("2025-12-15", ("2023-01-03", 50, 2000)),
        left("2025-12-15", ("2025-05-05", 50, 3500)),
        left("2025-12-15", ("2024-03-04", 60, 2400)),
    ],
    ids=["average", "no lot", "another day", "the lot at average cost", "another count"],
)
def test_a_count_that_no_choice_explains_doubts_the_sale(book, tool, balance):
    set_account(book, "a", CHEAP, DEAR, SALE, balance)
    assert not complete(tool)


class TestWashes:
    LOSS = buy("2025-01-06", 10, 100), sell("2025-06-02", 10, 80)
    AGAIN = buy("2025-06-10", 10, 80)

    @pytest.mark.parametrize(("stated", "ours"), [(800, 1000), (700, 900)])
    def test_another_accounts_loss_stays_in_the_basis(self, book, tool, stated, ours):
        set_account(book, "a", *self.LOSS)
        set_account(book, "b", self.AGAIN, left("2025-08-01", ("2025-06-10", 10, stated)))
        assert lots(tool) == [f"b ACME 10 {ours} 2025-01-14"]

    def test_and_in_a_reported_sale(self, book, tool):
        set_account(book, "a", *self.LOSS)
        set_account(
            book, "b", self.AGAIN, sell("2025-09-02", 10, 110), realized("2025-09-02", 10, "2025-06-10", 800)
        )
        assert (gains(tool), complete(tool)) == ((100, 0, 200), True)

    @pytest.mark.parametrize("acquired", ["2025-06-10", "2025-01-14"])
    def test_the_brokers_own_is_not_added_twice(self, book, tool, acquired):
        reports = (
            realized("2025-06-02", 10, "2025-01-06", 1000, disallowed=200),
            realized("2025-09-02", 10, acquired, 1000),
        )
        set_account(book, "a", *self.LOSS, self.AGAIN, sell("2025-09-02", 10, 110), *reports)
        assert (gains(tool), complete(tool)) == ((100, 0, 200), True)

    def test_nor_when_an_ira_washed_the_loss_first(self, book, tool):
        set_account(book, "ira", buy("2025-06-03", 10, 80), kind="ira")
        set_account(book, "a", *self.LOSS, self.AGAIN, left("2025-08-01", ("2025-06-10", 10, 1000)))
        assert "a ACME 10 800 2025-06-10" in lots(tool)

    def test_one_that_only_the_broker_saw_is_disallowed(self, book, tool):
        set_account(book, "a", *self.LOSS, realized("2025-06-02", 10, "2025-01-06", 1000, disallowed=150))
        assert gains(tool) == (-50, 0, 150)


class TestReports:
    def test_old_shares_go_before_a_newer_purchase(self, book, tool):
        set_account(
            book, "a", DEAR, sell("2025-12-08", 20, 70), realized("2025-12-08", 20, "2019-05-06", 400)
        )
        assert (gains(tool), complete(tool), lots(tool)) == (
            (0, 1000, 0),
            True,
            ["a ACME 50 5000 2025-05-05"],
        )

    def test_old_shares_through_a_split(self, book, tool):
        split = row("split", "2025-06-02", "ACME", ratio=2)
        set_account(
            book, "a", split, sell("2025-12-08", 20, 70), realized("2025-12-08", 20, "2019-05-06", 400)
        )
        assert (gains(tool), lots(tool)) == ((0, 1000, 0), [])

    def test_a_summary_gives_the_basis_and_the_term(self, book, tool):
        summary = row("realized", "2025-12-08", "ACME", shares=50, basis=400, term="long")
        set_account(book, "a", SALE, summary, earlier_shares_through="2025-12-31")
        assert (gains(tool), complete(tool)) == ((0, 3100, 0), True)

    @pytest.mark.parametrize(("basis", "gain"), [(5000, -1500), (4900, -1400)])
    def test_a_summary_overrules_the_method(self, book, tool, basis, gain):
        summary = row("realized", "2025-12-08", "ACME", shares=50, basis=basis, term="short")
        set_account(book, "a", CHEAP, DEAR, SALE, summary)
        assert gains(tool) == (gain, 0, 0)
        assert ("is no lot of a" in tool("position list").out) == (basis == 4900)

    def test_each_fill_gets_the_lot_with_its_proceeds(self, book, tool):
        fills = sell("2025-12-08", 50, 70), sell("2025-12-08", 50, 72)
        reports = (
            realized("2025-12-08", 50, "2024-03-04", 2000, proceeds=3600),
            realized("2025-12-08", 50, "2025-05-05", 5000, proceeds=3500),
        )
        set_account(book, "a", CHEAP, DEAR, *fills, *reports)
        assert gains(tool) == (-1500, 1600, 0)

    def test_a_sale_that_the_history_lacks_leaves_the_year_incomplete(self, book, tool):
        set_account(book, "a", CHEAP, realized("2025-12-08", 20, "2024-03-04", 800))
        assert not complete(tool)

    def test_a_vest_keeps_the_pay_in_its_basis(self, book, tool):
        vest = row("vest", "2025-05-05", "ACME", shares=50, price=60)
        set_account(book, "a", vest, SALE, realized("2025-12-08", 50, "2025-05-05", 0))
        assert gains(tool) == (500, 0, 0)


class TestAdvice:
    def test_a_sale_the_size_of_a_losing_lot_is_doubted_until_confirmed(self, book, tool):
        set_account(book, "a", CHEAP, DEAR, IMPORTED_SALE, complete_through="2026-03-13")
        set_price(book, 70)
        assert not complete(tool)
        assert [lot["status"] for lot in tool("tax harvest").data] == ["unknown"]
        tool("account confirm a --lots").ok()
        assert (gains(tool), complete(tool)) == ((0, 1500, 0), True)
        assert [lot["status"] for lot in tool("tax harvest").data] == ["clear"]

    @pytest.mark.parametrize(
        "rows",
        [
            [IMPORTED_SALE, left("2025-12-15", ("2025-05-05", 50, 5000))],
            [IMPORTED_SALE, row("balance", "2025-12-15", "ACME", shares=50, basis=5000)],
            [IMPORTED_SALE, realized("2025-12-08", 50, "2024-03-04", 2000)],
            [IMPORTED_SALE + ", lot: 2024-03-04"],
            [sell("2025-12-08", 30, 70, id="b0123456789ab")],
            [sell("2025-12-08", 50, 120, id="b0123456789ab")],
        ],
        ids=["lots", "total", "report", "named", "another size", "no loss"],
    )
    def test_no_doubt_is_left(self, book, tool, rows):
        set_account(book, "a", CHEAP, DEAR, *rows)
        assert complete(tool)

    @pytest.mark.parametrize(
        ("price", "others", "status"),
        [
            (101, [], "clear"),
            (99, [], "unknown"),
            # December's sale may have lost $30 a share, which would make these cost $105.
            (101, [buy("2025-12-22", 10, 75)], "unknown"),
        ],
    )
    def test_a_sale_over_the_cost_of_every_lot_holds_back_no_purchase(
        self, book, tool, price, others, status
    ):
        rows = buy("2024-03-04", 100, 40), DEAR, IMPORTED_SALE, *others, sell("2026-03-09", 10, price)
        set_account(
            book, "a", row("deposit", "2024-01-02", amount=20000), *rows, complete_through="2026-03-15"
        )
        set_price(book, 100)
        assert not complete(tool)
        assert tool("trade check buy ACME 1 --account a").data["wash"]["status"] == status


class TestDividends:
    @staticmethod
    def paid(day, symbol="ACME"):
        return row("dividend", day, symbol, amount=50, id="b0123456789ac")

    def test_one_on_shares_never_bought_doubts_later_sales(self, book, tool):
        set_account(book, "a", self.paid("2025-03-17"), DEAR, SALE)
        assert not complete(tool)

    def test_a_count_that_agrees_settles_it(self, book, tool):
        set_account(
            book, "a", self.paid("2025-03-17"), DEAR, SALE, row("balance", "2025-12-15", "ACME", shares=0)
        )
        assert complete(tool)

    def test_after_a_full_sale_from_a_sweep_or_under_a_new_name_it_is_ordinary(self, book, tool):
        rename = row("rename", "2026-02-02", "ACME", to="NEWC")
        late, sweep, renamed = (
            self.paid("2025-12-29"),
            self.paid("2025-06-30", "SPAXX"),
            self.paid("2025-07-01", "NEWC"),
        )
        set_account(
            book, "a", DEAR, sweep.replace("9ac", "9ad"), renamed.replace("9ac", "9ae"), SALE, late, rename
        )
        assert "dividend from" not in tool("position list").ok().out + tool("validate").out


PUT = "ACME 2025-10-17 50 put"
ASSIGNED = (
    row("sell_to_open", "2025-09-02", contract=PUT, contracts=1, price=2),
    row("assigned", "2025-10-17", contract=PUT),
    buy("2025-10-17", 100, 50),
)


@pytest.mark.parametrize(
    ("stated", "gain", "is_complete"),
    [
        (row("balance", "2025-11-03", "ACME", shares=100, basis=5000), 1200, True),
        (left("2025-11-03", ("2025-10-17", 100, 5000)), 1200, True),
        (left("2025-11-03", ("2025-10-17", 100, 4800)), 1200, True),
        (left("2025-11-03", ("2025-10-17", 100, 4500)), 1500, True),
        (realized("2025-12-01", 100, "2025-10-17", 4800), 1200, True),
        (realized("2025-12-01", 100, "2025-10-17", 5000), 1200, False),
    ],
)
def test_a_basis_stated_at_the_strike_does_not_lose_the_premium(book, tool, stated, gain, is_complete):
    set_account(book, "a", *ASSIGNED, stated, sell("2025-12-01", 100, 60), complete_through="2026-03-13")
    assert (gains(tool), complete(tool)) == ((gain, 0, 0), is_complete)


@pytest.mark.parametrize("acquired", ["2025-01-20", "2025-05-05"])
def test_inherited_shares_stay_long_term_though_a_report_dates_them_by_their_arrival(book, tool, acquired):
    keys = {"received_as": "inheritance", "acquired": "2025-01-20", "value": 1500}
    inherited = row("transfer_in", "2025-05-05", "ACME", shares=10, **keys)
    set_account(book, "a", inherited, sell("2025-06-02", 10, 200), realized("2025-06-02", 10, acquired, 1500))
    assert (gains(tool), complete(tool)) == ((0, 500, 0), True)
