"""Split days, cash in lieu, spin-offs, transfers in pieces, gifts and inheritances, as typed."""

import pytest
from support import write
from support.ledgers import buy, gains, lots, row, sell, set_account, set_price


def is_complete(tool, year=2025):
    return tool("tax gains --year", year).data["complete"]


def closes(book, symbol, *days):
    write(book, {f"holdings/prices/{symbol}.csv": "\n".join(["date,close", *days, ""])})


class TestSplitDay:
    SPLIT = row("split", "2025-06-09", "ACME", ratio=2)

    @pytest.mark.parametrize(("price", "gain", "left"), [(104, 16, "12 600"), (52, 8, "16 800")])
    def test_the_price_tells_old_shares_from_new(self, book, tool, price, gain, left):
        set_account(book, "a", buy("2025-06-02", 10, 100), sell("2025-06-09", 4, price), self.SPLIT)
        assert (gains(tool)[0], is_complete(tool)) == (gain, True)
        assert lots(tool) == [f"a ACME {left} 2025-06-02"]

    def test_with_no_price_near_it_stays_as_typed_and_is_doubted(self, book, tool):
        set_account(book, "a", buy("2021-06-02", 10, 100), sell("2025-06-09", 4, 60), self.SPLIT)
        assert (lots(tool), is_complete(tool)) == (["a ACME 12 600 2021-06-02"], False)

    def test_the_shares_held_before_settle_it(self, book, tool):
        split = row("split", "2025-06-09", "ACME", ratio=2, shares=6)
        set_account(book, "a", buy("2021-06-02", 10, 100), sell("2025-06-09", 4, 60), split)
        assert (gains(tool)[1], is_complete(tool)) == (-160, True)


class TestCashInLieu:
    CASH = row("cash_in_lieu", "2025-06-12", "ACME", amount=25)

    @pytest.mark.parametrize("size", [{"added": 7}, {"ratio": "'3:2'"}])
    @pytest.mark.parametrize("paid", ["2025-06-09", "2025-06-12"])
    def test_after_a_split(self, book, tool, size, paid):
        cash = row("cash_in_lieu", paid, "ACME", amount=25)
        set_account(book, "a", buy("2024-03-04", 15, 60), cash, row("split", "2025-06-09", "ACME", **size))
        assert (gains(tool), is_complete(tool)) == ((0, 5, 0), True)
        assert lots(tool) == ["a ACME 22 880 2024-03-04"]

    def test_after_a_reverse_split(self, book, tool):
        split = row("split", "2025-06-09", "ACME", shares=105, added=-95)
        set_account(book, "a", buy("2025-03-04", 105, 10), split, self.CASH)
        assert (gains(tool), lots(tool)) == ((-25, 0, 0), ["a ACME 10 1000 2025-03-04"])

    def test_a_count_that_fits_several_ratios_is_doubted_until_a_price_tells(self, book, tool):
        split = row("split", "2025-06-09", "ACME", shares=25, added=-23)
        set_account(book, "a", buy("2025-03-04", 25, 10), split, self.CASH)
        assert not is_complete(tool)
        closes(book, "ACME", "2025-06-10,51")
        assert (gains(tool), is_complete(tool)) == ((-25, 0, 0), True)

    def test_after_a_merger_into_a_company_already_held(self, book, tool):
        merger = row("merger", "2025-06-09", "OLD", to="ACME", ratio="0.55")
        set_account(book, "a", buy("2023-01-03", 3, 1), buy("2025-03-04", 10, 22, "OLD"), merger, self.CASH)
        assert (gains(tool), is_complete(tool)) == ((5, 0, 0), True)
        assert sorted(lots(tool)) == ["a ACME 3 3 2023-01-03", "a ACME 5 200 2025-03-04"]

    @pytest.mark.parametrize("paid", ["2025-06-06", "2025-06-12", "2025-07-14"])
    def test_the_brokers_report_dates_it_by_the_split(self, book, tool, paid):
        report = row(
            "realized", "2025-06-09", "ACME", shares=0.5, acquired="2024-03-04", proceeds=25, basis=20
        )
        rows = row("split", "2025-06-09", "ACME", added=7), row("cash_in_lieu", paid, "ACME", amount=25)
        set_account(book, "a", buy("2024-03-04", 15, 60), *rows, report)
        assert (gains(tool), is_complete(tool)) == ((0, 5, 0), True)
        assert len(tool("tax gains --year 2025 --csv").out.splitlines()) == 2

    def test_it_stays_in_its_year_when_the_split_is_dated_in_the_next(self, book, tool):
        cash, split = (
            row("cash_in_lieu", "2025-12-31", "ACME", amount=25),
            row("split", "2026-01-05", "ACME", added=7),
        )
        other = (
            buy("2024-03-04", 2, 10, "B"),
            sell("2025-06-02", 1, 110, "B"),
            sell("2026-01-02", 1, 1010, "B"),
        )
        set_account(book, "a", buy("2024-03-04", 15, 60), *other, cash, split)
        assert (gains(tool), gains(tool, 2026)) == ((0, 105, 0), (0, 1000, 0))

    def test_with_no_action_it_is_doubted(self, book, tool):
        set_account(book, "a", buy("2024-03-04", 15, 60), self.CASH)
        assert not is_complete(tool)


