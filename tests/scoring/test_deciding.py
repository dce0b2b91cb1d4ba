"""`decide`, `verdicts`, and what a verdict sets off. The review is of Sunday 2026-03-15."""

from datetime import date
from decimal import Decimal

import pytest
from support import account, facts_of, git, replace, score, set_hook, snapshot, spots, write

from tool.book import runs
from tool.book.reader import Book
from tool.book.verdicts import verdicts_of
from tool.portfolio.holdings import load_household
from tool.portfolio.prices import Prices
from tool.scoring.review import Review
from tool.scoring.verdict_notes import Refusal, standing_refusals, unexplained_trades

RUN = "2026-03-15-weekly"
FILE = f"reviews/{RUN}/verdicts.yaml"
DEPOSIT = "date: 2026-01-05, type: deposit, amount: 50000"
LOSER = "date: 2026-01-06, type: buy, symbol: ACME, shares: 10, price: 120"
SCORES = {"TRIM": (3, 3, 3, 3), "EXIT": (1, 1, 1, 1), "HOLD": (5, 5, 5, 5), "BUY_MORE": (9, 9, 9, 9)}


def trade(day, side, symbol, shares=4, price=100):
    return f"date: 2026-{day}, type: {side}, symbol: {symbol}, shares: {shares}, price: {price}"


def append(path, text):
    path.write_text(path.read_text() + text)


def add(book, *rows, name="main"):
    append(book / f"holdings/accounts/{name}.yaml", "".join(f"  - {{{row}}}\n" for row in rows))


@pytest.fixture
def on(monkeypatch):
    return lambda day: monkeypatch.setenv("TOOL_NOW", f"2026-{day}")


@pytest.fixture
def review(book, tool, on):
    """ACME is at a loss, BOLT at a gain, and FUND is a core holding at a loss. Each closes at $100."""
    rows = DEPOSIT, LOSER, trade("01-06", "buy", "BOLT", 10, 80), trade("01-06", "buy", "FUND", 10, 110)
    write(
        book,
        {
            "holdings/accounts/main.yaml": account(*rows),
            "holdings/symbols/FUND.yaml": "role: core",
            "theses/t.yaml": "title: T\nsymbols: [ACME, BOLT]",
            **{f"holdings/prices/{each}.csv": "date,close\n" for each in ("ACME", "BOLT", "FUND")},
        },
    )

    def run(day="03-15", acme="TRIM", bolt="BUY_MORE", *, close=100, final=True):
        on(day)
        friday = date.fromordinal(date.fromisoformat(f"2026-{day}").toordinal() - 2)
        for symbol, price in (("ACME", close), ("BOLT", 100), ("FUND", 100)):
            append(book / f"holdings/prices/{symbol}.csv", f"{friday},{price}\n")
        folder = book / "reviews" / tool("review gather --offline").data["run"]
        score(folder, "ACME", *SCORES[acme])
        score(folder, "BOLT", *SCORES[bolt])
        if final:
            tool("review finalize").ok()
        return runs.Run(Book(book), folder.name)

    return run


def barred(tool, *more):
    rows = tool("tax harvest", *more).ok().json["meta"]["do_not_buy"]
    return [(row["symbol"], row["through"], row["followed_in"]) for row in rows]


def read(book):
    return {
        symbol: (each.verdict, each.why) for symbol, each in verdicts_of(runs.Run(Book(book), RUN)).items()
    }


