"""The sleeves while things move: splits, half-made trades, slippage, and figures that age between runs."""

from decimal import Decimal

import pytest
import yaml
from support import account, git, replace, write
from support.cards import ACCOUNT, DAYS, FRIDAY, TUESDAY, Card, ending_at, trades

MONDAY = "2025-10-13"
OLD = "holdings/symbols/OLD.yaml"
START = (
    "type: deposit, amount: 94000",
    "type: buy, symbol: OLD, shares: 600, price: 90",
    "type: buy, symbol: PAL, shares: 200, price: 50",
)


def record(book, *rows, start=START, through=FRIDAY):
    dated = (f"date: 2025-01-06, {row}" for row in start)
    write(book, {ACCOUNT: account(*dated, *rows, complete_through=through)})


def sold(shares, price=100):
    return f"date: {FRIDAY}, type: sell, symbol: OLD, shares: {shares}, price: {price}"


def split(day, ratio):
    return f"date: {day}, type: split, symbol: OLD, ratio: '{ratio}'"


def close(book, symbol, *rows):
    """Each row is a date, a close and a split."""
    path = book / f"holdings/prices/{symbol}.csv"
    path.write_text(path.read_text() + "".join("{},,,,{},,,{}\n".format(*row.split(",")) for row in rows))


@pytest.fixture
def tuesday(swing, monkeypatch):
    """Moves on to Tuesday morning, with no price changed but those given."""

    def move(**monday):
        monkeypatch.setenv("TOOL_NOW", f"{TUESDAY}T10:00")
        for symbol, price in {"OLD": 100, "PAL": 50, "NEW": 150}.items():
            close(swing, symbol, f"{FRIDAY},{price},", f"{MONDAY},{monday.get(symbol, f'{price},')}")

    return move


def commit(book, day):
    git(book, "add", "-A")
    git(book, "commit", "--no-verify", "-m", "Edit", f"--date={day}T12:00:00-04:00")


def pending(tool):
    return [(row["status"], row["shares"], row["left"]) for row in tool("sleeve status").data["pending"]]


def listed(status, key):
    return [row["id"] for row in status[key]]


def planned(plan):
    return trades(plan["today"] + plan["waiting"])


def test_a_split_after_the_last_close_changes_no_value(swing, tool):
    record(swing, split(FRIDAY, 2))
    assert tool("sleeve status").data["value"] == 100000
    for words in ("", "--price OLD=50"):
        plan = tool(f"sleeve plan --main NEW {words}").data
        assert planned(plan) == [(FRIDAY, "sell", "OLD", 1200), (TUESDAY, "buy", "NEW", 400)]
        # 1,200 at $50 less $54,000, at 24%.
        assert "realizes $6,000.00, and changes this year's tax by $1,440.00" in plan["notes"][0]
    assert "$50.00 after the split" in tool("sleeve status --price OLD=99").refused("usage", 2)
    assert tool("sleeve status --price OLD=50").data["past_your_price"] == []


def test_position_and_calendar_facts_are_todays(swing, tool, tuesday):
    write(
        swing,
        {
            OLD: "triggers: {emergency: [OLD/gain_pct < -8%, OLD/weight < 55%]}",
            "holdings/symbols/NEW.yaml": "next_earnings: 2025-10-15\ngates: [NEW/days_to_earnings > 3]",
        },
    )
    tool("review gather --depth light --offline").ok()
    assert tool("sleeve plan --main NEW --dry-run").code == 0
    tuesday(OLD="75,")
    # $45,000 on a cost of $54,000, and of $85,000.
    assert [row["text"] for row in tool("sleeve status").data["fired"]] == [
        "fired: OLD/gain_pct < -8%, at -16.67%",
        "fired: OLD/weight < 55%, at 52.94%",
    ]
    assert "at 1 day" in tool("sleeve plan --main NEW").json["data"]["objections"][0]["message"]


def test_a_runs_figure_is_used_only_while_it_holds(swing, tool, tuesday):
    write(swing, {OLD: "triggers: {downgrade: [tax/harvestable_loss > $1000]}"})
    tool("review gather --offline").ok()
    status = tool("sleeve status").data
    assert (status["from_runs"], status["unknown"]) == (
        [f"tax/harvestable_loss is from the run of {FRIDAY}."],
        [],
    )
    tuesday(OLD="75,")
    status = tool("sleeve status").data
    assert (listed(status, "unknown"), "Gather again" in status["from_runs"][0]) == (
        ["OLD/downgrade_1"],
        True,
    )