class TestSpinOff:
    HELD = (buy("2024-03-04", 100, 100), buy("2024-05-06", 10, 50, "ELSE"))
    SPUN = row("spinoff", "2025-04-07", to="KID", new_shares=25)
    SOLD = sell("2025-09-02", 100, 90)

    def test_any_holding_may_be_the_parent(self, book, tool):
        set_account(book, "a", *self.HELD, self.SPUN, self.SOLD)
        assert not is_complete(tool)

    def test_the_first_closes_give_the_parent_and_the_share(self, book, tool):
        set_account(book, "a", *self.HELD, self.SPUN, self.SOLD)
        closes(book, "ACME", "2025-04-04,101", "2025-04-07,80")
        closes(book, "KID", "2025-04-07,80")
        assert (gains(tool), is_complete(tool)) == ((0, 1000, 0), True)
        assert "a KID 25 2000 2024-03-04" in lots(tool)

    def test_the_new_companys_lots_give_them(self, book, tool):
        stated = row("opening", "2025-10-01", "KID", shares=25, basis=2000, acquired="2024-03-04")
        set_account(book, "a", *self.HELD, self.SPUN, self.SOLD, stated)
        assert (gains(tool), is_complete(tool)) == ((0, 1000, 0), True)

    def test_another_accounts_row_gives_them(self, book, tool):
        set_account(book, "a", *self.HELD, self.SPUN, self.SOLD)
        typed = row("spinoff", "2025-04-07", "ACME", to="KID", ratio="'1:4'", basis_share="20%")
        set_account(book, "b", buy("2024-03-04", 4, 100), typed)
        assert (gains(tool), is_complete(tool)) == ((0, 1000, 0), True)


class TestTransfers:
    @pytest.mark.parametrize(("out", "into"), [([30], [20, 10]), ([12, 18], [30]), ([12, 18], [5, 25])])
    def test_in_pieces(self, book, tool, out, into):
        leaving = (
            row("transfer_out", f"2025-05-0{5 + n}", "ACME", shares=each) for n, each in enumerate(out)
        )
        arriving = (
            row("transfer_in", f"2025-05-0{6 + n}", "ACME", shares=each) for n, each in enumerate(into)
        )
        set_account(book, "a", buy("2024-03-04", 14, 40), buy("2025-03-04", 16, 45), *leaving)
        set_account(book, "b", *arriving, sell("2025-08-04", 30, 50))
        assert (gains(tool), is_complete(tool)) == ((80, 140, 0), True)

    @pytest.mark.parametrize(("new", "gain"), [(20, -200), (23, None)])
    def test_a_whole_holding_that_comes_back_as_another_count(self, book, tool, new, gain):
        both = (
            row("transfer_in", "2025-03-03", "ACME", shares=new),
            row("transfer_out", "2025-03-03", "ACME", shares=300),
        )
        set_account(book, "a", buy("2025-01-06", 300, 2), *both, sell("2025-06-02", new, 20))
        assert (gains(tool)[0], is_complete(tool)) == (gain or 0, gain is not None)


class TestGifts:
    @staticmethod
    def given(**keys):
        keys = {"shares": 100, "basis": 10000, "acquired": "2020-02-03", **keys}
        return row("transfer_in", "2025-03-03", "ACME", received_as="gift", **keys)

    @pytest.mark.parametrize(("price", "short", "long"), [(120, 0, 2000), (70, -1000, 0), (90, 0, 0)])
    def test_the_example_of_publication_551(self, book, tool, price, short, long):
        set_account(book, "a", self.given(value=8000), sell("2025-06-02", 100, price))
        assert (gains(tool), is_complete(tool)) == ((short, long, 0), True)

    @pytest.mark.parametrize(("price", "losses"), [(90, []), (70, [1000])])
    def test_a_harvest_counts_the_loss_from_the_value(self, book, tool, price, losses):
        set_account(book, "a", self.given(value=8000))
        set_price(book, price)
        assert [each["loss"] for each in tool("tax harvest").data] == losses

    def test_a_harvest_asks_for_the_value(self, book, tool):
        set_account(book, "a", self.given())
        set_price(book, 70)
        assert "depends on what it was worth" in " ".join(tool("tax harvest --format text").out.split())

    def test_the_value_follows_a_split_and_a_part_sold(self, book, tool):
        split = row("split", "2025-04-01", "ACME", ratio=2)
        set_account(book, "a", self.given(value=8000), split, sell("2025-06-02", 50, 35))
        assert gains(tool) == (-250, 0, 0)

    def test_a_gift_worth_more_than_it_cost_has_one_basis(self, book, tool):
        set_account(book, "a", self.given(value=15000), sell("2025-06-02", 100, 70))
        assert gains(tool) == (0, -3000, 0)

    @pytest.mark.parametrize(("price", "complete"), [(120, True), (70, False)])
    def test_only_a_loss_needs_the_value(self, book, tool, price, complete):
        set_account(book, "a", self.given(), sell("2025-06-02", 100, price))
        assert is_complete(tool) is complete

    def test_an_inheritance_is_long_term_at_once_and_washes_nothing(self, book, tool):
        keys = {"shares": 10, "value": 900, "acquired": "2025-02-20", "received_as": "inheritance"}
        loss = (buy("2025-01-06", 5, 100), sell("2025-02-24", 5, 90))
        set_account(
            book, "a", *loss, row("transfer_in", "2025-03-03", "ACME", **keys), sell("2025-03-04", 10, 95)
        )
        assert gains(tool) == (-50, 50, 0)
        assert "10 sh ACME,INHERITED,03/04/2025,950.00,900.00" in tool("tax gains --year 2025 --csv").out