class TestDecide:
    def test_it_commits_that_file_alone_and_leaves_the_seal(self, book, tool, review):
        review()
        write(book, {"policy/calendar.yaml": "events: []"})
        git(book, "add", "policy")
        why = 'Tax: "too" high, #1 {reason} \N{ROCKET}'
        tool("decide acme refuse --why", why).ok()
        assert read(book) == {"ACME": ("refused", why)}
        assert git(book, "show", "--name-only", "--format=") == FILE
        assert git(book, "status", "--porcelain").endswith("policy/calendar.yaml")
        assert spots(book, everything=True) == []

    def test_the_same_again_is_no_new_commit_and_another_replaces_it(self, book, tool, review):
        review()
        tool("decide ACME follow").ok()
        before = snapshot(book)
        tool("decide ACME follow").ok()
        assert snapshot(book) == before
        assert tool("decide ACME defer --why Later").data["replaced"] == "followed"
        assert read(book) == {"ACME": ("deferred", "Later")}

    @pytest.mark.parametrize(
        ("before", "after"),
        [
            ("# mine", "# mine\n@\n"),
            ("{}\n", "{@}\n"),
            ("{BOLT: follow} # mine\n", "{@, BOLT: follow} # mine\n"),
            ("\ufeffBOLT: follow # é\r\n# end\r\n", "\ufeffBOLT: follow # é\r\n@\r\n# end\r\n"),
            ("ACME:\nBOLT: follow\n", "@\nBOLT: follow\n"),
            (
                "BOLT:\n  verdict: defer\n  why: |\n    a\n\n",
                "BOLT:\n  verdict: defer\n  why: |\n    a\n@\n\n",
            ),
            (
                "acme: # first\n  verdict: defer\n  why: 'no #2' # last\n\n# next\nBOLT: follow\n",
                "# first\n@ # last\n\n# next\nBOLT: follow\n",
            ),
        ],
    )
    def test_what_was_typed_stays(self, book, tool, review, before, after):
        review()
        (book / FILE).write_bytes(before.encode())
        tool("decide ACME follow").ok()
        entry = "ACME: {verdict: followed, date: 2026-03-15}"
        assert (book / FILE).read_bytes().decode() == after.replace("@", entry)

    def test_refusals_change_nothing(self, book, tool, review):
        tool("decide ACME follow").refused("no_runs")
        review(final=False)
        tool("decide ACME follow").refused("run_open")
        tool("review finalize").ok()
        before = snapshot(book)
        assert "did you mean 'ACME'" in tool("decide ACM follow").refused("unknown_symbol")
        assert "--harvest" in tool("decide FUND follow").refused("no_decision")
        assert "--why" in tool("decide ACME refuse --why ' '").refused("usage", 2)
        set_hook(book, "exit 1")
        tool("decide ACME follow").refused("commit_refused")
        assert snapshot(book) == before

    def test_an_open_review_is_passed_over(self, tool, review):
        review()
        review("03-22", final=False)
        assert tool("decide ACME follow").data["run"] == RUN
        tool("decide ACME follow --run 2026-03-22").refused("run_open")


class TestValidate:
    @pytest.mark.parametrize(
        ("text", "expected"),
        [
            ("ACME: refuse\nbolt: {verdict: follow, date: 2026/3/16}", []),
            ("ACME:\n  verdict: folowed", ["2:12 invalid-value"]),
            ("ACME:\n  verdict: follow\n  wy: x", ["3:3 unknown-key"]),
            ("BOLT: follow\nACM: follow", ["2:1 stray-verdict"]),
            ("ACME: follow\nacme: refuse", ["2:1 stray-verdict"]),
            ("ACME: {verdict: follow, date: 2025-03-16}", ["1:31 stray-verdict"]),
        ],
    )
    def test_faults_are_placed_whether_committed_or_not(self, book, review, text, expected):
        review()
        write(book, {FILE: text})
        expected = [f"verdicts.yaml:{each}" for each in expected]
        assert spots(book) == expected
        git(book, "add", FILE)
        assert spots(book, staged=True) == expected
        git(book, "commit", "-m", "Verdicts")
        assert spots(book) == spots(book, everything=True) == expected

    def test_verdicts_on_an_open_review_are_not_read(self, book, tool, review):
        review(final=False)
        write(book, {FILE: "ACME: follow"})
        assert spots(book) == ["verdicts.yaml:1:1 idle-verdict"]
        assert barred(tool) == []

    def test_a_faulty_file_never_reads_as_clear(self, book, tool, review):
        review()
        write(book, {FILE: "ACME: folowed"})
        assert FILE in tool("trade check buy ACME 1 --account main").refused("invalid_book")