@pytest.mark.parametrize("written", [FRIDAY, MONDAY])
def test_only_a_new_figure_rearms_a_level_after_a_split(swing, tool, tuesday, written):
    write(swing, {OLD: "triggers: {emergency: [OLD/close < $90]}\n"})
    commit(swing, written)
    tuesday(OLD="50,2")
    record(swing, split(MONDAY, 2), through=MONDAY)
    write(swing, {OLD: "risks: [Tariffs.]\ntriggers: {emergency: [OLD/close < $55, OLD/close<$90.00]}\n"})
    for _ in ("edited", "committed"):
        status = tool("sleeve status").data
        assert (listed(status, "fired"), listed(status, "unknown")) == (
            ["OLD/emergency_1"],
            ["OLD/emergency_2"],
        )
        (swing / "notes.md").write_text(_)
        commit(swing, TUESDAY)


def test_an_old_level_that_is_first_committed_after_the_split_stays_unarmed(swing, tool, tuesday):
    commit(swing, FRIDAY)
    write(swing, {OLD: "triggers: {emergency: [OLD/close < $92, OLD/close < $55]}"})
    tuesday(OLD="50,2")
    record(swing, split(MONDAY, 2), through=MONDAY)

    def states():
        status = tool("sleeve status").data
        return listed(status, "unknown"), listed(status, "fired")

    assert states() == (["OLD/emergency_1"], ["OLD/emergency_2"])
    commit(swing, TUESDAY)
    assert states() == (["OLD/emergency_1"], ["OLD/emergency_2"])
    replace(swing / OLD, "92", "93")
    assert states() == ([], ["OLD/emergency_1", "OLD/emergency_2"])


def test_a_level_halved_on_the_day_of_the_split_waits_only_for_a_close(swing, tool, monkeypatch):
    write(swing, {OLD: "triggers: {entry: [OLD/close > $104]}"})
    commit(swing, "2025-10-09")
    record(swing, split(FRIDAY, 2))
    replace(swing / OLD, "104", "52")
    assert "no close since" in tool("sleeve status").data["unknown"][0]["text"]
    monkeypatch.setenv("TOOL_NOW", f"{FRIDAY}T17:00")
    close(swing, "OLD", f"{FRIDAY},53,2")
    assert listed(tool("sleeve status").data, "fired") == ["OLD/entry_1"]


@pytest.mark.parametrize(
    ("rows", "monday", "expected"),
    [
        ([split(MONDAY, "1:10")], "1000,0.1", ("pending", 60, 60)),
        ([split(MONDAY, "1:3")], "300,0.333333", ("pending", 200, 200)),
        ([sold(100), split(MONDAY, 2)], "50,2", ("pending", 1200, 1000)),
        ([sold(600)], "50,2", ("done", 1200, 0)),
        ([], "50,2", ("unknown", 1200, None)),
    ],
)
def test_a_pending_sale_is_counted_in_todays_shares(swing, tool, tuesday, rows, monday, expected):
    tool("sleeve plan --main NEW").ok()
    tuesday(OLD=monday)
    record(swing, *rows, through=MONDAY)
    assert pending(tool)[0] == expected


def test_an_action_that_cannot_be_counted_is_not_called_expired(swing, tool, tuesday, monkeypatch):
    tool("sleeve plan --main NEW").ok()
    tuesday(OLD="50,2")
    monkeypatch.setenv("TOOL_NOW", "2025-12-01T10:00")
    assert [each[0] for each in pending(tool)] == ["unknown", "expired"]


def test_a_split_counts_once_and_for_a_purchase_too(swing, tool):
    record(swing, split(FRIDAY, 2))
    tool("sleeve plan --main NEW").ok()
    assert pending(tool) == [("pending", 1200, 1200), ("pending", 400, 400)]
    close(swing, "NEW", f"{FRIDAY},50,3")
    assert pending(tool)[1] == ("pending", 1200, 1200)


def test_an_action_without_shares_is_done_only_when_it_is_whole(swing, tool):
    card = Card(tool)
    card.write(actions__0__shares=None, actions__1__shares=None)
    tool("card finalize").ok()
    bought = f"date: {FRIDAY}, type: buy, symbol: NEW, price: 150, shares: "
    record(swing, sold(1), f"{bought}1")
    assert pending(tool) == [("pending", None, 599), ("pending", None, None)]
    record(swing, sold(600), f"{bought}400")
    assert pending(tool) == [("done", None, 0), ("done", None, 0)]


def test_a_card_hears_of_a_wash(swing, tool):
    start = (
        "type: deposit, amount: 106600",
        "type: buy, symbol: OLD, shares: 600, price: 110",
        "type: buy, symbol: PAL, shares: 200, price: 50",
        "type: buy, symbol: NEW, shares: 10, price: 200",
    )
    record(swing, "date: 2025-10-01, type: sell, symbol: NEW, shares: 10, price: 140", start=start)
    card = Card(tool)
    card.write(risk_check="Fine.")
    for page in ((card.folder / "overview.md").read_text(), tool("card finalize --limit 0").data["report"]):
        assert (
            "Buying NEW through 2025-10-31 may wash a loss: NEW was sold on 2025-10-01 at a loss of $600.00"
            in page
        )
        assert (
            "If all 600 OLD are sold: To keep the loss, do not buy OLD in any account through 2025-11-09"
            in page
        )


