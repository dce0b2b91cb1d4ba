"""Whatever gives a year's tax has the same doubts of it. ACME is at a sure loss of $2,000, and today is 2026-03-15."""

import pytest
from support import price_file, write
from support.ledgers import buy, row, sell, set_account

DEPOSIT = row("deposit", "2025-01-02", amount=50000)
HELD = buy("2025-01-06", 100, 110)


def opening(day):
    return row("opening", day, "ACME", shares=100, basis=11000, acquired="2025-01-06")


def bolt(paid, sold):
    return buy("2025-01-06", 10, paid, "BOLT"), sell(sold, 10, 100, "BOLT")


def may_differ(warnings):
    return [each for each in warnings if "may differ" in each]


@pytest.fixture
def hold(book):
    def given(*rows):
        closes = price_file(
            dict.fromkeys(["2025-01-06", "2025-10-06", "2026-01-05"], 100) | {"2026-03-13": 90}
        )
        write(book, {f"holdings/prices/{symbol}.csv": closes for symbol in ("ACME", "BOLT")})
        set_account(book, "a", *rows, complete_through="2026-03-13")

    return given


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([DEPOSIT, HELD, *bolt(110, "2025-10-06")], None),
        ([DEPOSIT, HELD, *bolt(1100, "2026-01-05")], "but this trade is at $1,100.00"),
        ([DEPOSIT, HELD, *bolt(1100, "2025-10-06")], "the carryover rests on gains in doubt in 2025"),
        ([opening("2026-01-20")], "a starts from its holdings of 2026-01-20"),
        (
            [opening("2025-09-02"), sell("2025-10-06", 10, 100)],
            "the carryover rests on gains in doubt in 2025",
        ),
        ([opening("2025-12-31")], None),
    ],
    ids=["none", "mistyped", "mistyped last year", "late start", "late start last year", "start of the year"],
)
def test_each_gives_the_same_doubt_and_the_sure_loss_is_still_harvested(hold, tool, rows, cause):
    hold(*rows)
    gains = tool("tax gains").data
    doubts = gains["doubts"]
    assert [cause in each for each in doubts] == ([True] if cause else [])
    assert gains["complete"] == (not cause)

    harvest = tool("tax harvest").json
    assert may_differ(harvest["meta"]["warnings"]) == [
        f"The saving may differ, because {each}." for each in doubts
    ]
    assert [lot["status"] for lot in harvest["data"]] == ["clear"]

    check = tool("trade check sell ACME 10 --account a").data
    assert may_differ(check["warnings"]) == [f"The tax may differ, because {each}." for each in doubts]
    assert check["wash"]["status"] == "clear"

    plan = tool("trade plan --harvest").data
    assert [f"{each['cause']}; {each['remedy']}" for each in plan["doubts"]] == doubts
    assert [(each["side"], each["symbol"]) for each in plan["trades"]] == [("sell", "ACME")]


def test_a_stated_carryover_settles_the_earlier_year(hold, book, tool):
    hold(DEPOSIT, *bolt(1100, "2025-10-06"))
    write(book, {"policy/tax.yaml": "carryover: {2026: {short_term: 0}}\n"})
    assert [tool("tax gains --year", year).data["complete"] for year in (2025, 2026)] == [False, True]


def test_a_review_doubts_the_years_gains_and_the_saving_but_not_the_loss(hold, tool):
    hold(opening("2026-01-20"))
    tool("review gather --offline").ok()
    ids = "tax/short_term", "tax/harvest_saving", "tax/harvestable_loss"
    doubted = ["starts from its holdings" in tool("fact show", id).ok().out for id in ids]
    assert doubted == [True, True, False]