class TestDoNotBuy:
    """The first trading day is Monday, March 16, and 30 days on is April 15."""

    def test_a_followed_sale_bars_a_purchase_everywhere(self, book, tool, review):
        write(book, {"policy/tax.yaml": "identical: [[ACME, BOLT]]"})
        write(book, {"policy/policy.yaml": "targets: {ACME: 10%}"})
        review()
        assert barred(tool) == []
        assert "through 2026-04-15" in tool("decide ACME follow").data["warnings"][0]
        assert barred(tool) == [("ACME", "2026-04-15", RUN), ("BOLT", "2026-04-15", RUN)]
        wash = tool("trade check buy BOLT 1 --account main").data["wash"]
        assert (wash["status"], wash["clears_on"]) == ("unknown", "2026-04-16")
        run = review("03-22")
        assert facts_of(book)["BOLT/wash_days"]["value"] == 25
        bolt = Review.of(run).decisions.decisions[1]
        assert (bolt.action, [each.cause for each in bolt.causes]) == ("HOLD", ["wash_sale"])
        tool("account confirm main").ok()
        assert [each for each in tool("trade plan").data["trades"] if each["side"] == "buy"] == []

    def test_it_ends_with_the_window_and_is_unknown_before_the_verdict(self, tool, review, on):
        review()
        on("03-18")
        tool("decide ACME follow").ok()
        assert barred(tool, "--date", "2026-03-17") == []
        on("04-17")
        assert barred(tool) == [("ACME", "2026-04-17", RUN)]
        on("04-18")
        assert barred(tool) == []

    @pytest.mark.parametrize(("price", "expected"), [(100, [("ACME", "2026-04-18", None)]), (130, [])])
    def test_the_real_sale_replaces_it(self, book, tool, review, on, price, expected):
        review()
        tool("decide ACME follow").ok()
        add(book, trade("03-19", "sell", "ACME", 4, price))
        on("03-20")
        assert barred(tool) == expected

    def test_an_earlier_sale_does_not_and_the_symbol_is_listed_once(self, book, tool, review):
        add(book, trade("03-02", "sell", "ACME"))
        review()
        tool("decide ACME follow").ok()
        assert barred(tool) == [("ACME", "2026-04-15", RUN)]
        assert tool("trade check buy ACME 9 --account main").data["wash"]["disallowed"] == 80

    @pytest.mark.parametrize(
        ("action", "complete", "count"), [("TRIM", 17, 0), ("TRIM", 16, 1), ("EXIT", 17, 1)]
    )
    def test_a_sale_in_another_account(self, book, tool, review, on, action, complete, count):
        write(book, {"holdings/accounts/ira.yaml": account(DEPOSIT, LOSER, kind="ira")})
        review(acme=action)
        tool("decide ACME follow").ok()
        add(book, trade("03-17", "sell", "ACME"), name="ira")
        append(book / "holdings/accounts/main.yaml", f"complete_through: 2026-03-{complete}\n")
        on("03-18")
        assert len(barred(tool)) == count

    def test_a_later_recovery_does_not_clear_it(self, book, tool, review, on):
        review()
        tool("decide ACME follow").ok()
        append(book / "holdings/prices/ACME.csv", "2026-03-20,130\n")
        on("03-21")
        assert barred(tool) == [("ACME", "2026-04-15", RUN)]

    @pytest.mark.parametrize("call", ["BOLT follow", "ACME refuse --why No", "ACME defer --why Later"])
    def test_a_gain_or_no_sale_starts_none(self, tool, review, call):
        review(bolt="EXIT")
        tool(f"decide {call}").ok()
        assert barred(tool) == []

    def test_nor_does_a_sheltered_loss(self, book, tool, review):
        replace(book / "holdings/accounts/main.yaml", "taxable", "ira")
        review()
        assert tool("decide ACME follow").data["do_not_buy"] == []

    def test_an_unknown_basis_and_a_harvest_do(self, book, tool, review):
        add(book, "date: 2026-01-07, type: transfer_in, symbol: BOLT, shares: 1")
        review(bolt="EXIT")
        tool("decide BOLT follow").ok()
        tool("decide FUND follow --harvest").ok()
        assert [row[0] for row in barred(tool)] == ["BOLT", "FUND"]


@pytest.mark.parametrize(("call", "is_complete"), [("follow", False), ("refuse --why No", True)])
def test_a_promised_sale_may_have_named_the_lot_that_the_review_did(
    book, tool, review, on, call, is_complete
):
    add(book, trade("01-07", "buy", "ACME", 10, 150))
    review()
    tool(f"decide ACME {call}").ok()
    add(book, trade("03-17", "sell", "ACME", 3))
    on("03-18")
    assert tool("tax gains").data["complete"] == is_complete