def test_slippage_resizes_the_purchase(swing, tool, tuesday):
    tool("sleeve plan --main NEW").ok()
    tuesday()
    record(swing, sold(600, "99.9"), through=MONDAY)
    # 60% of $99,940 is $59,964, which is 399.76 shares.
    assert pending(tool) == [("done", 600, 0), ("pending", 400, 399)]
    card = Card(tool, "NEW --trade --offline")
    assert [
        each["shares"] for each in yaml.safe_load((card.folder / "card.yaml").read_text())["actions"]
    ] == [399]
    assert "is pending, and cut to 399 shares" in (card.folder / "overview.md").read_text()
    record(swing, sold(600, "99.9"), f"date: {TUESDAY}, type: buy, symbol: NEW, shares: 399, price: 150")
    assert pending(tool)[1] == ("done", 400, 0)


def seats(tool):
    status = tool("sleeve status").data
    return [row["symbol"] for row in status["sleeves"][:2]], status["outside"]


@pytest.mark.parametrize("shares", [450, 550])
def test_a_half_sold_name_keeps_its_sleeve(swing, tool, shares):
    tool("sleeve plan --main NEW").ok()
    record(swing, sold(shares))
    for _ in range(2):
        assert seats(tool) == (["OLD", "PAL"], [])
        assert planned(tool("sleeve plan --main NEW").data) == [
            (FRIDAY, "sell", "OLD", 600 - shares),
            (TUESDAY, "buy", "NEW", 400),
        ]


def test_a_half_bought_name_is_no_scout_and_a_sale_is_finished(swing, tool, tuesday):
    tool("sleeve plan --main NEW").ok()
    tuesday()
    bought = f"date: {TUESDAY}, type: buy, symbol: NEW, price: 150, shares: "
    record(swing, sold(600), f"{bought}100", through=TUESDAY)
    assert seats(tool) == (["NEW", "PAL"], [])
    record(swing, sold(450), f"{bought}300", through=TUESDAY)
    assert seats(tool) == (["NEW", "PAL"], ["OLD"])
    assert planned(tool("sleeve plan --main NEW").data) == [
        (TUESDAY, "sell", "OLD", 150),
        ("2025-10-15", "buy", "NEW", 100),
    ]


def test_a_plan_that_drops_a_sale_says_so(swing, tool):
    tool("sleeve plan --main NEW").ok()
    record(swing, sold(500))
    notes = tool("sleeve plan --main NEW --scout OLD").data["notes"]
    assert "The earlier plan had 100 OLD left to sell. This one keeps them." in notes


def test_there_is_one_scout(swing, tool):
    card = Card(tool)
    card.write(actions__0__shares=500, actions__1__shares=320)
    assert card.broken() == ["beyond-sleeves"]
    sale = {**card.sound["actions"][0], "symbol": "PAL", "sleeve": "scout", "shares": 200}
    card.sound["actions"].append({**sale, "why": "Flat [PAL/timeframe]."})
    card.write(actions__0__shares=500, actions__1__shares=320)
    assert "beyond-sleeves" not in card.broken()


@pytest.mark.parametrize(("words", "left"), [("OLD NEW --trade", 0), ("OLD NEW", 2)])
def test_a_card_that_decides_on_no_trade_withdraws_the_plan(swing, tool, words, left):
    tool("sleeve plan --main NEW").ok()
    Card(tool, words).write(actions=None)
    report = tool("card finalize --limit 0").data["report"]
    assert (len(pending(tool)), "withdrawn" in report) == (left, not left)


def test_status_tells_of_a_stop_that_it_cannot_judge_or_that_your_price_is_past(swing, tool, monkeypatch):
    write(swing, {OLD: "triggers: {emergency: [OLD/close < $90, OLD/gain_pct < -8%]}"})
    assert tool("sleeve status --price OLD=91").data["past_your_price"] == []
    for now, unknown in ((FRIDAY, 0), ("2025-10-20", 2)):
        monkeypatch.setenv("TOOL_NOW", f"{now}T10:00")
        status = tool("sleeve status --price OLD=81").data
        assert (status["fired"], len(status["unknown"])) == ([], unknown)
        assert [row["text"] for row in status["past_your_price"]] == [
            "OLD/close < $90, at $81.00",
            "OLD/gain_pct < -8%, at -10%",
        ]


