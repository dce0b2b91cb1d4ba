"""A final card's stops and rechecks, as the triage, `sleeve status` and the alerts watch them."""

from decimal import Decimal

import pytest
from support import account, git, price_rows, write
from support.cards import ACCOUNT, FRIDAY, Card, ending_at

from tool.automation.alerts import alerts_of
from tool.book import runs
from tool.book.reader import Book

WEEK = ("2025-10-10", "2025-10-13", "2025-10-14", "2025-10-15", "2025-10-16")
HELD = (
    "date: 2025-01-06, type: deposit, amount: 90000",
    "date: 2025-01-06, type: buy, symbol: AMD, shares: 200, price: 250",
)


class Trader:
    """Holds 200 AMD, which last closed at $270 after a rise of ten cents a day."""

    def __init__(self, book, tool, monkeypatch):
        self.book, self.tool, self._monkeypatch = book, tool, monkeypatch
        write(book, {"policy/policy.yaml": "tracklist: [AMD, NEW, PAL]\nlimits: {max_position: 80%}\n"})
        self.rows()
        self.closes()

    def rows(self, *rows):
        write(self.book, {ACCOUNT: account(*HELD, *rows, complete_through="2025-10-09")})

    def closes(self, *closes):
        """From the card's Friday on. It is then the evening of the last."""
        rows = price_rows(dict(zip(WEEK, closes, strict=False)))
        write(self.book, {"holdings/prices/AMD.csv": ending_at(270, 0.1) + rows})
        if closes:
            self._monkeypatch.setenv("TOOL_NOW", f"{WEEK[len(closes) - 1]}T18:00")

    def card(self, *recheck, names="AMD", **note):
        card = Card(self.tool, f"{names} --offline")
        depth = card.started["depth"]
        words = dict.fromkeys(("verdict", "reasons", "risk", "watch"), "So.")
        card.sound = {
            "depth": depth,
            "names": {
                each: {"hook": "NO", "why": f"See [{each}/timeframe].", **words, **note}
                for each in names.split()
            },
            "recheck": list(recheck),
            "scenarios": "So.",
        }
        if depth == "full":
            keys = (
                "regime",
                "market_context",
                "cross_view",
                "alignment",
                "warnings",
                "summary",
                "risk_check",
            )
            card.sound |= dict.fromkeys(keys, "So.")
        card.write()
        return self.tool("card finalize --limit 0").data["report"]

    def levels(self):
        """The triage and `sleeve status` agree."""
        gathered = self.tool("review gather --depth light --offline").data
        self.run = runs.Run(Book(self.book), gathered["run"])
        levels = self.tool("sleeve status").data["levels"]
        assert gathered["triage"]["levels"] == levels
        return levels

    def states(self):
        return [(each["symbol"], each["price"], each["state"], each["passed_on"]) for each in self.levels()]

    def alerts(self):
        return [text for key, text in alerts_of(self.run).standing.items() if "card" in key]


@pytest.fixture
def trader(swing, tool, monkeypatch):
    return Trader(swing, tool, monkeypatch)


def test_a_passed_stop_is_told_by_the_triage_the_status_and_the_alerts(trader, tool):
    assert "closes under $259.00" in trader.card("AMD/close < $259")
    trader.closes(265)
    assert (trader.states(), trader.alerts()) == ([("AMD", 259, "not_passed", None)], [])
    trader.closes(265, 242)
    assert trader.states() == [("AMD", 259, "passed", "2025-10-13")]
    told = "AMD closed at $242.00 on 2025-10-13, under the stop of $259.00"
    assert told in trader.alerts()[0]
    assert told in " ".join(tool("sleeve status --format text").out.split())
    assert told in tool(f"report {trader.run.name} --limit 0").data["report"].replace("**", "")


def test_a_level_crossed_between_two_triages_stays_passed(trader):
    trader.card("AMD/close < $259")
    trader.closes(265, 258.99, 255, 266)
    [level] = trader.levels()
    assert (level["passed_on"], level["passed_at"], level["last"]) == ("2025-10-13", Decimal("258.99"), 266)
    assert "last close is $266.00" in level["text"]


@pytest.mark.parametrize("condition", ["AMD/close < AMD/support", "AMD/support > AMD/close"])
def test_a_level_that_names_a_fact_keeps_the_cards_price(trader, condition):
    # Twenty days before the last close, at ten cents a day.
    assert "under $268.00" in trader.card(condition)
    trader.closes(268, 260, 262)
    assert trader.states() == [("AMD", 268, "passed", "2025-10-13")]


def test_a_split_restates_the_level_and_fires_nothing(trader):
    trader.card("AMD/close < $259")
    trader.rows("date: 2025-10-13, type: split, symbol: AMD, ratio: 2")
    trader.closes(268, 133)
    assert trader.states() == [("AMD", Decimal("129.5"), "not_passed", None)]
    trader.closes(268, 133, 129)
    assert trader.states() == [("AMD", Decimal("129.5"), "passed", "2025-10-14")]


def test_a_split_that_the_card_did_not_know_of_leaves_it_unjudged(trader):
    trader.card("AMD/close < $259")
    trader.rows(f"date: {FRIDAY}, type: split, symbol: AMD, ratio: 2")
    trader.closes(134, 133)
    assert [each["state"] for each in trader.levels()] == ["unknown"]


def test_it_follows_a_rename(trader):
    trader.card("AMD/close < $259")
    trader.rows("date: 2025-10-13, type: rename, symbol: AMD, to: AMX")
    trader.closes(268, 1)
    write(trader.book, {"holdings/prices/AMD.csv": ending_at(270, 0.1) + price_rows({FRIDAY: 268})})
    write(trader.book, {"holdings/prices/AMX.csv": "date,close\n2025-10-13,250\n"})
    assert trader.states() == [("AMX", 259, "passed", "2025-10-13")]