class TestTrades:
    def test_each_is_matched_or_listed(self, book, tool, review, on):
        review()
        tool("decide ACME refuse --why Cheap").ok()
        tool("decide BOLT follow").ok()
        assert [row["outcome"] for row in tool("verdicts").data["verdicts"]] == [None, "awaited"]
        add(
            book,
            *[trade("03-16", "buy", "BOLT", 2)] * 2,
            trade("03-17", "sell", "ACME"),
            trade("03-18", "reinvest", "ACME", 1),
            trade("03-18", "vest", "BOLT", 1),
            trade("03-18", "buy", "FUND", 1) + ", reinvested: true",
            trade("03-19", "sell", "BOLT", 1),
            trade("04-15", "buy", "BOLT", 3),
        )
        on("04-16")
        data = tool("verdicts").data
        assert [(row["date"], row["fit"]) for row in data["trades"]] == [
            ("2026-04-15", "no_verdict"),
            ("2026-03-19", "against"),
            ("2026-03-17", "against"),
        ]
        assert [(each["side"], each["shares"]) for each in data["verdicts"][1]["trades"]] == [
            ("sell", 1),
            ("buy", 4),
        ]

    @pytest.mark.parametrize(("time", "outcome"), [("08:00", "traded"), ("18:00", "not_traded")])
    def test_one_on_the_day_of_the_review(self, book, tool, review, on, time, outcome):
        review()
        on(f"03-16T{time}")
        score(book / "reviews" / tool("review gather --offline").data["run"], "BOLT", *SCORES["BUY_MORE"])
        tool("review finalize --allow-unscored").ok()
        tool("decide BOLT follow").ok()
        add(book, trade("03-16", "buy", "BOLT"))
        on("04-16")
        assert tool("verdicts").data["verdicts"][0]["outcome"] == outcome

    def test_a_report_gets_the_new_ones_and_those_imported_late(self, book, tool, review, on):
        path = book / "holdings/accounts/main.yaml"
        path.write_text("complete_through: 2026-03-13\n" + path.read_text())
        review()
        tool("decide ACME refuse --why Cheap").ok()
        add(book, trade("03-16", "buy", "FUND"))
        replace(path, "through: 2026-03-13", "through: 2026-03-17")
        review("03-22")
        add(book, trade("03-18", "buy", "BOLT"), trade("03-24", "sell", "ACME"))
        replace(path, "through: 2026-03-17", "through: 2026-03-27")
        on("03-29")
        notes = unexplained_trades(Book(book), load_household(Book(book), date(2026, 3, 29)))
        assert [list(row.values()) for row in notes] == [
            ["2026-03-18", "main", "buy", "BOLT", Decimal(4), "no verdict"],
            ["2026-03-24", "main", "sell", "ACME", 4, "against your verdict: you refused TRIM on 2026-03-15"],
        ]


class TestStandingRefusals:
    @pytest.fixture(autouse=True)
    def refused(self, tool, review):
        review()
        tool("decide ACME refuse --why Cheap").ok()

    @staticmethod
    def standing(run):
        return standing_refusals(Prices(run.book, run.date), Review.of(run))

    def test_it_stands_for_eight_weeks(self, review):
        expected = {"ACME": Refusal(RUN, date(2026, 3, 15), "TRIM", "Cheap")}
        assert self.standing(review("05-03")) == expected
        assert self.standing(review("05-10", final=False)) == {}

    def test_another_action_ends_it_for_good(self, review):
        assert self.standing(review("03-22", acme="EXIT")) == {}
        assert self.standing(review("03-29", final=False)) == {}

    def test_so_does_a_large_move(self, review):
        assert self.standing(review("03-22", close=80, final=False)) == {}

    def test_so_does_a_later_verdict(self, tool, review):
        review("03-22")
        tool("decide ACME defer --why Unsure").ok()
        assert self.standing(review("03-29", final=False)) == {}

    def test_a_backdated_review_does_not_see_a_later_one(self, book, tool, on):
        on("03-25")
        tool("decide ACME refuse --why Still").ok()
        name = tool("review gather --offline --date 2026-03-18").data["run"]
        score(book / "reviews" / name, "ACME", *SCORES["TRIM"])
        assert self.standing(runs.Run(Book(book), name)) == {}