@pytest.mark.parametrize(
    ("role", "start", "note"),
    [
        (
            "cash",
            ("type: deposit, amount: 100000", "type: buy, symbol: FUND, shares: 100000, price: 1"),
            "NEW would be 0% of main, $60,000.00 short of the main sleeve's 60%: $70,000.00 beyond the cash sleeve "
            "is in FUND, and pays for nothing until sold.",
        ),
        # Of $200,000: $90,000 of cash, less the $60,000 sleeve and the $10,000 that the scout lacks, buys 133.
        (
            "core",
            (
                "type: deposit, amount: 194000",
                *START[1:],
                "type: buy, symbol: FUND, shares: 100000, price: 1",
            ),
            "NEW would be 9.98% of main, $100,050.00 short of the main sleeve's 60%: $100,000.00 is outside the "
            "sleeves, in FUND.",
        ),
    ],
)
def test_a_plan_says_why_it_falls_short(swing, tool, role, start, note):
    write(swing, {"holdings/symbols/FUND.yaml": f"role: {role}", "holdings/prices/FUND.csv": ending_at(1, 0)})
    record(swing, start=start)
    assert note in tool("sleeve plan --main NEW").data["notes"]


def test_one_fresher_or_older_file_does_not_take_over_the_rank(swing, tool):
    def ranks():
        return {row["symbol"]: (row["rank"], row["unranked"]) for row in tool("sleeve rank").data["names"]}

    close(swing, "PAL", f"{FRIDAY},65,")
    assert [ranks()[each][0] for each in ("NEW", "BAD", "PAL", "OLD")] == [1, 2, 3, 4]
    write(swing, {"holdings/prices/BAD.csv": ending_at(80, 0.1, DAYS[:-1])})
    assert ranks()["BAD"] == (None, "its last close is of 2025-10-08, not 2025-10-09")
    write(
        swing,
        {f"holdings/prices/{each}.csv": ending_at(100, 0.1, DAYS[:-9]) for each in ("OLD", "NEW", "BAD")},
    )
    assert ranks()["PAL"] == (None, f"too few of the tracklist have a close of {FRIDAY}")


def test_a_fraction_left_over_does_not_hold_a_sleeve(swing, tool):
    record(swing, start=("type: deposit, amount: 500", "type: buy, symbol: NEW, shares: 1.9, price: 150"))
    plan = tool("sleeve plan --main PAL").data
    # $215 less the $150 sleeve and the scout's $50 buys none today. With $150 more, it buys three.
    assert (planned(plan), plan["cash_after"]) == (
        [(FRIDAY, "sell", "NEW", 1), (TUESDAY, "buy", "PAL", 3)],
        Decimal(215),
    )


def test_a_rename_is_no_sale_and_keeps_the_name_in_its_sleeve(swing, tool):
    tool("sleeve plan --main NEW").ok()
    record(swing, f"date: {FRIDAY}, type: rename, symbol: PAL, to: PALS")
    assert [each["symbol"] for each in tool("sleeve status").data["sleeves"]] == ["OLD", "PALS", None]
    record(swing, f"date: {FRIDAY}, type: rename, symbol: OLD, to: OLDER")
    sale = tool("sleeve status").data["pending"][0]
    assert (sale["side"], sale["symbol"], sale["status"], sale["left"]) == ("sell", "OLDER", "pending", 600)
    assert {each["symbol"] for each in tool("sleeve rank").data["names"]} == {
        "OLDER",
        "NEW",
        "PAL",
        "BAD",
        "IPO",
    }


def test_the_last_hook_follows_a_rename(swing, tool, monkeypatch):
    tool("sleeve plan --main NEW").ok()
    card = Card(tool)
    card.write()
    tool("card finalize").ok()
    monkeypatch.setenv("TOOL_NOW", f"{TUESDAY}T10:00")
    record(swing, f"date: {TUESDAY}, type: rename, symbol: OLD, to: OLDER")
    run = tool("card new OLDER --offline").data["run"]
    assert f"| NO in {card.folder.name} |" in (swing / "reviews" / run / "report.md").read_text()


def test_a_price_in_doubt_passes_no_gate_and_gives_no_trade(swing, tool):
    replace(swing / "holdings/prices/NEW.csv", "2025-10-09,,,,150.00", "2025-10-09,,,,300.00")
    assert "list the split" in tool("sleeve plan --main NEW").refused("no_price")
    new = next(each for each in tool("sleeve rank").data["names"] if each["symbol"] == "NEW")
    assert any(each.startswith("NEW/gate_1 is not known to pass") for each in new["bars"])
    tool("card new NEW --offline").ok()
    desk = yaml.safe_load(next(swing.glob("reviews/*-card/inputs/desk.yaml")).read_text())
    assert [each.partition(":")[0] for each in desk["missing"]] == ["a firm price of NEW"]