@pytest.mark.parametrize("closes", [(268, 134), (268, 134, 133, 135), (268, 26.7, 267, 268)])
def test_a_doubted_price_fires_nothing_and_says_so(trader, closes):
    trader.card("AMD/close < $259")
    trader.closes(*closes)
    [level] = trader.levels()
    assert (level["state"], "the price file of AMD" in level["doubt"]) == ("unknown", True)
    assert ["cannot be checked" in each for each in trader.alerts()] == [True]


def test_a_stale_price_is_not_taken_for_a_stop_that_holds(trader, monkeypatch):
    trader.card("AMD/close < $259")
    monkeypatch.setenv("TOOL_NOW", "2025-10-24T18:00")
    assert "15 days old" in trader.levels()[0]["doubt"]


def test_a_later_card_replaces_only_what_it_speaks_of(trader):
    trader.card("AMD/close < $259", "SPY/close < $500")
    trader.card("NEW/close > $160", names="NEW")
    trader.card()
    assert [each[:2] for each in trader.states()] == [("AMD", 259), ("NEW", 160), ("SPY", 500)]
    trader.card("AMD/close < $240")
    assert [each[:2] for each in trader.states()] == [("AMD", 240), ("NEW", 160), ("SPY", 500)]
    trader.card("PAL/close < $40", names="AMD NEW PAL")
    assert [each[:2] for each in trader.states()] == [("PAL", 40)]


def test_an_abandoned_card_replaces_nothing(trader, tool):
    trader.card("AMD/close < $259")
    Card(tool, "AMD --offline").write(recheck=["AMD/close < $1"])
    tool("card abandon").ok()
    assert [each[:2] for each in trader.states()] == [("AMD", 259)]


@pytest.mark.parametrize(
    ("trades", "watched"),
    [(["sell, shares: 200"], 0), (["sell, shares: 200", "buy, shares: 50"], 0), (["sell, shares: 100"], 1)],
)
def test_the_levels_of_a_position_that_was_sold_are_not_watched(trader, trades, watched):
    trader.card("AMD/close < $259")
    trader.rows(*(f"date: 2025-10-13, symbol: AMD, price: 262, type: {each}" for each in trades))
    trader.closes(265, 262, 242)
    assert len(trader.levels()) == watched


def test_a_day_to_look_again_is_said_once_it_has_come(trader):
    assert "Tuesday 2025-10-14" in trader.card("2025-10-14")
    trader.closes(270, 270)
    assert (trader.states(), trader.alerts()) == ([(None, None, "not_passed", None)], [])
    trader.closes(270, 270, 270)
    assert trader.states() == [(None, None, "passed", "2025-10-14")]
    assert "2025-10-14" in trader.alerts()[0]
    trader.card(names="NEW")
    assert trader.levels() == []


def test_a_condition_on_another_figure_keeps_the_day_of_the_run_that_saw_it(trader):
    trader.card("AMD/gain_pct < 0%")
    trader.closes(260, 249)
    assert trader.states() == [("AMD", None, "passed", "2025-10-13")]
    trader.closes(260, 249, 260)
    assert trader.states() == [("AMD", None, "passed", "2025-10-13")]


def test_a_figure_whose_name_begins_with_the_others_is_named_whole(trader):
    header, *rows = ending_at(150, 0.2).splitlines(keepends=True)
    write(trader.book, {"holdings/prices/NEW.csv": "".join([header, *rows[-120:]])})
    trader.card("NEW/sma_20 > NEW/sma_200", names="NEW")
    [level] = trader.levels()
    assert level["doubt"] == "NEW's 200-day average close is missing"


def test_a_hooks_condition_is_watched_until_the_next_hook(trader):
    trader.card("AMD/close > $275", hook="CONDITIONAL", condition="AMD/close > $275")
    trader.closes(276)
    assert [(each["kind"], each["passed_on"]) for each in trader.levels()] == [("entry", FRIDAY)]
    assert "AMD closed at $276.00" in trader.card()
    assert [each["kind"] for each in trader.levels()] == ["recheck"]


def test_your_own_price_is_said_to_be_past_a_stop_but_passes_none(trader, tool):
    trader.card("AMD/close < $259")
    status = tool("sleeve status --price AMD=255").data
    assert [(each["state"], each["past_your_price"]) for each in status["levels"]] == [("not_passed", True)]
    assert git(trader.book, "status", "--porcelain", "reviews") == ""


@pytest.mark.parametrize(
    ("day", "why"), [("10/14/2025", "YYYY-MM-DD"), (FRIDAY, "not after"), ("2025-11-31", "not a day")]
)
def test_a_day_that_cannot_be_watched_is_refused(swing, tool, day, why):
    Card(tool).write(recheck=[day])
    assert why in tool("card finalize").refused("invalid_book")


def test_the_phone_is_told_of_a_passed_stop_once(trader, tool, phone, serve):
    for service in ("NASDAQ", "FRED"):
        serve(service)
    trader.card("AMD/close < $259")
    for closes, times in (((265,), 0), ((265, 242), 1), ((265, 242, 243), 1)):
        trader.closes(*closes)
        tool("review run --depth light").ok()
        alerts = [each for each in phone.texts if "Triage of" not in each]
        assert sum("under the stop of $259.00" in each for each in alerts) == times


def test_two_cards_of_one_date_that_name_the_same_day_say_it_once(trader):
    trader.card("2025-10-15")
    trader.card("2025-10-15", names="PAL")
    assert [each["written"] for each in trader.levels()] == ["2025-10-15"]
